/* Files. A path is relative to the descriptor dir; BNDL__NO_DIR goes with an absolute path. Each
 * call returns 0 or an errno value, and retries when it is interrupted.
 */
#ifndef BNDL_OS_FILE_H
#define BNDL_OS_FILE_H

#include "base/buffer.h"
#include "base/os_error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/stat.h>

/* An open file or folder. */
typedef int bndl__handle;

#define BNDL__NO_HANDLE (-1)
#define BNDL__NO_DIR AT_FDCWD

/* What the system says of a file. Any change to the file changes its stat, unless it falls in the
 * same clock tick as the change before. */
typedef struct bndl__file_stat {
	uint64_t device;
	uint64_t inode;
	uint64_t size;
	int64_t modified; /* nanoseconds since 1970 */
	int64_t changed;
	uint32_t mode; /* 0 if there is no file; outside os/ and txn/, use the functions below */
} bndl__file_stat;

/* Whether the error means only that nothing is at the path. */
static inline bool bndl__is_absent(int error)
{
	return error == ENOENT || error == ENOTDIR;
}

static inline bool bndl__exists(const bndl__file_stat *stat)
{
	return stat->mode != 0;
}

/* A regular file, that is. */
static inline bool bndl__is_file(const bndl__file_stat *stat)
{
	return S_ISREG(stat->mode);
}

static inline bool bndl__is_folder(const bndl__file_stat *stat)
{
	return S_ISDIR(stat->mode);
}

static inline bool bndl__is_link(const bndl__file_stat *stat)
{
	return S_ISLNK(stat->mode);
}

/* Who may read, write and run a file. Outside os/ and txn/, these are only combined and compared.
 */
typedef uint32_t bndl__permissions;

#define BNDL__ALL_BUT_OWNER (S_IRWXG | S_IRWXO)

#define BNDL__OWNER_ONLY ((bndl__permissions)S_IRWXU)

/* Those of a new file, before the umask. */
static inline bndl__permissions bndl__usual_permissions(bool is_executable)
{
	return is_executable ? 0777 : 0666;
}

static inline bndl__permissions bndl__permissions_of(const bndl__file_stat *stat)
{
	return stat->mode & (S_IRWXU | S_IRWXG | S_IRWXO);
}

/* All access for those who cannot read the file: the group, others or both. What is no file on disk
 * denies nothing. */
static inline bndl__permissions bndl__access_denied_by(const bndl__file_stat *stat)
{
	if (!bndl__is_file(stat))
		return 0;
	return (stat->mode & S_IRGRP ? 0U : S_IRWXG) | (stat->mode & S_IROTH ? 0U : S_IRWXO);
}

/* Whether anyone can read the file who is denied that. */
static inline bool bndl__is_readable_despite(const bndl__file_stat *stat, bndl__permissions denied)
{
	return (stat->mode & (S_IRGRP | S_IROTH) & denied) != 0;
}

/* The stat of text that exists only in memory. It is as private as the file that it was made from,
 * which may be NULL. */
static inline bndl__file_stat bndl__stat_of_text(uint64_t size, const bndl__file_stat *original)
{
	uint32_t mode = original ? original->mode : S_IRUSR | S_IWUSR;

	return (bndl__file_stat){ .size = size,
				  .mode = mode & ~(uint32_t)(S_IXUSR | S_IXGRP | S_IXOTH) };
}

/* The stat of a file that is yet to be written, with the permissions of the original or, for NULL,
 * the usual ones. */
static inline bndl__file_stat bndl__stat_of_new_file(uint64_t size, const bndl__file_stat *original)
{
	uint32_t usual = S_IFREG | S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH;

	return (bndl__file_stat){ .size = size, .mode = original ? original->mode : usual };
}

static inline bool bndl__is_executable(const bndl__file_stat *stat)
{
	return (stat->mode & S_IXUSR) != 0;
}

bool bndl__stat_equal(const bndl__file_stat *left, const bndl__file_stat *right);

/* The same, but for folders, whose stats change with every name in them: two folders are alike. */
static inline bool bndl__is_same_entry(const bndl__file_stat *left, const bndl__file_stat *right)
{
	return bndl__is_folder(left) ? bndl__is_folder(right) : bndl__stat_equal(left, right);
}

/* Whether any change to the file after that time is sure to change its stat. That needs the clock
 * tick of its last change to be over: a kernel's timer tick, or FAT's two seconds where the times
 * have no fraction. */
static inline bool bndl__is_stable(const bndl__file_stat *stat, int64_t time)
{
	const int64_t second = 1000000000;

	return stat->changed < time - (stat->changed % second ? second / 50 : 3 * second);
}

/* Of the path itself, and of what it leads to. A failure zeroes the stat. */
int bndl__stat(int dir, const char *path, bndl__file_stat *stat);
int bndl__stat_target(int dir, const char *path, bndl__file_stat *stat);
int bndl__stat_open(int fd, bndl__file_stat *stat);

/* Opens a regular file to read, through links, and never waits on a pipe. A folder is EISDIR and
 * any other kind ENXIO. */
int bndl__open_file(int dir, const char *path, int *fd, bndl__file_stat *stat);
/* Reads size bytes at offset; *got is less only at the end of the file. */
int bndl__read_at(int fd, uint64_t offset, void *data, size_t size, size_t *got);
/* Appends a whole regular file to out. One over limit is EFBIG and is not read. stat may be NULL.
 */
int bndl__read_file(int dir, const char *path, size_t limit, bndl__buffer *out,
		    bndl__file_stat *stat);
/* For a descriptor that was not written to. Ignores a negative one. */
void bndl__close(int fd);

/* Creates a file that must not exist; the umask applies to mode. */
int bndl__create_file(int dir, const char *path, uint32_t mode, int *fd);
/* Opens a regular file to read and append, creating it, and never through a link. */
int bndl__open_to_append(int dir, const char *path, int *fd, bndl__file_stat *stat);
int bndl__write(int fd, const void *data, size_t size);
int bndl__set_mode(int fd, uint32_t mode);
/* Returns `error`, which is that of the writing, or else the error of closing. Network file systems
 * may report a full disk only then. */
int bndl__close_written(int fd, int error);
/* Creates a file that must not exist, writes the text and closes it. */
int bndl__write_new_file(int dir, const char *path, uint32_t mode, const char *text);

#endif
