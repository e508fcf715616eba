/* The code of docs/embedding.md: deploys a project, prints its rules, and checks unsaved text.
 *
 *     cc tour.c $(pkg-config --cflags --libs libbundlelife) -o tour
 *     ./tour PROJECT
 */
#include <bundlelife.h>
#include <stdio.h>
#include <string.h>

static void print_report(const bndl_report *report)
{
	for (size_t i = 0; i < bndl_report_count(report); i++) {
		const bndl_diagnostic *each = bndl_report_diagnostic(report, i);
		const char *file = bndl_diagnostic_file(each);

		printf("%s: %s\n", file ? file : "project", bndl_diagnostic_message(each));
	}
}

static bndl_status deploy(bndl_context *context)
{
	bndl_plan *plan;
	bndl_status status = bndl_plan_use(&plan, context, NULL);

	for (size_t i = 0; i < bndl_plan_count(plan); i++) {
		const bndl_step *step = bndl_plan_step(plan, i);

		printf("%s %s\n", bndl_action_name(bndl_step_action(step)), bndl_step_path(step));
	}
	if (status == BNDL_OK)
		status = bndl_plan_apply(plan);
	print_report(bndl_plan_report(plan));
	bndl_plan_free(plan);
	return status;
}

static void print_rules(bndl_context *context)
{
	bndl_resolution *resolution;

	bndl_resolve(&resolution, context, NULL);
	for (size_t i = 0; i < bndl_resolution_count(resolution); i++) {
		const bndl_artifact *each = bndl_resolution_artifact(resolution, i);

		if (bndl_artifact_effect(each) == BNDL_EFFECT_ACTIVE &&
		    bndl_artifact_kind(each) == BNDL_KIND_RULE)
			printf("%s: %s", bndl_artifact_name(each), bndl_artifact_body(each));
	}
	print_report(bndl_resolution_report(resolution));
	bndl_resolution_free(resolution);
}

static void check_unsaved(bndl_context *context, const char *path, const char *text)
{
	bndl_report *report;

	if (bndl_context_set_overlay(context, path, text, strlen(text)) != BNDL_OK)
		return;
	bndl_validate(&report, context, NULL);
	print_report(report);
	bndl_report_free(report);
	bndl_context_set_overlay(context, path, NULL, 0);
}

int main(int argc, char **argv)
{
	const bndl_context_options options = {
		.size = sizeof(options),
		.folder = argc > 1 ? argv[1] : NULL,
		.flags = BNDL_CONTEXT_PROCESS_ENVIRONMENT,
	};
	bndl_context *context;

	if (bndl_context_new(&context, &options) != BNDL_OK)
		return 1;

	bndl_status status = deploy(context);

	print_rules(context);
	check_unsaved(context, ".aiwg/extensions/team/rules/draft.md",
		      "---\nglobs: 3\n---\nText.\n");
	bndl_context_free(context);
	return status == BNDL_OK ? 0 : 1;
}
