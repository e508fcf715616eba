#include "support/projects.h"

#define BACKUPS ".aiwg/.local/backups/"

static void lose_an_edit(void)
{
	deploy_tidy("rule\n");
	write_file(RULE, "mine\n");
	sh("chmod 600 " RULE);
	ctl(0, "use --force");
}

TEST(it_lists_the_backups_in_the_order_of_their_numbers)
{
	ck_assert_str_eq(ctl(0, "restore").out, "No backups.\n");
	lose_an_edit();
	write_file(BACKUPS "10/AGENTS.md", "ten\n");
	write_file(BACKUPS "9/AGENTS.md", "nine\n");

	const char *json = ctl(0, "restore --json").out;

	ck_assert_int_eq(json_count(json, "backups"), 3);
	ck_assert_str_eq(json_at(json, "backups.0.path"), RULE);
	ck_assert_str_eq(json_at(json, "backups.2.number"), "10");
	assert_contains(ctl(0, "restore").out, "\n  " RULE "\nBackup 9, ");
}

TEST(what_it_replaces_is_saved_so_that_it_can_be_undone)
{
	lose_an_edit();
	write_file(RULE, "newer\n");

	const char *before = snapshot(".", NULL);
	const char *preview = ctl(0, "restore 1 --dry-run --json").out;

	ck_assert_str_eq(step_at(preview, RULE), "restore/changed");
	ck_assert_str_eq(snapshot(".", NULL), before);
	sh("chmod 644 " RULE);
	assert_contains(ctl(0, "restore 1 --expect %s", json_at(preview, "digest")).out,
			"backup: " BACKUPS "2/" RULE);
	assert_file(RULE, "mine\n");
	ck_assert_str_eq(sh("mode-of " RULE), "600\n");
	assert_file(BACKUPS "1/" RULE, "mine\n");
	ck_assert_str_eq(ctl(0, "restore 1").out, "Up to date: 1 unchanged.\n");
	ctl(0, "restore 2");
	assert_file(RULE, "newer\n");
}

TEST(paths_pick_files_and_missing_folders_are_made)
{
	write_file(BACKUPS "1/.claude/skills/saw/SKILL.md", "saw\n");
	write_file(BACKUPS "1/AGENTS.md", "agents\n");
	write_file(".aiwg/aiwg.config", "not JSON");
	sh("mkdir docs && cd docs && bundlectl restore 1 ../.claude");
	assert_file(".claude/skills/saw/SKILL.md", "saw\n");
	assert_absent("AGENTS.md");
}

TEST(a_mistake_changes_nothing)
{
	lose_an_edit();

	const char *before = snapshot(".", NULL);

	assert_contains(ctl(1, "restore 7").err, "there is no backup 7");
	assert_contains(ctl(1, "restore 1 " RULE " AGENTS.md").err, "is not in backup 1");
	assert_contains(ctl(2, "restore " RULE).err, "is not the number of a backup");
	ck_assert_str_eq(snapshot(".", NULL), before);
	sh("rm " RULE " && mkdir " RULE);
	assert_contains(ctl(1, "restore 1").err, RULE " is in the way");
}

TEST(a_backup_from_a_clone_reaches_only_the_files_of_providers)
{
	write_file("../private", "private\n");
	write_file(BACKUPS "1/Makefile", "all:\n");
	write_file(BACKUPS "2/.claude/rules/a.md", "a\n");
	sh("mkdir " BACKUPS "3 ../outside && ln -s \"$PWD/../private\" " BACKUPS "3/AGENTS.md &&"
	   "ln -s ../outside .claude");
	assert_contains(ctl(1, "restore 1").err, "is not the backup of a provider's file");
	ctl(1, "restore 2");
	ctl(1, "restore 3");
	assert_absent("Makefile");
	assert_absent("../outside/rules");
	assert_absent("AGENTS.md");
}
