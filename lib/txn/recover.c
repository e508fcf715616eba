/* What to do with a staging folder that is there before we begin. It may have come with a clone,
 * so only a journal that was provably written here is believed about paths outside the providers'
 * folders and our state.
 */
#include "txn/recover.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"
#include "os/sync.h"
#include "txn/staging.h"
#include "txn/undo.h"

#include <limits.h>
#include <string.h>

/* Far more than the journal of the largest plan within the limits. */
#define LARGEST_JOURNAL (16 * BNDL__MAX_JSON_SIZE)

/* Whether path is plain, and no folder on its way is a link. Undoing never follows the last name.
 */
static bool is_free_of_links(bndl__workspace *workspace, const char *path)
{
	const bndl__path_node *node = NULL;

	if (bndl__path_is_plain(path + (*path == '/')))
		node = bndl__workspace_name(workspace, path);

	if (!node || !node->parent || node->error == ENAMETOOLONG)
		return false;

	int error = node->parent->error;

	if (error && error != ELOOP && error != ENAMETOOLONG)
		bndl__fail_os(workspace->report, error, path, "cannot examine");
	return !error && strcmp(node->path, path) == 0;
}

/* A link or a folder that was moved into place would take later steps along to anywhere. */
static bool holds_only_a_file(bndl__workspace *workspace, const char *slot)
{
	bndl__file_stat stat;
	int error = bndl__stat(workspace->handle, slot, &stat);

	if (error && !bndl__is_absent(error))
		bndl__fail_os(workspace->report, error, slot, "cannot examine");
	return bndl__is_absent(error) || bndl__is_file(&stat);
}

static bool is_about_a_folder(const bndl__change *change)
{
	return change->kind == BNDL__MAKE || change->kind == BNDL__PRUNE;
}

static bool is_trusted(const bndl__staging *staging, const bndl__change *change)
{
	bndl__workspace *workspace = staging->workspace;
	const char *slot = change->slot ? bndl__path_below(staging->folder, change->slot) : "-";

	if (*change->path == '/' || !slot || !*slot ||
	    bndl__zone_of(bndl__workspace_name(workspace, change->path)) != BNDL__ZONE_OPEN)
		return false;
	if (is_about_a_folder(change))
		return true; /* see drop_stray_folders() */
	if (!holds_only_a_file(workspace, change->slot) ||
	    !holds_only_a_file(workspace, bndl__concat(&workspace->report->arena, change->slot,
						       BNDL__ASIDE, "")))
		return false;
	for (bndl__entry_form form = BNDL__WHOLE_FILE; form <= BNDL__TOML_BLOCK; form++)
		if (workspace->trusts(change->path, form))
			return true;
	return bndl__path_below(staging->local, change->path) ||
	       bndl__path_below(BNDL__RECEIPTS_FOLDER, change->path) ||
	       bndl__equal(BNDL__REGISTRY_FILE, change->path);
}

/* Of a copied journal's folders, only those count that lie above one of its files. */
static void drop_stray_folders(bndl__workspace *workspace, bndl__list *changes)
{
	size_t kept = 0;

	BNDL__EACH (const bndl__change, change, changes) {
		bndl__path_node *node = is_about_a_folder(change) ?
						NULL :
						bndl__workspace_name(workspace, change->path);

		while (node && (node = node->parent) != NULL)
			node->needed = true;
	}
	BNDL__EACH (bndl__change, change, changes) {
		const bndl__path_node *node = bndl__workspace_name(workspace, change->path);

		if (!is_about_a_folder(change) || (node && node->needed))
			changes->items[kept++] = change;
	}
	changes->count = kept;
}

static bool refuse_journal(const bndl__staging *staging, const char *reason, const char *path)
{
	bndl_report *report = staging->workspace->report;

	if (!bndl__halted(report))
		bndl__error(report, BNDL_REFUSED, "journal-refused", staging->journal, "%s%s",
			    reason, path)
			->hint = bndl__format(&report->arena,
					      "save what you need from %s, then delete that folder",
					      staging->folder);
	return false;
}

static bool check_paths(const bndl__staging *staging, bndl__list *changes, bool sealed)
{
	BNDL__EACH (const bndl__change, change, changes) {
		if (!is_free_of_links(staging->workspace, change->path) ||
		    (change->slot && !is_free_of_links(staging->workspace, change->slot)))
			return refuse_journal(
				staging, "names a path that is not plain or leads through a link: ",
				change->path);
		if (!sealed && !is_trusted(staging, change))
			return refuse_journal(staging,
					      "was written in another checkout, and names ",
					      change->path);
	}
	if (!sealed)
		drop_stray_folders(staging->workspace, changes);
	return !staging->workspace->report->arena.failed;
}

static bool undo_journal(const bndl__staging *staging, bndl__buffer *text)
{
	bndl__workspace *workspace = staging->workspace;
	bndl__list changes = { 0 };
	bndl__journal_state state = bndl__journal_read(&workspace->report->arena, text->data,
						       text->length, &staging->seal, &changes);

	if (state == BNDL__JOURNAL_TORN)
		return true;
	if (state == BNDL__JOURNAL_UNREADABLE)
		return refuse_journal(staging, "is not a journal that this release can read", "");
	if (!check_paths(staging, &changes, state == BNDL__JOURNAL_SEALED) ||
	    !bndl__undo(workspace, &changes))
		return false;
	bndl__note(workspace->report, "recovered", NULL, "an interrupted change was undone");
	return true;
}

static bool undo_and_delete_journal(const bndl__staging *staging)
{
	bndl__workspace *workspace = staging->workspace;
	bndl__buffer text = bndl__buffer_new(&workspace->report->arena);
	bndl__file_stat stat;
	int error = bndl__stat(workspace->handle, staging->journal, &stat);
	bool ok = true;

	if (bndl__is_file(&stat))
		error = bndl__read_file(workspace->handle, staging->journal, LARGEST_JOURNAL, &text,
					NULL);
	if (!error && bndl__is_file(&stat)) {
		ok = undo_journal(staging, &text);
		/* The removal is synced: if the journal came back after a power cut, its empty
		 * slots would look like renames that took effect. */
		error = ok ? bndl__remove_file(workspace->handle, staging->journal) : 0;
		error = ok && !error ? bndl__sync(workspace->handle, staging->folder) : error;
	}
	bndl__buffer_free(&text);
	if (error && error != ENOENT)
		bndl__fail_os(workspace->report, error, staging->journal, "cannot recover");
	return ok && (!error || error == ENOENT);
}

static void add_found_area(bndl__staging *staging, const char *path)
{
	bndl__arena *arena = &staging->workspace->report->arena;
	bndl__area *area = bndl__list_add_new(arena, &staging->areas, sizeof(*area));

	if (area)
		area->path = path;
}

/* The path in a note, or "" if it has none. Release 1.0.0 made its notes as links. */
static int read_note(const bndl__staging *staging, const bndl__dirent *dirent, const char **path)
{
	bndl__arena *arena = &staging->workspace->report->arena;
	const char *note = bndl__path_join(arena, staging->folder, dirent->name);
	bndl__buffer text = bndl__buffer_new(arena);
	int error = 0;

	if (dirent->type == BNDL__LINK)
		return bndl__read_link(arena, staging->workspace->handle, note, path);
	if (dirent->type == BNDL__REGULAR_FILE)
		error = bndl__read_file(staging->workspace->handle, note, PATH_MAX, &text, NULL);
	*path = bndl__buffer_keep(&text);
	return error == EFBIG ? 0 : error;
}

/* A side area is named after the seal, so a note that came with a clone names none. */
static int find_side_areas(bndl__staging *staging)
{
	bndl__arena *arena = &staging->workspace->report->arena;
	const char *name = bndl__side_area_name(staging);
	bndl__list dirents;
	int error = bndl__list_folder(arena, staging->workspace->handle, staging->folder, &dirents);

	BNDL__EACH (const bndl__dirent, dirent, &dirents) {
		const char *target;

		if (error || !bndl__starts_with(dirent->name, BNDL__AREA_NOTE))
			continue;
		error = read_note(staging, dirent, &target);
		if (!error && staging->seal.mode && bndl__equal(bndl__path_name(target), name))
			add_found_area(staging, target);
	}
	return arena->failed ? ENOMEM : error;
}

static bool read_seal(bndl__staging *staging)
{
	int error = bndl__stat(staging->workspace->handle, staging->seal_file, &staging->seal);

	if (error && error != ENOENT)
		bndl__fail_os(staging->workspace->report, error, staging->seal_file,
			      "cannot examine");
	return !error || error == ENOENT;
}

static bool recover(bndl__workspace *workspace)
{
	bndl__staging staging;
	bndl__file_stat stat;

	if (!bndl__staging_name(&staging, workspace))
		return false;

	int error = bndl__stat(workspace->handle, staging.folder, &stat);

	if (bndl__is_folder(&stat) && !(read_seal(&staging) && undo_and_delete_journal(&staging)))
		return false;
	if (bndl__exists(&stat))
		add_found_area(&staging, staging.folder);
	if (bndl__is_folder(&stat))
		error = find_side_areas(&staging);
	if (!error || bndl__is_absent(error))
		error = workspace->report->arena.failed ? ENOMEM : bndl__staging_discard(&staging);
	if (error)
		bndl__fail_os(workspace->report, error, staging.folder, "cannot clear");
	return !error;
}

bool bndl__recover(bndl__workspace *workspace)
{
	bndl__workspace fresh;

	if (workspace->handle < 0)
		return true;

	/* Recovery uses a workspace of its own, because the stats that one remembers are about to
	 * be out of date. */
	bool ok = bndl__workspace_open(&fresh, workspace->report, workspace->context,
				       workspace->folder, workspace->local, workspace->trusts) &&
		  recover(&fresh);

	bndl__workspace_close(&fresh);
	return ok;
}

bool bndl__report_pending(bndl__workspace *workspace)
{
	bndl__staging staging;
	bndl__file_stat stat;

	if (workspace->handle < 0 || !bndl__staging_name(&staging, workspace))
		return false;

	int error = bndl__stat(workspace->handle, staging.journal, &stat);

	if (error && !bndl__is_absent(error))
		bndl__fail_os(workspace->report, error, staging.journal, "cannot examine");
	else if (!error)
		bndl__error(workspace->report, BNDL_PENDING, "pending", staging.journal,
			    "an interrupted change is pending, so the project may be half changed")
			->hint = "any command that writes, such as bundlectl use, undoes it first";
	return !error;
}
