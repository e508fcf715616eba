/* The table of origins, and how a bundle of each is found again from its receipt. */
#include "base/path.h"
#include "base/str.h"
#include "source/catalog/select.h"
#include "source/layout.h"
#include "source/package.h"
#include "source/sources.h"

#include <string.h>

bndl_bundle *bndl__local_source(const bndl__sources *sources, const char *id)
{
	BNDL__EACH (bndl_bundle, bundle, &sources->local)
		if (bundle->identity.type != BNDL_TYPE_PROVIDER &&
		    bndl__equal(bundle->identity.id, id))
			return bundle;
	return NULL;
}

bndl_bundle *bndl__source_in(const bndl__sources *sources, const char *folder)
{
	bndl_report *report = sources->workspace->report;

	BNDL__EACH (bndl_bundle, bundle, &sources->local)
		if (bndl__equal(bundle->folder, folder))
			return bundle;

	return bndl__source_at(report, sources->project, folder, NULL);
}

/* The bundle that a folder gives for a receipt. If it gives none now, the source is gone, and why
 * is not reported. A package stays one, though a folder with its files might be told to be a
 * plugin. */
static bndl_bundle *read_again(const bndl__sources *sources, const char *folder,
			       const bndl__identity *recorded)
{
	bndl_report *report = sources->workspace->report;
	size_t mark = report->diagnostics.count;
	const char *plugin = NULL;
	bndl_bundle *bundle = NULL;

	BNDL__EACH (const char, item, &recorded->selection)
		if (bndl__starts_with(item, BNDL__PLUGIN_SELECTION))
			plugin = item + strlen(BNDL__PLUGIN_SELECTION);
	if (recorded->origin == BNDL_ORIGIN_PACKAGE)
		bundle = bndl__package_at(report, sources->project, folder);
	if (!bundle)
		bundle = plugin ? bndl__source_at(report, sources->project, folder, plugin) :
				  bndl__source_in(sources, folder);
	bndl__report_divert(report, mark, &(bndl__list){ 0 });

	/* A bundle that has lost its manifest.json is gone, whatever its other files look like. */
	if (bundle && bndl__is_scanned(recorded) && !bndl__is_scanned(&bundle->identity))
		return NULL;
	return bundle;
}

/* The folder that a receipt names counts only inside the project. */
static bndl_bundle *find_in_folder(const bndl__sources *sources, const bndl__identity *recorded)
{
	bndl__workspace *workspace = sources->workspace;
	bndl__arena *arena = &workspace->report->arena;

	if (!recorded->recorded_path)
		return NULL;

	const bndl__path_node *node = bndl__workspace_find(
		workspace, bndl__path_resolve(arena, workspace->folder, recorded->recorded_path));

	if (node && node->error)
		bndl__fail_os(workspace->report, node->error, node->path, "cannot examine");
	if (!node || !bndl__is_folder(&node->stat) ||
	    (*node->path == '/' && node != workspace->root))
		return NULL;

	bndl_bundle *bundle =
		read_again(sources, bndl__node_location(arena, workspace, node), recorded);

	return bundle && (bundle->invalid || bndl__equal(bundle->identity.id, recorded->id)) ?
		       bundle :
		       NULL;
}

static bndl_bundle *find_local(const bndl__sources *sources, const bndl__identity *recorded)
{
	bndl_bundle *bundle = bndl__local_source(sources, recorded->id);

	return bundle ? bundle : find_in_folder(sources, recorded);
}

static bndl_bundle *find_upstream(const bndl__sources *sources, const bndl__identity *recorded)
{
	return bndl__bundle_find(&sources->upstream.bundles, recorded->id);
}

static bndl_bundle *find_catalog(const bndl__sources *sources, const bndl__identity *recorded)
{
	return bndl__catalog_on_record(sources->workspace->report, sources->project, recorded->id,
				       recorded->recorded_path, &recorded->selection);
}

static const bndl__origin origins[] = {
	[BNDL_ORIGIN_LOCAL] = {
		.name = "project-local",
		.is_scanned = true,
		.is_shared = true,
		.is_listed = true,
		.find = find_local,
	},
	[BNDL_ORIGIN_PERSONAL] = {
		.name = "personal",
		.is_scanned = true,
		.is_private = true,
		.find = find_local,
	},
	[BNDL_ORIGIN_UPSTREAM] = {
		.name = "bundled",
		.distance = 3,
		.withholds_faults = true,
		.is_shared = true,
		.is_exempt = true,
		.find = find_upstream,
	},
	[BNDL_ORIGIN_CORPUS] = {
		.name = "corpus",
		.distance = 1,
		.withholds_faults = true,
		.is_shared = true,
		.find = find_upstream,
	},
	[BNDL_ORIGIN_CACHE] = {
		.name = "cache",
		.distance = 2,
		.withholds_faults = true,
		.is_shared = true,
		.keeps_old_versions = true,
		.find = find_upstream,
	},
	[BNDL_ORIGIN_PACKAGE] = {
		.name = "package",
		.is_shared = true,
		.withholds_faults = true,
		.update_hint = "to update it: bundlectl use DIR",
		.find = find_in_folder,
	},
	[BNDL_ORIGIN_CATALOG] = {
		.name = "catalog",
		.is_shared = true,
		.folder_is_not_its_own = true,
		.update_hint = "to update it: bundlectl catalog use --config FILE, with its selection",
		.find = find_catalog,
	},
	[BNDL_ORIGIN_GENERATED] = { .name = "generated" },
	[BNDL_ORIGIN_PLUGIN] = {
		.name = "plugin",
		.is_shared = true,
		.withholds_faults = true,
		.update_hint = "to update it: bundlectl use DIR",
		.find = find_in_folder,
	},
	[BNDL_ORIGIN_SKILLS] = {
		.name = "skills",
		.is_shared = true,
		.withholds_faults = true,
		.update_hint = "to update it: bundlectl use DIR",
		.find = find_in_folder,
	},
};

const bndl__origin *bndl__origin_row(bndl_origin origin)
{
	return (size_t)origin < BNDL__COUNT(origins) ? &origins[origin] : NULL;
}

const char *bndl_origin_name(bndl_origin origin)
{
	return bndl__origin_row(origin) ? origins[origin].name : NULL;
}

bool bndl__origin_parse(bndl_origin *origin, const char *name)
{
	for (*origin = 0; bndl__origin_row(*origin); ++*origin)
		if (bndl__equal(origins[*origin].name, name))
			return true;
	*origin = 0;
	return false;
}
