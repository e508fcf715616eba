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

/* A pointer to a list of that one item. It lasts until the end of the block, and must not grow. */
#define BNDL__LIST_OF_ONE(item) (&(bndl__list){ (void *[]){ (void *)(item) }, 1, 1 })

/* Runs the next statement with `type *item` set to each item; break and continue work. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot be parenthesised */
#define BNDL__EACH(type, item, list)                                                               \
	for (size_t item##_index = 0, item##_once = 1; item##_once; item##_once = 0)               \
		for (type * item; (item = bndl__list_at(list, item##_index)); item##_index++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* A list that knows the type of its items, so that the compiler checks what goes in and comes out.
 * Zero is an empty one, and `any` is the same list for the functions below. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot be parenthesised */
#define BNDL__LIST_OF(type)                                                                        \
	union {                                                                                    \
		bndl__list any;                                                                    \
		struct {                                                                           \
			type *item_type; /* only its type is used */                               \
			size_t count;                                                              \
		};                                                                                 \
	}
/* NOLINTEND(bugprone-macro-parentheses) */
#define BNDL__FOR(item, list) BNDL__EACH (__typeof__(*(list)->item_type), item, &(list)->any)
#define BNDL__ADD(arena, list, item)                                                               \
	bndl__list_add(arena, &(list)->any, (__typeof__((list)->item_type)){ item })
/* Adds a copy of the value that the other arguments initialise, and gives it or NULL. */
#define BNDL__ADD_COPY(arena, list, ...)                                                           \
	((__typeof__((list)->item_type))bndl__list_add_copy(                                       \
		arena, &(list)->any, &(__typeof__(*(list)->item_type)){ __VA_ARGS__ },             \
		sizeof(*(list)->item_type)))

/* The item at index, or NULL past the end. */
static inline void *bndl__list_at(const bndl__list *list, size_t index)
{
	return index < list->count ? list->items[index] : NULL;
}

/* Makes room for that many more items, so that a long list outgrows no arrays on the way. */
void bndl__list_reserve(bndl__arena *arena, bndl__list *list, size_t more);
/* Ignores a NULL item, which is what a failed allocation gives. */
void bndl__list_add(bndl__arena *arena, bndl__list *list, const void *item);
void bndl__list_extend(bndl__arena *arena, bndl__list *list, const bndl__list *more);
/* Adds a zeroed item of size bytes and returns it, or NULL. */
void *bndl__list_add_new(bndl__arena *arena, bndl__list *list, size_t size);
/* The same for a copy of the item. */
void *bndl__list_add_copy(bndl__arena *arena, bndl__list *list, const void *item, size_t size);

/* As for qsort, compare receives pointers to the items; BNDL__ITEM unwraps them. */
void bndl__list_sort(bndl__list *list, int (*compare)(const void *, const void *));
#define BNDL__ITEM(pointer) (*(void *const *)(pointer))

/* For lists of strings. The search is linear: use a map for anything long. */
void bndl__list_sort_strings(bndl__list *list);
bool bndl__list_has_string(const bndl__list *list, const char *string);
/* Adds the string unless the list has it already. */
void bndl__list_add_unique(bndl__arena *arena, bndl__list *list, const char *string);

#endif
