/* What git made of our outputs in a merge. One that it left in conflict, or combined from two
 * versions, is still ours and is written anew. If its text cannot be traced to the records, it may
 * hold an edit, and goes to a backup first.
 */
#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "format/splice/merge.h"
#include "plan/hook_files.h"
#include "plan/privacy.h"
#include "plan/step.h"
#include "project/git/ignore.h"
#include "state/receipt_merge.h"

#include <string.h>

/* Whether a record on either side of a merge, or a source, accounts for bytes of that digest. block
 * is their text if they are an entry's, else NULL. */
static bool is_known(const bndl_step *step, const bndl__digest *digest, const char *block)
{
	const bndl__list *sections =
		block && step->entry.form == BNDL__MARKDOWN_BLOCK ?
			bndl__sections_of(&step->session->report->arena, block) :
			NULL;

	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next)
		for (const bndl__output_record *side = claim->recorded; side;
		     side = side->other_side)
			if (bndl__digest_equal(&side->version.digest, digest) ||
			    bndl__same_sections(side->sections, sections))
				return true;
	return bndl__is_as_wanted(step, digest) || bndl__is_as_recorded(step, digest);
}

/* value is NULL for a side that lacks the entry, which can hide no edit. */
static bool is_known_value(const bndl_step *step, const char *value)
{
	if (!value)
		return true;

	const bndl__digest digest =
		bndl__entry_digest(&step->session->report->arena, step->entry.form, value);

	return is_known(step, &digest, value);
}

static bool has_verified_record(const bndl_step *step)
{
	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next)
		if (claim->recorded && !bndl__is_unverified(claim->recorded))
			return true;
	return false;
}

static void classify_entry(bndl__merge *merge, bndl__shared_file *shared, bndl_step *step)
{
	bndl__arena *arena = &merge->report->arena;
	const char *ours = bndl__merge_value(merge, BNDL__OURS, &step->entry);
	const char *theirs = bndl__merge_value(merge, BNDL__THEIRS, &step->entry);
	bool knows_ours = is_known_value(step, ours);
	bool knows_theirs = is_known_value(step, theirs);
	bool is_traced = knows_ours && knows_theirs;

	if (has_verified_record(step) || (is_traced && bndl__is_wanted(step)))
		bndl__list_add(arena, &merge->owned, &step->entry);
	else if (is_traced)
		bndl__list_add(arena, &merge->disowned, &step->entry);
	else
		return;
	step->is_disputed = merge->is_repaired || (ours && theirs && strcmp(ours, theirs) != 0);
	shared->hides_edits |= step->is_disputed && !is_traced;

	/* Git can join the start of one entry to the end of another. If this run heals the file but
	 * does not deploy the entry's bundle, the next would take that text for an edit. */
	if (step->is_disputed && knows_ours != knows_theirs)
		bndl__list_add(arena, &merge->damaged[knows_ours ? BNDL__THEIRS : BNDL__OURS],
			       &step->entry);
}

/* One side may have removed an entry whose row git then took out of the receipt without a conflict.
 */
static void disown_marked_entries(bndl__merge *merge, bndl__shared_file *shared)
{
	bndl__arena *arena = &merge->report->arena;
	bndl__map listed = { 0 };

	BNDL__EACH (const bndl__entry_key, key, &merge->owned)
		bndl__map_put(arena, &listed, bndl__entry_name(arena, key), key);
	BNDL__EACH (const bndl__entry_key, key, &merge->disowned)
		bndl__map_put(arena, &listed, bndl__entry_name(arena, key), key);
	for (bndl__merge_side side = BNDL__OURS; side <= BNDL__THEIRS; side++) {
		const bndl__list marked = bndl__merge_marked_entries(merge, side);

		BNDL__EACH (const bndl__entry_key, key, &marked) {
			if (bndl__map_get(&listed, bndl__entry_name(arena, key)) ||
			    (bndl__merge_value(merge, BNDL__OURS, key) &&
			     bndl__merge_value(merge, BNDL__THEIRS, key)))
				continue;
			if (key->form == BNDL__JSON_ITEM)
				bndl__merge_expect_single_hook(merge, key);
			bndl__list_add(arena, &merge->disowned, key);
			shared->hides_edits = true;
		}
	}
}

const char *bndl__heal_shared_file(bndl__session *session, bndl__target_file *target,
				   const char *text)
{
	bndl__shared_file *shared = target->shared;
	bndl__merge merge = { session->report, target->node->path, shared->form, text,
			      bndl__list_conflicts(&session->report->arena, text, strlen(text)) };

	if (!merge.conflicts.count)
		return text;
	if (!bndl__merge_open(&merge))
		return NULL;
	shared->hides_edits = merge.is_repaired;
	BNDL__FOR (step, &shared->steps) {
		if (bndl__is_single_hook(step))
			bndl__merge_expect_single_hook(&merge, &step->entry);
		classify_entry(&merge, shared, step);
	}
	disown_marked_entries(&merge, shared);

	const char *healed = bndl__merge_heal(&merge);

	if (healed)
		shared->conflicted = text;
	return healed;
}

bool bndl__is_healed(const bndl__shared_file *shared)
{
	if (shared->conflicted && shared->document)
		BNDL__FOR (step, &shared->steps)
			if (step->outcome.in_scope || bndl__step_writes(step))
				return true;
	return false;
}

/* The planner compares digests. So a record that has sections, or two sides, takes on the digest of
 * the text that it is seen to stand for. */
static void match_record_to_disk(const bndl_step *step, const bndl__claim *claim)
{
	bndl__arena *arena = &step->session->report->arena;
	bndl__output_record *record = (bndl__output_record *)claim->recorded;
	bndl__output_record *other = (bndl__output_record *)record->other_side;
	bool is_seen = step->seen == BNDL__SEEN_CONTENT;

	for (bndl__output_record *side = record; side; side = side == record ? other : NULL) {
		if (side->sections && is_seen && step->value &&
		    bndl__same_sections(side->sections, bndl__sections_of(arena, step->value)))
			side->version.digest = step->version.digest;
		else if (side->sections && claim->value &&
			 bndl__same_sections(side->sections,
					     bndl__sections_of(arena, claim->value)))
			side->version.digest = claim->version.digest;
	}
	if (!other || !is_seen ||
	    !bndl__digest_equal(&other->version.digest, &step->version.digest))
		return;

	bndl__output_record ours = *record;

	ours.other_side = NULL;
	*record = *other;
	record->providers = ours.providers;
	record->adopted = ours.adopted;
	record->imported = ours.imported;
	record->other_side = other;
	*other = ours;
}

/* The text of a file that has conflict markers. It is "" for any other, and for a large one. */
static const char *conflicted_text(bndl__session *session, bndl__file *file)
{
	bndl__buffer text = bndl__buffer_new(&session->report->arena);

	if (file && file->stat.size <= BNDL__MAX_MARKDOWN_SIZE)
		bndl__assemble(session->report, &(bndl__recipe){ .file = file }, &text);
	if (strlen(text.data) != text.length ||
	    !bndl__find_any_conflict(text.data, text.length, &(size_t){ 0 }))
		bndl__buffer_resize(&text, 0);
	return bndl__buffer_keep(&text);
}

static bndl__merge_state examine_file(const bndl_step *step)
{
	bndl__session *session = step->session;
	bndl__arena *arena = &session->report->arena;
	const char *text =
		conflicted_text(session, bndl__node_file(&session->workspace, step->target->node));
	const bndl__conflicts conflicts = bndl__list_conflicts(arena, text, strlen(text));

	if (!conflicts.count)
		return BNDL__NOT_MERGED;
	for (bndl__merge_side side = BNDL__OURS; side <= BNDL__THEIRS; side++) {
		const char *bytes = bndl__side_of(arena, text, &conflicts, side);
		const bndl__version version = bndl__version_of(bytes, strlen(bytes));

		if (!is_known(step, &version.digest, NULL))
			return BNDL__MERGED_UNTRACED;
	}
	return BNDL__MERGED_TRACED;
}

static bool was_changed_on_both_sides(const bndl_step *step)
{
	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next)
		if (claim->recorded && claim->recorded->other_side)
			return bndl__is_tracked(step->session, step->target->node);
	return false;
}

static bndl__merge_state examine(const bndl_step *step)
{
	if (step->seen != BNDL__SEEN_CONTENT || is_known(step, &step->version.digest, NULL) ||
	    !has_verified_record(step))
		return BNDL__NOT_MERGED;

	bndl__merge_state state = bndl__is_entry(step) ? BNDL__NOT_MERGED : examine_file(step);

	if (!state && (step->is_disputed || was_changed_on_both_sides(step)))
		return BNDL__MERGED_UNTRACED;
	return state;
}

/* Loading finds the markers in an artifact's prose. In a code block, a script or a data file they
 * may be meant, so there they count only while git has the file as unmerged. */
static void check_sources(bndl__round *round, const bndl__claim *claim)
{
	bndl__session *session = round->session;

	for (const bndl__recipe *piece = &claim->output->content; piece; piece = piece->next) {
		size_t mark = round->report->diagnostics.count;
		bndl__file *file = piece->file;

		if (!file || !file->location || bndl__is_stopped(&round->refusals, claim->request))
			continue;

		const char *text = conflicted_text(session, file);
		size_t offset;

		if (!bndl__find_any_conflict(text, strlen(text), &offset) ||
		    !bndl__git_is_unmerged(bndl__session_git(session), file->location))
			continue;
		bndl__fail_conflict(round->report,
				    bndl__display_path(session->workspace.folder, file->location),
				    text, offset);
		bndl__refuse_bundle(round->report, &round->refusals, claim->request, mark);
	}
}

static bool may_have_been_merged(const bndl__claim *claim)
{
	const bndl__receipt *receipt = claim->request->recorded;

	if (!claim->output || !receipt || receipt->is_from_aiwg)
		return false;
	return claim->recorded ? !bndl__digest_equal(&claim->recorded->version.digest,
						     &claim->version.digest) :
				 receipt->conflict.line != 0;
}

void bndl__recognise_merges(bndl__round *round)
{
	BNDL__FOR (step, &round->steps) {
		if (!step->outcome.in_scope)
			continue;
		for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next) {
			if (claim->recorded &&
			    (claim->recorded->sections || claim->recorded->other_side))
				match_record_to_disk(step, claim);
			if (may_have_been_merged(claim))
				check_sources(round, claim);
		}
		step->outcome.merge = examine(step);
	}
}

static void explain(const bndl__session *session, const bndl__conflicted_file *file)
{
	bndl_report *report = session->report;
	bndl_diagnostic *finding;

	if (session->is_inspection || !file->is_healed) {
		finding = bndl__error(report, BNDL_DRIFT, "conflict-markers", file->path,
				      "holds git's conflict markers");
		finding->hint =
			"they are in generated text, which bundlectl use heals once nothing else stops it";
	} else {
		finding = bndl__note(report, "conflict-healed", file->path,
				     "git's conflict is in generated text, and this run heals it");
		if (file->backup)
			finding->hint = bndl__concat(&report->arena, "both sides are kept in ",
						     file->backup, "");
	}
	finding->position = file->position;
}

void bndl__explain_merges(const bndl__changeset *changeset)
{
	const bndl__session *session = changeset->session;

	BNDL__FOR (file, &changeset->conflicted)
		explain(session, file);
	BNDL__FOR (bundle, &changeset->round.bundles) {
		const bndl__receipt *receipt = bundle->request->recorded;

		if (receipt && receipt->conflict.line)
			explain(session,
				&(bndl__conflicted_file){ receipt->node->path, receipt->conflict,
							  bundle->changes });
	}
	BNDL__FOR (target, &session->targets) {
		const bndl__shared_file *shared = target->shared;

		if (shared && shared->conflicted)
			explain(session, &(bndl__conflicted_file){
						 target->node->path,
						 bndl__conflict_position(shared->conflicted),
						 shared->changes, target->backup });
	}
}
