#include "format/json/rewrite.h"

#include "base/utf8.h"
#include "format/json/span.h"

enum { LINE_WIDTH = 80 };

static bool is_container(const bndl__json_span *span)
{
	return bndl__span_opener(span) == '{' || bndl__span_opener(span) == '[';
}

/* Puts an array of scalars on the present line, unless that would get too long. */
static bool put_on_one_line(bndl__json_writer *json, const char *key, bndl__json_span *array)
{
	const bndl__json_writer before = *json;
	bndl__buffer *out = json->out;
	size_t start = out->length;
	bool fits = true;

	bndl__json_begin_value(json, key);
	bndl__put_char(out, '[');
	BNDL__EACH (const bndl__json_span, item, bndl__span_children(out->arena, array)) {
		fits = fits && !is_container(item);
		bndl__put(out, item_index ? ", " : "");
		bndl__put_bytes(out, item->text + item->start, fits ? item->end - item->start : 0);
	}
	bndl__put_char(out, ']');

	const char *line = strrchr(out->data + start, '\n');

	if (fits && line && bndl__utf16_length(line + 1) + (array->comma != 0) <= LINE_WIDTH)
		return true;
	bndl__buffer_resize(out, start);
	*json = before;
	return false;
}

static void write_span(bndl__json_writer *json, const char *key, bndl__json_span *span, bool folds)
{
	char opener = bndl__span_opener(span);

	if (!is_container(span)) {
		bndl__json_begin_value(json, key);
		bndl__put_bytes(json->out, span->text + span->start, span->end - span->start);
		return;
	}
	if (folds && opener == '[' && put_on_one_line(json, key, span))
		return;
	(opener == '{' ? bndl__json_open_object : bndl__json_open_array)(json, key);
	BNDL__EACH (bndl__json_span, child, bndl__span_children(json->out->arena, span))
		write_span(json, child->key, child, folds);
	(opener == '{' ? bndl__json_close_object : bndl__json_close_array)(json);
}

void bndl__json_rewrite(bndl__json_writer *json, const char *key, const char *text)
{
	bndl__json_span *span = bndl__json_scan_string(json->out->arena, text);

	if (span)
		write_span(json, key, span, false);
}

const char *bndl__json_formatted(bndl__arena *arena, const char *text)
{
	bndl__json_span *span = text ? bndl__json_scan_string(arena, text) : NULL;

	if (!span)
		return text;

	bndl__buffer out = bndl__buffer_new(arena);

	write_span(&(bndl__json_writer){ .out = &out }, NULL, span, true);
	return bndl__buffer_keep(&out);
}
