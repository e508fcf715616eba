/* Strings. What makes one returns "" when memory runs out, never NULL. Nothing here reads the
 * host's locale: letters and digits are ASCII's.
 */
#ifndef BNDL_BASE_STR_H
#define BNDL_BASE_STR_H

#include "base/list.h"

#include <stdarg.h>

static inline bool bndl__is_digit(int c)
{
	return c >= '0' && c <= '9';
}

static inline bool bndl__is_lower(int c)
{
	return c >= 'a' && c <= 'z';
}

static inline bool bndl__is_upper(int c)
{
	return c >= 'A' && c <= 'Z';
}

static inline bool bndl__is_alnum(int c)
{
	return bndl__is_digit(c) || bndl__is_lower(c) || bndl__is_upper(c);
}

static inline bool bndl__is_space(int c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline char bndl__to_lower(char c)
{
	return (char)(bndl__is_upper(c) ? c - 'A' + 'a' : c);
}

/* Passes NULL through. */
const char *bndl__copy(bndl__arena *arena, const char *string);
const char *bndl__copy_bytes(bndl__arena *arena, const char *data, size_t length);
const char *bndl__concat(bndl__arena *arena, const char *first, const char *second,
			 const char *third);
const char *bndl__format(bndl__arena *arena, const char *format, ...) BNDL__PRINTF(2, 3);
const char *bndl__vformat(bndl__arena *arena, const char *format, va_list args) BNDL__PRINTF(2, 0);
/* The string itself when there is nothing to change. */
const char *bndl__lower(bndl__arena *arena, const char *string);
const char *bndl__trim(bndl__arena *arena, const char *string);
/* Lower case, each run outside [a-z0-9] as one hyphen, and none at the ends. May be empty. */
const char *bndl__slug(bndl__arena *arena, const char *string);

/* The trimmed, non-empty pieces between any of the separators. */
bndl__list bndl__split(bndl__arena *arena, const char *string, const char *separators);
const char *bndl__join(bndl__arena *arena, const bndl__list *strings, const char *separator);

/* NULL equals only NULL. */
bool bndl__equal(const char *left, const char *right);
bool bndl__equal_nocase(const char *left, const char *right);
bool bndl__starts_with(const char *string, const char *prefix);
bool bndl__ends_with(const char *string, const char *suffix);
bool bndl__has_control(const char *string);
/* Whether one of the phrases, which end with NULL, occurs in it. */
bool bndl__holds_any(const char *string, const char *const *phrases);
/* Whether it has nothing but letters, digits and those signs. It may be empty. */
bool bndl__is_made_of(const char *string, const char *signs);

/* names ends with NULL. The index is -1 if name is not among them. */
int bndl__index_of(const char *const *names, const char *name);
/* Those names as a list. */
bndl__list bndl__list_of(bndl__arena *arena, const char *const *names);
/* The string itself if it is UTF-8 or NULL; else a copy with each stray byte spelled as \xNN. */
const char *bndl__as_utf8(bndl__arena *arena, const char *string);

/* For a "did you mean": the candidate that word is most likely a slip for, or NULL. */
const char *bndl__closest(const bndl__list *candidates, const char *word);
/* The hint that asks whether the closest was meant, or else otherwise. */
const char *bndl__suggest(bndl__arena *arena, const bndl__list *candidates, const char *word,
			  const char *otherwise);
/* A hint for a word that is none of the choices: the one that comes close, or else all of them. */
const char *bndl__choice_hint(bndl__arena *arena, const bndl__list *choices, const char *word);

#endif
