/* The conflicts that git leaves in a text file, in its merge, diff3 and zdiff3 styles. Markers in a
 * fenced block of Markdown are taken for an example, unless the caller knows better.
 */
#ifndef BNDL_FORMAT_CONFLICT_H
#define BNDL_FORMAT_CONFLICT_H

#include "base/report.h"

typedef enum bndl__merge_side { BNDL__OURS, BNDL__THEIRS, BNDL__BASE } bndl__merge_side;

/* Offsets into the text. */
typedef struct bndl__conflict {
	size_t start; /* of the line with <<<<<<< */
	size_t end;   /* past the line with >>>>>>> */
	struct {
		size_t start;
		size_t end;
	} sides[BNDL__BASE + 1]; /* the base is zero in the merge style */
} bndl__conflict;

typedef BNDL__LIST_OF(bndl__conflict) bndl__conflicts;

/* Whether the text has a whole conflict, and the offset of the first. */
bool bndl__find_conflict(const char *text, size_t length, size_t *offset);
/* The same, in fenced blocks too: for a file that git is known to have left unmerged. */
bool bndl__find_any_conflict(const char *text, size_t length, size_t *offset);
/* Where the first conflict of a text that has one starts. */
bndl__position bndl__conflict_position(const char *text);
/* All that bndl__find_conflict() would find, in order. */
bndl__conflicts bndl__list_conflicts(bndl__arena *arena, const char *text, size_t length);
/* The text, which ends with NUL, with one side in place of each conflict. */
const char *bndl__side_of(bndl__arena *arena, const char *text, const bndl__conflicts *conflicts,
			  bndl__merge_side side);

/* Reports the marker at offset as an error. Never NULL. */
bndl_diagnostic *bndl__fail_conflict(bndl_report *report, const char *display_path,
				     const char *text, size_t offset);
/* False, with that error, if bndl__find_conflict() finds one. */
bool bndl__check_merged(bndl_report *report, const char *display_path, const char *text,
			size_t length);

#endif
