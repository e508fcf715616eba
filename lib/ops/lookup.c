#include "ops/lookup.h"

#include "source/load.h"

bndl__list bndl__tier_artifacts(bndl_report *report, const bndl__project *project, bndl__tier tier)
{
	bndl__upstream upstream = { 0 };
	bndl__list bundles = { 0 };
	bndl__list artifacts = { 0 };

	if (tier == BNDL__LOCAL_TIER)
		bundles = bndl__discover_local(report, project);
	else if (bndl__discover_upstream(&upstream, report, project))
		bundles = upstream.bundles;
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
