/* Pruning folders. A folder that our deletions leave empty is removed too, unless it was there
 * before us. A fresh clone has no memory of making any, so the ledger lists the user's folders, not
 * ours.
 */
#include "plan/step.h"

#include <string.h>

typedef BNDL__LIST_OF(bndl__path_node) folder_list;

static bool is_below_root(const bndl__path_node *folder)
{
	return folder && folder->zone == BNDL__ZONE_INHERITED && folder->parent;
}

/* Adds the folders above the node to the set, and those that are new to it to the list. */
static void add_folders(bndl__arena *arena, bndl__map *set, folder_list *list,
			const bndl__path_node *node)
{
	for (bndl__path_node *folder = node->parent; is_below_root(folder);
	     folder = folder->parent) {
		if (bndl__map_claim(arena, set, folder->path, folder))
			return;
		if (list)
			BNDL__ADD(arena, list, folder);
	}
}

static bool is_vacated(const bndl_step *step)
{
	const bndl__shared_file *shared = step->target->shared;

	if (bndl__is_entry(step))
		return shared->changes && !shared->text;
	return step->outcome.action == BNDL_ACTION_DELETE ||
	       (step->outcome.action == BNDL_ACTION_RELEASE &&
		step->outcome.reason == BNDL_REASON_MISSING);
}

static int deepest_first(const void *left, const void *right)
{
	const bndl__path_node *a = BNDL__ITEM(left);
	const bndl__path_node *b = BNDL__ITEM(right);

	return strcmp(b->path, a->path);
}

void bndl__prune_folders(bndl__round *round, bndl__transaction *transaction)
{
	bndl__arena *arena = &round->report->arena;
	bndl__map passed = { 0 };
	folder_list folders = { 0 };

	BNDL__EACH (const char, path, &round->session->state.ledger.users_folders)
		bndl__map_put(arena, &passed, path, path);
	BNDL__FOR (step, &round->steps)
		if (is_vacated(step))
			add_folders(arena, &passed, &folders, step->target->node);
	bndl__list_sort(&folders.any, deepest_first);
	BNDL__FOR (folder, &folders)
		bndl__transaction_prune(transaction, folder);
}

static bool was_ours(const bndl_step *step)
{
	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next)
		if (claim->written || (claim->recorded && bndl__exists(&step->target->node->stat)))
			return true;
	return false;
}

static const bndl__path_node *first_existing(const bndl__path_node *node)
{
	while (node->parent && !bndl__exists(&node->stat))
		node = node->parent;
	return node;
}

bndl__list bndl__users_folders(bndl__round *round)
{
	bndl__arena *arena = &round->report->arena;
	bndl__map used_before = { 0 };
	bndl__map used_after = { 0 };
	bndl__list users = { 0 };
	bool creates = false;

	BNDL__FOR (step, &round->steps)
		creates |= step->outcome.action == BNDL_ACTION_CREATE;
	BNDL__FOR (step, &round->steps) {
		if (creates && was_ours(step))
			add_folders(arena, &used_before, NULL, step->target->node);
		if (round->session->state.ledger.users_folders.count && !is_vacated(step))
			add_folders(arena, &used_after, NULL, step->target->node);
	}
	BNDL__EACH (const char, path, &round->session->state.ledger.users_folders)
		if (bndl__map_get(&used_after, path))
			bndl__list_add(arena, &users, path);
	BNDL__FOR (step, &round->steps) {
		if (step->outcome.action != BNDL_ACTION_CREATE)
			continue;

		const bndl__path_node *folder = first_existing(step->target->node);

		if (bndl__is_folder(&folder->stat) && is_below_root(folder) &&
		    !bndl__map_claim(arena, &used_before, folder->path, folder))
			bndl__list_add(arena, &users, folder->path);
	}
	bndl__list_sort_strings(&users);
	return users;
}
