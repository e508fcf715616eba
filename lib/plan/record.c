/* What the receipts and the ledger say once the steps are carried out. */
#include "base/path.h"
#include "base/str.h"
#include "plan/modes.h"
#include "plan/step.h"
#include "state/receipt_merge.h"

/* What the records of all its owners say about how an output came to be ours. */
typedef struct history {
	bool known;
	bool adopted;
	const char *displaced;
} history;

static history history_of(const bndl_step *step)
{
	history past = { 0 };

	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next) {
		const bndl__output_record *written = claim->written;

		past.known |= claim->recorded || written;
		past.adopted |= (claim->recorded && claim->recorded->adopted) ||
				(written && written->adopted);
		if (written && written->displaced)
			past.displaced = written->displaced;
	}
	if (!past.known && step->outcome.overwrites)
		past.displaced = step->target->backup;
	else if (!past.known && (step->seen == BNDL__SEEN_CONTENT || step->outcome.succeeds_import))
		past.adopted = step->outcome.succeeds_import || !bndl__is_in_own_place(step);
	return past;
}

/* Adds the record, narrowed to those providers, if there are any. */
static void add_record(bndl__arena *arena, bndl__list *list, const bndl__output_record *record,
		       bndl__provider_set providers)
{
	if (!record || !providers)
		return;
	if (record->providers != providers) {
		bndl__output_record *narrowed = bndl__clone(arena, record, sizeof(*record));

		if (narrowed)
			narrowed->providers = providers;
		record = narrowed;
	}
	bndl__list_add(arena, list, record);
}

static const char *part_for(bndl__arena *arena, const bndl__claim *claim)
{
	const bndl__output *output = claim->output;
	const char *known = claim->recorded ? claim->recorded->part : NULL;

	if (!output || !output->artifact)
		return output ? output->part : known;

	const bndl__list *rows = &claim->bundle->next.outputs;
	const bndl__output_record *last = bndl__list_at(rows, rows->count - 1);

	/* The string is shared with the old row, or with the row of the skill's file before. */
	known = known || !last ? known : last->part;

	const char *name =
		known ? bndl__path_below(bndl_kind_name(output->artifact->kind), known) : NULL;

	return bndl__equal(name, output->artifact->name) ? known :
							   bndl__part_of(arena, output->artifact);
}

static bndl__output_record describe(bndl__arena *arena, const bndl_step *step,
				    const bndl__claim *claim)
{
	const bndl__claim *winner = step->outcome.winner;
	bndl__output_record record =
		claim->recorded ? *claim->recorded : (bndl__output_record){ 0 };

	record.path = claim->path;
	record.entry = step->entry;
	record.part = part_for(arena, claim);
	record.source = claim->output ? claim->output->source : record.source;
	record.version = winner->version;
	record.executable = winner->output->executable;
	record.providers = claim->wanted | claim->kept;
	record.imported |= claim->request->adopts || step->outcome.succeeds_import;
	record.stands_for = step->outcome.stands_for;
	record.sections =
		step->entry.form == BNDL__MARKDOWN_BLOCK && winner->value && !record.stands_for ?
			bndl__sections_of(arena, winner->value) :
			NULL;
	return record;
}

/* Most outputs do not change, and keep the row that they have. Returns the row. */
static const bndl__output_record *enter_in_receipt(bndl__arena *arena, const bndl__claim *claim,
						   bndl__output_record record)
{
	const bndl__output_record *row = claim->recorded;

	if (!row || !bndl__output_record_equal(row, &record) || !row->sections != !record.sections)
		row = bndl__clone(arena, &record, sizeof(record));
	bndl__list_add(arena, &claim->bundle->next.outputs, row);
	return row;
}

static bool matches_ledger_row(const bndl__output_record *row, const bndl__output_record *record)
{
	return row && bndl__version_equal(&row->version, &record->version) &&
	       row->providers == record->providers && row->executable == record->executable &&
	       row->adopted == record->adopted && bndl__equal(row->made, record->made) &&
	       bndl__equal(row->displaced, record->displaced);
}

/* A receipt keeps what it first said was made or adopted, so that all clones agree. The ledger says
 * what really happened in this checkout. */
static void record_wanted(bndl__arena *arena, const bndl_step *step, const bndl__claim *claim,
			  const history *past)
{
	bndl__output_record shared = describe(arena, step, claim);

	shared.adopted = past->adopted;
	shared.displaced = past->displaced;

	bndl__output_record here = shared;

	shared.executable = bndl__is_executable_for_all(step, claim);
	if (past->known && past->adopted)
		here.adopted = step->seen == BNDL__SEEN_CONTENT && bndl__is_adopted(step);
	if (bndl__is_entry(step))
		here.made = bndl__made_container(arena, step);
	if (!claim->recorded)
		shared.made = here.made;

	const bndl__output_record *row = enter_in_receipt(arena, claim, shared);

	if (matches_ledger_row(claim->written, &here))
		row = claim->written;
	else if (!matches_ledger_row(row, &here))
		row = bndl__clone(arena, &here, sizeof(here));
	bndl__list_add(arena, &claim->bundle->next_written.outputs, row);
}

/* What stays as it is stays on record as it is, so that a later run can still finish the job. */
static void record_kept(bndl__arena *arena, const bndl_step *step, const bndl__claim *claim,
			const history *past)
{
	bndl__bundle_plan *bundle = claim->bundle;
	const bndl__output_record *recorded = claim->recorded;
	bool is_forgotten =
		!recorded && claim->gives_up && step->outcome.reason == BNDL_REASON_EDITED;

	if (recorded)
		add_record(arena, &bundle->next.outputs, recorded,
			   step->outcome.winner ? claim->wanted | claim->kept :
						  recorded->providers);
	else if (claim->wanted && past->known && step->decision != BNDL_DECISION_KEEP)
		enter_in_receipt(arena, claim, describe(arena, step, claim));
	if (!is_forgotten)
		bndl__list_add(arena, &bundle->next_written.outputs, claim->written);
}

static bool is_on_disk(const bndl_step *step, const bndl__output_record *record)
{
	return record && bndl__digest_equal(&record->version.digest, &step->version.digest);
}

/* After a pull, an output may stay for an owner whose bytes have not arrived yet. The ledger row of
 * the owner before is then all that tells the old bytes from an edit. */
static bool is_only_record_of_disk(const bndl_step *step, const bndl__claim *claim)
{
	bool stays = false;

	for (const bndl__claim *other = step->outcome.claims; other; other = other->next) {
		if (other->kept &&
		    (is_on_disk(step, other->recorded) || is_on_disk(step, other->written)))
			return false;
		stays |= other->kept != 0;
	}
	return stays && is_on_disk(step, claim->written);
}

static void record_claim(bndl__arena *arena, const bndl_step *step, const bndl__claim *claim,
			 const history *past)
{
	bndl__bundle_plan *bundle = claim->bundle;
	bndl_action action = step->outcome.action;
	bool is_deferred =
		action == BNDL_ACTION_NONE && step->outcome.reason == BNDL_REASON_OTHER_OWNER;
	bool has_wanted_bytes = step->outcome.winner && !is_deferred;

	if (!step->outcome.in_scope || action == BNDL_ACTION_KEEP ||
	    action == BNDL_ACTION_CONFLICT) {
		record_kept(arena, step, claim, past);
		return;
	}
	if (has_wanted_bytes && (claim->wanted || claim->kept)) {
		record_wanted(arena, step, claim, past);
		return;
	}
	if (step->outcome.winner && claim->wanted)
		enter_in_receipt(arena, claim, describe(arena, step, claim));
	else
		add_record(arena, &bundle->next.outputs, claim->recorded, claim->kept);
	if (!has_wanted_bytes && is_only_record_of_disk(step, claim))
		bndl__list_add(arena, &bundle->next_written.outputs, claim->written);
	else if (!claim->wanted)
		add_record(arena, &bundle->next_written.outputs, claim->written, claim->kept);
}

static void finish_receipt(bndl__bundle_plan *bundle)
{
	const bndl__receipt *recorded = bundle->request->recorded;
	bndl__receipt *next = &bundle->next;
	bndl__provider_set refreshed = bndl__refreshed(bundle->request);

	next->artifacts = bundle->outputs->artifacts;
	next->providers = bndl__kept(bundle->request) | refreshed;
	BNDL__EACH (const bndl__output_record, record, &next->outputs)
		next->removing |= record->providers & ~next->providers;
	if (refreshed) {
		next->identity = &bundle->request->source->identity;
		next->overrides = bundle->request->overrides;
	} else if (recorded && (next->providers || next->removing)) {
		next->identity = recorded->identity;
		next->overrides = recorded->overrides;
	}
	if (next->identity && bundle->request->new_identity)
		next->identity = bundle->request->new_identity;
	if (recorded) {
		next->unlisted = recorded->unlisted;
		next->is_from_aiwg = recorded->is_from_aiwg && !refreshed;
	}
	bndl__receipt_sort(next);
}

static bool is_touched(const bndl__bundle_plan *bundle)
{
	return !bundle->request->is_blocked &&
	       (bundle->request->refresh || bundle->request->drop || bundle->request->new_identity);
}

/* Until its outputs are decided, a receipt keeps its conflicts, as they need both sides. */
static bool heals_receipt(const bndl__bundle_request *request)
{
	return (request->recorded->conflict.line || request->recorded->is_unsorted) &&
	       !request->is_blocked && (request->source ? request->refresh : request->scope);
}

static bool receipt_changes(const bndl__bundle_plan *bundle)
{
	const bndl__receipt *recorded = bundle->request->recorded;

	if (!recorded || !bundle->next.identity)
		return recorded || bundle->next.identity;
	/* What AIWG deployed gets a receipt only when we act on it. */
	return (!recorded->node && is_touched(bundle)) || heals_receipt(bundle->request) ||
	       !bndl__receipt_equal(recorded, &bundle->next);
}

static void add_receipt(bndl__changeset *changeset, const bndl__bundle_plan *bundle)
{
	bndl__session *session = changeset->session;
	const bndl__receipt *next = &bundle->next;
	bndl__path_node *old = bundle->request->recorded ? bundle->request->recorded->node : NULL;
	bndl__path_node *node =
		next->identity ?
			bndl__receipt_node(&session->state, &session->workspace, next->identity) :
			NULL;

	if (old != node)
		bndl__changeset_edit(changeset, old, NULL);
	bndl__add_receipt_edit(changeset, node, next);
}

void bndl__record_outcome(bndl__changeset *changeset)
{
	const bndl__round *round = &changeset->round;
	bndl__arena *arena = &round->report->arena;

	BNDL__FOR (step, &round->steps) {
		history past = history_of(step);

		for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next)
			record_claim(arena, step, claim, &past);
	}
	BNDL__FOR (bundle, &round->bundles) {
		if (arena->failed)
			return;
		finish_receipt(bundle);
		bundle->changes = receipt_changes(bundle);
		if (bundle->changes && !round->session->is_inspection)
			add_receipt(changeset, bundle);
	}
}
