/* The numbered arguments in a command's body, which providers count from zero or from one. */
#ifndef BNDL_PROVIDER_PLACEHOLDERS_H
#define BNDL_PROVIDER_PLACEHOLDERS_H

#include "base/buffer.h"

/* Whether the text, which goes up to end, starts with $N or $ARGUMENTS[N]. */
bool bndl__is_numbered_argument(const char *text, const char *end);
/* Puts a neutral body with both of those as $N, counted from one. */
void bndl__put_counted_from_one(bndl__buffer *out, const char *body, size_t length);
/* The inverse. $0 and $ARGUMENTS[N] mean nothing in such a body, and stay as they are. */
void bndl__put_counted_from_zero(bndl__buffer *out, const char *body, size_t length);

#endif
