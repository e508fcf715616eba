/* The public calls on a plan. */
#include "ops/plan.h"

#include "api/call.h"
#include "api/revisions.h"
#include "base/str.h"
#include "plan/step.h"

/* Follows each making of the changeset. */
static void list_steps(bndl_plan *plan)
{
	size_t mark = plan->report.diagnostics.count;

	if (plan->changeset.is_sealed)
		plan->steps = bndl__steps_to_preview(&plan->changeset);
	plan->changeset.is_sealed &= !bndl__failed_since(&plan->report, mark);
}

/* For a call after which the plan may be revised. */
static bndl_status end_call(bndl_plan *plan)
{
	bndl__end_call(&plan->report);
	bndl__retain_diagnostics(plan);
	return bndl_report_status(&plan->report);
}

/* Ends a public call: empties a changeset that was not sealed, and lets go of the lock unless the
 * host has asked to keep it. */
static bndl_status return_to_host(bndl_plan *plan)
{
	bndl__chore_finish(&plan->session.cleanup);
	end_call(plan);
	if (!plan->changeset.is_sealed || plan->report.arena.failed) {
		plan->changeset = (bndl__changeset){ &plan->session };
		plan->steps = (bndl__steps){ 0 };
	}
	if (!plan->changeset.is_sealed || !plan->session.workspace.exclusive)
		bndl__workspace_unlock(&plan->session.workspace);
	return bndl_report_status(&plan->report);
}

const bndl_report *bndl_plan_report(const bndl_plan *plan)
{
	return plan ? &plan->report : NULL;
}

void bndl_plan_free(bndl_plan *plan)
{
	bndl_report_free(plan ? &plan->report : NULL);
}

size_t bndl_plan_count(const bndl_plan *plan)
{
	return plan ? plan->steps.count : 0;
}

const bndl_step *bndl_plan_step(const bndl_plan *plan, size_t index)
{
	return plan ? bndl__list_at(&plan->steps.any, index) : NULL;
}

size_t bndl_plan_unchanged_count(const bndl_plan *plan)
{
	return plan ? plan->changeset.unchanged : 0;
}

size_t bndl_plan_record_count(const bndl_plan *plan)
{
	return plan ? plan->changeset.edits.count + plan->changeset.appended.count : 0;
}

const char *bndl_plan_record(const bndl_plan *plan, size_t index)
{
	if (!plan)
		return NULL;

	const bndl__changeset *changeset = &plan->changeset;
	const bndl__file_edit *edit = bndl__list_at(&changeset->edits.any, index);

	return edit ? edit->node->path :
		      bndl__list_at(&changeset->appended, index - changeset->edits.count);
}

size_t bndl_plan_loss_count(const bndl_plan *plan)
{
	return plan ? plan->changeset.round.losses.count : 0;
}

const bndl_loss *bndl_plan_loss(const bndl_plan *plan, size_t index)
{
	return plan ? bndl__list_at(&plan->changeset.round.losses.any, index) : NULL;
}

const char *bndl_plan_digest(const bndl_plan *plan)
{
	return plan ? plan->changeset.digest : NULL;
}

int bndl_plan_has_changes(const bndl_plan *plan)
{
	return plan && plan->changeset.is_sealed && bndl__has_changes(&plan->changeset);
}

int bndl_plan_is_applied(const bndl_plan *plan)
{
	return plan && plan->is_applied;
}

bndl_status bndl_plan_decide(bndl_plan *plan, const bndl_step *step, bndl_decision decision)
{
	if (!plan || plan->is_closed || !bndl_step_is_decidable(step) ||
	    step->session != &plan->session || !plan->operation->revise ||
	    (unsigned)decision > BNDL_DECISION_OVERWRITE)
		return BNDL_MISUSE;
	plan->has_decisions |= step->original->decision != decision;
	step->original->decision = decision;
	return BNDL_OK;
}

bndl_status bndl_plan_revise(bndl_plan *plan)
{
	if (!plan)
		return BNDL_MISUSE;
	if (plan->is_interrupted) {
		plan->report.diagnostics.count = plan->before_attempt;
		plan->report.decisive = 0;
		plan->is_interrupted = false;
	}
	/* A round that is cut short would leave files half known to the next. */
	plan->report.ignores_cancel = true;
	if (plan->changeset.is_sealed && plan->has_decisions && !plan->is_closed &&
	    bndl__begin_revision(plan)) {
		plan->operation->revise(plan);
		list_steps(plan);
		bndl__end_revision(plan);
	}
	plan->report.ignores_cancel = false;
	plan->has_decisions = false;
	return return_to_host(plan);
}

bndl_status bndl_plan_check(bndl_plan *plan)
{
	bndl_status status = bndl_plan_revise(plan);

	if (!bndl_plan_has_changes(plan) || plan->is_applied)
		return status;
	bndl__error(&plan->report, BNDL_DRIFT, "out-of-date", NULL, "the files are not up to date")
		->hint = "run the same command without --check";
	return end_call(plan);
}

static bool has_digest(bndl_plan *plan, const char *digest)
{
	if (bndl__equal_nocase(plan->changeset.digest, digest))
		return true;
	plan->report.decisive = plan->report.diagnostics.count;
	bndl__error(&plan->report, BNDL_STALE, "unexpected-plan", NULL,
		    "the plan's digest is %s, not the expected one; nothing was written",
		    plan->changeset.digest)
		->hint = "look at the plan again with --dry-run, and approve that";
	plan->is_closed = true;
	bndl__workspace_unlock(&plan->session.workspace);
	return false;
}

bndl_status bndl_plan_expect(bndl_plan *plan, const char *digest)
{
	bndl_status status = digest ? bndl_plan_revise(plan) : BNDL_MISUSE;

	if (status == BNDL_MISUSE || !plan->changeset.is_sealed)
		return status;
	if (!has_digest(plan, digest))
		return bndl__end_call(&plan->report);
	memcpy(plan->expected_digest, plan->changeset.digest, sizeof(plan->expected_digest));
	return BNDL_OK;
}

static void refuse_overlay(bndl_plan *plan)
{
	plan->report.decisive = plan->report.diagnostics.count;
	bndl__error(&plan->report, BNDL_REFUSED, "unsaved-text", NULL,
		    "the plan was made over unsaved text, so it cannot be applied")
		->hint = "save the files, and make the plan again";
	plan->is_closed = true;
}

bndl_status bndl_plan_apply(bndl_plan *plan)
{
	bndl_status status = bndl_plan_revise(plan);

	if (!plan || !plan->changeset.is_sealed)
		return status;
	if (plan->is_closed)
		return plan->is_applied || status == BNDL_OK ? BNDL_MISUSE : status;
	bndl__keep_revision(plan);
	if (plan->is_over_overlay)
		refuse_overlay(plan);
	else if (!*plan->expected_digest || has_digest(plan, plan->expected_digest))
		bndl__apply_plan(plan);

	bool had_failed = plan->report.arena.failed;

	/* Once the change is made, running out of memory for a hint's wording is no failure. */
	bndl__end_call(&plan->report);
	plan->report.arena.failed = plan->is_applied ? had_failed : plan->report.arena.failed;
	return bndl_report_status(&plan->report);
}

static void write_step(bndl__json_writer *json, const bndl_step *step)
{
	bndl__json_open_row(json, NULL);
	bndl__json_string(json, "action", bndl_action_name(step->outcome.action));
	bndl__json_string(json, "reason", bndl_reason_name(step->outcome.reason));
	bndl__json_string(json, "path", bndl_step_path(step));
	bndl__json_string(json, "entry", bndl_step_entry(step));
	bndl__json_string(json, "bundle", bndl_step_bundle(step));
	bndl__json_strings(json, "providers", &step->outcome.label->providers);
	bndl__json_string(json, "before", bndl_step_hash(step, BNDL_SIDE_BEFORE));
	bndl__json_string(json, "after", bndl_step_hash(step, BNDL_SIDE_AFTER));
	bndl__json_string(json, "backup", bndl_step_backup(step));
	bndl__json_string(json, "command", bndl_step_command(step));
	bndl__json_close_object(json);
}

static void write_loss(bndl__json_writer *json, const bndl_loss *loss)
{
	bndl__json_open_row(json, NULL);
	bndl__json_string(json, "bundle", bndl_loss_bundle(loss));
	bndl__json_string(json, "provider", bndl_loss_provider(loss));
	bndl__json_string(json, "kind", bndl_kind_name(bndl_loss_kind(loss)));
	bndl__json_string(json, "artifact", bndl_loss_artifact(loss));
	bndl__json_string(json, "message", bndl_loss_message(loss));
	bndl__json_bool(json, "weakens", bndl_loss_weakens(loss));
	bndl__json_close_object(json);
}

void bndl__write_losses(bndl__json_writer *json, const bndl__losses *losses)
{
	bndl__json_open_array(json, "losses");
	BNDL__FOR (loss, losses)
		write_loss(json, loss);
	bndl__json_close_array(json);
}

static void write_json(bndl__json_writer *json, const bndl_report *report)
{
	const bndl_plan *plan = (const bndl_plan *)report;

	bndl__json_string(json, "digest", plan->changeset.digest);
	bndl__json_bool(json, "hasChanges", bndl_plan_has_changes(plan));
	bndl__json_bool(json, "applied", plan->is_applied);
	bndl__json_number(json, "unchanged", plan->changeset.unchanged);
	bndl__json_open_array(json, "steps");
	BNDL__FOR (step, &plan->steps)
		write_step(json, step);
	bndl__json_close_array(json);
	bndl__json_open_array(json, "records");
	for (size_t i = 0; i < bndl_plan_record_count(plan); i++)
		bndl__json_string(json, NULL, bndl_plan_record(plan, i));
	bndl__json_close_array(json);
	bndl__write_losses(json, &plan->changeset.round.losses);
	if (plan->changeset.is_sealed && plan->operation->write_json)
		plan->operation->write_json(json, plan);
}

static void release(bndl_report *report)
{
	bndl__session_close(&((bndl_plan *)report)->session);
	bndl__free_revisions((bndl_plan *)report);
}

bndl_status bndl__make_plan(bndl_plan **out, const bndl_context *context,
			    const bndl__operation *operation, const void *options,
			    const uint64_t *flags, bool has_usable_options)
{
	static const bndl__result_type type = { sizeof(bndl_plan), write_json, release };
	bndl_status status = bndl__begin_call(out, &type, context, has_usable_options);

	if (status != BNDL_OK)
		return status;

	bndl_plan *plan = *out;

	plan->session.report = &plan->report;
	plan->is_over_overlay = plan->report.overlay != NULL;

	/* Locking to write would undo an interrupted change, which must go by the disk alone. */
	bool locks = *flags & BNDL_PLAN_LOCK && !plan->is_over_overlay;

	plan->session.locking = locks ? BNDL__LOCK_TO_WRITE : BNDL__LOCK_TO_READ;
	plan->report.recording = locks ? BNDL__RECORD_READS : BNDL__RECORD_ALL;
	plan->session.forces = (*flags & BNDL_PLAN_FORCE) != 0;
	plan->changeset.session = &plan->session;
	plan->operation = operation;
	plan->data = bndl__alloc(&plan->report.arena, operation->size);
	if (!plan->report.arena.failed)
		operation->make(plan, context, options);
	list_steps(plan);
	return return_to_host(plan);
}

const char *bndl_loss_bundle(const bndl_loss *loss)
{
	return loss ? loss->loss.artifact->owner->id : NULL;
}

const char *bndl_loss_provider(const bndl_loss *loss)
{
	return loss ? loss->provider : NULL;
}

bndl_kind bndl_loss_kind(const bndl_loss *loss)
{
	return loss ? loss->loss.artifact->kind : BNDL_KIND_AGENT;
}

const char *bndl_loss_artifact(const bndl_loss *loss)
{
	return loss ? loss->loss.artifact->name : NULL;
}

const char *bndl_loss_message(const bndl_loss *loss)
{
	return loss ? loss->loss.what : NULL;
}

int bndl_loss_weakens(const bndl_loss *loss)
{
	return loss && loss->loss.weakens;
}
