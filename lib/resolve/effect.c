#include "resolve/effect.h"

#include "base/str.h"
#include "resolve/index.h"
#include "resolve/precedence.h"

typedef struct effect_state {
	bndl__arena *arena;
	const bndl__resolution *resolution;
	const bndl__judgements *judgements;
	bndl__provider_set providers;
	bndl__effects effects;
} effect_state;

/* NULL if the bundle is not the source of any in the request. */
static const bndl__resolved_bundle *find_resolved(const effect_state *state,
						  const bndl_bundle *bundle)
{
	BNDL__FOR (resolved, &state->resolution->bundles)
		if (resolved->request->source == bundle &&
		    bndl__equal(resolved->request->id, bundle->identity.id))
			return resolved;
	return NULL;
}

/* Why an artifact is no candidate. request is NULL if its bundle is not in use. */
static bndl_effect effect_of_absent(const effect_state *state, const bndl__bundle_request *request,
				    const bndl_artifact *artifact)
{
	if (artifact->bundle->invalid)
		return BNDL_EFFECT_INVALID;
	if (bndl__is_disabled(state->resolution->request->choices, artifact))
		return BNDL_EFFECT_DISABLED;
	/* The project's own bundles are all in use, unless another has taken the id. */
	if (!request)
		return bndl__is_upstream(artifact->owner) &&
				       !bndl__unsafe_verdict(state->judgements, artifact) ?
			       BNDL_EFFECT_UNUSED :
			       BNDL_EFFECT_REFUSED;
	if (request->is_refused || request->is_blocked)
		return BNDL_EFFECT_REFUSED;
	return bndl__listed_for(request->recorded, artifact) & state->providers ?
		       BNDL_EFFECT_WITHHELD :
		       BNDL_EFFECT_UNUSED;
}

static bndl__provider_set deployed_for(const effect_state *state, const bndl__candidate *candidate)
{
	const bndl__artifact_record *record = &candidate->record;

	return record->providers & ~record->yielded & ~record->withheld & state->providers;
}

/* A bundle's fresh candidates come first, and in the order of its artifacts. */
static void add_bundle(effect_state *state, const bndl_bundle *bundle)
{
	const bndl__resolved_bundle *resolved = find_resolved(state, bundle);
	size_t next = 0;

	BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts) {
		const bndl__candidate *candidate =
			resolved ? bndl__list_at(&resolved->candidates.any, next) : NULL;

		if (!candidate || !candidate->is_fresh || candidate->record.artifact != artifact) {
			BNDL__ADD_COPY(state->arena, &state->effects, artifact,
				       effect_of_absent(state, resolved ? resolved->request : NULL,
							artifact));
			continue;
		}
		next++;
		if (deployed_for(state, candidate))
			BNDL__ADD_COPY(state->arena, &state->effects, artifact, BNDL_EFFECT_ACTIVE);
		else
			BNDL__ADD_COPY(state->arena, &state->effects, artifact,
				       BNDL_EFFECT_SHADOWED, candidate->winner);
	}
	BNDL__EACH (const bndl_artifact, artifact, &bundle->withheld)
		BNDL__ADD_COPY(state->arena, &state->effects, artifact, BNDL_EFFECT_INVALID);
}

/* A receipt lists a hook or a server also for the providers that could not take it. */
static void add_kept(effect_state *state, const bndl__resolved_bundle *bundle)
{
	bndl__arena *arena = state->arena;
	bndl__map with_output = { 0 };

	BNDL__FOR (candidate, &bundle->candidates) {
		const bndl_artifact *artifact = candidate->record.artifact;
		bndl__provider_set kept = candidate->is_fresh ? 0 : deployed_for(state, candidate);

		if (kept && artifact->kind >= BNDL__MARKDOWN_KINDS) {
			if (!with_output.count)
				BNDL__EACH (const bndl__output_record, output,
					    &bundle->request->recorded->outputs)
					bndl__add_part(arena, &with_output,
						       output->part ? output->part : "",
						       output->providers);
			kept &= bndl__part_providers(&with_output, bndl__part_of(arena, artifact));
		}
		BNDL__EACH_PROVIDER (slot, state->resolution->request->slots, kept) {
			if (artifact->kind >= BNDL__MARKDOWN_KINDS ||
			    bndl__is_deployed(&candidate->record, slot->provider, slot->bit)) {
				BNDL__ADD_COPY(arena, &state->effects, artifact, BNDL_EFFECT_KEPT);
				break;
			}
		}
	}
}

static void shadow(bndl__effect *loser, const bndl_artifact *winner)
{
	loser->effect = BNDL_EFFECT_SHADOWED;
	loser->winner = winner;
}

void bndl__shadow_sharers(bndl__arena *arena, const bndl__effects *effects)
{
	bndl__map by_name[BNDL__KIND_COUNT] = { { 0 } };

	BNDL__FOR (each, effects) {
		const bndl_artifact *artifact = each->artifact;
		bndl__map *named = &by_name[artifact->kind];
		bndl__effect *earlier = NULL;

		if (each->effect == BNDL_EFFECT_ACTIVE && artifact->kind != BNDL_KIND_HOOK)
			earlier = bndl__map_claim(arena, named, artifact->name, each);
		if (earlier && bndl__bundle_outranks(artifact->owner, earlier->artifact->owner)) {
			shadow(earlier, artifact);
			bndl__map_put(arena, named, artifact->name, each);
		} else if (earlier) {
			shadow(each, earlier->artifact);
		}
	}
}

static bool could_displace(const bndl__effect *each)
{
	const bndl_artifact *artifact = each->artifact;

	/* A safety-critical original that is broken is still protected. */
	if (each->effect == BNDL_EFFECT_INVALID)
		return artifact->safety_critical && !artifact->bundle->invalid;
	return (each->effect == BNDL_EFFECT_ACTIVE || each->effect == BNDL_EFFECT_UNUSED) &&
	       (artifact->safety_critical || artifact->owner->overrides.count);
}

/* Artifacts that are not in use have no destination to compete for. But a look-up must not find one
 * in place of its override, or of a safety-critical one. */
static void shadow_unused(const effect_state *state)
{
	bndl__index decisive = { 0 };

	BNDL__FOR (each, &state->effects)
		if (could_displace(each))
			bndl__index_add(state->arena, &decisive, each->artifact, each->artifact);
	BNDL__FOR (each, &state->effects) {
		const bndl_artifact *artifact = each->artifact;
		bndl__list others = { 0 };

		if (each->effect == BNDL_EFFECT_UNUSED)
			others = bndl__index_find(state->arena, &decisive, artifact);
		BNDL__EACH (const bndl_artifact, other, &others)
			if (other->bundle != artifact->bundle &&
			    (other->safety_critical || bndl__overrides(other->owner, artifact)) &&
			    bndl__artifact_outranks(other, artifact))
				shadow(each, other);
	}
}

bndl__effects bndl__list_effects(bndl__arena *arena, const bndl__resolution *resolution,
				 const bndl__judgements *judgements, const bndl__list *bundles,
				 bndl__provider_set providers)
{
	effect_state state = { arena, resolution, judgements, providers };

	BNDL__EACH (const bndl_bundle, bundle, bundles)
		add_bundle(&state, bundle);
	BNDL__FOR (bundle, &resolution->bundles)
		add_kept(&state, bundle);
	shadow_unused(&state);
	return state.effects;
}
