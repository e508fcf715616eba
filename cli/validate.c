#include "commands.h"

static size_t count_of(const bndl_report *report, bndl_severity severity)
{
	size_t count = 0;

	for (size_t i = 0; i < bndl_report_count(report); i++)
		count += bndl_diagnostic_severity(bndl_report_diagnostic(report, i)) == severity;
	return count;
}

int finish_validation(const invocation *call, bndl_status status, bndl_report *report)
{
	size_t errors = count_of(report, BNDL_SEVERITY_ERROR);
	size_t warnings = count_of(report, BNDL_SEVERITY_WARNING);
	int code = finish(call, status, report);

	if (code <= EXIT_FINDING && status != BNDL_CANCELLED)
		say(call, "%s: %zu error%s, %zu warning%s", errors ? "invalid" : "valid", errors,
		    plural(errors), warnings, plural(warnings));
	bndl_report_free(report);
	return code;
}

static int run_validate(const invocation *call)
{
	const bndl_validate_options options = {
		.size = sizeof(options),
		.paths = call->operands.items,
		.path_count = call->operands.count,
		.flags = has_option(call, "strict") ? BNDL_VALIDATE_STRICT : 0,
	};
	bndl_report *report;
	bndl_status status = bndl_validate(&report, call->context, &options);

	return finish_validation(call, status, report);
}

const option_spec validation_options[] = {
	{ "strict", NULL, "treat warnings as errors" },
	{ NULL },
};

const command validate_command = {
	.name = "validate",
	.operands = "[PATH...]",
	.summary = "Check all bundles, or the given folders and files",
	.examples = "bundlectl validate\n"
		    "bundlectl validate --strict .aiwg/extensions/team-rules\n"
		    "bundlectl validate manifest.json skills/review/SKILL.md\n",
	.options = validation_options,
	.most_operands = SIZE_MAX,
	.run = run_validate,
};
