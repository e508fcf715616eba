#include "commands.h"
#include "fetch.h"
#include "plan_view.h"

bndl_status plan_update(bndl_plan **plan, const invocation *call, uint64_t flags)
{
	const bndl_update_options options = {
		.size = sizeof(options),
		.bundles = call->operands.items,
		.bundle_count = call->operands.count,
		.ref = option_value(call, "ref"),
		.flags = flags,
	};

	return bndl_plan_update(plan, call->context, &options);
}

static int run_update(const invocation *call)
{
	return run_fetching_plan(call, plan_update);
}

static const option_spec update_options[] = {
	{ "ref", "REF", "follow this branch, tag or commit from now on" },
	ALLOW_RUN_OPTION,
	FORCE_OPTION,
	DRY_RUN_OPTION,
	{ "check", NULL, "change nothing; exit 1 if anything is newer" },
	EXPECT_OPTION,
	{ NULL },
};

const command update_command = {
	.name = "update",
	.synonyms = " upgrade pull fetch outdated ",
	.operands = "[NAME]...",
	.summary = "Update bundles from git, and pin their new commits",
	.examples = "bundlectl update --dry-run\n"
		    "bundlectl update knots --ref v2.0.0 --allow-run\n",
	.options = update_options,
	.most_operands = SIZE_MAX,
	.run = run_update,
};
