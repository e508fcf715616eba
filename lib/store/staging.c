#include "store/staging.h"

#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"
#include "os/sync.h"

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

bool bndl__staging_name(bndl__staging *staging, bndl__site *site)
{
	bndl__arena *arena = &site->report->arena;
	const bndl__place *local = bndl__site_reach(site, site->local);

	*staging = (bndl__staging){ site };
	if (!local)
		return false;
	/* A link here could point what we delete in it at anything in the project. */
	if (local != bndl__site_name(site, site->local)) {
		bndl__error(site->report, BNDL_REFUSED, "wrong-file-type", site->local,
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

/* Makes the folder and those above it, and notes which they were. */
static int make_place(bndl__staging *staging, bndl__place *place)
{
	bndl__site *site = staging->site;

	if (place->stamp.mode)
		return S_ISDIR(place->stamp.mode) ? 0 : ENOTDIR;

	int error = make_place(staging, place->parent);

	if (!error)
		bndl__list_add(&site->report->arena, &staging->made, place->path);
	if (!error)
		error = site->report->arena.failed ? ENOMEM :
						     bndl__make_folder(site->fd, place->path);
	if (error == EEXIST) {
		staging->made.count--;
		error = 0;
	}
	if (!error && place == site->root)
		error = bndl__open_folder(BNDL__NO_DIR, place->path, &site->fd);
	if (!error && place == site->root)
		error = bndl__lock(site->fd, true, 0);
	place->stamp.mode = error ? 0 : S_IFDIR;
	return error;
}

/* Git must never see what is staged or backed up. A crash may have left the file empty. */
static int ignore_local(const bndl__staging *staging)
{
	bndl__stamp stamp;
	int fd;
	int error = bndl__open_to_append(staging->site->fd, staging->ignore_file, &fd, &stamp);

	if (error)
		return error;
	if (stamp.size < strlen(IGNORE_ALL))
		error = bndl__write(fd, &IGNORE_ALL[stamp.size],
				    strlen(IGNORE_ALL) - (size_t)stamp.size);

	int closing = bndl__close_written(fd);

	return error ? error : closing;
}

static int make_seal(bndl__staging *staging)
{
	int fd;
	int error = bndl__create_file(staging->site->fd, staging->seal_file, 0600, &fd);

	if (!error)
		error = bndl__stat_open(fd, &staging->seal);
	bndl__close(fd);
	return error;
}

static int add_area(bndl__staging *staging, const char *path, uint64_t mount)
{
	bndl__arena *arena = &staging->site->report->arena;

	bndl__list_add(arena, &staging->areas,
		       bndl__clone(arena, &(bndl__area){ mount, path }, sizeof(bndl__area)));
	return arena->failed ? ENOMEM : bndl__make_folder(staging->site->fd, path);
}

bool bndl__staging_open(bndl__staging *staging)
{
	bndl__site *site = staging->site;
	bndl__place *local = bndl__site_find(site, staging->local);
	uint64_t mount = 0;
	int error = local ? make_place(staging, local) : ENOMEM;

	if (!error)
		error = ignore_local(staging);
	if (!error)
		error = bndl__mount_of(site->fd, staging->local, &mount);
	if (!error)
		error = add_area(staging, staging->folder, mount);
	if (error == EEXIST)
		staging->areas.count = 0; /* another's, which made the site at the same moment */
	if (!error)
		error = make_seal(staging);
	if (error == EEXIST || error == EWOULDBLOCK)
		bndl__fail_busy(site);
	else if (error)
		bndl__fail_os(site->report, error, staging->folder, "cannot create");
	return !error;
}

/* As far up the mount as we may write, which is most likely outside what a provider scans. */
static int top_of_mount(const bndl__site *site, const bndl__place **folder, uint64_t mount)
{
	for (const bndl__place *above; (above = (*folder)->parent) != NULL; *folder = above) {
		uint64_t its_mount;

		if (bndl__zone_of(above) != BNDL__ZONE_OPEN)
			break;

		int error = bndl__mount_of(site->fd, above->path, &its_mount);

		if (error || its_mount != mount)
			return error;
	}
	return 0;
}

const char *bndl__side_area_name(const bndl__staging *staging)
{
	return bndl__format(&staging->site->report->arena,
			    ".bundlelife-staging-%" PRIx64 "-%" PRIx64, staging->seal.inode,
			    (uint64_t)staging->seal.changed);
}

static int add_side_area(bndl__staging *staging, const bndl__place *folder, uint64_t mount)
{
	bndl__site *site = staging->site;
	bndl__arena *arena = &site->report->arena;
	int error = top_of_mount(site, &folder, mount);
	const char *path = bndl__path_join(arena, folder->path, bndl__side_area_name(staging));
	const char *link =
		bndl__format(arena, "%s/area-%zu", staging->folder, staging->areas.count);

	if (!error)
		error = arena->failed ? ENOMEM : bndl__make_link(site->fd, link, path);
	return error ? error : add_area(staging, path, mount);
}

const char *bndl__staging_area(bndl__staging *staging, const bndl__place *folder)
{
	uint64_t mount = 0;
	int error = bndl__mount_of(staging->site->fd, folder->path, &mount);

	BNDL__EACH (const bndl__area, area, &staging->areas)
		if (!error && area->mount == mount)
			return area->path;
	if (!error)
		error = add_side_area(staging, folder, mount);
	if (!error)
		return ((const bndl__area *)staging->areas.items[staging->areas.count - 1])->path;
	bndl__fail_os(staging->site->report, error, folder->path, "cannot stage files");
	return NULL;
}

/* A local folder that holds only its own ignore file is debris. */
static int discard_local(const bndl__staging *staging)
{
	bndl__arena scratch = { 0 };
	bndl__list nodes;
	int fd = staging->site->fd;
	int error = bndl__list_folder(&scratch, fd, staging->local, &nodes);
	const bndl__node *first = bndl__list_at(&nodes, 0);
	bool is_bare =
		!error && (!first || (nodes.count == 1 && bndl__equal(first->name, ".gitignore")));

	bndl__arena_free(&scratch);
	if (is_bare)
		error = bndl__remove_tree(fd, staging->local);
	return bndl__is_absent(error) ? 0 : error;
}

int bndl__staging_discard(bndl__staging *staging)
{
	int fd = staging->site->fd;
	int error = 0;

	/* The main folder goes last, as it says where the others are. */
	for (size_t i = staging->areas.count; i > 0 && !error; i--)
		error = bndl__remove_tree(fd,
					  ((const bndl__area *)staging->areas.items[i - 1])->path);
	if (!error && fd >= 0)
		error = discard_local(staging);
	for (size_t i = staging->made.count; i > 0 && !error; i--)
		(void)bndl__remove_folder(fd, staging->made.items[i - 1]);
	return error;
}
