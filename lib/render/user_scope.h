/* What rendering does differently for the user scope. The renderers write a project's paths, and
 * the outputs are moved afterwards; only the paths inside texts must be right at once.
 */
#ifndef BNDL_RENDER_USER_SCOPE_H
#define BNDL_RENDER_USER_SCOPE_H

#include "provider/places.h"
#include "render/writer.h"

/* Moves each output to its place. An artifact that has none is withheld, with a loss. */
void bndl__move_to_user_scope(bndl__arena *arena, const bndl__user_scope *user,
			      bndl__rendering *rendering);

/* The scope that is written for; NULL for a project or a plugin. */
const bndl__user_scope *bndl__user_scope_of(const bndl__writer *writer);
/* bndl__path_in_scope() for the writer's scope and provider. */
const char *bndl__placed(const bndl__writer *writer, const char *path);
/* How a text names a project's path so that it is found from any folder. is_quoted says that a
 * double quote precedes it. */
const char *bndl__path_from_anywhere(bndl__arena *arena, const bndl__user_scope *user,
				     const bndl__provider *provider, const char *path,
				     bool is_quoted);

#endif
