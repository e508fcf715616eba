#include "source/choice.h"

#include "base/name.h"
#include "base/path.h"
#include "base/str.h"
#include "source/discover.h"
#include "source/findings.h"
#include "source/layout.h"
#include "source/load.h"

#include <string.h>

static bool item_names(const char *item, const bndl_artifact *artifact)
{
	const char *name = bndl__path_below(bndl_kind_name(artifact->kind), item);

	return bndl__same_name(item, artifact->name) ||
	       (name && bndl__same_name(name, artifact->name));
}

static bool names_any(const char *item, const bndl__list *artifacts)
{
	BNDL__EACH (const bndl_artifact, artifact, artifacts)
		if (item_names(item, artifact))
			return true;
	return false;
}

bool bndl__offers(const bndl_bundle *bundle, const char *item)
{
	return names_any(item, &bundle->artifacts) || names_any(item, &bundle->withheld);
}

static bool is_chosen(const bndl__list *only, const bndl_artifact *artifact)
{
	BNDL__EACH (const char, item, only)
		if (item_names(item, artifact))
			return true;
	return false;
}

static bndl_diagnostic *refuse_choice(bndl_report *report, const bndl_artifact *artifact,
				      const char *what)
{
	return bndl__error(report, BNDL_REFUSED, "refuse-unsafe",
			   bndl__artifact_display_path(&report->arena, artifact),
			   "the safety-critical %s \"%s\" of %s cannot be %s",
			   bndl_kind_name(artifact->kind), artifact->name, artifact->owner->id,
			   what);
}

static void keep_only(bndl_report *report, bndl_bundle *bundle, const bndl__list *only)
{
	bndl__list kept = { 0 };
	bndl__list withheld = { 0 };

	BNDL__EACH (const char, item, only)
		if (!bndl__offers(bundle, item))
			bndl__warn(report, "unknown-artifact", bundle->identity.display_path,
				   "has no \"%s\", which bundlelife.sources chooses from it", item)
				->hint = "choose again with bundlectl add";
	BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts) {
		bool is_wanted = is_chosen(only, artifact);

		if (!is_wanted && artifact->safety_critical)
			refuse_choice(report, artifact, "left out")->hint = "choose it too";
		if (is_wanted || artifact->safety_critical)
			bndl__list_add(&report->arena, &kept, artifact);
	}
	BNDL__EACH (const bndl_artifact, artifact, &bundle->withheld)
		if (is_chosen(only, artifact) || artifact->safety_critical)
			bndl__list_add(&report->arena, &withheld, artifact);
	bundle->artifacts = kept;
	bundle->withheld = withheld;
}

static const bndl_artifact *find_critical(const bndl__list *artifacts)
{
	BNDL__EACH (const bndl_artifact, artifact, artifacts)
		if (artifact->safety_critical && artifact->kind != BNDL_KIND_HOOK)
			return artifact;
	return NULL;
}

/* Renaming a safety-critical artifact would free its name for another to take. Hooks keep their
 * ids, which no client sees and which cannot clash with those of another bundle. */
static void add_prefix(bndl_report *report, bndl_bundle *bundle, const char *prefix)
{
	bndl__arena *arena = &report->arena;
	const bndl_artifact *critical = find_critical(&bundle->artifacts);

	if (critical) {
		refuse_choice(report, critical, "renamed")->hint =
			"add this bundle without a prefix";
		return;
	}
	bundle->prefix =
		bndl__ends_with(prefix, "-") ? prefix : bndl__concat(arena, prefix, "-", "");
	BNDL__EACH (bndl_artifact, artifact, &bundle->artifacts) {
		if (artifact->kind == BNDL_KIND_HOOK)
			continue;
		artifact->source_name = artifact->name;
		artifact->name = bndl__concat(arena, bundle->prefix, artifact->name, "");
		artifact->id = bndl__concat(arena, bundle->prefix, artifact->id, "");
		if (artifact->declared_name)
			artifact->declared_name =
				bndl__concat(arena, bundle->prefix, artifact->declared_name, "");
	}
}

void bndl__apply_choices(bndl_report *report, bndl_bundle *bundle, const bndl__added_source *source)
{
	size_t mark = report->diagnostics.count;

	if (bundle->invalid)
		return;
	if (source->only.count)
		keep_only(report, bundle, &source->only);
	if (source->prefix)
		add_prefix(report, bundle, source->prefix);
	bndl__divert_findings(report, mark, bundle, &bundle->findings);
}

/* Reports it if the bundle cannot have the id that the setting gives it. */
static void check_id(bndl_report *report, const bndl_bundle *bundle, const char *id,
		     const bndl__list *local)
{
	const bndl_bundle *owner = bndl__bundle_find(local, id);
	const char *path = bundle->identity.display_path;

	if (owner)
		bndl__error(report, BNDL_REFUSED, "id-taken", path,
			    "not deployed, because %s has the id \"%s\" too",
			    owner->identity.display_path, id)
			->hint =
			"give one of them another id, or take this one out of bundlelife.sources";
	else if (!bundle->invalid && !bndl__equal(bundle->identity.id, id))
		bndl__error(report, BNDL_INVALID, "id-changed", path,
			    "has the id \"%s\", but bundlelife.sources calls it \"%s\"",
			    bundle->identity.id, id)
			->hint = "remove the bundle, and add it again";
}

static void refuse_missing(bndl_report *report, const bndl__added_source *source, bool is_pinned)
{
	bndl__arena *arena = &report->arena;

	if (is_pinned)
		bndl__error(report, BNDL_NOT_FOUND, "not-fetched", NULL,
			    "the commit that %s is pinned to is not in the cache", source->id)
			->hint = "bundlectl use fetches it";
	else
		bndl__error(report, BNDL_NOT_FOUND, "source-missing", source->folder,
			    "the folder of %s, which is in bundlelife.sources, is %s", source->id,
			    source->folder ? "out of reach" : "not given")
			->hint = bndl__format(
			arena, "put the folder there, or run: bundlectl remove %s", source->id);
}

/* A reader of the settings would take the bundle for a pinned one, which it is not. */
static bool check_kind(bndl_report *report, const bndl__added_source *source)
{
	if (!source->folder || !(source->git.url || source->git.ref || source->git.path))
		return true;
	bndl__error(report, BNDL_INVALID, "field-value", NULL,
		    "bundlelife.sources.%s has \"folder\", and also \"git\", \"ref\" or \"path\"",
		    source->id)
		->hint = "keep either the folder or the others";
	return false;
}

static bndl_bundle *open_added(bndl__git_sources *sources, bndl__added_source *source,
			       const bndl__list *local)
{
	bndl_report *report = sources->store.report;
	const bndl__project *project = sources->store.project;
	bndl__arena *arena = &report->arena;
	const char *path = bndl__expand_path(arena, project->context, project->folder,
					     source->folder ? source->folder : ".");
	bool is_allowed =
		source->folder && bndl__may_read(report, &project->trust, path, "the source");
	const char *real = is_allowed ? bndl__existing_path(report, project->folder, path) : NULL;
	bool is_repository = !source->folder && source->git.url;
	size_t mark = report->diagnostics.count;
	bndl_bundle *bundle = check_kind(report, source) && (real || is_repository) ?
				      bndl__open_added(sources, source, real, NULL) :
				      NULL;
	bool is_absent = !bundle && !bndl__failed_since(report, mark);

	if (is_absent) {
		mark = report->diagnostics.count;
		refuse_missing(report, source,
			       is_repository || (real && bndl__recorded_pins(sources, source->id)));
	}
	if (!bundle && (bundle = bndl__new_bundle(arena, project, path, path)) != NULL) {
		bundle->folder = is_absent ? NULL : real;
		bundle->is_absent = is_absent;
		bundle->invalid = true;
		if (is_repository)
			bundle->identity.display_path = source->id;
	}
	if (!bundle)
		return NULL;
	check_id(report, bundle, source->id, local);
	bundle->identity.id = source->id;
	bundle->invalid |= bndl__failed_since(report, mark);
	bndl__divert_findings(report, mark, bundle, &bundle->findings);
	return bundle;
}

bool bndl__needs_pins(const bndl__choices *choices)
{
	BNDL__FOR (source, &choices->sources)
		if (source->git.url || source->plugin)
			return true;
	return false;
}

bndl__list bndl__load_added(bndl__git_sources *sources, const bndl__list *local)
{
	bndl_report *report = sources->store.report;
	const bndl__project *project = sources->store.project;
	bndl__list bundles = { 0 };

	BNDL__FOR (source, &project->choices.sources)
		if (!bndl__halted(report))
			bndl__list_add(&report->arena, &bundles,
				       open_added(sources, source, local));
	if (!bundles.count || bndl__halted(report))
		return bundles;
	bndl__load_bundles_with(report, project->context, &bundles, BNDL__CONTENT,
				sources->store.hashes);
	BNDL__EACH (bndl_bundle, bundle, &bundles) {
		bndl__apply_choices(report, bundle,
				    bndl__list_at(&project->choices.sources.any, bundle_index));
		bndl__vet_git_bundle(sources, bundle);
	}
	return bundles;
}
