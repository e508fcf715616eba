/* A git repository's own files, read without running git. */
#ifndef BNDL_PROJECT_GIT_REPOSITORY_H
#define BNDL_PROJECT_GIT_REPOSITORY_H

#include "base/report.h"
#include "os/file.h"

/* Set the first two fields. As git does, these calls go on without a file that may not be read;
 * only a failure of the system is an error. */
typedef struct bndl__repository {
	bndl_report *report;
	const char *project; /* the folder that shown paths are relative to */
	const char *top;     /* of the work tree */
	const char *git_dir; /* the work tree's own git folder, which holds HEAD and the index */
	const char *store;   /* the folder that all its work trees share: config and info/ */
} bndl__repository;

/* Finds the nearest clone, submodule or linked work tree at or above the absolute folder. */
bool bndl__repository_find(bndl__repository *repository, const char *folder);
/* Fills in the repository whose .git is known to be in the absolute folder top. */
void bndl__repository_open(bndl__repository *repository, const char *top);
/* The url of the remote "origin" in its own configuration, or NULL. */
const char *bndl__repository_origin(const bndl__repository *repository);

/* The stat of the absolute path itself; zero if nothing is there. */
bndl__file_stat bndl__git_stat(const bndl__repository *repository, const char *path);
/* Whether anything, even a broken link, is at the absolute path. */
bool bndl__git_exists(const bndl__repository *repository, const char *path);
/* As bndl__input_read(), for an absolute path. */
int bndl__git_read(const bndl__repository *repository, const char *path, size_t limit,
		   bndl__buffer *bytes);
/* The text of a regular file, through links; "" for anything else, and past the limit. */
const char *bndl__git_text(const bndl__repository *repository, const char *folder, const char *name,
			   size_t limit);

/* Whether a component of the path is ".git", in any case. */
bool bndl__lies_in_git(bndl__arena *arena, const char *path);

#endif
