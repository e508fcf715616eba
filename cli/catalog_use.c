#include "commands.h"
#include "plan_view.h"

static int run_catalog_use(const invocation *call)
{
	words plugins = option_values(call, "plugin");
	words skills = option_values(call, "skill");
	words hooks = option_values(call, "hook");
	words servers = option_values(call, "mcp-server");
	bndl_deploy_options shared = plan_options(call);
	bndl_catalog_use_options options = {
		.size = sizeof(options),
		.config = option_value(call, "config"),
		.root = option_value(call, "root"),
		.plugins = plugins.items,
		.plugin_count = plugins.count,
		.skills = skills.items,
		.skill_count = skills.count,
		.hooks = hooks.items,
		.hook_count = hooks.count,
		.servers = servers.items,
		.server_count = servers.count,
		.providers = shared.providers,
		.provider_count = shared.provider_count,
		.flags = shared.flags,
	};
	bndl_plan *plan;

	if (option_values(call, "root").count > 1)
		return fail_usage(call, NULL, "--root takes one root");

	bndl_status status = bndl_plan_catalog_use(&plan, call->context, &options);

	return run_plan(call, status, plan);
}

static const option_spec catalog_use_options[] = {
	CONFIG_OPTION,
	{ "root", "ROOT", "select a root's defaults (default: the git origin's)" },
	{ "plugin", "ID", "select a plugin's contents; repeatable" },
	{ "skill", "ID", "select a skill, with its references; repeatable" },
	{ "hook", "ID", "select a hook; repeatable" },
	{ "mcp-server", "ID", "select an MCP server; repeatable" },
	PROVIDER_OPTION,
	{ "no-project-local", NULL, "no effect, as no local bundle is deployed anyway" },
	FORCE_OPTION,
	DRY_RUN_OPTION,
	CHECK_OPTION,
	EXPECT_OPTION,
	{ NULL },
};

const command catalog_use_command = {
	.name = "catalog use",
	.summary = "Deploy a selection from an AIR catalog",
	.examples = "bundlectl catalog use --root shop\n"
		    "bundlectl catalog use --plugin bakery --skill frost --provider codex\n"
		    "bundlectl catalog use --config team/air.json --dry-run\n",
	.options = catalog_use_options,
	.run = run_catalog_use,
};
