#include "base/list.h"

#include <stdlib.h>
#include <string.h>

enum { LONG_LIST = 256 };

/* An array that is outgrown stays in the arena, while pages that are never used cost nothing. So a
 * long list grows in large steps. */
static bool grow(bndl__arena *arena, bndl__list *list, size_t more)
{
	size_t usual = list->capacity ? list->capacity * (list->capacity < LONG_LIST ? 2 : 8) : 4;
	size_t capacity = list->count + more > usual ? list->count + more : usual;
	void **items = bndl__alloc_raw(arena, capacity * sizeof(*items));

	if (!items)
		return false;
	if (list->count)
		memcpy(items, list->items, list->count * sizeof(*items));
	list->items = items;
	list->capacity = capacity;
	return true;
}

void bndl__list_reserve(bndl__arena *arena, bndl__list *list, size_t more)
{
	if (list->count + more > list->capacity)
		grow(arena, list, more);
}

void bndl__list_add(bndl__arena *arena, bndl__list *list, const void *item)
{
	if (item && (list->count < list->capacity || grow(arena, list, 1)))
		list->items[list->count++] = (void *)item;
}

void bndl__list_extend(bndl__arena *arena, bndl__list *list, const bndl__list *more)
{
	bndl__list_reserve(arena, list, more->count);
	BNDL__EACH (void, item, more)
		bndl__list_add(arena, list, item);
}

void *bndl__list_add_copy(bndl__arena *arena, bndl__list *list, const void *item, size_t size)
{
	size_t index = list->count;

	bndl__list_add(arena, list, bndl__clone(arena, item, size));
	return bndl__list_at(list, index);
}

void *bndl__list_add_new(bndl__arena *arena, bndl__list *list, size_t size)
{
	size_t index = list->count;

	bndl__list_add(arena, list, bndl__alloc(arena, size));
	return bndl__list_at(list, index);
}

void bndl__list_sort(bndl__list *list, int (*compare)(const void *, const void *))
{
	size_t sorted = 1;

	/* Much of what is sorted here was stored in order. */
	while (sorted < list->count && compare(&list->items[sorted - 1], &list->items[sorted]) <= 0)
		sorted++;
	if (sorted < list->count)
		qsort(list->items, list->count, sizeof(*list->items), compare);
}

static int compare_strings(const void *left, const void *right)
{
	return strcmp(BNDL__ITEM(left), BNDL__ITEM(right));
}

void bndl__list_sort_strings(bndl__list *list)
{
	bndl__list_sort(list, compare_strings);
}

bool bndl__list_has_string(const bndl__list *list, const char *string)
{
	BNDL__EACH (const char, item, list)
		if (strcmp(item, string) == 0)
			return true;
	return false;
}

void bndl__list_add_unique(bndl__arena *arena, bndl__list *list, const char *string)
{
	if (!bndl__list_has_string(list, string))
		bndl__list_add(arena, list, string);
}
