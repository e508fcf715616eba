#include "resolve/disabled.h"

#include "base/name.h"
#include "base/str.h"
#include "format/shell.h"

/* Whether the bundle is the project's or the user's own work, and not something brought in. */
static bool is_own(const bndl__choices *choices, const bndl__identity *bundle)
{
	return bndl__is_scanned(bundle) && !bndl__find_added(choices, bundle->id);
}

bool bndl__selects(const bndl__artifact_selector *selector, const bndl_artifact *artifact)
{
	if (!bndl__same_name(selector->bundle, artifact->owner->id))
		return false;
	return !selector->name || (selector->kind == artifact->kind &&
				   (bndl__same_name(selector->name, artifact->name) ||
				    bndl__same_name(selector->name, artifact->source_name)));
}

static bool is_named(const bndl__choices *choices, const bndl_artifact *artifact)
{
	if (choices)
		BNDL__FOR (selector, &choices->disabled)
			if (bndl__selects(selector, artifact))
				return !bndl__origin_of(artifact->owner)->is_private;
	return false;
}

static bool is_protected(const bndl__choices *choices, const bndl_artifact *artifact)
{
	return artifact->safety_critical && !is_own(choices, artifact->owner);
}

bool bndl__is_disabled(const bndl__choices *choices, const bndl_artifact *artifact)
{
	return is_named(choices, artifact) && !is_protected(choices, artifact);
}

bool bndl__resists_disabling(const bndl__choices *choices, const bndl_artifact *artifact)
{
	return is_named(choices, artifact) && is_protected(choices, artifact);
}

void bndl__refuse_disabling(bndl_report *report, const bndl_artifact *artifact)
{
	bndl_diagnostic *error = bndl__error(
		report, BNDL_REFUSED, "refuse-unsafe", NULL,
		"the safety-critical %s \"%s\" of %s cannot be disabled, as that bundle is not the project's own",
		bndl_kind_name(artifact->kind), artifact->name, artifact->owner->id);

	error->field = "bundlelife.disabled";
	error->bundle = artifact->owner->id;
	error->hint = "leave it enabled, and disable the bundle's other artifacts one by one";
}

static bool selects_any(const bndl__artifact_selector *selector, const bndl__list *artifacts)
{
	BNDL__EACH (const bndl_artifact, artifact, artifacts)
		if (bndl__selects(selector, artifact))
			return true;
	return false;
}

void bndl__check_disabled(bndl_report *report, const bndl__choices *choices,
			  const bndl_bundle *bundle)
{
	const char *id = bundle->identity.id;

	if (!choices || !choices->disabled.count || bndl__origin_of(&bundle->identity)->is_private)
		return;
	BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts)
		if (bndl__resists_disabling(choices, artifact))
			bndl__refuse_disabling(report, artifact);
	BNDL__FOR (selector, &choices->disabled) {
		bndl_diagnostic *finding;

		if (!bndl__same_name(selector->bundle, id))
			continue;
		if (!selector->name)
			finding = bndl__note(report, "disabled", NULL, "%s is disabled", id);
		else if (!selects_any(selector, &bundle->artifacts) &&
			 !selects_any(selector, &bundle->withheld))
			finding =
				bndl__warn(report, "unknown-artifact", NULL,
					   "bundlelife.disabled lists \"%s\", which is no artifact",
					   selector->text);
		else
			continue;
		finding->bundle = id;
		finding->hint = "bundlectl enable takes it off the list";
	}
}

const char *bndl__selector_for(bndl__arena *arena, const bndl_artifact *artifact)
{
	return bndl__format(arena, "%s/%s/%s", artifact->owner->id, bndl_kind_name(artifact->kind),
			    artifact->source_name ? artifact->source_name : artifact->name);
}

const char *bndl__clash_hint(bndl__arena *arena, const bndl__choices *choices,
			     const bndl_artifact *artifact, const bndl_artifact *other)
{
	const bndl__identity *bundle = artifact->owner;

	if (is_own(choices, bundle) || bndl__origin_of(bundle)->folder_is_not_its_own)
		return NULL;

	bndl__buffer hint = bndl__buffer_new(arena);

	bndl__put_format(&hint, "rename its artifacts: add %s with --prefix %s", bundle->id,
			 bndl__slug(arena, bundle->id));
	if (!is_protected(choices, other)) {
		bndl__put(&hint, "; or turn the other off: bundlectl disable ");
		bndl__put_shell_word(&hint, bndl__selector_for(arena, other));
	}
	return bndl__buffer_keep(&hint);
}

void bndl__check_disabled_on_record(bndl_report *report, const bndl__choices *choices,
				    const bndl__receipt *receipt)
{
	BNDL__EACH (const bndl__artifact_record, record, &receipt->artifacts)
		if (is_named(choices, record->artifact))
			bndl__warn(
				report, "still-deployed", NULL,
				"the %s %s of %s is in bundlelife.disabled, but stays, as its source is out of reach",
				bndl_kind_name(record->artifact->kind), record->artifact->name,
				receipt->identity->id)
				->bundle = receipt->identity->id;
}
