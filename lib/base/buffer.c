#include "base/buffer.h"

#include "base/heap.h"
#include "base/str.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* A large buffer is kept as it is: its spare room was never touched, so it costs no memory. */
enum { FIRST_CAPACITY = 256, LEAST_MOVED = 128 * 1024, LEAST_DRAINED = 48 * 1024 };

bndl__buffer bndl__buffer_new(bndl__arena *arena)
{
	return (bndl__buffer){ arena, (char *)"", 0, 0 };
}

void bndl__buffer_free(bndl__buffer *buffer)
{
	if (buffer->capacity)
		bndl__free(buffer->data);
	*buffer = bndl__buffer_new(buffer->arena);
}

void bndl__buffer_recycle(bndl__buffer *buffer)
{
	if (buffer->capacity)
		bndl__arena_recycle(buffer->arena, buffer->data, buffer->length);
	*buffer = bndl__buffer_new(buffer->arena);
}

const char *bndl__buffer_keep(bndl__buffer *buffer)
{
	const char *kept = buffer->data;

	if (buffer->length >= LEAST_MOVED &&
	    bndl__arena_keep(buffer->arena, buffer->data, buffer->length))
		buffer->capacity = 0;
	else
		kept = bndl__copy_bytes(buffer->arena, buffer->data, buffer->length);
	bndl__buffer_free(buffer);
	return kept;
}

char *bndl__buffer_release(bndl__buffer *buffer)
{
	char *data = NULL;

	if (bndl__buffer_reserve(buffer, 0) && !buffer->arena->failed) {
		data = buffer->data;
		buffer->capacity = 0;
	}
	bndl__buffer_free(buffer);
	return data;
}

void bndl__buffer_move(bndl__buffer *out, bndl__buffer *other)
{
	if (out->capacity) {
		bndl__put_bytes(out, other->data, other->length);
	} else {
		out->data = other->data;
		out->length = other->length;
		out->capacity = other->capacity;
		other->capacity = 0;
	}
	bndl__buffer_free(other);
}

char *bndl__buffer_grow(bndl__buffer *buffer, size_t extra)
{
	if (buffer->drain && buffer->length >= LEAST_DRAINED) {
		buffer->drain(buffer);
		if (extra < buffer->capacity - buffer->length)
			return buffer->data + buffer->length;
	}

	size_t needed = buffer->length + extra + 1;
	size_t doubled = buffer->capacity ? buffer->capacity * 2 : FIRST_CAPACITY;
	size_t capacity = needed > doubled ? needed : doubled;
	char *data = NULL;

	if (extra < SIZE_MAX / 4)
		data = bndl__realloc(buffer->capacity ? buffer->data : NULL, capacity);
	if (!data) {
		buffer->arena->failed = true;
		return NULL;
	}
	data[buffer->length] = '\0';
	buffer->data = data;
	buffer->capacity = capacity;
	return data + buffer->length;
}

void bndl__buffer_resize(bndl__buffer *buffer, size_t length)
{
	if (length < buffer->capacity) {
		buffer->length = length;
		buffer->data[length] = '\0';
	}
}

void bndl__put_vformat(bndl__buffer *buffer, const char *format, va_list args)
{
	char small[FIRST_CAPACITY];
	va_list again;

	va_copy(again, args);
	int printed = vsnprintf(small, sizeof(small), format, args);
	size_t length = printed < 0 ? SIZE_MAX : (size_t)printed;

	if (length < sizeof(small)) {
		bndl__put_bytes(buffer, small, length);
	} else if (bndl__buffer_reserve(buffer, length)) {
		(void)vsnprintf(buffer->data + buffer->length, length + 1, format, again);
		buffer->length += length;
	}
	va_end(again);
}

void bndl__put_format(bndl__buffer *buffer, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	bndl__put_vformat(buffer, format, args);
	va_end(args);
}
