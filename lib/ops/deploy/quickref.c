#include "ops/deploy/quickref.h"

#include "base/path.h"
#include "base/str.h"
#include "render/quickref.h"

#include <string.h>

/* The quickref's state, which lasts through all rounds. */
typedef struct bndl__quickref_state {
	bndl__bundle_request *request;
	/* What the operation itself asked of the bundle, which each round overwrites. */
	bool knows_requested;
	bndl__provider_set requested_scope;
	bndl__provider_set requested_drop;

	bool is_read;
	bool is_valid;
	bndl__quickref settings;
	bndl__list findings;
} quickref_state;

/* What a call does to the bundles that the quickref lists. In this file the added bundles count as
 * local ones. */
typedef struct local_change {
	bndl__provider_set before; /* the providers that have one */
	bndl__provider_set after;
	bool names_one;
	bool acts_on_one;
} local_change;

bool bndl__quickref_open(bndl__deployment *deployment)
{
	bndl__arena *arena = &deployment->report->arena;
	bndl__bundle_request *request = bndl__request_bundle(
		&deployment->report->arena, deployment->request, BNDL__QUICKREF_ID);

	if (request)
		request->is_loaded = true; /* its source is not on disk */
	deployment->quickref =
		bndl__clone(arena, &(quickref_state){ request }, sizeof(quickref_state));
	return request && deployment->quickref;
}

static bool is_listed(const bndl__bundle_request *request, const bndl__identity *bundle)
{
	return request->is_added || bndl__origin_of(bundle)->is_listed;
}

static bool has_local_source(const bndl__bundle_request *request)
{
	return request->source && is_listed(request, &request->source->identity);
}

/* An entry in AIWG's registry that has no file to show for it is not deployed. */
static bool was_local(const bndl__bundle_request *request)
{
	const bndl__receipt *recorded = request->recorded;

	return recorded && is_listed(request, recorded->identity) &&
	       (!recorded->is_from_aiwg || recorded->outputs.count);
}

/* The providers for which the bundle is a deployed local bundle once the plan is applied. */
static bndl__provider_set local_providers(const bndl__bundle_request *request)
{
	bndl__provider_set fresh = bndl__refreshed(request);
	bndl__provider_set recorded = request->recorded ? request->recorded->providers : 0;
	bool stays_local = fresh ? has_local_source(request) : was_local(request);

	if (request->new_identity && !request->is_blocked)
		stays_local = is_listed(request, request->new_identity);
	return stays_local ? fresh | (recorded & ~bndl__dropped(request)) : 0;
}

static local_change find_local_change(const bndl__deployment *deployment)
{
	local_change found = { 0 };

	/* A quickref introduces a project, so the user scope has one only on request. */
	if (deployment->session->project.context->user)
		return found;
	BNDL__FOR (request, &deployment->request->bundles) {
		bool is_named = (request->scope || request->new_identity) &&
				(was_local(request) || has_local_source(request));

		found.before |= was_local(request) ? request->recorded->providers : 0;
		found.after |= local_providers(request);
		found.names_one |= is_named;
		found.acts_on_one |= is_named && !request->is_blocked;
	}
	return found;
}

/* The bundle as its receipt will have it, with only the artifacts that stay. */
static const bndl_bundle *as_recorded(bndl__arena *arena, const bndl__bundle_request *request)
{
	bndl_bundle bundle = { *request->recorded->identity };

	BNDL__EACH (const bndl__artifact_record, record, &request->recorded->artifacts)
		if (record->providers & local_providers(request))
			bndl__list_add(arena, &bundle.artifacts, record->artifact);
	return bndl__clone(arena, &bundle, sizeof(bundle));
}

/* The source's enabled artifacts, with those that stay deployed because they cannot be read now. */
static const bndl_bundle *as_refreshed(bndl__arena *arena, const bndl__choices *choices,
				       const bndl__bundle_request *request)
{
	bndl_bundle bundle = *request->source;
	bool has_unlisted = request->recorded && request->recorded->unlisted.count;

	if (!request->retained.count && !choices->disabled.count && !request->is_added &&
	    !has_unlisted)
		return request->source;
	/* Its receipt will not have these, and the quickref must be the same without the source. */
	if (!bndl__origin_of(&bundle.identity)->is_listed)
		bundle.identity = (bndl__identity){ bundle.identity.id, bundle.identity.type,
						    bundle.identity.origin };
	bundle.artifacts = (bndl__list){ 0 };
	BNDL__EACH (const bndl_artifact, artifact, &request->source->artifacts)
		if (bndl__listed_for(request->recorded, artifact) &&
		    !bndl__map_get(&request->retained, bndl__part_of(arena, artifact)) &&
		    !bndl__is_disabled(choices, artifact))
			bndl__list_add(arena, &bundle.artifacts, artifact);
	if (request->recorded && request->retained.count)
		BNDL__EACH (const bndl__artifact_record, record, &request->recorded->artifacts)
			if (bndl__map_get(&request->retained,
					  bndl__part_of(arena, record->artifact)))
				bndl__list_add(arena, &bundle.artifacts, record->artifact);
	bndl__sort_artifacts(&bundle.artifacts);
	return bndl__clone(arena, &bundle, sizeof(bundle));
}

static const char *recorded_project_id(bndl__arena *arena, const bndl__receipt *recorded)
{
	const bndl__artifact_record *skill =
		recorded ? bndl__list_at(&recorded->artifacts, 0) : NULL;
	const char *name = skill ? skill->artifact->name : "";

	if (!bndl__starts_with(name, BNDL__QUICKREF_PREFIX))
		return NULL;
	name += strlen(BNDL__QUICKREF_PREFIX);
	if (!bndl__ends_with(name, BNDL__QUICKREF_SUFFIX))
		return NULL;
	return bndl__copy_bytes(arena, name, strlen(name) - strlen(BNDL__QUICKREF_SUFFIX));
}

static void read_settings(bndl__deployment *deployment, quickref_state *state)
{
	static const char *const files[] = { BNDL__QUICKREF_FILE, BNDL__QUICKREF_CONFIG };
	bndl_report *report = deployment->report;
	size_t mark = report->diagnostics.count;

	/* Looked at, so that a change to either makes the plan stale. */
	for (size_t i = 0; i < BNDL__COUNT(files); i++)
		bndl__workspace_find(&deployment->session->workspace,
				     bndl__path_join(&report->arena,
						     deployment->session->project.root, files[i]));
	state->is_read = true;
	state->is_valid =
		bndl__quickref_read(&state->settings, report, &deployment->session->project,
				    recorded_project_id(&report->arena, state->request->recorded));
	bndl__report_divert(report, mark, &state->findings);
}

bool bndl__quickref_define(bndl__deployment *deployment, bndl__quickref *quickref)
{
	bndl_report *report = deployment->report;
	quickref_state *state = deployment->quickref;
	const bndl__choices *choices = deployment->request->choices;
	bndl__list bundles = { 0 };

	if (!state->is_read)
		read_settings(deployment, state);
	bndl__report_include(report, &state->findings, false);
	if (!state->is_valid)
		return false;
	BNDL__FOR (request, &deployment->request->bundles)
		if (local_providers(request) && !bndl__disables_bundle(choices, request->id))
			bndl__list_add(&report->arena, &bundles,
				       bndl__refreshed(request) ?
					       as_refreshed(&report->arena, choices, request) :
					       as_recorded(&report->arena, request));
	*quickref = state->settings;
	bndl__quickref_add_bundles(quickref, report, &bundles);
	return !report->arena.failed;
}

/* The providers that get the quickref: those that have a local bundle, and those that were given it
 * by `quickref deploy`. The latter keep it until the last local bundle is removed. */
static bndl__provider_set wanted_providers(const bndl__deployment *deployment,
					   const local_change *local)
{
	const quickref_state *state = deployment->quickref;
	const bndl__receipt *recorded = state->request->recorded;
	bndl__provider_set by_name = recorded ? recorded->providers & ~local->before : 0;
	bndl__provider_set writable = 0;

	if ((state->requested_drop && !local->names_one) || (local->before && !local->after) ||
	    bndl__disables_bundle(deployment->request->choices, BNDL__QUICKREF_SELECTOR))
		return 0;
	BNDL__EACH_PROVIDER (slot, &deployment->session->state.slots, BNDL__ALL_PROVIDERS)
		writable |= slot->provider ? slot->bit : 0;
	return writable &
	       (local->after | (by_name & ~state->requested_drop) | deployment->quickref_for);
}

static void fill_request(bndl__deployment *deployment, bndl__bundle_request *request,
			 bndl__provider_set wanted)
{
	const bndl__receipt *recorded = request->recorded;
	bndl__provider_set on_record = recorded ? recorded->providers | recorded->removing : 0;
	bndl__quickref quickref;

	if (wanted && !bndl__quickref_define(deployment, &quickref)) {
		request->scope = request->drop = request->scope & on_record & ~wanted;
		return;
	}
	if (wanted && quickref.topics.count)
		request->source = bndl__quickref_bundle(deployment->report, &quickref);
	request->refresh = request->source ? wanted : 0;
	request->drop = request->scope & on_record & ~request->refresh;
}

void bndl__quickref_update_request(bndl__deployment *deployment)
{
	quickref_state *state = deployment->quickref;
	bndl__bundle_request *request = state ? state->request : NULL;

	if (!request)
		return;
	if (!state->knows_requested) {
		state->knows_requested = true;
		state->requested_scope = request->scope;
		state->requested_drop = request->drop;
	}
	/* A blocked quickref keeps the source that it had, since its conflict is reported against
	 * that. */
	if (request->is_blocked)
		return;
	request->source = NULL;
	request->scope = request->refresh = request->drop = 0;

	const local_change local = find_local_change(deployment);

	if (!state->requested_scope && !local.acts_on_one)
		return;
	/* A quickref that AIWG wrote also lists bundles that are not deployed, so it is left alone
	 * until a local bundle is deployed. */
	if (request->recorded && request->recorded->is_from_aiwg && !local.before && !local.after &&
	    !state->requested_drop && !deployment->quickref_for)
		return;
	request->scope = deployment->chosen ? deployment->chosen : BNDL__ALL_PROVIDERS;
	fill_request(deployment, request, request->scope & wanted_providers(deployment, &local));
}
