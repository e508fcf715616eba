/* The README's examples, run as they stand in it. */
#include "support/harness.h"

static const char *block_after(const char *line)
{
	return sh("sed -n '/^%s/,/^```$/p' \"$SRCDIR\"/README.md | sed '1,/^```/d; $d'", line);
}

TEST(its_first_project_deploys_and_is_removed)
{
	write_file("../steps", block_after("Then, in your project"));
	sh("sed '$d' ../steps | sh -e");
	assert_contains(read_file(".claude/rules/tidy.md"), "Keep functions short.\n");
	assert_contains(read_file(".cursor/rules/tidy.mdc"), "Keep functions short.\n");
	sh("tail -n 1 ../steps | sh -e");
	ck_assert_str_eq(snapshot(".", ".aiwg"), "");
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
	assert_contains(sh("\"$SRCDIR\"/examples/demo \"$BUNDLECTL\""), "Sign each commit.");
}

TEST(its_links_lead_to_files)
{
	assert_contains(
		sh("cd \"$SRCDIR\" && grep -o '](.[^)]*' README.md | cut -c 3- | xargs ls -d"),
		"docs/");
}
