/* Results, as text on stdout. */
#include "cli.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WIDEST_CELL = 48 };

/* How many bytes at text make a C0 or C1 control, or a bidirectional override; else 0. */
static size_t control_length(const unsigned char *text, size_t left)
{
	if (text[0] < ' ' || text[0] == 0x7f)
		return 1;
	if (left > 1 && text[0] == 0xc2 && text[1] < 0xa0)
		return 2;
	if (left < 3 || text[0] != 0xe2)
		return 0;
	if (text[1] == 0x80)
		return text[2] >= 0xaa && text[2] <= 0xae ? 3 : 0;
	return text[1] == 0x81 && text[2] >= 0xa6 && text[2] <= 0xa9 ? 3 : 0;
}

static bool is_layout(const char *text, size_t left)
{
	return *text == '\n' || *text == '\t' || (left > 1 && memcmp(text, "\r\n", 2) == 0);
}

static void put_escaped(FILE *stream, const char *text, size_t length, bool keep_layout)
{
	size_t start = 0;

	for (size_t at = 0; at < length; at++) {
		size_t size = control_length((const unsigned char *)text + at, length - at);

		if (!size || (keep_layout && is_layout(text + at, length - at)))
			continue;
		(void)fwrite(text + start, 1, at - start, stream);
		for (start = at; start < at + size; start++)
			(void)fprintf(stream, "\\x%02x", (unsigned char)text[start]);
		at = start - 1;
	}
	(void)fwrite(text + start, 1, length - start, stream);
}

void put_text(FILE *stream, const char *text)
{
	put_escaped(stream, text, strlen(text), false);
}

void put_toned(FILE *stream, tone colour, const char *text)
{
	static const char *const codes[] = { "", "\033[32m", "\033[33m", "\033[1;31m", "\033[2m" };
	bool coloured = colour != PLAIN && uses_colour(stream);

	(void)fputs(coloured ? codes[colour] : "", stream);
	put_text(stream, text);
	(void)fputs(coloured ? "\033[0m" : "", stream);
}

PRINTF_LIKE(1, 0) static void put_line(const char *format, va_list args)
{
	char line[LINE_SIZE];
	va_list again;

	va_copy(again, args);

	int length = vsnprintf(line, sizeof(line), format, args);
	char *whole = length >= LINE_SIZE ? malloc((size_t)length + 1) : NULL;

	if (whole)
		(void)vsnprintf(whole, (size_t)length + 1, format, again);
	va_end(again);
	put_text(stdout, whole ? whole : line);
	free(whole);
	(void)putchar('\n');
}

bool speaks(const invocation *call)
{
	clear_progress();
	return !call->json && !call->quiet;
}

void say(const invocation *call, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (speaks(call))
		put_line(format, args);
	va_end(args);
}

const char *scoped_advice(const invocation *call, char *line, const char *advice)
{
	static const char program[] = "bundlectl ";

	if (!has_option(call, "user"))
		return advice;
	for (const char *at; (at = strstr(advice, program)); advice = at) {
		at += strlen(program);
		append(line, "%.*s--user ", (int)(at - advice), advice);
	}
	append(line, "%s", advice);
	return line;
}

void advise(const invocation *call, const char *format, ...)
{
	char advice[LINE_SIZE];
	char line[LINE_SIZE] = "";
	va_list args;

	va_start(args, format);
	(void)vsnprintf(advice, sizeof(advice), format, args);
	va_end(args);
	say(call, "%s", scoped_advice(call, line, advice));
}

void say_labelled(const invocation *call, tone colour, const char *label, int width,
		  const char *format, ...)
{
	va_list args;

	if (!speaks(call))
		return;
	for (const char *byte = label; *byte; byte++)
		width -= ((unsigned char)*byte & 0xc0) != 0x80;
	(void)fputs("  ", stdout);
	put_toned(stdout, colour, label);
	printf("%*s ", width > 0 ? width : 0, "");
	va_start(args, format);
	put_line(format, args);
	va_end(args);
}

void print_text(const char *text, size_t length)
{
	clear_progress();
	if (isatty(STDOUT_FILENO))
		put_escaped(stdout, text, length, true);
	else
		(void)fwrite(text, 1, length, stdout);
}

void print_lines(const char *text)
{
	size_t length = strlen(text);

	print_text(text, length);
	if (length && text[length - 1] != '\n')
		(void)putchar('\n');
}

void say_rest(const invocation *call, size_t shown, size_t total)
{
	if (shown < total)
		say(call, "%zu more; --limit 0 shows all.", total - shown);
}

void append(char *line, const char *format, ...)
{
	size_t used = strlen(line);
	va_list args;

	va_start(args, format);
	(void)vsnprintf(line + used, LINE_SIZE - used, format, args);
	va_end(args);
}

int widen(int width, const char *text)
{
	size_t length = text ? strlen(text) : 0;

	return length <= WIDEST_CELL && (int)length > width ? (int)length : width;
}

const char *plural(size_t count)
{
	return count == 1 ? "" : "s";
}

const char *origin_label(bndl_origin origin)
{
	return origin == BNDL_ORIGIN_UPSTREAM ? "upstream" : bndl_origin_name(origin);
}
