#include "plan/copy.h"

#include "base/path.h"
#include "base/str.h"
#include "txn/rows.h"

#include <string.h>

/* A source file that the cleanup deletes, and the copy that tells what it held. */
typedef struct bndl__source_deletion {
	bndl__change *change;
	const bndl__change *written;
} deletion;

static bool is_exact_copy(const bndl__item *one, const bndl__item *other)
{
	return strcmp(one->hash, other->hash) == 0 &&
	       bndl__permissions_of(&one->file.stat) == bndl__permissions_of(&other->file.stat);
}

static bool is_untouched(const bndl__item *one, const bndl__item *other)
{
	return bndl__stat_equal(&one->file.stat, &other->file.stat);
}

/* Staging checks each file that it reads, so this is for files added while the plan was waiting. */
static bool source_is_unchanged(bndl__folder_copy *copy)
{
	bndl_report *report = copy->session->report;
	const bndl_bundle *bundle = copy->bundle;
	bndl__snapshot now;

	if (copy->session->locking == BNDL__LOCK_TO_WRITE)
		return true;
	if (!bndl__snapshot_bundle(&now, report, copy->session->workspace.context, bundle))
		return false;

	const char *path = bndl__snapshot_difference(&copy->snapshot, &now, is_untouched);

	if (path)
		bndl__fail_stale(report, bndl__path_join(&report->arena,
							 bundle->identity.display_path, path));
	return !path;
}

static bool copy_is_exact(bndl__folder_copy *copy)
{
	const bndl__workspace *workspace = &copy->session->workspace;
	bndl_report *report = workspace->report;
	const bndl__path_node *destination = copy->destination;
	const char *staged =
		bndl__path_resolve(&report->arena, workspace->folder, destination->change->slot);
	bndl__snapshot staged_copy;

	if (!bndl__snapshot_list(&staged_copy, report, staged, destination->path) ||
	    !bndl__snapshot_hash(&staged_copy, report, workspace->context))
		return false;
	copy->mismatch = bndl__snapshot_difference(&copy->snapshot, &staged_copy, is_exact_copy);
	if (copy->mismatch)
		bndl__error(
			report, BNDL_IO, "hash-mismatch",
			bndl__path_join(&report->arena, destination->path, copy->mismatch),
			"the copy did not read back with the source's bytes and mode; nothing was changed")
			->hint =
			"try again; if it fails again, check the destination's file system";
	return !copy->mismatch;
}

static bool verify(bndl__transaction *transaction, void *data)
{
	bndl__folder_copy *copy = data;

	(void)transaction;
	BNDL__FOR (each, &copy->deletions)
		each->change->before = each->written->after;
	return copy_is_exact(copy) && source_is_unchanged(copy);
}

static bndl__path_node *copy_of(bndl__folder_copy *copy, const bndl__item *item)
{
	bndl__workspace *workspace = &copy->session->workspace;

	return bndl__workspace_look(workspace,
				    bndl__path_join(&workspace->report->arena,
						    copy->destination->path, item->file.path));
}

bool bndl__add_copy(bndl__folder_copy *copy, bndl__transaction *transaction)
{
	bndl__arena *arena = &copy->session->report->arena;

	copy->copies.count = copy->deletions.count = 0;
	transaction->verify = verify;
	transaction->verify_data = copy;
	BNDL__EACH (const bndl__item, folder, &copy->snapshot.folders)
		if (!bndl__transaction_make_folder(transaction, copy_of(copy, folder)))
			return false;
	BNDL__EACH (bndl__item, item, &copy->snapshot.files) {
		bndl__change *change =
			bndl__transaction_write(transaction, copy_of(copy, item),
						bndl__copy_recipe(arena, &item->file), NULL);

		if (!change)
			return false;
		change->keeps_mode = true;
		change->mode = bndl__permissions_of(&item->file.stat);
		change->executable = bndl__is_executable(&item->file.stat);
		BNDL__ADD(arena, &copy->copies, change);
	}
	return !arena->failed;
}

/* The file is marked as user data, so the transaction reads it again after moving it away, and puts
 * it back if it differs from the copy. The copy's digest is known only after staging, so verify()
 * fills it in. */
static void delete_file(bndl__folder_copy *copy, bndl__transaction *transaction,
			bndl__path_node *node, const bndl__change *written)
{
	bndl__arena *arena = &transaction->workspace->report->arena;
	const deletion added = { bndl__transaction_delete(transaction, node, &written->after),
				 written };

	if (!added.change)
		return;
	added.change->has_user_data = true;
	BNDL__ADD(arena, &copy->deletions, bndl__clone(arena, &added, sizeof(added)));
}

/* written is NULL for a folder. */
static void clean_up(bndl__folder_copy *copy, bndl__transaction *transaction,
		     const bndl__item *item, const bndl__change *written)
{
	bndl__path_node *node = item->own_location ? bndl__workspace_look(transaction->workspace,
									  item->own_location) :
						     NULL;

	if (!node)
		return;
	if (item->found->linked)
		bndl__transaction_delete_link(transaction, node);
	else if (!written)
		bndl__transaction_prune(transaction, node);
	else if (bndl__stat_equal(&node->stat, &item->file.stat))
		delete_file(copy, transaction, node, written);
	else
		bndl__fail_stale(transaction->workspace->report, node->path);
}

void bndl__add_source_deletion(bndl__folder_copy *copy, bndl__transaction *transaction)
{
	const bndl__snapshot *snapshot = &copy->snapshot;
	const bndl_bundle *bundle = copy->bundle;
	const char *type_folder =
		bndl__path_join(&copy->session->report->arena, copy->session->project.root,
				bndl__type_plural(bundle->identity.type));

	BNDL__EACH (const bndl__item, item, &snapshot->files)
		clean_up(copy, transaction, item, bndl__list_at(&copy->copies.any, item_index));
	for (size_t i = snapshot->folders.count; i > 0; i--)
		clean_up(copy, transaction, snapshot->folders.items[i - 1], NULL);
	bndl__transaction_prune(transaction,
				bndl__workspace_look(&copy->session->workspace, bundle->folder));
	if (bndl__path_below(type_folder, bundle->folder))
		bndl__transaction_prune(
			transaction, bndl__workspace_look(&copy->session->workspace, type_folder));
}

void bndl__describe_copy(bndl__buffer *text, const bndl__folder_copy *copy)
{
	bndl__put_field(text, copy->destination->path);
	bndl__put_field(text, copy->deletes_source ? copy->bundle->identity.display_path : NULL);
	BNDL__EACH (const bndl__item, folder, &copy->snapshot.folders)
		bndl__put_field(text, folder->file.path);
	BNDL__EACH (const bndl__item, item, &copy->snapshot.files) {
		bndl__put_char(text, '\n');
		bndl__put_field(text, item->file.path);
		bndl__put_field(text, item->hash);
		bndl__put_number_field(text, bndl__permissions_of(&item->file.stat));
	}
}
