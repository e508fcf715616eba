/* What git would leave out of a commit, worked out without running it. */
#ifndef BNDL_SOURCE_GIT_IGNORE_H
#define BNDL_SOURCE_GIT_IGNORE_H

#include "base/report.h"

/* Whether the .gitignore files or the info/exclude of the repository around the path ignore it.
 * What does not exist counts as a file. The user's global rules and the index are not read. False
 * outside a repository, and after a failure of the system, whose file is shown from project_folder.
 */
bool bndl__git_ignores(bndl_report *report, const char *project_folder, const char *absolute_path);
/* The warning for a bundle that git ignores. */
bndl_diagnostic *bndl__warn_ignored(bndl_report *report, const char *shown);

#endif
