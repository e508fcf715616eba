/* Planning to deploy bundles and to remove them. bundlelife.h states the rules for every call. */
#ifndef BUNDLELIFE_DEPLOY_H
#define BUNDLELIFE_DEPLOY_H

#include <bundlelife/plan.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bndl_deploy_options {
	size_t size;
	const char *const *bundles;
	size_t bundle_count;
	/** Ids or aliases, of provider bundles too; one string may hold several, with commas. Other
	 *  providers' files are left alone. Default: those on a bundle's record and, for a deploy,
	 *  the configured ones. */
	const char *const *providers;
	size_t provider_count;
	uint64_t flags; /**< BNDL_PLAN_*, and BNDL_USE_* and BNDL_GIT_*, or BNDL_REMOVE_* */
} bndl_deploy_options;

/** Plans to deploy bundles, each named by a local or added id, an upstream id, the part before a
 *  hyphen that only one upstream id starts with, or a folder. Naming an upstream bundle adds the
 *  local ones. With none named: all local and added ones, and all else on record. An unknown name
 *  gives BNDL_NOT_FOUND, and a plan that does nothing. The plan borrows the context. */
BNDL_API bndl_status bndl_plan_use(bndl_plan **out, bndl_context *context,
				   const bndl_deploy_options *options);

/** Plans to take away what the named bundles deployed, and to bring back what they shadowed or
 *  displaced. It works from receipts, and never touches a bundle's source. Unless providers are
 *  named, an added bundle leaves the settings too. An id that is not on record gives
 *  BNDL_NOT_FOUND, and a plan that does nothing. The plan borrows the context. */
BNDL_API bndl_status bndl_plan_remove(bndl_plan **out, bndl_context *context,
				      const bndl_deploy_options *options);

/** Undoes a change that was interrupted, if there is one. Every call that writes does this first.
 *  Fails with BNDL_BUSY, BNDL_IO, or BNDL_REFUSED for a journal that cannot be trusted. Free *out
 *  with bndl_report_free(). */
BNDL_API bndl_status bndl_recover(bndl_report **out, bndl_context *context);

#ifdef __cplusplus
}
#endif

#endif
