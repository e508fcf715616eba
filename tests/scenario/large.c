/* Projects large enough for worker threads, the digest cache and a journal in several pieces. */
#include "support/projects.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define CACHE ".aiwg/.local/cache"
#define SOURCE ".aiwg/extensions/tidy/rules/short.md"
/* Longer than the tick within which a stamp is not believed. */
#define SETTLE "sleep 0.05"

static void add_many(void)
{
	add_tidy("rule\n");
	for (int i = 0; i < 800; i++)
		add_to_bundle("tidy", text("rules/r%d.md", i), text("rule %d\n", i));
	sh(SETTLE);
}

/* The second run hashes what the first wrote, and remembers it. */
static void deploy_and_cache(void)
{
	add_many();
	ctl(0, "use --provider claude,cursor");
	add_to_bundle("tidy", "rules/r0.md", "changed\n");
	sh(SETTLE);
	ctl(0, "use");
	assert_exists(CACHE);
}

static void edit_keeping_size_and_time(const char *path)
{
	sh("touch -r %s ../time && printf mine | dd of=%s conv=notrunc && touch -r ../time %s",
	   path, path, path);
}

TEST(the_cache_hides_no_edit_that_keeps_size_and_time)
{
	deploy_and_cache();
	edit_keeping_size_and_time(RULE);
	sh(SETTLE);
	ck_assert_str_eq(step_at(ctl(1, "use --json").out, RULE), "keep/edited");
	edit_keeping_size_and_time(SOURCE);
	sh(SETTLE);
	ck_assert_str_eq(step_at(ctl(0, "use --json").out, ".cursor/rules/short.mdc"),
			 "update/changed");
}

TEST(an_edit_in_the_same_tick_as_a_run_is_seen)
{
	deploy_and_cache();
	for (int i = 0; i < 20; i++) {
		bndl_plan *plan;

		write_file(SOURCE, text("%04d\n", i));
		ck_assert_int_eq(bndl_plan_use(&plan, test_context(), NULL), BNDL_OK);
		ck_assert_int_eq(bndl_plan_apply(plan), BNDL_OK);
		bndl_plan_free(plan);
		assert_file(RULE, text("%04d\n", i));
	}
	write_file(RULE, "mine\n");
	ck_assert_str_eq(step_at(ctl(1, "use --json").out, RULE), "keep/edited");
}

TEST(the_cache_may_be_deleted_or_damaged)
{
	deploy_and_cache();
	sh("printf damage | dd of=" CACHE " bs=1 seek=1000 conv=notrunc");
	ctl(0, "use --check");
	sh("rm " CACHE);
	ctl(0, "use --check");
	ctl(0, "use");
	assert_absent(CACHE);
}

TEST(the_cache_goes_with_the_last_output)
{
	deploy_and_cache();
	ctl(0, "remove tidy");
	assert_absent(".aiwg/.local");
}

static void die_while_committing(void *data, bndl_phase phase, size_t done, size_t total)
{
	(void)data;
	if (phase == BNDL_PHASE_COMMIT && done > total / 2)
		(void)raise(SIGKILL);
}

TEST(a_long_journal_is_undone_whole)
{
	bndl_plan *plan;
	bndl_report *report;
	int status;

	add_many();
	sh("mkdir -p .claude/rules");

	const char *before = snapshot(".", NULL);
	pid_t child = fork();

	if (child == 0) {
		bndl_context_set_progress(test_context(), die_while_committing, NULL);
		bndl_plan_use(&plan, test_context(), NULL);
		_exit((int)bndl_plan_apply(plan));
	}
	ck_assert(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
	sh("test $(wc -c <.aiwg/.local/staging/journal) -gt 65536 && test -e .claude/rules/r0.md");
	assert_contains(ctl(1, "doctor").out, "Pending (1)");
	ck_assert_int_eq(bndl_recover(&report, test_context()), BNDL_OK);
	bndl_report_free(report);
	ck_assert_str_eq(snapshot(".", NULL), before);
}
