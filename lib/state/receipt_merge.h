/* What lets receipts come through a merge in git. */
#ifndef BNDL_STATE_RECEIPT_MERGE_H
#define BNDL_STATE_RECEIPT_MERGE_H

#include "state/receipt.h"

/* Makes ours own all that either of the two sorted receipts owns. Where both have an output with
 * different bytes, its record gets the other as other_side. The identity stays ours, but for the
 * pins: see bndl__pins_merge(). False if the two chose different content from a catalog, which is
 * for the user to settle. */
bool bndl__receipt_unite(bndl__arena *arena, bndl__receipt *ours, const bndl__receipt *theirs);

/* A row with sections has several lines. Git may put some in a conflict and take the rest from one
 * branch, which tears the row in the other's side. Returns a side's text without such pieces, or as
 * it is if its layout is not ours. The branch that changed the row has it whole. */
const char *bndl__without_torn_rows(bndl__arena *arena, const char *side);

/* The digests of the rules in the text of a Markdown block; NULL if it has fewer than two. A
 * receipt holds these in place of the block's own, which an edit to any of the rules would change.
 */
const bndl__list *bndl__sections_of(bndl__arena *arena, const char *block);
/* False if either is NULL. */
bool bndl__same_sections(const bndl__list *left, const bndl__list *right);
/* Stands for a block's digest until text with these sections is seen. */
bndl__digest bndl__digest_of_sections(const bndl__list *sections);

#endif
