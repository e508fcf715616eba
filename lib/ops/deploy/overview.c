/* status is the plan of a bare `use`, read for the state of each bundle and output. */
#include "ops/deploy/overview.h"

#include "base/str.h"
#include "ops/operands.h"
#include "plan/step.h"

#include <string.h>

/* About how much memory the description of one step takes. */
enum { BYTES_PER_STEP = 256 };

typedef struct described_steps {
	const bndl__round *round;
	BNDL__LIST_OF(bndl_output) outputs; /* in order of path */
	bndl__map worst_by_bundle;          /* of bndl_state, unless that is "current" */
} described_steps;

static bndl_state state_of_step(const bndl_step *step)
{
	const struct bndl__outcome *outcome = &step->outcome;

	if (outcome->action == BNDL_ACTION_NONE)
		return BNDL_STATE_CURRENT;
	if (outcome->action == BNDL_ACTION_CONFLICT)
		return BNDL_STATE_CONFLICT;
	if (outcome->reason == BNDL_REASON_EDITED)
		return BNDL_STATE_EDITED;
	if (step->seen == BNDL__SEEN_NOTHING && outcome->action != BNDL_ACTION_RELEASE)
		return BNDL_STATE_MISSING;
	return BNDL_STATE_OUTDATED;
}

static bndl_output describe_step(bndl__arena *arena, const bndl_step *step)
{
	const bndl__claim *claim = step->outcome.primary;
	bndl_output output = {
		.path = claim->path,
		.entry = bndl__is_entry(step) ? bndl__entry_name(arena, &step->entry) : NULL,
		.state = state_of_step(step),
		.bundle = claim->request->id,
		.artifact = claim->recorded ? claim->recorded->part : NULL,
		.sources = bndl__sources_of(arena, claim),
	};

	if (claim->output)
		output.artifact = claim->output->artifact ?
					  bndl__part_of(arena, claim->output->artifact) :
					  claim->output->part;
	return output;
}

static bndl_output *describe_unowned(bndl__arena *arena, const bndl__unowned *item)
{
	const bndl_output output = {
		.path = item->path,
		.entry = item->entry.form ? item->name : NULL,
		.state = BNDL_STATE_UNOWNED,
		.artifact = bndl__concat(arena, bndl_kind_name(item->kind), "/", item->name),
	};

	return bndl__clone(arena, &output, sizeof(output));
}

static void add_output(bndl_overview *overview, const bndl__operands *operands, bndl_output *output)
{
	bndl__session *session = &overview->session;
	bool is_listed = !operands->count || bndl__match_operands(session, operands, output->path);

	BNDL__EACH (const char, source, &output->sources)
		if (operands->count && bndl__match_operands(session, operands, source))
			is_listed = true;
	if (is_listed)
		BNDL__ADD(&overview->report.arena, &overview->outputs, output);
}

static int compare_outputs(const void *left, const void *right)
{
	const bndl_output *a = BNDL__ITEM(left);
	const bndl_output *b = BNDL__ITEM(right);
	int order = strcmp(a->path, b->path);

	return order ? order : strcmp(a->entry ? a->entry : "", b->entry ? b->entry : "");
}

static void describe_steps(bndl_report *worker, size_t index, void *data)
{
	described_steps *described = data;
	bndl__arena *arena = &worker->arena;

	(void)index;
	BNDL__FOR (step, &described->round->steps) {
		if (!step->outcome.primary)
			continue;

		const bndl_output output = describe_step(arena, step);

		BNDL__ADD(arena, &described->outputs, bndl__clone(arena, &output, sizeof(output)));
		if (output.state == BNDL_STATE_CURRENT)
			continue;

		bndl_state *worst = bndl__map_obtain(arena, &described->worst_by_bundle,
						     output.bundle, sizeof(*worst));

		if (worst && output.state > *worst)
			*worst = output.state;
	}
	bndl__list_sort(&described->outputs.any, compare_outputs);
}

/* A path that matched nothing is a file that nobody owns, a folder without outputs, or a mistake.
 */
static void add_unmatched(bndl_overview *overview, const bndl__operands *operands)
{
	bndl_report *report = &overview->report;

	BNDL__FOR (operand, operands) {
		if (operand->is_matched)
			continue;
		if (operand->node->error)
			bndl__fail_os(report, operand->node->error, operand->given,
				      "cannot examine");
		else if (!bndl__exists(&operand->node->stat))
			bndl__error(report, BNDL_NOT_FOUND, "not-found", operand->given,
				    "there is no such file, and no bundle has one for this place");
		else
			BNDL__ADD_COPY(&report->arena, &overview->outputs, operand->node->path,
				       .state = BNDL_STATE_UNOWNED);
	}
}

/* `worst` is the highest state among the bundle's outputs. */
static bndl_state state_of_bundle(const bndl__bundle_plan *bundle, bndl_state worst)
{
	const bndl__bundle_request *request = bundle->request;

	if (request->source && request->source->invalid)
		return BNDL_STATE_INVALID;
	if (request->is_refused || request->is_blocked)
		return BNDL_STATE_REFUSED;
	if (!request->recorded && worst != BNDL_STATE_CONFLICT)
		return BNDL_STATE_UNDEPLOYED;
	if (worst != BNDL_STATE_CURRENT)
		return worst;
	if (!request->source)
		return BNDL_STATE_UNAVAILABLE;
	return bundle->changes ? BNDL_STATE_OUTDATED : BNDL_STATE_CURRENT;
}

/* NULL for a bundle that status does not list. */
static const bndl__identity *listed_identity(const bndl__bundle_request *request)
{
	const bndl__identity *identity = request->source   ? &request->source->identity :
					 request->recorded ? request->recorded->identity :
							     NULL;

	return identity && identity->origin != BNDL_ORIGIN_GENERATED ? identity : NULL;
}

static void add_bundle(bndl_overview *overview, const bndl__bundle_plan *bundle,
		       const bndl_state *worst)
{
	bndl__arena *arena = &overview->report.arena;
	const bndl__bundle_request *request = bundle->request;
	const bndl__receipt *recorded = request->recorded;
	const bndl__identity *identity = listed_identity(request);

	if (!identity)
		return;

	void *storage[BNDL__MOST_PROVIDERS];
	bndl__provider_set deployed = recorded ? recorded->providers : 0;
	bndl__list names = bndl__provider_names(&overview->session.state.slots, deployed, storage);
	bndl__bundle_state *row =
		BNDL__ADD_COPY(arena, &overview->bundles, request->id, identity->origin,
			       state_of_bundle(bundle, worst ? *worst : BNDL_STATE_CURRENT),
			       .pins = recorded ? recorded->identity->pins : NULL);

	if (row)
		bndl__list_extend(arena, &row->providers, &names);
}

/* Measures the text for each provider that a bundle is deployed to, or is about to be. */
static void add_providers(bndl_overview *overview, const bndl__round *round,
			  const bndl__unowned_list *unowned)
{
	bndl__arena *arena = &overview->report.arena;
	bndl__provider_set providers = 0;

	BNDL__FOR (bundle, &round->bundles) {
		const bndl__bundle_request *request = bundle->request;

		if (listed_identity(request))
			providers |= request->refresh |
				     (request->recorded ? request->recorded->providers : 0);
	}
	BNDL__EACH_PROVIDER (slot, &overview->session.state.slots, providers) {
		if (!slot->provider)
			continue;

		const bndl__startup_text text = bndl__measure_startup_text(round, slot, unowned);

		BNDL__ADD(arena, &overview->providers, bndl__clone(arena, &text, sizeof(text)));
	}
}

/* The steps are described on another thread, while this one does what needs the workspace. */
static void read_round(bndl_overview *overview, const bndl__round *round,
		       const bndl__operands *operands)
{
	bndl__session *session = &overview->session;
	described_steps described = { round };
	bndl__worker_pool pool;

	bndl__pool_start(&pool, &overview->report, &session->workspace.context->run_options,
			 (bndl__batch){ BNDL_PHASE_COMPARE, 1, describe_steps, &described,
					round->steps.count * BYTES_PER_STEP });

	const bndl__unowned_list unowned = bndl__find_unowned(session);

	add_providers(overview, round, &unowned);
	bndl__pool_finish(&pool);
	BNDL__FOR (output, &described.outputs)
		add_output(overview, operands, output);
	BNDL__FOR (item, &unowned) {
		bndl_output *output = describe_unowned(&overview->report.arena, item);

		if (output)
			add_output(overview, operands, output);
	}
	BNDL__FOR (bundle, &round->bundles)
		add_bundle(overview, bundle,
			   bndl__map_get(&described.worst_by_bundle, bundle->request->id));
}

static void inspect(bndl_overview *overview, bndl__deployment *deployment,
		    const bndl__operands *operands)
{
	bndl_report *report = &overview->report;
	size_t mark = report->diagnostics.count;
	bndl__list findings = { 0 };
	bndl__changeset changeset;

	bndl__deployment_use_all(deployment, true);
	if (!bndl__deployment_judge(deployment) || !bndl__drive(&deployment->driver, &changeset))
		return;
	bndl__sum_up_losses(&changeset.round);
	overview->losses = changeset.round.losses;
	/* What is wrong with a bundle shows in its state, and is no failure of this call. */
	bndl__report_divert(report, mark, &findings);
	if (!operands->count)
		bndl__report_include(report, &findings, true);
	read_round(overview, &changeset.round, operands);
	add_unmatched(overview, operands);
	bndl__list_sort(&overview->outputs.any, compare_outputs);
}

void bndl__run_inspection(bndl_overview *overview, const bndl_context *context,
			  const bndl_inspect_options *options)
{
	bndl__deployment deployment = { .needs_all_local = true };
	bndl__session *session = &overview->session;

	*session = (bndl__session){ &overview->report, .is_inspection = true };
	if (bndl__deployment_open(&deployment, session, context)) {
		size_t mark = overview->report.diagnostics.count;
		const bndl__operands operands =
			bndl__read_operands(session, options->paths, options->path_count);

		if (!bndl__failed_since(&overview->report, mark))
			inspect(overview, &deployment, &operands);
	}
	bndl__session_close(session);
}
