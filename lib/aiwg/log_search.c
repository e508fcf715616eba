/* A union merge leaves lines out of order, so every line is looked at. Only the offsets of the
 * newest are kept, and those lines are read again at the end.
 */
#include "aiwg/log_search.h"

#include "aiwg/log_line.h"
#include "base/str.h"
#include "os/file.h"

#include <stdlib.h>
#include <string.h>

enum { WINDOW_SIZE = 64 * 1024 }; /* a longer line is no entry */

typedef struct candidate {
	uint64_t time;
	uint64_t offset;
	size_t length;
} candidate;

typedef struct scan {
	bndl__log_search *search;
	bndl__arena *arena;
	bndl__handle handle;
	char *window;
	bndl__buffer candidates;
	size_t lines;
	size_t skipped;
	size_t first_skipped;
	bool in_long_line;
} scan;

static int newest_first(const void *left, const void *right)
{
	const candidate *a = left;
	const candidate *b = right;

	if (a->time != b->time)
		return a->time < b->time ? 1 : -1;
	return (a->offset < b->offset) - (a->offset > b->offset);
}

/* Sorts the candidates and drops those past the limit. Returns how many are left. */
static size_t keep_newest(scan *self)
{
	size_t count = self->candidates.length / sizeof(candidate);

	qsort(self->candidates.data, count, sizeof(candidate), newest_first);
	count = count < self->search->limit ? count : self->search->limit;
	bndl__buffer_resize(&self->candidates, count * sizeof(candidate));
	return count;
}

static bool passes(const bndl__log_search *search, const bndl__log_line *line)
{
	const char *bundle = search->bundle;

	return line->time >= search->since &&
	       (!search->operation || bndl__equal(search->operation, line->operation)) &&
	       (!search->event || bndl__equal(search->event, line->event)) &&
	       (!bundle || (line->event && strlen(bundle) == line->bundle.length &&
			    memcmp(bundle, line->bundle.start, line->bundle.length) == 0));
}

static void skip_line(scan *self)
{
	if (!self->skipped++)
		self->first_skipped = self->lines;
}

static bool is_blank_or_title(const char *text, size_t length)
{
	if (length > 1 && text[0] == '#' && text[1] == ' ')
		return true;
	while (length && bndl__is_space(text[length - 1]))
		length--;
	return !length;
}

static void take_line(scan *self, const char *text, size_t length, uint64_t offset)
{
	size_t bom = offset ? 0 : bndl__bom_length(text, length);
	bndl__log_line line;

	self->lines++;
	if (self->in_long_line || !bndl__read_log_line(&line, text + bom, length - bom)) {
		if (self->in_long_line || !is_blank_or_title(text + bom, length - bom))
			skip_line(self);
	} else if (passes(self->search, &line)) {
		const candidate found = { line.time, offset + bom, length - bom };

		self->search->total++;
		bndl__put_bytes(&self->candidates, &found, sizeof(found));
		if (self->candidates.length / sizeof(found) / 2 > self->search->limit)
			keep_newest(self);
	}
	self->in_long_line = false;
}

/* Takes the whole lines in the window, and returns how many bytes it is done with. */
static size_t take_window(scan *self, size_t filled, uint64_t offset)
{
	size_t done = 0;

	for (const char *end; (end = memchr(self->window + done, '\n', filled - done)) != NULL;) {
		size_t length = (size_t)(end - self->window) - done;

		take_line(self, self->window + done, length, offset + done);
		done += length + 1;
	}
	if (filled < WINDOW_SIZE && (done < filled || self->in_long_line))
		take_line(self, self->window + done, filled - done, offset + done);
	self->in_long_line = !done && filled == WINDOW_SIZE;
	return done ? done : filled;
}

/* The field as UTF-8, with a question mark for each byte that is not. */
static const char *text_of(bndl__arena *arena, bndl__log_field field)
{
	char *copy = bndl__alloc(arena, field.length + 1);

	if (!copy)
		return "";
	memcpy(copy, field.start, field.length);
	for (size_t i = 0;
	     (i += bndl__utf8_valid_length(copy + i, field.length - i)) < field.length;)
		copy[i] = '?';
	return copy;
}

static void add_entry(scan *self, const bndl__log_line *line)
{
	unsigned day = (unsigned)(line->time / 10000);
	unsigned minute = (unsigned)(line->time % 10000);
	const bndl_log_entry entry = {
		.time = bndl__format(self->arena, "%04u-%02u-%02uT%02u:%02uZ", day / 10000,
				     day / 100 % 100, day % 100, minute / 100, minute % 100),
		.operation = line->operation,
		.event = line->event,
		.bundle = line->event ? text_of(self->arena, line->bundle) : NULL,
		.type = line->event ? text_of(self->arena, line->type) : NULL,
		.summary = text_of(self->arena, line->summary),
	};

	bndl__list_add(self->arena, &self->search->entries,
		       bndl__clone(self->arena, &entry, sizeof(entry)));
}

static int read_newest(scan *self)
{
	size_t count = keep_newest(self);
	int error = 0;

	for (size_t i = 0; i < count && !error; i++) {
		bndl__log_line line;
		candidate each;
		size_t got;

		memcpy(&each, self->candidates.data + i * sizeof(each), sizeof(each));
		error = bndl__read_at(self->handle, each.offset, self->window, each.length, &got);
		if (!error && !bndl__read_log_line(&line, self->window, got))
			error = BNDL__OS_CHANGED;
		if (!error)
			add_entry(self, &line);
	}
	return error;
}

static int read_log(scan *self, bndl_report *report, const bndl__run_options *run_options,
		    uint64_t size)
{
	size_t filled = WINDOW_SIZE;

	for (uint64_t offset = 0; filled == WINDOW_SIZE;
	     offset += take_window(self, filled, offset)) {
		int error = bndl__read_at(self->handle, offset, self->window, WINDOW_SIZE, &filled);

		if (error || !bndl__progress(report, run_options, BNDL_PHASE_READ,
					     (size_t)(offset / WINDOW_SIZE),
					     (size_t)(size / WINDOW_SIZE) + 1))
			return error;
	}
	return read_newest(self);
}

void bndl__search_log(bndl__log_search *search, bndl_report *report,
		      const bndl__run_options *run_options, const char *path,
		      const char *display_path)
{
	bndl__arena *arena = &report->arena;
	scan self = { search, arena, BNDL__NO_HANDLE, bndl__alloc(arena, WINDOW_SIZE),
		      bndl__buffer_new(arena) };
	bndl__file_stat stat;
	int error = self.window ? bndl__open_file(BNDL__NO_DIR, path, &self.handle, &stat) :
				  BNDL__OS_NO_MEMORY;

	if (!error)
		error = read_log(&self, report, run_options, stat.size);
	if (error && !bndl__is_absent(error))
		bndl__fail_os(report, error, display_path, "cannot read");
	if (self.skipped) {
		bndl_diagnostic *warning =
			bndl__warn(report, "not-an-entry", display_path,
				   "not an entry; lines skipped in all: %zu", self.skipped);

		warning->position.line = self.first_skipped;
		warning->hint =
			"an entry is one line of UTF-8, under 64 KiB: ## [YYYY-MM-DD HH:MM] operation | summary";
	}
	bndl__close(self.handle);
	bndl__buffer_free(&self.candidates);
}
