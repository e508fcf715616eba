#include "shadow/index.h"

#include "base/str.h"

typedef struct link {
	const void *item;
	const struct link *earlier;
} link;

static void file_under(bndl__arena *arena, bndl__map *map, const char *word, const void *item)
{
	const char *key = bndl__lower(arena, word);
	const link *added =
		bndl__clone(arena, &(link){ item, bndl__map_get(map, key) }, sizeof(link));

	if (added)
		bndl__map_put(arena, map, key, added);
}

void bndl__index_add(bndl__arena *arena, bndl__index *index, const bndl_artifact *artifact,
		     const void *item)
{
	if (artifact->kind == BNDL_KIND_HOOK)
		return;
	file_under(arena, &index->by_id[artifact->kind], artifact->id, item);
	file_under(arena, &index->by_name[artifact->kind], artifact->name, item);
}

/* Adds them in the order in which they were filed. */
static void collect(bndl__arena *arena, bndl__list *items, const bndl__map *map, const char *word)
{
	size_t first = items->count;

	if (!map->count)
		return;
	for (const link *each = bndl__map_get(map, bndl__lower(arena, word)); each;
	     each = each->earlier)
		bndl__list_add(arena, items, each->item);
	for (size_t last = items->count; first + 1 < last; first++) {
		void *item = items->items[first];

		items->items[first] = items->items[--last];
		items->items[last] = item;
	}
}

bndl__list bndl__index_find(bndl__arena *arena, const bndl__index *index,
			    const bndl_artifact *artifact)
{
	bndl__list items = { 0 };

	collect(arena, &items, &index->by_id[artifact->kind], artifact->id);
	collect(arena, &items, &index->by_name[artifact->kind], artifact->name);
	return items;
}

bndl__list bndl__index_find_id(bndl__arena *arena, const bndl__index *index, const char *id)
{
	bndl__list items = { 0 };

	for (size_t kind = 0; kind < BNDL__KIND_COUNT; kind++)
		collect(arena, &items, &index->by_id[kind], id);
	return items;
}
