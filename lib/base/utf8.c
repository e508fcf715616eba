#include "base/utf8.h"

#include <stdbool.h>
#include <string.h>

static bool continues(char byte)
{
	return ((unsigned char)byte & 0xc0) == 0x80;
}

size_t bndl__utf8_decode(const char *text, size_t length, uint32_t *character)
{
	static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	unsigned char lead = (unsigned char)*text;
	size_t size = 2 + (size_t)(lead >= 0xe0) + (size_t)(lead >= 0xf0);

	*character = lead;
	if (lead < 0x80)
		return 1;
	if (lead < 0xc0 || lead > 0xf4 || size > length)
		return 0;

	uint32_t value = lead & (0x7fU >> size);

	for (size_t i = 1; i < size; i++) {
		if (!continues(text[i]))
			return 0;
		value = value << 6 | ((unsigned char)text[i] & 0x3fU);
	}
	*character = value;
	return value < smallest[size] || value > 0x10ffff || (value >> 11) == 0x1b ? 0 : size;
}

/* Steps over ASCII, 32 bytes at a time. */
static size_t skip_ascii(const char *text, size_t at, size_t length)
{
	for (uint64_t words[4]; length - at >= sizeof(words); at += sizeof(words)) {
		memcpy(words, text + at, sizeof(words));
		if ((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080U)
			break;
	}
	while (at < length && (unsigned char)text[at] < 0x80)
		at++;
	return at;
}

size_t bndl__utf8_valid_length(const char *text, size_t length)
{
	size_t at = 0;
	uint32_t character;

	for (size_t size = 1; size && (at = skip_ascii(text, at, length)) < length; at += size)
		size = bndl__utf8_decode(text + at, length - at, &character);
	return at;
}

size_t bndl__bom_length(const char *text, size_t length)
{
	return length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

const char *bndl__past_bom(const char *string)
{
	return string + bndl__bom_length(string, strnlen(string, 3));
}

static size_t units_of(char byte)
{
	return (size_t)!continues(byte) + (size_t)((unsigned char)byte >= 0xf0);
}

size_t bndl__utf16_length(const char *string)
{
	size_t units = 0;

	for (; *string; string++)
		units += units_of(*string);
	return units;
}

size_t bndl__utf16_prefix(const char *string, size_t units)
{
	size_t at = 0;

	for (; string[at] && units_of(string[at]) <= units; at++)
		units -= units_of(string[at]);
	return at;
}

bndl__position bndl__position_of(const char *text, size_t offset)
{
	bndl__position position = { 1, 1 };
	size_t at = bndl__bom_length(text, offset);

	for (const char *end; at < offset && (end = memchr(text + at, '\n', offset - at));
	     position.line++)
		at = (size_t)(end - text) + 1;
	for (; at < offset; at++)
		position.column += !continues(text[at]);
	return position;
}

bool bndl__is_js_space(uint32_t character)
{
	static const uint32_t ranges[][2] = { { 0x09, 0x0d },     { 0x20, 0x20 },
					      { 0xa0, 0xa0 },     { 0x1680, 0x1680 },
					      { 0x2000, 0x200a }, { 0x2028, 0x2029 },
					      { 0x202f, 0x202f }, { 0x205f, 0x205f },
					      { 0x3000, 0x3000 }, { 0xfeff, 0xfeff } };

	for (size_t i = 0; i < sizeof(ranges) / sizeof(*ranges); i++)
		if (character >= ranges[i][0] && character <= ranges[i][1])
			return true;
	return false;
}

bndl__range bndl__range_from(bndl__line_cursor *cursor, const char *text, size_t length,
			     bndl__position position)
{
	if (!cursor->line || position.line < cursor->line)
		*cursor = (bndl__line_cursor){ 1, bndl__bom_length(text, length) };

	size_t start = cursor->start;
	const char *feed = memchr(text + start, '\n', length - start);

	for (; cursor->line < position.line && start < length; cursor->line++) {
		start = feed ? (size_t)(feed - text) + 1 : length;
		feed = memchr(text + start, '\n', length - start);
	}
	cursor->start = start;

	size_t end = feed ? (size_t)(feed - text) : length;

	end -= end > start && text[end - 1] == '\r';
	for (size_t column = 1; column < position.column && start < end;)
		column += ++start == end || !continues(text[start]);
	return (bndl__range){ start, end, true };
}

bndl__range bndl__range_at(const char *text, size_t length, bndl__position position)
{
	return bndl__range_from(&(bndl__line_cursor){ 0 }, text, length, position);
}
