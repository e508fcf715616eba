#include "render/hook_entries.h"

#include "base/path.h"
#include "base/str.h"
#include "format/shell.h"
#include "format/splice/json_entry.h"
#include "provider/hook_matcher.h"
#include "render/hook_module.h"
#include "render/tree.h"
#include "render/user_scope.h"

#include <string.h>

/* A client's timer overflows at 2^31 milliseconds. */
#define PER_SECOND 1000.0
#define LONGEST_TIMEOUT 2000000.0

typedef struct wiring {
	bndl__writer *writer;
	bndl__arena *scratch;
	const bndl__hook_dialect *dialect;
	const bndl_artifact *artifact;
	const bndl__hook *hook;
	bndl__event event;
	const char *label;
	const char *path;
	bool has_matcher;    /* bundlectl is to apply the hook's own matcher */
	const char *matcher; /* the one that the client gets; or NULL */
} wiring;

static uint64_t rounded_up(double number)
{
	uint64_t whole = (uint64_t)number;

	return whole + ((double)whole < number);
}

/* In the client's unit; 0 if the hook has none. */
static uint64_t timeout_of(const bndl__hook *hook, bool in_milliseconds)
{
	double seconds = hook->timeout < LONGEST_TIMEOUT ? hook->timeout : LONGEST_TIMEOUT;

	return seconds > 0 ? rounded_up(in_milliseconds ? seconds * PER_SECOND : seconds) : 0;
}

static uint64_t seconds_allowed(const wiring *self)
{
	uint64_t seconds = timeout_of(self->hook, false);

	return seconds ? seconds : self->dialect->default_timeout;
}

static bool has_key(const bndl__hook_dialect *dialect, const char *key)
{
	return dialect->keys && bndl__index_of(dialect->keys, key) >= 0;
}

/* Why the client would run the hook more often, or heed it less, than Claude Code; or NULL. */
static const char *obstacle(const wiring *self)
{
	static const char *const conditions[] = { "if", "async", "asyncRewake", NULL };
	bndl__arena *arena = self->writer->arena;

	if (self->event == BNDL__EVENT_COUNT || !self->dialect->events[self->event])
		return bndl__concat(arena, "not wired, as the client has no ", self->hook->event,
				    " event");
	if (self->hook->type)
		return bndl__format(arena,
				    "not wired, as only Claude Code gets a handler of type %s",
				    self->hook->type);
	BNDL__EACH (const bndl__pair, extra, &self->hook->extras) {
		if (bndl__index_of(conditions, extra->name) >= 0 &&
		    !bndl__equal(extra->value, "false") && !has_key(self->dialect, extra->name))
			return bndl__format(arena, "not wired, as the client has no \"%s\"",
					    extra->name);
		if (bndl__equal(extra->name, "shell") && !bndl__equal(extra->value, "\"bash\""))
			return "not wired, as only a POSIX shell's text is translated";
	}
	return NULL;
}

/* Why an entry of ours would turn hooks of the user's off; or NULL. */
static const char *hidden_hooks(const wiring *self)
{
	const bndl__project_facts *facts = self->writer->facts;
	const char *event = self->dialect->events[self->event];
	const char *file = facts->older_hooks ?
				   facts->older_hooks(facts->data, self->writer->provider, event) :
				   NULL;

	return file ? bndl__format(
			      self->writer->arena,
			      "not wired, as that would turn off the %s hooks in %s; move those to %s",
			      event, file, bndl__path_name(self->path)) :
		      NULL;
}

static void lose_keys(const wiring *self, const bndl__list *extras)
{
	BNDL__EACH (const bndl__pair, extra, extras)
		if (!has_key(self->dialect, extra->name) && !bndl__equal(extra->value, "false") &&
		    !bndl__equal(extra->name, "shell") && !bndl__equal(extra->name, "description"))
			bndl__lose(
				self->writer, self->artifact,
				bndl__concat(self->writer->arena, extra->name, " is dropped", ""));
}

/* Works out the matcher, and reports the tools that it names in vain. Returns why the hook cannot
 * be wired, or NULL. */
static const char *translate_matcher(wiring *self)
{
	bndl__arena *arena = self->writer->arena;
	const bndl__matcher matcher = bndl__read_matcher(self->scratch, self->hook->matcher);

	self->has_matcher = bndl__events[self->event].subject && !matcher.matches_all;
	if (!self->has_matcher)
		return NULL;
	if (!matcher.is_understood)
		return "not wired, as its matcher has more than names, groups and wildcards";
	if (!bndl__is_tool_event(self->event)) {
		self->matcher = self->dialect->matches_causes ? self->hook->matcher : NULL;
		return NULL;
	}

	const bndl__tool_matcher made = bndl__matcher_for(self->scratch, self->dialect, &matcher);
	const char *lacking = bndl__join(self->scratch, &made.lacking, ", ");

	self->matcher = made.expression;
	if (!made.expression)
		return bndl__concat(arena, "not wired, as the client has no hook for ", lacking,
				    "");
	if (*lacking)
		bndl__lose_hook(self->writer, self->artifact,
				bndl__concat(arena, "the client has no hook for ", lacking, ""));
	return NULL;
}

/* A client that fills in variables would break the quotes, so no name may follow a dollar sign. */
static void put_word(bndl__buffer *out, const wiring *self, const char *word)
{
	bndl__put_char(out, '\'');
	for (; *word; word++) {
		bndl__put_char(out, *word);
		if (*word == '\'')
			bndl__put(out, "\\''");
		else if (*word == '$' && self->dialect->fills_variables)
			bndl__put(out, "''");
	}
	bndl__put_char(out, '\'');
}

/* The hook as shell text. Of a program with "args", each word is quoted, but for the project's
 * variable, which Claude Code would fill in. */
static const char *shell_text_of(bndl__arena *arena, const bndl__hook *hook)
{
	static const char variable[] = "${CLAUDE_PROJECT_DIR}";
	bndl__buffer out = bndl__buffer_new(arena);
	bndl__list words = { 0 };

	if (!hook->has_args)
		return hook->command;
	bndl__list_add(arena, &words, hook->command);
	bndl__list_extend(arena, &words, &hook->args);
	BNDL__EACH (const char, word, &words) {
		bndl__put(&out, word_index ? " \"" : "\"");
		for (const char *found; (found = strstr(word, variable));
		     word = found + strlen(variable)) {
			bndl__put_double_quoted(
				&out, bndl__copy_bytes(arena, word, (size_t)(found - word)));
			bndl__put(&out, variable);
		}
		bndl__put_double_quoted(&out, word);
		bndl__put_char(&out, '"');
	}
	return bndl__buffer_keep(&out);
}

static bool is_guard(const wiring *self)
{
	return bndl__events[self->event].objection == BNDL__REFUSES;
}

/* Claude Code runs a hook in the project, and names that in a variable. Other clients may start in
 * a folder below it, from where the shell climbs. */
static void put_way_to_project(bndl__buffer *out, const wiring *self)
{
	const bndl_bundle *bundle = self->artifact->bundle;

	if (bndl__user_scope_of(self->writer)) {
		/* Any folder may be the project then, so the client's word is taken for it. */
		if (!self->dialect->fills_variables)
			bndl__put(out, "cd \"${CLAUDE_PROJECT_DIR:-.}\"; "
				       "export CLAUDE_PROJECT_DIR=\"$PWD\"; ");
	} else if (!self->dialect->starts_in_project) {
		bndl__put(out, "until [ -e ");
		bndl__put_shell_word(out, bundle->tree.count ?
						  bndl__tree_folder(self->scratch, bundle) :
						  self->path);
		bndl__put_format(
			out,
			" ]; do [ \"$PWD\" != / ] && cd -P .. || { echo 'A hook cannot find "
			"its project; run bundlectl use there.' >&2; exit %d; }; done; "
			"export CLAUDE_PROJECT_DIR=\"$PWD\"; ",
			is_guard(self) ? 2 : 1);
	}
	/* A Claude Code that the hook starts must not take itself for this client. */
	if (self->dialect->runs_claude_hooks)
		bndl__put_format(out, "unset %s; ", self->dialect->project_variable);
}

/* What happens without a bundlectl that translates. */
static void put_fallback(bndl__buffer *out, const wiring *self)
{
	bool blocks = is_guard(self) &&
		      (self->artifact->safety_critical || self->artifact->bundle->safety_critical);
	const char *name =
		bndl__path_join(self->scratch, self->artifact->owner->id, self->artifact->name);

	bndl__put(out, "echo ");
	put_word(out, self,
		 bndl__format(self->scratch, "%s %s %s: install bundlectl 1.1 or later.",
			      blocks ? "Blocked, since the guard" : "The hook", name,
			      blocks ? "cannot run" : "runs untranslated"));
	bndl__put(out, blocks ? " >&2; exit 2" : " >&2; exec sh -c \"$1\"");
}

/* The fallback runs if bundlectl is missing (status 126 or 127) or is release 1.0.0, which has no
 * such command (2). With --wired, a newer one never exits with those, so its version need not be
 * asked first. */
static const char *command_of(const wiring *self)
{
	const bndl__hook *hook = self->hook;
	bndl__buffer out = bndl__buffer_new(self->writer->arena);

	bndl__put(&out, "set -- ");
	put_word(&out, self, shell_text_of(self->scratch, hook));
	bndl__put(&out, "; ");
	put_way_to_project(&out, self);
	bndl__put_format(&out, "bundlectl hook %s %s --wired", self->dialect->provider,
			 hook->event);
	if (self->has_matcher) {
		bndl__put(&out, " --matcher=");
		put_word(&out, self, hook->matcher);
	}
	if (bndl__is_tool_event(self->event))
		bndl__put_format(&out, " --timeout=%zu", (size_t)seconds_allowed(self));
	bndl__put(&out, " -- \"$1\" 3>&2 2>/dev/null; "
			"case $? in 0) exit 0;; 1) exit 1;; 2|126|127) ;; *) exit 2;; esac; ");
	put_fallback(&out, self);
	bndl__put_format(&out, " # %s", self->label);
	return bndl__buffer_keep(&out);
}

static void write_handler(bndl__json_writer *json, const bndl__hook_dialect *dialect,
			  const bndl__hook *hook, const char *matcher)
{
	uint64_t timeout = timeout_of(hook, dialect->counts_milliseconds);

	bndl__json_open_object(json, NULL);
	bndl__json_string(json, "type", "command");
	bndl__json_string(json, "matcher", matcher);
	bndl__json_string(json, "command", hook->command);
	if (timeout)
		bndl__json_number(json, dialect->timeout_key, timeout);
	BNDL__EACH (const bndl__pair, extra, &hook->extras) {
		if (has_key(dialect, extra->name)) {
			bndl__json_begin_value(json, extra->name);
			bndl__put(json->out, extra->value);
		}
	}
	bndl__json_close_object(json);
}

static void write_entry(bndl__json_writer *json, const bndl__hook_dialect *dialect,
			const bndl__list *hooks, const char *matcher)
{
	if (dialect->shape == BNDL__HOOK_LIST && hooks->count == 1) {
		write_handler(json, dialect, hooks->items[0], matcher);
		return;
	}
	bndl__json_open_object(json, NULL);
	bndl__json_string(json, "matcher", matcher);
	bndl__json_open_array(json, "hooks");
	BNDL__EACH (const bndl__hook, hook, hooks)
		write_handler(json, dialect, hook, NULL);
	bndl__json_close_array(json);
	bndl__json_close_object(json);
}

void bndl__write_plain_entry(bndl__json_writer *json, const bndl__hook_dialect *dialect,
			     const bndl__list *hooks)
{
	const bndl__hook *first = bndl__list_at(hooks, 0);

	if (!first)
		return;

	bndl__event event = bndl__event_named(first->event);
	const bndl__matcher matcher = bndl__read_matcher(json->out->arena, first->matcher);
	bool names_tools =
		event != BNDL__EVENT_COUNT && bndl__is_tool_event(event) && !matcher.matches_all;

	write_entry(json, dialect, hooks,
		    names_tools ?
			    bndl__matcher_for(json->out->arena, dialect, &matcher).expression :
			    first->matcher);
}

static void put_json(const wiring *self, const char *command)
{
	bndl__json_writer json = { .out = &self->writer->head };
	bndl__hook handler = *self->hook;
	bool is_whole_file = self->dialect->folder != NULL;

	handler.command = command;
	if (is_whole_file) {
		bndl__json_open_object(&json, NULL);
		bndl__json_number(&json, "version", 1);
		bndl__json_open_object(&json, "hooks");
		bndl__json_open_array(&json, self->dialect->events[self->event]);
	}
	write_entry(&json, self->dialect, BNDL__LIST_OF_ONE(&handler), self->matcher);
	if (is_whole_file) {
		bndl__json_close_array(&json);
		bndl__json_close_object(&json);
		bndl__json_close_object(&json);
	}
}

/* A label is "bundlelife:<bundle>:<hook>", and its parts are fit for a file's name. */
static const char *path_of(bndl__arena *arena, const bndl__hook_dialect *dialect, const char *label)
{
	const char *id =
		bndl__starts_with(label, BNDL__ITEM_LABEL) ? label + strlen(BNDL__ITEM_LABEL) : "";
	const char *colon = strchr(id, ':');

	if (!dialect->folder)
		return dialect->settings.file;
	return bndl__format(arena, "%s/" BNDL__HOOK_FILE_PREFIX "%.*s.%s%s", dialect->folder,
			    (int)strcspn(id, ":"), id, colon ? colon + 1 : "", dialect->suffix);
}

bool bndl__wire_in_dialect(bndl__writer *writer, const bndl_artifact *artifact,
			   const bndl__hook *handler, const char *label, const char *own_command)
{
	bndl__arena *arena = writer->arena;
	const bndl__hook_dialect *dialect = bndl__hook_dialect_of(writer->provider);
	wiring self = { writer,  writer->scratch,
			dialect, artifact,
			handler, bndl__event_named(handler->event),
			label,   path_of(arena, dialect, label) };
	const char *reason = obstacle(&self);

	if (reason || (reason = hidden_hooks(&self)) != NULL ||
	    (reason = translate_matcher(&self)) != NULL) {
		bndl__lose_hook(writer, artifact, reason);
		return false;
	}
	lose_keys(&self, &handler->extras);
	lose_keys(&self, &handler->group_extras);

	bndl__output output = {
		.path = self.path,
		.artifact = artifact,
		.source = artifact->file->path,
		.command_line = own_command,
	};

	if (dialect->shape == BNDL__HOOK_MODULE)
		bndl__put_hook_module(&writer->head, self.event, command_of(&self), self.matcher,
				      seconds_allowed(&self));
	else
		put_json(&self, command_of(&self));
	if (!dialect->folder)
		output.entry =
			(bndl__entry_key){ BNDL__JSON_ITEM,
					   bndl__pointer_to(arena, dialect->settings.container,
							    dialect->events[self.event]),
					   label };
	output.content.text = bndl__take_head(writer);
	bndl__emit(writer, &output);
	return true;
}

void bndl__finish_hook_file(bndl__writer *writer)
{
	const bndl__hook_dialect *dialect = bndl__hook_dialect_of(writer->provider);

	if (dialect->needs_version && !dialect->folder)
		bndl__emit(writer, &(bndl__output){ .path = dialect->settings.file,
						    .entry = { BNDL__JSON_MEMBER, "", "version" },
						    .part = BNDL__PART_TREE,
						    .content = { .text = "1" } });
}
