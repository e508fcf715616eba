/* Editing the files that we share with the user. All of a round's changes to one file are spliced
 * into one new text. */
#include "base/path.h"
#include "base/str.h"
#include "plan/hook_files.h"
#include "plan/stand_down.h"
#include "plan/step.h"

#include <string.h>

/* A block has no container but its file. */
static const char *container_of(const bndl_step *step)
{
	return bndl__is_json_form(step->entry.form) ? step->entry.container : "";
}

/* Whether container lies on the way from what a step's claim made down to its entry. */
static bool made_by(const bndl_step *step, const char *container)
{
	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next) {
		const bndl__output_record *record = bndl__local_record(claim);

		if (record && record->made && bndl__path_below(record->made, container) &&
		    (!*container || bndl__path_below(container, step->entry.container)))
			return true;
	}
	return false;
}

/* A container that we made is owned by all bundles in it, so it goes with the last of them. */
static bool is_ours(const bndl__shared_file *shared, const char *container)
{
	if (!bndl__document_has(shared->document, container))
		return true;
	BNDL__FOR (step, &shared->steps)
		if (made_by(step, container))
			return true;
	return false;
}

const char *bndl__made_container(bndl__arena *arena, const bndl_step *step)
{
	static const bool yes = true;
	static const bool no = false;
	bndl__shared_file *shared = step->target->shared;
	const char *pointer = container_of(step);

	for (size_t length = 0;; length += 1 + strcspn(pointer + length + 1, "/")) {
		const char *container = bndl__copy_bytes(arena, pointer, length);
		const bool *answer = bndl__map_get(&shared->ours, container);

		if (!answer) {
			answer = is_ours(shared, container) ? &yes : &no;
			bndl__map_put(arena, &shared->ours, container, answer);
		}
		if (*answer)
			return container;
		if (!pointer[length])
			return NULL;
	}
}

static void prune_containers(bndl__arena *arena, const bndl_step *step)
{
	const char *made = bndl__made_container(arena, step);
	const char *pointer = container_of(step);

	for (size_t length = strlen(pointer); made && length >= strlen(made); length--) {
		if (pointer[length] == '/' || !pointer[length] || !length)
			bndl__document_prune(step->target->shared->document,
					     bndl__copy_bytes(arena, pointer, length));
		if (!length)
			break;
	}
}

static void edit(bndl__arena *arena, const bndl_step *step)
{
	bndl__document *document = step->target->shared->document;
	bndl__entry_key key = step->entry;
	const char *respelled;

	key.ordinal = step->ordinal;
	if (step->outcome.action == BNDL_ACTION_RESTORE) {
		bndl__document_restore(document, &key, step->outcome.restored->value);
	} else if (step->outcome.action == BNDL_ACTION_DELETE) {
		bndl__document_remove(document, &key);
		prune_containers(arena, step);
	} else if ((respelled = bndl__respelled_hook(arena, step)) != NULL) {
		bndl__document_restore(document, &key, respelled);
	} else {
		bndl__document_set(document, &key, step->outcome.winner->value);
	}
}

static void splice(bndl__session *session, bndl__shared_file *shared)
{
	bndl__arena *arena = &session->report->arena;
	bndl__buffer text = bndl__buffer_new(arena);

	bndl__document_reset(shared->document);
	shared->changes = bndl__is_healed(shared);
	BNDL__FOR (step, &shared->steps) {
		if (bndl__step_writes(step)) {
			edit(arena, step);
			shared->changes = true;
		}
	}
	if (shared->changes)
		bndl__hold_hook_positions(arena, shared);
	if (shared->changes &&
	    bndl__document_render(shared->document, &text) == BNDL__RENDERED_TEXT)
		shared->text = bndl__buffer_keep(&text);
	bndl__buffer_free(&text);
}

void bndl__splice_shared_files(bndl__session *session)
{
	BNDL__FOR (target, &session->targets) {
		bndl__shared_file *shared = target->shared;

		if (!shared)
			continue;
		shared->changes = false;
		shared->text = NULL;
		if (shared->document)
			splice(session, shared);
	}
}
