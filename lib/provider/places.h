/* Where each provider keeps, for all of a user's projects, what a project keeps at some path. The
 * forms are the same in both scopes, so renderers and readers work with a project's paths, and
 * those are translated here. A NULL scope is a project's, and translates nothing.
 */
#ifndef BNDL_PROVIDER_PLACES_H
#define BNDL_PROVIDER_PLACES_H

#include "model/context.h"
#include "provider/provider.h"

typedef struct bndl__place {
	const bndl__provider *provider; /* NULL for any that has no place of its own for it */
	const char *in_project;         /* a file or a folder */
	const char *for_user;
	const char
		*container; /* the JSON object that stands for the project's whole file; or NULL */
} bndl__place;

/* Reads the variables that move the places. NULL after an error. */
const bndl__user_scope *bndl__user_scope_new(bndl_report *report, const bndl_context *context);

/* The place that holds a project's path for the provider, or with NULL for the first that has one.
 * NULL if there is none. */
const bndl__place *bndl__place_of(const bndl__user_scope *user, const bndl__provider *provider,
				  const char *path);
/* Where that path is in the scope, or NULL if the provider reads nothing of the kind there. A path
 * that is the user scope's already is returned as it is, and so is NULL. */
const char *bndl__path_in_scope(bndl__arena *arena, const bndl__user_scope *user,
				const bndl__provider *provider, const char *path);
/* The inverse: what a path of the scope would be in a project, or "" if it lies in no place. */
const char *bndl__path_as_in_project(bndl__arena *arena, const bndl__user_scope *user,
				     const bndl__provider *provider, const char *path);

/* Whether the user scope could have an output at this path. A variable may have had any value when
 * the path was recorded, so it is judged only by the names in it. */
bool bndl__is_user_path(const char *path, bndl__entry_form form);

#endif
