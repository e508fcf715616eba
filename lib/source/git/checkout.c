#include "source/git/checkout.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "base/utf8.h"
#include "os/folder.h"
#include "source/hidden_text.h"

#define LFS_HEAD "version https://git-lfs"
#define EXECUTABLES ".executables"

enum { CACHE_KIND = 0x676976, LARGEST_LFS_POINTER = 1024 };

typedef struct entry {
	const char *path;
	char letter; /* as in the digest's records */
	bndl__file_facts facts;
} entry;

typedef struct scan {
	bndl_report *report;
	bndl__cache *cache;
	const char *folder;
	const bndl__map *known; /* the files that need not be read */
	bndl__handle handle;
	bool has_list; /* of executable files, which then counts in place of their modes */
	bndl__map executables;
	BNDL__LIST_OF(entry) entries;
	atomic_bool is_damaged;
} scan;

/* Whether the call has worked. What is missing or unreadable is damage, which a fetch repairs. */
static bool check(scan *self, bndl_report *report, int error, const char *path)
{
	if (!error)
		return true;
	self->is_damaged = true;
	if (!bndl__is_absent(error) && error != BNDL__OS_DENIED && error != BNDL__OS_SPECIAL_FILE)
		bndl__fail_os(report, error, bndl__path_join(&report->arena, self->folder, path),
			      "cannot read");
	return false;
}

const char *bndl__executables_path(bndl__arena *arena, const char *folder)
{
	return bndl__path_join(arena, bndl__path_parent(arena, folder), EXECUTABLES);
}

static void read_executables(scan *self)
{
	bndl__arena *arena = &self->report->arena;
	bndl__buffer text = bndl__buffer_new(arena);
	const char *path = "../" EXECUTABLES;
	int error = bndl__read_file(self->handle, path, BNDL__MAX_JSON_SIZE, &text, NULL);
	const bndl__list lines = bndl__split(arena, bndl__buffer_keep(&text), "\n");

	self->has_list = !bndl__is_absent(error) && check(self, self->report, error, path);
	BNDL__EACH (const char, line, &lines)
		bndl__map_put(arena, &self->executables, line, line);
}

static void add_entry(scan *self, const char *path, char letter, const char *text)
{
	entry *added = BNDL__ADD_COPY(&self->report->arena, &self->entries, path, letter);

	if (added && text)
		added->facts.digest = bndl__digest_of(BNDL__HASH_EXACT, text, strlen(text));
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by BNDL__DEEPEST_CHECKOUT */
static void list_entries(scan *self, const char *folder)
{
	bndl__arena *arena = &self->report->arena;
	bndl__list dirents = { 0 };
	const char *target;

	self->is_damaged |= bndl__path_depth(folder) >= BNDL__DEEPEST_CHECKOUT;
	if (self->is_damaged || arena->failed ||
	    !check(self, self->report,
		   bndl__list_folder(arena, self->handle, *folder ? folder : ".", &dirents),
		   folder))
		return;
	if (!dirents.count && *folder)
		add_entry(self, folder, 's', "");
	BNDL__EACH (const bndl__dirent, dirent, &dirents) {
		const char *path = bndl__path_join(arena, folder, dirent->name);

		if (dirent->type == BNDL__FOLDER)
			list_entries(self, path);
		else if (dirent->type != BNDL__LINK)
			add_entry(self, path, 'f', NULL);
		else if (check(self, self->report,
			       bndl__read_link(arena, self->handle, path, &target), path))
			add_entry(self, path, 'l', target);
	}
}

static bool is_in_placeholder(char byte)
{
	return bndl__is_alnum(byte) || byte == '_' || byte == '[' || byte == ']';
}

/* Where the placeholders that end at `at` begin, such as $ARGUMENTS or $1. */
static const char *before_placeholders(const char *text, const char *at)
{
	for (const char *name = at;; name = at) {
		while (name > text && is_in_placeholder(name[-1]))
			name--;
		if (name == at || name == text || name[-1] != '$')
			return at;
		at = name - 1;
	}
}

static const char *after_placeholders(const char *at)
{
	while (*at == '$' && is_in_placeholder(at[1]))
		for (at++; is_in_placeholder(*at);)
			at++;
	return at;
}

/* Whether the text before `at` is empty, or ends in what JavaScript takes for white space. */
static bool starts_word(const char *text, const char *at)
{
	uint32_t character;

	for (size_t size = 1; size <= 3 && size <= (size_t)(at - text); size++)
		if (bndl__utf8_decode(at - size, size, &character) == size)
			return bndl__is_js_space(character);
	return at == text;
}

static bool follows_fence(const char *text, const char *at)
{
	for (int i = 0; i < 3; i++) {
		at = before_placeholders(text, at);
		if (at == text || *--at != '`')
			return false;
	}
	return true;
}

/* Placeholders count as nothing, since empty arguments put nothing in their place. */
static uint32_t shell_traits(const char *text, const char *mark)
{
	char next = *after_placeholders(mark + 1);
	uint32_t traits = next == '`' || mark[1] == '{' ? BNDL__HAS_SHELL_SIGN : 0;

	if ((next == '`' && starts_word(text, before_placeholders(text, mark))) ||
	    follows_fence(text, mark))
		traits |= BNDL__HAS_SHELL_BLOCK;
	return traits;
}

static uint32_t traits_of(bndl_report *report, const char *text, size_t length)
{
	size_t mark = report->diagnostics.count;
	const char *end = text + length;
	uint32_t traits = 0;

	if (length < LARGEST_LFS_POINTER && bndl__starts_with(text, LFS_HEAD) &&
	    strstr(text, "\noid sha256:"))
		traits |= BNDL__IS_LFS_POINTER;
	bndl__check_hidden_text(report, NULL, text, length);
	if (report->diagnostics.count > mark)
		traits |= BNDL__HAS_HIDDEN_TEXT;
	report->diagnostics.count = mark;
	for (const char *at = text; (at = memchr(at, '!', (size_t)(end - at))); at++)
		traits |= shell_traits(text, at);
	return traits;
}

bndl__file_facts bndl__facts_of(bndl_report *report, const char *bytes, size_t length,
				bool is_executable)
{
	return (bndl__file_facts){ bndl__digest_of(BNDL__HASH_EXACT, bytes, length),
				   traits_of(report, bytes, length) |
					   (is_executable ? BNDL__IS_EXECUTABLE : 0) };
}

/* A file is read in pieces as large as Markdown may be, so any text that we deploy is one piece. */
static int read_facts(bndl_report *report, bndl__handle file, uint64_t size,
		      bndl__file_facts *facts)
{
	size_t piece = size < BNDL__MAX_MARKDOWN_SIZE ? (size_t)size : BNDL__MAX_MARKDOWN_SIZE;
	bndl__buffer text = bndl__buffer_new(&report->arena);
	char *room = bndl__buffer_reserve(&text, piece + 1);
	int error = room ? 0 : BNDL__OS_NO_MEMORY;
	bndl__hasher hasher;
	size_t got = 1;

	bndl__hasher_start(&hasher, BNDL__HASH_EXACT);
	for (uint64_t at = 0; !error && got && at < size; at += got) {
		error = bndl__read_at(file, at, room, piece, &got);
		room[got] = '\0';
		bndl__hasher_add(&hasher, room, got);
		facts->traits |= traits_of(report, room, got);
	}
	facts->digest = bndl__hasher_finish(&hasher);
	bndl__buffer_free(&text);
	return error;
}

static bndl__cache_key key_of(const scan *self, const bndl__file_stat *stat)
{
	return bndl__derive_key(bndl__file_key(stat, self->cache->opened), CACHE_KIND);
}

static bool load_facts(const scan *self, entry *file, bndl__file_stat *stat)
{
	size_t length = 0;
	const char *known =
		self->cache->stored_length && !bndl__stat(self->handle, file->path, stat) ?
			bndl__cache_get(self->cache, key_of(self, stat), &length) :
			NULL;

	if (!known || length != sizeof(file->facts))
		return false;
	memcpy(&file->facts, known, length);
	return true;
}

static void hash_job(bndl_report *worker, size_t index, void *data)
{
	scan *self = data;
	entry *file = bndl__list_at(&self->entries.any, index);
	bndl__file_stat stat;
	bndl__handle handle;

	if (file->letter != 'f' || self->is_damaged)
		return;

	const bndl__file_facts *known = bndl__map_get(self->known, file->path);

	if (known) {
		file->facts = *known;
	} else if (!load_facts(self, file, &stat)) {
		int error = bndl__open_file(self->handle, file->path, &handle, &stat);

		if (!error)
			error = read_facts(worker, handle, stat.size, &file->facts);
		bndl__close(handle);
		file->facts.traits |= bndl__is_executable(&stat) ? BNDL__IS_EXECUTABLE : 0;
		if (check(self, worker, error, file->path) && !worker->arena.failed)
			bndl__cache_put(self->cache, key_of(self, &stat), &file->facts,
					sizeof(file->facts), stat.size);
	}
	if (self->has_list)
		file->facts.traits &= ~(uint32_t)BNDL__IS_EXECUTABLE;
	if (bndl__map_get(&self->executables, file->path))
		file->facts.traits |= BNDL__IS_EXECUTABLE;
	if (file->facts.traits & BNDL__IS_EXECUTABLE)
		file->letter = 'x';
}

static void sum_up(const scan *self, bndl__checkout *checkout)
{
	bndl__arena *arena = &self->report->arena;
	char hex[BNDL__HEX_SIZE];
	bndl__hasher hasher;

	bndl__hasher_start(&hasher, BNDL__HASH_EXACT);
	bndl__map_reserve(arena, &checkout->files, self->entries.count);
	BNDL__FOR (each, &self->entries) {
		bndl__hasher_add(&hasher, (const char[]){ each->letter, ' ' }, 2);
		bndl__hasher_add(&hasher, bndl__digest_hex(&each->facts.digest, hex),
				 sizeof(hex) - 1);
		bndl__hasher_add(&hasher, " ", 1);
		bndl__hasher_add(&hasher, each->path, strlen(each->path) + 1);
		if (each->letter == 's')
			bndl__list_add(arena, &checkout->submodules, each->path);
		else if (each->letter != 'l')
			bndl__map_put(arena, &checkout->files, each->path, &each->facts);
	}
	checkout->pin.tree = bndl__hasher_finish(&hasher);
}

bool bndl__read_checkout(bndl__checkout *checkout, bndl_report *report, const bndl_context *context,
			 bndl__cache *cache)
{
	scan self = { report, cache, checkout->folder, &checkout->files, BNDL__NO_HANDLE };

	if (check(&self, report, bndl__open_folder(BNDL__NO_DIR, self.folder, &self.handle), ""))
		read_executables(&self);
	list_entries(&self, "");
	if (!self.is_damaged && !bndl__halted(report))
		bndl__parallel(
			report, &context->run_options,
			(bndl__batch){ BNDL_PHASE_COMPARE, self.entries.count, hash_job, &self });
	bndl__close(self.handle);
	if (self.is_damaged || bndl__halted(report))
		return false;
	sum_up(&self, checkout);
	return !report->arena.failed;
}

const bndl__file_facts *bndl__checkout_file(bndl_report *report, const bndl__checkout *checkout,
					    const char *location)
{
	const char *path = location ? bndl__path_below(checkout->folder, location) : NULL;
	const bndl__file_facts *known = path ? bndl__map_get(&checkout->files, path) : NULL;
	bndl__handle handle = BNDL__NO_HANDLE;
	bndl__file_facts facts = { 0 };
	bndl__file_stat stat;

	if (known || !path)
		return known;

	/* Where the file system ignores case, the file may have been found by another spelling. */
	int error = bndl__open_file(BNDL__NO_DIR, location, &handle, &stat);

	if (!error)
		error = read_facts(report, handle, stat.size, &facts);
	bndl__close(handle);
	if (error && !bndl__is_absent(error) && error != BNDL__OS_SPECIAL_FILE)
		bndl__fail_os(report, error, location, "cannot read");
	return error ? NULL : bndl__clone(&report->arena, &facts, sizeof(facts));
}
