/* The report of one call: its memory and its diagnostics. Nearly every internal function takes it
 * first. A public result is a struct that starts with its report.
 */
#ifndef BNDL_BASE_REPORT_H
#define BNDL_BASE_REPORT_H

#include "base/list.h"
#include "base/os_error.h"
#include "base/utf8.h"

#include <bundlelife/context.h>
#include <stdarg.h>
#include <stdatomic.h>

struct bndl__json_writer;

/* An edit that removes a finding: text in place of the bytes from start to end. */
typedef struct bndl__fix {
	size_t start;
	size_t end;
	const char *text; /* NULL if there is no such edit */
} bndl__fix;

struct bndl_diagnostic {
	bndl_severity severity;
	bndl_status status; /* what it makes of the call, if it is an error */
	const char *code;   /* stable, in kebab case */
	const char *message;
	const char *file;        /* as shown to the user, or NULL */
	bndl__position position; /* zero if unknown */
	const char *field;       /* dotted, or NULL */
	const char *bundle;      /* or NULL */
	const char *hint;        /* the next step, or NULL */
	const char *to_allow;    /* the folder whose grant would lift it, or NULL */
	bndl__range range; /* if it is left out, it is found from the position as the call ends */
	bndl__fix fix;
	bndl__list related; /* of bndl_diagnostic: notes on other places that are involved */
	size_t order;       /* which parallel job raised it */
};

/* What differs between kinds of result. Either function may be NULL. */
typedef struct bndl__result_type {
	size_t size;
	/* Writes the members that stand between "status" and "diagnostics". */
	void (*write_json)(struct bndl__json_writer *json, const bndl_report *report);
	/* Gives back what is not in the arena. */
	void (*release)(bndl_report *report);
} bndl__result_type;

/* Which of its looks at the disk a call notes: see os/input.h. */
typedef enum bndl__recording {
	BNDL__RECORD_NOTHING,
	BNDL__RECORD_READS, /* only the files whose bytes it reads */
	BNDL__RECORD_ALL
} bndl__recording;

/* How far one phase of a call has come, as the host was last told. */
typedef struct bndl__progress_count {
	size_t before; /* the work of earlier batches */
	size_t done;   /* these two are of the latest batch */
	size_t total;
} bndl__progress_count;

struct bndl_report {
	bndl__arena arena;
	bndl__list diagnostics;
	size_t decisive;               /* the status is that of the first error from this one on */
	const bndl__result_type *type; /* NULL for findings alone */
	atomic_size_t workers;         /* the threads that work for its call, beside the host's */
	const char *project; /* what its diagnostics' files are relative to, once that is found */
	struct bndl__overlay *overlay; /* files in memory that the call reads; or NULL */
	bndl__recording recording;
	bndl__list inputs; /* of bndl__input */
	bndl__progress_count progress[BNDL_PHASE_FETCH + 1];
	bool ignores_cancel;
	bool is_for_user;      /* the commands in hints need --user */
	bool has_command_line; /* hints keep their flags */
	bndl_diagnostic spare; /* handed out when memory has run out */
};

/* A zeroed result of that type (NULL for a bare report), or NULL. bndl_report_free() frees it. */
void *bndl__result_new(const bndl__result_type *type);

/* Each returns the diagnostic, never NULL, for the caller to add a position, field or hint. The
 * file is copied. Messages and hints start in lower case and have no full stop. */
bndl_diagnostic *bndl__error(bndl_report *report, bndl_status status, const char *code,
			     const char *file, const char *format, ...) BNDL__PRINTF(5, 6);
bndl_diagnostic *bndl__warn(bndl_report *report, const char *code, const char *file,
			    const char *format, ...) BNDL__PRINTF(4, 5);
bndl_diagnostic *bndl__note(bndl_report *report, const char *code, const char *file,
			    const char *format, ...) BNDL__PRINTF(4, 5);
/* The base of those three. An error made here has the status BNDL_INVALID. */
bndl_diagnostic *bndl__diagnose(bndl_report *report, bndl_severity severity, const char *code,
				const char *file, const char *format, va_list args)
	BNDL__PRINTF(5, 0);
/* Adds a related place to a diagnostic, and returns it, never NULL. The file is copied. */
bndl_diagnostic *bndl__relate(bndl_report *report, bndl_diagnostic *diagnostic, const char *file,
			      const char *message);
/* Gives a diagnostic the position and the range of the character at an offset into text. */
void bndl__point_at(bndl_diagnostic *diagnostic, const char *text, size_t length, size_t offset);
/* A failed system call, as "<action>: <reason>". A file of the wrong kind is BNDL_INVALID; all
 * else is the system's failure. */
bndl_diagnostic *bndl__fail_os(bndl_report *report, int error, const char *file,
			       const char *action);

/* The same as a warning, for when the work is done or failed already: running out of memory in here
 * does not change the report's status. */
void bndl__warn_os(bndl_report *report, int error, const char *file, const char *action);

/* Whether the system failed or the host cancelled. What was gathered may then be incomplete, so
 * nothing may be concluded or written from it. */
bool bndl__halted(const bndl_report *report);
/* Whether an error was added since there were `mark` diagnostics, or memory ran out. */
bool bndl__failed_since(const bndl_report *report, size_t mark);
/* Moves the diagnostics after mark into findings, for an operation to show if they concern it.
 * With NULL they are dropped. Failures of the system stay. */
void bndl__report_divert(bndl_report *report, size_t mark, bndl__list *findings);
/* Takes back the diagnostics from mark on, and returns the first error's message, or NULL. A denied
 * permission counts as a fault of the file. Other failures of the system stay in the report. */
const char *bndl__take_fault(bndl_report *report, size_t mark);
/* Adds copies of findings; with as_warnings, their errors become warnings. */
void bndl__report_include(bndl_report *report, const bndl__list *findings, bool as_warnings);

#endif
