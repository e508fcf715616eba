/* Git's index: the paths that a repository tracks. The format is that of gitformat-index(5). */
#ifndef BNDL_PROJECT_GIT_INDEX_H
#define BNDL_PROJECT_GIT_INDEX_H

#include "project/git/repository.h"

typedef struct bndl__index_entry {
	const char *path; /* relative to the top of the work tree */
	uint32_t mode;
	bool is_unmerged; /* it is one side of a conflict */
} bndl__index_entry;

/* Set hash_size and any_case before reading or parsing. */
typedef struct bndl__git_index {
	size_t hash_size;   /* of an object's name: 20 for SHA-1, 32 for SHA-256 */
	bool any_case;      /* paths that differ only in ASCII case are the same */
	bool is_known;      /* false if it could not be read; every path then counts as tracked */
	bndl__list entries; /* of bndl__index_entry */

	/* A split index holds only what differs from a shared index. */
	const char *shared_name; /* of that file, or NULL */
	bndl__list bitmaps;      /* which of its entries are deleted, and which are replaced */
} bndl__git_index;

/* Reads the work tree's index, with its shared part. Where there is none, nothing is tracked. */
void bndl__git_index_read(bndl__git_index *index, const bndl__repository *repository);

/* The steps of reading. Parsing takes one file of version 2, 3 or 4, and is false if the file is
 * damaged or needs an extension that is unknown here. Finishing merges in the parsed shared index,
 * which is NULL unless shared_name is set, and makes the index known if the two fit together. */
bool bndl__git_index_parse(bndl__git_index *index, bndl__arena *arena, const void *data,
			   size_t size);
void bndl__git_index_finish(bndl__git_index *index, bndl__arena *arena,
			    const bndl__git_index *shared);

/* Whether it has the path, or anything below it. Also true where it cannot tell: below a submodule
 * and below a folder that a sparse index does not spell out. */
bool bndl__git_index_tracks(const bndl__git_index *index, const char *path);
bool bndl__git_index_is_submodule(const bndl__git_index *index, const char *path);
bool bndl__git_index_is_unmerged(const bndl__git_index *index, const char *path);

#endif
