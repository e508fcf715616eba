#include "format/pattern.h"

#include "base/path.h"
#include "base/str.h"
#include "base/utf8.h"

#include <string.h>

typedef struct ignore_rule {
	const char *glob;
	bool negated;
	bool folders_only;
	bool anchored; /* it is matched against the whole path, not the last name */
	/* In lower case, the bytes that a match must start and end with; 0 where any may do. They
	 * spare most paths most rules. */
	char first;
	char last;
} ignore_rule;

static bool ends_name(char byte)
{
	return !byte || byte == '/';
}

/* Takes one character; a malformed byte counts as one. */
static uint32_t take(const char **text)
{
	uint32_t character;
	size_t size = bndl__utf8_decode(*text, strnlen(*text, 4), &character);

	*text += size ? size : 1;
	return character;
}

static uint32_t take_literal(const char **glob)
{
	if (**glob == '\\' && !ends_name((*glob)[1]))
		++*glob;
	return take(glob);
}

static bool in_range(uint32_t character, uint32_t low, uint32_t high, bool any_case)
{
	bool letter = bndl__is_lower((int)character) || bndl__is_upper((int)character);
	uint32_t other = any_case && letter ? character ^ 0x20 : character;

	return (character >= low && character <= high) || (other >= low && other <= high);
}

/* Takes a class such as [:digit:] if one starts here, and says in *found if it has character. */
static bool take_class(const char **glob, uint32_t character, bool any_case, bool *found)
{
	static const char *const classes[][2] = {
		{ "[:alnum:]", "09AZaz" },   { "[:alpha:]", "AZaz" },
		{ "[:blank:]", "  \t\t" },   { "[:cntrl:]", "\x01\x1f\x7f\x7f" },
		{ "[:digit:]", "09" },       { "[:graph:]", "!~" },
		{ "[:lower:]", "az" },       { "[:print:]", " ~" },
		{ "[:punct:]", "!/:@[`{~" }, { "[:space:]", "  \t\r" },
		{ "[:upper:]", "AZ" },       { "[:xdigit:]", "09AFaf" },
	};

	for (size_t i = 0; **glob == '[' && i < BNDL__COUNT(classes); i++) {
		if (!bndl__starts_with(*glob, classes[i][0]))
			continue;
		for (const char *ends = classes[i][1]; *ends; ends += 2)
			*found |= in_range(character, (uint8_t)ends[0], (uint8_t)ends[1], any_case);
		*glob += strlen(classes[i][0]);
		return true;
	}
	return false;
}

/* at follows a "[". Returns what follows the set if it has character, else NULL. */
static const char *match_set(const char *at, uint32_t character, bool any_case)
{
	bool negated = *at == '!' || *at == '^';
	bool found = false;

	at += negated;
	for (const char *first = at; *at != ']' || at == first;) {
		if (ends_name(*at))
			return NULL;
		if (take_class(&at, character, any_case, &found))
			continue;

		uint32_t low = take_literal(&at);

		found |= in_range(character, low, low, any_case);
		if (*at == '-' && at[1] != ']' && !ends_name(at[1])) {
			at++;
			found |= in_range(character, low, take_literal(&at), any_case);
		}
	}
	return found != negated ? at + 1 : NULL;
}

/* What follows the glob's first element if that matches character, else NULL. */
static const char *match_element(const char *glob, uint32_t character, bool any_case)
{
	if (ends_name(*glob) || (*glob == '\\' && !glob[1]))
		return NULL;
	if (*glob == '?')
		return glob + 1;
	if (*glob == '[')
		return match_set(glob + 1, character, any_case);

	uint32_t literal = take_literal(&glob);

	return in_range(character, literal, literal, any_case) ? glob : NULL;
}

/* Only the latest star is ever widened: whatever an earlier one could take, it can take too. */
static bool match_name(const char *glob, const char *name, bool any_case)
{
	const char *after_star = NULL;
	const char *star_end = NULL;

	while (*glob == '*' || !ends_name(*name)) {
		if (*glob == '*') {
			after_star = ++glob;
			star_end = name;
		} else if (!(glob = match_element(glob, take(&name), any_case))) {
			if (!after_star)
				return false;
			take(&star_end);
			glob = after_star;
			name = star_end;
		}
	}
	return ends_name(*glob);
}

/* NULL after the last. */
static const char *next_name(const char *path)
{
	const char *slash = strchr(path, '/');

	return slash ? slash + 1 : NULL;
}

static bool is_double_star(const char *glob)
{
	size_t stars = strspn(glob, "*");

	return stars >= 2 && ends_name(glob[stars]);
}

/* The same method as match_name(), with names for characters and "**" for the star. */
bool bndl__glob_matches(const char *glob, const char *path, bool any_case)
{
	const char *after_stars = NULL;
	const char *stars_end = NULL;

	while (path) {
		if (glob && is_double_star(glob)) {
			after_stars = glob = next_name(glob);
			stars_end = path;
			if (!glob)
				return true;
		} else if (glob && match_name(glob, path, any_case)) {
			glob = next_name(glob);
			path = next_name(path);
		} else if (after_stars) {
			glob = after_stars;
			path = stars_end = next_name(stars_end);
		} else {
			return false;
		}
	}
	return !glob;
}

/* The length of a line without the spaces at its end, unless a backslash keeps them. */
static size_t significant_length(const char *line, size_t length)
{
	size_t end = 0;

	for (size_t i = 0; i < length; i++) {
		bool escapes = line[i] == '\\' && i + 1 < length;

		i += escapes;
		if (escapes || line[i] != ' ')
			end = i + 1;
	}
	return end;
}

static char literal_or_any(char byte)
{
	return (char)(strchr("*?[]\\/", byte) ? '\0' : bndl__to_lower(byte));
}

static void add_rule(bndl__arena *arena, bndl__list *rules, const char *line, size_t length)
{
	ignore_rule rule = { .negated = *line == '!' };
	const char *start = line + rule.negated;
	const char *end = line + length;

	rule.folders_only = end > start && end[-1] == '/';
	end -= rule.folders_only;
	rule.anchored = memchr(start, '/', (size_t)(end - start)) != NULL;
	start += rule.anchored && *start == '/';
	rule.glob = bndl__copy_bytes(arena, start, (size_t)(end - start));
	if (*rule.glob &&
	    bndl__utf8_valid_length(start, (size_t)(end - start)) == (size_t)(end - start)) {
		rule.first = literal_or_any(*start);
		rule.last = literal_or_any(end[-1]);
	}
	bndl__list_add(arena, rules, bndl__clone(arena, &rule, sizeof(rule)));
}

bndl__list bndl__ignore_parse(bndl__arena *arena, const char *text)
{
	bndl__list rules = { 0 };

	for (text = bndl__past_bom(text); *text;) {
		size_t line = strcspn(text, "\n");
		/* Any other CR is part of the rule, as in "Icon\r", a file that macOS makes. */
		size_t length = significant_length(text, line - (line && text[line - 1] == '\r'));

		if (length && *text != '#')
			add_rule(arena, &rules, text, length);
		text += line + (text[line] != '\0');
	}
	return rules;
}

bndl__ignoring bndl__ignoring_of(const bndl__list *rules, const char *path, bool is_folder,
				 bool any_case)
{
	const char *name = bndl__path_name(path);
	const char firsts[] = { bndl__to_lower(*name), bndl__to_lower(*path) };
	char last = bndl__to_lower(name[strlen(name) - (*name != '\0')]);

	for (size_t i = rules->count; i-- > 0;) {
		const ignore_rule *rule = rules->items[i];

		if ((rule->last && rule->last != last) ||
		    (rule->first && rule->first != firsts[rule->anchored]))
			continue;
		if ((is_folder || !rule->folders_only) &&
		    bndl__glob_matches(rule->glob, rule->anchored ? path : name, any_case))
			return rule->negated ? BNDL__TAKEN_BACK : BNDL__IGNORED;
	}
	return BNDL__UNMENTIONED;
}

bool bndl__is_ignored(const bndl__list *rules, const char *path, bool is_folder)
{
	return bndl__ignoring_of(rules, path, is_folder, true) == BNDL__IGNORED;
}
