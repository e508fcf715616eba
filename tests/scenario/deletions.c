/* Files and entries that must not be deleted, although a record says that they are ours. */
#include "support/exfat.h"
#include "support/projects.h"
#include "txn/undo.h"

#include <stdio.h>

#define TIDY ".aiwg/extensions/tidy/"
#define SKILL(name) "---\nname: " name "\ndescription: d\n---\n"

static const struct {
	const char *source; /* a file of the bundle */
	const char *change; /* run in the bundle */
	const char *deployed;
} renames[] = {
	{ "rules/style.md", "respell rules/style.md rules/Style.md", ".claude/rules/Style.md\n" },
	{ "rules/style.md", "respell rules/style.md rules/Style.md; echo new >rules/Style.md",
	  ".claude/rules/Style.md\n" },
	{ "rules/web/css/a.md", "respell rules/web/css rules/web/CSS; respell rules/web rules/Web",
	  ".claude/rules/Web/CSS/a.md\n" },
	{ "rules/web/a.md", "mv rules/web/a.md rules/web/b.md; respell rules/web rules/Web",
	  ".claude/rules/Web/b.md\n" },
	{ "rules/\xc3\xa9t\xc3\xa9.md",
	  "respell rules/\xc3\xa9t\xc3\xa9.md rules/\xc3\x89t\xc3\xa9.md",
	  ".claude/rules/\xc3\x89t\xc3\xa9.md\n" },
	{ "skills/saw/SKILL.md", "respell skills/saw skills/Saw", ".claude/skills/Saw/SKILL.md\n" },
};

TEST_EACH(a_change_of_case_alone_is_a_rename, COUNT(renames))
{
	add_bundle("tidy", NULL);
	add_to_bundle("tidy", renames[_i].source, SKILL("saw"));
	/* For a second, FUSE shows a replaced file's old stat under its other spelling. */
	check_on_exfat("",
		       text("quietly use; (cd " TIDY "; %s); quietly use; sleep 1.1; deployed\n"
			    "quietly use --check; quietly doctor; quietly remove tidy; ls -A",
			    renames[_i].change),
		       text("%s.aiwg\n", renames[_i].deployed));
}

TEST(a_renamed_folder_takes_the_users_files_and_edits_along)
{
	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "rules/web/a.md", "rule\n");
	check_on_exfat("",
		       "quietly use; echo own >.claude/rules/web/own.md\n"
		       "echo edit >.claude/rules/web/a.md; respell " TIDY "rules/web " TIDY
		       "rules/Web\n"
		       "quietly use || echo $?; deployed; cat .claude/rules/Web/*",
		       "1\n.claude/rules/Web/a.md\n.claude/rules/Web/own.md\nedit\nown\n");
}

TEST(the_users_files_in_another_case_keep_their_names_and_bytes)
{
	add_tidy("rule\n");
	add_to_bundle("tidy", "rules/same.md", "same\n");
	write_file(".Claude/Rules/SHORT.md", "own\n");
	write_file(".Claude/Rules/SAME.md", "same\n");
	write_file("agents.md", "text\n");
	check_on_exfat(
		"",
		"quietly use || echo $?; quietly use --force --provider claude,codex\n"
		"deployed; ls; grep -c 'Rule: short' agents.md; quietly remove tidy\n"
		"deployed; ls; cat .Claude/Rules/* agents.md",
		"1\n.Claude/Rules/SAME.md\n.Claude/Rules/SHORT.md\nagents.md\n1\n"
		".Claude/Rules/SAME.md\n.Claude/Rules/SHORT.md\nagents.md\nsame\nown\ntext\n");
}

TEST(two_bundles_that_spell_a_new_folder_differently_share_it)
{
	add_bundle("one", NULL);
	add_to_bundle("one", "rules/web/a.md", "a\n");
	add_bundle("two", NULL);
	add_to_bundle("two", "rules/Web/b.md", "b\n");
	check_on_exfat("",
		       "quietly use; quietly use --check; deployed; quietly remove --all; ls -A",
		       ".claude/rules/web/a.md\n.claude/rules/web/b.md\n.aiwg\n");
}

/* Where the folder is when the change stops, and where its file must be after the undoing. */
static const char *const interruptions[][2] = {
	{ "mkdir web && touch web/a", "web/a" },
	{ "mkdir staging/0 && touch staging/0/a", "web/a" },
	{ "mkdir staging/0 web && touch staging/0/a web/own", "recovered-*-web/a" },
};

TEST_EACH(undoing_a_rename_loses_nothing_and_may_be_repeated, COUNT(interruptions))
{
	bndl_report *report = bndl__result_new(NULL);
	bndl__change rename = { .kind = BNDL__RENAME, .path = "web", .slot = "staging/0" };
	bndl__workspace workspace;

	sh("mkdir staging && %s", interruptions[_i][0]);
	ck_assert(bndl__workspace_open(&workspace, report, test_context(),
				       sh("printf %%s \"$PWD\""), "", NULL));
	for (int i = 0; i < 2; i++)
		ck_assert(bndl__undo(&workspace, &(bndl__list){ (void *[]){ &rename }, 1, 1 }));
	sh("test -f %s && rmdir staging", interruptions[_i][1]);
	bndl__workspace_close(&workspace);
	bndl_report_free(report);
}

TEST(hard_links_in_two_cases_are_two_files)
{
	deploy_tidy("rule\n");
	if (exists(".claude/rules/Short.md"))
		return; /* this file system ignores case, so it cannot hold the two */
	sh("ln " RULE " .claude/rules/Short.md && mv " TIDY "rules/short.md " TIDY
	   "rules/Short.md");

	const char *plan = ctl(0, "use --json").out;

	ck_assert_str_eq(step_at(plan, RULE), "delete/unwanted");
	ck_assert_str_eq(step_at(plan, ".claude/rules/Short.md"), "adopt/identical");
	ck_assert_str_eq(sh("ls .claude/rules"), "Short.md\n");
}

#define CODEX ".codex/config.toml"
#define OTHER "[other]\nkey = 1\n"

static void set_server(const char *members)
{
	add_to_bundle("tidy", ".mcp.json", requoted(text("{'mcpServers': {'s': {%s}}}", members)));
}

/* What the user puts before and after the text that has our server. */
static const char *const additions[][2] = {
	{ "", "\n[mcp_servers.s.tools.t]\napproval_mode = \"approve\"\n" },
	{ "[mcp_servers.s.tools.t]\napproval_mode = \"approve\"\n\n", "" },
	{ "", "\n[ mcp_servers . \"s\" . tools ]\nt.approval_mode = \"approve\"\n" },
	{ "", "\n[[mcp_servers.s.list]]\napprove = 1\n\n[[mcp_servers.s.list]]\napprove = 2\n" },
	{ "[mcp_servers.s.tools.a]\napprove = 1\n\n",
	  "\n[mcp_servers.s.env]\nKEY = \"approve\"\n" },
};

/* Returns the file's text. */
static const char *deploy_server_and_add(const char *before, const char *after)
{
	add_bundle("tidy", NULL);
	set_server("'command': 'old'");
	write_file(CODEX, OTHER);
	ctl(0, "use --provider codex");
	write_file(CODEX, text("%s%s%s", before, read_file(CODEX), after));
	return read_file(CODEX);
}

TEST_EACH(a_table_below_our_server_is_an_edit_that_stays, COUNT(additions))
{
	const char *edited = deploy_server_and_add(additions[_i][0], additions[_i][1]);

	ck_assert_str_eq(step_at(ctl(1, "remove tidy --json").out, CODEX), "keep/edited");
	assert_file(CODEX, edited);
	ctl(0, "remove tidy --force");
	assert_file(CODEX, OTHER);
	assert_file(".aiwg/.local/backups/1/" CODEX, edited);
}

TEST_EACH(an_update_replaces_such_a_table_only_by_force, COUNT(additions))
{
	const char *edited = deploy_server_and_add(additions[_i][0], additions[_i][1]);

	set_server("'command': 'new', 'env': {'KEY': 'ours'}");
	ck_assert_str_eq(step_at(ctl(1, "use --provider codex --json").out, CODEX),
			 "conflict/edited");
	assert_file(CODEX, edited);
	ctl(0, "use --provider codex --force");
	assert_contains(read_file(CODEX), "command = \"new\"");
	assert_lacks(read_file(CODEX), "approve");
	assert_file(".aiwg/.local/backups/1/" CODEX, edited);
	ctl(0, "use --provider codex --check");
}

TEST(dotted_keys_after_our_block_keep_the_server_even_by_force)
{
	const char *edited = deploy_server_and_add("", "tools.t.approval_mode = \"approve\"\n");

	assert_contains(ctl(1, "remove tidy --force").err, "belongs to its table");
	assert_file(CODEX, edited);
}

#define WIRED "{'hooks': [{'id': 'guard', 'event': 'Stop', 'run': ['./hooks/guard.sh']}]}"

/* Commits the project on main, and starts a branch. */
static void branch_off(void)
{
	write_file(".aiwg/aiwg.config", "{}\n");
	commit_all();
	sh("git checkout -q -b topic");
}

/* Deploys and commits, and goes back to main, where only the ledger remembers it. */
static void deploy_and_leave(void)
{
	ctl(0, "use");
	commit_all();
	sh("git checkout -q main");
}

TEST(a_tracked_file_that_only_the_ledger_claims_stays)
{
	write_file(RULE, "rule\n");
	write_file(".gitignore", "/.claude/rules/ignored.md\n");
	branch_off();
	sh("rm " RULE);
	add_tidy("rule\n");
	add_to_bundle("tidy", "rules/ignored.md", "ignored\n");
	deploy_and_leave();
	assert_exists(".claude/rules/ignored.md");
	assert_contains(ctl(0, "use --force --verbose").err, "git tracks it");
	assert_absent(".claude/rules/ignored.md");
	ck_assert_str_eq(sh("git status --porcelain"), "");
	ctl(0, "use --check");
}

TEST(a_tracked_file_that_only_the_ledger_claims_is_not_overwritten)
{
	write_file(RULE, "rule\n");
	branch_off();
	sh("rm " RULE);
	add_tidy("rule\n");
	deploy_and_leave();
	add_tidy("another\n");
	ck_assert_str_eq(step_at(ctl(1, "use --json").out, RULE), "conflict/foreign");
	assert_file(RULE, "rule\n");
}

TEST(entries_in_tracked_files_that_only_the_ledger_claims_stay)
{
	write_file(".gitignore", "/.agents/bundles/\n");
	branch_off();
	add_bundle("tidy", NULL);
	set_server("'command': 'run'");
	add_to_bundle("tidy", "hooks/policy.json", requoted(WIRED));
	add_to_bundle("tidy", "hooks/guard.sh", "#!/bin/sh\n");
	sh("chmod +x " TIDY "hooks/guard.sh");
	deploy_and_leave();
	sh("git checkout topic -- .mcp.json .claude/settings.json && git commit -qm take");
	ctl(0, "use --force");
	ck_assert_str_eq(sh("git status --porcelain"), "");
	assert_exists(".agents/bundles/tidy/hooks/guard.sh");
}
