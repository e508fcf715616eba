#include "commands.h"

static size_t count_of(const bndl_report *report, bndl_severity severity)
{
	size_t count = 0;

	for (size_t i = 0; i < bndl_report_count(report); i++)
		count += bndl_diagnostic_severity(bndl_report_diagnostic(report, i)) == severity;
	return count;
}

int finish_validation(const invocation *call, bndl_status status, const bndl_report *report,
		      const char *subject)
{
	size_t errors = count_of(report, BNDL_SEVERITY_ERROR);
	size_t warnings = count_of(report, BNDL_SEVERITY_WARNING);
	invocation in_full = *call;

	in_full.verbose = true;

	int code = finish(&in_full, status, report);

	if (code <= EXIT_FINDING && status != BNDL_CANCELLED)
		say(call, "%s%s%s: %zu error%s, %zu warning%s", subject ? subject : "",
		    subject ? " is " : "", errors ? "invalid" : "valid", errors, plural(errors),
		    warnings, plural(warnings));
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
	int code = finish_validation(call, status, report, NULL);

	bndl_report_free(report);
	return code;
}

const option_spec validation_options[] = {
	{ "strict", NULL, "treat warnings as errors" },
	{ NULL },
};

const command validate_command = {
	.name = "validate",
	.synonyms = " lint ",
	.operands = "[PATH]...",
	.summary = "Check all bundles, or the given folders and files",
	.examples = "bundlectl validate\n"
		    "bundlectl validate --strict .aiwg/extensions/team-rules\n"
		    "bundlectl validate manifest.json skills/review/SKILL.md\n",
	.options = validation_options,
	.most_operands = SIZE_MAX,
	.run = run_validate,
};
