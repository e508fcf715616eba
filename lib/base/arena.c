#include "base/arena.h"

#include "base/heap.h"
#include "base/pages.h"

#include <stdint.h>
#include <string.h>

/* With 0, each allocation is a block of its own, which sanitizers and fault sweeps can see. */
#ifndef BNDL_ARENA_CHUNK_SIZE
#define BNDL_ARENA_CHUNK_SIZE (32 * 1024)
#endif

enum { ALIGNMENT = 8, CHUNK_SIZE = BNDL_ARENA_CHUNK_SIZE, LEAST_RECYCLED = 128 * 1024 };
/* An arena that has grown takes larger chunks, but none that malloc() would map by itself. */
enum { SMALL_CHUNKS = 8, LARGE_CHUNK_SIZE = CHUNK_SIZE * 7 / 2 };

struct bndl__chunk {
	struct bndl__chunk *next;
	void *kept;
	size_t size; /* of the kept block if there is one, else of data */
	_Alignas(ALIGNMENT) char data[];
};

struct bndl__spare {
	struct bndl__spare *next;
	size_t size;
};

static char *add_chunk(bndl__arena *arena, size_t size)
{
	struct bndl__chunk *chunk = bndl__malloc(sizeof(*chunk) + size);

	if (!chunk) {
		arena->failed = true;
		return NULL;
	}
	chunk->next = arena->chunks;
	chunk->kept = NULL;
	chunk->size = size;
	arena->chunks = chunk;
	return chunk->data;
}

static void take_spare(bndl__arena *arena)
{
	arena->next = (char *)arena->spares;
	arena->room = arena->spares->size;
	arena->spares = arena->spares->next;
}

static bool add_room(bndl__arena *arena)
{
	size_t size = arena->refills++ < SMALL_CHUNKS ? CHUNK_SIZE : LARGE_CHUNK_SIZE;
	char *data = add_chunk(arena, size);

	if (!data)
		return false;
	bndl__will_fill(data, size);
	arena->next = data;
	arena->room = size;
	return true;
}

void *bndl__alloc_raw(bndl__arena *arena, size_t size)
{
	size_t padded = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);

	if (padded >= arena->room) {
		/* A large block stands alone, so that the current room is not thrown away. */
		if (size + 1 > CHUNK_SIZE / 4)
			return add_chunk(arena, size);
		if (arena->spares)
			take_spare(arena);
		else if (!add_room(arena))
			return NULL;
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

	if (!memory)
		return NULL;
	bndl__will_fill(memory, total);
	return memset(memory, 0, total);
}

void *bndl__clone(bndl__arena *arena, const void *data, size_t size)
{
	void *memory = bndl__alloc_raw(arena, size);

	return memory ? memcpy(memory, data, size) : NULL;
}

bool bndl__arena_keep(bndl__arena *arena, void *block, size_t size)
{
	if (!add_chunk(arena, 0))
		return false;
	arena->chunks->kept = block;
	arena->chunks->size = size;
	return true;
}

static void add_spare(bndl__arena *arena, void *memory, size_t size)
{
	*(struct bndl__spare *)memory = (struct bndl__spare){ arena->spares, size };
	arena->spares = memory;
}

void bndl__arena_recycle(bndl__arena *arena, void *block, size_t size)
{
	if (CHUNK_SIZE > 0 && size >= LEAST_RECYCLED && bndl__arena_keep(arena, block, size))
		add_spare(arena, block, size);
	else
		bndl__free(block);
}

void bndl__arena_adopt(bndl__arena *arena, bndl__arena *other)
{
	struct bndl__chunk **end = &other->chunks;

	while (*end)
		end = &(*end)->next;
	*end = arena->chunks;
	arena->chunks = other->chunks;
	while (other->spares) {
		struct bndl__spare *spare = other->spares;

		other->spares = spare->next;
		add_spare(arena, spare, spare->size);
	}
	if (other->room >= LEAST_RECYCLED)
		add_spare(arena, other->next, other->room);
	arena->failed |= other->failed;
	*other = (bndl__arena){ 0 };
}

void bndl__arena_free(bndl__arena *arena)
{
	struct bndl__chunk *chunk = arena->chunks;

	*arena = (bndl__arena){ 0 };
	while (chunk) {
		struct bndl__chunk *next = chunk->next;

		bndl__free(chunk->kept);
		bndl__free(chunk);
		chunk = next;
	}
}

void bndl__scratch_free(bndl__arena *scratch, bndl__arena *arena)
{
	arena->failed |= scratch->failed;
	bndl__arena_free(scratch);
}

static void *bytes_of(struct bndl__chunk *chunk)
{
	return chunk->kept ? chunk->kept : chunk->data;
}

bool bndl__arena_checkpoint(bndl__arena *arena, bndl__checkpoint *checkpoint)
{
	size_t size = 1;

	for (const struct bndl__chunk *chunk = arena->chunks; chunk; chunk = chunk->next)
		size += chunk->size;

	char *copy = bndl__malloc(size);

	if (!copy) {
		arena->failed = true;
		return false;
	}
	*checkpoint = (bndl__checkpoint){ *arena, copy };
	for (struct bndl__chunk *chunk = arena->chunks; chunk; chunk = chunk->next) {
		memcpy(copy, bytes_of(chunk), chunk->size);
		copy += chunk->size;
	}
	*arena = (bndl__arena){ .failed = arena->failed };
	return true;
}

void bndl__arena_rewind(bndl__arena *arena, const bndl__checkpoint *checkpoint)
{
	const char *copy = checkpoint->bytes;

	bndl__arena_free(arena);
	arena->failed = checkpoint->earlier.failed;
	for (struct bndl__chunk *chunk = checkpoint->earlier.chunks; chunk; chunk = chunk->next) {
		memcpy(bytes_of(chunk), copy, chunk->size);
		copy += chunk->size;
	}
}

void bndl__arena_drop_checkpoint(bndl__arena *arena, bndl__checkpoint *checkpoint)
{
	bndl__arena_adopt(arena, &checkpoint->earlier);
	bndl__free(checkpoint->bytes);
	checkpoint->bytes = NULL;
}
