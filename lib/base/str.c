#include "base/str.h"

#include "base/buffer.h"
#include "base/utf8.h"

#include <string.h>

enum { LONGEST_COMPARED = 64 };

const char *bndl__copy(bndl__arena *arena, const char *string)
{
	return string ? bndl__copy_bytes(arena, string, strlen(string)) : NULL;
}

const char *bndl__copy_bytes(bndl__arena *arena, const char *data, size_t length)
{
	char *copy = length ? bndl__alloc_raw(arena, length + 1) : NULL;

	if (!copy)
		return "";
	copy[length] = '\0';
	return memcpy(copy, data, length);
}

const char *bndl__concat(bndl__arena *arena, const char *first, const char *second,
			 const char *third)
{
	char *whole = bndl__alloc_raw(arena, strlen(first) + strlen(second) + strlen(third) + 1);

	if (!whole)
		return "";
	stpcpy(stpcpy(stpcpy(whole, first), second), third);
	return whole;
}

const char *bndl__vformat(bndl__arena *arena, const char *format, va_list args)
{
	bndl__buffer text = bndl__buffer_new(arena);

	bndl__put_vformat(&text, format, args);
	return bndl__buffer_keep(&text);
}

const char *bndl__format(bndl__arena *arena, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	const char *text = bndl__vformat(arena, format, args);

	va_end(args);
	return text;
}

const char *bndl__lower(bndl__arena *arena, const char *string)
{
	size_t i = 0;

	while (string[i] && !bndl__is_upper(string[i]))
		i++;
	if (!string[i])
		return string;

	char *lower = bndl__clone(arena, string, strlen(string) + 1);

	for (; lower && lower[i]; i++)
		lower[i] = bndl__to_lower(lower[i]);
	return lower ? lower : "";
}

static const char *copy_trimmed(bndl__arena *arena, const char *start, size_t length)
{
	for (; length && bndl__is_space(*start); length--)
		start++;
	while (length && bndl__is_space(start[length - 1]))
		length--;
	return start[length] ? bndl__copy_bytes(arena, start, length) : start;
}

const char *bndl__trim(bndl__arena *arena, const char *string)
{
	return copy_trimmed(arena, string, strlen(string));
}

const char *bndl__slug(bndl__arena *arena, const char *string)
{
	char *slug = bndl__alloc(arena, strlen(string) + 1);
	size_t length = 0;

	for (size_t i = 0; slug && string[i]; i++) {
		if (!bndl__is_alnum(string[i]))
			continue;
		if (length && !bndl__is_alnum(string[i - 1]))
			slug[length++] = '-';
		slug[length++] = bndl__to_lower(string[i]);
	}
	return slug ? slug : "";
}

bndl__list bndl__split(bndl__arena *arena, const char *string, const char *separators)
{
	bndl__list pieces = { 0 };

	while (*string) {
		size_t length = strcspn(string, separators);
		const char *piece = copy_trimmed(arena, string, length);

		if (*piece)
			bndl__list_add(arena, &pieces, piece);
		string += length + (string[length] != '\0');
	}
	return pieces;
}

const char *bndl__join(bndl__arena *arena, const bndl__list *strings, const char *separator)
{
	bndl__buffer text = bndl__buffer_new(arena);

	BNDL__EACH (const char, string, strings) {
		bndl__put(&text, string_index ? separator : "");
		bndl__put(&text, string);
	}
	return bndl__buffer_keep(&text);
}

bool bndl__equal(const char *left, const char *right)
{
	return left == right || (left && right && strcmp(left, right) == 0);
}

bool bndl__equal_nocase(const char *left, const char *right)
{
	if (!left || !right)
		return left == right;
	for (; *left && bndl__to_lower(*left) == bndl__to_lower(*right); left++)
		right++;
	return *left == *right;
}

bool bndl__starts_with(const char *string, const char *prefix)
{
	return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool bndl__ends_with(const char *string, const char *suffix)
{
	size_t length = strlen(string);
	size_t tail = strlen(suffix);

	return length >= tail && strcmp(string + length - tail, suffix) == 0;
}

bool bndl__is_made_of(const char *string, const char *signs)
{
	while (*string && (bndl__is_alnum(*string) || strchr(signs, *string)))
		string++;
	return !*string;
}

bool bndl__holds_any(const char *string, const char *const *phrases)
{
	while (*phrases && !strstr(string, *phrases))
		phrases++;
	return *phrases;
}

bool bndl__has_control(const char *string)
{
	for (; *string; string++)
		if ((unsigned char)*string < ' ' || *string == '\x7f')
			return true;
	return false;
}

int bndl__index_of(const char *const *names, const char *name)
{
	for (int i = 0; names[i]; i++)
		if (bndl__equal(names[i], name))
			return i;
	return -1;
}

bndl__list bndl__list_of(bndl__arena *arena, const char *const *names)
{
	bndl__list list = { 0 };

	for (; names && *names; names++)
		bndl__list_add(arena, &list, *names);
	return list;
}

static size_t least(size_t a, size_t b)
{
	return a < b ? a : b;
}

const char *bndl__as_utf8(bndl__arena *arena, const char *string)
{
	size_t length = string ? strlen(string) : 0;

	if (!string || bndl__utf8_valid_length(string, length) == length)
		return string;

	bndl__buffer out = bndl__buffer_new(arena);

	for (size_t at = 0; at < length; at++) {
		size_t valid = bndl__utf8_valid_length(string + at, length - at);

		bndl__put_bytes(&out, string + at, valid);
		at += valid;
		if (at < length)
			bndl__put_format(&out, "\\x%02x", (unsigned char)string[at]);
	}
	return bndl__buffer_keep(&out);
}

/* Levenshtein distance, ignoring case. word is shorter than LONGEST_COMPARED. */
static size_t distance(const char *word, size_t length, const char *other)
{
	size_t row[LONGEST_COMPARED];

	for (size_t i = 0; i <= length; i++)
		row[i] = i;
	for (; *other; other++) {
		size_t diagonal = row[0]++;

		for (size_t i = 1; i <= length; i++) {
			bool differs = bndl__to_lower(word[i - 1]) != bndl__to_lower(*other);
			size_t cost = least(least(row[i], row[i - 1]) + 1, diagonal + differs);

			diagonal = row[i];
			row[i] = cost;
		}
	}
	return row[length];
}

const char *bndl__closest(const bndl__list *candidates, const char *word)
{
	size_t length = strlen(word);
	size_t too_far = length < 3 ? length : 3 + length / 8;
	const char *best = NULL;

	if (length >= LONGEST_COMPARED)
		return NULL;
	BNDL__EACH (const char, candidate, candidates) {
		size_t edits = distance(word, length, candidate);

		if (edits < too_far) {
			too_far = edits;
			best = candidate;
		}
	}
	return best;
}

const char *bndl__suggest(bndl__arena *arena, const bndl__list *candidates, const char *word,
			  const char *otherwise)
{
	const char *closest = bndl__closest(candidates, word);

	return closest ? bndl__concat(arena, "did you mean \"", closest, "\"?") : otherwise;
}

const char *bndl__choice_hint(bndl__arena *arena, const bndl__list *choices, const char *word)
{
	const char *hint = bndl__suggest(arena, choices, word, NULL);

	return hint ? hint :
		      bndl__concat(arena, "choose from ", bndl__join(arena, choices, ", "), "");
}
