/* Asking a remote repository what a ref names, and fetching one commit from it. Each function that
 * fails has reported why.
 */
#ifndef BNDL_SOURCE_GIT_REMOTE_H
#define BNDL_SOURCE_GIT_REMOTE_H

#include "source/git/command.h"

/* Makes the scratch repository, whose folder must not exist yet. */
bool bndl__start_remote(bndl__remote *remote);
/* The commit that the address names now, or NULL. For a browser's URL, this also finds the
 * location's ref and path. */
const char *bndl__resolve_ref(bndl__remote *remote, bndl__git_location *location);
/* Fetches that commit, or for NULL the newest of the default branch. Returns its id, or NULL. */
const char *bndl__fetch_commit(bndl__remote *remote, const char *commit);

#endif
