/* --recursive: one command, run in each project of a monorepo. */
#include "commands.h"

static int run_in(const invocation *call, const bndl_projects *projects, size_t index)
{
	invocation nested = *call;
	bndl_status status = bndl_projects_new_context(&nested.context, projects, index);
	const char *path = bndl_projects_path(projects, index);

	if (call->json && index)
		(void)fputs(",\n", stdout);
	if (index)
		say(call, "%s", "");
	say(call, "Project %s", path);
	(void)fflush(stdout);

	int code = status == BNDL_OK ? run_in_project(&nested) : finish(call, status, NULL);

	/* The paths in its messages start from the project, and may be all that was printed. */
	if (code && !call->json) {
		(void)fflush(stdout);
		(void)fail(call, BNDL_INVALID, NULL, "%s failed in the project %s",
			   call->command->name, path);
	}
	bndl_context_free(nested.context);
	return code;
}

/* A failure in one project does not stop the others. The gravest exit code counts. */
static int run_in_each(const invocation *call, const bndl_projects *projects)
{
	if (call->json)
		(void)fputs("{\"search\": ", stdout);

	int code = finish(call, BNDL_OK, bndl_projects_report(projects));

	if (call->json)
		(void)fputs(", \"results\": [\n", stdout);
	for (size_t i = 0; i < bndl_projects_count(projects) && !is_interrupted(); i++) {
		int own = run_in(call, projects, i);

		code = own > code ? own : code;
	}
	if (call->json)
		printf("], \"ok\": %s}\n", code ? "false" : "true");
	return code;
}

int run_recursively(const invocation *call)
{
	if (call->operands.count || has_option(call, "expect") || has_option(call, "user"))
		return fail_usage(call, NULL,
				  "--recursive takes no operand, and neither --expect nor --user");

	bndl_projects *projects;
	bndl_status status = bndl_find_projects(&projects, call->context);
	int code = status == BNDL_OK ? run_in_each(call, projects) :
				       finish(call, status, bndl_projects_report(projects));

	bndl_projects_free(projects);
	return code;
}
