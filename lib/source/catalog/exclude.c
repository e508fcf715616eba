#include "source/catalog/exclude.h"

#include "base/str.h"
#include "format/json/schema.h"
#include "format/pattern.h"

#include <string.h>

static bool is_id_pattern(const char *item)
{
	return item[0] == '@' && item[1] != '/' && strchr(item, '/') && !strstr(item, "//") &&
	       !bndl__ends_with(item, "/");
}

static const bndl__shape item_shape = {
	BNDL__STRING,
	.matches = is_id_pattern,
	.form = "a full id or a pattern, such as @local/name or @local/old-*",
};
static const bndl__shape items_shape = { BNDL__ARRAY, .items = &item_shape };
static const bndl__member types[] = {
	{ "skills", &items_shape },
	{ "references", &items_shape },
	{ "mcp", &items_shape },
	{ "plugins", &items_shape },
	{ "roots", &items_shape },
	{ "hooks", &items_shape },
	{ NULL },
};
static const bndl__shape exclude_shape = { BNDL__OBJECT, .members = types };

/* In a pattern a star takes at least one character, and all else is literal. */
static const char *glob_of(bndl__arena *arena, const char *pattern)
{
	bndl__buffer glob = bndl__buffer_new(arena);

	for (; *pattern; pattern++) {
		if (*pattern == '*')
			bndl__put_char(&glob, '?');
		else if (strchr("?[\\", *pattern))
			bndl__put_char(&glob, '\\');
		bndl__put_char(&glob, *pattern);
	}
	return bndl__buffer_keep(&glob);
}

static bool exclude_id(bndl__entry_table *table, const char *id)
{
	bndl_catalog_entry *entry = bndl__map_get(&table->by_id, id);

	if (entry)
		entry->excluded = true;
	return entry != NULL;
}

typedef struct id_pattern {
	const char *text;
	const char *glob;
	bool has_matched;
} id_pattern;

/* An id can match a pattern only if it holds each piece between the pattern's stars. So every
 * pattern is filed under its rarest piece, and tried only on the ids that hold that piece. */
typedef struct pattern_table {
	bndl__map by_text;  /* of id_pattern */
	bndl__map by_piece; /* of lists of id_pattern */
	bndl__list samples; /* one piece of each length that by_piece has */
} pattern_table;

static void file_pattern(bndl__arena *arena, pattern_table *index, const bndl__map *uses,
			 const id_pattern *pattern)
{
	const bndl__list pieces = bndl__split(arena, pattern->text, "*");
	const char *rarest = "@";
	size_t fewest = SIZE_MAX;

	BNDL__EACH (const char, piece, &pieces) {
		const size_t *count = bndl__map_get(uses, piece);

		if (count && *count <= fewest) {
			rarest = piece;
			fewest = *count;
		}
	}

	bndl__list *filed = bndl__map_obtain(arena, &index->by_piece, rarest, sizeof(*filed));

	if (filed)
		bndl__list_add(arena, filed, pattern);
	BNDL__EACH (const char, sample, &index->samples)
		if (strlen(sample) == strlen(rarest))
			return;
	bndl__list_add(arena, &index->samples, rarest);
}

static pattern_table index_patterns(bndl__arena *arena, const json_t *items)
{
	pattern_table index = { 0 };
	bndl__list patterns = { 0 };
	bndl__map uses = { 0 };

	for (size_t i = 0; i < json_array_size(items); i++) {
		const char *item = json_string_value(json_array_get(items, i));

		if (!item || !is_id_pattern(item) || !strchr(item, '*') ||
		    bndl__map_get(&index.by_text, item))
			continue;

		const bndl__list pieces = bndl__split(arena, item, "*");
		const id_pattern pattern = { item, glob_of(arena, item) };

		bndl__map_put(arena, &index.by_text, item,
			      bndl__list_add_copy(arena, &patterns, &pattern, sizeof(pattern)));
		BNDL__EACH (const char, piece, &pieces) {
			size_t *count = bndl__map_obtain(arena, &uses, piece, sizeof(*count));

			if (count)
				++*count;
		}
	}
	BNDL__EACH (const id_pattern, pattern, &patterns)
		file_pattern(arena, &index, &uses, pattern);
	return index;
}

static void try_patterns(const bndl__list *patterns, bndl_catalog_entry *entry)
{
	BNDL__EACH (id_pattern, pattern, patterns)
		if (!(pattern->has_matched && entry->excluded) &&
		    bndl__glob_matches(pattern->glob, entry->id, false))
			entry->excluded = pattern->has_matched = true;
}

static void exclude_matches(bndl__arena *arena, bndl__entry_table *table,
			    const pattern_table *index)
{
	bndl__buffer piece = bndl__buffer_new(arena);

	BNDL__EACH (bndl_catalog_entry, entry, &table->entries)
		BNDL__EACH (const char, sample, &index->samples) {
			size_t length = strlen(sample);
			size_t end = strlen(entry->id);

			for (size_t at = 0; at + length <= end; at++) {
				bndl__buffer_resize(&piece, 0);
				bndl__put_bytes(&piece, entry->id + at, length);

				const bndl__list *filed =
					bndl__map_get(&index->by_piece, piece.data);

				if (filed)
					try_patterns(filed, entry);
			}
		}
	bndl__buffer_free(&piece);
}

/* Excludes the exact ids, or else sees whether each pattern has excluded anything. */
static void apply(bndl__catalog *catalog, bndl_catalog_type type, const json_t *items,
		  const pattern_table *patterns)
{
	const bndl__json_path *list =
		BNDL__MEMBER(BNDL__MEMBER(NULL, "exclude"), bndl__catalog_names[type].key);

	for (size_t i = 0; i < json_array_size(items); i++) {
		const char *item = json_string_value(json_array_get(items, i));

		if (!item || !is_id_pattern(item) || !strchr(item, '*') != !patterns)
			continue;

		const id_pattern *pattern =
			patterns ? bndl__map_get(&patterns->by_text, item) : NULL;
		bool matched =
			pattern ? pattern->has_matched : exclude_id(&catalog->tables[type], item);

		if (!matched && !catalog->is_incomplete)
			bndl__json_finding(&catalog->config->json, BNDL__ELEMENT(list, i),
					   BNDL_SEVERITY_WARNING, "exclude-unmatched",
					   "%s matches nothing", item)
				->hint = "correct it, or remove it";
	}
}

static void drop_excluded(bndl__arena *arena, bndl__entry_table *table)
{
	size_t kept = 0;

	BNDL__EACH (bndl_catalog_entry, entry, &table->entries) {
		if (entry->excluded)
			bndl__map_put(arena, &table->excluded, entry->name, entry);
		else
			table->entries.items[kept++] = entry;
	}
	table->entries.count = kept;
}

void bndl__apply_exclusions(bndl__catalog *catalog)
{
	bndl__arena *arena = &catalog->report->arena;
	bndl__json_file *config = &catalog->config->json;
	json_t *exclude = json_object_get(config->root, "exclude");

	if (!exclude)
		return;
	bndl__check_shape(config, BNDL__MEMBER(NULL, "exclude"), exclude, &exclude_shape);
	for (bndl_catalog_type type = 0; type < BNDL__CATALOG_TYPES; type++) {
		const json_t *items = json_object_get(exclude, bndl__catalog_names[type].key);
		const pattern_table patterns = index_patterns(arena, items);

		exclude_matches(arena, &catalog->tables[type], &patterns);
		apply(catalog, type, items, NULL);
		apply(catalog, type, items, &patterns);
		drop_excluded(arena, &catalog->tables[type]);
	}
}
