/* Writes YAML that means the same to readers of versions 1.1 and 1.2. */
#include "base/str.h"
#include "format/yaml/frontmatter.h"

#include <inttypes.h>
#include <string.h>

/* Readers look for a key's colon only so far. */
enum { MAX_IMPLICIT_KEY = 1024, LONGEST_ESCAPE = 6, MAX_OCTAL_DIGITS = 21 };

#define DIGITS "0123456789"

/* Whether text is a string to every reader when it stands without quotes. */
static bool is_safe_word(const char *text)
{
	static const char *const keywords[] = { "y",   "n",    "yes",   "no",  "on",
						"off", "true", "false", "null" };

	if (!bndl__is_alnum(*text) || bndl__is_digit(*text) || strstr(text, "---"))
		return false;
	for (const char *at = text; *at; at++)
		if (!bndl__is_alnum(*at) && *at != '-' && *at != '_')
			return false;
	for (size_t i = 0; i < BNDL__COUNT(keywords); i++)
		if (bndl__equal_nocase(text, keywords[i]))
			return false;
	/* Some 1.1 readers take "e5" for a number. */
	return bndl__to_lower(*text) != 'e' || text[1 + strspn(text + 1, DIGITS "-")];
}

/* Control characters, what YAML 1.1 counts as line breaks, and what it forbids. */
static bool needs_escape(uint32_t character)
{
	return character < ' ' || (character >= 0x7f && character <= 0x9f) || character == 0x2028 ||
	       character == 0x2029 || character == 0xfeff || character == 0xfffe ||
	       character == 0xffff;
}

/* How many leading bytes stand in double quotes as they are, whatever is around them. */
static size_t ordinary_length(const char *text)
{
	const char *at = text;

	while (*at >= ' ' && *at < '\x7f' && *at != '"' && *at != '\\' && *at != '-')
		at++;
	return (size_t)(at - text);
}

/* Whether double quotes are all that would need an escape. Prettier then wants single quotes. */
static bool suits_single_quotes(const char *text, size_t length)
{
	if (!strchr(text, '"') || strchr(text, '\\') || strstr(text, "---"))
		return false;
	for (size_t at = 0, size; at < length; at += size) {
		uint32_t character = 0;

		size = bndl__utf8_decode(text + at, length - at, &character);
		if (!size || needs_escape(character))
			return false;
	}
	return true;
}

static void put_single_quoted(bndl__buffer *out, const char *text)
{
	bndl__put_char(out, '\'');
	for (; *text; text++)
		bndl__put_bytes(out, *text == '\'' ? "''" : text, *text == '\'' ? 2 : 1);
	bndl__put_char(out, '\'');
}

static void put_text(bndl__buffer *out, const char *text)
{
	size_t length = strlen(text);
	size_t dashes = 0;

	if (is_safe_word(text)) {
		bndl__put(out, text);
		return;
	}
	if (suits_single_quotes(text, length)) {
		put_single_quoted(out, text);
		return;
	}
	bndl__put_char(out, '"');
	for (size_t at = 0, size; at < length; at += size ? size : 1) {
		uint32_t character = 0;

		size = ordinary_length(text + at);
		if (size) {
			bndl__put_bytes(out, text + at, size);
			dashes = 0;
			continue;
		}
		size = bndl__utf8_decode(text + at, length - at, &character);
		dashes = text[at] == '-' ? dashes + 1 : 0;
		if (!size)
			bndl__put(out, "\\ufffd");
		else if (character == '\n')
			bndl__put(out, "\\n");
		else if (character == '"' || character == '\\')
			bndl__put_format(out, "\\%c", text[at]);
		else if (needs_escape(character) || (dashes && dashes % 3 == 0))
			bndl__put_format(out, "\\u%04" PRIx32, character);
		else
			bndl__put_bytes(out, text + at, size);
	}
	bndl__put_char(out, '"');
}

/* YAML 1.1 reads a leading zero as octal, and wants a point and a sign with an exponent. */
static void put_decimal(bndl__buffer *out, const char *text)
{
	if (*text == '-' || *text == '+')
		bndl__put_char(out, *text++);
	text += strspn(text, "0");
	if (!bndl__is_digit(*text))
		bndl__put_char(out, '0');

	size_t mantissa = strcspn(text, "eE");

	bndl__put_bytes(out, text, mantissa);
	if (text[mantissa])
		bndl__put_format(out, "%se%s%s", strchr(text, '.') ? "" : ".0",
				 bndl__is_digit(text[mantissa + 1]) ? "+" : "",
				 text + mantissa + 1);
}

static void put_number(bndl__buffer *out, const char *text)
{
	bool octal = bndl__starts_with(text, "0o");

	if (octal && strlen(text + 2) <= MAX_OCTAL_DIGITS)
		bndl__put_format(out, "%" PRIuMAX, strtoumax(text + 2, NULL, 8));
	else if (octal)
		put_text(out, text);
	else if (strpbrk(text, "xnN")) /* hexadecimal, .inf and .nan */
		bndl__put(out, text);
	else
		put_decimal(out, text);
}

static void put_leaf(bndl__buffer *out, const bndl__yaml *value)
{
	if (value->type == BNDL__YAML_STRING)
		put_text(out, value->text);
	else if (value->type == BNDL__YAML_NUMBER)
		put_number(out, value->text);
	else if (value->type == BNDL__YAML_BOOLEAN)
		bndl__put(out, bndl__to_lower(*value->text) == 't' ? "true" : "false");
	else if (value->type == BNDL__YAML_NULL)
		bndl__put(out, "null");
	else
		bndl__put(out, value->type == BNDL__YAML_LIST ? "[]" : "{}");
	bndl__put_char(out, '\n');
}

static void put_key(bndl__buffer *out, const char *key, int indent)
{
	bool is_long = strlen(key) + 1 >= MAX_IMPLICIT_KEY / LONGEST_ESCAPE;

	if (is_long)
		bndl__put(out, "? ");
	put_text(out, key);
	if (is_long)
		bndl__put_format(out, "\n%*s", indent, "");
	bndl__put_char(out, ':');
}

/* Puts a member, or without a key an item, whose line is indented already. */
static void put_entry(bndl__buffer *out, const char *key, const bndl__yaml *value, int indent)
{
	if (key)
		put_key(out, key, indent);
	else
		bndl__put_char(out, '-');
	bndl__put_char(out, key && value->children.count ? '\n' : ' ');
	if (!value->children.count)
		put_leaf(out, value);
	BNDL__EACH (const bndl__yaml, child, &value->children) {
		if (key || child_index)
			bndl__put_format(out, "%*s", indent + 2, "");
		put_entry(out, value->type == BNDL__YAML_MAP ? child->key : NULL, child,
			  indent + 2);
	}
}

void bndl__put_yaml_member(bndl__buffer *out, const bndl__yaml *member)
{
	if (member)
		put_entry(out, member->key, member, 0);
}

void bndl__put_yaml_string(bndl__buffer *out, const char *key, const char *value)
{
	if (value)
		put_entry(out, key, &(bndl__yaml){ .type = BNDL__YAML_STRING, .text = value }, 0);
}

void bndl__put_yaml_strings(bndl__buffer *out, const char *key, const bndl__list *values)
{
	if (!values)
		return;
	put_key(out, key, 0);
	bndl__put(out, values->count ? "\n" : " []\n");
	BNDL__EACH (const char, value, values) {
		bndl__put(out, "  ");
		bndl__put_yaml_string(out, NULL, value);
	}
}
