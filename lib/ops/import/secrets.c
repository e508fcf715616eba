#include "ops/import/secrets.h"

#include "base/buffer.h"
#include "base/str.h"
#include "format/json/span.h"

#include <string.h>

#define CREDENTIAL "what looks like a credential"

/* The fewest characters that count as a credential: after a word such as "token=", after a
 * well-known prefix, and alone. */
enum { SHORTEST_NAMED = 6, SHORTEST_PREFIXED = 16, SHORTEST_BARE = 32 };

static bool holds_values(const char *key)
{
	static const char *const keys[] = { "env", "environment", "headers", NULL };

	return bndl__index_of(keys, key) >= 0;
}

/* Whether a value says more than which variable to read. A word such as "Bearer" may precede it. */
static bool is_literal(const char *value)
{
	const char *variable = strchr(value, '$');
	const char *fallback = strstr(value, ":-");

	if (!variable)
		return *value;

	bool is_braced = variable[1] == '{';

	return (fallback && fallback[2] != '}') || (variable > value && variable[-1] != ' ') ||
	       (is_braced ? !bndl__ends_with(value, "}") : !bndl__is_made_of(variable + 1, "_"));
}

static size_t run_length(const char *text, const char *signs)
{
	size_t length = 0;

	while (bndl__is_alnum(text[length]) || (text[length] && strchr(signs, text[length])))
		length++;
	return length;
}

static bool has_digit(const char *text, size_t length)
{
	while (length && !bndl__is_digit(text[length - 1]))
		length--;
	return length > 0;
}

/* Whether a token with a well-known prefix starts at the word's start, or after a sign in it. */
static bool holds_known_token(const char *word, const char *end)
{
	static const char *const prefixes[] = { "sk-",         "sk_live_", "ghp_",  "gho_",
						"github_pat_", "glpat-",   "xoxb-", "xoxp-",
						"AKIA",        "AIza" };
	const char *past_digits = end;

	while (past_digits > word && !bndl__is_digit(past_digits[-1]))
		past_digits--;
	for (const char *at = word; at < past_digits; at += run_length(at, "") + 1) {
		for (size_t i = 0; i < BNDL__COUNT(prefixes); i++) {
			const char *rest =
				bndl__starts_with(at, prefixes[i]) ? at + strlen(prefixes[i]) : end;

			if (rest < past_digits && end - rest >= SHORTEST_PREFIXED)
				return true;
		}
	}
	return false;
}

/* Each prefix has one of these three bytes, so only the words that do are looked at. */
static bool has_known_token(const char *text)
{
	for (const char *end = text, *word; (word = strpbrk(end, "-_A")) != NULL;) {
		end = word + run_length(word, "_-");
		while (word > text && bndl__is_alnum(word[-1]))
			word--;
		if (end - word > SHORTEST_PREFIXED && holds_known_token(word, end))
			return true;
	}
	return strstr(text, "PRIVATE KEY-----");
}

/* As in "--api-key abc123" or "?token=abc123". The text is in lower case. */
static bool has_named_credential(const char *text)
{
	static const char *const words[] = { "key",    "token",  "secret", "password",
					     "passwd", "bearer", "auth",   "authorization" };

	for (size_t i = 0; i < BNDL__COUNT(words); i++) {
		for (const char *at = text; (at = strstr(at, words[i])); at++) {
			const char *rest = at + strlen(words[i]);
			size_t gap = strspn(rest, "=: \"'");

			if (gap && run_length(rest + gap, "_-+/.!@#%") >= SHORTEST_NAMED)
				return true;
		}
	}
	return false;
}

static bool has_password_in_url(const char *text)
{
	for (const char *at = text; (at = strstr(at, "://")); at++) {
		const char *user = at + strlen("://");
		size_t length = strcspn(user, "@/ ");

		if (user[length] == '@' && memchr(user, ':', length) && !memchr(user, '$', length))
			return true;
	}
	return false;
}

static bool has_opaque_word(const char *text)
{
	for (size_t length; *text; text += length ? length : 1) {
		length = run_length(text, "");
		if (length >= SHORTEST_BARE && has_digit(text, length))
			return true;
	}
	return false;
}

static const char *literal_in(bndl__arena *arena, const char *key, const char *name)
{
	return bndl__format(arena, "a literal value for %s in \"%s\"", name, key);
}

/* Looks for a literal value, and meanwhile puts all keys and strings into one line of words. */
static const char *search_json(bndl__buffer *words, bndl__json_span *span)
{
	bndl__arena *arena = words->arena;

	if (bndl__span_opener(span) == '"')
		bndl__put_format(words, "%s %s; ", span->key ? span->key : "",
				 bndl__span_string(arena, span));
	if (bndl__span_opener(span) == '"' && !span->key && words->length >= 2)
		bndl__buffer_resize(words, words->length - 2); /* an option goes with its value */
	BNDL__EACH (bndl__json_span, child, bndl__span_children(arena, span)) {
		if (holds_values(span->key) && child->key && bndl__span_opener(child) == '"' &&
		    is_literal(bndl__span_string(arena, child)))
			return literal_in(arena, span->key, child->key);

		const char *found = holds_values(span->key) ? NULL : search_json(words, child);

		if (found)
			return found;
	}
	bndl__put(words, bndl__span_opener(span) == '[' ? "; " : "");
	return NULL;
}

const char *bndl__secret_in_json(bndl__arena *arena, const char *json)
{
	bndl__json_span *root = bndl__json_scan_string(arena, json);
	bndl__buffer words = bndl__buffer_new(arena);
	const char *found = root ? search_json(&words, root) : NULL;

	if (!found &&
	    (has_known_token(json) || has_password_in_url(words.data) ||
	     has_opaque_word(words.data) || has_named_credential(bndl__lower(arena, words.data))))
		found = CREDENTIAL;
	bndl__buffer_free(&words);
	return found;
}

const char *bndl__secret_in_yaml(bndl__arena *arena, const bndl__yaml *value)
{
	BNDL__EACH (const bndl__yaml, child, &value->children) {
		if (holds_values(value->key) && child->key && child->text &&
		    is_literal(child->text))
			return literal_in(arena, value->key, child->key);

		const char *found = bndl__secret_in_yaml(arena, child);

		if (found)
			return found;
	}
	return NULL;
}

const char *bndl__secret_in_file(const char *name, const char *text)
{
	if (bndl__equal(name, ".env") ||
	    (bndl__starts_with(name, ".env.") && !bndl__ends_with(name, ".example")))
		return "the values of variables";
	return has_known_token(text) ? CREDENTIAL : NULL;
}
