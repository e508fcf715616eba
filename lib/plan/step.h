/* The planner's insides: steps, and the stages that make and decide them. A step is one output, and
 * a claim is one bundle's interest in it. Each stage names its file. */
#ifndef BNDL_PLAN_STEP_H
#define BNDL_PLAN_STEP_H

#include "plan/changeset.h"

/* What one bundle wants of an output and has on record for it, under one of the paths that lead to
 * it. */
typedef struct bndl__claim {
	struct bndl__claim *next;
	bndl__bundle_plan *bundle;
	bndl__bundle_request *request; /* the bundle's */
	const char *path;
	const bndl__output_record *recorded; /* in its receipt, or NULL */
	const bndl__output_record *written;  /* in the ledger, or NULL */
	const bndl__output *output;          /* what it wants there, or NULL */
	bndl__provider_set wanted;
	bndl__provider_set kept; /* recorded providers that this call leaves alone */
	bool gives_up;           /* it gives up a provider, or is only in the ledger and stale */
	bndl__version version;   /* of the output */
	const char *value;       /* of an entry */
} bndl__claim;

typedef enum bndl__disk_state {
	BNDL__SEEN_NOTHING,
	BNDL__SEEN_CONTENT,
	BNDL__SEEN_DENIED,
	BNDL__SEEN_OBSTACLE
} bndl__disk_state;

/* Whether an output that differs from its records is git's work. */
typedef enum bndl__merge_state {
	BNDL__NOT_MERGED,
	BNDL__MERGED_TRACED,
	BNDL__MERGED_UNTRACED /* but an edit may hide in it */
} bndl__merge_state;

/* The user's file or entry that an output replaced, as it is kept in a backup. */
typedef struct bndl__displaced {
	bndl__path_node *backup;
	bndl__version version;
	const char *value; /* of an entry */
} bndl__displaced;

/* One output: a real file, or an entry in one. It lasts through all rounds. */
struct bndl_step {
	bndl__session *session;
	struct bndl__target_file *target;
	bndl__entry_key entry;
	bndl_step *original; /* itself, or what it is a copy of */
	bndl_decision decision;
	bool is_in_checkpoint; /* see api/revisions.h */

	/* What is on disk, once observed. */
	bool observed;
	bool is_disputed; /* the two sides of a conflict have different text for the entry */
	bndl__disk_state seen;
	unsigned ordinal; /* of the item that is taken for ours, among those of its name */
	bndl__version version;
	const char *value;

	/* Made anew in each round. */
	struct bndl__outcome {
		bndl__claim *claims;
		bndl__claim *winner;      /* whose output is wanted, or NULL */
		bndl__claim *primary;     /* the claim whose bundle and path are shown */
		const bndl__claim *rival; /* one that wants or holds other bytes, or NULL */
		bool in_scope;        /* the call is about it, so it is compared with the disk */
		bool decidable;       /* the host may choose to keep or to overwrite it */
		bool is_tracked;      /* a personal file that git has now, so it is never deleted */
		bool overwrites;      /* bytes of the user's, which go to a backup first */
		bool succeeds_import; /* it takes the place of an imported entry, so it stays too */
		bndl__merge_state merge : 8;
		bndl_action action : 8;
		bndl_reason reason : 8;
		const bndl__digest *stands_for;  /* for its record, if an imported original stays */
		const bndl__displaced *restored; /* for BNDL_ACTION_RESTORE */
		const struct bndl__step_label *label; /* for a listed step */
	} outcome;
};

/* The strings that the public accessors hand out. api/revisions.c must retain each. */
typedef struct bndl__step_label {
	const char *path;
	const char *entry;
	const char *bundle;
	const char *backup;
	const char *command;
	const char *hashes[2];
	bndl__list providers;
} bndl__step_label;

/* A real file that outputs land in. */
typedef struct bndl__target_file {
	bndl__path_node *node;
	bndl_step whole;
	struct bndl__shared_file *shared; /* if it has entries */
	const char *backup;               /* where it is saved in this round, or NULL */
} bndl__target_file;

/* A file in which we own only entries, such as settings.json or AGENTS.md. */
typedef struct bndl__shared_file {
	bndl__map by_key;
	bndl__steps steps;
	bndl__entry_form form;
	bool opened;
	bndl__document *document; /* NULL if it cannot be spliced */
	bndl__list findings;      /* why not */
	bndl__version version;
	bndl__map ours; /* which containers we made, as far as was asked */
	/* The text on disk if it has conflicts, which the document is without; else NULL. */
	const char *conflicted;
	bool hides_edits; /* healing it drops text that no record accounts for */
	/* What this round makes of it. */
	bool changes;
	const char *text; /* NULL deletes it */
} bndl__shared_file;

static inline bool bndl__is_json_form(bndl__entry_form form)
{
	return form == BNDL__JSON_MEMBER || form == BNDL__JSON_ITEM;
}

static inline bool bndl__is_entry(const bndl_step *step)
{
	return step->entry.form != BNDL__WHOLE_FILE;
}

/* Whether it is a client's settings file in the user scope. */
static inline bool bndl__may_hold_secrets(const bndl__target_file *target)
{
	return target->whole.session->workspace.home && target->shared &&
	       target->shared->form != BNDL__MARKDOWN_BLOCK;
}

static inline bool bndl__step_writes(const bndl_step *step)
{
	return step->outcome.action >= BNDL_ACTION_CREATE &&
	       step->outcome.action <= BNDL_ACTION_RESTORE;
}

/* The look that other threads take ahead at one output on record. */
typedef struct bndl__look {
	const char *path;      /* NULL for an entry */
	bndl__path_node *node; /* set it, and bndl__finish_lookahead() hands it the stat */
	bndl__file_stat stat;
} bndl__look;

/* lookahead.c: one look for each output in the bundle's receipt; NULL if none are being taken. */
bndl__look *bndl__looks_for(const bndl__session *session, const bndl__bundle_request *bundle);

/* The stages of a round, in order. */

/* claims.c: ties the wanted, recorded and written outputs to steps. */
void bndl__gather_claims(bndl__round *round);
/* digest.c: hashes each wanted output. */
void bndl__digest_wanted(bndl__round *round);
/* observe.c: reads what is on disk for each step in scope. */
void bndl__observe(bndl__round *round);
/* same_meaning.c: whether the entry on disk is the wanted server in another spelling. */
bool bndl__means_the_same(const bndl_step *step);
/* merges.c: finds the outputs that git merged, and refuses sources that it left in conflict. */
void bndl__recognise_merges(bndl__round *round);
/* tracked.c: withdraws the claims that git's index speaks against. */
void bndl__check_git_index(bndl__round *round);
/* decide.c: the three-way decision. */
void bndl__decide(bndl__round *round);

/* The stages that make a changeset of the last round, in order. */

/* letter_case.c: renames the files and folders of ours whose names change only in case. */
void bndl__plan_renames(bndl__round *round);
/* backups.c: chooses where each file of the user's that is overwritten is saved. */
void bndl__name_backups(bndl__round *round);
/* splice.c: makes the new text of each shared file. */
void bndl__splice_shared_files(bndl__session *session);
/* record.c: makes each bundle's next receipt and ledger entry, and adds each changed receipt. */
void bndl__record_outcome(bndl__changeset *changeset);
/* exclude.c: updates info/exclude to match the personal receipts. */
void bndl__plan_exclude_block(bndl__changeset *changeset);
/* explain.c: lists the steps, and raises the findings about them. */
void bndl__explain(bndl__changeset *changeset, const bndl__steps *conflicts);
/* merges.c: reports the conflicts in receipts and shared files. */
void bndl__explain_merges(const bndl__changeset *changeset);
/* losses.c: reports the losses, summed up. */
void bndl__sum_up_losses(bndl__round *round);

/* edit_steps.c: the steps of a sealed changeset, and one for each edit that a user would want to
 * see. */
bndl__steps bndl__steps_to_preview(const bndl__changeset *changeset);

/* Helpers that several stages use. */

/* The claim's record in the receipt, else in the ledger, else NULL. */
const bndl__output_record *bndl__shared_record(const bndl__claim *claim);
/* The claim's record in the ledger, else in the receipt, else NULL. */
const bndl__output_record *bndl__local_record(const bndl__claim *claim);
/* Whether some bundle wants the step's output. */
bool bndl__is_wanted(const bndl_step *step);
/* Whether one wants it with that digest. */
bool bndl__is_as_wanted(const bndl_step *step, const bndl__digest *digest);
/* Whether a receipt or the ledger has that digest for the step. */
bool bndl__is_as_recorded(const bndl_step *step, const bndl__digest *digest);
/* Whether the step is an entry whose text on disk names the folder of a bundle's tree. */
bool bndl__names_a_tree(const bndl_step *step);
/* The text of a shared file without its conflicts, if it has any; NULL after an error. */
const char *bndl__heal_shared_file(bndl__session *session, bndl__target_file *target,
				   const char *text);
/* Whether the file has conflicts, and this round writes it without them. */
bool bndl__is_healed(const bndl__shared_file *shared);
/* Whether the output lies in a folder or between markers of ours, and so is never the user's. */
bool bndl__is_in_own_place(const bndl_step *step);
/* Whether the output on record was in this checkout before us. */
bool bndl__is_adopted(const bndl_step *step);
/* Finds the claimed paths that are other spellings of one file. True if it found new ones, and the
 * claims must be gathered again. */
bool bndl__merge_spellings(bndl__round *round);
/* What keeps a file from being written at the step's path, given the deletions; or NULL. */
const bndl__path_node *bndl__obstacle_of(bndl__session *session, const bndl_step *step);
/* The permissions that the file of a wanted output must not have. Accepts NULL. */
bndl__permissions bndl__denied_access(const bndl__claim *winner);
/* The outermost container above the step's entry that is ours, or NULL. */
const char *bndl__made_container(bndl__arena *arena, const bndl_step *step);
/* Where this plan keeps its backup of the file at path. */
const char *bndl__backup_path(bndl__session *session, const char *path);
/* What the step's output displaced, if its backup is still there; else NULL. */
const bndl__displaced *bndl__find_displaced(bndl__session *session, const bndl_step *step);
/* Adds the edit that writes the receipt at the node, which may be NULL. */
void bndl__add_receipt_edit(bndl__changeset *changeset, bndl__path_node *node,
			    const bndl__receipt *receipt);
/* The ledger once the changeset is applied; NULL if it is to go. */
const bndl__recipe *bndl__next_ledger(bndl__changeset *changeset);
/* Labels a step, and adds it to those that are listed to the user. */
void bndl__list_step(bndl__changeset *changeset, bndl_step *step);
/* Puts listed steps in order of path. */
void bndl__sort_steps(bndl__steps *steps);
/* An entry as users see it: "mcpServers.search" for the member "search" of "/mcpServers". */
const char *bndl__entry_name(bndl__arena *arena, const bndl__entry_key *entry);
/* The files that the claim's output is made from, as users see them. */
bndl__list bndl__sources_of(bndl__arena *arena, const bndl__claim *claim);
/* Whether the bundle's source is the project's or the user's own, so that edits may be saved there.
 */
bool bndl__is_editable(const bndl__bundle_request *bundle);
/* What to do about an edited output that is still wanted. */
const char *bndl__hint_for_edit(bndl__arena *arena, const bndl_step *step);
/* Reports a step that cannot go ahead. *last is the file explained before, so that a shared file's
 * own faults come once. */
void bndl__explain_step(bndl__session *session, const bndl_step *step,
			const bndl__target_file **last);
/* Says that a bundle on record is `what` for want of its source: an error if it was named. */
void bndl__report_out_of_reach(bndl_report *report, const bndl__bundle_request *bundle,
			       const char *what);
/* The step's bytes before or after, as a version; NULL if there are none. */
const bndl__version *bndl__step_version(const bndl_step *step, bndl_side side);
/* Prunes the folders that deletions may leave empty, but for those that are the user's. */
void bndl__prune_folders(bndl__round *round, bndl__transaction *transaction);
/* The paths of the folders that hold outputs and were there before us, for the ledger. */
bndl__list bndl__users_folders(bndl__round *round);

#endif
