/* What the receipts and the ledger say once the steps are carried out. */
#include "base/path.h"
#include "base/str.h"
#include "plan/step.h"

/* What all owners of an output share. */
typedef struct legacy {
	bool known;
	bool adopted;
	const char *displaced;
} legacy;

static legacy legacy_of(const bndl_step *step)
{
	legacy past = { 0 };

	for (const bndl__claim *claim = step->turn.claims; claim; claim = claim->next) {
		const bndl__holding *written = claim->written;

		past.known |= claim->recorded || written;
		past.adopted |= (claim->recorded && claim->recorded->adopted) ||
				(written && written->adopted);
		if (written && written->displaced)
			past.displaced = written->displaced;
	}
	if (!past.known && step->turn.overwrites)
		past.displaced = step->spot->backup;
	else if (!past.known && step->seen == BNDL__SEEN_CONTENT)
		past.adopted = true;
	return past;
}

/* Adds the holding for those providers, if there are any. */
static void hold(bndl__arena *arena, bndl__list *list, const bndl__holding *holding,
		 bndl__provider_set providers)
{
	if (!holding || !providers)
		return;
	if (holding->providers != providers) {
		bndl__holding *narrowed = bndl__clone(arena, holding, sizeof(*holding));

		if (narrowed)
			narrowed->providers = providers;
		holding = narrowed;
	}
	bndl__list_add(arena, list, holding);
}

static const char *part_for(bndl__arena *arena, const bndl__claim *claim)
{
	const bndl__output *output = claim->output;
	const char *known = claim->recorded ? claim->recorded->part : NULL;

	if (!output || !output->artifact)
		return output ? output->part : known;

	const char *name =
		known ? bndl__path_below(bndl_kind_name(output->artifact->kind), known) : NULL;

	return bndl__equal(name, output->artifact->name) ? known :
							   bndl__part_of(arena, output->artifact);
}

static bndl__holding describe(bndl__arena *arena, const bndl_step *step, const bndl__claim *claim)
{
	const bndl__claim *winner = step->turn.winner;
	bndl__holding holding = claim->recorded ? *claim->recorded : (bndl__holding){ 0 };

	holding.path = claim->path;
	holding.entry = step->entry;
	holding.part = part_for(arena, claim);
	holding.source = claim->output ? claim->output->source : holding.source;
	holding.version = winner->version;
	holding.executable = winner->output->executable;
	holding.providers = claim->wanted | claim->kept;
	return holding;
}

/* Most outputs do not change, and keep the row that they have. Returns the row. */
static const bndl__holding *enter_in_receipt(bndl__arena *arena, const bndl__claim *claim,
					     bndl__holding holding)
{
	const bndl__holding *row = claim->recorded;

	if (!row || !bndl__holding_equal(row, &holding))
		row = bndl__clone(arena, &holding, sizeof(holding));
	bndl__list_add(arena, &claim->party->next.holdings, row);
	return row;
}

static bool serves_ledger(const bndl__holding *row, const bndl__holding *holding)
{
	return row && bndl__version_equal(&row->version, &holding->version) &&
	       row->providers == holding->providers && row->executable == holding->executable &&
	       row->adopted == holding->adopted && bndl__equal(row->made, holding->made) &&
	       bndl__equal(row->displaced, holding->displaced);
}

/* A receipt keeps what it first said was made or adopted, so that all clones agree. The ledger has
 * the truth about this one. */
static void record_wanted(bndl__arena *arena, const bndl_step *step, const bndl__claim *claim,
			  const legacy *past)
{
	bndl__holding shared = describe(arena, step, claim);

	shared.adopted = past->adopted;
	shared.displaced = past->displaced;

	bndl__holding here = shared;

	if (past->known && past->adopted)
		here.adopted = step->seen == BNDL__SEEN_CONTENT && bndl__is_adopted(step);
	if (bndl__is_entry(step))
		here.made = bndl__made_container(arena, step);
	if (!claim->recorded)
		shared.made = here.made;

	const bndl__holding *row = enter_in_receipt(arena, claim, shared);

	if (serves_ledger(claim->written, &here))
		row = claim->written;
	else if (!serves_ledger(row, &here))
		row = bndl__clone(arena, &here, sizeof(here));
	bndl__list_add(arena, &claim->party->next_written.holdings, row);
}

/* What stays as it is stays on record as it is, so that a later run can still finish the job. */
static void record_kept(bndl__arena *arena, const bndl_step *step, const bndl__claim *claim,
			const legacy *past)
{
	bndl__party *party = claim->party;
	const bndl__holding *recorded = claim->recorded;
	bool is_forgotten = !recorded && claim->yields && step->turn.reason == BNDL_REASON_EDITED;

	if (recorded)
		hold(arena, &party->next.holdings, recorded,
		     step->turn.winner ? claim->wanted | claim->kept : recorded->providers);
	else if (claim->wanted && past->known && step->decision != BNDL_DECISION_KEEP)
		enter_in_receipt(arena, claim, describe(arena, step, claim));
	if (!is_forgotten)
		bndl__list_add(arena, &party->next_written.holdings, claim->written);
}

static bool is_on_disk(const bndl_step *step, const bndl__holding *holding)
{
	return holding && bndl__digest_equal(&holding->version.digest, &step->version.digest);
}

/* After a pull, an output may stay for an owner whose bytes have not arrived yet. The ledger row of
 * the owner before is then all that tells the old bytes from an edit. */
static bool is_sole_witness(const bndl_step *step, const bndl__claim *claim)
{
	bool stays = false;

	for (const bndl__claim *other = step->turn.claims; other; other = other->next) {
		if (other->kept &&
		    (is_on_disk(step, other->recorded) || is_on_disk(step, other->written)))
			return false;
		stays |= other->kept != 0;
	}
	return stays && is_on_disk(step, claim->written);
}

static void record_claim(bndl__arena *arena, const bndl_step *step, const bndl__claim *claim,
			 const legacy *past)
{
	bndl__party *party = claim->party;
	bndl_action action = step->turn.action;
	bool is_deferred =
		action == BNDL_ACTION_NONE && step->turn.reason == BNDL_REASON_OTHER_OWNER;
	bool is_settled = step->turn.winner && !is_deferred; /* it holds what is wanted */

	if (!step->turn.in_play || action == BNDL_ACTION_KEEP || action == BNDL_ACTION_CONFLICT) {
		record_kept(arena, step, claim, past);
		return;
	}
	if (is_settled && (claim->wanted || claim->kept)) {
		record_wanted(arena, step, claim, past);
		return;
	}
	if (step->turn.winner && claim->wanted)
		enter_in_receipt(arena, claim, describe(arena, step, claim));
	else
		hold(arena, &party->next.holdings, claim->recorded, claim->kept);
	if (!is_settled && is_sole_witness(step, claim))
		bndl__list_add(arena, &party->next_written.holdings, claim->written);
	else if (!claim->wanted)
		hold(arena, &party->next_written.holdings, claim->written, claim->kept);
}

static void finish_receipt(bndl__party *party)
{
	const bndl__receipt *recorded = party->recorded;
	bndl__receipt *next = &party->next;
	bndl__provider_set refreshed = bndl__refreshed(party);

	next->providers =
		((recorded ? recorded->providers : 0) & ~bndl__dropped(party)) | refreshed;
	BNDL__EACH (const bndl__holding, holding, &next->holdings)
		next->removing |= holding->providers & ~next->providers;
	if (refreshed) {
		next->bundle = party->source;
		next->overrides = party->overrides;
	} else if (recorded && (next->providers || next->removing)) {
		next->bundle = recorded->bundle;
		next->overrides = recorded->overrides;
	}
	if (next->bundle && party->identity)
		next->bundle = party->identity;
	bndl__receipt_sort(next);
}

static bool is_touched(const bndl__party *party)
{
	return !party->blocked && (party->refresh || party->drop || party->identity);
}

static bool receipt_changes(const bndl__party *party)
{
	const bndl__receipt *recorded = party->recorded;

	if (!recorded || !party->next.bundle)
		return recorded || party->next.bundle;
	/* What AIWG deployed gets a receipt only when we act on it. */
	return (!recorded->place && is_touched(party)) ||
	       !bndl__receipt_equal(recorded, &party->next);
}

static void add_receipt(bndl_plan *plan, const bndl__party *party)
{
	const bndl__receipt *next = &party->next;
	bndl__place *old = party->recorded ? party->recorded->place : NULL;
	bndl__place *place =
		next->bundle ? bndl__receipt_place(&plan->state, &plan->site, next->bundle) : NULL;

	if (old != place)
		bndl__plan_add_record(plan, old, NULL);

	bndl__record *record = bndl__plan_add_record(plan, place, NULL);

	if (record)
		record->receipt = next;
}

void bndl__record_outcome(bndl_plan *plan)
{
	bndl__arena *arena = &plan->report.arena;

	BNDL__EACH (const bndl_step, step, &plan->claimed) {
		legacy past = legacy_of(step);

		for (const bndl__claim *claim = step->turn.claims; claim; claim = claim->next)
			record_claim(arena, step, claim, &past);
	}
	BNDL__EACH (bndl__party, party, &plan->parties) {
		if (arena->failed)
			return;
		finish_receipt(party);
		party->changes = receipt_changes(party);
		if (party->changes && !plan->inspecting)
			add_receipt(plan, party);
	}
}
