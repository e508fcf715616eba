#include "ops/validate_text.h"

#include "base/limits.h"
#include "base/str.h"
#include "project/project.h"
#include "provider/reader.h"
#include "provider/server_reader.h"
#include "source/artifact.h"
#include "source/catalog/discover.h"
#include "source/catalog/validate.h"
#include "source/hidden_text.h"
#include "source/hooks.h"
#include "source/lint.h"
#include "source/load.h"
#include "source/manifest.h"
#include "source/package.h"
#include "source/plugin/identity.h"
#include "source/plugin/validate.h"
#include "source/plugin_hooks.h"
#include "source/quickref.h"
#include "source/servers.h"

#include <string.h>

/* What a path says of its file. At most one of the first three is set; none for plain Markdown. */
typedef struct format {
	const struct json_format *json;
	const bndl__server_spec *settings; /* a provider's file that holds MCP servers */
	bndl__form form;                   /* an artifact in a provider's own form */
	size_t limit;                      /* 0 if the path says nothing */
} format;

static void check_manifest(bndl__json_file *file)
{
	bndl__check_shape(file, NULL, file->root, &bndl__manifest_shape);
}

static void check_policy(bndl__json_file *file)
{
	bndl__read_policy(file);
}

static void check_servers(bndl__json_file *file)
{
	bndl__read_servers(file);
}

static void check_air_manifest(bndl__json_file *file)
{
	bndl__check_loosely(file, NULL, file->root, &bndl__air_manifest_shape);
}

static void check_claude_settings(bndl__json_file *file)
{
	json_t *events = json_object_get(file->root, "hooks");

	if (bndl__check_shape(file, NULL, file->root, &bndl__object_shape) && events)
		bndl__read_hook_events(file, BNDL__MEMBER(NULL, "hooks"), events);
}

static void report_unknown(bndl_report *report, const char *display_path)
{
	bndl__error(report, BNDL_INVALID, "unknown-format", display_path,
		    "the name does not say what kind of file this is")
		->hint =
		"name a folder, an artifact, or a file such as manifest.json or aiwg.config";
}

/* Other tools keep files of these names, with other rules, in hidden folders of their own, such as
 * .codex-plugin/ and .github/plugin/. */
static void check_plugin_file(bndl__json_file *file)
{
	bndl__arena *arena = &file->report->arena;
	const char *folder = bndl__path_parent(arena, file->display_path);
	const char *name = bndl__path_name(folder);
	bool is_foreign = (*name == '.' && bndl__ends_with(name, "-plugin")) ||
			  bndl__ends_with(folder, ".github/plugin") ||
			  bndl__ends_with(folder, ".agents/plugins");

	if (is_foreign && !bndl__equal(name, BNDL__PLUGIN_FOLDER))
		bndl__error(file->report, BNDL_INVALID, "unknown-format", file->display_path,
			    "is another tool's file, which is not read")
			->hint = "name the one in " BNDL__PLUGIN_FOLDER;
	else if (bndl__ends_with(file->display_path, "plugin.json"))
		bndl__validate_plugin_manifest(file);
	else
		bndl__validate_marketplace(file);
}

static void check_air_index(bndl__json_file *file)
{
	bndl_catalog_type type;

	if (bndl__index_type_of(&file->report->arena, file->display_path, file->root, &type))
		bndl__check_index(file, type);
	else
		report_unknown(file->report, file->display_path);
}

/* AIR's index of hooks has Claude Code's file name, but its members are entries, which are objects
 * under other names than "hooks". */
static void check_hooks(bndl__json_file *file)
{
	const char *folder = bndl__path_parent(&file->report->arena, file->display_path);
	bool has_entry = false;
	const char *key;
	json_t *value;

	json_object_foreach (file->root, key, value)
		has_entry |= json_is_object(value) && json_object_get(value, "path");
	if (has_entry && !json_object_get(file->root, "hooks") &&
	    !bndl__equal(bndl__path_name(folder), "hooks"))
		check_air_index(file);
	else
		bndl__read_hooks_file(file);
}

/* AIR's index of servers has no wrapper. */
static void check_mcp(bndl__json_file *file)
{
	if (json_object_get(file->root, "mcpServers"))
		check_servers(file);
	else
		check_air_index(file);
}

/* The first row whose ending the path has applies. */
static const struct json_format {
	const char *ending;
	void (*check)(bndl__json_file *file);
	size_t limit;
	bool is_loose;
} json_formats[] = {
	{ BNDL__MANIFEST_NAME, check_manifest, BNDL__MAX_MANIFEST_SIZE },
	{ "policy.json", check_policy, BNDL__MAX_JSON_SIZE },
	{ "hooks.json", check_hooks, BNDL__MAX_JSON_SIZE },
	{ BNDL__SERVERS_NAME, check_servers, BNDL__MAX_JSON_SIZE, true },
	{ "aiwg.config", bndl__check_config_text, BNDL__MAX_JSON_SIZE },
	{ BNDL__QUICKREF_FILE, bndl__check_quickref, BNDL__MAX_MARKDOWN_SIZE },
	{ BNDL__QUICKREF_CONFIG, bndl__check_quickref, BNDL__MAX_MARKDOWN_SIZE },
	{ "package.json", bndl__check_package, BNDL__MAX_JSON_SIZE },
	{ BNDL__AIR_MANIFEST, check_air_manifest, BNDL__MAX_JSON_SIZE },
	{ "plugin.json", check_plugin_file, BNDL__MAX_JSON_SIZE },
	{ "marketplace.json", check_plugin_file, BNDL__MAX_JSON_SIZE },
	{ ".claude/settings.json", check_claude_settings, BNDL__MAX_JSON_SIZE, true },
	{ ".claude/settings.local.json", check_claude_settings, BNDL__MAX_JSON_SIZE, true },
	{ "air.json", bndl__check_air_config, BNDL__MAX_JSON_SIZE },
	{ BNDL__HOOK_FILE, bndl__check_hook_file, BNDL__MAX_JSON_SIZE },
	{ "mcp.json", check_mcp, BNDL__MAX_JSON_SIZE },
};

/* An index may have any name, as its "$schema" can tell its type. */
static const struct json_format any_index = { ".json", check_air_index, BNDL__MAX_JSON_SIZE };

/* What a path says that is relative to a project or a bundle. */
static format format_below(bndl__arena *arena, const char *path)
{
	format found = { .settings = bndl__server_spec_at(NULL, path),
			 .limit = BNDL__MAX_JSON_SIZE };

	for (size_t i = 0; i < BNDL__COUNT(json_formats); i++)
		if (bndl__equal(path, json_formats[i].ending))
			return (format){ &json_formats[i], .limit = json_formats[i].limit };
	if (found.settings)
		return found;

	bndl__native_path native = bndl__starts_with(path, BNDL__NATIVE_FOLDER "/") ?
					   bndl__identify_native_source(arena, path) :
					   bndl__identify_output(arena, NULL, path);

	if (!native.form.provider && !strchr(path, '/'))
		native = bndl__identify_by_suffix(arena, path);
	if (!native.form.provider || bndl__is_neutral_form(&native.form))
		return (format){ 0 };
	return (format){ .form = native.form, .limit = BNDL__MAX_MARKDOWN_SIZE };
}

/* Where the project or the bundle starts is not known, so each folder is tried, from the top. */
static format format_of(bndl_report *report, const char *display_path)
{
	for (const char *rest = display_path; rest; rest = strchr(rest, '/')) {
		rest += strspn(rest, "/");

		const format found = bndl__path_is_plain(rest) ?
					     format_below(&report->arena, rest) :
					     (format){ 0 };

		if (found.limit)
			return found;
	}
	if (bndl__is_markdown(bndl__path_name(display_path)))
		return (format){ .limit = BNDL__MAX_MARKDOWN_SIZE };
	if (bndl__ends_with(display_path, any_index.ending))
		return (format){ &any_index, .limit = any_index.limit };
	report_unknown(report, display_path);
	return (format){ 0 };
}

size_t bndl__size_limit_of(bndl_report *report, const char *display_path)
{
	return format_of(report, display_path).limit;
}

static void check_json(bndl_report *report, const struct json_format *json,
		       const char *display_path, const char *text, size_t length, bndl__walk *walk)
{
	bndl__json_file file = { 0 };
	bndl__list scripts;
	bool parsed = (json->is_loose ? bndl__json_parse_loosely : bndl__json_parse)(
		&file, report, display_path, text, length, json->limit);

	if (parsed && (!walk || json->check != check_policy)) {
		json->check(&file);
	} else if (parsed && bndl__read_policy(&file).count) {
		const bndl__found top = bndl__walk_start(walk->fence);

		bndl__gather_hook_files(&file, walk, &top, &scripts);
	}
	bndl__json_close(&file);
}

static void check_settings(bndl_report *report, const bndl__server_spec *spec,
			   const char *display_path, const char *text, size_t length)
{
	bndl__list servers = { 0 };

	bndl__read_server_settings(report, spec, display_path, text, length, &servers);
	BNDL__EACH (const bndl__named_server, server, &servers)
		if (!server->server)
			bndl__warn(report, "server-unreadable", display_path, "the server %s %s",
				   server->name, server->problem)
				->hint = "correct the entry";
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

void bndl__validate_text(bndl_report *report, const char *display_path, const char *text,
			 size_t length, bndl__walk *walk)
{
	const format kind = format_of(report, display_path);
	bndl__neutral neutral;

	if (!kind.limit || !bndl__check_text(report, display_path, text, length, kind.limit))
		return;
	if (kind.json)
		check_json(report, kind.json, display_path, text, length, walk);
	else if (kind.settings)
		check_settings(report, kind.settings, display_path, text, length);
	else if (kind.form.provider)
		bndl__read_form(report, &kind.form, display_path, text, length, &neutral);
	else
		check_markdown(report, display_path, text, length);
	bndl__check_hidden_text(report, display_path, text, length);
}
