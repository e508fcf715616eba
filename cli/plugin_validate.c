#include "commands.h"

static int run_plugin_validate(const invocation *call)
{
	const bndl_plugin_validate_options options = {
		.size = sizeof(options),
		.folder = call->operands.items[0],
		.flags = has_option(call, "strict") ? BNDL_PLUGIN_VALIDATE_STRICT : 0,
	};
	bndl_report *report;
	bndl_status status = bndl_plugin_validate(&report, call->context, &options);
	int code = finish_validation(call, status, report, NULL);

	bndl_report_free(report);
	return code;
}

const command plugin_validate_command = {
	.name = "plugin validate",
	.operands = "DIR",
	.summary =
		"Check a plugin or marketplace as Claude Code " BNDL_PLUGIN_CLIENT_VERSION " does",
	.examples = "bundlectl plugin validate .\n"
		    "bundlectl plugin validate --strict dist/plugin\n",
	.options = validation_options,
	.least_operands = 1,
	.most_operands = 1,
	.run = run_plugin_validate,
};
