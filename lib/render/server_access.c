/* Reads whether an MCP server is on, and which of its tools are. */
#include "base/str.h"
#include "format/json/edit.h"
#include "render/restrictions.h"

typedef enum role { DISABLES, ENABLES, CONFINES, ASKS, ALLOWS, DENIES } role;

static const struct spelling {
	const char *key;
	role role;
} spellings[] = {
	{ "disabled", DISABLES },    { "disable", DISABLES },
	{ "enabled", ENABLES },      { "sandboxEnabled", CONFINES },
	{ "tools", ALLOWS },         { "default_tools_approval_mode", ASKS },
	{ "includeTools", ALLOWS },  { "excludeTools", DENIES },
	{ "enabled_tools", ALLOWS }, { "disabled_tools", DENIES },
	{ "enabledTools", ALLOWS },  { "disabledTools", DENIES },
};

static const struct spelling *find_spelling(const char *key)
{
	for (size_t i = 0; i < BNDL__COUNT(spellings); i++)
		if (bndl__equal(spellings[i].key, key))
			return &spellings[i];
	return NULL;
}

/* The strings of an array, or the words of a string. */
static bndl__list names_in(bndl__arena *arena, const json_t *value)
{
	bndl__list names = { 0 };

	if (json_is_string(value))
		return bndl__split(arena, bndl__copy(arena, json_string_value(value)), ",");
	for (size_t i = 0; i < json_array_size(value); i++)
		bndl__list_add(arena, &names,
			       bndl__copy(arena, json_string_value(json_array_get(value, i))));
	return names;
}

/* Keeps the names that are among the others, or those that are not. */
static void keep(bndl__arena *arena, bndl__list *names, const bndl__list *others, bool among)
{
	bndl__map known = { 0 };
	size_t count = 0;

	BNDL__EACH (const char, name, others)
		bndl__map_put(arena, &known, name, name);
	BNDL__EACH (char, name, names)
		if ((bndl__map_get(&known, name) != NULL) == among)
			names->items[count++] = name;
	names->count = count;
}

static void allow(bndl__arena *arena, bndl__tool_filter *allowed, const char *key,
		  const json_t *value)
{
	bndl__list names = names_in(arena, value);

	if (bndl__list_has_string(&names, "*"))
		return;
	if (allowed->key)
		keep(arena, &allowed->tools, &names, true);
	else
		*allowed = (bndl__tool_filter){ key, names };
}

static void deny(bndl__arena *arena, bndl__tool_filter *denied, const char *key,
		 const json_t *value)
{
	bndl__list names = names_in(arena, value);

	keep(arena, &names, &denied->tools, false);
	bndl__list_extend(arena, &denied->tools, &names);
	if (names.count && !denied->key)
		denied->key = key;
}

static void read_key(bndl__arena *arena, bndl__server_access *access, const struct spelling *known,
		     const char *text)
{
	json_t *value = bndl__json_from_text(arena, text);
	bool is_no = bndl__says_no(json_is_string(value) ? json_string_value(value) : text);
	const role its = known->role;

	if (!value || json_is_null(value)) {
		json_decref(value);
		return;
	}
	if ((its == DISABLES && !is_no) || (its == ENABLES && is_no))
		access->off = known->key;
	else if (its == CONFINES && !is_no)
		access->sandbox = known->key;
	else if (its == ASKS || json_is_object(value)) /* Codex's table of settings by tool */
		access->asks = known->key;
	else if (its == ALLOWS)
		allow(arena, &access->allowed, known->key, value);
	else if (its == DENIES)
		deny(arena, &access->denied, known->key, value);
	json_decref(value);
}

bndl__server_access bndl__server_access_of(bndl__arena *arena, const bndl__server *server)
{
	bndl__server_access access = { NULL };

	BNDL__EACH (const bndl__pair, extra, &server->extras) {
		const struct spelling *known = find_spelling(extra->name);

		if (known)
			read_key(arena, &access, known, extra->value);
		access.key_count += known != NULL;
	}
	keep(arena, &access.allowed.tools, &access.denied.tools, false);
	/* Some providers take an empty list for no limit, so a server without tools is off. */
	if (!access.off && access.allowed.key && !access.allowed.tools.count)
		access.off = access.allowed.key;
	if (!access.off && bndl__list_has_string(&access.denied.tools, "*"))
		access.off = access.denied.key;
	return access;
}
