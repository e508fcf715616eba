/* Turning recipes and files into bytes and digests. All of it may run on any thread. */
#ifndef BNDL_TXN_CONTENT_H
#define BNDL_TXN_CONTENT_H

#include "model/output.h"

/* Identifies a file's content. The digest reads CRLF as LF, so it takes the size as well to tell
 * whether the bytes are exactly the same.
 */
typedef struct bndl__version {
	bndl__digest digest;
	uint64_t size;
} bndl__version;

bool bndl__version_equal(const bndl__version *left, const bndl__version *right);
bndl__version bndl__version_of(const char *bytes, size_t length);
/* Whether the recipe is one file on disk, unchanged. */
bool bndl__is_copy(const bndl__recipe *recipe);
/* How many bytes go into it, which a filter may change. */
uint64_t bndl__recipe_size(const bndl__recipe *recipe);
/* A recipe for that text, or for that whole file; NULL if memory has run out. */
const bndl__recipe *bndl__text_recipe(bndl__arena *arena, const char *text);
const bndl__recipe *bndl__copy_recipe(bndl__arena *arena, bndl__file *file);
/* The same for a file of state, which put makes from data and an empty body, alike each time. It is
 * hashed and written in pieces, and so is never held whole. */
const bndl__recipe *bndl__generated_recipe(bndl__arena *arena, bndl__filter put, const void *data);

/* State or a shared file past the limit could never be read again, so it is not written. False,
 * with an error, for such a size. */
bool bndl__check_growth(bndl_report *report, const char *display_path, uint64_t size);

/* Each returns false after an error: BNDL_STALE if a source is no longer as it was found. */

/* Appends the bytes of a recipe that is not generated to out. */
bool bndl__assemble(bndl_report *report, const bndl__recipe *recipe, bndl__buffer *out);
/* Sets version, unless that is NULL, to that of the recipe's bytes, and writes them to fd unless
 * that is negative. A copy is streamed. display_path names the output in errors. */
bool bndl__produce(bndl_report *report, const bndl__recipe *recipe, int fd,
		   const char *display_path, bndl__version *version);

/* Reads the regular file at path. Returns 0 or an errno value, and allocates nothing. */
int bndl__read_version(int dir, const char *path, bndl__hashing hashing, bndl__version *version,
		       bndl__file_stat *stat);

#endif
