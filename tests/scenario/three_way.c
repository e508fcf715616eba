/* Each row of the three-way decision, and what surrounds it. */
#include "os/file.h"
#include "support/projects.h"

#include <string.h>

static const struct {
	const char *recorded; /* what an earlier run deployed, or NULL */
	const char *on_disk;
	const char *wanted;
	const char *step;
	int code;
	const char *afterwards;
} rows[] = {
	{ NULL, NULL, "new\n", "create/new", 0, "new\n" },
	{ "old\n", NULL, "old\n", "create/missing", 0, "old\n" },
	{ "old\n", "old\n", "old\n", "none", 0, "old\n" },
	{ "old\n", "new\n", "new\n", "record/identical", 0, "new\n" },
	{ NULL, "new\n", "new\n", "adopt/identical", 0, "new\n" },
	{ "old\n", "old\n", "new\n", "update/changed", 0, "new\n" },
	{ "old\n", "mine\n", "old\n", "keep/edited", 1, "mine\n" },
	{ "old\n", "mine\n", "new\n", "conflict/edited", 1, "mine\n" },
	{ NULL, "mine\n", "new\n", "conflict/foreign", 1, "mine\n" },
	{ "old\n", "old\n", NULL, "delete/unwanted", 0, NULL },
	{ "old\n", NULL, NULL, "release/missing", 0, NULL },
	{ "old\n", "mine\n", NULL, "keep/edited", 1, "mine\n" },
	{ "old\n", "old\r\n", "old\n", "none", 0, "old\r\n" },
	{ "old\r\n", "old\r\n", "old\n", "update/changed", 0, "old\n" },
};

static void set_file(const char *path, const char *content)
{
	if (content)
		write_file(path, content);
	else
		sh("rm -f %s", path);
}

static void arrange(int row)
{
	add_bundle("tidy", NULL);
	if (rows[row].recorded)
		deploy_tidy(rows[row].recorded);
	set_file(RULE, rows[row].on_disk);
	set_file(".aiwg/extensions/tidy/rules/short.md", rows[row].wanted);
}

TEST_EACH(each_row_of_the_table, COUNT(rows))
{
	arrange(_i);

	const char *before = snapshot(".", NULL);
	bool is_settled = !strcmp(rows[_i].step, "none");

	ck_assert_str_eq(step_at(ctl(rows[_i].code, "use --dry-run --json").out, RULE),
			 rows[_i].step);
	ctl(is_settled ? 0 : 1, "use --check");
	ck_assert_str_eq(snapshot(".", NULL), before);
	ck_assert_str_eq(step_at(ctl(rows[_i].code, "use --json").out, RULE), rows[_i].step);
	assert_file(RULE, rows[_i].afterwards);
	ctl(rows[_i].code, "use --check");
}

TEST_EACH(force_reaches_what_is_wanted_and_saves_the_users_bytes, COUNT(rows))
{
	arrange(_i);
	ctl(0, "use --force");
	assert_file(".aiwg/.local/backups/1/" RULE, rows[_i].code ? "mine\n" : NULL);
	assert_file(RULE, rows[_i].code ? rows[_i].wanted : rows[_i].afterwards);
	ctl(0, "use --check");
}

/* The inode and the time of the last change of everything in the project. */
static const char *stats_of_all(void)
{
	char *names = keep(strdup(sh("find . | sort")));
	const char *stats = "";
	bndl__file_stat stat;

	for (char *name = strtok(names, "\n"); name; name = strtok(NULL, "\n")) {
		ck_assert_int_eq(bndl__stat(BNDL__NO_DIR, name, &stat), 0);
		stats = text("%s%s %ju %jd\n", stats, name, (uintmax_t)stat.inode,
			     (intmax_t)stat.changed);
	}
	return stats;
}

TEST(a_run_with_nothing_to_do_writes_nothing)
{
	deploy_tidy("rule\n");

	const char *before = stats_of_all();

	assert_contains(ctl(0, "use").out, "Up to date");
	ck_assert_str_eq(stats_of_all(), before);
}

TEST(a_conflict_blocks_its_whole_bundle_and_no_other)
{
	add_tidy("rule\n");
	add_to_bundle("tidy", "rules/long.md", "long\n");
	add_bundle("other", NULL);
	add_to_bundle("other", "rules/other.md", "other\n");
	write_file(RULE, "mine\n");
	assert_contains(ctl(1, "use").err, RULE ": error: is yours");
	assert_absent(".claude/rules/long.md");
	assert_absent(".aiwg/receipts/tidy.json");
	assert_file(".claude/rules/other.md", "other\n");
	assert_contains(read_file(".aiwg/activity.log"),
			"deploy-failed: tidy:extension | claude: exit 1");
}

TEST(no_backup_overwrites_another)
{
	deploy_tidy("rule\n");
	write_file(RULE, "first\n");
	assert_contains(ctl(0, "use --force").out, "backup: .aiwg/.local/backups/1/" RULE);
	write_file(RULE, "second\n");
	ctl(0, "use --force");
	assert_file(".aiwg/.local/backups/1/" RULE, "first\n");
	assert_file(".aiwg/.local/backups/2/" RULE, "second\n");
}

TEST(an_adopted_file_is_updated_and_never_deleted)
{
	write_file(RULE, "rule\n");
	deploy_tidy("rule\n");
	deploy_tidy("newer\n");
	ctl(0, "remove tidy --force");
	assert_file(RULE, "newer\n");
	assert_absent(".aiwg/receipts");
}

TEST(expect_applies_only_the_plan_that_was_shown)
{
	add_tidy("one\n");

	const char *digest = json_at(ctl(0, "use --dry-run --json").out, "digest");

	add_tidy("two\n");
	assert_contains(ctl(1, "use --expect %s", digest).err, "not the expected one");
	assert_absent(".claude");
	add_tidy("one\n");
	ck_assert_str_eq(json_at(ctl(0, "use --json --expect %s", digest).out, "applied"), "true");
	assert_file(RULE, "one\n");
}

TEST(a_file_of_the_users_inside_a_skill_stays_with_its_folder)
{
	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "skills/sweep/SKILL.md",
		      "---\nname: sweep\ndescription: d\n---\none\n");
	ctl(0, "use");
	write_file(".claude/skills/sweep/notes.md", "mine\n");
	add_to_bundle("tidy", "skills/sweep/SKILL.md",
		      "---\nname: sweep\ndescription: d\n---\ntwo\n");
	ctl(0, "use");
	ctl(0, "remove tidy");
	ck_assert_str_eq(sh("find .claude -type f"), ".claude/skills/sweep/notes.md\n");
}

TEST(scripts_keep_their_mode_and_binaries_their_bytes)
{
	needs_modes();
	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "skills/sweep/SKILL.md",
		      "\xef\xbb\xbf---\nname: sweep\ndescription: Set up: hooks\n---\nbody\n");
	add_to_bundle("tidy", "skills/sweep/run.sh", "#!/bin/sh\n");
	write_bytes(".aiwg/extensions/tidy/skills/sweep/a.png", "\x89PNG\r\n\0\xff", 8);
	sh("chmod 755 .aiwg/extensions/tidy/skills/sweep/run.sh");
	assert_contains(ctl(0, "use").err, "repaired");
	ck_assert_int_eq(strncmp(read_file(".claude/skills/sweep/SKILL.md"), "---\n", 4), 0);
	assert_contains(read_file(".claude/skills/sweep/SKILL.md"),
			"description: \"Set up: hooks\"\n");
	sh("cd .claude/skills/sweep && test -x run.sh && test ! -x a.png && for f in run.sh a.png; do "
	   "cmp $f ../../../.aiwg/extensions/tidy/skills/sweep/$f || exit; done");

	write_bytes(".claude/skills/sweep/a.png", "\x89PNG\n\0\xff", 7);
	sh("chmod -x .claude/skills/sweep/run.sh");

	const char *json = ctl(1, "use --json").out;

	ck_assert_str_eq(step_at(json, ".claude/skills/sweep/a.png"), "keep/edited");
	ck_assert_str_eq(step_at(json, ".claude/skills/sweep/run.sh"), "update/mode");
	sh("test -x .claude/skills/sweep/run.sh && chmod -x .aiwg/extensions/tidy/skills/sweep/run.sh");
	ctl(1, "use");
	sh("test ! -x .claude/skills/sweep/run.sh");
}

TEST(a_file_and_a_folder_can_change_places)
{
	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "skills/sweep/SKILL.md", "---\nname: sweep\ndescription: d\n---\n");
	add_to_bundle("tidy", "skills/sweep/data", "file\n");
	ctl(0, "use");
	sh("rm .aiwg/extensions/tidy/skills/sweep/data");
	add_to_bundle("tidy", "skills/sweep/data/deep/a", "in a folder\n");
	ctl(0, "use");
	assert_file(".claude/skills/sweep/data/deep/a", "in a folder\n");

	sh("rm -r .aiwg/extensions/tidy/skills/sweep/data");
	add_to_bundle("tidy", "skills/sweep/data", "file again\n");
	write_file(".claude/skills/sweep/data/mine", "mine\n");
	assert_contains(ctl(1, "use --force").err, "is in the way");
	sh("rm .claude/skills/sweep/data/mine");
	ctl(0, "use");
	assert_file(".claude/skills/sweep/data", "file again\n");
}

TEST(a_renamed_source_leaves_no_old_output_in_any_provider)
{
	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "commands/before.md", "---\ndescription: d\n---\nbody\n");
	ctl(0, "use --provider claude,codex,gemini,cursor");
	sh("cd .aiwg/extensions/tidy/commands && mv before.md after.md");
	ctl(0, "use");
	ck_assert_str_eq(sh("find . -name '*before*'"), "");
	ck_assert_str_eq(sh("find . -name '*after*' | grep -c ''"), "5\n");
}

TEST(a_broken_or_missing_bundle_keeps_its_files)
{
	deploy_tidy("rule\n");
	add_to_bundle("tidy", "manifest.json", "{\n  \"id\": ");
	assert_contains(ctl(1, "use").err, "manifest.json:2:");
	assert_file(RULE, "rule\n");
	sh("rm -r .aiwg/extensions/tidy");
	assert_contains(ctl(1, "use").err, "bundlectl remove tidy");
	assert_file(RULE, "rule\n");
}

TEST(an_unreadable_bundle_keeps_its_files_and_stops_no_other)
{
	add_to_bundle("tidy", "skills/sweep/SKILL.md", "---\nname: sweep\ndescription: d\n---\n");
	add_to_bundle("tidy", "skills/sweep/secret", "x");
	deploy_tidy("rule\n");
	add_tidy("newer\n");
	add_bundle("other", NULL);
	add_to_bundle("other", "rules/other.md", "other\n");
	sh("chmod 0 .aiwg/extensions/tidy/skills/sweep/secret");

	outcome result = sh_exits(1, "%sbundlectl use", as_ordinary_user());

	assert_contains(result.err, "secret: error: cannot read");
	assert_file(RULE, "rule\n");
	assert_file(".claude/rules/other.md", "other\n");
}

TEST(provider_leaves_the_other_providers_alone)
{
	add_tidy("one\n");
	ctl(0, "use --provider claude --provider cursor");
	add_tidy("two\n");
	ctl(0, "use --provider cursor");
	assert_file(RULE, "one\n");
	assert_contains(read_file(".cursor/rules/short.mdc"), "two\n");
	ctl(0, "use --provider cursor --check");
	ctl(0, "use");
	assert_file(RULE, "two\n");
}

TEST(none_in_platforms_keeps_a_bundle_from_a_provider)
{
	deploy_tidy("rule\n");
	sh("rewrite 's/\"full\"/\"none\"/' .aiwg/extensions/tidy/manifest.json");
	assert_contains(ctl(0, "use --provider claude,cursor").err, "not deployed to claude");
	assert_absent(RULE);
	assert_exists(".cursor/rules/short.mdc");
}

TEST(diff_shows_the_plan_and_writes_nothing)
{
	add_to_bundle("tidy", "rules/gone.md", "gone");
	deploy_tidy("a\nb\n");
	add_tidy("a\nc\n");
	add_to_bundle("tidy", "rules/new.md", "new\n");
	sh("rm .aiwg/extensions/tidy/rules/gone.md");

	const char *before = snapshot(".", NULL);
	const char *diff = ctl(0, "diff").out;

	assert_contains(diff, "--- a/" RULE "\n+++ b/" RULE "\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n");
	ck_assert_str_eq(snapshot(".", NULL), before);
	write_file("../plan.diff", diff);
	sh("git apply ../plan.diff");
	assert_file(RULE, "a\nc\n");
	assert_file(".claude/rules/new.md", "new\n");
	assert_absent(".claude/rules/gone.md");
}

TEST(unknown_names_are_refused_before_anything_is_written)
{
	add_tidy("rule\n");
	assert_contains(ctl(1, "use tidy tiddy").err, "did you mean \"tidy\"?");
	assert_contains(ctl(1, "use --provider claud").err, "claude");
	assert_contains(ctl(1, "use --upstream nowhere").err, "nowhere");
	assert_absent(".claude");
}

TEST(a_configured_tool_without_a_writer_only_warns)
{
	write_file(".aiwg/aiwg.config", "{\"providers\": [\"claude-code\", \"openclaw\"]}");
	add_tidy("rule\n");
	assert_contains(ctl(0, "use").err, "openclaw");
	assert_file(RULE, "rule\n");
}
