/* The user scope: the user's own set-up, which every tool reads in all projects.
 *
 * It is a project whose folder, $XDG_CONFIG_HOME/bundlelife, holds only the bundles and the state.
 * Its outputs lie elsewhere, so their paths start with "~/", or are absolute outside the home
 * folder. The workspace resolves such paths, and provider/places.h says which they are.
 */
#ifndef BNDL_MODEL_USER_SCOPE_H
#define BNDL_MODEL_USER_SCOPE_H

#include "base/list.h"

typedef struct bndl__user_scope {
	const char *home; /* absolute, and as HOME spells it */
	BNDL__LIST_OF(struct bndl__place) places;
} bndl__user_scope;

/* The absolute path with "~" for the home folder, if it lies there. */
const char *bndl__with_tilde(bndl__arena *arena, const char *home, const char *path);
/* The inverse. Any other path, and any path if home is NULL, is returned as it is. */
const char *bndl__without_tilde(bndl__arena *arena, const char *home, const char *path);

#endif
