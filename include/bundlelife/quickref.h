/* The quickref: a skill that tells an assistant what the project has of its own. Every plan that
 * changes a project-local bundle keeps it up to date. bundlelife.h states the rules for every call.
 */
#ifndef BUNDLELIFE_QUICKREF_H
#define BUNDLELIFE_QUICKREF_H

#include <bundlelife/deploy.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Plans to deploy the quickref alone: for the providers that are named, or else for the configured
 *  ones and those of the deployed local bundles. The options may name no bundle. BNDL_NOT_FOUND,
 *  and a plan that does nothing, if there is nothing to list. The plan borrows the context. */
BNDL_API bndl_status bndl_plan_quickref_deploy(bndl_plan **out, bndl_context *context,
					       const bndl_deploy_options *options);

/** The same, but it plans to write the skill and its definition to generated/project-quickref in
 *  the artifact root. That folder holds their receipt, and the paths of the steps are relative to
 *  it. The text is the same for every provider. */
BNDL_API bndl_status bndl_plan_quickref_generate(bndl_plan **out, bndl_context *context,
						 const bndl_deploy_options *options);

#ifdef __cplusplus
}
#endif

#endif
