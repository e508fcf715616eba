/* The C library's allocator, as the library calls it. lib/os/heap.c passes each call on through
 * os/system.h, where a test can fail it. */
#ifndef BNDL_BASE_HEAP_H
#define BNDL_BASE_HEAP_H

#include <stddef.h>

void *bndl__malloc(size_t size);
void *bndl__calloc(size_t count, size_t size);
void *bndl__realloc(void *block, size_t size);
void bndl__free(void *block);

#endif
