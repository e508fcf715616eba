#include "txn/staging.h"

#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"
#include "os/sync.h"
#include "txn/journal.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

#define IGNORE_ALL "*\n"

int bndl__make_parents(int dir, const char *path)
{
	size_t length = (size_t)(bndl__path_name(path) - path);
	char parent[PATH_MAX];

	if (length <= 1 || length > sizeof(parent))
		return length <= 1 ? 0 : ENAMETOOLONG;
	memcpy(parent, path, length - 1);
	parent[length - 1] = '\0';

	int error = bndl__make_folder(dir, parent);

	if (error == ENOENT) {
		error = bndl__make_parents(dir, parent);
		error = error ? error : bndl__make_folder(dir, parent);
	}
	return error == EEXIST ? 0 : error;
}

bool bndl__staging_name(bndl__staging *staging, bndl__workspace *workspace)
{
	bndl__arena *arena = &workspace->report->arena;
	const bndl__path_node *local = bndl__workspace_reach(workspace, workspace->local);

	*staging = (bndl__staging){ workspace };
	if (!local)
		return false;
	/* A link here could point what we delete in it at anything in the project. */
	if (local != bndl__workspace_name(workspace, workspace->local)) {
		bndl__error(workspace->report, BNDL_REFUSED, "wrong-file-type", workspace->local,
			    "must be a folder, not a link")
			->hint = "remove the link";
		return false;
	}
	staging->local = local->path;
	staging->ignore_file = bndl__path_join(arena, local->path, ".gitignore");
	staging->folder = bndl__path_join(arena, local->path, "staging");
	staging->journal = bndl__path_join(arena, staging->folder, "journal");
	staging->seal_file = bndl__path_join(arena, staging->folder, "seal");
	return !arena->failed;
}

/* What is staged or backed up in the user scope may come from a folder that others cannot enter. */
static int make_own_folder(const bndl__workspace *workspace, const char *path)
{
	return bndl__make_folder_as(workspace->handle, path, workspace->home ? 0700 : 0777);
}

int bndl__make_folders(bndl__staging *staging, bndl__path_node *node)
{
	bndl__workspace *workspace = staging->workspace;

	if (bndl__exists(&node->stat))
		return bndl__is_folder(&node->stat) ? 0 : ENOTDIR;

	int error = bndl__make_folders(staging, node->parent);

	if (!error)
		bndl__list_add(&workspace->report->arena, &staging->made, node->path);
	if (!error)
		error = workspace->report->arena.failed ? ENOMEM :
							  make_own_folder(workspace, node->path);
	if (error == EEXIST) {
		staging->made.count--;
		error = 0;
	}
	if (!error && node == workspace->root)
		error = bndl__open_folder(BNDL__NO_DIR, node->path, &workspace->handle);
	if (!error && node == workspace->root)
		error = bndl__workspace_try_lock(workspace, true);
	node->stat.mode = error ? 0 : S_IFDIR;
	return error;
}

/* Git must never see what is staged or backed up. A crash may have left the file empty. */
static int write_ignore_file(const bndl__staging *staging)
{
	bndl__file_stat stat;
	int fd;
	int error =
		bndl__open_to_append(staging->workspace->handle, staging->ignore_file, &fd, &stat);

	if (error)
		return error;
	if (stat.size < strlen(IGNORE_ALL))
		error = bndl__write(fd, &IGNORE_ALL[stat.size],
				    strlen(IGNORE_ALL) - (size_t)stat.size);
	return bndl__close_written(fd, error);
}

static int make_seal(bndl__staging *staging)
{
	int fd;
	int error = bndl__create_file(staging->workspace->handle, staging->seal_file, 0600, &fd);

	if (!error)
		error = bndl__stat_open(fd, &staging->seal);
	bndl__close(fd);
	return error;
}

static int add_area(bndl__staging *staging, const char *path, uint64_t mount)
{
	bndl__arena *arena = &staging->workspace->report->arena;

	bndl__list_add(arena, &staging->areas,
		       bndl__clone(arena, &(bndl__area){ mount, path }, sizeof(bndl__area)));
	return arena->failed ? ENOMEM : make_own_folder(staging->workspace, path);
}

int bndl__make_local_folder(bndl__staging *staging)
{
	bndl__path_node *local = bndl__workspace_find(staging->workspace, staging->local);
	int error = local ? bndl__make_folders(staging, local) : ENOMEM;

	return error ? error : write_ignore_file(staging);
}

bool bndl__staging_open(bndl__staging *staging)
{
	bndl__workspace *workspace = staging->workspace;
	uint64_t mount = 0;
	int error = bndl__make_local_folder(staging);

	if (!error)
		error = bndl__mount_of(workspace->handle, staging->local, &mount);
	if (!error)
		error = add_area(staging, staging->folder, mount);
	/* Another process made the workspace at the same moment, and the folder is not ours. */
	if (error == EEXIST)
		staging->areas.count = 0;
	if (!error)
		error = make_seal(staging);
	if (error == EEXIST || error == EWOULDBLOCK)
		bndl__fail_busy(workspace);
	else if (error)
		bndl__fail_os(workspace->report, error, staging->folder, "cannot create");
	return !error;
}

/* Moves *folder up to the highest folder of its mount that we may write to, which is most likely
 * outside what a provider scans. */
static int top_of_mount(const bndl__workspace *workspace, const bndl__path_node **folder,
			uint64_t mount)
{
	for (const bndl__path_node *above; (above = (*folder)->parent) != NULL; *folder = above) {
		uint64_t its_mount;

		if (bndl__zone_of(above) != BNDL__ZONE_OPEN ||
		    (workspace->home && ((*folder)->zone == BNDL__ZONE_OPEN ||
					 bndl__check_writable(workspace->handle, above->path))))
			break;

		int error = bndl__mount_of(workspace->handle, above->path, &its_mount);

		if (error || its_mount != mount)
			return error;
	}
	return 0;
}

const char *bndl__side_area_name(const bndl__staging *staging)
{
	return bndl__format(&staging->workspace->report->arena,
			    ".bundlelife-staging-%" PRIx64 "-%" PRIx64, staging->seal.inode,
			    (uint64_t)staging->seal.changed);
}

/* The note is a file, as not every file system has links. */
static int write_note(int dir, const char *note, const char *path)
{
	int error = bndl__write_new_file(dir, note, 0600, path);

	return error ? error : bndl__sync(dir, note);
}

static int add_side_area(bndl__staging *staging, const bndl__path_node *folder, uint64_t mount)
{
	bndl__workspace *workspace = staging->workspace;
	bndl__arena *arena = &workspace->report->arena;
	int error = top_of_mount(workspace, &folder, mount);
	const char *path = bndl__path_join(arena, folder->path, bndl__side_area_name(staging));
	const char *note = bndl__format(arena, "%s/" BNDL__AREA_NOTE "%zu", staging->folder,
					staging->areas.count);

	if (!error)
		error = arena->failed ? ENOMEM : write_note(workspace->handle, note, path);
	return error ? error : add_area(staging, path, mount);
}

/* A staging folder from which a rename reaches into the existing folder; NULL after an error. */
static const char *area_for(bndl__staging *staging, const bndl__path_node *folder)
{
	uint64_t mount = 0;
	int error = bndl__mount_of(staging->workspace->handle, folder->path, &mount);

	BNDL__EACH (const bndl__area, area, &staging->areas)
		if (!error && area->mount == mount)
			return area->path;
	if (!error)
		error = add_side_area(staging, folder, mount);
	if (!error)
		return ((const bndl__area *)staging->areas.items[staging->areas.count - 1])->path;
	bndl__fail_os(staging->workspace->report, error, folder->path, "cannot stage files");
	return NULL;
}

/* Removes the local folder if it holds nothing but its own ignore file. */
static int remove_empty_local_folder(const bndl__staging *staging)
{
	bndl__arena scratch = { 0 };
	bndl__list dirents;
	int fd = staging->workspace->handle;
	int error = bndl__list_folder(&scratch, fd, staging->local, &dirents);
	const bndl__dirent *first = bndl__list_at(&dirents, 0);
	bool is_bare = !error &&
		       (!first || (dirents.count == 1 && bndl__equal(first->name, ".gitignore")));

	bndl__arena_free(&scratch);
	if (is_bare)
		error = bndl__remove_tree(fd, staging->local);
	return bndl__is_absent(error) ? 0 : error;
}

int bndl__staging_discard(bndl__staging *staging)
{
	int fd = staging->workspace->handle;
	int error = 0;

	/* The main folder goes last, as it says where the others are. */
	for (size_t i = staging->areas.count; i > 0 && !error; i--)
		error = bndl__remove_tree(fd,
					  ((const bndl__area *)staging->areas.items[i - 1])->path);
	if (!error && fd >= 0)
		error = remove_empty_local_folder(staging);
	for (size_t i = staging->made.count; i > 0 && !error; i--)
		(void)bndl__remove_folder(fd, staging->made.items[i - 1]);
	return error;
}

/* Asking the disk to start writing a file pays off only from this size on. */
enum { LEAST_WRITTEN_EARLY = 256 * 1024 };
enum { FEWEST_SYNCED_EARLY = 2000, SYNCED_PARTS = 4 };

typedef struct staging_job {
	bndl__workspace *workspace;
	bndl__staging *staging;
	bndl__list *changes;
	bndl__list unread; /* the changes whose old file is still to be hashed */
} staging_job;

/* Drops the making of folders that bndl__staging_open() has made by now, and the pruning of folders
 * that a later change puts something in. */
static void drop_needless(staging_job *self)
{
	size_t kept = 0;

	BNDL__EACH (bndl__change, change, self->changes) {
		bndl__path_node *node = change->node;

		if ((change->kind == BNDL__MAKE && bndl__is_folder(&node->stat)) ||
		    (change->kind == BNDL__PRUNE && node->needed))
			node->change = NULL;
		else
			self->changes->items[kept++] = change;
	}
	self->changes->count = kept;
}

static bool assign_slots(staging_job *self)
{
	bndl__arena *arena = &self->workspace->report->arena;
	const bndl__path_node *last_folder = NULL;
	const char *area = NULL;

	BNDL__EACH (bndl__change, change, self->changes) {
		const bndl__path_node *folder = change->node->parent;

		change->carried = folder->change && folder->change->kind == BNDL__MAKE;
		if (change->carried) {
			change->slot = bndl__path_join(arena, folder->change->slot,
						       bndl__path_name(change->path));
		} else if (change->kind != BNDL__PRUNE) {
			area = folder == last_folder ? area : area_for(self->staging, folder);
			last_folder = folder;
			if (!area)
				return false;
			change->slot = bndl__format(arena, "%s/%zu", area, change_index);
		}
	}
	return !arena->failed;
}

static uint32_t wanted_mode(const bndl__change *change)
{
	if (!change->keeps_mode)
		return change->executable ? 0777 : 0666;
	if (change->executable == ((change->mode & S_IXUSR) != 0))
		return change->mode;
	return change->executable ? change->mode | (change->mode & 0444) >> 2 : change->mode & 0666;
}

/* The slot is created with this mode, so a private file is never open to others, even briefly. */
static uint32_t mode_for(const bndl__change *change)
{
	return wanted_mode(change) & ~change->denied;
}

/* Whether an edit to any of the recipe's files would have changed its stat. If so, files with
 * unchanged stats need not be hashed again. */
static bool has_stable_sources(const bndl__recipe *recipe, int64_t time)
{
	for (; recipe; recipe = recipe->next)
		if (recipe->file && !bndl__is_stable(&recipe->file->stat, time))
			return false;
	return true;
}

static bool fill_slot(bndl_report *report, const bndl__workspace *workspace, bndl__change *change,
		      int fd)
{
	bndl__version planned = change->after;
	int error = change->keeps_mode ? bndl__set_mode(fd, mode_for(change)) : 0;

	/* File systems without modes refuse to set one. */
	if (error && error != EPERM && error != ENOTSUP) {
		bndl__fail_os(report, error, change->path, "cannot write");
		return false;
	}
	if (change->as_planned && has_stable_sources(change->content, workspace->opened))
		return bndl__produce(report, change->content, fd, change->path, NULL);
	if (!bndl__produce(report, change->content, fd, change->path, &change->after))
		return false;
	if (change->as_planned && !bndl__version_equal(&planned, &change->after)) {
		bndl__fail_stale(report, change->content->file ? change->content->file->location :
								 change->path);
		return false;
	}
	return true;
}

static int create_slot(int dir, const bndl__change *change, int *fd)
{
	int error = change->kind == BNDL__MAKE ?
			    bndl__make_folder(dir, change->slot) :
			    bndl__create_file(dir, change->slot, mode_for(change), fd);

	return error == EEXIST && change->kind == BNDL__MAKE ? 0 : error;
}

static void stage_new_file(bndl_report *worker, const bndl__workspace *workspace,
			   bndl__change *change)
{
	int dir = workspace->handle;
	int fd = -1;
	int error = create_slot(dir, change, &fd);

	/* Its folder may be another thread's job. */
	if (error == ENOENT && (error = bndl__make_parents(dir, change->slot)) == 0)
		error = create_slot(dir, change, &fd);
	if (!error && fd >= 0) {
		bndl__file_stat stat = { 0 };

		if (fill_slot(worker, workspace, change, fd))
			error = bndl__stat_open(fd, &stat);
		if (change->kind == BNDL__PUT)
			change->staged = stat;
		if (stat.size >= LEAST_WRITTEN_EARLY)
			bndl__start_writeback(fd);
		error = bndl__close_written(fd, error);
	}
	if (error)
		bndl__fail_os(worker, error, change->path, "cannot write");
}

/* Sets change->before, and fails if the file was edited since the plan looked at it. */
static void hash_old_file(bndl_report *worker, const bndl__workspace *workspace,
			  bndl__change *change)
{
	bndl__file_stat stat;
	int error = bndl__read_version(workspace->handle, change->path, BNDL__HASH_CONTENT,
				       &change->before, &stat);

	if (error && !bndl__is_absent(error))
		bndl__fail_os(worker, error, change->path, "cannot change");
	else if (error || !bndl__stat_equal(&stat, &change->node->stat))
		bndl__fail_stale(worker, change->path);
}

/* With many files, the disk writes the earlier ones while other threads stage the later. A failure
 * counts, because the system reports it only once. */
static void sync_early(bndl_report *worker, const staging_job *self, size_t done)
{
	size_t count = self->changes->count;
	int error = 0;

	if (count >= FEWEST_SYNCED_EARLY && done % (count / SYNCED_PARTS + 1) == 0)
		error = bndl__sync_file_system(self->workspace->handle, self->staging->folder);
	if (error && error != ENOTSUP)
		bndl__fail_os(worker, error, self->staging->folder, "cannot sync");
}

/* The old files are hashed last, while the disk writes the new ones. */
static void run_job(bndl_report *worker, size_t index, void *data)
{
	const staging_job *self = data;
	bndl__change *change = bndl__list_at(self->changes, index);

	if (!change) {
		hash_old_file(worker, self->workspace,
			      self->unread.items[index - self->changes->count]);
	} else if (bndl__brings_something(change)) {
		stage_new_file(worker, self->workspace, change);
		sync_early(worker, self, index + 1);
	}
}

static uint64_t bytes_of(const bndl__change *change)
{
	uint64_t bytes = change->reads_before ? change->node->stat.size : 0;

	if (change->as_planned)
		return bytes + change->after.size;
	return change->content ? bytes + bndl__recipe_size(change->content) : bytes;
}

bool bndl__stage_changes(bndl__staging *staging, bndl__list *changes)
{
	staging_job self = { staging->workspace, staging, changes };
	bndl_report *report = self.workspace->report;
	size_t mark = report->diagnostics.count;
	uint64_t bytes = 0;

	drop_needless(&self);
	if (!assign_slots(&self))
		return false;
	BNDL__EACH (const bndl__change, change, changes) {
		bytes += bytes_of(change);
		if (change->reads_before)
			bndl__list_add(&report->arena, &self.unread, change);
	}
	bndl__parallel(report, &self.workspace->context->run_options,
		       (bndl__batch){ BNDL_PHASE_STAGE, changes->count + self.unread.count, run_job,
				      &self, bytes });
	return !bndl__failed_since(report, mark);
}
