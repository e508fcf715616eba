/* Outputs on a file system that ignores letter case: two spellings of a path are one step, and an
 * output whose name changes only in case is renamed.
 */
#include "base/path.h"
#include "base/str.h"
#include "plan/step.h"
#include "txn/spelling.h"

#include <string.h>

/* How the claims spell one file or folder that exists. */
typedef struct usage {
	bndl__path_node *node;
	const char *new_name; /* a wanted spelling that differs from the disk's, or NULL */
	bool was_ours;        /* a claim that goes has the disk's spelling */
	bool is_needed;       /* so has a claim that stays */
} usage;

typedef struct usages {
	bndl__map by_path;
	BNDL__LIST_OF(usage) all;
} usages;

static bool comes_or_goes(const bndl_step *step)
{
	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next)
		if (claim->gives_up || (claim->wanted && !claim->recorded))
			return true;
	return false;
}

bool bndl__merge_spellings(bndl__round *round)
{
	bndl__spellings spellings = { &round->session->workspace };
	bool may_meet = false;

	BNDL__FOR (step, &round->steps)
		may_meet = may_meet || (comes_or_goes(step) &&
					bndl__ignores_case(&spellings, step->target->node));
	if (!may_meet)
		return false;
	/* The wanted ones go first, so that a new file or folder gets the wanted spelling. */
	for (int wanted = 1; wanted >= 0; wanted--)
		BNDL__FOR (step, &round->steps)
			if (bndl__is_wanted(step) == wanted &&
			    bndl__ignores_case(&spellings, step->target->node))
				bndl__resolve_spelling(&spellings, step->target->node);
	round->session->has_aliases |= spellings.aliases > 0;
	return spellings.aliases && !bndl__halted(round->report);
}

/* Notes how the claim spells each name along its path. */
static void add_usages(bndl__session *session, usages *found, const bndl__claim *claim)
{
	bndl__arena *arena = &session->report->arena;

	for (const char *path = claim->path; *bndl__path_name(path);
	     path = bndl__path_parent(arena, path)) {
		bndl__path_node *named = bndl__workspace_name(&session->workspace, path);
		bndl__path_node *node = named && named->real ? named->real : named;
		usage *use = NULL;

		if (node && bndl__exists(&node->stat))
			use = bndl__map_obtain(arena, &found->by_path, node->path, sizeof(*use));
		if (!use)
			continue;
		if (!use->node)
			BNDL__ADD(arena, &found->all, use);
		use->node = node;
		if (strcmp(bndl__path_name(path), bndl__path_name(node->path)) != 0)
			use->new_name = claim->wanted ? bndl__path_name(path) : use->new_name;
		else if (claim->wanted || claim->kept)
			use->is_needed = true;
		else
			use->was_ours |= claim->gives_up;
	}
}

static bool is_renamed(const usage *use)
{
	return use && use->new_name && use->was_ours && !use->is_needed;
}

/* A file that is as wanted but for its path is listed as an update. */
static void list_as_update(const usages *found, bndl_step *step)
{
	bndl_action action = step->outcome.action;

	if (bndl__is_entry(step) || !step->outcome.winner || step->outcome.rival ||
	    (action != BNDL_ACTION_NONE && action != BNDL_ACTION_RECORD))
		return;
	for (const bndl__path_node *node = step->target->node; node; node = node->parent) {
		if (is_renamed(bndl__map_get(&found->by_path, node->path))) {
			step->outcome.action = BNDL_ACTION_UPDATE;
			step->outcome.reason = BNDL_REASON_CHANGED;
		}
	}
}

static int deepest_first(const void *left, const void *right)
{
	const usage *a = BNDL__ITEM(left);
	const usage *b = BNDL__ITEM(right);

	return strcmp(b->node->path, a->node->path);
}

void bndl__plan_renames(bndl__round *round)
{
	usages found = { 0 };

	round->session->workspace.renames = (bndl__list){ 0 };
	if (!round->session->has_aliases)
		return;
	BNDL__FOR (step, &round->steps)
		for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next)
			add_usages(round->session, &found, claim);
	bndl__list_sort(&found.all.any, deepest_first);
	BNDL__FOR (use, &found.all)
		if (is_renamed(use))
			bndl__workspace_rename(&round->session->workspace, use->node,
					       use->new_name);
	BNDL__FOR (step, &round->steps)
		list_as_update(&found, step);
}
