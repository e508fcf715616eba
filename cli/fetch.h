/* What the commands that may fetch from git share. */
#ifndef BUNDLECTL_FETCH_H
#define BUNDLECTL_FETCH_H

#include "cli.h"

/* The BNDL_GIT_* flags that let a call fetch, unless --offline is given. */
uint64_t fetch_flags(const invocation *call);
/* run_plan() for add and update, which on a terminal ask before they approve code. */
int run_fetching_plan(const invocation *call,
		      bndl_status (*make_plan)(bndl_plan **, const invocation *, uint64_t flags));
/* update.c: the plan of update, which diff shows too. */
bndl_status plan_update(bndl_plan **plan, const invocation *call, uint64_t flags);

#endif
