#include "render/hooks.h"

#include "base/path.h"
#include "base/str.h"
#include "format/mentions.h"
#include "format/shell.h"
#include "format/splice/json_entry.h"
#include "render/hook_entries.h"
#include "render/launch.h"
#include "render/tool_names.h"
#include "render/tree.h"
#include "render/user_scope.h"

#include <string.h>

#define STATUS_KEY "statusMessage"
#define RUN_ARGUMENTS "exec \"$@\""
#define LONGEST_TIMEOUT 1e9

enum { PER_SECOND = 1000 };

/* As it is written between double quotes. */
static const char *escaped(bndl__arena *arena, const char *text)
{
	bndl__buffer out = bndl__buffer_new(arena);

	bndl__put_double_quoted(&out, text);
	return bndl__buffer_keep(&out);
}

/* The path in the bundle that a word names, or NULL. */
static const char *bundled_path(const char *word)
{
	return bndl__starts_with(word, "./") ? word + 2 : NULL;
}

const char *bndl__hook_command(bndl__arena *arena, const bndl__hook *hook, const char *root)
{
	bndl__buffer line = bndl__buffer_new(arena);

	if (!hook->run.count)
		return hook->command;
	BNDL__EACH (const char, word, &hook->run) {
		const char *path = bundled_path(word);

		bndl__put(&line, word_index ? " " : "");
		if (path)
			bndl__put_format(&line, "\"%s/%s\"", root, escaped(arena, path));
		else
			bndl__put_shell_word(&line, word);
	}
	return bndl__buffer_keep(&line);
}

/* To the millisecond, and not with %g, whose decimal point is the host's locale's. */
static void write_timeout(bndl__json_writer *json, double seconds)
{
	uint64_t total = (uint64_t)((seconds < LONGEST_TIMEOUT ? seconds : LONGEST_TIMEOUT) *
					    (double)PER_SECOND +
				    0.5);
	uint64_t fraction = total ? total % PER_SECOND : 1;

	bndl__json_number(json, "timeout", total / PER_SECOND);
	bndl__put(json->out, fraction ? "." : "");
	for (uint64_t unit = PER_SECOND / 10; fraction && unit; fraction %= unit, unit /= 10)
		bndl__put_char(json->out, (char)('0' + fraction / unit));
}

static void write_extras(bndl__json_writer *json, const bndl__list *extras)
{
	BNDL__EACH (const bndl__pair, extra, extras) {
		bndl__json_begin_value(json, extra->name);
		bndl__put(json->out, extra->value);
	}
}

void bndl__open_hook_group(bndl__json_writer *json, const bndl__hook *hook)
{
	bndl__json_open_object(json, NULL);
	bndl__json_string(json, "matcher", hook->matcher);
	write_extras(json, &hook->group_extras);
	bndl__json_open_array(json, "hooks");
}

void bndl__write_hook(bndl__json_writer *json, const bndl__hook *hook, const char *command)
{
	bndl__json_open_object(json, NULL);
	bndl__json_string(json, "type", hook->type ? hook->type : "command");
	bndl__json_string(json, "command", command);
	if (hook->has_args)
		bndl__json_strings(json, "args", &hook->args);
	if (hook->timeout > 0)
		write_timeout(json, hook->timeout);
	write_extras(json, &hook->extras);
	bndl__json_close_object(json);
}

void bndl__close_hook_group(bndl__json_writer *json)
{
	bndl__json_close_array(json);
	bndl__json_close_object(json);
}

/* The first of the bundle's files that the hook names, or NULL. */
static const char *script_of(const bndl__hook *hook)
{
	BNDL__EACH (const char, word, &hook->run)
		if (bundled_path(word))
			return bundled_path(word);
	return NULL;
}

/* All the text of the hook's handler, a piece on each line. */
static const char *words_of(bndl__arena *arena, const bndl__hook *hook)
{
	bndl__list words = { 0 };

	bndl__list_extend(arena, &words, &hook->run);
	bndl__list_add(arena, &words, hook->command);
	bndl__list_extend(arena, &words, &hook->args);
	BNDL__EACH (const bndl__pair, extra, &hook->extras)
		bndl__list_add(arena, &words, extra->value);
	return bndl__join(arena, &words, "\n");
}

static bool needs_bundle(bndl__writer *writer, const bndl__hook *hook)
{
	return script_of(hook) ||
	       bndl__names_bundle_folder(writer, words_of(writer->scratch, hook));
}

static bool is_powershell(const bndl__hook *hook)
{
	const bndl__pair *shell = bndl__pair_find(&hook->extras, "shell");

	return shell && bndl__equal(shell->value, "\"powershell\"");
}

/* Puts a shell in front of a program that runs without one. The script ends by running "$@". */
static void wrap_in_shell(bndl__arena *arena, bndl__hook *handler, const char *script)
{
	bndl__list args = bndl__list_of(
		arena, (const char *const[]){ "-c", script, "sh", handler->command, NULL });

	bndl__list_extend(arena, &args, &handler->args);
	handler->command = "sh";
	handler->args = args;
}

void bndl__stand_down(bndl__arena *arena, bndl__hook *handler, const bndl__list *clients)
{
	if (!clients->count || !handler->command || is_powershell(handler))
		return;

	bndl__buffer text = bndl__buffer_new(arena);

	bndl__put(&text, BNDL__STAND_DOWN_START);
	BNDL__EACH (const bndl__hook_dialect, client, clients)
		bndl__put_format(&text, "$%s", client->project_variable);
	bndl__put(&text, BNDL__STAND_DOWN_END);
	bndl__put(&text, handler->has_args ? RUN_ARGUMENTS : handler->command);
	if (handler->has_args)
		wrap_in_shell(arena, handler, bndl__buffer_keep(&text));
	else
		handler->command = bndl__buffer_keep(&text);
}

static bool waits_to_be_enabled(bndl__arena *arena, const bndl_artifact *artifact,
				const bndl__list *enabled)
{
	return artifact->hook->opt_in &&
	       !(enabled &&
		 bndl__list_has_string(
			 enabled, bndl__path_join(arena, artifact->owner->id, artifact->name)));
}

static bool is_set(const bndl__hook *hook, const char *key)
{
	const bndl__pair *extra = bndl__pair_find(&hook->extras, key);

	return extra && !bndl__equal(extra->value, "false");
}

bool bndl__is_active_guard(bndl__arena *arena, const bndl_artifact *artifact,
			   const bndl__list *enabled)
{
	const bndl__hook *hook = artifact->hook;
	bndl__event event = hook ? bndl__event_named(hook->event) : BNDL__EVENT_COUNT;

	return event != BNDL__EVENT_COUNT && bndl__events[event].objection == BNDL__REFUSES &&
	       !is_set(hook, "async") && !is_set(hook, "asyncRewake") &&
	       hook->route != BNDL__PLUGIN_ONLY && !waits_to_be_enabled(arena, artifact, enabled);
}

void bndl__lose_hook(bndl__writer *writer, const bndl_artifact *artifact, const char *what)
{
	if (bndl__is_active_guard(writer->scratch, artifact, writer->facts->enabled_hooks))
		bndl__weaken(writer, artifact, what);
	else
		bndl__lose(writer, artifact, what);
}

/* Why the hook is not wired, or NULL. */
static const char *obstacle(bndl__writer *writer, const bndl_artifact *artifact)
{
	if (!bndl__hook_dialect_of(writer->provider))
		return "not deployed, as the provider has no hooks";
	if (artifact->hook->route == BNDL__PLUGIN_ONLY)
		return "not wired, being for the plugin only";
	if (waits_to_be_enabled(writer->scratch, artifact, writer->facts->enabled_hooks))
		return "not wired, being opt-in and not in bundlelife.enableHooks";
	if (is_powershell(artifact->hook) && needs_bundle(writer, artifact->hook))
		return "not wired, as only a POSIX shell can be told the bundle's folder";
	return NULL;
}

/* For each event, the bndl__mentions of the bundle's hooks. Those that are not enabled count, so
 * that enabling one does not change how another is known. */
static bndl__map index_hooks(bndl__arena *arena, const bndl_bundle *bundle)
{
	bndl__map by_event = { 0 };

	BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts) {
		const bndl__hook *hook = artifact->hook;

		if (!hook || hook->route == BNDL__PLUGIN_ONLY)
			continue;

		bndl__mentions *index =
			bndl__map_obtain(arena, &by_event, hook->event, sizeof(*index));

		if (index)
			bndl__mentions_add(arena, index, words_of(arena, hook), hook);
	}
	return by_event;
}

/* Whether the hook's script tells it from all others of its event. */
static bool identifies(bndl__arena *arena, const bndl__map *by_event, const bndl__hook *hook,
		       const char *script)
{
	const bndl__mentions *index = bndl__map_get(by_event, hook->event);

	return index && !bndl__mentions_find(arena, index, script, 1) &&
	       !strstr(words_of(arena, hook), BNDL__ITEM_LABEL);
}

/* A catalog's ids may hold anything, and a label must stay one word. */
static void put_label_part(bndl__buffer *out, const char *id)
{
	for (; *id; id++)
		if (bndl__is_alnum(*id) || strchr("._-", *id))
			bndl__put_char(out, *id);
		else
			bndl__put_format(out, "_%02X", (unsigned char)*id);
}

static const char *label_of(bndl__arena *arena, const bndl_artifact *artifact)
{
	bndl__buffer label = bndl__buffer_new(arena);

	bndl__put(&label, BNDL__ITEM_LABEL);
	put_label_part(&label, artifact->owner->id);
	bndl__put_char(&label, ':');
	put_label_part(&label, artifact->name);
	return bndl__buffer_keep(&label);
}

/* A comment ends the last line of the text, unless that might be part of something else. */
static const char *with_label(bndl__arena *arena, const char *command, const char *label)
{
	if (strchr(command, '\n') || bndl__ends_with(command, "\\"))
		return bndl__format(arena, "# %s\n%s", label, command);
	return bndl__concat(arena, command, " # ", label);
}

/* Labels a handler that has no shell text. Claude Code drops unknown keys when it saves its
 * settings, so the label goes into the message that every type of handler has. */
static void label_status(bndl__arena *arena, bndl__hook *handler, const char *label)
{
	const bndl__pair *own = bndl__pair_find(&handler->extras, STATUS_KEY);
	size_t length = own && *own->value == '"' ? strlen(own->value) : 0;
	bndl__list extras = { 0 };

	BNDL__EACH (const bndl__pair, extra, &handler->extras)
		bndl__list_add(arena, &extras, extra == own ? NULL : extra);
	bndl__pair_add(
		arena, &extras, STATUS_KEY,
		length ? bndl__format(arena, "%.*s (%s)\"", (int)length - 1, own->value, label) :
			 bndl__concat(arena, "\"", label, "\""));
	handler->extras = extras;
}

/* Resolves the bundle's folders in the handler. A program that runs without a shell gets one in
 * front of it, which only sets the variables. */
static void resolve_folders(bndl__writer *writer, bndl__hook *handler)
{
	bndl__arena *scratch = writer->scratch;
	const bndl__user_scope *user = bndl__user_scope_of(writer);
	const char *project =
		user ? bndl__concat(scratch, user->home, "/", "") : "${CLAUDE_PROJECT_DIR}/";
	const bndl__bundle_index *index = bndl__index_bundle(writer);
	const bndl__hook source = *handler;

	handler->extras = (bndl__list){ 0 };
	BNDL__EACH (const bndl__pair, extra, &source.extras)
		bndl__pair_add(
			scratch, &handler->extras, extra->name,
			bndl__replace_folders(scratch, index,
					      bndl__rename_tools(scratch, writer->rendering->bundle,
								 extra->value),
					      user ? "~/" : ""));
	if (!source.command)
		return;
	if (!source.has_args) {
		handler->command = bndl__hook_in_project(writer, source.command);
		return;
	}
	handler->command = bndl__replace_folders(scratch, index, source.command, project);
	handler->args = (bndl__list){ 0 };
	BNDL__EACH (const char, word, &source.args)
		bndl__list_add(scratch, &handler->args,
			       bndl__replace_folders(scratch, index, word, project));
	wrap_in_shell(scratch, handler, bndl__hook_in_project(writer, RUN_ARGUMENTS));
}

/* The hook's own command, as shell text. A plan shows this, and not the text that we put around it.
 */
static const char *own_command(bndl__writer *writer, const bndl__hook *hook, const char *folder)
{
	bndl__arena *arena = writer->arena;

	if (hook->run.count)
		return bndl__hook_command(
			arena, hook,
			bndl__path_join(arena, bndl__hook_root(writer), escaped(arena, folder)));
	return hook->has_args ? bndl__command_line(arena, hook->command, &hook->args) :
				hook->command;
}

/* The hook as it is written in the project's settings, apart from its label. */
static bndl__hook handler_of(bndl__writer *writer, const bndl_artifact *artifact,
			     const char *folder)
{
	bndl__arena *arena = writer->arena;
	bndl__hook handler = *artifact->hook;
	bool uses_tree = needs_bundle(writer, &handler);

	handler.matcher = bndl__rename_tools(arena, artifact->bundle, handler.matcher);
	if (handler.run.count) {
		handler.command = own_command(writer, &handler, folder);
		if (uses_tree)
			handler.command = bndl__hook_in_project(writer, handler.command);
	} else if (uses_tree ||
		   (artifact->owner->origin == BNDL_ORIGIN_PLUGIN && !is_powershell(&handler))) {
		resolve_folders(writer, &handler);
	}
	return handler;
}

static void wire_for_claude(bndl__writer *writer, const bndl_artifact *artifact, const char *folder,
			    const bndl__map *by_event)
{
	bndl__arena *arena = writer->arena;
	const bndl__settings *settings = &BNDL__CLAUDE_HOOKS->settings;
	bndl__hook handler = handler_of(writer, artifact, folder);
	const char *script = script_of(&handler);
	const char *name = label_of(arena, artifact);
	bndl__json_writer json = { .out = &writer->head };

	bndl__stand_down(arena, &handler, &writer->rendering->hook_readers);
	if (script && identifies(writer->scratch, by_event, artifact->hook, script))
		name = escaped(arena, bndl__path_join(arena, folder, script));
	else if (handler.run.count)
		handler.command = bndl__concat(arena, handler.command, " # ", name);
	else if (handler.command && !handler.has_args)
		handler.command = with_label(arena, handler.command, name);
	else
		label_status(writer->scratch, &handler, name);
	bndl__open_hook_group(&json, &handler);
	bndl__write_hook(&json, &handler, handler.command);
	bndl__close_hook_group(&json);

	const bndl__output output = {
		.path = bndl__settings_file(writer, settings),
		.entry = { BNDL__JSON_ITEM,
			   bndl__path_join(arena, settings->container, handler.event), name },
		.artifact = artifact,
		.source = artifact->file->path,
		.content = { .text = bndl__take_head(writer) },
		.command_line = own_command(writer, artifact->hook, folder),
	};

	bndl__emit(writer, &output);
}

static bool wire_for_other(bndl__writer *writer, const bndl_artifact *artifact, const char *folder)
{
	const bndl__hook handler = handler_of(writer, artifact, folder);

	return bndl__wire_in_dialect(writer, artifact, &handler, label_of(writer->arena, artifact),
				     own_command(writer, artifact->hook, folder));
}

/* A slip in the setting would otherwise leave a hook off without a word. */
static void check_enabled(bndl__writer *writer)
{
	const bndl_bundle *bundle = writer->rendering->bundle;
	bndl__list ids = { 0 };

	BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts)
		if (artifact->kind == BNDL_KIND_HOOK)
			bndl__list_add(writer->scratch, &ids, artifact->name);
	BNDL__EACH (const char, enabled, writer->facts->enabled_hooks) {
		const char *id = bndl__path_below(bundle->identity.id, enabled);

		if (id && !bndl__list_has_string(&ids, id))
			bndl__warn(writer->report, "unknown-hook", NULL,
				   "bundlelife.enableHooks lists \"%s\", which is no hook", enabled)
				->hint = ids.count ? bndl__choice_hint(writer->arena, &ids, id) :
						     "take it off the list";
	}
}

/* Whether this is the bundle's first rendering for a provider that has hooks. */
static bool is_first_with_hooks(const bndl__writer *writer)
{
	BNDL__EACH (const bndl__rendering, each, writer->renderings)
		if (each->bundle == writer->rendering->bundle &&
		    bndl__hook_dialect_of(each->provider))
			return each == writer->rendering;
	return false;
}

void bndl__render_hooks(bndl__writer *writer)
{
	bool is_claude = writer->provider == BNDL__CLAUDE;
	const char *folder = NULL;
	bndl__map by_event = { 0 };

	BNDL__EACH (const bndl_artifact, artifact, &writer->rendering->artifacts) {
		if (artifact->kind != BNDL_KIND_HOOK)
			continue;

		const char *reason = obstacle(writer, artifact);

		if (reason) {
			bndl__lose_hook(writer, artifact, reason);
			continue;
		}
		if (!folder)
			folder = bndl__tree_folder(writer->scratch, artifact->bundle);
		if (is_claude && !by_event.count)
			by_event = index_hooks(writer->scratch, artifact->bundle);
		if (is_claude)
			wire_for_claude(writer, artifact, folder, &by_event);
		if (is_claude || wire_for_other(writer, artifact, folder))
			writer->rendering->hooks_need_tree = true;
	}
	if (writer->rendering->hooks_need_tree)
		bndl__finish_hook_file(writer);
	if (writer->facts->enabled_hooks && writer->facts->enabled_hooks->count &&
	    is_first_with_hooks(writer))
		check_enabled(writer);
}
