#include "fault/trial.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define EDIT "\nedit %zu.\n"

/* Sanitizers make each run several times slower. Primes fall in step with no loop. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { USUAL_STRIDE = 13 };
#else
enum { USUAL_STRIDE = 1 };
#endif
enum { THREADED_STRIDE = 211 };

static size_t chosen_stride = USUAL_STRIDE;
static bool is_verbose;
static const char *outposts;

/* Before any test, because a test does not see the environment. */
__attribute__((constructor)) static void read_settings(void)
{
	const char *wanted = getenv("FAULT_STRIDE");

	if (wanted && strtoul(wanted, NULL, 10))
		chosen_stride = strtoul(wanted, NULL, 10);
	is_verbose = getenv("FAULT_VERBOSE") != NULL;
	if (access("/dev/shm", W_OK) == 0)
		(void)setenv("TMPDIR", "/dev/shm", 0);
}

size_t stride(const trial *self)
{
	return chosen_stride * (self->scenario->threads ? THREADED_STRIDE : 1);
}

void reach_point(trial *self, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	(void)vsnprintf(self->point, sizeof(self->point), format, args);
	va_end(args);
	self->points++;
}

void fail_trial(const trial *self, const char *message)
{
	ck_abort_msg("%s: %s: %s", self->scenario->name, self->point, message);
	abort();
}

static void note_first_error(result *ending, const bndl_report *report)
{
	for (size_t i = bndl_report_count(report); i > 0; i--) {
		const bndl_diagnostic *each = bndl_report_diagnostic(report, i - 1);
		const char *file = bndl_diagnostic_file(each);
		const char *message = bndl_diagnostic_message(each);

		ending->left_denied |= strcmp(bndl_diagnostic_code(each), "not-imported") == 0 &&
				       strstr(message, "Permission denied");
		if (bndl_diagnostic_severity(each) == BNDL_SEVERITY_ERROR)
			(void)snprintf(ending->message, sizeof(ending->message), "%s, %s: %s",
				       bndl_status_name(ending->status), file ? file : "",
				       message ? message : "");
	}
}

static result run_plan(const trial *self, uint64_t flags, bool applies)
{
	bndl_plan *plan;
	result ending = { self->scenario->plan(&plan, self->context, flags) };

	if (plan && applies)
		ending.status = bndl_plan_apply(plan);
	ending.is_applied = bndl_plan_is_applied(plan);
	note_first_error(&ending, bndl_plan_report(plan));
	bndl_plan_free(plan);
	return ending;
}

static result run_recovery(const trial *self)
{
	bndl_report *report;
	result ending = { bndl_recover(&report, self->context) };

	note_first_error(&ending, report);
	bndl_report_free(report);
	return ending;
}

static void watch(const trial *self, const watcher *with)
{
	static const watcher idle;

	start_watching(with ? with : &idle, self->scenario->machine);
}

static result without_leaks(const trial *self, result ending)
{
	const char *leak = stop_watching();

	require(self, !leak, "%s", leak);
	return ending;
}

result operate(const trial *self, const watcher *with)
{
	watch(self, with);
	return without_leaks(self, run_plan(self, self->scenario->flags, true));
}

result recover(const trial *self, const watcher *with)
{
	watch(self, with);
	return without_leaks(self, self->scenario->has_own_journal ?
					   run_plan(self, self->scenario->flags, false) :
					   run_recovery(self));
}

bool is_killed(const trial *self, result (*action)(const trial *, const watcher *),
	       const watcher *with)
{
	int status = 0;
	pid_t child = fork();

	if (child == 0) {
		action(self, with);
		_exit(0);
	}
	require(self, child > 0 && waitpid(child, &status, 0) == child, "cannot fork");
	require(self, WIFEXITED(status) && (!WEXITSTATUS(status) || WEXITSTATUS(status) == KILLED),
		"the process ended with the status %#x", (unsigned)status);
	return WEXITSTATUS(status) == KILLED;
}

static int die_before_commit(const call *made)
{
	if (is_commit(made))
		_exit(KILLED);
	return 0;
}

void crash_before_commit(const trial *self)
{
	require(self, is_killed(self, operate, &(watcher){ die_before_commit }), "no journal");
}

bool is_incidental(const node *each)
{
	const char *name = strrchr(each->path, '/');

	return strcmp(name, "/activity.log") == 0 || strcmp(name, "/.gitattributes") == 0 ||
	       strstr(each->path, "/.local/cache");
}

static bool is_output(const trial *self, const node *each)
{
	const node *before = find_node(&self->old_tree, each->path);
	const node *after = find_node(&self->new_tree, each->path);

	return S_ISREG(each->mode) && (before || after) && !is_same_node(before, after) &&
	       !is_incidental(each) && !strstr(each->path, "/.local/");
}

bool is_commit(const call *made)
{
	return strcmp(made->name, "unlinkat") == 0 && strstr(made->path, "staging/journal");
}

/* Every project shares these, so they are made in place, and may be left behind empty. */
static bool is_folder_for_grants(const node *each)
{
	return S_ISDIR(each->mode) && (strcmp(each->path, "../home/bundlelife") == 0 ||
				       strcmp(each->path, "../home/bundlelife/grants") == 0);
}

static bool is_incidental_or_outpost(const node *each)
{
	static const char project[] = "../project/";
	size_t length = strlen(each->path) - strlen(project);

	return is_incidental(each) || is_folder_for_grants(each) ||
	       (outposts && S_ISDIR(each->mode) && strstr(each->path, project) &&
		strncmp(outposts, each->path + strlen(project), length) == 0);
}

const char *disk_difference(const trial *self, const tree *wanted)
{
	static char path[PATH_MAX];
	tree now = read_tree();

	outposts = self->scenario->outposts;

	const char *difference = tree_difference(&now, wanted, is_incidental_or_outpost);

	if (difference)
		(void)snprintf(path, sizeof(path), "%s", difference);
	free_tree(&now);
	return difference ? path : NULL;
}

void edit_file(trial *self, const char *path)
{
	FILE *file = fopen(path, "a");

	require(self, file && fprintf(file, EDIT, self->edits++) > 0 && fclose(file) == 0,
		"cannot edit %s", path);
}

void edit_outputs(trial *self)
{
	tree now = read_tree();

	for (const node *each = now.nodes; each < now.nodes + now.count; each++)
		if (is_output(self, each))
			edit_file(self, each->path);
	free_tree(&now);
}

void require_nothing_lost(trial *self)
{
	tree now = read_tree();

	for (char mark[] = MINE "a"; mark[strlen(MINE)] <= 'z'; mark[strlen(MINE)]++)
		require(self, !tree_holds(&self->old_tree, mark) || tree_holds(&now, mark),
			"%s is lost", mark);
	while (self->edits) {
		char line[64];

		(void)snprintf(line, sizeof(line), EDIT, --self->edits);
		require(self, tree_holds(&now, line), "edit %zu is lost", self->edits);
	}
	for (const node *each = now.nodes; each < now.nodes + now.count; each++)
		require(self, !strstr(each->path, "staging"), "%s is left", each->path);
	free_tree(&now);
}

/* A second run finds nothing to do only if the state agrees with the disk. */
static void learn_outcome(trial *self)
{
	result ending = operate(self, NULL);

	require(self, ending.status == BNDL_OK && ending.is_applied, "%s", ending.message);
	self->new_tree = read_tree();
	require(self, disk_difference(self, &self->old_tree), "nothing changed");
	require_nothing_lost(self);
	operate(self, NULL);
	require(self, !disk_difference(self, &self->new_tree), "a second run changed something");
}

/* The environment has nothing but the folders for personal bundles, grants and git sources, and
 * for the user scope a home. */
static const char *read_variable(void *data, const char *name)
{
	const scenario *script = data;

	if (strcmp(name, "HOME") == 0 && (script->context_flags & BNDL_CONTEXT_USER))
		return getenv(name);
	if (strcmp(name, "AIWG_PROJECT_LOCAL_PATHS") == 0)
		return PERSONAL_BUNDLES;
	return strcmp(name, "XDG_STATE_HOME") == 0 || strcmp(name, "XDG_CACHE_HOME") == 0 ?
		       getenv(name) :
		       NULL;
}

void begin_trial(trial *self, int index)
{
	static const char *const roots[] = { ".." VOLUME };
	const scenario *script = scenario_at(index);
	const bndl_context_options options = {
		sizeof(options),
		.allowed_roots = roots,
		.allowed_root_count = COUNT(roots),
		.environment = read_variable,
		.environment_data = (void *)script,
		.flags = script->context_flags,
		.threads = script->threads ? script->threads : 1,
	};

	*self = (trial){ script, .point = "undisturbed" };
	ck_assert_int_eq(setenv("XDG_STATE_HOME", text("%s", getenv("HOME")), 1), 0);
	script->prepare();
	ck_assert_int_eq(bndl_context_new(&self->context, &options), BNDL_OK);
	self->old_tree = read_tree();
	learn_outcome(self);
	restore_tree(&self->old_tree);
}

void end_trial(trial *self, const char *sweep)
{
	if (is_verbose)
		printf("%zu points: %s: %s\n", self->points, sweep, self->scenario->name);
	(void)fflush(stdout);
	bndl_context_free(self->context);
	free_tree(&self->old_tree);
	free_tree(&self->new_tree);
	ck_assert_uint_gt(self->points, 0);
}
