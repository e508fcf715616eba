/* Which of an artifact's sources a provider gets: a native one as it is, or one to translate. */
#ifndef BNDL_RENDER_NATIVES_H
#define BNDL_RENDER_NATIVES_H

#include "render/writer.h"

/* False if the source's frontmatter keeps it to other providers than the current rendering's. */
bool bndl__is_for_provider(const bndl__writer *writer, const bndl_artifact *source);
/* Emits the native sources of the current rendering's provider, and withholds the artifacts that
 * are not for it. Returns the others, each in the neutral form, for the renderers. */
bndl__list bndl__render_natives(bndl__writer *writer);

#endif
