/* Receipts, the ledger and the registry, and how they travel through git. */
#include "support/projects.h"

#include <string.h>
#include <unistd.h>

#define RULE_BODY_HASH "2ac59ff6469589641c0c9ba3e61a15f69ccd3b3aade24444a39d9e8c15f57013"

TEST(the_registry_has_aiwgs_shape)
{
	deploy_tidy("rule body");
	ck_assert_str_eq(config_at("installed.tidy.source"), "project-local");
	ck_assert_str_eq(config_at("installed.tidy.localPath"), ".aiwg/extensions/tidy/");
	ck_assert_str_eq(config_at("installed.tidy.localType"), "extension");
	ck_assert_str_eq(config_at("installed.tidy.deployedTo"),
			 "{\"claude\":{\"agents\":0,\"commands\":0,\"skills\":0,\"rules\":1}}");
	ck_assert_str_eq(config_at("installed.tidy.artifactHashes.[rules/short.md]"),
			 RULE_BODY_HASH);
	ck_assert_str_eq(config_at("installed.tidy.manifestHash"),
			 sh("printf sha256:; sha256-of <.aiwg/extensions/tidy/manifest.json"));
	ctl(0, "use --provider cursor");
	ck_assert_str_eq(config_at("installed.tidy.deployedArtifactHashes.cursor.[rules/short.md]"),
			 sh("sha256-of <.cursor/rules/short.mdc"));
}

TEST(the_users_other_settings_keep_their_bytes)
{
	static const char config[] =
		"\xef\xbb\xbf{\r\n\t\"big\": 12345678901234567890123, \"e\": \"\\u00e9\",\r\n"
		"\t\"installed\": {\"other\":  {\"version\": \"1.0\"}}\r\n}";

	write_file(".aiwg/aiwg.config", config);
	deploy_tidy("rule\n");
	ctl(0, "remove tidy");
	assert_file(".aiwg/aiwg.config", config);
}

TEST_EACH(an_edit_changes_only_the_hashes_of_the_registry_in_any_layout, 3)
{
	static const char *const layouts[] = { "", "s/  /\\t/g", "s/$/\\r/" };

	deploy_tidy("one\n");
	sh("rewrite '%s' .aiwg/aiwg.config", layouts[_i]);

	const char *wanted = sh("sed s/$(echo one | sha256-of)/"
				"$(echo two | sha256-of)/ .aiwg/aiwg.config");

	ck_assert_str_ne(sh("cat .aiwg/aiwg.config"), wanted);
	add_to_bundle("tidy", "rules/short.md", "two\n");
	ctl(0, "use");
	ck_assert_str_eq(sh("cat .aiwg/aiwg.config"), wanted);
}

TEST(what_aiwg_added_to_our_entry_stays)
{
	deploy_tidy("one\n");
	sh("rewrite 's/\"rules\": 1/\"rules\": 1, \"copy\": true}, \"openclaw\": {\"rules\": 1/; "
	   "s/\"localType\"/\"note\": 1.0, &/' .aiwg/aiwg.config");
	ctl(0, "use --check");
	deploy_tidy("two\n");
	ck_assert_str_eq(config_at("installed.tidy.deployedTo.claude.copy"), "true");
	assert_contains(read_file(".aiwg/aiwg.config"), "\"note\": 1.0,");
	ctl(0, "remove tidy");
	ck_assert_str_eq(config_at("installed.tidy.deployedTo"), "{\"openclaw\":{\"rules\":1}}");
}

TEST(the_time_of_install_changes_only_with_the_version)
{
	deploy_tidy("one\n");
	sh("rewrite 's/\"installedAt\": \".*\"/\"installedAt\": \"then\"/' .aiwg/aiwg.config");
	deploy_tidy("two\n");
	ck_assert_str_eq(config_at("installed.tidy.installedAt"), "then");
	sh("rewrite s/1.0.0/1.1.0/ .aiwg/extensions/tidy/manifest.json");
	ctl(0, "use");
	ck_assert_str_ne(config_at("installed.tidy.installedAt"), "then");
}

TEST(a_relocated_root_gets_the_log_and_a_copy_of_the_registry)
{
	add_tidy("rule\n");
	sh("mv .aiwg ../root && echo ../root >.aiwg-location && echo '{\"mine\": 1}' >../root/aiwg.config");
	ctl(0, "allow ../root");
	ctl(0, "use");
	assert_file("../root/aiwg.config", read_file(".aiwg/aiwg.config"));
	ck_assert_str_eq(config_at("mine"), "1");
	ck_assert_str_eq(config_at("installed.tidy.localPath"), ".aiwg/extensions/tidy/");
	assert_contains(read_file("../root/activity.log"), "deploy: tidy");

	write_file("../root/aiwg.config", "{\"mine\": 2}");
	ctl(0, "remove tidy");
	assert_file("../root/aiwg.config", read_file(".aiwg/aiwg.config"));
	sh("grep -rq '\"mine\": 2' .aiwg/.local/backups");
}

static void interfere_once(void *command, bndl_phase phase, size_t done, size_t total)
{
	(void)total;
	if (phase == BNDL_PHASE_STAGE && done == 0)
		sh("%s", (const char *)command);
}

TEST_EACH(state_that_changes_while_it_is_staged_makes_the_plan_stale, 3)
{
	static char *const commands[] = { (char *)EDIT_UNSEEN("../root/aiwg.config"),
					  (char *)EDIT_UNSEEN(".aiwg/receipts/tidy.json"),
					  (char *)"rm .aiwg/receipts/tidy.json" };
	bndl_plan *plan;

	if (_i < 2)
		needs_modes(); /* FAT, which has none, also has no change times */
	add_tidy("rule\n");
	ctl(0, "allow ../root");
	sh("mv .aiwg ../root && echo ../root >.aiwg-location && bundlectl use && " SETTLE);
	write_file("../root/extensions/tidy/rules/short.md", "new\n");
	bndl_context_set_progress(test_context(), interfere_once, commands[_i]);
	ck_assert_int_eq(bndl_plan_use(&plan, test_context(), NULL), BNDL_OK);
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_STALE);
	bndl_plan_free(plan);
	assert_file(RULE, "rule\n");
	if (_i < 2)
		sh("grep -q MINE ../root/aiwg.config .aiwg/receipts/tidy.json");
}

TEST(a_personal_bundle_is_recorded_only_locally)
{
	add_tidy("rule\n");
	sh("mv .aiwg ../home/bundles && git init -q && AIWG_PROJECT_LOCAL_PATHS=~/bundles bundlectl use");
	assert_file(RULE, "rule\n");
	ck_assert_str_eq(sh("git status --porcelain -uall"), "");
	ctl(0, "remove tidy");
	assert_absent(".claude");
}

TEST(a_personal_bundle_cannot_take_the_id_of_one_that_the_team_deployed)
{
	add_bundle("ferry-kit", NULL);
	sh("mv .aiwg ../home/bundles");
	ctl(0, "use ferry-kit" WITH_UPSTREAM);

	const char *before = snapshot(".", NULL);

	assert_contains(
		sh_exits(1, "AIWG_PROJECT_LOCAL_PATHS=~/bundles bundlectl use" WITH_UPSTREAM).err,
		"another id");
	ck_assert_str_eq(snapshot(".", NULL), before);
}

#define PERSONAL "AIWG_PROJECT_LOCAL_PATHS=~/bundles bundlectl "

TEST_EACH(a_personal_artifact_never_changes_the_teams_receipts, 2)
{
	add_bundle("mine", NULL);
	add_to_bundle("mine", "agents/planner.md", "Mine.\n");
	sh("mv .aiwg ../home/bundles && mkdir ../team");
	ctl(0, "-C ../team use ferry-kit" WITH_UPSTREAM);
	if (_i)
		sh(PERSONAL "use mine" WITH_UPSTREAM);
	sh(PERSONAL "use ferry-kit 2>~/said" WITH_UPSTREAM);
	ck_assert_str_eq(sh("grep -c 'personal bundle mine' ~/said"), "1\n");
	assert_contains(sh("cat ~/said"), "unless the project deploys that");
	sh("diff -r .aiwg/receipts ../team/.aiwg/receipts && diff -r .claude ../team/.claude");
	sh(PERSONAL "use --check" WITH_UPSTREAM);
	sh(PERSONAL "remove ferry-kit" WITH_UPSTREAM);
	assert_contains(read_file(".claude/agents/planner.md"), "Mine.");
}

TEST(a_package_cannot_take_the_id_of_a_local_bundle)
{
	deploy_tidy("rule\n");
	write_file("pkg/package.json", "{\"name\": \"tidy\", \"version\": \"1.0.0\"}");
	assert_contains(ctl(1, "use ./pkg").err, "another id");
	assert_file(RULE, "rule\n");
}

TEST(a_clone_under_another_name_is_up_to_date_and_writes_the_same_bytes)
{
	add_example_bundles();
	ctl(0, "use --provider claude,codex,opencode");
	commit_all();
	sh("git clone -q . ../other && cd ../other && bundlectl use --check && "
	   "rm -r .claude .agents AGENTS.md && bundlectl use");
	ck_assert_str_eq(sh("cd ../other && git status --porcelain"), "");
	sh_exits(1, "grep -rlF \"$PWD\" .aiwg .claude");
}

/* A script with CRLF cannot run, so that is drift, and the attribute keeps its line ends. */
TEST(a_checkout_with_crlf_is_no_drift)
{
	write_file(".gitattributes", "*.sh text eol=lf\n");
	add_example_bundles();
	ctl(0, "use --provider claude,codex,cursor,gemini");
	commit_all();
	sh("git clone -q -c core.autocrlf=true . ../other");
	ck_assert(chdir("../other") == 0);
	assert_contains(read_file(".claude/rules/no-secrets.md"), "\r\n");
	ctl(0, "doctor");
	ctl(0, "use --check");
}

TEST(with_ignored_outputs_a_pull_and_use_update_and_prune)
{
	write_file(".gitignore", ".claude/\n.cursor/\n");
	add_to_bundle("tidy", "rules/stale.md", "stale\n");
	add_tidy("one\n");
	add_bundle("doomed", NULL);
	add_to_bundle("doomed", "rules/doomed.md", "doomed\n");
	ctl(0, "use --provider claude,cursor");
	commit_all();
	sh("git clone -q . ../mate && cd ../mate && bundlectl doctor && bundlectl use");

	add_tidy("two\n");
	sh("bundlectl remove doomed && bundlectl remove --all --provider cursor && "
	   "rm -r .aiwg/extensions/doomed .aiwg/extensions/tidy/rules/stale.md && bundlectl use");
	commit_all();
	ck_assert(chdir("../mate") == 0);
	sh("git pull -q");
	assert_contains(ctl(0, "doctor").out, "tidy has changed");
	assert_contains(ctl(0, "doctor").out, "doomed is no longer on record");
	ctl(0, "use");
	ck_assert_str_eq(sh("ls .claude/rules"), "short.md\n");
	assert_file(RULE, "two\n");
	assert_absent(".cursor");
	ck_assert_str_eq(sh("git status --porcelain"), "");
}

TEST(a_file_adopted_in_one_checkout_is_pruned_in_another_that_created_it)
{
	write_file(".gitignore", ".claude/\n");
	write_file(RULE, "one\n");
	deploy_tidy("one\n");
	commit_all();
	sh("git clone -q . ../mate && cd ../mate && bundlectl use && git diff --exit-code .aiwg/receipts");
	deploy_tidy("two\n");
	commit_all();
	sh("cd ../mate && git pull -q && bundlectl use && bundlectl remove tidy");
	assert_absent("../mate/.claude");
	ctl(0, "remove tidy");
	assert_file(RULE, "two\n");
}

TEST(a_file_that_changes_owner_in_a_pull_is_never_taken_for_an_edit)
{
	write_file(".gitignore", ".claude/\n");
	deploy_tidy("one\n");
	commit_all();
	sh("git clone -q . ../mate && cd ../mate && bundlectl use");
	add_bundle("heir", NULL);
	add_to_bundle("heir", "rules/short.md", "two\n");
	sh("cd .aiwg/extensions/tidy/rules && mv short.md other.md");
	ctl(0, "use");
	commit_all();
	ck_assert(chdir("../mate") == 0);
	sh("git pull -q");
	ctl(0, "use tidy");
	ctl(0, "use heir");
	assert_file(RULE, "two\n");
}

TEST(two_branches_that_each_change_another_bundle_merge_cleanly)
{
	add_bundle("other", NULL);
	add_to_bundle("other", "rules/other.md", "one\n");
	deploy_tidy("one\n");
	commit_all();
	sh("git checkout -q -b side");
	deploy_tidy("two\n");
	commit_all();
	sh("git checkout -q main");
	add_to_bundle("other", "rules/other.md", "two\n");
	ctl(0, "use");
	commit_all();
	sh("git merge -q side");
	ctl(0, "use --check");
}

TEST(a_conflict_that_was_resolved_to_either_side_is_repaired)
{
	deploy_tidy("one\n");
	commit_all();
	sh("git checkout -q -b side");
	deploy_tidy("side\n");
	commit_all();
	sh("git checkout -q main");
	add_to_bundle("tidy", "rules/more.md", "more\n");
	deploy_tidy("one\n");
	commit_all();
	sh_exits(1, "git merge -q side");
	sh("git checkout --ours .aiwg/aiwg.config");
	sh("git checkout --theirs .aiwg/receipts");
	ctl(0, "use");
	ctl(0, "use --check");
	ctl(0, "remove tidy");
	assert_absent(".claude");
}

static const struct {
	const char *edit;
	const char *message;
} damages[] = {
	{ "rewrite 's/\"format\": 1/\"format\": 3/' receipts/tidy.json",
	  "tidy.json:2:13: error: format: written by a newer" },
	{ ": >receipts/tidy.json", "tidy.json:1:" },
	{ "rewrite 's|.claude/rules/short|.claude/rules/../../x|' receipts/tidy.json",
	  "is not a place" },
	{ "rewrite 's|.claude/rules/short|src/main|' receipts/tidy.json", "not a place" },
	{ "cp receipts/tidy.json receipts/other.json", "must be other" },
	{ "rewrite 's|.claude/rules/short|src/main|' .local/ledger", ".local/ledger:" },
	{ "rewrite '/^file/s/$/\\tmore/' .local/ledger", ".local/ledger:" },
	{ "echo '{' >aiwg.config", "aiwg.config:" },
};

TEST_EACH(state_that_cannot_be_read_is_never_taken_for_empty, COUNT(damages))
{
	deploy_tidy("rule\n");
	write_file("src/main.md", "rule\n");
	sh("cd .aiwg && %s", damages[_i].edit);

	const char *before = snapshot(".", NULL);

	assert_contains(ctl(1, "use --force").err, damages[_i].message);
	ctl(1, "remove --all");
	ctl(1, "doctor");
	ck_assert_str_eq(snapshot(".", NULL), before);
}

TEST(a_fault_in_a_receipt_is_told_before_one_in_the_ledger)
{
	deploy_tidy("rule\n");
	sh("rewrite 's|.claude/rules/short|src/main|' .aiwg/receipts/tidy.json .aiwg/.local/ledger");

	const char *errors = ctl(1, "use").err;

	assert_contains(errors, "tidy.json:");
	assert_contains(strstr(errors, "tidy.json:"), "ledger:");
}

TEST(a_bundle_in_any_folder_of_the_project_can_be_named_and_is_found_again)
{
	add_tidy("one\n");
	sh("mkdir tools && mv .aiwg/extensions/tidy tools");
	ctl(0, "use tools/tidy");
	write_file("tools/tidy/rules/short.md", "two\n");
	ctl(0, "use");
	assert_file(RULE, "two\n");
}
