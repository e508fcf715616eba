/* What the commands say, and what they leave unsaid. */
#include "support/projects.h"

#define AGENT                                                                                      \
	"---\nname: tester\ndescription: Tests\ncolor: red\ntools: Read, Bash(git *)\n---\nTest.\n"

TEST(a_run_with_no_change_prints_one_line_and_leaves_the_losses_to_status)
{
	add_tidy("rule\n");
	add_to_bundle("tidy", "agents/tester.md", AGENT);
	add_to_bundle("tidy", "agents/sloppy.md", "---\ndescription: Use when: always\n---\nGo.\n");
	assert_contains(ctl(0, "use --provider " ALL_PROVIDERS).err, "color is dropped");
	ck_assert_str_eq(sh("bundlectl use 2>&1 | grep -c ''"), "1\n");
	ck_assert_str_eq(sh("bundlectl use --check 2>&1 | grep -c ''"), "1\n");
	assert_contains(ctl(0, "use --verbose").err, "color is dropped");
	assert_contains(ctl(0, "use --json").out, "color is dropped");
	assert_contains(ctl(0, "status").err, "color is dropped");
	assert_contains(ctl(0, "status").err, "had to be repaired");
}

TEST(a_conflict_is_printed_once_and_fails_doctor)
{
	add_tidy("rule\n");
	write_file(RULE, "mine\n");
	ck_assert_str_eq(sh("bundlectl use 2>&1 | grep -c " RULE), "1\n");
	ck_assert_str_eq(sh("bundlectl use --dry-run 2>&1 | grep -c " RULE), "1\n");
	ctl(1, "use");
	assert_contains(ctl(1, "doctor").out, RULE ": is yours");
}

TEST(nothing_is_said_of_a_provider_that_was_not_selected)
{
	add_tidy("rule\n");
	add_to_bundle("tidy", ".mcp.json", requoted("{'mcpServers': {'shed': {'command': 'x'}}}"));
	write_file("CLAUDE.md", "Mine.\n");
	write_file(".github/mcp.json", "{}\n");

	const char *err = ctl(0, "use --provider claude,codex --dry-run").err;

	assert_lacks(err, "opencode");
	assert_lacks(err, "Copilot");
	assert_contains(ctl(0, "use --provider codex,opencode --dry-run").err,
			"opencode reads AGENTS.md in place of CLAUDE.md");
}

TEST(an_edit_points_to_save_and_names_its_source)
{
	static const char hint[] =
		"bundlectl save " RULE " carries the edit to .aiwg/extensions/tidy/rules/short.md";

	deploy_tidy("rule\n");
	write_file(RULE, "mine\n");
	assert_contains(ctl(1, "use").err, hint);
	assert_contains(ctl(1, "doctor").out, hint);
	add_tidy("changed\n");
	assert_contains(ctl(1, "use").err,
			"merge the edit into .aiwg/extensions/tidy/rules/short.md");
}

TEST(files_that_nobody_owns_point_to_import)
{
	add_tidy("rule\n");
	ck_assert_str_eq(ctl(0, "list").err, "");
	write_file(RULE, "mine\n");
	assert_contains(ctl(0, "list").err, "bundlectl import NAME");
	assert_contains(ctl(1, "use").err, "bundlectl import NAME");
	ctl(0, "use --force");
	assert_lacks(ctl(0, "doctor").out, "import");
	write_file(".cursor/rules/own.mdc", "own\n");
	assert_contains(ctl(0, "doctor").out, "bundlectl import NAME");
	assert_contains(ctl(0, "status").out, "bundlectl import NAME");
}
