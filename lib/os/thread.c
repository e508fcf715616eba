#include "os/platform.h"

#include "os/system.h"
#include "os/thread.h"

#include <sched.h>
#include <signal.h>
#include <unistd.h>

/* As much as a program's first thread usually has. Others get only 128 KiB from musl and 512 KiB
 * from macOS, which deeply nested input would overrun. */
enum { STACK_SIZE = 8 * 1024 * 1024 };

size_t bndl__processor_count(void)
{
	long count = sysconf(_SC_NPROCESSORS_ONLN);

	return count > 0 ? (size_t)count : 1;
}

#ifdef HAVE_PTHREAD_ATTR_SETAFFINITY_NP
/* Linux may queue a new thread behind its creator for milliseconds, which is as long as the work
 * lasts. So it starts on another processor, and is then free to move. */
static int create(pthread_t *thread, pthread_attr_t *attributes, void *(*run)(void *), void *data)
{
	cpu_set_t allowed;
	int here = sched_getcpu();

	if (here < 0 || sched_getaffinity(0, sizeof(allowed), &allowed) != 0)
		return bndl__system->pthread_create(thread, attributes, run, data);

	cpu_set_t others = allowed;

	if (CPU_COUNT(&allowed) > 1)
		CPU_CLR((size_t)here, &others);

	int error = pthread_attr_setaffinity_np(attributes, sizeof(others), &others);

	if (!error)
		error = bndl__system->pthread_create(thread, attributes, run, data);
	if (!error)
		(void)pthread_setaffinity_np(*thread, sizeof(allowed), &allowed);
	return error;
}
#else
static int create(pthread_t *thread, pthread_attr_t *attributes, void *(*run)(void *), void *data)
{
	return bndl__system->pthread_create(thread, attributes, run, data);
}
#endif

bool bndl__start_thread(pthread_t *thread, void *(*run)(void *), void *data)
{
	pthread_attr_t attributes;
	sigset_t all;
	sigset_t before;

	if (pthread_attr_init(&attributes) != 0)
		return false;

	/* The host's signal handlers must not run on our threads. */
	(void)sigfillset(&all);
	(void)pthread_sigmask(SIG_SETMASK, &all, &before);

	int error = pthread_attr_setstacksize(&attributes, STACK_SIZE);

	if (!error)
		error = create(thread, &attributes, run, data);
	(void)pthread_attr_destroy(&attributes);
	(void)pthread_sigmask(SIG_SETMASK, &before, NULL);
	return !error;
}
