#include "commands.h"
#include "fetch.h"
#include "plan_view.h"

static void print_use(const invocation *call, const bndl_plan *plan)
{
	bool is_bare = !call->operands.count && !has_option(call, "no-project-local");

	print_plan_or(call, plan,
		      is_bare ? "No bundle has anything to deploy. " HOW_TO_START :
				"Nothing to do.");
}

static int run_use(const invocation *call)
{
	bndl_deploy_options options = plan_options(call);
	bndl_plan *plan;

	if (has_option(call, "no-project-local"))
		options.flags |= BNDL_USE_NO_PROJECT_LOCAL;
	/* A preview takes no lock, and never fetches. */
	if (options.flags & BNDL_PLAN_LOCK)
		options.flags |= fetch_flags(call);

	bndl_status status = bndl_plan_use(&plan, call->context, &options);

	return run_plan_with(call, status, plan, print_use);
}

static const option_spec use_options[] = {
	PROVIDER_OPTION, NO_PROJECT_LOCAL_OPTION, FORCE_OPTION,     DRY_RUN_OPTION,
	CHECK_OPTION,    EXPECT_OPTION,           RECURSIVE_OPTION, { NULL },
};

const command use_command = {
	.name = "use",
	.heading = "Deploy",
	.synonyms = " install deploy sync apply ",
	.operands = "[NAME|DIR]...",
	.summary = "Deploy bundles, and bring deployed ones up to date",
	.examples = "bundlectl use\n"
		    "bundlectl use tidy --provider claude,codex\n"
		    "bundlectl use sdlc --upstream ~/src/aiwg --dry-run\n"
		    "bundlectl use --check\n",
	.options = use_options,
	.most_operands = SIZE_MAX,
	.run = run_use,
};
