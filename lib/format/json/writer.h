/* Writes JSON as JavaScript's JSON.stringify does with two spaces, straight into a buffer, so that
 * a large result needs no tree.
 */
#ifndef BNDL_FORMAT_JSON_WRITER_H
#define BNDL_FORMAT_JSON_WRITER_H

#include "base/buffer.h"
#include "base/digest.h"
#include "base/list.h"

#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* Start it as { .out = &buffer }. Closing the outermost container ends the line. */
typedef struct bndl__json_writer {
	bndl__buffer *out;
	size_t depth;
	size_t row_depth; /* from here down all is on one line; 0 for none */
	bool has_members;
	/* A blank line parts the members. git cannot merge changes to lines that touch. */
	bool is_spaced;
} bndl__json_writer;

/* key is NULL for an item of an array and for the top level. */
void bndl__json_open_object(bndl__json_writer *json, const char *key);
/* An object on one line. */
void bndl__json_open_row(bndl__json_writer *json, const char *key);
void bndl__json_close_object(bndl__json_writer *json);
void bndl__json_open_array(bndl__json_writer *json, const char *key);
void bndl__json_close_array(bndl__json_writer *json);

/* A NULL value writes nothing, not even the key. */
void bndl__json_string(bndl__json_writer *json, const char *key, const char *value);
void bndl__json_digest(bndl__json_writer *json, const char *key, const bndl__digest *value);
void bndl__json_strings(bndl__json_writer *json, const char *key, const bndl__list *values);
void bndl__json_number(bndl__json_writer *json, const char *key, uint64_t value);
void bndl__json_bool(bndl__json_writer *json, const char *key, bool value);
/* Writes the key and what separates values; the caller puts the value into json->out. */
void bndl__json_begin_value(bndl__json_writer *json, const char *key);

/* Of eight bytes, sets the top bit of the first that needs an escape, and maybe of later ones:
 * subtracting borrows from a byte's top bit only if the byte is smaller. */
static inline uint64_t bndl__json_stops(uint64_t word)
{
	const uint64_t ones = 0x0101010101010101U;

	return ((word - ones * ' ') | ((word ^ ones * '"') - ones) |
		((word ^ ones * '\\') - ones)) &
	       ~word & ones * 0x80;
}

/* How many leading bytes stand in a string literal as they are. */
static inline size_t bndl__json_plain_length(const char *text, size_t length)
{
	size_t at = 0;

#ifdef __SSE2__
	for (; length - at >= sizeof(__m128i); at += sizeof(__m128i)) {
		__m128i bytes = _mm_loadu_si128((const void *)(text + at));
		__m128i controls =
			_mm_cmpeq_epi8(_mm_min_epu8(bytes, _mm_set1_epi8(' ' - 1)), bytes);
		int stops = _mm_movemask_epi8(controls | _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')) |
					      _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));

		if (stops)
			return at + (size_t)__builtin_ctz((unsigned)stops);
	}
#endif
	for (uint64_t word; length - at >= sizeof(word); at += sizeof(word)) {
		memcpy(&word, text + at, sizeof(word));

		uint64_t stops = bndl__json_stops(word);

		if (stops && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
			return at + (size_t)__builtin_ctzll(stops) / 8;
		if (stops)
			break;
	}
	while (at < length && (unsigned char)text[at] >= ' ' && text[at] != '"' && text[at] != '\\')
		at++;
	return at;
}

/* Puts a string literal. Bytes that are not UTF-8 become U+FFFD. */
void bndl__put_json_string(bndl__buffer *out, const char *text, size_t length);
/* The same literal as a string. */
const char *bndl__json_quote(bndl__arena *arena, const char *string);

#endif
