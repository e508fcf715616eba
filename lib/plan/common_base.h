/* The text that an edited output and its changed source both started from. Only its digest is on
 * record. But unless both changed the same line, it is a mix of the two texts, and the digest tells
 * which one. */
#ifndef BNDL_PLAN_COMMON_BASE_H
#define BNDL_PLAN_COMMON_BASE_H

#include "plan/step.h"

/* Puts that text into the empty buffer. False if it is not found with a bounded effort. */
bool bndl__find_common_base(bndl__buffer *out, const bndl_step *step, const char *edited,
			    const char *wanted);

#endif
