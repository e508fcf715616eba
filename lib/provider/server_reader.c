#include "provider/server_reader.h"

#include "base/limits.h"
#include "base/str.h"
#include "format/json/json.h"
#include "format/json/span.h"
#include "format/toml/decode.h"
#include "model/extras.h"

#include <string.h>

/* Each key that is read is deleted from the entry, so that what is left are the server's extras. */
typedef struct entry_reader {
	bndl__arena *arena;
	const bndl__server_spec *spec;
	json_t *entry;
	const char *problem;
} entry_reader;

const bndl__server_spec *bndl__server_spec_at(const bndl__provider *provider, const char *path)
{
	for (size_t i = 0; i < bndl__provider_count; i++) {
		const bndl__provider *each = &bndl__providers[i];

		for (size_t j = 0; j < BNDL__COUNT(each->servers); j++)
			if ((!provider || provider == each) &&
			    (bndl__equal(each->servers[j].settings.file, path) ||
			     bndl__equal(each->servers[j].settings.alternative, path)))
				return &each->servers[j];
	}
	return NULL;
}

static size_t name_length(const char *text)
{
	size_t length = 0;

	while (!bndl__is_digit(*text) && (bndl__is_alnum(text[length]) || text[length] == '_'))
		length++;
	return length;
}

/* The length of the variable in the provider's own syntax that starts at text, or 0. */
static size_t own_variable(const bndl__server_spec *spec, const char *text, const char **name)
{
	const char *prefix = spec->variable_prefix;

	if (spec->takes_bare_variables && *text == '$' && name_length(text + 1)) {
		*name = text + 1;
		return 1 + name_length(*name);
	}
	if (!prefix || !bndl__starts_with(text, prefix))
		return 0;
	*name = text + strlen(prefix);

	size_t length = name_length(*name);

	return length && (*name)[length] == '}' ? strlen(prefix) + length + 1 : 0;
}

/* The string with its variables as ${NAME}. A number or a boolean stands for its own text. */
static const char *text_of(entry_reader *reader, const char *key, const json_t *value)
{
	bndl__buffer out = bndl__buffer_new(reader->arena);
	const char *text = json_string_value(value);
	const char *name = "";

	if (json_is_integer(value))
		bndl__put_format(&out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
	else if (json_is_boolean(value))
		bndl__put(&out, json_is_true(value) ? "true" : "false");
	else if (!text || strlen(text) != json_string_length(value) ||
		 bndl__utf8_valid_length(text, strlen(text)) < strlen(text))
		reader->problem = bndl__concat(reader->arena, "has something other than text in \"",
					       key, "\"");
	else if (reader->spec->shape == BNDL__SERVER_OPENCODE && strstr(text, "{file:"))
		reader->problem = "has a value from a file, which only opencode can read";
	while (text && *text) {
		size_t length = own_variable(reader->spec, text, &name);

		if (length)
			bndl__put_format(&out, "${%.*s}", (int)name_length(name), name);
		else
			bndl__put_char(&out, *text);
		text += length ? length : 1;
	}
	return bndl__buffer_keep(&out);
}

static const char *take_text(entry_reader *reader, const char *key)
{
	const json_t *value = json_object_get(reader->entry, key);
	const char *text = value && !json_is_null(value) ? text_of(reader, key, value) : NULL;

	json_object_del(reader->entry, key);
	return text;
}

static void expect(entry_reader *reader, const char *key, json_type type)
{
	const json_t *value = json_object_get(reader->entry, key);

	if (value && !json_is_null(value) && json_typeof(value) != type)
		reader->problem = bndl__format(reader->arena, "has %s as its \"%s\"",
					       bndl__json_type_name(value), key);
}

static bndl__list take_words(entry_reader *reader, const char *key)
{
	const json_t *array = json_object_get(reader->entry, key);
	bndl__list words = { 0 };

	expect(reader, key, JSON_ARRAY);
	for (size_t i = 0; i < json_array_size(array); i++)
		bndl__list_add(reader->arena, &words,
			       text_of(reader, key, json_array_get(array, i)));
	json_object_del(reader->entry, key);
	return words;
}

static bndl__list take_pairs(entry_reader *reader, const char *key)
{
	bndl__list pairs = { 0 };
	const char *name;
	json_t *value;

	expect(reader, key, JSON_OBJECT);
	json_object_foreach (json_object_get(reader->entry, key), name, value)
		bndl__pair_add(reader->arena, &pairs, bndl__copy(reader->arena, name),
			       text_of(reader, key, value));
	json_object_del(reader->entry, key);
	return pairs;
}

/* Codex names variables in keys of their own, as it expands none in text. */
static void take_named_variables(entry_reader *reader, bndl__server *server)
{
	bndl__arena *arena = reader->arena;
	const bndl__list passed_on = take_words(reader, "env_vars");
	const bndl__list headers = take_pairs(reader, "env_http_headers");
	const char *token = take_text(reader, "bearer_token_env_var");

	BNDL__EACH (const char, name, &passed_on)
		bndl__pair_add(arena, &server->env, name, bndl__concat(arena, "${", name, "}"));
	if (token)
		bndl__pair_add(arena, &server->headers, "Authorization",
			       bndl__concat(arena, "Bearer ${", token, "}"));
	BNDL__EACH (const bndl__pair, header, &headers)
		bndl__pair_add(arena, &server->headers, header->name,
			       bndl__concat(arena, "${", header->value, "}"));
}

static void take_command(entry_reader *reader, bndl__server *server)
{
	if (reader->spec->shape != BNDL__SERVER_OPENCODE) {
		server->command = take_text(reader, "command");
		server->args = take_words(reader, "args");
		server->env = take_pairs(reader, "env");
		return;
	}

	const bndl__list words = take_words(reader, "command");

	server->command = bndl__list_at(&words, 0);
	for (size_t i = 1; i < words.count; i++)
		bndl__list_add(reader->arena, &server->args, words.items[i]);
	server->env = take_pairs(reader, "environment");
}

/* Gemini has a key for each kind of address, and Windsurf once had one of its own. */
static void take_address(entry_reader *reader, bndl__server *server, const char *type)
{
	bndl__server_shape shape = reader->spec->shape;
	const char *streaming =
		take_text(reader, shape == BNDL__SERVER_GEMINI ? "httpUrl" : "serverUrl");
	const char *url = take_text(reader, "url");

	server->url = streaming ? streaming : url;
	server->headers =
		take_pairs(reader, shape == BNDL__SERVER_CODEX ? "http_headers" : "headers");
	if (bndl__equal(type, "sse") || bndl__equal(type, "ws"))
		server->transport = type;
	else
		server->transport =
			shape == BNDL__SERVER_GEMINI && !streaming && !type ? "sse" : "http";
}

static bndl__named_server read_entry(bndl__arena *arena, const bndl__server_spec *spec,
				     const char *name, json_t *entry)
{
	entry_reader reader = { arena, spec, entry };
	bndl__server server = { NULL };
	const char *type =
		take_text(&reader, json_object_get(entry, "type") ? "type" : "transport");

	take_command(&reader, &server);
	take_address(&reader, &server, type);
	if (spec->shape == BNDL__SERVER_CODEX)
		take_named_variables(&reader, &server);
	if (server.command && server.url)
		reader.problem = "has both a command and an address";
	else if (!reader.problem && !(server.command && *server.command) && !server.url)
		reader.problem = "has neither a command nor an address";
	if (server.command) {
		server.transport = "stdio";
		server.headers = (bndl__list){ 0 };
	} else {
		server.args = server.env = (bndl__list){ 0 };
	}
	server.extras = bndl__extras_of(arena, entry, NULL);

	const bndl__server *kept =
		reader.problem ? NULL : bndl__clone(arena, &server, sizeof(server));

	if (!kept && !reader.problem)
		reader.problem = "does not fit in memory";
	return (bndl__named_server){ bndl__copy(arena, name), kept, reader.problem };
}

/* The top-level value, for json_decref(); NULL after an error. */
static json_t *parse(bndl_report *report, const bndl__server_spec *spec, const char *display_path,
		     const char *text, size_t length)
{
	bndl__arena *arena = &report->arena;
	bool is_toml = spec->is_toml;
	bndl__cursor cursor = bndl__cursor_new(text, length);
	bndl__cursor blank = cursor;

	if (!bndl__check_text(report, display_path, text, length, BNDL__MAX_JSON_SIZE))
		return NULL;
	if (!is_toml && bndl__json_is_blank(&blank))
		return json_null();

	json_t *root =
		is_toml ?
			bndl__toml_decode(arena, &cursor) :
			bndl__span_value(arena, bndl__json_scan(arena, &cursor, BNDL__LOOSE_JSON));

	if (!root && !arena->failed) {
		bndl__reject(&cursor, "a number or a string is out of range");
		bndl__report_syntax(report, display_path, is_toml ? "toml-syntax" : "json-syntax",
				    is_toml ? "TOML" : "JSON", &cursor);
	}
	return root;
}

static json_t *container_of(const bndl__server_spec *spec, const json_t *root)
{
	const char *key = spec->settings.container;

	return json_object_get(root, key + (*key == '/'));
}

bool bndl__read_server_settings(bndl_report *report, const bndl__server_spec *spec,
				const char *display_path, const char *text, size_t length,
				bndl__list *servers)
{
	json_t *root = parse(report, spec, display_path, text, length);
	const char *name;
	json_t *entry;

	json_object_foreach (container_of(spec, root), name, entry) {
		const bndl__named_server server = read_entry(&report->arena, spec, name, entry);

		bndl__list_add_copy(&report->arena, servers, &server, sizeof(server));
	}
	json_decref(root);
	return root && !report->arena.failed;
}

bndl__named_server bndl__read_server_entry(bndl_report *report, const bndl__server_spec *spec,
					   const char *display_path, const char *name,
					   const char *text, size_t length)
{
	json_t *root = parse(report, spec, display_path, text, length);
	bndl__named_server server = { name, NULL, "cannot be read" };

	if (root)
		server = read_entry(
			&report->arena, spec, name,
			spec->is_toml ? json_object_get(container_of(spec, root), name) : root);
	json_decref(root);
	return server;
}
