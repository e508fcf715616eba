/* A hash table from strings to pointers, in an arena. It has no order: keep a list beside it. */
#ifndef BNDL_BASE_MAP_H
#define BNDL_BASE_MAP_H

#include "base/arena.h"

/* Zero is an empty map. */
typedef struct bndl__map {
	struct bndl__map_slot *slots;
	size_t count;
	size_t capacity;
} bndl__map;

/* The value of key, or NULL. */
void *bndl__map_get(const bndl__map *map, const char *key);
/* Sets or replaces a value. The key is borrowed. */
void bndl__map_put(bndl__arena *arena, bndl__map *map, const char *key, const void *value);
/* Sets a value only if key has none. Returns the value that was there, or NULL. */
void *bndl__map_claim(bndl__arena *arena, bndl__map *map, const char *key, const void *value);
/* The value of key, which starts as size zeroed bytes; NULL if memory runs out. */
void *bndl__map_obtain(bndl__arena *arena, bndl__map *map, const char *key, size_t size);
/* Makes room for count keys at once, which spares a large map its intermediate tables. */
void bndl__map_reserve(bndl__arena *arena, bndl__map *map, size_t count);

#endif
