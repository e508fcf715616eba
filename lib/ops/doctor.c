/* doctor is the plan of a bare `use`, read for what it says about the project. */
#include "base/path.h"
#include "base/str.h"
#include "ops/call.h"
#include "ops/checkup.h"
#include "plan/step.h"
#include "source/git_ignore.h"
#include "source/manifest.h"

enum { KNOWN_FLAGS = BNDL_DOCTOR_VERDICTS_ONLY };

/* How far a bundle's outputs are from its source. */
typedef struct lag {
	size_t undeployed;
	size_t outdated;
} lag;

static bool has_lost_mode(const bndl_step *step)
{
	const bndl__holding *holding = bndl__local_holding(step->turn.lead);

	return holding && holding->executable && step->seen == BNDL__SEEN_CONTENT &&
	       !bndl__is_executable(&step->spot->place->stamp);
}

static void add_drift(bndl_plan *plan, const bndl_step *step, const char *code, const char *what)
{
	const bndl__party *party = step->turn.lead->party;
	bndl_diagnostic *error =
		bndl__error(&plan->report, BNDL_DRIFT, code, step->turn.lead->path, "%s", what);

	error->bundle = party->id;
	error->field = bndl_step_entry(step);
	if (!step->turn.winner)
		error->hint =
			"restore it from version control, or deploy it again where its source is in reach";
	else if (step->turn.reason == BNDL_REASON_EDITED)
		error->hint =
			"see bundlectl diff; copy the edit into the bundle, or drop it with bundlectl use --force";
	else
		error->hint = "bundlectl use repairs it";
}

/* Returns whether the step is drift, or else in the way of a deploy. */
static bool report_step(bndl_plan *plan, const bndl_step *step, const bndl__spot **last)
{
	const struct bndl__turn *turn = &step->turn;
	size_t mark = plan->report.diagnostics.count;

	if (turn->reason == BNDL_REASON_MISSING && turn->action != BNDL_ACTION_RELEASE) {
		add_drift(plan, step, "missing", "missing");
	} else if (turn->reason == BNDL_REASON_EDITED && turn->lead->recorded &&
		   !turn->lead->yields) {
		add_drift(plan, step, "edited", "edited");
	} else if (has_lost_mode(step) &&
		   (turn->winner ? turn->winner->output->executable : !turn->lead->yields)) {
		add_drift(plan, step, "not-executable", "no longer executable");
	} else if (turn->action >= BNDL_ACTION_KEEP && turn->reason != BNDL_REASON_UNAVAILABLE) {
		bndl__explain_step(plan, step, last);
		for (size_t i = mark; i < plan->report.diagnostics.count; i++) {
			bndl_diagnostic *finding = plan->report.diagnostics.items[i];

			finding->status = BNDL_DRIFT;
			if (!turn->lead->recorded)
				finding->severity = BNDL_SEVERITY_WARNING;
		}
	}
	return plan->report.diagnostics.count > mark;
}

static void report_lag(bndl_report *report, const bndl__party *party, const lag *behind)
{
	bool is_undeployed = behind->undeployed || (!party->recorded && party->refresh);
	bndl_diagnostic *note;

	if (party->source && party->source->origin == BNDL_ORIGIN_GENERATED)
		return;
	if (is_undeployed && party->recorded)
		note = bndl__note(report, "undeployed", NULL,
				  "%s is not deployed here in full: %zu to create", party->id,
				  behind->undeployed);
	else if (is_undeployed)
		note = bndl__note(report, "undeployed", NULL, "%s is not deployed", party->id);
	else if (party->recorded && !party->recorded->place && party->recorded->holdings.count &&
		 party->refresh)
		note = bndl__note(report, "outdated", NULL,
				  "%s was deployed by AIWG, and has no receipt yet", party->id);
	else if (behind->outdated && !party->recorded && !party->source)
		note = bndl__note(report, "outdated", NULL,
				  "%s is no longer on record, and has left files here", party->id);
	else if (behind->outdated || party->changes)
		note = bndl__note(report, "outdated", NULL, "%s has changed since it was deployed",
				  party->id);
	else
		return;
	note->bundle = party->id;
	note->hint = party->refresh || !party->recorded ?
			     "run bundlectl use" :
			     "run bundlectl use where its source is in reach";
}

static void report_outputs(bndl_plan *plan)
{
	bndl__arena *arena = &plan->report.arena;
	const bndl__spot *last = NULL;
	bndl__map lags = { 0 };

	BNDL__EACH (const bndl__party, party, &plan->parties)
		bndl__map_put(arena, &lags, party->id, bndl__alloc(arena, sizeof(lag)));
	BNDL__EACH (const bndl_step, step, &plan->steps) {
		lag *behind = bndl__map_get(&lags, step->turn.lead->party->id);

		if (report_step(plan, step, &last) || !behind)
			continue;
		if (step->seen == BNDL__SEEN_NOTHING && step->turn.action != BNDL_ACTION_RELEASE)
			behind->undeployed++;
		else
			behind->outdated++;
	}
	BNDL__EACH (const bndl__party, party, &plan->parties)
		if (!arena->failed)
			report_lag(&plan->report, party, bndl__map_get(&lags, party->id));
}

static void report_ignored(bndl__deployment *deployment)
{
	bndl_report *report = &deployment->plan.report;

	BNDL__EACH (const bndl_bundle, bundle, &deployment->local) {
		const char *manifest =
			bndl__path_join(&report->arena, bundle->folder, BNDL__MANIFEST_NAME);

		if (bundle->origin == BNDL_ORIGIN_LOCAL && !bundle->invalid &&
		    bndl__git_ignores(report, deployment->project.folder, manifest))
			bndl__warn_ignored(report, bundle->shown)->bundle = bundle->id;
	}
}

static void report_verdicts(bndl_checkup *checkup)
{
	bndl_report *report = &checkup->deployment.plan.report;

	BNDL__EACH (const bndl__case, tried, &checkup->deployment.cases)
		bndl__list_extend(&report->arena, &checkup->verdicts, &tried->verdicts);
	BNDL__EACH (const bndl_verdict, verdict, &checkup->verdicts)
		bndl__report_verdict(report, verdict);
}

static bndl_topic topic_of(const bndl_diagnostic *diagnostic)
{
	if (bndl__starts_with(diagnostic->code, "deploy-"))
		return BNDL_TOPIC_SHADOW;
	if (diagnostic->severity != BNDL_SEVERITY_ERROR)
		return BNDL_TOPIC_NOTICE;
	if (bndl__starts_with(diagnostic->code, "refuse-") ||
	    bndl__equal(diagnostic->code, "original-unavailable"))
		return BNDL_TOPIC_VIOLATION;
	if (diagnostic->status == BNDL_PENDING)
		return BNDL_TOPIC_PENDING;
	return diagnostic->status == BNDL_DRIFT ? BNDL_TOPIC_DRIFT : BNDL_TOPIC_VALIDATION;
}

/* Users cannot mend upstream, so what `use` has said about its files is not said again. */
static bool is_about_upstream_source(const bndl_plan *plan, const bndl_diagnostic *diagnostic)
{
	const bndl__party *party =
		diagnostic->bundle ? bndl__map_get(&plan->parties_by_id, diagnostic->bundle) : NULL;

	return diagnostic->severity == BNDL_SEVERITY_WARNING && diagnostic->status != BNDL_DRIFT &&
	       party && party->source && bndl__is_upstream(party->source->origin);
}

static void sort_findings(bndl_checkup *checkup)
{
	bndl_plan *plan = &checkup->deployment.plan;
	bndl__list *all = &plan->report.diagnostics;
	size_t kept = 0;

	BNDL__EACH (bndl_diagnostic, diagnostic, all) {
		if (is_about_upstream_source(plan, diagnostic))
			continue;
		all->items[kept++] = diagnostic;
		bndl__list_add(&plan->report.arena, &checkup->findings[topic_of(diagnostic)],
			       diagnostic);
	}
	all->count = kept;
}

static void fill_matrix(bndl_checkup *checkup)
{
	bndl_plan *plan = &checkup->deployment.plan;
	bndl__provider_set all = 0;

	BNDL__EACH (const bndl__party, party, &plan->parties) {
		if (!party->recorded || party->recorded->bundle->origin == BNDL_ORIGIN_GENERATED)
			continue;
		bndl__list_add(&plan->report.arena, &checkup->rows, party->recorded);
		all |= party->recorded->providers;
	}
	BNDL__EACH_SEAT (seat, &plan->state.roster, all)
		bndl__list_add(&plan->report.arena, &checkup->columns, seat);
}

static void examine(bndl_checkup *checkup, bool verdicts_only)
{
	bndl__deployment *deployment = &checkup->deployment;
	bndl_plan *plan = &deployment->plan;

	deployment->judges_all = true;
	if (verdicts_only)
		bndl__deployment_use_local(deployment);
	else
		bndl__deployment_use_all(deployment, true);
	if (!bndl__deployment_judge(deployment))
		return;
	report_verdicts(checkup);
	if (!verdicts_only) {
		bndl__plan_settle(plan);
		if (!plan->digest)
			return;
		report_outputs(plan);
		report_ignored(deployment);
		fill_matrix(checkup);
	}
	sort_findings(checkup);
	checkup->bundles = deployment->local;
	checkup->is_complete = !bndl__halted(&plan->report);
}

bndl_status bndl_doctor(bndl_checkup **out, bndl_context *context,
			const bndl_doctor_options *options)
{
	bndl_doctor_options chosen;
	bndl_status status = bndl__begin_call(out, &bndl__checkup_type, context,
					      BNDL__READ_FLAGGED(&chosen, options, KNOWN_FLAGS));

	if (status != BNDL_OK)
		return status;

	bndl_checkup *checkup = *out;
	bool verdicts_only = (chosen.flags & BNDL_DOCTOR_VERDICTS_ONLY) != 0;

	checkup->deployment.plan.inspecting = true;
	if (bndl__deployment_open(&checkup->deployment, context,
				  verdicts_only ? 0 : BNDL__ABOUT_ALL_LOCAL))
		examine(checkup, verdicts_only);
	bndl__site_close(&checkup->deployment.plan.site);
	return bndl_report_status(&checkup->deployment.plan.report);
}
