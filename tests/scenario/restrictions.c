/* Whatever limits an artifact, in any provider's spelling, reaches each provider at least as
 * strict. Each table has a row for a key, and what each of the ten providers makes of it.
 */
#include "support/projects.h"

#include <string.h>

enum { PROVIDERS = 10 };

static const char *const providers[PROVIDERS] = {
	"claude", "codex",   "copilot",  "cursor", "opencode",
	"gemini", "factory", "windsurf", "warp",   "generic",
};

/* An outcome is text that the provider's files hold, or one of these. */
#define GONE "(withheld, with a loss that names the key)"
#define WARN "(deployed, with a warning that names the key)"
#define NONE NULL /* the provider lacks the kind */
#define EVERYWHERE(x) x, x, x, x, x, x, x, x, x, x

typedef struct row {
	const char *key;
	const char *value;
	const char *const *outcomes; /* by provider */
} row;

#define OUTCOMES(name, ...) static const char *const name[PROVIDERS] = { __VA_ARGS__ }

static void add(const char *path, const char *content)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", path, content);
}

/* Every deployed file but the quickref, each after its path. */
static const char *deployed(void)
{
	return sh("find . -name .aiwg -prune -o -type f ! -path '*quickref*' -print | sort | "
		  "while read -r file; do echo \"$file:\"; cat \"$file\"; done");
}

static bool has_line(const char *said, const char *start, const char *words, const char *key)
{
	for (const char *at = said; (at = strstr(at, start)); at++) {
		const char *line = text("%.*s", (int)strcspn(at, "\n"), at);

		if (strstr(line, words) && strstr(line, key))
			return true;
	}
	return false;
}

/* The artifact's text has the word MARK. */
static void check_outcome(const row *tried, size_t index)
{
	const char *wanted = tried->outcomes[index];
	const char *said = ctl(0, "use --provider %s", providers[index]).err;
	const char *files = deployed();
	const char *place = text("%s: %s for %s", tried->key, tried->value, providers[index]);
	bool is_gone = !wanted || !strcmp(wanted, GONE);

	ck_assert_msg(is_gone == !strstr(files, "MARK"), "%s: %s%s", place, said, files);
	if (wanted && is_gone)
		ck_assert_msg(has_line(said, "note: ", "not deployed", tried->key), "%s: %s", place,
			      said);
	else if (wanted && !strcmp(wanted, WARN))
		ck_assert_msg(has_line(said, "warning: ", providers[index], tried->key), "%s: %s",
			      place, said);
	else if (wanted)
		ck_assert_msg(strstr(files, wanted), "%s: no %s in %s", place, wanted, files);
}

/* Each provider alone, in a project that `remove` leaves empty for the next. */
static void check_row(const row *tried)
{
	for (size_t i = 0; i < PROVIDERS; i++) {
		check_outcome(tried, i);
		ctl(0, "use --check --provider %s", providers[i]);
		ctl(0, "doctor");
		ctl(0, "remove kit");
		ck_assert_str_eq(deployed(), "");
	}
}

static void check_markdown(const char *path, const row *tried)
{
	add(path,
	    text("---\nname: x\ndescription: d\n%s: %s\n---\nMARK\n", tried->key, tried->value));
	check_row(tried);
}

OUTCOMES(off, EVERYWHERE(GONE));
OUTCOMES(warned, EVERYWHERE(WARN));

#define SANDBOX "sandbox_mode = \"read-only\""
#define READS_ONLY(claude)                                                                         \
	claude, SANDBOX, "tools:\n  - read\n  - search\n  - web\n", "readonly: true",              \
		"\"edit\": deny\n  \"bash\": deny\n", "tools:\n  - read_file\n  - grep_search\n",  \
		"tools:\n  - Read\n  - Grep\n  - Glob\n  - FetchUrl\n  - WebSearch\n  - Skill\n",  \
		"allowed-tools:\n  - read\n  - grep\n  - glob\n  - webfetch\n  - skill\n-"
#define ONLY_READ(claude)                                                                          \
	claude, WARN, "tools:\n  - read\n-", WARN,                                                 \
		"permission:\n  \"edit\": deny\n  \"bash\": deny\n", "tools:\n  - read_file\n-",   \
		"tools:\n  - Read\nmcpServers: []\n", "allowed-tools:\n  - read\n-"
#define NO_SHELL(claude)                                                                           \
	claude, WARN, "  - edit\n  - search\n", WARN, "permission:\n  \"bash\": deny\n-",          \
		"  - replace\n  - grep_search\n", "  - Edit\n  - Grep\n", "  - edit\n  - grep\n"

OUTCOMES(agent_off, GONE, GONE, GONE, GONE, GONE, GONE, GONE, GONE, NONE, NONE);
OUTCOMES(agent_warned, WARN, WARN, WARN, WARN, WARN, WARN, WARN, WARN);
OUTCOMES(claudes_own, "MARK", WARN, WARN, WARN, WARN, WARN, WARN, WARN);
OUTCOMES(reads_only, READS_ONLY("disallowedTools: \"Write, Edit, Bash, NotebookEdit\""));
OUTCOMES(plans, READS_ONLY("permissionMode: plan"));
OUTCOMES(only_read, ONLY_READ("\ntools: Read\n"));
OUTCOMES(no_shell, NO_SHELL("disallowedTools: Bash\n"));
OUTCOMES(no_tools, "tools: []", WARN, "tools: []", WARN, "\"*\": deny", "tools: []", WARN, WARN);
OUTCOMES(one_server, "mcpServers: [a]", WARN, WARN, WARN, WARN, WARN, "mcpServers:\n  - a\n", WARN);
OUTCOMES(no_server, WARN, WARN, WARN, WARN, WARN, WARN, "mcpServers: []", WARN);
OUTCOMES(subagents, WARN, WARN, "agents:\n  - a\n", WARN, WARN, WARN, WARN, WARN);
OUTCOMES(outside, WARN, WARN, WARN, WARN, "\"external_directory\": deny", WARN, WARN, WARN);
OUTCOMES(agent_manual, GONE, GONE, "disable-model-invocation: true", GONE, "mode: primary", GONE,
	 GONE, GONE);
OUTCOMES(agent_hidden, WARN, WARN, "user-invocable: false", WARN, "hidden: true", WARN, WARN, WARN);
OUTCOMES(turns, "maxTurns: 7\n", GONE, GONE, GONE, "steps: 7\n", "max_turns: 7\n", GONE, GONE);
OUTCOMES(minutes, GONE, GONE, GONE, GONE, GONE, "timeout_mins: 2\n", GONE, GONE);

static const row agent_keys[] = {
	{ "disable", "true", agent_off },
	{ "disabled", "\"Yes\"", agent_off },
	{ "enabled", "false", agent_off },
	{ "readonly", "true", reads_only },
	{ "sandbox_mode", "read-only", reads_only },
	{ "permissionMode", "plan", plans },
	{ "tools", "Read", only_read },
	{ "tools", "{\"*\": false, read: true}", only_read },
	{ "allowed-tools", "[read]", only_read },
	{ "permission", "{\"*\": deny, read: allow}", only_read },
	{ "disallowedTools", "Bash", no_shell },
	{ "disallowed-tools", "Bash(rm *)", no_shell },
	{ "tools", "{bash: false}", no_shell },
	{ "tools", "{run_shell_command: no}", no_shell },
	{ "permission", "{bash: deny, edit: allow}", no_shell },
	{ "permission", "{bash: ask}", no_shell },
	{ "permission", "{bash: {\"*\": allow, \"git push\": deny}}", no_shell },
	{ "permissions", "{deny: [exec]}", no_shell },
	{ "permissions", "{ask: [\"Exec(git)\"]}", no_shell },
	{ "permission", "deny", no_tools },
	{ "permission", "{external_directory: deny}", outside },
	{ "mcpServers", "[a]", one_server },
	{ "mcpServers", "[]", no_server },
	{ "agents", "[a]", subagents },
	{ "permissionMode", "dontAsk", claudes_own },
	{ "hooks", "{PreToolUse: []}", claudes_own },
	{ "isolation", "worktree", claudes_own },
	{ "sandbox_mode", "workspace-write", agent_warned },
	{ "approval_policy", "untrusted", agent_warned },
	{ "disable-model-invocation", "true", agent_manual },
	{ "infer", "false", agent_manual },
	{ "mode", "primary", agent_manual },
	{ "user-invocable", "false", agent_hidden },
	{ "user-invokable", "false", agent_hidden },
	{ "hidden", "true", agent_hidden },
	{ "maxTurns", "7", turns },
	{ "max_turns", "7", turns },
	{ "steps", "\"7\"", turns },
	{ "maxSteps", "7\nsteps: 9", turns },
	{ "timeout_mins", "2", minutes },
};

TEST_EACH(an_agent_keeps_each_limit, COUNT(agent_keys))
{
	check_markdown("agents/x.md", &agent_keys[_i]);
}

#define NO_MODEL "disable-model-invocation: true"
#define NO_MENU "user-invocable: false"
#define POLICY "agents/openai.yaml:\npolicy:\n  allow_implicit_invocation: false\n"

OUTCOMES(skill_manual, NO_MODEL, POLICY, NO_MODEL, NO_MODEL, "\"x\": \"deny\"", GONE, NO_MODEL,
	 NO_MODEL, GONE, GONE);
OUTCOMES(skill_hidden, NO_MENU, WARN, NO_MENU, NO_MENU, WARN, WARN, NO_MENU, WARN, WARN, WARN);
OUTCOMES(allowed, "allowed-tools", WARN, "allowed-tools", WARN, WARN, WARN, WARN, WARN, WARN, WARN);
OUTCOMES(only_claude, "MARK", WARN, WARN, WARN, WARN, WARN, WARN, WARN, WARN, WARN);
OUTCOMES(by_paths, "paths: a", WARN, WARN, "paths: a", WARN, WARN, WARN, WARN, WARN, WARN);
OUTCOMES(only_devin, WARN, WARN, WARN, WARN, WARN, WARN, WARN, "permissions:", WARN, WARN);
OUTCOMES(unlimited, EVERYWHERE("MARK"));

static const row skill_keys[] = {
	{ "enabled", "false", off },
	{ "disabled", "true", off },
	{ "disable-model-invocation", "true", skill_manual },
	{ "allow_implicit_invocation", "false", skill_manual },
	{ "triggers", "[user]", skill_manual },
	{ "user-invocable", "false", skill_hidden },
	{ "triggers", "[model]", skill_hidden },
	{ "allowed-tools", "Read", allowed },
	{ "disallowed-tools", "Bash", only_claude },
	{ "hooks", "{PreToolUse: []}", only_claude },
	{ "paths", "a", by_paths },
	{ "permissions", "{deny: [exec]}", only_devin },
	{ "tools", "Read", warned },
	{ "disallowedTools", "Bash", warned },
	{ "readonly", "true", warned },
	{ "triggers", "[tie a knot]", unlimited },
	{ "disable-model-invocation", "false", unlimited },
};

TEST_EACH(a_skill_keeps_each_limit, COUNT(skill_keys))
{
	check_markdown("skills/x/SKILL.md", &skill_keys[_i]);
}

OUTCOMES(command_manual, NO_MODEL, POLICY, NO_MODEL, ".cursor/commands/x.md",
	 ".opencode/commands/x.md", ".gemini/commands/x.toml", ".factory/commands/x.md", NO_MODEL,
	 GONE, GONE);
OUTCOMES(command_hidden, NO_MENU, GONE, GONE, GONE, GONE, GONE, GONE, GONE, GONE, GONE);

static const row command_keys[] = {
	{ "disable", "true", off },
	{ "disable-model-invocation", "true", command_manual },
	{ "triggers", "user", command_manual },
	{ "user-invocable", "false", command_hidden },
	{ "allowed-tools", "Read", allowed },
	{ "disallowed-tools", "Bash", only_claude },
	{ "agent", "Explore\ncontext: fork", only_claude },
	{ "agent", "plan", warned },
	{ "mode", "ask", warned },
	{ "tools", "[search]", warned },
};

TEST_EACH(a_command_keeps_each_limit, COUNT(command_keys))
{
	check_markdown("commands/x.md", &command_keys[_i]);
}

#define RULE_SKILL "skills/x-rule/SKILL.md:\n---\nname: x-rule\ndescription: d\n"
#define ASKED RULE_SKILL "---\n"
#define IN_WORDS "Applies only to files that match `a`"

OUTCOMES(rule_manual, RULE_SKILL NO_MODEL, POLICY, RULE_SKILL NO_MODEL,
	 "x.mdc:\n---\nalwaysApply: false\n---", "\"x-rule\": \"deny\"", GONE, RULE_SKILL NO_MODEL,
	 "---\ntrigger: manual\n---", GONE, GONE);
OUTCOMES(rule_asked, ASKED, ASKED, ASKED, "description: d\nalwaysApply: false\n---", ASKED, ASKED,
	 ASKED, "description: d\ntrigger: model_decision\n---", ASKED, ASKED);
OUTCOMES(rule_globs, "paths:", IN_WORDS, "applyTo: a", "globs: a", IN_WORDS, IN_WORDS, IN_WORDS,
	 "globs: a", IN_WORDS, IN_WORDS);
OUTCOMES(excludes, "MARK", "MARK", "excludeAgent: code-review", "MARK", "MARK", "MARK", "MARK",
	 "MARK", "MARK", "MARK");

static const row rule_keys[] = {
	{ "trigger", "manual", rule_manual },
	{ "trigger", "Manual\nglobs: a\nalwaysApply: true", rule_manual },
	{ "trigger", "glob", rule_manual },
	{ "trigger", "model_decision", rule_asked },
	{ "trigger", "model_decision\nglobs: a", rule_asked },
	{ "alwaysApply", "false", rule_asked },
	{ "paths", "a", rule_globs },
	{ "globs", "a\nalwaysApply: false", rule_globs },
	{ "applyTo", "a", rule_globs },
	{ "excludeAgent", "code-review", excludes },
};

TEST_EACH(a_rule_keeps_each_limit, COUNT(rule_keys))
{
	check_markdown("rules/x.md", &rule_keys[_i]);
}

#define LISTS(key) "\"" key "\": [\n        \"t\"\n"

OUTCOMES(server_allows, WARN, "enabled_tools = [\"t\"]", LISTS("tools"), WARN, WARN,
	 LISTS("includeTools"), LISTS("enabledTools"), WARN, WARN);
OUTCOMES(server_denies, WARN, "disabled_tools = [\"t\"]", WARN, WARN, WARN, LISTS("excludeTools"),
	 LISTS("disabledTools"), LISTS("disabledTools"), WARN);
OUTCOMES(server_asks, WARN, WARN, WARN, WARN, WARN, WARN, WARN, WARN, WARN);
OUTCOMES(confined, GONE, GONE, "\"sandboxEnabled\": true", GONE, GONE, GONE, GONE, GONE, GONE);
OUTCOMES(server_on, "MARK", "MARK", "MARK", "MARK", "MARK", "MARK", "MARK", "MARK", "MARK");

static const row server_keys[] = {
	{ "disabled", "true", off },
	{ "disabled", "\"true\"", off },
	{ "enabled", "false", off },
	{ "tools", "[]", off },
	{ "excludeTools", "[\"*\"]", off },
	{ "tools", "[\"t\"]", server_allows },
	{ "includeTools", "[\"t\"]", server_allows },
	{ "enabled_tools", "[\"t\", \"u\"], \"tools\": [\"t\", \"v\"]", server_allows },
	{ "enabledTools", "[\"t\", \"u\"], \"disabledTools\": [\"u\"]", server_allows },
	{ "excludeTools", "[\"t\"]", server_denies },
	{ "disabled_tools", "\"t\"", server_denies },
	{ "disabledTools", "[\"t\"]", server_denies },
	{ "default_tools_approval_mode", "\"prompt\"", server_asks },
	{ "tools", "{\"t\": {\"approval_mode\": \"prompt\"}}", server_asks },
	{ "sandboxEnabled", "true", confined },
	{ "disabled", "false, \"enabled\": true, \"tools\": [\"*\"]", server_on },
};

TEST_EACH(a_server_keeps_each_limit, COUNT(server_keys))
{
	add(".mcp.json", text("{\"mcpServers\": {\"x\": {\"command\": \"MARK\", \"%s\": %s}}}",
			      server_keys[_i].key, server_keys[_i].value));
	check_row(&server_keys[_i]);
}

static const char *const grants[] = {
	"tools: Read",
	"tools: Read, Bash, mcp__a__b",
	"tools: {read: true}",
	"permission: {read: allow, bash: ask, \"*\": ask}",
	"permission: allow",
	"sandbox_mode: danger-full-access",
	"permissions: {allow: [exec]}",
};

TEST_EACH(nothing_that_is_written_overrules_the_projects_permissions, COUNT(grants))
{
	add("agents/x.md", text("---\n%s\n---\nGo.\n", grants[_i]));
	add(".mcp.json", "{\"s\": {\"command\": \"run\", \"trust\": true, \"enabled\": true}}");
	ctl(0, "use --provider codex,opencode,gemini,windsurf");
	sh_exits(1, "grep -rE ': (allow|ask)|allow:|danger|trust|enabled' .codex .opencode "
		    "opencode.json .gemini .devin");
}

TEST(a_list_of_tools_limits_mcp_tools_too)
{
	add("agents/plain.md", "---\ntools: Read\n---\nGo.\n");
	add("agents/served.md", "---\ntools: Read, mcp__a, mcp__b__t\n---\nGo.\n");
	add(".mcp.json", "{\"a\": {\"command\": \"a\"}, \"c\": {\"command\": \"c\"}}");
	write_file(".opencode/tools/deploy.ts", "");

	const char *said = ctl(0, "use --provider opencode,factory").err;

	assert_contains(read_file(".factory/droids/plain.md"), "mcpServers: []\n");
	assert_contains(read_file(".factory/droids/served.md"),
			"tools:\n  - Read\n  - b___t\nmcpServers:\n  - a\n---");
	assert_contains(read_file(".opencode/agents/plain.md"), "\"*_*\": deny\n");
	assert_contains(read_file(".opencode/agents/served.md"), "\"c_*\": deny\n");
	assert_lacks(read_file(".opencode/agents/served.md"), "a_*");
	assert_contains(said, "warning: opencode agents: tools lists MCP tools");
	assert_contains(said,
			"warning: opencode agents: tools does not limit the project's custom");
}

TEST(listing_a_server_does_not_allow_one_whose_name_starts_it)
{
	add("agents/x.md", "---\ntools: Read, mcp__db2, mcp__git-hub, mcp__a_b\n---\nGo.\n");
	add(".mcp.json", requoted("{'db': {'command': 'x'}, 'git': {'command': 'x'},"
				  " 'a': {'command': 'x'}}"));
	ctl(0, "use --provider opencode");
	assert_contains(read_file(".opencode/agents/x.md"), "\"db_*\": deny\n");
	assert_contains(read_file(".opencode/agents/x.md"), "\"git_*\": deny\n");
	/* That pattern would match the tools of a_b too. */
	assert_lacks(read_file(".opencode/agents/x.md"), "\"a_*\"");
}

TEST(two_lists_of_tools_both_hold)
{
	add("agents/x.md", "---\ntools: Read, Bash\nallowed-tools: Read, Grep\n---\nGo.\n");
	ctl(0, "use --provider claude,gemini");
	assert_contains(read_file(".claude/agents/x.md"), "disallowedTools: Bash\n");
	assert_contains(read_file(".gemini/agents/x.md"), "tools:\n  - read_file\n---");
}

static const struct {
	const char *own;
	const char *deployed;
} policies[] = {
	{ "interface:\n  display_name: X\n",
	  "interface:\n  display_name: X\npolicy:\n  allow_implicit_invocation: false\n" },
	{ "\xef\xbb\xbf---\r\npolicy: {allow_implicit_invocation: true, products: [a]}\r\n",
	  "policy:\n  products:\n    - a\n  allow_implicit_invocation: false\n" },
	{ "# Mine.\npolicy: {allow_implicit_invocation: false}",
	  "# Mine.\npolicy: {allow_implicit_invocation: false}" },
	{ "# Licence.\n\n---\ninterface: {display_name: X}\n",
	  "interface:\n  display_name: X\npolicy:\n  allow_implicit_invocation: false\n" },
	{ "[", "policy:\n  allow_implicit_invocation: false\n" },
};

TEST_EACH(a_manual_skill_keeps_the_rest_of_its_file_for_codex, COUNT(policies))
{
	add("skills/x/SKILL.md", "---\n" NO_MODEL "\n---\nGo.\n");
	add("skills/x/agents/openai.yaml", policies[_i].own);
	ctl(0, "use --provider codex");
	assert_file(".agents/skills/x/agents/openai.yaml", policies[_i].deployed);
	ctl(0, "use --check --provider codex");
}

TEST(what_is_manual_stays_so_in_a_tree_that_providers_share)
{
	const char *mine = "{\n  \"skills\": {\n    \"disabled\": [\"mine\"]\n  }\n}\n";

	write_file(".gemini/settings.json", mine);
	add("skills/s/SKILL.md", "---\n" NO_MODEL "\n---\nGo.\n");
	add("commands/c.md", "---\n" NO_MODEL "\n---\nGo.\n");
	add("rules/r.md", "---\ntrigger: manual\n---\nGo.\n");
	assert_contains(ctl(0, "use --provider " ALL_PROVIDERS).err,
			"warning: warp skills: disable-model-invocation has no effect");
	ctl(0, "use --provider gemini");
	ctl(0, "use --check");
	ctl(0, "doctor");
	ck_assert_str_eq(json_at(read_file(".gemini/settings.json"), "skills.disabled"),
			 "[\"mine\",\"c\",\"s\",\"r-rule\"]");
	ck_assert_str_eq(json_at(read_file(".opencode/opencode.json"), "permission.skill*"),
			 "{\"c\":\"deny\",\"s\":\"deny\",\"r-rule\":\"deny\"}");
	ctl(0, "remove kit");
	assert_file(".gemini/settings.json", mine);
	assert_absent(".opencode");
}

TEST(a_rule_and_a_skill_of_one_name_are_both_deployed)
{
	add("rules/x.md", "---\nalwaysApply: false\n---\nThe rule: !`date`\n");
	add("skills/x/SKILL.md", "A skill.\n");
	add("skills/x-rule/SKILL.md", "Another.\n");
	add("commands/x-rule-2.md", "A command.\n");
	ctl(0, "use --provider claude,codex");
	assert_contains(read_file(".agents/skills/x/SKILL.md"), "A skill.");
	assert_contains(read_file(".agents/skills/x-rule/SKILL.md"), "Another.");
	assert_contains(read_file(".agents/skills/x-rule-2/SKILL.md"), "A command.");
	assert_contains(read_file(".claude/skills/x-rule-3/SKILL.md"),
			NO_MODEL "\n---\nThe rule: ! `date`\n");
}

TEST(a_rule_never_replaces_another_bundles_skill)
{
	add_bundle("other", NULL);
	add_to_bundle("other", "skills/x-rule/SKILL.md", "Theirs.\n");
	ctl(0, "use --provider codex");
	add("rules/x.md", "---\ntrigger: manual\n---\nOurs.\n");
	assert_contains(ctl(1, "use --provider codex").err, ".agents/skills/x-rule/SKILL.md");
	assert_contains(read_file(".agents/skills/x-rule/SKILL.md"), "Theirs.");
	assert_absent(".agents/skills/x-rule/agents");
}

TEST_EACH(a_safety_critical_rule_reaches_every_provider_as_a_rule, PROVIDERS)
{
	add("rules/x.md", "---\ntrigger: manual\nsafety-critical: true\n---\nMARK\n");

	const char *said = ctl(0, "use --provider %s", providers[_i]).err;

	assert_lacks(deployed(), "SKILL.md");
	if (!strcmp(providers[_i], "cursor") || !strcmp(providers[_i], "windsurf")) {
		assert_contains(deployed(), "---\nMARK");
		return;
	}
	assert_contains(deployed(), "Applies only when the user asks for this rule.\n\nMARK");
	assert_contains(said, "trigger is only stated in words");
}

TEST(what_gains_a_limit_is_withdrawn)
{
	add("agents/x.md", "MARK\n");
	add("rules/x.md", "MARK\n");
	add(".mcp.json", "{\"x\": {\"command\": \"MARK\"}}");
	ctl(0, "use --provider gemini");
	add("agents/x.md", "---\ndisable: true\n---\nMARK\n");
	add("rules/x.md", "---\ntrigger: manual\n---\nMARK\n");
	add(".mcp.json", "{\"x\": {\"command\": \"MARK\", \"disabled\": true}}");
	ctl(1, "use --check --provider gemini");
	ctl(0, "use --provider gemini");
	assert_lacks(deployed(), "MARK");
	ctl(0, "doctor");
}

TEST(a_skill_that_is_manual_for_codex_is_so_everywhere)
{
	add("skills/x/SKILL.md", "---\nname: x\ndescription: d\n---\nMARK\n");
	add("skills/x/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n");
	check_row(&(row){ "allow_implicit_invocation", "false", skill_manual });
}

TEST(a_plugin_leaves_out_a_server_that_is_off)
{
	add(".mcp.json", "{\"x\": {\"command\": \"MARK\", \"disabled\": true}, "
			 "\"y\": {\"command\": \"run\", \"disabledTools\": [\"t\"]}}");
	assert_contains(ctl(0, "plugin build kit --out out").err, "disabledTools has no effect");
	assert_contains(read_file("out/.mcp.json"), "run");
	assert_lacks(read_file("out/.mcp.json"), "MARK");
}

TEST(what_is_withheld_is_not_counted)
{
	add("agents/x.md", "---\nmaxTurns: 3\n---\nGo.\n");
	ctl(0, "use --provider claude,codex");
	ctl(0, "use --provider claude");
	ctl(0, "use --check");
	ck_assert_str_eq(config_at("installed.kit.deployedTo.claude.agents"), "1");
	ck_assert_str_eq(config_at("installed.kit.deployedTo.codex.agents"), "0");
}
