#include "format/json/span.h"

#include "base/str.h"
#include "format/json/decode.h"
#include "format/json/writer.h"

#include <string.h>

#define DIGITS "0123456789"

struct bndl__json_contents {
	bndl__list children;
	bndl__map members; /* filled by the first lookup */
};

typedef struct scanner {
	bndl__cursor *cursor;
	bndl__json_dialect dialect;
	bndl__slice_visitor visit; /* given the children of the values at that depth; or NULL */
	void *data;
	size_t visited_depth;
} scanner;

typedef struct lister {
	bndl__arena *arena;
	bndl__list *children;
} lister;

static bool scan_value(const scanner *scan, size_t depth);

bool bndl__json_take_comment(bndl__cursor *cursor)
{
	size_t start = cursor->at;

	if (bndl__take(cursor, "//")) {
		while (cursor->at < cursor->length && bndl__peek(cursor, 0) != '\n' &&
		       bndl__peek(cursor, 0) != '\r')
			cursor->at++;
		return true;
	}
	if (!bndl__take(cursor, "/*"))
		return false;
	for (; cursor->at < cursor->length; cursor->at++)
		if (bndl__take(cursor, "*/"))
			return true;
	cursor->at = start;
	return bndl__reject(cursor, "this comment is never closed");
}

/* Refuses, in plain JSON, what only the loose dialect has. */
static bool allow_loose(const scanner *scan, size_t at, const char *fault, const char *hint)
{
	if (scan->dialect == BNDL__LOOSE_JSON)
		return true;
	scan->cursor->at = at;
	scan->cursor->hint = hint;
	return bndl__reject(scan->cursor, fault);
}

/* Steps over white space, and returns the byte after it. */
static inline int skip_spaces(bndl__cursor *cursor)
{
	int byte;

	while ((byte = bndl__peek(cursor, 0)) <= ' ' &&
	       (byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r'))
		cursor->at++;
	return byte;
}

static bool skip_comments(const scanner *scan)
{
	bndl__cursor *cursor = scan->cursor;

	do {
		size_t start = cursor->at;

		if (!bndl__json_take_comment(cursor))
			return !cursor->fault;
		if (!allow_loose(scan, start, "comments are not allowed", "remove the comment"))
			return false;
	} while (skip_spaces(cursor) == '/');
	return true;
}

static inline bool skip_blanks(const scanner *scan)
{
	return skip_spaces(scan->cursor) != '/' || skip_comments(scan);
}

static bool scan_escape(bndl__cursor *cursor)
{
	int letter = bndl__peek(cursor, 1);
	size_t start = cursor->at;
	uint32_t unit;

	if (letter > 0 && strchr("\"\\/bfnrtu", letter)) {
		cursor->at += 2;
		if (letter != 'u' || bndl__take_hex(cursor, 4, &unit))
			return true;
	}
	cursor->at = start;
	cursor->hint = "write a backslash as \\\\";
	return bndl__reject(cursor, "unknown escape in a string");
}

static bool scan_string(bndl__cursor *cursor)
{
	cursor->at++;
	for (;;) {
		cursor->at += bndl__json_plain_length(cursor->text + cursor->at,
						      cursor->length - cursor->at);

		int byte = bndl__peek(cursor, 0);

		if (byte == '"')
			break;
		if (byte == -1 || byte == '\n' || byte == '\r')
			return bndl__reject(cursor, "a string is not closed on its line");
		if (byte < ' ')
			return bndl__reject(cursor, "a string holds a tab or control character");
		if (!scan_escape(cursor))
			return false;
	}
	cursor->at++;
	return true;
}

bool bndl__json_seek_comment(bndl__cursor *cursor)
{
	while (cursor->at < cursor->length && bndl__peek(cursor, 0) != '/') {
		if (bndl__peek(cursor, 0) == '"')
			scan_string(cursor);
		else
			cursor->at++;
	}
	return cursor->at < cursor->length;
}

static bool scan_number(bndl__cursor *cursor)
{
	bndl__take_char(cursor, '-');

	bool good = bndl__take_char(cursor, '0') ? !bndl__is_digit(bndl__peek(cursor, 0)) :
						   bndl__take_any(cursor, DIGITS) > 0;

	if (good && bndl__take_char(cursor, '.'))
		good = bndl__take_any(cursor, DIGITS);
	if (good && (bndl__take_char(cursor, 'e') || bndl__take_char(cursor, 'E'))) {
		if (!bndl__take_char(cursor, '+'))
			bndl__take_char(cursor, '-');
		good = bndl__take_any(cursor, DIGITS);
	}
	return good || bndl__reject(cursor, "malformed number");
}

static const char *decode_string(bndl__arena *arena, const char *literal, size_t length)
{
	if (!memchr(literal, '\\', length))
		return bndl__copy_bytes(arena, literal + 1, length - 2);

	bndl__cursor cursor = { .text = literal, .length = length };
	json_t *value = bndl__json_decode(arena, &cursor);
	const char *string = bndl__copy(arena, json_string_value(value));

	json_decref(value);
	return string ? string : bndl__format(arena, "\xff%.*s", (int)length, literal);
}

/* Scans a key and its colon, and sets *end to where its literal ends. */
static bool scan_key(const scanner *scan, size_t *end)
{
	bndl__cursor *cursor = scan->cursor;

	if (bndl__peek(cursor, 0) != '"')
		return bndl__reject(cursor, "expected a key in double quotes, or '}'");
	if (!scan_string(cursor))
		return false;
	*end = cursor->at;
	if (!skip_blanks(scan) || !bndl__take_char(cursor, ':'))
		return bndl__reject(cursor, "expected ':' after the key");
	return skip_blanks(scan);
}

/* Scans a member or item, with its comma and the blanks that follow. */
static bool scan_child(const scanner *scan, size_t depth, char closer, bndl__json_slice *child)
{
	bndl__cursor *cursor = scan->cursor;

	*child = (bndl__json_slice){ .text = cursor->text, .lead = cursor->at };
	if (closer == '}' && !scan_key(scan, &child->key_end))
		return false;
	child->start = cursor->at;
	if (!(bndl__peek(cursor, 0) == '"' ? scan_string(cursor) : scan_value(scan, depth + 1)))
		return false;
	child->end = cursor->at;
	if (!skip_blanks(scan))
		return false;
	if (bndl__take_char(cursor, ','))
		child->comma = cursor->at - 1;
	else if (bndl__peek(cursor, 0) != closer)
		return bndl__reject(cursor,
				    closer == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
	if (!skip_blanks(scan))
		return false;
	return !child->comma || bndl__peek(cursor, 0) != closer ||
	       allow_loose(scan, child->comma, "a trailing comma is not allowed",
			   "remove the comma");
}

static void list_child(void *data, const bndl__json_slice *slice)
{
	const lister *list = data;
	const bndl__json_span child = {
		.text = slice->text,
		.key = slice->key_end ? bndl__slice_key(list->arena, slice) : NULL,
		.index = list->children->count,
		.lead = slice->lead,
		.start = slice->start,
		.end = slice->end,
		.comma = slice->comma,
	};

	bndl__list_add(list->arena, list->children,
		       bndl__clone(list->arena, &child, sizeof(child)));
}

static bool scan_container(const scanner *scan, size_t depth, char closer)
{
	if (!bndl__may_nest(scan->cursor, depth))
		return false;
	scan->cursor->at++;
	if (!skip_blanks(scan))
		return false;
	while (!bndl__take_char(scan->cursor, closer)) {
		bndl__json_slice child;

		if (!scan_child(scan, depth, closer, &child))
			return false;
		if (scan->visit && depth == scan->visited_depth)
			scan->visit(scan->data, &child);
	}
	return true;
}

static bool scan_value(const scanner *scan, size_t depth)
{
	bndl__cursor *cursor = scan->cursor;
	int byte = bndl__peek(cursor, 0);

	if (byte == '{' || byte == '[')
		return scan_container(scan, depth, byte == '{' ? '}' : ']');
	if (byte == '"')
		return scan_string(cursor);
	if (byte == '-' || bndl__is_digit(byte))
		return scan_number(cursor);
	return bndl__take(cursor, "true") || bndl__take(cursor, "false") ||
	       bndl__take(cursor, "null") ||
	       bndl__reject(cursor, byte < 0 ? "the file ends where a value should be" :
					       "expected a value");
}

/* Scans all that is left, and sets the offsets of root. */
static bool scan_text(const scanner *scan, bndl__json_span *root)
{
	bndl__cursor *cursor = scan->cursor;

	if (!skip_blanks(scan))
		return false;
	if (cursor->at == cursor->length) {
		cursor->hint = "restore its content, or write {}";
		return bndl__reject(cursor, "the file is empty");
	}
	root->lead = root->start = cursor->at;
	if (!scan_value(scan, 0))
		return false;
	root->end = cursor->at;
	return (skip_blanks(scan) && cursor->at == cursor->length) ||
	       bndl__reject(cursor, "more text follows the top-level value");
}

bool bndl__json_check(bndl__cursor *cursor)
{
	const scanner scan = { .cursor = cursor, .dialect = BNDL__PLAIN_JSON };
	bndl__json_span root = { .text = cursor->text };

	if (!scan_text(&scan, &root))
		return false;
	cursor->at = root.start;
	return true;
}

bool bndl__json_is_blank(bndl__cursor *cursor)
{
	const scanner scan = { .cursor = cursor, .dialect = BNDL__LOOSE_JSON };

	return skip_blanks(&scan) && cursor->at == cursor->length;
}

/* Counts on from each child to the next, so that all take one pass. */
static void locate_children(const bndl__json_span *span)
{
	const bndl__json_span *earlier = span;

	BNDL__EACH (bndl__json_span, child, &span->contents->children) {
		child->position = bndl__position_of(span->text + earlier->start,
						    child->start - earlier->start);
		if (child->position.line == 1)
			child->position.column += earlier->position.column - 1;
		child->position.line += earlier->position.line - 1;
		earlier = child;
	}
}

bndl__json_span *bndl__json_scan(bndl__arena *arena, bndl__cursor *cursor,
				 bndl__json_dialect dialect)
{
	bndl__json_span root = { .text = cursor->text,
				 .contents = bndl__alloc(arena, sizeof(*root.contents)) };
	lister list = { arena, root.contents ? &root.contents->children : NULL };
	const scanner scan = { cursor, dialect, list_child, &list };

	if (!root.contents || !scan_text(&scan, &root))
		return NULL;
	root.position = bndl__position_of(root.text, root.start);
	locate_children(&root);
	return bndl__clone(arena, &root, sizeof(root));
}

bndl__json_span *bndl__json_scan_string(bndl__arena *arena, const char *text)
{
	bndl__cursor cursor = bndl__cursor_new(text, strlen(text));

	return bndl__json_scan(arena, &cursor, BNDL__LOOSE_JSON);
}

static bndl__cursor cursor_on(const bndl__json_span *span)
{
	return (bndl__cursor){ .text = span->text, .length = span->end, .at = span->start };
}

const bndl__list *bndl__span_children(bndl__arena *arena, bndl__json_span *span)
{
	static const bndl__list none;

	if (span->contents)
		return &span->contents->children;
	if (bndl__span_opener(span) == '{' || bndl__span_opener(span) == '[')
		span->contents = bndl__alloc(arena, sizeof(*span->contents));
	if (!span->contents)
		return &none;

	bndl__cursor cursor = cursor_on(span);
	lister list = { arena, &span->contents->children };
	const scanner scan = { &cursor, BNDL__LOOSE_JSON, list_child, &list };

	scan_value(&scan, 0);
	locate_children(span);
	return list.children;
}

bndl__json_span *bndl__span_member(bndl__arena *arena, bndl__json_span *span, const char *key)
{
	if (bndl__span_opener(span) != '{' || !bndl__span_children(arena, span)->count)
		return NULL;

	struct bndl__json_contents *contents = span->contents;

	if (!contents->members.count) {
		bndl__map_reserve(arena, &contents->members, contents->children.count);
		BNDL__EACH (const bndl__json_span, child, &contents->children)
			bndl__map_put(arena, &contents->members, child->key, child);
	}
	return bndl__map_get(&contents->members, key);
}

const char *bndl__span_text(bndl__arena *arena, const bndl__json_span *span)
{
	return bndl__copy_bytes(arena, span->text + span->start, span->end - span->start);
}

const char *bndl__span_string(bndl__arena *arena, const bndl__json_span *span)
{
	return decode_string(arena, span->text + span->start, span->end - span->start);
}

json_t *bndl__span_value(bndl__arena *arena, const bndl__json_span *span)
{
	if (!span)
		return NULL;

	bndl__cursor cursor = cursor_on(span);

	return bndl__json_decode(arena, &cursor);
}

bool bndl__slice_next_visiting(const bndl__json_slice *container, bndl__json_slice *child,
			       bndl__slice_visitor visit, void *data)
{
	char opener = bndl__slice_opener(container);
	char closer = opener == '{' ? '}' : ']';
	bndl__cursor cursor = { .text = container->text, .length = container->end };
	const scanner scan = { &cursor, BNDL__LOOSE_JSON, visit, data, 1 };

	if ((opener != '{' && opener != '[') || (child->text && !child->comma))
		return false;
	cursor.at = (child->text ? child->comma : container->start) + 1;
	return skip_blanks(&scan) && bndl__peek(&cursor, 0) != closer &&
	       scan_child(&scan, 0, closer, child);
}

const char *bndl__slice_key(bndl__arena *arena, const bndl__json_slice *slice)
{
	return decode_string(arena, slice->text + slice->lead, slice->key_end - slice->lead);
}

const char *bndl__slice_string(bndl__arena *arena, const bndl__json_slice *slice)
{
	return bndl__slice_opener(slice) == '"' ?
		       decode_string(arena, slice->text + slice->start, slice->end - slice->start) :
		       NULL;
}
