#include "os/platform.h"

#include "base/str.h"
#include "os/folder.h"
#include "os/system.h"

#include <dirent.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

/* Deeper than anything that is staged, and shallow enough for the stack. */
enum { DEEPEST_REMOVED = 128 };

static int open_folder(int dir, const char *path, int flags, int *fd)
{
	int error;

	BNDL__RETRY(error, *fd = bndl__system->openat(
				   dir, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC | flags, 0));
	return error;
}

int bndl__open_folder(int dir, const char *path, int *fd)
{
	return open_folder(dir, path, 0, fd);
}

static int open_stream(int dir, const char *path, int flags, DIR **stream)
{
	int fd;
	int error = open_folder(dir, path, flags, &fd);

	if (error)
		return error;
	BNDL__RETRY(error, (*stream = bndl__system->fdopendir(fd)) ? 0 : -1);
	if (error)
		bndl__close(fd);
	return error;
}

/* Sets *entry to the next real name, or to NULL at the end. */
static int next_entry(DIR *stream, struct dirent **entry)
{
	for (;;) {
		errno = 0;
		*entry = bndl__system->readdir(stream);
		if (!*entry && errno != EINTR)
			return errno;
		if (*entry && strcmp((*entry)->d_name, ".") != 0 &&
		    strcmp((*entry)->d_name, "..") != 0)
			return 0;
	}
}

static int type_of(DIR *stream, const struct dirent *entry, bndl__file_type *type)
{
	bndl__file_stat stat = { 0 };

#ifdef DTTOIF
	stat.mode = (uint32_t)DTTOIF(entry->d_type);
#endif
	int error = bndl__exists(&stat) ? 0 : bndl__stat(dirfd(stream), entry->d_name, &stat);

	if (bndl__is_file(&stat))
		*type = BNDL__REGULAR_FILE;
	else if (bndl__is_folder(&stat))
		*type = BNDL__FOLDER;
	else
		*type = bndl__is_link(&stat) ? BNDL__LINK : BNDL__SPECIAL_FILE;
	return error;
}

static int compare_dirents(const void *left, const void *right)
{
	const bndl__dirent *a = BNDL__ITEM(left);
	const bndl__dirent *b = BNDL__ITEM(right);

	return strcmp(a->name, b->name);
}

void bndl__sort_dirents(bndl__list *dirents)
{
	bndl__list_sort(dirents, compare_dirents);
}

static int add_dirent(bndl__arena *arena, DIR *stream, const struct dirent *entry,
		      bndl__list *dirents)
{
	bndl__dirent *dirent = bndl__list_add_new(arena, dirents, sizeof(*dirent));

	if (!dirent)
		return ENOMEM;
	dirent->name = bndl__copy(arena, entry->d_name);
	return *dirent->name ? type_of(stream, entry, &dirent->type) : ENOMEM;
}

int bndl__list_folder(bndl__arena *arena, int dir, const char *path, bndl__list *dirents)
{
	struct dirent *entry;
	DIR *stream;
	int error = open_stream(dir, path, 0, &stream);

	*dirents = (bndl__list){ 0 };
	if (error)
		return error;
	while (!error && !(error = next_entry(stream, &entry)) && entry)
		error = add_dirent(arena, stream, entry, dirents);
	(void)bndl__system->closedir(stream);
	if (error)
		dirents->count = 0;
	bndl__sort_dirents(dirents);
	return error;
}

int bndl__real_path(bndl__arena *arena, const char *path, const char **real)
{
	char resolved[PATH_MAX];
	int error;

	BNDL__RETRY(error, bndl__system->realpath(path, resolved) ? 0 : -1);
	*real = error ? "" : bndl__copy(arena, resolved);
	return error || **real ? error : ENOMEM;
}

int bndl__read_link(bndl__arena *arena, int dir, const char *path, const char **target)
{
	char text[PATH_MAX];
	ssize_t length;
	int error;

	BNDL__RETRY(error, length = bndl__system->readlinkat(dir, path, text, sizeof(text)));
	*target = error ? "" : bndl__copy_bytes(arena, text, (size_t)length);
	return error || **target ? error : ENOMEM;
}

int bndl__mount_of(int dir, const char *path, uint64_t *mount)
{
	bndl__file_stat stat;
	int error;

	/* Two bind mounts of one device refuse renames too, and only the mount id tells. */
	BNDL__RETRY(error, bndl__system->mount_id(dir, path, mount));
	if (error != ENOTSUP)
		return error;
	error = bndl__stat_target(dir, path, &stat);
	*mount = stat.device;
	return error;
}

int bndl__keeps_modes(int dir, bool *keeps)
{
	int answer;
	int error;

	BNDL__RETRY(error, answer = bndl__system->keeps_modes(dir));
	*keeps = answer != 0;
	return error;
}

int bndl__check_writable(int dir, const char *path)
{
	int error;

	BNDL__RETRY(error, bndl__system->faccessat(dir, path, W_OK | X_OK, AT_EACCESS));
	return error;
}

int bndl__make_folder_as(int dir, const char *path, uint32_t mode)
{
	int error;

	BNDL__RETRY(error, bndl__system->mkdirat(dir, path, (mode_t)(mode & 0777)));
	return error;
}

int bndl__make_folder(int dir, const char *path)
{
	return bndl__make_folder_as(dir, path, 0777);
}

int bndl__make_link(int dir, const char *path, const char *target)
{
	int error;

	BNDL__RETRY(error, bndl__system->symlinkat(target, dir, path));
	return error;
}

int bndl__remove_file(int dir, const char *path)
{
	int error;

	BNDL__RETRY(error, bndl__system->unlinkat(dir, path, 0));
	return error;
}

int bndl__remove_folder(int dir, const char *path)
{
	int error;

	BNDL__RETRY(error, bndl__system->unlinkat(dir, path, AT_REMOVEDIR));
	return error;
}

static int remove_tree(int dir, const char *path, int depth)
{
	struct dirent *entry;
	DIR *stream;
	int error = bndl__remove_file(dir, path);

	/* Linux says EISDIR for a folder, POSIX says EPERM. */
	if (error != EISDIR && error != EPERM)
		return error == ENOENT ? 0 : error;
	error = depth < DEEPEST_REMOVED ? open_stream(dir, path, O_NOFOLLOW, &stream) : ELOOP;
	if (error)
		return error;
	while (!error && !(error = next_entry(stream, &entry)) && entry)
		error = remove_tree(dirfd(stream), entry->d_name, depth + 1);
	(void)bndl__system->closedir(stream);
	return error ? error : bndl__remove_folder(dir, path);
}

int bndl__remove_tree(int dir, const char *path)
{
	return remove_tree(dir, path, 0);
}

static int rename_as(int dir, const char *from, const char *to, bndl__rename_mode mode)
{
	int error;

	BNDL__RETRY(error, bndl__system->rename(dir, from, to, mode));
	return error;
}

int bndl__move(int dir, const char *from, const char *to)
{
	bndl__file_stat stat;
	int error = rename_as(dir, from, to, BNDL__RENAME_EXCLUSIVE);

	if (error != ENOTSUP)
		return error;
	error = bndl__stat(dir, to, &stat);
	if (error != ENOENT)
		return error ? error : EEXIST;
	return rename_as(dir, from, to, BNDL__RENAME_REPLACING);
}

int bndl__exchange(int dir, const char *one, const char *other)
{
	return rename_as(dir, one, other, BNDL__RENAME_EXCHANGING);
}
