/* Digests and frontmatter, remembered by the stats of the files they came from, so that a large
 * project is not read again on every run. It is safe to delete.
 *
 * A key holds the inode's change time, which no program can set, so an edit that keeps the size and
 * the modification time still misses. An edit in the same clock tick would not, so nothing is
 * remembered about a file until its tick is over.
 */
#ifndef BNDL_STATE_CACHE_H
#define BNDL_STATE_CACHE_H

#include "os/mutex.h"
#include "txn/content.h"
#include "txn/workspace.h"

/* Zero means that the content cannot be remembered. */
typedef struct bndl__cache_key {
	uint64_t words[2];
} bndl__cache_key;

/* Zero is a cache that finds nothing and learns nothing. */
typedef struct bndl__cache {
	/* These two are set before it is loaded, by a call that makes no plan. */
	bool is_read_only; /* it will not be saved, so it learns nothing */
	bool keeps_text;   /* an artifact's text that has to be read stays with its file */

	bool is_open;
	int64_t opened;     /* when its workspace was opened */
	const char *stored; /* the cache entries in the file */
	size_t stored_length;
	struct bndl__cache_slot *slots;
	atomic_bool *used; /* whether an entry was asked for */
	size_t capacity;
	bndl__mutex lock; /* of what follows */
	bndl__arena memory;
	bndl__buffer fresh; /* the cache entries that this run made */
	uint64_t worth;     /* how many bytes of reading those will save */
} bndl__cache;

/* The key of a file, or of a recipe's bytes, as they were at some moment after time. */
bndl__cache_key bndl__file_key(const bndl__file_stat *stat, int64_t time);
bndl__cache_key bndl__recipe_key(const bndl__recipe *recipe, int64_t time);

/* A key of its own for another kind of fact about the same content. */
bndl__cache_key bndl__derive_key(bndl__cache_key key, unsigned kind);

const char *bndl__cache_path(const bndl__workspace *workspace);
/* A cache that is missing or damaged is empty. */
void bndl__cache_load(bndl__cache *cache, const bndl__workspace *workspace);

/* These four may run on any thread. The bytes that are got, or NULL, are not aligned, and last as
 * long as the workspace's report. */
const char *bndl__cache_get(const bndl__cache *cache, bndl__cache_key key, size_t *length);
bool bndl__cache_find(const bndl__cache *cache, bndl__cache_key key, bndl__version *version);
/* size is that of the content which was read to learn it. */
void bndl__cache_put(bndl__cache *cache, bndl__cache_key key, const void *data, size_t length,
		     uint64_t size);
void bndl__cache_add(bndl__cache *cache, bndl__cache_key key, bndl__version version);
/* Whether enough was added that writing it costs less than reading those files again. */
bool bndl__cache_is_worth_saving(const bndl__cache *cache);
/* If it is worth it, replaces the file with that and with what was found; or with
 * all that it held if the run saw only a part of the project. The workspace is locked. A failure
 * only costs the next run time. */
void bndl__cache_save(bndl__cache *cache, const bndl__workspace *workspace, bool partial);
void bndl__cache_free(bndl__cache *cache);

#endif
