#include "ops/deploy/takeover.h"

#include "aiwg/names.h"
#include "base/str.h"
#include "plan/step.h"
#include "source/load.h"
#include "source/quickref.h"

#include <string.h>

/* A receipt may be forged, so one that names a source gets no further than the planner's guard. */
static void guard_bare_sources(bndl__workspace *workspace, const bndl__list *outputs)
{
	BNDL__EACH (const bndl__output_record, output_record, outputs)
		if (bndl__is_bare_source(workspace, output_record->path) &&
		    bndl__project_file(workspace, output_record->path))
			bndl__workspace_guard(workspace, output_record->path);
}

static void add_receipt(bndl__deployment *deployment, const bndl__receipt *receipt)
{
	bndl__bundle_request *request =
		receipt ? bndl__request_bundle(&deployment->report->arena, deployment->request,
					       receipt->identity->id) :
			  NULL;

	if (!request)
		return;
	request->recorded = receipt;
	bndl__list_add(&deployment->report->arena, &deployment->session->state.receipts, receipt);
}

static bool has_receipt(const bndl__deployment *deployment, const char *id)
{
	const bndl__bundle_request *request = bndl__find_bundle(deployment->request, id);

	return request && request->recorded;
}

static void take_over_entries(bndl__deployment *deployment, bndl__takeover *takeover,
			      bndl__json_span *entries)
{
	bndl__arena *arena = &deployment->report->arena;

	/* Of a repeated key, the last counts. */
	BNDL__EACH (bndl__json_span, entry, bndl__span_children(arena, entries))
		if (entry->key && !bndl__equal(entry->key, BNDL__QUICKREF_ID) &&
		    entry == bndl__span_member(arena, entries, entry->key) &&
		    !bndl__read_install(&deployment->installs, takeover, &deployment->sources,
					entry) &&
		    !has_receipt(deployment, entry->key))
			add_receipt(deployment, bndl__take_over_entry(takeover, entry));
	if (!deployment->installs.entries.count)
		return;

	const bndl__list receipts =
		bndl__take_over_installs(&deployment->installs, takeover, &deployment->sources);

	BNDL__EACH (const bndl__receipt, receipt, &receipts)
		add_receipt(deployment, receipt);
}

/* AIWG deploys its quickref for the configured providers, and for that of a `use`. */
static bndl__provider_set providers_in_use(bndl__deployment *deployment)
{
	bndl__provider_set set = 0;

	BNDL__EACH (const bndl__receipt, receipt, &deployment->session->state.receipts)
		set |= receipt->providers;
	BNDL__EACH (const char, name, &deployment->session->project.providers)
		if (bndl__provider_find(name))
			set |= bndl__slots_add(&deployment->session->state.slots,
					       deployment->report, bndl__provider_find(name)->id,
					       NULL);
	return set;
}

bool bndl__deployment_take_over(bndl__deployment *deployment)
{
	bndl__json_file *config = &deployment->session->project.config;
	bndl__takeover takeover = { &deployment->session->workspace, &deployment->session->state,
				    config, bndl__read_artifact_head };
	size_t mark = deployment->report->diagnostics.count;
	size_t receipts = deployment->session->state.receipts.count;
	bndl__json_span *entries = bndl__registry_entries(config);

	BNDL__EACH (const bndl__receipt, receipt, &deployment->session->state.receipts)
		guard_bare_sources(&deployment->session->workspace, &receipt->outputs);
	BNDL__EACH (const bndl__ledger_entry, ledger_entry,
		    &deployment->session->state.ledger.entries)
		guard_bare_sources(&deployment->session->workspace, &ledger_entry->outputs);
	if (entries)
		take_over_entries(deployment, &takeover, entries);
	if ((!receipts || deployment->session->state.receipts.count > receipts) &&
	    !has_receipt(deployment, BNDL__QUICKREF_ID))
		add_receipt(deployment, bndl__take_over_quickref(&takeover, BNDL__QUICKREF_ID,
								 providers_in_use(deployment)));
	return !bndl__failed_since(deployment->report, mark);
}

static bool is_shipped(const bndl__receipt *receipt)
{
	return receipt && receipt->identity && receipt->identity->origin == BNDL_ORIGIN_UPSTREAM;
}

/* The install with that key, or else the one that stands for the bundle of that id; or NULL. */
static const bndl__install *find_install(const bndl__deployment *deployment, const char *name)
{
	BNDL__FOR (install, &deployment->installs.entries)
		if (bndl__equal(install->key, name) || bndl__equal(install->id, name))
			return install;
	return NULL;
}

/* Whether the bundle is in the registry only through AIWG's installs. */
static bool came_with_install(const bndl__deployment *deployment,
			      const bndl__bundle_request *request)
{
	if (!is_shipped(request->recorded) ||
	    !(deployment->installs.entries.count || request->recorded->is_from_aiwg))
		return false;

	bndl__json_span *entries = bndl__registry_entries(&deployment->session->project.config);
	const bndl__install *install = find_install(deployment, request->id);

	return (install && bndl__equal(install->key, request->id)) || !entries ||
	       !bndl__span_member(&deployment->report->arena, entries, request->id);
}

static void expand_all(bndl__deployment *deployment, bndl__list *ids, bool for_removal)
{
	BNDL__FOR (request, &deployment->request->bundles)
		if (is_shipped(request->recorded) && (for_removal || request->recorded->providers))
			bndl__list_add_unique(&deployment->report->arena, ids, request->id);
	if (for_removal)
		return;
	bndl__deployment_load(deployment, &deployment->sources.upstream.bundles, BNDL__HEADS);
	BNDL__EACH (const bndl_bundle, bundle, &deployment->sources.upstream.bundles)
		if (bundle->artifacts.count && bndl__is_in_all(deployment->report, bundle))
			bndl__list_add_unique(&deployment->report->arena, ids, bundle->identity.id);
}

/* Adds nothing if the name is none of AIWG's words. */
static void expand_name(bndl__deployment *deployment, bndl__list *ids, const char *name,
			bool for_removal)
{
	const bndl__list *upstream = &deployment->sources.upstream.bundles;
	const bndl__install *install = find_install(deployment, name);
	bool is_key = install && bndl__equal(install->key, name);

	if (bndl__bundle_find(&deployment->sources.local, name) ||
	    (!is_key && (has_receipt(deployment, name) || bndl__bundle_find(upstream, name))))
		return;
	if (bndl__equal(name, BNDL__AIWG_ALL)) {
		expand_all(deployment, ids, for_removal);
		return;
	}

	const char *id = bndl__aiwg_bundle_id(deployment->report, upstream, name);

	if (has_receipt(deployment, id) || (!for_removal && bndl__bundle_find(upstream, id)))
		bndl__list_add_unique(&deployment->report->arena, ids, id);
	/* The only install has brought all the other bundles too. */
	if (is_key && deployment->installs.entries.count == 1)
		BNDL__FOR (request, &deployment->request->bundles)
			if (came_with_install(deployment, request))
				bndl__list_add_unique(&deployment->report->arena, ids, request->id);
}

bndl__list bndl__expand_aiwg_names(bndl__deployment *deployment, const bndl__list *names,
				   bool for_removal)
{
	bndl__arena *arena = &deployment->report->arena;
	bndl__list expanded = { 0 };

	BNDL__EACH (const char, name, names) {
		bndl__list ids = { 0 };

		expand_name(deployment, &ids, name, for_removal);
		if (!ids.count)
			bndl__list_add(arena, &ids, name);
		bndl__list_extend(arena, &expanded, &ids);
	}
	return expanded;
}

/* Takes from an install what is no longer true of it, and returns whether it stays. "all" goes with
 * the first of its bundles, or else AIWG would bring that one back. */
static bool update_install(const bndl__install *install, const bndl__changeset *changeset,
			   bndl__registry *registry)
{
	bndl__provider_set dropped = 0;
	bndl__provider_set left = 0;
	bool loses_bundle = false;

	BNDL__FOR (bundle, &changeset->round.bundles) {
		const bndl__bundle_request *request = bundle->request;

		if (!is_shipped(request->recorded) ||
		    (install->id && !bndl__equal(install->id, request->id)))
			continue;
		dropped |= bndl__dropped(request);
		left |= bundle->next.providers;
		loses_bundle |= bndl__dropped(request) && !bundle->next.providers &&
				!bndl__equal(request->id, BNDL__UNATTRIBUTED_ID);
	}
	if (loses_bundle || (dropped && !(left & install->providers))) {
		bndl__registry_update(registry, install->key, NULL);
		return false;
	}
	bndl__registry_drop_providers(registry, install->key, dropped & ~left);
	return true;
}

static bool is_registered(const bndl__identity *identity)
{
	return identity && bndl__origin_of(identity)->is_shared;
}

void bndl__update_registry(const bndl__deployment *deployment, const bndl__changeset *changeset,
			   bndl__registry *registry)
{
	bool loses_all = false;
	bool has_install = false;

	BNDL__FOR (install, &deployment->installs.entries) {
		bool stays = update_install(install, changeset, registry);

		has_install |= stays;
		loses_all |= !stays && !install->id;
	}
	BNDL__FOR (bundle, &changeset->round.bundles) {
		const bndl__bundle_request *request = bundle->request;
		const bndl__receipt *next = &bundle->next;
		bool is_unattributed = bndl__equal(request->id, BNDL__UNATTRIBUTED_ID);

		if (came_with_install(deployment, request) &&
		    (!next->identity || is_shipped(next))) {
			/* A bundle that stays when its install goes becomes an install of its own.
			 */
			if ((loses_all || !has_install) && next->providers && !is_unattributed &&
			    !find_install(deployment, request->id))
				bndl__registry_add_install(registry, bndl__aiwg_word(request->id),
							   next);
		} else if (!bundle->changes && !bndl__refreshed(request)) {
			continue;
		} else if (is_registered(next->identity)) {
			bndl__registry_update(registry, request->id, next);
		} else if (request->recorded && is_registered(request->recorded->identity)) {
			bndl__registry_update(registry, request->id, NULL);
		}
	}
}

static bool is_unverified(const bndl_step *step)
{
	bool found = false;

	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next) {
		if (claim->recorded && !bndl__is_unverified(claim->recorded))
			return false;
		found |= claim->recorded != NULL;
	}
	return found;
}

/* Takes the findings that call these paths edited out of the report, and returns the gravest. */
static bndl_diagnostic withdraw_findings(bndl_report *report, const bndl__map *paths)
{
	bndl_diagnostic gravest = { BNDL_SEVERITY_WARNING, BNDL_DRIFT };
	size_t kept = 0;

	BNDL__EACH (bndl_diagnostic, finding, &report->diagnostics) {
		const bndl_step *step = finding->file ? bndl__map_get(paths, finding->file) : NULL;

		if (!step || !(bndl__equal(finding->code, "edited") ||
			       bndl__equal(finding->code, "conflict")))
			report->diagnostics.items[kept++] = finding;
		else if (finding->severity == BNDL_SEVERITY_ERROR && step->outcome.decidable &&
			 gravest.status != BNDL_CONFLICT)
			gravest = *finding;
	}
	report->diagnostics.count = kept;
	return gravest;
}

/* A blocked bundle has steps only for its conflicts, but --force would delete its other files
 * without a hash too. */
static void add_blocked_paths(bndl__deployment *deployment, const bndl__map *named,
			      bndl__list *paths)
{
	BNDL__FOR (request, &deployment->request->bundles)
		if (request->is_blocked && request->recorded)
			BNDL__EACH (const bndl__output_record, output, &request->recorded->outputs)
				if (bndl__is_unverified(output) &&
				    (output->providers & request->refresh) &&
				    !bndl__map_get(named, output->path))
					bndl__list_add(&deployment->report->arena, paths,
						       output->path);
	bndl__list_sort_strings(paths);
}

/* Returns whether there are any, and then their finding is the last. */
static bool report_unverified(bndl__deployment *deployment, bndl__changeset *changeset)
{
	bndl_report *report = deployment->report;
	bndl__map steps = { 0 };
	bndl__list paths = { 0 };
	bool can_force = false;
	size_t listed = 0;

	BNDL__FOR (step, &changeset->steps) {
		bool lacks_hash = step->outcome.reason == BNDL_REASON_EDITED && is_unverified(step);

		/* With no source, there is nothing to do about it, so it is not a step. */
		if (!lacks_hash || step->outcome.decidable)
			changeset->steps.any.items[listed++] = step;
		if (!lacks_hash)
			continue;
		step->outcome.reason = BNDL_REASON_UNVERIFIED;
		if (bndl__step_writes(step) && !deployment->session->is_inspection)
			continue;
		can_force |= step->outcome.decidable;
		if (!bndl__map_claim(&report->arena, &steps, step->outcome.primary->path, step))
			bndl__list_add(&report->arena, &paths, step->outcome.primary->path);
	}
	changeset->steps.count = listed;
	if (!paths.count)
		return false;
	add_blocked_paths(deployment, &steps, &paths);

	const bndl_diagnostic gravest = withdraw_findings(report, &steps);
	bndl_diagnostic *finding = bndl__error(
		report, gravest.status, "unverified", NULL,
		"AIWG kept no hash of %zu %s, so an edit to one cannot be seen: %s", paths.count,
		paths.count == 1 ? "file" : "files", bndl__join(&report->arena, &paths, ", "));

	finding->severity =
		deployment->session->is_inspection ? BNDL_SEVERITY_WARNING : gravest.severity;
	if (!can_force)
		finding->hint =
			"no source in reach can replace them; name the installation that deployed them with --upstream, or remove their bundle with --force";
	else if (deployment->session->is_inspection)
		finding->hint =
			"bundlectl use --force replaces those that a bundle in reach has, and saves backups";
	else
		finding->hint = "run the command again with --force, which saves a backup of each";
	return true;
}

static bool is_taken_over_now(const bndl__bundle_request *request)
{
	return bndl__refreshed(request) && request->recorded && request->recorded->is_from_aiwg;
}

static void report_unlisted(bndl__deployment *deployment)
{
	size_t count = 0;

	BNDL__FOR (request, &deployment->request->bundles)
		if (is_taken_over_now(request))
			BNDL__EACH (const bndl_artifact, artifact, &request->source->artifacts)
				count += (request->refresh &
					  ~bndl__listed_for(request->recorded, artifact)) != 0;
	if (count)
		bndl__note(deployment->report, "unlisted-skills", NULL,
			   "%zu %s out of the start-up list, as under AIWG", count,
			   count == 1 ? "skill stays" : "skills stay")
			->hint = "bundlectl search finds them, and bundlectl show prints one";
}

static bool will_be_deployed(const bndl__changeset *changeset, const bndl_artifact *artifact)
{
	BNDL__FOR (bundle, &changeset->round.bundles)
		BNDL__EACH (const bndl__artifact_record, record, &bundle->next.artifacts)
			if (!bndl__compare_artifacts(record->artifact, artifact) &&
			    record->artifact->safety_critical)
				return true;
	return false;
}

/* The upstream in reach may be another release than the one that deployed the project. */
static void report_lost_protection(bndl_report *report, const bndl__changeset *changeset,
				   const bndl__bundle_request *request)
{
	BNDL__EACH (const bndl__artifact_record, record, &request->recorded->artifacts)
		if (record->artifact->safety_critical &&
		    !will_be_deployed(changeset, record->artifact))
			bndl__warn(
				report, "protection-lost", NULL,
				"the source of %s does not have the %s %s as safety-critical, as AIWG deployed it",
				request->id, bndl_kind_name(record->artifact->kind),
				record->artifact->name)
				->hint =
				"the upstream may be older than the release that deployed the project; name that one with --upstream";
}

/* Moves the findings from mark on to the front, where a list that is cut short still shows them. */
static void put_first(bndl_report *report, size_t mark)
{
	void **items = report->diagnostics.items;

	for (size_t front = 0; mark < report->diagnostics.count; front++, mark++) {
		void *moved = items[mark];

		memmove(items + front + 1, items + front, (mark - front) * sizeof(*items));
		items[front] = moved;
	}
}

void bndl__explain_takeover(bndl__deployment *deployment, bndl__changeset *changeset)
{
	bndl_report *report = deployment->report;
	bool is_inspection = deployment->session->is_inspection;
	bool lacks_source = false;
	bool has_unverified = report_unverified(deployment, changeset);
	size_t mark = report->diagnostics.count - (has_unverified && !report->arena.failed);

	BNDL__FOR (request, &deployment->request->bundles) {
		lacks_source |= is_shipped(request->recorded) && request->scope && !request->drop &&
				!deployment->sources.upstream.installation;
		if (is_taken_over_now(request) && is_shipped(request->recorded))
			report_lost_protection(report, changeset, request);
	}
	if (lacks_source || is_inspection)
		BNDL__EACH (const char, shortfall, &deployment->installs.shortfalls)
			bndl__warn(
				report, "unaccounted", BNDL__REGISTRY_FILE,
				"AIWG deployed %s that are not here, or cannot be told from yours, and are not checked",
				shortfall)
				->hint = "bundlectl use deploys them, if the upstream has them";
	if (is_inspection)
		put_first(report, mark);
	else
		report_unlisted(deployment);
}
