#define _DEFAULT_SOURCE 1 /* NOLINT(bugprone-reserved-identifier): the C library's own switch */
#include "base/pages.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LEAST_MAPPED_AHEAD = 64 * 1024 };

void bndl__will_fill(void *block, size_t size)
{
#ifdef MADV_POPULATE_WRITE
	if (size < LEAST_MAPPED_AHEAD)
		return;

	size_t into_page = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);

	(void)madvise((char *)block - into_page, into_page + size, MADV_POPULATE_WRITE);
#else
	(void)block, (void)size;
#endif
}
