#include "source/catalog/resolve.h"

#include "base/path.h"
#include "base/str.h"
#include "format/json/schema.h"
#include "source/catalog/bind.h"
#include "source/catalog/discover.h"
#include "source/catalog/exclude.h"
#include "source/catalog/index.h"
#include "source/catalog/uri.h"
#include "source/catalog/validate.h"

#define CONFIG_NAME "air.json"

static bndl__reading open_at(bndl__catalog *catalog, const char *base, const char *path)
{
	catalog->config = bndl__catalog_file_new(
		catalog, bndl__path_resolve(&catalog->report->arena, base, path));
	catalog->is_confined =
		catalog->config && bndl__path_in_project(catalog, catalog->config->location);
	return bndl__catalog_file_load(catalog, catalog->config);
}

static const char *named_config(bndl_report *report, const bndl_context *context,
				const char *config)
{
	return config ? config : bndl__getenv(&report->arena, context, "AIR_CONFIG");
}

static bndl__reading search(bndl__catalog *catalog)
{
	bndl__arena *arena = &catalog->report->arena;
	const char *here = catalog->context->folder;
	const char *home = bndl__getenv(arena, catalog->context, "HOME");
	bndl__reading reading = open_at(catalog, here, CONFIG_NAME);

	if (reading == BNDL__READ_ABSENT)
		reading = open_at(catalog, catalog->project, CONFIG_NAME);
	catalog->is_users_default = reading == BNDL__READ_ABSENT && home;
	if (catalog->is_users_default)
		reading = open_at(catalog, here, bndl__path_join(arena, home, ".air/" CONFIG_NAME));
	return reading;
}

bndl__reading bndl__catalog_open(bndl__catalog *catalog, const char *config)
{
	const char *named = named_config(catalog->report, catalog->context, config);
	bndl__reading reading =
		named ? open_at(catalog, catalog->context->folder, named) : search(catalog);

	if (reading != BNDL__READ_OK || json_is_object(catalog->config->json.root))
		return reading;
	bndl__json_finding(&catalog->config->json, NULL, BNDL_SEVERITY_ERROR, "field-type",
			   "must be a JSON object, not %s",
			   bndl__json_type_name(catalog->config->json.root));
	return BNDL__READ_FAILED;
}

void bndl__catalog_report_absent(bndl_report *report, const bndl_context *context,
				 const char *config)
{
	const char *named = named_config(report, context, config);
	bndl_diagnostic *error =
		bndl__error(report, BNDL_NOT_FOUND, "catalog-missing", named, "%s",
			    named ? "no such file" : "there is no air.json here or in ~/.air");

	error->hint = named && !config ? "correct or unset AIR_CONFIG" :
					 "name an air.json with --config or AIR_CONFIG";
}

/* The list that air.json has under that key, or NULL. Reports one that is not an array of strings,
 * unless validation has done so. */
static json_t *strings_of(bndl__catalog *catalog, const char *key)
{
	bndl__json_file *file = &catalog->config->json;
	json_t *list = json_object_get(file->root, key);

	if (list && !json_is_null(list) && !catalog->validating)
		bndl__check_shape(file, BNDL__MEMBER(NULL, key), list, &bndl__strings_shape);
	return list;
}

/* Finds what an item of air.json's lists names. False after an error. */
static bool find_listed(bndl__catalog_source *source, bndl__catalog *catalog,
			const bndl__json_path *at, const char *written)
{
	const char *base = bndl__path_parent(&catalog->report->arena, catalog->config->location);
	const bndl__locate_error *failure = bndl__locate(source, catalog, base, written);

	catalog->is_incomplete |= failure != NULL;
	if (failure)
		bndl__complete_locate_error(bndl__json_finding(&catalog->config->json, at,
							       BNDL_SEVERITY_ERROR, failure->code,
							       "%s", failure->message),
					    failure);
	return !failure;
}

static void report_missing(bndl__catalog *catalog, const bndl__json_path *at, const char *what,
			   const bndl__catalog_source *source)
{
	bndl__json_finding(&catalog->config->json, at, bndl__broken_index_severity(catalog),
			   "path-missing", "there is no %s at %s", what,
			   bndl__catalog_display_path(catalog, source->location))
		->hint = "correct the path, which is relative to air.json, or remove it";
}

static bndl__list walk_catalogs(bndl__catalog *catalog)
{
	json_t *folders = strings_of(catalog, "catalogs");
	bndl__list indexes = { 0 };

	for (size_t i = 0; i < json_array_size(folders); i++) {
		const bndl__json_path *at = BNDL__ELEMENT(BNDL__MEMBER(NULL, "catalogs"), i);
		const char *written = json_string_value(json_array_get(folders, i));
		bndl__catalog_source source;

		if (!written || !find_listed(&source, catalog, at, written))
			continue;
		if (!bndl__catalog_may_read(catalog, source.location))
			catalog->is_incomplete = true;
		else if (!bndl__discover_indexes(catalog, &source, &indexes))
			report_missing(catalog, at, "folder", &source);
		else if (!source.clone)
			bndl__list_add(&catalog->report->arena, &catalog->listed, source.location);
	}
	return indexes;
}

static void load_listed(bndl__catalog *catalog, bndl_catalog_type type, const bndl__json_path *at,
			const bndl__catalog_source *source)
{
	if (bndl__equal(source->location, source->clone)) {
		bndl__json_finding(&catalog->config->json, at, BNDL_SEVERITY_ERROR, "uri-invalid",
				   "the URI of an index needs a path")
			->hint = "add the file's path, or list the repository under \"catalogs\"";
		return;
	}

	bndl__catalog_file *file = bndl__catalog_file_new(catalog, source->location);
	bndl__reading reading = bndl__catalog_file_load(catalog, file);
	bndl__index *index =
		reading == BNDL__READ_OK ? bndl__index_new(catalog, file, type, source) : NULL;

	if (reading == BNDL__READ_ABSENT)
		report_missing(catalog, at, "file", source);
	else if (!index)
		catalog->is_incomplete = true;
	if (index && !source->clone)
		bndl__list_add(&catalog->report->arena, &catalog->listed, index->folder);
	if (index)
		bndl__index_load(index, NULL);
}

static void load_type(bndl__catalog *catalog, bndl_catalog_type type, const bndl__list *discovered)
{
	const char *key = bndl__catalog_names[type].key;
	json_t *files = strings_of(catalog, key);

	BNDL__EACH (bndl__index, index, discovered)
		if (index->type == type)
			bndl__index_load(index, NULL);
	for (size_t i = 0; i < json_array_size(files); i++) {
		const bndl__json_path *at = BNDL__ELEMENT(BNDL__MEMBER(NULL, key), i);
		const char *written = json_string_value(json_array_get(files, i));
		bndl__catalog_source source;

		if (written && find_listed(&source, catalog, at, written))
			load_listed(catalog, type, at, &source);
	}
}

/* What AIR's GitHub provider and its adapters do is built in; any other extension is skipped. */
static void note_extensions(bndl__catalog *catalog)
{
	json_t *names = strings_of(catalog, "extensions");

	for (size_t i = 0; i < json_array_size(names); i++) {
		const char *name = json_string_value(json_array_get(names, i));

		if (name && !bndl__equal(name, "@pulsemcp/air-provider-github") &&
		    !bndl__starts_with(name, "@pulsemcp/air-adapter-"))
			bndl__json_finding(&catalog->config->json,
					   BNDL__ELEMENT(BNDL__MEMBER(NULL, "extensions"), i),
					   BNDL_SEVERITY_NOTE, "extension-skipped",
					   "%s is JavaScript, which is never run", name);
	}
}

/* False if the call has failed or was cancelled. */
static bool report_progress(bndl__catalog *catalog, size_t types_done)
{
	return !bndl__halted(catalog->report) &&
	       bndl__progress(catalog->report, &catalog->context->run_options, BNDL_PHASE_READ,
			      types_done, BNDL__CATALOG_TYPES);
}

void bndl__catalog_resolve(bndl__catalog *catalog)
{
	if (catalog->validating)
		bndl__check_air_config(&catalog->config->json);
	note_extensions(catalog);

	bndl__list discovered = walk_catalogs(catalog);

	for (bndl_catalog_type type = 0;
	     report_progress(catalog, type) && type < BNDL__CATALOG_TYPES; type++)
		load_type(catalog, type, &discovered);
	if (bndl__halted(catalog->report))
		return;
	bndl__apply_exclusions(catalog);
	for (bndl_catalog_type type = 0; type < BNDL__CATALOG_TYPES; type++)
		bndl__name_entries(catalog, type);
	bndl__bind_references(catalog);
	bndl__expand_plugins(catalog);
	BNDL__EACH (bndl_catalog_entry, hook, &catalog->tables[BNDL_CATALOG_HOOKS].entries)
		bndl__hydrate_hook(hook);
	catalog->resolved = true;
}
