/* The quickref on request: deployed alone, or written out to be looked at. */
#include "render/quickref.h"
#include "base/path.h"
#include "base/str.h"
#include "ops/deploy/quickref.h"
#include "ops/generated.h"

#include <bundlelife/quickref.h>
#include <string.h>

#define FOLDER "generated/project-quickref"
#define DEFINITION "definition.json"
#define RECEIPT ".receipt.json"

/* False after an error. Having nothing to list is one. */
static bool define(bndl__deployment *deployment, const bndl_deploy_options *options,
		   bndl__quickref *quickref)
{
	bndl_report *report = deployment->report;

	if (options->bundle_count) {
		bndl__error(report, BNDL_MISUSE, "misuse", NULL,
			    "the quickref is about all local bundles, so none may be named");
		return false;
	}
	if (!bndl__quickref_define(deployment, quickref))
		return false;
	if (!quickref->topics.count)
		bndl__error(report, BNDL_NOT_FOUND, "quickref-empty", NULL,
			    "there is nothing for a quickref to list")
			->hint =
			"deploy a local bundle with bundlectl use, or write \"entries\" in " BNDL__QUICKREF_CONFIG;
	return quickref->topics.count > 0;
}

static void plan_deploy(bndl_plan *plan, const bndl_deploy_options *options)
{
	bndl__deployment *deployment = plan->data;
	bndl__bundle_request *request = bndl__request_bundle(
		&deployment->report->arena, deployment->request, BNDL__QUICKREF_ID);
	size_t mark = deployment->report->diagnostics.count;
	bndl__quickref quickref;

	if (bndl__disables_bundle(deployment->request->choices, BNDL__QUICKREF_SELECTOR)) {
		bndl__error(deployment->report, BNDL_REFUSED, "disabled", NULL,
			    "the quickref is disabled")
			->hint = "run: bundlectl enable " BNDL__QUICKREF_SELECTOR;
		return;
	}
	if (!request || !define(deployment, options, &quickref))
		return;
	/* Planning defines the quickref again, and repeats these warnings. */
	bndl__report_divert(deployment->report, mark, NULL);
	deployment->quickref_for =
		deployment->chosen ? deployment->chosen : bndl__configured_providers(deployment);
	bndl__deployment_refresh(deployment, request);
	if (deployment->quickref_for)
		bndl__judge_and_plan(plan);
}

static void make_deploy(bndl_plan *plan, const bndl_context *context, const void *given)
{
	const bndl_deploy_options *options = given;

	if (bndl__open_for_providers(plan, context, options->providers, options->provider_count))
		plan_deploy(plan, options);
}

const bndl__operation bndl__quickref_deploy_operation = { sizeof(bndl__deployment), make_deploy,
							  bndl__deployment_revise,
							  bndl__deployment_applied };

static bool is_generated_path(const char *path, bndl__entry_form form)
{
	return form == BNDL__WHOLE_FILE &&
	       (bndl__equal(path, DEFINITION) || bndl__equal(path, RECEIPT) ||
		bndl__starts_with(path, BNDL__QUICKREF_PREFIX));
}

static const bndl__state_layout layout = { ".local", is_generated_path, RECEIPT };

/* False, after an error, if a link takes the absolute folder out of the artifact root. */
static bool stays_in_root(bndl__session *reading, const char *folder)
{
	const bndl__project *project = &reading->project;
	const bndl__path_node *root = bndl__workspace_find(&reading->workspace, project->root);
	const bndl__path_node *node = bndl__workspace_find(&reading->workspace, folder);

	if (!root || !node ||
	    !bndl__may_write(reading->report, &project->trust, project->root, "the artifact root"))
		return false;
	if (bndl__path_below(root->path, node->path))
		return true;
	bndl__error(reading->report, BNDL_REFUSED, "leaves-project",
		    bndl__display_path(project->folder, folder),
		    "a link leads out of the artifact root, to %s", node->path)
		->hint = "remove the link";
	return false;
}

static void add_output(bndl__arena *arena, bndl__generated *folder, const char *path,
		       const char *text)
{
	const bndl__output output = { path, .content = { text } };

	bndl__list_add_copy(arena, &folder->outputs, &output, sizeof(output));
}

/* Reads the project in a session of its own. Returns the generated bundle, or NULL after an error.
 */
static bndl_bundle *render(bndl__generated *folder, bndl__session *reading,
			   const bndl_context *context, const bndl_deploy_options *options)
{
	bndl__arena *arena = &reading->report->arena;
	bndl__deployment deployment = { 0 };
	bndl__quickref quickref;

	if (!bndl__deployment_open(&deployment, reading, context) ||
	    !bndl__deployment_choose(&deployment, options->providers, options->provider_count) ||
	    !define(&deployment, options, &quickref))
		return NULL;

	bndl_bundle *bundle = bndl__quickref_bundle(reading->report, &quickref);
	const bndl_artifact *skill = bundle ? bndl__list_at(&bundle->artifacts, 0) : NULL;

	if (!skill)
		return NULL;
	add_output(arena, folder, bndl__path_below("skills", skill->file->path), skill->file->text);
	if (!quickref.is_handwritten)
		add_output(arena, folder, DEFINITION, bndl__quickref_definition(arena, &quickref));
	return bundle;
}

static void revise(bndl_plan *plan)
{
	bndl__generated *folder = plan->data;

	if (bndl__drive(&folder->driver, &plan->changeset))
		bndl__changeset_seal(&plan->changeset);
}

static void plan_generation(bndl_plan *plan, const bndl_context *context, const void *options)
{
	bndl__session reading = { &plan->report };
	bndl_bundle *bundle = render(plan->data, &reading, context, options);
	const char *folder =
		bundle ? bndl__path_join(&plan->report.arena, reading.project.root, FOLDER) : NULL;
	bool is_usable = folder && stays_in_root(&reading, folder);

	bndl__session_close(&reading);
	if (is_usable && !bndl__failed_since(&plan->report, 0) &&
	    bndl__generated_open(plan->data, &plan->session, context, folder,
				 bndl__display_path(reading.project.folder, folder), &layout) &&
	    bndl__generated_set_bundle(plan->data, bundle, "generic"))
		revise(plan);
}

const bndl__operation bndl__quickref_generate_operation = { sizeof(bndl__generated),
							    plan_generation, revise };
