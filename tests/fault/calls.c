#include "os/platform.h"

#include "fault/calls.h"
#include "os/system.h"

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
#include <unistd.h>

#ifdef __APPLE__
#include <malloc/malloc.h>
#define malloc_usable_size malloc_size
#else
#include <malloc.h>
#endif

#define ON_FILE(traits, ...)                                                                       \
	&(const call)                                                                              \
	{                                                                                          \
		__func__ + strlen("watch_"), SYSTEM_CALL | (traits), __VA_ARGS__                   \
	}
#define ON_PATH(traits, ...) ON_FILE(BY_PATH | (traits), __VA_ARGS__)
/* The body of a call that fails with -1. */
#define PASS(made, real) (before(made) > 0 ? -1 : after(made, real))

static const bndl__system_calls *const native = &bndl__native_calls;
static const watcher *watching;
static machine current;
static atomic_long blocks;
static atomic_long heap_bytes;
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

static long size_of(void *block)
{
	return block ? (long)malloc_usable_size(block) : 0;
}

static void *watch_malloc(size_t size)
{
	void *block = is_starved() ? NULL : native->malloc(size);

	count(&blocks, block != NULL);
	count(&heap_bytes, size_of(block));
	return block;
}

static void *watch_calloc(size_t number, size_t size)
{
	void *block = is_starved() ? NULL : native->calloc(number, size);

	count(&blocks, block != NULL);
	count(&heap_bytes, size_of(block));
	return block;
}

static void *watch_realloc(void *old, size_t size)
{
	bool is_first = !old;
	long old_size = size_of(old);
	void *block = is_starved() ? NULL : native->realloc(old, size);

	count(&blocks, block && is_first);
	count(&heap_bytes, block ? size_of(block) - old_size : 0);
	return block;
}

static void watch_free(void *block)
{
	count(&blocks, -(block != NULL));
	count(&heap_bytes, -size_of(block));
	native->free(block);
}

static int watch_openat(int dir, const char *path, int flags, mode_t mode)
{
	const call *made = ON_PATH(flags & O_CREAT ? TAKES_SPACE | CHANGES : 0, dir, path);
	int fd = PASS(made, native->openat(dir, path, flags, mode));

	count(&descriptors, fd >= 0);
	return fd;
}

static char *watch_realpath(const char *path, char *resolved)
{
	return before(ON_PATH(0, AT_FDCWD, path)) > 0 ? NULL : native->realpath(path, resolved);
}

/* The descriptor is gone even if this fails. */
static int watch_close(int fd)
{
	int error = before(ON_FILE(TAKES_SPACE, fd));
	int result = native->close(fd);

	count(&descriptors, -1);
	return error > 0 ? fail_with(error) : result;
}

static int watch_closedir(DIR *stream)
{
	count(&descriptors, -1);
	return native->closedir(stream);
}

static DIR *watch_fdopendir(int fd)
{
	return before(ON_FILE(0, fd)) > 0 ? NULL : native->fdopendir(fd);
}

static struct dirent *watch_readdir(DIR *stream)
{
	return before(ON_FILE(0, -1)) > 0 ? NULL : native->readdir(stream);
}

static size_t allowed_size(int verdict, size_t size)
{
	return verdict == SHORT_TRANSFER ? (size + 1) / 2 : size;
}

static ssize_t watch_pread(int fd, void *data, size_t size, off_t offset)
{
	int verdict = before(ON_FILE(TRANSFERS, fd));

	return verdict > 0 ? -1 : native->pread(fd, data, allowed_size(verdict, size), offset);
}

static ssize_t watch_write(int fd, const void *data, size_t size)
{
	const call *made = ON_FILE(TRANSFERS | TAKES_SPACE | CHANGES, fd);
	int verdict = before(made);
	ssize_t written = verdict > 0 ? -1 : native->write(fd, data, allowed_size(verdict, size));

	after(made, written < 0 ? -1 : 0);
	return written;
}

static ssize_t watch_readlinkat(int dir, const char *path, char *target, size_t size)
{
	return before(ON_PATH(0, dir, path)) > 0 ? -1 : native->readlinkat(dir, path, target, size);
}

static int watch_fstat(int fd, struct stat *status)
{
	return PASS(ON_FILE(0, fd), native->fstat(fd, status));
}

static int watch_fstatat(int dir, const char *path, struct stat *status, int flags)
{
	return PASS(ON_PATH(0, dir, path), native->fstatat(dir, path, status, flags));
}

static int watch_mount_id(int dir, const char *path, uint64_t *mount)
{
	if (is_basic())
		return fail_with(ENOTSUP);

	int result = PASS(ON_PATH(0, dir, path), native->mount_id(dir, path, mount));

	if ((result < 0 && errno != ENOTSUP) || !is_on_volume(path))
		return result;
	*mount = UINT64_MAX;
	return 0;
}

static int watch_keeps_modes(int fd)
{
	return PASS(ON_FILE(0, fd), native->keeps_modes(fd));
}

static int watch_faccessat(int dir, const char *path, int mode, int flags)
{
	return PASS(ON_PATH(0, dir, path), native->faccessat(dir, path, mode, flags));
}

static int watch_flock(int fd, int operation)
{
	return PASS(ON_FILE(0, fd), native->flock(fd, operation));
}

static int watch_fchmod(int fd, mode_t mode)
{
	return PASS(ON_FILE(CHANGES, fd), native->fchmod(fd, mode));
}

static int watch_mkdirat(int dir, const char *path, mode_t mode)
{
	return PASS(ON_PATH(TAKES_SPACE | CHANGES, dir, path), native->mkdirat(dir, path, mode));
}

static int watch_symlinkat(const char *target, int dir, const char *path)
{
	return PASS(ON_PATH(TAKES_SPACE | CHANGES, dir, path),
		    native->symlinkat(target, dir, path));
}

static int watch_unlinkat(int dir, const char *path, int flags)
{
	return PASS(ON_PATH(CHANGES, dir, path), native->unlinkat(dir, path, flags));
}

static int watch_rename(int dir, const char *from, const char *to, bndl__rename_mode mode)
{
	if (mode != BNDL__RENAME_REPLACING && is_basic())
		return fail_with(ENOTSUP);
	if (is_on_volume(from) != is_on_volume(to))
		return fail_with(EXDEV);
	return PASS(ON_PATH(TAKES_SPACE | CHANGES, dir, from, to),
		    native->rename(dir, from, to, mode));
}

/* A watcher learns of a sync, and the disk is spared it. */
static int watch_sync_file(int fd)
{
	return PASS(ON_FILE(TAKES_SPACE | SYNCS, fd), is_watched() ? 0 : native->sync_file(fd));
}

static int watch_sync_file_system(int fd)
{
	if (is_basic())
		return fail_with(ENOTSUP);
	return PASS(ON_FILE(TAKES_SPACE | SYNCS, fd),
		    is_watched() ? 0 : native->sync_file_system(fd));
}

static int watch_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
				void *(*start)(void *), void *data)
{
	return is_starved() ? EAGAIN : native->pthread_create(thread, attributes, start, data);
}

static int watch_pipe(int ends[2])
{
	int result = PASS(ON_FILE(0, -1), native->pipe(ends));

	count(&descriptors, result == 0 ? 2 : 0);
	return result;
}

static pid_t watch_spawn(const bndl__spawning *how)
{
	return PASS(ON_FILE(0, -1), native->spawn(how));
}

static int watch_poll(struct pollfd *files, nfds_t number, int timeout_ms)
{
	return PASS(ON_FILE(0, -1), native->poll(files, number, timeout_ms));
}

static ssize_t watch_read(int fd, void *data, size_t size)
{
	int verdict = before(ON_FILE(TRANSFERS, fd));

	return verdict > 0 ? -1 : native->read(fd, data, verdict == SHORT_TRANSFER ? 1 : size);
}

static pid_t watch_waitpid(pid_t child, int *status, int options)
{
	return PASS(ON_FILE(0, -1), native->waitpid(child, status, options));
}

/* Every run sees the same times, and so makes the same calls and writes the same bytes. */
static int watch_clock_gettime(clockid_t clock, struct timespec *now)
{
	if (!is_watched())
		return native->clock_gettime(clock, now);
	*now = (struct timespec){ current.is_settled ? 0x7f000000 : 1000000000, ++ticks };
	return 0;
}

static const bndl__system_calls watched_calls = {
	.malloc = watch_malloc,
	.calloc = watch_calloc,
	.realloc = watch_realloc,
	.free = watch_free,
	.openat = watch_openat,
	.realpath = watch_realpath,
	.close = watch_close,
	.closedir = watch_closedir,
	.fdopendir = watch_fdopendir,
	.readdir = watch_readdir,
	.pread = watch_pread,
	.write = watch_write,
	.readlinkat = watch_readlinkat,
	.fstat = watch_fstat,
	.fstatat = watch_fstatat,
	.mount_id = watch_mount_id,
	.keeps_modes = watch_keeps_modes,
	.faccessat = watch_faccessat,
	.flock = watch_flock,
	.fchmod = watch_fchmod,
	.mkdirat = watch_mkdirat,
	.symlinkat = watch_symlinkat,
	.unlinkat = watch_unlinkat,
	.rename = watch_rename,
	.sync_file = watch_sync_file,
	.sync_file_system = watch_sync_file_system,
	.pipe = watch_pipe,
	.spawn = watch_spawn,
	.poll = watch_poll,
	.read = watch_read,
	.waitpid = watch_waitpid,
	.pthread_create = watch_pthread_create,
	.clock_gettime = watch_clock_gettime,
};

/* With this defined, the linker leaves the library's os/system.c out. */
const bndl__system_calls *const bndl__system = &watched_calls;

bool path_of_descriptor(int fd, char path[PATH_MAX])
{
#ifdef F_GETPATH
	return fcntl(fd, F_GETPATH, path) == 0;
#else
	char link[64];

	(void)snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);

	ssize_t length = readlink(link, path, PATH_MAX - 1);

	path[length < 0 ? 0 : length] = '\0';
	return length > 0;
#endif
}

void start_watching(const watcher *with, machine on)
{
	json_set_alloc_funcs(watch_malloc, watch_free);
	blocks = heap_bytes = descriptors = 0;
	ticks %= 100000;
	current = on;
	watching = with;
}

long held_bytes(void)
{
	return heap_bytes;
}

const char *stop_watching(void)
{
	watching = NULL;
	if (descriptors)
		return "a descriptor leaked";
	return blocks ? "memory leaked" : NULL;
}
