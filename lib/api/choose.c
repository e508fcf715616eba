/* The calls that add and update sources, and that disable and enable bundles and artifacts. */
#include "api/call.h"
#include "ops/plan.h"

#include <bundlelife/choose.h>

enum { GIT_FLAGS = BNDL_GIT_FETCH | BNDL_GIT_PROMPT | BNDL_GIT_ALLOW_RUN };

bndl_status bndl_plan_add(bndl_plan **out, bndl_context *context, const bndl_add_options *given)
{
	bndl_add_options options;

	return BNDL__MAKE_PLAN(out, context, &bndl__add_operation, &options, given, GIT_FLAGS);
}

bndl_status bndl_plan_update(bndl_plan **out, bndl_context *context,
			     const bndl_update_options *given)
{
	bndl_update_options options;

	return BNDL__MAKE_PLAN(out, context, &bndl__update_operation, &options, given, GIT_FLAGS);
}

bndl_status bndl_plan_disable(bndl_plan **out, bndl_context *context,
			      const bndl_deploy_options *given)
{
	bndl_deploy_options options;

	return BNDL__MAKE_PLAN(out, context, &bndl__disable_operation, &options, given, 0);
}

bndl_status bndl_plan_enable(bndl_plan **out, bndl_context *context,
			     const bndl_deploy_options *given)
{
	bndl_deploy_options options;

	return BNDL__MAKE_PLAN(out, context, &bndl__enable_operation, &options, given, 0);
}
