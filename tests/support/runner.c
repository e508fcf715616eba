/* Runs the tests that registered themselves, and ends with the totals. */
#include "support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TIMEOUT_SECONDS = 240, MOST_TESTS = 4096 };

static struct registered {
	const TTest *test;
	int count;
} tests[MOST_TESTS];
static size_t test_count;

void register_test(const TTest *test, int count)
{
	if (test_count == MOST_TESTS)
		abort();
	tests[test_count++] = (struct registered){ test, count };
}

/* "tests/unit/map.c" is the suite "unit/map". */
static const char *suite_name(const char *file)
{
	const char *start = file;

	for (const char *found = file; (found = strstr(found, "tests/")); found++)
		start = found + strlen("tests/");
	return text("%.*s", (int)(strlen(start) - strlen(".c")), start);
}

/* TEST_SHARD=1/2 keeps the second of every two tests, so that runners can share the work. */
static bool in_shard(size_t index)
{
	const char *shard = getenv("TEST_SHARD");
	char *slash;

	if (!shard)
		return true;

	size_t wanted = strtoul(shard, &slash, 10);

	return index % strtoul(slash + 1, NULL, 10) == wanted;
}

/* TEST_FOLDER=scenario keeps the suites of that folder. */
static bool in_folder(const TTest *test)
{
	const char *folder = getenv("TEST_FOLDER");

	return !folder || strncmp(suite_name(test->file), folder, strlen(folder)) == 0;
}

static void add_tests(SRunner *runner)
{
	Suite *suite = NULL;

	for (size_t i = 0; i < test_count; i++) {
		const TTest *test = tests[i].test;

		if (!i || strcmp(test->file, tests[i - 1].test->file) != 0) {
			suite = suite_create(suite_name(test->file));
			srunner_add_suite(runner, suite);
		}

		TCase *test_case = tcase_create(test->name);

		tcase_add_checked_fixture(test_case, enter_sandbox, leave_sandbox);
		tcase_set_timeout(test_case, TIMEOUT_SECONDS);
		for (int round = 0; round < tests[i].count; round++)
			if (in_folder(test) && in_shard(i + (size_t)round))
				tcase_add_loop_test(test_case, test, round, round + 1);
		suite_add_tcase(suite, test_case);
	}
}

static void print_failures(SRunner *runner)
{
	TestResult **failures = srunner_failures(runner);

	for (int i = 0; i < srunner_ntests_failed(runner); i++)
		printf("%s:%d: %s: %s\n", tr_lfile(failures[i]), tr_lno(failures[i]),
		       tr_tcname(failures[i]), tr_msg(failures[i]));
	free(failures);
}

int main(void)
{
	SRunner *runner = srunner_create(NULL);

	check_set_max_msg_size(1 << 20);
	add_tests(runner);
	srunner_run_all(runner, getenv("CK_VERBOSITY") ? CK_ENV : CK_SILENT);
	print_failures(runner);

	int failed = srunner_ntests_failed(runner);
	int passed = srunner_ntests_run(runner) - failed;

	srunner_free(runner);
	printf("%d passed, %d failed\n", passed, failed);
	return failed || !passed ? EXIT_FAILURE : EXIT_SUCCESS;
}
