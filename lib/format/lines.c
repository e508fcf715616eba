#include "format/lines.h"

#include "base/map.h"
#include "base/str.h"

#include <string.h>

/* The search takes memory in the square of the number of differences. Past this many, all that lies
 * between the first and the last counts as replaced. */
enum { MOST_DIFFERENCES = 1500 };

#define WORD_SEPARATORS " \t\r\n()[]<>\"'`"

bndl__lines bndl__split_lines(bndl__arena *arena, const char *text)
{
	size_t most = 1;

	for (const char *at = text; (at = strchr(at, '\n')); at++)
		most++;

	bndl__lines lines = { bndl__alloc_array(arena, most, sizeof(bndl__line)) };

	while (lines.items && *text) {
		size_t length = strcspn(text, "\n");
		size_t size = length + (text[length] == '\n');

		if (size > length && length && text[length - 1] == '\r')
			length--;
		lines.items[lines.count++] = (bndl__line){ text, length, size };
		text += size;
	}
	return lines;
}

bool bndl__line_is_blank(const bndl__line *line)
{
	return strspn(line->start, " \t") >= line->length;
}

size_t bndl__blank_lines_length(const char *text, size_t length)
{
	size_t end = 0;

	for (size_t i = 0; i < length && bndl__is_space(text[i]); i++)
		if (text[i] == '\n')
			end = i + 1;
	return end;
}

bndl__lines bndl__trim_lines(const bndl__lines *lines, size_t first, size_t end)
{
	while (first < end && bndl__line_is_blank(&lines->items[first]))
		first++;
	while (first < end && bndl__line_is_blank(&lines->items[end - 1]))
		end--;
	return (bndl__lines){ lines->items ? lines->items + first : NULL, end - first };
}

const char *bndl__join_lines(bndl__arena *arena, const bndl__lines *lines)
{
	size_t size = 0;

	for (size_t i = 0; i < lines->count; i++)
		size += lines->items[i].size;
	return size ? bndl__copy_bytes(arena, lines->items->start, size) : "";
}

const char *bndl__line_end_in(const char *text, size_t length)
{
	const char *feed = memchr(text, '\n', length);

	return feed && feed > text && feed[-1] == '\r' ? "\r\n" : "\n";
}

const char *bndl__line_end_of(const char *text)
{
	return bndl__line_end_in(text, strlen(text));
}

void bndl__put_with_line_ends(bndl__buffer *out, const char *text, const char *line_end)
{
	const bndl__lines lines = bndl__split_lines(out->arena, text);

	for (size_t i = 0; i < lines.count; i++) {
		bndl__put_bytes(out, lines.items[i].start, lines.items[i].length);
		bndl__put(out, lines.items[i].size > lines.items[i].length ? line_end : "");
	}
}

static bool is_same(const bndl__line *one, const bndl__line *other)
{
	return one->length == other->length && memcmp(one->start, other->start, one->length) == 0;
}

bool bndl__same_lines(bndl__arena *arena, const char *one, const char *other)
{
	const bndl__lines a = bndl__split_lines(arena, one);
	const bndl__lines b = bndl__split_lines(arena, other);

	for (size_t i = 0; i < a.count && i < b.count; i++)
		if (!is_same(&a.items[i], &b.items[i]))
			return false;
	return a.count == b.count;
}

/* Myers' search for the shortest edit. reach[d][i] is how many lines of `from` can be got past with
 * d differences, of which i are deletions. */
typedef struct search {
	const bndl__line *from;
	const bndl__line *to;
	size_t from_count;
	size_t to_count;
	size_t **reach;
} search;

static bool ends_in_deletion(const search *self, size_t d, size_t i)
{
	return i == d || (i > 0 && self->reach[d - 1][i - 1] + 1 > self->reach[d - 1][i]);
}

/* Where in `from` the run of equal lines starts that follows the last difference. */
static size_t run_start(const search *self, size_t d, size_t i)
{
	if (!d)
		return 0;
	return ends_in_deletion(self, d, i) ? self->reach[d - 1][i - 1] + 1 : self->reach[d - 1][i];
}

static void trace_back(const search *self, size_t d, size_t i, size_t *match, size_t offset)
{
	for (;; d--) {
		for (size_t x = run_start(self, d, i); x < self->reach[d][i]; x++)
			match[offset + x] = offset + x + d - 2 * i;
		if (!d)
			return;
		i -= ends_in_deletion(self, d, i);
	}
}

static void find_shortest_edit(bndl__arena *scratch, search *self, size_t *match, size_t offset)
{
	self->reach = bndl__alloc_array(scratch, MOST_DIFFERENCES, sizeof(size_t *));
	for (size_t d = 0; self->reach && d < MOST_DIFFERENCES; d++) {
		self->reach[d] = bndl__alloc_array(scratch, d + 1, sizeof(size_t));
		if (!self->reach[d])
			return;
		for (size_t i = 0; i <= d; i++) {
			size_t x = run_start(self, d, i);
			size_t y = x + d - 2 * i;

			for (; x < self->from_count && y < self->to_count &&
			       is_same(&self->from[x], &self->to[y]);
			     y++)
				x++;
			self->reach[d][i] = x;
			if (x >= self->from_count && y >= self->to_count) {
				trace_back(self, d, i, match, offset);
				return;
			}
		}
	}
}

static size_t *unmatched(bndl__arena *arena, size_t count)
{
	size_t *match = bndl__alloc_array(arena, count + 1, sizeof(*match));

	for (size_t i = 0; match && i < count; i++)
		match[i] = BNDL__NO_LINE;
	return match;
}

size_t *bndl__match_lines(bndl__arena *arena, const bndl__lines *from, const bndl__lines *to)
{
	size_t *match = unmatched(arena, from->count);
	size_t from_end = from->count;
	size_t to_end = to->count;
	size_t head = 0;
	bndl__arena scratch = { 0 };

	if (!match)
		return NULL;
	for (; head < from_end && head < to_end && is_same(&from->items[head], &to->items[head]);
	     head++)
		match[head] = head;
	while (head < from_end && head < to_end &&
	       is_same(&from->items[from_end - 1], &to->items[to_end - 1]))
		match[--from_end] = --to_end;
	if (head < from_end && head < to_end)
		find_shortest_edit(&scratch,
				   &(search){ from->items + head, to->items + head, from_end - head,
					      to_end - head },
				   match, head);
	bndl__scratch_free(&scratch, arena);
	return match;
}

/* For each written line, the line of the source that it was made from, or BNDL__NO_LINE. Writing
 * mostly keeps the lines, apart from blank ones at either end. Otherwise the equal lines are
 * matched, and then each run of others that is as long on both sides. */
static size_t *trace_lines(bndl__arena *arena, const bndl__lines *written,
			   const bndl__lines *source)
{
	const bndl__lines core = bndl__trim_lines(written, 0, written->count);
	const bndl__lines source_core = bndl__trim_lines(source, 0, source->count);
	bool keeps_lines = core.count && core.count == source_core.count;
	size_t *origin = keeps_lines ? unmatched(arena, written->count) :
				       bndl__match_lines(arena, written, source);

	for (size_t i = 0, run = 0, next = 0; origin && i <= written->count; i++) {
		if (keeps_lines) {
			size_t at = i + (size_t)(source_core.items - source->items) -
				    (size_t)(core.items - written->items);

			origin[i] = at < source->count ? at : BNDL__NO_LINE;
			continue;
		}

		size_t at = i < written->count ? origin[i] : source->count;

		if (at == BNDL__NO_LINE)
			continue;
		for (size_t j = run; at - next == i - run && j < i; j++)
			origin[j] = next + j - run;
		run = i + 1;
		next = at + 1;
	}
	return origin;
}

/* Maps each word of a written line to the word in its place in the source's line, if that differs.
 */
static void learn_spellings(bndl__arena *arena, bndl__map *spellings, const bndl__line *written,
			    const bndl__line *source)
{
	if (is_same(written, source))
		return;

	const bndl__list words = bndl__split(
		arena, bndl__copy_bytes(arena, written->start, written->length), WORD_SEPARATORS);
	const bndl__list originals = bndl__split(
		arena, bndl__copy_bytes(arena, source->start, source->length), WORD_SEPARATORS);

	BNDL__EACH (const char, word, &words)
		if (words.count == originals.count &&
		    !bndl__equal(word, originals.items[word_index]))
			bndl__map_put(arena, spellings, word, originals.items[word_index]);
}

typedef struct editor {
	bndl__buffer *out;
	size_t start; /* of our text in out */
	const char *line_end;
	bndl__lines source;
	bool *is_deleted; /* for each line of the source */
	size_t next;      /* the first of them that has not been dealt with */
	bndl__map spellings;
} editor;

static void end_line(editor *self)
{
	if (self->out->length > self->start && self->out->data[self->out->length - 1] != '\n')
		bndl__put(self->out, self->line_end);
}

static void put_source_up_to(editor *self, size_t end)
{
	for (; self->next < end && self->next < self->source.count; self->next++) {
		const bndl__line *line = &self->source.items[self->next];

		if (self->is_deleted[self->next])
			continue;
		end_line(self);
		bndl__put_bytes(self->out, line->start, line->size);
	}
}

static void put_new_line(editor *self, const bndl__line *line)
{
	const char *end = line->start + line->length;

	end_line(self);
	for (const char *at = line->start; at < end;) {
		size_t length = strcspn(at, WORD_SEPARATORS);
		const char *original =
			self->spellings.count ?
				bndl__map_get(&self->spellings,
					      bndl__copy_bytes(self->out->arena, at, length)) :
				NULL;

		length += !length;
		bndl__put_bytes(self->out, original ? original : at,
				original ? strlen(original) : length);
		at += length;
	}
	bndl__put(self->out, line->size > line->length ? self->line_end : "");
}

/* An edit may also add or remove the end of the last line. */
static void finish_text(editor *self, const char *written, const char *edited)
{
	bndl__buffer *out = self->out;
	size_t length = out->length;

	put_source_up_to(self, self->source.count);
	if (bndl__ends_with(written, "\n") == bndl__ends_with(edited, "\n") || length < out->length)
		return;
	if (bndl__ends_with(edited, "\n"))
		end_line(self);
	else if (length > self->start && out->data[length - 1] == '\n')
		bndl__buffer_resize(out, length - (bndl__ends_with(out->data, "\r\n") ? 2 : 1));
}

void bndl__put_with_edit(bndl__buffer *out, const char *source, const char *written,
			 const char *edited)
{
	bndl__arena *arena = out->arena;
	const bndl__lines before = bndl__split_lines(arena, written);
	const bndl__lines after = bndl__split_lines(arena, edited);
	editor self = { out, out->length,
			bndl__line_end_of(strchr(source, '\n') ? source : out->data),
			bndl__split_lines(arena, source) };
	const size_t *origin = trace_lines(arena, &before, &self.source);
	const size_t *kept = bndl__match_lines(arena, &before, &after);
	size_t next = 0;

	self.is_deleted = bndl__alloc_array(arena, self.source.count + 1, sizeof(bool));
	if (!origin || !kept || !self.is_deleted)
		return;
	for (size_t i = 0; i < before.count; i++) {
		if (origin[i] >= self.source.count)
			continue;
		self.is_deleted[origin[i]] = kept[i] == BNDL__NO_LINE;
		learn_spellings(arena, &self.spellings, &before.items[i],
				&self.source.items[origin[i]]);
	}
	/* What only the source has at its start, such as blank lines, stays there. */
	if (before.count && origin[0] != BNDL__NO_LINE)
		put_source_up_to(&self, origin[0]);
	for (size_t i = 0; i < before.count; i++) {
		if (kept[i] == BNDL__NO_LINE)
			continue;
		while (next < kept[i] && next < after.count)
			put_new_line(&self, &after.items[next++]);
		next++;
		if (origin[i] != BNDL__NO_LINE)
			put_source_up_to(&self, origin[i] + 1);
	}
	while (next < after.count)
		put_new_line(&self, &after.items[next++]);
	finish_text(&self, written, edited);
}
