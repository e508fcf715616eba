/* A shared file in which git left conflicts. They can be healed if the two sides differ only in
 * entries of ours. The result is one side, byte for byte, with the entries that only the other has.
 */
#ifndef BNDL_FORMAT_SPLICE_MERGE_H
#define BNDL_FORMAT_SPLICE_MERGE_H

#include "format/conflict.h"
#include "format/splice/document.h"

/* Start it as { report, display_path, form, text, conflicts }. */
typedef struct bndl__merge {
	bndl_report *report;
	const char *display_path;
	bndl__entry_form form;
	const char *text;
	bndl__conflicts conflicts; /* at least one */

	bndl__document *sides[BNDL__THEIRS + 1];
	bool is_repaired; /* the markers of a side's blocks had to be paired up */
	/* Of bndl__entry_key, for the caller to fill: the entries that are ours, and those that
	 * were and are on record no more. One of the latter stays only if both sides have it. */
	bndl__list owned;
	bndl__list disowned;
	/* Those of the owned that are damaged on one side only. The other side's text counts. */
	bndl__list damaged[BNDL__THEIRS + 1];
	bndl__list single_hooks; /* of bndl__entry_key; see bndl__merge_expect_single_hook() */
} bndl__merge;

/* Opens the two sides. False, with an error at the first conflict, if one does not parse. */
bool bndl__merge_open(bndl__merge *merge);
/* bndl__json_expect_single_hook() for every side, so that the user's hooks in a group of ours count
 * as the user's text. The key must last. */
void bndl__merge_expect_single_hook(bndl__merge *merge, const bndl__entry_key *key);
/* The entry's text on that side, or NULL. */
const char *bndl__merge_value(const bndl__merge *merge, bndl__merge_side side,
			      const bndl__entry_key *key);
/* The keys of the entries on that side that bear our markers or our label. */
bndl__list bndl__merge_marked_entries(const bndl__merge *merge, bndl__merge_side side);
/* The healed text. NULL, with an error at that conflict, if one is about the user's own text. */
const char *bndl__merge_heal(bndl__merge *merge);

#endif
