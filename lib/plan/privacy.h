/* What the planner asks of git, so that personal bundles never change what git would commit. */
#ifndef BNDL_PLAN_PRIVACY_H
#define BNDL_PLAN_PRIVACY_H

#include "plan/session.h"
#include "project/git/repository.h"

/* What the session knows of git; NULL if memory has run out. */
struct bndl__git *bndl__session_git(bndl__session *session);
/* The repository that the project is in, or NULL. */
const bndl__repository *bndl__session_repository(bndl__session *session);
bool bndl__is_tracked(bndl__session *session, const bndl__path_node *node);
/* False, with an error, if what that repository tracks cannot be told. */
bool bndl__require_index(bndl__session *session);
/* The node's path below the top of the project's repository; NULL if it is in another or in none.
 */
const char *bndl__path_in_repository(bndl__session *session, const bndl__path_node *node);

/* Whether a personal output of that form gets its file listed in info/exclude. Any other shared
 * file may be the team's one day, so it is never hidden. */
bool bndl__is_excludable(const char *path, bndl__entry_form form);
/* The "!" rules of a personal .gitignore would outrank info/exclude. So its whole folder is listed
 * there, which keeps git from reading it. */
bool bndl__is_ignore_file(const char *path);
/* Whether git would overlook a personal output, once info/exclude is up to date. */
bool bndl__stays_out_of_git(bndl__session *session, const char *path, bndl__entry_form form);

/* exclude.c: false, with an error, if the repository's info/exclude cannot be changed. One that
 * is not known to be the work tree's is an error only if lines are to be added. */
bool bndl__require_exclude_file(bndl__session *session, bool adds_lines);

#endif
