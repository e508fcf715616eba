/* What every public call does first and last. */
#ifndef BNDL_API_CALL_H
#define BNDL_API_CALL_H

#include "model/output.h"
#include "ops/arguments.h"

#include <bundlelife/context.h>
#include <bundlelife/plan.h>

/* Copies a sized options struct, which may be NULL, shorter or longer than ours. False if its size
 * is unset or no struct's, or if it sets a field that this release does not know. */
bool bndl__read_options(void *ours, size_t size, const void *given);

/* The same for options with flags; also false if one of them is not known. */
#define BNDL__READ_FLAGGED(ours, given, known)                                                     \
	(bndl__read_options(ours, sizeof(*(ours)), given) && !((ours)->flags & ~(uint64_t)(known)))

/* Opens a call on a context. out is its `T **out`, and gets a zeroed result of that type (NULL for
 * a bare report). Unless BNDL_OK is returned, the call is over. */
bndl_status bndl__begin_call(void *out, const bndl__result_type *type, const bndl_context *context,
			     bool has_usable_options);

/* The same for a call that has no context. */
bndl_status bndl__begin_bare_call(void *out, const bndl__result_type *type,
				  bool has_usable_options);
/* Makes the diagnostics fit for the host, and returns the status. Every call ends with it. */
bndl_status bndl__end_call(bndl_report *report);

/* The whole body of a public call that makes a plan: it copies the host's options into ours, and
 * runs the operation on them. own_flags are those that the call knows beside BNDL_PLAN_*. */
#define BNDL__MAKE_PLAN(out, context, operation, ours, given, own_flags)                           \
	bndl__make_plan(                                                                           \
		out, context, operation, ours, &(ours)->flags,                                     \
		BNDL__READ_FLAGGED(ours, given, BNDL_PLAN_FORCE | BNDL_PLAN_LOCK | (own_flags)))

struct bndl__operation;

/* flags points to those of the options. */
bndl_status bndl__make_plan(bndl_plan **out, const bndl_context *context,
			    const struct bndl__operation *operation, const void *options,
			    const uint64_t *flags, bool has_usable_options);

/* plan.c: writes the member "losses" of a result. */
void bndl__write_losses(struct bndl__json_writer *json, const bndl__losses *losses);

/* The status of a validation; if it is strict, its warnings become errors first. */
bndl_status bndl__conclude(bndl_report *report, bool strict);

#endif
