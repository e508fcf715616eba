/* The README's examples, run as they stand in it. */
#include "support/harness.h"

static const char *block_after(const char *line)
{
	return sh("sed -n '/^%s/,/^```$/p' \"$SRCDIR\"/README.md | sed '1,/^```/d; $d'", line);
}

TEST(its_first_steps_give_four_tools_the_project_s_rule_and_a_pinned_plugin)
{
	write_file("../steps", block_after("Then, in a repository"));
	sh("\"$SRCDIR\"/tests/support/make-first-project && sh -e ../steps");
	assert_file(".claude/rules/style.md", "Keep functions short.\n");
	assert_contains(read_file(".cursor/rules/style.mdc"), "Keep functions short.\n");
	assert_contains(read_file("AGENTS.md"), "Keep functions short.\n");
	assert_contains(read_file("GEMINI.md"), "Keep functions short.\n");
	assert_contains(read_file(".agents/skills/brainstorming/SKILL.md"), "v6.2.0");
	ctl(0, "use --check");
}

TEST(its_c_example_compiles)
{
	const char *code = block_after("## From C or C++");

	assert_contains(code, "bndl_plan_apply");
	write_file("main.c", text("#include <bundlelife.h>\nint main(void)\n{\n%s}\n", code));
	sh("cc -std=c11 -Wall -Werror -fsyntax-only -I \"$SRCDIR\"/include main.c");
}

TEST(the_demo_runs)
{
	assert_contains(sh("\"$SRCDIR\"/examples/demo \"$BUNDLECTL\""),
			"cat .claude/rules/style.md\nKeep functions short.\nName things well.\n");
}

TEST(its_links_and_those_of_the_docs_lead_to_files)
{
	const char *check = "grep -oh '](.[^)#]*' *.md | cut -c 3- | xargs ls -d";

	assert_contains(sh("cd \"$SRCDIR\" && %s", check), "docs/guide.md");
	assert_contains(sh("cd \"$SRCDIR\"/docs && %s", check), "../README.md");
}
