#include "support/projects.h"

#define LOG ".aiwg/activity.log"

TEST(use_then_remove_leaves_the_project_as_it_was_even_after_force)
{
	add_example_bundles();
	sh("mkdir -p .claude/agents");
	add_to_bundle("code-review", ".mcp.json", "{\"search\": {\"command\": \"ours\"}}");
	write_file(".claude/rules/small-commits.md", "mine\r\n");
	write_file(".claude/settings.json", "{ // mine\n  \"model\": \"x\" }");
	write_file(".mcp.json", "{\"mcpServers\": {\"search\": {  \"command\" : \"mine\" }}}\n");
	write_file(".codex/config.toml", "top = 1\n\n[mcp_servers.search]\ncommand = 'mine'\n");
	write_file("AGENTS.md", "# Mine");
	sh("chmod 600 .claude/rules/small-commits.md .mcp.json");

	const char *before = snapshot(".", ".aiwg");
	const char *sources = snapshot(".aiwg/extensions", NULL);

	ctl(0,
	    "use --force --provider claude,codex,copilot,cursor,opencode,gemini,factory,windsurf");
	add_to_bundle("code-review", "rules/small-commits.md", "changed since\n");
	ctl(0, "use");
	sh("cp \"$SRCDIR\"/examples/bundles/code-review/rules/* .aiwg/extensions/code-review/rules");
	ctl(0, "remove code-review");
	ctl(0, "remove --all");
	ck_assert_str_eq(snapshot(".", ".aiwg"), before);
	ck_assert_str_eq(snapshot(".aiwg/extensions", NULL), sources);
	ck_assert_str_eq(config_at("installed"), "{}");
}

TEST(an_edit_is_kept_and_a_second_run_with_force_finishes)
{
	add_to_bundle("tidy", "rules/pristine.md", "x\n");
	add_to_bundle("tidy", "rules/missing.md", "x\n");
	deploy_tidy("rule\n");
	write_file(RULE, "mine\n");
	sh("rm .claude/rules/missing.md");
	assert_contains(ctl(1, "remove tidy").err, "edited here, so it is kept");
	ck_assert_str_eq(sh("find .claude -type f"), RULE "\n");
	assert_contains(read_file(LOG),
			"remove-mutated: tidy:extension | claude:rules/short.md skipped\n");
	assert_contains(read_file(LOG), "remove: tidy:extension | claude=1 reverted, 1 skipped\n");
	ck_assert_str_eq(config_at("installed.tidy.source"), "project-local");

	ctl(0, "remove tidy --force");
	assert_absent(".claude");
	assert_file(".aiwg/.local/backups/1/" RULE, "mine\n");
	assert_contains(read_file(LOG), "remove-force: tidy:extension | claude=1 reverted\n");
	assert_contains(ctl(1, "remove tidy").err, "no bundle \"tidy\" is deployed");
}

TEST(an_unfinished_removal_of_an_upstream_bundle_is_not_undone_by_use)
{
	ctl(0, "use core-utils" WITH_UPSTREAM);
	write_file(".claude/rules/log-everything.md", "mine\n");
	ctl(1, "remove core");
	ctl(1, "use" WITH_UPSTREAM);
	assert_absent(".claude/rules/human-authorization.md");
	sh("rm .claude/rules/log-everything.md");
	ctl(0, "use" WITH_UPSTREAM);
	assert_absent(".aiwg/receipts");
}

TEST(an_edited_hook_keeps_its_script_for_as_long_as_it_stays)
{
	static const char script[] = ".agents/bundles/guard-rails/hooks/protect-env.sh";

	sh("mkdir -p .aiwg/extensions && cp -R \"$SRCDIR\"/examples/bundles/guard-rails .aiwg/extensions && "
	   "chmod -R u+w . && bundlectl use && rewrite 's/\"timeout\": 5/\"timeout\": 9/' .claude/settings.json");
	ctl(1, "remove guard-rails");
	assert_absent(".claude/rules");
	assert_exists(script);
	ctl(0, "remove guard-rails --force");
	assert_absent(".claude");
}

TEST(another_bundles_file_stays_even_with_force)
{
	ctl(0, "use harbour core-utils" WITH_UPSTREAM);
	ck_assert_str_eq(step_at(ctl(0, "remove core-utils --force --json").out,
				 ".claude/rules/log-everything.md"),
			 "release/other-owner");
	assert_exists(".claude/rules/log-everything.md");
	assert_contains(
		read_file(LOG),
		"remove-conflict: core-utils:addon | claude:rules/log-everything.md owned by harbour-complete");
	ctl(0, "remove harbour-complete");
	assert_absent(".claude");
}

TEST(what_may_not_be_deleted_is_reported_and_stays_on_record)
{
	add_to_bundle("tidy", "agents/a.md", "---\nname: a\ndescription: d\n---\nx\n");
	deploy_tidy("rule\n");

	const char *user = as_ordinary_user();

	sh("chmod 555 .claude/rules");

	outcome result = sh_exits(1, "%sbundlectl remove tidy --force", user);

	assert_contains(result.err, RULE ": error: permission denied");
	ck_assert_str_eq(sh("find .claude -type f"), RULE "\n");
	assert_contains(read_file(".aiwg/receipts/tidy.json"), RULE);
	sh("chmod 755 .claude/rules && %sbundlectl remove tidy", user);
	assert_absent(".claude");
}

TEST(it_works_after_the_source_is_gone)
{
	deploy_tidy("rule\n");
	sh("rm -r .aiwg/extensions");
	ctl(0, "remove tidy");
	assert_absent(".claude");
}

TEST(a_shared_folder_goes_with_its_last_provider)
{
	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "skills/sweep/SKILL.md", "---\nname: sweep\ndescription: d\n---\n");
	ctl(0, "use --provider codex,cursor");
	ctl(0, "remove --all --provider codex");
	assert_exists(".agents/skills/sweep/SKILL.md");
	assert_lacks(read_file(".aiwg/receipts/tidy.json"), "codex");
	assert_lacks(read_file(".aiwg/aiwg.config"), "codex");
	ctl(0, "remove tidy --provider cursor");
	assert_absent(".agents");
}

TEST(dry_run_writes_nothing_and_keep_registry_leaves_the_config)
{
	deploy_tidy("rule\n");

	const char *before = snapshot(".", NULL);
	const char *config = read_file(".aiwg/aiwg.config");

	assert_contains(ctl(0, "remove tidy --dry-run").out, "delete   " RULE);
	ck_assert_str_eq(snapshot(".", NULL), before);
	ctl(0, "remove tidy --keep-registry");
	assert_absent(".claude");
	assert_file(".aiwg/aiwg.config", config);
}

TEST(it_takes_names_or_all_but_not_both)
{
	deploy_tidy("rule\n");
	ctl(2, "remove");
	ctl(2, "remove tidy --all");
	assert_contains(ctl(1, "remove tiddy").err, "tidy");
	assert_exists(RULE);
}

TEST(on_a_terminal_it_asks_about_each_edit)
{
	add_to_bundle("tidy", "rules/a.md", "x\n");
	deploy_tidy("rule\n");
	write_file(".claude/rules/a.md", "mine too\n");
	write_file(RULE, "mine\n");

	outcome result = sh_exits(1, "printf 'y\\nn\\n' | on-terminal 'bundlectl remove tidy'");

	assert_contains(result.out, "Save a backup and remove it?");
	assert_absent(".claude/rules/a.md");
	assert_file(".aiwg/.local/backups/1/.claude/rules/a.md", "mine too\n");
	assert_file(RULE, "mine\n");
}
