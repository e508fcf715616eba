#include "render/plugin_hooks.h"

#include "base/str.h"
#include "format/shell.h"
#include "render/hooks.h"
#include "render/rewrite.h"

#include <string.h>

bool bndl__is_plugin_hook(const bndl__hook *hook)
{
	return !hook->opt_in && hook->route != BNDL__COPY_ONLY;
}

const char *bndl__home_as_plugin_root(bndl__writer *writer, const char *text, bool is_shell)
{
	if (!text || !writer->rendering->bundle->top_folders.count)
		return text;

	const bndl__bundle_index *index = bndl__index_bundle(writer);
	bndl__reference_scan scan = { .text = text, .length = strlen(text) };
	bndl__shell_reader shell = { .text = text };
	bndl__buffer out = bndl__buffer_new(writer->scratch);
	size_t done = 0;

	for (bndl__folder_reference found;
	     bndl__next_folder_reference(writer->scratch, index, &scan, &found);) {
		const char *variable = text + found.start + strspn(text + found.start, "${");
		bool needs_quotes = is_shell && !bndl__shell_quote_at(&shell, found.start);

		if (bndl__starts_with(variable, "CLAUDE_PLUGIN_"))
			continue;
		bndl__put_bytes(&out, text + done, found.start - done);
		bndl__put(&out, needs_quotes ? "\"" BNDL__PLUGIN_ROOT "\"" : BNDL__PLUGIN_ROOT);
		done = found.end;
	}
	bndl__put(&out, text + done);
	return bndl__buffer_keep(&out);
}

bndl__list bndl__words_in_plugin(bndl__writer *writer, const bndl__list *words)
{
	bndl__list changed = { 0 };

	BNDL__EACH (const char, word, words)
		bndl__list_add(writer->scratch, &changed,
			       bndl__home_as_plugin_root(writer, word, false));
	return changed;
}

static bool share_a_group(const bndl__hook *one, const bndl__hook *other)
{
	BNDL__EACH (const bndl__pair, extra, &one->group_extras) {
		const bndl__pair *same = bndl__pair_find(&other->group_extras, extra->name);

		if (!same || !bndl__equal(same->value, extra->value))
			return false;
	}
	return one->group_extras.count == other->group_extras.count &&
	       bndl__equal(one->matcher, other->matcher);
}

static void write_hook(bndl__writer *writer, bndl__json_writer *json, const bndl__hook *declared)
{
	bndl__hook hook = *declared;

	hook.command = bndl__home_as_plugin_root(writer, hook.command, !hook.has_args);
	hook.args = bndl__words_in_plugin(writer, &hook.args);
	bndl__write_hook(json, &hook,
			 bndl__hook_command(writer->scratch, &hook, BNDL__PLUGIN_ROOT));
}

/* Writes the hooks of one event. Neighbours with one matcher are a group. */
static void write_event(bndl__writer *writer, bndl__json_writer *json, const bndl__list *wired,
			const char *event)
{
	const bndl__hook *last = NULL;

	bndl__json_open_array(json, event);
	BNDL__EACH (const bndl__hook, hook, wired) {
		if (!bndl__equal(hook->event, event))
			continue;

		bool starts_group = !last || !share_a_group(last, hook);

		if (last && starts_group)
			bndl__close_hook_group(json);
		if (starts_group)
			bndl__open_hook_group(json, hook);
		write_hook(writer, json, hook);
		last = hook;
	}
	bndl__close_hook_group(json);
	bndl__json_close_array(json);
}

void bndl__put_plugin_hooks(bndl__writer *writer, const bndl__list *declared)
{
	bndl__json_writer json = { .out = &writer->head };
	bndl__list wired = { 0 };
	bndl__map events = { 0 };

	BNDL__EACH (const bndl_artifact, artifact, declared) {
		if (bndl__is_plugin_hook(artifact->hook))
			bndl__list_add(writer->scratch, &wired, artifact->hook);
		else
			bndl__lose(writer, artifact,
				   artifact->hook->opt_in ?
					   "not wired, being opt-in" :
					   "not wired, being for file copies only");
	}
	bndl__json_open_object(&json, NULL);
	bndl__json_open_object(&json, "hooks");
	BNDL__EACH (const bndl__hook, hook, &wired)
		if (!bndl__map_claim(writer->scratch, &events, hook->event, hook))
			write_event(writer, &json, &wired, hook->event);
	bndl__json_close_object(&json);
	bndl__json_close_object(&json);
}

/* What a hook runs and when, as a key. */
static const char *wiring_key(bndl__arena *arena, const char *event, const char *matcher,
			      const char *command)
{
	return bndl__format(arena, "%s\n%s\n%s", event, matcher ? matcher : "", command);
}

/* Maps the key of each command in the file to its handler. */
static bndl__map index_handlers(bndl__arena *arena, json_t *events)
{
	bndl__map handlers = { 0 };
	const char *event;
	json_t *groups;

	json_object_foreach (events, event, groups) {
		for (size_t i = 0; i < json_array_size(groups); i++) {
			const json_t *group = json_array_get(groups, i);
			const char *matcher = bndl__json_peek_string(group, "matcher");
			const json_t *handler;

			for (size_t j = 0;
			     (handler = json_array_get(json_object_get(group, "hooks"), j)); j++) {
				const char *command =
					bndl__json_get_string(arena, handler, "command");

				if (command)
					bndl__map_put(arena, &handlers,
						      wiring_key(arena, event, matcher, command),
						      handler);
			}
		}
	}
	return handlers;
}

static bool times_out_alike(const json_t *handler, const bndl__hook *hook)
{
	static const double millisecond = 0.001; /* as exactly as it is written */
	double difference = json_number_value(json_object_get(handler, "timeout")) - hook->timeout;

	return difference < millisecond && difference > -millisecond;
}

void bndl__compare_plugin_hooks(bndl__json_file *file, const bndl_bundle *bundle)
{
	bndl__arena *arena = &file->report->arena;
	bndl__map handlers = index_handlers(arena, json_object_get(file->root, "hooks"));

	BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts) {
		if (artifact->kind != BNDL_KIND_HOOK || !artifact->hook->run.count)
			continue;

		const bndl__hook *hook = artifact->hook;
		const bndl__json_path *at = BNDL__MEMBER(BNDL__MEMBER(NULL, "hooks"), hook->event);
		const char *command = bndl__hook_command(arena, hook, BNDL__PLUGIN_ROOT);
		const json_t *handler = bndl__map_get(
			&handlers, wiring_key(arena, hook->event, hook->matcher, command));

		if (bndl__is_plugin_hook(hook) && !(handler && times_out_alike(handler, hook)))
			bndl__json_finding(file, at, BNDL_SEVERITY_NOTE, "plugin-hook-changed",
					   "the hook %s is not yet wired as its policy says",
					   artifact->name);
		else if (!bndl__is_plugin_hook(hook) && handler)
			bndl__json_finding(
				file, at, BNDL_SEVERITY_WARNING, "plugin-hook-opt-in",
				"the %s hook %s is wired here, where it runs for every user",
				hook->opt_in ? "opt-in" : "copy-only", artifact->name)
				->hint =
				"building the plugin takes it out; add --force after an edit by hand";
	}
}
