/* Personal bundles never change what git would commit. */
#include "support/projects.h"

#include <stdlib.h>

#define EXCLUDE ".git/info/exclude"
#define LOCAL_SETTINGS ".claude/settings.local.json"
#define USE_ALL "use --provider " ALL_PROVIDERS
#define STATUS "git status --porcelain -uall"
#define SKILL "---\nname: saw\ndescription: d\n---\nCut.\n"
#define SERVER(name, token) "{'mcpServers': {'" name "': {'command': 'x', 'args': ['" token "']}}}"

static void add_to_mine(const char *path, const char *content)
{
	write_file(text("../home/bundles/extensions/mine/%s", path), content);
}

/* The personal bundle "mine", with the rule that is deployed to RULE. */
static void add_mine(void)
{
	add_bundle("mine", NULL);
	sh("mkdir -p ~/bundles/extensions && mv .aiwg/extensions/mine ~/bundles/extensions");
	add_to_mine("rules/short.md", "secret rule\n");
	setenv("AIWG_PROJECT_LOCAL_PATHS", text("%s/bundles", getenv("HOME")), 1);
}

static void add_mine_with_every_kind(void)
{
	add_mine();
	add_to_mine("agents/helper.md", "---\nname: helper\ndescription: d\n---\nHelp.\n");
	add_to_mine("commands/go.md", "---\ndescription: d\n---\nGo.\n");
	add_to_mine("skills/saw/SKILL.md", SKILL);
	/* The oddest name that the file system can hold. */
	add_to_mine(run(": >~/'*'").code ? "skills/saw/#a [b]!" : "skills/saw/#a [b]*!\\ ",
		    "odd\n");
	add_to_mine(".mcp.json", requoted(SERVER("vault", "secret")));
	add_to_mine("hooks/guard.sh", "#!/bin/sh\n");
	add_to_mine("hooks/policy.json", requoted("{'hooks': [{'id': 'guard', 'event': 'Stop',"
						  " 'run': ['./hooks/guard.sh']}]}"));
	sh("chmod +x ~/bundles/extensions/mine/hooks/guard.sh");
}

static void start_repository(void)
{
	write_file(".aiwg/aiwg.config", "{}\n");
	commit_all();
}

/* How to get a work tree, where the project is in it, and where its info/exclude is. */
static const struct {
	const char *setup;
	const char *project;
	const char *exclude;
} layouts[] = {
	{ "true", ".", EXCLUDE },
	{ "git worktree add -q ../linked", "../linked", EXCLUDE },
	{ "mkdir 'a [b] *' && git mv .aiwg 'a [b] *' && git commit -qm move", "a [b] *", EXCLUDE },
	{ "git clone -q . ../origin && git -c protocol.file.allow=always submodule -q add "
	  "\"$PWD/../origin\" sub && git commit -qm add",
	  "sub", ".git/modules/sub/info/exclude" },
	{ "printf 'no line end' >" EXCLUDE, ".", EXCLUDE },
	{ "printf 'a\\r\\n' >" EXCLUDE, ".", EXCLUDE },
	{ ": >" EXCLUDE, ".", EXCLUDE },
	{ "rm -r .git/info", ".", EXCLUDE },
};

TEST_EACH(git_sees_nothing_of_a_personal_bundle, COUNT(layouts))
{
	const char *in = text("cd '%s' &&", layouts[_i].project);

	write_file(text("../names/of/%s/name", layouts[_i].project),
		   ""); /* or the test is skipped */
	add_mine_with_every_kind();
	start_repository();
	sh("%s", layouts[_i].setup);

	const char *before = read_file_if_any(layouts[_i].exclude);

	sh("%s bundlectl " USE_ALL " && test -f " RULE " && test -f .agents/skills/saw/SKILL.md &&"
	   "grep -q guard.sh " LOCAL_SETTINGS,
	   in);
	ck_assert_str_eq(sh("%s " STATUS, in), "");
	sh("%s bundlectl use --check && bundlectl doctor && bundlectl remove mine", in);
	assert_file(layouts[_i].exclude, before);
	ck_assert_str_eq(sh("%s " STATUS " --ignored", in), "");
}

TEST(the_block_is_a_listed_step_that_hides_only_our_files)
{
	add_mine();
	add_to_mine("rules/a*.md", "rule\n");
	start_repository();
	write_file(EXCLUDE, "own\n");
	ck_assert_str_eq(step_at(ctl(0, "use --dry-run --json").out, EXCLUDE), "create/new");
	assert_file(EXCLUDE, "own\n");
	ctl(0, "use");
	assert_file(EXCLUDE, "own\n\n# bundlelife:begin personal:/\n/.claude/rules/a\\*.md\n/" RULE
			     "\n# bundlelife:end personal:/\n");
	write_file(".claude/rules/ab.md", "own\n");
	write_file("sub/" RULE, "own\n");
	ck_assert_str_eq(sh(STATUS), "?? .claude/rules/ab.md\n?? sub/" RULE "\n");
	sh("rm ~/bundles/extensions/mine/rules/a*");
	ck_assert_str_eq(step_at(ctl(0, "use --json").out, EXCLUDE), "update/changed");
	ck_assert_str_eq(step_at(ctl(0, "remove mine --json").out, EXCLUDE), "delete/unwanted");
}

TEST(work_trees_and_projects_keep_each_others_lines)
{
	add_mine();
	write_file("sub/.aiwg/aiwg.config", "{}\n");
	start_repository();
	sh("git worktree add -q ../linked && rm " EXCLUDE);
	sh("for each in . sub ../linked ../linked/sub; do bundlectl -C $each use; done");
	sh("for each in . ../linked/sub sub ../linked; do bundlectl -C $each remove mine;"
	   "test -z \"$(" STATUS "; cd ../linked; " STATUS ")\"; done");
	assert_absent(EXCLUDE);
}

TEST(an_entry_goes_only_to_a_file_that_git_ignores)
{
	add_mine_with_every_kind();
	write_file(".gitignore", "/.cursor/mcp.json\n/GEMINI.md\n/.mcp.json\n");
	write_file(".mcp.json", "{}\n");
	start_repository();
	sh("git add -f .mcp.json && git commit -qm add");

	const char *said = ctl(0, USE_ALL " --force --verbose").err;

	assert_contains(said, "as .mcp.json is shared with the team");
	assert_contains(said, "as AGENTS.md is shared with the team");
	assert_contains(said, "as opencode.json is shared with the team");
	assert_contains(said, "your own set-up, with bundlectl --user");
	assert_contains(read_file(".cursor/mcp.json"), "secret");
	assert_contains(read_file("GEMINI.md"), "secret rule");
	assert_absent(".opencode/rules");
	ck_assert_str_eq(sh(STATUS), "");
}

TEST(a_guard_that_is_kept_out_of_the_teams_file_is_a_lost_restriction)
{
	add_mine();
	add_to_mine("hooks/policy.json",
		    requoted("{'hooks': [{'id': 'guard', 'event': 'PreToolUse', 'run': ['x']}]}"));
	start_repository();
	assert_contains(ctl(0, "use --provider cursor --json").out, "restriction-lost");
	assert_absent(".cursor/hooks.json");
}

TEST(a_promotion_that_keeps_the_source_leaves_it_personal)
{
	add_mine();
	sh("mkdir ../team");
	ctl(0, "config add bundlelife.corpora ../team");
	commit_all();
	ctl(0, "use");
	ctl(0, "promote mine --to corpus ../team");
	assert_exists("../team/mine/rules/short.md");
	ck_assert_str_eq(sh(STATUS), "");
	ctl(0, "use --check");
}

TEST(outside_a_repository_all_is_deployed)
{
	add_mine_with_every_kind();
	ctl(0, "use --provider claude,codex");
	assert_contains(read_file(".mcp.json"), "secret");
	assert_contains(read_file("AGENTS.md"), "secret rule");
	assert_contains(read_file(".claude/settings.json"), "guard.sh");
}

/* Each makes a place where git would see a personal file; and what must then not be there. */
static const char *const exposed[][2] = {
	{ "mkdir -p .claude/skills/saw && echo team >.claude/skills/saw/SKILL.md",
	  ".claude/skills/saw/#*" },
	{ "echo '!*.md' >.gitignore", RULE },
	{ "mkdir .claude && echo {} >" LOCAL_SETTINGS, ".agents/bundles" },
	{ "mkdir -p .claude/rules && cd .claude/rules && git init -q && "
	  "git commit -q --allow-empty -m start",
	  RULE },
};

TEST_EACH(nothing_lands_where_git_would_see_it_even_by_force, COUNT(exposed))
{
	add_mine_with_every_kind();
	sh("%s", exposed[_i][0]);
	start_repository();
	assert_contains(ctl(0, "use --force --verbose").err, "not deployed");
	ck_assert_str_eq(sh(STATUS), "");
	sh("test ! -e %s", exposed[_i][1]);
}

TEST(a_personal_file_that_another_branch_tracks_is_left_alone)
{
	add_mine();
	start_repository();
	sh("git checkout -q -b topic");
	write_file(RULE, "secret rule\n");
	commit_all();
	sh("git checkout -q main && bundlectl use && git checkout -q topic");
	add_to_mine("rules/short.md", "changed\n");
	ctl(0, "use --force");
	ck_assert_str_eq(sh(STATUS), "");
	sh("git checkout -q main && bundlectl use && grep changed " RULE
	   " && git checkout -q topic");
	ctl(0, "remove mine --force");
	ck_assert_str_eq(sh(STATUS " --ignored"), "");
}

/* In the second case the team takes every folder back, so that none can be hidden. */
TEST_EACH(its_own_ignore_file_takes_nothing_back, 2)
{
	add_mine();
	add_to_mine("skills/saw/SKILL.md", SKILL);
	add_to_mine("skills/saw/out/.gitignore", "*\n!.gitignore\n!notes\n");
	add_to_mine("skills/saw/out/notes", "secret\n");
	write_file(".gitignore", _i ? "!*/\n" : "");
	start_repository();
	ctl(0, "use");
	ck_assert_str_eq(sh(STATUS), "");
	ck_assert_int_eq(exists(".claude/skills/saw/out/notes"), !_i);
	ctl(0, "use --check");
}

TEST_EACH(entries_in_the_teams_files_are_taken_out, 2)
{
	add_mine_with_every_kind();
	write_file(".aiwg/aiwg.config", "{}\n");
	write_file("AGENTS.md", "Team.\n");
	write_file(".mcp.json", "{}\n");
	ctl(0, USE_ALL);
	sh("git init -q && git add AGENTS.md .mcp.json .aiwg/aiwg.config");
	if (_i)
		unsetenv("AIWG_PROJECT_LOCAL_PATHS");
	ctl(0, "use");
	assert_file("AGENTS.md", "Team.\n");
	assert_file(".mcp.json", "{}\n");
	assert_exists(RULE);
	ck_assert_str_eq(sh("git ls-files --others --exclude-standard"), "");
}

/* The team's rule fits in AGENTS.md only if the personal one takes none of the room. */
TEST_EACH(the_teams_outputs_are_as_without_it, 2)
{
	add_mine_with_every_kind();
	add_to_mine("rules/short.md", text("%020000d\n", 1));
	add_bundle("team", NULL);
	add_to_bundle("team", "rules/long.md", text("%020000d\n", 2));
	add_to_bundle("team", ".mcp.json", requoted(SERVER("ours", "team")));
	write_file(".gitignore", "/AGENTS.md\n/.mcp.json\n");
	start_repository();
	if (_i)
		ctl(0, "use mine --provider " ALL_PROVIDERS);
	ctl(0, USE_ALL);
	ctl(0, "use --check");
	ctl(0, "use mine --check");
	assert_exists(".agents/rules/short.md");
	assert_exists(".opencode/rules/short.md");
	assert_contains(read_file(".mcp.json"), "secret");
	commit_all();
	sh_exits(1, "git grep -i -e mine -e secret -e short");
	sh("git clone -q . ../clone && cd ../clone && unset AIWG_PROJECT_LOCAL_PATHS && bundlectl use &&"
	   "test -z \"$(" STATUS ")\"");
	ctl(0, "remove mine");
	ck_assert_str_eq(sh(STATUS), "");
}

TEST(a_personal_server_gives_way_to_one_that_the_team_has_on_record)
{
	add_bundle("team", NULL);
	add_to_bundle("team", ".mcp.json", requoted(SERVER("vault", "team")));
	write_file(".gitignore", "/.mcp.json\n");
	start_repository();
	sh("bundlectl use && rm -r .aiwg/extensions/team");
	add_mine_with_every_kind();
	assert_contains(ctl(0, "use mine --force --verbose").err,
			"the project has that of team on record");
	assert_lacks(read_file(".mcp.json"), "secret");
}

TEST(a_personal_server_does_not_move_the_teams_to_another_file)
{
	add_mine_with_every_kind();
	write_file(".github/mcp.json", "{}\n");
	write_file(".gitignore", "/.mcp.json\n");
	start_repository();
	ctl(0, "use");
	assert_absent(".mcp.json");
}

TEST(with_a_damaged_index_a_personal_bundle_stays_hidden)
{
	add_mine();
	start_repository();
	sh("bundlectl use && cp .git/index ~ && echo damaged >.git/index");
	assert_contains(ctl(1, "use").err, ".git/index: error: cannot be read");
	ctl(1, "remove mine");
	assert_exists(RULE);
	ck_assert_str_eq(sh("cp ~/index .git && " STATUS), "");
}

/* Each tries to have the block written into the repository ../victim. */
static const char *const forgeries[] = {
	"echo 'gitdir: ../victim/.git' >.git",
	"echo 'gitdir: ../victim/.git/worktrees/linked' >.git",
	"mkdir own && echo 'gitdir: own' >.git && echo \"$PWD/.git\" >own/gitdir && "
	"echo ../../victim/.git >own/commondir",
	"ln -s ../victim/.git .git",
	"git init -q && rm -r .git/info && ln -s ../../victim/.git/info .git/info",
	"git init -q && ln -sf ../../../victim/.git/config " EXCLUDE,
};

TEST_EACH(a_forged_git_folder_gets_nothing_written, COUNT(forgeries))
{
	add_mine();
	sh("git init -q ../victim && cd ../victim && git commit -q --allow-empty -m start && "
	   "git worktree add -q ../linked");
	sh("%s", forgeries[_i]);

	const char *before = snapshot("../victim", NULL);

	assert_contains(ctl(1, "use --force").err, "not known to belong to this work tree");
	ck_assert_str_eq(snapshot("../victim", NULL), before);
	assert_absent(RULE);
}

TEST(a_separate_git_folder_is_used_once_it_is_allowed)
{
	add_mine();
	sh("mkdir ../store && git init -q --separate-git-dir ../store/git");
	ctl(1, "use");
	ctl(0, "use --allow-root ../store");
	assert_exists(RULE);
	ck_assert_str_eq(sh(STATUS), "");
}

TEST_EACH(no_record_can_name_the_exclude_file, 2)
{
	add_mine();
	start_repository();
	ctl(0, "use");
	sh("rewrite 's|" RULE "|" EXCLUDE "|' .aiwg/.local/%s",
	   _i ? "ledger" : "receipts/mine.json");

	const char *before = read_file(EXCLUDE);

	ctl(1, "remove mine --force");
	assert_file(EXCLUDE, before);
}

static const char *const choices[] = { "enable mine/hook/guard", "disable mine/hook/guard" };

TEST_EACH(the_teams_settings_never_name_a_personal_hook, COUNT(choices))
{
	add_mine_with_every_kind();
	add_to_mine("hooks/policy.json",
		    requoted("{'hooks': [{'id': 'guard', 'event': 'Stop', 'optIn': true,"
			     " 'run': ['./hooks/guard.sh']}]}"));
	sh("git init -q");
	ctl(0, "use");
	assert_contains(ctl(1, "%s", choices[_i]).err, "is a personal bundle");
	ck_assert_str_eq(sh(STATUS), "");
}
