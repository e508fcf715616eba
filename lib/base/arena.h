/* Memory that is freed all at once.
 *
 * Running out is sticky: the arena remembers it, and the helpers built on it (strings, lists, maps,
 * buffers) carry on with empty values. So only raw allocations need a check where they are made.
 * A report whose arena has failed has the status BNDL_NO_MEMORY, and no transaction starts on it.
 */
#ifndef BNDL_BASE_ARENA_H
#define BNDL_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

#define BNDL__COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define BNDL__PRINTF(format_at, args_at) __attribute__((format(printf, format_at, args_at)))

/* Zero is an empty arena. */
typedef struct bndl__arena {
	struct bndl__chunk *chunks;
	char *next;
	size_t room;
	struct bndl__spare *spares;
	unsigned refills;
	bool failed;
} bndl__arena;

/* Zeroed memory, or NULL. */
void *bndl__alloc(bndl__arena *arena, size_t size);
void *bndl__alloc_array(bndl__arena *arena, size_t count, size_t size);
/* Memory that is not zeroed, so that what is never used is never touched; or NULL. */
void *bndl__alloc_raw(bndl__arena *arena, size_t size);
/* A copy of size bytes at data, or NULL. */
void *bndl__clone(bndl__arena *arena, const void *data, size_t size);

/* Has the arena free a block from bndl__malloc(), of which size bytes are in use. False if memory
 * has run out. */
bool bndl__arena_keep(bndl__arena *arena, void *block, size_t size);
/* The same for a block whose first size bytes are done with: later allocations are made from them,
 * which is faster than touching new pages. */
void bndl__arena_recycle(bndl__arena *arena, void *block, size_t size);
/* Moves what other holds, and its failure, into arena. */
void bndl__arena_adopt(bndl__arena *arena, bndl__arena *other);
void bndl__arena_free(bndl__arena *arena);
/* Frees scratch, which worked for arena and passes its failure on to it. */
void bndl__scratch_free(bndl__arena *scratch, bndl__arena *arena);

/* What an arena held at some moment. */
typedef struct bndl__checkpoint {
	bndl__arena earlier; /* the memory that it had then */
	char *bytes;         /* a copy of all that was in it */
} bndl__checkpoint;

/* False if memory has run out. Otherwise drop the checkpoint before the arena is freed. */
bool bndl__arena_checkpoint(bndl__arena *arena, bndl__checkpoint *checkpoint);
/* Frees what was allocated since the checkpoint, and undoes every write to what was allocated
 * before it. It can be called again. */
void bndl__arena_rewind(bndl__arena *arena, const bndl__checkpoint *checkpoint);
void bndl__arena_drop_checkpoint(bndl__arena *arena, bndl__checkpoint *checkpoint);

#endif
