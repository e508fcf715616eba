/* Projects as released versions left them, which every later one must open whole. The files in
 * cases/stored are never regenerated. Their top names start with "_", to keep tools from loading
 * them.
 */
#include "support/harness.h"

/* The second also has a receipt in format 2, an imported agent, and a pin with approved code. */
static const struct {
	const char *name;
	const char *users_files;
} releases[] = {
	{ "1.0.0", "./.claude/rules/r.md\n./AGENTS.md\n" },
	{ "1.1.0", "./.claude/agents/mine.md\n./.claude/rules/r.md\n./AGENTS.md\n" },
};

static void restore(const char *release)
{
	sh("for each in \"$CASES\"/stored/%s/_*; do cp -R \"$each\" \"${each##*/_}\"; done; "
	   "chmod -R u+w .",
	   release);
}

TEST_EACH(a_stored_project_shows_no_drift_and_keeps_its_log, COUNT(releases))
{
	restore(releases[_i].name);
	assert_contains(ctl(0, "doctor").out, "kit");
	assert_contains(ctl(0, "activity-log").out, "codex: agents=0 commands=0 skills=1 rules=1");
	write_file(".claude/skills/s/SKILL.md", "Edited.\n");
	ctl(1, "doctor");
}

TEST_EACH(removing_from_a_stored_project_leaves_what_was_the_users, COUNT(releases))
{
	restore(releases[_i].name);
	ctl(0, "remove --all");
	ck_assert_str_eq(sh("find . -path ./.aiwg -prune -o -type f -print | LC_ALL=C sort"),
			 releases[_i].users_files);
	assert_file(".claude/rules/r.md", "Mine.\n");
	assert_file("AGENTS.md", "Notes.\n");
	ck_assert_str_eq(config_at("installed"), "{}");
}

TEST(a_stored_pin_is_known_without_its_repository)
{
	restore("1.1.0");
	assert_contains(ctl(0, "status").out, "https://example.com/far.git");
}

/* The project of the first release, where a `use` was killed after five of its renames. */
TEST(a_change_that_the_first_release_left_unfinished_is_undone)
{
	bndl_report *report;

	restore("1.0.0");

	const char *before = snapshot(".", ".aiwg/extensions");

	sh("rm -r .[a-z]* AGENTS.md");
	restore("1.0.0-interrupted");
	assert_contains(ctl(1, "doctor").out, "Pending (1)");
	ck_assert_int_eq(bndl_recover(&report, test_context()), BNDL_OK);
	bndl_report_free(report);
	ck_assert_str_eq(snapshot(".", ".aiwg/extensions"), before);
	ctl(0, "use");
	assert_exists(".codex/agents/a.toml");
}

#define SETTINGS ".claude/settings.json"

/* The second time, the old entry is on record as one that was there before us. */
TEST_EACH(the_hooks_of_the_first_release_move_and_are_wired_once, 2)
{
	restore("1.0.0");
	if (_i) {
		write_file(
			".aiwg/receipts/kit.json",
			sh("sed 's/\"form\": \"json-item\"/\"adopted\": true, &/' .aiwg/receipts/kit.json"));
		sh("rm .aiwg/.local/ledger");
	}
	ctl(0, "use");
	ck_assert_int_eq(json_count(read_file(SETTINGS), "hooks.Stop"), 1);
	assert_contains(read_file(SETTINGS), ".agents/bundles/kit/hooks/h.sh");
	assert_exists(".agents/bundles/kit/hooks/h.sh");
	assert_absent(".claude/hooks");
	ctl(0, "use --check");
}

TEST(an_edited_hook_of_the_first_release_is_not_wired_again)
{
	restore("1.0.0");
	write_file(SETTINGS, sh("sed 's/\"type\"/\"timeout\": 9, &/' " SETTINGS));

	const char *edited = read_file(SETTINGS);

	assert_contains(ctl(1, "use").err, SETTINGS);
	assert_file(SETTINGS, edited);
	assert_exists(".claude/hooks/kit/hooks/h.sh");
	ctl(0, "use --force");
	ck_assert_int_eq(json_count(read_file(SETTINGS), "hooks.Stop"), 1);
	assert_absent(".claude/hooks");
}
