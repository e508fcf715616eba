/* A growing array of pointers in an arena. */
#ifndef BNDL_BASE_LIST_H
#define BNDL_BASE_LIST_H

#include "base/arena.h"

/* Zero is an empty list. No item is NULL. */
typedef struct bndl__list {
	void **items;
	size_t count;
	size_t capacity;
} bndl__list;

/* Runs the next statement with `type *item` set to each item; break and continue work. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot be parenthesised */
#define BNDL__EACH(type, item, list)                                                               \
	for (size_t item##_index = 0, item##_once = 1; item##_once; item##_once = 0)               \
		for (type * item; (item = bndl__list_at(list, item##_index)); item##_index++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The item at index, or NULL past the end. */
static inline void *bndl__list_at(const bndl__list *list, size_t index)
{
	return index < list->count ? list->items[index] : NULL;
}

/* Ignores a NULL item, which is what a failed allocation gives. */
void bndl__list_add(bndl__arena *arena, bndl__list *list, const void *item);
void bndl__list_extend(bndl__arena *arena, bndl__list *list, const bndl__list *more);
/* Adds a zeroed item of size bytes and returns it, or NULL. */
void *bndl__list_add_new(bndl__arena *arena, bndl__list *list, size_t size);

/* As for qsort, compare receives pointers to the items; BNDL__ITEM unwraps them. */
void bndl__list_sort(bndl__list *list, int (*compare)(const void *, const void *));
#define BNDL__ITEM(pointer) (*(void *const *)(pointer))

/* For lists of strings. The search is linear: use a map for anything long. */
void bndl__list_sort_strings(bndl__list *list);
bool bndl__list_has_string(const bndl__list *list, const char *string);

#endif
