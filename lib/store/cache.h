/* Digests remembered by the stamps of the files they came from, so that a large project is not read
 * again on every run. It is safe to delete.
 *
 * A key holds the inode's change time, which no program can set, so an edit that keeps the size and
 * the modification time still misses. An edit in the same clock tick would not, so nothing is
 * remembered about a file until its tick is over.
 */
#ifndef BNDL_STORE_CACHE_H
#define BNDL_STORE_CACHE_H

#include "store/content.h"
#include "store/site.h"

/* Zero means that the content cannot be remembered. */
typedef struct bndl__cache_key {
	uint64_t words[2];
} bndl__cache_key;

/* Zero is an empty cache. */
typedef struct bndl__cache {
	bndl__buffer stored; /* the file */
	const struct bndl__memo *table;
	size_t capacity;
	bndl__buffer fresh; /* the memos that this run used or made */
} bndl__cache;

/* Whether any change to the file after that time is sure to change its stamp. */
bool bndl__is_settled(const bndl__stamp *stamp, int64_t time);

/* The key of a file, or of a recipe's bytes, as they were at some moment after time. */
bndl__cache_key bndl__file_key(const bndl__stamp *stamp, int64_t time);
bndl__cache_key bndl__recipe_key(const bndl__recipe *recipe, int64_t time);

const char *bndl__cache_path(bndl__site *site);
/* A cache that is missing or damaged is empty. */
void bndl__cache_load(bndl__cache *cache, bndl__site *site);
void bndl__cache_free(bndl__cache *cache);
/* May run on any thread. */
bool bndl__cache_find(const bndl__cache *cache, bndl__cache_key key, bndl__version *version);
void bndl__cache_add(bndl__cache *cache, bndl__cache_key key, const bndl__version *version);
/* Replaces the file with what was added, and with what it held if the run saw only a part of the
 * project. The site is locked. A failure only costs the next run time. */
void bndl__cache_save(bndl__cache *cache, bndl__site *site, bool partial);

#endif
