/* How a call looks at its inputs: settings, sources and git's files. Each function is its namesake
 * in os/file.h or os/folder.h for an absolute path, but it obeys the report's overlay, and notes in
 * report->inputs what the disk had, as far as report->recording asks.
 */
#ifndef BNDL_OS_INPUT_H
#define BNDL_OS_INPUT_H

#include "os/overlay.h"

typedef enum bndl__input_kind {
	BNDL__INPUT_NAME,     /* the path itself was examined */
	BNDL__INPUT_TARGET,   /* what it leads to was examined or read */
	BNDL__INPUT_LISTING,  /* it was listed */
	BNDL__INPUT_REAL_PATH /* its links were followed */
} bndl__input_kind;

/* One look at the disk. A path may have been looked at many times. */
typedef struct bndl__input {
	const char *path; /* absolute; it may have links */
	bndl__input_kind kind;
	bool is_absent;
	bool may_have_moved; /* we may have renamed it and renamed it back, which is no change */
	union {
		bndl__file_stat stat; /* for the first two kinds */
		const char *text;     /* the real path, or the listing with each name's type */
	};
} bndl__input;

int bndl__input_stat(bndl_report *report, const char *path, bndl__file_stat *stat);
int bndl__input_stat_target(bndl_report *report, const char *path, bndl__file_stat *stat);
int bndl__input_read(bndl_report *report, const char *path, size_t limit, bndl__buffer *out,
		     bndl__file_stat *stat);
/* The listing is allocated in arena, which need not be the report's. */
int bndl__input_list(bndl_report *report, bndl__arena *arena, const char *path,
		     bndl__list *dirents);
int bndl__input_real_path(bndl_report *report, const char *path, const char **real);

/* Looks at the disk again, and sets *has_changed. Returns 0 or an errno value. */
int bndl__input_recheck(bndl__arena *arena, const bndl__input *input, bool *has_changed);

#endif
