#include "resolve/verdict.h"

#include "base/name.h"
#include "base/str.h"
#include "resolve/index.h"
#include "resolve/precedence.h"

typedef struct shadow_check {
	bndl__arena *arena;
	const bndl__originals *originals;
	bool has_installation;
	bndl__index local;    /* the artifacts of the subjects that are not upstream */
	bndl__index upstream; /* those of the originals */

	/* For the subject in hand. */
	const bndl__subject *subject;
	const bndl__identity *identity;
	bndl__index protected_files;
	bndl__judgement *judgement;
} shadow_check;

static void add_verdict(const shadow_check *check, bndl_verdict verdict)
{
	const bndl_artifact *about = verdict.artifact ? verdict.artifact : verdict.other;

	verdict.bundle = check->subject->bundle;
	verdict.kind = about ? about->kind : BNDL_KIND_RULE;
	verdict.id = about ? about->id : verdict.id;
	check->judgement->is_refused |= bndl__verdict_blocks(&verdict);
	BNDL__ADD(check->arena, &check->judgement->verdicts,
		  bndl__clone(check->arena, &verdict, sizeof(verdict)));
}

static void index_all(const shadow_check *check, bndl__index *index, const bndl__list *artifacts)
{
	BNDL__EACH (const bndl_artifact, artifact, artifacts)
		bndl__index_add(check->arena, index, artifact, artifact);
}

static void index_enabled(const shadow_check *check, bndl__index *index,
			  const bndl__subject *subject)
{
	BNDL__EACH (const bndl_artifact, artifact, &subject->bundle->artifacts)
		if (!bndl__is_disabled(subject->choices, artifact))
			bndl__index_add(check->arena, index, artifact, artifact);
}

static bndl_ruling ruling_on(const shadow_check *check, const bndl_artifact *replaced)
{
	if (!replaced->safety_critical)
		return BNDL_RULING_SHADOWS;
	return bndl__overrides(check->identity, replaced) ? BNDL_RULING_ACKNOWLEDGED :
							    BNDL_RULING_UNSAFE;
}

/* A namesake is replaced whole, so only a safety-critical artifact of it that changes is shadowed.
 * Between other upstream bundles, precedence decides. */
static bool shadows(const shadow_check *check, const bndl_artifact *artifact,
		    const bndl_artifact *other)
{
	const bndl__original *namesake = check->subject->namesake;

	if (!other->owner)
		return !bndl__same_file(other->file, artifact->file);
	if (!bndl__equal(other->owner->id, check->identity->id))
		return !bndl__is_upstream(check->identity);
	return namesake && other->owner == namesake->identity && other->safety_critical &&
	       !bndl__is_exact_copy(check->arena, artifact, namesake, other);
}

/* A personal artifact must not hold up the team's. */
static bool gives_way(const bndl_artifact *artifact, const bndl_artifact *other)
{
	return bndl__origin_of(artifact->owner)->is_private &&
	       !bndl__origin_of(other->owner)->is_private;
}

/* Returns whether another of the project's bundles has the artifact, or a safety-critical one that
 * goes by one of its names. */
static bool judge_rivals(const shadow_check *check, const bndl_artifact *artifact)
{
	bndl__list rivals = bndl__index_find(check->arena, &check->local, artifact);

	BNDL__EACH (const bndl_artifact, rival, &rivals) {
		if (rival->owner == artifact->owner || gives_way(rival, artifact) ||
		    (gives_way(artifact, rival) && !rival->safety_critical))
			continue;
		add_verdict(check, (bndl_verdict){ bndl__are_namesakes(artifact, rival) ?
							   BNDL_RULING_DUPLICATE :
							   BNDL_RULING_UNSAFE,
						   .artifact = artifact, .other = rival,
						   .clash_hint = bndl__clash_hint(
							   check->arena, check->subject->choices,
							   artifact, rival) });
		return true;
	}
	return false;
}

static void judge_artifact(const shadow_check *check, const bndl_artifact *artifact)
{
	if (!bndl__is_upstream(check->identity) && judge_rivals(check, artifact))
		return;

	bndl__list others = bndl__index_find(check->arena, &check->upstream, artifact);
	bndl__list files = bndl__index_find(check->arena, &check->protected_files, artifact);
	const bndl_artifact *gravest = NULL;

	bndl__list_extend(check->arena, &others, &files);
	BNDL__EACH (const bndl_artifact, other, &others)
		if (shadows(check, artifact, other) &&
		    (!gravest || ruling_on(check, other) > ruling_on(check, gravest)))
			gravest = other;
	if (gravest)
		add_verdict(check, (bndl_verdict){ ruling_on(check, gravest), .artifact = artifact,
						   .other = gravest });
}

/* Leaving out a safety-critical artifact of the namesake is as grave as replacing it. */
static void judge_dropped(const shadow_check *check, const bndl__artifacts *originals)
{
	bndl__index own = { 0 };

	if (originals->count && !check->subject->withdraws)
		index_enabled(check, &own, check->subject);
	BNDL__FOR (original, originals)
		if (original->safety_critical &&
		    !bndl__index_find(check->arena, &own, original).count)
			add_verdict(check, (bndl_verdict){ ruling_on(check, original),
							   .other = original });
}

static bool is_in_reach(const shadow_check *check, const char *id)
{
	BNDL__FOR (original, check->originals)
		if (original->source && bndl__equal(original->identity->id, id))
			return true;
	return check->has_installation;
}

static bool has_id(const bndl__artifacts *artifacts, const char *id)
{
	BNDL__FOR (artifact, artifacts)
		if (bndl__same_name(artifact->id, id))
			return true;
	return false;
}

/* The id of the bundle that has the overridden artifact, "" for a protected file, or NULL. */
static const char *owner_of(const shadow_check *check, const bndl__artifacts *namesakes,
			    const char *id)
{
	const bndl__receipt *recorded = check->subject->recorded;
	const bndl__pair *known = recorded ? bndl__pair_find(&recorded->overrides, id) : NULL;
	bndl__list originals = bndl__index_find_id(check->arena, &check->upstream, id);

	if (known && (!*known->value || !is_in_reach(check, known->value)))
		return known->value;
	if (originals.count)
		return ((const bndl_artifact *)originals.items[0])->owner->id;
	if (has_id(&check->subject->protected_files, id))
		return "";
	return has_id(namesakes, id) ? check->identity->id : NULL;
}

static void judge_overrides(const shadow_check *check, const bndl__artifacts *namesakes)
{
	bndl__list seen = { 0 };

	BNDL__EACH (const char, id, &check->identity->overrides) {
		if (bndl__list_has_string(&seen, id))
			continue;

		const char *owner = owner_of(check, namesakes, id);

		bndl__list_add(check->arena, &seen, id);
		if (owner)
			bndl__pair_add(check->arena, &check->judgement->verified_overrides, id,
				       owner);
		else
			add_verdict(check, (bndl_verdict){ BNDL_RULING_PHANTOM, .id = id });
	}
}

static void judge_subject(shadow_check *check, const bndl__subject *subject)
{
	bndl__artifacts namesakes = { 0 };

	check->subject = subject;
	check->identity = &subject->bundle->identity;
	check->protected_files = (bndl__index){ 0 };
	index_all(check, &check->protected_files, &subject->protected_files.any);
	if (subject->namesake)
		namesakes = bndl__original_artifacts(check->arena, subject->namesake);
	/* Users cannot mend an upstream bundle, so its overrides are taken at their word. */
	if (!bndl__is_upstream(check->identity))
		judge_overrides(check, &namesakes);
	BNDL__EACH (const bndl_artifact, artifact, &subject->bundle->artifacts)
		if (!bndl__is_disabled(subject->choices, artifact))
			judge_artifact(check, artifact);
	judge_dropped(check, &namesakes);
}

bndl__judgements bndl__judge(bndl__arena *arena, const bndl__subjects *subjects,
			     const bndl__originals *originals, bool has_installation)
{
	shadow_check check = { arena, originals, has_installation };
	bndl__judgements judgements = { 0 };

	BNDL__FOR (original, originals) {
		bndl__artifacts artifacts = bndl__original_artifacts(arena, original);

		index_all(&check, &check.upstream, &artifacts.any);
	}
	BNDL__FOR (subject, subjects)
		if (subjects->count > 1 && !bndl__is_upstream(&subject->bundle->identity))
			index_enabled(&check, &check.local, subject);
	BNDL__FOR (subject, subjects)
		if ((check.judgement = BNDL__ADD_COPY(arena, &judgements, subject)) != NULL)
			judge_subject(&check, subject);
	return judgements;
}

const bndl__judgement *bndl__judgement_of(const bndl__judgements *judgements,
					  const bndl_bundle *bundle)
{
	BNDL__FOR (judgement, judgements)
		if (judgement->subject->bundle == bundle)
			return judgement;
	return NULL;
}

const bndl_verdict *bndl__unsafe_verdict(const bndl__judgements *judgements,
					 const bndl_artifact *artifact)
{
	const bndl__judgement *judgement = bndl__judgement_of(judgements, artifact->bundle);

	if (judgement)
		BNDL__FOR (verdict, &judgement->verdicts)
			if (verdict->ruling == BNDL_RULING_UNSAFE && verdict->artifact &&
			    !bndl__compare_artifacts(verdict->artifact, artifact))
				return verdict;
	return NULL;
}
