#include "base/map.h"

#include <sodium.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

struct bndl__map_slot {
	const char *key;
	const void *value;
	size_t hash;
};

/* A random number that is drawn once in a process. If threads race to draw it, the first counts. */
static uint64_t process_secret(void)
{
	static _Atomic uint64_t secret;
	uint64_t known = atomic_load_explicit(&secret, memory_order_relaxed);
	uint64_t drawn;

	if (known)
		return known;
	randombytes_buf(&drawn, sizeof(drawn));
	drawn |= 1;
	return atomic_compare_exchange_strong(&secret, &known, drawn) ? drawn : known;
}

/* Keys come from untrusted files. A secret keeps their author from choosing ones that collide. */
static size_t hash_of(const char *key)
{
	const uint64_t secret[2] = { process_secret(), (uintptr_t)&hash_of };
	uint64_t hash;

	crypto_shorthash((unsigned char *)&hash, (const unsigned char *)key, strlen(key),
			 (const unsigned char *)secret);
	return (size_t)hash;
}

static struct bndl__map_slot *probe(const bndl__map *map, const char *key, size_t hash)
{
	for (size_t i = hash;; i++) {
		struct bndl__map_slot *slot = &map->slots[i & (map->capacity - 1)];

		if (!slot->key || (slot->hash == hash && strcmp(slot->key, key) == 0))
			return slot;
	}
}

static bool fits(size_t count, size_t capacity)
{
	return count <= capacity / 4 * 3;
}

void bndl__map_reserve(bndl__arena *arena, bndl__map *map, size_t count)
{
	bndl__map grown = { NULL, map->count, 8 };

	if (fits(count, map->capacity))
		return;
	while (!fits(count, grown.capacity))
		grown.capacity *= 2;
	grown.slots = bndl__alloc_array(arena, grown.capacity, sizeof(*grown.slots));
	if (!grown.slots)
		return;
	for (size_t i = 0; i < map->capacity; i++)
		if (map->slots[i].key)
			*probe(&grown, map->slots[i].key, map->slots[i].hash) = map->slots[i];
	*map = grown;
}

static struct bndl__map_slot *slot_for(bndl__arena *arena, bndl__map *map, const char *key)
{
	bndl__map_reserve(arena, map, map->count + 1);
	if (!fits(map->count + 1, map->capacity))
		return NULL;

	size_t hash = hash_of(key);
	struct bndl__map_slot *slot = probe(map, key, hash);

	if (!slot->key) {
		*slot = (struct bndl__map_slot){ key, NULL, hash };
		map->count++;
	}
	return slot;
}

void *bndl__map_get(const bndl__map *map, const char *key)
{
	return map->count ? (void *)probe(map, key, hash_of(key))->value : NULL;
}

void bndl__map_put(bndl__arena *arena, bndl__map *map, const char *key, const void *value)
{
	struct bndl__map_slot *slot = slot_for(arena, map, key);

	if (slot)
		slot->value = value;
}

void *bndl__map_claim(bndl__arena *arena, bndl__map *map, const char *key, const void *value)
{
	struct bndl__map_slot *slot = slot_for(arena, map, key);
	const void *earlier = slot ? slot->value : NULL;

	if (slot && !earlier)
		slot->value = value;
	return (void *)earlier;
}

void *bndl__map_obtain(bndl__arena *arena, bndl__map *map, const char *key, size_t size)
{
	struct bndl__map_slot *slot = slot_for(arena, map, key);

	if (slot && !slot->value)
		slot->value = bndl__alloc(arena, size);
	return slot ? (void *)slot->value : NULL;
}
