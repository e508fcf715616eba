#include "source/package.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "format/json/schema.h"
#include "source/discover.h"
#include "source/findings.h"
#include "source/hooks.h"
#include "source/load.h"
#include "source/manifest.h"
#include "source/plugin/identity.h"
#include "source/plugin/read.h"

#include <string.h>

#define SETTINGS_KEY "bundlelife"

static const bndl__member settings_members[] = {
	{ "name",
	  &(const bndl__shape){ BNDL__STRING, .matches = bndl__is_bundle_id,
				.form = "up to 64 lower-case letters, digits and hyphens" } },
	{ "displayName", &bndl__string_shape },
	{ "commandSkills", &bndl__boolean_shape },
	{ NULL },
};

static const bndl__member package_members[] = {
	{ "name", &bndl__string_shape },
	{ "version", &bndl__string_shape },
	{ "description", &bndl__string_shape },
	{ SETTINGS_KEY, &(const bndl__shape){ BNDL__OBJECT, .members = settings_members } },
	{ NULL },
};

static const bndl__shape package_shape = { BNDL__OBJECT, .members = package_members,
					   .items = &bndl__any_shape };

static const bndl__shape receipt_shape = BNDL__OPEN_OBJECT({ "outputs", &bndl__array_shape, true });

/* npm takes many fields as a string, or as an object that has the string under key. */
static const char *string_or_member(bndl__arena *arena, const json_t *value, const char *key)
{
	return bndl__copy(
		arena,
		json_string_value(json_is_object(value) ? json_object_get(value, key) : value));
}

/* In npm's one-line form. */
static const char *author_of(bndl__arena *arena, const json_t *author)
{
	const char *text = string_or_member(arena, author, "name");
	const char *email = bndl__json_get_string(arena, author, "email");
	const char *url = bndl__json_get_string(arena, author, "url");

	if (text && email)
		text = bndl__format(arena, "%s <%s>", text, email);
	if (text && url)
		text = bndl__format(arena, "%s (%s)", text, url);
	return text;
}

static bndl__list keywords_of(bndl__arena *arena, const json_t *root)
{
	const char *line = bndl__json_get_string(arena, root, "keywords");

	return line ? bndl__split(arena, line, ",") :
		      bndl__json_get_strings(arena, root, "keywords");
}

static void take_id(bndl__json_file *file, bndl_bundle *bundle)
{
	bndl__arena *arena = &file->report->arena;
	const char *chosen =
		bndl__json_get_string(arena, json_object_get(file->root, SETTINGS_KEY), "name");
	const char *bin =
		json_object_iter_key(json_object_iter(json_object_get(file->root, "bin")));
	const char *name = bin ? bin : bndl__json_get_string(arena, file->root, "name");
	const char *id = chosen ? chosen : name ? bndl__path_name(name) : "";

	id = bndl__slug(arena, id);
	if (bndl__is_bundle_id(id))
		bundle->identity.id = id;
	else if (!chosen)
		bndl__json_finding(file, BNDL__MEMBER(NULL, bin ? "bin" : "name"),
				   BNDL_SEVERITY_ERROR, "package-name", "%s",
				   name ? "gives no name of 1 to 64 letters, digits and hyphens" :
					  "the package has no name")
			->hint = "add \"name\", or \"" SETTINGS_KEY "\": { \"name\": \"...\" }";
}

static void set_if_unset(const char **field, const char *value)
{
	*field = *field ? *field : value;
}

void bndl__take_npm_fields(bndl__arena *arena, bndl_bundle *bundle, const json_t *fields)
{
	set_if_unset(&bundle->identity.version, bndl__json_get_string(arena, fields, "version"));
	set_if_unset(&bundle->identity.description,
		     bndl__json_get_string(arena, fields, "description"));
	set_if_unset(&bundle->homepage, bndl__json_get_string(arena, fields, "homepage"));
	set_if_unset(&bundle->author, author_of(arena, json_object_get(fields, "author")));
	set_if_unset(&bundle->license,
		     string_or_member(arena, json_object_get(fields, "license"), "type"));
	set_if_unset(&bundle->repository,
		     string_or_member(arena, json_object_get(fields, "repository"), "url"));
	if (!bundle->identity.keywords.count)
		bundle->identity.keywords = keywords_of(arena, fields);
}

/* As in npm, the package's programs and its main module are listed whatever `files` says. */
static void take_files(bndl__arena *arena, bndl__components *components, json_t *root)
{
	json_t *programs = json_object_get(root, "bin");
	const char *name;
	json_t *path;

	if (!json_is_array(json_object_get(root, "files"))) {
		components->omits_package_file = !json_object_get(root, "type");
		return;
	}
	components->extent = BNDL__TREE_LISTED;
	components->patterns = bndl__json_get_strings(arena, root, "files");
	bndl__list_add(arena, &components->patterns, bndl__json_get_string(arena, root, "main"));
	bndl__list_add(arena, &components->patterns, bndl__json_get_string(arena, root, "bin"));
	json_object_foreach (programs, name, path)
		bndl__list_add(arena, &components->patterns,
			       bndl__copy(arena, json_string_value(path)));
}

static void take_fields(bndl__json_file *file, bndl_bundle *bundle, bndl__components *components)
{
	bndl__arena *arena = &file->report->arena;
	const json_t *settings = json_object_get(file->root, SETTINGS_KEY);
	bndl__digest digest =
		bndl__digest_of(BNDL__HASH_CONTENT, file->text.data, file->text.length);

	take_id(file, bundle);
	take_files(arena, components, file->root);
	bndl__take_npm_fields(arena, bundle, file->root);
	bundle->plugin_name = bundle->identity.id;
	bundle->identity.name = bndl__json_get_string(arena, settings, "displayName");
	bundle->command_skills = !json_is_false(json_object_get(settings, "commandSkills"));
	bundle->identity.manifest_digest = bndl__clone(arena, &digest, sizeof(digest));
}

bool bndl__publishes_artifacts(bndl_report *report, const bndl_bundle *blank)
{
	bndl__arena *arena = &report->arena;
	bndl__walk walk = { .fence = blank->folder, .display_path = blank->identity.display_path };
	const bndl__found top = bndl__walk_start(blank->folder);
	size_t mark = report->diagnostics.count;
	const bndl__found *found = bndl__walk_find(report, &walk, &top, BNDL__PACKAGE_FILE);
	bndl__json_file file = { 0 };

	if (found)
		bndl__load_found_json(&file, report, &walk, found, BNDL__MAX_JSON_SIZE, NULL);

	bndl__list listed = bndl__json_get_strings(arena, file.root, "files");
	bool publishes = json_object_get(file.root, SETTINGS_KEY) != NULL;

	BNDL__EACH (const char, item, &listed) {
		const char *path = bndl__component_path(arena, item + (*item == '/'));

		publishes |= path && (bndl__path_below("commands", path) ||
				      bndl__path_below("agents", path));
	}
	bndl__json_close(&file);
	bndl__drop_findings(report, mark, blank);
	return publishes;
}

bool bndl__is_generated_in_place(const char *path)
{
	const char *skill = bndl__path_below("skills", path);

	if (skill)
		return bndl__equal(strchr(skill, '/'), "/" BNDL__SKILL_NAME);
	return bndl__equal(path, BNDL__PLUGIN_MANIFEST) ||
	       bndl__equal(path, BNDL__PLUGIN_MARKETPLACE) || bndl__equal(path, BNDL__WIRING_PATH);
}

/* A generated skill is passed over with its folder, which would be no skill without it. */
static void take_generated(bndl__json_file *file, bndl_bundle *bundle)
{
	bndl__arena *arena = &file->report->arena;
	const json_t *outputs = json_object_get(file->root, "outputs");

	bndl__check_shape(file, NULL, file->root, &receipt_shape);

	/* The receipt is that of a plugin which was built from a package into a folder of its own.
	 */
	for (size_t i = 0; i < json_array_size(outputs); i++)
		if (bndl__equal(bndl__json_get_string(arena, json_array_get(outputs, i), "path"),
				BNDL__PACKAGE_FILE))
			return;
	for (size_t i = 0; i < json_array_size(outputs); i++) {
		const char *path = bndl__json_get_string(arena, json_array_get(outputs, i), "path");

		if (!path || !bndl__is_generated_in_place(path))
			continue;
		if (bndl__path_below("skills", path))
			path = bndl__path_parent(arena, path);
		bndl__map_put(arena, &bundle->generated,
			      bndl__path_join(arena, bundle->folder, path), path);
	}
}

static void read_receipt(bndl_report *report, bndl_bundle *bundle, bndl__walk *walk,
			 const bndl__found *top)
{
	const bndl__found *found = bndl__walk_find(report, walk, top, BNDL__PLUGIN_RECEIPT);
	bndl__json_file file = { 0 };

	if (found && bndl__load_found_json(&file, report, walk, found, BNDL__MAX_JSON_SIZE, NULL))
		take_generated(&file, bundle);
	bndl__json_close(&file);
}

/* False if there is no package.json. */
static bool read_package(bndl_report *report, bndl_bundle *bundle)
{
	bndl__walk walk = { .fence = bundle->folder,
			    .display_path = bundle->identity.display_path };
	const bndl__found top = bndl__walk_start(bundle->folder);
	const bndl__found *found = bndl__walk_find(report, &walk, &top, BNDL__PACKAGE_FILE);
	bndl__components *components = bndl__alloc(&report->arena, sizeof(*components));
	bndl__json_file file = { 0 };

	if (!found || !components)
		return false;
	if (bndl__load_found_json(&file, report, &walk, found, BNDL__MAX_JSON_SIZE, NULL))
		bndl__check_package(&file);
	if (json_is_object(file.root))
		take_fields(&file, bundle, components);
	bndl__json_close(&file);
	read_receipt(report, bundle, &walk, &top);
	bndl__read_package_plugin(report, bundle, components);
	components->has_categories = true;
	bundle->components = components;
	return true;
}

bndl_bundle *bndl__package_at(bndl_report *report, const bndl__project *project, const char *folder)
{
	size_t mark = report->diagnostics.count;
	const char *real = bndl__existing_path(report, project->folder, folder);
	bndl_bundle *bundle = real ? bndl__new_bundle(&report->arena, project, real, real) : NULL;

	if (!bundle)
		return NULL;
	bundle->identity.origin = BNDL_ORIGIN_PACKAGE;
	bundle->identity.type = BNDL_TYPE_PLUGIN;
	bundle->content = bundle->folder;
	if (!read_package(report, bundle))
		return NULL;
	bndl__blame_identity(report, mark, bundle);
	return bundle;
}

void bndl__check_package(bndl__json_file *file)
{
	bndl__check_shape(file, NULL, file->root, &package_shape);
}
