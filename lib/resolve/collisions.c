#include "resolve/collisions.h"

#include "base/name.h"
#include "base/str.h"
#include "provider/names.h"
#include "resolve/index.h"
#include "resolve/precedence.h"

#include <string.h>

/* One real file or folder, and the best candidate for it. */
typedef struct destination {
	bndl__candidate *best;
} destination;

/* A candidate on its way to a destination for one provider. */
typedef struct delivery {
	bndl__candidate *candidate;
	const bndl__provider_slot *slot;
	const destination *destination;
} delivery;

typedef struct collision_state {
	bndl_report *report;
	bndl__resolution *resolution;
	bndl__arena scratch;
	bndl__candidates candidates; /* of all bundles */
	bndl__map destinations;      /* by path in lower case */
	BNDL__LIST_OF(delivery) deliveries;
} collision_state;

static const bndl_artifact *artifact_of(const bndl__candidate *candidate)
{
	return candidate->record.artifact;
}

static bool is_upstream(const bndl__candidate *candidate)
{
	return bndl__is_upstream(artifact_of(candidate)->owner);
}

static bool is_personal(const bndl__candidate *candidate)
{
	return bndl__origin_of(artifact_of(candidate)->owner)->is_private;
}

static bool is_critical(const bndl__candidate *candidate)
{
	return artifact_of(candidate)->safety_critical;
}

static bndl__provider_set deployed_for(const bndl__candidate *candidate)
{
	return candidate->record.providers & ~candidate->record.yielded;
}

/* What AIWG deployed stays as AIWG left it, unless something is deployed in its place now. */
static bool is_left_as_aiwg_did(const bndl__candidate *winner, const bndl__candidate *loser)
{
	return !winner->is_fresh && !loser->is_fresh && loser->bundle->recorded->is_from_aiwg;
}

static bool may_replace(const bndl__candidate *winner, const bndl__candidate *loser)
{
	return !is_critical(loser) ||
	       bndl__overrides(artifact_of(winner)->owner, artifact_of(loser));
}

static bool is_same(const bndl__candidate *one, const bndl__candidate *other)
{
	return !bndl__compare_artifacts(artifact_of(one), artifact_of(other)) &&
	       bndl__digest_equal(&artifact_of(one)->file->digest,
				  &artifact_of(other)->file->digest);
}

static void yield(bndl__candidate *loser, const bndl__candidate *winner, bndl__provider_set set)
{
	loser->record.yielded |= set;
	if (set && !loser->winner)
		loser->winner = artifact_of(winner);
}

static void lose(collision_state *state, const delivery *lost, const char *what)
{
	if (lost->candidate->is_fresh)
		BNDL__ADD_COPY(&state->report->arena, &state->resolution->losses,
			       { artifact_of(lost->candidate), what }, lost->slot->name);
}

static void refuse(collision_state *state, const bndl__candidate *refused,
		   const bndl__candidate *occupant, const char *hint)
{
	bndl_report *report = state->report;
	const bndl_artifact *existing = artifact_of(occupant);
	size_t mark = report->diagnostics.count;
	bool is_unsafe =
		existing->safety_critical &&
		(is_upstream(occupant) || !bndl__are_namesakes(existing, artifact_of(refused)));
	const char *clash_hint =
		bndl__clash_hint(&report->arena, state->resolution->request->choices,
				 artifact_of(refused), existing);

	if (bndl__is_stopped(&state->resolution->refusals, refused->bundle))
		return;
	bndl__error(report, BNDL_REFUSED, is_unsafe ? "refuse-unsafe" : "refuse-duplicate",
		    bndl__artifact_display_path(&report->arena, artifact_of(refused)),
		    "would take the place of the %s%s \"%s\" of %s",
		    existing->safety_critical ? "safety-critical " : "",
		    bndl_kind_name(existing->kind), existing->id, occupant->bundle->id)
		->hint = clash_hint ? clash_hint : hint;
	bndl__refuse_bundle(report, &state->resolution->refusals, refused->bundle, mark);
}

static void report_collision(collision_state *state, bndl__candidate *loser,
			     const bndl__candidate *winner)
{
	const bndl_artifact *artifact = artifact_of(loser);

	if (!loser->was_reported && (loser->is_fresh || winner->is_fresh))
		bndl__warn(state->report, "collision", NULL,
			   "%s and %s both have the %s %s; that of %s is deployed",
			   winner->bundle->id, loser->bundle->id, bndl_kind_name(artifact->kind),
			   artifact->name, winner->bundle->id)
			->bundle = loser->bundle->id;
	loser->was_reported = true;
}

/* The shadow was there first and stays, but the call has not deployed the original as asked. */
static void report_displacement(collision_state *state, bndl__candidate *loser,
				const bndl__candidate *winner)
{
	const bndl_artifact *original = artifact_of(loser);
	bool is_known =
		loser->was_reported || winner->bundle->is_refused || winner->bundle->is_blocked;

	loser->was_reported = true;
	if (is_known || !loser->is_fresh)
		return;

	bndl_diagnostic *error = bndl__error(
		state->report, BNDL_REFUSED, "refuse-unsafe", NULL,
		"the safety-critical %s \"%s\" of %s is not deployed, because %s has taken its place",
		bndl_kind_name(original->kind), original->id, loser->bundle->id,
		winner->bundle->id);

	error->bundle = winner->bundle->id;
	error->hint = "rename yours, or name the other in \"overrides\"; then run bundlectl use";
}

/* Otherwise the team's receipt would lose the original, and so would all who pull it. */
static void give_way_to_team(collision_state *state, bndl__candidate *personal,
			     bndl__candidate *original)
{
	const bndl_artifact *artifact = artifact_of(personal);
	bndl__provider_set shared = personal->record.providers & original->record.providers;

	if (is_left_as_aiwg_did(personal, original))
		return;
	yield(personal, original, shared);
	if (!shared || personal->was_reported || !(personal->is_fresh || original->is_fresh))
		return;
	personal->was_reported = true;

	bndl_diagnostic *warning = bndl__warn(
		state->report, "personal-yields", NULL,
		"the %s %s of the personal bundle %s is not deployed, because the project has that of %s on record",
		bndl_kind_name(artifact->kind), artifact->name, personal->bundle->id,
		original->bundle->id);

	warning->bundle = personal->bundle->id;
	warning->hint =
		"rename it, or move the bundle into the project to replace the original for all";
}

/* A deployed shadow suppresses its upstream original at any path; so does a promoted override. */
static void suppress_original(collision_state *state, bndl__candidate *shadow,
			      bndl__candidate *original)
{
	const bndl_artifact *artifact = artifact_of(shadow);

	(void)state;
	if (!is_left_as_aiwg_did(shadow, original) && may_replace(shadow, original) &&
	    (!is_upstream(shadow) || (bndl__overrides(artifact->owner, artifact_of(original)) &&
				      bndl__artifact_outranks(artifact, artifact_of(original)))))
		yield(original, shadow, original->record.providers & shadow->record.providers);
}

/* Something that goes by a name of a deployed safety-critical artifact would replace it in the
 * client, even from a file of its own. */
static void protect_name(collision_state *state, bndl__candidate *other, bndl__candidate *critical)
{
	bndl__provider_set shared = deployed_for(critical) & deployed_for(other);

	if (!shared || !(critical->is_fresh || other->is_fresh) || is_same(critical, other) ||
	    may_replace(other, critical))
		return;
	if (!is_upstream(other) && other->is_fresh) {
		refuse(state, other, critical, "rename yours, in its frontmatter too");
	} else if (!is_upstream(other)) {
		report_displacement(state, critical, other);
	} else if (bndl__artifact_outranks(artifact_of(critical), artifact_of(other))) {
		yield(other, critical, shared);
		report_collision(state, other, critical);
	}
}

static bool is_any(const bndl__candidate *candidate)
{
	return candidate != NULL;
}

static bool is_teams(const bndl__candidate *candidate)
{
	return !is_personal(candidate);
}

static bool may_shadow(const bndl__candidate *candidate)
{
	return !is_personal(candidate) &&
	       (!is_upstream(candidate) || artifact_of(candidate)->owner->overrides.count);
}

static bool exists(const collision_state *state, bool (*test)(const bndl__candidate *))
{
	BNDL__FOR (candidate, &state->candidates)
		if (test(candidate))
			return true;
	return false;
}

/* Visits each pair of candidates of different bundles that collide by name, where the first passes
 * one test and the second the other. */
static void each_collision(collision_state *state, bool (*is_first)(const bndl__candidate *),
			   bool (*is_second)(const bndl__candidate *),
			   void (*visit)(collision_state *, bndl__candidate *, bndl__candidate *))
{
	bndl__index index = { 0 };

	if (!exists(state, is_first) || !exists(state, is_second))
		return;
	BNDL__FOR (second, &state->candidates)
		if (is_second(second))
			bndl__index_add(&state->scratch, &index, artifact_of(second), second);
	BNDL__FOR (first, &state->candidates) {
		bndl__list found = { 0 };

		if (is_first(first))
			found = bndl__index_find(&state->scratch, &index, artifact_of(first));
		BNDL__EACH (bndl__candidate, second, &found)
			if (first->bundle != second->bundle)
				visit(state, first, second);
	}
}

static bool beats(const bndl__candidate *one, const bndl__candidate *other)
{
	if (artifact_of(one)->kind != artifact_of(other)->kind)
		return artifact_of(one)->kind == BNDL_KIND_SKILL;
	if (is_personal(one) != is_personal(other))
		return is_personal(other);
	if (one->is_fresh != other->is_fresh && one->bundle == other->bundle)
		return one->is_fresh;
	/* What one local bundle has deployed, another cannot take from it. */
	if (one->is_fresh != other->is_fresh && !is_upstream(one) && !is_upstream(other))
		return other->is_fresh;
	return bndl__artifact_outranks(artifact_of(one), artifact_of(other));
}

static void find_destinations(collision_state *state, const bndl__provider_slot *slot,
			      const bndl__map *real_folders)
{
	bndl__arena *scratch = &state->scratch;

	BNDL__FOR (candidate, &state->candidates) {
		const bndl_artifact *artifact = artifact_of(candidate);
		const char *path = NULL;

		if (deployed_for(candidate) & slot->bit)
			path = bndl__artifact_destination(scratch, slot->provider, artifact->kind,
							  artifact->name);
		if (!path || !*path)
			continue;

		const char *folder = slot->provider->kinds[artifact->kind].folder;
		const char *real = bndl__map_get(real_folders, folder);

		if (real)
			path = bndl__concat(scratch, real, path + strlen(folder), "");

		destination *place =
			bndl__map_obtain(scratch, &state->destinations,
					 bndl__name_key(scratch, path), sizeof(*place));

		if (place && (!place->best || beats(candidate, place->best)))
			place->best = candidate;
		if (place)
			BNDL__ADD_COPY(scratch, &state->deliveries, candidate, slot, place);
	}
}

/* Whether the loser gives way. If not, the two share the destination. */
static bool gives_way(collision_state *state, const delivery *lost)
{
	bndl__candidate *loser = lost->candidate;
	const bndl__candidate *winner = lost->destination->best;
	bndl_kind kind = artifact_of(loser)->kind;

	if (is_left_as_aiwg_did(winner, loser) ||
	    (loser->bundle == winner->bundle && (loser->is_fresh != winner->is_fresh)))
		return false;
	/* In a block, a shared rule would stand twice. */
	if (is_same(loser, winner))
		return lost->slot->provider->kinds[kind].layout == BNDL__AS_BLOCK;

	bool is_unsafe = is_upstream(loser) && !is_upstream(winner) && !may_replace(winner, loser);
	bool is_personal_alone = is_personal(loser) && !is_personal(winner);

	if (is_unsafe && winner->is_fresh)
		refuse(state, winner, loser,
		       "rename yours, or name the other in \"overrides\" in the manifest");
	else if (is_unsafe)
		report_displacement(state, loser, winner);
	else if (kind != artifact_of(winner)->kind)
		lose(state, lost, "gives way to the skill of its name");
	else if (loser->bundle == winner->bundle)
		lose(state, lost, "gives way to another whose file gets the same name");
	else if (!is_upstream(loser) && loser->is_fresh && !is_personal_alone)
		refuse(state, loser, winner,
		       "rename it; or if it has moved, use both bundles at once, or remove the other");
	else if (is_personal_alone || is_upstream(winner) || !may_replace(winner, loser))
		report_collision(state, loser, winner);
	return true;
}

void bndl__resolve_collisions(bndl_report *report, bndl__resolution *resolution,
			      const bndl__map *real_folders)
{
	collision_state state = { report, resolution };
	bndl__provider_set in_use = 0;

	BNDL__FOR (bundle, &resolution->bundles) {
		bndl__list_extend(&state.scratch, &state.candidates.any, &bundle->candidates.any);
		in_use |= bndl__refreshed(bundle->request) | bndl__kept(bundle->request);
	}
	each_collision(&state, is_personal, is_teams, give_way_to_team);
	each_collision(&state, may_shadow, is_upstream, suppress_original);
	BNDL__EACH_PROVIDER (slot, resolution->request->slots, in_use)
		if (slot->provider)
			find_destinations(&state, slot, real_folders);
	BNDL__FOR (each, &state.deliveries)
		if (each->candidate != each->destination->best && gives_way(&state, each))
			yield(each->candidate, each->destination->best, each->slot->bit);
	each_collision(&state, is_any, is_critical, protect_name);
	bndl__scratch_free(&state.scratch, &report->arena);
}
