/* Projects large enough for worker threads, the cache and a journal in several pieces. */
#include "support/exfat.h"
#include "support/projects.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define CACHE ".aiwg/.local/cache"
#define SOURCE ".aiwg/extensions/tidy/rules/short.md"

static void add_many(void)
{
	add_tidy("rule\n");
	for (int i = 0; i < 1200; i++)
		add_to_bundle("tidy", text("rules/r%d.md", i), text("rule %d\n", i));
	sh(SETTLE);
}

/* The second run hashes what the first wrote, and remembers it. */
static void deploy_and_cache(void)
{
	needs_modes(); /* FAT, which has none, also has no change times for the cache */
	add_many();
	ctl(0, "use --provider claude,cursor");
	add_to_bundle("tidy", "rules/r0.md", "changed\n");
	sh(SETTLE);
	ctl(0, "use");
	assert_exists(CACHE);
	/* From this size on, a thread of its own reads the receipts. */
	sh("test $(wc -c <.aiwg/receipts/tidy.json) -gt 524288");
}

TEST(the_cache_hides_no_edit_that_keeps_size_and_time)
{
	deploy_and_cache();
	sh(EDIT_UNSEEN(RULE));
	sh(SETTLE);
	assert_contains(ctl(0, "status " RULE).out, "edited");
	ck_assert_str_eq(step_at(ctl(1, "use --json").out, RULE), "keep/edited");
	sh(EDIT_UNSEEN(SOURCE));
	sh(SETTLE);
	ck_assert_str_eq(step_at(ctl(0, "use --json").out, ".cursor/rules/short.mdc"),
			 "update/changed");
}

/* The entry is compared in pieces, and these sources are in its first, a middle and its last. */
TEST(the_registry_follows_a_change_anywhere_in_a_long_entry)
{
	static const char *const rules[] = { "r0", "r500", "short", "zz" };

	deploy_and_cache();
	for (size_t i = 0; i < COUNT(rules); i++) {
		add_to_bundle("tidy", text("rules/%s.md", rules[i]), "other\n");
		ctl(0, "use");
		sh("grep -v installedAt .aiwg/aiwg.config >~/updated && "
		   "mv .aiwg/aiwg.config ~/config");
		ctl(0, "use");
		sh("grep -v installedAt .aiwg/aiwg.config | cmp - ~/updated && "
		   "mv ~/config .aiwg/aiwg.config");
		ctl(0, "use --check");
	}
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

static const char *const heads[] = {
	"No frontmatter, and $ARGUMENTS.\n\nMore.\n",
	"\xef\xbb\xbf---\r\nname: marked\r\n---\r\nFirst paragraph, with $1.\r\n",
	"---\ndescription: 'Said: so'\ntools: [Read, Grep]\npaths:\n  - a/*\nmodel: ~\n---\n!`ls`\n",
	"---\nid: other\nsafety-critical: yes\nhooks: {a: [{b: 1.5, c: true}]}\n---\n",
	"---\ndescription: needs: repair\n---\nBody.\n",
	"---\ndeep: [[[[[[[[[[[[a]]]]]]]]]]]]\n---\nBody.\n",
	"",
};

TEST(a_plan_and_a_search_are_the_same_with_and_without_the_cache)
{
	static const char *const plan =
		"use --dry-run --json --provider cursor,codex,gemini,copilot";

	add_tidy("rule\n");
	for (int i = 0; i < (int)COUNT(heads); i++) {
		add_to_bundle("tidy", text("agents/a%d.md", i), heads[i]);
		add_to_bundle("tidy", text("commands/c%d.md", i), heads[i]);
		add_to_bundle("tidy", text("rules/q%d.md", i), heads[i]);
		add_to_bundle("tidy", text("skills/s%d/SKILL.md", i), heads[i]);
	}
	deploy_and_cache();
	sh("grep -qa 'Said: so' " CACHE);

	const char *recalled = ctl(0, "%s", plan).out;
	const char *found = ctl(0, "search --json said first more body").out;

	sh("rm " CACHE);
	ck_assert_str_eq(found, ctl(0, "search --json said first more body").out);
	assert_contains(found, "Said: so");
	ck_assert_str_eq(recalled, ctl(0, "%s", plan).out);
	assert_contains(recalled, "frontmatter-repaired");
}

TEST(the_cache_hides_no_edit_where_there_are_no_change_times)
{
	add_tidy("rule\n");
	sh("cd .aiwg/extensions/tidy/rules && for i in $(seq 80); do echo Text >r$i.md; done");
	/* Times in whole seconds are believed after three. */
	check_on_exfat("",
		       "quietly use; sleep 4; quietly use\n" EDIT_UNSEEN(
			       RULE) "\n"
				     "bundlectl status " RULE " | grep -o edited",
		       "edited\n");
}

TEST(the_cache_hides_no_edit_of_frontmatter)
{
	add_tidy("rule\n");
	add_to_bundle("tidy", "rules/told.md", "---\ndescription: One\n---\nBody.\n");
	deploy_and_cache();
	sh("cd .aiwg/extensions/tidy/rules && touch -r told.md ~/time && "
	   "printf Two | dd of=told.md bs=1 seek=17 conv=notrunc && touch -r ~/time told.md");
	sh(SETTLE);
	ctl(0, "use");
	assert_contains(read_file(".cursor/rules/told.mdc"), "Two");
}

TEST(a_few_changes_leave_the_cache_alone_and_a_large_file_does_not)
{
	deploy_and_cache();
	sh("cp " CACHE " ~/before && echo more >>" SOURCE " && " SETTLE);
	ctl(0, "use");
	sh("cmp " CACHE " ~/before");
	add_to_bundle("tidy", "skills/big/SKILL.md", "Big.\n");
	sh("head -c 1000000 /dev/zero >.aiwg/extensions/tidy/skills/big/data; " SETTLE);
	ctl(0, "use");
	sh_exits(1, "cmp " CACHE " ~/before");
}

TEST(the_cache_may_be_deleted_or_damaged)
{
	deploy_and_cache();
	sh("printf damage | dd of=" CACHE " bs=1 seek=1000 conv=notrunc");
	ctl(0, "use --check");
	sh("rm " CACHE);
	ctl(0, "use --check");
}

TEST(a_clone_gets_its_cache_from_a_use_with_nothing_to_do)
{
	deploy_and_cache();
	sh("rm -r .aiwg/.local && git init -q && git add -A");

	const char *before = snapshot(".", NULL);

	sh("bundlectl use --check && bundlectl use --dry-run && bundlectl status");
	ck_assert_str_eq(snapshot(".", NULL), before);
	assert_contains(ctl(0, "use").out, "Up to date");
	assert_exists(CACHE);
	ck_assert_str_eq(sh("git ls-files --others --modified --exclude-standard"), "");
}

TEST(the_cache_is_not_written_through_a_link)
{
	deploy_and_cache();
	sh("rm -r .aiwg/.local && mkdir docs && ln -s ../docs .aiwg/.local");
	run("bundlectl use");
	ck_assert_str_eq(sh("ls -A docs"), "");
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
