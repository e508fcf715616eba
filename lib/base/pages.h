/* A hint about memory, declared here for the arena. lib/os/pages.c makes the call. */
#ifndef BNDL_BASE_PAGES_H
#define BNDL_BASE_PAGES_H

#include <stddef.h>

/* Says that all of a new block is about to be written. Linux then maps its pages in one go, for a
 * third less than a fault on each. It changes no byte, and does nothing for a small block. */
void bndl__will_fill(void *block, size_t size);

#endif
