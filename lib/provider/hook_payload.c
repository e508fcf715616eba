#include "provider/hook_payload.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "format/json/edit.h"
#include "format/json/json.h"
#include "format/patch.h"
#include "provider/hook_matcher.h"

#include <bundlelife/translate.h>
#include <string.h>

#define SOURCE "the payload"

enum { MOST_CALLS = 1000 };

typedef struct translation {
	bndl_event *event;
	bndl_report *report;
	bndl__arena *arena;
	const bndl__hook_dialect *dialect;
	bndl__matcher matcher;
	json_t *root;       /* the payload, which is rewritten for each call */
	size_t output_size; /* of the payloads so far */
} translation;

static bool has_failed(const translation *self)
{
	return bndl__failed_since(self->report, 0);
}

static void report_missing(translation *self, const char *field)
{
	bndl__error(self->report, BNDL_INVALID, "hook-payload", SOURCE, "has no %s", field);
}

/* The client's key wins over one of Claude Code's name, as it is the one that the client acts on.
 */
static void rename_keys(bndl__arena *arena, json_t *object, const bndl__hook_word *words,
			const char *only)
{
	for (; words && words->name; words++) {
		json_t *value = json_object_get(object, words->name);

		if (value && (!words->only || bndl__equal(words->only, only))) {
			bndl__json_set(arena, object, words->claude, json_incref(value));
			json_object_del(object, words->name);
		}
	}
}

static void add_payload(translation *self)
{
	const char *text = bndl__json_text(self->arena, self->root);

	self->output_size += strlen(text);
	if (self->output_size > BNDL__MAX_JSON_SIZE)
		bndl__error(self->report, BNDL_LIMIT, "too-large", SOURCE,
			    "comes to more than the limit of %zu MiB for all its files",
			    BNDL__MAX_JSON_SIZE / BNDL__MIB);
	bndl__list_add(self->arena, &self->event->payloads, text);
}

/* Claude Code names a file by its absolute path, and guards count on that. A client may take a
 * tilde for the home folder, so such a path must not look as if it lay in the project. */
static void resolve_file(translation *self, json_t *input)
{
	const char *path = bndl__json_peek_string(input, "file_path");
	const char *folder = bndl__json_peek_string(self->root, "cwd");

	if (!path || !*path)
		report_missing(self, "name of a file for its tool");
	else if (*path == '/' || (folder && *folder == '/' && !bndl__path_below("~", path)))
		bndl__json_set_string(
			self->arena, input, "file_path",
			bndl__path_resolve(self->arena, *path == '/' ? "/" : folder, path));
}

/* Adds a payload for one call of a tool of Claude Code's, if the hook is for that tool. */
static void add_call(translation *self, const char *tool, json_t *input)
{
	static const char *const file_tools[] = { "Read", "Write", "Edit", NULL };

	if (++self->event->call_count > MOST_CALLS && !has_failed(self))
		bndl__error(self->report, BNDL_LIMIT, "too-large", SOURCE,
			    "has more than the limit of %d files", MOST_CALLS);
	if (has_failed(self) || !bndl__matcher_matches(&self->matcher, tool))
		return;
	if (bndl__index_of(file_tools, tool) >= 0)
		resolve_file(self, input);
	else if (bndl__equal(tool, "Bash") && !bndl__json_peek_string(input, "command"))
		report_missing(self, "command for its shell");
	bndl__json_set_string(self->arena, self->root, "tool_name", tool);
	bndl__json_set(self->arena, self->root, "tool_input", json_incref(input));
	add_payload(self);
}

/* Without a key, the patch is whichever string of the input looks like one. */
static const char *patch_in(json_t *input, const char *key)
{
	const char *name;
	json_t *value;

	if (json_is_string(input) || key)
		return json_is_string(input) ? json_string_value(input) :
					       bndl__json_peek_string(input, key);
	json_object_foreach (input, name, value)
		if (json_is_string(value) && strstr(json_string_value(value), "*** Begin Patch"))
			return json_string_value(value);
	return NULL;
}

/* A new file is a Write, and any other change an Edit. */
static void add_patch(translation *self, const char *patch)
{
	bndl__arena *arena = self->arena;
	const bndl__patched_files files =
		bndl__read_patch(arena, patch ? patch : "", MOST_CALLS + 1);

	if (!files.count)
		report_missing(self, "patch that names a file");
	BNDL__FOR (file, &files) {
		json_t *input = json_object();

		bndl__json_set_string(arena, input, "file_path", file->path);
		if (!file->is_new)
			bndl__json_set_string(arena, input, "old_string", file->old_text);
		bndl__json_set_string(arena, input, file->is_new ? "content" : "new_string",
				      file->new_text);
		add_call(self, file->is_new ? "Write" : "Edit", input);
		json_decref(input);
	}
}

static void add_listed_calls(translation *self, const bndl__hook_tool *tool, json_t *calls)
{
	if (!json_array_size(calls))
		report_missing(self, tool->key);
	for (size_t i = 0; i < json_array_size(calls); i++) {
		rename_keys(self->arena, json_array_get(calls, i), self->dialect->arguments,
			    tool->claude);
		add_call(self, tool->claude, json_array_get(calls, i));
	}
}

/* The row of a client's tool. If it stands for several, one that the hook is for comes first. */
static const bndl__hook_tool *find_tool(const translation *self, const char *name)
{
	const bndl__hook_tool *first = NULL;

	for (const bndl__hook_tool *tool = self->dialect->tools; tool->name; tool++) {
		if (!bndl__equal(tool->name, name))
			continue;
		if (tool->input != BNDL__ONE_CALL ||
		    bndl__matcher_matches(&self->matcher, tool->claude))
			return tool;
		first = first ? first : tool;
	}
	return first;
}

/* Claude Code's name for a tool that has no row. A server's name may hold the separator, so each
 * place is tried until the hook is for the result. */
static const char *other_name(const translation *self, const char *name)
{
	enum { LONGEST_NAME = 256 };
	const char *separator = self->dialect->server_separator;
	const char *first = NULL;

	if (!bndl__starts_with(name, self->dialect->server_prefix) || strlen(name) > LONGEST_NAME)
		return name;

	const char *rest = name + strlen(self->dialect->server_prefix);

	if (!separator)
		return bndl__concat(self->arena, "mcp__unknown__", rest, "");
	for (const char *gap = strstr(rest, separator); gap; gap = strstr(gap + 1, separator)) {
		const char *mcp_name = bndl__format(self->arena, "mcp__%.*s__%s", (int)(gap - rest),
						    rest, gap + strlen(separator));

		if (bndl__matcher_matches(&self->matcher, mcp_name))
			return mcp_name;
		first = first ? first : mcp_name;
	}
	return first ? first : name;
}

static void translate_call(translation *self, const char *name, json_t *input)
{
	bndl_event *event = self->event;
	const bndl__hook_tool *tool = find_tool(self, name);
	bool is_patch = tool && (tool->input == BNDL__PATCH ||
				 (tool->input == BNDL__MAYBE_PATCH && json_is_string(input)));

	event->is_split = is_patch || (tool && tool->key);
	if (is_patch) {
		add_patch(self, patch_in(input, tool->key));
	} else if (tool && tool->key) {
		add_listed_calls(self, tool, json_object_get(input, tool->key));
	} else {
		event->tool = tool ? tool->claude : other_name(self, name);
		event->input = bndl__json_text(self->arena, input);
		if (tool)
			rename_keys(self->arena, input, self->dialect->arguments, tool->claude);
		add_call(self, event->tool, input);
	}
}

static void translate_tool_event(translation *self)
{
	const char *name = bndl__json_get_string(self->arena, self->root, "tool_name");
	json_t *input = json_incref(json_object_get(self->root, "tool_input"));

	if (name && input)
		translate_call(self, name, input);
	else
		report_missing(self, name ? "tool_input" : "tool_name");
	json_decref(input);
}

static void translate_other_event(translation *self)
{
	const char *subject = bndl__events[self->event->kind].subject;
	const char *cause =
		subject ? bndl__json_get_string(self->arena, self->root, subject) : NULL;

	/* A client that does not say why a session starts tells only of new ones. */
	if (!cause && self->event->kind == BNDL__SESSION_START)
		cause = "startup";
	if (cause) {
		cause = bndl__claude_word(self->dialect->causes, cause, subject);
		bndl__json_set_string(self->arena, self->root, subject, cause);
	}
	if (self->event->kind == BNDL__PROMPT && !bndl__json_peek_string(self->root, "prompt"))
		report_missing(self, "prompt");
	else if (!subject || self->matcher.matches_all ||
		 (cause && bndl__matcher_matches(&self->matcher, cause)))
		add_payload(self);
	else if (!cause)
		report_missing(self, subject);
}

/* The fields that hooks count on, and that some client gives in another way. */
static void complete_fields(translation *self)
{
	json_t *root = self->root;
	json_t *folder = json_array_get(json_object_get(root, "workspace_roots"), 0);
	const char *cwd = bndl__json_peek_string(root, "cwd");
	const bndl__event_spec *spec = &bndl__events[self->event->kind];

	rename_keys(self->arena, root, self->dialect->fields, NULL);
	bndl__json_set_string(self->arena, root, "hook_event_name", spec->name);
	if (folder && (!cwd || !*cwd))
		bndl__json_set(self->arena, root, "cwd", json_incref(folder));
	if (spec->objection == BNDL__KEEPS_GOING && !json_object_get(root, "stop_hook_active"))
		bndl__json_set(
			self->arena, root, "stop_hook_active",
			json_boolean(json_number_value(json_object_get(root, "loop_count")) > 0));
}

void bndl__translate_payload(bndl_event *event, const char *matcher, const char *text,
			     size_t length)
{
	bndl_report *report = &event->report;
	translation self = { event, report, &report->arena, event->dialect,
			     bndl__read_matcher(&report->arena, matcher) };
	bndl__json_file file = { 0 };

	if (!self.matcher.is_understood)
		bndl__error(report, BNDL_INVALID, "hook-matcher", NULL,
			    "the matcher \"%s\" cannot be translated", matcher);
	else if (bndl__json_parse(&file, report, SOURCE, text, length, BNDL_MAX_PAYLOAD_SIZE) &&
		 !json_is_object(file.root))
		bndl__error(report, BNDL_INVALID, "hook-payload", SOURCE, "is %s, not an object",
			    bndl__json_type_name(file.root));
	self.root = file.root;
	if (!has_failed(&self)) {
		complete_fields(&self);
		(bndl__is_tool_event(event->kind) ? translate_tool_event :
						    translate_other_event)(&self);
	}
	bndl__json_close(&file);
	if (has_failed(&self))
		event->payloads = (bndl__list){ 0 };
}
