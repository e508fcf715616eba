/* new-bundle, new-provider */
#include "commands.h"
#include "plan_view.h"

#include <string.h>

static const char *type_of(const invocation *call)
{
	return call->command == &new_provider_command ? "provider" : option_value(call, "type");
}

static void print_files(const invocation *call, const bndl_plan *plan)
{
	const char *type = type_of(call);

	for (size_t i = 0; i < bndl_plan_record_count(plan); i++)
		say_labelled(call, GOOD, "create", LABEL_WIDTH, "%s", bndl_plan_record(plan, i));
	if (bndl_plan_is_applied(plan))
		advise(call, "Edit it, then deploy with: bundlectl use %s%s",
		       type && strcmp(type, "provider") == 0 ? "--provider " : "",
		       call->operands.items[0]);
	else if (bndl_plan_has_changes(plan))
		say(call, "%zu to create.", bndl_plan_record_count(plan));
}

static int run_new_bundle(const invocation *call)
{
	const bndl_scaffold_options options = {
		.size = sizeof(options),
		.id = call->operands.items[0],
		.type = type_of(call),
		.starter = option_value(call, "starter"),
		.description = option_value(call, "description"),
		.extends = option_value(call, "extends"),
		.flags = plan_flags(call),
	};
	bndl_plan *plan;
	bndl_status status = bndl_plan_scaffold(&plan, call->context, &options);

	return run_plan_with(call, status, plan, print_files);
}

static const option_spec bundle_options[] = {
	{ "type", "T", "extension (default), addon, framework, plugin or provider" },
	{ "starter", "S", "its first artifact: skill, rule, agent or minimal (none)" },
	{ "description", "TEXT", "what it is for" },
	DRY_RUN_OPTION,
	EXPECT_OPTION,
	{ NULL },
};

const command new_bundle_command = {
	.name = "new-bundle",
	.heading = "Write bundles",
	.synonyms = " init create new-extension new-addon new-framework new-plugin ",
	.operands = "NAME",
	.summary = "Start a bundle that is ready to deploy",
	.examples =
		"bundlectl new-bundle tidy\n"
		"bundlectl new-bundle house-style --starter rule --description \"How we write\"\n",
	.options = bundle_options,
	.least_operands = 1,
	.most_operands = 1,
	.run = run_new_bundle,
};

static const option_spec provider_options[] = {
	{ "extends", "P", "the provider whose files it writes (default: claude)" },
	{ "description", "TEXT", "what it is for" },
	DRY_RUN_OPTION,
	EXPECT_OPTION,
	{ NULL },
};

const command new_provider_command = {
	.name = "new-provider",
	.operands = "NAME",
	.summary = "Start a provider of your own, based on a known one",
	.examples = "bundlectl new-provider house-ide --extends cursor\n",
	.options = provider_options,
	.least_operands = 1,
	.most_operands = 1,
	.run = run_new_bundle,
};
