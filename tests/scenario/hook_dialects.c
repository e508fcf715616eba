/* Hooks for the clients other than Claude Code: their entries, what those do when a client runs
 * them, and importing them.
 */
#include "support/projects.h"

#include <string.h>

#define CLAUDE ".claude/settings.json"
#define CODEX ".codex/hooks.json"
#define COPILOT ".github/hooks/bundlelife.guard-rails.protect-env.json"
#define CURSOR ".cursor/hooks.json"
#define GEMINI ".gemini/settings.json"
#define REASON "Files named .env hold secrets"
#define CALL(tool, input) "{'tool_name': '" tool "', 'tool_input': " input "}"
#define WRITE(tool, key) CALL(tool, "{'" key "': '%s'}")

static const struct {
	const char *provider;
	const char *file;
	const char *entry;   /* the path to the guard's */
	const char *handler; /* the path from there, if it is a group */
	const char *matcher;
	const char *timeout[2];
	const char *write; /* a payload, with %s for the file */
	bool starts_in_project;
} clients[] = {
	{ "codex",
	  CODEX,
	  "hooks.PreToolUse.0",
	  ".hooks.0",
	  "^(apply_patch)$",
	  { "timeout", "5" },
	  CALL("apply_patch", "{'command': '*** Add File: a\\n*** Add File: %s'}") },
	{ "copilot",
	  COPILOT,
	  "hooks.PreToolUse.0",
	  "",
	  "^(Write|Edit)$",
	  { "timeoutSec", "5" },
	  WRITE("Write", "path") },
	{ "cursor",
	  CURSOR,
	  "hooks.preToolUse.0",
	  "",
	  "^(Write|Delete)$",
	  { "timeout", "5" },
	  WRITE("Write", "file_path"),
	  true },
	{ "gemini",
	  GEMINI,
	  "hooks.BeforeTool.0",
	  ".hooks.0",
	  "^(write_file|replace)$",
	  { "timeout", "5000" },
	  WRITE("write_file", "file_path"),
	  true },
	{ "factory",
	  ".factory/hooks.json",
	  "PreToolUse.0",
	  ".hooks.0",
	  "^(Create|ApplyPatch|Edit)$",
	  { "timeout", "5" },
	  WRITE("Create", "file_path") },
	{ "windsurf",
	  ".devin/hooks.v1.json",
	  "PreToolUse.0",
	  ".hooks.0",
	  "^(write|apply_patch|edit)$",
	  { "timeout", "5" },
	  WRITE("write", "file_path") },
};

static void add_guard(void)
{
	sh("mkdir -p .aiwg/extensions && cp -R \"$SRCDIR/examples/bundles/guard-rails\" .aiwg/extensions");
}

static void add_hooks(const char *id, const char *hooks)
{
	add_bundle(id, NULL);
	add_to_bundle(id, "hooks/policy.json", requoted(text("{'hooks': [%s]}", hooks)));
}

static const char *of_handler(int client, const char *key)
{
	return json_at(read_file(clients[client].file),
		       text("%s%s.%s", clients[client].entry, clients[client].handler, key));
}

/* Runs the wired command as the client would for a write of that file. before is shell text. */
static outcome replay(int client, const char *file, const char *before)
{
	const char *payload = requoted(clients[client].write);
	const char *place = strstr(payload, "%s");

	write_file("../home/payload",
		   text("%.*s%s%s", (int)(place - payload), payload, file, place + 2));
	write_file("../home/command", of_handler(client, "command"));
	return run("%s %s; sh -c \"$(cat ~/command)\" <~/payload", before,
		   clients[client].starts_in_project ? "export CLAUDE_PROJECT_DIR=\"$PWD\"" :
						       "mkdir -p src/deep; cd src/deep");
}

TEST_EACH(the_guard_blocks_in_each_dialect, COUNT(clients))
{
	add_guard();
	ctl(0, "use --provider %s", clients[_i].provider);
	ck_assert_str_eq(
		json_at(read_file(clients[_i].file), text("%s.matcher", clients[_i].entry)),
		clients[_i].matcher);
	ck_assert_str_eq(of_handler(_i, clients[_i].timeout[0]), clients[_i].timeout[1]);
	sh("cp -R . \"../it's a \\$copy\"");

	outcome refused = replay(_i, ".env", "cd ../it*copy;");
	outcome passed = replay(_i, "ok.txt", "cd ../it*copy;");

	assert_contains(refused.code == 2 ? refused.err : refused.out, REASON);
	ck_assert_str_eq(text("%d%s%s", passed.code, passed.out, passed.err), "0");
}

/* A bundlectl that does as release 1.0.0 does, and as a shell does if there is none. */
static const char *const stand_ins[] = { "echo 'unknown command' >&2; exit 2",
					 "echo 'not found' >&2; exit 127" };

TEST_EACH(without_bundlectl_a_hook_runs_untranslated_unless_it_is_critical, COUNT(stand_ins))
{
	enum { FACTORY = 4 };
	const char *old = "chmod +x ~/old/*; PATH=~/old:$PATH;";

	write_file("../home/old/bundlectl", text("#!/bin/sh\n%s\n", stand_ins[_i]));
	add_guard();
	ctl(0, "use --provider factory");

	outcome passed = replay(FACTORY, "ok.txt", old);

	ck_assert_int_eq(passed.code, 0);
	ck_assert_str_eq(passed.err, "The hook guard-rails/protect-env runs untranslated: "
				     "install bundlectl 1.1 or later.\n");
	ck_assert_int_eq(replay(FACTORY, ".env", old).code, 2);

	add_bundle("guard-rails", "\"safety-critical\": true");
	ctl(0, "use --provider factory");
	passed = replay(FACTORY, "ok.txt", old);
	ck_assert_int_eq(passed.code, 2);
	assert_contains(passed.err, "install bundlectl");
	ck_assert_int_eq(replay(FACTORY, "ok.txt", "").code, 0);
}

/* The exit status of Claude Code's entry for a write of .env, with those variables. */
static int claudes_guard(const char *variables)
{
	write_file("../command", json_at(read_file(CLAUDE), "hooks.PreToolUse.0.hooks.0.command"));
	return run("echo '\"file_path\": \".env\"' | CLAUDE_PROJECT_DIR=$PWD %s sh -c \"$(cat ../command)\"",
		   variables)
		.code;
}

TEST(claude_codes_entry_stands_down_only_in_clients_that_have_their_own)
{
	add_guard();
	ctl(0, "use --provider claude");

	const char *alone = read_file(CLAUDE);

	ctl(0, "use --provider codex,gemini");
	assert_file(CLAUDE, alone);
	ctl(0, "use --provider copilot");
	assert_lacks(read_file(CLAUDE), "bundlectl");
	ck_assert_int_eq(claudes_guard(""), 2);
	ck_assert_int_eq(claudes_guard("COPILOT_PROJECT_DIR=/p"), 0);
	ck_assert_int_eq(claudes_guard("CURSOR_PROJECT_DIR=/p"), 2);
	ctl(0, "use --check");
	ctl(0, "use --provider cursor,windsurf");
	ck_assert_int_eq(
		claudes_guard("CURSOR_PROJECT_DIR=/p") + claudes_guard("DEVIN_PROJECT_DIR=/p"), 0);
	ctl(0, "remove guard-rails --provider copilot,cursor,windsurf");
	assert_file(CLAUDE, alone);
	ctl(0, "use --check");
}

TEST_EACH(remove_gives_back_each_file, 2)
{
	add_guard();
	for (size_t i = 0; _i && i < COUNT(clients); i++)
		if (strcmp(clients[i].file, COPILOT) != 0)
			write_file(
				clients[i].file,
				requoted(
					*clients[i].entry == 'P' ?
						"{\r\n\t'PreToolUse':[ {'hooks':[]} ]\r\n}" :
						"{'version':1, 'hooks':{'PreToolUse':[{'hooks':[]}],\n'preToolUse':[]}}"));

	const char *before = snapshot(".", ".aiwg");

	ctl(0, "use --provider " ALL_PROVIDERS);
	ck_assert_str_eq(json_at(read_file(CURSOR), "version"), "1");
	ctl(0, "use --check");
	ctl(0, "doctor");
	ctl(0, "remove guard-rails");
	ck_assert_str_eq(snapshot(".", ".aiwg"), before);
}

TEST(a_guard_for_all_projects_finds_its_script_in_the_home_folder)
{
	ctl(0,
	    "--user add \"$SRCDIR/examples/bundles/guard-rails\" --provider codex,copilot,cursor,opencode");
	write_file("../command",
		   json_at(read_file("../home/" CODEX), "hooks.PreToolUse.0.hooks.0.command"));
	write_file("../payload",
		   requoted(CALL("apply_patch", "{'command': '*** Add File: .env'}")));
	assert_contains(sh_exits(2, "sh -c \"$(cat ../command)\" <../payload").err, REASON);
	ck_assert_str_eq(json_at(read_file("../home/" CURSOR), "version"), "1");
	ctl(0, "--user use --check --provider codex,copilot,cursor,opencode");
	ctl(0, "--user remove guard-rails");
	ck_assert_str_eq(
		sh("grep -rl protect-env ~/.codex ~/.copilot ~/.cursor ~/.config/opencode 2>/dev/null || :"),
		"");
}

#define STOP(id) "{'id': '" id "', 'event': 'Stop', 'run': ['true'], 'timeout': 0.2}"

TEST(no_hook_of_codex_changes_its_index)
{
	add_hooks("first", STOP("a") "," STOP("b"));
	add_hooks("last", STOP("c"));
	assert_contains(ctl(0, "use --provider codex").err, "approve the hook");
	assert_lacks(ctl(0, "use").err, "approve");
	ck_assert_str_eq(json_at(read_file(CODEX), "hooks.Stop.0.hooks.0.timeout"), "1");

	const char *last = json_at(read_file(CODEX), "hooks.Stop.2");

	ctl(0, "remove first");
	ck_assert_str_eq(json_at(read_file(CODEX), "hooks.Stop.2"), last);
	assert_lacks(read_file(CODEX), "first");
	assert_lacks(ctl(0, "status").out, CODEX);
	ctl(0, "remove last");
	assert_absent(CODEX);
}

TEST(cursors_version_stays_for_a_hook_that_the_user_added)
{
	add_hooks("kit", STOP("a"));
	ctl(0, "use --provider cursor");
	write_file(CURSOR, sh("sed 's/\"stop\": \\[/&{\"command\": \"mine\"},/' " CURSOR));
	ctl(0, "remove kit");
	ck_assert_str_eq(json_at(read_file(CURSOR), "version"), "1");
	ck_assert_int_eq(json_count(read_file(CURSOR), "hooks.stop"), 1);
}

/* The provider, a hook's keys, and its loss. */
static const char *const losses[][3] = {
	{ "opencode", "'event': 'Stop', 'run': ['x']", "has no Stop event" },
	{ "cursor", "'event': 'Setup', 'run': ['x']", "has no Setup event" },
	{ "codex", "'event': 'Stop', 'handler': {'type': 'http', 'url': 'http://localhost'}",
	  "type http" },
	{ "codex", "'event': 'PreToolUse', 'run': ['x'], 'handler': {'if': 'Bash(git *)'}",
	  "no \"if\"" },
	{ "gemini", "'event': 'Stop', 'run': ['x'], 'handler': {'async': true}", "no \"async\"" },
	{ "codex", "'event': 'PreToolUse', 'matcher': 'Read', 'run': ['x']", "no hook for Read" },
	{ "cursor", "'event': 'PreToolUse', 'matcher': 'mcp__db__put', 'run': ['x']",
	  "no hook for mcp__db__put" },
	{ "factory", "'event': 'PreToolUse', 'matcher': '^(?!Bash)', 'run': ['x']", "its matcher" },
};

TEST_EACH(what_a_client_lacks_is_a_loss_and_is_not_wired, COUNT(losses))
{
	add_hooks("kit", text("{'id': 'a', %s}", losses[_i][1]));
	assert_contains(ctl(0, "use --provider %s", losses[_i][0]).err, losses[_i][2]);
	assert_absent(text(".%s", losses[_i][0]));
}

static const struct {
	const char *provider;
	const char *keys;
	bool weakens;
} lost_guards[] = {
	{ "warp", "'event': 'PreToolUse'", true },
	{ "opencode", "'event': 'PermissionRequest'", true },
	{ "codex", "'event': 'PreToolUse', 'handler': {'if': 'Bash(git *)'}", true },
	{ "codex", "'event': 'PreToolUse', 'matcher': 'Read'", true },
	{ "codex", "'event': 'PreToolUse', 'matcher': 'Read|Bash'", true },
	{ "warp", "'event': 'PostToolUse'", false },
	{ "warp", "'event': 'PreToolUse', 'optIn': true", false },
	{ "warp", "'event': 'PreToolUse', 'only': 'plugin'", false },
	{ "gemini", "'event': 'PreToolUse', 'handler': {'async': true}", false },
};

TEST_EACH(a_guard_that_a_client_does_not_get_is_a_lost_restriction, COUNT(lost_guards))
{
	add_hooks("kit", text("{'id': 'a', 'run': ['x'], %s}", lost_guards[_i].keys));

	const char *out = ctl(0, "use --provider %s --json", lost_guards[_i].provider).out;

	ck_assert_int_eq(json_count(out, "losses"), 1);
	ck_assert_int_eq(strstr(out, "restriction-lost") != NULL, lost_guards[_i].weakens);
}

TEST(a_hooks_text_reaches_its_shell_unchanged)
{
	add_bundle("kit", NULL);
	add_to_bundle(
		"kit", "hooks/hooks.json",
		"{\"hooks\": {\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"printf '[%s]' \\\"$CLAUDE_PROJECT_DIR\\\" '$HOME' $# >out # it's\\n\"},"
		"{\"type\": \"command\", \"command\": \"touch\", \"args\": [\"${CLAUDE_PROJECT_DIR}/a $b\"]}]}]}}");
	ctl(0, "use --provider gemini");
	/* Gemini would paste a value over such a name, whatever the quotes. */
	assert_lacks(read_file(GEMINI), "$CLAUDE");
	for (int i = 0; i < 2; i++) {
		write_file("../command", json_at(read_file(GEMINI),
						 text("hooks.AfterAgent.%d.hooks.0.command", i)));
		sh("echo {} | CLAUDE_PROJECT_DIR=. sh -c \"$(cat ../command)\"");
	}
	assert_file("out", "[.][$HOME][0]");
	assert_exists("a $b");
}

TEST(a_module_for_opencode_does_not_count_as_a_tool_of_the_project)
{
	add_guard();
	add_to_bundle("guard-rails", "agents/reader.md",
		      "---\ndescription: d\ntools: Read\n---\nRead.\n");

	const char *first = ctl(0, "use --provider opencode --json").out;

	assert_contains(read_file(".opencode/plugins/bundlelife.guard-rails.protect-env.js"),
			"new RegExp(\"^(write|apply_patch|edit)$\")");
	ck_assert_str_eq(json_at(ctl(0, "use --provider opencode --check --json").out, "losses"),
			 json_at(first, "losses"));
}

TEST(doctor_names_what_keeps_a_hook_from_starting)
{
	add_hooks(
		"kit",
		"{'id': 'a', 'event': 'Stop', 'run': ['no-such-program']},"
		"{'id': 'b', 'event': 'Stop', 'run': ['./hooks/b']},"
		"{'id': 'c', 'event': 'Stop', 'handler': {'type': 'command', 'command': '${CLAUDE_PROJECT_DIR}/gone -v'}},"
		"{'id': 'd', 'event': 'Stop', 'handler': {'type': 'command', 'command': 'cd x && y'}},"
		"{'id': 'e', 'event': 'Stop', 'run': ['sh', './hooks/b']}");
	add_to_bundle("kit", "hooks/b", "#!/usr/bin/env no-such-language\n");
	sh("chmod +x .aiwg/extensions/kit/hooks/b");
	ctl(0, "use --provider claude,codex");

	const char *said = sh("bundlectl doctor --verbose 2>&1");

	assert_contains(said, "kit/a cannot start: no-such-program is not on the PATH");
	assert_contains(said, "kit/b cannot start: no-such-language is not on the PATH");
	assert_contains(said, "kit/c cannot start: gone does not exist");
	assert_lacks(said, "kit/d");
	assert_lacks(said, "kit/e");
	assert_lacks(said, "untranslated");
	assert_contains(sh("PATH=/nowhere \"$BUNDLECTL\" doctor --verbose 2>&1"),
			"Codex runs hooks untranslated");
}

TEST(the_user_option_is_not_put_before_a_version)
{
	ctl(0, "--user new-bundle kit --starter minimal");
	write_file(
		"../home/.config/bundlelife/.aiwg/extensions/kit/hooks/hooks.json",
		requoted(
			"{'hooks': {'Stop': [{'hooks': [{'type': 'command', 'command': 'true'}]}]}}"));
	ctl(0, "--user use --provider codex");
	assert_contains(sh("PATH=/nowhere \"$BUNDLECTL\" --user doctor --verbose 2>&1"),
			"install bundlectl 1.1 or later");
}

#define TEAM_HOOKS ".aiwg/extensions/team/hooks/hooks.json"
#define GROUP(matcher, handler)                                                                    \
	"[{'matcher': '" matcher "', 'hooks': [{'type': 'command', " handler "}]}]"

/* A file, its text, and the group that it becomes under PreToolUse. */
static const char *const originals[][3] = {
	{ CODEX, "{'hooks': {'PreToolUse': " GROUP("apply_patch", "'command': 'gate'") "}}",
	  "{'matcher':'Write|Edit','hooks':[{'type':'command','command':'gate'}]}" },
	{ ".github/hooks/own.json",
	  "{'version': 1, 'hooks': {'preToolUse': [{'type': 'command', 'matcher': 'bash', 'bash': 'gate', 'cwd': 'x', 'timeoutSec': 9}]}}",
	  "{'matcher':'Bash','hooks':[{'type':'command','command':'cd x || exit; gate','timeout':9}]}" },
	{ CURSOR,
	  "{'version': 1, 'hooks': {'preToolUse': [{'command': 'gate', 'matcher': 'Shell|MCP:put'}]}}",
	  "{'matcher':'Bash|mcp__.*__put.*','hooks':[{'type':'command','command':'gate'}]}" },
	{ GEMINI,
	  "{'hooks': {'BeforeTool': " GROUP(
		  "write_.ile", "'command': '$GEMINI_PROJECT_DIR/gate', 'timeout': 1500") "}}",
	  "{'matcher':'Write','hooks':[{'type':'command','command':'$CLAUDE_PROJECT_DIR/gate','timeout':1.5}]}" },
	{ ".factory/hooks.json", "{'PreToolUse': " GROUP("*", "'command': 'gate'") "}",
	  "{'hooks':[{'type':'command','command':'gate'}]}" },
	{ ".devin/hooks.v1.json", "{'PreToolUse': " GROUP("exec", "'command': 'gate'") "}",
	  "{'matcher':'Bash','hooks':[{'type':'command','command':'gate'}]}" },
};

TEST_EACH(import_reads_each_dialect_and_leaves_its_entry_alone, COUNT(originals))
{
	const char *original = requoted(originals[_i][1]);

	write_file(originals[_i][0], original);
	assert_contains(ctl(0, "import team").err, "were written for");
	ck_assert_str_eq(json_at(read_file(TEAM_HOOKS), "hooks.PreToolUse.0"),
			 requoted(originals[_i][2]));
	ctl(0, "use --provider " ALL_PROVIDERS);
	assert_file(originals[_i][0], original);
	ck_assert_str_eq(
		sh("grep -rl gate .claude .codex .github .cursor .gemini .factory .devin .opencode | grep -c ."),
		"8\n");
	ctl(0, "use --check");
	ctl(0, "remove team");
	assert_file(originals[_i][0], original);
}

TEST(a_narrower_copy_does_not_take_the_place_of_claude_codes_entry)
{
	write_file(CLAUDE, requoted("{'hooks': {'PreToolUse': " GROUP("Bash|Write",
								      "'command': './a.sh'") "}}"));
	write_file(
		CURSOR,
		requoted(
			"{'version': 1, 'hooks': {'preToolUse': [{'command': './a.sh', 'matcher': 'Shell'}]}}"));
	assert_contains(ctl(0, "import team").err, "a wider matcher");
	ctl(0, "use --provider claude,cursor");
	ck_assert_str_eq(json_at(read_file(CURSOR), "hooks.preToolUse.1.matcher"),
			 "^(Shell|Write)$");
}

TEST_EACH(remove_tells_of_an_edited_original_that_still_stands_down, 2)
{
	write_file(CLAUDE,
		   requoted("{'hooks': {'PreToolUse': " GROUP("Bash", "'command': './a.sh'") "}}"));
	ctl(0, "import team");
	ctl(0, "use --provider claude,cursor");
	write_file(CLAUDE, _i ? sh("sed s/a.sh/b.sh/ " CLAUDE) : "{}");
	ck_assert_int_eq(strstr(ctl(0, "remove team").err, "ends at once") != NULL, _i);
}

TEST(hooks_in_factorys_settings_are_not_turned_off)
{
	const char *events = requoted("{'PreToolUse': " GROUP("Create", "'command': 'mine'") "}");

	write_file(".factory/settings.json", text("{\"hooks\": %s}", events));
	assert_contains(ctl(1, "import team").err, "read only from hooks.json");
	add_hooks(
		"g",
		"{'id': 'a', 'event': 'PreToolUse', 'run': ['a']}, {'id': 'b', 'event': 'Stop', 'run': ['b']}");
	assert_contains(ctl(0, "use --provider factory --json").out,
			"would turn off the PreToolUse hooks in .factory/settings.json");
	assert_lacks(read_file(".factory/hooks.json"), "PreToolUse");
	assert_contains(read_file(".factory/hooks.json"), "bundlelife:g:b");
	write_file(".factory/hooks.json", events);
	ctl(0, "use --provider factory");
	ck_assert_int_eq(json_count(read_file(".factory/hooks.json"), "PreToolUse"), 2);
}

TEST(a_hook_that_several_clients_have_is_imported_once)
{
	write_file(
		CLAUDE,
		requoted(
			"{'hooks': {'PreToolUse': [{'matcher': 'Write|Edit', 'hooks': ["
			"{'type': 'command', 'command': '${CLAUDE_PROJECT_DIR}/a.sh'}, {'type': 'command', 'command': 'b'}]}]}}"));
	write_file(GEMINI, requoted("{'hooks': {'BeforeTool': " GROUP(
				   "write_file", "'command': '$GEMINI_PROJECT_DIR/a.sh'") "}}"));
	write_file(
		CURSOR,
		requoted(
			"{'version': 1, 'hooks': {'afterFileEdit': [{'command': 'c'}], 'preToolUse': [{'command': './a.sh'}, {'command': 'b'}]}}"));

	const char *before = snapshot(".", ".aiwg");
	const char *cursors = read_file(CURSOR);

	assert_contains(ctl(0, "import team").err, "Claude Code has no such event");
	ck_assert_int_eq(json_count(read_file(TEAM_HOOKS), "hooks.PreToolUse"), 1);
	ctl(0, "use");
	assert_file(CURSOR, cursors);
	ck_assert_int_eq(json_count(read_file(GEMINI), "hooks.BeforeTool"), 2);
	assert_contains(read_file(CLAUDE), "CURSOR_PROJECT_DIR");
	ctl(0, "use --provider copilot");
	ctl(0, "use --check");
	ctl(0, "remove team");
	ck_assert_str_eq(snapshot(".", ".aiwg"), before);
}

TEST(import_takes_both_the_hooks_and_the_servers_of_geminis_file)
{
	write_file(GEMINI,
		   requoted("{'mcpServers': {'well': {'command': 'pump'}},"
			    " 'hooks': {'AfterAgent': [{'hooks': [{'command': 'ring'}]}]}}"));
	ctl(0, "import team");
	assert_contains(read_file(TEAM_HOOKS), "ring");
	assert_contains(read_file(".aiwg/extensions/team/.mcp.json"), "pump");
}

TEST(a_plan_shows_the_command_of_a_hook_without_what_starts_it)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", "hooks/hooks.json",
		      requoted("{'hooks': {'Stop': [{'hooks': [{'type': 'command', "
			       "'command': 'sh ${CLAUDE_PLUGIN_ROOT}/hooks/done.sh'}]}]}}"));
	add_to_bundle("kit", "hooks/done.sh", "true\n");
	ck_assert_str_eq(sh("bundlectl use --dry-run --provider claude,codex,cursor | "
			    "sed -n 's/^ *runs: //p' | uniq"),
			 "sh ${CLAUDE_PLUGIN_ROOT}/hooks/done.sh\n");
}
