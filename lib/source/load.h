/* The one enumeration of a bundle's artifacts. */
#ifndef BNDL_SOURCE_LOAD_H
#define BNDL_SOURCE_LOAD_H

#include "model/bundle.h"
#include "model/context.h"

/* Brings each bundle that is not invalid to at least that depth, reading files in parallel. Going
 * deeper replaces a bundle's artifacts. Findings go to the bundle, and an error makes a local one
 * invalid; an upstream one loses the artifact, with a warning. Nothing is hashed. */
void bndl__load_bundles(bndl_report *report, const bndl_context *context, const bndl__list *bundles,
			bndl__depth depth);

/* Fills in a Markdown artifact's frontmatter, id, description and traits from its text. Its kind
 * and name must be set. False after an error. For sources that build their own artifacts. */
bool bndl__read_artifact(bndl_report *report, bndl_artifact *artifact, const char *shown,
			 const char *text, size_t length);

#endif
