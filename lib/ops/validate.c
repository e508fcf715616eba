#include "ops/validate.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "os/input.h"
#include "source/catalog/validate.h"
#include "source/discover.h"
#include "source/hidden_text.h"
#include "source/hooks.h"
#include "source/layout.h"
#include "source/lint.h"
#include "source/load.h"
#include "source/manifest.h"
#include "source/plugin_hooks.h"
#include "source/servers.h"
#include "source/windows_names.h"

typedef enum format { MANIFEST, POLICY, HOOKS, SERVERS, AIR_MANIFEST, MARKDOWN, UNKNOWN } format;

static const size_t size_limits[] = {
	[MANIFEST] = BNDL__MAX_MANIFEST_SIZE, [POLICY] = BNDL__MAX_JSON_SIZE,
	[HOOKS] = BNDL__MAX_JSON_SIZE,        [SERVERS] = BNDL__MAX_JSON_SIZE,
	[AIR_MANIFEST] = BNDL__MAX_JSON_SIZE, [MARKDOWN] = BNDL__MAX_MARKDOWN_SIZE,
};

/* UNKNOWN comes with an error. */
static format format_of(bndl_report *report, const char *display_path)
{
	static const char *const names[] = { BNDL__MANIFEST_NAME, "policy.json", "hooks.json",
					     BNDL__SERVERS_NAME, NULL };
	const char *name = bndl__path_name(display_path);
	int index = bndl__index_of(names, name);

	if (bndl__ends_with(bndl__concat(&report->arena, "/", display_path, ""),
			    "/" BNDL__AIR_MANIFEST))
		return AIR_MANIFEST;
	if (index >= 0 || bndl__is_markdown(name))
		return index >= 0 ? (format)index : MARKDOWN;
	bndl__error(report, BNDL_INVALID, "unknown-format", display_path,
		    "the name does not say what kind of file this is")
		->hint =
		"name a folder, manifest.json, policy.json, hooks.json, .mcp.json, " BNDL__AIR_MANIFEST
		" or a .md file";
	return UNKNOWN;
}

/* A policy's scripts are looked for only with a walk of the folder that holds its hooks/. */
static void check_json(bndl__json_file *file, format kind, bndl__walk *walk)
{
	bndl__list files;

	if (kind == MANIFEST) {
		bndl__check_shape(file, NULL, file->root, &bndl__manifest_shape);
	} else if (kind == AIR_MANIFEST) {
		bndl__check_loosely(file, NULL, file->root, &bndl__air_manifest_shape);
	} else if (kind == HOOKS) {
		bndl__read_hooks_file(file);
	} else if (kind == SERVERS) {
		bndl__read_servers(file);
	} else if (bndl__read_policy(file).count && walk) {
		const bndl__found top = bndl__walk_start(walk->fence);

		bndl__gather_hook_files(file, walk, &top, &files);
	}
}

/* Tells a skill by its name, and another artifact by a folder above it. False if neither does. */
static bool guess_kind(bndl__arena *arena, const char *path, bndl_kind *kind)
{
	const bndl__list parts = bndl__split(arena, path, "/");

	*kind = BNDL_KIND_SKILL;
	if (bndl__equal(bndl__path_name(path), BNDL__SKILL_NAME))
		return true;
	for (size_t i = parts.count; i; i--)
		for (*kind = BNDL_KIND_AGENT; *kind <= BNDL_KIND_RULE; ++*kind)
			if (bndl__equal(parts.items[i - 1], bndl__kind_plural(*kind)))
				return *kind != BNDL_KIND_SKILL;
	return false;
}

static void check_markdown(bndl_report *report, const char *display_path, const char *text,
			   size_t length)
{
	bndl_artifact artifact = { .name = display_path };
	bool is_artifact = guess_kind(&report->arena, display_path, &artifact.kind);

	if (bndl__read_artifact(report, &artifact, display_path, text, length) && is_artifact)
		bndl__lint_artifact(report, &artifact, display_path);
}

static void check_text(bndl_report *report, format kind, const char *display_path, const char *text,
		       size_t length, bndl__walk *walk)
{
	bndl__json_file file = { 0 };
	size_t limit = size_limits[kind];

	if (kind == MARKDOWN && bndl__check_text(report, display_path, text, length, limit))
		check_markdown(report, display_path, text, length);
	else if (kind != MARKDOWN &&
		 (kind == SERVERS ? bndl__json_parse_loosely : bndl__json_parse)(
			 &file, report, display_path, text, length, limit))
		check_json(&file, kind, walk);
	bndl__json_close(&file);
	if (length <= limit)
		bndl__check_hidden_text(report, display_path, text, length);
}

/* False if there is no such file. */
static bool check_file(bndl_report *report, const bndl__project *project, const char *location)
{
	bndl__arena *arena = &report->arena;
	const char *display_path = bndl__display_path(project->folder, location);
	const char *folder = bndl__path_parent(arena, location);
	format kind = format_of(report, display_path);
	bndl__walk walk = { .fence = bndl__path_parent(arena, folder) };
	bool in_hooks = bndl__equal(bndl__path_name(folder), "hooks");

	if (kind == UNKNOWN)
		return true;

	bndl__buffer text = bndl__buffer_new(arena);
	bndl__reading reading =
		bndl__read_text(report, location, display_path, size_limits[kind], &text, NULL);

	walk.display_path = bndl__display_path(project->folder, walk.fence);
	if (reading == BNDL__READ_OK)
		check_text(report, kind, display_path, text.data, text.length,
			   in_hooks ? &walk : NULL);
	bndl__buffer_free(&text);
	return reading != BNDL__READ_ABSENT;
}

static void check_bundles(bndl_report *report, const bndl_context *context,
			  const bndl__list *bundles)
{
	/* A faulty manifest must not hide what else is wrong. */
	BNDL__EACH (bndl_bundle, bundle, bundles) {
		bundle->invalid = false;
		bundle->is_strict = true;
	}
	bndl__load_bundles(report, context, bundles, BNDL__CONTENT);
	if (bndl__halted(report))
		return;
	BNDL__EACH (bndl_bundle, bundle, bundles) {
		bndl__lint_bundle(report, bundle);
		bndl__check_bundle_text(report, context, bundle);
		bndl__check_windows_names(report, bundle);
	}
	BNDL__EACH (const bndl_bundle, bundle, bundles)
		bndl__report_include(report, &bundle->findings, false);
}

/* Discovery alone knows of a clash of ids, and that a bundle is a link. */
static bndl_bundle *discovered_at(const bndl__list *local, const char *real,
				  const char *display_path)
{
	BNDL__EACH (bndl_bundle, bundle, local)
		if (bndl__equal(bundle->identity.display_path, display_path))
			return bundle;
	BNDL__EACH (bndl_bundle, bundle, local)
		if (bndl__equal(bundle->folder, real))
			return bundle;
	return NULL;
}

typedef struct selection {
	const bndl__project *project;
	bndl__list local;
	bndl__list bundles; /* those that the paths name */
	bndl__map seen;
} selection;

static void choose(bndl__arena *arena, selection *chosen, const bndl_bundle *bundle)
{
	const char *key = bndl__concat(arena, bundle->folder, "//",
				       bndl__join(arena, &bundle->identity.selection, " "));

	if (!bndl__map_claim(arena, &chosen->seen, key, bundle))
		bndl__list_add(arena, &chosen->bundles, bundle);
}

/* Whether the folder lies inside one of the project's bundles. */
static bool is_part_of_bundle(const selection *chosen, const char *real)
{
	BNDL__EACH (const bndl_bundle, bundle, &chosen->local)
		if (bndl__path_below(bundle->folder, real))
			return true;
	return false;
}

static void check_folder(bndl_report *report, selection *chosen, const char *real,
			 const char *display_path)
{
	const bndl_bundle *discovered = discovered_at(&chosen->local, real, display_path);

	if (discovered) {
		choose(&report->arena, chosen, discovered);
		return;
	}

	/* Such a skill may refer to the rest of its bundle, so it is no source by itself. */
	if (is_part_of_bundle(chosen, real) &&
	    check_file(report, chosen->project,
		       bndl__path_join(&report->arena, real, BNDL__SKILL_NAME)))
		return;

	bndl__list bundles = bndl__sources_at(report, chosen->project, real);

	BNDL__EACH (const bndl_bundle, bundle, &bundles)
		choose(&report->arena, chosen, bundle);
}

static void check_path(bndl_report *report, selection *chosen, const char *given)
{
	bndl__arena *arena = &report->arena;
	const bndl__project *project = chosen->project;
	const char *path = bndl__path_resolve(arena, project->context->folder, given);
	const char *display_path = bndl__display_path(project->folder, path);
	const char *real = NULL;
	bndl__file_stat stat;
	int error = bndl__input_stat_target(report, path, &stat);
	bool is_folder = bndl__is_folder(&stat);

	/* A file keeps its own name, which says what it is, even if that is a link. */
	if (!error)
		error = bndl__input_real_path(
			report, is_folder ? path : bndl__path_parent(arena, path), &real);
	if (!error && is_folder)
		check_folder(report, chosen, real, display_path);
	else if (!error &&
		 !check_file(report, project, bndl__path_join(arena, real, bndl__path_name(path))))
		error = BNDL__OS_ABSENT;
	if (bndl__is_absent(error))
		bndl__error(report, BNDL_NOT_FOUND, "not-found", display_path,
			    "no such file or folder")
			->hint = "check the path; bundlectl list shows where the bundles are";
	else if (error)
		bndl__fail_os(report, error, display_path, "cannot read");
}

static void check_project(bndl_report *report, const bndl__project *project,
			  const bndl__list *paths)
{
	size_t mark = report->diagnostics.count;
	selection chosen = { project, bndl__discover_local(report, project) };
	bndl__list elsewhere = { 0 };

	if (paths->count)
		bndl__report_divert(report, mark, &elsewhere);
	else if (!chosen.local.count && !bndl__halted(report))
		bndl__note(report, "no-bundles", NULL, "the project has no bundles")->hint =
			"make one with bundlectl new-bundle NAME";
	BNDL__EACH (const char, path, paths)
		check_path(report, &chosen, path);
	check_bundles(report, project->context, paths->count ? &chosen.bundles : &chosen.local);
}

void bndl__validate_paths(bndl_report *report, const bndl_context *context, const bndl__list *paths)
{
	bndl__project project = { 0 };

	/* A fault in the config does not hide those of the bundles that can still be found. */
	bndl__project_open(&project, report, context, bndl__project_find(report, context));
	if (project.root && !bndl__halted(report))
		check_project(report, &project, paths);
	bndl__project_close(&project);
}

void bndl__validate_text(bndl_report *report, const char *path, const char *text, size_t length)
{
	format kind = format_of(report, path);

	if (kind != UNKNOWN)
		check_text(report, kind, path, text, length, NULL);
}
