#include "os/platform.h"

#include "os/sync.h"
#include "os/system.h"

#include <sys/file.h>
#include <unistd.h>

void bndl__start_writeback(int fd)
{
#ifdef HAVE_SYNC_FILE_RANGE
	/* It does not wait, so it takes no error away from the sync. */
	(void)sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE);
#else
	(void)fd;
#endif
}

static int flush_with(int (*flush)(int), int dir, const char *path)
{
	int fd;
	int error;

	BNDL__RETRY(error,
		    fd = bndl__system->openat(dir, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC, 0));
	if (error)
		return error;
	BNDL__RETRY(error, flush(fd));
	bndl__close(fd);
	return error;
}

int bndl__sync(int dir, const char *path)
{
	int error = flush_with(bndl__system->sync_file, dir, path);

	/* Some file systems cannot flush a folder, and order its changes themselves. */
	return error == EINVAL ? 0 : error;
}

int bndl__sync_file_system(int dir, const char *path)
{
	return flush_with(bndl__system->sync_file_system, dir, path);
}

int bndl__lock(int fd, bool exclusive)
{
	int error;

	BNDL__RETRY(error, bndl__system->flock(fd, (exclusive ? LOCK_EX : LOCK_SH) | LOCK_NB));
	return error;
}

void bndl__unlock(int fd)
{
	int error;

	BNDL__RETRY(error, bndl__system->flock(fd, LOCK_UN));
}

int64_t bndl__process_id(void)
{
	return getpid();
}

void bndl__sleep(unsigned milliseconds)
{
	const struct timespec pause = { milliseconds / 1000, milliseconds % 1000 * 1000000L };

	(void)nanosleep(&pause, NULL);
}

int64_t bndl__now(void)
{
	struct timespec now = { 0 };

	(void)bndl__system->clock_gettime(CLOCK_REALTIME, &now);
	return bndl__nanoseconds(now);
}

struct tm bndl__utc(int64_t nanoseconds)
{
	time_t seconds = (time_t)(nanoseconds / 1000000000);
	struct tm utc = { 0 };

	(void)gmtime_r(&seconds, &utc);
	return utc;
}
