#include "source/git_ignore.h"

#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

#define MANIFEST ".aiwg/addons/kit/manifest.json"

static bool ignores(const char *path)
{
	const char *project = keep(realpath(".", NULL));
	bndl_report *report = bndl__result_new(NULL);
	bool ignored = bndl__git_ignores(report, project, text("%s/%s", project, path));

	ck_assert_uint_eq(report->diagnostics.count, 0);
	bndl_report_free(report);
	return ignored;
}

static const struct {
	const char *exclude;
	const char *top;
	const char *inner;
	bool ignored;
} cases[] = {
	{ "", "", "", false },
	{ "", ".aiwg\n", "", true },
	{ "", "\xef\xbb\xbf/.aiwg/\r\n", "", true },
	{ "", ".AIWG\n", "", false },
	{ "", "# .aiwg\n/addons\n", "", false },
	{ "", ".aiwg/*\n!.aiwg/addons/\n", "", false },
	{ "", ".aiwg/\n!.aiwg/addons/\n", "", true },
	{ "", ".aiwg/**\n!.aiwg/addons/\n", "", true },
	{ "", "*.json", "!manifest.json", false },
	{ "", "!kit", "/addons/k?t", true },
	{ "", "manifest.json/", "", false },
	{ ".aiwg/", "", "", true },
	{ ".aiwg/", "!.aiwg/", "", false },
};

TEST_EACH(the_answer_is_that_of_git, COUNT(cases))
{
	sh("git init -q .");
	write_file(MANIFEST, "");
	write_file(".git/info/exclude", cases[_i].exclude);
	write_file(".gitignore", cases[_i].top);
	write_file(".aiwg/.gitignore", cases[_i].inner);
	ck_assert_int_eq(ignores(MANIFEST), cases[_i].ignored);
	sh_exits(!cases[_i].ignored, "git -c core.ignoreCase=false check-ignore -q " MANIFEST);
}

TEST(rules_count_from_the_top_of_the_nearest_repository)
{
	write_file("../.gitignore", ".aiwg/\n");
	sh("mkdir ../.git .aiwg");
	ck_assert(ignores(".aiwg"));
	ck_assert(ignores(MANIFEST));
	sh("mkdir .git");
	ck_assert(!ignores(MANIFEST));
}

TEST(a_linked_work_tree_has_the_excludes_of_its_repository)
{
	write_file(".git", "gitdir: ../main/.git/worktrees/w\n");
	write_file("../main/.git/worktrees/w/commondir", "../..\n");
	ck_assert(!ignores(MANIFEST));
	write_file("../main/.git/info/exclude", "kit\n");
	ck_assert(ignores(MANIFEST));
}

TEST(a_link_or_a_pipe_holds_no_rules)
{
	write_file("rules", "*\n");
	sh("mkdir .git .aiwg && ln -s rules .gitignore && mkfifo .aiwg/.gitignore");
	ck_assert(!ignores(MANIFEST));
}

TEST(the_excludes_of_a_repository_may_be_a_link)
{
	write_file("rules", "kit\n");
	sh("mkdir -p .git/info && ln -s ../../rules .git/info/exclude");
	ck_assert(ignores(MANIFEST));
}
