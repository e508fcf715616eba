#include "support/projects.h"

#include <string.h>

#define TEAM ".aiwg/extensions/team/"
#define SPREAD "use --provider claude,cursor,codex,copilot"
#define SETTINGS ".claude/settings.json"
#define CURSOR_RULE ".cursor/rules/tabs.mdc"

#define SKILL "---\nname: prune\ndescription: Prunes hedges\n---\nCut in winter.\n"
/* Deploying would quote this description. */
#define AGENT "---\nname: scout\ndescription: Use when: lost\n---\nLook around.\n"
#define TABS "---\npaths:\n  - \"src/*.c\"\n---\nIndent with tabs.\n"
#define TABS_FOR_CURSOR "---\nglobs: src/*.c\nalwaysApply: false\n---\n\nIndent with tabs.\n"

static void add_hooks(void)
{
	write_file(
		SETTINGS,
		requoted(
			"{ // ours\n 'model': 'x', 'hooks': {'PreToolUse': [\n"
			"  {'matcher': 'Edit', 'hooks': [\n"
			"    {'type': 'command', 'command': 'sh .claude/hooks/gate.sh', 'timeout': 5},\n"
			"    {'type': 'command', 'command': 'echo second'}]},\n"
			"  {'matcher': 'Bash', 'hooks': [\n"
			"    {'type': 'command', 'command': 'sh .claude/hooks/gate.sh'}]}],\n"
			" 'Stop': [{'matcher': '', 'hooks': [{'type': 'prompt', 'prompt': 'Done?'}]}]}}\n"));
	write_file(".claude/hooks/gate.sh", "exit 0\n");
}

static void add_originals(void)
{
	add_hooks();
	write_file(".claude/skills/prune/SKILL.md", SKILL);
	write_bytes(".claude/skills/prune/bin/saw", "\0\1\2", 3);
	write_file(".claude/agents/scout.md", AGENT);
	write_file(".claude/commands/yard/rake.md", "Rake $ARGUMENTS.\r\n");
	write_file(".claude/rules/tabs.md", TABS);
	write_file(".github/instructions/sheds.instructions.md",
		   "---\napplyTo: '**'\n---\nLock the shed.\n");
	write_file(".mcp.json",
		   requoted("{'mcpServers': {'well': {'type': 'stdio', 'command': 'pump',"
			    " 'args': [], 'env': {'KEY': '${WELL_KEY}'}}}}"));
	write_file(".codex/config.toml", "[mcp_servers.pond]\ncommand = 'dip' # by hand\n");
	sh("chmod +x .claude/skills/prune/bin/saw");
}

static int occurrences(const char *path, const char *word)
{
	int count = 0;

	for (const char *at = read_file(path); (at = strstr(at, word)); at++)
		count++;
	return count;
}

TEST(import_changes_nothing_outside_the_state_and_remove_leaves_the_originals)
{
	add_originals();

	const char *before = snapshot(".", ".aiwg");

	assert_contains(ctl(0, "import team").out, "Imported");
	ck_assert_str_eq(snapshot(".", ".aiwg"), before);
	assert_file(TEAM "agents/scout.md", AGENT);
	sh("cmp .claude/skills/prune/bin/saw " TEAM "skills/prune/bin/saw &&"
	   " test -x " TEAM "skills/prune/bin/saw && test ! -e " TEAM "hooks/gate.sh");
	ck_assert_str_eq(config_at("providers"), "[\"claude\",\"codex\",\"copilot\"]");
	ctl(0, "remove team");
	ck_assert_str_eq(snapshot(".", ".aiwg"), before);
}

TEST(use_spreads_the_content_and_keeps_the_originals_bytes_in_a_clone_too)
{
	add_originals();
	commit_all();

	const char *before = snapshot(".claude", NULL);

	ctl(0, "import team");
	ctl(0, SPREAD);
	assert_contains(read_file(CURSOR_RULE), "Indent with tabs.");
	assert_contains(read_file(".claude/rules/sheds.md"), "Lock the shed.");
	assert_contains(read_file(".cursor/mcp.json"), "dip");
	assert_contains(read_file(".codex/config.toml"), "command = 'dip' # by hand\n");
	/* Claude Code's hooks now stand down in Copilot and Cursor, which have their own. */
	ck_assert_str_eq(sh("git diff --name-only"), SETTINGS "\n.codex/config.toml\n.mcp.json\n");
	commit_all();
	sh("git clone -q . ../clone && cd ../clone && bundlectl use --check && bundlectl use &&"
	   " bundlectl remove team && test -f .claude/agents/scout.md");
	ctl(0, "use --check");
	ctl(0, "remove team");
	ck_assert_str_eq(snapshot(".claude", NULL), before);
	ck_assert_str_eq(sh("git diff --name-only HEAD~ -- . :!.aiwg"), "");
}

TEST(a_dry_run_writes_nothing_and_its_digest_is_that_of_the_real_run)
{
	add_originals();

	const char *json = ctl(0, "import team --dry-run --json").out;

	assert_absent(".aiwg");
	ck_assert_str_eq(step_at(json, ".claude/agents/scout.md"), "adopt/identical");
	ck_assert_str_eq(json_at(json, "bundle"), "team");
	ctl(0, "import team --expect %s", json_at(json, "digest"));
}

TEST(copies_that_say_the_same_become_one_source)
{
	write_file(".claude/rules/tabs.md", TABS);
	write_file(CURSOR_RULE, TABS_FOR_CURSOR);
	write_file(".claude/skills/prune/SKILL.md", SKILL);
	write_file(".agents/skills/prune/SKILL.md", SKILL);
	ctl(0, "import team");
	assert_absent(TEAM "native");
	ctl(0, "use");
	assert_file(CURSOR_RULE, TABS_FOR_CURSOR);
	sh("echo Always. >>" TEAM "rules/tabs.md");
	ctl(0, "use");
	assert_contains(read_file(CURSOR_RULE), "Always.");
	assert_file(".aiwg/.local/backups/1/" CURSOR_RULE, TABS_FOR_CURSOR);
	write_file(TEAM "rules/tabs.md", TABS);
	ctl(0, "use");
	assert_lacks(read_file(CURSOR_RULE), "Always.");
	ctl(0, "remove team");
	assert_exists(CURSOR_RULE);
}

TEST_EACH(copies_that_differ_stay_as_native_variants, 2)
{
	const char *variant =
		_i ? "---\nglobs: lib/*.c\nalwaysApply: false\n---\nIndent with tabs.\n" :
		     "---\nglobs: src/*.c\nalwaysApply: false\n---\nUse spaces.\n";

	write_file(".claude/rules/tabs.md", TABS);
	write_file(CURSOR_RULE, variant);
	write_file(".claude/skills/prune/SKILL.md", SKILL);
	write_file(".agents/skills/prune/SKILL.md", SKILL "Or in spring.\n");
	ctl(0, "import team");
	assert_file(TEAM "native/cursor/rules/tabs.mdc", variant);
	sh("echo Always. >>" TEAM "rules/tabs.md");
	ctl(0, SPREAD);
	assert_file(CURSOR_RULE, variant);
	assert_file(".agents/skills/prune/SKILL.md", SKILL "Or in spring.\n");
	assert_contains(read_file(".github/instructions/tabs.instructions.md"), "Always.");
}

TEST_EACH(a_name_that_one_provider_flattens_is_one_artifact, 2)
{
	const char *copy = _i ? "Rake gently.\n" : "Rake.\n";

	write_file(".claude/commands/yard/rake.md", "Rake.\n");
	write_file(".cursor/commands/yard-rake.md", copy);
	ctl(0, "import team");
	ctl(0, SPREAD);
	assert_file(".cursor/commands/yard-rake.md", copy);
	assert_absent(".claude/commands/yard-rake.md");
}

TEST(an_old_location_is_imported_and_not_doubled)
{
	write_file(".cursorrules", "Water daily.\n");
	write_file(".github/prompts/mow.prompt.md", "---\ndescription: Mows\n---\nMow.\n");
	ctl(0, "import team");
	ctl(0, "use --provider claude,cursor,copilot");
	assert_file(".cursorrules", "Water daily.\n");
	assert_absent(".cursor/rules");
	assert_absent(".agents/skills/mow");
	assert_contains(read_file(".claude/commands/mow.md"), "Mow.");
	assert_contains(read_file(".claude/rules/cursorrules.md"), "Water daily.");
}

TEST(a_hook_is_wired_once_after_its_source_has_changed_too)
{
	add_hooks();

	const char *original = read_file(SETTINGS);

	ctl(0, "import team");
	ctl(0, "use");
	assert_file(SETTINGS, original);
	sh("sed -i.old 's/echo second/echo third/' " TEAM "hooks/hooks.json && rm " TEAM
	   "hooks/*.old");
	ctl(0, "use");
	ck_assert_int_eq(occurrences(SETTINGS, "gate.sh"), 2);
	ck_assert_int_eq(occurrences(SETTINGS, "echo second"), 0);
	ck_assert_int_eq(occurrences(SETTINGS, "echo third"), 1);
	assert_file(".aiwg/.local/backups/1/" SETTINGS, original);
	ctl(0, "use --check");
}

TEST(a_hook_that_stands_twice_is_imported_once)
{
	const char *group = "{'hooks': [{'type': 'command', 'command': 'ring'}]}";

	write_file(SETTINGS, requoted(text("{'hooks': {'Stop': [%s, %s]}}", group, group)));
	assert_contains(ctl(0, "import team").err, "an earlier entry is the same");
	ctl(0, "use");
	ck_assert_int_eq(occurrences(SETTINGS, "ring"), 2);
}

TEST(an_original_goes_with_a_backup_when_its_source_leaves_the_bundle)
{
	add_originals();
	ctl(0, "import team");
	sh("rm " TEAM "agents/scout.md");
	ctl(0, "use");
	assert_absent(".claude/agents/scout.md");
	assert_file(".aiwg/.local/backups/1/.claude/agents/scout.md", AGENT);
}

TEST(an_edited_original_is_kept_and_a_deleted_one_comes_back)
{
	add_originals();
	ctl(0, "import team");
	ctl(0, "use");
	write_file(".claude/agents/scout.md", AGENT "Twice.\n");
	ck_assert_str_eq(step_at(ctl(1, "use --json").out, ".claude/agents/scout.md"),
			 "keep/edited");
	sh("rm .claude/agents/scout.md " SETTINGS);
	ctl(0, "use");
	assert_contains(read_file(".claude/agents/scout.md"), "Look around.");
	ck_assert_int_eq(occurrences(SETTINGS, "gate.sh"), 2);
	ctl(0, "use --check");
}

static const struct {
	const char *prepare;
	const char *path;
	const char *why;
} left[] = {
	{ "echo x >.claude/rules/odd.md && echo odd.md >.gitignore", ".claude/rules/odd.md",
	  "git ignores it" },
	{ "echo x >.claude/skills/prune/odd && echo odd >.gitignore", ".claude/skills/prune/odd",
	  "git ignores it" },
	{ "echo x >.claude/rules/odd.md && echo '.aiwg/**/odd.md' >.gitignore",
	  ".claude/rules/odd.md", "git would ignore its source" },
	{ "echo {} >.claude/settings.local.json", ".claude/settings.local.json", "one user" },
	{ "echo x >CLAUDE.md", "CLAUDE.md", "by hand" },
	{ "echo x >AGENTS.md", "AGENTS.md", "by hand" },
	{ "echo x >AGENTS.md && ln -s AGENTS.md .cursorrules", ".cursorrules",
	  "link to AGENTS.md" },
	{ "mkdir -p .opencode/plugins && echo x >.opencode/plugins/a.js", ".opencode/plugins",
	  "programs" },
	{ "mkdir -p .rulesync/rules && echo x | tee .rulesync/rules/odd.md >.claude/rules/odd.md",
	  ".claude/rules/odd.md", "rulesync manages it" },
	{ "echo '<!-- aiwg:managed v1 bundled -->' >.claude/rules/odd.md", ".claude/rules/odd.md",
	  "AIWG manages it" },
	{ "echo '<!-- Generated. DO NOT EDIT. -->' >.claude/rules/odd.md", ".claude/rules/odd.md",
	  "another tool manages it" },
	{ "cp -R .claude/skills/prune .claude/skills/odd &&"
	  " echo '{\"skills\": {\"odd\": {}}}' >skills-lock.json",
	  ".claude/skills/odd", "the skills CLI manages it" },
	{ "mkdir openspec && echo x | tee openspec/config.yaml >.claude/rules/opsx-odd.md",
	  ".claude/rules/opsx-odd.md", "OpenSpec manages it" },
	{ "printf '\\377' >.claude/rules/odd.md", ".claude/rules/odd.md", "UTF-8" },
	{ "printf -- '---\\n[\\n---\\n' >.claude/rules/odd.md", ".claude/rules/odd.md",
	  "frontmatter" },
	{ "mkfifo .claude/rules/odd.md", ".claude/rules/odd.md", "not a regular file" },
	{ "ln -s nowhere .claude/rules/odd.md", ".claude/rules/odd.md", "leads nowhere" },
	{ "echo { >.mcp.json", ".mcp.json", "JSON" },
	{ "echo '{\"mcpServers\": {\"odd\": {\"command\": \"x\", \"disabled\": true}}}' >.mcp.json",
	  ".mcp.json", "turned off" },
	{ "echo x >../odd && ln -s ../../../odd .claude/rules/odd.md", ".claude/rules/odd.md",
	  "out of the project" },
	{ "mkdir ../far && echo x >../far/odd.md && ln -s ../../far .claude/agents",
	  ".claude/agents", "out of the project" },
	{ "cp -R .claude/skills/prune .claude/skills/odd && echo x >../odd &&"
	  " ln -s ../../../../odd .claude/skills/odd/notes",
	  ".claude/skills/odd", "link leads out" },
};

TEST_EACH(what_cannot_be_taken_is_left_and_named_and_the_rest_is_imported, COUNT(left))
{
	write_file(".claude/rules/tabs.md", TABS);
	write_file(".claude/skills/prune/SKILL.md", SKILL);
	sh("git init -q --template= && %s", left[_i].prepare);

	const char *json = ctl(0, "import team --json").out;
	const char *why = "(not named)";

	for (int i = 0; i < json_count(json, "diagnostics"); i++)
		if (strcmp(json_at(json, text("diagnostics.%d.file", i)), left[_i].path) == 0)
			why = json_at(json, text("diagnostics.%d.message", i));
	assert_contains(why, left[_i].why);
	ck_assert_str_eq(
		sh("cd " TEAM " && find . -type f | LC_ALL=C sort"),
		"./README.md\n./manifest.json\n./rules/tabs.md\n./skills/prune/SKILL.md\n");
	ctl(0, "use");
}

TEST(a_file_that_may_not_be_read_is_left)
{
	add_originals();
	sh("chmod 0 .claude/agents/scout.md .claude/skills/prune/bin/saw");

	const char *said = sh_exits(0, "%sbundlectl import team", as_ordinary_user()).err;

	assert_contains(said, ".claude/agents/scout.md");
	assert_contains(said, "cannot read bin/saw");
	assert_exists(TEAM "rules/tabs.md");
	assert_absent(TEAM "skills");
}

TEST(namesakes_that_would_collide_are_left_together)
{
	write_file(".claude/skills/prune/SKILL.md", SKILL);
	write_file(".claude/rules/tabs.md", TABS);
	write_bytes(CURSOR_RULE, "\377", 1);
	write_file(".mcp.json", requoted("{'mcpServers': {'well': {'command': 'pump'}}}"));
	write_file(".cursor/mcp.json", requoted("{'mcpServers': {'well': {'command': 'bucket'}}}"));

	const char *said = ctl(0, "import team").err;

	assert_contains(said, "the rule of that name in " CURSOR_RULE " is left");
	assert_contains(said, ".mcp.json has another server of that name");
	ctl(0, SPREAD);
	assert_contains(read_file(".cursor/mcp.json"), "bucket");
}

TEST_EACH(copies_of_a_server_are_one_unless_only_one_is_restricted, 2)
{
	const char *table = text("[mcp_servers.well]\ncommand = 'pump'\n%s\n",
				 _i ? "disabled_tools = ['drain']" : "startup_timeout_sec = 9");

	write_file(".claude/rules/tabs.md", TABS);
	write_file(".mcp.json", requoted("{'mcpServers': {'well': {'command': 'pump'}}}"));
	write_file(".codex/config.toml", table);
	ctl(0, "import team");
	ctl(0, SPREAD);
	assert_file(".codex/config.toml", table);
	ck_assert_int_eq(exists(".cursor/mcp.json"), !_i);
}

#define SECRET "hunter2hunter2"
#define SERVER(members) ".mcp.json", "{'mcpServers': {'well': {" members "}}}"

static const struct {
	const char *path;
	const char *content;
} secrets[] = {
	{ SERVER("'command': 'pump', 'env': {'PIN': '" SECRET "'}") },
	{ SERVER("'command': 'pump', 'env': {'PIN': '${PIN:-" SECRET "}'}") },
	{ SERVER("'command': 'pump', 'args': ['--api-key', '" SECRET "']") },
	{ SERVER("'command': 'pump', 'args': ['db://me:" SECRET "@well.example']") },
	{ SERVER("'type': 'http', 'url': 'https://well.example', 'headers': {'A': '" SECRET "'}") },
	{ SERVER("'type': 'http', 'url': 'https://well.example/?token=" SECRET "'") },
	{ ".codex/config.toml", "[mcp_servers.well]\ncommand = 'pump'\nenv.PIN = '" SECRET "'\n" },
	{ SETTINGS, "{'hooks': {'Stop': [{'hooks': [{'type': 'command',"
		    " 'command': 'TOKEN=" SECRET " ring'}]}]}}" },
	{ ".claude/agents/a.md", "---\nname: a\ndescription: A\nmcpServers:\n  well:\n"
				 "    command: pump\n    env:\n      PIN: " SECRET "\n---\nGo.\n" },
	{ ".claude/skills/prune/.env", "PIN=" SECRET "\n" },
	{ ".claude/skills/prune/run.sh", "login ghp_" SECRET SECRET "\n" },
};

TEST_EACH(a_secret_reaches_a_source_only_from_a_file_that_git_tracks, COUNT(secrets))
{
	write_file(".claude/rules/tabs.md", TABS);
	write_file(".claude/skills/prune/SKILL.md", SKILL);
	commit_all();
	write_file(secrets[_i].path, requoted(secrets[_i].content));

	const outcome said = ctl(0, "import team");

	assert_contains(said.err, "git does not track");
	assert_lacks(text("%s%s", said.out, said.err), SECRET);
	sh_exits(1, "grep -r " SECRET " .aiwg");
	commit_all();
	ctl(0, "import more");
	sh("grep -r " SECRET " .aiwg/extensions/more");
}

static const struct {
	const char *text;
	bool has_token;
} scripts[] = {
	{ "sk-abcdefghijklmno1", true },
	{ "sk-abcdefghijklmn1", false },
	{ "sk-abcdefghijklmnopqrstuvwxyz 1", false },
	{ "task-abcdefghijklmno1", false },
	{ "1-sk-abcdefghijklmnopqrstuvwxyz", false },
	{ "a_word_that_is_long_enough, my_own-AKIA1BCDEFGHIJKLMNOP.", true },
	{ "-----BEGIN PRIVATE KEY-----", true },
};

TEST_EACH(a_token_is_known_by_its_prefix_its_length_and_a_digit, COUNT(scripts))
{
	write_file(".claude/rules/tabs.md", TABS);
	write_file(".claude/skills/prune/SKILL.md", SKILL);
	write_file(".claude/skills/prune/run.sh", scripts[_i].text);
	ck_assert_int_eq(strstr(ctl(0, "import team").err, "like a credential") != NULL,
			 scripts[_i].has_token);
}

TEST(a_source_is_never_more_readable_than_its_original)
{
	add_originals();
	sh("chmod 600 .mcp.json .claude/agents/scout.md");
	ctl(0, "import team");
	ck_assert_str_eq(sh("find " TEAM " -type f -perm 600 | LC_ALL=C sort"),
			 TEAM ".mcp.json\n" TEAM "agents/scout.md\n");
}

TEST(providers_and_paths_narrow_an_import_and_a_second_takes_the_rest)
{
	add_originals();
	write_file(".aiwg/aiwg.config", requoted("{'providers': ['cursor']}"));
	ctl(0, "import sheds --from copilot .github");
	ck_assert_str_eq(config_at("providers"), "[\"cursor\",\"copilot\"]");
	sh("cd .claude && bundlectl import hedges skills/prune/SKILL.md");
	assert_absent(".aiwg/extensions/hedges/rules");
	ctl(0, "use");
	ctl(0, "import team");
	assert_exists(TEAM "rules/tabs.md");
	assert_absent(TEAM "skills");
	assert_absent(TEAM "rules/sheds.md");
	ctl(0, "use");
	assert_contains(ctl(1, "import more").err, "nothing to import");
}

TEST(a_folder_of_skills_that_two_providers_reach_by_a_link_is_one_source)
{
	write_file(".agents/skills/prune/SKILL.md", SKILL);
	sh("mkdir .claude && ln -s ../.agents/skills .claude/skills");
	ctl(0, "import team");
	assert_absent(TEAM "native");
	ctl(0, SPREAD);
	ctl(0, "remove team");
	assert_file(".claude/skills/prune/SKILL.md", SKILL);
}

TEST(an_ignored_file_of_a_linked_skill_is_named_once)
{
	write_file(".agents/skills/prune/SKILL.md", SKILL);
	sh("git init -q --template= && echo odd >.gitignore && echo x >.agents/skills/prune/odd && "
	   "mkdir -p .claude/skills && ln -s ../../.agents/skills/prune .claude/skills");
	ck_assert_str_eq(sh("bundlectl import team 2>&1 | grep -c prune/odd"), "1\n");
}

TEST(a_bad_request_changes_nothing)
{
	add_originals();
	add_bundle("taken", NULL);

	const char *before = snapshot(".", NULL);

	assert_contains(ctl(1, "import taken").err, "is taken");
	assert_contains(ctl(1, "import 'Our Team'").err, "try our-team");
	assert_contains(ctl(1, "import team docs").err, "holds nothing");
	assert_contains(run("bundlectl import team --from cursr").err, "cursor");
	ctl(2, "import");
	ck_assert_str_eq(snapshot(".", NULL), before);
}

TEST_EACH(a_plan_is_stale_once_an_original_has_changed, 2)
{
	const bndl_import_options options = { sizeof(options), "team" };
	bndl_plan *plan;

	add_originals();
	ck_assert_int_eq(bndl_plan_import(&plan, test_context(), &options), BNDL_OK);
	if (_i)
		write_bytes(".claude/skills/prune/bin/saw", "\0\2\1", 3);
	else
		write_file(".claude/agents/scout.md", AGENT "Twice.\n");
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_STALE);
	assert_absent(TEAM);
	bndl_plan_free(plan);
}

#define OWN_HOOKS ".github/hooks/own.json"
#define ONE_HOOK(keys) "'hooks': {'preToolUse': [{" keys "}]}"

/* A file, its members, and why its hook stays there. */
static const char *const unportable_hooks[][3] = {
	{ OWN_HOOKS, "'disableAllHooks': true, " ONE_HOOK("'bash': 'gate'"), "turns it off" },
	{ SETTINGS,
	  "'disableAllHooks': true, 'hooks': {'Stop': [{'hooks': [{'type': 'command', 'command': 'gate'}]}]}",
	  "turns it off" },
	{ ".gemini/settings.json",
	  "'hooksConfig': {'enabled': false}, 'hooks': {'BeforeTool': [{'hooks': [{'command': 'gate'}]}]}",
	  "turns it off" },
	{ OWN_HOOKS, ONE_HOOK("'bash': 'gate', 'env': {'LOG': '$HOME/log'}"), "expand env.LOG" },
	{ ".cursor/hooks.json", ONE_HOOK("'command': 'gate', 'failClosed': true"),
	  "no failClosed" },
};

TEST_EACH(a_hook_that_would_act_otherwise_is_left_and_named, COUNT(unportable_hooks))
{
	write_file(".claude/rules/tabs.md", TABS);
	write_file(unportable_hooks[_i][0], requoted(text("{%s}", unportable_hooks[_i][1])));
	assert_contains(ctl(0, "import team").err, unportable_hooks[_i][2]);
	assert_absent(TEAM "hooks");
}

TEST(copilots_settings_can_turn_its_hooks_off)
{
	write_file(OWN_HOOKS, requoted("{" ONE_HOOK("'bash': 'gate'") "}"));
	write_file(".github/copilot/settings.json", "{\"disableAllHooks\": true}");
	assert_contains(ctl(1, "import team").err, "turns it off");
	write_file(".github/copilot/settings.json", "{\"disableAllHooks\": false}");
	ctl(0, "import team");
}

TEST_EACH(a_bash_command_keeps_its_shell_and_still_matches_its_copy, 2)
{
	write_file(OWN_HOOKS, requoted("{" ONE_HOOK("'bash': 'echo {a,b}'") "}"));
	if (_i)
		write_file(
			SETTINGS,
			requoted(
				"{'hooks': {'PreToolUse': [{'hooks': [{'type': 'command', 'command': 'echo {a,b}'}]}]}}"));
	ctl(0, "import team");

	const char *hooks = read_file(TEAM "hooks/hooks.json");

	ck_assert_int_eq(json_count(hooks, "hooks.PreToolUse"), 1);
	ck_assert_str_eq(json_at(hooks, "hooks.PreToolUse.0.hooks.0.command"),
			 _i ? "echo {a,b}" : "bash -c 'echo {a,b}'");
}

TEST_EACH(remove_gives_back_a_hook_with_arguments, 2)
{
	write_file(
		SETTINGS,
		requoted(text(
			"{'hooks': {'Stop': [{'hooks': [{'type': 'command', 'command': '%s', 'args': ['-x']}]}]}}",
			_i ? "./gate.sh" : "gate")));

	const char *before = json_at(read_file(SETTINGS), "hooks");

	ctl(0, "import team");
	ctl(0, "use --provider claude,cursor");
	assert_contains(read_file(SETTINGS), "CURSOR_PROJECT_DIR");
	ctl(0, "remove team");
	ck_assert_str_eq(json_at(read_file(SETTINGS), "hooks"), before);
}
