/* Where each value stands in JSON text, which Jansson does not tell. The text is checked whole, but
 * a container's children are listed only when asked for, so that memory follows what is looked at.
 */
#ifndef BNDL_FORMAT_JSON_SPAN_H
#define BNDL_FORMAT_JSON_SPAN_H

#include "base/map.h"
#include "format/syntax.h"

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
/* The same for a string of loose JSON, where it does not matter what the fault is. */
bndl__json_span *bndl__json_scan_string(bndl__arena *arena, const char *text);

/* Whether the text is plain JSON. The cursor stops at its value, or at the fault. Takes no memory.
 */
bool bndl__json_check(bndl__cursor *cursor);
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
/* The value as it is written. */
const char *bndl__span_text(bndl__arena *arena, const bndl__json_span *span);
/* A string, decoded. One that C cannot hold comes back as its literal behind the byte 0xff. */
const char *bndl__span_string(bndl__arena *arena, const bndl__json_span *span);

/* The value as Jansson holds it, for the caller to release; NULL if it cannot. Accepts NULL. */
struct json_t *bndl__span_value(bndl__arena *arena, const bndl__json_span *span);

/* A value in text that was scanned. Unlike a span it takes no memory, so it serves to stream
 * through files of state that are too large to build a tree of. Zero is no value. */
typedef struct bndl__json_slice {
	const char *text;
	size_t lead;
	size_t key_end; /* past the key's closing quote; 0 unless it is a member */
	size_t start;
	size_t end;
	size_t comma;
} bndl__json_slice;

/* Accepts NULL. */
static inline bndl__json_slice bndl__slice_of_span(const bndl__json_span *span)
{
	return span ? (bndl__json_slice){ span->text, .start = span->start, .end = span->end } :
		      (bndl__json_slice){ 0 };
}

static inline char bndl__slice_opener(const bndl__json_slice *slice)
{
	return (char)(slice->text ? slice->text[slice->start] : 0);
}

typedef void (*bndl__slice_visitor)(void *data, const bndl__json_slice *slice);

/* Moves child, which starts as zero, to the container's next member or item. False at the end. On
 * the way, visit is given that child's own children, which spares them a second pass. */
bool bndl__slice_next_visiting(const bndl__json_slice *container, bndl__json_slice *child,
			       bndl__slice_visitor visit, void *data);

static inline bool bndl__slice_next(const bndl__json_slice *container, bndl__json_slice *child)
{
	return bndl__slice_next_visiting(container, child, NULL, NULL);
}

/* Whether the key is written just so, with no escape. */
static inline bool bndl__slice_has_key(const bndl__json_slice *slice, const char *key)
{
	const char *at = slice->text + slice->lead + 1;

	if (!slice->key_end)
		return false;
	while (*key && *key == *at)
		key++, at++;
	return !*key && at + 1 == slice->text + slice->key_end;
}

const char *bndl__slice_key(bndl__arena *arena, const bndl__json_slice *slice);
/* Decoded as by bndl__span_string(); NULL unless it is a string. */
const char *bndl__slice_string(bndl__arena *arena, const bndl__json_slice *slice);

/* Steps over one comment, without the line end that closes it. False if none is next. */
bool bndl__json_take_comment(bndl__cursor *cursor);
/* Moves through text that was scanned, up to its next comment. False if there is none. */
bool bndl__json_seek_comment(bndl__cursor *cursor);

#endif
