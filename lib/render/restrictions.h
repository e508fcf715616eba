/* What limits an artifact, whichever provider's keys its source says that in. Renderers write each
 * provider's form from these values. When a rule applies is in scope.h.
 */
#ifndef BNDL_RENDER_RESTRICTIONS_H
#define BNDL_RENDER_RESTRICTIONS_H

#include "provider/provider.h"

/* limits.c: who may start an agent, a command or a skill, and for how long. */

typedef struct bndl__limits {
	const char *keys[BNDL__LIMIT_COUNT];      /* the key that sets each limit, or NULL */
	unsigned long numbers[BNDL__LIMIT_COUNT]; /* of turns and of minutes */
} bndl__limits;

/* Of several keys for one limit, the strictest counts. */
bndl__limits bndl__limits_of(const bndl_artifact *artifact);
/* Whether that member of the artifact's frontmatter sets one of those limits. */
bool bndl__sets_limit(const bndl_artifact *artifact, const bndl__yaml *member);
/* Whether the text is false, no, off or 0, in any case. Accepts NULL. */
bool bndl__says_no(const char *text);

/* tool_access.c: what an agent may use. */

#define BNDL__TOOL_BIT(tool) (1U << (tool))
#define BNDL__ALL_TOOLS (BNDL__TOOL_BIT(BNDL__TOOL_COUNT) - 1)
#define BNDL__WRITING_TOOLS                                                                        \
	(BNDL__TOOL_BIT(BNDL__TOOL_WRITE) | BNDL__TOOL_BIT(BNDL__TOOL_EDIT) |                      \
	 BNDL__TOOL_BIT(BNDL__TOOL_BASH))

typedef struct bndl__tool_set {
	const char *key;   /* the keys that name these tools; NULL if there is none */
	unsigned tools;    /* of BNDL__TOOL_BIT() */
	bndl__list others; /* MCP tools and unknown ones, as written */
	bndl__list scoped; /* those granted only with a pattern, as in Bash(git *) */
} bndl__tool_set;

typedef struct bndl__tool_access {
	bndl__tool_set granted; /* without a key, all tools */
	bndl__tool_set denied;
	const char *read_only; /* the key that says so, or NULL */
	/* Claude Code would not act on the source's own way to say these. */
	bool foreign_grant;
	bndl__tool_set foreign_denied; /* a part of denied */
} bndl__tool_access;

/* A tool that needs the user's approval, or is denied for some arguments, counts as denied. */
bndl__tool_access bndl__tool_access_of(bndl__arena *arena, const bndl_artifact *agent);
/* Whether bndl__tool_access_of() takes in all that this member of the frontmatter says. */
bool bndl__sets_tool_access(const bndl__yaml *member);

/* server_access.c: whether an MCP server is on, and which of its tools are. */

typedef struct bndl__tool_filter {
	const char *key; /* that names these tools; NULL if there is none */
	bndl__list tools;
} bndl__tool_filter;

typedef struct bndl__server_access {
	const char *off;     /* the key that turns it off, or NULL */
	const char *sandbox; /* the key that confines it, or NULL */
	const char *asks;    /* a key that sets when its tools need approval, or NULL */
	bndl__tool_filter allowed;
	bndl__tool_filter denied; /* which have been taken off the allowed ones too */
	size_t key_count;         /* how many of the server's extras say all this */
} bndl__server_access;

bndl__server_access bndl__server_access_of(bndl__arena *arena, const bndl__server *server);

#endif
