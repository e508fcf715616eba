/* The scanner has checked the text and bounded its depth, so only memory can fail in here. */
#include "format/toml/decode.h"

#include "base/str.h"
#include "format/json/decode.h"
#include "format/json/span.h"
#include "format/toml/scan.h"

#include <string.h>

static json_t *take_value(bndl__arena *arena, bndl__cursor *cursor);

static void skip_space(bndl__cursor *cursor)
{
	while (bndl__take_any(cursor, " \t\r\n") || bndl__peek(cursor, 0) == '#')
		bndl__toml_take_comment(cursor);
}

/* Puts the inside of a multi-line basic string as the one-line string that means the same. */
static void put_on_one_line(bndl__buffer *out, bndl__cursor *inside)
{
	bndl__put_char(out, '"');
	while (inside->at < inside->length) {
		char byte = inside->text[inside->at++];

		if (byte == '\\' && bndl__take_any(inside, " \t\r\n"))
			continue;
		if (byte == '\\')
			bndl__put_format(out, "\\%c", inside->text[inside->at++]);
		else if (byte == '\n' || byte == '\r' || byte == '"')
			bndl__put(out, byte == '"' ? "\\\"" : byte == '\n' ? "\\n" : "\\r");
		else
			bndl__put_char(out, byte);
	}
	bndl__put_char(out, '"');
}

static void take_string(bndl__cursor *cursor, bndl__buffer *value)
{
	bndl__cursor inside = *cursor;
	bool is_literal = bndl__take(&inside, "'''");

	if (!is_literal && !bndl__take(&inside, "\"\"\"")) {
		bndl__toml_take_string(cursor, value);
		return;
	}
	bndl__toml_take_string(cursor, NULL);
	inside.length = cursor->at - strlen("'''");
	bndl__take_line_end(&inside);
	if (is_literal) {
		bndl__put_bytes(value, inside.text + inside.at, inside.length - inside.at);
		return;
	}

	bndl__buffer line = bndl__buffer_new(value->arena);

	put_on_one_line(&line, &inside);
	bndl__toml_take_string(&(bndl__cursor){ line.data, line.length }, value);
	bndl__buffer_free(&line);
}

static bool is_at_string(const bndl__cursor *cursor)
{
	return bndl__peek(cursor, 0) == '"' || bndl__peek(cursor, 0) == '\'';
}

static const char *take_key_part(bndl__arena *arena, bndl__cursor *cursor)
{
	bndl__buffer key = bndl__buffer_new(arena);

	skip_space(cursor);
	bndl__toml_take_key_part(cursor, &key);
	skip_space(cursor);
	return bndl__buffer_keep(&key);
}

/* The table's member of that key, which is a new table if there was none; or NULL. */
static json_t *subtable(json_t *table, const char *key)
{
	if (!json_object_get(table, key) && json_object_set_new_nocheck(table, key, json_object()))
		return NULL;
	return json_object_get(table, key);
}

/* Takes a dotted key. Moves *table to the one that holds its last part, and returns that part. */
static const char *take_key(bndl__arena *arena, bndl__cursor *cursor, json_t **table)
{
	const char *key = take_key_part(arena, cursor);

	while (bndl__take_char(cursor, '.')) {
		if (!json_is_array(*table))
			*table = subtable(*table, key);
		key = take_key_part(arena, cursor);
	}
	return key;
}

/* A pair whose table is an array is passed over. */
static bool take_pair(bndl__arena *arena, bndl__cursor *cursor, json_t *table)
{
	const char *key = take_key(arena, cursor, &table);

	bndl__take_char(cursor, '=');
	skip_space(cursor);

	json_t *value = take_value(arena, cursor);

	if (!json_is_array(table))
		return json_object_set_new_nocheck(table, key, value) == 0;
	json_decref(value);
	return value != NULL;
}

static json_t *fill(bndl__arena *arena, bndl__cursor *cursor, json_t *container, char closer)
{
	bool good = container;

	for (skip_space(cursor); good && !bndl__take_char(cursor, closer); skip_space(cursor)) {
		good = closer == '}' ? take_pair(arena, cursor, container) :
				       !json_array_append_new(container, take_value(arena, cursor));
		skip_space(cursor);
		bndl__take_char(cursor, ',');
	}
	if (good)
		return container;
	json_decref(container);
	return NULL;
}

static json_t *take_scalar(bndl__arena *arena, bndl__cursor *cursor)
{
	const char *start = cursor->text + cursor->at;

	bndl__toml_take_scalar(cursor);

	bndl__cursor token = { start, (size_t)(cursor->text + cursor->at - start) };
	json_t *value = bndl__json_check(&token) ? bndl__json_decode(arena, &token) : NULL;

	return value ? value : json_stringn_nocheck(start, token.length);
}

static json_t *take_value(bndl__arena *arena, bndl__cursor *cursor)
{
	if (bndl__take_char(cursor, '['))
		return fill(arena, cursor, json_array(), ']');
	if (bndl__take_char(cursor, '{'))
		return fill(arena, cursor, json_object(), '}');
	if (!is_at_string(cursor))
		return take_scalar(arena, cursor);

	bndl__buffer text = bndl__buffer_new(arena);

	take_string(cursor, &text);

	json_t *value = json_stringn_nocheck(text.data, text.length);

	bndl__buffer_free(&text);
	return value;
}

/* The first bracket is taken. Returns the table that the header opens, or NULL. */
static json_t *take_header(bndl__arena *arena, bndl__cursor *cursor, json_t *table)
{
	bool is_array = bndl__take_char(cursor, '[');
	const char *key = take_key(arena, cursor, &table);

	bndl__take_any(cursor, "]");
	if (json_is_array(table))
		return table;
	if (is_array && json_object_set_new_nocheck(table, key, json_array()))
		return NULL;
	return subtable(table, key);
}

json_t *bndl__toml_decode(bndl__arena *arena, bndl__cursor *cursor)
{
	bndl__cursor rest = *cursor;

	if (!bndl__toml_scan(arena, cursor))
		return NULL;

	json_t *root = json_object();
	json_t *table = root;

	for (skip_space(&rest); table && rest.at < rest.length; skip_space(&rest)) {
		if (bndl__take_char(&rest, '['))
			table = take_header(arena, &rest, root);
		else if (!take_pair(arena, &rest, table))
			table = NULL;
	}
	if (table && !arena->failed)
		return root;
	arena->failed = true;
	json_decref(root);
	return NULL;
}
