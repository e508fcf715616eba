/* The rules of manifest.json. schemas/manifest.schema.json states the same for editors. */
#include "base/map.h"
#include "base/str.h"
#include "format/json/schema.h"
#include "provider/features.h"
#include "source/forms.h"
#include "source/manifest.h"

#include <string.h>

static bndl__list list_platforms(bndl__arena *arena)
{
	return bndl__manifest_providers(arena, false);
}

static bndl__list list_extendable(bndl__arena *arena)
{
	return bndl__manifest_providers(arena, true);
}

enum { LONGEST_ID = 64 };

/* clang-format off */
#define TEXT(least, most) (&(const bndl__shape){ BNDL__STRING, least, most })
#define ARRAY(least, most, item) (&(const bndl__shape){ BNDL__ARRAY, least, most, .items = (item) })
#define MEMBERS(...) .members = ((const bndl__member[]){ __VA_ARGS__, { NULL } })
#define ANYTHING (&bndl__any_shape)
#define BOOLEAN (&bndl__boolean_shape)
#define REQUIRED true

#define NAMES(most) ARRAY(0, most, &bndl__string_shape)
#define GATE_PACKS { "gatePacks", ARRAY(0, 50, TEXT(1, 128)) }
#define LISTS \
	{ "agents", NAMES(200) }, { "skills", NAMES(500) }, { "rules", NAMES(200) }, \
	{ "templates", NAMES(200) }, { "prompts", NAMES(200) }, { "hooks", NAMES(50) }, \
	{ "commands", NAMES(200) }, { "behaviors", NAMES(50) }, { "flows", NAMES(0) }, \
	GATE_PACKS
#define FEATURES(shape) \
	{ "cron", shape }, { "agent_teams", shape }, { "tasks", shape }, { "mcp", shape }, \
	{ "behaviors", shape }, { "mission_control", shape }, { "daemon", shape }

static void check_blocks(bndl__json_file *file, const bndl__json_path *at, json_t *value);
static void check_emulation(bndl__json_file *file, const bndl__json_path *at, json_t *value);
static void check_gates(bndl__json_file *file, const bndl__json_path *at, json_t *value);
static void check_priority(bndl__json_file *file, const bndl__json_path *at, json_t *value);
static void check_renames(bndl__json_file *file, const bndl__json_path *at, json_t *value);
static void check_review(bndl__json_file *file, const bndl__json_path *at, json_t *value);

static const bndl__shape name = { BNDL__STRING, 1, LONGEST_ID, .matches = bndl__matches_name,
	.form = "lower-case letters, digits and inner hyphens, such as team-rules" };
static const bndl__shape folder = { BNDL__STRING, .matches = bndl__matches_folder,
	.form = "a relative path of letters, digits, _ and -, without dots, such as src/rules/" };
static const bndl__shape module = { BNDL__STRING, .matches = bndl__matches_module,
	.form = "a relative path whose only dot is that of .mjs" };
static const bndl__shape json_file = { BNDL__STRING, .matches = bndl__matches_json_file,
	.form = "a relative path whose only dot is that of .json" };
static const bndl__shape version = { BNDL__STRING, .matches = bndl__matches_version,
	.form = "a version that starts with three numbers, such as 1.0.0" };
static const bndl__shape date_time = { BNDL__STRING, .matches = bndl__matches_date_time,
	.form = "a date and time, such as 2027-01-31T12:00:00Z" };
static const bndl__shape url = { BNDL__STRING, .max = 512, .matches = bndl__is_url,
	.form = "an absolute URL" };
static const bndl__shape public_url = { BNDL__STRING, .matches = bndl__matches_public_url,
	.form = "an absolute URL without a user or password" };
static const bndl__shape gate_id = { BNDL__STRING, .max = 128, .matches = bndl__matches_gate_id,
	.form = "of the form owner/name" };
static const bndl__shape code_digest = { BNDL__STRING, .matches = bndl__matches_code_digest,
	.form = "sha256: and 64 hex digits" };
static const bndl__shape commit = { BNDL__STRING, .matches = bndl__matches_commit,
	.form = "40 hex digits" };
static const bndl__shape skill_name = { BNDL__STRING, .matches = bndl__matches_skill_name,
	.form = "a name without .. in it" };

static const bndl__shape support = { BNDL__STRING,
	.choices = (const char *const[]){ "full", "partial", "experimental", "none", NULL } };
static const bndl__shape platforms = { BNDL__OBJECT, .min = 1, .items = &support,
	.list_names = list_platforms };

static const bndl__shape deployment = { BNDL__OBJECT, .items = ANYTHING, MEMBERS(
	{ "pathTemplate", TEXT(1, 0), REQUIRED },
	{ "pathOverrides", &bndl__string_map_shape },
	{ "additionalFiles", &bndl__strings_shape },
	{ "autoInstall", BOOLEAN },
	{ "core", BOOLEAN }) };

static const bndl__shape deprecation = { BNDL__OBJECT, .items = ANYTHING, MEMBERS(
	{ "date", &date_time, REQUIRED },
	{ "reason", TEXT(1, 0), REQUIRED },
	{ "successor", &bndl__string_shape }) };

static const bndl__shape memory_file = { BNDL__OBJECT, .items = ANYTHING, MEMBERS(
	{ "path", TEXT(1, 0), REQUIRED },
	{ "description", TEXT(1, 0), REQUIRED }) };
static const bndl__shape memory = { BNDL__OBJECT, .items = ANYTHING, MEMBERS(
	{ "creates", ARRAY(0, 0, &memory_file) },
	{ "normalizedFiles", ARRAY(0, 0, &memory_file) }) };

static const bndl__shape subcommand = { BNDL__OBJECT, MEMBERS(
	{ "file", &module, REQUIRED },
	{ "description", TEXT(1, 512), REQUIRED },
	{ "hook_event", BNDL__ONE_OF("Stop", "SessionStart", "SessionEnd", "PreToolUse",
				     "PostToolUse", "FeatureComplete") }) };
static const bndl__shape subcommands = { BNDL__OBJECT, 1, .keys = &name, .items = &subcommand };
static const bndl__shape cli_commands = { BNDL__OBJECT, MEMBERS(
	{ "namespace", &name, REQUIRED },
	{ "description", TEXT(1, 512), REQUIRED },
	{ "entry", &folder },
	{ "subcommands", &subcommands, REQUIRED }) };

static const bndl__shape review = { BNDL__OBJECT, MEMBERS(
	{ "reviewer", TEXT(1, 128), REQUIRED },
	{ "reviewedAt", &date_time, REQUIRED },
	{ "codeDigest", &code_digest, REQUIRED }) };
static const bndl__shape gate = { BNDL__OBJECT, .check = check_review, MEMBERS(
	{ "id", &gate_id, REQUIRED },
	{ "version", &version, REQUIRED },
	{ "module", &module, REQUIRED },
	{ "description", TEXT(1, 512), REQUIRED },
	{ "reviewFile", &json_file },
	{ "review", &review }) };
static const bndl__shape gates = { BNDL__ARRAY, .max = 20, .items = &gate, .check = check_gates };

static const bndl__shape renames = { BNDL__OBJECT, .items = &skill_name };
static const bndl__shape origin = { BNDL__OBJECT, .check = check_renames, MEMBERS(
	{ "repo", &public_url },
	{ "commit", &commit },
	{ "license", &bndl__string_shape },
	{ "skills", ARRAY(0, 0, &skill_name) },
	{ "renames", &renames }) };

static const bndl__shape entry = { BNDL__OBJECT, MEMBERS(
	{ "agents", &folder }, { "skills", &folder }, { "rules", &folder },
	{ "templates", &folder }, { "prompts", &folder }, { "hooks", &folder },
	{ "commands", &folder }, { "behaviors", &folder }, { "flows", &folder },
	{ "gatePacks", &folder }) };
static const bndl__shape extension_config = { BNDL__OBJECT, MEMBERS({ "entry", &entry }, LISTS) };
static const bndl__shape addon_config = { BNDL__OBJECT, MEMBERS(
	{ "entry", &entry }, LISTS, { "core", BOOLEAN }, { "autoInstall", BOOLEAN }) };

static const bndl__shape priority = { BNDL__INTEGER, .max = 100, .check = check_priority };
static const bndl__shape contributions = { BNDL__OBJECT, MEMBERS(
	{ "hookFragment", &folder },
	{ "sectionsDir", &folder },
	{ "sectionsManifest", &folder },
	{ "priority", &priority },
	{ "description", TEXT(0, 512) }) };
static const bndl__shape framework_entry = { BNDL__OBJECT, MEMBERS(
	{ "flows", &folder }, { "gatePacks", &folder }) };
static const bndl__shape framework_config = { BNDL__OBJECT, MEMBERS(
	{ "path", &folder },
	{ "files", ARRAY(0, 100, &folder) },
	{ "ignore", ARRAY(0, 100, &folder) },
	{ "flows", NAMES(0) },
	GATE_PACKS,
	{ "entry", &framework_entry },
	{ "contextContributions", &contributions }) };

static const bndl__shape plugin_config = { BNDL__OBJECT, MEMBERS(
	{ "payloadType", BNDL__ONE_OF("addon", "framework", "extension"), REQUIRED },
	{ "payloadPath", &folder, REQUIRED }) };

static const bndl__shape *const strategy = BNDL__ONE_OF(
	"native", "hooks", "aiwg-mc", "aiwg-schedule", "aiwg-daemon", "external-trigger");
static const bndl__shape strategy_or_null = { BNDL__ANY, .check = check_emulation };
static const bndl__shape native_features = { BNDL__OBJECT, MEMBERS(FEATURES(BOOLEAN)) };
static const bndl__shape emulation = { BNDL__OBJECT, MEMBERS(FEATURES(&strategy_or_null)) };
static const bndl__shape capabilities = { BNDL__OBJECT, MEMBERS(
	{ "nativeFeatures", &native_features },
	{ "emulation", &emulation }) };
static const bndl__shape extended_provider = { BNDL__STRING, .list_names = list_extendable };
static const bndl__shape provider_config = { BNDL__OBJECT, MEMBERS(
	{ "extends", &extended_provider, REQUIRED },
	{ "displayName", TEXT(1, 128) },
	{ "aliases", ARRAY(0, 20, TEXT(1, 64)) },
	{ "capabilities", &capabilities }) };

const bndl__shape bndl__manifest_shape = { BNDL__OBJECT, .check = check_blocks, MEMBERS(
	{ "$schema", &bndl__string_shape },
	{ "id", &name, REQUIRED },
	{ "type", BNDL__ONE_OF("extension", "addon", "framework", "plugin", "provider"), REQUIRED },
	{ "name", TEXT(1, 128), REQUIRED },
	{ "version", &version, REQUIRED },
	{ "description", TEXT(1, 1024), REQUIRED },
	{ "manifestVersion", BNDL__ONE_OF("1"), REQUIRED },
	{ "platforms", &platforms, REQUIRED },
	{ "keywords", ARRAY(1, 50, TEXT(0, 64)), REQUIRED },
	{ "deployment", &deployment, REQUIRED },
	{ "author", TEXT(0, 128) },
	{ "license", TEXT(0, 64) },
	{ "repository", &url },
	LISTS,
	{ "core", BOOLEAN },
	{ "autoInstall", BOOLEAN },
	{ "devOnly", BOOLEAN },
	{ "safety-critical", BOOLEAN },
	{ "overrides", ARRAY(0, 20, TEXT(0, 64)) },
	{ "deprecation", &deprecation },
	{ "memory", &memory },
	{ "cli_commands", &cli_commands },
	{ "gateProviders", &gates },
	{ "upstream", ARRAY(0, 0, &origin) },
	{ "extensionConfig", &extension_config },
	{ "addonConfig", &addon_config },
	{ "frameworkConfig", &framework_config },
	{ "pluginConfig", &plugin_config },
	{ "providerConfig", &provider_config }) };
/* clang-format on */

bool bndl__is_bundle_id(const char *string)
{
	return string && bndl__matches_name(string) && strlen(string) <= LONGEST_ID;
}

const char *bndl__id_from(bndl__arena *arena, const char *string)
{
	const char *slug = bndl__slug(arena, string);

	if (strlen(slug) > LONGEST_ID)
		slug = bndl__slug(arena, bndl__copy_bytes(arena, slug, LONGEST_ID));
	return *slug ? slug : "unnamed";
}

const char *bndl__config_block(bndl_type type)
{
	static const char *const blocks[] = { "extensionConfig", "addonConfig", "frameworkConfig",
					      "pluginConfig", "providerConfig" };

	return blocks[type];
}

static void check_blocks(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	const char *type_name = bndl__json_peek_string(value, "type");
	bndl_type type;

	if (!bndl__type_parse(&type, type_name))
		return;
	for (bndl_type each = 0; each < BNDL__TYPE_COUNT; each++) {
		const char *block = bndl__config_block(each);
		bool present = json_object_get(value, block) != NULL;

		if (present && each != type)
			bndl__json_finding(file, BNDL__MEMBER(at, block), BNDL_SEVERITY_ERROR,
					   "field-value", "does not go with the type %s", type_name)
				->hint = "remove this block, or change the type";
		else if (!present && each == type && type != BNDL_TYPE_EXTENSION)
			bndl__json_finding(file, BNDL__MEMBER(at, block), BNDL_SEVERITY_ERROR,
					   "field-missing", "is required for the type %s",
					   type_name)
				->hint = "add this block; bundlelife-manifest(5) lists its keys";
	}
}

static void check_emulation(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	if (!json_is_null(value))
		bndl__check_shape(file, at, value, strategy);
}

static void check_gates(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	bndl__check_unique(file, at, value, "id");
	bndl__check_unique(file, at, value, "module");
}

static void check_priority(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	if (json_number_value(value) < 0)
		bndl__json_finding(file, at, BNDL_SEVERITY_ERROR, "field-value",
				   "must not be negative");
}

static void check_renames(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	bndl__arena *arena = &file->report->arena;
	bndl__list skills = bndl__json_get_strings(arena, value, "skills");
	json_t *renamed = json_object_get(value, "renames");
	bndl__map known = { 0 };
	const char *skill;
	json_t *new_name;

	BNDL__EACH (const char, listed, &skills)
		bndl__map_put(arena, &known, listed, listed);
	json_object_foreach (renamed, skill, new_name)
		if (!bndl__map_get(&known, skill))
			bndl__json_finding(file, BNDL__MEMBER(BNDL__MEMBER(at, "renames"), skill),
					   BNDL_SEVERITY_ERROR, "field-value",
					   "renames a skill that is not in skills");
}

static void check_review(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	if (!json_object_get(value, "review") == !json_object_get(value, "reviewFile"))
		bndl__json_finding(file, at, BNDL_SEVERITY_ERROR, "field-value",
				   "must have exactly one of review and reviewFile");
}
