/* Reports: the status, the diagnostics and the JSON form of a call. Every result has one.
 * bundlelife.h states the rules on ownership, errors and threads for every call.
 */
#ifndef BUNDLELIFE_REPORT_H
#define BUNDLELIFE_REPORT_H

#include <bundlelife/common.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bndl_report bndl_report;
typedef struct bndl_diagnostic bndl_diagnostic;

typedef enum bndl_severity {
	BNDL_SEVERITY_ERROR = 0,
	BNDL_SEVERITY_WARNING = 1,
	BNDL_SEVERITY_NOTE = 2
} bndl_severity;

/** "error", "warning" or "note". Static; NULL for an unknown value. */
BNDL_API const char *bndl_severity_name(bndl_severity severity);

/** A failure of the system if there was one, else the status of the first error, else BNDL_OK.
 *  BNDL_NO_MEMORY for NULL. */
BNDL_API bndl_status bndl_report_status(const bndl_report *report);
/** How many diagnostics there are, and one of them, borrowed. */
BNDL_API size_t bndl_report_count(const bndl_report *report);
BNDL_API const bndl_diagnostic *bndl_report_diagnostic(const bndl_report *report, size_t index);

/** Sets *out to the whole result as one JSON object: "ok", "status", the result's own members and
 *  "diagnostics". Free it with bndl_string_free(). Fails with BNDL_NO_MEMORY or BNDL_MISUSE, and
 *  *out is then NULL. */
BNDL_API bndl_status bndl_report_json(char **out, const bndl_report *report);

/** Makes a report of one error, so that a host can give its own failures in the same form. hint may
 *  be NULL. Returns status; or BNDL_NO_MEMORY or BNDL_MISUSE, and *out is then NULL. */
BNDL_API bndl_status bndl_report_new_error(bndl_report **out, bndl_status status, const char *code,
					   const char *message, const char *hint);

/** Frees a report that a call handed over by itself. A result's report goes with the result. */
BNDL_API void bndl_report_free(bndl_report *report);

/** Only an error keeps the status from being BNDL_OK. */
BNDL_API bndl_severity bndl_diagnostic_severity(const bndl_diagnostic *diagnostic);
/** A stable name for programs, such as "conflict". Borrowed, as are the strings below. */
BNDL_API const char *bndl_diagnostic_code(const bndl_diagnostic *diagnostic);
/** For people. It may quote a file, so escape it before it reaches a terminal. */
BNDL_API const char *bndl_diagnostic_message(const bndl_diagnostic *diagnostic);
/** Relative to the project if it lies inside; or NULL. */
BNDL_API const char *bndl_diagnostic_file(const bndl_diagnostic *diagnostic);
/** From 1, the column in characters; 0 if unknown. */
BNDL_API size_t bndl_diagnostic_line(const bndl_diagnostic *diagnostic);
BNDL_API size_t bndl_diagnostic_column(const bndl_diagnostic *diagnostic);
/** A dotted path into the file, such as "keywords.2"; or NULL. */
BNDL_API const char *bndl_diagnostic_field(const bndl_diagnostic *diagnostic);
/** The id of the bundle concerned, or NULL. */
BNDL_API const char *bndl_diagnostic_bundle(const bndl_diagnostic *diagnostic);
/** What to do next, or NULL. It names none of bundlectl's flags, unless the context has
 *  BNDL_CONTEXT_COMMAND_LINE_HINTS. */
BNDL_API const char *bndl_diagnostic_hint(const bndl_diagnostic *diagnostic);
/** If it is about a path that leads out of the project, the absolute folder or file to give to
 *  bndl_plan_allow() or allowed_roots once the user agrees; else NULL. Since 1.1. */
BNDL_API const char *bndl_diagnostic_folder_to_allow(const bndl_diagnostic *diagnostic);

/** Non-zero if it is about a range of its file's bytes, which runs from start up to end and may be
 *  empty. Offsets count from 0, with any byte order mark, into the unsaved text if there is one.
 *  The range is a JSON key or value, one character, or the rest of a line. Since 1.1. */
BNDL_API int bndl_diagnostic_has_range(const bndl_diagnostic *diagnostic);
BNDL_API size_t bndl_diagnostic_start(const bndl_diagnostic *diagnostic);
BNDL_API size_t bndl_diagnostic_end(const bndl_diagnostic *diagnostic);
/** If the remedy is certain, the text to put in place of the file's bytes from fix_start up to
 *  fix_end, which may be ""; else NULL. The offsets hold for the text that was checked, so apply
 *  several fixes from the last to the first. Since 1.1. */
BNDL_API const char *bndl_diagnostic_fix_text(const bndl_diagnostic *diagnostic);
BNDL_API size_t bndl_diagnostic_fix_start(const bndl_diagnostic *diagnostic);
BNDL_API size_t bndl_diagnostic_fix_end(const bndl_diagnostic *diagnostic);
/** The other places that have a part in it, such as the first use of a repeated name. Each is a
 *  note with a file and a message, and perhaps a range. Since 1.1. */
BNDL_API size_t bndl_diagnostic_related_count(const bndl_diagnostic *diagnostic);
BNDL_API const bndl_diagnostic *bndl_diagnostic_related(const bndl_diagnostic *diagnostic,
							size_t index);

#ifdef __cplusplus
}
#endif

#endif
