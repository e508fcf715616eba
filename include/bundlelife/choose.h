/* Choosing what a project deploys: adding and updating sources, and turning bundles and artifacts
 * off and on. bundlelife.h states the rules for every call.
 *
 * Each plan writes its settings and its outputs in one transaction, so bndl_plan_use() in a clone
 * gives the same result. A wrong name gives a plan that does nothing. If one of the bundles is
 * refused, or has a conflict, none of them changes and no setting is written. Each plan borrows the
 * context.
 */
#ifndef BUNDLELIFE_CHOOSE_H
#define BUNDLELIFE_CHOOSE_H

#include <bundlelife/deploy.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bndl_add_options {
	size_t size;
	/** Required: the folder of a bundle, a package, a plugin, a marketplace or skills; or a git
	 *  repository that holds one, as a URL, a browser's tree URL or owner/repo[/path], each of
	 *  which may end in #ref. */
	const char *source;
	/** Which of a marketplace's plugins to add. Each becomes a bundle of its own. */
	const char *const *plugins;
	size_t plugin_count;
	/** The artifacts to keep, each as NAME or KIND/NAME without the prefix. Default: all. */
	const char *const *only;
	size_t only_count;
	/** Put, with a hyphen, before the name of every artifact but hooks. Default: none. */
	const char *prefix;
	const char *const *providers; /**< as in bndl_deploy_options */
	size_t provider_count;
	uint64_t flags; /**< BNDL_PLAN_* and BNDL_GIT_* */
	/** A branch, a tag or a whole commit id. It makes a local folder a git source. Default: the
	 *  repository's default branch. */
	const char *ref;
	const char *path; /**< the folder inside the source; default: its top */
} bndl_add_options;

/** Plans to record the source and the choices in bundlelife.sources, and to deploy them. Adding a
 *  bundle again replaces its choices. A folder outside the project is granted, as by
 *  bndl_plan_allow(). BNDL_NOT_FOUND for a folder, plugin or artifact that is not there;
 *  BNDL_REFUSED if the id is taken, or a safety-critical artifact would be left out or renamed.
 *  A repository needs BNDL_GIT_FETCH, and is pinned in the receipt; adding it again at the same ref
 *  keeps the pin. Without BNDL_GIT_ALLOW_RUN its code is withheld. */
BNDL_API bndl_status bndl_plan_add(bndl_plan **out, bndl_context *context,
				   const bndl_add_options *options);

typedef struct bndl_update_options {
	size_t size;
	const char *const *bundles; /**< ids; default: all that come from git */
	size_t bundle_count;
	const char *ref; /**< for one named bundle: the ref to follow from now on */
	uint64_t flags;  /**< BNDL_PLAN_* and BNDL_GIT_* */
} bndl_update_options;

/** Plans to move pins to what their refs name now, and to deploy that. It needs BNDL_GIT_FETCH;
 *  with BNDL_GIT_ALLOW_RUN alone, it keeps the pins and approves their code. A note "newer-commit"
 *  names each pin that is behind. Unlike the other calls here, it leaves a bundle that fails as it
 *  is, and the others go ahead: BNDL_NOT_FOUND if git, the repository or the ref is missing;
 *  BNDL_REFUSED if approved code has changed and BNDL_GIT_ALLOW_RUN is not set. */
BNDL_API bndl_status bndl_plan_update(bndl_plan **out, bndl_context *context,
				      const bndl_update_options *options);

/** Plans to put names into bundlelife.disabled, and to take their outputs away. Each of the
 *  options' bundles is BUNDLE, BUNDLE/KIND/NAME or "quickref"; no provider may be named.
 *  BNDL_REFUSED for a personal bundle, for one whose source is out of reach, and for a
 *  safety-critical artifact of a bundle that is not the project's own. */
BNDL_API bndl_status bndl_plan_disable(bndl_plan **out, bndl_context *context,
				       const bndl_deploy_options *options);

/** The reverse. Naming an opt-in hook also puts it into bundlelife.enableHooks. */
BNDL_API bndl_status bndl_plan_enable(bndl_plan **out, bndl_context *context,
				      const bndl_deploy_options *options);

#ifdef __cplusplus
}
#endif

#endif
