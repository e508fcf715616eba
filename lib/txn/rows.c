#include "txn/rows.h"

#include "base/str.h"

#include <string.h>

static const char special[] = "\\\t\n\r";
static const char letters[] = "\\tnr";

void bndl__put_field(bndl__buffer *out, const char *value)
{
	bndl__put(out, value ? "\t" : "\t\\0");
	while (value && *value) {
		size_t plain = strcspn(value, special);

		bndl__put_bytes(out, value, plain);
		value += plain;
		if (*value)
			bndl__put_format(out, "\\%c",
					 letters[strcspn(special, (char[]){ *value++, 0 })]);
	}
}

void bndl__put_number_field(bndl__buffer *out, uint64_t value)
{
	char digits[24];
	size_t start = sizeof(digits);

	do
		digits[--start] = (char)('0' + value % 10);
	while ((value /= 10) != 0);
	digits[--start] = '\t';
	bndl__put_bytes(out, digits + start, sizeof(digits) - start);
}

void bndl__put_version_fields(bndl__buffer *out, const bndl__version *version)
{
	char hex[BNDL__HEX_SIZE];

	bndl__put_field(out, bndl__digest_hex(&version->digest, hex));
	bndl__put_number_field(out, version->size);
}

static const char *unescape(char *field)
{
	char *to = field;

	if (strcmp(field, "\\0") == 0)
		return NULL;
	for (const char *from = to; *from; from++) {
		const char *letter = *from == '\\' && from[1] ? strchr(letters, from[1]) : NULL;

		*to++ = *(letter ? &special[letter - letters] : from);
		from += letter != NULL;
	}
	*to = '\0';
	return field;
}

bool bndl__next_row(char **text, bndl__row *row)
{
	*row = (bndl__row){ .line = row->line + 1 };
	for (char separator = **text ? '\t' : '\0'; separator == '\t'; row->count++) {
		char *field = *text;
		size_t plain = strcspn(field, "\t\n\\");
		size_t length = field[plain] == '\\' ? strcspn(field, "\t\n") : plain;

		separator = field[length];
		field[length] = '\0';
		*text += length + (separator != '\0');
		if (row->count < BNDL__MOST_FIELDS)
			row->fields[row->count] = plain < length ? unescape(field) : field;
	}
	return row->count > 0;
}

bool bndl__parse_number(uint64_t *value, const char *field)
{
	*value = 0;
	if (!field || !*field)
		return false;
	for (; bndl__is_digit(*field); field++)
		if (__builtin_mul_overflow(*value, 10, value) ||
		    __builtin_add_overflow(*value, *field - '0', value))
			return false;
	return !*field;
}

bool bndl__parse_version(bndl__version *version, const char *const *fields)
{
	return bndl__digest_parse(&version->digest, fields[0]) &&
	       bndl__parse_number(&version->size, fields[1]);
}
