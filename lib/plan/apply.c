/* Applying a changeset as one transaction: backups first, then deletions and writes, and the state
 * last. */
#include "base/path.h"
#include "os/input.h"
#include "plan/step.h"
#include "txn/recover.h"
#include "txn/staging.h"

#include <string.h>

typedef struct apply_state {
	bndl__changeset *changeset;
	bndl__session *session;
	bndl__arena *arena;
	bndl__transaction transaction;
	bool keeps_cache; /* false when the last output goes, as the cache then goes too */
} apply_state;

static void copy_exactly(apply_state *apply, bndl__path_node *to, const bndl__path_node *from,
			 const bndl__version *before)
{
	const bndl__recipe *copy =
		bndl__copy_recipe(apply->arena, bndl__node_file(&apply->session->workspace, from));
	bndl__change *change = bndl__transaction_write(&apply->transaction, to, copy, before);

	if (change) {
		change->keeps_mode = true;
		change->mode = bndl__permissions_of(&from->stat);
		change->executable = bndl__is_executable(&from->stat);
	}
}

static void back_up(apply_state *apply, const bndl__path_node *node, const char *path)
{
	bndl__path_node *backup = bndl__workspace_reach(&apply->session->workspace, path);

	if (backup && bndl__exists(&backup->stat))
		bndl__fail_stale(apply->session->report, path);
	else if (backup)
		copy_exactly(apply, backup, node, NULL);
}

static bndl__change *write_text(apply_state *apply, bndl__path_node *node, const char *text,
				const bndl__version *before)
{
	if (!bndl__check_growth(apply->session->report, node->path, strlen(text)))
		return NULL;
	return bndl__transaction_write(&apply->transaction, node,
				       bndl__text_recipe(apply->arena, text), before);
}

static void add_deletion(apply_state *apply, const bndl__target_file *target)
{
	const bndl__shared_file *shared = target->shared;

	if (target->whole.outcome.action == BNDL_ACTION_DELETE)
		bndl__transaction_delete(&apply->transaction, target->node, &target->whole.version);
	else if (shared && shared->changes && !shared->text && bndl__exists(&target->node->stat))
		bndl__transaction_delete(&apply->transaction, target->node, &shared->version);
}

static void add_shared(apply_state *apply, const bndl__target_file *target)
{
	const bndl__shared_file *shared = target->shared;
	bndl__change *change = write_text(apply, target->node, shared->text, &shared->version);

	BNDL__FOR (step, &shared->steps)
		if (change)
			change->denied |= bndl__denied_access(step->outcome.winner);
	/* A client keeps the mode of a file that it finds, and later adds its secrets to it. */
	if (change && !bndl__exists(&target->node->stat) && bndl__may_hold_secrets(target))
		change->denied |= BNDL__ALL_BUT_OWNER;
}

static void add_output(apply_state *apply, const bndl_step *step)
{
	const bndl__claim *winner = step->outcome.winner;
	bndl__change *change = bndl__transaction_write(&apply->transaction, step->target->node,
						       &winner->output->content, &step->version);

	if (change) {
		change->after = winner->version;
		change->as_planned = true;
		change->executable = winner->output->executable;
		change->denied = bndl__denied_access(winner);
	}
}

static void add_write(apply_state *apply, const bndl__target_file *target)
{
	const bndl_step *step = &target->whole;
	const bndl__shared_file *shared = target->shared;

	if (step->outcome.action == BNDL_ACTION_RESTORE)
		copy_exactly(apply, target->node, step->outcome.restored->backup, &step->version);
	else if (step->outcome.action == BNDL_ACTION_CREATE ||
		 step->outcome.action == BNDL_ACTION_UPDATE)
		add_output(apply, step);
	else if (shared && shared->text)
		add_shared(apply, target);
	if (target->node->change && (target->backup || shared))
		target->node->change->has_user_data = true;
}

static bndl__change *write_file(apply_state *apply, const bndl__file_edit *edit)
{
	bndl__change *change =
		bndl__transaction_write(&apply->transaction, edit->node,
					bndl__copy_recipe(apply->arena, edit->file), edit->before);

	if (change) {
		change->executable = bndl__is_executable(&edit->file->stat);
		change->denied = bndl__access_denied_by(&edit->file->stat);
	}
	return change;
}

/* A receipt's size is known by now. The ledger's is checked as it is staged. */
static bndl__change *write_generated(apply_state *apply, const bndl__file_edit *edit)
{
	if (!bndl__check_growth(apply->session->report, edit->node->path, edit->after.size))
		return NULL;
	return bndl__transaction_write(&apply->transaction, edit->node, edit->generated,
				       edit->before);
}

static void add_edit(apply_state *apply, const bndl__file_edit *edit)
{
	bndl__change *change = NULL;

	if (edit->backed_up)
		back_up(apply, edit->node, bndl__backup_path(apply->session, edit->node->path));
	if (edit->file)
		change = write_file(apply, edit);
	else if (edit->generated)
		change = write_generated(apply, edit);
	else if (edit->text)
		change = write_text(apply, edit->node, edit->text, edit->before);
	else if (bndl__exists(&edit->node->stat))
		change = bndl__transaction_delete(&apply->transaction, edit->node, edit->before);
	if (!change)
		return;
	change->has_user_data = edit->has_user_data;
	change->as_planned = edit->after.size != 0;
	change->after = edit->after;
}

static void add_ledger(apply_state *apply)
{
	bndl__session *session = apply->session;
	const bndl__recipe *ledger = bndl__next_ledger(apply->changeset);

	apply->keeps_cache = ledger != NULL;

	bndl__path_node *cache =
		apply->keeps_cache ? NULL :
				     bndl__workspace_name(&session->workspace,
							  bndl__cache_path(&session->workspace));

	if (cache)
		bndl__workspace_examine(&session->workspace, cache);
	if (cache && bndl__is_file(&cache->stat))
		bndl__transaction_delete(&apply->transaction, cache, NULL);
	add_edit(apply, &(bndl__file_edit){ session->state.ledger.node, .generated = ledger });
}

static bool gather_changes(apply_state *apply)
{
	bndl__session *session = apply->session;
	bndl__folder_copy *copy = apply->changeset->copy;
	size_t mark = session->report->diagnostics.count;

	BNDL__FOR (edit, &apply->changeset->edits)
		if (edit->is_in_common_folder && edit->text)
			apply->transaction.common_folder = edit->node->parent;
	if (copy && !bndl__add_copy(copy, &apply->transaction))
		return false;
	BNDL__FOR (target, &session->targets)
		if (target->backup)
			back_up(apply, target->node, target->backup);
	BNDL__FOR (target, &session->targets)
		add_deletion(apply, target);
	if (apply->changeset->round.steps.count)
		bndl__prune_folders(&apply->changeset->round, &apply->transaction);
	BNDL__FOR (target, &session->targets)
		add_write(apply, target);
	if (session->state.ledger.node)
		add_ledger(apply);
	BNDL__FOR (edit, &apply->changeset->edits)
		add_edit(apply, edit);
	BNDL__FOR (edit, &apply->changeset->edits)
		if (!edit->text && !edit->generated)
			bndl__transaction_prune(&apply->transaction, edit->node->parent);
	if (copy && copy->deletes_source)
		bndl__add_source_deletion(copy, &apply->transaction);
	return !bndl__failed_since(session->report, mark);
}

/* A file that arrived inside a new folder was not renamed itself, so its stat still holds. */
static void update_cache(apply_state *apply)
{
	bndl__session *session = apply->session;

	BNDL__EACH (const bndl__change, change, &apply->transaction.changes)
		if (change->kind == BNDL__PUT && change->carried)
			bndl__cache_add(&session->state.cache,
					bndl__file_key(&change->staged, apply->transaction.exposed),
					change->after);
	if (!apply->arena->failed)
		bndl__cache_save(&session->state.cache, &session->workspace, session->is_partial);
	apply->arena->failed = false; /* the change is made, and the cache is optional */
}

/* A run with nothing to do keeps what it has hashed. A clone with committed outputs has only such
 * runs, and would otherwise read every file each time. No failure here is worth a word. */
static void keep_cache(apply_state *apply)
{
	bndl__session *session = apply->session;
	size_t mark = session->report->diagnostics.count;
	bndl__staging staging;

	if (!bndl__cache_is_worth_saving(&session->state.cache) || !session->state.receipts.count ||
	    bndl__halted(session->report))
		return;
	if (bndl__staging_name(&staging, &session->workspace) &&
	    bndl__make_local_folder(&staging) == 0)
		update_cache(apply);
	session->report->diagnostics.count = mark;
	apply->arena->failed = false;
}

static void check_input(bndl_report *worker, size_t index, void *data)
{
	const bndl__session *session = data;
	const bndl__input *input = session->report->inputs.items[index];
	const char *path = bndl__display_path(session->workspace.folder, input->path);
	bool has_changed;
	int error = bndl__input_recheck(&worker->arena, input, &has_changed);

	if (error)
		bndl__fail_os(worker, error, path, "cannot examine");
	else if (has_changed)
		bndl__fail_stale(worker, *path ? path : ".");
}

/* A plan that has held the lock throughout was made a moment ago. It has recorded only the files
 * that it read, and what it writes is checked as that is staged and renamed. */
static bool is_fresh(bndl__changeset *changeset)
{
	bndl__session *session = changeset->session;
	bndl_report *report = session->report;
	bool is_locked = session->workspace.exclusive;

	if (is_locked && !bndl__has_changes(changeset))
		return true;
	if (!is_locked && (!bndl__begin_writing(&session->workspace) ||
			   !bndl__workspace_unchanged(&session->workspace)))
		return false;

	size_t mark = report->diagnostics.count;

	bndl__parallel(report, &session->workspace.context->run_options,
		       (bndl__batch){ BNDL_PHASE_COMPARE, report->inputs.count, check_input,
				      session, .label = "checking that nothing has changed" });
	/* One file was looked at in several ways, and one change is reason enough. */
	if (report->diagnostics.count > mark && !bndl__halted(report))
		report->diagnostics.count = mark + 1;
	return !bndl__failed_since(report, mark);
}

/* Whether all that went wrong since mark is that the lock was taken, or the host cancelled. */
static bool was_interrupted(const bndl_report *report, size_t mark)
{
	for (size_t i = mark; i < report->diagnostics.count; i++) {
		const bndl_diagnostic *each = report->diagnostics.items[i];

		if (each->status != BNDL_BUSY && each->status != BNDL_CANCELLED)
			return false;
	}
	return !report->arena.failed;
}

static bndl__applied give_up(apply_state *apply, size_t mark)
{
	if (!was_interrupted(apply->session->report, mark))
		return BNDL__FAILED;
	bndl__transaction_rewind(&apply->transaction);
	BNDL__EACH (bndl__input, input, &apply->session->report->inputs)
		input->may_have_moved = true;
	return BNDL__INTERRUPTED;
}

bool bndl__has_changes(const bndl__changeset *changeset)
{
	BNDL__FOR (step, &changeset->steps)
		if (bndl__step_writes(step))
			return true;
	BNDL__FOR (target, &changeset->session->targets)
		if (target->shared && target->shared->changes)
			return true;
	return changeset->edits.count || changeset->copy;
}

bndl__applied bndl__changeset_apply(bndl__changeset *changeset)
{
	bndl__session *session = changeset->session;
	apply_state apply = {
		changeset, session, &session->report->arena, { .workspace = &session->workspace }
	};
	size_t mark = session->report->diagnostics.count;

	if (!is_fresh(changeset)) {
		if (was_interrupted(session->report, mark))
			return BNDL__INTERRUPTED;
		/* The log tells of a copy that failed because its source had changed. */
		return changeset->copy && session->workspace.exclusive ? BNDL__FAILED :
									 BNDL__NOT_TRIED;
	}
	if (!bndl__has_changes(changeset)) {
		keep_cache(&apply);
		return BNDL__NOTHING_TO_DO;
	}
	if (!gather_changes(&apply) || !bndl__transaction_commit(&apply.transaction))
		return give_up(&apply, mark);
	if (apply.keeps_cache)
		update_cache(&apply);
	return BNDL__COMMITTED;
}
