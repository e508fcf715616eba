/* A test's scratch folders, environment and memory, and the shell that runs in them. */
#include "support/harness.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static struct kept {
	struct kept *next;
	void *memory;
} * kept;
static const char *sandbox;
static bndl_context *context;

void *keep(void *memory)
{
	struct kept *note = malloc(sizeof(*note));

	if (!note || !memory)
		abort();
	*note = (struct kept){ kept, memory };
	kept = note;
	return memory;
}

PRINTF_LIKE(1, 0) static const char *vtext(const char *format, va_list args)
{
	va_list again;

	va_copy(again, args);

	size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
	char *result = keep(malloc(size));

	(void)vsnprintf(result, size, format, again);
	va_end(again);
	return result;
}

const char *text(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	const char *result = vtext(format, args);

	va_end(args);
	return result;
}

uint32_t random_below(uint64_t *state, uint32_t bound)
{
	*state = *state * 6364136223846793005U + 1442695040888963407U;
	return (uint32_t)(*state >> 33) % bound;
}

static int shell(const char *command)
{
	int status;
	pid_t child = fork();

	if (child == 0) {
		execl("/bin/sh", "sh", "-ec", command, (char *)NULL);
		_exit(127);
	}
	ck_assert(child > 0 && waitpid(child, &status, 0) == child);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static outcome capture(const char *command)
{
	require_features_of(command);

	int code =
		shell(text("exec </dev/null >'%s/out' 2>'%s/err'\n%s", sandbox, sandbox, command));

	return (outcome){ code, read_file(text("%s/out", sandbox)),
			  read_file(text("%s/err", sandbox)) };
}

outcome run(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	const char *command = vtext(format, args);

	va_end(args);
	return capture(command);
}

outcome expect_code_at(const char *file, int line, int code, const char *command)
{
	outcome result = capture(command);

	ck_assert_msg(result.code == code, "%s:%d: `%s` exited with %d, not %d\n%.4000s%.4000s",
		      file, line, command, result.code, code, result.out, result.err);
	return result;
}

static void reset_environment(void)
{
	static char *empty[] = { NULL };
	const char *const variables[][2] = {
		{ "PATH",
		  TEST_BUILDDIR ":" TEST_SRCDIR "/tests/support/bin:/usr/local/bin:/usr/bin:/bin" },
		{ "HOME", text("%s/home", sandbox) },
		{ "LC_ALL", "C" },
		{ "SRCDIR", TEST_SRCDIR },
		{ "BUILDDIR", TEST_BUILDDIR },
		{ "CASES", TEST_SRCDIR "/tests/cases" },
		{ "BUNDLECTL", TEST_BUILDDIR "/bundlectl" },
		/* A sanitizer's default exit code is 1, which tests would take for a finding. */
		{ "ASAN_OPTIONS", "exitcode=99" },
		{ "UBSAN_OPTIONS", "halt_on_error=1:exitcode=99:print_stacktrace=1" },
		{ "GIT_CONFIG_NOSYSTEM", "1" },
		/* So that no mistake in a test can reach another machine. */
		{ "GIT_ALLOW_PROTOCOL", "file" },
		{ "GIT_AUTHOR_NAME", "test" },
		{ "GIT_COMMITTER_NAME", "test" },
		{ "EMAIL", "test@example.com" },
	};

	environ = empty;
	for (size_t i = 0; i < COUNT(variables); i++)
		ck_assert(setenv(variables[i][0], variables[i][1], 1) == 0);
}

/* bundlectl looks upward for a project, and the tests would then change that one. */
static void refuse_enclosing_project(void)
{
	for (const char *slash = sandbox; slash; slash = strchr(slash + 1, '/')) {
		const char *root = text("%.*s/.aiwg", (int)(slash - sandbox), sandbox);

		ck_assert_msg(
			!exists(root) && !exists(text("%s-location", root)),
			"the tests would run inside the project of %s; set TMPDIR to another folder",
			root);
	}
}

const char *sandbox_folder(void)
{
	return sandbox;
}

void enter_sandbox(void)
{
	const char *base = getenv("TMPDIR");
	char *made = mkdtemp((char *)text("%s/bundlelife-test-XXXXXX", base ? base : "/tmp"));

	ck_assert(made && chdir(made) == 0);
	sandbox = keep(realpath(made, NULL));
	refuse_enclosing_project();
	reset_environment();
	umask(022);
	(void)chmod(".", 0755); /* not every file system can */
	ck_assert(mkdir("home", 0777) == 0 && mkdir("project", 0777) == 0 && chdir("project") == 0);
}

/* A failed test never gets here, so its sandbox stays to be looked at. */
void leave_sandbox(void)
{
	bndl_context_free(context);
	context = NULL;
	ck_assert(chdir("/") == 0);
	ck_assert(shell(text("chmod -R u+rwx '%s' 2>/dev/null || true; rm -rf '%s'", sandbox,
			     sandbox)) == 0);
}

const char *read_environment(void *data, const char *name)
{
	(void)data;
	return getenv(name);
}

bndl_context *test_context(void)
{
	bndl_context_options options = { .size = sizeof(options), .environment = read_environment };

	if (!context)
		ck_assert_int_eq(bndl_context_new(&context, &options), BNDL_OK);
	return context;
}
