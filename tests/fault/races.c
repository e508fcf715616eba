/* An editor that saves, and a host that cancels, at the worst moment. */
#include "fault/trial.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static trial self;
static size_t target;
static atomic_size_t seen;

static int edit_all(const call *made)
{
	if ((made->traits & BY_PATH) && seen++ == target)
		edit_outputs(&self);
	return 0;
}

/* The last moment: an edit to all files would already be noticed at the first of them. */
static int edit_before_rename(const call *made)
{
	if (!made->to || seen++ != target)
		return 0;

	const char *name = strstr(made->path, "staging") ? made->to : made->path;
	char folder[PATH_MAX];
	char path[2 * PATH_MAX];
	struct stat status;

	require(&self, path_of_descriptor(made->fd, folder), "no path");
	(void)snprintf(path, sizeof(path), "%s/%s", folder, name);

	const char *location = *name == '/' ? name : path;

	/* A basic system cannot refuse to replace a file that has just appeared. */
	if (lstat(location, &status) == 0 ? S_ISREG(status.st_mode) :
					    !self.scenario->machine.is_basic)
		edit_file(&self, location);
	return 0;
}

TEST_EACH(an_edit_during_the_operation_survives, 2 * SCENARIO_COUNT)
{
	static const watcher editors[] = { { edit_all }, { edit_before_rename } };
	const char *sweep = _i % 2 ? "edit before a rename" : "edit before a call";

	begin_trial(&self, _i / 2);
	for (target = 0;; target += stride(&self)) {
		seen = 0;
		reach_point(&self, "%s, number %zu", sweep, target);
		operate(&self, &editors[_i % 2]);
		require_nothing_lost(&self);
		restore_tree(&self.old_tree);
		if (seen <= target)
			break;
	}
	ck_assert_uint_gt(target, 0);
	end_trial(&self, sweep);
}

static int cancel_once(void *data)
{
	(void)data;
	return seen++ == target;
}

TEST_EACH(cancelling_at_any_callback_rolls_back, SCENARIO_COUNT)
{
	begin_trial(&self, _i);
	bndl_context_set_cancel(self.context, cancel_once, NULL);
	for (target = 0;; target += stride(&self)) {
		seen = 0;
		reach_point(&self, "cancel at callback %zu", target);

		result ending = operate(&self, NULL);

		if (seen <= target)
			break;

		const char *difference = disk_difference(&self, &self.old_tree);

		require(&self, ending.status == BNDL_CANCELLED && !ending.is_applied,
			"not cancelled: %s", ending.message);
		require(&self, seen == target + 1, "asked again after the cancel");
		require(&self, !difference, "%s changed", difference);
	}
	ck_assert_uint_gt(target, 0);
	end_trial(&self, "cancel");
}

TEST(an_edit_that_keeps_the_size_and_the_time_survives)
{
	const bndl_deploy_options options = { sizeof(options), .flags = BNDL_PLAN_LOCK };
	bndl_plan *plan;

	add_bundle("kit", NULL);
	add_to_bundle("kit", "rules/tidy.md", "old\n");
	sh("bundlectl use && sleep 0.1");
	add_to_bundle("kit", "rules/tidy.md", "new\n");
	ck_assert_int_eq(bndl_plan_use(&plan, test_context(), &options), BNDL_OK);
	sh("cd .claude/rules && touch -r tidy.md ~/time && echo own >tidy.md && touch -r ~/time tidy.md");
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_STALE);
	bndl_plan_free(plan);
	assert_file(".claude/rules/tidy.md", "own\n");
}

/* Returns whether the signal came before the first rename, with thousands of files to stage. */
static bool interrupt_use(void)
{
	int status;
	pid_t child = fork();

	if (child == 0) {
		(void)signal(SIGINT, SIG_DFL);
		execl("/bin/sh", "sh", "-c", "exec bundlectl use >/dev/null 2>&1", (char *)NULL);
		_exit(127);
	}
	while (!exists(".aiwg/.local"))
		if (waitpid(child, &status, WNOHANG) != 0)
			return false;
	ck_assert(kill(child, SIGSTOP) == 0 && waitpid(child, &status, WUNTRACED) == child);
	if (!WIFSTOPPED(status))
		return false;

	bool is_in_time = !exists(".claude");

	ck_assert(kill(child, SIGINT) == 0 && kill(child, SIGCONT) == 0);
	ck_assert(waitpid(child, &status, 0) == child);
	ck_assert(!is_in_time || (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT));
	return is_in_time;
}

TEST(an_interrupt_rolls_bundlectl_back)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", "skills/saw/SKILL.md", "---\nname: saw\ndescription: d\n---\n");
	sh("cd .aiwg/extensions/kit/skills/saw && seq 3000 | split -l 1 -a 3");

	const char *before = snapshot(".", NULL);

	for (int attempt = 0; !interrupt_use(); attempt++) {
		ck_assert_int_lt(attempt, 50);
		sh("rm -rf .claude && cd .aiwg && rm -rf .local receipts a* .gitattributes");
	}
	ck_assert_str_eq(snapshot(".", NULL), before);
}
