/* Gathering the changes of a transaction, and carrying them out: stage, journal, sync, rename,
 * sync, commit. */
#include "txn/transaction.h"

#include "os/folder.h"
#include "os/sync.h"
#include "txn/recover.h"
#include "txn/staging.h"
#include "txn/undo.h"

#include <limits.h>
#include <stdio.h>

static bndl__change *add_change(bndl__transaction *transaction, bndl__path_node *node,
				bndl__change_kind kind)
{
	bndl__change *change = bndl__list_add_new(&transaction->workspace->report->arena,
						  &transaction->changes, sizeof(*change));

	if (change) {
		*change = (bndl__change){ .kind = kind, .path = node->path, .node = node };
		node->change = change;
	}
	return change;
}

static bool refuse(const bndl__transaction *transaction, const bndl__path_node *node, int error)
{
	bndl__fail_os(transaction->workspace->report, error, node->path, "cannot change");
	return false;
}

/* Whether nothing is there, or will be once the earlier changes are made. */
static bool is_vacant(const bndl__path_node *node)
{
	if (!node->change)
		return !bndl__exists(&node->stat);
	return node->change->kind == BNDL__TAKE || node->change->kind == BNDL__PRUNE;
}

static bool need_folder(bndl__transaction *transaction, bndl__path_node *node)
{
	if (!node || node->needed)
		return true;
	if (node->error)
		return refuse(transaction, node, node->error);
	if (!need_folder(transaction, node->parent))
		return false;
	node->needed = true;
	if (bndl__is_folder(&node->stat))
		return true;
	if (!is_vacant(node))
		return refuse(transaction, node, ENOTDIR);
	return bndl__node_lies_in(transaction->common_folder, node) ||
	       add_change(transaction, node, BNDL__MAKE);
}

/* Adds a change that displaces the regular file at node. */
static bndl__change *displace(bndl__transaction *transaction, bndl__path_node *node,
			      bndl__change_kind kind, const bndl__version *before)
{
	int error = node->change ? EEXIST : node->error;

	if (!error && !bndl__is_file(&node->stat))
		error = bndl__is_folder(&node->stat) ? EISDIR : ENXIO;
	if (error) {
		refuse(transaction, node, error);
		return NULL;
	}

	bndl__change *change = add_change(transaction, node, kind);

	if (change) {
		change->before = before ? *before : (bndl__version){ 0 };
		change->reads_before = !before;
		change->keeps_mode = true;
		change->mode = node->stat.mode & 0777;
		change->executable = bndl__is_executable(&node->stat);
	}
	return change;
}

bndl__change *bndl__transaction_write(bndl__transaction *transaction, bndl__path_node *node,
				      const bndl__recipe *content, const bndl__version *before)
{
	bndl__change *change;

	if (!node || !content || !need_folder(transaction, node->parent))
		return NULL;
	if (is_vacant(node) && !node->error)
		change = add_change(transaction, node, BNDL__PUT);
	else
		change = displace(transaction, node, BNDL__SWAP, before);
	if (change)
		change->content = content;
	return change;
}

bndl__change *bndl__transaction_delete(bndl__transaction *transaction, bndl__path_node *node,
				       const bndl__version *before)
{
	return node ? displace(transaction, node, BNDL__TAKE, before) : NULL;
}

void bndl__transaction_delete_link(bndl__transaction *transaction, bndl__path_node *node)
{
	if (bndl__is_link(&node->stat))
		add_change(transaction, node, BNDL__TAKE);
	else
		bndl__fail_stale(transaction->workspace->report, node->path);
}

bool bndl__transaction_make_folder(bndl__transaction *transaction, bndl__path_node *node)
{
	return node && need_folder(transaction, node);
}

void bndl__transaction_prune(bndl__transaction *transaction, bndl__path_node *node)
{
	bndl__change *change = NULL;

	if (node && !node->change && bndl__is_folder(&node->stat))
		change = add_change(transaction, node, BNDL__PRUNE);
	if (change)
		change->mode = node->stat.mode & 0777;
}

bool bndl__begin_writing(bndl__workspace *workspace)
{
	return bndl__workspace_lock(workspace, true) && bndl__recover(workspace);
}

/* Up to this many changes are synced one by one. Syncing the whole file system costs less for
 * more, but also waits for what other programs have written. */
enum { FEW_CHANGES = 12 };

typedef struct commit {
	bndl__transaction *transaction;
	bndl__workspace *workspace;
	bndl__list *changes;
	bndl__staging staging;
} commit;

static bool succeeded(const commit *self, int error, const char *path, const char *action)
{
	if (error)
		bndl__fail_os(self->workspace->report, error, path, action);
	return !error;
}

static bool write_journal(commit *self)
{
	bndl__buffer text = bndl__buffer_new(&self->workspace->report->arena);
	int fd;
	int error = bndl__create_file(self->workspace->handle, self->staging.journal, 0600, &fd);

	if (!error) {
		error = bndl__journal_write(&text, fd, &self->staging.seal, self->changes);
		error = bndl__close_written(fd, error);
	}
	bndl__buffer_free(&text);
	return succeeded(self, error, self->staging.journal, "cannot write");
}

static int sync_areas(const commit *self, int (*flush)(int dir, const char *path))
{
	int error = 0;

	BNDL__EACH (const bndl__area, area, &self->staging.areas)
		error = error ? error : flush(self->workspace->handle, area->path);
	return error;
}

/* Syncs whole file systems if there are many changes. ENOTSUP if the caller is to sync each file
 * instead. */
static int sync_at_once(const commit *self)
{
	return self->changes->count > FEW_CHANGES ? sync_areas(self, bndl__sync_file_system) :
						    ENOTSUP;
}

static int sync_parent(int dir, const char *folder)
{
	char parent[PATH_MAX];

	(void)snprintf(parent, sizeof(parent), "%s/..", folder);
	return bndl__sync(dir, parent);
}

static int sync_staged(const commit *self)
{
	int dir = self->workspace->handle;
	int error = sync_at_once(self);

	if (error != ENOTSUP)
		return error;
	error = bndl__sync(dir, self->staging.journal);
	BNDL__EACH (const bndl__change, change, self->changes)
		if (!error && bndl__brings_something(change))
			error = bndl__sync(dir, change->slot);
	BNDL__EACH (const char, folder, &self->staging.made)
		error = error ? error : sync_parent(dir, folder);
	error = error ? error : sync_areas(self, bndl__sync);
	return error ? error : sync_areas(self, sync_parent);
}

static int sync_renames(const commit *self)
{
	int error = sync_at_once(self);

	return error == ENOTSUP ? bndl__sync_parents(self->workspace, self->changes) : error;
}

static bool stage(commit *self)
{
	bndl__transaction *transaction = self->transaction;
	bndl__path_node *common = transaction->common_folder;

	if (!bndl__staging_open(&self->staging) ||
	    (common && !succeeded(self, bndl__make_folders(&self->staging, common), common->path,
				  "cannot create")) ||
	    !bndl__stage_changes(&self->staging, self->changes) ||
	    (transaction->verify && !transaction->verify(transaction, transaction->verify_data)))
		return false;
	return write_journal(self) &&
	       succeeded(self, sync_staged(self), self->staging.folder, "cannot sync");
}

/* Whether an edit since the plan could have left the size and the modification time as they were.
 * This is asked before the rename, which changes the inode's own time. */
static bool needs_reading(const commit *self, const bndl__change *change)
{
	const bndl__file_stat *planned = &change->node->stat;
	bndl__file_stat stat;

	if (!S_ISREG(planned->mode))
		return false;
	return change->has_user_data || !bndl__is_stable(planned, self->workspace->opened) ||
	       bndl__stat(self->workspace->handle, change->path, &stat) != 0 ||
	       stat.changed != planned->changed;
}

/* The old file is looked at after it has left its place, when no editor can reach it any more.
 * ESTALE if it is not the one that the plan saw. */
static int check_displaced(const commit *self, const bndl__change *change, const char *kept,
			   bool reads)
{
	const bndl__file_stat *planned = &change->node->stat;
	bndl__version version = change->before;
	bndl__file_stat stat;
	int error = bndl__stat(self->workspace->handle, kept, &stat);

	if (!error && (stat.mode != planned->mode || stat.inode != planned->inode ||
		       stat.size != planned->size || stat.modified != planned->modified))
		return ESTALE;
	if (!error && reads)
		error = bndl__read_version(self->workspace->handle, kept, BNDL__HASH_CONTENT,
					   &version, &stat);
	return error || bndl__version_equal(&version, &change->before) ? error : ESTALE;
}

static int move_aside(const commit *self, const bndl__change *change, const char *kept)
{
	bool reads = needs_reading(self, change);
	int error = bndl__move(self->workspace->handle, change->path, kept);

	return error ? error : check_displaced(self, change, kept, reads);
}

static int swap(const commit *self, const bndl__change *change)
{
	char aside[PATH_MAX];
	bool reads = needs_reading(self, change);
	int error = bndl__exchange(self->workspace->handle, change->slot, change->path);

	if (error != ENOTSUP)
		return error ? error : check_displaced(self, change, change->slot, reads);
	(void)snprintf(aside, sizeof(aside), "%s" BNDL__ASIDE, change->slot);
	error = move_aside(self, change, aside);
	return error ? error : bndl__move(self->workspace->handle, change->slot, change->path);
}

/* A folder stays if it holds something, is a mount point, or is not ours to remove. */
static int prune(const commit *self, const bndl__change *change)
{
	int error = bndl__remove_folder(self->workspace->handle, change->path);

	if (error &&
	    bndl__check_writable(self->workspace->handle, change->node->parent->path) == EACCES)
		return 0;
	return error == ENOTEMPTY || error == EEXIST || error == EBUSY || error == ENOENT ? 0 :
											    error;
}

/* Some systems do nothing when a name is renamed to another spelling of itself. */
static int rename_by_slot(const commit *self, const bndl__change *change)
{
	int error = bndl__move(self->workspace->handle, change->new_path, change->slot);

	return error ? error : bndl__move(self->workspace->handle, change->slot, change->new_path);
}

static int publish_change(const commit *self, const bndl__change *change)
{
	switch (change->kind) {
	case BNDL__SWAP:
		return swap(self, change);
	case BNDL__TAKE:
		return move_aside(self, change, change->slot);
	case BNDL__PRUNE:
		return prune(self, change);
	case BNDL__RENAME:
		return rename_by_slot(self, change);
	default:
		return bndl__move(self->workspace->handle, change->slot, change->path);
	}
}

static bool publish(commit *self)
{
	bndl_report *report = self->workspace->report;

	self->transaction->exposed = bndl__now();
	BNDL__EACH (const bndl__change, change, self->changes) {
		if (change->carried)
			continue;
		if (!bndl__progress(report, &self->workspace->context->run_options,
				    BNDL_PHASE_COMMIT, change_index, self->changes->count))
			return false;

		int error = publish_change(self, change);

		if (error == ESTALE || error == EEXIST || error == ENOTEMPTY ||
		    bndl__is_absent(error))
			bndl__fail_stale(report, change->path);
		else
			succeeded(self, error, change->path, "cannot change");
		if (error)
			return false;
	}
	return succeeded(self, sync_renames(self), self->workspace->folder, "cannot sync");
}

static void delete_old_file(bndl_report *worker, size_t index, void *data)
{
	const commit *self = data;
	const bndl__change *change = self->changes->items[index];

	(void)worker;
	/* What this misses is met again when the staging folder goes. */
	if (change->kind == BNDL__SWAP || change->kind == BNDL__TAKE)
		(void)bndl__remove_file(self->workspace->handle, change->slot);
}

/* Freeing a file's blocks can wait on the disk, which threads do side by side. It is too late to
 * cancel. */
static void delete_old_files(commit *self)
{
	const bndl__run_options run_options = { self->workspace->context->run_options.threads };
	bndl_report unused = { 0 };
	uint64_t bytes = 0;

	BNDL__EACH (const bndl__change, change, self->changes)
		bytes += change->kind == BNDL__PUT ? 0 : change->before.size;
	if (bytes)
		bndl__parallel(&unused, &run_options,
			       (bndl__batch){ BNDL_PHASE_COMMIT, self->changes->count,
					      delete_old_file, self, bytes });
}

/* With the journal gone for good, what is staged has no meaning, and may go in any order. */
static void clean_up(commit *self, bool journalled)
{
	int error = journalled ? bndl__sync(self->workspace->handle, self->staging.folder) : 0;

	if (!error && journalled)
		delete_old_files(self);
	if (!error)
		error = bndl__staging_discard(&self->staging);
	if (error)
		bndl__warn_os(self->workspace->report, error, self->staging.folder,
			      "left for the next command to clean up");
}

static int remove_journal(const commit *self)
{
	int error = self->staging.areas.count ?
			    bndl__remove_file(self->workspace->handle, self->staging.journal) :
			    0;

	return error == ENOENT ? 0 : error;
}

bool bndl__transaction_commit(bndl__transaction *transaction)
{
	commit self = { transaction, transaction->workspace, &transaction->changes };

	bndl__list_extend(&self.workspace->report->arena, self.changes, &self.workspace->renames);
	self.workspace->renames = (bndl__list){ 0 };
	if (bndl__halted(self.workspace->report))
		return false;
	if (!transaction->changes.count)
		return true;
	if (!bndl__staging_name(&self.staging, self.workspace))
		return false;

	bool staged = stage(&self);

	if (staged && publish(&self) &&
	    succeeded(&self, remove_journal(&self), self.staging.journal, "cannot commit")) {
		clean_up(&self, true);
		return true;
	}
	if ((!staged || bndl__undo(self.workspace, self.changes)) && remove_journal(&self) == 0)
		clean_up(&self, staged);
	return false;
}

/* Staging makes some folders in place, and removes them if they are left empty. */
static void look_again_at_folders(bndl__workspace *workspace, bndl__path_node *innermost)
{
	for (bndl__path_node *node = innermost; node; node = node->parent) {
		const char *location =
			bndl__node_location(&workspace->report->arena, workspace, node);
		bndl__file_stat stat;

		if (bndl__is_absent(bndl__stat(BNDL__NO_DIR, location, &stat)))
			node->stat = stat;
	}
}

void bndl__transaction_rewind(bndl__transaction *transaction)
{
	bndl__workspace *workspace = transaction->workspace;

	BNDL__EACH (bndl__change, change, &transaction->changes) {
		bndl__file_stat *planned = &change->node->stat;
		bndl__file_stat stat;

		if (change->kind == BNDL__RENAME)
			bndl__list_add(&workspace->report->arena, &workspace->renames, change);
		/* A file that was moved away and back differs only in the inode's own time. As that
		 * is now recent, the next commit reads the file before it gives it up. */
		if (bndl__exists(planned) &&
		    bndl__stat(workspace->handle, change->path, &stat) == 0)
			planned->changed = stat.changed;
	}
	BNDL__EACH (bndl__path_node, node, &workspace->all) {
		node->change = NULL;
		node->needed = false;
	}
	look_again_at_folders(workspace, transaction->common_folder);
	look_again_at_folders(workspace, bndl__workspace_find(workspace, workspace->local));
	if (!bndl__exists(&workspace->root->stat))
		bndl__workspace_close(workspace);
}
