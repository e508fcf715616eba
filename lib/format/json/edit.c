#include "format/json/edit.h"

#include "base/str.h"
#include "format/json/decode.h"
#include "format/json/js_value.h"
#include "format/json/span.h"

#include <string.h>

void bndl__json_set(bndl__arena *arena, json_t *object, const char *path, json_t *value)
{
	for (const char *dot; (dot = strchr(path, '.')); path = dot + 1) {
		const char *key = bndl__copy_bytes(arena, path, (size_t)(dot - path));

		if (!json_object_get(object, key))
			json_object_set_new_nocheck(object, key, json_object());
		object = json_object_get(object, key);
	}
	arena->failed |= json_object_set_new_nocheck(object, path, value) != 0;
}

void bndl__json_set_string(bndl__arena *arena, json_t *object, const char *path, const char *text)
{
	bndl__json_set(arena, object, path, json_string_nocheck(text));
}

json_t *bndl__json_from_text(bndl__arena *arena, const char *text)
{
	bndl__cursor cursor = bndl__cursor_new(text, strlen(text));

	return bndl__json_check(&cursor) ? bndl__json_decode(arena, &cursor) : NULL;
}

/* The scanner bounds the depth. */
static void put_value(bndl__buffer *out, json_t *value)
{
	const char *key;
	json_t *child;
	size_t index = 0;

	if (json_is_object(value)) {
		bndl__put_char(out, '{');
		json_object_foreach (value, key, child) {
			bndl__put(out, index++ ? "," : "");
			bndl__put_json_string(out, key, strlen(key));
			bndl__put_char(out, ':');
			put_value(out, child);
		}
		bndl__put_char(out, '}');
	} else if (json_is_array(value)) {
		bndl__put_char(out, '[');
		json_array_foreach (value, index, child) {
			bndl__put(out, index ? "," : "");
			put_value(out, child);
		}
		bndl__put_char(out, ']');
	} else if (value) {
		bndl__json_js_value(&(bndl__json_writer){ .out = out }, NULL, value);
	}
}

const char *bndl__json_text(bndl__arena *arena, json_t *value)
{
	bndl__buffer text = bndl__buffer_new(arena);

	put_value(&text, value);
	return bndl__buffer_keep(&text);
}
