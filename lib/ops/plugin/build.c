/* `plugin build`: a plan whose workspace is the folder that is built. That folder holds one plugin,
 * or several with a marketplace that lists them, and one receipt for all that is generated in it.
 */
#include "base/path.h"
#include "base/str.h"
#include "ops/plan.h"
#include "ops/plugin/existing.h"
#include "render/plugin.h"
#include "render/plugin_hooks.h"
#include "render/plugin_manifest.h"
#include "source/hooks.h"
#include "source/manifest.h"
#include "source/package.h"
#include "source/plugin/identity.h"
#include "source/plugin/validate.h"

typedef struct plugin_build {
	bndl__session *session;
	bndl__generated folder;
	bndl__plugins plugins;
	bndl__plugin *only; /* NULL if there are several */
	bool in_place;      /* the folder is that of the package itself */
	const char *marketplace_name;
	bndl__marketplace_edit marketplace_edit;
} plugin_build;

static bool is_manifest_key(const char *path, bndl__entry_form form)
{
	return form == BNDL__JSON_MEMBER && (bndl__equal(path, BNDL__PLUGIN_MANIFEST) ||
					     bndl__ends_with(path, "/" BNDL__PLUGIN_MANIFEST));
}

/* A bundle's tree may have a file at any path. */
static bool trusts_any_file(const char *path, bndl__entry_form form)
{
	return (form == BNDL__WHOLE_FILE || is_manifest_key(path, form)) &&
	       !bndl__path_below(".git", path);
}

static bool trusts_generated(const char *path, bndl__entry_form form)
{
	return (form == BNDL__WHOLE_FILE || is_manifest_key(path, form)) &&
	       (bndl__is_generated_in_place(path) || bndl__equal(path, BNDL__PLUGIN_RECEIPT));
}

/* The records of a receipt that belong to one plugin, which marketplace.json never does. */
static bndl__receipt receipt_of(bndl__arena *arena, const bndl__receipt *whole,
				const bndl__plugin *plugin)
{
	bndl__receipt part = *whole;

	part.outputs = (bndl__list){ 0 };
	BNDL__EACH (const bndl__output_record, record, &whole->outputs)
		if (*plugin->folder ? bndl__path_below(plugin->folder, record->path) != NULL :
				      !bndl__equal(record->path, BNDL__PLUGIN_MARKETPLACE))
			bndl__list_add(arena, &part.outputs, record);
	return part;
}

static void warn_of_same_version(bndl_report *report, const bndl__plugin *plugin,
				 const bndl__bundle_plan *planned)
{
	if (!plugin->keeps_version || !planned->changes || !planned->request->recorded)
		return;

	bndl__receipt before = receipt_of(&report->arena, planned->request->recorded, plugin);
	bndl__receipt after = receipt_of(&report->arena, &planned->next, plugin);

	after.identity = before.identity;
	if (before.outputs.count && !bndl__receipt_equal(&before, &after))
		bndl__warn(report, "plugin-version-unchanged", plugin->source_file,
			   "the plugin's content changes, but the version stays %s",
			   plugin->bundle->identity.version)
			->hint =
			"raise the version before you publish: users get no update until then";
}

static void edit_marketplace(const plugin_build *build, bndl__changeset *changeset)
{
	const bndl__marketplace_edit *wanted = &build->marketplace_edit;

	if (!wanted->text || build->folder.bundle->is_blocked)
		return;

	bndl__file_edit *edit = bndl__changeset_edit(
		changeset,
		bndl__workspace_find(&build->session->workspace, BNDL__PLUGIN_MARKETPLACE),
		wanted->text);

	if (edit) {
		edit->before = &wanted->before;
		edit->has_user_data = true;
	}
}

static void revise(bndl_plan *plan)
{
	plugin_build *build = plan->data;

	if (!bndl__drive(&build->folder.driver, &plan->changeset))
		return;
	edit_marketplace(build, &plan->changeset);
	BNDL__FOR (planned, &plan->changeset.round.bundles)
		BNDL__FOR (plugin, &build->plugins)
			warn_of_same_version(&plan->report, plugin, planned);
	bndl__changeset_seal(&plan->changeset);
}

/* A package's receipt says which of its files are generated, and is only to be believed under the
 * lock. So the package is read once more. */
static void reread_package(plugin_build *build)
{
	bndl_report *report = build->session->report;
	bndl__plugin *plugin = build->only;

	plugin->bundle = bndl__package_at(report, &build->session->project, plugin->bundle->folder);
	if (!plugin->bundle && !bndl__halted(report))
		bndl__fail_stale(report, plugin->source_file);
}

static bool open_folder(plugin_build *build, const char *out)
{
	bndl__session *session = build->session;
	const bndl__project *project = &session->project;
	const bndl_bundle *package = build->only ? build->only->bundle : NULL;

	if (package && package->identity.origin != BNDL_ORIGIN_PACKAGE)
		package = NULL;
	if (!out && !package) {
		bndl__error(session->report, BNDL_MISUSE, "usage", NULL, "%s",
			    build->only ? "only a package can be built in place" :
					  "several plugins need a folder for their marketplace")
			->hint = "name a folder with --out, such as dist/plugin";
		return false;
	}

	const char *folder =
		out ? bndl__path_resolve(&session->report->arena, project->context->folder, out) :
		      package->folder;
	const char *real = bndl__existing_path(session->report, project->folder, folder);
	const char *below = bndl__path_below(project->folder, folder);

	build->in_place = package && bndl__equal(real, package->folder);

	const bndl__state_layout layout = { BNDL__PLUGIN_LOCAL_FOLDER,
					    build->in_place ? trusts_generated : trusts_any_file,
					    BNDL__PLUGIN_RECEIPT };

	/* A name inside the project does not vouch for a link, which a clone may have brought. */
	if (bndl__halted(session->report) ||
	    (out && below &&
	     !bndl__may_write(session->report, &project->trust, folder, "a link")) ||
	    !bndl__generated_open(&build->folder, session, project->context, folder,
				  below ? below : folder, &layout))
		return false;
	bndl__workspace_guard(&session->workspace, ".git");
	bndl__workspace_guard(&session->workspace, ".aiwg");
	if (build->in_place)
		reread_package(build);
	/* An earlier build inside a package, such as dist/plugin, is no part of that package. */
	BNDL__FOR (plugin, &build->plugins)
		if (!build->in_place && session->state.receipts.count &&
		    !bndl__equal(real, plugin->bundle->folder))
			bndl__map_put(&session->report->arena, &plugin->bundle->generated,
				      session->workspace.folder, session->workspace.folder);
	return !bndl__failed_since(session->report, 0);
}

/* Several plugins share a marketplace that keeps the name it was first given, or else has the
 * folder's. A single plugin's has the plugin's name. False after an error. */
static bool name_marketplace(plugin_build *build, const char *given)
{
	bndl_report *report = build->session->report;
	const bndl__receipt *recorded = bndl__list_at(&build->session->state.receipts, 0);
	const char *name = given;

	if (!name && build->only)
		name = bndl__plugin_name(&report->arena, build->only->bundle);
	else if (!name && recorded)
		name = recorded->identity->id;
	else if (!name)
		name = bndl__slug(&report->arena,
				  bndl__path_name(build->session->workspace.folder));
	build->marketplace_name = bndl__copy(&report->arena, name);
	if (build->only ? !given : bndl__is_bundle_id(name))
		return true;
	bndl__error(report, BNDL_MISUSE, "usage", NULL, "%s",
		    build->only ? "a single plugin's marketplace has the plugin's name" :
				  bndl__format(&report->arena,
					       "\"%s\" cannot be a marketplace's name", name))
		->hint = build->only ?
				 "leave the name out" :
				 "choose one of up to 64 lower-case letters, digits and hyphens";
	return false;
}

/* The receipt holds only an id and a version, so that moving a source, or changing a field that no
 * plugin has, does not make the build out of date. */
static bool set_receipt_identity(plugin_build *build)
{
	const bndl__identity *only = build->only ? &build->only->bundle->identity : NULL;
	const bndl_bundle generated = { { only ? only->id : build->marketplace_name,
					  BNDL_TYPE_PLUGIN, BNDL_ORIGIN_GENERATED,
					  .version = only ? only->version : NULL } };

	return bndl__generated_set_bundle(
		&build->folder,
		bndl__clone(&build->session->report->arena, &generated, sizeof(generated)),
		"claude");
}

/* A plugin that is built elsewhere keeps the further keys of its source's own plugin.json. */
static void render(plugin_build *build, bndl__plugin *plugin)
{
	bndl_report *report = build->session->report;
	bndl__plugin_form form = { build->in_place };

	if (!build->in_place)
		form.original =
			bndl__original_manifest(report, &build->session->project, plugin->bundle);
	plugin->rendering.bundle = plugin->bundle;
	bndl__render_plugin(report, &plugin->rendering, &form);
	json_decref(form.original);
}

static void add_manifest(plugin_build *build, bndl__plugin *plugin, const bndl__output *manifest)
{
	bndl__json_file file;
	bool exists = bndl__load_existing(&file, build->session, manifest->path);

	if (exists)
		plugin->keeps_version = bndl__compare_plugin_manifest(&file, plugin->bundle);
	bndl__add_manifest(&build->folder, manifest, exists ? &file : NULL);
	bndl__json_close(&file);
}

static void compare_hooks(plugin_build *build, const bndl__plugin *plugin, const char *path)
{
	bndl__json_file file;

	if (bndl__load_existing(&file, build->session, path))
		bndl__compare_plugin_hooks(&file, plugin->bundle);
	bndl__json_close(&file);
}

static void add_outputs(plugin_build *build, bndl__plugin *plugin)
{
	bndl__arena *arena = &build->session->report->arena;

	BNDL__EACH (const bndl__output, rendered, &plugin->rendering.outputs) {
		bndl__output *output = bndl__clone(arena, rendered, sizeof(*rendered));

		if (!output)
			return;
		output->path = bndl__path_join(arena, plugin->folder, rendered->path);
		if (bndl__equal(rendered->path, BNDL__WIRING_PATH))
			compare_hooks(build, plugin, output->path);
		if (bndl__equal(rendered->path, BNDL__PLUGIN_MANIFEST))
			add_manifest(build, plugin, output);
		else
			bndl__list_add(arena, &build->folder.outputs, output);
	}
	BNDL__EACH (const bndl__loss, loss, &plugin->rendering.losses)
		BNDL__ADD_COPY(arena, &build->folder.losses, *loss, plugin->rendering.provider->id);
}

/* A marketplace.json that we wrote is kept up to date until it is deleted. One that somebody else
 * wrote stays theirs, and only its entries for these plugins are touched. */
static void add_marketplace(plugin_build *build, bool is_asked_for)
{
	bndl__session *session = build->session;
	bndl__arena *arena = &session->report->arena;
	const bndl__path_node *node =
		bndl__workspace_find(&session->workspace, BNDL__PLUGIN_MARKETPLACE);
	bool is_ours = node && (bndl__exists(&node->stat) || node->error) &&
		       bndl__whole_file_record(&build->folder, BNDL__PLUGIN_MARKETPLACE);
	bndl__json_file file = { 0 };
	bndl__listed_plugins listed = { 0 };

	BNDL__FOR (plugin, &build->plugins)
		BNDL__ADD_COPY(arena, &listed, plugin->bundle, plugin->folder);

	const bndl__output output = {
		BNDL__PLUGIN_MARKETPLACE,
		.content.text = bndl__marketplace_text(arena, build->marketplace_name, &listed),
	};

	if (!is_ours && node && node->error)
		bndl__fail_os(
			session->report, node->error,
			bndl__path_join(arena, session->display_path, BNDL__PLUGIN_MARKETPLACE),
			"cannot examine");
	else if (!is_ours && bndl__load_existing(&file, session, BNDL__PLUGIN_MARKETPLACE))
		build->marketplace_edit =
			bndl__splice_marketplace(&file, &build->plugins, is_asked_for);
	else if (is_ours || is_asked_for)
		bndl__list_add_copy(arena, &build->folder.outputs, &output, sizeof(output));
	bndl__json_close(&file);
}

/* A built plugin has the components that a project cannot carry, in its tree and in the keys that
 * it keeps. These are the exceptions: they stand in the files that are generated anew. */
static void warn_of_dropped_components(bndl_report *report, const bndl_bundle *bundle)
{
	static const char *const generated[] = { "commands", "mcpServers", "modules", NULL };

	BNDL__EACH (const bndl__pair, feature, &bundle->unsupported)
		if (bndl__index_of(generated, feature->name) >= 0)
			bndl__warn(report, "plugin-incomplete", bundle->identity.display_path,
				   "the built plugin lacks %s", feature->value);
}

static void add_plugin(plugin_build *build, bndl__plugin *plugin)
{
	bndl__session *session = build->session;

	render(build, plugin);
	if (build->in_place) {
		bndl__validate_plugin_sources(session->report, session->project.folder,
					      plugin->bundle->folder);
		bndl__adopt_skills(&build->folder, plugin);
		bndl__record_source_files(&build->folder, plugin);
	} else {
		bndl__protect_source(session, plugin->bundle);
		warn_of_dropped_components(session->report, plugin->bundle);
	}
	add_outputs(build, plugin);
}

static void make(bndl_plan *plan, const bndl_context *context, const void *given)
{
	const bndl_plugin_build_options *options = given;
	plugin_build *build = plan->data;
	bndl_report *report = &plan->report;
	bndl__project *project = &plan->session.project;

	build->session = &plan->session;
	if (!bndl__project_open(project, report, context, bndl__project_find(report, context)))
		return;
	build->plugins = bndl__find_plugins(report, project, options);
	build->only = build->plugins.count == 1 ? bndl__list_at(&build->plugins.any, 0) : NULL;
	if (bndl__failed_since(report, 0) || !open_folder(build, options->out) ||
	    !name_marketplace(build, options->marketplace_name) ||
	    !bndl__load_plugins(build->session, &build->plugins, build->in_place) ||
	    !set_receipt_identity(build))
		return;
	BNDL__FOR (plugin, &build->plugins)
		add_plugin(build, plugin);
	add_marketplace(build, !build->only || (options->flags & BNDL_PLUGIN_BUILD_MARKETPLACE));
	if (!bndl__failed_since(report, 0))
		revise(plan);
}

const bndl__operation bndl__plugin_build_operation = { sizeof(plugin_build), make, revise };
