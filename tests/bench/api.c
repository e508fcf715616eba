/* Times calls in process, on the project in the working folder, and prints rows of a table.
 *
 *     api TITLE MANIFEST
 */
#include <bundlelife.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_SAMPLES = 1001 };

typedef struct subject {
	bndl_context *context;
	char manifest[4096];
	size_t length;
} subject;

static bndl_status validate_manifest(const subject *in)
{
	bndl_report *report;
	bndl_status status =
		bndl_validate_text(&report, "manifest.json", in->manifest, in->length, 0);

	bndl_report_free(report);
	return status;
}

static bndl_status plan_use(const subject *in)
{
	const char *providers = "claude,cursor,copilot,opencode";
	const bndl_deploy_options options = { .size = sizeof(options),
					      .providers = &providers,
					      .provider_count = 1 };
	bndl_plan *plan;
	bndl_status status = bndl_plan_use(&plan, in->context, &options);

	bndl_plan_free(plan);
	return status;
}

static bndl_status doctor(const subject *in)
{
	bndl_checkup *checkup;
	bndl_status status = bndl_doctor(&checkup, in->context, NULL);

	bndl_checkup_free(checkup);
	return status;
}

static double microseconds(void)
{
	struct timespec now;

	(void)clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int compare(const void *left, const void *right)
{
	const double *a = left;
	const double *b = right;

	return (*a > *b) - (*a < *b);
}

/* The median of as many calls as fit in a second, and of five at least. */
static void time_call(const char *title, const char *name, bndl_status (*call)(const subject *),
		      const subject *in)
{
	double samples[MOST_SAMPLES];
	double begun = microseconds();
	size_t count = 0;

	for (; count < 5 || (count < MOST_SAMPLES && microseconds() - begun < 1e6); count++) {
		double start = microseconds();

		if (call(in) != BNDL_OK) {
			(void)fprintf(stderr, "api: %s failed\n", name);
			exit(EXIT_FAILURE);
		}
		samples[count] = microseconds() - start;
	}
	qsort(samples, count, sizeof(*samples), compare);
	printf("| %s: `%s` | %.3f | | | | |\n", title, name, samples[count / 2] / 1e3);
}

int main(int argc, char **argv)
{
	FILE *file = argc == 3 ? fopen(argv[2], "r") : NULL;
	subject in = { 0 };

	if (!file)
		return EXIT_FAILURE;
	in.length = fread(in.manifest, 1, sizeof(in.manifest), file);
	if (fclose(file) != 0 || bndl_context_new(&in.context, NULL) != BNDL_OK)
		return EXIT_FAILURE;
	time_call(argv[1], "bndl_validate_text", validate_manifest, &in);
	time_call(argv[1], "bndl_plan_use", plan_use, &in);
	time_call(argv[1], "bndl_doctor", doctor, &in);
	bndl_context_free(in.context);
	return EXIT_SUCCESS;
}
