/* The library's system calls and allocations, as a test sees them in place of os/system.c. */
#ifndef TESTS_FAULT_CALLS_H
#define TESTS_FAULT_CALLS_H

#include <limits.h>
#include <stdbool.h>

/* Whatever has this in its path is on another file system. */
#define VOLUME "/volume"

enum trait {
	SYSTEM_CALL = 1 << 0,
	ALLOCATES = 1 << 1,
	BY_PATH = 1 << 2,
	TAKES_SPACE = 1 << 3,
	TRANSFERS = 1 << 4, /* it may move fewer bytes than it was asked to */
	CHANGES = 1 << 5,
	SYNCS = 1 << 6
};

typedef struct call {
	const char *name;
	unsigned traits;
	int fd; /* the file itself, or the folder that the paths start from */
	const char *path;
	const char *to; /* of a rename */
} call;

enum { SHORT_TRANSFER = -1 };

/* The calls that its own functions make go unseen. Either may be NULL. */
typedef struct watcher {
	int (*before)(const call *made); /* 0, an errno value to fail with, or SHORT_TRANSFER */
	void (*after)(const call *made); /* only if it succeeded */
} watcher;

typedef struct machine {
	bool is_basic;   /* it has only the calls of POSIX */
	bool is_settled; /* the clock is far ahead of every file's, not far behind */
} machine;

/* The absolute path of an open file or folder. False if the system does not tell. */
bool path_of_descriptor(int fd, char path[PATH_MAX]);

void start_watching(const watcher *with, machine on);
/* How many more bytes of the heap the library holds than at the start. */
long held_bytes(void);
/* Returns NULL, or what was taken since the start and not given back. */
const char *stop_watching(void);

#endif
