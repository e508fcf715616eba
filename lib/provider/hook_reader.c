#include "provider/hook_reader.h"

#include "base/str.h"
#include "format/json/edit.h"
#include "format/json/json.h"
#include "format/json/span.h"
#include "format/shell.h"
#include "provider/hook_matcher.h"

#include <string.h>

#define PROJECT_SUFFIX "_PROJECT_DIR"

static json_t *parse(bndl__arena *arena, const char *text)
{
	return bndl__span_value(arena, bndl__json_scan_string(arena, text));
}

/* An entry is a group of handlers, or one handler. */
static json_t *handler_at(json_t *entry, size_t index)
{
	json_t *handlers = json_object_get(entry, "hooks");

	return handlers ? json_array_get(handlers, index) : index ? NULL : entry;
}

static const char *shell_text_in(bndl__arena *arena, const json_t *handler)
{
	const char *type = bndl__json_peek_string(handler, "type");
	const char *bash = bndl__json_get_string(arena, handler, "bash");

	if (type && !bndl__equal(type, "command"))
		return NULL;
	return bash ? bash : bndl__json_get_string(arena, handler, "command");
}

/* Copilot's folder and variables, which Claude Code has no keys for. */
static void put_setting_up(bndl__buffer *out, const json_t *handler)
{
	const char *folder = bndl__json_peek_string(handler, "cwd");
	json_t *variables = json_object_get(handler, "env");
	const char *name;
	json_t *value;

	if (folder && !bndl__equal(folder, ".")) {
		bndl__put(out, "cd ");
		bndl__put_shell_word(out, folder);
		bndl__put(out, " || exit; ");
	}
	json_object_foreach (variables, name, value) {
		if (!json_is_string(value))
			continue;
		bndl__put(out, "export ");
		bndl__put_shell_word(out,
				     bndl__concat(out->arena, name, "=", json_string_value(value)));
		bndl__put(out, "; ");
	}
}

/* Whether the text only names a program, or a file and plain arguments, so that any shell will do.
 */
static bool suits_any_shell(const char *text)
{
	size_t first = strcspn(text, " ");

	for (const char *at = text; *at; at++)
		if (!bndl__is_alnum(*at) && !strchr(" /._-", *at))
			return false;
	return !text[first] || memchr(text, '/', first);
}

static const char *command_of(bndl__arena *arena, const bndl__hook_dialect *dialect,
			      const json_t *handler, const char *text)
{
	const char *variable = dialect->project_variable;
	bndl__buffer out = bndl__buffer_new(arena);

	for (const char *found; variable && (found = strstr(text, variable));
	     text = found + strlen(variable))
		bndl__put_format(&out, "%.*sCLAUDE" PROJECT_SUFFIX, (int)(found - text), text);
	bndl__put(&out, text);
	text = bndl__buffer_keep(&out);
	out = bndl__buffer_new(arena);
	put_setting_up(&out, handler);
	if (json_is_string(json_object_get(handler, "bash")) && !suits_any_shell(text)) {
		bndl__put(&out, "bash -c ");
		bndl__put_shell_word(&out, text);
	} else {
		bndl__put(&out, text);
	}
	return bndl__buffer_keep(&out);
}

/* Why the handler would act otherwise in Claude Code's form, or NULL. */
static const char *why_unportable(bndl__arena *arena, const json_t *handler)
{
	static const char *const keys[] = { "failClosed", "loop_limit", "linux", "osx" };
	json_t *variables = json_object_get(handler, "env");
	const char *name;
	json_t *value;

	for (size_t i = 0; i < BNDL__COUNT(keys); i++)
		if ((value = json_object_get(handler, keys[i])) != NULL && !json_is_false(value) &&
		    !json_is_null(value))
			return bndl__concat(arena, "Claude Code has no ", keys[i], "");
	json_object_foreach (variables, name, value)
		if (json_is_string(value) && strchr(json_string_value(value), '$'))
			return bndl__concat(arena, "only its client can expand env.", name, "");
	return NULL;
}

/* NULL unless the handler runs shell text. */
static json_t *read_handler(bndl__arena *arena, const bndl__hook_dialect *dialect,
			    const json_t *handler)
{
	const char *text = shell_text_in(arena, handler);
	json_t *own = json_object_get(handler, dialect->timeout_key);
	double timeout = json_number_value(own ? own : json_object_get(handler, "timeout"));
	json_t *made = text ? json_object() : NULL;

	if (!text)
		return NULL;
	bndl__json_set_string(arena, made, "type", "command");
	bndl__json_set_string(arena, made, "command", command_of(arena, dialect, handler, text));
	if (timeout > 0)
		bndl__json_set(arena, made, "timeout",
			       json_real(dialect->counts_milliseconds ? timeout / 1000 : timeout));
	for (const char *const *key = dialect->keys; key && *key; key++)
		if (json_object_get(handler, *key))
			bndl__json_set(arena, made, *key,
				       json_incref(json_object_get(handler, *key)));
	return made;
}

/* Fills in the group. Returns why that cannot be done, or NULL. */
static const char *read_group(bndl__arena *arena, const bndl__hook_dialect *dialect,
			      const char *event_name, json_t *entry, json_t *group)
{
	bndl__event event = bndl__event_in(dialect, event_name);
	const char *matcher = bndl__json_get_string(arena, entry, "matcher");

	if (event == BNDL__EVENT_COUNT)
		return "Claude Code has no such event";
	if (json_object_get(entry, "commandRegex"))
		return "Claude Code has no commandRegex";
	if (matcher && bndl__is_tool_event(event)) {
		matcher = bndl__matcher_from(arena, dialect, matcher,
					     bndl__equal(dialect->other_events[event], event_name));
		if (!matcher)
			return "its matcher names no tool that Claude Code has";
	}
	if (matcher && bndl__events[event].subject && *matcher && !bndl__equal(matcher, "*"))
		bndl__json_set_string(
			arena, group, "matcher",
			bndl__claude_word(dialect->causes, matcher, bndl__events[event].subject));
	bndl__json_set(arena, group, "hooks", json_array());
	for (size_t i = 0; handler_at(entry, i); i++) {
		const char *why = why_unportable(arena, handler_at(entry, i));
		json_t *handler = why ? NULL : read_handler(arena, dialect, handler_at(entry, i));

		if (!handler)
			return why ? why :
				     "only hooks that run a POSIX shell's text are translated";
		arena->failed |=
			json_array_append_new(json_object_get(group, "hooks"), handler) != 0;
	}
	return NULL;
}

bndl__read_entry bndl__read_hook_entry(bndl__arena *arena, const bndl__hook_dialect *dialect,
				       const char *event, const char *text)
{
	json_t *entry = parse(arena, text);
	json_t *group = json_object();
	bndl__read_entry read = { .problem = read_group(arena, dialect, event, entry, group) };

	if (!read.problem)
		read.group = bndl__json_text(arena, group);
	json_decref(entry);
	json_decref(group);
	return read;
}

const char *bndl__hook_entry_core(bndl__arena *arena, const char *text)
{
	json_t *entry = parse(arena, text);
	const char *core = shell_text_in(arena, handler_at(entry, 0));

	json_decref(entry);
	for (const char *found; core && (found = strstr(core, PROJECT_SUFFIX));) {
		core = found + strlen(PROJECT_SUFFIX);
		core += strspn(core, "}\"/");
	}
	return core ? bndl__trim(arena, core) : NULL;
}
