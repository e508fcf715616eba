#include "os/platform.h"

#include "base/heap.h"
#include "os/system.h"

void *bndl__malloc(size_t size)
{
	return bndl__system->malloc(size);
}

void *bndl__calloc(size_t count, size_t size)
{
	return bndl__system->calloc(count, size);
}

void *bndl__realloc(void *block, size_t size)
{
	return bndl__system->realloc(block, size);
}

void bndl__free(void *block)
{
	bndl__system->free(block);
}
