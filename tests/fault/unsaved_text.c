/* Checking unsaved text when any one call fails, and many times over. */
#include "fault/calls.h"
#include "support/projects.h"

#include <errno.h>
#include <string.h>

#define TIDY ".aiwg/extensions/tidy/"

static long calls_to_go;

static int fail_in_turn(const call *made)
{
	if (--calls_to_go != 0)
		return 0;
	return made->traits & SYSTEM_CALL ? EIO : ENOMEM;
}

/* Returns the status of a check whose findings have ranges, fixes and related places. */
static bndl_status check_unsaved(bndl_context *context)
{
	static const char *const files[][2] = {
		{ TIDY "rules/short.md",
		  "---\ndescription: Use: it\nalwaysApply: maybe\n---\nText\n" },
		{ TIDY "skills/new/SKILL.md", "Text\n" },
		{ ".aiwg/aiwg.config",
		  "{\"providers\": \"codex\", \"bundlelife\": {\"upstraem\": \"x\"}}" },
	};
	bndl_report *report = NULL;
	bndl_status status = BNDL_OK;

	for (size_t i = 0; i < COUNT(files) && status == BNDL_OK; i++)
		status = bndl_context_set_overlay(context, files[i][0], files[i][1],
						  strlen(files[i][1]));
	if (status == BNDL_OK)
		status = bndl_validate(&report, context, NULL);
	bndl_report_free(report);
	bndl_context_set_overlay(context, NULL, NULL, 0);
	return status;
}

TEST(a_check_of_unsaved_text_survives_each_failure_and_keeps_nothing)
{
	bndl_context *context = test_context();
	long turn = 0;

	add_tidy("rule\n");
	do {
		calls_to_go = ++turn;
		start_watching(&(const watcher){ fail_in_turn }, (machine){ 0 });

		bndl_status status = check_unsaved(context);

		ck_assert_pstr_eq(stop_watching(), NULL);
		ck_assert(status == BNDL_INVALID ||
			  (calls_to_go <= 0 && (status == BNDL_IO || status == BNDL_NO_MEMORY)));
	} while (calls_to_go <= 0);
	ck_assert_int_gt(turn, 20);
}
