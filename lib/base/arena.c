#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* With 0, each allocation is a block of its own, which sanitizers and fault sweeps can see. */
#ifndef BNDL_ARENA_CHUNK_SIZE
#define BNDL_ARENA_CHUNK_SIZE (32 * 1024)
#endif

enum { ALIGNMENT = 8, CHUNK_SIZE = BNDL_ARENA_CHUNK_SIZE };

struct bndl__chunk {
	struct bndl__chunk *next;
	void *kept;
	_Alignas(ALIGNMENT) char data[];
};

static char *add_chunk(bndl__arena *arena, size_t size)
{
	struct bndl__chunk *chunk = malloc(sizeof(*chunk) + size);

	if (!chunk) {
		arena->failed = true;
		return NULL;
	}
	chunk->next = arena->chunks;
	chunk->kept = NULL;
	arena->chunks = chunk;
	return chunk->data;
}

void *bndl__alloc_raw(bndl__arena *arena, size_t size)
{
	size_t padded = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);

	/* A large block stands alone, so that the current chunk's room is not thrown away. */
	if (size + 1 > CHUNK_SIZE / 4)
		return add_chunk(arena, size);
	if (!arena->next || padded > arena->room) {
		char *data = add_chunk(arena, CHUNK_SIZE);

		if (!data)
			return NULL;
		arena->next = data;
		arena->room = CHUNK_SIZE;
	}
	arena->next += padded;
	arena->room -= padded;
	return arena->next - padded;
}

void *bndl__alloc(bndl__arena *arena, size_t size)
{
	return bndl__alloc_array(arena, 1, size);
}

void *bndl__alloc_array(bndl__arena *arena, size_t count, size_t size)
{
	size_t total;

	if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 2) {
		arena->failed = true;
		return NULL;
	}
	void *memory = bndl__alloc_raw(arena, total);

	return memory ? memset(memory, 0, total) : NULL;
}

void *bndl__clone(bndl__arena *arena, const void *data, size_t size)
{
	void *memory = bndl__alloc_raw(arena, size);

	return memory ? memcpy(memory, data, size) : NULL;
}

bool bndl__arena_keep(bndl__arena *arena, void *block)
{
	if (!add_chunk(arena, 0))
		return false;
	arena->chunks->kept = block;
	return true;
}

void bndl__arena_adopt(bndl__arena *arena, bndl__arena *other)
{
	struct bndl__chunk **end = &other->chunks;

	while (*end)
		end = &(*end)->next;
	*end = arena->chunks;
	arena->chunks = other->chunks;
	arena->failed |= other->failed;
	*other = (bndl__arena){ 0 };
}

void bndl__arena_free(bndl__arena *arena)
{
	struct bndl__chunk *chunk = arena->chunks;

	*arena = (bndl__arena){ 0 };
	while (chunk) {
		struct bndl__chunk *next = chunk->next;

		free(chunk->kept);
		free(chunk);
		chunk = next;
	}
}
