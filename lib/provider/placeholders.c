#include "provider/placeholders.h"

#include "base/str.h"

#define INDEXED "$ARGUMENTS["

enum { MOST_DIGITS = 4 };

/* The length of the $N or $ARGUMENTS[N] at a dollar sign, or 0. */
static size_t numbered_length(const char *at, const char *end, unsigned *number)
{
	bool is_indexed =
		(size_t)(end - at) >= strlen(INDEXED) && memcmp(at, INDEXED, strlen(INDEXED)) == 0;
	const char *digits = at + (is_indexed ? strlen(INDEXED) : 1);
	const char *past = digits;

	for (*number = 0; past < end && bndl__is_digit(*past); past++)
		*number = *number * 10 + (unsigned)(*past - '0');
	if (past == digits || past - digits > MOST_DIGITS ||
	    (is_indexed && (past == end || *past != ']')))
		return 0;
	return (size_t)(past - at) + is_indexed;
}

bool bndl__is_numbered_argument(const char *text, const char *end)
{
	return text < end && *text == '$' && numbered_length(text, end, &(unsigned){ 0 });
}

static void renumber(bndl__buffer *out, const char *body, size_t length, bool is_upward)
{
	const char *end = body + length;

	for (const char *at; (at = memchr(body, '$', (size_t)(end - body)));) {
		bool is_escaped = at > body && at[-1] == '\\';
		unsigned number = 0;
		size_t taken = is_escaped ? 0 : numbered_length(at, end, &number);
		bool changes = taken && (is_upward || (number && bndl__is_digit(at[1])));

		bndl__put_bytes(out, body, (size_t)(at - body) + 1);
		if (changes)
			bndl__put_format(out, "%u", is_upward ? number + 1 : number - 1);
		body = at + (changes ? taken : 1);
	}
	bndl__put_bytes(out, body, (size_t)(end - body));
}

void bndl__put_counted_from_one(bndl__buffer *out, const char *body, size_t length)
{
	renumber(out, body, length, true);
}

void bndl__put_counted_from_zero(bndl__buffer *out, const char *body, size_t length)
{
	renumber(out, body, length, false);
}
