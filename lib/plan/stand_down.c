#include "plan/stand_down.h"

#include "base/path.h"
#include "base/str.h"
#include "format/json/edit.h"
#include "format/splice/json_entry.h"
#include "resolve/hook_readers.h"

#include <string.h>

/* The first test in the text that makes a command stand down, or NULL. Sets *end past it. */
static const char *find_stand_down(const char *text, const char **end)
{
	for (; (text = strstr(text, "\"" BNDL__STAND_DOWN_START "$")) != NULL; text++) {
		*end = text + 1 + strlen(BNDL__STAND_DOWN_START);
		*end += strspn(*end, "$_ABCDEFGHIJKLMNOPQRSTUVWXYZ");
		if (bndl__starts_with(*end, BNDL__STAND_DOWN_END)) {
			*end += strlen(BNDL__STAND_DOWN_END);
			return text + 1;
		}
	}
	return NULL;
}

static const char *without_stand_down(bndl__arena *arena, const char *text)
{
	bndl__buffer out = bndl__buffer_new(arena);

	for (const char *start, *end; (start = find_stand_down(text, &end)); text = end)
		bndl__put_bytes(&out, text, (size_t)(start - text));
	bndl__put(&out, text);
	return bndl__buffer_keep(&out);
}

static bool has_argument(const json_t *arguments, size_t index, const char *text)
{
	return bndl__equal(json_string_value(json_array_get(arguments, index)), text);
}

/* A program with arguments stands down by a shell in front of it, and may have got a label for
 * that. Returns the group without either. */
static const char *without_wrappers(bndl__arena *arena, const char *text)
{
	json_t *group = strstr(text, "$@") ? bndl__json_from_text(arena, text) : NULL;
	bool has_changed = false;
	json_t *handler;
	size_t index;

	json_array_foreach (json_object_get(group, "hooks"), index, handler) {
		json_t *arguments = json_object_get(handler, "args");
		const char *status = bndl__json_peek_string(handler, "statusMessage");

		if (json_array_size(arguments) < 4 || !has_argument(arguments, 0, "-c") ||
		    !has_argument(arguments, 1, "exec \"$@\"") || !has_argument(arguments, 2, "sh"))
			continue;
		bndl__json_set(arena, handler, "command",
			       json_incref(json_array_get(arguments, 3)));
		for (int i = 0; i < 4; i++)
			json_array_remove(arguments, 0);
		if (status && bndl__starts_with(status, BNDL__ITEM_LABEL))
			json_object_del(handler, "statusMessage");
		has_changed = true;
	}
	text = has_changed ? bndl__json_text(arena, group) : text;
	json_decref(group);
	return text ? text : "";
}

const char *bndl__respelled_hook(bndl__arena *arena, const bndl_step *step)
{
	const char *wanted = step->outcome.winner->value;
	const char *end = wanted;

	if (step->entry.form != BNDL__JSON_ITEM || step->seen != BNDL__SEEN_CONTENT)
		return NULL;

	const char *start = find_stand_down(wanted, &end);
	const char *text = without_stand_down(arena, step->value);
	bndl__json_span *group = bndl__json_scan_string(arena, text);
	bndl__json_span *handlers =
		group && start ? bndl__span_member(arena, group, "hooks") : NULL;
	bndl__buffer out = bndl__buffer_new(arena);
	size_t done = 0;

	BNDL__EACH (bndl__json_span, handler,
		    handlers ? bndl__span_children(arena, handlers) : &(bndl__list){ 0 }) {
		const bndl__json_span *command = bndl__span_member(arena, handler, "command");

		if (!command)
			continue;
		bndl__put_bytes(&out, text + done, command->start + 1 - done);
		bndl__put_bytes(&out, start, (size_t)(end - start));
		done = command->start + 1;
	}
	bndl__put(&out, text + done);
	text = bndl__buffer_keep(&out);
	return bndl__same_json(arena, text, wanted) ? text : NULL;
}

void bndl__undo_stand_down(bndl__arena *arena, bndl_step *step)
{
	const char *end;

	if (step->outcome.action != BNDL_ACTION_RELEASE ||
	    step->outcome.reason != BNDL_REASON_FOREIGN || step->entry.form != BNDL__JSON_ITEM ||
	    step->seen != BNDL__SEEN_CONTENT || !find_stand_down(step->value, &end))
		return;

	bndl__displaced original = { .value = without_wrappers(
					     arena, without_stand_down(arena, step->value)) };

	original.version.digest = bndl__entry_digest(arena, BNDL__JSON_ITEM, original.value);
	step->outcome.restored = bndl__clone(arena, &original, sizeof(original));
	if (step->outcome.restored) {
		step->outcome.action = BNDL_ACTION_RESTORE;
		step->outcome.reason = BNDL_REASON_UNWANTED;
	}
}

/* Whether the list of the step's entry has an item that stands down and is on no record. */
static bool has_stray_stand_down(bndl__arena *arena, const bndl_step *step)
{
	const bndl__shared_file *shared = step->target->shared;
	bndl__json_span *list = bndl__json_container(shared->document, step->entry.container);
	size_t count = 0;
	size_t known = 0;
	const char *end;

	if (list)
		BNDL__EACH (const bndl__json_span, item, bndl__span_children(arena, list))
			count += find_stand_down(bndl__span_text(arena, item), &end) != NULL;
	BNDL__FOR (other, &shared->steps)
		known += other->seen == BNDL__SEEN_CONTENT &&
			 bndl__equal(other->entry.container, step->entry.container) &&
			 find_stand_down(other->value, &end);
	return count > known;
}

void bndl__name_stray_hooks(const bndl__changeset *changeset)
{
	bndl_report *report = changeset->session->report;
	bndl__map told = { 0 };

	BNDL__FOR (request, &changeset->round.request->bundles)
		if (bndl__dropped(request) &&
		    (!request->source || request->source->invalid || request->is_blocked ||
		     request->is_refused) &&
		    bndl__rewired_providers(&changeset->session->state.slots, request))
			bndl__warn(
				report, "hook-stands-down", NULL,
				"Claude Code's hooks of %s still end at once in the client that "
				"it is removed from, as they cannot be wired anew without its source",
				request->id)
				->hint = "run bundlectl use when the source is back";
	BNDL__FOR (step, &changeset->steps) {
		if (step->outcome.action != BNDL_ACTION_RELEASE ||
		    step->entry.form != BNDL__JSON_ITEM || step->seen != BNDL__SEEN_NOTHING ||
		    !step->target->shared->document)
			continue;

		const char *path = step->target->node->path;

		if (!bndl__map_claim(&report->arena, &told,
				     bndl__concat(&report->arena, path, step->entry.container, ""),
				     step) &&
		    has_stray_stand_down(&report->arena, step))
			bndl__warn(
				report, "hook-stands-down", path,
				"a %s hook of yours ends at once in some clients, which have no entry for it",
				bndl__path_name(step->entry.container))
				->hint = "delete \"" BNDL__STAND_DOWN_START
					 " ... esac;\" from the start of its command";
	}
}
