/* hooks/policy.json. */
#ifndef BNDL_SOURCE_HOOKS_H
#define BNDL_SOURCE_HOOKS_H

#include "source/walk.h"
#include "text/schema.h"

/* The events that Claude Code knows; ends with NULL. */
extern const char *const bndl__hook_events[];
extern const bndl__shape bndl__policy_shape;

/* The artifacts of a parsed policy in its order, without their bundle and file. None if it breaks
 * the format. */
bndl__list bndl__read_policy(bndl__json_file *file);

/* The bndl__file of all that the hooks of a well-formed policy need from the content folder, by
 * path. A file that the policy names and that is missing is an error. */
bndl__list bndl__gather_hook_files(bndl__json_file *file, bndl__walk *walk,
				   const bndl__found *content);

#endif
