/* Finding the artifact that a name stands for, and reading its body. */
#include "base/name.h"
#include "base/str.h"
#include "ops/lookup.h"
#include "source/git/consent.h"

#include <string.h>

static bool is_called(const bndl_artifact *artifact, const char *name)
{
	return bndl__same_name(artifact->name, name) || bndl__same_name(artifact->id, name) ||
	       bndl__same_name(artifact->declared_name, name);
}

/* Finds the artifact with exactly that name, else the first that has it as an id or in another
 * case. Any local match comes before an upstream one. */
static const bndl_artifact *find(const bndl__list *artifacts, bndl_kind kind, const char *name)
{
	const bndl_artifact *first = NULL;

	BNDL__EACH (const bndl_artifact, artifact, artifacts) {
		if (artifact->kind != kind)
			continue;
		if (first && bndl__is_upstream(artifact->owner) && !bndl__is_upstream(first->owner))
			break;
		if (strcmp(artifact->name, name) == 0)
			return artifact;
		if (!first && is_called(artifact, name))
			first = artifact;
	}
	return first;
}

static const char *hint_for(bndl__arena *arena, const bndl__list *seen, bndl_kind kind,
			    const char *name)
{
	bndl__list names = { 0 };

	BNDL__EACH (const bndl_artifact, artifact, seen) {
		if (is_called(artifact, name))
			return bndl__format(arena, "did you mean the %s \"%s\"?",
					    bndl_kind_name(artifact->kind), artifact->name);
		if (artifact->kind == kind)
			bndl__list_add(arena, &names, artifact->name);
	}
	return bndl__suggest(arena, &names, name, "look for it with bundlectl search");
}

static void read_page(bndl_page *page, const bndl_artifact *artifact, const bndl__choices *choices)
{
	bndl_report *report = &page->report;
	const char *body = bndl__read_body(report, artifact);
	bool is_disabled = bndl__is_disabled(choices, artifact);

	if (body && is_disabled)
		bndl__note(report, "disabled", NULL, "%s is disabled",
			   bndl__selector_for(&report->arena, artifact))
			->bundle = artifact->owner->id;
	if (!body || report->arena.failed)
		return;
	page->artifact = artifact;
	page->body = body;
	page->is_disabled = is_disabled;
}

/* The verdict that keeps an artifact of that kind and name from being shown, or NULL. */
static const bndl_verdict *find_refusal(const bndl__judgements *judgements, bndl_kind kind,
					const char *name)
{
	BNDL__FOR (judgement, judgements)
		BNDL__FOR (verdict, &judgement->verdicts)
			if (verdict->ruling == BNDL_RULING_UNSAFE && verdict->artifact &&
			    verdict->kind == kind && is_called(verdict->artifact, name))
				return verdict;
	return NULL;
}

void bndl__show(bndl_page *page, const bndl_context *context, bndl_kind kind, const char *name)
{
	bndl_report *report = &page->report;
	bndl__lookup found;

	bndl__look_up(&found, report, context);

	const bndl_verdict *refusal = find_refusal(&found.judgements, kind, name);
	const bndl_artifact *withheld = find(&found.unapproved.any, kind, name);
	const bndl_artifact *artifact = NULL;
	bndl__list seen = { 0 };

	if (bndl__failed_since(report, 0))
		return;
	for (size_t tier = 0; !artifact && tier < BNDL__TIERS; tier++) {
		artifact = find(&found.tiers[tier].any, kind, name);
		bndl__list_extend(&report->arena, &seen, &found.tiers[tier].any);
	}
	if (artifact)
		read_page(page, artifact, &found.choices);
	else if (withheld)
		bndl__refuse_unapproved(report, withheld);
	else if (refusal)
		bndl__report_verdict(report, refusal);
	else
		bndl__error(report, BNDL_NOT_FOUND, "unknown-artifact", NULL,
			    "no bundle has the %s \"%s\"", bndl_kind_name(kind), name)
			->hint = hint_for(&report->arena, &seen, kind, name);
}
