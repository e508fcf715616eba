#include "commands.h"
#include "plan_view.h"

static void ask_about_edits(bndl_plan *plan)
{
	for (size_t i = 0; i < bndl_plan_count(plan); i++) {
		const bndl_step *step = bndl_plan_step(plan, i);
		const char *entry = bndl_step_entry(step);
		char subject[LINE_SIZE] = "";

		if (!bndl_step_is_decidable(step) || bndl_step_reason(step) != BNDL_REASON_EDITED)
			continue;
		append(subject, "%s%s%s", bndl_step_path(step), entry ? ": " : "",
		       entry ? entry : "");
		if (confirm("you edited this. Save a backup and remove it?", subject))
			bndl_plan_decide(plan, step, BNDL_DECISION_OVERWRITE);
	}
}

static int run_remove(const invocation *call)
{
	bndl_deploy_options options = plan_options(call);
	bndl_plan *plan;

	if (has_option(call, "all"))
		options.flags |= BNDL_REMOVE_ALL;
	if (has_option(call, "keep-registry"))
		options.flags |= BNDL_REMOVE_KEEP_REGISTRY;

	bndl_status status = bndl_plan_remove(&plan, call->context, &options);

	if (can_ask(call) && !has_option(call, "force") && !has_option(call, "dry-run") &&
	    !has_option(call, "expect"))
		ask_about_edits(plan);
	return run_plan(call, status, plan);
}

static const option_spec remove_options[] = {
	{ "all", NULL, "every bundle on record" },
	PROVIDER_OPTION,
	{ "force", NULL, "remove edited files too, after saving a backup" },
	DRY_RUN_OPTION,
	EXPECT_OPTION,
	{ "keep-registry", NULL, "leave aiwg.config as it is" },
	{ NULL },
};

const command remove_command = {
	.name = "remove",
	.synonyms = " uninstall rm delete ",
	.operands = "NAME...|--all",
	.summary = "Take away what bundles deployed; their sources stay",
	.examples = "bundlectl remove tidy\n"
		    "bundlectl remove --all --provider cursor\n"
		    "bundlectl remove tidy --force --dry-run\n",
	.options = remove_options,
	.most_operands = SIZE_MAX,
	.run = run_remove,
};
