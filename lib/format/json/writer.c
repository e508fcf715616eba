#include "format/json/writer.h"

#include "base/utf8.h"

#include <inttypes.h>
#include <string.h>

static void put_escape(bndl__buffer *out, char byte)
{
	static const char special[] = "\"\\\b\f\n\r\t";
	static const char letters[] = "\"\\bfnrt";
	const char *found = byte ? strchr(special, byte) : NULL;

	if (found)
		bndl__put_format(out, "\\%c", letters[found - special]);
	else
		bndl__put_format(out, "\\u%04x", (unsigned)byte);
}

static void put_escaped(bndl__buffer *out, const char *text, size_t length)
{
	for (size_t at = 0; at < length; at++) {
		size_t plain = bndl__json_plain_length(text + at, length - at);

		bndl__put_bytes(out, text + at, plain);
		at += plain;
		if (at < length)
			put_escape(out, text[at]);
	}
}

/* For text that needs no escape. */
static inline void put_literal(bndl__buffer *out, const char *text, size_t length)
{
	char *room = bndl__buffer_reserve(out, length + 2);

	if (!room)
		return;
	room[0] = '"';
	memcpy(room + 1, text, length);
	memcpy(room + 1 + length, "\"", 2);
	out->length += length + 2;
}

/* By words. The odd bytes come first, in a word that is filled up with a harmless one. */
static bool is_plain_ascii(const char *text, size_t length)
{
	uint64_t found = 0;
	uint64_t word = '-' * 0x0101010101010101U;
	size_t at = length % sizeof(word);

	for (size_t i = 0; i < at; i++)
		word = word << 8 | (unsigned char)text[i];
	for (;; at += sizeof(word)) {
		found |= word | bndl__json_stops(word);
		if (at == length)
			return !(found & 0x8080808080808080U);
		memcpy(&word, text + at, sizeof(word));
	}
}

void bndl__put_json_string(bndl__buffer *out, const char *text, size_t length)
{
	if (is_plain_ascii(text, length)) {
		put_literal(out, text, length);
		return;
	}
	bndl__put_char(out, '"');
	for (size_t at = 0; at < length; at++) {
		size_t valid = bndl__utf8_valid_length(text + at, length - at);

		put_escaped(out, text + at, valid);
		at += valid;
		if (at < length)
			bndl__put(out, "\xef\xbf\xbd");
	}
	bndl__put_char(out, '"');
}

const char *bndl__json_quote(bndl__arena *arena, const char *string)
{
	bndl__buffer literal = bndl__buffer_new(arena);

	bndl__put_json_string(&literal, string, strlen(string));
	return bndl__buffer_keep(&literal);
}

static void break_line(bndl__json_writer *json)
{
	size_t length = 1 + 2 * json->depth;
	char *room = bndl__buffer_reserve(json->out, length);

	if (!room)
		return;
	memset(room, ' ', length);
	*room = '\n';
	bndl__buffer_resize(json->out, json->out->length + length);
}

void bndl__json_begin_value(bndl__json_writer *json, const char *key)
{
	if (json->has_members && (json->row_depth || json->is_spaced))
		bndl__put_bytes(json->out, json->row_depth ? ", " : ",\n", 2);
	else if (json->has_members)
		bndl__put_char(json->out, ',');
	if (json->depth && !json->row_depth)
		break_line(json);
	if (key) {
		bndl__put_json_string(json->out, key, strlen(key));
		bndl__put_bytes(json->out, ": ", 2);
	}
	json->has_members = true;
}

static void open_container(bndl__json_writer *json, const char *key, char bracket)
{
	bndl__json_begin_value(json, key);
	bndl__put_char(json->out, bracket);
	json->depth++;
	json->has_members = false;
}

static void close_container(bndl__json_writer *json, char bracket)
{
	json->depth--;
	if (json->has_members && !json->row_depth)
		break_line(json);
	if (json->depth < json->row_depth)
		json->row_depth = 0;
	bndl__put_char(json->out, bracket);
	json->has_members = true;
	if (!json->depth)
		bndl__put_char(json->out, '\n');
}

void bndl__json_open_object(bndl__json_writer *json, const char *key)
{
	open_container(json, key, '{');
}

void bndl__json_open_row(bndl__json_writer *json, const char *key)
{
	open_container(json, key, '{');
	if (!json->row_depth)
		json->row_depth = json->depth;
}

void bndl__json_close_object(bndl__json_writer *json)
{
	close_container(json, '}');
}

void bndl__json_open_array(bndl__json_writer *json, const char *key)
{
	open_container(json, key, '[');
}

void bndl__json_close_array(bndl__json_writer *json)
{
	close_container(json, ']');
}

void bndl__json_string(bndl__json_writer *json, const char *key, const char *value)
{
	if (value) {
		bndl__json_begin_value(json, key);
		bndl__put_json_string(json->out, value, strlen(value));
	}
}

void bndl__json_digest(bndl__json_writer *json, const char *key, const bndl__digest *value)
{
	char hex[BNDL__HEX_SIZE];

	if (value) {
		bndl__json_begin_value(json, key);
		put_literal(json->out, bndl__digest_hex(value, hex), sizeof(hex) - 1);
	}
}

void bndl__json_strings(bndl__json_writer *json, const char *key, const bndl__list *values)
{
	bndl__json_open_array(json, key);
	BNDL__EACH (const char, value, values)
		bndl__json_string(json, NULL, value);
	bndl__json_close_array(json);
}

void bndl__json_number(bndl__json_writer *json, const char *key, uint64_t value)
{
	bndl__json_begin_value(json, key);
	bndl__put_format(json->out, "%" PRIu64, value);
}

void bndl__json_bool(bndl__json_writer *json, const char *key, bool value)
{
	bndl__json_begin_value(json, key);
	bndl__put(json->out, value ? "true" : "false");
}
