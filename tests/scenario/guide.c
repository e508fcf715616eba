/* The commands of docs/guide.md and the code of docs/embedding.md, run as they stand there. */
#include "support/harness.h"

#include <string.h>

/* The blocks in one language that stand between a heading of the guide and the next. */
static const char *blocks_under(const char *heading, const char *language)
{
	return sh(
		"awk '/^##+ / { sub(/^#+ /, \"\"); is_here = $0 == \"%s\" } /^```$/ { is_code = 0 } "
		"is_here && is_code; $0 == \"```%s\" { is_code = 1 }' \"$SRCDIR\"/docs/guide.md",
		heading, language);
}

/* Returns what the section's commands print. */
static const char *follow(const char *heading)
{
	const char *commands = blocks_under(heading, "sh");

	ck_assert_msg(*commands, "the guide has no commands under \"%s\"", heading);
	write_file("../steps", commands);
	return sh("sh -e ../steps");
}

static void adopt(void)
{
	sh("\"$SRCDIR\"/tests/support/make-first-project");
	follow("Adopt a repository");
}

TEST(an_edit_reaches_four_tools)
{
	const char *const files[] = { ".claude/rules/tests.md", ".cursor/rules/tests.mdc",
				      "AGENTS.md", "GEMINI.md" };

	adopt();
	sh("rm -r .aiwg/extensions/team/rules"); /* as in a project that had only skills */
	follow("Change something");
	for (size_t i = 0; i < COUNT(files); i++)
		assert_contains(read_file(files[i]), "each fix.\nRun it before you commit.\n");
	ctl(0, "use --check");
}

TEST(a_plugin_is_pinned_updated_and_checked_in_a_clone)
{
	adopt();
	follow("Add a plugin");
	assert_file(".agents/bundles/superpowers/hooks/greet.sh", "echo v6.1.1\n");
	assert_contains(follow("Update it"), "+echo v6.2.0\n");
	assert_file(".agents/bundles/superpowers/hooks/greet.sh", "echo v6.2.0\n");
	assert_absent(".agents/skills/brainstorming");
	assert_contains(read_file(".agents/skills/writing-plans/SKILL.md"), "to one page.\n");
	follow("What to commit");

	write_file("../ci", blocks_under("CI", "sh"));
	sh("git clone -q . ../clone && rm -rf ../plugin ../home/.cache && cd ../clone && sh -e ../ci");
	sh_exits(1, "cd ../clone && echo edit >>.cursor/rules/style.mdc && sh -e ../ci");
}

TEST(a_guard_refuses_and_is_published)
{
	adopt();
	assert_contains(blocks_under("Write a guard", "json"), "block");
	assert_contains(follow("Write a guard"), blocks_under("Write a guard", "json"));
	assert_contains(read_file(".codex/hooks.json"), "no-env.sh");
	follow("Publish");
	assert_exists("../guards-plugin/.claude-plugin/marketplace.json");
	assert_exists("../guards-plugin/hooks/no-env.sh");
}

static void commit_a_rule(const char *name)
{
	sh("echo 'About %s.' >.aiwg/extensions/team/rules/%s.md", name, name);
	sh_exits(1, "git add -A && git commit -q -m forgotten");
	sh("bundlectl use && git add -A && git commit -q -m %s", name);
}

TEST(the_hook_stops_a_stale_commit_and_a_merge_heals)
{
	needs_modes();
	adopt();
	follow("What to commit");
	follow("A pre-commit hook");
	sh("git checkout -q -b theirs");
	commit_a_rule("tabs");
	sh("git checkout -q main");
	commit_a_rule("tests");
	sh_exits(1, "git merge theirs");
	follow("Merges");
	assert_contains(read_file("AGENTS.md"), "About tabs.");
	assert_contains(read_file("AGENTS.md"), "About tests.");
	ck_assert_str_eq(sh("git status --porcelain"), "");
}

TEST(the_code_for_embedding_is_that_of_the_example)
{
	const char *example = sh("sed -n '/^static/,$p' \"$SRCDIR\"/examples/tour.c");
	const char *rest = sh("cat \"$SRCDIR\"/docs/embedding.md");
	int count = 0;

	for (; (rest = strstr(rest, "```c\n")); count++) {
		rest += strlen("```c\n");
		assert_contains(example, text("%.*s", (int)(strstr(rest, "```") - rest), rest));
	}
	ck_assert_int_gt(count, 0);
}

TEST(the_example_for_embedding_deploys_reads_and_checks)
{
	add_bundle("team", NULL);
	add_to_bundle("team", "rules/style.md", "Keep functions short.\n");

	const char *out = sh("\"$BUILDDIR\"/examples/tour .");

	assert_contains(out, "create .claude/rules/style.md\n");
	assert_contains(out, "style: Keep functions short.\n");
	assert_contains(out, "rules/draft.md: ");
	assert_file(".claude/rules/style.md", "Keep functions short.\n");
	assert_absent(".aiwg/extensions/team/rules/draft.md");
}
