/* The one call of Jansson's parser, made so that a lack of memory is never taken for a result. */
#ifndef BNDL_TEXT_JSON_DECODE_H
#define BNDL_TEXT_JSON_DECODE_H

#include "base/arena.h"

#include <jansson.h>

/* Any JSON value, for json_decref(). NULL with *error set, or with the arena marked as failed. */
json_t *bndl__json_decode(bndl__arena *arena, const char *text, size_t length, json_error_t *error);

#endif
