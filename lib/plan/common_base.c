#include "plan/common_base.h"

#include "base/limits.h"
#include "format/lines.h"

/* The mixes grow exponentially with the hunks, so the search ends after this much work. */
#define MOST_HASHED_BYTES (32 * BNDL__MIB)
enum { COST_OF_A_TRY = 256 };

/* Lines that both texts have, followed by lines in which they differ. */
typedef struct hunk {
	bndl__lines same;
	bndl__lines sides[2];
	size_t choice; /* which mix of its sides is being tried */
} hunk;

static bndl__lines part_of(const bndl__lines *lines, size_t first, size_t end)
{
	return (bndl__lines){ lines->count ? lines->items + first : NULL, end - first };
}

static bndl__list hunks_of(bndl__arena *arena, const char *edited, const char *wanted)
{
	const bndl__lines from = bndl__split_lines(arena, edited);
	const bndl__lines to = bndl__split_lines(arena, wanted);
	const size_t *match = bndl__match_lines(arena, &from, &to);
	bndl__list hunks = { 0 };

	for (size_t i = 0, j = 0; match && (i < from.count || j < to.count);) {
		size_t start = i;

		for (; i < from.count && match[i] == j; i++)
			j++;

		size_t same_end = i;

		while (i < from.count && match[i] == BNDL__NO_LINE)
			i++;

		size_t next = i < from.count ? match[i] : to.count;
		const hunk found = { part_of(&from, start, same_end),
				     { part_of(&from, same_end, i), part_of(&to, j, next) } };

		bndl__list_add_copy(arena, &hunks, &found, sizeof(found));
		j = next;
	}
	return hunks;
}

static void put_lines(bndl__buffer *out, const bndl__lines *lines, size_t first, size_t end)
{
	for (size_t i = first; i < end; i++)
		bndl__put_bytes(out, lines->items[i].start, lines->items[i].size);
}

/* A hunk is one of its sides. With `splits`, for changes that touch, it is any start of one side
 * followed by any end of the other. */
static size_t choices_of(const hunk *each, bool splits)
{
	if (!each->sides[0].count && !each->sides[1].count)
		return 1;
	return splits ? 2 * (each->sides[0].count + 1) * (each->sides[1].count + 1) : 2;
}

static void put_choice(bndl__buffer *out, const hunk *each, bool splits)
{
	const bndl__lines *first = &each->sides[each->choice % 2];
	const bndl__lines *second = &each->sides[1 - each->choice % 2];
	size_t split = each->choice / 2;

	put_lines(out, &each->same, 0, each->same.count);
	put_lines(out, first, 0, splits ? split % (first->count + 1) : first->count);
	if (splits)
		put_lines(out, second, split / (first->count + 1), second->count);
}

/* Counts on like an odometer. False once it is back at the start. */
static bool next_mix(const bndl__list *hunks, bool splits)
{
	BNDL__EACH (hunk, each, hunks) {
		if (++each->choice < choices_of(each, splits))
			return true;
		each->choice = 0;
	}
	return false;
}

/* A receipt that was pulled has the wanted digest, which is not where the edit started. */
static bool is_base(const bndl_step *step, const bndl__buffer *text)
{
	const bndl__digest digest =
		bndl__is_entry(step) ?
			bndl__entry_digest(text->arena, step->entry.form, text->data) :
			bndl__version_of(text->data, text->length).digest;

	return bndl__is_as_recorded(step, &digest) &&
	       !bndl__digest_equal(&digest, &step->outcome.winner->version.digest);
}

static bool search(bndl__buffer *out, const bndl_step *step, const bndl__list *hunks, bool splits)
{
	size_t spent = 0;

	BNDL__EACH (hunk, each, hunks)
		each->choice = 0;
	do {
		bndl__buffer_resize(out, 0);
		BNDL__EACH (const hunk, each, hunks)
			put_choice(out, each, splits);
		if (is_base(step, out))
			return true;
		spent += out->length + COST_OF_A_TRY;
	} while (spent < MOST_HASHED_BYTES && next_mix(hunks, splits));
	return false;
}

bool bndl__find_common_base(bndl__buffer *out, const bndl_step *step, const char *edited,
			    const char *wanted)
{
	const bndl__list hunks = hunks_of(out->arena, edited, wanted);

	return search(out, step, &hunks, false) || search(out, step, &hunks, true);
}
