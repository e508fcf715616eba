#include "os/platform.h"

#include "os/thread.h"

#include <sched.h>
#include <signal.h>
#include <unistd.h>

size_t bndl__processor_count(void)
{
	long count = sysconf(_SC_NPROCESSORS_ONLN);

	return count > 0 ? (size_t)count : 1;
}

#ifdef HAVE_PTHREAD_ATTR_SETAFFINITY_NP
/* Linux may queue a new thread behind its creator for milliseconds, which is as long as the work
 * lasts. So it starts on another processor, and is then free to move. */
static int create(pthread_t *thread, void *(*run)(void *), void *data)
{
	pthread_attr_t attributes;
	cpu_set_t allowed;
	int here = sched_getcpu();

	if (here < 0 || sched_getaffinity(0, sizeof(allowed), &allowed) != 0 ||
	    pthread_attr_init(&attributes) != 0)
		return pthread_create(thread, NULL, run, data);

	cpu_set_t others = allowed;

	if (CPU_COUNT(&allowed) > 1)
		CPU_CLR((size_t)here, &others);

	int error = pthread_attr_setaffinity_np(&attributes, sizeof(others), &others);

	if (!error)
		error = pthread_create(thread, &attributes, run, data);
	if (!error)
		(void)pthread_setaffinity_np(*thread, sizeof(allowed), &allowed);
	(void)pthread_attr_destroy(&attributes);
	return error;
}
#else
static int create(pthread_t *thread, void *(*run)(void *), void *data)
{
	return pthread_create(thread, NULL, run, data);
}
#endif

bool bndl__start_thread(pthread_t *thread, void *(*run)(void *), void *data)
{
	sigset_t all;
	sigset_t before;

	/* The host's signal handlers must not run on our threads. */
	(void)sigfillset(&all);
	(void)pthread_sigmask(SIG_SETMASK, &all, &before);

	int error = create(thread, run, data);

	(void)pthread_sigmask(SIG_SETMASK, &before, NULL);
	return !error;
}
