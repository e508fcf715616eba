#include "project/git/index.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "os/file.h"

#include <string.h>

#define MAX_INDEX_SIZE (1024 * BNDL__MIB)

enum {
	STAT_BEFORE_MODE = 24, /* an entry starts with times, device and inode */
	STAT_AFTER_MODE = 12,  /* owner, group and size */
	STAGE_FLAGS = 0x3000,
	EXTENDED_FLAG = 0x4000,
	LONGEST_PATH = 4096,
	MODE_SUBMODULE = 0160000,
	MODE_SPARSE_FOLDER = 0040000
};

/* Reading past the end sets failed and gives zeros, so a caller checks once, afterwards. */
typedef struct cursor {
	const unsigned char *at;
	size_t left;
	bool failed;
} cursor;

/* Takes the next size bytes as a cursor of their own. */
static cursor take(cursor *from, uint64_t size)
{
	from->failed |= size > from->left;

	const cursor part = { from->at, from->failed ? 0 : (size_t)size, from->failed };

	from->at += part.left;
	from->left -= part.left;
	return part;
}

/* Takes a big-endian number. */
static uint64_t take_number(cursor *from, size_t size)
{
	const cursor bytes = take(from, size);
	uint64_t number = 0;

	for (size_t i = 0; i < bytes.left; i++)
		number = number << 8 | bytes.at[i];
	return number;
}

/* Takes a number of seven bits a byte, in which each further byte also adds one. */
static uint64_t take_varint(cursor *from)
{
	uint64_t byte = take_number(from, 1);
	uint64_t number = byte & 0x7f;

	while (byte & 0x80 && number <= LONGEST_PATH) {
		byte = take_number(from, 1);
		number = (number + 1) << 7 | (byte & 0x7f);
	}
	return number;
}

/* Takes a path. Version 4 stores how much to drop from the previous one, and what to append. */
static const char *take_path(cursor *from, bndl__arena *arena, uint64_t version,
			     const char *previous)
{
	size_t kept = version == 4 ? strlen(previous) : 0;
	uint64_t dropped = version == 4 ? take_varint(from) : 0;
	const cursor tail = take(from, strnlen((const char *)from->at, from->left) + 1);

	from->failed |= dropped > kept || kept - dropped + tail.left > LONGEST_PATH;
	if (from->failed)
		return "";
	kept -= (size_t)dropped;

	char *path = bndl__alloc_raw(arena, kept + tail.left);

	if (!path)
		return "";
	memcpy(stpncpy(path, previous, kept), tail.at, tail.left);
	return path;
}

static void take_entries(bndl__git_index *index, bndl__arena *arena, cursor *from, uint64_t version)
{
	bndl__index_entry entry = { "" };

	for (uint64_t count = take_number(from, 4); count && !from->failed; count--) {
		size_t start = from->left;

		take(from, STAT_BEFORE_MODE);
		entry.mode = (uint32_t)take_number(from, 4);
		take(from, STAT_AFTER_MODE + index->hash_size);

		uint64_t flags = take_number(from, 2);

		entry.is_unmerged = flags & STAGE_FLAGS;
		if (flags & EXTENDED_FLAG)
			take(from, 2);
		entry.path = take_path(from, arena, version, entry.path);
		if (version < 4)
			take(from, (8 - (start - from->left) % 8) % 8);
		bndl__list_add(arena, &index->entries, bndl__clone(arena, &entry, sizeof(entry)));
		from->failed |= arena->failed;
	}
}

/* Takes the extension of a split index. A hash of zeros means that there is no shared index. */
static bool take_link(bndl__git_index *index, bndl__arena *arena, cursor *from)
{
	const char *hex = "";

	for (size_t i = 0; i < index->hash_size; i++)
		hex = bndl__format(arena, "%s%02x", hex, (unsigned)take_number(from, 1));
	if (hex[strspn(hex, "0")])
		index->shared_name = bndl__concat(arena, "sharedindex.", hex, "");
	while (from->left && !from->failed) {
		take(from, 4); /* the number of bits */

		cursor words = take(from, 8 * take_number(from, 4));

		take(from, 4); /* where the last run starts */
		words.at = words.left ? bndl__clone(arena, words.at, words.left) : words.at;
		bndl__list_add(arena, &index->bitmaps, bndl__clone(arena, &words, sizeof(words)));
	}
	return !from->failed;
}

/* An extension whose name starts with a capital may be passed over. */
static void take_extension(bndl__git_index *index, bndl__arena *arena, cursor *from)
{
	const cursor name = take(from, 4);
	cursor body = take(from, take_number(from, 4));

	if (from->failed || bndl__is_upper(*name.at) || memcmp(name.at, "sdir", 4) == 0)
		return;
	from->failed = memcmp(name.at, "link", 4) != 0 || !take_link(index, arena, &body);
}

bool bndl__git_index_parse(bndl__git_index *index, bndl__arena *arena, const void *data,
			   size_t size)
{
	cursor from = { data, size };
	const cursor signature = take(&from, 4);
	uint64_t version = take_number(&from, 4);

	if (from.failed || memcmp(signature.at, "DIRC", 4) != 0 || version < 2 || version > 4)
		return false;
	take_entries(index, arena, &from, version);
	while (from.left > index->hash_size && !from.failed)
		take_extension(index, arena, &from);
	return !from.failed && from.left == index->hash_size && !arena->failed;
}

/* Expands an EWAH bitmap into count flags. Each marker word gives a run of words that are all zeros
 * or all ones, and the number of literal words after it. NULL if it is damaged. */
static const bool *expand_bitmap(bndl__arena *arena, const cursor *bitmap, size_t count)
{
	bool *flags = bndl__alloc(arena, count + 1);
	cursor words = bitmap ? *bitmap : (cursor){ (const unsigned char *)"" };
	size_t at = 0;

	while (flags && words.left && !words.failed) {
		uint64_t marker = take_number(&words, 8);

		for (uint64_t run = 64 * (marker >> 1 & UINT32_MAX); run && at < count; run--)
			flags[at++] = marker & 1;
		for (uint64_t literals = marker >> 33; literals && !words.failed; literals--) {
			uint64_t word = take_number(&words, 8);

			for (unsigned bit = 0; bit < 64 && at < count; bit++)
				flags[at++] = word >> bit & 1;
		}
	}
	return words.failed ? NULL : flags;
}

/* The first entries of a split index have no path: they replace entries of the shared one. */
static bool merge_shared(bndl__git_index *index, bndl__arena *arena, const bndl__list *shared)
{
	const bool *deleted =
		expand_bitmap(arena, bndl__list_at(&index->bitmaps, 0), shared->count);
	const bool *replaced =
		expand_bitmap(arena, bndl__list_at(&index->bitmaps, 1), shared->count);
	bndl__list merged = { 0 };
	size_t next = 0;

	if (!deleted || !replaced)
		return false;
	BNDL__EACH (bndl__index_entry, entry, shared) {
		const bndl__index_entry *newer =
			replaced[entry_index] ? bndl__list_at(&index->entries, next++) : entry;

		if (!newer)
			return false;
		entry->mode = newer->mode;
		if (!deleted[entry_index])
			bndl__list_add(arena, &merged, entry);
	}
	for (; next < index->entries.count; next++)
		bndl__list_add(arena, &merged, index->entries.items[next]);
	index->entries = merged;
	return true;
}

static int compare_entries(const void *left, const void *right)
{
	const bndl__index_entry *a = BNDL__ITEM(left);
	const bndl__index_entry *b = BNDL__ITEM(right);

	return strcmp(a->path, b->path);
}

static int compare_entries_nocase(const void *left, const void *right)
{
	const char *a = ((const bndl__index_entry *)BNDL__ITEM(left))->path;
	const char *b = ((const bndl__index_entry *)BNDL__ITEM(right))->path;

	for (; *a && bndl__to_lower(*a) == bndl__to_lower(*b); a++)
		b++;
	return (unsigned char)bndl__to_lower(*a) - (unsigned char)bndl__to_lower(*b);
}

void bndl__git_index_finish(bndl__git_index *index, bndl__arena *arena,
			    const bndl__git_index *shared)
{
	if (shared && !merge_shared(index, arena, &shared->entries))
		return;
	bndl__list_sort(&index->entries,
			index->any_case ? compare_entries_nocase : compare_entries);
	index->is_known = !arena->failed;
}

/* Returns 0, the system's error, or -1 if the file cannot be parsed. */
static int read_one(bndl__git_index *index, const bndl__repository *repository, const char *name)
{
	bndl__arena *arena = &repository->report->arena;
	bndl__buffer bytes = bndl__buffer_new(arena);
	int error = bndl__git_read(repository, bndl__path_join(arena, repository->git_dir, name),
				   MAX_INDEX_SIZE, &bytes);

	if (!error && !bndl__git_index_parse(index, arena, bytes.data, bytes.length))
		error = -1;
	bndl__buffer_free(&bytes);
	return error;
}

void bndl__git_index_read(bndl__git_index *index, const bndl__repository *repository)
{
	bndl__git_index shared = { index->hash_size };
	int error = read_one(index, repository, "index");

	/* A .git file whose folder is gone says nothing about what was tracked. */
	if (error == BNDL__OS_ABSENT)
		index->is_known = bndl__git_exists(repository, repository->git_dir);
	else if (!error && !index->shared_name)
		bndl__git_index_finish(index, &repository->report->arena, NULL);
	else if (!error && !read_one(&shared, repository, index->shared_name))
		bndl__git_index_finish(index, &repository->report->arena, &shared);
}

/* The first length bytes of a path, followed by `end`, which is a slash or a NUL. */
typedef struct prefix {
	const char *path;
	size_t length;
	char end;
} prefix;

/* Zero if the path starts with the prefix; otherwise the order of the two. */
static int compare_to_prefix(const bndl__git_index *index, const char *path, prefix wanted)
{
	for (size_t i = 0; i <= wanted.length; i++) {
		char a = path[i];
		char b = (char)(i < wanted.length ? wanted.path[i] : wanted.end);

		if (index->any_case ? bndl__to_lower(a) != bndl__to_lower(b) : a != b)
			return index->any_case ? (unsigned char)bndl__to_lower(a) -
							 (unsigned char)bndl__to_lower(b) :
						 (unsigned char)a - (unsigned char)b;
	}
	return 0;
}

/* The first entry that starts with the prefix, or NULL. */
static const bndl__index_entry *find(const bndl__git_index *index, prefix wanted)
{
	const bndl__index_entry *first = NULL;

	for (size_t low = 0, high = index->entries.count; low < high;) {
		size_t middle = low + (high - low) / 2;
		const bndl__index_entry *entry = index->entries.items[middle];
		int order = compare_to_prefix(index, entry->path, wanted);

		first = order == 0 ? entry : first;
		if (order < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return first;
}

/* Whether the index has the folder as one entry, and so does not say what is in it. */
static bool is_opaque(const bndl__git_index *index, const char *path, size_t length)
{
	const bndl__index_entry *itself = find(index, (prefix){ path, length, '\0' });
	const bndl__index_entry *below = find(index, (prefix){ path, length, '/' });

	return (itself && itself->mode == MODE_SUBMODULE) ||
	       (below && below->mode == MODE_SPARSE_FOLDER && !below->path[length + 1]);
}

bool bndl__git_index_tracks(const bndl__git_index *index, const char *path)
{
	size_t length = strlen(path);

	if (!index->is_known || (!length && index->entries.count) ||
	    find(index, (prefix){ path, length, '\0' }) ||
	    find(index, (prefix){ path, length, '/' }))
		return true;
	for (const char *slash = path; (slash = strchr(slash, '/')); slash++)
		if (is_opaque(index, path, (size_t)(slash - path)))
			return true;
	return false;
}

bool bndl__git_index_is_submodule(const bndl__git_index *index, const char *path)
{
	const bndl__index_entry *entry =
		index->is_known ? find(index, (prefix){ path, strlen(path), '\0' }) : NULL;

	return entry && entry->mode == MODE_SUBMODULE;
}

bool bndl__git_index_is_unmerged(const bndl__git_index *index, const char *path)
{
	const bndl__index_entry *entry =
		index->is_known ? find(index, (prefix){ path, strlen(path), '\0' }) : NULL;

	return entry && entry->is_unmerged;
}
