/* Files. A path is relative to the descriptor dir; BNDL__NO_DIR goes with an absolute path. Each
 * call returns 0 or an errno value, and retries when it is interrupted.
 */
#ifndef BNDL_OS_FILE_H
#define BNDL_OS_FILE_H

#include "base/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/stat.h>

#define BNDL__NO_DIR AT_FDCWD

/* What the system says of a file. Any change to the file changes its stamp, unless it falls in the
 * same clock tick as the change before. */
typedef struct bndl__stamp {
	uint64_t device;
	uint64_t inode;
	uint64_t size;
	int64_t modified; /* nanoseconds since 1970 */
	int64_t changed;
	uint32_t mode; /* 0 if there is no file */
} bndl__stamp;

/* Whether the error means only that nothing is at the path. */
static inline bool bndl__is_absent(int error)
{
	return error == ENOENT || error == ENOTDIR;
}

static inline bool bndl__is_executable(const bndl__stamp *stamp)
{
	return (stamp->mode & S_IXUSR) != 0;
}

bool bndl__stamp_equal(const bndl__stamp *left, const bndl__stamp *right);

/* Of the path itself, and of what it leads to. A failure zeroes the stamp. */
int bndl__stat(int dir, const char *path, bndl__stamp *stamp);
int bndl__stat_target(int dir, const char *path, bndl__stamp *stamp);
int bndl__stat_open(int fd, bndl__stamp *stamp);

/* Opens a regular file to read, through links, and never waits on a pipe. A folder is EISDIR and
 * any other kind ENXIO. */
int bndl__open_file(int dir, const char *path, int *fd, bndl__stamp *stamp);
/* Reads size bytes at offset; *got is less only at the end of the file. */
int bndl__read_at(int fd, uint64_t offset, void *data, size_t size, size_t *got);
/* Appends a whole regular file to out. One over limit is EFBIG and is not read. stamp may be NULL.
 */
int bndl__read_file(int dir, const char *path, size_t limit, bndl__buffer *out, bndl__stamp *stamp);
/* For a descriptor that was not written to. Ignores a negative one. */
void bndl__close(int fd);

/* Creates a file that must not exist; the umask applies to mode. */
int bndl__create_file(int dir, const char *path, uint32_t mode, int *fd);
/* Opens a regular file to read and append, creating it, and never through a link. */
int bndl__open_to_append(int dir, const char *path, int *fd, bndl__stamp *stamp);
int bndl__write(int fd, const void *data, size_t size);
int bndl__set_mode(int fd, uint32_t mode);
/* Network file systems may report a full disk only here. */
int bndl__close_written(int fd);

#endif
