/* Reading a project's settings from aiwg.config. */
#include "project/project.h"

#include "base/limits.h"
#include "base/map.h"
#include "base/path.h"
#include "base/str.h"
#include "format/json/schema.h"
#include "project/config_merge.h"

static const bndl__shape paths_shape = { BNDL__ARRAY, .items = &bndl__filled_shape };
static const bndl__member settings_members[] = {
	{ "upstream", &bndl__filled_shape },     { "corpora", &paths_shape },
	{ "enableHooks", &bndl__strings_shape }, { "sources", &bndl__sources_shape },
	{ "disabled", &bndl__strings_shape },    { NULL },
};
static const bndl__shape settings_shape = { BNDL__OBJECT, .members = settings_members };
const bndl__shape bndl__config_shape =
	BNDL__OPEN_OBJECT({ "providers", &bndl__strings_shape }, { "bundlelife", &settings_shape });

/* False if the folder has no config. */
static bool read_config_in(bndl_report *report, bndl__project *project, const char *folder)
{
	const char *location = bndl__path_join(&report->arena, folder, "aiwg.config");
	const char *display_path = bndl__display_path(project->folder, location);
	static const char *const streamed[] = { "installed", NULL };
	bndl__reading reading = BNDL__READ_FAILED;
	size_t mark = report->diagnostics.count;

	if (bndl__may_read(report, &project->trust, folder, "a link") &&
	    bndl__may_read(report, &project->trust, location, "a link"))
		reading = bndl__json_load_except(&project->config, report, location, display_path,
						 BNDL__MAX_JSON_SIZE, streamed);
	else
		project->config_is_refused = true;
	if (reading == BNDL__READ_FAILED)
		bndl__heal_config(report, project, mark);
	if (reading != BNDL__READ_ABSENT || !project->config_location)
		project->config_location = location;
	return reading != BNDL__READ_ABSENT;
}

void bndl__check_config(bndl__json_file *config)
{
	/* A teammate's later release may know more settings than this one. */
	bndl__check_loosely(config, NULL, config->root, &bndl__config_shape);
}

static void read_config(bndl_report *report, bndl__project *project)
{
	const char *own = bndl__path_join(&report->arena, project->folder, ".aiwg");
	bndl__json_file *config = &project->config;

	/* The refusal of a linked .aiwg has been reported once already. */
	if (project->root_is_refused && bndl__equal(own, project->root) &&
	    !project->trust.is_lenient) {
		project->config_is_refused = true;
		return;
	}
	if (!read_config_in(report, project, own) && !bndl__equal(own, project->root) &&
	    !project->root_is_refused)
		read_config_in(report, project, project->root);
	if (!config->root)
		return;
	bndl__check_config(config);
	if (!json_is_object(config->root))
		bndl__json_close(config);
}

const char *bndl__config_spelling(const json_t *object, const char *key)
{
	static const char *const spellings[][2] = { { "projectLocal", "project_local" },
						    { "searchPaths", "search_paths" } };

	for (size_t i = 0; i < BNDL__COUNT(spellings); i++)
		if (bndl__equal(key, spellings[i][0]) && !json_object_get(object, key) &&
		    json_object_get(object, spellings[i][1]))
			return spellings[i][1];
	return key;
}

static bndl__list read_search_paths(bndl__json_file *config, bndl__arena *arena)
{
	const char *outer = bndl__config_spelling(config->root, "projectLocal");
	const json_t *section = json_object_get(config->root, outer);
	const char *inner = bndl__config_spelling(section, "searchPaths");
	const json_t *value = json_object_get(section, inner);
	bndl__list paths = bndl__json_get_strings(arena, section, inner);

	if (value && (!json_is_array(value) || paths.count < json_array_size(value)))
		bndl__json_finding(config, BNDL__MEMBER(BNDL__MEMBER(NULL, outer), inner),
				   BNDL_SEVERITY_WARNING, "field-type",
				   "must be an array of strings; anything else is ignored");
	return paths;
}

void bndl__check_config_text(bndl__json_file *config)
{
	bndl__check_config(config);
	read_search_paths(config, &config->report->arena);
}

static void add_root(bndl__arena *arena, bndl__project *project, bndl__map *seen, const char *path,
		     bool personal)
{
	const bndl__search_root root = {
		bndl__expand_path(arena, project->context, project->folder, path), personal
	};

	if (*path && !bndl__map_claim(arena, seen, root.folder, root.folder))
		bndl__list_add(arena, &project->search_roots,
			       bndl__clone(arena, &root, sizeof(root)));
}

static void read_roots(bndl_report *report, bndl__project *project)
{
	bndl__arena *arena = &report->arena;
	const char *variable = bndl__getenv(arena, project->context, "AIWG_PROJECT_LOCAL_PATHS");
	bndl__list configured = read_search_paths(&project->config, arena);
	bndl__list personal =
		bndl__split(arena, variable && !project->context->user ? variable : "", ":");
	bndl__map seen = { 0 };

	if (!project->root_is_refused)
		add_root(arena, project, &seen, project->root, false);
	BNDL__EACH (const char, path, &configured) {
		const char *trimmed = bndl__trim(arena, path);

		add_root(arena, project, &seen, trimmed, bndl__path_below("~", trimmed) != NULL);
	}
	BNDL__EACH (const char, path, &personal)
		add_root(arena, project, &seen, bndl__variable_path(report, project, path), true);
}

static void read_settings(bndl_report *report, bndl__project *project)
{
	bndl__arena *arena = &report->arena;
	const bndl_context *context = project->context;
	const json_t *settings = json_object_get(project->config.root, "bundlelife");
	bndl__list corpora = bndl__json_get_strings(arena, settings, "corpora");
	const char *variable = bndl__getenv(arena, context, "AIWG_ROOT");
	const char *upstream = bndl__json_get_string(arena, settings, "upstream");

	project->providers = bndl__json_get_strings(arena, project->config.root, "providers");
	if (!project->providers.count)
		bndl__list_add(arena, &project->providers, "claude");
	project->enabled_hooks = bndl__json_get_strings(arena, settings, "enableHooks");
	project->choices = bndl__read_choices(arena, &project->config);
	BNDL__EACH (const char, corpus, &corpora)
		bndl__list_add(arena, &project->corpora,
			       bndl__expand_path(arena, context, project->folder, corpus));
	if (context->upstream) {
		project->upstream = bndl__copy(arena, context->upstream);
		bndl__trust_add(&project->trust, report, project->upstream);
	} else if (variable) {
		project->upstream = bndl__variable_path(report, project, variable);
	} else if (upstream) {
		project->upstream = bndl__expand_path(arena, context, project->folder, upstream);
	}
}

bool bndl__project_begin(bndl__project *project, bndl_report *report, const bndl_context *context,
			 const char *folder)
{
	*project = (bndl__project){ .context = context, .folder = folder };
	if (!folder || !bndl__trust_open(&project->trust, report, context, folder))
		return false;
	project->context = project->trust.context;
	return true;
}

bool bndl__project_read(bndl__project *project, bndl_report *report)
{
	size_t mark = report->diagnostics.count;

	bndl__find_artifact_root(report, project);
	read_config(report, project);
	read_roots(report, project);
	read_settings(report, project);
	return !bndl__failed_since(report, mark);
}

bool bndl__project_open(bndl__project *project, bndl_report *report, const bndl_context *context,
			const char *folder)
{
	return bndl__project_begin(project, report, context, folder) &&
	       bndl__project_read(project, report);
}

void bndl__project_close(bndl__project *project)
{
	bndl__json_close(&project->config);
}
