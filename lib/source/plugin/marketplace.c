#include "source/plugin/marketplace.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "format/json/fixes.h"
#include "source/forms.h"
#include "source/plugin/check.h"
#include "source/plugin/validate.h"

#include <string.h>

typedef struct marketplace {
	bndl__inspection *market;
	bndl__json_file *file;
	bndl__map names;
} marketplace;

static bool is_installable(const char *name)
{
	return bndl__is_alnum(*name) && bndl__is_made_of(name, "._-");
}

static bool is_https(const char *url)
{
	return bndl__starts_with(url, "https://") && bndl__is_url(url);
}

/* Git takes either case, but Claude Code does not. */
static bool is_lower_commit(const char *sha)
{
	return bndl__matches_commit(sha) && !strpbrk(sha, "ABCDEF");
}

#define INSTALLABLE "letters, digits, \".\", \"_\" and \"-\", with a letter or digit first"

static const bndl__shape installable_shape = { BNDL__STRING, .matches = is_installable,
					       .form = INSTALLABLE };
static const bndl__shape commit_shape = { BNDL__STRING, .matches = is_lower_commit,
					  .form = "a commit's 40 lower-case hex digits" };
static const bndl__shape https_shape = { BNDL__STRING, .matches = is_https,
					 .form = "an https:// URL" };

#define GIT_SOURCE(...)                                                                            \
	BNDL__OPEN_OBJECT(__VA_ARGS__, { "ref", &bndl__string_shape }, { "sha", &commit_shape })

static const char *const source_kinds[] = { "github",  "url",     "git-subdir", "npm",
					    "archive", "command", NULL };
static const bndl__shape source_shapes[] = {
	GIT_SOURCE({ "repo", &bndl__string_shape, true }),
	GIT_SOURCE({ "url", &bndl__string_shape, true }),
	GIT_SOURCE({ "url", &bndl__string_shape, true }, { "path", &bndl__string_shape, true }),
	BNDL__OPEN_OBJECT({ "package", &bndl__string_shape, true }),
	BNDL__OPEN_OBJECT({ "url", &https_shape, true }),
	BNDL__OPEN_OBJECT({ "command", &bndl__string_shape, true }),
};

const json_t *bndl__marketplace_entries(bndl__json_file *file)
{
	const json_t *entries = json_object_get(file->root, "plugins");

	if (json_array_size(entries) <= BNDL__MAX_LISTED_PLUGINS)
		return entries;

	bndl_diagnostic *error = BNDL__JSON_ERROR(
		file, BNDL__MEMBER(NULL, "plugins"), "too-many-plugins",
		"lists more than the limit of %d plugins", BNDL__MAX_LISTED_PLUGINS);

	error->status = BNDL_LIMIT;
	error->hint = "split the marketplace, or name a plugin's own folder";
	return NULL;
}

const char *bndl__entry_folder(const bndl__json_file *file, const json_t *entry)
{
	bndl__arena *arena = &file->report->arena;
	const char *path = bndl__json_get_string(arena, entry, "source");
	const char *root = json_string_value(
		json_object_get(json_object_get(file->root, "metadata"), "pluginRoot"));

	if (path && root && is_installable(path))
		return bndl__format(arena, "./%s/%s", root, path);
	return bndl__equal(path, ".") ? "./" : path;
}

static void check_local_source(const marketplace *self, const bndl__json_path *at,
			       const json_t *entry)
{
	const bndl__json_path *source = BNDL__MEMBER(at, "source");
	const char *listed = bndl__json_peek_string(entry, "version");
	const char *path = bndl__entry_folder(self->file, entry);

	if (!bndl__check_relative(self->file, source, path) || !self->market)
		return;

	bndl__file_stat stat = bndl__inspected_stat(self->market, path, true);

	if (!bndl__is_folder(&stat)) {
		bndl__json_finding(self->file, source,
				   bndl__exists(&stat) ? BNDL_SEVERITY_ERROR : BNDL_SEVERITY_NOTE,
				   "plugin-path",
				   "there is no folder \"%s\", so the plugin cannot be installed",
				   path)
			->hint = "correct the path";
		return;
	}

	const char *actual = bndl__check_listed_plugin(self->market, path);

	if (!listed || !*listed || !actual || !*actual || bndl__equal(listed, actual))
		return;

	bndl_diagnostic *warning = BNDL__JSON_WARN(
		self->file, BNDL__MEMBER(at, "version"), "plugin-version-drift",
		"is \"%s\", but plugin.json says \"%s\", which wins", listed, actual);
	const char *manifest =
		bndl__path_join(&self->file->report->arena, path, BNDL__PLUGIN_MANIFEST);

	warning->hint = "remove it here, or make them equal";
	bndl__fix_with_string(self->file, warning, actual);
	bndl__relate(self->file->report, warning,
		     bndl__inspected_display_path(self->market, manifest), "this version wins");
}

static void check_source(const marketplace *self, const bndl__json_path *at, const json_t *entry)
{
	const bndl__json_path *here = BNDL__MEMBER(at, "source");
	json_t *source = json_object_get(entry, "source");
	const bndl__shape *shape = NULL;

	if (json_is_string(source))
		check_local_source(self, at, entry);
	else if (source)
		shape = bndl__shape_by_tag(self->file, here, source, "source", source_kinds,
					   source_shapes);
	if (shape)
		bndl__check_shape(self->file, here, source, shape);
}

static void check_entry(marketplace *self, const bndl__json_path *at, json_t *entry)
{
	static const bndl__member own[] = { { "source", &bndl__any_shape, true },
					    { "category", &bndl__string_shape },
					    { "tags", &bndl__strings_shape },
					    { "strict", &bndl__boolean_shape },
					    { NULL } };
	static const bndl__shape shape = { BNDL__OBJECT, .members = own,
					   .items = &bndl__any_shape };
	json_t *name = json_object_get(entry, "name");
	const json_t *hooks = json_object_get(entry, "hooks");

	bndl__check_shape(self->file, at, entry, &shape);
	if (!json_is_object(entry))
		return;
	if (json_is_string(name) &&
	    bndl__check_shape(self->file, BNDL__MEMBER(at, "name"), name, &installable_shape) &&
	    bndl__map_claim(&self->file->report->arena, &self->names, json_string_value(name),
			    name))
		BNDL__JSON_ERROR(self->file, BNDL__MEMBER(at, "name"), "plugin-repeated",
				 "\"%s\" is listed twice", json_string_value(name))
			->hint = "remove or rename one";
	if (json_is_string(hooks) || json_is_array(hooks))
		BNDL__JSON_WARN(self->file, BNDL__MEMBER(at, "hooks"), "plugin-hooks-named",
				"hook files are not loaded from a marketplace's entry")
			->hint = "name them in the plugin's plugin.json";
	check_source(self, at, entry);

	/* What remains follows a manifest's rules. */
	for (const bndl__member *member = own; member->key; member++)
		json_object_del(entry, member->key);
	bndl__check_manifest_fields(self->file, at, entry);
	bndl__check_component_keys(NULL, self->file, at, entry);
}

static void check_name(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	const char *name = json_string_value(value);

	if (strstr(name, "..") || bndl__marketplace_name_is_reserved(&file->report->arena, name))
		BNDL__JSON_ERROR(file, at, "plugin-name-reserved",
				 "\"%s\" is reserved, or holds \"..\"", name)
			->hint = "name the marketplace after its owner";
}

static const bndl__member metadata_members[] = { { "description", &bndl__string_shape },
						 { "version", &bndl__string_shape },
						 { "pluginRoot", &bndl__string_shape },
						 { NULL } };

static const bndl__member marketplace_members[] = {
	{ "name",
	  &(const bndl__shape){ BNDL__STRING, .matches = is_installable, .form = INSTALLABLE,
				.check = check_name },
	  true },
	{ "owner", &bndl__person_shape, true },
	{ "plugins", &bndl__array_shape, true },
	{ "description", &bndl__string_shape },
	{ "version", &bndl__string_shape },
	{ "$schema", &bndl__string_shape },
	{ "metadata", &(const bndl__shape){ BNDL__OBJECT, .members = metadata_members } },
	{ "renames", &bndl__object_shape },
	{ "forceRemoveDeletedPlugins", &bndl__boolean_shape },
	{ "allowCrossMarketplaceDependenciesOn", &bndl__strings_shape },
	{ NULL },
};

static void check_listing(marketplace *self)
{
	static const bndl__shape shape = { BNDL__OBJECT, .members = marketplace_members };
	bndl__json_file *file = self->file;
	const json_t *metadata = json_object_get(file->root, "metadata");
	const json_t *plugins = bndl__marketplace_entries(file);

	bndl__check_loosely(file, NULL, file->root, &shape);
	if (json_is_object(file->root) &&
	    !json_string_length(json_object_get(file->root, "description")) &&
	    !json_string_length(json_object_get(metadata, "description")))
		BNDL__JSON_WARN(file, BNDL__MEMBER(NULL, "description"), "plugin-incomplete",
				"the marketplace has no description")
			->hint = "say in a sentence what it offers";
	if (json_is_array(plugins) && !json_array_size(plugins))
		BNDL__JSON_WARN(file, BNDL__MEMBER(NULL, "plugins"), "plugin-incomplete",
				"the marketplace lists no plugin")
			->hint = "add { \"name\": ..., \"source\": \"./\" }";
	for (size_t i = 0; i < json_array_size(plugins); i++)
		check_entry(self, BNDL__ELEMENT(BNDL__MEMBER(NULL, "plugins"), i),
			    json_array_get(plugins, i));
}

void bndl__check_marketplace(bndl__inspection *market)
{
	bndl__json_file file;

	if (bndl__open_inspected(&file, market, BNDL__PLUGIN_MARKETPLACE))
		check_listing(&(marketplace){ market, &file });
	bndl__json_close(&file);
}

void bndl__validate_marketplace(bndl__json_file *file)
{
	check_listing(&(marketplace){ NULL, file });
}
