/* The three-way decision: recorded, on disk, wanted. */
#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"
#include "plan/hook_files.h"
#include "plan/modes.h"
#include "plan/step.h"
#include "resolve/precedence.h"

#include <string.h>

/* What the claims on a step say together. */
typedef struct history {
	bool recorded;
	bool written;
	bool as_recorded; /* the disk matches a receipt or the ledger, or git merged it */
	bool as_written;  /* it is exactly what this checkout wrote */
	bool was_executable;
	bool is_rendered_as_imported; /* what is wanted is what an imported original stands for */
	const bndl__output_record
		*original;   /* of an imported one that differs from its rendering */
	bndl__claim *keeper; /* a claim that stays, or NULL */
	bndl__claim *leaver; /* a claim that goes, or NULL */
} history;

static history history_of(const bndl_step *step)
{
	history past = { .as_recorded = step->outcome.merge ||
					bndl__is_as_recorded(step, &step->version.digest) };

	for (bndl__claim *claim = step->outcome.claims; claim; claim = claim->next) {
		past.recorded |= claim->recorded != NULL;
		past.written |= claim->written != NULL;
		past.as_written |= claim->written &&
				   bndl__version_equal(&claim->written->version, &step->version);
		past.was_executable |= (claim->recorded && claim->recorded->executable) ||
				       (claim->written && claim->written->executable);
		if (claim->recorded && claim->recorded->stands_for)
			past.original = claim->recorded;
		if (claim->kept && (!past.keeper || (claim->kept & claim->request->scope)))
			past.keeper = claim;
		if (claim->gives_up && (!past.leaver || claim->recorded))
			past.leaver = claim;
	}
	past.is_rendered_as_imported = past.original && step->outcome.winner &&
				       bndl__digest_equal(past.original->stands_for,
							  &step->outcome.winner->version.digest);
	return past;
}

static void conclude(bndl_step *step, bndl_action action, bndl_reason reason)
{
	step->outcome.action = action;
	step->outcome.reason = reason;
}

static bndl_decision decision_on(bndl_step *step, bndl_reason reason)
{
	step->outcome.decidable = true;
	if (step->decision == BNDL_DECISION_NONE && reason == BNDL_REASON_EDITED &&
	    step->session->keeps_edits)
		step->decision = BNDL_DECISION_KEEP;
	if (step->decision == BNDL_DECISION_NONE && step->session->forces)
		return BNDL_DECISION_OVERWRITE;
	return step->decision;
}

static bool is_executable(const bndl_step *step)
{
	return bndl__is_executable(&step->target->node->stat);
}

static bndl__permissions denied_by(const bndl__file *source)
{
	return source ? bndl__access_denied_by(&source->stat) : 0;
}

bndl__permissions bndl__denied_access(const bndl__claim *winner)
{
	const bndl__output *output = winner ? winner->output : NULL;
	bndl__permissions denied = 0;

	if (!output)
		return 0;
	if (!output->content.file)
		denied = denied_by(output->artifact ? output->artifact->file : output->original);
	for (const bndl__recipe *piece = &output->content; piece; piece = piece->next)
		denied |= denied_by(piece->file);
	return denied;
}

/* Whether the group or others can read the file, although they cannot read its source. */
static bool is_exposed(const bndl_step *step)
{
	return bndl__is_readable_despite(&step->target->node->stat,
					 bndl__denied_access(step->outcome.winner));
}

/* A bit that the user added is theirs; some file systems show every file with one. */
static bool needs_mode(const bndl_step *step, const history *past)
{
	bool wanted = step->outcome.winner->output->executable;
	bool has_wrong_bit = wanted != is_executable(step) && (wanted || past->was_executable);

	return !bndl__is_entry(step) && (is_exposed(step) || has_wrong_bit) &&
	       bndl__step_has_modes(step);
}

static bool is_on_record(const bndl_step *step)
{
	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next)
		if (claim->wanted &&
		    (!claim->recorded || (claim->wanted & ~claim->recorded->providers) ||
		     !bndl__digest_equal(&claim->recorded->version.digest, &step->version.digest)))
			return false;
	return true;
}

/* Whether the output is a script of ours that git has checked out with other line ends. */
static bool is_converted_script(const bndl_step *step, const history *past)
{
	const bndl__file *source = step->outcome.winner->output->content.file;

	return source && source->is_script && past->recorded && !bndl__is_adopted(step);
}

static void decide_same(bndl_step *step, const history *past)
{
	/* Line ends are no drift, but a source whose line ends were mended must still arrive, and
	 * a script must run. */
	if (step->version.size != step->outcome.winner->version.size &&
	    (past->as_written || is_converted_script(step, past)))
		conclude(step, BNDL_ACTION_UPDATE, BNDL_REASON_CHANGED);
	else if (needs_mode(step, past))
		conclude(step, BNDL_ACTION_UPDATE, BNDL_REASON_MODE);
	else if (!past->recorded && !past->written && !bndl__is_in_own_place(step))
		conclude(step, BNDL_ACTION_ADOPT, BNDL_REASON_IDENTICAL);
	else if (!is_on_record(step))
		conclude(step, BNDL_ACTION_RECORD, BNDL_REASON_IDENTICAL);
	else if (past->leaver && past->leaver->recorded)
		conclude(step, BNDL_ACTION_RELEASE, BNDL_REASON_OTHER_OWNER);
}

static void decide_users_bytes(bndl_step *step, const history *past)
{
	bndl_reason reason =
		past->recorded || past->written ? BNDL_REASON_EDITED : BNDL_REASON_FOREIGN;
	bndl_decision decision = decision_on(step, reason);

	step->outcome.overwrites = decision == BNDL_DECISION_OVERWRITE;
	if (step->outcome.overwrites)
		conclude(step, BNDL_ACTION_UPDATE, reason);
	else if (decision == BNDL_DECISION_KEEP || past->is_rendered_as_imported ||
		 bndl__is_as_recorded(step, &step->outcome.winner->version.digest))
		conclude(step, BNDL_ACTION_KEEP, reason);
	else
		conclude(step, BNDL_ACTION_CONFLICT, reason);
}

/* Takes the bytes on disk for the wanted ones, and remembers which those were. */
static void keep_original(bndl_step *step, const history *past)
{
	bndl__claim *winner = step->outcome.winner;

	if (!bndl__digest_equal(&step->version.digest, &winner->version.digest)) {
		step->outcome.stands_for =
			bndl__clone(&step->session->report->arena, &winner->version.digest,
				    sizeof(bndl__digest));
		winner->version = step->version;
	}
	if (!past->recorded)
		conclude(step, BNDL_ACTION_ADOPT, BNDL_REASON_IDENTICAL);
	else if (!is_on_record(step))
		conclude(step, BNDL_ACTION_RECORD, BNDL_REASON_IDENTICAL);
}

/* An imported original that differs from its rendering has bytes that no source can give back. */
static void update_output(bndl_step *step, const history *past)
{
	conclude(step, BNDL_ACTION_UPDATE, BNDL_REASON_CHANGED);
	step->outcome.overwrites = past->original || step->outcome.merge == BNDL__MERGED_UNTRACED;
}

static void decide_wanted(bndl_step *step)
{
	history past = history_of(step);

	if (step->seen == BNDL__SEEN_DENIED)
		conclude(step, BNDL_ACTION_CONFLICT, BNDL_REASON_PERMISSION);
	else if (bndl__obstacle_of(step->session, step))
		conclude(step, BNDL_ACTION_CONFLICT, BNDL_REASON_OBSTRUCTED);
	else if (step->seen != BNDL__SEEN_CONTENT)
		conclude(step, BNDL_ACTION_CREATE,
			 past.written ? BNDL_REASON_MISSING : BNDL_REASON_NEW);
	else if (step->outcome.winner->request->adopts ||
		 (!past.as_recorded && bndl__means_the_same(step)) ||
		 (past.is_rendered_as_imported &&
		  bndl__digest_equal(&past.original->version.digest, &step->version.digest)))
		keep_original(step, &past);
	else if (bndl__digest_equal(&step->version.digest, &step->outcome.winner->version.digest))
		decide_same(step, &past);
	else if (past.as_recorded)
		update_output(step, &past);
	else
		decide_users_bytes(step, &past);
}

/* With no source to write from, an output can only be held against its receipt. */
static void decide_kept(bndl_step *step, const history *past)
{
	const bndl__output_record *recorded = past->keeper->recorded;

	if (step->seen == BNDL__SEEN_NOTHING)
		conclude(step, BNDL_ACTION_KEEP,
			 past->written ? BNDL_REASON_MISSING : BNDL_REASON_UNAVAILABLE);
	else if (step->seen != BNDL__SEEN_CONTENT)
		conclude(step, BNDL_ACTION_KEEP,
			 step->seen == BNDL__SEEN_DENIED ? BNDL_REASON_PERMISSION :
							   BNDL_REASON_OBSTRUCTED);
	else if (!bndl__digest_equal(&recorded->version.digest, &step->version.digest))
		conclude(step, BNDL_ACTION_KEEP,
			 past->as_recorded ? BNDL_REASON_UNAVAILABLE : BNDL_REASON_EDITED);
	else if (recorded->executable && !is_executable(step) && bndl__step_has_modes(step))
		conclude(step, BNDL_ACTION_KEEP, BNDL_REASON_MODE);
}

/* Asked beforehand, so that one locked folder does not undo a whole removal. */
static bool may_remove(const bndl_step *step, const bndl__path_node **writable)
{
	const bndl__path_node *folder = step->target->node->parent;

	if (folder == *writable || step->seen == BNDL__SEEN_NOTHING)
		return true;

	int error = bndl__check_writable(step->session->workspace.handle, folder->path);

	if (!error)
		*writable = folder;
	else if (error != BNDL__OS_DENIED && error != BNDL__OS_READ_ONLY &&
		 error != BNDL__OS_FORBIDDEN)
		bndl__fail_os(step->session->report, error, folder->path, "cannot examine");
	return !error;
}

static bool is_imported(const bndl__claim *claim)
{
	return claim && claim->recorded && claim->recorded->imported;
}

/* Made when it is first needed, which is only for an adopted output that is no longer wanted. */
static const bndl__remaining *remaining_of(bndl__arena *arena, bndl__bundle_plan *bundle)
{
	bndl__remaining *remaining = &bundle->remaining;

	if (remaining->is_known)
		return remaining;
	remaining->is_known = true;
	BNDL__EACH (const bndl__artifact_record, each, &bundle->outputs->artifacts) {
		bndl__provider_set lacking =
			each->artifact->kind == BNDL_KIND_SERVER ? each->providers : each->withheld;

		if (lacking)
			bndl__add_part(arena, &remaining->withheld,
				       bndl__part_of(arena, each->artifact), lacking);
	}
	BNDL__FOR (each, &bundle->outputs->wanted) {
		const bndl__output *output = each->output;

		if (output->artifact && output->artifact->server && output->entry.name)
			bndl__add_part(arena, &remaining->servers, output->entry.name,
				       each->providers);
	}
	return remaining;
}

/* Whether the claim's output is one that its bundle, which stays deployed, no longer has. It still
 * has an artifact that the provider merely cannot be given, and a server that is wanted in another
 * file of the same provider. */
static bool has_left_its_bundle(bndl__arena *arena, const bndl__claim *claim)
{
	const bndl__output_record *record = claim ? bndl__shared_record(claim) : NULL;

	if (!record || !(bndl__refreshed(claim->request) & record->providers))
		return false;

	const bndl__remaining *remaining = remaining_of(arena, claim->bundle);
	bndl__provider_set still_had = 0;

	if (record->part && !record->imported)
		still_had |= bndl__part_providers(&remaining->withheld, record->part);
	if (record->entry.name)
		still_had |= bndl__part_providers(&remaining->servers, record->entry.name);
	return !(still_had & record->providers);
}

static void decide_removal(bndl_step *step, const history *past, const bndl__path_node **writable)
{
	bool is_gone = step->seen == BNDL__SEEN_NOTHING;
	bool is_edited = !is_gone && !past->as_recorded;
	bndl_reason reason = is_edited ? BNDL_REASON_EDITED : BNDL_REASON_UNWANTED;

	if (is_edited && decision_on(step, reason) != BNDL_DECISION_OVERWRITE)
		conclude(step, BNDL_ACTION_KEEP, reason);
	else if (!may_remove(step, writable))
		conclude(step, BNDL_ACTION_KEEP, BNDL_REASON_PERMISSION);
	else if ((step->outcome.restored = bndl__find_displaced(step->session, step)) != NULL)
		conclude(step, BNDL_ACTION_RESTORE, reason);
	else if (!is_gone)
		conclude(step, BNDL_ACTION_DELETE, reason);
	else if (past->recorded)
		conclude(step, BNDL_ACTION_RELEASE, BNDL_REASON_MISSING);
	step->outcome.overwrites =
		!is_gone && bndl__step_writes(step) &&
		(is_edited || is_imported(past->leaver) || bndl__is_adopted(step) ||
		 step->outcome.merge == BNDL__MERGED_UNTRACED);
}

/* Whether a folder or a special file of the user's now stands where ours was. */
static bool is_replaced(const bndl_step *step)
{
	const bndl__path_node *node = step->target->node;

	return !node->error && bndl__exists(&node->stat) && !bndl__is_file(&node->stat);
}

/* In the user scope a receipt can name nearly any path, and may have come with the dotfiles of
 * another machine. Outside the tools' present places, only the ledger shows that we wrote a file.
 */
static bool is_unproven(const bndl_step *step, const history *past)
{
	return step->session->workspace.home && !past->written && past->leaver &&
	       !*bndl__project_path(step->session, NULL, past->leaver->path);
}

static void decide_unwanted(bndl_step *step, const bndl__path_node **writable)
{
	history past = history_of(step);
	bool leaves_receipt = past.leaver && past.leaver->recorded;

	step->outcome.primary = past.keeper && !leaves_receipt ? past.keeper : past.leaver;
	if (past.keeper && leaves_receipt)
		conclude(step, BNDL_ACTION_RELEASE, BNDL_REASON_OTHER_OWNER);
	else if (past.keeper && (past.keeper->kept & past.keeper->request->scope))
		decide_kept(step, &past);
	else if (past.keeper)
		conclude(step, BNDL_ACTION_NONE, BNDL_REASON_OTHER_OWNER);
	else if ((bndl__is_adopted(step) &&
		  !has_left_its_bundle(&step->session->report->arena, past.leaver)) ||
		 is_replaced(step) || step->outcome.is_tracked || is_unproven(step, &past))
		conclude(step, leaves_receipt ? BNDL_ACTION_RELEASE : BNDL_ACTION_NONE,
			 BNDL_REASON_FOREIGN);
	else if (step->seen == BNDL__SEEN_DENIED)
		conclude(step, BNDL_ACTION_KEEP, BNDL_REASON_PERMISSION);
	else if (step->seen == BNDL__SEEN_OBSTACLE)
		conclude(step, BNDL_ACTION_KEEP, BNDL_REASON_OBSTRUCTED);
	else
		decide_removal(step, &past, writable);
}

static const bndl__identity *bundle_of(const bndl__claim *claim)
{
	return claim->wanted ? &claim->request->source->identity :
			       claim->request->recorded->identity;
}

static const bndl__digest *digest_of(const bndl__claim *claim)
{
	return claim->wanted ? &claim->version.digest : &claim->recorded->version.digest;
}

/* Finds the claim whose bytes are written. A claim that wants or keeps other bytes becomes the
 * step's rival. */
static bndl__claim *prevailing(bndl_step *step)
{
	bndl__claim *best = NULL;

	for (bndl__claim *claim = step->outcome.claims; claim; claim = claim->next)
		if (claim->wanted &&
		    (!best || bndl__bundle_outranks(bundle_of(claim), bundle_of(best))))
			best = claim;
	for (const bndl__claim *claim = step->outcome.claims; best && claim; claim = claim->next) {
		bool contends = claim->wanted || (claim->kept && claim->request != best->request);

		if (contends && !bndl__digest_equal(digest_of(claim), digest_of(best)))
			step->outcome.rival = claim;
	}
	return best;
}

static void decide_contested(bndl_step *step)
{
	const bndl__claim *rival = step->outcome.rival;
	bndl__claim *winner = step->outcome.winner;
	bndl__sharing sharing = BNDL__WRITER_WINS;

	if (rival && rival->request != winner->request)
		sharing = bndl__share_output(bundle_of(winner), bundle_of(rival), !rival->wanted);
	if (sharing == BNDL__NEITHER_WINS) {
		conclude(step, BNDL_ACTION_CONFLICT, BNDL_REASON_OTHER_OWNER);
	} else if (sharing == BNDL__RIVAL_STAYS) {
		winner->version = rival->recorded->version;
		conclude(step, BNDL_ACTION_NONE, BNDL_REASON_OTHER_OWNER);
	} else {
		decide_wanted(step);
	}
}

bool bndl__names_a_tree(const bndl_step *step)
{
	return bndl__is_entry(step) && step->value && strstr(step->value, BNDL__TREES_FOLDER "/");
}

static bool leaves_as(const bndl_step *step, bndl_action action, const char *part)
{
	const bndl__claim *primary = step->outcome.primary;

	return step->outcome.action == action && !step->outcome.winner && primary &&
	       primary->recorded && primary->recorded->part &&
	       bndl__path_below(part, primary->recorded->part);
}

/* The entry of a hook, or of a server that runs from a tree, may stay because it was edited. Then
 * so does its bundle's tree. */
static void spare_trees(bndl__round *round)
{
	bndl__map wired = { 0 };

	BNDL__FOR (step, &round->steps)
		if (leaves_as(step, BNDL_ACTION_KEEP, bndl_kind_name(BNDL_KIND_HOOK)) ||
		    (leaves_as(step, BNDL_ACTION_KEEP, bndl_kind_name(BNDL_KIND_SERVER)) &&
		     bndl__names_a_tree(step)))
			bndl__map_put(&round->report->arena, &wired,
				      step->outcome.primary->request->id, step);
	BNDL__FOR (step, &round->steps)
		if (wired.count && leaves_as(step, BNDL_ACTION_DELETE, BNDL__PART_TREE) &&
		    bndl__map_get(&wired, step->outcome.primary->request->id))
			step->outcome = (struct bndl__outcome){ .claims = step->outcome.claims };
}

/* A key for a map: the step's bundle and file, and the name of a hook or a list there. */
static const char *key_in_file(bndl__arena *arena, const bndl_step *step, const char *name)
{
	return bndl__format(arena, "%s\n%s\n%s", step->outcome.primary->request->id,
			    step->target->node->path, name);
}

/* A hook's entry is known by its script, so it becomes another entry when the script moves. The old
 * one must not stay beside it, or the hook would run twice: an adopted one goes like our own, and
 * an edited one is a conflict. */
static void replace_moved_hooks(bndl__round *round)
{
	bndl__arena *arena = &round->report->arena;
	const char *hook = bndl_kind_name(BNDL_KIND_HOOK);
	bndl__map staying = { 0 };

	BNDL__FOR (step, &round->steps)
		if (bndl__is_entry(step) && step->seen == BNDL__SEEN_CONTENT &&
		    step->decision != BNDL_DECISION_KEEP &&
		    (leaves_as(step, BNDL_ACTION_KEEP, hook) ||
		     (leaves_as(step, BNDL_ACTION_RELEASE, hook) &&
		      step->outcome.reason == BNDL_REASON_FOREIGN)))
			bndl__map_put(
				arena, &staying,
				key_in_file(arena, step, step->outcome.primary->recorded->part),
				step);
	if (!staying.count)
		return;
	BNDL__FOR (step, &round->steps) {
		const bndl__claim *winner = step->outcome.winner;
		const bndl_artifact *artifact = step->outcome.action == BNDL_ACTION_CREATE ?
							winner->output->artifact :
							NULL;
		bndl_step *old =
			artifact ? bndl__map_get(&staying,
						 key_in_file(arena, step,
							     bndl__part_of(arena, artifact))) :
				   NULL;
		const bndl__path_node *writable = NULL;

		if (!old)
			continue;

		const history past = history_of(old);

		decide_removal(old, &past, &writable);
		if (old->outcome.action == BNDL_ACTION_KEEP)
			conclude(step, BNDL_ACTION_CONFLICT, BNDL_REASON_EDITED);
	}
}

/* An imported group of hooks whose source has changed is replaced by entries under other names.
 * They are the user's as the group was, unless they need the bundle's tree. */
static void succeed_imported_hooks(bndl__round *round)
{
	bndl__arena *arena = &round->report->arena;
	bndl__map replaced = { 0 };

	BNDL__FOR (step, &round->steps)
		if (leaves_as(step, BNDL_ACTION_DELETE, bndl_kind_name(BNDL_KIND_HOOK)) &&
		    is_imported(step->outcome.primary))
			bndl__map_put(arena, &replaced,
				      key_in_file(arena, step, step->entry.container), step);
	if (!replaced.count)
		return;
	BNDL__FOR (step, &round->steps)
		step->outcome.succeeds_import =
			step->outcome.action == BNDL_ACTION_CREATE && bndl__is_entry(step) &&
			step->outcome.winner && !step->outcome.winner->recorded &&
			!strstr(step->outcome.winner->value, BNDL__TREES_FOLDER "/") &&
			bndl__map_get(&replaced, key_in_file(arena, step, step->entry.container));
}

void bndl__decide(bndl__round *round)
{
	const bndl__path_node *writable = NULL;

	BNDL__FOR (step, &round->steps) {
		step->outcome.primary = step->outcome.winner = prevailing(step);
		if (step->outcome.in_scope && !step->outcome.winner)
			decide_unwanted(step, &writable);
	}
	spare_trees(round);
	/* Second, because a deletion may clear the way for a file or a folder. */
	BNDL__FOR (step, &round->steps)
		if (step->outcome.winner)
			decide_contested(step);
	replace_moved_hooks(round);
	succeed_imported_hooks(round);
	bndl__mend_hook_files(round);
}
