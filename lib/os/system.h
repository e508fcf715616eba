/* The table of the system's calls that can fail, and of its allocator. The rest of this folder
 * makes such calls only through it, so a test can fail any one of them, with any C library and
 * linker. Include os/platform.h first.
 */
#ifndef BNDL_OS_SYSTEM_H
#define BNDL_OS_SYSTEM_H

#include <dirent.h>
#include <poll.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <time.h>

typedef enum bndl__rename_mode {
	BNDL__RENAME_REPLACING,
	BNDL__RENAME_EXCLUSIVE, /* fails with EEXIST if something is at the destination */
	BNDL__RENAME_EXCHANGING
} bndl__rename_mode;

/* A program to start. */
typedef struct bndl__spawning {
	char **arguments; /* the first is looked up in PATH */
	char **environment;
	int streams[3]; /* its stdin, stdout and stderr */
	bool has_own_session;
} bndl__spawning;

typedef struct bndl__system_calls {
	/* As in C and POSIX, and flock() as in BSD. */
	void *(*malloc)(size_t size);
	void *(*calloc)(size_t count, size_t size);
	void *(*realloc)(void *block, size_t size);
	void (*free)(void *block);
	int (*openat)(int dir, const char *path, int flags, mode_t mode);
	int (*close)(int fd);
	DIR *(*fdopendir)(int fd);
	struct dirent *(*readdir)(DIR *stream);
	int (*closedir)(DIR *stream);
	ssize_t (*pread)(int fd, void *data, size_t size, off_t offset);
	ssize_t (*write)(int fd, const void *data, size_t size);
	char *(*realpath)(const char *path, char *resolved);
	ssize_t (*readlinkat)(int dir, const char *path, char *target, size_t size);
	int (*fstat)(int fd, struct stat *status);
	int (*fstatat)(int dir, const char *path, struct stat *status, int flags);
	int (*faccessat)(int dir, const char *path, int mode, int flags);
	int (*flock)(int fd, int operation);
	int (*fchmod)(int fd, mode_t mode);
	int (*mkdirat)(int dir, const char *path, mode_t mode);
	int (*symlinkat)(const char *target, int dir, const char *path);
	int (*unlinkat)(int dir, const char *path, int flags);
	ssize_t (*read)(int fd, void *data, size_t size);
	int (*poll)(struct pollfd *files, nfds_t count, int timeout_ms);
	pid_t (*waitpid)(pid_t child, int *status, int options);
	int (*pthread_create)(pthread_t *thread, const pthread_attr_t *attributes,
			      void *(*run)(void *), void *data);
	int (*clock_gettime)(clockid_t clock, struct timespec *now);

	/* Each system has these in a form of its own. They too fail with -1 and errno, which is
	 * ENOTSUP where the system or the file system lacks the call. */
	int (*rename)(int dir, const char *from, const char *to, bndl__rename_mode mode);
	int (*pipe)(int ends[2]); /* no program that is started inherits them */
	pid_t (*spawn)(const bndl__spawning *how);
	int (*mount_id)(int dir, const char *path, uint64_t *mount);
	int (*keeps_modes)(int fd);      /* 1, or 0 if the file system is of a type without modes */
	int (*sync_file)(int fd);        /* through the disk's own cache */
	int (*sync_file_system)(int fd); /* likewise, all that is on the file's file system */
} bndl__system_calls;

/* The real calls, in os/native.c. */
extern const bndl__system_calls bndl__native_calls;
/* The calls in use. It stands alone in os/system.c, so a test program that is linked to the static
 * library can define its own. */
extern const bndl__system_calls *const bndl__system;

#endif
