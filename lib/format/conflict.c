#include "format/conflict.h"

#include "base/buffer.h"
#include "format/lines.h"

#include <string.h>

/* git's default. An attribute can make markers longer, and so does a conflict inside a base. */
enum { SHORTEST_MARKER = 7, SHORTEST_FENCE = 3 };

typedef struct scanner {
	const char *text;
	size_t length;
	size_t at; /* the start of a line */
	bool skips_fences;
	char fence; /* the sign of the fence that is open, or 0 */
	size_t fence_length;
} scanner;

static size_t run_of(const scanner *in, size_t at, char sign)
{
	size_t end = at;

	while (end < in->length && in->text[end] == sign)
		end++;
	return end - at;
}

/* The length of the marker that starts the line, or 0. Only ======= has no label. */
static size_t marker_at(const scanner *in, size_t at, char sign)
{
	size_t size = run_of(in, at, sign);
	int next = at + size < in->length ? in->text[at + size] : '\n';

	if (next != '\n' && next != '\r' && (next != ' ' || sign == '='))
		return 0;
	return size < SHORTEST_MARKER ? 0 : size;
}

static void follow_fences(scanner *in, size_t at)
{
	at += run_of(in, at, ' ');
	if (at == in->length || (in->text[at] != '`' && in->text[at] != '~'))
		return;

	char sign = in->text[at];
	size_t size = run_of(in, at, sign);
	size_t rest = at + size;

	if (in->fence == sign && size >= in->fence_length) {
		in->fence = 0;
	} else if (!in->fence && size >= SHORTEST_FENCE &&
		   !memchr(in->text + rest, '`',
			   bndl__next_line(in->text, in->length, rest) - rest)) {
		in->fence = sign;
		in->fence_length = size;
	}
}

/* Reads on from a line with an opening marker of that size. If the conflict is not whole, it stops
 * at the next such line, so that no line is read twice. */
static bool read_conflict(scanner *in, size_t size, bndl__conflict *found)
{
	bndl__merge_side side = BNDL__OURS;

	*found = (bndl__conflict){ in->at };
	in->at = found->sides[side].start = bndl__next_line(in->text, in->length, in->at);
	while (in->at < in->length && marker_at(in, in->at, '<') != size) {
		size_t line = in->at;
		bool opens_base = side == BNDL__OURS && marker_at(in, line, '|') == size;

		in->at = bndl__next_line(in->text, in->length, line);
		found->sides[side].end = line;
		if (side == BNDL__THEIRS && marker_at(in, line, '>') == size) {
			found->end = in->at;
			return true;
		}
		if (opens_base || (side != BNDL__THEIRS && marker_at(in, line, '=') == size)) {
			side = opens_base ? BNDL__BASE : BNDL__THEIRS;
			found->sides[side].start = in->at;
		} else if (side == BNDL__OURS && in->skips_fences) {
			follow_fences(in, line);
		}
	}
	return false;
}

static bool next_conflict(scanner *in, bndl__conflict *found)
{
	while (in->at < in->length) {
		size_t size = in->fence ? 0 : marker_at(in, in->at, '<');

		if (size && read_conflict(in, size, found))
			return true;
		if (size)
			continue;
		if (in->skips_fences)
			follow_fences(in, in->at);
		in->at = bndl__next_line(in->text, in->length, in->at);
	}
	return false;
}

/* Nearly every text has no marker, and is passed over without looking at its lines. */
static scanner start(const char *text, size_t length, bool skips_fences)
{
	scanner in = { text, length, length, skips_fences };

	for (const char *at = text; (at = memchr(at, '<', length - (size_t)(at - text))); at++) {
		if (run_of(&in, (size_t)(at - text), '<') >= SHORTEST_MARKER) {
			in.at = bndl__bom_length(text, length);
			break;
		}
	}
	return in;
}

static bool find_first(scanner in, size_t *offset)
{
	bndl__conflict first = { 0 };
	bool is_found = next_conflict(&in, &first);

	*offset = first.start;
	return is_found;
}

bool bndl__find_conflict(const char *text, size_t length, size_t *offset)
{
	return find_first(start(text, length, true), offset);
}

bool bndl__find_any_conflict(const char *text, size_t length, size_t *offset)
{
	return find_first(start(text, length, false), offset);
}

bndl__position bndl__conflict_position(const char *text)
{
	size_t offset;

	bndl__find_conflict(text, strlen(text), &offset);
	return bndl__position_of(text, offset);
}

bndl__conflicts bndl__list_conflicts(bndl__arena *arena, const char *text, size_t length)
{
	scanner in = start(text, length, true);
	bndl__conflicts all = { 0 };
	bndl__conflict found;

	while (next_conflict(&in, &found))
		bndl__list_add_copy(arena, &all.any, &found, sizeof(found));
	return all;
}

const char *bndl__side_of(bndl__arena *arena, const char *text, const bndl__conflicts *conflicts,
			  bndl__merge_side side)
{
	bndl__buffer out = bndl__buffer_new(arena);
	size_t at = 0;

	BNDL__FOR (conflict, conflicts) {
		bndl__put_bytes(&out, text + at, conflict->start - at);
		bndl__put_bytes(&out, text + conflict->sides[side].start,
				conflict->sides[side].end - conflict->sides[side].start);
		at = conflict->end;
	}
	bndl__put(&out, text + at);
	return bndl__buffer_keep(&out);
}

bndl_diagnostic *bndl__fail_conflict(bndl_report *report, const char *display_path,
				     const char *text, size_t offset)
{
	bndl_diagnostic *error = bndl__error(report, BNDL_INVALID, "conflict-markers", display_path,
					     "holds git's conflict markers");

	error->position = bndl__position_of(text, offset);
	error->hint = "finish the merge: keep one side and delete the markers";
	return error;
}

bool bndl__check_merged(bndl_report *report, const char *display_path, const char *text,
			size_t length)
{
	size_t offset;
	bool has_conflict = bndl__find_conflict(text, length, &offset);

	if (has_conflict)
		bndl__fail_conflict(report, display_path, text, offset);
	return !has_conflict;
}
