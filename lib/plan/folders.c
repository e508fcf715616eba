/* Folders. One that our deletions leave empty goes too, unless it was there before us. A fresh
 * clone has no memory of making any, so the ledger lists the user's folders, not ours.
 */
#include "plan/step.h"

#include <string.h>

static bool is_below_root(const bndl__place *folder)
{
	return folder && folder->zone == BNDL__ZONE_INHERITED && folder->parent;
}

/* Adds the folders above place to the set, and those that are new to it to the list. */
static void add_folders(bndl__arena *arena, bndl__map *set, bndl__list *list,
			const bndl__place *place)
{
	for (place = place->parent; is_below_root(place); place = place->parent) {
		if (bndl__map_claim(arena, set, place->path, place))
			return;
		if (list)
			bndl__list_add(arena, list, place);
	}
}

static bool is_vacated(const bndl_step *step)
{
	const bndl__shared *shared = step->spot->shared;

	if (bndl__is_entry(step))
		return shared->changes && !shared->text;
	return step->turn.action == BNDL_ACTION_DELETE ||
	       (step->turn.action == BNDL_ACTION_RELEASE &&
		step->turn.reason == BNDL_REASON_MISSING);
}

static int deepest_first(const void *left, const void *right)
{
	const bndl__place *a = BNDL__ITEM(left);
	const bndl__place *b = BNDL__ITEM(right);

	return strcmp(b->path, a->path);
}

void bndl__prune_folders(bndl_plan *plan, bndl__transaction *transaction)
{
	bndl__arena *arena = &plan->report.arena;
	bndl__map passed = { 0 };
	bndl__list folders = { 0 };

	BNDL__EACH (const char, path, &plan->state.ledger.users_folders)
		bndl__map_put(arena, &passed, path, path);
	BNDL__EACH (const bndl_step, step, &plan->claimed)
		if (is_vacated(step))
			add_folders(arena, &passed, &folders, step->spot->place);
	bndl__list_sort(&folders, deepest_first);
	BNDL__EACH (bndl__place, folder, &folders)
		bndl__transaction_prune(transaction, folder);
}

static bool was_ours(const bndl_step *step)
{
	for (const bndl__claim *claim = step->turn.claims; claim; claim = claim->next)
		if (claim->written || (claim->recorded && step->spot->place->stamp.mode))
			return true;
	return false;
}

static const bndl__place *first_existing(const bndl__place *place)
{
	while (place->parent && !place->stamp.mode)
		place = place->parent;
	return place;
}

bndl__list bndl__users_folders(bndl_plan *plan)
{
	bndl__arena *arena = &plan->report.arena;
	bndl__map used_before = { 0 };
	bndl__map used_after = { 0 };
	bndl__list users = { 0 };

	BNDL__EACH (const bndl_step, step, &plan->claimed) {
		if (was_ours(step))
			add_folders(arena, &used_before, NULL, step->spot->place);
		if (plan->state.ledger.users_folders.count && !is_vacated(step))
			add_folders(arena, &used_after, NULL, step->spot->place);
	}
	BNDL__EACH (const char, path, &plan->state.ledger.users_folders)
		if (bndl__map_get(&used_after, path))
			bndl__list_add(arena, &users, path);
	BNDL__EACH (const bndl_step, step, &plan->claimed) {
		const bndl__place *folder = first_existing(step->spot->place);

		if (step->turn.action == BNDL_ACTION_CREATE && S_ISDIR(folder->stamp.mode) &&
		    is_below_root(folder) &&
		    !bndl__map_claim(arena, &used_before, folder->path, folder))
			bndl__list_add(arena, &users, folder->path);
	}
	bndl__list_sort_strings(&users);
	return users;
}
