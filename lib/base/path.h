/* Paths as text. Nothing here looks at the disk. */
#ifndef BNDL_BASE_PATH_H
#define BNDL_BASE_PATH_H

#include "base/map.h"

/* folder/name, or name alone if folder is empty. */
const char *bndl__path_join(bndl__arena *arena, const char *folder, const char *name);
/* path made absolute against the absolute base, with ".", ".." and spare slashes folded. */
const char *bndl__path_resolve(bndl__arena *arena, const char *base, const char *path);
/* What stands before the last slash: "" for a bare name, "/" for a name in the root. */
const char *bndl__path_parent(bndl__arena *arena, const char *path);
/* What stands after the last slash. */
const char *bndl__path_name(const char *path);
/* The rest of path below folder, "" for folder itself, or NULL if it lies elsewhere. */
const char *bndl__path_below(const char *folder, const char *path);
/* How a user is shown path: relative if it is below folder, else as it is. */
const char *bndl__display_path(const char *folder, const char *path);
/* How many slashes it has. */
size_t bndl__path_depth(const char *path);
/* Whether path is relative and has no empty, "." or ".." component and no control character. */
bool bndl__path_is_plain(const char *path);

/* Notes a file's path, and the folders above it, in a map such as a tree's paths. */
void bndl__note_path(bndl__arena *arena, bndl__map *paths, const char *path, const void *value);

#endif
