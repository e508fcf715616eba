/* A hook's matcher, which in Claude Code is a list of names or else a regular expression. Here it
 * becomes a list of globs, since those can be respelled for another client's tools, and are matched
 * in a time that no bundle can blow up.
 */
#ifndef BNDL_PROVIDER_HOOK_MATCHER_H
#define BNDL_PROVIDER_HOOK_MATCHER_H

#include "provider/hook_dialects.h"

typedef struct bndl__matcher {
	bool matches_all;
	bool is_understood; /* false for lookaheads, counts and the like; then it has no globs */
	bndl__list globs;   /* of strings, each for a whole name */
} bndl__matcher;

/* What a matcher of tools comes to in a dialect. */
typedef struct bndl__tool_matcher {
	/* For the client's configuration. It may let more through than the matcher does, as the
	 * matcher is applied again at run time. NULL if the client has none of the tools. */
	const char *expression;
	bndl__list lacking; /* of strings: the tools that it names and the client lacks */
} bndl__tool_matcher;

/* text may be NULL. */
bndl__matcher bndl__read_matcher(bndl__arena *arena, const char *text);
bool bndl__matcher_matches(const bndl__matcher *matcher, const char *name);

/* The matcher must be understood, and must not match all. */
bndl__tool_matcher bndl__matcher_for(bndl__arena *arena, const bndl__hook_dialect *dialect,
				     const bndl__matcher *matcher);
/* The inverse: Claude Code's matcher for a client's, which is a regular expression. NULL if that
 * names no tool that has a counterpart. With own_tools, the names are those of the dialect's list.
 */
const char *bndl__matcher_from(bndl__arena *arena, const bndl__hook_dialect *dialect,
			       const char *text, bool own_tools);

#endif
