/* The first include of each source in this folder, which alone may use calls beyond POSIX. */
#ifndef BNDL_OS_PLATFORM_H
#define BNDL_OS_PLATFORM_H

/* The C libraries' own switches. NOLINTBEGIN(bugprone-reserved-identifier) */
#define _GNU_SOURCE 1
#define _DARWIN_C_SOURCE 1
/* NOLINTEND(bugprone-reserved-identifier) */
#include "config.h"

#include <errno.h>
#include <stdint.h>
#include <time.h>

/* The members of struct stat that hold its times. */
#ifdef __APPLE__
#define BNDL__MODIFIED st_mtimespec
#define BNDL__CHANGED st_ctimespec
#else
#define BNDL__MODIFIED st_mtim
#define BNDL__CHANGED st_ctim
#endif

/* Makes a call that fails with a negative value, again while it is interrupted. */
#define BNDL__RETRY(error, call)                                                                   \
	do                                                                                         \
		(error) = (call) < 0 ? bndl__last_error() : 0;                                     \
	while ((error) == EINTR)

static inline int bndl__last_error(void)
{
	int error = errno;

	return error ? error : EIO;
}

static inline int64_t bndl__nanoseconds(struct timespec time)
{
	/* Unsigned, because a file may carry a date that does not fit. */
	return (int64_t)((uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec);
}

#endif
