/* Jansson's values, made from text that the scanner has checked. Jansson's own parser is not used:
 * when it cannot grow its token buffer it drops a byte, and may then write past a string.
 */
#ifndef BNDL_TEXT_JSON_DECODE_H
#define BNDL_TEXT_JSON_DECODE_H

#include "base/arena.h"

#include <jansson.h>

/* The value that text starts with, for json_decref(). NULL with the arena marked as failed, or with
 * the text and position of *error set if it holds what Jansson cannot. */
json_t *bndl__json_decode(bndl__arena *arena, const char *text, size_t length, json_error_t *error);

#endif
