/* What the commands that may fetch from git share, and the question before new code is approved. */
#include "fetch.h"
#include "plan_view.h"

#include <string.h>

uint64_t fetch_flags(const invocation *call)
{
	if (has_option(call, "offline"))
		return 0;
	return can_ask(call) ? BNDL_GIT_FETCH | BNDL_GIT_PROMPT : BNDL_GIT_FETCH;
}

/* Shows the code that the plan would approve, if there is any. Returns whether the user agrees. */
static bool agrees_to_code(const bndl_plan *plan)
{
	const bndl_report *report = bndl_plan_report(plan);
	const char *subject = NULL;

	for (size_t i = 0; i < bndl_report_count(report); i++) {
		const bndl_diagnostic *note = bndl_report_diagnostic(report, i);

		if (strcmp(bndl_diagnostic_code(note), "approves-code") != 0)
			continue;
		clear_progress();
		put_text(stderr, bndl_diagnostic_message(note));
		(void)fputs("\n  ", stderr);
		put_text(stderr, bndl_diagnostic_hint(note));
		(void)fputc('\n', stderr);
		subject = subject ? "these bundles" : bndl_diagnostic_bundle(note);
	}
	return !subject ||
	       confirm("your tools would run this code by themselves. Approve it?", subject);
}

/* The question is about a plan that is made already, so that the answer holds for just that code.
 */
int run_fetching_plan(const invocation *call,
		      bndl_status (*make_plan)(bndl_plan **, const invocation *, uint64_t flags))
{
	uint64_t flags = plan_flags(call) | fetch_flags(call);
	bool is_allowed = has_option(call, "allow-run");
	bool asks = !is_allowed && can_ask(call) && (flags & BNDL_PLAN_LOCK) &&
		    !has_option(call, "expect");
	bndl_plan *plan;
	bndl_status status =
		make_plan(&plan, call, is_allowed || asks ? flags | BNDL_GIT_ALLOW_RUN : flags);

	if (asks && bndl_plan_has_changes(plan) && !agrees_to_code(plan)) {
		bndl_plan_free(plan);
		status = make_plan(&plan, call, flags);
	}
	return run_plan(call, status, plan);
}
