/* Running another program. No shell is involved. */
#ifndef BNDL_OS_PROCESS_H
#define BNDL_OS_PROCESS_H

#include "base/list.h"

typedef enum bndl__stream { BNDL__STDIN, BNDL__STDOUT, BNDL__STDERR } bndl__stream;

typedef struct bndl__program {
	bndl__list arguments; /* of strings; the first is looked up in PATH */
	/* Of strings: changes to this process's environment. "NAME=value" sets, "NAME" unsets. */
	bndl__list variables;
	/* Without this it gets a session of its own, in which nothing can wait for a terminal. */
	bool keeps_terminal;
	/* Makes the text that it reads, while it starts up. Returning false stops the program. */
	bool (*make_input)(void *data, const char **text);
	/* Gets the output as it comes, and a length of 0 several times a second while there is
	 * none. Returning false stops the program. */
	bool (*on_output)(void *data, bndl__stream stream, const char *bytes, size_t length);
	void *data;
} bndl__program;

/* Returns 0 or an errno value when the program has ended. It has succeeded if it was not stopped
 * and exited with 0. */
int bndl__run_program(bndl__arena *arena, const bndl__program *program, bool *has_succeeded);

#endif
