/* What the cache keeps of a Markdown artifact, so that an unchanged file is neither opened nor
 * parsed: its frontmatter, and the few facts that come from its body. Both calls may run on any
 * thread.
 */
#ifndef BNDL_SOURCE_RECALL_H
#define BNDL_SOURCE_RECALL_H

#include "store/cache.h"

/* For an artifact that was read from file without any finding. */
void bndl__memorize_artifact(bndl__arena *arena, bndl__cache *cache, const bndl_artifact *artifact,
			     const bndl__file *file);
/* Fills in artifact as reading file would, down to its bundle's depth, and sets the file's stamp.
 * False if it must be read. */
bool bndl__recall_artifact(bndl__arena *arena, const bndl__cache *cache, bndl_artifact *artifact,
			   bndl__file *file);

#endif
