#include "render/inert.h"

#include "base/str.h"

static bool starts_word(const char *text, size_t at)
{
	return !at || bndl__is_space(text[at - 1]);
}

static bool opens_command(const char *text, size_t length, size_t at)
{
	return text[at] == '!' && at + 1 < length && text[at + 1] == '`';
}

/* Puts the text from *done up to `at`, and then the sign. */
static void insert(bndl__buffer *out, const char *text, size_t *done, size_t at, char sign)
{
	bndl__put_bytes(out, text + *done, at - *done);
	bndl__put_char(out, sign);
	*done = at;
}

void bndl__put_without_shell(bndl__buffer *out, const char *text, size_t length, const void *unused)
{
	size_t done = 0;

	(void)unused;
	for (size_t at = 0; at < length; at++) {
		bool opens_block = at >= 3 && memcmp(text + at - 3, "```!", 4) == 0;

		if (opens_block)
			insert(out, text, &done, at, ' ');
		if (opens_command(text, length, at) && (opens_block || starts_word(text, at)))
			insert(out, text, &done, at + 1, ' ');
	}
	bndl__put_bytes(out, text + done, length - done);
}

void bndl__put_without_stray_shell(bndl__buffer *out, const char *text, size_t length)
{
	size_t done = 0;

	for (size_t at = 0; at < length; at++) {
		if (!opens_command(text, length, at))
			continue;

		const char *close = memchr(text + at + 2, '`', length - at - 2);

		if (close && starts_word(text, at))
			at = (size_t)(close - text);
		else if (close)
			insert(out, text, &done, at + 1, ' ');
	}
	bndl__put_bytes(out, text + done, length - done);
}

/* Whether the word, which follows an @, starts with a letter and has no suffix such as ".md". */
static bool is_mention(const char *word, const char *end)
{
	if (word == end || !bndl__is_alnum(*word) || bndl__is_digit(*word))
		return false;
	for (; word + 1 < end && !bndl__is_space(*word); word++)
		if (*word == '.' && bndl__is_alnum(word[1]))
			return false;
	return true;
}

void bndl__put_without_imports(bndl__buffer *out, const char *text, size_t length)
{
	size_t done = 0;
	size_t open = 0; /* the number of backticks that began the code here */

	for (size_t at = 0, run; at < length; at += run ? run : 1) {
		for (run = 0; at + run < length && text[at + run] == '`';)
			run++;
		if (run)
			open = !open ? run : run < open ? open : 0;
		else if (!open && text[at] == '@' && starts_word(text, at) &&
			 is_mention(text + at + 1, text + length))
			insert(out, text, &done, at, '\\');
	}
	bndl__put_bytes(out, text + done, length - done);
}
