/* Finding the artifact that a name stands for, and reading its body. */
#include "base/limits.h"
#include "base/name.h"
#include "base/str.h"
#include "ops/lookup.h"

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
		if (first && bndl__is_upstream(artifact->owner) &&
		    !bndl__is_upstream(&first->bundle->identity))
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

/* The frontmatter is found anew, since the file may have changed after it was loaded. */
static void read_body(bndl_page *page, const bndl_artifact *artifact)
{
	bndl_report *report = &page->report;
	const char *display_path = bndl__artifact_display_path(&report->arena, artifact);
	bndl__buffer text = bndl__buffer_new(&report->arena);
	bndl__reading reading = BNDL__READ_OK;

	if (artifact->native && artifact->native->translation)
		bndl__put(&text, artifact->native->translation->text);
	else
		reading = bndl__read_text(report, artifact->file->location, display_path,
					  BNDL__MAX_MARKDOWN_SIZE, &text, NULL);
	if (reading == BNDL__READ_ABSENT)
		bndl__fail_os(report, BNDL__OS_ABSENT, display_path, "cannot read");
	if (reading == BNDL__READ_OK) {
		bndl__frontmatter head = bndl__frontmatter_read(&report->arena, text.data,
								text.length, BNDL__READ_LENIENTLY);
		const char *body = text.data + head.body_offset;

		body = bndl__copy(&report->arena, body + strspn(body, "\r\n"));
		page->body = report->arena.failed ? NULL : body;
		page->artifact = page->body ? artifact : NULL;
	}
	bndl__buffer_free(&text);
}

static void read_disabled(bndl_page *page, const bndl_artifact *artifact)
{
	read_body(page, artifact);
	page->is_disabled = page->artifact != NULL;
	bndl__note(&page->report, "disabled", NULL, "%s is disabled",
		   bndl__selector_for(&page->report.arena, artifact))
		->bundle = artifact->owner->id;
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
	const bndl__lookup found = bndl__look_up(report, context);
	const bndl_artifact *artifact = find(&found.artifacts.in_effect.any, kind, name);
	const bndl_artifact *disabled = find(&found.artifacts.disabled.any, kind, name);
	const bndl_verdict *refusal = find_refusal(&found.judgements, kind, name);

	if (bndl__failed_since(report, 0))
		return;
	if (artifact)
		read_body(page, artifact);
	else if (disabled)
		read_disabled(page, disabled);
	else if (refusal)
		bndl__report_verdict(report, refusal);
	else
		bndl__error(report, BNDL_NOT_FOUND, "unknown-artifact", NULL,
			    "no bundle has the %s \"%s\"", bndl_kind_name(kind), name)
			->hint =
			hint_for(&report->arena, &found.artifacts.in_effect.any, kind, name);
}
