#include "format/patch.h"

#include "base/buffer.h"
#include "base/str.h"
#include "base/utf8.h"

#include <string.h>

typedef struct section {
	bndl__arena *arena;
	const char *path; /* NULL before the first section */
	bool is_new;
	const char *moved_to;
	bndl__buffer old_text;
	bndl__buffer new_text;
} section;

/* White space for Rust or for JavaScript, in which the clients are written. */
static bool is_white_space(uint32_t character)
{
	return character == 0x85 || bndl__is_js_space(character);
}

static const char *trimmed(bndl__arena *arena, const char *text)
{
	size_t length = strlen(text);
	size_t start = 0;
	size_t end = 0;

	for (size_t at = 0; at < length;) {
		uint32_t character = 0;
		size_t size = bndl__utf8_decode(text + at, length - at, &character);

		if (!size || !is_white_space(character)) {
			start = end ? start : at;
			end = at + (size ? size : 1);
		}
		at += size ? size : 1;
	}
	return bndl__copy_bytes(arena, text + start, end - start);
}

/* The path in a line such as "*** Add File: path", if it has that verb; or NULL. */
static const char *path_after(bndl__arena *arena, const char *line, const char *verb)
{
	return bndl__starts_with(line, verb) ? trimmed(arena, line + strlen(verb)) : NULL;
}

static void end_section(section *open, bndl__patched_files *files)
{
	bndl__arena *arena = open->arena;
	const char *old_text = bndl__buffer_keep(&open->old_text);
	const char *new_text = bndl__buffer_keep(&open->new_text);

	if (open->path)
		BNDL__ADD_COPY(arena, files, open->path, open->is_new, old_text, new_text);
	if (open->moved_to)
		BNDL__ADD_COPY(arena, files, open->moved_to, true, "", new_text);
	*open = (section){ arena, .old_text = bndl__buffer_new(arena),
			   .new_text = bndl__buffer_new(arena) };
}

/* header is a line without its stars. */
static void read_header(section *open, const char *header, bndl__patched_files *files)
{
	bndl__arena *arena = open->arena;
	const char *added = path_after(arena, header, "Add File:");
	const char *updated = path_after(arena, header, "Update File:");
	const char *deleted = path_after(arena, header, "Delete File:");
	const char *moved_to = path_after(arena, header, "Move to:");

	if (added || updated || deleted) {
		end_section(open, files);
		open->path = added ? added : updated ? updated : deleted;
		open->is_new = added != NULL;
	} else if (moved_to) {
		if (open->moved_to)
			end_section(open, files);
		open->moved_to = moved_to;
	}
}

static void put_line(bndl__buffer *out, const char *line, size_t length)
{
	bndl__put_bytes(out, line + (length > 0), length - (length > 0));
	bndl__put_char(out, '\n');
}

bndl__patched_files bndl__read_patch(bndl__arena *arena, const char *text, size_t most)
{
	section open = { arena, .old_text = bndl__buffer_new(arena),
			 .new_text = bndl__buffer_new(arena) };
	bndl__patched_files files = { 0 };

	for (const char *line = text; *line && files.count < most;) {
		size_t size = strcspn(line, "\n");
		size_t length = size - (size && line[size - 1] == '\r');
		const char *stars = memchr(line, '*', length);
		bool is_change = *line == '+' || *line == '-';

		/* Clients trim a header of all that Unicode counts as white space. */
		if (!is_change && stars && bndl__starts_with(stars, "***")) {
			stars += strspn(stars, "* \t");
			read_header(&open,
				    bndl__copy_bytes(arena, stars, (size_t)(line + size - stars)),
				    &files);
		} else if (is_change || *line == ' ' || !length) {
			if (*line != '+')
				put_line(&open.old_text, line, length);
			if (*line != '-')
				put_line(&open.new_text, line, length);
		}
		line += size + (line[size] == '\n');
	}
	end_section(&open, &files);
	files.count = files.count < most ? files.count : most;
	return files;
}
