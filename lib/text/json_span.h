/* Where each value stands in JSON text, which Jansson does not tell. The text is checked whole, but
 * a container's children are listed only when asked for, so that memory follows what is looked at.
 */
#ifndef BNDL_TEXT_JSON_SPAN_H
#define BNDL_TEXT_JSON_SPAN_H

#include "base/map.h"
#include "text/syntax.h"

typedef enum bndl__json_dialect {
	BNDL__PLAIN_JSON,
	BNDL__LOOSE_JSON /* with comments and trailing commas */
} bndl__json_dialect;

/* Offsets are into text, which is the whole file. */
typedef struct bndl__json_span {
	const char *text;
	const char *key; /* decoded; NULL unless it is a member */
	size_t index;    /* among its siblings */
	size_t lead;     /* where its key starts, or else its value */
	size_t start;
	size_t end;
	size_t comma;            /* the comma that follows it, or 0 */
	bndl__position position; /* of start */
	struct bndl__json_contents *contents;
} bndl__json_span;

/* The top-level value of the cursor's text. NULL if the cursor has a fault or memory ran out. */
bndl__json_span *bndl__json_scan(bndl__arena *arena, bndl__cursor *cursor,
				 bndl__json_dialect dialect);

/* Steps over white space and comments, and returns whether the text ends there. */
bool bndl__json_is_blank(bndl__cursor *cursor);

/* The first byte of the value, which tells its type. */
static inline char bndl__span_opener(const bndl__json_span *span)
{
	return span->text[span->start];
}

/* The spans of an object's members or an array's items, in order; none for other values. */
const bndl__list *bndl__span_children(bndl__arena *arena, bndl__json_span *span);
/* An object's last member of that key, or NULL. */
bndl__json_span *bndl__span_member(bndl__arena *arena, bndl__json_span *span, const char *key);
/* A string, decoded. One that C cannot hold comes back as its literal behind the byte 0xff. */
const char *bndl__span_string(bndl__arena *arena, const bndl__json_span *span);

/* Steps over one comment, without the line end that closes it. False if none is next. */
bool bndl__json_take_comment(bndl__cursor *cursor);
/* Moves through text that was scanned, up to its next comment. False if there is none. */
bool bndl__json_seek_comment(bndl__cursor *cursor);

#endif
