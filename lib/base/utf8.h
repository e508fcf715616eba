/* UTF-8 text. */
#ifndef BNDL_BASE_UTF8_H
#define BNDL_BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct bndl__position {
	size_t line;   /* from 1 */
	size_t column; /* from 1, in characters */
} bndl__position;

/* Bytes of a file, counted from its start with any BOM. */
typedef struct bndl__range {
	size_t start;
	size_t end;
	bool is_known;
	/* It covers the key or value in question, and not the parent of a missing one. */
	bool is_exact;
} bndl__range;

/* The length of the character at text, which has length > 0 bytes left; 0 if it is malformed. */
size_t bndl__utf8_decode(const char *text, size_t length, uint32_t *character);
/* How many leading bytes are well formed: length if all are. */
size_t bndl__utf8_valid_length(const char *text, size_t length);
/* 3 if text starts with a byte order mark, else 0. */
size_t bndl__bom_length(const char *text, size_t length);
/* The string without one. */
const char *bndl__past_bom(const char *string);
/* Whether JavaScript takes the character for white space. */
bool bndl__is_js_space(uint32_t character);
/* The length that JavaScript gives the string, which is how the outside formats state limits. */
size_t bndl__utf16_length(const char *string);
/* How many bytes of string hold its first `units` UTF-16 code units, in whole characters. */
size_t bndl__utf16_prefix(const char *string, size_t units);
bndl__position bndl__position_of(const char *text, size_t offset);
/* From a position, whose column may be 0, to the end of its line. A line past the last is at the
 * end of the text. */
bndl__range bndl__range_at(const char *text, size_t length, bndl__position position);

/* The line of a text that was last asked for. Zero is before the first. */
typedef struct bndl__line_cursor {
	size_t line;
	size_t start;
} bndl__line_cursor;

/* bndl__range_at() for many positions in one text. If they come in order, it is read only once. */
bndl__range bndl__range_from(bndl__line_cursor *cursor, const char *text, size_t length,
			     bndl__position position);

#endif
