/* Times calls in process, on the project in the working folder, and prints rows of a table.
 *
 *     api TITLE MANIFEST
 *
 * Where a check with an overlay is quick, it also tells what many of them leave behind.
 */
#include <bundlelife.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { MOST_SAMPLES = 1001, MANY_CALLS = 10000, WARM_UP_CALLS = 100 };
static const double quick_microseconds = 5000;

typedef struct subject {
	bndl_context *context;
	const char *path;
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

/* What an editor does after each keystroke. */
static bndl_status check_with_overlay(const subject *in)
{
	bndl_report *report = NULL;
	bndl_status status =
		bndl_context_set_overlay(in->context, in->path, in->manifest, in->length);

	if (status == BNDL_OK)
		status = bndl_validate(&report, in->context, NULL);
	bndl_report_free(report);
	bndl_context_set_overlay(in->context, in->path, NULL, 0);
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

static bndl_status inspect(const subject *in)
{
	bndl_overview *overview;
	bndl_status status = bndl_inspect(&overview, in->context, NULL);

	bndl_overview_free(overview);
	return status;
}

static bndl_status resolve(const subject *in)
{
	bndl_resolution *resolution;
	bndl_status status = bndl_resolve(&resolution, in->context, NULL);

	bndl_resolution_free(resolution);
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
static double time_call(const char *title, const char *name, bndl_status (*call)(const subject *),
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
	return samples[count / 2];
}

static long peak_kib(void)
{
	struct rusage usage = { 0 };

	(void)getrusage(RUSAGE_SELF, &usage);
	return usage.ru_maxrss;
}

static int first_free_descriptor(void)
{
	int descriptor = dup(STDOUT_FILENO);

	(void)close(descriptor);
	return descriptor;
}

static void measure_growth(const char *title, const subject *in)
{
	for (int i = 0; i < WARM_UP_CALLS; i++)
		check_with_overlay(in);

	long memory = peak_kib();
	int descriptor = first_free_descriptor();

	for (int i = 0; i < MANY_CALLS; i++)
		check_with_overlay(in);
	printf("| %s: %d such calls add %ld KiB and %d descriptors | | | | | |\n", title,
	       MANY_CALLS, peak_kib() - memory, first_free_descriptor() - descriptor);
}

int main(int argc, char **argv)
{
	FILE *file = argc == 3 ? fopen(argv[2], "r") : NULL;
	subject in = { .path = file ? argv[2] : NULL };

	if (!file)
		return EXIT_FAILURE;
	in.length = fread(in.manifest, 1, sizeof(in.manifest), file);
	if (fclose(file) != 0 || bndl_context_new(&in.context, NULL) != BNDL_OK)
		return EXIT_FAILURE;
	time_call(argv[1], "bndl_validate_text", validate_manifest, &in);
	if (time_call(argv[1], "bndl_validate, one overlay", check_with_overlay, &in) <
	    quick_microseconds)
		measure_growth(argv[1], &in);
	time_call(argv[1], "bndl_plan_use", plan_use, &in);
	time_call(argv[1], "bndl_doctor", doctor, &in);
	time_call(argv[1], "bndl_inspect", inspect, &in);
	time_call(argv[1], "bndl_resolve", resolve, &in);
	bndl_context_free(in.context);
	return EXIT_SUCCESS;
}
