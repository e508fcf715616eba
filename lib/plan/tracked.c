/* The ledger and the personal receipts stay as they are when git switches branches, so what they
 * say of a tracked file may be about another branch's. They alone never let us change such a file.
 */
#include "base/path.h"
#include "plan/hook_files.h"
#include "plan/privacy.h"
#include "plan/step.h"

static bool is_on_a_receipt(const bndl_step *step)
{
	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next)
		if (claim->recorded)
			return true;
	return false;
}

static bool is_only_in_ledger(const bndl_step *step)
{
	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next)
		if (claim->written)
			return !is_on_a_receipt(step);
	return false;
}

/* From here on the step is decided as that of any file of the user's. */
static void forget_ledger(bndl_step *step)
{
	for (bndl__claim *claim = step->outcome.claims; claim; claim = claim->next) {
		claim->written = NULL;
		claim->gives_up = false;
	}
	step->outcome.in_scope = bndl__is_wanted(step);
}

/* The files that a hook or a server runs stay as long as its entry does. wired has the entries by
 * bundle. */
static bool is_run_by(bndl__arena *arena, const bndl__map *wired, const bndl__claim *claim)
{
	if (!bndl__map_get(wired, claim->request->id))
		return false;
	for (size_t i = 0; i < bndl__provider_count; i++) {
		const char *folder = bndl__providers[i].old_hook_folder;

		if (folder && bndl__path_below(bndl__path_join(arena, folder, claim->request->id),
					       claim->path))
			return true;
	}
	return bndl__path_below(bndl__path_join(arena, BNDL__TREES_FOLDER, claim->request->id),
				claim->path);
}

static void spare_ledgers_leftovers(bndl__round *round)
{
	bndl__arena *arena = &round->report->arena;
	bndl__map wired = { 0 };

	/* For a file that is as wanted nothing is overwritten, so the ledger may still tell that it
	 * is ours, as after a merge that took the other side's receipt. */
	BNDL__FOR (step, &round->steps) {
		if (!step->outcome.in_scope || step->seen != BNDL__SEEN_CONTENT ||
		    !is_only_in_ledger(step) || bndl__is_as_wanted(step, &step->version.digest) ||
		    !bndl__is_tracked(round->session, step->target->node))
			continue;
		forget_ledger(step);
		if (step->outcome.in_scope)
			continue;
		bndl__note(round->report, "tracked", step->outcome.claims->path,
			   "git tracks it and no receipt lists %s, so that stays",
			   bndl__is_entry(step) ? step->entry.name : "it");
		if (bndl__hook_dialect_of_step(step) || bndl__names_a_tree(step))
			bndl__map_put(arena, &wired, step->outcome.claims->request->id, step);
	}
	BNDL__FOR (step, &round->steps) {
		bndl__claim *claim = step->outcome.claims;

		if (wired.count && !claim->next && claim->gives_up && !claim->recorded &&
		    is_run_by(arena, &wired, claim))
			forget_ledger(step);
	}
}

static bool is_private_record(bndl__round *round, const bndl__claim *claim)
{
	return claim->recorded &&
	       bndl__is_hidden(round->request, claim->request->recorded->identity);
}

/* An entry that git would commit is taken out, even if its bundle's source is out of reach. */
static void withdraw_exposed_entry(bndl__round *round, const bndl_step *step)
{
	for (bndl__claim *claim = step->outcome.claims; claim; claim = claim->next) {
		if (claim->kept && !claim->request->is_blocked && is_private_record(round, claim) &&
		    bndl__will_be_hidden(round->request, claim->request) &&
		    !bndl__stays_out_of_git(round->session, claim->path, step->entry.form)) {
			claim->kept = 0;
			claim->gives_up = true;
		}
	}
}

/* A personal file that git has come to track is left alone. It stays on record until its bundle is
 * removed, as it may be ours again on the next branch. */
static void spare_tracked_file(bndl__round *round, bndl_step *step)
{
	const bndl__claim *claim = step->outcome.claims;

	if (claim->next || claim->wanted || !is_private_record(round, claim) ||
	    !bndl__is_tracked(round->session, step->target->node))
		return;
	step->outcome.is_tracked = true;
	step->outcome.in_scope = !(claim->recorded->providers & ~bndl__dropped(claim->request));
}

void bndl__check_git_index(bndl__round *round)
{
	spare_ledgers_leftovers(round);
	BNDL__FOR (step, &round->steps) {
		if (step->outcome.in_scope && bndl__is_entry(step))
			withdraw_exposed_entry(round, step);
		else if (step->outcome.in_scope)
			spare_tracked_file(round, step);
	}
}
