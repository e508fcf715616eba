#include "plan/hook_files.h"

#include "base/path.h"
#include "base/str.h"
#include "format/splice/json_entry.h"
#include "os/input.h"
#include "plan/stand_down.h"

#include <string.h>

const bndl__hook_dialect *bndl__hook_dialect_of_step(const bndl_step *step)
{
	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next) {
		const bndl__output_record *record = bndl__shared_record(claim);
		const bndl_artifact *artifact = claim->output ? claim->output->artifact : NULL;
		/* The ledger does not say what an output belongs to, but its path does. */
		const bndl__hook_dialect *by_path =
			bndl__hook_dialect_at(bndl__project_path(step->session, NULL, claim->path));
		const bndl__provider_slot *slot =
			bndl__slots_next(&step->session->state.slots,
					 record ? record->providers : claim->wanted, NULL);

		if (by_path &&
		    (by_path->folder ||
		     (step->entry.form == BNDL__JSON_ITEM &&
		      bndl__starts_with(step->entry.container, by_path->settings.container))))
			return by_path;
		if (slot && ((artifact && artifact->hook) ||
			     (record && record->part &&
			      bndl__path_below(bndl_kind_name(BNDL_KIND_HOOK), record->part))))
			return bndl__hook_dialect_of(slot->provider);
	}
	return NULL;
}

bool bndl__is_single_hook(const bndl_step *step)
{
	if (step->entry.form != BNDL__JSON_ITEM)
		return false;
	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next)
		if (claim->request->adopts || (claim->recorded && claim->recorded->imported))
			return bndl__starts_with(step->entry.name, BNDL__ITEM_LABEL);
	return true;
}

static bool is_deleted_item(const bndl_step *step)
{
	return step->outcome.action == BNDL_ACTION_DELETE && step->entry.form == BNDL__JSON_ITEM;
}

static bool has_staying_hooks(bndl__arena *arena, const bndl__shared_file *shared)
{
	bndl__json_span *events = bndl__json_container(shared->document, "/hooks");
	size_t count = 0;
	size_t deleted = 0;

	if (events)
		BNDL__EACH (bndl__json_span, event, bndl__span_children(arena, events))
			count += bndl__span_children(arena, event)->count;
	BNDL__FOR (step, &shared->steps)
		deleted += is_deleted_item(step);
	return count > deleted;
}

/* Keeps the "version" that we added if hooks of the user's stay, as Cursor ignores a file that has
 * none. */
static void spare_version(bndl__arena *arena, bndl_step *step)
{
	if (step->outcome.action == BNDL_ACTION_DELETE && step->entry.form == BNDL__JSON_MEMBER &&
	    !*step->entry.container && bndl__equal(step->entry.name, "version") &&
	    bndl__made_container(arena, step) && has_staying_hooks(arena, step->target->shared)) {
		step->outcome.action = BNDL_ACTION_RELEASE;
		step->outcome.reason = BNDL_REASON_FOREIGN;
	}
}

void bndl__mend_hook_files(bndl__round *round)
{
	BNDL__FOR (step, &round->steps) {
		spare_version(&round->report->arena, step);
		bndl__undo_stand_down(&round->report->arena, step);
	}
}

/* The item of the list that a step deletes; NULL if it deletes only a handler inside one. */
static bndl__json_span *deleted_item(bndl__document *document, bndl__json_span *list,
				     const bndl__entry_key *key)
{
	bndl__json_span *item = bndl__json_entry(document, list, key);

	return item && bndl__list_at(bndl__span_children(document->arena, list), item->index) ==
				       item ?
		       item :
		       NULL;
}

/* Replaces each deleted item with an empty group if a later item stays, so that the later one keeps
 * its index. Empty groups at the end of the list are removed. steps are those that delete from the
 * list at container. */
static void hold_positions(bndl__arena *arena, bndl__document *document, const char *container,
			   const bndl__steps *steps)
{
	bndl__json_span *list = bndl__json_container(document, container);
	size_t count = list ? bndl__span_children(document->arena, list)->count : 0;
	bndl__entry_key *keys = bndl__alloc_array(arena, count + 1, sizeof(*keys));
	bndl__entry_key key = { BNDL__JSON_ITEM, container, BNDL__VACANT_LABEL };
	const bndl__json_span *item;

	if (!list || !keys)
		return;
	for (; (item = deleted_item(document, list, &key)); key.ordinal++)
		keys[item->index] = key;
	BNDL__FOR (step, steps) {
		key = step->entry;
		key.ordinal = step->ordinal;
		if ((item = deleted_item(document, list, &key)) != NULL)
			keys[item->index] = key;
	}
	while (count && keys[count - 1].name)
		bndl__document_remove(document, &keys[--count]);
	for (size_t i = 0; i < count; i++)
		if (keys[i].name && !bndl__equal(keys[i].name, BNDL__VACANT_LABEL))
			bndl__document_restore(document, &keys[i],
					       "{\"matcher\": \"" BNDL__VACANT_LABEL
					       "\", \"hooks\": []}");
}

void bndl__hold_hook_positions(bndl__arena *arena, const bndl__shared_file *shared)
{
	bndl__map by_container = { 0 };
	bndl__list containers = { 0 };

	BNDL__FOR (step, &shared->steps) {
		const bndl__hook_dialect *dialect =
			is_deleted_item(step) ? bndl__hook_dialect_of_step(step) : NULL;
		bndl__steps *steps =
			dialect && dialect->is_positional ?
				bndl__map_obtain(arena, &by_container, step->entry.container,
						 sizeof(*steps)) :
				NULL;

		if (steps && !steps->count)
			bndl__list_add(arena, &containers, step->entry.container);
		if (steps)
			BNDL__ADD(arena, steps, step);
	}
	BNDL__EACH (const char, container, &containers)
		hold_positions(arena, shared->document, container,
			       bndl__map_get(&by_container, container));
}

void bndl__name_trust_steps(const bndl__changeset *changeset)
{
	bndl_report *report = changeset->session->report;
	bndl__map told = { 0 };

	BNDL__FOR (step, &changeset->steps) {
		const bndl__claim *winner = step->outcome.winner;
		const bndl_artifact *artifact = winner ? winner->output->artifact : NULL;
		const bndl__hook_dialect *dialect =
			artifact && artifact->hook && bndl__step_writes(step) ?
				bndl__hook_dialect_of_step(step) :
				NULL;

		/* Only a client that approves each entry asks again when one changes. */
		if (dialect && dialect->trust_step &&
		    (dialect->is_positional || step->outcome.action == BNDL_ACTION_CREATE) &&
		    !bndl__map_claim(&report->arena, &told, dialect->provider, dialect))
			bndl__note(report, "hook-trust", NULL, "%s %s",
				   bndl__provider_find(dialect->provider)->title,
				   dialect->trust_step);
	}
}

/* The value at a pointer in a JSON file; NULL if there is none, or the file is unfit. */
static bndl__json_span *read_value(bndl__session *session, const char *path, const char *pointer)
{
	const bndl__path_node *node = bndl__workspace_find(&session->workspace, path);
	size_t mark = session->report->diagnostics.count;
	bndl__document *document =
		node && bndl__is_file(&node->stat) && bndl__zone_of(node) == BNDL__ZONE_OPEN ?
			bndl__open_document(session, node, BNDL__JSON_ITEM, &(bndl__version){ 0 }) :
			NULL;

	bndl__report_divert(session->report, mark, NULL);
	return document ? bndl__json_container(document, pointer) : NULL;
}

const char *bndl__why_hooks_are_off(bndl__session *session, const bndl__provider *provider,
				    const char *path)
{
	const bndl__hook_dialect *dialect = bndl__hook_dialect_of(provider);

	for (const bndl__hook_switch *each = dialect ? dialect->switches : NULL;
	     each && each->pointer; each++) {
		const char *file =
			each->file ? bndl__session_path(session, provider, each->file) : path;
		const bndl__json_span *value =
			file ? read_value(session, file, each->pointer) : NULL;

		if (value && bndl__span_opener(value) == (each->off ? 't' : 'f'))
			return bndl__format(&session->report->arena, "%s in %s turns it off",
					    each->pointer + 1, file);
	}
	return NULL;
}

static bool has_users_hooks(bndl__arena *arena, bndl__json_span *list)
{
	if (list && bndl__span_opener(list) == '[')
		BNDL__EACH (const bndl__json_span, item, bndl__span_children(arena, list))
			if (!strstr(bndl__span_text(arena, item), BNDL__ITEM_LABEL))
				return true;
	return false;
}

const char *bndl__older_hooks_file(bndl__session *session, const bndl__hook_dialect *dialect,
				   const char *event)
{
	bndl__arena *arena = &session->report->arena;
	const char *newer =
		dialect->older_file ?
			bndl__session_path(session, bndl__provider_find(dialect->provider),
					   dialect->settings.file) :
			NULL;

	if (!newer)
		return NULL;

	const char *path =
		bndl__path_join(arena, bndl__path_parent(arena, newer), dialect->older_file);
	bndl__json_span *events = read_value(session, path, "/hooks");

	if (!events)
		return NULL;
	BNDL__EACH (bndl__json_span, list, bndl__span_children(arena, events)) {
		if (!list->key || (event && !bndl__equal(list->key, event)) ||
		    !has_users_hooks(arena, list))
			continue;

		const char *pointer =
			bndl__pointer_to(arena, dialect->settings.container, list->key);

		if (!has_users_hooks(arena, read_value(session, newer, pointer)))
			return path;
	}
	return NULL;
}

bndl__list bndl__others_files(bndl__session *session, const char *folder)
{
	bndl__arena *arena = &session->report->arena;
	const bndl__path_node *node = bndl__workspace_find(&session->workspace, folder);
	bndl__list dirents = { 0 };
	bndl__list names = { 0 };

	if (!node || !bndl__is_folder(&node->stat) || bndl__zone_of(node) != BNDL__ZONE_OPEN)
		return names;

	int error =
		bndl__input_list(session->report, arena,
				 bndl__node_location(arena, &session->workspace, node), &dirents);

	if (error && error != BNDL__OS_DENIED)
		bndl__fail_os(session->report, error, folder, "cannot list");
	BNDL__EACH (const bndl__dirent, dirent, &dirents)
		if (*dirent->name != '.' &&
		    !bndl__starts_with(dirent->name, BNDL__HOOK_FILE_PREFIX))
			bndl__list_add(arena, &names, dirent->name);
	return names;
}
