/* Carrying edits of deployed files back to their sources. bundlelife.h states the rules for every
 * call. Since 1.1.
 */
#ifndef BUNDLELIFE_SAVE_H
#define BUNDLELIFE_SAVE_H

#include <bundlelife/plan.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bndl_save_options {
	size_t size;
	/** Deployed files, or folders that hold some, relative to the context's folder. */
	const char *const *paths;
	size_t path_count;
	/** For a source that is not the project's to edit: the id of the local bundle that gets an
	 *  edited copy of the artifact, which overrides it. The bundle is made if need be. */
	const char *into;
	uint64_t flags; /**< BNDL_PLAN_LOCK */
} bndl_save_options;

/** Plans to carry the edits in those files, and new files in deployed skills, to their sources, and
 *  to deploy those bundles again, in one transaction. Either every edit is saved or the plan does
 *  nothing. It fails with BNDL_NOT_FOUND for a path that no bundle deployed, and with BNDL_REFUSED
 *  for an edit that its source cannot or may not take. If a source has changed too, it fails with
 *  BNDL_CONFLICT, and its only steps are those conflicts: bndl_step_bytes() gives the edited
 *  output, what the source makes now, and what both started from. The plan borrows the context. */
BNDL_API bndl_status bndl_plan_save(bndl_plan **out, bndl_context *context,
				    const bndl_save_options *options);

/** The source files that such a plan writes; any other plan has none. They are among its records
 *  too. */
BNDL_API size_t bndl_plan_saved_count(const bndl_plan *plan);
BNDL_API const char *bndl_plan_saved(const bndl_plan *plan, size_t index);

#ifdef __cplusplus
}
#endif

#endif
