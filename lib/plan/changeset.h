/* The changeset: all that a plan will change, and the digest that stands for it.
 *
 * Start one as { session }. An operation that deploys fills it from its last round; any operation
 * may add files of its own, or a copy of a folder. Sealing it makes it ready to apply.
 */
#ifndef BNDL_PLAN_CHANGESET_H
#define BNDL_PLAN_CHANGESET_H

#include "os/parallel.h"
#include "plan/copy.h"
#include "plan/round.h"

/* A whole file that is written with the outputs, and after them: state, settings or a new bundle.
 */
typedef struct bndl__file_edit {
	bndl__path_node *node;
	const char *text;            /* NULL deletes it */
	const bndl__version *before; /* optional: of the text that it was made from */
	bndl__file *file;            /* if set, its bytes are written, and text is "" */
	bool has_user_data;
	bool is_in_common_folder; /* other projects write to its folder too */
	bool backed_up;           /* what it holds now is saved as a backup */
	bool derived; /* it follows from the receipts, or holds a time: the digest leaves it out */

	/* The planner's own. */
	const bndl__recipe *generated; /* in place of text, for a receipt or the ledger */
	bndl__version after;           /* of the new bytes, unless it is derived */
} bndl__file_edit;

typedef BNDL__LIST_OF(bndl__file_edit) bndl__file_edits;

/* A file with conflicts in generated text. */
typedef struct bndl__conflicted_file {
	const char *path;
	bndl__position position;
	bool is_healed;
	const char *backup; /* or NULL */
} bndl__conflicted_file;

typedef struct bndl__changeset {
	bndl__session *session;
	bndl__round round; /* empty if nothing is deployed */
	bndl__steps steps; /* those that are listed to the user, by path */
	size_t unchanged;  /* how many outputs need no step */
	bndl__file_edits edits;
	bndl__folder_copy *copy; /* or NULL */
	/* Of strings: files outside the project that the operation appends to after the commit.
	 * They are only listed. */
	bndl__list appended;
	/* Text that stands for the settings that change in a derived edit, which the digest would
	 * otherwise miss; or NULL. */
	const char *settings;
	BNDL__LIST_OF(bndl__conflicted_file) conflicted; /* to be reported with the planner's own */
	bool is_sealed;
	const char *digest;

	/* The planner's own. */
	bndl_step *exclude_step; /* if our block in info/exclude changes */
	struct bndl__receipt_hasher *hasher;
	size_t first_finding;
} bndl__changeset;

/* Works out the shared files and the receipts that a round leads to. The receipts are hashed
 * on other threads until the second call, so between the two is the time to add files that follow
 * from them. False after an error; the second is then not called. */
bool bndl__changeset_begin(bndl__changeset *changeset, const bndl__round *round);
/* Lists the steps, with the conflicts of earlier rounds, and raises the findings about them. False
 * if there was an error since the first call. */
bool bndl__changeset_finish(bndl__changeset *changeset, const bndl__steps *conflicts);

/* Returns the edit, for the caller to refine, or NULL if node is NULL. */
bndl__file_edit *bndl__changeset_edit(bndl__changeset *changeset, bndl__path_node *node,
				      const char *text);
/* The same for a bundle's file, whose bytes may hold NULs. It is executable if `original` is, and
 * no more readable; that may be NULL. */
bndl__file_edit *bndl__changeset_write(bndl__changeset *changeset, bndl__path_node *node,
				       const char *bytes, size_t length,
				       const bndl__file_stat *original);
/* The same for a copy of a file, which must have its digest. */
bndl__file_edit *bndl__changeset_copy(bndl__changeset *changeset, bndl__path_node *node,
				      bndl__file *file);
/* Computes the digest, unless the call has halted. */
void bndl__changeset_seal(bndl__changeset *changeset);

bool bndl__has_changes(const bndl__changeset *changeset);

typedef enum bndl__applied {
	BNDL__NOT_TRIED,   /* the changeset was stale, or that could not be told */
	BNDL__INTERRUPTED, /* busy or cancelled; all is as it was, and it may be tried again */
	BNDL__FAILED,
	BNDL__NOTHING_TO_DO,
	BNDL__COMMITTED
} bndl__applied;

/* Carries a sealed changeset out in one transaction. It leaves the workspace locked. */
bndl__applied bndl__changeset_apply(bndl__changeset *changeset);

#endif
