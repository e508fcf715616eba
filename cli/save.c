#include "commands.h"
#include "plan_view.h"

static void print_save(const invocation *call, const bndl_plan *plan)
{
	size_t count = bndl_plan_saved_count(plan);

	for (size_t i = 0; i < count; i++)
		say_labelled(call, GOOD, "save", LABEL_WIDTH, "%s", bndl_plan_saved(plan, i));
	if (count || !bndl_plan_count(plan)) {
		print_plan_or(call, plan, "No edit to save.");
		return;
	}
	for (size_t i = 0; i < bndl_plan_count(plan); i++)
		print_both_changes(call, bndl_plan_step(plan, i));
}

static int run_save(const invocation *call)
{
	const bndl_save_options options = {
		.size = sizeof(options),
		.paths = call->operands.items,
		.path_count = call->operands.count,
		.into = option_value(call, "into"),
		.flags = plan_flags(call),
	};
	bndl_plan *plan;
	bndl_status status = bndl_plan_save(&plan, call->context, &options);

	return run_plan_with(call, status, plan, print_save);
}

static const option_spec save_options[] = {
	{ "into", "NAME", "save an override in this local bundle, which may be new" },
	DRY_RUN_OPTION,
	EXPECT_OPTION,
	{ NULL },
};

const command save_command = {
	.name = "save",
	.synonyms = " keep capture pull commit ",
	.operands = "PATH...",
	.summary = "Carry edits of deployed files back to their sources",
	.examples = "bundlectl save .cursor/rules/short.mdc\n"
		    "bundlectl save AGENTS.md .claude/skills --dry-run\n"
		    "bundlectl save .claude/agents/tester.md --into overrides\n",
	.options = save_options,
	.least_operands = 1,
	.most_operands = SIZE_MAX,
	.run = run_save,
};
