#include "txn/content.h"

#include "base/limits.h"
#include "os/sync.h"
#include "txn/workspace.h"

#include <string.h>

enum { CHUNK_SIZE = 32 * 1024, WRITEBACK_STEP = 256 * CHUNK_SIZE };

bool bndl__version_equal(const bndl__version *left, const bndl__version *right)
{
	return left->size == right->size && bndl__digest_equal(&left->digest, &right->digest);
}

bndl__version bndl__version_of(const char *bytes, size_t length)
{
	return (bndl__version){ bndl__digest_of(BNDL__HASH_CONTENT, bytes, length), length };
}

bool bndl__is_copy(const bndl__recipe *recipe)
{
	return recipe->file && recipe->file->location && !recipe->file->text && !recipe->offset &&
	       !recipe->filter && !recipe->next && (!recipe->text || !*recipe->text);
}

uint64_t bndl__recipe_size(const bndl__recipe *recipe)
{
	uint64_t size = 0;

	for (; recipe; recipe = recipe->next)
		size += (recipe->text ? strlen(recipe->text) : 0) +
			(recipe->file ? recipe->file->stat.size : 0);
	return size;
}

const bndl__recipe *bndl__text_recipe(bndl__arena *arena, const char *text)
{
	return bndl__clone(arena, &(bndl__recipe){ .text = text }, sizeof(bndl__recipe));
}

const bndl__recipe *bndl__copy_recipe(bndl__arena *arena, bndl__file *file)
{
	return file ? bndl__clone(arena, &(bndl__recipe){ .file = file }, sizeof(bndl__recipe)) :
		      NULL;
}

const bndl__recipe *bndl__generated_recipe(bndl__arena *arena, bndl__filter put, const void *data)
{
	const bndl__recipe recipe = { .filter = put, .filter_data = data };

	return data ? bndl__clone(arena, &recipe, sizeof(recipe)) : NULL;
}

bool bndl__check_growth(bndl_report *report, const char *display_path, uint64_t size)
{
	if (size <= BNDL__MAX_JSON_SIZE)
		return true;
	bndl__error(report, BNDL_LIMIT, "file-too-large", display_path,
		    "would grow past the limit of %zu MiB", BNDL__MAX_JSON_SIZE / BNDL__MIB)
		->hint = "make the file smaller, or deploy fewer files";
	return false;
}

/* Reads up to *size bytes of an open file, and sets *size to how many there were. They are hashed
 * unless digest is NULL, and copied to `to` unless that is negative. */
static int stream_file(int from, uint64_t *size, int to, bndl__hashing hashing,
		       bndl__digest *digest, bool *write_failed)
{
	char chunk[CHUNK_SIZE];
	bndl__hasher hasher;
	uint64_t done = 0;
	size_t got = 1;
	int error = 0;

	bndl__hasher_start(&hasher, hashing);
	for (; !error && got && done < *size; done += got) {
		uint64_t left = *size - done;

		error = bndl__read_at(from, done, chunk,
				      left < sizeof(chunk) ? (size_t)left : sizeof(chunk), &got);
		if (digest)
			bndl__hasher_add(&hasher, chunk, got);
		if (!error && to >= 0) {
			error = bndl__write(to, chunk, got);
			*write_failed = error != 0;
			if ((done + got) % WRITEBACK_STEP == 0)
				bndl__start_writeback(to);
		}
	}
	if (digest)
		*digest = bndl__hasher_finish(&hasher);
	*size = done;
	return error;
}

int bndl__read_version(int dir, const char *path, bndl__hashing hashing, bndl__version *version,
		       bndl__file_stat *stat)
{
	bool unused;
	int fd;
	int error = bndl__open_file(dir, path, &fd, stat);

	if (!error) {
		version->size = stat->size;
		error = stream_file(fd, &version->size, -1, hashing, &version->digest, &unused);
	}
	bndl__close(fd);
	return error;
}

/* Reports what went wrong with a source, given what opening or reading it found. */
static bool check_source(bndl_report *report, const bndl__file *file, int error,
			 const bndl__file_stat *stat)
{
	if (error && error != EFBIG && !bndl__is_absent(error))
		bndl__fail_os(report, error, file->location, "cannot read");
	else if (error || !bndl__stat_equal(stat, &file->stat))
		bndl__fail_stale(report, file->location);
	else
		return true;
	return false;
}

static bool put_file(bndl_report *report, const bndl__recipe *piece, bndl__buffer *out)
{
	const bndl__file *file = piece->file;
	bndl__buffer read = bndl__buffer_new(out->arena);
	size_t length = (size_t)file->stat.size;
	const char *text = file->text;
	bool ok = true;

	if (file->location && !file->text) {
		bndl__file_stat stat;
		int error = bndl__read_file(BNDL__NO_DIR, file->location, length, &read, &stat);

		if (!error)
			error = bndl__stat(BNDL__NO_DIR, file->location, &stat);
		ok = check_source(report, file, error, &stat);
		text = read.data;
		length = read.length;
	}

	size_t offset = piece->offset < length ? piece->offset : length;

	if (ok && piece->filter)
		piece->filter(out, text + offset, length - offset, piece->filter_data);
	else if (ok)
		bndl__put_bytes(out, text + offset, length - offset);
	bndl__buffer_free(&read);
	return ok;
}

bool bndl__assemble(bndl_report *report, const bndl__recipe *recipe, bndl__buffer *out)
{
	for (const bndl__recipe *piece = recipe; piece; piece = piece->next) {
		if (piece->text)
			bndl__put(out, piece->text);
		if (piece->file && !put_file(report, piece, out))
			return false;
	}
	return !out->arena->failed;
}

static bool produce_copy(bndl_report *report, const bndl__file *file, int to,
			 const char *display_path, bndl__version *version)
{
	bool write_failed = false;
	uint64_t size = file->stat.size;
	bndl__file_stat stat;
	int from;
	int error = bndl__open_file(BNDL__NO_DIR, file->location, &from, &stat);

	if (!error && bndl__stat_equal(&stat, &file->stat)) {
		error = stream_file(from, &size, to, BNDL__HASH_CONTENT,
				    version ? &version->digest : NULL, &write_failed);
		/* Looked at again, for an edit that came while it was read. */
		error = error ? error : bndl__stat_open(from, &stat);
		stat.size = size;
	}
	if (version)
		version->size = size;
	bndl__close(from);
	if (write_failed)
		bndl__fail_os(report, error, display_path, "cannot write");
	return !write_failed && check_source(report, file, error, &stat);
}

static bool produce_bytes(bndl_report *report, const char *bytes, size_t length, int fd,
			  const char *display_path, bndl__version *version)
{
	int error = fd < 0 ? 0 : bndl__write(fd, bytes, length);

	if (version)
		*version = bndl__version_of(bytes, length);
	if (error)
		bndl__fail_os(report, error, display_path, "cannot write");
	return !error;
}

/* Where generated text goes. */
typedef struct stream {
	bndl__buffer piece; /* first, so that drain() finds the rest */
	int fd;
	bndl__hasher *hasher; /* or NULL */
	uint64_t size;
	int error;
} stream;

static void drain(bndl__buffer *piece)
{
	stream *self = (stream *)piece;

	if (self->hasher)
		bndl__hasher_add(self->hasher, piece->data, piece->length);
	if (self->fd >= 0 && !self->error)
		self->error = bndl__write(self->fd, piece->data, piece->length);
	self->size += piece->length;
	bndl__buffer_resize(piece, 0);
}

static bool produce_generated(bndl_report *report, const bndl__recipe *recipe, int fd,
			      const char *display_path, bndl__version *version)
{
	bndl__hasher hasher;
	stream out = { bndl__buffer_new(&report->arena), fd, version ? &hasher : NULL };

	bndl__hasher_start(&hasher, BNDL__HASH_CONTENT);
	out.piece.drain = drain;
	recipe->filter(&out.piece, "", 0, recipe->filter_data);
	drain(&out.piece);
	bndl__buffer_free(&out.piece);
	if (version)
		*version = (bndl__version){ bndl__hasher_finish(&hasher), out.size };
	if (out.error)
		bndl__fail_os(report, out.error, display_path, "cannot write");
	return !out.error && !report->arena.failed &&
	       (fd < 0 || bndl__check_growth(report, display_path, out.size));
}

bool bndl__produce(bndl_report *report, const bndl__recipe *recipe, int fd,
		   const char *display_path, bndl__version *version)
{
	if (bndl__is_copy(recipe))
		return produce_copy(report, recipe->file, fd, display_path, version);
	if (recipe->filter && !recipe->file)
		return produce_generated(report, recipe, fd, display_path, version);
	if (recipe->text && !recipe->file && !recipe->next)
		return produce_bytes(report, recipe->text, strlen(recipe->text), fd, display_path,
				     version);

	bndl__buffer bytes = bndl__buffer_new(&report->arena);
	bool ok = bndl__assemble(report, recipe, &bytes) &&
		  produce_bytes(report, bytes.data, bytes.length, fd, display_path, version);

	bndl__buffer_free(&bytes);
	return ok;
}
