/* Plans a deploy of a project's bundles, prints the plan, and applies it.
 *
 *     cc deploy.c $(pkg-config --cflags --libs libbundlelife) -o deploy
 *     ./deploy PROJECT
 */
#include <bundlelife.h>
#include <stdio.h>
#include <stdlib.h>

static void print_steps(const bndl_plan *plan)
{
	for (size_t i = 0; i < bndl_plan_count(plan); i++) {
		const bndl_step *step = bndl_plan_step(plan, i);

		printf("%-8s %s (%s)\n", bndl_action_name(bndl_step_action(step)),
		       bndl_step_path(step), bndl_step_bundle(step));
	}
}

static void print_diagnostics(const bndl_report *report)
{
	for (size_t i = 0; i < bndl_report_count(report); i++) {
		const bndl_diagnostic *diagnostic = bndl_report_diagnostic(report, i);
		const char *file = bndl_diagnostic_file(diagnostic);

		(void)fprintf(stderr, "%s: %s: %s\n", file ? file : "deploy",
			      bndl_severity_name(bndl_diagnostic_severity(diagnostic)),
			      bndl_diagnostic_message(diagnostic));
	}
}

int main(int argc, char **argv)
{
	const bndl_context_options options = {
		.size = sizeof(options),
		.folder = argc > 1 ? argv[1] : NULL,
		.flags = BNDL_CONTEXT_PROCESS_ENVIRONMENT,
	};
	bndl_context *context = NULL;
	bndl_plan *plan = NULL;
	bndl_status status = bndl_context_new(&context, &options);

	if (status == BNDL_OK)
		status = bndl_plan_use(&plan, context, NULL);
	print_steps(plan);
	/* A plan with findings may be applied too; this program asks for a clean one. */
	if (status == BNDL_OK)
		status = bndl_plan_apply(plan);
	print_diagnostics(bndl_plan_report(plan));
	printf("%s\n", bndl_status_name(status));
	bndl_plan_free(plan);
	bndl_context_free(context);
	return status == BNDL_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
