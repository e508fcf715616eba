#include "commands.h"
#include "plan_view.h"

static void print_import(const invocation *call, const bndl_plan *plan)
{
	invocation brief = *call;
	bool is_done = bndl_plan_is_applied(plan);

	if (!bndl_plan_has_changes(plan))
		return;
	brief.verbose = has_option(call, "verbose");
	print_steps(&brief, plan);
	print_records(call, plan, !is_done);
	say(call, "%s them as the bundle %s.", is_done ? "Imported" : "Would import",
	    call->operands.items[0]);
	if (is_done)
		advise(call, "For another tool, run bundlectl config add providers NAME, "
			     "then bundlectl use.");
}

static int run_import(const invocation *call)
{
	const words providers = option_values(call, "from");
	const bndl_import_options options = {
		.size = sizeof(options),
		.id = call->operands.items[0],
		.providers = providers.items,
		.provider_count = providers.count,
		.paths = call->operands.items + 1,
		.path_count = call->operands.count - 1,
		.flags = plan_flags(call),
	};
	bndl_plan *plan;
	bndl_status status = bndl_plan_import(&plan, call->context, &options);
	/* Every file that is left is named, however many there are. */
	invocation naming_all = *call;

	naming_all.verbose = true;
	return run_plan_with(&naming_all, status, plan, print_import);
}

static const option_spec import_options[] = {
	{ "from", "P[,P...]", "take only these providers' files" },
	DRY_RUN_OPTION,
	EXPECT_OPTION,
	{ NULL },
};

const command import_command = {
	.name = "import",
	.synonyms = " adopt migrate ",
	.operands = "NAME [PATH...]",
	.summary = "Make a bundle of the provider files that the project has",
	.examples = "bundlectl import team --dry-run\n"
		    "bundlectl import team --from claude .claude/skills\n",
	.options = import_options,
	.least_operands = 1,
	.most_operands = SIZE_MAX,
	.run = run_import,
};
