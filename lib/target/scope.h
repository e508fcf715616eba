/* When a rule applies, whichever provider's keys its source says that in. */
#ifndef BNDL_TARGET_SCOPE_H
#define BNDL_TARGET_SCOPE_H

#include "model/bundle.h"

#define BNDL__MAX_GLOBS 256

/* The keys that say so. */
extern const char *const bndl__scope_keys[];

/* With neither globs nor on_request, it always applies. */
typedef struct bndl__scope {
	bndl__list globs;
	bool from_paths; /* they are under Claude Code's key */
	bool on_request; /* the model chooses by its description */
} bndl__scope;

bndl__scope bndl__scope_of(bndl__arena *arena, const bndl_artifact *rule);
/* The globs joined by commas, with their braces expanded; NULL past BNDL__MAX_GLOBS. */
const char *bndl__joined_globs(bndl__arena *arena, const bndl__scope *scope);
/* A sentence on one line for providers that cannot scope a rule, or "" if it always applies. */
const char *bndl__scope_in_words(bndl__arena *arena, const bndl_artifact *rule);

#endif
