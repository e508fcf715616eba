/* What git tracks and what it would leave out of a commit, worked out without running it.
 *
 * A path is "ignored" if git's ignore rules match it and git's index does not have it. Where the
 * index cannot be read, every path counts as tracked, and so none as ignored. Outside a repository
 * nothing is tracked or ignored.
 */
#ifndef BNDL_PROJECT_GIT_IGNORE_H
#define BNDL_PROJECT_GIT_IGNORE_H

#include "model/context.h"
#include "project/git/repository.h"

/* Answers questions about paths, and remembers the files that it has read for them. */
typedef struct bndl__git bndl__git;

/* Reads nothing yet. The handle lives in the report's arena and is for the host's thread. It is
 * NULL if memory has run out, which the calls below accept. The context gives the user's global
 * configuration and ignore file, and may be NULL. A failure of the system goes to the report, with
 * its file shown from project_folder. */
bndl__git *bndl__git_open(bndl_report *report, const bndl_context *context,
			  const char *project_folder);

/* Paths are absolute, and their folders are free of links. Each is judged by the nearest repository
 * above it, so a file in a submodule is judged by the submodule. It need not exist. */

/* The repository that the folder is in or is the top of; NULL if there is none. */
const bndl__repository *bndl__git_repository(bndl__git *git, const char *folder);
/* Whether git tracks the path, or anything below it. */
bool bndl__git_tracks(bndl__git *git, const char *path);
/* Whether the path is ignored. What does not exist counts as a file. */
bool bndl__git_is_ignored(bndl__git *git, const char *path);
/* Whether the index has the path as a submodule. */
bool bndl__git_is_submodule(bndl__git *git, const char *path);
/* Whether the index has the path as a conflict that is not resolved yet. */
bool bndl__git_is_unmerged(bndl__git *git, const char *path);
/* The absolute paths that .gitmodules lists in the folder's repository. */
bndl__list bndl__git_declared_submodules(bndl__git *git, const char *folder);

/* What decides whether the names in one folder are ignored, for a walk that carries it down. */
typedef struct bndl__ignore_scope {
	const bndl__git *git;
	struct bndl__work_tree *tree;          /* NULL outside a repository */
	const struct bndl__ignore_file *files; /* the innermost, or NULL */
	bool is_excluded; /* a rule matches the folder, and so all that is in it */
} bndl__ignore_scope;

/* The scope inside a bundle's folder. If that is itself ignored, or lies in no repository, only the
 * ignore files in it count. git must not be NULL. */
bndl__ignore_scope bndl__ignore_scope_of_bundle(bndl__git *git, const char *folder);

/* These three may run on any thread, with that thread's report. */

/* Takes the scope into a subfolder, whose is_excluded the caller has set. dirents is the
 * subfolder's listing, or NULL to ask the disk whether it has a .gitignore or a .git. */
void bndl__ignore_enter(bndl_report *report, bndl__ignore_scope *scope, const char *folder,
			const bndl__list *dirents);
/* Whether the rules match, and whether git tracks, the absolute path of a name in its folder. */
bool bndl__ignore_matches(const bndl__ignore_scope *scope, const char *path, bool is_folder);
bool bndl__ignore_tracks(bndl_report *report, const bndl__ignore_scope *scope, const char *path);

/* bndl__git_is_ignored() for a single question, without the user's global files. */
bool bndl__git_ignores(bndl_report *report, const char *project_folder, const char *absolute_path);
/* The warning for a bundle that git ignores. */
bndl_diagnostic *bndl__warn_ignored(bndl_report *report, const char *display_path);

#endif
