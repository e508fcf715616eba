#include "resolve/resolve.h"

#include "base/str.h"
#include "resolve/collisions.h"
#include "resolve/hook_readers.h"
#include "resolve/index.h"

static bndl__provider_set retained_for(bndl__arena *arena, const bndl__bundle_request *request,
				       const bndl_artifact *artifact)
{
	if (!request->retained.count || request->is_blocked)
		return 0;
	return bndl__part_providers(&request->retained, bndl__part_of(arena, artifact));
}

/* The source's enabled artifacts stand for the providers that are refreshed, and the receipt's for
 * the others. */
static void add_candidates(bndl__arena *arena, const bndl__choices *choices,
			   bndl__resolved_bundle *bundle)
{
	static const bndl__list none;
	bndl__bundle_request *request = bundle->request;
	bndl__provider_set fresh = bndl__refreshed(request);

	BNDL__EACH (const bndl_artifact, artifact, fresh ? &request->source->artifacts : &none) {
		bndl__provider_set set = fresh & ~retained_for(arena, request, artifact) &
					 bndl__listed_for(request->recorded, artifact);

		if (set && !bndl__is_disabled(choices, artifact))
			BNDL__ADD_COPY(arena, &bundle->candidates, { artifact, set }, request,
				       true);
	}
	BNDL__EACH (const bndl__artifact_record, old,
		    request->recorded ? &request->recorded->artifacts : &none) {
		bndl__provider_set kept =
			bndl__kept(request) | retained_for(arena, request, old->artifact);

		if (old->providers & kept)
			BNDL__ADD_COPY(arena, &bundle->candidates,
				       { old->artifact, old->providers & kept,
					 .withheld = old->withheld & kept },
				       request, .was_yielded = old->yielded & kept);
	}
}

static bool was_shadowed_by(bndl__arena *arena, const bndl_artifact *original,
			    const bndl__receipt *receipt)
{
	bndl__index index = { 0 };

	bndl__index_add(arena, &index, original, original);
	BNDL__EACH (const bndl__artifact_record, record, &receipt->artifacts)
		if (bndl__index_find(arena, &index, record->artifact).count)
			return true;
	return false;
}

/* Taking a shadow away must not leave the project without the safety-critical original. */
static void refuse_uncovering(bndl_report *report, bndl__resolution *resolution,
			      const bndl__candidate *original)
{
	const bndl_artifact *artifact = original->record.artifact;

	BNDL__FOR (shadow, &resolution->request->bundles) {
		size_t mark = report->diagnostics.count;

		if (shadow == original->bundle || !shadow->recorded ||
		    !(shadow->refresh | shadow->drop) ||
		    bndl__is_stopped(&resolution->refusals, shadow) ||
		    !was_shadowed_by(&report->arena, artifact, shadow->recorded))
			continue;
		bndl__error(
			report, BNDL_REFUSED, "original-unavailable", NULL,
			"%s stays as it is: it replaces the safety-critical %s \"%s\" of %s, which cannot be brought back",
			shadow->id, bndl_kind_name(artifact->kind), artifact->id,
			original->bundle->id)
			->hint =
			original->bundle->is_blocked ?
				"resolve the conflict first" :
				"name the installation that holds it with --upstream, or remove both bundles";
		bndl__refuse_bundle(report, &resolution->refusals, shadow, mark);
	}
}

static bool has_usable_source(const bndl__bundle_request *request)
{
	return !request->is_blocked && !request->is_refused && request->source &&
	       !request->source->invalid;
}

/* An artifact whose shadow has gone comes back from its source. Without that, it stays away. */
static void bring_back(bndl_report *report, bndl__resolution *resolution,
		       bndl__candidate *candidate, const bndl_artifact *current)
{
	if (current) {
		candidate->record.artifact = current;
		return;
	}
	candidate->record.yielded |= candidate->was_yielded;
	if (!has_usable_source(candidate->bundle) && candidate->record.artifact->safety_critical)
		refuse_uncovering(report, resolution, candidate);
}

/* Returns the providers for which any part is reopened. */
static bndl__provider_set reopen_changes(bndl_report *report, bndl__resolution *resolution,
					 bndl__resolved_bundle *bundle)
{
	bndl__arena *arena = &report->arena;
	bndl__provider_set changed = 0;

	BNDL__FOR (candidate, &bundle->candidates) {
		if (!bndl__changed_for(candidate))
			continue;

		const char *part = bndl__part_of(arena, candidate->record.artifact);

		if (candidate->was_yielded & ~candidate->record.yielded)
			bring_back(report, resolution, candidate,
				   bndl__map_get(&bundle->current, part));
		bndl__add_part(arena, &bundle->reopened, part, bndl__changed_for(candidate));
		if (has_usable_source(bundle->request) &&
		    candidate->record.artifact->kind == BNDL_KIND_RULE)
			bndl__add_part(arena, &bundle->reopened, BNDL__PART_RULES,
				       bndl__changed_for(candidate));
		changed |= bndl__changed_for(candidate);
	}
	return changed;
}

/* The providers for which the bundle's block may get more or less room than it had. What AIWG
 * deployed has no block of ours. */
static bndl__provider_set sharing_room(const bndl__resolved_bundle *bundle)
{
	const bndl__bundle_request *request = bundle->request;

	if (!request->recorded || request->recorded->is_from_aiwg ||
	    (bndl__refreshed(request) & bundle->budgeted))
		return 0;
	return bndl__kept(request) & bundle->budgeted;
}

/* The tree goes with the hooks, as a receipt of release 1.0.0 has it in another folder. */
static void reopen_hooks(bndl__arena *arena, bndl__resolved_bundle *bundle, bndl__provider_set set)
{
	BNDL__FOR (candidate, &bundle->candidates)
		if (candidate->record.artifact->kind == BNDL_KIND_HOOK)
			bndl__add_part(arena, &bundle->reopened,
				       bndl__part_of(arena, candidate->record.artifact),
				       set & candidate->record.providers);
	bndl__add_part(arena, &bundle->reopened, BNDL__PART_TREE, set);
}

static void revisit(bndl_report *report, bndl__resolution *resolution,
		    bndl__resolved_bundle *bundle)
{
	bndl__arena *arena = &report->arena;
	bndl__bundle_request *request = bundle->request;
	bndl__provider_set rewired = bndl__rewired_providers(resolution->request->slots, request);
	bndl__provider_set affected = sharing_room(bundle) | rewired;

	BNDL__FOR (candidate, &bundle->candidates)
		affected |= bndl__changed_for(candidate);
	if (!affected)
		return;
	if (!request->is_loaded && !request->is_blocked) {
		BNDL__ADD(arena, &resolution->unloaded, request);
		return;
	}
	if (has_usable_source(request))
		BNDL__EACH (const bndl_artifact, artifact, &request->source->artifacts)
			bndl__map_put(arena, &bundle->current, bndl__part_of(arena, artifact),
				      artifact);
	affected = reopen_changes(report, resolution, bundle) | sharing_room(bundle);
	if (!has_usable_source(request))
		return;
	if (rewired)
		reopen_hooks(arena, bundle, rewired);
	bundle->revisit = (affected | rewired) & ~bndl__refreshed(request);
}

/* The providers whose rules share a size limit, if a bundle moves for any of them. The team's room
 * does not depend on personal bundles, and the quickref has no rules. */
static bndl__provider_set find_budgeted(const bndl__request *request, bool with_hidden)
{
	bndl__provider_set budgeted = 0;
	bndl__provider_set moving = 0;

	BNDL__EACH_PROVIDER (slot, request->slots, BNDL__ALL_PROVIDERS)
		budgeted |=
			slot->provider && bndl__rules_share_budget(slot->provider) ? slot->bit : 0;
	BNDL__FOR (bundle, &request->bundles)
		if (!bndl__equal(bundle->id, BNDL__QUICKREF_ID) &&
		    (with_hidden || !bndl__will_be_hidden(request, bundle)))
			moving |= bndl__refreshed(bundle) | bndl__dropped(bundle);
	return moving & budgeted ? budgeted : 0;
}

bndl__resolution bndl__resolve(bndl_report *report, const bndl__request *request,
			       const bndl__map *real_folders)
{
	const bndl__provider_set budgeted[] = { find_budgeted(request, false),
						find_budgeted(request, true) };
	bndl__resolution resolution = { request };

	BNDL__FOR (bundle, &request->bundles)
		BNDL__ADD_COPY(&report->arena, &resolution.bundles, bundle,
			       .budgeted = budgeted[bndl__will_be_hidden(request, bundle)]);
	BNDL__FOR (bundle, &resolution.bundles)
		add_candidates(&report->arena, request->choices, bundle);
	bndl__resolve_collisions(report, &resolution, real_folders);
	if (!resolution.refusals.count)
		BNDL__FOR (bundle, &resolution.bundles)
			revisit(report, &resolution, bundle);
	return resolution;
}
