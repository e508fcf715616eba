/* doctor is the plan of a bare `use`, read for what it says about the project. */
#include "ops/deploy/doctor.h"
#include "base/path.h"
#include "base/str.h"
#include "ops/deploy/both_scopes.h"
#include "ops/deploy/hook_checks.h"
#include "ops/deploy/takeover.h"
#include "ops/deploy/unowned.h"
#include "plan/modes.h"
#include "plan/step.h"
#include "project/git/ignore.h"
#include "source/manifest.h"

/* How far a bundle's outputs are from its source. */
typedef struct pending_steps {
	size_t undeployed;
	size_t outdated;
} pending_steps;

static bool has_lost_mode(const bndl_step *step)
{
	const bndl__output_record *record = bndl__local_record(step->outcome.primary);

	return record && record->executable && step->seen == BNDL__SEEN_CONTENT &&
	       !bndl__is_executable(&step->target->node->stat) && bndl__step_has_modes(step);
}

static void add_drift(const bndl_step *step, const char *code, const char *what)
{
	const bndl__bundle_request *request = step->outcome.primary->request;
	bndl_diagnostic *error = bndl__error(step->session->report, BNDL_DRIFT, code,
					     step->outcome.primary->path, "%s", what);

	error->bundle = request->id;
	error->field = bndl_step_entry(step);
	if (!step->outcome.winner)
		error->hint =
			"restore it from version control, or deploy it again where its source is in reach";
	else if (step->outcome.reason == BNDL_REASON_EDITED)
		error->hint = bndl__hint_for_edit(&step->session->report->arena, step);
	else
		error->hint = "bundlectl use repairs it";
}

/* Returns whether the step is drift, or else in the way of a deploy. */
static bool report_step(const bndl_step *step, const bndl__target_file **last)
{
	const struct bndl__outcome *outcome = &step->outcome;
	bndl_report *report = step->session->report;
	size_t mark = report->diagnostics.count;

	if (outcome->reason == BNDL_REASON_MISSING && outcome->action != BNDL_ACTION_RELEASE) {
		add_drift(step, "missing", "missing");
	} else if (outcome->reason == BNDL_REASON_EDITED && outcome->primary->recorded &&
		   !outcome->primary->gives_up) {
		add_drift(step, "edited", "edited");
	} else if (has_lost_mode(step) && (outcome->winner ? outcome->winner->output->executable :
							     !outcome->primary->gives_up)) {
		add_drift(step, "not-executable", "no longer executable");
	} else if (outcome->action >= BNDL_ACTION_KEEP &&
		   outcome->reason != BNDL_REASON_UNAVAILABLE) {
		bndl__explain_step(step->session, step, last);
		for (size_t i = mark; i < report->diagnostics.count; i++) {
			bndl_diagnostic *finding = report->diagnostics.items[i];

			finding->status = BNDL_DRIFT;
			if (!outcome->primary->recorded && outcome->action != BNDL_ACTION_CONFLICT)
				finding->severity = BNDL_SEVERITY_WARNING;
		}
	}
	return report->diagnostics.count > mark;
}

static void report_pending(bndl_report *report, const bndl__bundle_plan *bundle,
			   const pending_steps *pending)
{
	const bndl__bundle_request *request = bundle->request;
	bool is_undeployed = pending->undeployed || (!request->recorded && request->refresh);
	bndl_diagnostic *note;

	if (request->source && request->source->identity.origin == BNDL_ORIGIN_GENERATED)
		return;
	if (request->recorded && request->recorded->is_from_aiwg &&
	    (request->recorded->outputs.count ||
	     (!is_undeployed && bndl__is_upstream(request->recorded->identity))) &&
	    request->refresh)
		note = bndl__note(report, "outdated", NULL,
				  "%s was deployed by AIWG, and is not taken over yet",
				  request->id);
	else if (is_undeployed && request->recorded)
		note = bndl__note(report, "undeployed", NULL,
				  "%s is not deployed here in full: %zu to create", request->id,
				  pending->undeployed);
	else if (is_undeployed)
		note = bndl__note(report, "undeployed", NULL, "%s is not deployed", request->id);
	else if (pending->outdated && !request->recorded && !request->source)
		note = bndl__note(report, "outdated", NULL,
				  "%s is no longer on record, and has left files here",
				  request->id);
	else if (pending->outdated || bundle->changes)
		note = bndl__note(report, "outdated", NULL, "%s has changed since it was deployed",
				  request->id);
	else
		return;
	note->bundle = request->id;
	note->hint = request->refresh || !request->recorded ?
			     "run bundlectl use" :
			     "run bundlectl use where its source is in reach";
}

static void report_outputs(const bndl__changeset *changeset)
{
	bndl_report *report = changeset->session->report;
	const bndl__target_file *last = NULL;
	bndl__map pending_by_bundle = { 0 };

	BNDL__FOR (step, &changeset->steps) {
		pending_steps *pending =
			bndl__map_obtain(&report->arena, &pending_by_bundle,
					 step->outcome.primary->request->id, sizeof(pending_steps));

		if (report_step(step, &last) || !pending)
			continue;
		if (step->seen == BNDL__SEEN_NOTHING && step->outcome.action != BNDL_ACTION_RELEASE)
			pending->undeployed++;
		else
			pending->outdated++;
	}
	BNDL__FOR (bundle, &changeset->round.bundles) {
		const pending_steps *pending =
			bndl__map_get(&pending_by_bundle, bundle->request->id);

		report_pending(report, bundle, pending ? pending : &(pending_steps){ 0 });
	}
}

static void report_ignored(bndl__deployment *deployment)
{
	bndl_report *report = deployment->report;

	BNDL__EACH (const bndl_bundle, bundle, &deployment->sources.local) {
		const char *manifest =
			bndl__path_join(&report->arena, bundle->folder, BNDL__MANIFEST_NAME);

		if (bundle->identity.origin == BNDL_ORIGIN_LOCAL && !bundle->invalid &&
		    bndl__git_ignores(report, deployment->session->project.folder, manifest))
			bndl__warn_ignored(report, bundle->identity.display_path)->bundle =
				bundle->identity.id;
	}
}

static void report_verdicts(bndl_checkup *checkup, const bndl__judgements *judgements)
{
	BNDL__FOR (judgement, judgements)
		bndl__list_extend(&checkup->report.arena, &checkup->verdicts,
				  &judgement->verdicts.any);
	BNDL__EACH (const bndl_verdict, verdict, &checkup->verdicts)
		bndl__report_verdict(&checkup->report, verdict);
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
static bool is_about_upstream_source(const bndl__deployment *deployment,
				     const bndl_diagnostic *diagnostic)
{
	const bndl__bundle_request *request =
		diagnostic->bundle ? bndl__find_bundle(deployment->request, diagnostic->bundle) :
				     NULL;

	return diagnostic->severity == BNDL_SEVERITY_WARNING && diagnostic->status != BNDL_DRIFT &&
	       request && request->source && bndl__is_upstream(&request->source->identity);
}

static void sort_findings(bndl_checkup *checkup, const bndl__deployment *deployment)
{
	bndl__list *all = &deployment->report->diagnostics;
	size_t kept = 0;

	BNDL__EACH (bndl_diagnostic, diagnostic, all) {
		if (is_about_upstream_source(deployment, diagnostic))
			continue;
		all->items[kept++] = diagnostic;
		bndl__list_add(&deployment->report->arena, &checkup->findings[topic_of(diagnostic)],
			       diagnostic);
	}
	all->count = kept;
}

static void fill_matrix(bndl_checkup *checkup, const bndl__deployment *deployment, uint64_t flags)
{
	bndl__provider_set all = 0;

	BNDL__FOR (request, &deployment->request->bundles) {
		if (!request->recorded ||
		    request->recorded->identity->origin == BNDL_ORIGIN_GENERATED ||
		    ((flags & BNDL_DOCTOR_PROJECT_LOCAL) && !bndl__is_local(deployment, request)))
			continue;
		bndl__list_add(&deployment->report->arena, &checkup->rows, request->recorded);
		all |= request->recorded->providers;
	}
	BNDL__EACH_PROVIDER (slot, &deployment->session->state.slots, all)
		bndl__list_add(&deployment->report->arena, &checkup->columns, slot);
}

static void select_bundles(bndl_checkup *checkup, bndl__deployment *deployment, uint64_t flags)
{
	bndl__list_extend(&checkup->report.arena, &checkup->bundles, &deployment->sources.local);
	bndl__deployment_use_local(deployment);
	if (!(flags & BNDL_DOCTOR_PROJECT_LOCAL)) {
		bndl__list_extend(&checkup->report.arena, &checkup->bundles, &deployment->added);
		bndl__deployment_use_added(deployment);
	}
	if (flags & BNDL_DOCTOR_VERDICTS_ONLY)
		return;
	BNDL__FOR (request, &deployment->request->bundles)
		if (!(flags & BNDL_DOCTOR_PROJECT_LOCAL) || bndl__is_local(deployment, request))
			bndl__deployment_refresh(deployment, request);
}

static void examine(bndl_checkup *checkup, bndl__deployment *deployment, uint64_t flags)
{
	bndl__changeset changeset;

	deployment->judges_all = true;
	select_bundles(checkup, deployment, flags);
	if (!bndl__deployment_judge(deployment))
		return;
	report_verdicts(checkup, &deployment->judgements);
	if (!(flags & BNDL_DOCTOR_VERDICTS_ONLY)) {
		if (!bndl__drive(&deployment->driver, &changeset))
			return;
		report_outputs(&changeset);
		bndl__explain_takeover(deployment, &changeset);
		report_ignored(deployment);
		bndl__check_wired_hooks(&changeset.round);
		bndl__compare_with_user_scope(&changeset.round);
		bndl__point_to_import(deployment->session);
		fill_matrix(checkup, deployment, flags);
	}
	sort_findings(checkup, deployment);
	checkup->is_complete = !bndl__halted(&checkup->report);
}

void bndl__run_doctor(bndl_checkup *checkup, const bndl_context *context, uint64_t flags)
{
	bndl__deployment deployment = { .needs_all_local = !(flags & BNDL_DOCTOR_VERDICTS_ONLY) };

	checkup->session =
		(bndl__session){ &checkup->report, .is_inspection = true, .rehashes = true };
	if (bndl__deployment_open(&deployment, &checkup->session, context))
		examine(checkup, &deployment, flags);
	bndl__session_close(&checkup->session);
}
