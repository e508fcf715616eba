/* Ranking the artifacts in effect by the words of a phrase. */
#include "base/str.h"
#include "ops/arguments.h"
#include "ops/lookup.h"

#include <string.h>

enum { MOST_WORDS = 32, SHORTEST_STEM = 3, LONGEST_ENDING = 3 };
/* The score of a word, by the field that it is found in. A whole word counts twice. */
enum { IN_KIND = 1, IN_BUNDLE = 2, IN_DESCRIPTION = 3, IN_NAME = 8, AS_NAME = 1000 };

typedef struct word {
	const char *start;
	size_t length;
} word;

typedef struct query {
	word words[MOST_WORDS];
	size_t count;
	const char *slug;
} query;

/* The best score so far for each word of the query. */
typedef struct word_scores {
	unsigned of[MOST_WORDS];
} word_scores;

typedef struct match {
	const bndl_artifact *artifact;
	size_t order;
	size_t words;
	unsigned score;
} match;

/* All that is not ASCII counts as a letter. */
static bool is_letter(char byte)
{
	return bndl__is_alnum(byte) || (unsigned char)byte >= 0x80;
}

/* Moves on to the word after this one. False if there is none. */
static bool advance(word *at)
{
	for (at->start += at->length; *at->start && !is_letter(*at->start);)
		at->start++;
	for (at->length = 0; is_letter(at->start[at->length]);)
		at->length++;
	return at->length > 0;
}

/* 2 for the same word; 1 if found starts with it, or is it without an ending such as "s". */
static unsigned similarity(const word *sought, const word *found)
{
	size_t shared = sought->length < found->length ? sought->length : found->length;

	for (size_t i = 0; i < shared; i++)
		if (bndl__to_lower(sought->start[i]) != bndl__to_lower(found->start[i]))
			return 0;
	if (sought->length == found->length)
		return 2;
	if (shared == sought->length)
		return shared >= SHORTEST_STEM;
	return shared > SHORTEST_STEM && sought->length - shared <= LONGEST_ENDING;
}

static void score_text(word_scores *best, const query *asked, const char *text, unsigned weight)
{
	for (word found = { text }; text && advance(&found);) {
		for (size_t i = 0; i < asked->count; i++) {
			unsigned value = weight * similarity(&asked->words[i], &found);

			best->of[i] = value > best->of[i] ? value : best->of[i];
		}
	}
}

static word_scores score_bundle(const query *asked, const bndl_bundle *bundle)
{
	word_scores best = { { 0 } };

	score_text(&best, asked, bundle->identity.id, IN_BUNDLE);
	score_text(&best, asked, bundle->identity.name, IN_BUNDLE);
	BNDL__EACH (const char, keyword, &bundle->identity.keywords)
		score_text(&best, asked, keyword, IN_BUNDLE);
	return best;
}

static match match_of(const query *asked, const bndl_artifact *artifact, word_scores best)
{
	match found = { artifact };

	score_text(&best, asked, artifact->name, IN_NAME);
	score_text(&best, asked, artifact->id, IN_NAME);
	score_text(&best, asked, artifact->description, IN_DESCRIPTION);
	score_text(&best, asked, bndl_kind_name(artifact->kind), IN_KIND);
	for (size_t i = 0; i < asked->count; i++) {
		found.words += best.of[i] > 0;
		found.score += best.of[i];
	}
	found.score += bndl__equal_nocase(artifact->name, asked->slug) ? AS_NAME : 0;
	return found;
}

static int best_first(const void *left, const void *right)
{
	const match *a = BNDL__ITEM(left);
	const match *b = BNDL__ITEM(right);

	if (a->score != b->score)
		return a->score > b->score ? -1 : 1;
	return (a->order > b->order) - (a->order < b->order);
}

/* Adds the artifacts that have the most words of the query, best first. Of several with one kind
 * and name, only the one that show gives counts: `named` has those so far, by kind. A disabled
 * artifact always counts. */
static void rank(bndl_matches *matches, const query *asked, const bndl__list *artifacts,
		 bndl__map *named)
{
	bndl__arena *arena = &matches->report.arena;
	const bndl_bundle *bundle = NULL;
	word_scores inherited = { { 0 } };
	bndl__list best = { 0 };
	size_t most = 1;

	BNDL__EACH (const bndl_artifact, artifact, artifacts) {
		if (!bndl__is_disabled(&matches->choices, artifact) &&
		    bndl__map_claim(arena, &named[artifact->kind], artifact->name, artifact))
			continue;
		if (artifact->bundle != bundle)
			inherited = score_bundle(asked, artifact->bundle);
		bundle = artifact->bundle;

		match found = match_of(asked, artifact, inherited);

		found.order = artifact_index;
		if (found.words > most) {
			most = found.words;
			best.count = 0;
		}
		if (found.words == most)
			bndl__list_add(arena, &best, bndl__clone(arena, &found, sizeof(found)));
	}
	bndl__list_sort(&best, best_first);
	BNDL__EACH (const match, found, &best)
		bndl__list_add(arena, &matches->artifacts, found->artifact);
}

static bool read_query(query *asked, bndl_report *report, const char *phrase)
{
	for (word next = { phrase }; phrase && advance(&next);) {
		if (asked->count == MOST_WORDS) {
			bndl__error(report, BNDL_LIMIT, "phrase-too-long", NULL,
				    "the phrase is past the limit of %d words", MOST_WORDS)
				->hint = "keep the words that matter";
			return false;
		}
		asked->words[asked->count++] = next;
	}
	asked->slug = asked->count ? bndl__slug(&report->arena, phrase) : NULL;
	return bndl__require(report, asked->slug, "a word to search for");
}

static void search(bndl_matches *matches, const bndl_context *context, const query *asked,
		   size_t limit)
{
	bndl__lookup found;
	bndl__map named[BNDL__KIND_COUNT] = { { 0 } };
	bndl__list local = { 0 };
	bndl__list upstream = { 0 };

	bndl__look_up(&found, &matches->report, context);
	matches->choices = found.choices;
	for (size_t tier = 0; tier < BNDL__TIERS; tier++)
		BNDL__FOR (artifact, &found.tiers[tier])
			bndl__list_add(&matches->report.arena,
				       bndl__is_upstream(artifact->owner) ? &upstream : &local,
				       artifact);
	rank(matches, asked, &local, named);
	rank(matches, asked, &upstream, named);
	if (bndl__halted(&matches->report))
		matches->artifacts.count = 0;
	matches->total = matches->artifacts.count;
	if (limit && limit < matches->total)
		matches->artifacts.count = limit;
}

void bndl__search(bndl_matches *matches, const bndl_context *context,
		  const bndl_search_options *options)
{
	query asked = { .count = 0 };

	if (read_query(&asked, &matches->report, options->phrase))
		search(matches, context, &asked, options->limit);
}
