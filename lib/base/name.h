/* Names and paths as macOS and Windows compare them: without regard to letter case or to Unicode
 * normalisation. Two that are equal in this way cannot both be checked out there, so the library
 * takes them for one on every system.
 */
#ifndef BNDL_BASE_NAME_H
#define BNDL_BASE_NAME_H

#include "base/arena.h"

/* A key that all spellings of a name or a path share. It depends on the version of Unicode, so it
 * must not be stored. For ASCII it is the text in lower case. "" if memory has run out. */
const char *bndl__name_key(bndl__arena *arena, const char *name);
/* Whether the two have the same key. NULL equals only NULL. */
bool bndl__same_name(const char *left, const char *right);

#endif
