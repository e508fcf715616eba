/* Running shell text with all three of its standard streams in memory. */
#ifndef BUNDLECTL_PROCESS_H
#define BUNDLECTL_PROCESS_H

#include <stdbool.h>
#include <stddef.h>

/* Zero is empty. data is for free(), and ends with a NUL unless it is NULL. */
typedef struct bytes {
	char *data;
	size_t length;
	size_t capacity;
} bytes;

/* Reads once from the descriptor, and keeps what fits within limit bytes in all. Returns how much
 * was read, which is 0 at the end, or -1 with errno set. */
long read_more(int descriptor, bytes *into, size_t limit);
/* Runs sh -c text, and sets *status as a shell would. False, with errno set, if that fails. */
bool run_shell(const char *text, const char *input, bytes *output, bytes *errors, int *status);

#endif
