#include "source/plugin/validate.h"

#include "base/path.h"
#include "base/str.h"
#include "model/bundle.h"
#include "os/input.h"
#include "source/hooks.h"
#include "source/plugin/check.h"
#include "source/servers.h"

static void warn_of_context_files(const bndl__inspection *plugin)
{
	bndl__list dirents = { 0 };
	int error =
		bndl__input_list(plugin->report, &plugin->report->arena, plugin->root, &dirents);

	if (error)
		bndl__fail_os(plugin->report, error, bndl__inspected_display_path(plugin, "."),
			      "cannot list");
	BNDL__EACH (const bndl__dirent, dirent, &dirents)
		if (bndl__is_context_file(dirent->name))
			bndl__warn(plugin->report, "plugin-context-file",
				   bndl__inspected_display_path(plugin, dirent->name),
				   "is never loaded from a plugin")
				->hint =
				"move its text into a skill, or build the plugin with --out";
}

static void check_default_folders(bndl__inspection *plugin, const char *parent)
{
	static const bndl_kind kinds[] = { BNDL_KIND_SKILL, BNDL_KIND_AGENT, BNDL_KIND_COMMAND };

	for (size_t i = 0; i < BNDL__COUNT(kinds); i++)
		bndl__check_components(plugin, kinds[i],
				       bndl__path_join(&plugin->report->arena, parent,
						       bndl__kind_plural(kinds[i])));
}

/* Checks a plugin, which may lack a manifest, and returns its version or NULL. What is wrong with
 * its Markdown and its .mcp.json weighs at most `weight`. */
static const char *check_plugin(bndl__inspection *plugin, bndl_severity weight)
{
	size_t mark = plugin->report->diagnostics.count;
	const char *version = NULL;
	bndl__json_file manifest;

	/* First, so that a file which the manifest also names is not taken for a custom one. */
	warn_of_context_files(plugin);
	check_default_folders(plugin, "");
	bndl__soften(plugin->report, mark, NULL, weight);

	bndl__file_stat stat = bndl__inspected_stat(plugin, BNDL__PLUGIN_MANIFEST, false);

	if (bndl__is_link(&stat))
		bndl__warn(plugin->report, "plugin-unread",
			   bndl__inspected_display_path(plugin, BNDL__PLUGIN_MANIFEST),
			   "is a link, so the client does not check the files that it names")
			->hint = "put the real file here";
	if (bndl__open_inspected(&manifest, plugin, BNDL__PLUGIN_MANIFEST))
		version = bndl__check_manifest(plugin, &manifest);
	bndl__json_close(&manifest);
	bndl__check_hooks_file(plugin, BNDL__WIRING_PATH);
	mark = plugin->report->diagnostics.count;
	bndl__check_servers_file(plugin, BNDL__SERVERS_NAME);
	bndl__soften(plugin->report, mark, NULL, weight);
	return version;
}

/* A plugin is checked once however often it is listed; its version is kept under its manifest. */
static const char *check_once(bndl__inspection *market, const char *path, bndl_severity weight)
{
	bndl__inspection plugin = { market->report, market->base,
				    bndl__inspected_location(market, path) };
	const char *manifest = bndl__inspected_location(&plugin, BNDL__PLUGIN_MANIFEST);
	const char *version = bndl__map_get(&market->seen, manifest);

	if (!version) {
		version = check_plugin(&plugin, weight);
		bndl__map_put(&market->report->arena, &market->seen, manifest,
			      version ? version : "");
	}
	return version;
}

/* The client reads only the manifest and hooks of a plugin that it reaches through a marketplace.
 */
const char *bndl__check_listed_plugin(bndl__inspection *market, const char *path)
{
	return check_once(market, path, BNDL_SEVERITY_NOTE);
}

/* Without a manifest, the client checks a folder of skills, or a project's own components. */
static void check_bare(bndl__inspection *folder)
{
	bndl__list skills = { 0 };
	bool has_skill = false;
	bndl__file_stat project = bndl__inspected_stat(folder, ".claude", true);
	int error = bndl__input_list(folder->report, &folder->report->arena,
				     bndl__inspected_location(folder, "skills"), &skills);

	if (error && !bndl__is_absent(error))
		bndl__fail_os(folder->report, error, bndl__inspected_display_path(folder, "skills"),
			      "cannot list");
	BNDL__EACH (const bndl__dirent, dirent, &skills) {
		const char *path =
			bndl__concat(&folder->report->arena, "skills/", dirent->name, "/SKILL.md");
		bndl__file_stat stat = bndl__inspected_stat(folder, path, false);

		if ((has_skill = bndl__exists(&stat)))
			break;
	}
	if (has_skill || bndl__is_folder(&project))
		check_default_folders(folder, has_skill ? "" : ".claude");
	else
		bndl__error(folder->report, BNDL_INVALID, "plugin-absent",
			    bndl__inspected_display_path(folder, "."),
			    "has neither " BNDL__PLUGIN_MANIFEST " nor " BNDL__PLUGIN_MARKETPLACE)
			->hint = "name the folder that holds " BNDL__PLUGIN_FOLDER
				 ", or make one with bundlectl plugin build";
}

void bndl__validate_plugin(bndl_report *report, const char *base, const char *folder)
{
	bndl__inspection top = { report, base, folder };
	bndl__file_stat stat = bndl__inspected_stat(&top, ".", true);

	if (!bndl__is_folder(&stat)) {
		bndl__error(report, bndl__exists(&stat) ? BNDL_INVALID : BNDL_NOT_FOUND,
			    "plugin-absent", bndl__inspected_display_path(&top, "."),
			    bndl__exists(&stat) ? "is not a folder" : "does not exist")
			->hint = "name the folder that holds " BNDL__PLUGIN_FOLDER;
		return;
	}

	bool is_plugin = bndl__inspected_exists(&top, BNDL__PLUGIN_MANIFEST);
	bool is_marketplace = bndl__inspected_exists(&top, BNDL__PLUGIN_MARKETPLACE);

	if (is_plugin)
		check_once(&top, ".", BNDL_SEVERITY_ERROR);
	if (is_marketplace)
		bndl__check_marketplace(&top);
	if (!is_plugin && !is_marketplace)
		check_bare(&top);
	/* The client reads the folder's hooks even if it is no plugin. */
	if (!bndl__map_get(&top.seen, bndl__inspected_location(&top, BNDL__PLUGIN_MANIFEST)))
		bndl__check_hooks_file(&top, BNDL__WIRING_PATH);
}

void bndl__validate_plugin_sources(bndl_report *report, const char *base, const char *folder)
{
	bndl__inspection plugin = { report, base, folder };
	size_t mark = report->diagnostics.count;
	bndl__list findings = { 0 };

	warn_of_context_files(&plugin);
	check_default_folders(&plugin, "");
	bndl__check_servers_file(&plugin, BNDL__SERVERS_NAME);
	bndl__soften(report, mark, NULL, BNDL_SEVERITY_WARNING);
	bndl__report_divert(report, mark, &findings);
	BNDL__EACH (const bndl_diagnostic, finding, &findings)
		if (finding->severity == BNDL_SEVERITY_WARNING)
			bndl__list_add(&report->arena, &report->diagnostics, finding);
}
