/* The references in each text of a bundle. They are kept in the cache by the file's stat, so that
 * an unchanged file is not opened to learn them. Each is packed as a `header`, and then its target
 * with a NUL. For a script, one more byte tells its line ends.
 */
#include "base/limits.h"
#include "base/str.h"
#include "source/artifact_cache.h"
#include "source/hidden_text.h"
#include "source/load.h"
#include "source/loader.h"
#include "source/walk.h"

#include <string.h>

/* A larger file that is not Markdown is data, or a program that was put together by a tool. */
#define LARGEST_SCRIPT BNDL__MIB

enum { CACHE_KIND = BNDL__CONTENT + 1, LONGEST_TARGET = 4096 };

enum { SCRIPT_WITH_LF = 1, SCRIPT_WITH_CRLF };

typedef struct header {
	uint32_t line;
	uint16_t kind;
	uint8_t is_link;
	uint8_t is_partial;
} header;

/* How far a text has been read, to tell a reference's line and whether it stands in code. */
typedef struct cursor {
	const char *at;
	uint32_t line;
	bool in_block; /* between the fences of a block of code */
	bool in_span;  /* between backticks on one line */
} cursor;

static void advance(cursor *self, const char *end)
{
	for (; self->at < end; self->at++) {
		if (*self->at == '\n') {
			self->line++;
			self->in_span = false;
		} else if (end - self->at >= 3 &&
			   (!memcmp(self->at, "```", 3) || !memcmp(self->at, "~~~", 3))) {
			self->in_block = !self->in_block;
			self->at += 2;
		} else if (*self->at == '`') {
			self->in_span = !self->in_span;
		}
	}
}

void bndl__scan_text(bndl__arena *arena, const bndl__loader *loader, bndl__referrer *referrer,
		     const char *text, size_t length)
{
	bndl__reference_scan scan = { text, length, loader->bundle->plugin_name };
	bndl__buffer packed = bndl__buffer_new(arena);
	cursor reached = { text, 1 };

	for (bndl__reference found; bndl__next_reference(&scan, &found);) {
		if (found.end - found.target > LONGEST_TARGET)
			continue;
		advance(&reached, text + found.start);

		const header head = { reached.line, (uint16_t)found.kind,
				      (found.is_link || found.is_include) && !reached.in_block &&
					      !reached.in_span,
				      found.is_partial };

		bndl__put_bytes(&packed, &head, sizeof(head));
		bndl__put_bytes(&packed, text + found.target, found.end - found.target);
		bndl__put_char(&packed, '\0');
	}
	referrer->length = packed.length;
	referrer->packed = packed.length ? bndl__buffer_keep(&packed) : NULL;
	if (!referrer->packed)
		bndl__buffer_free(&packed);
	if (arena->failed)
		referrer->length = 0;
}

static bndl__cache_key key_of(const bndl__loader *loader, const bndl__file *file)
{
	return bndl__source_key(loader->cache, loader->bundle, file, CACHE_KIND);
}

void bndl__digest_read_file(const bndl__loader *loader, bndl__file *file, const bndl__buffer *text)
{
	bndl__cache *cache = loader->cache;

	if (!cache->is_open || text->length != file->stat.size || text->arena->failed)
		return;

	if (!file->digested)
		file->digest = bndl__digest_of(BNDL__HASH_CONTENT, text->data, text->length);
	file->digested = true;
	bndl__cache_add(cache, bndl__file_key(&file->stat, cache->opened),
			(bndl__version){ file->digest, text->length });
}

bool bndl__has_shell_suffix(const char *path)
{
	return bndl__ends_with(path, ".sh") || bndl__ends_with(path, ".bash");
}

static void note_script(bndl__file *file, const char *text)
{
	const char *line_end = strchr(text, '\n');

	file->is_script = !bndl__is_markdown(file->path) &&
			  (bndl__starts_with(text, "#!") || bndl__has_shell_suffix(file->path));
	file->has_crlf = line_end && line_end > text && line_end[-1] == '\r';
}

static void cache_scan(bndl__arena *arena, const bndl__loader *loader,
		       const bndl__referrer *referrer)
{
	const bndl__file *file = referrer->file;
	bndl__buffer entry = bndl__buffer_new(arena);

	bndl__put_bytes(&entry, referrer->packed, referrer->length);
	if (file->is_script)
		bndl__put_char(&entry, file->has_crlf ? SCRIPT_WITH_CRLF : SCRIPT_WITH_LF);
	if (!arena->failed)
		bndl__cache_put(loader->cache, key_of(loader, file), entry.data, entry.length, 0);
	bndl__buffer_free(&entry);
}

static bool load_cached_scan(const bndl__loader *loader, bndl__referrer *referrer)
{
	bndl__file *file = referrer->file;

	referrer->packed = bndl__cache_get(loader->cache, key_of(loader, file), &referrer->length);
	if (referrer->packed && referrer->length && referrer->packed[referrer->length - 1]) {
		file->is_script = true;
		file->has_crlf = referrer->packed[--referrer->length] == SCRIPT_WITH_CRLF;
	}
	return referrer->packed != NULL;
}

void bndl__scan_read_file(bndl__arena *arena, const bndl__loader *loader, bndl__referrer *referrer,
			  const bndl__buffer *text)
{
	bndl__file *file = referrer->file;

	if (!memchr(text->data, '\0', text->length)) {
		bndl__scan_text(arena, loader, referrer, text->data, text->length);
		note_script(file, text->data);
	}
	/* The text of a translation is not that of the file. */
	if (loader->bundle->is_strict && !(referrer->artifact && referrer->artifact->native))
		file->hides_nothing = !bndl__may_hide_text(text->data, text->length);
	if (!loader->cache->is_open || text->length != file->stat.size || arena->failed)
		return;

	/* An artifact gets its file only once that has been read. */
	bool is_artifact = referrer->artifact && !referrer->artifact->file;

	if (is_artifact && loader->cache->keeps_text) {
		const char *kept = bndl__copy_bytes(arena, text->data, text->length);

		file->text = arena->failed ? NULL : kept;
	}
	if (is_artifact || !loader->cache->is_read_only)
		bndl__digest_read_file(loader, file, text);
	/* An artifact's own entry says when its file has no references. */
	if (referrer->length || !is_artifact)
		cache_scan(arena, loader, referrer);
}

void bndl__scan_file(bndl_report *report, const bndl__loader *loader, bndl__referrer *referrer)
{
	bndl__file *file = referrer->file;
	size_t limit = bndl__is_markdown(file->path) ? BNDL__MAX_MARKDOWN_SIZE : LARGEST_SCRIPT;

	if (!file->stat.size || file->stat.size > limit || load_cached_scan(loader, referrer))
		return;

	bndl__buffer text = bndl__buffer_new(&report->arena);
	bndl__file_stat stat;
	int error = bndl__read_source_file(report, file, limit, &text, &stat);

	/* A file that has changed or gone is reported when it is to be deployed. */
	if (!error && bndl__stat_equal(&stat, &file->stat))
		bndl__scan_read_file(&report->arena, loader, referrer, &text);
	else if (error && !bndl__is_absent(error) && error != BNDL__OS_TOO_LARGE)
		bndl__fail_os(
			report, error,
			bndl__walk_display_path(&report->arena, &loader->walk, file->location),
			"cannot read");
	bndl__buffer_free(&text);
}

bool bndl__take_reference(bndl__referrer *referrer, bndl__stored_reference *reference)
{
	header head;

	if (referrer->length <= sizeof(head))
		return false;

	const char *target = referrer->packed + sizeof(head);
	const char *end = memchr(target, '\0', referrer->length - sizeof(head));

	if (!end)
		return false;
	memcpy(&head, referrer->packed, sizeof(head));
	*reference = (bndl__stored_reference){ (bndl__reference_kind)head.kind, target, head.line,
					       head.is_link, head.is_partial };
	referrer->length -= (size_t)(end + 1 - referrer->packed);
	referrer->packed = end + 1;
	return true;
}
