/* Disturbs the Nth of the library's calls that can fail in a given way. */
#ifndef TESTS_FAULT_INJECTION_H
#define TESTS_FAULT_INJECTION_H

#include "fault/calls.h"

#include <bundlelife.h>
#include <stdatomic.h>
#include <stddef.h>

/* In place of an error: the process ends with _exit(KILLED). */
enum { DEATH = -2 };

typedef struct fault {
	const char *name;
	int error;      /* an errno value, SHORT_TRANSFER or DEATH */
	unsigned trait; /* of the calls that can fail so */
	bool persists;  /* all later such calls fail too */
} fault;

/* Before each run, set the first two, and zero seen. */
extern struct injection {
	const fault *fault;
	size_t target;      /* which of those calls fails, from 0 */
	atomic_size_t seen; /* how many were made */
	char victim[160];   /* the name and the path of the one that failed */
} injection;

extern const watcher injector;

/* What the library must return if the injected error makes it fail. */
bndl_status injected_status(void);

#endif
