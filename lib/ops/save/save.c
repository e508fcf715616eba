/* The two passes of a save. */
#include "ops/save/save.h"

#include "base/path.h"
#include "base/str.h"
#include "ops/arguments.h"
#include "os/input.h"
#include "plan/privacy.h"
#include "plan/step.h"
#include "source/load.h"

#include <bundlelife/save.h>
#include <string.h>

/* Whether an operand lies in the folder of the skill whose SKILL.md is at that path, or holds it.
 */
static bool concerns_skill(bndl__saver *saver, const char *part, const char *path)
{
	if (!part || !bndl__path_below(bndl_kind_name(BNDL_KIND_SKILL), part) ||
	    !bndl__equal(bndl__path_name(path), BNDL__SKILL_NAME))
		return false;

	const bndl__path_node *folder = bndl__workspace_find(
		&saver->session->workspace, bndl__path_parent(&saver->report->arena, path));

	BNDL__FOR (operand, &saver->operands)
		if (bndl__node_lies_in(operand->node, folder) ||
		    bndl__node_lies_in(folder, operand->node))
			return true;
	return false;
}

static bool has_deployed_there(bndl__saver *saver, const bndl__receipt *receipt)
{
	BNDL__EACH (const bndl__output_record, record, &receipt->outputs)
		if (bndl__match_operands(saver->session, &saver->operands, record->path) ||
		    concerns_skill(saver, record->part, record->path))
			return true;
	return false;
}

/* Requests the bundles that have deployed something where the operands are. Returns their
 * providers.
 */
static bndl__provider_set request_owners(bndl__saver *saver)
{
	bndl__provider_set providers = 0;

	BNDL__FOR (request, &saver->deployment.request->bundles) {
		if (!request->recorded || !has_deployed_there(saver, request->recorded))
			continue;
		bndl__deployment_refresh(&saver->deployment, request);
		providers |= request->recorded->providers;
	}
	return providers;
}

/* The overriding bundle must reach every provider that has the original. */
static void request_override(bndl__saver *saver, bndl__provider_set providers)
{
	bndl__deployment *deployment = &saver->deployment;
	const bndl__bundle_request *known =
		bndl__find_bundle(deployment->request, saver->into->identity.id);

	deployment->chosen = providers | bndl__configured_providers(deployment) |
			     (known && known->recorded ? known->recorded->providers : 0);
	bndl__deployment_use(deployment, saver->into);
	deployment->chosen = 0;
}

static bndl__edit describe_edit(bndl_step *step)
{
	const bndl__claim *claim = step->outcome.primary;
	const bndl__provider_slot *slot =
		bndl__slots_next(&step->session->state.slots, claim->wanted, NULL);

	return (bndl__edit){ claim->path,    step->target->node,           step,
			     claim->request, slot ? slot->provider : NULL, claim->output };
}

/* A receipt that has been pulled is ahead of an output that git did not bring along, so for that
 * the ledger counts. Git's index is read only if the two differ. */
bool bndl__is_from_present_source(bndl__session *session, const bndl_step *step)
{
	const bndl__claim *claim = step->outcome.winner;
	const bndl__output_record *record = bndl__local_record(claim);

	if (claim->recorded &&
	    !bndl__digest_equal(&claim->recorded->version.digest, &record->version.digest) &&
	    bndl__is_tracked(session, step->target->node))
		record = claim->recorded;
	if (!record)
		return false;

	/* An imported original has its own bytes, which stand for what its source gives. */
	bool is_original =
		claim->recorded && claim->recorded->stands_for &&
		bndl__digest_equal(&record->version.digest, &claim->recorded->version.digest);

	return bndl__digest_equal(is_original ? claim->recorded->stands_for :
						&record->version.digest,
				  &claim->version.digest);
}

static void refuse_conflict(bndl__saver *saver, const bndl__edit *edit, bndl__steps *conflicts)
{
	bndl_diagnostic *error = bndl__refuse_edit(saver, edit, "its source has changed too");

	error->status = BNDL_CONFLICT;
	error->code = "conflict";
	edit->step->outcome.action = BNDL_ACTION_CONFLICT;
	edit->step->outcome.decidable = false;
	BNDL__ADD(&saver->report->arena, conflicts, edit->step);
}

static void save_edit(bndl__saver *saver, bndl__edit *edit)
{
	const bndl__output *output = edit->output;
	bndl__buffer written = bndl__buffer_new(&saver->report->arena);
	bool is_entry = bndl__is_entry(edit->step);
	bool is_read = bndl__assemble(saver->report, &output->content, &written);

	edit->written_length = written.length;
	edit->written = bndl__buffer_keep(&written);
	edit->edited = is_entry ? edit->step->value :
				  bndl__read_node(saver, edit->node, &edit->edited_length);
	if (!is_read || !edit->edited)
		return;
	if (output->entry.form == BNDL__MARKDOWN_BLOCK)
		bndl__save_block(saver, edit);
	else if (is_entry && output->artifact && output->artifact->server)
		bndl__save_server(saver, edit);
	else if (is_entry && output->artifact && output->artifact->hook)
		bndl__save_hook(saver, edit);
	else if (!is_entry && output->source && output->content.file)
		bndl__save_file(saver, edit);
	else
		bndl__refuse_edit(saver, edit, "it is generated");
	edit->step->decision = BNDL_DECISION_OVERWRITE;
	BNDL__ADD(&saver->report->arena, &saver->edits, edit);
}

static void save_step(bndl__saver *saver, bndl_step *step, bndl__steps *conflicts)
{
	const bndl__claim *claim = step->outcome.primary;
	bndl__edit edit = describe_edit(step);
	bool is_named = bndl__match_operands(saver->session, &saver->operands, edit.path);

	if (claim->recorded && claim->output && step->seen == BNDL__SEEN_CONTENT &&
	    concerns_skill(saver, claim->recorded->part, edit.path))
		bndl__save_new_files(saver, &edit, claim->wanted);
	if (is_named && step->seen >= BNDL__SEEN_DENIED && step->outcome.label)
		bndl__explain_step(saver->session, step, &(const bndl__target_file *){ NULL });
	if (step->outcome.reason != BNDL_REASON_EDITED || !is_named ||
	    !bndl__may_save(saver, &edit))
		return;
	if (!bndl__is_from_present_source(saver->session, step)) {
		refuse_conflict(saver, &edit, conflicts);
		return;
	}

	bndl__edit *kept = bndl__clone(&saver->report->arena, &edit, sizeof(edit));

	if (kept)
		save_edit(saver, kept);
}

/* A round of the whole bundles that have deployed something where the operands are. Its findings
 * are left out, since the second pass raises those that still hold. */
static bool plan_owners(bndl__saver *saver, bndl__round *round)
{
	bndl__deployment *deployment = &saver->deployment;
	bndl__provider_set providers = request_owners(saver);
	bndl__changeset changeset;

	if (saver->into)
		request_override(saver, providers);

	size_t mark = saver->report->diagnostics.count;

	if (!bndl__deployment_judge(deployment) || !bndl__drive(&deployment->driver, &changeset))
		return false;
	deployment->driver.has_run = false;
	bndl__report_divert(saver->report, mark, NULL);
	*round = changeset.round;
	return true;
}

/* The first pass. It leaves the outputs' owners requested, for the second. */
static bool plan_as_deployed(bndl__saver *saver, bndl__round *round)
{
	bndl__deployment *deployment = &saver->deployment;

	if (saver->into || !bndl__plan_named_files(saver, round))
		return !bndl__halted(saver->report) && plan_owners(saver, round);
	BNDL__FOR (part, &round->request->bundles)
		bndl__deployment_refresh(deployment,
					 bndl__find_bundle(deployment->request, part->id));
	return true;
}

static bool find_edits(bndl__saver *saver, bndl__steps *conflicts)
{
	bndl_report *report = saver->report;
	bndl__round round;

	saver->session->is_inspection = true;
	if (!plan_as_deployed(saver, &round))
		return false;
	saver->session->is_inspection = false;

	size_t mark = report->diagnostics.count;

	/* The outputs of a blocked bundle were not read, so it must not pass for one without edits.
	 */
	BNDL__FOR (request, &round.request->bundles)
		if (request->scope)
			bndl__report_include(report, &request->reasons, false);
	BNDL__FOR (step, &round.steps)
		if (step->outcome.primary)
			save_step(saver, step, conflicts);
	BNDL__FOR (operand, &saver->operands)
		if (!operand->is_matched)
			bndl__error(report, BNDL_NOT_FOUND, "not-deployed", operand->given,
				    "no bundle has deployed this")
				->hint = "bundlectl status shows the edits that can be saved";
	return !bndl__failed_since(report, mark);
}

/* Whether what is wanted in the edit's place is made from the source that has taken the edit. */
static bool has_saved_source(const bndl__saver *saver, const bndl__edit *edit,
			     const bndl__claim *winner)
{
	if (saver->into)
		return winner->request->source == saver->into;
	return !edit->step || bndl__is_entry(edit->step) ||
	       bndl__equal(winner->output->source, edit->output->source);
}

/* Refuses the edit unless the second pass has brought it back to its place. */
static void check_edit(bndl__saver *saver, const bndl__edit *edit)
{
	bndl__arena *arena = &saver->report->arena;
	const bndl__target_file *target = edit->node->target_file;
	const bndl_step *step = edit->step ? edit->step : target ? &target->whole : NULL;
	const bndl__claim *winner = step ? step->outcome.winner : NULL;
	bndl__buffer now = bndl__buffer_new(arena);
	const char *lost = NULL;

	/* A rule may move to another bundle's block, or out of the block into a file. A hook
	 * without an id is named after what it does, so an edit can make it another entry. */
	if (step && (step->entry.form == BNDL__MARKDOWN_BLOCK ||
		     (step->entry.form == BNDL__JSON_ITEM && !winner)))
		return;
	if (!winner || !has_saved_source(saver, edit, winner)) {
		bndl__refuse_edit(saver, edit,
				  "once saved, it would not be deployed here any more");
		return;
	}
	if (edit->find_loss && bndl__assemble(saver->report, &winner->output->content, &now))
		lost = edit->find_loss(saver->report, edit, now.data);
	if (lost)
		bndl__refuse_edit(saver, edit,
				  bndl__concat(arena, "the change to ", lost,
					       " would not come back from the source as it is"));
	bndl__buffer_free(&now);
}

static bool goes_ahead(const bndl__saver *saver, const bndl_bundle *bundle)
{
	const bndl__bundle_request *request =
		bndl__find_bundle(saver->deployment.request, bundle->identity.id);

	return request && bndl__refreshed(request) && !bundle->invalid;
}

static bool is_any_blocked(const bndl__saver *saver)
{
	BNDL__FOR (request, &saver->deployment.request->bundles)
		if (request->is_blocked)
			return true;
	return false;
}

static void add_source(bndl__changeset *changeset, const bndl__source_file *source)
{
	bndl__arena *arena = &changeset->session->report->arena;
	const bndl__version before =
		bndl__version_of(source->before ? source->before : "", source->before_length);
	bndl__file_edit *edit = bndl__changeset_write(changeset, source->node, source->text,
						      source->length, source->original);

	if (!edit)
		return;
	edit->before = source->before ? bndl__clone(arena, &before, sizeof(before)) : NULL;
	edit->has_user_data = source->before != NULL;
}

/* The second pass, from a judged deployment. */
static void plan_changes(bndl_plan *plan)
{
	bndl__saver *saver = plan->data;
	bndl_report *report = saver->report;

	bndl__deployment_plan(&saver->deployment, &plan->changeset);
	if (!plan->changeset.is_sealed)
		return;
	plan->changeset.is_sealed = false;

	size_t mark = report->diagnostics.count;

	BNDL__FOR (edit, &saver->edits) {
		if (!goes_ahead(saver, saver->into ? saver->into : edit->bundle->source) ||
		    is_any_blocked(saver))
			bndl__refuse_edit(saver, edit, "its bundle could not be deployed")->hint =
				NULL;
		else
			check_edit(saver, edit);
	}
	BNDL__FOR (source, &saver->sources)
		add_source(&plan->changeset, source);
	if (!bndl__failed_since(report, mark))
		bndl__changeset_seal(&plan->changeset);
}

/* Judging would load the bundles too, but by then the lookahead has taken the threads. */
static void load_with_edits(bndl__saver *saver)
{
	bndl__arena *arena = &saver->report->arena;
	bndl__list bundles = { 0 };

	BNDL__FOR (source, &saver->sources) {
		bndl__overlay_put(
			saver->report,
			bndl__node_location(arena, &saver->session->workspace, source->node),
			source->text, source->length, source->original);
		/* Its artifacts are then read anew. */
		if (source->bundle->depth == BNDL__CONTENT)
			source->bundle->depth = BNDL__HEADS;
	}
	BNDL__FOR (request, &saver->deployment.request->bundles)
		if (request->refresh)
			bndl__list_add(arena, &bundles, request->source);
	bndl__deployment_load_sources(&saver->deployment, &bundles);
}

static void plan_save(bndl_plan *plan)
{
	bndl__saver *saver = plan->data;
	bndl__steps conflicts = { 0 };

	if (!find_edits(saver, &conflicts) || !saver->edits.count) {
		saver->sources.count = 0;
		plan->changeset.steps = conflicts;
		/* Without a target, no step of the first pass can be carried out. */
		saver->session->targets.count = 0;
		if (conflicts.count || bndl_report_status(&plan->report) == BNDL_OK)
			bndl__changeset_seal(&plan->changeset);
		return;
	}
	load_with_edits(saver);
	bndl__start_lookahead(saver->session, saver->deployment.request);
	bndl__deployment_judge(&saver->deployment);
	plan_changes(plan);
}

static void make(bndl_plan *plan, const bndl_context *context, const void *given)
{
	const bndl_save_options *options = given;
	bndl__saver *saver = plan->data;
	bndl_report *report = &plan->report;

	saver->report = report;
	saver->session = &plan->session;
	saver->session->forces = false;
	saver->session->keeps_edits = true; /* those that the user has not named */
	if (!bndl__require(report, options->path_count ? options->paths : NULL, "a path to save") ||
	    !bndl__deployment_open(&saver->deployment, saver->session, context))
		return;

	size_t mark = report->diagnostics.count;

	bndl__start_overlay(report, context);
	saver->operands = bndl__read_operands(saver->session, options->paths, options->path_count);
	if (bndl__failed_since(report, mark) ||
	    (options->into &&
	     !bndl__open_override_bundle(saver, bndl__copy(&report->arena, options->into))))
		return;
	plan_save(plan);
}

static void write_json(bndl__json_writer *json, const bndl_plan *plan)
{
	const bndl__saver *saver = plan->data;

	bndl__json_open_array(json, "saved");
	BNDL__FOR (source, &saver->sources)
		bndl__json_string(json, NULL, source->node->path);
	bndl__json_close_array(json);
}

const bndl__operation bndl__save_operation = { sizeof(bndl__saver), make, plan_changes,
					       bndl__deployment_applied, write_json };
