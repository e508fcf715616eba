/* Reading the activity log. bundlelife.h states the rules for every call. */
#ifndef BUNDLELIFE_ACTIVITY_H
#define BUNDLELIFE_ACTIVITY_H

#include <bundlelife/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bndl_activity bndl_activity;
typedef struct bndl_log_entry bndl_log_entry;

/** An entry must pass each filter that is not NULL. */
typedef struct bndl_activity_options {
	size_t size;
	const char *since;     /**< "YYYY-MM-DD": from that day on, in UTC */
	const char *operation; /**< such as "deploy" or "delete" */
	const char *event;     /**< such as "promote-failed" */
	const char *bundle;    /**< an id */
	size_t limit;          /**< the most entries to give; 0 for all */
} bndl_activity_options;

/** Reads the newest entries, newest first; within a minute, the later line comes first. Memory
 *  depends on the limit, not on the log. No log is an empty one. A date that is malformed or does
 *  not exist, or an unknown operation or event, gives BNDL_MISUSE. */
BNDL_API bndl_status bndl_activity_log(bndl_activity **out, bndl_context *context,
				       const bndl_activity_options *options);
BNDL_API const bndl_report *bndl_activity_report(const bndl_activity *activity);
/** The entries within the limit. */
BNDL_API size_t bndl_activity_count(const bndl_activity *activity);
BNDL_API const bndl_log_entry *bndl_activity_entry(const bndl_activity *activity, size_t index);
/** How many entries pass the filters, whatever the limit. */
BNDL_API size_t bndl_activity_total(const bndl_activity *activity);
BNDL_API void bndl_activity_free(bndl_activity *activity);

/** Such as "2027-01-31T09:05Z". */
BNDL_API const char *bndl_log_entry_time(const bndl_log_entry *entry);
/** Such as "deploy". */
BNDL_API const char *bndl_log_entry_operation(const bndl_log_entry *entry);
/** Each is NULL for an entry that is not about a bundle, as other programs write. */
BNDL_API const char *bndl_log_entry_event(const bndl_log_entry *entry);
BNDL_API const char *bndl_log_entry_bundle(const bndl_log_entry *entry);
BNDL_API const char *bndl_log_entry_bundle_type(const bndl_log_entry *entry);
/** The rest of the line. It comes from a file, so escape it before it reaches a terminal. */
BNDL_API const char *bndl_log_entry_summary(const bndl_log_entry *entry);

#ifdef __cplusplus
}
#endif

#endif
