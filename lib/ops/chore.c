#include "ops/chore.h"

#include "ops/deploy.h"

void bndl__chore_release(bndl_report *report)
{
	bndl__project_close(&((bndl__chore *)report)->project);
	bndl__plan_release(report);
}

void bndl__compose_nothing(bndl_plan *plan)
{
	(void)plan;
}

const char *bndl__chore_open(bndl__chore *chore, const bndl_context *context,
			     const bndl__planner *planner, uint64_t flags)
{
	bndl_plan *plan = &chore->plan;
	const char *folder = bndl__project_find(&plan->report, context);

	plan->planner = planner;
	plan->flags = flags;
	if (!folder ||
	    !bndl__plan_open(plan, context, folder, BNDL__LOCAL_FOLDER, bndl__is_deployed_place))
		return NULL;
	/* Looked at, so that a change to it makes the plan stale. */
	bndl__site_find(&plan->site, ".aiwg-location");
	return folder;
}

bndl__list bndl__chore_bundles(bndl__chore *chore)
{
	bndl_report *report = &chore->plan.report;
	size_t mark = report->diagnostics.count;
	bndl__list bundles = bndl__discover_local(report, &chore->project);
	bndl__list unwanted = { 0 };
	bndl__upstream upstream;

	bndl__discover_upstream(&upstream, report, &chore->project);
	bndl__list_extend(&report->arena, &bundles, &upstream.bundles);
	bndl__report_divert(report, mark, &unwanted);
	return bundles;
}
