#include "ops/lookup.h"

#include "base/path.h"
#include "source/load.h"
#include "store/registry.h"
#include "text/json_span.h"

/* A bundle that was deployed from a folder of its own is in the quickref too. The registry may be
 * forged, so the folder counts only inside the project. */
static void add_registered(bndl_report *report, bndl__project *project, bndl__list *bundles)
{
	bndl__arena *arena = &report->arena;
	bndl__json_span *entries = bndl__registry_entries(&project->config);
	bndl__map folders = { 0 };

	if (!entries)
		return;
	BNDL__EACH (const bndl_bundle, bundle, bundles)
		bndl__map_put(arena, &folders, bundle->folder, bundle);
	BNDL__EACH (bndl__json_span, entry, bndl__span_children(arena, entries)) {
		const bndl__json_slice slice =
			bndl__slice_of_span(bndl__span_member(arena, entry, "localPath"));
		const char *path = bndl__slice_string(arena, &slice);
		const char *folder = path ? bndl__path_resolve(arena, project->folder, path) : NULL;

		if (folder && bndl__path_below(project->folder, folder))
			folder = bndl__existing_path(report, project->folder, folder);
		if (folder && bndl__path_below(project->folder, folder) &&
		    !bndl__map_claim(arena, &folders, folder, entry))
			bndl__list_add(arena, bundles, bndl__bundle_at(report, project, folder));
	}
}

bndl__list bndl__tier_artifacts(bndl_report *report, bndl__project *project, bndl__tier tier)
{
	bndl__upstream upstream = { 0 };
	bndl__list bundles = { 0 };
	bndl__list artifacts = { 0 };

	if (tier == BNDL__LOCAL_TIER) {
		bundles = bndl__discover_local(report, project);
		add_registered(report, project, &bundles);
	} else if (bndl__discover_upstream(&upstream, report, project)) {
		bundles = upstream.bundles;
	}
	bndl__load_bundles(report, project->context, &bundles, BNDL__HEADS);
	BNDL__EACH (const bndl_bundle, bundle, &bundles) {
		if (bundle->invalid)
			bndl__warn(report, "invalid-bundle", bundle->shown,
				   "not a valid bundle, so it is passed over")
				->hint = "see bundlectl validate";
		else if (!bndl__halted(report))
			bndl__list_extend(&report->arena, &artifacts, &bundle->artifacts);
	}
	return artifacts;
}

void bndl__write_found(bndl__json_writer *json, const bndl_artifact *artifact)
{
	bndl__json_string(json, "kind", bndl_kind_name(artifact->kind));
	bndl__json_string(json, "name", artifact->name);
	bndl__json_string(json, "id", artifact->id);
	bndl__json_string(json, "bundle", artifact->bundle->id);
	bndl__json_string(json, "origin", bndl_origin_name(artifact->bundle->origin));
	bndl__json_string(json, "bundlePath", artifact->bundle->shown);
	bndl__json_string(json, "path", artifact->file->path);
	bndl__json_bool(json, "safetyCritical", artifact->safety_critical);
	bndl__json_string(json, "description", artifact->description);
}
