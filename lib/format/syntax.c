#include "format/syntax.h"

#include "base/str.h"
#include "format/conflict.h"

#include <string.h>

bndl__cursor bndl__cursor_new(const char *text, size_t length)
{
	return (bndl__cursor){ .text = text,
			       .length = length,
			       .at = bndl__bom_length(text, length) };
}

bool bndl__take(bndl__cursor *cursor, const char *word)
{
	size_t length = 0;

	for (; word[length]; length++)
		if (bndl__peek(cursor, length) != (unsigned char)word[length])
			return false;
	cursor->at += length;
	return true;
}

size_t bndl__take_any(bndl__cursor *cursor, const char *set)
{
	size_t start = cursor->at;

	while (bndl__peek(cursor, 0) > 0 && strchr(set, bndl__peek(cursor, 0)))
		cursor->at++;
	return cursor->at - start;
}

bool bndl__take_line_end(bndl__cursor *cursor)
{
	return bndl__take_char(cursor, '\n') || bndl__take(cursor, "\r\n");
}

bool bndl__take_hex(bndl__cursor *cursor, size_t digits, uint32_t *value)
{
	*value = 0;
	for (size_t i = 0; i < digits; i++) {
		int digit = (unsigned char)bndl__to_lower((char)bndl__peek(cursor, i));

		if (!bndl__is_digit(digit) && (digit < 'a' || digit > 'f'))
			return false;
		*value = *value << 4 | (uint32_t)(digit < 'a' ? digit - '0' : digit - 'a' + 10);
	}
	cursor->at += digits;
	return true;
}

void bndl__put_character(bndl__buffer *out, uint32_t character)
{
	static const unsigned leads[] = { 0, 0xc0, 0xe0, 0xf0 };
	unsigned more = (unsigned)(!character || character >= 0x80) + (character >= 0x800) +
			(character >= 0x10000);

	bndl__put_char(out, (char)(leads[more] | character >> 6 * more));
	while (more--)
		bndl__put_char(out, (char)(0x80 | (character >> 6 * more & 0x3f)));
}

bool bndl__reject(bndl__cursor *cursor, const char *fault)
{
	if (!cursor->fault)
		cursor->fault = fault;
	return false;
}

bool bndl__may_nest(bndl__cursor *cursor, size_t depth)
{
	cursor->too_deep = depth >= BNDL__MAX_NESTING;
	return !cursor->too_deep || bndl__reject(cursor, "nested too deep");
}

void bndl__report_syntax(bndl_report *report, const char *display_path, const char *code,
			 const char *language, const bndl__cursor *cursor)
{
	bndl__cursor rest = *cursor;
	bndl_diagnostic *error;

	if (cursor->too_deep) {
		error = bndl__error(report, BNDL_LIMIT, "too-deep", display_path,
				    "nested deeper than the limit of %d levels", BNDL__MAX_NESTING);
		error->hint = "flatten the value";
	} else if (bndl__take(&rest, "<<<<<<<") || bndl__take(&rest, "=======") ||
		   bndl__take(&rest, ">>>>>>>")) {
		error = bndl__fail_conflict(report, display_path, cursor->text, cursor->at);
	} else {
		error = bndl__error(report, BNDL_INVALID, code, display_path, "not valid %s: %s",
				    language, cursor->fault);
		error->hint = cursor->hint ? cursor->hint : "correct the file at this place";
	}
	bndl__point_at(error, cursor->text, cursor->length, cursor->at);
}
