#include "base/path.h"
#include "base/str.h"
#include "ops/call.h"
#include "ops/deploy.h"

#include <bundlelife/deploy.h>
#include <string.h>

enum { KNOWN_FLAGS = BNDL__PLAN_FLAGS | BNDL_USE_NO_PROJECT_LOCAL };

static void add_ids(bndl__arena *arena, bndl__list *ids, const bndl__list *bundles,
		    const char *prefix)
{
	BNDL__EACH (const bndl_bundle, bundle, bundles)
		if (bndl__starts_with(bundle->id, prefix) &&
		    !bndl__list_has_string(ids, bundle->id))
			bndl__list_add(arena, ids, bundle->id);
}

static bndl_bundle *find_folder(bndl__deployment *deployment, const char *name)
{
	bndl_report *report = &deployment->plan.report;
	const char *path =
		bndl__path_resolve(&report->arena, deployment->project.context->folder, name);
	const char *folder = bndl__existing_path(report, deployment->project.folder, path);

	return folder ? bndl__source_in(deployment, folder) : NULL;
}

static void refuse_name(bndl__deployment *deployment, const char *name, const bndl__list *matches)
{
	bndl_report *report = &deployment->plan.report;
	bndl__arena *arena = &report->arena;
	bndl__list ids = { 0 };

	if (matches->count) {
		bndl__error(report, BNDL_NOT_FOUND, "ambiguous-name", NULL, "\"%s\" could be %s",
			    name, bndl__join(arena, matches, " or "))
			->hint = "give the whole id";
		return;
	}
	add_ids(arena, &ids, &deployment->local, "");
	add_ids(arena, &ids, &deployment->upstream.bundles, "");

	const char *hint =
		deployment->upstream.present ?
			"see bundlectl list --all" :
			"see bundlectl list; for an upstream bundle, name the installation with --upstream";

	bndl__error(
		report, BNDL_NOT_FOUND, "unknown-bundle", NULL,
		"\"%s\" is neither a bundle's id nor a folder with a manifest.json or a package.json",
		name)
		->hint = bndl__suggest(arena, &ids, name, hint);
}

static bndl_bundle *find_by_id(const bndl__deployment *deployment, const char *id)
{
	bndl_bundle *bundle = bndl__bundle_find(&deployment->local, id);

	return bundle ? bundle : bndl__bundle_find(&deployment->upstream.bundles, id);
}

static bndl__party *find_on_record(const bndl__deployment *deployment, const char *id)
{
	bndl__party *party = bndl__map_get(&deployment->plan.parties_by_id, id);

	return party && party->recorded ? party : NULL;
}

/* The upstream ids that the name is short for, those that are only on record included. */
static bndl__list find_longer_ids(bndl__deployment *deployment, const char *name)
{
	bndl__arena *arena = &deployment->plan.report.arena;
	bndl__list bundles = { 0 };
	bndl__list ids = { 0 };

	if (find_by_id(deployment, name) || find_on_record(deployment, name))
		return ids;
	bndl__list_extend(arena, &bundles, &deployment->upstream.bundles);
	BNDL__EACH (const bndl__receipt, receipt, &deployment->plan.state.receipts)
		if (bndl__is_upstream(receipt->bundle->origin))
			bndl__list_add(arena, &bundles, receipt->bundle);
	add_ids(arena, &ids, &bundles, bndl__concat(arena, name, "-", ""));
	return ids;
}

/* Returns whether the name is an upstream bundle's. */
static bool use_name(bndl__deployment *deployment, const char *name)
{
	bndl_report *report = &deployment->plan.report;
	bndl__list matches = find_longer_ids(deployment, name);
	const char *id = matches.count == 1 ? matches.items[0] : name;
	bndl__party *party = find_on_record(deployment, id);
	bndl_bundle *bundle = find_by_id(deployment, id);

	if (!bundle && party) {
		party->is_named = true;
		bndl__deployment_refresh(deployment, party);
		return bndl__is_upstream(party->recorded->bundle->origin);
	}
	if (!bundle)
		bundle = find_folder(deployment, name);
	if (!bundle)
		refuse_name(deployment, name, &matches);
	else if (bundle->type != BNDL_TYPE_PROVIDER || bundle->invalid)
		bndl__deployment_use(deployment, bundle);
	else
		bndl__note(report, "provider-bundle", bundle->shown,
			   "a provider bundle has nothing of its own to deploy")
			->hint = bndl__format(
			&report->arena, "deploy other bundles to it: bundlectl use --provider %s",
			bundle->id);
	return bundle && bndl__is_upstream(bundle->origin);
}

static bool has_unknown_name(const bndl_report *report, size_t mark)
{
	for (size_t i = mark; i < report->diagnostics.count; i++) {
		const bndl_diagnostic *diagnostic = report->diagnostics.items[i];

		if (diagnostic->severity == BNDL_SEVERITY_ERROR &&
		    diagnostic->status != BNDL_INVALID && diagnostic->status != BNDL_REFUSED)
			return true;
	}
	return false;
}

static void plan_use(bndl__deployment *deployment, const bndl_deploy_options *options)
{
	bndl_report *report = &deployment->plan.report;
	size_t mark = report->diagnostics.count;
	bndl__list names = bndl__read_strings(report, options->bundles, options->bundle_count);
	bool with_local = !(options->flags & BNDL_USE_NO_PROJECT_LOCAL);
	bool names_upstream = false;

	BNDL__EACH (const char, name, &names)
		names_upstream |= use_name(deployment, name);
	if (has_unknown_name(report, mark))
		return;
	if (!names.count)
		bndl__deployment_use_all(deployment, with_local);
	else if (names_upstream && with_local)
		bndl__deployment_use_local(deployment);
	bndl__deployment_settle(deployment);
}

bndl_status bndl_plan_use(bndl_plan **out, bndl_context *context,
			  const bndl_deploy_options *options)
{
	bndl_deploy_options chosen;
	bool usable = BNDL__READ_FLAGGED(&chosen, options, KNOWN_FLAGS);

	if (usable && !chosen.bundle_count && !(chosen.flags & BNDL_USE_NO_PROJECT_LOCAL))
		chosen.flags |= BNDL__ABOUT_ALL_LOCAL;
	return bndl__run_deployment(out, context, usable ? &chosen : NULL, plan_use);
}
