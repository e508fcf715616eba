/* Running a hook that was written for Claude Code in another client: one call translates what the
 * client sends, and one what the hook answers. Neither needs a context, or does any I/O. Since 1.1.
 * bundlelife.h states the rules on ownership, errors and threads for every call.
 */
#ifndef BUNDLELIFE_TRANSLATE_H
#define BUNDLELIFE_TRANSLATE_H

#include <bundlelife/report.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The size in bytes of the largest payload that is translated: 16 MiB. */
#define BNDL_MAX_PAYLOAD_SIZE 16777216

/** One event of a client, as the payloads that Claude Code would send. */
typedef struct bndl_event bndl_event;
/** What a client is to be told. */
typedef struct bndl_answer bndl_answer;

typedef struct bndl_event_options {
	size_t size;
	const char *provider; /**< its id or an alias; not claude */
	const char *event;    /**< the hook's event, by Claude Code's name */
	const char *matcher;  /**< the hook's matcher; NULL for all */
	const char *payload;  /**< what the client sent; it needs no NUL */
	size_t payload_length;
} bndl_event_options;

/** BNDL_MISUSE if the provider lacks hooks or that event. BNDL_INVALID or
 *  BNDL_LIMIT if the payload is not understood or too large: the event then has no payloads, and
 *  must still be passed to bndl_translate_answer(), which refuses the action for a guard. */
BNDL_API bndl_status bndl_translate_event(bndl_event **out, const bndl_event_options *options);
BNDL_API const bndl_report *bndl_event_report(const bndl_event *event);
BNDL_API void bndl_event_free(bndl_event *event);

/** The hook is to run once for each payload, with that JSON on its standard input. There is none if
 *  the matcher does not match, and one for each file of a patch. NULL past the last. */
BNDL_API size_t bndl_event_payload_count(const bndl_event *event);
BNDL_API const char *bndl_event_payload_at(const bndl_event *event, size_t index);

/** How the runs of the hook ended, in the order of the payloads. */
typedef struct bndl_answer_options {
	size_t size;
	size_t count; /**< if it is less than the count of payloads, a guard refuses */
	const int *exit_statuses;
	const char *const *outputs; /**< standard output; the array or an item may be NULL */
	const char *const *errors;  /**< standard error; likewise */
} bndl_answer_options;

/** Sums the runs up in the client's dialect. One that objects decides for all. If this fails, the
 *  answer is not to be used, and the caller should refuse the action. */
BNDL_API bndl_status bndl_translate_answer(bndl_answer **out, const bndl_event *event,
					   const bndl_answer_options *options);
BNDL_API const bndl_report *bndl_answer_report(const bndl_answer *answer);
BNDL_API void bndl_answer_free(bndl_answer *answer);

/** What the client is to get: an exit status of 0, 1 or 2, and the texts for standard output and
 *  standard error, which may be empty. */
BNDL_API int bndl_answer_exit_status(const bndl_answer *answer);
BNDL_API const char *bndl_answer_output(const bndl_answer *answer);
BNDL_API const char *bndl_answer_errors(const bndl_answer *answer);

#ifdef __cplusplus
}
#endif

#endif
