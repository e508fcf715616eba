/* The file is a hash table as it stands in memory, followed by a checksum. */
#include "store/cache.h"

#include "base/limits.h"
#include "base/path.h"
#include "os/folder.h"

#include <sodium.h>
#include <string.h>

#define SECOND 1000000000
/* Longer than a kernel's timer tick, and than FAT's two seconds, where stamps have no fraction. */
#define FINE_TICK (SECOND / 50)
#define COARSE_TICK (3 * (int64_t)SECOND)

/* Fewer files are hashed in less time than the cache takes to keep. */
enum { FEWEST_MEMOS = 48, LONGEST_PROBE = 256 };

typedef struct bndl__memo {
	bndl__cache_key key;
	bndl__version version;
} memo;

/* Also the format's version: with another, the checksum fails. */
static const bndl__cache_key seed = { { 1, sizeof(memo) } };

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

bool bndl__is_settled(const bndl__stamp *stamp, int64_t time)
{
	return stamp->changed < time - (stamp->changed % SECOND ? FINE_TICK : COARSE_TICK);
}

static bndl__cache_key mix_stamp(bndl__cache_key key, const bndl__stamp *stamp, size_t offset)
{
	const uint64_t facts[] = { stamp->device,
				   stamp->inode,
				   stamp->size,
				   (uint64_t)stamp->modified,
				   (uint64_t)stamp->changed,
				   offset };

	return mix(key, facts, sizeof(facts));
}

bndl__cache_key bndl__file_key(const bndl__stamp *stamp, int64_t time)
{
	return bndl__is_settled(stamp, time) ? mix_stamp(seed, stamp, 0) : (bndl__cache_key){ 0 };
}

bndl__cache_key bndl__recipe_key(const bndl__recipe *recipe, int64_t time)
{
	bndl__cache_key key = seed;

	if (!recipe->file && !recipe->next)
		return (bndl__cache_key){ 0 };
	for (const bndl__recipe *piece = recipe; piece; piece = piece->next) {
		const bndl__file *file = piece->file;

		if (piece->filter ||
		    (file && (!file->location || !bndl__is_settled(&file->stamp, time))))
			return (bndl__cache_key){ 0 };
		if (piece->text && *piece->text)
			key = mix(key, piece->text, strlen(piece->text));
		if (file)
			key = mix_stamp(key, &file->stamp, piece->offset);
	}
	return key;
}

/* The slot of key, else a free one; capacity if there is neither. */
static size_t probe(const memo *table, size_t capacity, bndl__cache_key key)
{
	for (size_t tried = 0; tried < capacity && tried < LONGEST_PROBE; tried++) {
		size_t index = (size_t)((key.words[0] + tried) % capacity);

		if (!is_key(table[index].key) || memcmp(&table[index].key, &key, sizeof(key)) == 0)
			return index;
	}
	return capacity;
}

bool bndl__cache_find(const bndl__cache *cache, bndl__cache_key key, bndl__version *version)
{
	size_t index = is_key(key) ? probe(cache->table, cache->capacity, key) : cache->capacity;

	if (index == cache->capacity || !is_key(cache->table[index].key))
		return false;
	*version = cache->table[index].version;
	return true;
}

void bndl__cache_add(bndl__cache *cache, bndl__cache_key key, const bndl__version *version)
{
	if (cache->fresh.arena && is_key(key))
		bndl__put_bytes(&cache->fresh, &(memo){ key, *version }, sizeof(memo));
}

const char *bndl__cache_path(bndl__site *site)
{
	return bndl__path_join(&site->report->arena, site->local, "cache");
}

void bndl__cache_load(bndl__cache *cache, bndl__site *site)
{
	bndl__buffer *stored = &cache->stored;

	*stored = cache->fresh = bndl__buffer_new(&site->report->arena);
	if (bndl__read_file(site->fd, bndl__cache_path(site), BNDL__MAX_JSON_SIZE, stored, NULL) !=
		    0 ||
	    stored->length % sizeof(memo) != sizeof(bndl__cache_key))
		return;

	size_t length = stored->length - sizeof(bndl__cache_key);
	bndl__cache_key checksum = mix(seed, stored->data, length);

	if (memcmp(&checksum, stored->data + length, sizeof(checksum)) == 0) {
		cache->table = (const void *)stored->data;
		cache->capacity = length / sizeof(memo);
	}
}

void bndl__cache_free(bndl__cache *cache)
{
	bndl__buffer_free(&cache->stored);
	bndl__buffer_free(&cache->fresh);
	*cache = (bndl__cache){ 0 };
}

static void insert(memo *table, size_t capacity, const memo *memos, size_t count)
{
	for (const memo *each = memos; each < memos + count; each++) {
		size_t index = is_key(each->key) ? probe(table, capacity, each->key) : capacity;

		if (index < capacity)
			table[index] = *each;
	}
}

static size_t count_stored(const bndl__cache *cache)
{
	size_t count = 0;

	for (size_t i = 0; i < cache->capacity; i++)
		count += is_key(cache->table[i].key);
	return count;
}

/* Written in place and not synced: a torn file fails its checksum. */
static void write_table(int dir, const char *path, const memo *table, size_t length)
{
	bndl__cache_key checksum = mix(seed, table, length);
	int fd;

	(void)bndl__remove_file(dir, path);
	if (bndl__create_file(dir, path, 0666, &fd) != 0)
		return;
	if (bndl__write(fd, table, length) == 0)
		(void)bndl__write(fd, &checksum, sizeof(checksum));
	(void)bndl__close_written(fd);
}

void bndl__cache_save(bndl__cache *cache, bndl__site *site, bool partial)
{
	size_t fresh = cache->fresh.length / sizeof(memo);
	size_t stored = partial ? count_stored(cache) : 0;
	size_t capacity = (fresh + stored) / 3 * 4;
	bndl__arena scratch = { 0 };

	if (fresh < FEWEST_MEMOS)
		return;
	if (!stored) {
		bndl__buffer_free(&cache->stored);
		cache->capacity = 0;
	}

	memo *table = bndl__alloc_array(&scratch, capacity, sizeof(*table));
	const char *path = bndl__path_join(&scratch, site->local, "cache");

	if (table && !scratch.failed) {
		insert(table, capacity, (const void *)cache->fresh.data, fresh);
		if (stored)
			insert(table, capacity, cache->table, cache->capacity);
		write_table(site->fd, path, table, capacity * sizeof(*table));
	}
	bndl__arena_free(&scratch);
}
