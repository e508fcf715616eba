#include "source/catalog/index.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "format/json/js_value.h"
#include "os/input.h"
#include "source/catalog/uri.h"
#include "source/catalog/validate.h"

/* The catalog's files from `first` on. */
typedef struct manifest_batch {
	const bndl__catalog *catalog;
	size_t first;
} manifest_batch;

static bool is_string_array(const json_t *value)
{
	for (size_t i = 0; i < json_array_size(value); i++)
		if (!json_is_string(json_array_get(value, i)))
			return false;
	return json_is_array(value);
}

static void check_list(const bndl_catalog_entry *entry, const char *key)
{
	const json_t *value = key ? bndl__entry_value(entry, key) : NULL;

	if (value && !is_string_array(value))
		bndl__entry_finding(BNDL__AT_FIELD(entry, key, 0), BNDL_SEVERITY_ERROR,
				    "field-type", ": \"%s\" must be an array of strings", key)
			->hint = "list the names or ids of catalog entries, not paths";
}

void bndl__check_lists(bndl_catalog_entry *entry)
{
	bndl_catalog_type type = entry->index->type;

	/* Validation checks the same with its field rules. A root's own lists are never read. */
	if (entry->lists_checked || entry->index->catalog->validating)
		return;
	entry->lists_checked = true;
	for (size_t i = 0; type != BNDL_CATALOG_ROOTS && i < BNDL__CATALOG_TYPES; i++)
		check_list(entry, bndl__list_key(type, bndl__list_order[i]));
	check_list(entry, BNDL__IN_ROOTS);
}

/* A manifest's errors are kept in the file, not reported, because each entry that uses the file
 * reports them in its own name. */
static void keep_errors(bndl_report *report, size_t mark, bndl__catalog_file *file)
{
	bndl__list *all = &report->diagnostics;

	if (file->json.root && !json_is_object(file->json.root))
		bndl__json_finding(&file->json, NULL, BNDL_SEVERITY_ERROR, "field-type",
				   "it must be a JSON object, not %s",
				   bndl__json_type_name(file->json.root));
	for (size_t i = mark; i < all->count; i++)
		bndl__list_add(&report->arena, &file->errors, all->items[i]);
	all->count = mark;
	file->is_loaded = true;
}

/* Loads a file, which may be NULL, that must hold an object. */
static bndl__catalog_file *load_object(bndl__catalog *catalog, bndl__catalog_file *file)
{
	size_t mark = catalog->report->diagnostics.count;

	if (file && !file->is_loaded) {
		bndl__catalog_file_load(catalog, file);
		keep_errors(catalog->report, mark, file);
	}
	return file;
}

/* The manifest of the plugin in that folder, which plugins may share. It may not be loaded yet. */
static bndl__catalog_file *manifest_in(bndl__catalog *catalog, const char *folder)
{
	bndl__arena *arena = &catalog->report->arena;
	const char *location = bndl__path_resolve(arena, folder, BNDL__AIR_MANIFEST);
	bndl__catalog_file *file = bndl__map_get(&catalog->manifests, location);

	if (!file && (file = bndl__catalog_file_new(catalog, location)) != NULL)
		bndl__map_put(arena, &catalog->manifests, location, file);
	return file;
}

/* Only the host's thread can judge a path that leaves the project, so such a file is left to it. */
static void load_job(bndl_report *worker, size_t index, void *data)
{
	const manifest_batch *batch = data;
	const bndl__catalog *catalog = batch->catalog;
	bndl__catalog_file *file = catalog->files.items[batch->first + index];
	const char *real;

	if (catalog->is_confined && (bndl__input_real_path(worker, file->location, &real) != 0 ||
				     !bndl__path_below(catalog->project, real)))
		return;
	bndl__json_load(&file->json, worker, file->location,
			bndl__catalog_display_path(catalog, file->location), BNDL__MAX_JSON_SIZE);
	keep_errors(worker, 0, file);
	file->json.report = catalog->report;
	file->json.text.arena = &catalog->report->arena;
}

/* Loads the manifests of an index's local plugins ahead of their entries, on several threads. */
static void load_manifests(const bndl__index *index)
{
	bndl__catalog *catalog = index->catalog;
	manifest_batch batch = { catalog, catalog->files.count };
	const char *key;
	json_t *entry;

	json_object_foreach (index->file->json.root, key, entry) {
		const char *path = bndl__json_peek_string(entry, "path");

		if (path && !bndl__is_catalog_uri(path))
			manifest_in(catalog, bndl__path_resolve(&catalog->report->arena,
								index->folder, path));
	}
	bndl__parallel(catalog->report, &catalog->context->run_options,
		       (bndl__batch){ BNDL_PHASE_READ, catalog->files.count - batch.first, load_job,
				      &batch, .label = "reading plugins' manifests" });
}

/* Reports the file's errors in the entry's name, with that severity. A failed system call always
 * stays an error. */
static void report_file_errors(const bndl_catalog_entry *entry, const bndl__catalog_file *file,
			       bndl_severity severity, const char *what)
{
	bndl_report *report = entry->index->catalog->report;

	BNDL__EACH (const bndl_diagnostic, error, &file->errors) {
		bndl_diagnostic *copy = bndl__clone(&report->arena, error, sizeof(*error));

		if (!copy)
			return;
		if (copy->status < BNDL_IO)
			copy->severity = severity;
		copy->message = bndl__format(
			&report->arena, "%s \"%s\" of %s has an %s: %s",
			bndl__catalog_names[entry->index->type].noun, bndl__entry_key_of(entry),
			entry->index->file->json.display_path, what, error->message);
		bndl__list_add(&report->arena, &report->diagnostics, copy);
	}
}

static void report_no_manifest(const bndl_catalog_entry *plugin, const char *location)
{
	const bndl__catalog *catalog = plugin->index->catalog;

	bndl__entry_finding(BNDL__AT_FIELD(plugin, "path", 0), BNDL_SEVERITY_ERROR,
			    "manifest-missing",
			    " has the folder %s, but no manifest was found at %s",
			    bndl__catalog_display_path(catalog, plugin->path),
			    bndl__catalog_display_path(catalog, location))
		->hint = "create that file, or drop \"path\" and write the plugin's fields inline";
}

static void hydrate_plugin(bndl_catalog_entry *plugin)
{
	bndl__catalog *catalog = plugin->index->catalog;
	bndl__catalog_file *file = load_object(catalog, manifest_in(catalog, plugin->path));

	if (!file)
		return;
	if (json_is_object(file->json.root))
		plugin->manifest = file;
	else if (file->errors.count)
		report_file_errors(plugin, file, BNDL_SEVERITY_ERROR,
				   file->json.root ? "invalid manifest" : "unparseable manifest");
	else
		report_no_manifest(plugin, file->location);
	if (!file->is_used && plugin->manifest && catalog->validating)
		bndl__validate_manifest(plugin);
	file->is_used = true;
	bndl__check_lists(plugin);
}

static void merge_config(bndl_catalog_entry *hook)
{
	json_t *root = hook->manifest->json.root;
	json_t *base = json_object_get(root, BNDL__X_CONFIG);
	json_t *overlay = json_object_get(hook->written, BNDL__X_CONFIG);
	int failed = 0;

	if (json_is_object(base) && json_is_object(overlay))
		failed = json_object_update_recursive(base, overlay);
	else if (overlay)
		failed = json_object_set(root, BNDL__X_CONFIG, overlay);
	hook->index->catalog->report->arena.failed |= failed != 0;
}

void bndl__hydrate_hook(bndl_catalog_entry *hook)
{
	bndl__catalog *catalog = hook->index->catalog;

	if (!json_is_string(json_object_get(hook->written, "path")) && !catalog->validating)
		bndl__entry_finding(BNDL__AT_FIELD(hook, "path", 0), BNDL_SEVERITY_ERROR,
				    "field-missing", " needs a \"path\" that is a string")
			->hint = "name the folder that holds its HOOK.json";
	if (!hook->path)
		return;

	const char *location =
		bndl__path_resolve(&catalog->report->arena, hook->path, BNDL__HOOK_FILE);
	bndl__catalog_file *file = load_object(catalog, bndl__catalog_file_new(catalog, location));

	if (file)
		report_file_errors(hook, file,
				   catalog->validating ? BNDL_SEVERITY_ERROR :
							 BNDL_SEVERITY_WARNING,
				   "unusable HOOK.json");
	if (!file || !json_is_object(file->json.root))
		return;
	hook->manifest = file;
	if (catalog->validating)
		bndl__validate_manifest(hook);
	merge_config(hook);
}

bndl__index *bndl__index_new(bndl__catalog *catalog, bndl__catalog_file *file,
			     bndl_catalog_type type, const bndl__catalog_source *source)
{
	bndl__arena *arena = &catalog->report->arena;
	const bndl__index index = {
		.catalog = catalog,
		.file = file,
		.type = type,
		.source = *source,
		.folder = bndl__path_parent(arena, source->location),
		.prefix = bndl__concat(arena, "@", source->scope, "/"),
	};

	if (json_is_object(file->json.root))
		return bndl__clone(arena, &index, sizeof(index));
	bndl__json_finding(&file->json, NULL, BNDL_SEVERITY_ERROR, "field-type",
			   "an index must be a JSON object, not %s",
			   bndl__json_type_name(file->json.root))
		->hint = "write one member for each entry: {\"name\": {...}}";
	return NULL;
}

static void resolve_path(bndl_catalog_entry *entry)
{
	const char *written = bndl__json_peek_string(entry->written, "path");
	bndl__catalog_source source;

	if (!written)
		return;

	const bndl__locate_error *failure =
		bndl__locate(&source, entry->index->catalog, entry->index->folder, written);

	if (failure)
		bndl__complete_locate_error(bndl__entry_finding(BNDL__AT_FIELD(entry, "path", 0),
								BNDL_SEVERITY_ERROR, failure->code,
								": %s", failure->message),
					    failure);
	else
		entry->path = *written == '/' ? written : source.location;
}

static bool is_well_formed(const bndl_catalog_entry *entry, const char *key)
{
	bndl__field_position where = BNDL__AT_FIELD(entry, NULL, 0);

	if (!*key || *key == '@')
		bndl__entry_finding(where, BNDL_SEVERITY_ERROR, "key-invalid",
				    " has a key that is empty or starts with \"@\"")
			->hint = "use a short name; its scope is added for you";
	else if (!json_is_object(entry->written))
		bndl__entry_finding(where, BNDL_SEVERITY_ERROR, "field-type",
				    " must be a JSON object, not %s",
				    bndl__json_type_name(entry->written))
			->hint = "every member of an index but \"$schema\" is an entry";
	else
		return true;
	return false;
}

static void add_to_table(bndl__catalog *catalog, bndl_catalog_entry *entry)
{
	bndl__arena *arena = &catalog->report->arena;
	bndl__entry_table *table = &catalog->tables[entry->index->type];
	const bndl_catalog_entry *earlier = bndl__map_claim(arena, &table->by_id, entry->id, entry);

	if (!earlier) {
		bndl__list_add(arena, &table->entries, entry);
		return;
	}

	const char *first = earlier->index->file->json.display_path;
	const char *second = entry->index->file->json.display_path;

	bndl__entry_finding(BNDL__AT_FIELD(entry, NULL, 0), BNDL_SEVERITY_ERROR, "duplicate-id",
			    " is a duplicate: %s is in both %s and %s", entry->id, first, second)
		->hint = bndl__equal(first, second) ?
				 "air.json reaches this file twice; list it or its catalog once" :
				 "rename or remove one; no entry overrides another";
}

static void load_entry(void *data, const char *key, json_t *value)
{
	const bndl__index *index = data;
	bndl__arena *arena = &index->catalog->report->arena;

	if (bndl__equal(key, "$schema"))
		return;

	const char *id = bndl__concat(arena, index->prefix, key, "");
	bndl_catalog_entry *entry = bndl__alloc(arena, sizeof(*entry));

	if (!entry || arena->failed)
		return;
	*entry = (bndl_catalog_entry){ index, id, bndl__path_name(id), value };
	if (!is_well_formed(entry, key))
		return;
	resolve_path(entry);
	if (index->catalog->validating)
		bndl__validate_entry(entry);
	if (index->type == BNDL_CATALOG_PLUGINS && entry->path)
		hydrate_plugin(entry);
	add_to_table(index->catalog, entry);
}

void bndl__index_load(bndl__index *index, const char *only)
{
	bndl_report *report = index->catalog->report;
	bndl__map *by_id = &index->catalog->tables[index->type].by_id;
	json_t *root = index->file->json.root;

	if (!only) {
		if (index->type == BNDL_CATALOG_PLUGINS)
			load_manifests(index);
		bndl__map_reserve(&report->arena, by_id, by_id->count + json_object_size(root));
		bndl__each_member(&report->arena, root, load_entry, index);
	} else if (json_object_get(root, only) && !bndl__equal(only, "$schema")) {
		load_entry(index, only, json_object_get(root, only));
	} else {
		bndl__error(report, BNDL_NOT_FOUND, "entry-unknown", index->file->json.display_path,
			    "there is no entry \"%s\"", only)
			->hint = "give the entry's key, without a scope";
	}
}

static void report_shared_name(bndl__catalog *catalog, const bndl_catalog_entry *first)
{
	bndl_severity severity = catalog->unscoped ? BNDL_SEVERITY_ERROR : BNDL_SEVERITY_WARNING;

	bndl__entry_finding(BNDL__AT_FIELD(first, NULL, 0), severity, "name-shared",
			    " is in several scopes%s: %s",
			    catalog->unscoped ? ", so scopes cannot be dropped" : "",
			    bndl__same_name_ids(&catalog->report->arena, first))
		->hint = catalog->unscoped ? "exclude all but one, or leave out --no-scope" :
					     "refer to it by its full id, or exclude all but one";
}

void bndl__name_entries(bndl__catalog *catalog, bndl_catalog_type type)
{
	bndl__arena *arena = &catalog->report->arena;
	bndl__entry_table *table = &catalog->tables[type];
	bndl__list shared = { 0 };

	bndl__map_reserve(arena, &table->by_name, table->entries.count);
	BNDL__EACH (bndl_catalog_entry, entry, &table->entries) {
		bndl_catalog_entry *first =
			bndl__map_claim(arena, &table->by_name, entry->name, entry);

		if (!first)
			continue;
		if (!first->next_same_name)
			bndl__list_add(arena, &shared, first);
		entry->next_same_name = first->next_same_name;
		first->next_same_name = entry;
	}
	BNDL__EACH (const bndl_catalog_entry, first, &shared)
		report_shared_name(catalog, first);
}
