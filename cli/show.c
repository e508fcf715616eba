#include "commands.h"

#include <string.h>

static int show(const invocation *call, bndl_kind kind)
{
	const bndl_show_options options = { sizeof(options), call->operands.items[1], kind };
	bndl_page *page;
	bndl_status status = bndl_show(&page, call->context, &options);
	const char *body = bndl_page_body(page);

	if (body && speaks(call))
		print_lines(body);

	int code = finish(call, status, bndl_page_report(page));

	bndl_page_free(page);
	return code;
}

static int run_show(const invocation *call)
{
	const char *given = call->operands.items[0];
	const char *names[KINDS];

	for (bndl_kind kind = 0; (int)kind < KINDS; kind++) {
		names[kind] = bndl_kind_name(kind);
		if (strcmp(names[kind], given) == 0)
			return show(call, kind);
	}
	return fail_usage(call, bndl_suggest(given, names, KINDS),
			  "\"%s\" is not agent, command, skill, rule, hook or server", given);
}

const command show_command = {
	.name = "show",
	.operands = "KIND NAME",
	.summary = "Print the body of an agent, command, skill or rule",
	.examples = "bundlectl show skill review-checklist\n"
		    "bundlectl show agent 'Test Engineer' --upstream ~/src/aiwg\n",
	.least_operands = 2,
	.most_operands = 2,
	.run = run_show,
};
