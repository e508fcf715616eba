#include "ops/import/hooks.h"

#include "base/limits.h"
#include "base/str.h"
#include "format/json/rewrite.h"
#include "provider/hook_matcher.h"
#include "provider/hook_reader.h"
#include "render/imported_hooks.h"
#include "source/plugin_hooks.h"

#include <string.h>

/* A hook that goes into the bundle, and the providers that have an entry for it. */
typedef struct known_hook {
	const bndl_artifact *artifact;
	bndl__provider_set providers;
	bool is_claudes;
} known_hook;

void bndl__put_hooks_file(bndl__buffer *out, const bndl__import_items *groups)
{
	bndl__json_writer json = { .out = out };
	bndl__map written = { 0 };

	bndl__json_open_object(&json, NULL);
	bndl__json_open_object(&json, "hooks");
	BNDL__FOR (first, groups) {
		if (bndl__map_claim(out->arena, &written, first->event, first))
			continue;
		bndl__json_open_array(&json, first->event);
		BNDL__FOR (item, groups)
			if (bndl__equal(item->event, first->event))
				bndl__json_rewrite(&json, NULL, item->hook_group);
		bndl__json_close_array(&json);
	}
	bndl__json_close_object(&json);
	bndl__json_close_object(&json);
}

/* Says that the item's entry stands for those hooks. */
static void make_record(bndl__arena *arena, bndl__import_item *item, const bndl__list *hooks)
{
	const bndl__unowned *found = item->found;
	const bndl__digest digest =
		bndl__hook_group_digest(arena, bndl__hook_dialect_of(found->provider), hooks);

	item->group_size = hooks->count;
	item->group = (bndl__output_record){
		.path = found->path,
		.entry = found->entry,
		.providers = found->providers,
		.imported = true,
		.stands_for = bndl__clone(arena, &digest, sizeof(digest)),
	};
}

static void translate(bndl__arena *arena, bndl__import_item *item)
{
	const bndl__unowned *found = item->found;
	const bndl__hook_dialect *dialect = bndl__hook_dialect_of(found->provider);
	const bndl__read_entry read =
		bndl__read_hook_entry(arena, dialect, found->name, found->value);

	item->why_left = read.problem;
	item->hook_group = read.group;
	if (!read.problem)
		item->event = bndl__events[bndl__event_in(dialect, found->name)].name;
}

void bndl__read_hook_item(bndl_report *report, bndl__import_item *item)
{
	bndl__arena *arena = &report->arena;
	bndl__buffer text = bndl__buffer_new(arena);
	bndl__json_file source = { 0 };

	item->event = item->found->name;
	item->hook_group = item->found->value;
	if (item->found->provider != BNDL__CLAUDE)
		translate(arena, item);
	if (item->why_left)
		return;
	bndl__put_hooks_file(&text, &(bndl__import_items){ *BNDL__LIST_OF_ONE(item) });
	if (bndl__json_parse(&source, report, item->found->path, text.data, text.length,
			     BNDL__MAX_JSON_SIZE))
		item->hooks = bndl__read_hooks_file(&source);
	bndl__json_close(&source);
	bndl__buffer_free(&text);
	make_record(arena, item, &item->hooks);
	if (!item->hooks.count)
		item->why_left = "it has no hook that Claude Code runs";
}

/* A key that two clients' entries share if they run the same command on the same event. Each client
 * names the project's folder differently, so that, the shell, quotes and slashes are left out of
 * it. */
static const char *key_of(bndl__arena *arena, const bndl__hook *hook)
{
	static const char *const ignored[] = { "${CLAUDE_PROJECT_DIR}",
					       "$CLAUDE_PROJECT_DIR",
					       "$(git rev-parse --show-toplevel)",
					       "bash -c ",
					       "'\\''",
					       "'",
					       "\"",
					       "./",
					       "/" };
	bndl__buffer key = bndl__buffer_new(arena);

	bndl__put_format(&key, "%s\n%s\n", hook->event, bndl__join(arena, &hook->args, " "));
	for (const char *at = hook->command ? hook->command : ""; *at;) {
		size_t i = 0;

		while (i < BNDL__COUNT(ignored) && !bndl__starts_with(at, ignored[i]))
			i++;
		if (i < BNDL__COUNT(ignored))
			at += strlen(ignored[i]);
		else
			bndl__put_char(&key, *at++);
	}
	return bndl__buffer_keep(&key);
}

/* Whether both hooks would run for some one call. */
static bool overlap(bndl__arena *arena, const bndl__hook *one, const bndl__hook *other)
{
	const bndl__matcher first = bndl__read_matcher(arena, one->matcher);
	const bndl__matcher second = bndl__read_matcher(arena, other->matcher);

	BNDL__EACH (const char, glob, &second.globs)
		if (bndl__matcher_matches(&first, glob))
			return true;
	return first.matches_all || second.matches_all || bndl__equal(one->matcher, other->matcher);
}

/* Whether the copy runs for all that the source would run for in that client. */
static bool covers(bndl__arena *arena, const bndl__hook_dialect *dialect, const bndl__hook *copy,
		   const bndl__hook *source)
{
	const bndl__matcher has = bndl__read_matcher(arena, copy->matcher);
	const bndl__matcher needs = bndl__read_matcher(arena, source->matcher);
	bool names_tools = bndl__is_tool_event(bndl__event_named(copy->event));

	BNDL__EACH (const char, glob, &needs.globs) {
		const bndl__matcher one = { false, true, *BNDL__LIST_OF_ONE(glob) };

		if (!bndl__matcher_matches(&has, glob) &&
		    (!names_tools || bndl__matcher_for(arena, dialect, &one).expression))
			return false;
	}
	return has.matches_all || !needs.matches_all;
}

/* The source for the item's hook, which its provider has no entry for yet; or NULL. A client that
 * has run Claude Code's entry so far no longer will, so the item is left if it does less. */
static const bndl_artifact *claim_source(bndl__arena *arena, const bndl__map *known,
					 bndl__import_item *item, const bndl__hook *hook)
{
	const bndl__hook_dialect *dialect = bndl__hook_dialect_of(item->found->provider);
	const bndl__list *namesakes = bndl__map_get(known, key_of(arena, hook));

	BNDL__EACH (known_hook, each, namesakes ? namesakes : &(bndl__list){ 0 }) {
		if (!(each->providers & item->found->providers) &&
		    overlap(arena, each->artifact->hook, hook)) {
			if (each->is_claudes && dialect->runs_claude_hooks &&
			    !covers(arena, dialect, hook, each->artifact->hook))
				item->why_left =
					"Claude Code has the same hook with a wider matcher";
			each->providers |= item->found->providers;
			return each->artifact;
		}
	}
	return NULL;
}

static void add_sources(bndl__arena *arena, bndl__map *known, const bndl__import_item *item)
{
	BNDL__EACH (const bndl_artifact, artifact, &item->hooks) {
		bndl__list *namesakes = bndl__map_obtain(
			arena, known, key_of(arena, artifact->hook), sizeof(*namesakes));

		if (namesakes)
			bndl__list_add_copy(arena, namesakes,
					    &(known_hook){ artifact, item->found->providers,
							   item->found->provider == BNDL__CLAUDE },
					    sizeof(known_hook));
	}
}

void bndl__merge_hook_items(bndl__arena *arena, const bndl__import_items *items)
{
	bndl__map known = { 0 };

	BNDL__FOR (item, items) {
		bndl__list sources = { 0 };

		if (item->why_left || item->found->kind != BNDL_KIND_HOOK)
			continue;
		if (item->found->provider != BNDL__CLAUDE)
			BNDL__EACH (const bndl_artifact, artifact, &item->hooks)
				bndl__list_add(arena, &sources,
					       claim_source(arena, &known, item, artifact->hook));
		if (item->why_left)
			continue;
		item->is_copy = sources.count == item->hooks.count;
		if (item->is_copy)
			make_record(arena, item, &sources);
		else if (sources.count)
			item->why_left = "another provider has some of its hooks, but not all";
		else
			add_sources(arena, &known, item);
	}
}

void bndl__warn_of_foreign_hooks(bndl_report *report, const bndl__import_items *items)
{
	bndl__map warned = { 0 };

	BNDL__FOR (item, items)
		if (item->hooks.count && !item->why_left && !item->is_copy &&
		    item->found->provider != BNDL__CLAUDE &&
		    !bndl__map_claim(&report->arena, &warned, item->found->path, item))
			bndl__warn(
				report, "foreign-hook", item->found->path,
				"its hooks were written for %s; other providers will run them "
				"with Claude Code's payload, and heed only Claude Code's answers",
				item->found->provider->title)
				->hint = "check their scripts before bundlectl use";
}
