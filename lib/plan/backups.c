/* Backups of the user's files that a plan overwrites, and finding them again to restore them. Each
 * plan takes a new numbered folder, so no backup is ever overwritten.
 */
#include "plan/backups.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"
#include "plan/step.h"
#include "txn/rows.h"

#include <inttypes.h>
#include <string.h>

/* The folder of all backups, which need not exist; NULL after an error. */
static const bndl__path_node *backups_folder(bndl__session *session)
{
	bndl__workspace *workspace = &session->workspace;
	const char *name = bndl__path_join(&session->report->arena, workspace->local, "backups");
	const bndl__path_node *folder = bndl__workspace_reach(workspace, name);

	if (!folder || folder == bndl__workspace_name(workspace, name))
		return folder;
	bndl__fail_os(session->report, BNDL__OS_LINK_LOOP, name, "cannot keep backups");
	return NULL;
}

/* The bndl__dirent of each name in a folder of backups, which may be NULL. */
static bndl__list list_names(bndl__session *session, const bndl__path_node *folder)
{
	bndl__list dirents = { 0 };
	int error = folder && bndl__exists(&folder->stat) ?
			    bndl__list_folder(&session->report->arena, session->workspace.handle,
					      folder->path, &dirents) :
			    0;

	if (error)
		bndl__fail_os(session->report, error, folder->path, "cannot keep backups");
	return dirents;
}

/* The number of the backup in a folder of that name, or 0 if it is none. */
static uint64_t number_of(const char *name)
{
	uint64_t number;

	return bndl__parse_number(&number, name) && number < UINT32_MAX ? number : 0;
}

static const char *next_folder(bndl__session *session)
{
	const bndl__path_node *all = backups_folder(session);
	bndl__list dirents = list_names(session, all);
	uint64_t last = 0;

	BNDL__EACH (const bndl__dirent, dirent, &dirents)
		if (number_of(dirent->name) > last)
			last = number_of(dirent->name);
	return bndl__format(&session->report->arena, "%s/%" PRIu64,
			    all ? all->path : session->workspace.local, last + 1);
}

/* A backup of the user scope keeps "~/x" as home/x, and "/x" as root/x. */
static const char *path_in_backup(bndl__session *session, const char *path)
{
	bndl__arena *arena = &session->report->arena;

	if (!session->workspace.home)
		return path + (*path == '/');
	return *path == '/' ? bndl__concat(arena, "root", path, "") :
			      bndl__without_tilde(arena, "home", path);
}

static const char *original_path(bndl__session *session, const char *saved)
{
	if (!session->workspace.home)
		return saved;
	return bndl__starts_with(saved, "root/") ?
		       saved + strlen("root") :
		       bndl__with_tilde(&session->report->arena, "home", saved);
}

const char *bndl__backup_path(bndl__session *session, const char *path)
{
	if (!session->backups)
		session->backups = next_folder(session);
	return bndl__path_join(&session->report->arena, session->backups,
			       path_in_backup(session, path));
}

void bndl__name_backups(bndl__round *round)
{
	BNDL__FOR (target, &round->session->targets)
		target->backup = target->shared && target->shared->hides_edits &&
						 bndl__is_healed(target->shared) ?
					 bndl__backup_path(round->session, target->node->path) :
					 NULL;
	BNDL__FOR (step, &round->steps)
		if (step->outcome.overwrites && !step->target->backup)
			step->target->backup =
				bndl__backup_path(round->session, step->outcome.primary->path);
}

/* The ledger may be forged, so a backup counts only where backups are, and through no link. */
static bndl__path_node *backup_at(bndl__session *session, const char *path)
{
	bndl__workspace *workspace = &session->workspace;
	const bndl__path_node *local = bndl__workspace_find(workspace, workspace->local);

	if (!local || !bndl__path_is_plain(path + (*path == '/')) ||
	    !bndl__path_below(bndl__path_join(&session->report->arena, local->path, "backups"),
			      path))
		return NULL;

	bndl__path_node *node = bndl__workspace_find(workspace, path);

	if (node && node->error)
		bndl__fail_os(session->report, node->error, path, "cannot examine");
	return node && bndl__is_file(&node->stat) && strcmp(node->path, path) == 0 ? node : NULL;
}

static bool read_saved_entry(bndl__session *session, const bndl__entry_key *entry,
			     bndl__displaced *original)
{
	bndl__document *saved =
		bndl__open_document(session, original->backup, entry->form, &original->version);

	if (!saved || bndl__document_find(saved, entry, &original->value) != BNDL__ENTRY_PRESENT)
		return false;
	original->version.digest =
		bndl__entry_digest(&session->report->arena, entry->form, original->value);
	return true;
}

static bool read_saved_file(bndl__session *session, bndl__displaced *original)
{
	const char *path = original->backup->path;
	bndl__file_stat stat;
	int error = bndl__read_version(session->workspace.handle, path, BNDL__HASH_CONTENT,
				       &original->version, &stat);

	if (error)
		bndl__fail_os(session->report, error, path, "cannot read");
	return !error;
}

const bndl__displaced *bndl__find_displaced(bndl__session *session, const bndl_step *step)
{
	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next) {
		const char *path = claim->written ? claim->written->displaced : NULL;
		bndl__displaced original = { path ? backup_at(session, path) : NULL };

		if (original.backup &&
		    (bndl__is_entry(step) ? read_saved_entry(session, &step->entry, &original) :
					    read_saved_file(session, &original)))
			return bndl__clone(&session->report->arena, &original, sizeof(original));
	}
	return NULL;
}

/* Adds the files at and below a name in a folder. `found` has the number and the path so far. */
static void add_files(bndl__session *session, bndl__backups *backups, const bndl__path_node *folder,
		      const char *name, bndl__backup found)
{
	bndl__arena *arena = &session->report->arena;

	found.node = bndl__workspace_look(&session->workspace,
					  bndl__path_join(arena, folder->path, name));
	if (found.node && bndl__is_file(&found.node->stat) && *found.path)
		BNDL__ADD(arena, backups, bndl__clone(arena, &found, sizeof(found)));
	if (!found.node || !bndl__is_folder(&found.node->stat) ||
	    bndl__path_depth(found.path) > (size_t)2 * BNDL__MAX_FOLDER_DEPTH)
		return;

	bndl__list dirents = list_names(session, found.node);

	BNDL__EACH (const bndl__dirent, dirent, &dirents)
		add_files(session, backups, found.node, dirent->name,
			  (bndl__backup){ found.number,
					  bndl__path_join(arena, found.path, dirent->name) });
}

static int compare_backups(const void *left, const void *right)
{
	const bndl__backup *a = BNDL__ITEM(left);
	const bndl__backup *b = BNDL__ITEM(right);

	if (a->number != b->number)
		return a->number < b->number ? -1 : 1;
	return strcmp(a->path, b->path);
}

bndl__backups bndl__list_backups(bndl__session *session)
{
	const bndl__path_node *all = backups_folder(session);
	bndl__list dirents = list_names(session, all);
	bndl__backups backups = { 0 };

	BNDL__EACH (const bndl__dirent, dirent, &dirents)
		if (all && number_of(dirent->name))
			add_files(session, &backups, all, dirent->name,
				  (bndl__backup){ number_of(dirent->name), "" });
	BNDL__FOR (backup, &backups)
		backup->path = original_path(session, backup->path);
	bndl__list_sort(&backups.any, compare_backups);
	return backups;
}

/* A backup may be forged, so it is put back only where an output could have been. */
static bool is_restorable(const bndl__workspace *workspace, const char *path)
{
	for (bndl__entry_form form = 0; form <= BNDL__TOML_BLOCK; form++)
		if (bndl__path_is_plain(path + (*path == '/')) && workspace->trusts(path, form))
			return true;
	return false;
}

/* Where the file is to go; NULL after an error. */
static bndl__path_node *destination_of(bndl__session *session, const bndl__backup *backup)
{
	bndl__workspace *workspace = &session->workspace;
	bool is_known = is_restorable(workspace, backup->path);
	bndl__path_node *node = is_known ? bndl__workspace_reach(workspace, backup->path) : NULL;
	const bndl__path_node *existing = node;

	if (!is_known || (node && bndl__zone_of(node) != BNDL__ZONE_OPEN)) {
		bndl__error(session->report, BNDL_REFUSED, "not-restorable", backup->node->path,
			    "is not the backup of a provider's file")
			->hint = "copy it back yourself, and name the other files to restore";
		return NULL;
	}
	while (existing && !bndl__exists(&existing->stat))
		existing = existing->parent;
	if (!existing ||
	    (existing == node ? bndl__is_file(&node->stat) : bndl__is_folder(&existing->stat)))
		return node;
	bndl__error(session->report, BNDL_CONFLICT, "obstructed", backup->path, "%s is in the way",
		    existing->path)
		->hint = "move it out of the way";
	return NULL;
}

/* A step, with all that it points to. No bundle has a claim on it. */
typedef struct restoration {
	bndl__target_file target;
	bndl__displaced saved;
	bndl__bundle_request nobody;
	bndl__claim claim;
} restoration;

void bndl__add_restore_step(bndl__changeset *changeset, const bndl__backup *backup)
{
	bndl__session *session = changeset->session;
	bndl__displaced present = { destination_of(session, backup) };
	restoration *parts = bndl__alloc(&session->report->arena, sizeof(*parts));

	if (!parts || !present.backup || present.backup->target_file)
		return;

	bndl_step *step = &parts->target.whole;
	bool replaces = bndl__exists(&present.backup->stat);

	parts->saved.backup = backup->node;
	if (!read_saved_file(session, &parts->saved) ||
	    (replaces && !read_saved_file(session, &present)))
		return;
	if (replaces && bndl__version_equal(&present.version, &parts->saved.version)) {
		changeset->unchanged++;
		return;
	}
	parts->claim = (bndl__claim){ .request = &parts->nobody, .path = backup->path };
	parts->target.node = present.backup;
	parts->target.backup = replaces ? bndl__backup_path(session, backup->path) : NULL;
	present.backup->target_file = &parts->target;
	*step = (bndl_step){ session, &parts->target, .original = step,
			     .seen = replaces ? BNDL__SEEN_CONTENT : BNDL__SEEN_NOTHING,
			     .version = present.version };
	step->outcome = (struct bndl__outcome){
		.primary = &parts->claim,
		.overwrites = replaces,
		.action = BNDL_ACTION_RESTORE,
		.reason = replaces ? BNDL_REASON_CHANGED : BNDL_REASON_NEW,
		.restored = &parts->saved,
	};
	BNDL__ADD(&session->report->arena, &session->targets, &parts->target);
	bndl__list_step(changeset, step);
}
