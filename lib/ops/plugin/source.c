#include "ops/plugin/source.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "ops/arguments.h"
#include "render/plugin_manifest.h"
#include "source/discover.h"
#include "source/hooks.h"
#include "source/layout.h"
#include "source/load.h"
#include "source/manifest.h"
#include "source/package.h"
#include "source/plugin/identity.h"

#include <string.h>

static void refuse_unknown(bndl_report *report, const bndl__list *local, const char *name)
{
	bndl__list ids = { 0 };

	BNDL__EACH (const bndl_bundle, bundle, local)
		bndl__list_add(&report->arena, &ids, bundle->identity.id);
	bndl__error(report, BNDL_NOT_FOUND, "not-found", NULL,
		    "\"%s\" is neither a bundle's id nor a folder", name)
		->hint =
		bndl__suggest(&report->arena, &ids, name, "bundlectl list shows the bundles");
}

/* A name is a local bundle's id, else a folder, else an upstream bundle's id. `plugin` names one of
 * a marketplace's plugins, or is NULL. Returns NULL after an error. */
static bndl_bundle *find_bundle(bndl_report *report, const bndl__project *project,
				const bndl__list *local, const char *name, const char *plugin)
{
	size_t mark = report->diagnostics.count;
	const char *folder = bndl__path_resolve(&report->arena, project->context->folder, name);
	bndl_bundle *bundle = plugin ? NULL : bndl__bundle_find(local, name);
	bndl__upstream upstream = { 0 };
	bndl__list folder_errors = { 0 };

	if (bundle || (bundle = bndl__source_at(report, project, folder, plugin)))
		return bndl__failed_since(report, mark) ? NULL : bundle;
	/* A folder that is no source must not hide the upstream bundle of that name. */
	bndl__report_divert(report, mark, &folder_errors);
	if (!plugin && bndl__discover_upstream(&upstream, report, project))
		bundle = bndl__bundle_find(&upstream.bundles, name);
	if (!bundle)
		bndl__report_include(report, &folder_errors, false);
	if (!bundle && !bndl__failed_since(report, mark))
		refuse_unknown(report, local, name);
	return bndl__failed_since(report, mark) ? NULL : bundle;
}

static const char *identity_file(bndl__arena *arena, const bndl_bundle *bundle)
{
	switch (bundle->identity.origin) {
	case BNDL_ORIGIN_PACKAGE:
		return bndl__path_join(arena, bundle->folder, BNDL__PACKAGE_FILE);
	case BNDL_ORIGIN_PLUGIN:
		return bundle->content;
	case BNDL_ORIGIN_SKILLS:
		return bundle->folder;
	default:
		return bndl__path_join(arena, bundle->folder, BNDL__MANIFEST_NAME);
	}
}

/* Accepts NULL. */
static void add_plugin(bndl_report *report, const bndl__project *project, bndl__plugins *plugins,
		       bndl_bundle *bundle)
{
	if (bundle)
		BNDL__ADD_COPY(
			&report->arena, plugins, bundle,
			bndl__display_path(project->folder, identity_file(&report->arena, bundle)),
			"");
}

/* A folder with both a plugin.json and a package.json may be read as a plugin. To build it in place
 * is to generate the first from the second, so it is then read as a package. */
static void prefer_package(bndl_report *report, const bndl__project *project, bndl__plugin *plugin)
{
	bndl_bundle *package = plugin->bundle->identity.origin == BNDL_ORIGIN_PLUGIN ?
				       bndl__package_at(report, project, plugin->bundle->folder) :
				       NULL;

	if (!package)
		return;
	plugin->bundle = package;
	plugin->source_file =
		bndl__display_path(project->folder, identity_file(&report->arena, package));
}

/* Gives each of several plugins a folder, which is named after it. */
static void assign_folders(bndl_report *report, const bndl__plugins *plugins)
{
	bndl__map taken = { 0 };

	BNDL__FOR (plugin, plugins) {
		const char *name = bndl__plugin_name(&report->arena, plugin->bundle);
		const bndl__plugin *earlier = bndl__map_claim(&report->arena, &taken, name, plugin);

		plugin->folder = bndl__path_join(&report->arena, "plugins", name);
		if (earlier)
			bndl__error(report, BNDL_INVALID, "plugin-name-taken", plugin->source_file,
				    "its plugin would be called %s, as that of %s is", name,
				    earlier->source_file)
				->hint = "name each source once, or rename one of them";
	}
}

bndl__plugins bndl__find_plugins(bndl_report *report, const bndl__project *project,
				 const bndl_plugin_build_options *options)
{
	bndl__list more = bndl__read_strings(report, options->sources, options->source_count);
	bndl__list chosen = bndl__read_strings(report, options->plugins, options->plugin_count);
	bndl__list names = { 0 };
	bndl__plugins plugins = { 0 };

	bndl__list_add(&report->arena, &names,
		       options->source || more.count ? options->source : ".");
	bndl__list_extend(&report->arena, &names, &more);
	if (chosen.count && names.count > 1)
		bndl__error(report, BNDL_MISUSE, "usage", NULL,
			    "plugins can be chosen from one marketplace only")
			->hint = "name that marketplace alone, or name the plugins' own folders";
	if (bndl__failed_since(report, 0))
		return plugins;

	bndl__list local = bndl__discover_local(report, project);

	BNDL__EACH (const char, name, &names) {
		if (!chosen.count)
			add_plugin(report, project, &plugins,
				   find_bundle(report, project, &local, name, NULL));
		BNDL__EACH (const char, plugin, &chosen)
			add_plugin(report, project, &plugins,
				   find_bundle(report, project, &local, name, plugin));
	}
	if (plugins.count == 1 && !options->out && !chosen.count)
		prefer_package(report, project, bndl__list_at(&plugins.any, 0));
	if (plugins.count > 1)
		assign_folders(report, &plugins);
	return plugins;
}

bool bndl__load_plugins(bndl__session *session, const bndl__plugins *plugins, bool in_place)
{
	bndl_report *report = session->report;
	bndl__list bundles = { 0 };

	BNDL__FOR (plugin, plugins) {
		bndl_bundle *bundle = plugin->bundle;

		/* Half a plugin must not be shipped, so a fault is an error whoever wrote it. */
		bundle->is_strict = true;
		/* The client also loads files that no text refers to: a plugin's bin/, or the
		 * output styles that a package's plugin.json names. */
		bundle->wants_tree = bundle->identity.origin == BNDL_ORIGIN_PLUGIN ||
				     (!in_place && bundle->unsupported.count);
		if (!bundle->invalid)
			bndl__check_plugin_identity(report, bundle, plugin->source_file);
		bndl__list_add(&report->arena, &bundles, bundle);
	}
	bndl__load_bundles(report, session->project.context, &bundles, BNDL__CONTENT);
	BNDL__FOR (plugin, plugins)
		bndl__report_include(report, &plugin->bundle->findings, false);
	return !bndl__failed_since(report, 0);
}

/* Loads a JSON file, if there is one, through no link that leaves the folder. */
static void load_below(bndl__json_file *file, bndl_report *report, const bndl__project *project,
		       const char *folder, const char *path)
{
	bndl__walk walk = { .fence = folder,
			    .display_path = bndl__display_path(project->folder, folder) };
	const bndl__found top = bndl__walk_start(folder);
	const bndl__found *found = bndl__walk_find(report, &walk, &top, path);

	*file = (bndl__json_file){ 0 };
	if (found)
		bndl__load_found_json(file, report, &walk, found, BNDL__MAX_JSON_SIZE, NULL);
}

/* Adds what only a plugin can have, such as language servers, where its marketplace declares that.
 */
static void add_entry_keys(json_t *keys, bndl_report *report, const bndl__project *project,
			   const bndl_bundle *bundle)
{
	const char *selection = bndl__list_at(&bundle->identity.selection, 0);
	bndl__json_file file;

	if (!selection || !bundle->unsupported.count)
		return;
	load_below(&file, report, project, bundle->folder, BNDL__PLUGIN_MARKETPLACE);

	const json_t *entries = json_object_get(file.root, "plugins");

	for (size_t i = 0; i < json_array_size(entries); i++) {
		const json_t *entry = json_array_get(entries, i);

		if (!bndl__equal(bndl__json_peek_string(entry, "name"),
				 selection + strlen(BNDL__PLUGIN_SELECTION)))
			continue;
		BNDL__EACH (const bndl__pair, feature, &bundle->unsupported) {
			json_t *value = json_object_get(entry, feature->name);

			if (value && !json_object_get(keys, feature->name))
				report->arena.failed |=
					json_object_set(keys, feature->name, value) != 0;
		}
	}
	bndl__json_close(&file);
}

json_t *bndl__original_manifest(bndl_report *report, const bndl__project *project,
				const bndl_bundle *bundle)
{
	bndl_origin origin = bundle->identity.origin;
	bndl__json_file file;

	if (origin != BNDL_ORIGIN_PACKAGE && origin != BNDL_ORIGIN_PLUGIN)
		return NULL;
	load_below(&file, report, project, bundle->content, BNDL__PLUGIN_MANIFEST);

	json_t *keys = json_is_object(file.root) ? json_incref(file.root) : json_object();

	bndl__json_close(&file);
	report->arena.failed |= !keys;
	add_entry_keys(keys, report, project, bundle);
	return keys;
}

static void add_source_file(bndl__arena *arena, bndl__list *files, const bndl_bundle *bundle,
			    bndl_kind kind, bndl__file *file)
{
	const bndl_artifact artifact = { kind,   file->path, file->path,
					 bundle, file,       .owner = &bundle->identity };

	bndl__list_add_copy(arena, files, &artifact, sizeof(artifact));
}

/* The files that make up the bundle's plugin, each as an artifact that is named by its path. A file
 * may be listed twice. */
static bndl__list source_files(bndl__arena *arena, const bndl_bundle *bundle)
{
	bndl__list files = { 0 };

	BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts) {
		bool is_policy = artifact->kind == BNDL_KIND_HOOK &&
				 bndl__equal(artifact->file->path, BNDL__POLICY_PATH);

		if (artifact->kind != BNDL_KIND_RULE && !is_policy)
			add_source_file(arena, &files, bundle, artifact->kind, artifact->file);
		BNDL__EACH (const bndl__support_file, support, &artifact->support)
			add_source_file(arena, &files, bundle, artifact->kind, support->file);
	}
	BNDL__EACH (bndl__file, file, &bundle->tree)
		add_source_file(arena, &files, bundle, BNDL_KIND_HOOK, file);
	return files;
}

/* A package has room for a plugin, such as dist/plugin, in any folder that holds none of its files.
 */
static bool lies_in_source(bndl__arena *arena, const bndl_bundle *bundle, const char *folder)
{
	const char *below = bndl__path_below(bundle->folder, folder);

	if (!below || bundle->identity.origin != BNDL_ORIGIN_PACKAGE)
		return below;
	for (bndl_kind kind = BNDL_KIND_AGENT; kind <= BNDL_KIND_HOOK; kind++)
		if (bndl__path_below(bndl__kind_plural(kind), below))
			return true;

	bndl__list files = source_files(arena, bundle);

	BNDL__EACH (const bndl_artifact, source, &files)
		if (bndl__path_below(folder, source->file->location))
			return true;
	return !*below;
}

void bndl__protect_source(bndl__session *session, const bndl_bundle *bundle)
{
	if (lies_in_source(&session->report->arena, bundle, session->workspace.folder))
		bndl__error(session->report, BNDL_REFUSED, "into-source", session->display_path,
			    "the plugin cannot be built among its own sources")
			->hint = "give --out a folder of its own, such as dist/plugin";
	bndl__workspace_guard(&session->workspace, bundle->folder);
}

static void digest_source_files(bndl__session *session, const bndl__list *sources)
{
	bndl_report *report = session->report;
	bndl__list files = { 0 };

	BNDL__EACH (const bndl_artifact, source, sources)
		bndl__list_add(&report->arena, &files, source->file);
	bndl__digest_files(session, &files);
	BNDL__EACH (const bndl__file, file, &files)
		if (!file->digested && !bndl__halted(report))
			bndl__fail_os(report, BNDL__OS_DENIED,
				      bndl__display_path(session->project.folder, file->location),
				      "cannot read");
}

void bndl__record_source_files(bndl__generated *folder, const bndl__plugin *plugin)
{
	bndl__session *session = folder->driver.session;
	bndl__arena *arena = &session->report->arena;
	bndl__list files = source_files(arena, plugin->bundle);
	bndl__map seen = { 0 };

	/* What the plugin takes from package.json is in plugin.json. The rest, such as its scripts,
	 * may change without a new build. */
	bndl__map_put(arena, &seen, BNDL__PACKAGE_FILE, plugin);
	BNDL__EACH (const bndl__output, output, &plugin->rendering.outputs)
		bndl__map_put(arena, &seen, output->path, output);
	BNDL__EACH (const bndl_artifact, source, &files) {
		if (bndl__path_below(BNDL__PLUGIN_FOLDER, source->name) ||
		    bndl__map_claim(arena, &seen, source->name, source))
			continue;
		bndl__list_add(arena, &folder->artifacts, source);
		bndl__workspace_guard(&session->workspace, source->file->location);
	}
	digest_source_files(session, &folder->artifacts);
}
