/* The real calls behind os/system.h, and with them what differs between Linux, macOS and plain
 * POSIX. */
#include "os/platform.h"

#include "os/system.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#if defined(__linux__)
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#elif defined(__APPLE__)
#include <string.h>
#include <sys/mount.h>
#endif

static int fail_with(int error)
{
	errno = error;
	return -1;
}

static int open_with_mode(int dir, const char *path, int flags, mode_t mode)
{
	return openat(dir, path, flags, mode);
}

#if defined(__linux__)

/* The kernel's flags for renameat2(), which musl did not have as a function before 1.2.6. */
enum { LINUX_NOREPLACE = 1, LINUX_EXCHANGE = 2 };

static int rename_guarded(int dir, const char *from, const char *to, bndl__rename_mode mode)
{
	if (syscall(SYS_renameat2, dir, from, dir, to,
		    mode == BNDL__RENAME_EXCHANGING ? LINUX_EXCHANGE : LINUX_NOREPLACE) == 0)
		return 0;
	return fail_with(errno == EINVAL || errno == ENOSYS ? ENOTSUP : errno);
}

static int sync_file_system(int fd)
{
	return syncfs(fd) == 0 ? 0 : fail_with(errno == ENOSYS ? ENOTSUP : errno);
}

static int keeps_modes(int fd)
{
	enum { TYPE_FAT = 0x4d44, TYPE_EXFAT = 0x2011bab0, TYPE_FUSE = 0x65735546 };
	struct statfs volume;
	struct stat status;

	if (fstatfs(fd, &volume) < 0 || fstat(fd, &status) < 0)
		return -1;
	/* FUSE serves a real disk for exFAT and NTFS. Its other file systems have no device. */
	return volume.f_type != TYPE_FAT && volume.f_type != TYPE_EXFAT &&
	       (volume.f_type != TYPE_FUSE || major(status.st_dev) == 0);
}

#elif defined(__APPLE__)

static int rename_guarded(int dir, const char *from, const char *to, bndl__rename_mode mode)
{
	if (renameatx_np(dir, from, dir, to,
			 mode == BNDL__RENAME_EXCHANGING ? RENAME_SWAP : RENAME_EXCL) == 0)
		return 0;
	return fail_with(errno == EINVAL ? ENOTSUP : errno);
}

static int sync_file_system(int fd)
{
	/* It returns the error number itself. */
	int error = fsync_volume_np(fd, SYNC_VOLUME_FULLSYNC | SYNC_VOLUME_WAIT);

	return error > 0 ? fail_with(error) : error;
}

static int keeps_modes(int fd)
{
	struct statfs volume;

	if (fstatfs(fd, &volume) < 0)
		return -1;
	return strcmp(volume.f_fstypename, "msdos") != 0 &&
	       strcmp(volume.f_fstypename, "exfat") != 0;
}

#else

static int keeps_modes(int fd)
{
	(void)fd;
	return 1;
}

static int rename_guarded(int dir, const char *from, const char *to, bndl__rename_mode mode)
{
	(void)dir, (void)from, (void)to, (void)mode;
	return fail_with(ENOTSUP);
}

static int sync_file_system(int fd)
{
	(void)fd;
	return fail_with(ENOTSUP);
}

#endif

static int rename_as(int dir, const char *from, const char *to, bndl__rename_mode mode)
{
	return mode == BNDL__RENAME_REPLACING ? renameat(dir, from, dir, to) :
						rename_guarded(dir, from, to, mode);
}

static int sync_file(int fd)
{
#ifdef F_FULLFSYNC
	/* On macOS, fsync() leaves the bytes in the disk's cache, which may write them in any
	 * order. It is still the best that some network file systems offer. */
	if (fcntl(fd, F_FULLFSYNC) == 0)
		return 0;
	if (errno != ENOTSUP && errno != ENOTTY && errno != EINVAL)
		return -1;
#endif
	return fsync(fd);
}

static int mount_id(int dir, const char *path, uint64_t *mount)
{
	*mount = 0;
#if defined(HAVE_STATX) && defined(STATX_MNT_ID)
	struct statx status;

	/* Some containers forbid the call. */
	if (statx(dir, path, 0, STATX_MNT_ID, &status) < 0)
		return fail_with(errno == ENOSYS || errno == EPERM ? ENOTSUP : errno);
	if (status.stx_mask & STATX_MNT_ID) {
		*mount = (uint64_t)status.stx_dev_minor << 32 ^ status.stx_mnt_id;
		return 0;
	}
#else
	(void)dir, (void)path;
#endif
	return fail_with(ENOTSUP);
}

/* The host may block or ignore signals, which git and the programs that it starts rely on. */
static int set_attributes(posix_spawnattr_t *attributes, bool has_own_session)
{
	int flags = POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF;
	sigset_t signals;

	(void)sigemptyset(&signals);
	(void)posix_spawnattr_setsigmask(attributes, &signals);
	(void)sigaddset(&signals, SIGTERM);
	(void)sigaddset(&signals, SIGPIPE);
	(void)sigaddset(&signals, SIGCHLD);
	(void)posix_spawnattr_setsigdefault(attributes, &signals);
	return posix_spawnattr_setflags(
		attributes, (short)(has_own_session ? flags | POSIX_SPAWN_SETSID : flags));
}

static pid_t spawn(const bndl__spawning *how)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	pid_t child = -1;
	int error = posix_spawnattr_init(&attributes);

	if (error)
		return fail_with(error);
	error = posix_spawn_file_actions_init(&actions);
	if (!error) {
		error = set_attributes(&attributes, how->has_own_session);
		for (int i = STDIN_FILENO; i <= STDERR_FILENO && !error; i++)
			error = posix_spawn_file_actions_adddup2(&actions, how->streams[i], i);
		if (!error)
			error = posix_spawnp(&child, how->arguments[0], &actions, &attributes,
					     how->arguments, how->environment);
		(void)posix_spawn_file_actions_destroy(&actions);
	}
	(void)posix_spawnattr_destroy(&attributes);
	return error ? fail_with(error) : child;
}

static int private_pipe(int ends[2])
{
#if defined(__linux__)
	return pipe2(ends, O_CLOEXEC);
#else
	if (pipe(ends) < 0)
		return -1;
	(void)fcntl(ends[0], F_SETFD, FD_CLOEXEC);
	(void)fcntl(ends[1], F_SETFD, FD_CLOEXEC);
	return 0;
#endif
}

const bndl__system_calls bndl__native_calls = {
	.malloc = malloc,
	.calloc = calloc,
	.realloc = realloc,
	.free = free,
	.openat = open_with_mode,
	.close = close,
	.fdopendir = fdopendir,
	.readdir = readdir,
	.closedir = closedir,
	.pread = pread,
	.write = write,
	.realpath = realpath,
	.readlinkat = readlinkat,
	.fstat = fstat,
	.fstatat = fstatat,
	.faccessat = faccessat,
	.flock = flock,
	.fchmod = fchmod,
	.mkdirat = mkdirat,
	.symlinkat = symlinkat,
	.unlinkat = unlinkat,
	.read = read,
	.poll = poll,
	.waitpid = waitpid,
	.pthread_create = pthread_create,
	.clock_gettime = clock_gettime,
	.rename = rename_as,
	.pipe = private_pipe,
	.spawn = spawn,
	.mount_id = mount_id,
	.keeps_modes = keeps_modes,
	.sync_file = sync_file,
	.sync_file_system = sync_file_system,
};
