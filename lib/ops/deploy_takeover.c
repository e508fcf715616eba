/* What AIWG deployed joins a deployment as if it had a receipt. */
#include "base/str.h"
#include "ops/deploy.h"
#include "source/load.h"
#include "source/quickref.h"
#include "store/registry.h"
#include "store/takeover.h"

/* A receipt may be forged, so one that names a source gets no further than the planner's guard. */
static void guard_bare_sources(bndl__site *site, const bndl__list *holdings)
{
	BNDL__EACH (const bndl__holding, holding, holdings)
		if (bndl__is_bare_source(site, holding->path) &&
		    bndl__project_file(site, holding->path))
			bndl__site_guard(site, holding->path);
}

static void enrol(bndl__deployment *deployment, const bndl__receipt *receipt)
{
	bndl_plan *plan = &deployment->plan;
	bndl__party *party = receipt ? bndl__plan_party(plan, receipt->bundle->id) : NULL;

	if (!party)
		return;
	party->recorded = receipt;
	bndl__list_add(&plan->report.arena, &plan->state.receipts, receipt);
}

static bool has_receipt(const bndl_plan *plan, const char *id)
{
	const bndl__party *party = bndl__map_get(&plan->parties_by_id, id);

	return party && party->recorded;
}

static void take_over_entries(bndl__deployment *deployment, bndl__takeover *takeover,
			      bndl__json_span *entries)
{
	bndl__arena *arena = &deployment->plan.report.arena;

	/* Of a repeated key, the last counts. */
	BNDL__EACH (const bndl__json_span, entry, bndl__span_children(arena, entries))
		if (entry->key && !has_receipt(&deployment->plan, entry->key) &&
		    !bndl__equal(entry->key, BNDL__QUICKREF_ID) &&
		    entry == bndl__span_member(arena, entries, entry->key))
			enrol(deployment, bndl__take_over_entry(takeover, entry));
}

/* AIWG deploys its quickref for the configured providers, and for that of a `use`. */
static bndl__provider_set providers_in_use(bndl__deployment *deployment)
{
	bndl_plan *plan = &deployment->plan;
	bndl__provider_set set = 0;

	BNDL__EACH (const bndl__receipt, receipt, &plan->state.receipts)
		set |= receipt->providers;
	BNDL__EACH (const char, name, &deployment->project.providers)
		if (bndl__provider_find(name))
			set |= bndl__roster_add(&plan->state.roster, &plan->report,
						bndl__provider_find(name)->id, NULL);
	return set;
}

bool bndl__deployment_take_over(bndl__deployment *deployment)
{
	bndl_plan *plan = &deployment->plan;
	bndl__json_file *config = &deployment->project.config;
	bndl__takeover takeover = { &plan->site, &plan->state, config, bndl__read_artifact_head };
	size_t mark = plan->report.diagnostics.count;
	size_t receipts = plan->state.receipts.count;
	bndl__json_span *entries = bndl__registry_entries(config);

	BNDL__EACH (const bndl__receipt, receipt, &plan->state.receipts)
		guard_bare_sources(&plan->site, &receipt->holdings);
	BNDL__EACH (const bndl__account, account, &plan->state.ledger.accounts)
		guard_bare_sources(&plan->site, &account->holdings);
	if (entries)
		take_over_entries(deployment, &takeover, entries);
	if ((!receipts || plan->state.receipts.count > receipts) &&
	    !has_receipt(plan, BNDL__QUICKREF_ID))
		enrol(deployment, bndl__take_over_quickref(&takeover, BNDL__QUICKREF_ID,
							   providers_in_use(deployment)));
	return !bndl__failed_since(&plan->report, mark);
}
