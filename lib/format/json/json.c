#include "format/json/json.h"

#include "base/str.h"
#include "format/json/decode.h"
#include "format/json/fixes.h"
#include "format/json/span.h"

/* A longer key is cut short in a field and not followed, as every finding below it would pay. */
enum { LONGEST_KEY = 1024 };

static bool parse(bndl__json_file *file)
{
	bndl__arena *arena = &file->report->arena;
	bndl__cursor cursor = bndl__cursor_new(file->text.data, file->text.length);

	if (file->is_loose) {
		file->outline = bndl__json_scan(arena, &cursor, BNDL__LOOSE_JSON);
		file->outlined = true;
		file->root = bndl__span_value(arena, file->outline);
		if (!file->root)
			bndl__reject(&cursor, "a number or a string is out of range");
	} else if (bndl__json_check(&cursor)) {
		file->root = bndl__json_decode(arena, &cursor);
	}
	if (file->root || arena->failed)
		return file->root;

	size_t mark = file->report->diagnostics.count;

	bndl__report_syntax(file->report, file->display_path, "json-syntax", "JSON", &cursor);
	if (mark < file->report->diagnostics.count)
		bndl__fix_syntax(file, file->report->diagnostics.items[mark]);
	return false;
}

static void start(bndl__json_file *file, bndl_report *report, const char *display_path)
{
	*file = (bndl__json_file){ report, display_path, bndl__buffer_new(&report->arena) };
}

/* False if there is something wrong, which parsing the whole text will then name. */
static bool parse_except(bndl__json_file *file, const char *const *streamed)
{
	bndl__arena *arena = &file->report->arena;
	bndl__json_span *outline = bndl__json_outline(file);
	bndl__buffer rest = bndl__buffer_new(arena);

	if (!outline)
		return false;

	size_t at = outline->start;

	BNDL__EACH (const bndl__json_span, member, bndl__span_children(arena, outline)) {
		char opener = bndl__span_opener(member);

		if (bndl__index_of(streamed, member->key) < 0 || (opener != '{' && opener != '['))
			continue;
		bndl__put_bytes(&rest, file->text.data + at, member->start + 1 - at);
		at = member->end - 1;
	}
	bndl__put_bytes(&rest, file->text.data + at, outline->end - at);

	bndl__cursor cursor = { .text = rest.data, .length = rest.length };

	if (!arena->failed)
		file->root = bndl__json_decode(arena, &cursor);
	bndl__buffer_free(&rest);
	return file->root;
}

bndl__reading bndl__json_load_except(bndl__json_file *file, bndl_report *report,
				     const char *location, const char *display_path, size_t limit,
				     const char *const *streamed)
{
	start(file, report, display_path);

	bndl__reading reading =
		bndl__read_text(report, location, display_path, limit, &file->text, NULL);

	if (reading != BNDL__READ_OK || (streamed && parse_except(file, streamed)))
		return reading;
	return parse(file) ? BNDL__READ_OK : BNDL__READ_FAILED;
}

bndl__reading bndl__json_load(bndl__json_file *file, bndl_report *report, const char *location,
			      const char *display_path, size_t limit)
{
	return bndl__json_load_except(file, report, location, display_path, limit, NULL);
}

static bool parse_text(bndl__json_file *file, const char *text, size_t length, size_t limit)
{
	if (!bndl__check_text(file->report, file->display_path, text, length, limit))
		return false;
	bndl__put_bytes(&file->text, text, length);
	return parse(file);
}

bool bndl__json_parse(bndl__json_file *file, bndl_report *report, const char *display_path,
		      const char *text, size_t length, size_t limit)
{
	start(file, report, display_path);
	return parse_text(file, text, length, limit);
}

bool bndl__json_parse_loosely(bndl__json_file *file, bndl_report *report, const char *display_path,
			      const char *text, size_t length, size_t limit)
{
	start(file, report, display_path);
	file->is_loose = true;
	return parse_text(file, text, length, limit);
}

void bndl__json_close(bndl__json_file *file)
{
	json_decref(file->root);
	bndl__buffer_free(&file->text);
	*file = (bndl__json_file){ 0 };
}

/* Writes the field of `at`, and moves *span down to it. False if it stopped at a parent. */
static bool follow(const bndl__json_path *at, bndl__buffer *field, bndl__json_span **span)
{
	if (!at)
		return *span;

	bool reached = follow(at->parent, field, span);
	bndl__json_span *child = NULL;

	if (at->parent)
		bndl__put_char(field, '.');
	if (at->key) {
		size_t length = bndl__utf16_prefix(at->key, LONGEST_KEY);

		bndl__put_bytes(field, at->key, length);
		reached = reached && !at->key[length];
	} else {
		bndl__put_format(field, "%zu", at->index);
	}
	if (reached)
		child = at->key ?
				bndl__span_member(field->arena, *span, at->key) :
				bndl__list_at(bndl__span_children(field->arena, *span), at->index);
	if (child)
		*span = child;
	return child;
}

bndl__json_span *bndl__json_outline(bndl__json_file *file)
{
	if (!file->outlined) {
		bndl__cursor cursor = bndl__cursor_new(file->text.data, file->text.length);

		file->outline = bndl__json_scan(&file->report->arena, &cursor, BNDL__PLAIN_JSON);
		file->outlined = true;
	}
	return file->outline;
}

/* Returns the span of the value, or NULL if it is missing. The finding then points at the first
 * byte of what should hold it. */
static const bndl__json_span *point_at_value(bndl__json_file *file, const bndl__json_path *at,
					     bndl_diagnostic *finding)
{
	bndl__buffer field = bndl__buffer_new(&file->report->arena);
	bndl__json_span *span = bndl__json_outline(file);
	bool is_there = follow(at, &field, &span);

	if (at)
		finding->field = bndl__buffer_keep(&field);
	if (!span)
		return NULL;
	finding->position = span->position;
	finding->range = (bndl__range){ span->start, is_there ? span->end : span->start + 1, true,
					is_there };
	return is_there ? span : NULL;
}

/* Counts back from the value, since counting from the start for each finding would be quadratic. */
static bndl__position position_of_key(const bndl__json_span *span)
{
	const bndl__position gap =
		bndl__position_of(span->text + span->lead, span->start - span->lead);
	size_t line = span->lead;

	if (gap.line == 1)
		return (bndl__position){ span->position.line,
					 span->position.column - (gap.column - 1) };
	while (line && span->text[line - 1] != '\n')
		line--;
	return (bndl__position){ span->position.line - (gap.line - 1),
				 bndl__position_of(span->text + line, span->lead - line).column };
}

bndl_diagnostic *bndl__json_at_key(bndl__json_file *file, const bndl__json_path *at,
				   bndl_diagnostic *finding)
{
	const bndl__json_span *span = point_at_value(file, at, finding);

	if (!span || !span->key)
		return finding;

	size_t end = span->lead + 1;

	while (span->text[end] != '"')
		end += span->text[end] == '\\' ? 2 : 1;
	finding->position = position_of_key(span);
	finding->range = (bndl__range){ span->lead, end + 1, true, true };
	return finding;
}

void bndl__json_relate(bndl__json_file *file, bndl_diagnostic *finding, const bndl__json_path *at,
		       const char *message)
{
	point_at_value(file, at, bndl__relate(file->report, finding, file->display_path, message));
}

bndl_diagnostic *bndl__json_finding(bndl__json_file *file, const bndl__json_path *at,
				    bndl_severity severity, const char *code, const char *format,
				    ...)
{
	va_list args;

	va_start(args, format);
	bndl_diagnostic *finding =
		bndl__diagnose(file->report, severity, code, file->display_path, format, args);

	va_end(args);
	point_at_value(file, at, finding);
	return finding;
}

const char *bndl__json_get_string(bndl__arena *arena, const json_t *object, const char *key)
{
	return bndl__copy(arena, bndl__json_peek_string(object, key));
}

bndl__list bndl__json_get_strings(bndl__arena *arena, const json_t *object, const char *key)
{
	const json_t *array = json_object_get(object, key);
	bndl__list strings = { 0 };

	for (size_t i = 0; i < json_array_size(array); i++)
		bndl__list_add(arena, &strings,
			       bndl__copy(arena, json_string_value(json_array_get(array, i))));
	return strings;
}

const char *bndl__json_type_name(const json_t *value)
{
	static const char *const names[] = {
		[JSON_OBJECT] = "an object", [JSON_ARRAY] = "an array", [JSON_STRING] = "a string",
		[JSON_INTEGER] = "a number", [JSON_REAL] = "a number",  [JSON_TRUE] = "a boolean",
		[JSON_FALSE] = "a boolean",  [JSON_NULL] = "null",
	};

	return value ? names[json_typeof(value)] : "nothing";
}
