#include "source/manifest.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "source/findings.h"
#include "source/load.h"

#include <string.h>

typedef struct reader {
	bndl_report *report;
	bndl__arena *arena;
	bndl_bundle *bundle;
	bndl__walk walk;
	bool lenient;
} reader;

const char *bndl__named_path(bndl__arena *arena, const char *path)
{
	if (!path)
		return NULL;
	if (bndl__starts_with(path, "./"))
		path += strlen("./");
	path = bndl__copy_bytes(arena, path, strlen(path) - bndl__ends_with(path, "/"));
	return bndl__path_is_plain(path) ? path : NULL;
}

static void add_entry_folder(reader *self, const char *kind, const char *path)
{
	const char *folder = bndl__named_path(self->arena, path);

	if (folder && !bndl__equal(folder, kind))
		bndl__pair_add(self->arena, &self->bundle->entry_folders, kind, folder);
}

static void take_entry_folders(reader *self, const json_t *root)
{
	/* Upstream manifests have their entry at the top level. */
	const json_t *blocks[] = { root, json_object_get(root, "extensionConfig"),
				   json_object_get(root, "addonConfig") };
	const json_t *framework = json_object_get(root, "frameworkConfig");
	const char *base = bndl__json_peek_string(framework, "path");

	for (bndl_kind kind = BNDL_KIND_AGENT; kind <= BNDL_KIND_RULE; kind++) {
		const char *plural = bndl__kind_plural(kind);

		for (size_t i = 0; i < BNDL__COUNT(blocks); i++) {
			const json_t *entry = json_object_get(blocks[i], "entry");

			add_entry_folder(self, plural, bndl__json_peek_string(entry, plural));
		}
		if (base)
			add_entry_folder(self, plural, bndl__path_join(self->arena, base, plural));
	}
}

bndl__list bndl__pairs_of(bndl__arena *arena, json_t *object)
{
	bndl__list pairs = { 0 };
	const char *key;
	json_t *value;

	json_object_foreach (object, key, value) {
		const char *text = bndl__copy(arena, json_string_value(value));

		if (json_is_boolean(value))
			text = json_is_true(value) ? "true" : "false";
		if (text || json_is_null(value))
			bndl__pair_add(arena, &pairs, bndl__copy(arena, key), text);
	}
	return pairs;
}

static const bndl__custom_provider *provider_of(bndl__arena *arena, const json_t *config)
{
	const json_t *capabilities = json_object_get(config, "capabilities");
	const bndl__custom_provider provider = {
		.extends = bndl__json_get_string(arena, config, "extends"),
		.display_name = bndl__json_get_string(arena, config, "displayName"),
		.aliases = bndl__json_get_strings(arena, config, "aliases"),
		.native = bndl__pairs_of(arena, json_object_get(capabilities, "nativeFeatures")),
		.emulation = bndl__pairs_of(arena, json_object_get(capabilities, "emulation")),
	};

	return provider.extends ? bndl__clone(arena, &provider, sizeof(provider)) : NULL;
}

static bool is_true(const json_t *value)
{
	static const char *const spellings[] = { "true", "yes", "on", "1" };

	for (size_t i = 0; i < BNDL__COUNT(spellings); i++)
		if (bndl__equal_nocase(json_string_value(value), spellings[i]))
			return true;
	return json_is_true(value) || json_number_value(value) == 1;
}

/* An upstream manifest that cannot be parsed protects its bundle unless it plainly does not ask. */
static bool asks_for_protection(bndl__arena *arena, const bndl__json_file *file)
{
	const char *key;
	json_t *value;

	if (!file->root)
		return !file->text.data || strstr(bndl__lower(arena, file->text.data), "critical");
	json_object_foreach (file->root, key, value)
		if (bndl__is_safety_key(key, strlen(key)) && is_true(value))
			return true;
	return false;
}

static void take_fields(reader *self, const bndl__json_file *file)
{
	bndl__arena *arena = self->arena;
	bndl_bundle *bundle = self->bundle;
	const json_t *root = file->root;
	const char *id = bndl__json_get_string(arena, root, "id");
	bndl__digest digest =
		bndl__digest_of(BNDL__HASH_CONTENT, file->text.data, file->text.length);
	bndl_type type;

	if (!self->lenient && bndl__is_bundle_id(id))
		bundle->identity.id = id;
	if (bndl__type_parse(&type, bndl__json_peek_string(root, "type")))
		bundle->identity.type = type;
	bundle->identity.name = bndl__json_get_string(arena, root, "name");
	bundle->identity.version = bndl__json_get_string(arena, root, "version");
	bundle->identity.description = bndl__json_get_string(arena, root, "description");
	bundle->author = bndl__json_get_string(arena, root, "author");
	bundle->license = bndl__json_get_string(arena, root, "license");
	bundle->repository = bndl__json_get_string(arena, root, "repository");
	bundle->identity.keywords = bndl__json_get_strings(arena, root, "keywords");
	bundle->identity.overrides = bndl__json_get_strings(arena, root, "overrides");
	bundle->platforms = bndl__pairs_of(arena, json_object_get(root, "platforms"));
	bundle->identity.manifest_digest = bndl__clone(arena, &digest, sizeof(digest));
	if (bundle->identity.type == BNDL_TYPE_PROVIDER)
		bundle->provider = provider_of(arena, json_object_get(root, "providerConfig"));
}

/* False if the folder has no manifest. */
static bool load(reader *self, bndl__json_file *file, const bndl__found *folder)
{
	const bndl__found *found =
		bndl__walk_find(self->report, &self->walk, folder, BNDL__MANIFEST_NAME);
	size_t limit = self->lenient ? BNDL__MAX_JSON_SIZE : BNDL__MAX_MANIFEST_SIZE;

	if (!found)
		return false;
	if (bndl__load_found_json(file, self->report, &self->walk, found, limit, NULL) &&
	    !self->lenient)
		bndl__check_shape(file, NULL, file->root, &bndl__manifest_shape);
	if (file->root || self->lenient)
		self->bundle->safety_critical |= asks_for_protection(self->arena, file);
	take_entry_folders(self, file->root);
	return true;
}

static void check_type(bndl__json_file *file, const char *wanted, const char *why, const char *hint)
{
	const char *declared = bndl__json_peek_string(file->root, "type");
	bndl_type type;

	if (wanted && bndl__type_parse(&type, declared) && !bndl__equal(declared, wanted))
		bndl__json_finding(file, BNDL__MEMBER(NULL, "type"), BNDL_SEVERITY_ERROR,
				   "type-mismatch", "is %s, but %s %s", declared, why, wanted)
			->hint = hint;
}

static void refuse_payload(bndl__json_file *outer, const char *problem)
{
	bndl__json_finding(outer, BNDL__MEMBER(BNDL__MEMBER(NULL, "pluginConfig"), "payloadPath"),
			   BNDL_SEVERITY_ERROR, "bad-payload", "%s", problem)
		->hint = "name a real folder inside the plugin that has a manifest.json of its own";
}

static void read_payload(reader *self, bndl__json_file *outer, const bndl__found *top)
{
	const json_t *config = json_object_get(outer->root, "pluginConfig");
	const char *path =
		bndl__named_path(self->arena, bndl__json_peek_string(config, "payloadPath"));
	const bndl__found *payload =
		path ? bndl__walk_find(self->report, &self->walk, top, path) : NULL;
	bndl__json_file inner = { 0 };

	if (!path || (payload && payload->type == BNDL__FOUND_REFUSED))
		return;
	if (!payload || payload->type != BNDL__FOUND_FOLDER) {
		refuse_payload(outer, "there is no such folder");
		return;
	}
	if (payload->linked && !self->lenient)
		refuse_payload(outer, "the payload is a link");
	self->bundle->content = payload->location;
	if (!load(self, &inner, payload) && !self->lenient)
		refuse_payload(outer, "the payload has no manifest.json");
	if (!self->lenient)
		check_type(&inner, bndl__json_peek_string(config, "payloadType"),
			   "the plugin's payloadType is", "make the two agree");
	bndl__json_close(&inner);
}

bool bndl__read_manifest(bndl_report *report, bndl_bundle *bundle, bool type_is_fixed)
{
	reader self = { report,
			&report->arena,
			bundle,
			{ .fence = bundle->folder, .display_path = bundle->identity.display_path },
			bndl__is_upstream(&bundle->identity) };
	const bndl__found top = bndl__walk_start(bundle->folder);
	size_t mark = report->diagnostics.count;
	bndl_type expected = bundle->identity.type;
	bndl__json_file file = { 0 };
	bool present = load(&self, &file, &top);

	bundle->content = bundle->folder;
	if (file.root)
		take_fields(&self, &file);
	if (bundle->identity.type == BNDL_TYPE_PLUGIN)
		read_payload(&self, &file, &top);
	if (type_is_fixed) {
		check_type(&file, bndl_type_name(expected), "its folder is for the type",
			   "change the type, or move the bundle to the folder for its type");
		bundle->identity.type = expected;
	}
	bndl__json_close(&file);
	bndl__blame_bundle(report, mark, bundle);
	return present;
}
