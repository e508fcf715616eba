#include "os/platform.h"

#include "base/pages.h"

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
