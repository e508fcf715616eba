/* Making a changeset from the last round, and computing its digest. */
#include "base/str.h"
#include "plan/hook_files.h"
#include "plan/stand_down.h"
#include "plan/step.h"
#include "txn/rows.h"

#include <string.h>

enum { BYTES_PER_ROW = 256 };

struct bndl__receipt_hasher {
	bndl__worker_pool pool;
	bndl__file_edits edits;
	uint64_t bytes;
};

/* What a receipt or the ledger is generated from. */
typedef struct state_file {
	const bndl__provider_slots *slots;
	const bndl__receipt *receipt; /* NULL for the ledger */
	bndl__ledger ledger;
} state_file;

bndl__file_edit *bndl__changeset_edit(bndl__changeset *changeset, bndl__path_node *node,
				      const char *text)
{
	return node ? BNDL__ADD_COPY(&changeset->session->report->arena, &changeset->edits, node,
				     text) :
		      NULL;
}

bndl__file_edit *bndl__changeset_copy(bndl__changeset *changeset, bndl__path_node *node,
				      bndl__file *file)
{
	bndl__file_edit *edit = file ? bndl__changeset_edit(changeset, node, "") : NULL;

	if (edit) {
		edit->file = file;
		edit->after = (bndl__version){ file->digest, file->stat.size };
	}
	return edit;
}

bndl__file_edit *bndl__changeset_write(bndl__changeset *changeset, bndl__path_node *node,
				       const char *bytes, size_t length,
				       const bndl__file_stat *original)
{
	const bndl__file file = { .text = bytes,
				  .stat = bndl__stat_of_new_file(length, original),
				  .digest = bndl__digest_of(BNDL__HASH_CONTENT, bytes, length) };

	return bndl__changeset_copy(
		changeset, node,
		bndl__clone(&changeset->session->report->arena, &file, sizeof(file)));
}

static void put_state_file(bndl__buffer *out, const char *body, size_t length, const void *data)
{
	const state_file *file = data;

	(void)body, (void)length;
	if (file->receipt)
		bndl__put_receipt(out, file->slots, file->receipt);
	else
		bndl__put_ledger(out, file->slots, &file->ledger);
}

static const bndl__recipe *recipe_for(bndl__session *session, state_file file)
{
	bndl__arena *arena = &session->report->arena;

	file.slots = &session->state.slots;
	return bndl__generated_recipe(arena, put_state_file,
				      bndl__clone(arena, &file, sizeof(file)));
}

void bndl__add_receipt_edit(bndl__changeset *changeset, bndl__path_node *node,
			    const bndl__receipt *receipt)
{
	bndl__file_edit *edit = bndl__changeset_edit(changeset, node, NULL);

	if (!edit)
		return;
	edit->generated = recipe_for(changeset->session, (state_file){ .receipt = receipt });
	BNDL__ADD(&changeset->session->report->arena, &changeset->hasher->edits, edit);
	changeset->hasher->bytes += receipt->outputs.count * BYTES_PER_ROW;
}

const bndl__recipe *bndl__next_ledger(bndl__changeset *changeset)
{
	bndl__session *session = changeset->session;
	bndl__ledger ledger = { .users_folders = bndl__users_folders(&changeset->round) };

	BNDL__FOR (bundle, &changeset->round.bundles)
		if (bundle->next_written.outputs.count)
			bndl__list_add(&session->report->arena, &ledger.entries,
				       &bundle->next_written);
	return ledger.entries.count ? recipe_for(session, (state_file){ .ledger = ledger }) : NULL;
}

static void hash_receipt(bndl_report *worker, size_t index, void *data)
{
	const struct bndl__receipt_hasher *hasher = data;
	bndl__file_edit *edit = hasher->edits.any.items[index];

	if (edit->generated)
		bndl__produce(worker, edit->generated, BNDL__NO_HANDLE, NULL, &edit->after);
}

static void start_hasher(bndl__changeset *changeset)
{
	bndl__session *session = changeset->session;
	struct bndl__receipt_hasher *hasher = changeset->hasher;

	bndl__pool_start(&hasher->pool, session->report, &session->workspace.context->run_options,
			 (bndl__batch){ BNDL_PHASE_COMPARE, hasher->edits.count, hash_receipt,
					hasher, hasher->bytes });
}

/* After a failure in here the outputs could not be put on record, so none may be written. */
bool bndl__changeset_begin(bndl__changeset *changeset, const bndl__round *round)
{
	bndl_report *report = round->report;

	changeset->round = *round;
	changeset->first_finding = report->diagnostics.count;
	changeset->hasher = bndl__alloc(&report->arena, sizeof(*changeset->hasher));
	if (!changeset->hasher)
		return false;
	bndl__plan_renames(&changeset->round);
	bndl__name_backups(&changeset->round);
	bndl__splice_shared_files(changeset->session);
	bndl__record_outcome(changeset);
	bndl__plan_exclude_block(changeset);
	if (bndl__failed_since(report, changeset->first_finding))
		return false;
	start_hasher(changeset);
	return true;
}

bool bndl__changeset_finish(bndl__changeset *changeset, const bndl__steps *conflicts)
{
	bndl__session *session = changeset->session;

	bndl__pool_finish(&changeset->hasher->pool);
	if (bndl__failed_since(session->report, changeset->first_finding))
		return false;
	bndl__explain(changeset, conflicts);
	if (!session->is_inspection) {
		bndl__sum_up_losses(&changeset->round);
		bndl__name_trust_steps(changeset);
		bndl__name_stray_hooks(changeset);
	}
	return true;
}

static void put_step(bndl__buffer *out, const bndl_step *step)
{
	const bndl__step_label *label = step->outcome.label;

	bndl__put_number_field(out, step->outcome.action);
	bndl__put_number_field(out, step->outcome.reason);
	bndl__put_field(out, step->outcome.primary->path);
	bndl__put_field(out, step->target->node->path);
	bndl__put_field(out, label->entry);
	bndl__put_field(out, label->hashes[BNDL_SIDE_BEFORE]);
	bndl__put_field(out, label->hashes[BNDL_SIDE_AFTER]);
}

static void digest_edit(bndl__hasher *hasher, bndl__file_edit *edit)
{
	bndl__hasher_add(hasher, edit->node->path, strlen(edit->node->path) + 1);
	if (!(edit->text || edit->generated) || edit->derived)
		return;
	if (edit->text && !edit->after.size)
		edit->after = bndl__version_of(edit->text, strlen(edit->text));
	bndl__hasher_add(hasher, &edit->after.digest, sizeof(edit->after.digest));
}

void bndl__changeset_seal(bndl__changeset *changeset)
{
	bndl_report *report = changeset->session->report;
	bndl__buffer row = bndl__buffer_new(&report->arena);
	char hex[BNDL__HEX_SIZE];
	bndl__hasher hasher;

	if (bndl__halted(report))
		return;
	bndl__hasher_start(&hasher, BNDL__HASH_EXACT);
	BNDL__FOR (step, &changeset->steps) {
		bndl__buffer_resize(&row, 0);
		put_step(&row, step);
		bndl__hasher_add(&hasher, row.data, row.length + 1);
	}
	bndl__buffer_resize(&row, 0);
	if (changeset->copy)
		bndl__describe_copy(&row, changeset->copy);
	if (changeset->settings)
		bndl__put(&row, changeset->settings);
	bndl__hasher_add(&hasher, row.data, row.length);
	bndl__buffer_free(&row);
	BNDL__FOR (edit, &changeset->edits)
		digest_edit(&hasher, edit);

	bndl__digest digest = bndl__hasher_finish(&hasher);

	changeset->digest = bndl__copy(&report->arena, bndl__digest_hex(&digest, hex));
	changeset->is_sealed = !report->arena.failed;
}
