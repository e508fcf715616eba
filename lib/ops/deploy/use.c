/* Deploying the bundles that the user names, or all of them. */
#include "base/path.h"
#include "base/str.h"
#include "ops/arguments.h"
#include "ops/deploy/takeover.h"

#include <bundlelife/deploy.h>
#include <string.h>

static void add_id(bndl__arena *arena, bndl__list *ids, const char *id, const char *prefix)
{
	if (bndl__starts_with(id, prefix))
		bndl__list_add_unique(arena, ids, id);
}

static void add_ids(bndl__arena *arena, bndl__list *ids, const bndl__list *bundles,
		    const char *prefix)
{
	BNDL__EACH (const bndl_bundle, bundle, bundles)
		add_id(arena, ids, bundle->identity.id, prefix);
}

static bndl_bundle *find_folder(bndl__deployment *deployment, const char *name)
{
	bndl_report *report = deployment->report;
	const char *path = bndl__path_resolve(&report->arena,
					      deployment->session->project.context->folder, name);
	const char *folder = bndl__existing_path(report, deployment->session->project.folder, path);
	bndl_bundle *bundle = folder ? bndl__source_in(&deployment->sources, folder) : NULL;
	bndl_bundle *added =
		bundle ? bndl__bundle_find(&deployment->added, bundle->identity.id) : NULL;

	/* A folder that has been added is deployed with the choices that were made for it. */
	return added && bndl__equal(added->content, bundle->content) ? added : bundle;
}

static void refuse_name(bndl__deployment *deployment, const char *name, const bndl__list *matches)
{
	bndl_report *report = deployment->report;
	bndl__arena *arena = &report->arena;
	bndl__list ids = { 0 };

	if (matches->count) {
		bndl__error(report, BNDL_NOT_FOUND, "ambiguous-name", NULL, "\"%s\" could be %s",
			    name, bndl__join(arena, matches, " or "))
			->hint = "give the whole id";
		return;
	}
	add_ids(arena, &ids, &deployment->sources.local, "");
	add_ids(arena, &ids, &deployment->added, "");
	add_ids(arena, &ids, &deployment->sources.upstream.bundles, "");

	const char *hint =
		deployment->sources.upstream.present ?
			"see bundlectl list --all" :
			"see bundlectl list; for an upstream bundle, name the installation with --upstream";

	bndl__error(
		report, BNDL_NOT_FOUND, "unknown-bundle", NULL,
		"\"%s\" is neither a bundle's id nor a folder with a bundle, a plugin, skills or a package",
		name)
		->hint = bndl__suggest(arena, &ids, name, hint);
}

static bndl__bundle_request *find_on_record(const bndl__deployment *deployment, const char *id)
{
	bndl__bundle_request *request = bndl__find_bundle(deployment->request, id);

	return request && request->recorded ? request : NULL;
}

/* The upstream ids that the name is short for, those that are only on record included. */
static bndl__list find_longer_ids(bndl__deployment *deployment, const char *name)
{
	bndl__arena *arena = &deployment->report->arena;
	const char *prefix = bndl__concat(arena, name, "-", "");
	bndl__list ids = { 0 };

	if (bndl__find_source(deployment, name) || find_on_record(deployment, name))
		return ids;
	add_ids(arena, &ids, &deployment->sources.upstream.bundles, prefix);
	BNDL__EACH (const bndl__receipt, receipt, &deployment->session->state.receipts)
		if (bndl__is_upstream(receipt->identity))
			add_id(arena, &ids, receipt->identity->id, prefix);
	return ids;
}

/* Returns whether the name is an upstream bundle's. */
static bool use_name(bndl__deployment *deployment, const char *name)
{
	bndl_report *report = deployment->report;
	bndl__list matches = find_longer_ids(deployment, name);
	const char *id = matches.count == 1 ? matches.items[0] : name;
	bndl__bundle_request *request = find_on_record(deployment, id);
	bndl_bundle *bundle = bndl__find_source(deployment, id);

	if (!bundle && request) {
		request->is_named = true;
		bndl__deployment_refresh(deployment, request);
		return bndl__is_upstream(request->recorded->identity);
	}

	size_t mark = report->diagnostics.count;

	if (!bundle)
		bundle = find_folder(deployment, name);
	if (!bundle && bndl__failed_since(report, mark))
		return false;
	if (!bundle)
		refuse_name(deployment, name, &matches);
	else if (bundle->identity.type != BNDL_TYPE_PROVIDER || bundle->invalid)
		bndl__deployment_use(deployment, bundle);
	else
		bndl__note(report, "provider-bundle", bundle->identity.display_path,
			   "a provider bundle has nothing of its own to deploy")
			->hint = bndl__format(
			&report->arena, "deploy other bundles to it: bundlectl use --provider %s",
			bundle->identity.id);
	return bundle && bndl__is_upstream(&bundle->identity);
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

bool bndl__deployment_use_named(bndl__deployment *deployment, const bndl__list *names,
				bool *names_upstream)
{
	size_t mark = deployment->report->diagnostics.count;
	const bndl__list ids = bndl__expand_aiwg_names(deployment, names, false);

	BNDL__EACH (const char, name, &ids)
		*names_upstream |= use_name(deployment, name);
	return !has_unknown_name(deployment->report, mark);
}

static void plan_use(bndl_plan *plan, const bndl__list *names, bool with_local)
{
	bndl__deployment *deployment = plan->data;
	bool names_upstream = false;

	if (!bndl__deployment_use_named(deployment, names, &names_upstream))
		return;
	if (!names->count)
		bndl__deployment_use_all(deployment, with_local);
	else if (names_upstream && with_local)
		bndl__deployment_use_local(deployment);
	bndl__judge_and_plan(plan);
}

static void make(bndl_plan *plan, const bndl_context *context, const void *given)
{
	const bndl_deploy_options *options = given;
	bndl__deployment *deployment = plan->data;
	const bndl__list names =
		bndl__read_strings(&plan->report, options->bundles, options->bundle_count);
	bool with_local = !(options->flags & BNDL_USE_NO_PROJECT_LOCAL);

	deployment->needs_all_local = !names.count && with_local;
	deployment->git.request = (bndl__git_request){ options->flags, BNDL__KEEP_PINS, names };
	if (!bndl__failed_since(&plan->report, 0) &&
	    bndl__open_for_providers(plan, context, options->providers, options->provider_count))
		plan_use(plan, &names, with_local);
}

const bndl__operation bndl__use_operation = { sizeof(bndl__deployment), make,
					      bndl__deployment_revise, bndl__deployment_applied };
