#include "ops/settings/setting.h"

#include "aiwg/registry.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "format/json/span.h"
#include "ops/arguments.h"
#include "provider/provider.h"
#include "source/load.h"
#include "source/walk.h"

#include <string.h>

#define OUR_SECTION "bundlelife"
#define REGISTRY_SECTION "installed"

static void check_provider(bndl__session *session, const char *name)
{
	bndl__list bundles = bndl__provider_find(name) ?
				     (bndl__list){ 0 } :
				     bndl__discover_quietly(session->report, &session->project);
	const char *id;

	bndl__provider_select(session->report, &bundles, name, &id);
}

static bool is_folder(bndl__session *session, const char *path)
{
	const bndl__project *project = &session->project;
	bndl_report *report = session->report;
	const bndl__path_node *node = bndl__workspace_find(
		&session->workspace,
		bndl__expand_path(&report->arena, project->context, project->folder, path));

	if (node && node->error)
		bndl__fail_os(report, node->error, path, "cannot examine");
	return node && bndl__is_folder(&node->stat);
}

/* An upstream or corpus that is missing when it is named is most likely a slip. */
static void check_folder(bndl__session *session, const char *path)
{
	if (!is_folder(session, path))
		bndl__error(session->report, BNDL_NOT_FOUND, "folder-missing", path,
			    "not an existing folder")
			->hint =
			"create it first, or correct the path, which is relative to the project";
}

static void check_search_path(bndl__session *session, const char *path)
{
	if (!is_folder(session, path))
		bndl__warn(session->report, "folder-missing", path,
			   "not an existing folder, so it holds no bundles yet");
}

static void check_hook(bndl__session *session, const char *name)
{
	bndl_report *report = session->report;
	bndl__arena *arena = &report->arena;
	const char *owner = bndl__path_parent(arena, name);
	bndl__list bundles = bndl__discover_quietly(session->report, &session->project);
	bndl_bundle *bundle = bndl__bundle_find(&bundles, owner);
	bndl__list hooks = { 0 };

	if (!*owner || !bndl__path_is_plain(name)) {
		bndl__error(report, BNDL_INVALID, "bad-setting", NULL,
			    "\"%s\" does not name a hook", name)
			->hint = "write it as <bundle>/<hook id>";
		return;
	}
	if (bundle)
		bndl__load_bundles(report, session->project.context, BNDL__LIST_OF_ONE(bundle),
				   BNDL__CONTENT);
	/* It may be a package's or a catalog's, which are not found by their ids. */
	if (!bundle || bundle->invalid) {
		bndl__warn(report, "unknown-hook", NULL,
			   "%s is not checked: no valid bundle has the id \"%s\"", name, owner);
		return;
	}
	BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts)
		if (artifact->hook)
			bndl__list_add(arena, &hooks,
				       bndl__path_join(arena, owner, artifact->name));
	if (!bndl__list_has_string(&hooks, name))
		bndl__error(report, BNDL_NOT_FOUND, "unknown-hook", NULL, "there is no hook %s",
			    name)
			->hint = hooks.count ? bndl__choice_hint(arena, &hooks, name) :
					       "that bundle has no hooks";
}

static void check_selector(bndl__session *session, const char *text)
{
	bndl__artifact_selector selector;

	bndl__read_selector(&selector, session->report, text);
}

static const bndl__known_setting known_settings[] = {
	{ "providers", .is_list = true, .fallback = "claude", .check = check_provider },
	{ "projectLocal.searchPaths", .is_list = true, .holds_paths = true,
	  .check = check_search_path },
	{ OUR_SECTION ".upstream", .holds_paths = true, .check = check_folder },
	{ OUR_SECTION ".corpora", .is_list = true, .holds_paths = true, .check = check_folder },
	{ OUR_SECTION ".enableHooks", .is_list = true, .check = check_hook },
	{ OUR_SECTION ".disabled", .is_list = true, .check = check_selector },
};

bool bndl__read_settings(bndl__project *project, bndl_report *report, bndl__list *faults)
{
	size_t mark = report->diagnostics.count;
	bndl__list findings = { 0 };
	bndl__list others = { 0 };

	/* The config itself must be allowed. Any other path that is not only gets a warning. */
	if (!bndl__may_read(report, &project->trust,
			    bndl__path_join(&report->arena, project->folder, BNDL__REGISTRY_FILE),
			    "a link"))
		return false;
	project->trust.is_lenient = true;
	bndl__project_read(project, report);
	bndl__report_divert(report, mark, &findings);
	BNDL__EACH (const bndl_diagnostic, finding, &findings)
		if (finding->severity == BNDL_SEVERITY_ERROR || finding->to_allow)
			bndl__list_add(&report->arena,
				       project->config.root && finding->field ? faults : &others,
				       finding);
	bndl__report_include(report, &others, false);
	return !bndl__failed_since(report, mark);
}

/* Whether key is section, or lies in it. */
static bool is_within(const char *section, const char *key)
{
	return bndl__starts_with(key, section) && strchr(".", key[strlen(section)]);
}

static bndl__list known_keys(bndl__arena *arena)
{
	bndl__list keys = { 0 };

	for (size_t i = 0; i < BNDL__COUNT(known_settings); i++)
		bndl__list_add(arena, &keys, known_settings[i].key);
	return keys;
}

/* The known key that an unknown one comes close to, as a whole or without its section; or NULL. */
static const char *meant_key(bndl__arena *arena, const char *key)
{
	bndl__list keys = known_keys(arena);

	BNDL__EACH (const char, known, &keys)
		if (bndl__ends_with(bndl__lower(arena, known),
				    bndl__concat(arena, ".", bndl__lower(arena, key), "")))
			return known;
	return bndl__closest(&keys, key);
}

static bool refuse_key(bndl_report *report, const char *key, const char *problem)
{
	bndl__list keys = known_keys(&report->arena);
	const char *meant = meant_key(&report->arena, key);

	bndl__error(report, BNDL_INVALID, "unknown-setting", NULL, "\"%s\" %s", key, problem)
		->hint = bndl__choice_hint(&report->arena, &keys, meant ? meant : key);
	return false;
}

/* Adds the registry to the parsed config, which opening the project skips for its size. */
static void load_registry(bndl__arena *arena, bndl__json_file *config)
{
	json_t *entries = bndl__span_value(arena, bndl__registry_entries(config));

	if (entries && json_object_set_new(config->root, REGISTRY_SECTION, entries) != 0)
		arena->failed = true;
}

bool bndl__find_setting(bndl__setting *setting, bndl_report *report, bndl__project *project,
			const char *key)
{
	bndl__arena *arena = &report->arena;

	if (!bndl__require(report, key, "the key"))
		return false;

	bndl__list names = bndl__split(arena, key, ".");

	if (!names.count || !bndl__is_clean_name(key) ||
	    !bndl__equal(bndl__join(arena, &names, "."), key))
		return refuse_key(report, key,
				  "is not a key: that is names with dots between them");
	if (is_within(REGISTRY_SECTION, key))
		load_registry(arena, &project->config);
	*setting = (bndl__setting){ bndl__copy(arena, key), .pointer = "",
				    .value = project->config.root };
	BNDL__EACH (const char, name, &names) {
		const char *spelt = bndl__config_spelling(setting->value, name);

		if (name_index == BNDL__MAX_FOLDER_DEPTH)
			return refuse_key(report, key, "lies too deep");
		setting->entry = (bndl__entry_key){ BNDL__JSON_MEMBER, setting->pointer, spelt };
		setting->pointer = bndl__pointer_to(arena, setting->pointer, spelt);
		setting->value = json_object_get(setting->value, spelt);
	}
	for (size_t i = 0; i < BNDL__COUNT(known_settings); i++)
		if (bndl__equal(known_settings[i].key, key))
			setting->known = &known_settings[i];
	if (!setting->known && !setting->value && meant_key(arena, key))
		return refuse_key(report, key, "is not a setting");
	return !arena->failed;
}

bool bndl__may_be_set(bndl_report *report, const bndl__setting *setting)
{
	const char *key = setting->key;
	bool is_among_known = is_within(OUR_SECTION, key);

	if (is_within(REGISTRY_SECTION, key)) {
		bndl__error(report, BNDL_INVALID, "unknown-setting", NULL,
			    "\"%s\" is part of the registry, not a setting", key)
			->hint = "bundlectl use and bundlectl remove keep it up to date";
		return false;
	}
	for (size_t i = 0; i < BNDL__COUNT(known_settings); i++)
		is_among_known |= is_within(key, known_settings[i].key) ||
				  is_within(known_settings[i].key, key);
	return setting->known || !is_among_known || refuse_key(report, key, "is not a setting");
}

bndl__list bndl__setting_items(bndl__arena *arena, const bndl__setting *setting)
{
	bndl__list items = { 0 };

	for (size_t i = 0; i < json_array_size(setting->value); i++)
		bndl__list_add(
			arena, &items,
			bndl__copy(arena, json_string_value(json_array_get(setting->value, i))));
	if (!items.count && setting->known)
		bndl__list_add(arena, &items, setting->known->fallback);
	return items;
}

const char *bndl__json_list(bndl__arena *arena, const bndl__list *items)
{
	bndl__buffer text = bndl__buffer_new(arena);

	bndl__json_strings(&(bndl__json_writer){ .out = &text }, NULL, items);
	return bndl__trim(arena, bndl__buffer_keep(&text));
}
