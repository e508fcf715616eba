#include "source/catalog/catalog.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"

#include <string.h>

enum { MOST_NAMED = 8 };

const bndl__type_names bndl__catalog_names[] = {
	{ "skills", "Skill", "skills", "default_skills" },
	{ "references", "Reference", NULL, "default_references" },
	{ "mcp", "MCP server", "mcp_servers", "default_mcp_servers" },
	{ "plugins", "Plugin", "plugins", "default_plugins" },
	{ "roots", "Root", NULL, "default_subagent_roots" },
	{ "hooks", "Hook", "hooks", "default_hooks" },
};

const bndl_catalog_type bndl__list_order[] = {
	BNDL_CATALOG_SKILLS,  BNDL_CATALOG_MCP,        BNDL_CATALOG_HOOKS,
	BNDL_CATALOG_PLUGINS, BNDL_CATALOG_REFERENCES, BNDL_CATALOG_ROOTS,
};

const char *const bndl__body_fields[] = {
	"title",    "version",    "skills",  "mcp_servers", "hooks",    "plugins", "author",
	"homepage", "repository", "license", "logo",        "keywords", NULL,
};

const char *bndl__list_key(bndl_catalog_type owner, bndl_catalog_type target)
{
	bool cites = owner == BNDL_CATALOG_SKILLS || owner == BNDL_CATALOG_HOOKS;

	if (owner == BNDL_CATALOG_PLUGINS)
		return bndl__catalog_names[target].in_plugin;
	if (owner == BNDL_CATALOG_ROOTS)
		return bndl__catalog_names[target].in_root;
	return cites && target == BNDL_CATALOG_REFERENCES ? "references" : NULL;
}

const char *bndl__entry_key_of(const bndl_catalog_entry *entry)
{
	return entry->id + strlen(entry->index->prefix);
}

const char *bndl__entry_label(const bndl_catalog_entry *entry)
{
	return entry->index->catalog->unscoped ? entry->name : entry->id;
}

const char *bndl__same_name_ids(bndl__arena *arena, const bndl_catalog_entry *first)
{
	bndl__buffer text = bndl__buffer_new(arena);

	for (size_t i = 0; first && i < MOST_NAMED; i++, first = first->next_same_name)
		bndl__put_format(&text, "%s%s", i ? ", " : "", first->id);
	bndl__put(&text, first ? " and more" : "");
	return bndl__buffer_keep(&text);
}

json_t *bndl__entry_value(const bndl_catalog_entry *entry, const char *key)
{
	json_t *value = json_object_get(entry->written, key);

	if (value || !entry->manifest || entry->index->type != BNDL_CATALOG_PLUGINS)
		return value;
	value = json_object_get(entry->manifest->json.root, key);
	return value && bndl__index_of(bndl__body_fields, key) >= 0 ? value : NULL;
}

const bndl__list *bndl__members(const bndl_catalog_entry *entry, bndl_catalog_type type)
{
	static const bndl__list none;

	return entry->members ? &entry->members[type] : &none;
}

bndl__list *bndl__members_to_fill(bndl_catalog_entry *entry, bndl_catalog_type type)
{
	if (!entry->members)
		entry->members = bndl__alloc_array(&entry->index->catalog->report->arena,
						   BNDL__CATALOG_TYPES, sizeof(*entry->members));
	return entry->members ? &entry->members[type] : NULL;
}

bndl_catalog_entry *bndl__table_find(const bndl__entry_table *table, const char *id_or_name)
{
	bndl_catalog_entry *entry =
		bndl__map_get(*id_or_name == '@' ? &table->by_id : &table->by_name, id_or_name);

	return entry && !entry->excluded ? entry : NULL;
}

const char *bndl__available_hint(bndl__arena *arena, const bndl__entry_table *table)
{
	bndl__buffer text = bndl__buffer_new(arena);
	size_t count = table->entries.count;

	bndl__put(&text, count ? "available: " : "the catalog has none of this type");
	for (size_t i = 0; i < count && i < MOST_NAMED; i++) {
		const bndl_catalog_entry *entry = table->entries.items[i];

		bndl__put_format(&text, "%s%s", i ? ", " : "", entry->id);
	}
	if (count > MOST_NAMED)
		bndl__put_format(&text, " and %zu more", count - MOST_NAMED);
	return bndl__buffer_keep(&text);
}

bndl_diagnostic *bndl__entry_finding(bndl__field_position where, bndl_severity severity,
				     const char *code, const char *format, ...)
{
	const bndl_catalog_entry *entry = where.entry;
	const bndl__json_path whole = { NULL, bndl__entry_key_of(entry), 0 };
	bool in_manifest = where.field && !json_object_get(entry->written, where.field) &&
			   bndl__entry_value(entry, where.field);
	const bndl__json_path field = { in_manifest ? NULL : &whole, where.field, 0 };
	const bndl__json_path item = { &field, NULL, where.item - 1 };
	const bndl__json_path *at = where.field ? &field : &whole;
	va_list args;

	va_start(args, format);
	const char *rest = bndl__vformat(&entry->index->catalog->report->arena, format, args);

	va_end(args);

	bndl_diagnostic *finding =
		bndl__json_finding(in_manifest ? &entry->manifest->json : &entry->index->file->json,
				   where.item ? &item : at, severity, code, "%s \"%s\"%s",
				   bndl__catalog_names[entry->index->type].noun, whole.key, rest);

	return where.field ? finding : bndl__json_at_key(&entry->index->file->json, at, finding);
}

bndl_severity bndl__broken_index_severity(const bndl__catalog *catalog)
{
	return catalog->validating || catalog->deploying ? BNDL_SEVERITY_ERROR :
							   BNDL_SEVERITY_WARNING;
}

bool bndl__may_derive(const bndl_catalog_entry *entry, size_t items)
{
	bndl__catalog *catalog = entry->index->catalog;

	if (catalog->derived > BNDL__MAX_DERIVED_ITEMS)
		return false;
	catalog->derived += items;
	if (catalog->derived <= BNDL__MAX_DERIVED_ITEMS)
		return true;

	bndl_diagnostic *error = bndl__entry_finding(
		BNDL__AT_FIELD(entry, NULL, 0), BNDL_SEVERITY_ERROR, "catalog-too-large",
		" takes the lists of roots and nested plugins past the limit of %d items",
		BNDL__MAX_DERIVED_ITEMS);

	error->status = BNDL_LIMIT;
	error->hint = "split the catalog, or exclude the roots and plugins that you do not need";
	return false;
}

const char *bndl__catalog_display_path(const bndl__catalog *catalog, const char *location)
{
	return bndl__display_path(catalog->project, location);
}

bndl__catalog_file *bndl__catalog_file_new(bndl__catalog *catalog, const char *location)
{
	bndl__catalog_file *file =
		bndl__list_add_new(&catalog->report->arena, &catalog->files, sizeof(*file));

	if (file)
		file->location = location;
	return file;
}

const char *bndl__path_in_project(const bndl__catalog *catalog, const char *location)
{
	bndl__arena *arena = &catalog->report->arena;
	const char *found = NULL;

	for (const char *folder = location; !found && strlen(folder) > 1;) {
		folder = bndl__path_parent(arena, folder);

		const char *real = bndl__destination_of(catalog->report, catalog->trust, folder);
		const char *below = real ? bndl__path_below(catalog->project, real) : NULL;

		if (below)
			found = bndl__path_join(arena, below, bndl__path_below(folder, location));
	}
	return found;
}

bool bndl__catalog_may_read(const bndl__catalog *catalog, const char *location)
{
	if (!catalog->is_confined)
		return true;
	/* A repository that is named by its URI is read from AIR's own cache. */
	BNDL__EACH (const char, clone, &catalog->clone_list) {
		if (!bndl__path_below(clone, location))
			continue;

		const char *tree = bndl__destination_of(catalog->report, catalog->trust, clone);
		const char *real = bndl__destination_of(catalog->report, catalog->trust, location);

		if (!tree || !real || bndl__path_below(tree, real))
			return tree && real;
	}
	return bndl__may_read(catalog->report, catalog->trust, location, "the catalog");
}

bndl__reading bndl__catalog_file_load(bndl__catalog *catalog, bndl__catalog_file *file)
{
	if (!file || !bndl__catalog_may_read(catalog, file->location))
		return BNDL__READ_FAILED;
	return bndl__json_load(&file->json, catalog->report, file->location,
			       bndl__catalog_display_path(catalog, file->location),
			       BNDL__MAX_JSON_SIZE);
}

void bndl__catalog_close(bndl__catalog *catalog)
{
	BNDL__EACH (bndl__catalog_file, file, &catalog->files)
		bndl__json_close(&file->json);
}
