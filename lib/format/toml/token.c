#include "base/str.h"
#include "format/toml/scan.h"
#include "format/toml/toml.h"

#include <string.h>

#define DIGITS "0123456789"

static bool is_control(int byte)
{
	return (byte < ' ' && byte != '\t') || byte == 0x7f;
}

bool bndl__toml_take_comment(bndl__cursor *cursor)
{
	if (!bndl__take_char(cursor, '#'))
		return true;
	while (!is_control(bndl__peek(cursor, 0)))
		cursor->at++;

	bndl__cursor rest = *cursor;

	return rest.at == rest.length || bndl__take_line_end(&rest) ||
	       bndl__reject(cursor, "a comment holds a control character");
}

static bool take_escape(bndl__cursor *cursor, bndl__buffer *key, bool multiline)
{
	static const char letters[] = "btnfre\"\\xuU";
	static const char meanings[] = "\b\t\n\f\r\033\"\\\2\4\10"; /* the last count hex digits */
	bndl__cursor rest = *cursor;
	int letter = bndl__peek(cursor, 1);
	const char *known = letter > 0 ? strchr(letters, letter) : NULL;
	uint32_t character = known ? (unsigned char)meanings[known - letters] : 0;
	bool good = known;

	rest.at += known ? 2 : 1;
	if (!known) {
		bndl__take_any(&rest, " \t");
		good = multiline && bndl__take_line_end(&rest);
	} else if (strchr("xuU", letter)) {
		good = bndl__take_hex(&rest, character, &character) && character <= 0x10ffff &&
		       character >> 11 != 0x1b;
	}
	if (!good) {
		cursor->hint = "write a backslash as \\\\, or use single quotes";
		return bndl__reject(cursor, "unknown escape in a string");
	}
	if (key)
		bndl__put_character(key, character);
	cursor->at = rest.at;
	return true;
}

bool bndl__toml_take_string(bndl__cursor *cursor, bndl__buffer *key)
{
	bool basic = bndl__peek(cursor, 0) == '"';
	const char *triple = basic ? "\"\"\"" : "'''";
	size_t start = cursor->at;
	bool multiline = !key && bndl__take(cursor, triple);
	const char *closer = multiline ? triple : triple + 2;

	cursor->at += !multiline;
	while (!bndl__take(cursor, closer)) {
		int byte = bndl__peek(cursor, 0);

		if (basic && byte == '\\') {
			if (!take_escape(cursor, key, multiline))
				return false;
		} else if (!is_control(byte)) {
			if (key)
				bndl__put_char(key, (char)byte);
			cursor->at++;
		} else if (!multiline || !bndl__take_line_end(cursor)) {
			cursor->at = start;
			return bndl__reject(cursor,
					    "a string is not closed, or holds a control byte");
		}
	}
	/* Up to two quotes before the closing three belong to the string. */
	if (multiline && bndl__take_char(cursor, *triple))
		bndl__take_char(cursor, *triple);
	return true;
}

bool bndl__toml_take_key_part(bndl__cursor *cursor, bndl__buffer *key)
{
	if (bndl__peek(cursor, 0) == '"' || bndl__peek(cursor, 0) == '\'')
		return bndl__toml_take_string(cursor, key);

	size_t length = bndl__take_any(cursor, BNDL__TOML_BARE_KEY);

	bndl__put_bytes(key, cursor->text + cursor->at - length, length);
	return length || bndl__reject(cursor, "expected a key");
}

/* Digits, with single underscores between them. */
static bool take_digits(bndl__cursor *cursor, const char *digits)
{
	do {
		if (!bndl__take_any(cursor, digits))
			return false;
	} while (bndl__take_char(cursor, '_'));
	return true;
}

static void take_sign(bndl__cursor *cursor)
{
	if (!bndl__take_char(cursor, '+'))
		bndl__take_char(cursor, '-');
}

static bool take_number(bndl__cursor *cursor)
{
	if (bndl__take(cursor, "0x"))
		return take_digits(cursor, DIGITS "abcdefABCDEF");
	if (bndl__take(cursor, "0o"))
		return take_digits(cursor, "01234567");
	if (bndl__take(cursor, "0b"))
		return take_digits(cursor, "01");
	take_sign(cursor);
	if (bndl__take(cursor, "inf") || bndl__take(cursor, "nan"))
		return true;
	if (!bndl__take_char(cursor, '0') && !take_digits(cursor, DIGITS))
		return false;
	if (bndl__take_char(cursor, '.') && !take_digits(cursor, DIGITS))
		return false;
	if (!bndl__take_char(cursor, 'e') && !bndl__take_char(cursor, 'E'))
		return true;
	take_sign(cursor);
	return take_digits(cursor, DIGITS);
}

/* Two digits that make at most max; -1 if they are not there. */
static int take_field(bndl__cursor *cursor, int max)
{
	int tens = bndl__peek(cursor, 0);
	int ones = bndl__peek(cursor, 1);
	int value = (tens - '0') * 10 + ones - '0';

	if (!bndl__is_digit(tens) || !bndl__is_digit(ones) || value > max)
		return -1;
	cursor->at += 2;
	return value;
}

static bool take_hour_and_minute(bndl__cursor *cursor)
{
	return take_field(cursor, 23) >= 0 && bndl__take_char(cursor, ':') &&
	       take_field(cursor, 59) >= 0;
}

static bool take_time(bndl__cursor *cursor)
{
	if (!take_hour_and_minute(cursor))
		return false;
	if (!bndl__take_char(cursor, ':'))
		return true;
	return take_field(cursor, 60) >= 0 &&
	       (!bndl__take_char(cursor, '.') || bndl__take_any(cursor, DIGITS));
}

static bool take_date(bndl__cursor *cursor)
{
	static const int days[] = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 };
	int century = take_field(cursor, 99);
	int year = take_field(cursor, 99);
	int month = year >= 0 && bndl__take_char(cursor, '-') ? take_field(cursor, 12) : -1;
	bool leap = (year ? year : century) % 4 == 0;

	return month > 0 && bndl__take_char(cursor, '-') &&
	       take_field(cursor, days[month - 1] + (month == 2 && leap)) > 0;
}

static bool take_date_and_time(bndl__cursor *cursor)
{
	if (!take_date(cursor))
		return false;

	int joint = bndl__peek(cursor, 0);

	if ((joint != 'T' && joint != 't' && joint != ' ') ||
	    !bndl__is_digit(bndl__peek(cursor, 1)))
		return true;
	cursor->at++;
	if (!take_time(cursor))
		return false;
	if (bndl__take_char(cursor, '+') || bndl__take_char(cursor, '-'))
		return take_hour_and_minute(cursor);
	if (!bndl__take_char(cursor, 'Z'))
		bndl__take_char(cursor, 'z');
	return true;
}

bool bndl__toml_take_scalar(bndl__cursor *cursor)
{
	bndl__cursor token = *cursor;
	size_t digits = bndl__take_any(&token, DIGITS);
	int next = bndl__peek(&token, 0);
	bool good;

	token.at = cursor->at;
	if (digits == 4 && next == '-')
		good = take_date_and_time(&token);
	else if (digits == 2 && next == ':')
		good = take_time(&token);
	else
		good = bndl__take(&token, "true") || bndl__take(&token, "false") ||
		       take_number(&token);
	if (good)
		cursor->at = token.at;
	return good || bndl__reject(cursor, "expected a value, such as text in quotes");
}
