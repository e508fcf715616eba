/* Results on stdout and diagnostics on stderr. */
#include "cli.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_LINE = 8192 };

static void put_text(FILE *stream, const char *text)
{
	put_escaped(stream, text, strlen(text), false);
}

static void put_toned(FILE *stream, tone colour, const char *text)
{
	static const char *const codes[] = { "", "\033[32m", "\033[33m", "\033[1;31m", "\033[2m" };
	bool coloured = colour != PLAIN && uses_colour(stream);

	(void)fputs(coloured ? codes[colour] : "", stream);
	put_text(stream, text);
	(void)fputs(coloured ? "\033[0m" : "", stream);
}

PRINTF_LIKE(1, 0) static void put_line(const char *format, va_list args)
{
	char line[LONGEST_LINE];

	(void)vsnprintf(line, sizeof(line), format, args);
	put_text(stdout, line);
	(void)putchar('\n');
}

static bool speaks(const invocation *call)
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

const char *plural(size_t count)
{
	return count == 1 ? "" : "s";
}

void print_diagnostic(const invocation *call, const bndl_diagnostic *diagnostic)
{
	bndl_severity severity = bndl_diagnostic_severity(diagnostic);
	const char *file = bndl_diagnostic_file(diagnostic);
	const char *hint = bndl_diagnostic_hint(diagnostic);
	tone colour = severity == BNDL_SEVERITY_WARNING ? CAUTION : FAINT;

	if (call->quiet && severity != BNDL_SEVERITY_ERROR)
		return;
	clear_progress();
	(void)fflush(stdout);
	put_text(stderr, file ? file : "bundlectl");
	if (bndl_diagnostic_line(diagnostic))
		(void)fprintf(stderr, ":%zu", bndl_diagnostic_line(diagnostic));
	if (bndl_diagnostic_column(diagnostic))
		(void)fprintf(stderr, ":%zu", bndl_diagnostic_column(diagnostic));
	(void)fputs(": ", stderr);
	put_toned(stderr, severity == BNDL_SEVERITY_ERROR ? BAD : colour,
		  bndl_severity_name(severity));
	(void)fputs(": ", stderr);
	if (bndl_diagnostic_field(diagnostic)) {
		put_text(stderr, bndl_diagnostic_field(diagnostic));
		(void)fputs(": ", stderr);
	}
	put_text(stderr, bndl_diagnostic_message(diagnostic));
	(void)fputs(hint ? "\n  hint: " : "", stderr);
	put_text(stderr, hint ? hint : "");
	(void)fputc('\n', stderr);
}

int exit_code(bndl_status status)
{
	if (status == BNDL_OK)
		return EXIT_SUCCESS;
	if (status == BNDL_MISUSE)
		return EXIT_USAGE;
	return status >= BNDL_IO ? EXIT_SYSTEM : EXIT_FINDING;
}

static int print_json(bndl_status status, const bndl_report *report)
{
	char *json = NULL;

	if (bndl_report_json(&json, report) == BNDL_OK) {
		print_text(json, strlen(json));
	} else {
		status = report ? BNDL_NO_MEMORY : status;
		printf("{\"ok\": false, \"status\": \"%s\", \"diagnostics\": []}\n",
		       bndl_status_name(status));
	}
	bndl_string_free(json);
	return exit_code(status);
}

int finish(const invocation *call, bndl_status status, const bndl_report *report)
{
	if (call->json)
		return print_json(status, report);
	for (size_t i = 0; status != BNDL_NO_MEMORY && i < bndl_report_count(report); i++)
		print_diagnostic(call, bndl_report_diagnostic(report, i));
	if (status == BNDL_NO_MEMORY)
		(void)fputs("bundlectl: error: out of memory\n", stderr);
	return exit_code(status);
}

PRINTF_LIKE(4, 0)
static int vfail(const invocation *call, bndl_status status, const char *hint, const char *format,
		 va_list args)
{
	const char *code = status == BNDL_MISUSE ? "usage" : bndl_status_name(status);
	char message[LONGEST_LINE];
	bndl_report *report;

	(void)vsnprintf(message, sizeof(message), format, args);
	status = bndl_report_new_error(&report, status, code, message, hint);

	int exit_status = finish(call, status, report);

	bndl_report_free(report);
	return exit_status;
}

int fail(const invocation *call, bndl_status status, const char *hint, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	int code = vfail(call, status, hint, format, args);

	va_end(args);
	return code;
}

int fail_usage(const invocation *call, const char *suggestion, const char *format, ...)
{
	char hint[256];
	va_list args;

	if (suggestion)
		(void)snprintf(hint, sizeof(hint), "did you mean %s?", suggestion);
	else
		(void)snprintf(hint, sizeof(hint), "see bundlectl %s%s--help",
			       call->command ? call->command->name : "", call->command ? " " : "");
	va_start(args, format);
	int code = vfail(call, BNDL_MISUSE, hint, format, args);

	va_end(args);
	return code;
}
