/* The file is a run of cache entries, each a header and its bytes, and then a checksum. */
#include "state/cache.h"

#include "base/limits.h"
#include "base/path.h"
#include "os/folder.h"

#include <sodium.h>
#include <string.h>

#define LARGEST_CACHE (4 * BNDL__MAX_JSON_SIZE)

/* Opening a file costs about as much as hashing FILE_COST bytes. Less than LEAST_SAVED is read
 * again in less time than the cache takes to write. */
enum { FILE_COST = 8 * 1024, LEAST_SAVED = 64 * FILE_COST, LONGEST_PROBE = 256 };

typedef struct entry_header {
	bndl__cache_key key;
	uint64_t length;
} entry_header;

typedef struct bndl__cache_slot {
	uint32_t end; /* of an entry's header in the stored bytes; 0 if the slot is free */
	uint32_t tag; /* a part of its key, which spares a look at most other entries */
} slot;

static const bndl__cache_key seed = { { 1, sizeof(entry_header) } };

static bndl__cache_key mix(bndl__cache_key key, const void *data, size_t length)
{
	bndl__cache_key mixed;

	crypto_shorthash_siphashx24((unsigned char *)mixed.words, data, length,
				    (const unsigned char *)key.words);
	return mixed;
}

static bool is_key(bndl__cache_key key)
{
	return key.words[0] || key.words[1];
}

static bndl__cache_key mix_stat(bndl__cache_key key, const bndl__file_stat *stat, size_t offset)
{
	const uint64_t facts[] = { stat->device,
				   stat->inode,
				   stat->size,
				   (uint64_t)stat->modified,
				   (uint64_t)stat->changed,
				   offset };

	return mix(key, facts, sizeof(facts));
}

/* FAT keeps no change time, and shows the modification time, which counts hundredths of a second at
 * best, in its place. A program can set that back, so there the stat proves nothing. */
static bool is_cacheable(const bndl__file_stat *stat, int64_t time)
{
	const int64_t hundredth = 10000000;

	return bndl__is_stable(stat, time) &&
	       (stat->changed != stat->modified || stat->changed % hundredth != 0);
}

bndl__cache_key bndl__file_key(const bndl__file_stat *stat, int64_t time)
{
	return is_cacheable(stat, time) ? mix_stat(seed, stat, 0) : (bndl__cache_key){ 0 };
}

bndl__cache_key bndl__recipe_key(const bndl__recipe *recipe, int64_t time)
{
	bndl__cache_key key = seed;

	if (!recipe->file && !recipe->next)
		return (bndl__cache_key){ 0 };
	for (const bndl__recipe *piece = recipe; piece; piece = piece->next) {
		const bndl__file *file = piece->file;

		if ((piece->filter && !piece->filter_key) ||
		    (file && (!file->location || file->text || !is_cacheable(&file->stat, time))))
			return (bndl__cache_key){ 0 };
		if (piece->text && *piece->text)
			key = mix(key, piece->text, strlen(piece->text));
		if (file)
			key = mix_stat(key, &file->stat, piece->offset);
		if (piece->filter)
			key = mix(key, piece->filter_key, strlen(piece->filter_key));
	}
	return key;
}

bndl__cache_key bndl__derive_key(bndl__cache_key key, unsigned kind)
{
	return is_key(key) ? mix(key, &kind, sizeof(kind)) : key;
}

static entry_header header_before(const bndl__cache *cache, size_t end)
{
	entry_header found;

	memcpy(&found, cache->stored + end - sizeof(found), sizeof(found));
	return found;
}

/* The slot of key, else a free one; NULL if there is neither. */
static slot *probe(const bndl__cache *cache, bndl__cache_key key)
{
	size_t at = (size_t)((key.words[0] >> 32) * cache->capacity >> 32);

	for (size_t tried = 0; tried < cache->capacity && tried < LONGEST_PROBE; tried++) {
		slot *each = &cache->slots[at];

		if (!each->end || (each->tag == (uint32_t)key.words[1] &&
				   memcmp(cache->stored + each->end - sizeof(entry_header), &key,
					  sizeof(key)) == 0))
			return each;
		at = at + 1 < cache->capacity ? at + 1 : 0;
	}
	return NULL;
}

/* The marks lie in the order of the entries, which is about the order of their use. In the slots,
 * threads would keep taking the same cache lines from each other. */
static atomic_bool *used_mark(const bndl__cache *cache, size_t end)
{
	return &cache->used[end / sizeof(entry_header)];
}

const char *bndl__cache_get(const bndl__cache *cache, bndl__cache_key key, size_t *length)
{
	slot *found = is_key(key) ? probe(cache, key) : NULL;

	if (!found || !found->end)
		return NULL;
	atomic_store_explicit(used_mark(cache, found->end), true, memory_order_relaxed);
	*length = (size_t)header_before(cache, found->end).length;
	return cache->stored + found->end;
}

bool bndl__cache_find(const bndl__cache *cache, bndl__cache_key key, bndl__version *version)
{
	size_t length = 0;
	const char *bytes = bndl__cache_get(cache, key, &length);

	if (!bytes || length != sizeof(*version))
		return false;
	memcpy(version, bytes, length);
	return true;
}

void bndl__cache_put(bndl__cache *cache, bndl__cache_key key, const void *data, size_t length,
		     uint64_t size)
{
	if (!cache->is_open || cache->is_read_only || !is_key(key))
		return;
	bndl__mutex_lock(&cache->lock);
	bndl__put_bytes(&cache->fresh, &(entry_header){ key, length }, sizeof(entry_header));
	bndl__put_bytes(&cache->fresh, data, length);
	cache->worth += FILE_COST + size;
	bndl__mutex_unlock(&cache->lock);
}

void bndl__cache_add(bndl__cache *cache, bndl__cache_key key, bndl__version version)
{
	bndl__cache_put(cache, key, &version, sizeof(version), version.size);
}

const char *bndl__cache_path(const bndl__workspace *workspace)
{
	return bndl__path_join(&workspace->report->arena, workspace->local, "cache");
}

/* Another release may read other facts from a file, so its cache fails here. */
static bndl__cache_key checksum_of(const char *entries, size_t length)
{
	return mix(mix(seed, BNDL_VERSION, strlen(BNDL_VERSION)), entries, length);
}

/* Cuts the checksum off the end of the file, and returns whether it was right. */
static bool strip_checksum(bndl__buffer *stored)
{
	if (stored->length < sizeof(bndl__cache_key))
		return false;

	size_t length = stored->length - sizeof(bndl__cache_key);
	bndl__cache_key checksum = checksum_of(stored->data, length);
	bool whole = memcmp(&checksum, stored->data + length, sizeof(checksum)) == 0;

	bndl__buffer_resize(stored, length);
	return whole;
}

/* Moves *end, which starts as 0, from the end of one entry's header to that of the next whole
 * entry.
 */
static bool next_entry(const bndl__cache *cache, size_t *end)
{
	size_t size = cache->stored_length;

	*end += (*end ? (size_t)header_before(cache, *end).length : 0) + sizeof(entry_header);
	return *end <= size && header_before(cache, *end).length <= size - *end;
}

static void index_entries(bndl__cache *cache, bndl__arena *arena)
{
	size_t count = 0;

	for (size_t end = 0; next_entry(cache, &end);)
		count++;

	size_t capacity = count + count * 3 / 4 + 1;

	cache->slots = bndl__alloc_array(arena, capacity, sizeof(*cache->slots));
	cache->used = bndl__alloc_array(arena, cache->stored_length / sizeof(entry_header) + 1,
					sizeof(*cache->used));
	cache->capacity = cache->slots && cache->used ? capacity : 0;
	for (size_t end = 0; next_entry(cache, &end);) {
		bndl__cache_key key = header_before(cache, end).key;
		slot *stored = probe(cache, key);

		if (stored)
			*stored = (slot){ (uint32_t)end, (uint32_t)key.words[1] };
	}
}

void bndl__cache_load(bndl__cache *cache, const bndl__workspace *workspace)
{
	bndl__arena *arena = &workspace->report->arena;
	bndl__buffer file = bndl__buffer_new(arena);

	cache->opened = workspace->opened;
	cache->fresh = bndl__buffer_new(&cache->memory);
	cache->lock = BNDL__UNLOCKED;
	cache->is_open = true;
	if (bndl__read_file(workspace->handle, bndl__cache_path(workspace), LARGEST_CACHE, &file,
			    NULL) == 0 &&
	    strip_checksum(&file)) {
		cache->stored_length = file.length;
		cache->stored = bndl__buffer_keep(&file);
	}
	if (cache->stored && !arena->failed)
		index_entries(cache, arena);
	bndl__buffer_free(&file);
}

void bndl__cache_free(bndl__cache *cache)
{
	bndl__buffer_free(&cache->fresh);
	*cache = (bndl__cache){ 0 };
}

static void carry_over(bndl__cache *cache, bool all)
{
	for (size_t end = 0; cache->capacity && next_entry(cache, &end);) {
		entry_header each = header_before(cache, end);
		const slot *stored = probe(cache, each.key);

		if (stored && stored->end == end && (all || *used_mark(cache, end)))
			bndl__put_bytes(&cache->fresh, cache->stored + end - sizeof(each),
					sizeof(each) + (size_t)each.length);
	}
}

/* Written in place and not synced: a torn file fails its checksum. */
static void write_entries(bndl__handle dir, const char *path, const bndl__buffer *entries)
{
	bndl__cache_key checksum = checksum_of(entries->data, entries->length);
	bndl__handle handle;

	(void)bndl__remove_file(dir, path);
	if (bndl__create_file(dir, path, 0600, &handle) != 0)
		return;
	if (bndl__write(handle, entries->data, entries->length) == 0)
		(void)bndl__write(handle, &checksum, sizeof(checksum));
	(void)bndl__close_written(handle, 0);
}

bool bndl__cache_is_worth_saving(const bndl__cache *cache)
{
	return cache->worth >= LEAST_SAVED;
}

void bndl__cache_save(bndl__cache *cache, const bndl__workspace *workspace, bool partial)
{
	if (!bndl__cache_is_worth_saving(cache))
		return;

	const char *path = bndl__cache_path(workspace);

	carry_over(cache, partial);
	if (!workspace->report->arena.failed && !cache->memory.failed)
		write_entries(workspace->handle, path, &cache->fresh);
}
