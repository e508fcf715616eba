#include "os/platform.h"

#include "base/pages.h"
#include "os/file.h"
#include "os/system.h"

#include <unistd.h>

bool bndl__stat_equal(const bndl__file_stat *left, const bndl__file_stat *right)
{
	return left->device == right->device && left->inode == right->inode &&
	       left->size == right->size && left->modified == right->modified &&
	       left->changed == right->changed && left->mode == right->mode;
}

static int stat_from(int error, const struct stat *status, bndl__file_stat *stat)
{
	*stat = (bndl__file_stat){ 0 };
	if (error)
		return error;
	stat->device = (uint64_t)status->st_dev;
	stat->inode = status->st_ino;
	stat->size = (uint64_t)status->st_size;
	stat->modified = bndl__nanoseconds(status->BNDL__MODIFIED);
	stat->changed = bndl__nanoseconds(status->BNDL__CHANGED);
	stat->mode = status->st_mode;
	return 0;
}

static int stat_with(int dir, const char *path, int flags, bndl__file_stat *stat)
{
	struct stat status;
	int error;

	BNDL__RETRY(error, bndl__system->fstatat(dir, path, &status, flags));
	return stat_from(error, &status, stat);
}

int bndl__stat(int dir, const char *path, bndl__file_stat *stat)
{
	return stat_with(dir, path, AT_SYMLINK_NOFOLLOW, stat);
}

int bndl__stat_target(int dir, const char *path, bndl__file_stat *stat)
{
	return stat_with(dir, path, 0, stat);
}

int bndl__stat_open(int fd, bndl__file_stat *stat)
{
	struct stat status;
	int error;

	BNDL__RETRY(error, bndl__system->fstat(fd, &status));
	return stat_from(error, &status, stat);
}

static int open_regular(int dir, const char *path, int flags, int *fd, bndl__file_stat *stat)
{
	int error;

	*stat = (bndl__file_stat){ 0 };
	BNDL__RETRY(error, *fd = bndl__system->openat(
				   dir, path, flags | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0666));
	if (!error)
		error = bndl__stat_open(*fd, stat);
	if (!error && !bndl__is_file(stat))
		error = bndl__is_folder(stat) ? EISDIR : ENXIO;
	if (error) {
		bndl__close(*fd);
		*fd = -1;
	}
	return error;
}

int bndl__open_file(int dir, const char *path, int *fd, bndl__file_stat *stat)
{
	return open_regular(dir, path, O_RDONLY, fd, stat);
}

int bndl__open_to_append(int dir, const char *path, int *fd, bndl__file_stat *stat)
{
	return open_regular(dir, path, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW, fd, stat);
}

int bndl__read_at(int fd, uint64_t offset, void *data, size_t size, size_t *got)
{
	ssize_t count = 1;
	int error = 0;

	for (*got = 0; *got < size && count > 0; *got += error ? 0 : (size_t)count)
		BNDL__RETRY(error, count = bndl__system->pread(fd, (char *)data + *got, size - *got,
							       (off_t)(offset + *got)));
	return error;
}

static int read_whole(int fd, size_t size, bndl__buffer *out)
{
	char *room = bndl__buffer_reserve(out, size);
	size_t got = 0;

	if (!room)
		return ENOMEM;
	bndl__will_fill(room, size);

	int error = bndl__read_at(fd, 0, room, size, &got);

	bndl__buffer_resize(out, out->length + (error ? 0 : got));
	return error;
}

int bndl__read_file(int dir, const char *path, size_t limit, bndl__buffer *out,
		    bndl__file_stat *stat)
{
	bndl__file_stat unwanted;
	bndl__file_stat *found = stat ? stat : &unwanted;
	int fd;
	int error = bndl__open_file(dir, path, &fd, found);

	if (!error)
		error = found->size > limit ? EFBIG : read_whole(fd, (size_t)found->size, out);
	bndl__close(fd);
	return error;
}

void bndl__close(int fd)
{
	if (fd >= 0)
		(void)bndl__system->close(fd);
}

int bndl__create_file(int dir, const char *path, uint32_t mode, int *fd)
{
	int error;

	/* O_EXCL: never write through a link, or into a file that someone else made. */
	BNDL__RETRY(error,
		    *fd = bndl__system->openat(dir, path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
					       (mode_t)mode));
	return error;
}

int bndl__write(int fd, const void *data, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t count;
		int error;

		BNDL__RETRY(error, count = bndl__system->write(fd, (const char *)data + done,
							       size - done));
		if (error || count == 0)
			return error ? error : ENOSPC;
		done += (size_t)count;
	}
	return 0;
}

int bndl__set_mode(int fd, uint32_t mode)
{
	int error;

	BNDL__RETRY(error, bndl__system->fchmod(fd, (mode_t)(mode & 0777)));
	return error;
}

int bndl__close_written(int fd, int error)
{
	/* The descriptor is gone even after EINTR, so a retry could close another thread's. */
	int closing = bndl__system->close(fd) == 0 || errno == EINTR ? 0 : errno;

	return error ? error : closing;
}

int bndl__write_new_file(int dir, const char *path, uint32_t mode, const char *text)
{
	int fd;
	int error = bndl__create_file(dir, path, mode, &fd);

	return error ? error : bndl__close_written(fd, bndl__write(fd, text, strlen(text)));
}
