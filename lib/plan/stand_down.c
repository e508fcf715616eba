#include "plan/stand_down.h"

#include "base/path.h"
#include "base/str.h"
#include "format/splice/json_entry.h"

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

	bndl__displaced original = { .value = without_stand_down(arena, step->value) };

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
