/* Which provider files another tool writes, and would write again over whatever we did to them. */
#ifndef BNDL_OPS_DEPLOY_OTHER_TOOLS_H
#define BNDL_OPS_DEPLOY_OTHER_TOOLS_H

#include "ops/deploy/unowned.h"

/* Start it as { workspace }. */
typedef struct bndl__other_tools {
	bndl__workspace *workspace;
	bndl__map lock_files; /* the text of each that was asked for, "" if it is absent */
	bool has_read_skills_lock;
	bndl__document *skills_lock; /* NULL if it is absent or does not parse */
} bndl__other_tools;

/* The name of the tool whose own sources or lock file have the artifact, or NULL. */
const char *bndl__managing_tool(bndl__other_tools *tools, const bndl__unowned *artifact);
/* The same by a comment at the top of a file's text; "another tool" if that names none we know. */
const char *bndl__generating_tool(bndl__arena *arena, const char *text, size_t length);

#endif
