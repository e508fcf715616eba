/* add, disable, enable */
#include "commands.h"
#include "fetch.h"
#include "plan_view.h"

static bndl_status plan_add(bndl_plan **plan, const invocation *call, uint64_t flags)
{
	words plugins = option_values(call, "plugin");
	words only = option_values(call, "only");
	words providers = option_values(call, "provider");
	const bndl_add_options options = {
		.size = sizeof(options),
		.source = call->operands.items[0],
		.plugins = plugins.items,
		.plugin_count = plugins.count,
		.only = only.items,
		.only_count = only.count,
		.prefix = option_value(call, "prefix"),
		.providers = providers.items,
		.provider_count = providers.count,
		.flags = flags,
		.ref = option_value(call, "ref"),
		.path = option_value(call, "path"),
	};

	return bndl_plan_add(plan, call->context, &options);
}

static int run_add(const invocation *call)
{
	return run_fetching_plan(call, plan_add);
}

static int run_disable(const invocation *call)
{
	return make_and_run_plan(call, bndl_plan_disable);
}

static int run_enable(const invocation *call)
{
	return make_and_run_plan(call, bndl_plan_enable);
}

static const option_spec add_options[] = {
	{ "ref", "REF", "this branch, tag or commit of a repository" },
	{ "path", "PATH", "this folder inside the source" },
	{ "plugin", "NAME", "this plugin of a marketplace; repeatable" },
	{ "only", "NAME", "only this artifact, as NAME or KIND/NAME; repeatable" },
	{ "prefix", "P", "rename each artifact to P-NAME" },
	ALLOW_RUN_OPTION,
	PROVIDER_OPTION,
	FORCE_OPTION,
	DRY_RUN_OPTION,
	EXPECT_OPTION,
	{ NULL },
};

const command add_command = {
	.name = "add",
	.operands = "DIR|URL|OWNER/REPO",
	.summary = "Deploy a plugin, package or skills from a folder or from git",
	.examples = "bundlectl add vendor/knots\n"
		    "bundlectl add https://example.com/tide/knots.git#v1.2.0 --allow-run\n"
		    "bundlectl add ../plugins --plugin harbour --prefix hb\n"
		    "bundlectl add ../skills --only tide-tables --dry-run\n",
	.options = add_options,
	.least_operands = 1,
	.most_operands = 1,
	.run = run_add,
};

static const option_spec switch_options[] = {
	FORCE_OPTION, DRY_RUN_OPTION, EXPECT_OPTION, { NULL }
};

const command disable_command = {
	.name = "disable",
	.operands = "BUNDLE[/KIND/NAME]...",
	.summary = "Turn a bundle, an artifact or the quickref off",
	.examples = "bundlectl disable harbour/command/help\n"
		    "bundlectl disable tidy quickref --dry-run\n",
	.options = switch_options,
	.least_operands = 1,
	.most_operands = SIZE_MAX,
	.run = run_disable,
};

const command enable_command = {
	.name = "enable",
	.operands = "BUNDLE[/KIND/NAME]...",
	.summary = "Turn on what was disabled, or an opt-in hook",
	.examples = "bundlectl enable harbour/command/help\n"
		    "bundlectl enable guard-rails/hook/commit-check\n",
	.options = switch_options,
	.least_operands = 1,
	.most_operands = SIZE_MAX,
	.run = run_enable,
};
