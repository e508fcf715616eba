/* The one way that files are changed: wholly or not at all.
 *
 * New files are staged aside and synced with a journal, then renamed into place while the old ones
 * are kept. Deleting the journal commits. Until then, any failure or crash is undone from it.
 */
#ifndef BNDL_TXN_TRANSACTION_H
#define BNDL_TXN_TRANSACTION_H

#include "txn/journal.h"

/* Start it as { .workspace = &workspace }. Changes take effect in the order in which they are
 * added. */
typedef struct bndl__transaction {
	bndl__workspace *workspace;
	bndl__list changes;
	/* Optional: a last look at the staged files, each at its change's slot. False, after an
	 * error, stops the transaction before anything is in place. */
	bool (*verify)(struct bndl__transaction *transaction, void *data);
	void *verify_data;
	/* Optional, and set before any change is added: a folder that runs in other workspaces may
	 * be making too. It is made in place and not staged, so a crash can leave it empty. */
	bndl__path_node *common_folder;
	int64_t exposed; /* once committed: before this time, nobody else could touch a new file */
} bndl__transaction;

/* Each of these returns the change, for the caller to refine, or NULL after an error or if an
 * argument is NULL. `before` is the version of the file at the node, as the caller read it; with
 * NULL it is read when the transaction is staged. */

/* Creates or replaces a file, and makes the folders above it. A replaced file keeps its mode. */
bndl__change *bndl__transaction_write(bndl__transaction *transaction, bndl__path_node *node,
				      const bndl__recipe *content, const bndl__version *before);
bndl__change *bndl__transaction_delete(bndl__transaction *transaction, bndl__path_node *node,
				       const bndl__version *before);
/* Deletes a link itself, at a node from bndl__workspace_name() that has been examined. */
void bndl__transaction_delete_link(bndl__transaction *transaction, bndl__path_node *node);
/* Makes a folder, if there is none, even if nothing is put in it. */
bool bndl__transaction_make_folder(bndl__transaction *transaction, bndl__path_node *node);
/* Removes a folder if it is empty by then, and nothing is to be put in it. */
void bndl__transaction_prune(bndl__transaction *transaction, bndl__path_node *node);

/* Carries the changes out. The workspace must be locked exclusively, recovered, and checked with
 * bndl__workspace_unchanged() if its nodes were found before the lock. False after an error. */
bool bndl__transaction_commit(bndl__transaction *transaction);

/* After a commit that was undone, makes the workspace's nodes fit for another transaction. */
void bndl__transaction_rewind(bndl__transaction *transaction);

/* Opens the way for a command that writes: takes the exclusive lock and recovers. */
bool bndl__begin_writing(bndl__workspace *workspace);

#endif
