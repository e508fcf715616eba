#include "store/log_line.h"

#include "base/str.h"
#include "store/log.h"

#include <string.h>

#define DAY_FORM "0000-00-00"

const char *const bndl__operation_names[] = { "deploy", "delete", "promote", "query",   "ingest",
					      "create", "update", "lint",    "archive", NULL };

typedef struct cursor {
	const char *at;
	const char *end;
	uint64_t digits;
} cursor;

/* In a form, "0" stands for any digit and " " for a run of white space. */
static bool take(cursor *text, const char *form)
{
	for (; *form; form++) {
		if (text->at == text->end)
			return false;

		char byte = *text->at++;

		if (*form == '0' && bndl__is_digit(byte))
			text->digits = text->digits * 10 + (uint64_t)(byte - '0');
		else if (*form == ' ' ? !bndl__is_space(byte) : *form != byte)
			return false;
		while (*form == ' ' && text->at < text->end && bndl__is_space(*text->at))
			text->at++;
	}
	return true;
}

/* Takes a word of lower-case letters and hyphens, and returns it if it is among names. */
static const char *take_name(cursor *text, const char *const *names)
{
	const char *start = text->at;

	while (text->at < text->end && (bndl__is_lower(*text->at) || *text->at == '-'))
		text->at++;

	size_t length = (size_t)(text->at - start);

	for (; length && *names; names++)
		if (**names == *start && strncmp(*names, start, length) == 0 && !(*names)[length])
			return *names;
	return NULL;
}

static bndl__log_field field_of(const char *start, const char *end)
{
	while (start < end && bndl__is_space(*start))
		start++;
	while (start < end && bndl__is_space(end[-1]))
		end--;
	return (bndl__log_field){ start, (size_t)(end - start) };
}

/* "<event>: <bundle>:<type> | <summary>". A line of any other form is all summary. */
static void read_subject(bndl__log_line *line, cursor text)
{
	const char *event = take_name(&text, bndl__event_names);
	const char *bar = event && take(&text, ": ") ?
				  memchr(text.at, '|', (size_t)(text.end - text.at)) :
				  NULL;
	const char *colon = bar;

	if (!bar)
		return;
	while (colon > text.at && *colon != ':')
		colon--;
	if (colon == text.at)
		return;
	line->event = event;
	line->bundle = field_of(text.at, colon);
	line->type = field_of(colon + 1, bar);
	line->summary = field_of(bar + 1, text.end);
}

bool bndl__read_log_line(bndl__log_line *line, const char *text, size_t length)
{
	cursor rest = { text, text + length };

	*line = (bndl__log_line){ 0 };
	if (!take(&rest, "## [" DAY_FORM " 00:00] "))
		return false;
	line->time = rest.digits;
	line->operation = take_name(&rest, bndl__operation_names);
	if (!line->operation || !take(&rest, " | ") || rest.at == rest.end ||
	    memchr(text, '\0', length))
		return false;
	line->summary = field_of(rest.at, rest.end);
	read_subject(line, rest);
	return true;
}

bool bndl__read_log_day(uint64_t *time, const char *text)
{
	cursor rest = { text, text + strlen(text) };
	bool is_day = take(&rest, DAY_FORM) && rest.at == rest.end;

	*time = rest.digits * 10000;
	return is_day;
}
