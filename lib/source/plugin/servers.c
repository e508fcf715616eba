/* A plugin's MCP servers. */
#include "source/servers.h"
#include "base/str.h"
#include "source/plugin/check.h"

#include <string.h>

enum { SHORTEST_SECRET = 20 };

static void check_url(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	static const char *const loopback[] = { "localhost", "127.0.0.1", "[::1]", NULL };
	const char *url = bndl__lower(&file->report->arena, json_string_value(value));

	if (!*url || strstr(url, "${") || !bndl__check_shape(file, at, value, &bndl__url_shape))
		return;
	if (!bndl__starts_with(url, "http://") && !bndl__starts_with(url, "ws://"))
		return;

	const char *start = strstr(url, "//") + 2;
	size_t length = *start == '[' ? strcspn(start, "]") + 1 : strcspn(start, ":/?#");
	const char *host = bndl__format(&file->report->arena, "%.*s", (int)length, start);

	if (bndl__index_of(loopback, host) < 0 && !bndl__ends_with(host, ".localhost"))
		BNDL__JSON_WARN(file, at, "plugin-cleartext", "requests travel unencrypted")->hint =
			"use https:// or wss://";
}

static void check_header(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	static const char *const secrets[] = { "authorization", "key", "token", "secret", NULL };
	static const char *const stand_ins[] = { "${", "your", "example", "placeholder", NULL };
	const char *text = bndl__lower(&file->report->arena, json_string_value(value));
	const char *space = strrchr(text, ' ');
	const char *word = space ? space + 1 : text;

	if (strlen(word) >= SHORTEST_SECRET && strpbrk(word, "0123456789") &&
	    !bndl__holds_any(text, stand_ins) &&
	    bndl__holds_any(bndl__lower(&file->report->arena, at->key), secrets))
		BNDL__JSON_WARN(file, at, "plugin-credential",
				"looks like a credential, which everyone who installs it can read")
			->hint = "refer to a variable instead, as ${NAME}";
}

static const bndl__member local_members[] = {
	{ "command", &bndl__filled_shape, true },
	{ "args", &bndl__strings_shape },
	{ "env", &bndl__string_map_shape },
	{ "timeout", &bndl__positive_shape },
	{ NULL },
};

static const bndl__shape header_shape = { BNDL__STRING, .check = check_header };
static const bndl__member remote_members[] = {
	{ "url", &(const bndl__shape){ BNDL__STRING, .check = check_url }, true },
	{ "headers", &(const bndl__shape){ BNDL__OBJECT, .items = &header_shape } },
	{ "oauth", &bndl__object_shape },
	{ "timeout", &bndl__positive_shape },
	{ NULL },
};

/* One for each of bndl__transports. */
static const bndl__shape shapes[] = {
	{ BNDL__OBJECT, .members = local_members, .items = &bndl__any_shape },
	{ BNDL__OBJECT, .members = remote_members, .items = &bndl__any_shape },
	{ BNDL__OBJECT, .members = remote_members, .items = &bndl__any_shape },
	{ BNDL__OBJECT, .members = remote_members, .items = &bndl__any_shape },
	{ BNDL__OBJECT, .members = remote_members, .items = &bndl__any_shape },
};

void bndl__declare_settings(bndl__inspection *plugin, const json_t *manifest)
{
	bndl__arena *arena = &plugin->report->arena;
	const json_t *channels = json_object_get(manifest, "channels");
	const json_t *holder = manifest;

	for (size_t i = 0; holder; holder = json_array_get(channels, i++)) {
		json_t *settings = json_object_get(holder, "userConfig");
		const char *key;
		json_t *value;

		json_object_foreach (settings, key, value)
			bndl__map_put(arena, &plugin->settings, bndl__copy(arena, key), "");
	}
}

static void check_references(const bndl__inspection *plugin, bndl__json_file *file,
			     const bndl__json_path *at, const json_t *value)
{
	static const char opening[] = "${user_config.";

	for (const char *key = json_string_value(value); key && (key = strstr(key, opening));) {
		key += strlen(opening);

		size_t length = strcspn(key, "}");
		const char *name = bndl__copy_bytes(&plugin->report->arena, key, length);

		if (key[length] && !bndl__map_get(&plugin->settings, name))
			BNDL__JSON_ERROR(file, at, "plugin-setting-unknown",
					 "the setting \"%s\" is not declared", name)
				->hint = "add it to \"userConfig\" in plugin.json";
		key += length;
	}
}

static void check_settings(const bndl__inspection *plugin, bndl__json_file *file,
			   const bndl__json_path *at, json_t *server, const bndl__member *members)
{
	for (; members->key; members++) {
		const bndl__json_path *here = BNDL__MEMBER(at, members->key);
		json_t *value = json_object_get(server, members->key);
		const char *key;
		json_t *member;

		check_references(plugin, file, here, value);
		for (size_t i = 0; i < json_array_size(value); i++)
			check_references(plugin, file, BNDL__ELEMENT(here, i),
					 json_array_get(value, i));
		json_object_foreach (value, key, member)
			check_references(plugin, file, BNDL__MEMBER(here, key), member);
	}
}

void bndl__check_server_map(const bndl__inspection *plugin, bndl__json_file *file,
			    const bndl__json_path *at, json_t *servers)
{
	const char *name;
	json_t *server;

	json_object_foreach (servers, name, server) {
		const bndl__json_path *here = BNDL__MEMBER(at, name);
		const bndl__shape *shape = &shapes[0];

		if (json_object_get(server, "type") ||
		    (json_object_get(server, "url") && !json_object_get(server, "command")))
			shape = bndl__shape_by_tag(file, here, server, "type", bndl__transports,
						   shapes);
		if (shape && bndl__check_shape(file, here, server, shape) && plugin)
			check_settings(plugin, file, here, server, shape->members);
	}
}

void bndl__check_servers_file(bndl__inspection *plugin, const char *path)
{
	bndl__json_file file;

	if (bndl__open_component(&file, plugin, path) && !json_is_array(file.root)) {
		const bndl__json_path *at;
		json_t *servers = bndl__server_map(&file, &at);

		bndl__check_server_map(plugin, &file, at, servers);
	}
	bndl__json_close(&file);
}
