/* schemas/hook-policy.schema.json states the same rules for editors. */
#include "source/hooks.h"

#include "base/map.h"
#include "base/path.h"
#include "base/str.h"
#include "format/json/schema.h"
#include "source/manifest.h"
#include "source/plugin/hook_events.h"
#include "source/plugin_hooks.h"

#include <string.h>

/* clang-format off */
const char *const bndl__hook_events[] = {
	"SessionStart", "SessionEnd", "Setup", "UserPromptSubmit", "UserPromptExpansion",
	"PreToolUse", "PermissionRequest", "PermissionDenied", "PostToolUse", "PostToolUseFailure",
	"PostToolBatch", "Notification", "MessageDisplay", "SubagentStart", "SubagentStop",
	"TaskCreated", "TaskCompleted", "Stop", "StopFailure", "TeammateIdle", "InstructionsLoaded",
	"ConfigChange", "CwdChanged", "DirectoryAdded", "FileChanged", "WorktreeCreate",
	"WorktreeRemove", "PreCompact", "PostCompact", "PreModelSwitch", "PostModelSwitch",
	"Elicitation", "ElicitationResult", NULL
};
/* clang-format on */

static bool is_hook_id(const char *string)
{
	return bndl__is_alnum(*string) && bndl__is_made_of(string, "._-");
}

static void check_path(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	if (!bndl__named_path(&file->report->arena, json_string_value(value)))
		bndl__json_finding(file, at, BNDL_SEVERITY_ERROR, "field-value",
				   "must be a path inside the bundle, without . or .. in it");
}

static void check_word(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	const char *word = json_string_value(value);

	if (bndl__starts_with(word, BNDL__OWN_FILE))
		check_path(file, at, value);
	else if (at->index == 0 && !*word)
		bndl__json_finding(file, at, BNDL_SEVERITY_ERROR, "field-value",
				   "must name a program");
	else if (bndl__starts_with(word, "hooks/"))
		bndl__json_finding(file, at, BNDL_SEVERITY_WARNING, "hook-path",
				   "is passed as it is, not as a file of the bundle")
			->hint = "start it with ./ to name the bundle's file";
}

/* Refuses the keys of an object, which end with NULL, because the hook says that elsewhere. */
static void refuse_keys(bndl__json_file *file, const bndl__json_path *at, const json_t *object,
			const char *const *keys, const char *why)
{
	for (; *keys; keys++)
		if (json_object_get(object, *keys))
			bndl__json_finding(file, BNDL__MEMBER(at, *keys), BNDL_SEVERITY_ERROR,
					   "field-value", "%s", why)
				->hint = "remove it";
}

/* A hook has `run`, a whole handler, or `run` and a handler that holds only further keys. */
static void check_action(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	static const char *const of_run[] = { "type", "command", "args", NULL };
	static const char *const of_group[] = { "matcher", "hooks", NULL };
	json_t *handler = json_object_get(value, "handler");
	const bndl__json_path *here = BNDL__MEMBER(at, "handler");
	bool has_run = json_object_get(value, "run") != NULL;

	if (!has_run && !handler) {
		bndl__json_finding(file, BNDL__MEMBER(at, "run"), BNDL_SEVERITY_ERROR,
				   "field-missing", "the required key \"run\" is missing")
			->hint = "add \"run\", or a \"handler\" in Claude Code's form";
	} else if (has_run && json_is_object(handler)) {
		refuse_keys(file, here, handler, of_run, "does not go with \"run\"");
		bndl__check_shape(file, here, handler, &bndl__command_options_shape);
	} else if (json_is_object(handler)) {
		bndl__check_handler(file, here, handler);
	}
	refuse_keys(file, BNDL__MEMBER(at, "group"), json_object_get(value, "group"), of_group,
		    "is written from the hook's own keys");
}

static void check_hook(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	check_action(file, at, value);
	if (json_is_true(json_object_get(value, "optIn")) &&
	    bndl__equal(bndl__json_peek_string(value, "only"), "plugin"))
		bndl__json_finding(file, BNDL__MEMBER(at, "only"), BNDL_SEVERITY_ERROR,
				   "field-value", "an optIn hook never reaches a plugin")
			->hint = "remove optIn or only";
}

static void check_ids(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	bndl__check_unique(file, at, value, "id");
}

/* In the order of bndl__hook_route, after its first value. */
static const char *const routes[] = { "copy", "plugin", NULL };

static const bndl__shape id_shape = {
	BNDL__STRING, 1, 64, .matches = is_hook_id,
	.form = "letters and digits, with . _ or - after the first, such as write-guard"
};
static const bndl__shape event_shape = { BNDL__STRING, .choices = bndl__hook_events };
static const bndl__shape word_shape = { BNDL__STRING, .check = check_word };
static const bndl__shape run_shape = { BNDL__ARRAY, .min = 1, .items = &word_shape };
static const bndl__shape route_shape = { BNDL__STRING, .choices = routes };
static const bndl__member hook_members[] = {
	{ "id", &id_shape, true },
	{ "event", &event_shape, true },
	{ "matcher", &bndl__string_shape },
	{ "run", &run_shape },
	{ "handler", &bndl__object_shape },
	{ "group", &bndl__object_shape },
	{ "timeout", &bndl__positive_shape },
	{ "optIn", &bndl__boolean_shape },
	{ "only", &route_shape },
	{ "description", &bndl__string_shape },
	{ NULL },
};
static const bndl__shape hook_shape = { BNDL__OBJECT, .members = hook_members,
					.check = check_hook };
static const bndl__shape hooks_shape = { BNDL__ARRAY, .items = &hook_shape, .check = check_ids };
static const bndl__shape path_shape = { BNDL__STRING, .check = check_path };
static const bndl__shape paths_shape = { BNDL__ARRAY, .items = &path_shape };
static const bndl__member policy_members[] = {
	{ "$schema", &bndl__string_shape },
	{ "description", &bndl__string_shape },
	{ "hooks", &hooks_shape, true },
	{ "files", &paths_shape },
	{ NULL },
};
const bndl__shape bndl__policy_shape = { BNDL__OBJECT, .members = policy_members };

static bndl_artifact *new_hook(bndl__arena *arena, const json_t *value)
{
	const char *only = bndl__json_peek_string(value, "only");
	const char *description = bndl__json_get_string(arena, value, "description");
	bndl__hook hook = {
		.event = bndl__json_get_string(arena, value, "event"),
		.matcher = bndl__json_get_string(arena, value, "matcher"),
		.run = bndl__json_get_strings(arena, value, "run"),
		.timeout = json_number_value(json_object_get(value, "timeout")),
		.opt_in = json_is_true(json_object_get(value, "optIn")),
		.route = (bndl__hook_route)(bndl__index_of(routes, only) + 1),
	};

	bndl__read_handler(arena, &hook, json_object_get(value, "handler"),
			   json_object_get(value, "group"));

	bndl_artifact artifact = { .kind = BNDL_KIND_HOOK,
				   .name = bndl__json_get_string(arena, value, "id"),
				   .hook = bndl__clone(arena, &hook, sizeof(hook)) };

	artifact.id = artifact.name;
	artifact.description = description ? description : artifact.name;
	return arena->failed ? NULL : bndl__clone(arena, &artifact, sizeof(artifact));
}

bndl__list bndl__read_policy(bndl__json_file *file)
{
	bndl__arena *arena = &file->report->arena;
	const json_t *hooks = json_object_get(file->root, "hooks");
	bndl__list artifacts = { 0 };

	if (bndl__check_shape(file, NULL, file->root, &bndl__policy_shape))
		for (size_t i = 0; i < json_array_size(hooks); i++)
			bndl__list_add(arena, &artifacts,
				       new_hook(arena, json_array_get(hooks, i)));
	return artifacts;
}

typedef struct gathering {
	bndl__json_file *json;
	bndl__walk *walk;
	const bndl__found *content;
	bndl__map named; /* paths that were looked up, to their bndl__found */
	bndl__map taken; /* paths that were taken in, to their bndl__file */
	bndl__list *files;
} gathering;

static void take(gathering *self, const bndl__found *top)
{
	bndl_report *report = self->json->report;
	bndl__list files = { 0 };

	bndl__walk_files(report, self->walk, top, &files);
	BNDL__EACH (const bndl__file, file, &files)
		if (!bndl__equal(file->path, BNDL__POLICY_PATH) &&
		    !bndl__equal(file->path, BNDL__WIRING_PATH) &&
		    !bndl__map_claim(&report->arena, &self->taken, file->path, file))
			bndl__list_add(&report->arena, self->files, file);
}

/* Takes in what is at path, once. NULL if nothing is. */
static const bndl__found *take_path(gathering *self, const char *path)
{
	bndl_report *report = self->json->report;
	const bndl__found *found = bndl__map_get(&self->named, path);

	if (found)
		return found;
	found = bndl__walk_find(report, self->walk, self->content, path);
	if (found) {
		bndl__map_put(&report->arena, &self->named, path, found);
		take(self, found);
	}
	return found;
}

static void refuse_missing(gathering *self, const bndl__json_path *at, const char *path)
{
	const char *location =
		bndl__path_resolve(&self->json->report->arena, self->content->location, path);
	bool is_left_out =
		self->walk->filter && bndl__filter_left_out(self->walk->filter, location);

	bndl__json_finding(self->json, at, BNDL_SEVERITY_ERROR, "hook-file-missing",
			   "%s is not among the bundle's files%s", path,
			   is_left_out ? ", as git ignores it" : "")
		->hint =
		is_left_out ? "add it to git, or name it in \"files\"" :
			      "add it, or correct the path, which starts at the top of the bundle";
}

static void take_word(gathering *self, const bndl__json_path *at, const char *word)
{
	const char *path =
		word + (*word ? strlen(BNDL__OWN_FILE) : 0); /* empty if memory ran out */
	const bndl__file *file = bndl__map_get(&self->taken, path);
	const bndl__found *found =
		file || bndl__ends_with(word, "/") ? NULL : take_path(self, path);

	file = bndl__map_get(&self->taken, path);
	if (!file && !(found && found->type == BNDL__FOUND_REFUSED))
		refuse_missing(self, at, word);
	else if (file && at->index == 0 && !bndl__is_executable(&file->stat))
		bndl__json_finding(self->json, at, BNDL_SEVERITY_WARNING, "hook-not-executable",
				   "%s is not executable, so the hook will fail", word)
			->hint = "run chmod +x on it, or put its interpreter first";
}

static void take_words(gathering *self, const bndl__json_path *at, const json_t *words)
{
	for (size_t i = 0; i < json_array_size(words); i++) {
		const char *word = json_string_value(json_array_get(words, i));

		if (bndl__starts_with(word, BNDL__OWN_FILE))
			take_word(self, BNDL__ELEMENT(at, i),
				  bndl__copy(&self->json->report->arena, word));
	}
}

bool bndl__gather_hook_files(bndl__json_file *file, bndl__walk *walk, const bndl__found *content,
			     bndl__list *files)
{
	bndl__arena *arena = &file->report->arena;
	size_t mark = file->report->diagnostics.count;
	gathering self = { file, walk, content, .files = files };
	const json_t *hooks = json_object_get(file->root, "hooks");
	bndl__list listed = bndl__json_get_strings(arena, file->root, "files");

	*files = (bndl__list){ 0 };
	take_path(&self, "hooks");
	BNDL__EACH (const char, text, &listed) {
		const char *path = bndl__named_path(arena, text);

		if (path && !take_path(&self, path))
			refuse_missing(&self,
				       BNDL__ELEMENT(BNDL__MEMBER(NULL, "files"), text_index),
				       text);
	}
	for (size_t i = 0; i < json_array_size(hooks) && !arena->failed; i++)
		take_words(&self,
			   BNDL__MEMBER(BNDL__ELEMENT(BNDL__MEMBER(NULL, "hooks"), i), "run"),
			   json_object_get(json_array_get(hooks, i), "run"));
	bndl__sort_files(files);
	return !bndl__failed_since(file->report, mark);
}
