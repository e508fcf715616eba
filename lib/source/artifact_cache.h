/* What the cache keeps of a Markdown artifact, so that an unchanged file is neither opened nor
 * parsed: its frontmatter, and the few facts that come from its body. The calls may run on any
 * thread.
 */
#ifndef BNDL_SOURCE_ARTIFACT_CACHE_H
#define BNDL_SOURCE_ARTIFACT_CACHE_H

#include "state/cache.h"

/* The key for one kind of fact about a bundle's file. It depends on the bundle's plugin name, since
 * that decides what counts as a reference. The depths of loading are the first kinds. */
bndl__cache_key bndl__source_key(const bndl__cache *cache, const bndl_bundle *bundle,
				 const bndl__file *file, unsigned kind);

/* For an artifact that was read from file without any finding. */
void bndl__cache_artifact(bndl__arena *arena, bndl__cache *cache, const bndl_artifact *artifact,
			  const bndl__file *file);
/* Fills in artifact as reading file would, down to its bundle's depth, and sets the file's stat.
 * False if it must be read. */
bool bndl__load_cached_artifact(bndl_report *report, const bndl__cache *cache,
				bndl_artifact *artifact, bndl__file *file);

#endif
