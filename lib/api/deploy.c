/* The calls that deploy and remove bundles, and that finish an interrupted change. */
#include "api/call.h"
#include "ops/plan.h"

#include <bundlelife/deploy.h>

bndl_status bndl_plan_use(bndl_plan **out, bndl_context *context, const bndl_deploy_options *given)
{
	bndl_deploy_options options;

	return BNDL__MAKE_PLAN(out, context, &bndl__use_operation, &options, given,
			       BNDL_USE_NO_PROJECT_LOCAL | BNDL_GIT_FETCH | BNDL_GIT_PROMPT);
}

bndl_status bndl_plan_remove(bndl_plan **out, bndl_context *context,
			     const bndl_deploy_options *given)
{
	bndl_deploy_options options;

	return BNDL__MAKE_PLAN(out, context, &bndl__remove_operation, &options, given,
			       BNDL_REMOVE_ALL | BNDL_REMOVE_KEEP_REGISTRY);
}

bndl_status bndl_recover(bndl_report **out, bndl_context *context)
{
	bndl__workspace workspace = { 0 };
	bndl_status status = bndl__begin_call(out, NULL, context, true);

	if (status != BNDL_OK)
		return status;

	bndl_report *report = *out;
	bndl__project project;

	/* What is undone is on the disk. */
	report->overlay = NULL;
	if (bndl__project_begin(&project, report, context, bndl__project_find(report, context)) &&
	    bndl__workspace_open(&workspace, report, project.context, project.folder,
				 bndl__layout_of(project.context)->local,
				 bndl__layout_of(project.context)->trusts))
		bndl__begin_writing(&workspace);
	bndl__workspace_close(&workspace);
	return bndl__end_call(report);
}
