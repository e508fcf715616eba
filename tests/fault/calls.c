/* The linker's names are reserved ones. NOLINTBEGIN(bugprone-reserved-identifier) */
#define _GNU_SOURCE 1
#include "fault/calls.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#define ON_FILE(traits, ...)                                                                       \
	&(const call)                                                                              \
	{                                                                                          \
		__func__ + strlen("__wrap_"), SYSTEM_CALL | (traits), __VA_ARGS__                  \
	}
#define ON_PATH(traits, ...) ON_FILE(BY_PATH | (traits), __VA_ARGS__)
#define WRAP(type, name, ...)                                                                      \
	type __real_##name(__VA_ARGS__);                                                           \
	type __wrap_##name(__VA_ARGS__);                                                           \
	type __wrap_##name(__VA_ARGS__)
/* The body of a call that fails with -1. */
#define PASS(made, real) (before(made) > 0 ? -1 : after(made, real))

static const watcher *watching;
static machine current;
static atomic_long blocks;
static atomic_long descriptors;
static atomic_long ticks;
static _Thread_local bool in_watcher;

static bool is_watched(void)
{
	return watching && !in_watcher;
}

static int before(const call *made)
{
	if (!is_watched() || !watching->before)
		return 0;

	int earlier = errno;

	in_watcher = true;

	int verdict = watching->before(made);

	in_watcher = false;
	errno = verdict > 0 ? verdict : earlier;
	return verdict;
}

static int after(const call *made, int result)
{
	if (result >= 0 && is_watched() && watching->after) {
		in_watcher = true;
		watching->after(made);
		in_watcher = false;
	}
	return result;
}

static void count(atomic_long *held, long change)
{
	if (is_watched())
		*held += change;
}

static int fail_with(int error)
{
	errno = error;
	return -1;
}

static bool is_basic(void)
{
	return is_watched() && current.is_basic;
}

static bool is_on_volume(const char *path)
{
	return is_watched() && strstr(path, VOLUME);
}

static bool is_starved(void)
{
	return before(&(const call){ "malloc", ALLOCATES }) > 0;
}

WRAP(void *, malloc, size_t size)
{
	void *block = is_starved() ? NULL : __real_malloc(size);

	count(&blocks, block != NULL);
	return block;
}

WRAP(void *, calloc, size_t number, size_t size)
{
	void *block = is_starved() ? NULL : __real_calloc(number, size);

	count(&blocks, block != NULL);
	return block;
}

WRAP(void *, realloc, void *old, size_t size)
{
	bool is_first = !old;
	void *block = is_starved() ? NULL : __real_realloc(old, size);

	count(&blocks, block && is_first);
	return block;
}

WRAP(void, free, void *block)
{
	count(&blocks, -(block != NULL));
	__real_free(block);
}

WRAP(int, openat64, int dir, const char *path, int flags, mode_t mode)
{
	const call *made = ON_PATH(flags & O_CREAT ? TAKES_SPACE | CHANGES : 0, dir, path);
	int fd = PASS(made, __real_openat64(dir, path, flags, mode));

	count(&descriptors, fd >= 0);
	return fd;
}

/* _FORTIFY_SOURCE turns some calls into these two. */
WRAP(int, __openat64_2, int dir, const char *path, int flags)
{
	return __wrap_openat64(dir, path, flags, 0);
}

WRAP(char *, realpath, const char *path, char *resolved)
{
	return before(ON_PATH(0, AT_FDCWD, path)) > 0 ? NULL : __real_realpath(path, resolved);
}

WRAP(char *, __realpath_chk, const char *path, char *resolved)
{
	return __wrap_realpath(path, resolved);
}

/* The descriptor is gone even if this fails. */
WRAP(int, close, int fd)
{
	int error = before(ON_FILE(TAKES_SPACE, fd));
	int result = __real_close(fd);

	count(&descriptors, -1);
	return error > 0 ? fail_with(error) : result;
}

WRAP(int, closedir, DIR *stream)
{
	count(&descriptors, -1);
	return __real_closedir(stream);
}

WRAP(DIR *, fdopendir, int fd)
{
	return before(ON_FILE(0, fd)) > 0 ? NULL : __real_fdopendir(fd);
}

WRAP(struct dirent64 *, readdir64, DIR *stream)
{
	return before(ON_FILE(0, -1)) > 0 ? NULL : __real_readdir64(stream);
}

static size_t allowed_size(int verdict, size_t size)
{
	return verdict == SHORT_TRANSFER ? (size + 1) / 2 : size;
}

WRAP(ssize_t, pread64, int fd, void *data, size_t size, off64_t offset)
{
	int verdict = before(ON_FILE(TRANSFERS, fd));

	return verdict > 0 ? -1 : __real_pread64(fd, data, allowed_size(verdict, size), offset);
}

WRAP(ssize_t, write, int fd, const void *data, size_t size)
{
	const call *made = ON_FILE(TRANSFERS | TAKES_SPACE | CHANGES, fd);
	int verdict = before(made);
	ssize_t written = verdict > 0 ? -1 : __real_write(fd, data, allowed_size(verdict, size));

	after(made, written < 0 ? -1 : 0);
	return written;
}

WRAP(ssize_t, readlinkat, int dir, const char *path, char *target, size_t size)
{
	return before(ON_PATH(0, dir, path)) > 0 ? -1 : __real_readlinkat(dir, path, target, size);
}

WRAP(int, fstat64, int fd, struct stat64 *status)
{
	return PASS(ON_FILE(0, fd), __real_fstat64(fd, status));
}

WRAP(int, fstatat64, int dir, const char *path, struct stat64 *status, int flags)
{
	return PASS(ON_PATH(0, dir, path), __real_fstatat64(dir, path, status, flags));
}

WRAP(int, statx, int dir, const char *path, int flags, unsigned mask, struct statx *status)
{
	if (is_basic())
		return fail_with(ENOSYS);

	int result = PASS(ON_PATH(0, dir, path), __real_statx(dir, path, flags, mask, status));

	if (result == 0 && is_on_volume(path)) {
		status->stx_mask |= STATX_MNT_ID;
		status->stx_mnt_id = 0x7ffffff;
	}
	return result;
}

WRAP(int, faccessat, int dir, const char *path, int mode, int flags)
{
	return PASS(ON_PATH(0, dir, path), __real_faccessat(dir, path, mode, flags));
}

WRAP(int, flock, int fd, int operation)
{
	return PASS(ON_FILE(0, fd), __real_flock(fd, operation));
}

WRAP(int, fchmod, int fd, mode_t mode)
{
	return PASS(ON_FILE(CHANGES, fd), __real_fchmod(fd, mode));
}

WRAP(int, mkdirat, int dir, const char *path, mode_t mode)
{
	return PASS(ON_PATH(TAKES_SPACE | CHANGES, dir, path), __real_mkdirat(dir, path, mode));
}

WRAP(int, symlinkat, const char *target, int dir, const char *path)
{
	return PASS(ON_PATH(TAKES_SPACE | CHANGES, dir, path), __real_symlinkat(target, dir, path));
}

WRAP(int, unlinkat, int dir, const char *path, int flags)
{
	return PASS(ON_PATH(CHANGES, dir, path), __real_unlinkat(dir, path, flags));
}

WRAP(int, renameat2, int dir, const char *from, int to_dir, const char *to, unsigned flags)
{
	if (flags && is_basic())
		return fail_with(EINVAL);
	if (is_on_volume(from) != is_on_volume(to))
		return fail_with(EXDEV);
	return PASS(ON_PATH(TAKES_SPACE | CHANGES, dir, from, to),
		    __real_renameat2(dir, from, to_dir, to, flags));
}

WRAP(int, renameat, int dir, const char *from, int to_dir, const char *to)
{
	return __wrap_renameat2(dir, from, to_dir, to, 0);
}

/* A watcher learns of a sync, and the disk is spared it. */
WRAP(int, fsync, int fd)
{
	return PASS(ON_FILE(TAKES_SPACE | SYNCS, fd), is_watched() ? 0 : __real_fsync(fd));
}

WRAP(int, syncfs, int fd)
{
	if (is_basic())
		return fail_with(ENOSYS);
	return PASS(ON_FILE(TAKES_SPACE | SYNCS, fd), is_watched() ? 0 : __real_syncfs(fd));
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes,
     void *(*start)(void *), void *data)
{
	return is_starved() ? EAGAIN : __real_pthread_create(thread, attributes, start, data);
}

/* Every run sees the same times, and so makes the same calls and writes the same bytes. */
WRAP(int, clock_gettime, clockid_t clock, struct timespec *now)
{
	if (!is_watched())
		return __real_clock_gettime(clock, now);
	*now = (struct timespec){ current.is_settled ? 0x7f000000 : 1000000000, ++ticks };
	return 0;
}

void start_watching(const watcher *with, machine on)
{
	json_set_alloc_funcs(__wrap_malloc, __wrap_free);
	blocks = descriptors = 0;
	ticks %= 100000;
	current = on;
	watching = with;
}

const char *stop_watching(void)
{
	watching = NULL;
	if (descriptors)
		return "a descriptor leaked";
	return blocks ? "memory leaked" : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier) */
