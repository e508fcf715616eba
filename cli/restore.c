#include "commands.h"
#include "plan_view.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void print_heading(const invocation *call, const bndl_backups *backups, size_t index)
{
	time_t saved = (time_t)bndl_backups_time(backups, index);
	char when[LINE_SIZE] = "";
	struct tm local;

	if (localtime_r(&saved, &local))
		(void)strftime(when, sizeof(when), "%Y-%m-%d %H:%M", &local);
	say(call, "Backup %" PRIu64 ", %s", bndl_backups_number(backups, index), when);
}

static int list_backups(const invocation *call)
{
	bndl_backups *backups;
	bndl_status status = bndl_list_backups(&backups, call->context);
	size_t count = bndl_backups_count(backups);

	for (size_t i = 0; i < count; i++) {
		if (!i || bndl_backups_number(backups, i) != bndl_backups_number(backups, i - 1))
			print_heading(call, backups, i);
		say(call, "  %s", bndl_backups_path(backups, i));
	}
	if (status == BNDL_OK)
		advise(call, "%s",
		       count ? "Put one back with: bundlectl restore N [PATH]..." : "No backups.");

	int code = finish(call, status, bndl_backups_report(backups));

	bndl_backups_free(backups);
	return code;
}

static int run_restore(const invocation *call)
{
	if (!call->operands.count)
		return list_backups(call);

	const char *number = call->operands.items[0];

	if (!*number || number[strspn(number, "0123456789")])
		return fail(call, BNDL_MISUSE, "bundlectl restore lists the backups",
			    "\"%s\" is not the number of a backup", number);

	const bndl_restore_options options = {
		.size = sizeof(options),
		.number = strtoull(number, NULL, 10),
		.paths = call->operands.items + 1,
		.path_count = call->operands.count - 1,
		.flags = plan_flags(call),
	};
	bndl_plan *plan;
	bndl_status status = bndl_plan_restore(&plan, call->context, &options);

	return run_plan(call, status, plan);
}

static const option_spec restore_options[] = { DRY_RUN_OPTION, EXPECT_OPTION, { NULL } };

const command restore_command = {
	.name = "restore",
	.synonyms = " undo backup backups revert ",
	.operands = "[N [PATH]...]",
	.summary = "List the backups, or put one back",
	.examples = "bundlectl restore\n"
		    "bundlectl restore 2\n"
		    "bundlectl restore 2 .claude/rules/short.md --dry-run\n",
	.options = restore_options,
	.most_operands = SIZE_MAX,
	.run = run_restore,
};
