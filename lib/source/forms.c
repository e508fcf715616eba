#include "source/forms.h"

#include "base/str.h"
#include "format/json/schema.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define WORD LOWER "ABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS "_-"

/* Each of these returns what follows its match, or NULL, and passes NULL through. */

static const char *after_run(const char *string, const char *set)
{
	size_t length = string ? strspn(string, set) : 0;

	return length ? string + length : NULL;
}

static const char *after_text(const char *string, const char *text)
{
	return string && bndl__starts_with(string, text) ? string + strlen(text) : NULL;
}

/* Two digits from least to most. */
static const char *after_pair(const char *string, int least, int most)
{
	if (!string || !bndl__is_digit(string[0]) || !bndl__is_digit(string[1]))
		return NULL;

	int value = (string[0] - '0') * 10 + string[1] - '0';

	return value >= least && value <= most ? string + 2 : NULL;
}

static int days_in(long year, long month)
{
	static const int days[] = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 };
	bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);

	return days[month - 1] + (month == 2 && is_leap);
}

static const char *after_date(const char *string)
{
	const char *month = after_text(after_pair(after_pair(string, 0, 99), 0, 99), "-");
	const char *day = after_text(after_pair(month, 1, 12), "-");

	return day ? after_pair(day, 1,
				days_in(strtol(string, NULL, 10), strtol(month, NULL, 10))) :
		     NULL;
}

static const char *after_clock(const char *string)
{
	return after_pair(after_text(after_pair(string, 0, 23), ":"), 0, 59);
}

static const char *after_path(const char *string)
{
	const char *rest = after_run(string, WORD);

	for (const char *next; (next = after_run(after_text(rest, "/"), WORD));)
		rest = next;
	return rest;
}

static bool is_hex(const char *string, size_t digits)
{
	return strspn(string, DIGITS "abcdefABCDEF") == digits && !string[digits];
}

bool bndl__matches_name(const char *string)
{
	return bndl__equal(after_run(string, LOWER DIGITS "-"), "") && *string != '-' &&
	       !bndl__ends_with(string, "-");
}

bool bndl__matches_folder(const char *string)
{
	const char *rest = after_path(string);

	return bndl__equal(rest, "") || bndl__equal(rest, "/");
}

bool bndl__matches_module(const char *string)
{
	return bndl__equal(after_path(string), ".mjs");
}

bool bndl__matches_json_file(const char *string)
{
	return bndl__equal(after_path(string), ".json");
}

bool bndl__matches_version(const char *string)
{
	const char *minor = after_text(after_run(string, DIGITS), ".");

	return after_run(after_text(after_run(minor, DIGITS), "."), DIGITS) != NULL;
}

bool bndl__matches_date_time(const char *string)
{
	const char *rest = after_clock(after_text(after_date(string), "T"));

	if (after_text(rest, ":"))
		rest = after_pair(rest + 1, 0, 59);
	if (after_text(rest, "."))
		rest = after_run(rest + 1, DIGITS);
	if (after_text(rest, "+") || after_text(rest, "-"))
		return bndl__equal(after_clock(rest + 1), "");
	return bndl__equal(rest, "Z");
}

bool bndl__matches_gate_id(const char *string)
{
	return bndl__equal(after_run(after_text(after_run(string, WORD "."), "/"), WORD "."), "");
}

bool bndl__matches_code_digest(const char *string)
{
	const char *hex = after_text(string, "sha256:");

	return hex && is_hex(hex, 64);
}

bool bndl__matches_commit(const char *string)
{
	return is_hex(string, 40);
}

bool bndl__matches_public_url(const char *string)
{
	const char *host = after_text(strchr(string, ':'), "://");

	return bndl__is_url(string) && !(host && host[strcspn(host, "@/?#")] == '@');
}

bool bndl__matches_skill_name(const char *string)
{
	return *string && !strstr(string, "../") && !bndl__equal(string, "..") &&
	       !bndl__ends_with(string, "/..");
}
