/* The fields of plugin.json. */
#include "base/str.h"
#include "source/plugin/check.h"
#include "source/plugin/hook_events.h"
#include "source/plugin/validate.h"

#include <string.h>

static bool has_bidi_or_control(const char *name)
{
	size_t length = strlen(name);
	uint32_t c = 0;

	for (size_t at = 0, size = 1; size && at < length; at += size) {
		size = bndl__utf8_decode(name + at, length - at, &c);
		if (c < ' ' || (c >= 0x7f && c <= 0x9f) || c == 0x61c || c == 0x200e ||
		    c == 0x200f || (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069))
			return true;
	}
	return false;
}

static void check_name(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	const char *name = json_string_value(value);
	bndl__name_standing standing = bndl__plugin_name_standing(&file->report->arena, name);
	const char *rename = "name it for what it does, without \"claude\" or \"anthropic\"";

	if (strchr(name, ' ') || has_bidi_or_control(name))
		BNDL__JSON_ERROR(file, at, "plugin-name", "must have no space or control character")
			->hint = "use lower-case letters, digits and hyphens";
	if (standing == BNDL__NAME_RESERVED)
		BNDL__JSON_ERROR(file, at, "plugin-name-reserved",
				 "\"%s\" is reserved for Anthropic", name)
			->hint = rename;
	else if (standing == BNDL__NAME_SUGGESTIVE)
		BNDL__JSON_WARN(file, at, "plugin-name-reserved",
				"\"%s\" reads as one of Anthropic's own", name)
			->hint = rename;
}

static bool is_identifier(const char *key)
{
	return *key && !bndl__is_digit(*key) && bndl__is_made_of(key, "_");
}

static bool is_version_range(const char *range)
{
	bool in_version = false;

	for (const char *at = range; *at; at++) {
		in_version = bndl__is_digit(*at) || (in_version && *at != ' ');
		if (!in_version && !strchr(" <>=~^|-.*vxX", *at))
			return false;
	}
	return true;
}

static void check_dependency(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	const char *name =
		json_string_value(json_is_object(value) ? json_object_get(value, "name") : value);

	if (!name || !bndl__is_alnum(*name) || strchr(name, ' '))
		BNDL__JSON_ERROR(file, at, "field-value", "must name a plugin")->hint =
			"write \"name\", \"name@marketplace\" or { \"name\": ... }";
}

static void check_default(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	if (!json_is_string(value) && !json_is_number(value) && !json_is_boolean(value))
		bndl__check_shape(file, at, value, &bndl__strings_shape);
}

const bndl__shape bndl__person_shape =
	BNDL__OPEN_OBJECT({ "name", &bndl__filled_shape, true }, { "email", &bndl__string_shape },
			  { "url", &bndl__string_shape });

static const bndl__member setting_members[] = {
	{ "type", BNDL__ONE_OF("string", "number", "boolean", "directory", "file"), true },
	{ "title", &bndl__string_shape, true },
	{ "description", &bndl__string_shape, true },
	{ "required", &bndl__boolean_shape },
	{ "default", &(const bndl__shape){ .check = check_default } },
	{ "multiple", &bndl__boolean_shape },
	{ "sensitive", &bndl__boolean_shape },
	{ "min", &bndl__number_shape },
	{ "max", &bndl__number_shape },
	{ "options", &bndl__array_shape },
	{ NULL },
};

static const bndl__shape settings_shape = {
	BNDL__OBJECT,
	.keys = &(const bndl__shape){ BNDL__STRING, .matches = is_identifier,
				      .form = "letters, digits and \"_\", with no digit first" },
	.items = &(const bndl__shape){ BNDL__OBJECT, .members = setting_members },
};

static const bndl__shape channel_shape = BNDL__OPEN_OBJECT({ "server", &bndl__filled_shape, true });

/* The client ignores these keys, with a warning, unless they are objects. */
static void check_optional_object(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	size_t mark = file->report->diagnostics.count;

	bndl__check_shape(file, at, value, &bndl__object_shape);
	bndl__soften(file->report, mark, NULL, BNDL_SEVERITY_WARNING);
}

static void check_engines(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	static const bndl__shape range = { BNDL__STRING, .matches = is_version_range,
					   .form = "a version range, such as \">=2.1.0\"" };
	json_t *client = json_object_get(value, "claude-code");

	check_optional_object(file, at, value);
	if (client)
		bndl__check_shape(file, BNDL__MEMBER(at, "claude-code"), client, &range);
}

static void check_experimental(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	static const bndl__member members[] = { { "themes", &bndl__any_shape },
						{ "monitors", &bndl__any_shape },
						{ "outputStyles", &bndl__any_shape },
						{ "evals", &bndl__any_shape },
						{ NULL } };
	static const bndl__shape shape = { BNDL__OBJECT, .members = members };

	check_optional_object(file, at, value);
	if (json_is_object(value))
		bndl__check_shape(file, at, value, &shape);
}

static void warn_misplaced(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	(void)value;
	BNDL__JSON_WARN(file, at, "plugin-experimental", "is an experimental component")->hint =
		"move it under \"experimental\"";
}

static const bndl__shape misplaced_shape = { .check = warn_misplaced };

/* The keys that name components take any shape here, and component_keys.c checks them. */
static const bndl__member manifest_members[] = {
	{ "name", &(const bndl__shape){ BNDL__STRING, .min = 1, .check = check_name }, true },
	{ "version", &bndl__string_shape },
	{ "description", &bndl__string_shape },
	{ "displayName", &bndl__string_shape },
	{ "author", &bndl__person_shape },
	{ "homepage", &bndl__url_shape },
	{ "repository", &bndl__string_shape },
	{ "license", &bndl__string_shape },
	{ "keywords", &bndl__strings_shape },
	{ "$schema", &bndl__string_shape },
	{ "defaultEnabled", &bndl__boolean_shape },
	{ "metadata", &(const bndl__shape){ .check = check_optional_object } },
	{ "engines", &(const bndl__shape){ .check = check_engines } },
	{ "experimental", &(const bndl__shape){ .check = check_experimental } },
	{ "dependencies",
	  &(const bndl__shape){ BNDL__ARRAY,
				.items = &(const bndl__shape){ .check = check_dependency } } },
	{ "channels", &(const bndl__shape){ BNDL__ARRAY, .items = &channel_shape } },
	{ "settings", &bndl__object_shape },
	{ "themes", &misplaced_shape },
	{ "monitors", &misplaced_shape },
	{ "userConfig", &bndl__any_shape },
	{ "commands", &bndl__any_shape },
	{ "agents", &bndl__any_shape },
	{ "skills", &bndl__any_shape },
	{ "hooks", &bndl__any_shape },
	{ "mcpServers", &bndl__any_shape },
	{ "lspServers", &bndl__any_shape },
	{ "outputStyles", &bndl__any_shape },
	{ "workflows", &bndl__any_shape },
	{ "types", &bndl__any_shape },
	{ "icon", &bndl__any_shape },
	{ "bugs", &bndl__any_shape },
	{ "documentationUrl", &bndl__any_shape },
	{ "supportUrl", &bndl__any_shape },
	{ "privacyPolicyUrl", &bndl__any_shape },
	{ "termsOfServiceUrl", &bndl__any_shape },
	{ NULL },
};

void bndl__check_manifest_fields(bndl__json_file *file, const bndl__json_path *at, json_t *fields)
{
	static const bndl__shape shape = { BNDL__OBJECT, .members = manifest_members };
	json_t *settings = json_object_get(fields, "userConfig");

	bndl__check_loosely(file, at, fields, &shape);
	if (settings) /* apart, because here an unknown key is an error */
		bndl__check_shape(file, BNDL__MEMBER(at, "userConfig"), settings, &settings_shape);
}

static void advise(bndl__json_file *file)
{
	static const char *const wanted[][2] = {
		{ "version", "add one, such as \"1.0.0\"; users get updates when it changes" },
		{ "description", "say in a sentence what the plugin does" },
		{ "author", "add \"author\": { \"name\": ... }" },
	};
	const char *name = bndl__json_peek_string(file->root, "name");
	const char *slug = name ? bndl__slug(&file->report->arena, name) : NULL;

	if (!bndl__equal(name, slug))
		BNDL__JSON_WARN(file, BNDL__MEMBER(NULL, "name"), "plugin-name",
				"\"%s\" is not in kebab case", name)
			->hint = "use lower-case letters, digits and single hyphens";
	for (size_t i = 0; i < BNDL__COUNT(wanted); i++) {
		const json_t *value = json_object_get(file->root, wanted[i][0]);

		if (!value || bndl__equal(json_string_value(value), ""))
			BNDL__JSON_WARN(file, BNDL__MEMBER(NULL, wanted[i][0]), "plugin-incomplete",
					"the plugin has no %s", wanted[i][0])
				->hint = wanted[i][1];
	}
}

const char *bndl__check_manifest(bndl__inspection *plugin, bndl__json_file *file)
{
	bndl__check_manifest_fields(file, NULL, file->root);
	if (!json_is_object(file->root))
		return NULL;
	advise(file);
	bndl__refuse_stray_guards(file, manifest_members);
	if (plugin)
		bndl__declare_settings(plugin, file->root);
	bndl__check_component_keys(plugin, file, NULL, file->root);
	return bndl__json_get_string(&file->report->arena, file->root, "version");
}

void bndl__validate_plugin_manifest(bndl__json_file *file)
{
	bndl__check_manifest(NULL, file);
}
