/* allow; and the question that any command asks on a terminal when it needs a grant. */
#include "commands.h"
#include "plan_view.h"

static bool has_new_grant;

static int list_grants(const invocation *call)
{
	bndl_grants *grants;
	bndl_status status = bndl_list_grants(&grants, call->context);

	for (size_t i = 0; i < bndl_grants_count(grants); i++)
		say(call, "%s", bndl_grants_folder(grants, i));

	int code = finish(call, status, bndl_grants_report(grants));

	bndl_grants_free(grants);
	return code;
}

static void print_outcome(const invocation *call, const bndl_plan *plan)
{
	static const char *const verbs[2][2] = { { "Would allow", "Allowed" },
						 { "Would revoke", "Revoked" } };
	const char *verb = verbs[has_option(call, "revoke")][bndl_plan_is_applied(plan) != 0];

	if (!bndl_plan_has_changes(plan))
		say(call, "Nothing to change.");
	else if (!call->operands.count)
		say(call, "%s every grant of this project.", verb);
	for (size_t i = 0; bndl_plan_has_changes(plan) && i < call->operands.count; i++)
		say(call, "%s %s for this project.", verb, call->operands.items[i]);
}

static int run_allow(const invocation *call)
{
	bool revokes = has_option(call, "revoke");
	const bndl_allow_options options = {
		.size = sizeof(options),
		.folders = call->operands.items,
		.folder_count = call->operands.count,
		.flags = plan_flags(call) | (revokes ? BNDL_ALLOW_REVOKE : 0),
	};
	bndl_plan *plan;

	if (!revokes && !call->operands.count)
		return list_grants(call);

	bndl_status status = bndl_plan_allow(&plan, call->context, &options);

	return run_plan_with(call, status, plan, print_outcome);
}

/* Returns whether the folder has a grant now that it did not have before. */
static bool grant(const invocation *call, const char *folder)
{
	const bndl_allow_options options = { sizeof(options), &folder, 1, BNDL_PLAN_LOCK };
	bndl_plan *plan;
	bndl_status status = bndl_plan_allow(&plan, call->context, &options);

	if (status == BNDL_OK)
		status = bndl_plan_apply(plan);
	if (status != BNDL_OK)
		finish_plan(call, status, plan);

	bool is_new = bndl_plan_is_applied(plan);

	bndl_plan_free(plan);
	return is_new;
}

bool ask_to_allow(const invocation *call, const bndl_report *report)
{
	for (size_t i = 0; i < bndl_report_count(report); i++) {
		const bndl_diagnostic *diagnostic = bndl_report_diagnostic(report, i);
		const char *folder = bndl_diagnostic_folder_to_allow(diagnostic);

		if (!folder || bndl_diagnostic_severity(diagnostic) != BNDL_SEVERITY_ERROR)
			continue;
		/* If more is needed, the next run asks for that. */
		has_new_grant = can_ask(call) &&
				confirm("the project leads here, outside itself. "
					"Allow it to read and write there?",
					folder) &&
				grant(call, folder);
		return has_new_grant;
	}
	return false;
}

int run_in_project(const invocation *call)
{
	int code;

	do {
		has_new_grant = false;
		code = call->command->run(call);
	} while (has_new_grant);
	return code;
}

static const option_spec allow_options[] = {
	{ "revoke", NULL, "take these grants back; all, if no folder is named" },
	DRY_RUN_OPTION,
	EXPECT_OPTION,
	{ NULL },
};

const command allow_command = {
	.name = "allow",
	.synonyms = " trust grant revoke ",
	.operands = "[DIR]...",
	.summary = "Let the project use folders outside it, or list them",
	.examples = "bundlectl allow ../team-bundles\n"
		    "bundlectl allow\n"
		    "bundlectl allow --revoke ../team-bundles\n",
	.options = allow_options,
	.most_operands = SIZE_MAX,
	.run = run_allow,
};
