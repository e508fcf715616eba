#include "format/yaml/frontmatter.h"

#include "base/limits.h"
#include "base/str.h"
#include "format/yaml/repair.h"

#include <string.h>

enum { FENCE_LENGTH = 3, KEY_PEEK = 64 };

/* Past the line at `at` if it is three dashes and nothing but blanks, else NULL. */
static const char *past_fence(const char *at, const char *end)
{
	if (end - at < FENCE_LENGTH || memcmp(at, "---", FENCE_LENGTH) != 0)
		return NULL;
	for (at += FENCE_LENGTH; at < end; at++) {
		if (*at == '\n')
			return at + 1;
		if (!bndl__is_space(*at))
			return NULL;
	}
	return end;
}

static const char *find_dashes(const char *at, const char *end)
{
	for (; (at = memchr(at, '-', (size_t)(end - at))) && end - at >= FENCE_LENGTH; at++)
		if (at[1] == '-' && at[2] == '-')
			return at;
	return NULL;
}

static const char *find_fence(const char *at, const char *end)
{
	while (at && !past_fence(at, end)) {
		at = memchr(at, '\n', (size_t)(end - at));
		at = at ? at + 1 : NULL;
	}
	return at;
}

static void set_state(bndl__frontmatter *head, bndl__frontmatter_state state, const char *problem,
		      bndl__position position)
{
	head->state = state;
	head->problem = problem;
	head->position = position;
}

static void take_problem(bndl__frontmatter *head, bndl__frontmatter_state state,
			 const bndl__yaml_reader *reader)
{
	static const bndl__position top = { BNDL__FIRST_YAML_LINE, 1 };

	head->past_limit = reader->past_limit;
	if (reader->problem)
		set_state(head, state, reader->problem, reader->position);
	else
		set_state(head, state, "it is not a map of keys and values", top);
}

static void read_block(bndl__arena *arena, bndl__frontmatter *head, const char *block,
		       size_t length, bool lenient)
{
	bndl__yaml_reader reader = { .arena = arena, .lenient = lenient };
	const bndl__yaml *root = bndl__yaml_read(&reader, block, length, BNDL__FIRST_YAML_LINE);

	head->state = BNDL__FRONTMATTER_CLEAN;
	if (reader.problem)
		take_problem(head, BNDL__FRONTMATTER_REPAIRED, &reader);
	if (!root && !reader.past_limit && !memchr(block, '\0', length)) {
		reader = (bndl__yaml_reader){ .arena = arena, .lenient = lenient };
		root = lenient ? bndl__yaml_read_mended(&reader, block, length) :
				 bndl__yaml_read_requoted(&reader, block, length);
	}
	head->only_bare_globs = root && reader.has_bare_globs && !reader.has_other_faults;
	if (root && root->type == BNDL__YAML_MAP)
		head->root = *root;
	else if (!root || root->type != BNDL__YAML_NULL)
		take_problem(head, BNDL__FRONTMATTER_BROKEN, &reader);
}

/* A lone "---" above prose is a horizontal rule; above a key it is a block that was left open. */
static bool opens_with_key(const char *block, const char *end)
{
	char start[KEY_PEEK + 1] = { 0 };

	memcpy(start, block, end - block < KEY_PEEK ? (size_t)(end - block) : KEY_PEEK);
	return bndl__starts_with_yaml_key(start);
}

bndl__frontmatter bndl__frontmatter_read(bndl__arena *arena, const char *text, size_t length,
					 bndl__frontmatter_rules rules)
{
	static const bndl__position top = { 1, 1 };
	bool lenient = rules == BNDL__READ_LENIENTLY;
	size_t bom = bndl__bom_length(text, length);
	bndl__frontmatter head = { .root.type = BNDL__YAML_MAP,
				   .body_offset = bom,
				   .has_bom = bom };
	const char *end = text + length;
	const char *block = past_fence(text + bom, end);
	const char *dashes = block ? find_dashes(block, end) : NULL;
	const char *close = lenient ? find_fence(block, end) : dashes;

	if (!block || !close) {
		if (block && lenient && opens_with_key(block, end))
			set_state(&head, BNDL__FRONTMATTER_BROKEN, "no line of \"---\" closes it",
				  top);
		return head;
	}

	const char *body = past_fence(close, end);

	head.body_offset = (size_t)((body ? body : close + FENCE_LENGTH) - text);
	head.past_limit = (size_t)(close - block) > BNDL__MAX_FRONTMATTER_SIZE;
	if (head.past_limit)
		set_state(&head, BNDL__FRONTMATTER_BROKEN, "it is past the limit of 64 KiB", top);
	else
		read_block(arena, &head, block, (size_t)(close - block), lenient);
	if (head.state == BNDL__FRONTMATTER_CLEAN && dashes != close)
		set_state(&head, BNDL__FRONTMATTER_REPAIRED,
			  "it holds \"---\", which Claude Code takes for its end",
			  bndl__position_of(text, (size_t)(dashes - text)));
	return head;
}

size_t bndl__body_offset(const char *text, size_t length)
{
	const char *start = text + bndl__bom_length(text, length);
	const char *end = text + length;
	const char *close = find_fence(past_fence(start, end), end);

	return (size_t)((close ? past_fence(close, end) : start) - text);
}

const bndl__yaml *bndl__yaml_get(const bndl__yaml *map, const char *key)
{
	if (!map || map->type != BNDL__YAML_MAP)
		return NULL;
	BNDL__EACH (const bndl__yaml, member, &map->children)
		if (strcmp(member->key, key) == 0)
			return member;
	return NULL;
}

const char *bndl__yaml_text(const bndl__yaml *map, const char *key)
{
	const bndl__yaml *member = bndl__yaml_get(map, key);

	for (const char *at = member ? member->text : NULL; at && *at; at++)
		if (!bndl__is_space(*at))
			return member->text;
	return NULL;
}

bool bndl__yaml_is_true(const bndl__yaml *map, const char *key)
{
	static const char *const spellings[] = { "true", "yes", "on", "1" };
	const char *text = bndl__yaml_text(map, key);

	for (size_t i = 0; text && i < BNDL__COUNT(spellings); i++)
		if (bndl__equal_nocase(text, spellings[i]))
			return true;
	return false;
}
