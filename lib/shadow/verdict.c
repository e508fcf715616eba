#include "shadow/verdict.h"

#include "base/str.h"
#include "shadow/index.h"
#include "shadow/precedence.h"

#include <string.h>

typedef struct court {
	bndl__arena *arena;
	bndl__index local;
	bndl__index upstream;
} court;

static void rule(const court *bench, bndl__case *tried, bndl_verdict verdict)
{
	const bndl_artifact *subject = verdict.artifact ? verdict.artifact : verdict.other;

	verdict.bundle = tried->bundle;
	verdict.kind = subject ? subject->kind : BNDL_KIND_RULE;
	verdict.id = subject ? subject->id : verdict.id;
	tried->refused |= bndl_verdict_blocks(&verdict) != 0;
	bndl__list_add(bench->arena, &tried->verdicts,
		       bndl__clone(bench->arena, &verdict, sizeof(verdict)));
}

static bool same_file(const bndl__file *left, const bndl__file *right)
{
	return left->digested && right->digested &&
	       bndl__digest_equal(&left->digest, &right->digest);
}

static bool same_content(const bndl_artifact *left, const bndl_artifact *right)
{
	/* An artifact on record does not list its support files. */
	bool knows_support = right->bundle->depth == BNDL__CONTENT;

	if (knows_support && left->support.count != right->support.count)
		return false;
	BNDL__EACH (const bndl__support_file, theirs, &right->support) {
		const bndl__support_file *ours = left->support.items[theirs_index];

		if (strcmp(ours->path, theirs->path) != 0 || !same_file(ours->file, theirs->file))
			return false;
	}
	return same_file(left->file, right->file);
}

static bndl_ruling ruling_on(const bndl_bundle *bundle, const bndl_artifact *holder)
{
	if (!holder->safety_critical)
		return BNDL_RULING_SHADOWS;
	return bndl__overrides(bundle, holder) ? BNDL_RULING_ACKNOWLEDGED : BNDL_RULING_UNSAFE;
}

/* A twin is replaced whole, so only a safety-critical artifact of it that changes is shadowed. */
static bool counts(const bndl__case *tried, const bndl_artifact *artifact,
		   const bndl_artifact *holder)
{
	if (!holder->bundle || strcmp(holder->bundle->id, tried->bundle->id) != 0)
		return true;
	return holder->bundle == tried->twin && holder->safety_critical &&
	       !same_content(artifact, holder);
}

static void judge_artifact(const court *bench, bndl__case *tried, const bndl_artifact *artifact)
{
	bndl__list rivals = bndl__index_find(bench->arena, &bench->local, artifact);
	bndl__list holders = bndl__index_find(bench->arena, &bench->upstream, artifact);
	const bndl_artifact *gravest = NULL;

	BNDL__EACH (const bndl_artifact, rival, &rivals) {
		if (rival->bundle != artifact->bundle) {
			rule(bench, tried,
			     (bndl_verdict){ BNDL_RULING_DUPLICATE, .artifact = artifact,
					     .other = rival });
			return;
		}
	}
	BNDL__EACH (const bndl_artifact, occupant, &tried->occupants)
		if (occupant->kind == artifact->kind && occupant->name == artifact->name)
			bndl__list_add(bench->arena, &holders, occupant);
	BNDL__EACH (const bndl_artifact, holder, &holders)
		if (counts(tried, artifact, holder) &&
		    (!gravest ||
		     ruling_on(tried->bundle, holder) > ruling_on(tried->bundle, gravest)))
			gravest = holder;
	if (gravest)
		rule(bench, tried,
		     (bndl_verdict){ ruling_on(tried->bundle, gravest), .artifact = artifact,
				     .other = gravest });
}

static void judge_dropped(const court *bench, bndl__case *tried, const bndl__list *artifacts)
{
	BNDL__EACH (const bndl_artifact, holder, artifacts) {
		bndl__list successors = { 0 };
		bool is_dropped = holder->safety_critical && holder->kind != BNDL_KIND_HOOK;

		if (is_dropped && !tried->withdraws)
			successors = bndl__index_find(bench->arena, &bench->local, holder);
		BNDL__EACH (const bndl_artifact, successor, &successors)
			is_dropped &= successor->bundle != tried->bundle;
		if (is_dropped)
			rule(bench, tried,
			     (bndl_verdict){ ruling_on(tried->bundle, holder), .other = holder });
	}
}

/* The id of the bundle that has the original, "" for a file at the destination, or NULL. */
static const char *holder_of(const court *bench, const bndl__case *tried, const char *id)
{
	bndl__list holders = bndl__index_find_id(bench->arena, &bench->upstream, id);
	const bndl__pair *standing = bndl__pair_find(&tried->standing, id);

	if (standing)
		return standing->value;
	if (holders.count)
		return ((const bndl_artifact *)holders.items[0])->bundle->id;
	BNDL__EACH (const bndl_artifact, occupant, &tried->occupants)
		if (bndl__equal_nocase(occupant->id, id))
			return "";
	return NULL;
}

static void judge_overrides(const court *bench, bndl__case *tried)
{
	bndl__list seen = { 0 };

	BNDL__EACH (const char, id, &tried->bundle->overrides) {
		if (bndl__list_has_string(&seen, id))
			continue;

		const char *holder = holder_of(bench, tried, id);

		bndl__list_add(bench->arena, &seen, id);
		if (holder)
			bndl__pair_add(bench->arena, &tried->verified, id, holder);
		else
			rule(bench, tried, (bndl_verdict){ BNDL_RULING_PHANTOM, .id = id });
	}
}

static void file_all(court *bench, bndl__index *index, const bndl__list *artifacts)
{
	BNDL__EACH (const bndl_artifact, artifact, artifacts)
		bndl__index_add(bench->arena, index, artifact, artifact);
}

void bndl__judge(bndl__arena *arena, const bndl__list *cases, const bndl__list *upstream)
{
	court bench = { arena };

	BNDL__EACH (const bndl_bundle, bundle, upstream) {
		file_all(&bench, &bench.upstream, &bundle->artifacts);
		file_all(&bench, &bench.upstream, &bundle->withheld);
	}
	BNDL__EACH (const bndl__case, tried, cases)
		if (cases->count > 1 || tried->twin)
			file_all(&bench, &bench.local, &tried->bundle->artifacts);
	BNDL__EACH (bndl__case, tried, cases) {
		judge_overrides(&bench, tried);
		BNDL__EACH (const bndl_artifact, artifact, &tried->bundle->artifacts)
			judge_artifact(&bench, tried, artifact);
		if (tried->twin) {
			judge_dropped(&bench, tried, &tried->twin->artifacts);
			judge_dropped(&bench, tried, &tried->twin->withheld);
		}
	}
}
