#include "commands.h"

#include <stdlib.h>
#include <string.h>

enum { EVENT_WIDTH = 19, DEFAULT_LIMIT = 20 };

bool read_limit(size_t *limit, const char *text)
{
	unsigned long long number = strtoull(text, NULL, 10);

	*limit = number < SIZE_MAX ? (size_t)number : SIZE_MAX;
	return !text[strspn(text, "0123456789")];
}

static void print_entry(const invocation *call, const bndl_log_entry *entry)
{
	const char *event = bndl_log_entry_event(entry);

	say(call, "%s  %-*s  %s%s%s", bndl_log_entry_time(entry), EVENT_WIDTH,
	    event ? event : bndl_log_entry_operation(entry),
	    event ? bndl_log_entry_bundle(entry) : "", event ? "  " : "",
	    bndl_log_entry_summary(entry));
}

static int run_activity_log(const invocation *call)
{
	const char *limit = option_value(call, "limit");
	bndl_activity_options options = {
		.size = sizeof(options),
		.since = option_value(call, "since"),
		.operation = option_value(call, "operation"),
		.event = option_value(call, "event"),
		.bundle = option_value(call, "bundle"),
		.limit = DEFAULT_LIMIT,
	};
	bndl_activity *activity;

	if (limit && !read_limit(&options.limit, limit))
		return fail_usage(call, NULL, "--limit takes a whole number, not %s", limit);

	bndl_status status = bndl_activity_log(&activity, call->context, &options);
	size_t count = bndl_activity_count(activity);

	for (size_t i = 0; i < count; i++)
		print_entry(call, bndl_activity_entry(activity, i));
	if (status == BNDL_OK && !count)
		say(call, "No entries.");
	else if (!limit && count < bndl_activity_total(activity))
		say(call, "%zu more; --limit 0 shows all.", bndl_activity_total(activity) - count);

	int code = finish(call, status, bndl_activity_report(activity));

	bndl_activity_free(activity);
	return code;
}

static const option_spec activity_options[] = {
	{ "since", "DATE", "from this day on, as YYYY-MM-DD in UTC" },
	{ "operation", "OP", "only this operation, such as deploy, delete or promote" },
	{ "event", "E", "only this event, such as shadow-refused" },
	{ "bundle", "NAME", "only this bundle" },
	{ "limit", "N", "at most so many entries (default: 20; 0 for all)" },
	{ NULL },
};

const command activity_log_command = {
	.name = "activity-log",
	.summary = "Show what was deployed, removed and promoted, newest first",
	.examples = "bundlectl activity-log\n"
		    "bundlectl activity-log --bundle tidy --since 2027-01-01\n"
		    "bundlectl activity-log --event shadow-refused --limit 0 --json\n",
	.options = activity_options,
	.run = run_activity_log,
};
