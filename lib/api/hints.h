/* Hints are written for bundlectl's users. A host's users have no command line, so for them the
 * flags are put into words. */
#ifndef BNDL_API_HINTS_H
#define BNDL_API_HINTS_H

#include "base/arena.h"

/* The hint without bundlectl's flags; NULL if nothing else is left of it, or for NULL. */
const char *bndl__hint_for_host(bndl__arena *arena, const char *hint);

#endif
