/* The real calls behind os/system.h, and with them what differs between Linux, macOS and plain
 * POSIX. */
#include "os/platform.h"

#include "os/system.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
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
	.pthread_create = pthread_create,
	.clock_gettime = clock_gettime,
	.rename = rename_as,
	.mount_id = mount_id,
	.keeps_modes = keeps_modes,
	.sync_file = sync_file,
	.sync_file_system = sync_file_system,
};
