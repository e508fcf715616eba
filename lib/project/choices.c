#include "project/choices.h"

#include "base/path.h"
#include "base/str.h"
#include "format/json/writer.h"
#include "model/bundle.h"
#include "state/pins.h"

#include <string.h>

enum { LONGEST_PREFIX = 32 };

bool bndl__is_prefix(const char *string)
{
	size_t length = strspn(string, "abcdefghijklmnopqrstuvwxyz0123456789-");

	return length && length <= LONGEST_PREFIX && !string[length] && *string != '-' &&
	       !strstr(string, "--");
}

static bool is_id(const char *string)
{
	return bndl__path_is_plain(string) && !strchr(string, '/') &&
	       !bndl__equal(string, BNDL__QUICKREF_ID);
}

static const bndl__member source_members[] = {
	{ "folder", &bndl__filled_shape },
	{ "git", &bndl__filled_shape },
	{ "ref", &bndl__filled_shape },
	{ "path", &bndl__filled_shape },
	{ "plugin", &bndl__filled_shape },
	{ "only", &(const bndl__shape){ BNDL__ARRAY, .min = 1, .items = &bndl__filled_shape } },
	{ "prefix", &(const bndl__shape){ BNDL__STRING, .matches = bndl__is_prefix,
					  .form = BNDL__PREFIX_FORM } },
	{ NULL },
};

const bndl__shape bndl__sources_shape = {
	BNDL__OBJECT,
	.items = &(const bndl__shape){ BNDL__OBJECT, .members = source_members },
	.keys = &(const bndl__shape){ BNDL__STRING, .matches = is_id, .form = "a bundle's id" },
};

bool bndl__parse_selector(bndl__artifact_selector *selector, bndl__arena *arena, const char *text)
{
	const char *trimmed = bndl__trim(arena, text);
	const char *kind = strchr(trimmed, '/');
	const char *name = kind ? strchr(kind + 1, '/') : NULL;

	*selector = (bndl__artifact_selector){ text, trimmed };
	if (!name)
		return is_id(trimmed);
	selector->bundle = bndl__copy_bytes(arena, trimmed, (size_t)(kind - trimmed));
	selector->name = name + 1;
	kind = bndl__lower(arena, bndl__copy_bytes(arena, kind + 1, (size_t)(name - kind - 1)));
	return is_id(selector->bundle) && name[1] && bndl__kind_parse(&selector->kind, kind);
}

bndl__choices bndl__read_choices(bndl__arena *arena, bndl__json_file *config)
{
	const json_t *settings = json_object_get(config->root, "bundlelife");
	bndl__list disabled = bndl__json_get_strings(arena, settings, "disabled");
	bndl__choices choices = { 0 };
	bndl__artifact_selector selector;
	const char *id;
	json_t *value;

	json_object_foreach (json_object_get(settings, "sources"), id, value)
		if (is_id(id))
			BNDL__ADD_COPY(arena, &choices.sources, bndl__copy(arena, id),
				       bndl__json_get_string(arena, value, "folder"),
				       bndl__json_get_string(arena, value, "plugin"),
				       bndl__json_get_strings(arena, value, "only"),
				       bndl__json_get_string(arena, value, "prefix"),
				       bndl__read_git_location(arena, value));
	BNDL__EACH (const char, text, &disabled) {
		if (bndl__parse_selector(&selector, arena, text))
			BNDL__ADD(arena, &choices.disabled,
				  bndl__clone(arena, &selector, sizeof(selector)));
		else
			bndl__json_finding(
				config,
				BNDL__ELEMENT(
					BNDL__MEMBER(BNDL__MEMBER(NULL, "bundlelife"), "disabled"),
					text_index),
				BNDL_SEVERITY_WARNING, "field-value",
				"is neither BUNDLE nor BUNDLE/KIND/NAME, so it disables nothing")
				->hint = "KIND is agent, command, skill, rule, hook or server";
	}
	return choices;
}

const char *bndl__added_source_json(bndl__arena *arena, const bndl__added_source *source)
{
	bndl__buffer text = bndl__buffer_new(arena);
	bndl__json_writer json = { .out = &text };

	bndl__json_open_object(&json, NULL);
	bndl__json_string(&json, "folder", source->folder);
	bndl__write_git_location(&json, &source->git);
	bndl__json_string(&json, "plugin", source->plugin);
	if (source->only.count)
		bndl__json_strings(&json, "only", &source->only);
	bndl__json_string(&json, "prefix", source->prefix);
	bndl__json_close_object(&json);
	return bndl__trim(arena, bndl__buffer_keep(&text));
}

bndl__added_source *bndl__find_added(const bndl__choices *choices, const char *id)
{
	if (choices)
		BNDL__FOR (source, &choices->sources)
			if (bndl__equal(source->id, id))
				return source;
	return NULL;
}

bool bndl__disables_bundle(const bndl__choices *choices, const char *id)
{
	if (choices)
		BNDL__FOR (selector, &choices->disabled)
			if (!selector->name && bndl__equal_nocase(selector->bundle, id))
				return true;
	return false;
}
