/* Listing a project's bundles, with the effect of each artifact. */
#include "ops/deploy/unowned.h"
#include "ops/lookup.h"

/* The bundles can be listed without their effects, so what is wrong with the project's state, or
 * with an upstream that is not asked for, is only a warning. */
static void do_without_effects(bndl__deployment *deployment, size_t mark, bool with_upstream)
{
	bndl_report *report = deployment->report;
	bndl__list findings = { 0 };

	if (!deployment->has_sources)
		return;
	bndl__report_divert(report, mark, &findings);
	if (with_upstream && !bndl__discover_upstream(&deployment->sources.upstream, report,
						      &deployment->session->project))
		deployment->sources.upstream.bundles.count = 0;
	else
		bndl__report_include(report, &findings, true);
}

static bndl__list gather(bndl__deployment *deployment, uint64_t flags)
{
	bndl_report *report = deployment->report;
	const bndl__list *upstream = &deployment->sources.upstream.bundles;
	bndl__list bundles = { 0 };

	/* In full, since a support file can make a bundle invalid. */
	if (deployment->sources.local.count)
		bndl__deployment_load(deployment, &deployment->sources.local, BNDL__CONTENT);
	bndl__list_extend(&report->arena, &bundles, &deployment->sources.local);
	if (!(flags & BNDL_LIST_PROJECT_LOCAL))
		bndl__list_extend(&report->arena, &bundles, &deployment->added);
	BNDL__EACH (const bndl_bundle, bundle, &bundles)
		if (!bndl__warn_if_unfetched(report, bundle))
			BNDL__EACH (const bndl_diagnostic, finding, &bundle->findings)
				if (finding->severity == BNDL_SEVERITY_ERROR)
					bndl__list_add(&report->arena, &report->diagnostics,
						       finding);
	if ((flags & BNDL_LIST_UPSTREAM) && upstream->count) {
		bndl__deployment_load(deployment, upstream, BNDL__HEADS);
		bndl__list_extend(&report->arena, &bundles, upstream);
	}
	bndl__describe_bundles(&report->arena, &bundles);
	return bundles;
}

void bndl__list_bundles(bndl_listing *listing, const bndl_context *context, uint64_t flags)
{
	bndl_report *report = &listing->report;
	bool with_upstream = (flags & BNDL_LIST_UPSTREAM) != 0;
	bndl__session session = { report, BNDL__NO_LOCK, .state.cache.is_read_only = true };
	bndl__deployment deployment = { .needs_all_local = true, .judges_upstream = with_upstream };
	size_t mark = report->diagnostics.count;
	bool is_open = bndl__deployment_open(&deployment, &session, context);

	/* The local bundles are loaded whole by now, and no more is needed of the others. */
	deployment.needs_heads_only = true;
	if (is_open)
		bndl__find_effects(&deployment);
	else
		do_without_effects(&deployment, mark, with_upstream);

	const bndl__list bundles = gather(&deployment, flags);

	if (is_open && !bndl__failed_since(report, mark))
		bndl__point_to_import(&session);
	if (!bndl__halted(report))
		listing->bundles = bundles;
	listing->choices = session.project.choices;
	bndl__session_close(&session);
}
