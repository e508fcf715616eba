/* Ordinary files, and what people and their tools do to them. */
#include "support/projects.h"

#include <string.h>

#define KIT ".aiwg/extensions/kit/"
#define SETTINGS ".claude/settings.json"

TEST(a_command_may_be_called_readme)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", "commands/readme.md", "Write the README.\n");
	add_to_bundle("kit", "rules/README.md", "About these rules.\n");
	ck_assert_str_eq(ctl(0, "use").err, "");
	assert_file(".claude/commands/readme.md", "Write the README.\n");
	assert_absent(".claude/rules");
}

static const char *const misnamed[] = {
	KIT "commands/Readme.md", KIT "rules/readme.md",     KIT "hooks/Policy.json",
	KIT "hooks/Hooks.json",   KIT ".MCP.json",           KIT "skills/s/skill.md",
	KIT "Rules/a.md",         KIT "Prompts/a.prompt.md", KIT "Native/cursor/rules/a.mdc",
	KIT "Package.json",       ".aiwg/Addons/a/a.md",     ".aiwg/Quickref.json",
	".aiwg/AIWG.config",
};

TEST_EACH(a_name_in_another_case_is_read_or_gets_a_warning, COUNT(misnamed))
{
	add_bundle("kit", NULL);
	write_file(misnamed[_i], "{}\n");

	/* A file system that ignores case finds some of them by their proper names. */
	if (!exists(KIT "MANIFEST.JSON"))
		assert_contains(ctl(0, "use").err, "warning: skipped");
}

TEST(a_plugins_manifest_in_another_case_is_read_or_gets_a_warning)
{
	write_file("kit/.claude-plugin/Plugin.json", "{\"name\": \"other\"}");
	write_file("kit/commands/c.md", "Do it.\n");
	assert_holds(ctl(0, "use ./kit").err, "did you mean \"plugin.json\"",
		     !exists("kit/.claude-plugin/plugin.json"));
}

TEST(a_providers_suffix_counts_in_any_case)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", "prompts/Fix.Prompt.md", "Fix it.\n");
	add_to_bundle("kit", "rules/a.MDC", "---\nalwaysApply: true\n---\nRule.\n");
	ctl(0, "use --provider claude,cursor");
	assert_file(".claude/commands/Fix.md", "Fix it.\n");
	assert_file(".cursor/rules/a.mdc", "---\nalwaysApply: true\n---\nRule.\n");
}

#define SCRIPT "#!/bin/sh\r\n. \"$(dirname \"$0\")/words.sh\"\r\necho \"$word\"\r\n"

static const struct {
	const char *declaration;
	const char *content;
	const char *folder;
	const char *deployed;
} scripts[] = {
	{ "hooks/policy.json", "{'hooks': [{'id': 'h', 'event': 'Stop', 'run': ['./hooks/say']}]}",
	  "hooks", ".agents/bundles/kit/hooks" },
	{ ".mcp.json", "{'s': {'command': '${CLAUDE_PLUGIN_ROOT}/bin/say'}}", "bin",
	  ".agents/bundles/kit/bin" },
	{ "skills/s/SKILL.md", "Run say.\n", "skills/s", ".claude/skills/s" },
};

TEST_EACH(a_script_with_crlf_is_deployed_so_that_it_runs, COUNT(scripts) * 2)
{
	size_t row = (size_t)_i / 2;
	const char *folder = text(KIT "%s", scripts[row].folder);
	const char *deployed = scripts[row].deployed;

	add_bundle("kit", NULL);
	add_to_bundle("kit", scripts[row].declaration, requoted(scripts[row].content));
	write_file(text("%s/say", folder), SCRIPT);
	write_file(text("%s/words.sh", folder), "word=ran\r\n");
	write_file(text("%s/say.cmd", folder), "echo ran\r\n");
	sh("chmod +x %s/say && " SETTLE, folder);
	if (_i % 2)
		sh("mkdir " KIT ".claude-plugin && echo '{\"name\": \"kit\"}' >" KIT
		   ".claude-plugin/plugin.json && rm " KIT "manifest.json && mv " KIT " kit");
	ctl(0, _i % 2 ? "add ./kit" : "use");
	ck_assert_str_eq(sh("%s/say", deployed), "ran\n");
	assert_file(text("%s/say.cmd", deployed), "echo ran\r\n");
	ctl(0, "use --check");
	sh("rm %s/say && bundlectl use", deployed);
	ck_assert_str_eq(sh("%s/say", deployed), "ran\n");
}

TEST(a_committed_script_runs_in_a_clone_with_autocrlf)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", scripts[0].declaration, requoted(scripts[0].content));
	add_to_bundle("kit", "hooks/say", "#!/bin/sh\necho ran\n");
	sh("chmod +x " KIT "hooks/say && bundlectl use");
	commit_all();
	sh("git clone -q -c core.autocrlf=true . ../clone");
	assert_contains(read_file("../clone/.agents/bundles/kit/hooks/say"), "\r\n");
	ck_assert_str_eq(
		sh("cd ../clone && bundlectl --quiet use && .agents/bundles/kit/hooks/say &&"
		   "bundlectl --quiet use --check && git diff"),
		"ran\n");
}

static void add_hooks(const char *first, const char *matcher)
{
	add_to_bundle(
		"kit", "hooks/policy.json",
		requoted(text(
			"{'hooks': ["
			"{'id': 'a', 'event': 'PreToolUse', 'matcher': '%s', 'run': ['%s']},"
			"{'id': 'b', 'event': 'PreToolUse', 'matcher': 'Bash', 'run': ['two']}]}",
			matcher, first)));
}

/* Deploys two hooks, and makes one group of them and of `more`. */
static void merge_hooks(const char *more)
{
	add_bundle("kit", NULL);
	add_hooks("one", "Bash");
	ctl(0, "use");

	const char *apart = read_file(SETTINGS);

	write_file(
		SETTINGS,
		text("{\"hooks\": {\"PreToolUse\": [{\"matcher\": \"Bash\", \"hooks\": [%s, %s%s]}]}}\n",
		     json_at(apart, "hooks.PreToolUse.0.hooks.0"),
		     json_at(apart, "hooks.PreToolUse.1.hooks.0"), more));
}

static int times_wired(const char *command)
{
	int count = 0;

	for (const char *at = read_file(SETTINGS); (at = strstr(at, command)); at++)
		count++;
	return count;
}

TEST(hooks_that_were_merged_into_one_group_are_still_ours)
{
	merge_hooks("");

	const char *merged = read_file(SETTINGS);

	sh("bundlectl use --check && bundlectl doctor && bundlectl use --force");
	assert_file(SETTINGS, merged);
	ctl(0, "remove kit");
	assert_absent(SETTINGS);
}

TEST(a_merged_hook_that_changes_leaves_its_group)
{
	merge_hooks("");
	add_hooks("three", "Edit");
	sh("bundlectl use && bundlectl use --check");
	ck_assert_str_eq(json_at(read_file(SETTINGS), "hooks.PreToolUse.0.matcher"), "Bash");
	ck_assert_str_eq(json_at(read_file(SETTINGS), "hooks.PreToolUse.1.matcher"), "Edit");
	ck_assert(times_wired("one #") == 0 && times_wired("two #") == 1 &&
		  times_wired("three #") == 1);
}

TEST(the_users_hook_in_our_group_outlasts_force_and_remove)
{
	merge_hooks(", {\"type\": \"command\", \"command\": \"mine\"}");
	ctl(0, "use --check");
	sh("rewrite 's/one #/edited #/; s/two #/altered #/' " SETTINGS);
	ctl(1, "use --check");
	sh("bundlectl use --force && bundlectl use --check");
	ck_assert(times_wired("one #") == 1 && times_wired("two #") == 1 &&
		  times_wired("edited") == 0);
	ctl(0, "remove kit");
	ck_assert_str_eq(
		json_at(read_file(SETTINGS), "hooks.PreToolUse"),
		requoted("[{'matcher':'Bash','hooks':[{'type':'command','command':'mine'}]}]"));
}

TEST(an_edit_of_a_merged_hook_is_saved)
{
	merge_hooks("");
	sh("rewrite 's/\"Bash\"/\"Edit\"/' " SETTINGS);
	sh("bundlectl save " SETTINGS " && bundlectl use --check");
	assert_lacks(read_file(KIT "hooks/policy.json"), "Bash");
}

static const struct {
	const char *path;
	const char *content;
	const char *said;
} flawed[] = {
	{ "skills/s/SKILL.md", "", "it has no text" },
	{ "skills/s/SKILL.md", "# Sawing\n\nCut.\n", "no description" },
	{ "skills/s/SKILL.md", "---\nname: s\ndescription:\n---\nCut.\n", "no description" },
	{ "commands/c.md", "\r\n", "it has no text" },
	{ "agents/a.md", "---\nname: a\n---\n", "it has no text" },
	{ "rules/r.md", "---\nglobs: 3\n---\nRule.\n", ":2:1: error: globs: should be a glob" },
	{ "rules/r.md", "---\npaths: [src, {a: b}]\n---\nRule.\n", "should be a glob" },
	{ "rules/r.md", "---\nalwaysApply: sometimes\n---\nRule.\n", "true or false" },
	{ "rules/r.md", "---\ntrigger: always\n---\nRule.\n", "always_on" },
	{ "agents/a.md", "---\ntools: true\n---\nHelp.\n", "a list of tools" },
	{ "commands/c.md", "---\ndescription: [draft]\n---\nDo.\n", "should be text" },
};

TEST_EACH(strict_validation_reports_what_cannot_be_meant, COUNT(flawed))
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", flawed[_i].path, flawed[_i].content);
	ctl(0, "validate");
	assert_contains(ctl(1, "validate --strict").err, flawed[_i].said);
	assert_contains(ctl(1, "validate --strict " KIT "%s", flawed[_i].path).err,
			flawed[_i].said);
}

TEST(what_replaces_an_imported_hook_stays_on_remove)
{
	write_file(
		SETTINGS,
		requoted(
			"{'hooks': {'Stop': [{'hooks': [{'type': 'command', 'command': 'echo one'},"
			"{'type': 'command', 'command': 'echo two'}]}]}}"));
	sh("bundlectl import kit && bundlectl use");
	for (int change = 0; change < 2; change++)
		sh("rewrite 's/one/one more/' " KIT
		   "hooks/hooks.json && bundlectl use && bundlectl use --check");
	commit_all();
	sh("git clone -q . ../clone && cd ../clone && bundlectl use && bundlectl remove kit");
	ctl(0, "remove kit");
	assert_file("../clone/" SETTINGS, read_file(SETTINGS));
	ck_assert(times_wired("echo one") == 1 && times_wired("echo one more more") == 1 &&
		  times_wired("echo two") == 1);
}

TEST(thousands_of_patterns_exclude_just_what_they_match)
{
	sh("awk 'BEGIN { for (i = 1; i <= 5000; i++) printf \"\\\"a-%%d-z\\\": {},\", i }' >../skills");
	sh("awk 'BEGIN { split(\"@local/a-%%d-* @local/*-%%d-z @*/*-%%d-*\", forms);"
	   "for (i = 2; i <= 5001; i++) printf \"\\\"\" forms[i %% 3 + 1] \"\\\",\", i }' >../patterns");
	write_file("skills.json", text("{%s \"b\": {}}", read_file("../skills")));
	write_file(
		"air.json",
		requoted(text(
			"{'name': 'test', 'catalogs': ['.'], 'exclude': {'skills': [%s '@local/a-2-*', '@local/b*']}}",
			read_file("../patterns"))));

	const outcome result = ctl(0, "catalog resolve");

	assert_contains(result.out, "@local/a-1-z");
	assert_contains(result.out, "@local/b\"");
	ck_assert_str_eq(sh("bundlectl catalog resolve | grep -c @local/"), "2\n");
	ck_assert_str_eq(sh("bundlectl catalog resolve 2>&1 | grep -c 'matches nothing'"), "2\n");
}

/* Each output is as Prettier 3 leaves it. tests/clients/prettier.sh runs the real one. */
static const struct {
	const char *provider;
	const char *source;
	const char *content;
	const char *output;
	const char *formatted;
} formatted[] = {
	{ "opencode", "commands/c.md", "Say \"it's\".\n", ".opencode/commands/c.md",
	  "---\ndescription: 'Say \"it''s\".'\n---\n\nSay \"it's\".\n" },
	{ "opencode", "rules/r.md", "---\ndescription: d\n---\n\nRule.\n", ".opencode/rules/r.md",
	  "Rule.\n" },
	{ "opencode", "rules/r.md", "---\npaths: a\n---\n\nRule.\n", ".opencode/rules/r.md",
	  "Applies only to files that match `a`.\n\nRule.\n" },
	{ "claude", "rules/r.instructions.md", "---\napplyTo: \"**\"\n---\n\nRule.\n",
	  ".claude/rules/r.md", "Rule.\n" },
	{ "codex", "rules/_r_.md", "- a\n", "AGENTS.md",
	  "<!-- bundlelife:begin kit -->\n\n## Rule: `_r_`\n\n- a\n\n<!-- bundlelife:end kit -->\n" },
	{ "gemini", "rules/r.md", "", "GEMINI.md",
	  "<!-- bundlelife:begin kit -->\n\n## Rule: r\n\n<!-- bundlelife:end kit -->\n" },
};

TEST_EACH(what_is_generated_is_what_a_formatter_leaves_alone, COUNT(formatted))
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", formatted[_i].source, formatted[_i].content);
	ctl(0, "use --provider %s", formatted[_i].provider);
	assert_file(formatted[_i].output, formatted[_i].formatted);
}

TEST(blank_lines_next_to_a_blocks_markers_are_no_edit)
{
	add_tidy("Rule.\n");
	ctl(0, "use --provider codex");
	write_file(
		"AGENTS.md",
		"<!-- bundlelife:begin tidy -->\n## Rule: short\n\nRule.\n<!-- bundlelife:end tidy -->\n");
	ctl(0, "use --check --provider codex");
	add_tidy("Changed.\n");
	ctl(0, "use --provider codex");
	assert_contains(read_file("AGENTS.md"), "\nChanged.\n\n");
}

TEST(a_built_plugins_short_lists_stand_on_one_line)
{
	add_bundle("kit", NULL);
	add_to_bundle(
		"kit", ".mcp.json",
		requoted(text(
			"{'s': {'command': 'x', 'args': ['%062d']}, 't': {'command': 'x', 'args': ['%063d']}}",
			0, 0)));
	ctl(0, "plugin build kit --out built");
	assert_contains(read_file("built/.mcp.json"), text("\"args\": [\"%062d\"]\n", 0));
	assert_contains(read_file("built/.mcp.json"), text("\"args\": [\n        \"%063d\"\n", 0));
}

TEST(an_edit_of_an_output_that_gained_frontmatter_is_saved_without_the_gap)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", "agents/a.md", "One.\n\nTwo.\n");
	ctl(0, "use --provider copilot");
	sh("rewrite 's/^Two/Three/' .github/agents/a.agent.md && bundlectl save .github");
	assert_file(KIT "agents/a.md", "One.\n\nThree.\n");
	sh("rewrite 's/^Three/Four/; s/^description.*/description: New/' .github/agents/a.agent.md");
	sh("bundlectl save .github && bundlectl use --check --provider copilot");
	assert_contains(read_file(KIT "agents/a.md"), "description: New\n");
	assert_contains(read_file(KIT "agents/a.md"), "One.\n\nFour.\n");
}
