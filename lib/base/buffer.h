/* Growing bytes on the heap, for text that is built and then kept or dropped. */
#ifndef BNDL_BASE_BUFFER_H
#define BNDL_BASE_BUFFER_H

#include "base/arena.h"

#include <stdarg.h>
#include <string.h>

typedef struct bndl__buffer {
	bndl__arena *arena; /* told when memory runs out */
	char *data;         /* never NULL; a NUL follows the last byte */
	size_t length;
	size_t capacity;
	/* Optional, for text that is not needed whole. It is called in place of growing past a few
	 * pages, to deal with the bytes so far and empty the buffer. */
	void (*drain)(struct bndl__buffer *buffer);
} bndl__buffer;

/* An empty buffer. End it with bndl__buffer_free() or bndl__buffer_keep(). */
bndl__buffer bndl__buffer_new(bndl__arena *arena);
void bndl__buffer_free(bndl__buffer *buffer);
/* Frees it, but leaves a large one's memory to its arena, if more is about to be allocated there.
 */
void bndl__buffer_recycle(bndl__buffer *buffer);
/* Moves the bytes into the arena, with their NUL, and frees the buffer. "" if memory ran out. */
const char *bndl__buffer_keep(bndl__buffer *buffer);
/* Hands the bytes over for bndl__free(), and ends the buffer. NULL if its arena has run out of
 * memory. */
char *bndl__buffer_release(bndl__buffer *buffer);

/* Appends the bytes of another buffer, which is left empty. If out is new, nothing is copied. */
void bndl__buffer_move(bndl__buffer *out, bndl__buffer *other);

void bndl__put_format(bndl__buffer *buffer, const char *format, ...) BNDL__PRINTF(2, 3);
void bndl__put_vformat(bndl__buffer *buffer, const char *format, va_list args) BNDL__PRINTF(2, 0);

/* The part of bndl__buffer_reserve() that allocates. */
char *bndl__buffer_grow(bndl__buffer *buffer, size_t extra);

/* Room for extra more bytes, to fill before bndl__buffer_resize(). NULL if memory ran out. */
static inline char *bndl__buffer_reserve(bndl__buffer *buffer, size_t extra)
{
	return extra < buffer->capacity - buffer->length ? buffer->data + buffer->length :
							   bndl__buffer_grow(buffer, extra);
}

/* Shortens the buffer, or takes in reserved bytes. */
void bndl__buffer_resize(bndl__buffer *buffer, size_t length);

/* These are inline, as large files of state are put a few bytes at a time. */
static inline void bndl__put_bytes(bndl__buffer *buffer, const void *data, size_t length)
{
	char *room = length ? bndl__buffer_reserve(buffer, length) : NULL;

	if (room) {
		memcpy(room, data, length);
		room[length] = '\0';
		buffer->length += length;
	}
}

static inline void bndl__put(bndl__buffer *buffer, const char *string)
{
	bndl__put_bytes(buffer, string, strlen(string));
}

static inline void bndl__put_char(bndl__buffer *buffer, char byte)
{
	bndl__put_bytes(buffer, &byte, 1);
}

#endif
