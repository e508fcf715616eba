/* How a command ends: with its diagnostics on stderr or its JSON on stdout, and an exit code. */
#include "cli.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* Of more than MOST_ALIKE warnings or notes with one code, the first FIRST_FEW are printed. */
enum { MOST_ALIKE = 5, FIRST_FEW = 3, MOST_CODES = 128, MOST_LOSS_LINES = 3 };

/* Each level leaves out more than the one before. Errors are never left out. */
typedef enum brevity { IN_FULL, FEW_OF_EACH, NO_LOSS_NOTES, ONLY_NEWS } brevity;

/* How many diagnostics have one code, and how many of those were reached so far. */
typedef struct tally {
	const char *code;
	size_t total;
	size_t seen;
} tally;

/* What decides which diagnostics of a report are printed. */
typedef struct sieve {
	brevity level;
	tally tallies[MOST_CODES];
	size_t losses; /* how many notes on losses the level leaves out */
} sieve;

void append_place(char *line, const bndl_diagnostic *diagnostic)
{
	if (!bndl_diagnostic_file(diagnostic))
		return;
	append(line, "%s", bndl_diagnostic_file(diagnostic));
	if (bndl_diagnostic_line(diagnostic))
		append(line, ":%zu", bndl_diagnostic_line(diagnostic));
	if (bndl_diagnostic_column(diagnostic))
		append(line, ":%zu", bndl_diagnostic_column(diagnostic));
	append(line, ": ");
}

const char *hint_before(const bndl_diagnostic *diagnostic, const bndl_diagnostic *next)
{
	const char *hint = bndl_diagnostic_hint(diagnostic);
	const char *following = bndl_diagnostic_hint(next);

	return hint && following && strcmp(hint, following) == 0 ? NULL : hint;
}

static void print_head(const char *place, bndl_severity severity)
{
	static const tone tones[] = { BAD, CAUTION, FAINT };

	clear_progress();
	(void)fflush(stdout);
	put_text(stderr, *place ? place : "bundlectl: ");
	put_toned(stderr, tones[severity], bndl_severity_name(severity));
	(void)fputs(": ", stderr);
}

static void print_own(bndl_severity severity, const char *message)
{
	print_head("", severity);
	(void)fprintf(stderr, "%s\n", message);
}

static void print_diagnostic(const bndl_diagnostic *diagnostic, const char *hint)
{
	char place[LINE_SIZE] = "";

	append_place(place, diagnostic);
	print_head(place, bndl_diagnostic_severity(diagnostic));
	if (bndl_diagnostic_field(diagnostic)) {
		put_text(stderr, bndl_diagnostic_field(diagnostic));
		(void)fputs(": ", stderr);
	}
	put_text(stderr, bndl_diagnostic_message(diagnostic));
	if (hint) {
		(void)fputs("\n  hint: ", stderr);
		put_text(stderr, hint);
	}
	(void)fputc('\n', stderr);
}

static bool has_code(const bndl_diagnostic *diagnostic, const char *code)
{
	return strcmp(bndl_diagnostic_code(diagnostic), code) == 0;
}

/* The library has grouped the losses already, so several with one code are no repetition. */
static bool is_loss(const bndl_diagnostic *diagnostic)
{
	return has_code(diagnostic, "loss") || has_code(diagnostic, "restriction-lost") ||
	       has_code(diagnostic, "read-twice");
}

/* Whether it describes what is deployed, and so was printed by the run that deployed that. */
static bool is_known(const bndl_diagnostic *diagnostic)
{
	static const char *const codes[] = {
		"hidden-file",  "frontmatter-repaired", "frontmatter-displaced",
		"duplicate-id", "reference-broken",     "paths-meet",
		"collision",    "quickref-cut",
	};

	if (bndl_diagnostic_severity(diagnostic) == BNDL_SEVERITY_ERROR)
		return false;
	for (size_t i = 0; i < sizeof(codes) / sizeof(*codes); i++)
		if (has_code(diagnostic, codes[i]))
			return true;
	return is_loss(diagnostic) || has_code(diagnostic, bndl_ruling_name(BNDL_RULING_SHADOWS));
}

static bool is_spared_loss(const sieve *self, const bndl_diagnostic *diagnostic)
{
	return self->level == NO_LOSS_NOTES && is_loss(diagnostic) &&
	       bndl_diagnostic_severity(diagnostic) == BNDL_SEVERITY_NOTE;
}

static size_t spared_losses(const sieve *self)
{
	return self->losses > MOST_LOSS_LINES ? self->losses : 0;
}

/* NULL for a diagnostic that is printed however many there are like it. */
static tally *tally_of(sieve *self, const bndl_diagnostic *diagnostic)
{
	if (self->level == IN_FULL || bndl_diagnostic_severity(diagnostic) == BNDL_SEVERITY_ERROR ||
	    is_loss(diagnostic) || has_code(diagnostic, bndl_ruling_name(BNDL_RULING_ACKNOWLEDGED)))
		return NULL;
	for (tally *each = self->tallies; each < self->tallies + MOST_CODES; each++) {
		if (!each->code)
			each->code = bndl_diagnostic_code(diagnostic);
		if (has_code(diagnostic, each->code))
			return each;
	}
	return NULL;
}

static void print_sifted(sieve *self, const bndl_diagnostic *diagnostic,
			 const bndl_diagnostic *next)
{
	tally *alike = tally_of(self, diagnostic);
	bool is_many = alike && alike->total > MOST_ALIKE;

	if ((self->level == ONLY_NEWS && is_known(diagnostic)) ||
	    (spared_losses(self) && is_spared_loss(self, diagnostic)) ||
	    (is_many && ++alike->seen > FIRST_FEW))
		return;

	bool is_last = is_many && alike->seen == FIRST_FEW;
	/* Only a diagnostic of the same sort is sure to be printed too. */
	bool is_followed = !is_last && next && has_code(next, bndl_diagnostic_code(diagnostic)) &&
			   bndl_diagnostic_severity(next) == bndl_diagnostic_severity(diagnostic);

	print_diagnostic(diagnostic, hint_before(diagnostic, is_followed ? next : NULL));
	if (is_last)
		(void)fprintf(stderr, "  and %zu more like this; --verbose shows them\n",
			      alike->total - FIRST_FEW);
}

static void print_spared_losses(const invocation *call, const sieve *self)
{
	char line[LINE_SIZE] = "";

	append(line, "%zu notes on what is lost in translation; bundlectl status shows them",
	       self->losses);
	print_own(BNDL_SEVERITY_NOTE, scoped_advice(call, (char[LINE_SIZE]){ "" }, line));
}

static void print_report(const invocation *call, const bndl_report *report, brevity level)
{
	size_t count = bndl_report_count(report);
	sieve self = { .level = level };

	for (size_t i = 0; i < count; i++) {
		const bndl_diagnostic *diagnostic = bndl_report_diagnostic(report, i);
		tally *alike = tally_of(&self, diagnostic);

		if (alike)
			alike->total++;
		self.losses += is_spared_loss(&self, diagnostic);
	}
	for (size_t i = 0; i < count; i++) {
		const bndl_diagnostic *diagnostic = bndl_report_diagnostic(report, i);

		if (!call->quiet || bndl_diagnostic_severity(diagnostic) == BNDL_SEVERITY_ERROR)
			print_sifted(&self, diagnostic, bndl_report_diagnostic(report, i + 1));
	}
	if (!call->quiet && spared_losses(&self))
		print_spared_losses(call, &self);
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

static int conclude(const invocation *call, bndl_status status, const bndl_report *report,
		    brevity level)
{
	if (call->json)
		return print_json(status, report);
	if (status == BNDL_NO_MEMORY)
		print_own(BNDL_SEVERITY_ERROR, "out of memory");
	else if (!ask_to_allow(call, report))
		print_report(call, report, call->verbose ? IN_FULL : level);
	return exit_code(status);
}

int finish(const invocation *call, bndl_status status, const bndl_report *report)
{
	return conclude(call, status, report, FEW_OF_EACH);
}

int finish_plan(const invocation *call, bndl_status status, const bndl_plan *plan)
{
	brevity level = is_terminal(stderr) ? NO_LOSS_NOTES : FEW_OF_EACH;

	return conclude(call, plan ? bndl_report_status(bndl_plan_report(plan)) : status,
			bndl_plan_report(plan),
			bndl_plan_digest(plan) && !bndl_plan_has_changes(plan) ? ONLY_NEWS : level);
}

PRINTF_LIKE(4, 0)
static int vfail(const invocation *call, bndl_status status, const char *hint, const char *format,
		 va_list args)
{
	const char *code = status == BNDL_MISUSE ? "usage" : bndl_status_name(status);
	char message[LINE_SIZE];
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
	char hint[LINE_SIZE] = "";
	va_list args;

	if (suggestion)
		append(hint, "did you mean \"%s\"?", suggestion);
	else if (call->command)
		append(hint, "see bundlectl %s --help", call->command->name);
	else
		append(hint, "see bundlectl --help");
	va_start(args, format);
	int code = vfail(call, BNDL_MISUSE, hint, format, args);

	va_end(args);
	return code;
}
