#include "resolve/index.h"

#include "base/name.h"
#include "base/str.h"
#include "provider/names.h"

typedef struct link {
	const void *item;
	const struct link *earlier;
} link;

static void file_under(bndl__arena *arena, bndl__map *map, const char *word, const void *item)
{
	const char *key = bndl__name_key(arena, word);
	const link *added =
		bndl__clone(arena, &(link){ item, bndl__map_get(map, key) }, sizeof(link));

	if (added)
		bndl__map_put(arena, map, key, added);
}

static bndl_kind namespace_of(bndl_kind kind)
{
	return kind == BNDL_KIND_COMMAND ? BNDL_KIND_SKILL : kind;
}

static const char *hook_key(bndl__arena *arena, const bndl_artifact *hook)
{
	return bndl__concat(arena, hook->owner->id, "/", hook->name);
}

static void add_alias(bndl__arena *arena, bndl__list *aliases, const char *name)
{
	bndl__list_add_unique(arena, aliases, bndl__safe_slug(arena, name));
}

/* The slug of each name. One that is not ASCII depends on the spelling, so the slugs of the name
 * in lower case and of its key are taken too. */
static void add_aliases(bndl__arena *arena, bndl__list *aliases, const bndl_artifact *artifact)
{
	const char *const names[] = { artifact->name, artifact->id, artifact->declared_name };

	for (size_t i = 0; i < BNDL__COUNT(names) && names[i]; i++) {
		add_alias(arena, aliases, names[i]);
		add_alias(arena, aliases, bndl__lower(arena, names[i]));
		add_alias(arena, aliases, bndl__name_key(arena, names[i]));
	}
}

/* A provider knows the artifact by what its own variant declares. With a prefix, a variant is
 * deployed under the artifact's names. */
static bndl__list aliases_of(bndl__arena *arena, const bndl_artifact *artifact)
{
	bndl__list aliases = { 0 };

	add_aliases(arena, &aliases, artifact);
	if (!artifact->source_name)
		BNDL__EACH (const bndl_artifact, variant, &artifact->variants)
			add_aliases(arena, &aliases, variant);
	return aliases;
}

void bndl__index_add(bndl__arena *arena, bndl__index *index, const bndl_artifact *artifact,
		     const void *item)
{
	if (artifact->kind == BNDL_KIND_HOOK) {
		file_under(arena, &index->by_name[BNDL_KIND_HOOK], hook_key(arena, artifact), item);
		return;
	}
	file_under(arena, &index->by_id[artifact->kind], artifact->id, item);
	file_under(arena, &index->by_name[artifact->kind], artifact->name, item);
	if (!artifact->safety_critical)
		return;

	bndl__list aliases = aliases_of(arena, artifact);

	BNDL__EACH (const char, alias, &aliases)
		file_under(arena, &index->by_alias[namespace_of(artifact->kind)], alias, item);
}

/* Adds them in the order in which they were filed. */
static void collect(bndl__arena *arena, bndl__list *items, const bndl__map *map, const char *word)
{
	size_t first = items->count;

	if (!map->count)
		return;
	for (const link *each = bndl__map_get(map, bndl__name_key(arena, word)); each;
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
	const bndl__map *critical = &index->by_alias[namespace_of(artifact->kind)];
	bndl__list aliases = critical->count ? aliases_of(arena, artifact) : (bndl__list){ 0 };
	bndl__list items = { 0 };

	collect(arena, &items, &index->by_id[artifact->kind], artifact->id);
	collect(arena, &items, &index->by_name[artifact->kind],
		artifact->kind == BNDL_KIND_HOOK ? hook_key(arena, artifact) : artifact->name);
	BNDL__EACH (const char, alias, &aliases)
		collect(arena, &items, critical, alias);
	return items;
}

bndl__list bndl__index_find_id(bndl__arena *arena, const bndl__index *index, const char *id)
{
	bndl__list items = { 0 };

	for (size_t kind = 0; kind < BNDL__KIND_COUNT; kind++)
		collect(arena, &items, &index->by_id[kind], id);
	return items;
}

bool bndl__are_namesakes(const bndl_artifact *one, const bndl_artifact *other)
{
	return one->kind == other->kind &&
	       (bndl__same_name(one->id, other->id) || bndl__same_name(one->name, other->name));
}
