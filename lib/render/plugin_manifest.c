#include "render/plugin_manifest.h"

#include "base/str.h"
#include "format/json/js_value.h"
#include "format/json/rewrite.h"
#include "format/json/schema.h"
#include "format/json/writer.h"
#include "source/plugin/identity.h"

#include <string.h>

const char *bndl__plugin_name(bndl__arena *arena, const bndl_bundle *bundle)
{
	return bndl__slug(arena, bundle->identity.id);
}

static void set_field_and_hint(bndl_diagnostic *finding, const char *field, const char *hint)
{
	finding->field = field;
	finding->hint = hint;
}

static bool is_blank(const char *text)
{
	return !text || !*text;
}

void bndl__check_plugin_identity(bndl_report *report, const bndl_bundle *bundle,
				 const char *display_path)
{
	const char *name = bndl__plugin_name(&report->arena, bundle);
	bndl__name_standing standing = bndl__plugin_name_standing(&report->arena, name);
	bool is_package = bundle->identity.origin == BNDL_ORIGIN_PACKAGE;
	bool is_plugin = bundle->identity.origin == BNDL_ORIGIN_PLUGIN;
	const char *field = is_package || is_plugin ? "name" : "id";
	const char *rename = is_package ?
				     "choose another with \"bundlelife\": { \"name\": \"...\" }" :
				     "choose one without \"claude\" or \"anthropic\"";

	if (standing == BNDL__NAME_RESERVED || !*name)
		set_field_and_hint(bndl__error(report, BNDL_INVALID, "plugin-name-reserved",
					       display_path,
					       "Claude Code reserves the plugin name \"%s\"", name),
				   field, rename);
	else if (standing == BNDL__NAME_SUGGESTIVE)
		set_field_and_hint(
			bndl__warn(report, "plugin-name-reserved", display_path,
				   "the plugin name \"%s\" reads as one of Anthropic's own", name),
			field, rename);
	if (is_blank(bundle->identity.version) &&
	    bndl__origin_of(&bundle->identity)->withholds_faults && !is_package)
		set_field_and_hint(
			bndl__warn(report, "plugin-incomplete", display_path,
				   "without a version the plugin fails a strict validation"),
			"version", "add one to " BNDL__PLUGIN_MANIFEST);
	else if (is_blank(bundle->identity.version))
		set_field_and_hint(
			bndl__error(
				report, BNDL_INVALID, "plugin-incomplete", display_path,
				"a plugin needs a version, as users get updates only when it changes"),
			"version", "add \"version\": \"1.0.0\"");
	if (is_blank(bundle->identity.description))
		set_field_and_hint(
			bndl__warn(report, "plugin-incomplete", display_path,
				   "without a description the plugin fails a strict validation"),
			"description", "say in a sentence what it does");
	if (!bndl__person_parse(&report->arena, bundle->author).name)
		set_field_and_hint(
			bndl__warn(report, "plugin-incomplete", display_path,
				   "without an author the plugin fails a strict validation"),
			"author", "add \"author\": \"Name <email> (url)\"");
}

static void write_unless_blank(bndl__json_writer *json, const char *key, const char *text)
{
	bndl__json_string(json, key, is_blank(text) ? NULL : text);
}

static void write_person(bndl__json_writer *json, const char *key, const bndl__person *person)
{
	if (!person->name)
		return;
	bndl__json_open_object(json, key);
	bndl__json_string(json, "name", person->name);
	bndl__json_string(json, "email", person->email);
	bndl__json_string(json, "url", person->url);
	bndl__json_close_object(json);
}

/* "./commands/P/" if every command is below that one folder, so that P is no part of what users
 * type; else NULL, for the client's own discovery. */
static const char *commands_path(bndl__arena *arena, const bndl__list *artifacts)
{
	const char *first = NULL;
	size_t length = 0;

	BNDL__EACH (const bndl_artifact, command, artifacts) {
		if (command->kind != BNDL_KIND_COMMAND)
			continue;
		if (!first) {
			first = command->name;
			length = strcspn(first, "/");
		}
		if (!first[length] || strncmp(command->name, first, length + 1) != 0)
			return NULL;
	}
	return first ? bndl__format(arena, "./commands/%.*s/", (int)length, first) : NULL;
}

/* Writes the original's keys that are not derived. Those that say where its components are do not
 * count, as the built plugin has them all in the default places. */
static void write_kept_keys(bndl__json_writer *json, json_t *original, const bndl__list *derived)
{
	static const char *const components[] = { "commands", "agents",     "skills",
						  "hooks",    "mcpServers", NULL };
	const char *key;
	json_t *value;

	json_object_foreach (original, key, value)
		if (!bndl__list_has_string(derived, key) && bndl__index_of(components, key) < 0)
			bndl__json_js_value(json, key, value);
}

typedef struct manifest_writer {
	bndl__json_writer json;
	bndl__arena *arena;
	bndl__list keys; /* those written so far */
} manifest_writer;

static void write_key(manifest_writer *manifest, const char *key, const char *text)
{
	if (is_blank(text))
		return;
	bndl__json_string(&manifest->json, key, text);
	bndl__list_add(manifest->arena, &manifest->keys, key);
}

void bndl__put_plugin_manifest(bndl__writer *writer, bool has_skills, json_t *original)
{
	const bndl_bundle *bundle = writer->rendering->bundle;
	bndl__arena *arena = writer->scratch;
	manifest_writer manifest = { { .out = &writer->head }, arena };
	bndl__json_writer *json = &manifest.json;
	bndl__person author = bndl__person_parse(arena, bundle->author);
	const char *name = bndl__plugin_name(arena, bundle);
	const char *repository = bndl__repository_url(arena, bundle->repository);
	bool has_homepage = bundle->homepage && bndl__is_url(bundle->homepage);

	bndl__json_open_object(json, NULL);
	write_key(&manifest, "name", name);
	write_key(&manifest, "displayName",
		  bndl__equal(bundle->identity.name, name) ? NULL : bundle->identity.name);
	write_key(&manifest, "version", bundle->identity.version);
	write_key(&manifest, "description", bundle->identity.description);
	write_person(json, "author", &author);
	bndl__list_add(arena, &manifest.keys, author.name ? "author" : NULL);
	write_key(&manifest, "homepage", has_homepage ? bundle->homepage : repository);
	write_key(&manifest, "repository", repository);
	write_key(&manifest, "license", bundle->license);
	if (bundle->identity.keywords.count) {
		bndl__json_strings(json, "keywords", &bundle->identity.keywords);
		bndl__list_add(arena, &manifest.keys, "keywords");
	}
	write_key(&manifest, "commands", commands_path(arena, &writer->rendering->artifacts));
	write_key(&manifest, "skills", has_skills ? "./skills/" : NULL);
	write_kept_keys(json, original, &manifest.keys);
	bndl__json_close_object(json);
}

/* The entry has no version: the manifest's wins, and a second could only drift from it. */
static void write_entry(bndl__json_writer *json, const bndl__listed_plugin *plugin)
{
	bndl__arena *arena = json->out->arena;

	bndl__json_open_object(json, NULL);
	bndl__json_string(json, "name", bndl__plugin_name(arena, plugin->bundle));
	write_unless_blank(json, "description", plugin->bundle->identity.description);
	bndl__json_string(json, "source", bndl__concat(arena, "./", plugin->folder, ""));
	bndl__json_close_object(json);
}

const char *bndl__marketplace_entry(bndl__arena *arena, const bndl__listed_plugin *plugin)
{
	bndl__buffer text = bndl__buffer_new(arena);

	write_entry(&(bndl__json_writer){ .out = &text }, plugin);
	return bndl__trim(arena, bndl__buffer_keep(&text));
}

const char *bndl__marketplace_text(bndl__arena *arena, const char *name,
				   const bndl__listed_plugins *plugins)
{
	bndl__buffer text = bndl__buffer_new(arena);
	bndl__json_writer json = { .out = &text };
	bool is_reserved = bndl__marketplace_name_is_reserved(arena, name);
	bndl__person owner = { 0 };
	const char *description = NULL;
	bndl__list names = { 0 };

	BNDL__FOR (plugin, plugins) {
		if (!owner.name)
			owner = bndl__person_parse(arena, plugin->bundle->author);
		description = plugin->bundle->identity.description;
		bndl__list_add(arena, &names, bndl__plugin_name(arena, plugin->bundle));
	}
	if (!owner.name)
		owner.name = name;
	if (names.count > 1)
		description = bndl__concat(arena, "Plugins: ", bndl__join(arena, &names, ", "), "");
	bndl__json_open_object(&json, NULL);
	bndl__json_string(&json, "name",
			  bndl__concat(arena, name, is_reserved ? "-marketplace" : "", ""));
	write_unless_blank(&json, "description", description);
	write_person(&json, "owner", &owner);
	bndl__json_open_array(&json, "plugins");
	BNDL__FOR (plugin, plugins)
		write_entry(&json, plugin);
	bndl__json_close_array(&json);
	bndl__json_close_object(&json);
	return bndl__json_formatted(arena, bndl__buffer_keep(&text));
}

bool bndl__compare_plugin_manifest(bndl__json_file *file, const bndl_bundle *bundle)
{
	const char *name = bndl__plugin_name(&file->report->arena, bundle);
	const char *old_name = bndl__json_peek_string(file->root, "name");
	const char *old_version = bndl__json_peek_string(file->root, "version");

	if (old_name && !bndl__equal(old_name, name))
		bndl__json_finding(
			file, BNDL__MEMBER(NULL, "name"), BNDL_SEVERITY_WARNING, "plugin-renamed",
			"changes from %s to %s, which renames every command for its users",
			old_name, name)
			->hint =
			"a package keeps the old name with \"bundlelife\": { \"name\": \"...\" }";
	if (old_version && bundle->identity.version &&
	    !bndl__equal(old_version, bundle->identity.version))
		bndl__json_finding(file, BNDL__MEMBER(NULL, "version"), BNDL_SEVERITY_NOTE,
				   "plugin-version", "changes from %s to %s", old_version,
				   bundle->identity.version);
	return old_version && bndl__equal(old_version, bundle->identity.version) &&
	       bndl__equal(old_name, name);
}
