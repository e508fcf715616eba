/* When a rule applies, whichever provider's keys its source says that in. */
#ifndef BNDL_RENDER_SCOPE_H
#define BNDL_RENDER_SCOPE_H

#include "render/restrictions.h"

#define BNDL__MAX_GLOBS 256

typedef enum bndl__scope_mode {
	BNDL__ALWAYS,
	BNDL__BY_GLOBS,
	BNDL__ON_REQUEST, /* the model chooses by its description */
	BNDL__MANUAL      /* only the user brings it in */
} bndl__scope_mode;

typedef struct bndl__scope {
	bndl__scope_mode mode;
	const char *key;  /* that sets the mode; NULL if it always applies */
	bndl__list globs; /* empty in the other modes */
} bndl__scope;

bndl__scope bndl__scope_of(bndl__arena *arena, const bndl_artifact *rule);
/* Whether the rule becomes a skill, as the provider's rules lack its mode. A safety-critical rule
 * never does: a skill can be withheld, or hidden by another of its name. */
bool bndl__rule_is_skill(const bndl__provider *provider, const bndl_artifact *rule,
			 const bndl__scope *scope);
/* The limits of that skill. */
bndl__limits bndl__limits_of_rule(const bndl__scope *scope);
/* The globs joined by commas, with their braces expanded; NULL past BNDL__MAX_GLOBS. */
const char *bndl__joined_globs(bndl__arena *arena, const bndl__scope *scope);
/* A sentence on one line for providers that cannot scope a rule, or "" if it always applies. */
const char *bndl__scope_in_words(bndl__arena *arena, const bndl_artifact *rule);

#endif
