/* Finds what an artifact collides with: the same kind, and the same id or name in any case. */
#ifndef BNDL_SHADOW_INDEX_H
#define BNDL_SHADOW_INDEX_H

#include "base/map.h"
#include "model/bundle.h"

/* Zero is an empty index. */
typedef struct bndl__index {
	bndl__map by_id[BNDL__KIND_COUNT];
	bndl__map by_name[BNDL__KIND_COUNT];
} bndl__index;

/* Files item under the artifact's id and name. A hook, whose id is its bundle's own, is left out.
 */
void bndl__index_add(bndl__arena *arena, bndl__index *index, const bndl_artifact *artifact,
		     const void *item);
/* The items of the artifacts that collide with this one. One may be there twice. */
bndl__list bndl__index_find(bndl__arena *arena, const bndl__index *index,
			    const bndl_artifact *artifact);
/* The items filed under that id, of any kind. */
bndl__list bndl__index_find_id(bndl__arena *arena, const bndl__index *index, const char *id);

#endif
