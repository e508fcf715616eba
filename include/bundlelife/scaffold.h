/* Starting a new bundle. bundlelife.h states the rules for every call. */
#ifndef BUNDLELIFE_SCAFFOLD_H
#define BUNDLELIFE_SCAFFOLD_H

#include <bundlelife/plan.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bndl_scaffold_options {
	size_t size;
	/** Up to 64 lower-case letters, digits and inner hyphens. Required. */
	const char *id;
	/** As bndl_type_name() gives it. Default: "extension". */
	const char *type;
	/** Its first artifact: "skill", "rule", "agent", or "minimal" for none. Default: a skill
	 *  for an extension or an addon, else none. A provider bundle never has one. */
	const char *starter;
	/** Any text of up to 1024 characters. */
	const char *description;
	/** For a provider bundle, the provider that it is based on. Default: "claude". */
	const char *extends;
	uint64_t flags; /**< BNDL_PLAN_* */
} bndl_scaffold_options;

/** Plans a valid bundle in the artifact root. Its files are the plan's records, the manifest first.
 *  An id that is taken gives BNDL_CONFLICT, a bad id or description BNDL_INVALID, a project with
 *  200 bundles BNDL_LIMIT, and an unknown type, starter or provider BNDL_MISUSE; the plan then does
 *  nothing. It borrows the context. */
BNDL_API bndl_status bndl_plan_scaffold(bndl_plan **out, bndl_context *context,
					const bndl_scaffold_options *options);

#ifdef __cplusplus
}
#endif

#endif
