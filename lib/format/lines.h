/* Comparing texts line by line, and repeating an edit of one text in another. Line ends take no
 * part in a comparison. */
#ifndef BNDL_FORMAT_LINES_H
#define BNDL_FORMAT_LINES_H

#include "base/buffer.h"

#include <stdint.h>

#define BNDL__NO_LINE SIZE_MAX

typedef struct bndl__line {
	const char *start;
	size_t length; /* without its line end */
	size_t size;   /* with it */
} bndl__line;

typedef struct bndl__lines {
	bndl__line *items;
	size_t count;
} bndl__lines;

/* The offset of the line after the one that holds `at`, or the length if there is none. */
static inline size_t bndl__next_line(const char *text, size_t length, size_t at)
{
	const char *feed = memchr(text + at, '\n', length - at);

	return feed ? (size_t)(feed - text) + 1 : length;
}

/* The lines point into the text. There are none if memory has run out. */
bndl__lines bndl__split_lines(bndl__arena *arena, const char *text);
bool bndl__line_is_blank(const bndl__line *line);
/* How many bytes the whole blank lines at the start of a text have. */
size_t bndl__blank_lines_length(const char *text, size_t length);
/* Those from `first` up to `end`, without blank lines at either side. */
bndl__lines bndl__trim_lines(const bndl__lines *lines, size_t first, size_t end);
/* The lines as one string, with their line ends. */
const char *bndl__join_lines(bndl__arena *arena, const bndl__lines *lines);
/* "\r\n" if the first line of the text ends so, else "\n". */
const char *bndl__line_end_in(const char *text, size_t length);
const char *bndl__line_end_of(const char *text);
/* Puts the text with that end on each of its lines that has one. */
void bndl__put_with_line_ends(bndl__buffer *out, const char *text, const char *line_end);
bool bndl__same_lines(bndl__arena *arena, const char *one, const char *other);

/* For each line of `from`, the index of the same line in `to`, or BNDL__NO_LINE. The indices rise.
 * NULL if memory has run out. */
size_t *bndl__match_lines(bndl__arena *arena, const bndl__lines *from, const bndl__lines *to);

/* `written` was made from `source`, perhaps with some words replaced, and then became `edited`.
 * Puts source with that edit. The lines that the edit leaves alone keep their bytes. New lines get
 * the source's line end, and the source's spelling of each word that was replaced. */
void bndl__put_with_edit(bndl__buffer *out, const char *source, const char *written,
			 const char *edited);

#endif
