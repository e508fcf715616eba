/* What every public call does first and last. */
#ifndef BNDL_OPS_CALL_H
#define BNDL_OPS_CALL_H

#include "base/report.h"

#include <bundlelife/context.h>

/* Copies a sized options struct, which may be NULL, shorter or longer than ours. False if its size
 * is unset, or if it sets a field that this release does not know. */
bool bndl__read_options(void *ours, size_t size, const void *given);

/* The same for options with flags; also false if one of them is not known. */
#define BNDL__READ_FLAGGED(ours, given, known)                                                     \
	(bndl__read_options(ours, sizeof(*(ours)), given) && !((ours)->flags & ~(uint64_t)(known)))

/* Opens a call on a context. out is its `T **out`, and gets a zeroed result of that type (NULL for
 * a bare report) if BNDL_OK is returned, else NULL. */
bndl_status bndl__begin_call(void *out, const bndl__result_type *type, const bndl_context *context,
			     bool has_usable_options);

/* Copies count strings into a list. A NULL among them is a BNDL_MISUSE error in report. */
bndl__list bndl__read_strings(bndl_report *report, const char *const *strings, size_t count);

/* False, with a BNDL_MISUSE error that names what, if the argument is NULL. */
bool bndl__require(bndl_report *report, const void *argument, const char *what);

/* False, with a BNDL_MISUSE error that names what, if the word is none of the choices. */
bool bndl__check_choice(bndl_report *report, const char *what, const char *word,
			const bndl__list *choices);

/* The status of a validation; if it is strict, its warnings become errors first. */
bndl_status bndl__conclude(bndl_report *report, bool strict);

#endif
