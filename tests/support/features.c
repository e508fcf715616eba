/* Skipping the tests that need what the scratch folder's file system lacks. */
#include "support/harness.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void skip_test(const char *reason)
{
	/* Check counts it as passed, and tools/run-tests moves it by this line. */
	printf("skipped %s: %s\n", tcase_name(), reason);
	(void)fflush(stdout);
	leave_sandbox();
	_exit(EXIT_SUCCESS);
}

/* A name beside the project, which does not exist. */
static const char *probe(const char *name)
{
	return text("%s/%s", sandbox_folder(), name);
}

void needs_links(void)
{
	if (symlink("nowhere", probe("probe")) != 0)
		skip_test("the file system has no links");
	ck_assert(unlink(probe("probe")) == 0);
}

void needs_modes(void)
{
	struct stat status;

	write_file(probe("probe"), "");
	if (chmod(probe("probe"), 0604) != 0 || stat(probe("probe"), &status) != 0 ||
	    (status.st_mode & 0777) != 0604)
		skip_test("the file system has no modes");
	ck_assert(unlink(probe("probe")) == 0);
}

void needs_case(void)
{
	write_file(probe("probe"), "");
	if (exists(probe("PROBE")))
		skip_test("the file system ignores case");
	ck_assert(unlink(probe("probe")) == 0);
}

static bool matches(const char *command, const char *pattern)
{
	regex_t compiled;

	ck_assert(regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) == 0);

	bool found = regexec(&compiled, command, 0, NULL, 0) == 0;

	regfree(&compiled);
	return found;
}

void require_features_of(const char *command)
{
	if (matches(command, "(^|[^a-z-])(ln|mkfifo) "))
		needs_links();
	/* Where there are no modes, all files can be run and written already. */
	if (matches(command, "mode-of |chown |chmod (-R )?([0-6]|7[0-46]|[ugoa]*[-=][rwx])"))
		needs_modes();
}
