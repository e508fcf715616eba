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

static bool is_ascii_word(const char *text)
{
	uint64_t word;

	memcpy(&word, text, sizeof(word));
	return !(word & 0x8080808080808080U);
}

size_t bndl__utf8_valid_length(const char *text, size_t length)
{
	size_t at = 0;

	for (size_t size = 1; size && at < length; at += size) {
		uint32_t character;

		if (length - at >= sizeof(uint64_t) && is_ascii_word(text + at))
			size = sizeof(uint64_t);
		else
			size = bndl__utf8_decode(text + at, length - at, &character);
	}
	return at;
}

size_t bndl__bom_length(const char *text, size_t length)
{
	return length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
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

	for (size_t i = bndl__bom_length(text, offset); i < offset; i++) {
		if (text[i] == '\n')
			position = (bndl__position){ position.line + 1, 1 };
		else if (!continues(text[i]))
			position.column++;
	}
	return position;
}
