#include "fault/injection.h"

#include "fault/trial.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

struct injection injection;

static int inject(const call *made)
{
	const fault *injected = injection.fault;

	if (!(made->traits & injected->trait))
		return 0;

	size_t number = injection.seen++;

	if (number != injection.target)
		return number > injection.target && injected->persists ? injected->error : 0;
	if (injected->error == DEATH)
		_exit(KILLED);
	(void)snprintf(injection.victim, sizeof(injection.victim), "%s %s", made->name,
		       made->path ? made->path : "");
	return injected->error;
}

const watcher injector = { inject };

bndl_status injected_status(void)
{
	return injection.fault->error == ENOMEM ? BNDL_NO_MEMORY : BNDL_IO;
}
