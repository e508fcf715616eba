#include "source/catalog/validate.h"

#include "base/path.h"
#include "base/str.h"
#include "format/json/schema.h"
#include "os/input.h"
#include "source/load.h"

#include <string.h>

#define DIGITS "0123456789"
#define KEY_SIGNS "$_-"
#define SERVER_KEY_SIGNS KEY_SIGNS "[]"

static bool is_entry_key(const char *key)
{
	return bndl__is_made_of(key, KEY_SIGNS);
}

static bool is_catalog_name(const char *name)
{
	return bndl__is_made_of(name, "_-");
}

static bool is_version(const char *at)
{
	for (int part = 0; part < 3; part++) {
		if ((part && *at++ != '.') || !bndl__is_digit(*at))
			return false;
		at += strspn(at, DIGITS);
	}
	return !*at || ((*at == '-' || *at == '+') && at[1] && bndl__is_made_of(at + 1, "._-"));
}

#define STRING (&bndl__string_shape)
#define STRINGS (&bndl__strings_shape)
#define STRING_MAP (&bndl__string_map_shape)
#define OBJECT_OF(list) (&(const bndl__shape){ BNDL__OBJECT, .members = (list) })

static const bndl__shape title = { BNDL__STRING, 1, 100 };
static const bndl__shape description = { BNDL__STRING, 1, 500 };
static const bndl__shape version = { BNDL__STRING, .matches = is_version,
				     .form = "a version such as 1.2.0 or 1.2.0-beta.1" };

const bndl__shape bndl__catalog_name_shape = {
	BNDL__STRING, 1, 100, .matches = is_catalog_name, .form = "letters, digits, _ and - only",
};

static const bndl__member config_members[] = {
	{ "$schema", STRING },
	{ "name", &bndl__catalog_name_shape, true },
	{ "description", &(const bndl__shape){ BNDL__STRING, .max = 500 } },
	{ "catalogs", STRINGS },
	{ "skills", STRINGS },
	{ "references", STRINGS },
	{ "mcp", STRINGS },
	{ "plugins", STRINGS },
	{ "roots", STRINGS },
	{ "hooks", STRINGS },
	{ "exclude", &bndl__any_shape }, /* resolution checks it in any case */
	{ "extensions", STRINGS },
	{ "gitProtocol", BNDL__ONE_OF("ssh", "https") },
	{ NULL },
};

/* clang-format off */
#define IN_ROOTS { BNDL__IN_ROOTS, STRINGS }
#define LOCATED \
	{ "description", &description, true }, { "path", STRING, true }, { "title", &title }, IN_ROOTS
#define SERVER \
	{ "type", BNDL__ONE_OF("stdio", "sse", "streamable-http"), true }, { "title", &title }, \
	{ "description", &description }, { "env", STRING_MAP }, IN_ROOTS
#define BODY \
	{ "title", &title }, { "version", &version }, { "skills", STRINGS }, \
	{ "mcp_servers", STRINGS }, { "hooks", STRINGS }, { "plugins", STRINGS }, \
	{ "author", OBJECT_OF(author_members) }, { "homepage", &bndl__url_shape }, \
	{ "repository", STRING }, { "license", STRING }, { "logo", STRING }, { "keywords", STRINGS }
/* clang-format on */

static const bndl__member author_members[] = {
	{ "name", STRING },
	{ "email", STRING },
	{ "url", STRING },
	{ NULL },
};
static const bndl__member oauth_members[] = {
	{ "clientId", STRING },    { "clientSecret", STRING },          { "scopes", STRINGS },
	{ "redirectUri", STRING }, { "authServerMetadataUrl", STRING }, { NULL },
};

static const bndl__member skill_members[] = { LOCATED, { "references", STRINGS }, { NULL } };
static const bndl__member reference_members[] = { LOCATED, { NULL } };
static const bndl__member hook_members[] = {
	LOCATED,
	{ "references", STRINGS },
	{ BNDL__X_CONFIG, &bndl__object_shape },
	{ NULL },
};
static const bndl__member server_members[] = {
	SERVER,
	{ "command", STRING },
	{ "args", STRINGS },
	{ "url", STRING },
	{ "headers", STRING_MAP },
	{ "oauth", OBJECT_OF(oauth_members) },
	{ NULL },
};
static const bndl__member plugin_members[] = {
	{ "description", &description, true }, { "path", STRING }, IN_ROOTS, BODY, { NULL },
};
static const bndl__member root_members[] = {
	{ "description", &description, true },
	{ "display_name", &title },
	{ "url", STRING },
	{ "default_branch", STRING },
	{ "subdirectory", STRING },
	{ "user_invocable", &bndl__boolean_shape },
	{ "default_runtime", STRING },
	IN_ROOTS,
	{ NULL },
};
static const bndl__member manifest_members[] = {
	{ "$schema", STRING }, { "name", STRING }, { "description", STRING }, BODY, { NULL },
};
static const bndl__member hook_file_members[] = {
	{ "$schema", STRING },
	{ "event", STRING, true },
	{ "command", &bndl__filled_shape, true },
	{ "args", STRINGS },
	{ "env", STRING_MAP },
	{ "timeout_seconds", &bndl__number_shape },
	{ "matcher", STRING },
	{ BNDL__X_CONFIG, &bndl__object_shape },
	{ NULL },
};

/* Each list starts with the key that its transport requires. */
static void check_transport(bndl__json_file *file, const bndl__json_path *at, json_t *server)
{
	static const char *const local[] = { "command", "args", NULL };
	static const char *const remote[] = { "url", "headers", "oauth", NULL };
	const char *type = bndl__json_peek_string(server, "type");
	bool is_local = bndl__equal(type, "stdio");
	const char *required = is_local ? *local : *remote;

	if (!is_local && !bndl__equal(type, "sse") && !bndl__equal(type, "streamable-http"))
		return;
	if (!json_object_get(server, required))
		bndl__json_finding(file, BNDL__MEMBER(at, required), BNDL_SEVERITY_ERROR,
				   "field-missing", "the type %s needs \"%s\"", type, required)
			->hint = "add it";
	for (const char *const *key = is_local ? remote : local; *key; key++)
		if (json_object_get(server, *key))
			bndl__json_finding(file, BNDL__MEMBER(at, *key), BNDL_SEVERITY_ERROR,
					   "field-value", "the type %s takes no \"%s\"", type, *key)
				->hint = "remove it, or change the type";
}

static const bndl__shape entry_shapes[] = {
	[BNDL_CATALOG_SKILLS] = { BNDL__OBJECT, .members = skill_members },
	[BNDL_CATALOG_REFERENCES] = { BNDL__OBJECT, .members = reference_members },
	[BNDL_CATALOG_MCP] = { BNDL__OBJECT, .members = server_members, .check = check_transport },
	[BNDL_CATALOG_PLUGINS] = { BNDL__OBJECT, .members = plugin_members },
	[BNDL_CATALOG_ROOTS] = { BNDL__OBJECT, .members = root_members },
	[BNDL_CATALOG_HOOKS] = { BNDL__OBJECT, .members = hook_members },
};

const bndl__shape bndl__air_manifest_shape = { BNDL__OBJECT, .members = manifest_members };

const bndl__shape bndl__air_plugins_shape = {
	BNDL__OBJECT,
	.members = (const bndl__member[]){ { "$schema", STRING }, { NULL } },
	.items = &entry_shapes[BNDL_CATALOG_PLUGINS],
	.keys = &(const bndl__shape){ BNDL__STRING, 1, .matches = is_entry_key,
				      .form = "letters, digits and " KEY_SIGNS },
};

/* AIR passes unknown keys by, so they only warn. The messages name the owner. */
static bool check(const bndl_catalog_entry *owner, bndl__json_file *file, const bndl__json_path *at,
		  json_t *value, const bndl__shape *shape)
{
	bndl_report *report = file->report;
	size_t mark = report->diagnostics.count;

	bndl__check_loosely(file, at, value, shape);
	for (size_t i = mark; i < report->diagnostics.count; i++) {
		bndl_diagnostic *finding = report->diagnostics.items[i];

		finding->message = bndl__format(&report->arena, "%s \"%s\": %s",
						bndl__catalog_names[owner->index->type].noun,
						bndl__entry_key_of(owner), finding->message);
	}
	return !bndl__failed_since(report, mark);
}

void bndl__check_air_config(bndl__json_file *file)
{
	bndl__check_loosely(file, NULL, file->root, OBJECT_OF(config_members));
}

void bndl__check_hook_file(bndl__json_file *file)
{
	bndl__check_loosely(file, NULL, file->root, OBJECT_OF(hook_file_members));
}

static bool is_server_key(const char *key)
{
	return bndl__is_made_of(key, SERVER_KEY_SIGNS);
}

void bndl__check_index(bndl__json_file *file, bndl_catalog_type type)
{
	bndl__shape shape = bndl__air_plugins_shape;
	bndl__shape keys = *shape.keys;

	if (type == BNDL_CATALOG_MCP)
		keys.matches = is_server_key;
	shape.items = &entry_shapes[type];
	shape.keys = &keys;
	bndl__check_loosely(file, NULL, file->root, &shape);
}

bool bndl__validate_manifest(const bndl_catalog_entry *entry)
{
	bndl__json_file *file = &entry->manifest->json;
	bool is_hook = entry->index->type == BNDL_CATALOG_HOOKS;

	return check(entry, file, NULL, file->root,
		     is_hook ? OBJECT_OF(hook_file_members) : &bndl__air_manifest_shape);
}

static void check_key(const bndl_catalog_entry *entry)
{
	const char *signs = entry->index->type == BNDL_CATALOG_MCP ? SERVER_KEY_SIGNS : KEY_SIGNS;

	if (!bndl__is_made_of(bndl__entry_key_of(entry), signs))
		bndl__entry_finding(BNDL__AT_FIELD(entry, NULL, 0), BNDL_SEVERITY_ERROR,
				    "key-invalid",
				    " has a key with other than letters, digits and %s", signs)
			->hint = "rename it";
}

/* Checks that the file which the entry's path promises exists. Hydration does this for plugins. */
static void check_path(const bndl_catalog_entry *entry)
{
	static const char *const wanted[BNDL__CATALOG_TYPES] = {
		[BNDL_CATALOG_SKILLS] = BNDL__SKILL_NAME,
		[BNDL_CATALOG_REFERENCES] = "",
		[BNDL_CATALOG_HOOKS] = BNDL__HOOK_FILE,
	};
	const bndl__catalog *catalog = entry->index->catalog;
	const char *name = wanted[entry->index->type];
	bndl__file_stat stat;

	if (!name || !entry->path)
		return;

	const char *location = bndl__path_join(&catalog->report->arena, entry->path, name);
	const char *display_path = bndl__catalog_display_path(catalog, location);
	int error = bndl__input_stat_target(catalog->report, location, &stat);

	if (error && !bndl__is_absent(error))
		bndl__fail_os(catalog->report, error, display_path, "cannot read");
	else if (!bndl__is_file(&stat))
		bndl__report_missing_file(entry, location);
}

void bndl__validate_entry(const bndl_catalog_entry *entry)
{
	check_key(entry);
	check(entry, &entry->index->file->json, BNDL__MEMBER(NULL, bndl__entry_key_of(entry)),
	      entry->written, &entry_shapes[entry->index->type]);
	check_path(entry);
}

void bndl__report_missing_file(const bndl_catalog_entry *entry, const char *location)
{
	bndl__entry_finding(BNDL__AT_FIELD(entry, "path", 0), BNDL_SEVERITY_ERROR, "path-missing",
			    " has no file at %s",
			    bndl__catalog_display_path(entry->index->catalog, location))
		->hint = "create it, or correct \"path\", which is relative to this index";
}
