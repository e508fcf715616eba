/* Deploying a selection from an AIR catalog. */
#include "base/str.h"
#include "catalog/resolve.h"
#include "catalog/select.h"
#include "ops/call.h"
#include "ops/deploy.h"

#include <bundlelife/catalog_use.h>

typedef struct request {
	bndl_deploy_options deploy;
	bndl_catalog_use_options catalog;
} request;

static void select_names(bndl_report *report, bndl__list *selection, bndl_catalog_type type,
			 const char *const *names, size_t count)
{
	bndl__list copies = bndl__read_strings(report, names, count);

	BNDL__EACH (const char, name, &copies)
		bndl__list_add(&report->arena, selection,
			       bndl__selector(&report->arena, type, name));
}

static bndl__list selection_of(bndl_report *report, const bndl_catalog_use_options *options)
{
	bndl__list selection = { 0 };

	select_names(report, &selection, BNDL_CATALOG_ROOTS, &options->root, options->root ? 1 : 0);
	select_names(report, &selection, BNDL_CATALOG_PLUGINS, options->plugins,
		     options->plugin_count);
	select_names(report, &selection, BNDL_CATALOG_SKILLS, options->skills,
		     options->skill_count);
	select_names(report, &selection, BNDL_CATALOG_HOOKS, options->hooks, options->hook_count);
	select_names(report, &selection, BNDL_CATALOG_MCP, options->servers, options->server_count);
	return selection;
}

/* Deploying under another bundle's id would take that bundle's files away. */
static bool is_id_free(bndl__deployment *deployment, const bndl_bundle *bundle)
{
	const bndl__party *party = bndl__map_get(&deployment->plan.parties_by_id, bundle->id);
	bool on_record =
		party && party->recorded && party->recorded->bundle->origin != BNDL_ORIGIN_CATALOG;

	if (!on_record && !bndl__bundle_find(&deployment->local, bundle->id))
		return true;
	bndl__error(&deployment->plan.report, BNDL_REFUSED, "id-taken", NULL,
		    "the catalog's name \"%s\" is the id of another bundle", bundle->id)
		->hint = "change \"name\" in air.json";
	return false;
}

static void plan_selection(bndl__deployment *deployment, const bndl_deploy_options *deploy)
{
	const bndl_catalog_use_options *options = &((const request *)deploy)->catalog;
	bndl_report *report = &deployment->plan.report;
	size_t mark = report->diagnostics.count;
	bndl__list selection = selection_of(report, options);

	if (bndl__failed_since(report, mark))
		return;

	bndl_bundle *bundle =
		bndl__catalog_bundle(report, &deployment->project, options->config, &selection);

	if (!bundle) {
		if (!bndl__halted(report))
			bndl__catalog_report_absent(report, deployment->project.context,
						    options->config);
	} else if (bundle->invalid) {
		bndl__report_include(report, &bundle->findings, false);
	} else if (is_id_free(deployment, bundle)) {
		bndl__deployment_use(deployment, bundle);
		bndl__deployment_settle(deployment);
	}
}

bndl_status bndl_plan_catalog_use(bndl_plan **out, bndl_context *context,
				  const bndl_catalog_use_options *options)
{
	request chosen = { 0 };
	bool usable = BNDL__READ_FLAGGED(&chosen.catalog, options, BNDL__PLAN_FLAGS);

	chosen.deploy.providers = chosen.catalog.providers;
	chosen.deploy.provider_count = chosen.catalog.provider_count;
	chosen.deploy.flags = chosen.catalog.flags;
	return bndl__run_deployment(out, context, usable ? &chosen.deploy : NULL, plan_selection);
}
