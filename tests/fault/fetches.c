/* Disturbs an update at each call that its plan makes, the fetch among them. A plan is either the
 * right one or a failure of the system, and the cache that it leaves always gives the right one. */
#include "fault/injection.h"
#include "fault/trial.h"
#include "support/repositories.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each point runs git several times, so by default only a sample is tried. */
enum { SAMPLE = 7, DIGEST_SIZE = 128 };

static const fault faults[] = {
	{ "EIO", EIO, SYSTEM_CALL },     { "lasting ENOSPC", ENOSPC, TAKES_SPACE, true },
	{ "ENOMEM", ENOMEM, ALLOCATES }, { "lasting ENOMEM", ENOMEM, ALLOCATES, true },
	{ "EINTR", EINTR, SYSTEM_CALL }, { "short transfer", SHORT_TRANSFER, TRANSFERS },
	{ "death", DEATH, CHANGES },
};

static bool is_exhaustive;

__attribute__((constructor)) static void read_settings(void)
{
	is_exhaustive = getenv("FAULT_STRIDE") != NULL;
}

static bndl_status plan_update(const trial *self, const watcher *with, char digest[DIGEST_SIZE])
{
	const bndl_update_options options = { sizeof(options),
					      .flags = BNDL_GIT_FETCH | BNDL_GIT_ALLOW_RUN };
	bndl_plan *plan;

	start_watching(with, (machine){ 0 });

	bndl_status status = bndl_plan_update(&plan, self->context, &options);

	(void)snprintf(digest, DIGEST_SIZE, "%s",
		       bndl_plan_digest(plan) ? bndl_plan_digest(plan) : "");
	bndl_plan_free(plan);

	const char *leak = stop_watching();

	require(self, !leak, "%s", leak);
	return status;
}

/* Returns whether the point was reached. */
static bool disturb(const trial *self, const char *wanted)
{
	char digest[DIGEST_SIZE];
	int ending = 0;

	injection.seen = 0;
	if (injection.fault->error == DEATH) {
		pid_t child = fork();

		if (child == 0)
			_exit((int)plan_update(self, &injector, digest));
		require(self, child > 0 && waitpid(child, &ending, 0) == child, "cannot fork");
		require(self, WIFEXITED(ending), "it crashed");
		return WEXITSTATUS(ending) == KILLED;
	}

	bndl_status status = plan_update(self, &injector, digest);
	bool may_fail = injection.fault->error > 0 && injection.fault->error != EINTR;

	require(self,
		status == BNDL_OK ? strcmp(digest, wanted) == 0 :
				    may_fail && status == injected_status() && !*digest,
		"the status is %s, and the digest \"%s\"", bndl_status_name(status), digest);
	return injection.seen > injection.target;
}

TEST_EACH(a_disturbed_fetch_leaves_the_cache_usable, COUNT(faults))
{
	static const scenario script = { "fetch" };
	const bndl_context_options options = { sizeof(options), .environment = read_environment,
					       .threads = 1 };
	trial self = { &script, .point = "undisturbed" };
	char wanted[DIGEST_SIZE];
	char digest[DIGEST_SIZE];
	bool is_reached = true;

	injection.fault = &faults[_i];
	make_knots(true);
	ctl(0, "add ../knots#main --allow-run");
	sh("cd ../knots && echo 'echo second' >hooks/check.sh && ln -s SKILL.md skills/bowline/too.md");
	commit_in("../knots");

	const char *project = snapshot(".", NULL);

	ck_assert_int_eq(bndl_context_new(&self.context, &options), BNDL_OK);
	ck_assert_int_eq(plan_update(&self, &(watcher){ 0 }, wanted), BNDL_OK);
	for (injection.target = 0; is_reached;
	     injection.target += stride(&self) * (is_exhaustive ? 1 : SAMPLE)) {
		reach_point(&self, "%s at call %zu", injection.fault->name, injection.target);
		setenv("XDG_CACHE_HOME", text("%s/%zu", getenv("HOME"), injection.target), 1);
		is_reached = disturb(&self, wanted);
		require(&self,
			plan_update(&self, &(watcher){ 0 }, digest) == BNDL_OK &&
				strcmp(digest, wanted) == 0,
			"the next run went wrong");
	}
	self.points--;
	ck_assert_str_eq(snapshot(".", NULL), project);
	end_trial(&self, injection.fault->name);
}
