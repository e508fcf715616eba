/* Changing Jansson's values. As with all else in an arena, running out of memory marks it as
 * failed, and the work carries on: an object or a value may be NULL for that reason.
 */
#ifndef BNDL_FORMAT_JSON_EDIT_H
#define BNDL_FORMAT_JSON_EDIT_H

#include "base/arena.h"

#include <jansson.h>

/* Sets the member at a dotted path, and makes the objects on the way. Takes over the value. */
void bndl__json_set(bndl__arena *arena, json_t *object, const char *path, json_t *value);
/* Bytes that are not UTF-8 become U+FFFD when the value is written. */
void bndl__json_set_string(bndl__arena *arena, json_t *object, const char *path, const char *text);
/* The value that a text holds, for json_decref(); NULL unless it is all plain JSON. */
json_t *bndl__json_from_text(bndl__arena *arena, const char *text);
/* The value on one line, without spaces, as JSON.stringify() writes it. */
const char *bndl__json_text(bndl__arena *arena, json_t *value);

#endif
