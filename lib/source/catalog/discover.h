/* Finds the index files in a folder that air.json lists under "catalogs". */
#ifndef BNDL_SOURCE_CATALOG_DISCOVER_H
#define BNDL_SOURCE_CATALOG_DISCOVER_H

#include "source/catalog/catalog.h"

/* Adds to indexes the bndl__index of each index file in the folder, in AIR's order. False if there
 * is no such folder. */
bool bndl__discover_indexes(bndl__catalog *catalog, const bndl__catalog_source *folder,
			    bndl__list *indexes);

/* Sets the type of the index in a file: by its "$schema" if it has one, else by its name. root is
 * NULL if it did not parse. False if it is no index. */
bool bndl__index_type_of(bndl__arena *arena, const char *path, const json_t *root,
			 bndl_catalog_type *type);

#endif
