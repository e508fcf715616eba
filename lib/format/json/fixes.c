#include "format/json/fixes.h"

#include "base/str.h"
#include "format/json/edit.h"
#include "format/json/span.h"
#include "format/json/writer.h"

#include <string.h>

enum { SHORTEST_TOLD_APART = 4, LONGEST_RETYPED = 4096 };

static bool differs_in_style(const char *word, const char *other)
{
	for (;; word++, other++) {
		word += strspn(word, "-_");
		other += strspn(other, "-_");
		if (!*word || bndl__to_lower(*word) != bndl__to_lower(*other))
			return !*word && !*other;
	}
}

/* Whether a letter is missing, added, wrong, or swapped with the next. */
static bool differs_by_a_keystroke(const char *word, const char *other)
{
	for (; *word && *word == *other; other++)
		word++;
	if (!*word || !*other)
		return strlen(word) + strlen(other) == 1;
	return bndl__equal(word + 1, other) || bndl__equal(word, other + 1) ||
	       bndl__equal(word + 1, other + 1) ||
	       (word[0] == other[1] && word[1] == other[0] && bndl__equal(word + 2, other + 2));
}

const char *bndl__slip_for(const bndl__list *candidates, const char *word)
{
	const char *meant = NULL;

	BNDL__EACH (const char, candidate, candidates) {
		if (!differs_in_style(word, candidate) &&
		    (strlen(candidate) < SHORTEST_TOLD_APART ||
		     !differs_by_a_keystroke(word, candidate)))
			continue;
		if (meant)
			return NULL;
		meant = candidate;
	}
	return meant;
}

void bndl__fix_with_string(bndl__json_file *file, bndl_diagnostic *finding, const char *string)
{
	bndl__buffer literal = bndl__buffer_new(&file->report->arena);

	if (string && finding->range.is_exact) {
		bndl__put_json_string(&literal, string, strlen(string));
		finding->fix = (bndl__fix){ finding->range.start, finding->range.end,
					    bndl__buffer_keep(&literal) };
	}
}

static bool suits(bndl__json_file *file, const bndl__json_path *at, json_t *value,
		  const bndl__shape *shape)
{
	bndl__list *diagnostics = &file->report->diagnostics;
	size_t mark = diagnostics->count;

	/* A fix for what is found now would never be seen, and could nest without end. */
	if (file->is_on_trial)
		return false;
	file->is_on_trial = true;
	bndl__check_shape(file, at, value, shape);
	file->is_on_trial = false;

	bool is_clean = diagnostics->count == mark;

	diagnostics->count = mark;
	return is_clean;
}

void bndl__fix_key(bndl__json_file *file, bndl_diagnostic *finding, const bndl__json_path *at,
		   json_t *object, const bndl__member *meant)
{
	/* A value that may be anything is judged elsewhere, so nothing tells here that it suits. */
	if (meant->shape && meant->shape != &bndl__any_shape &&
	    !json_object_get(object, meant->key) &&
	    suits(file, BNDL__MEMBER(at->parent, meant->key), json_object_get(object, at->key),
		  meant->shape))
		bndl__fix_with_string(file, finding, meant->key);
}

/* The text of the value in the type that is wanted, or NULL. */
static const char *retyped(bndl__arena *arena, const char *written, const json_t *value,
			   bndl__shape_type type)
{
	if (json_is_number(value) && type == BNDL__STRING)
		return bndl__concat(arena, "\"", written, "\"");
	if (!json_is_string(value) || type == BNDL__OBJECT)
		return NULL;
	if (type != BNDL__ARRAY)
		return bndl__copy_bytes(arena, written + 1, strlen(written) - 2);
	/* Text with a comma or a space in it may be meant as several items. */
	return strpbrk(written, ", ") ? NULL : bndl__concat(arena, "[", written, "]");
}

void bndl__fix_type(bndl__json_file *file, bndl_diagnostic *finding, const bndl__json_path *at,
		    const json_t *value, const bndl__shape *shape)
{
	bndl__arena *arena = &file->report->arena;
	const bndl__range range = finding->range;

	if (!range.is_exact || range.end - range.start > LONGEST_RETYPED ||
	    !(json_is_string(value) || json_is_number(value)))
		return;

	const char *written =
		bndl__copy_bytes(arena, file->text.data + range.start, range.end - range.start);
	const char *text = arena->failed ? NULL : retyped(arena, written, value, shape->type);
	json_t *meant = text ? bndl__json_from_text(arena, text) : NULL;

	if (meant && suits(file, at, meant, shape))
		finding->fix = (bndl__fix){ range.start, range.end, text };
	json_decref(meant);
}

void bndl__fix_syntax(bndl__json_file *file, bndl_diagnostic *finding)
{
	size_t at = finding->range.start;
	char *text = file->text.data;
	size_t next = at + 1;

	if (at >= file->text.length || text[at] != ',')
		return;
	next += strspn(text + next, " \t\r\n");
	if (text[next] != '}' && text[next] != ']')
		return;

	bndl__cursor cursor = bndl__cursor_new(text, file->text.length);

	text[at] = ' ';
	if (bndl__json_check(&cursor))
		finding->fix = (bndl__fix){ at, at + 1, "" };
	text[at] = ',';
}
