/* Agents, commands, skills and rules, as each provider gets them. */
#include "support/projects.h"

#include <string.h>

#define SOURCE ".aiwg/extensions/kit/"

static void add(const char *path, const char *content)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", path, content);
}

/* Deploys, and returns all that was said. */
static const char *use(const char *providers)
{
	outcome said = ctl(0, "use --provider %s", providers);

	return text("%s%s", said.out, said.err);
}

/* What a provider gets of an artifact, and what the user is told of it. */
typedef struct translation {
	const char *provider;
	const char *path;
	const char *content;
	const char *said;
} translation;

static const translation scouts[] = {
	{ "codex", ".codex/agents/scout.toml",
	  "name = \"Scout\"\ndescription = \"Looks around\"\nsandbox_mode = \"read-only\"\n"
	  "developer_instructions = \"\"\"\nLook in C:\\\\.\n\"\"\"\n",
	  "tools becomes read-only access" },
	{ "copilot", ".github/agents/scout.agent.md",
	  "---\nname: Scout\ndescription: \"Looks around\"\ntools:\n  - read\n  - search\n"
	  "  - \"maps/*\"\n---\nLook in C:\\.\n",
	  "model is dropped" },
	{ "cursor", ".cursor/agents/scout.md",
	  "---\nname: Scout\ndescription: Looks around\nreadonly: true\n---\nLook in C:\\.\n",
	  "tools becomes read-only access" },
	{ "opencode", ".opencode/agents/scout.md",
	  "---\nname: Scout\ndescription: \"Looks around\"\nmode: subagent\npermission:\n"
	  "  \"edit\": deny\n  \"bash\": deny\n  \"webfetch\": deny\n  \"websearch\": deny\n"
	  "  \"task\": deny\n  \"todowrite\": deny\n  \"skill\": deny\n  \"question\": deny\n"
	  "  \"list\": deny\n  \"lsp\": deny\n  \"codesearch\": deny\n---\nLook in C:\\.\n",
	  "color is dropped" },
	{ "gemini", ".gemini/agents/scout.md",
	  "---\nname: scout\ndescription: \"Looks around\"\ntools:\n  - read_file\n  - grep_search\n"
	  "  - glob\n  - \"mcp_maps_*\"\n---\nLook in C:\\.\n",
	  "renamed" },
	{ "factory", ".factory/droids/scout.md",
	  "---\nname: scout\ndescription: \"Looks around\"\ntools:\n  - Read\n  - Grep\n  - Glob\n"
	  "mcpServers:\n  - maps\n---\nLook in C:\\.\n",
	  "renamed" },
	{ "Devin", ".devin/agents/scout.md",
	  "---\nname: Scout\ndescription: \"Looks around\"\nallowed-tools:\n  - read\n  - grep\n"
	  "  - glob\n  - \"mcp__maps__*\"\n---\nLook in C:\\.\n",
	  "keys that the provider does not know are dropped" },
	{ "warp", ".warp/agents/scout.md", NULL, "has no subagents" },
};

TEST_EACH(an_agent_keeps_its_restriction, COUNT(scouts))
{
	add("agents/scout.md", "---\nname: Scout\ndescription: Looks around\nmodel: sonnet\n"
			       "color: blue\ncategory: x\ntools: Read, Grep, Glob, mcp__maps__*\n"
			       "---\nLook in C:\\.\n");
	assert_contains(use(scouts[_i].provider), scouts[_i].said);
	assert_file(scouts[_i].path, scouts[_i].content);
}

static const struct {
	const char *keys;
	const char *provider;
	const char *lines;
	const char *warning;
} limits[] = {
	{ "tools: Read Bash(git log *)", "gemini", "tools:\n  - read_file\n---" },
	{ "tools: [Read, \"Bash(*)\"]", "gemini", "  - run_shell_command\n" },
	{ "tools: {read: true, bash: false}", "gemini", "tools:\n  - read_file\n---" },
	{ "tools: {write: false, bash: false}", "opencode",
	  "permission:\n  \"edit\": deny\n  \"bash\": deny\n---" },
	{ "tools:\nallowed-tools: Read", "gemini", "tools:\n  - read_file\n---" },
	{ "disallowedTools: Bash\ndisallowed-tools: Grep", "opencode",
	  "permission:\n  \"bash\": deny\n  \"grep\": deny\n---" },
	{ "tools: [mcp___x__y, \"mcp__a!b\", mcp__a_c__*, mcp__a__b]", "gemini",
	  "tools:\n  - mcp_a_b\n---" },
	{ "tools: []", "gemini", "tools: []\n" },
	{ "tools: []", "factory", "tools:\n  - Read\nmcpServers: []\n---", "reading is allowed" },
	{ "tools: \"*\"", "gemini", "description: d\n---" },
	{ "tools: Read, Edit", "opencode", "permission:\n  \"bash\": deny", "one tool for two" },
	{ "tools: Read, Write", "opencode", "permission:\n  \"bash\": deny" },
	{ "tools: Read, Edit\ndisallowedTools: Write", "copilot", "tools:\n  - read\n---" },
	{ "tools: Read, mcp__a\ndisallowedTools: mcp__a__b", "copilot", "tools:\n  - read\n---" },
	{ "disallowedTools: Write, Edit, Bash(rm *)", "windsurf",
	  "allowed-tools:\n  - read\n  - grep\n  - glob\n  - webfetch\n  - skill\n---" },
	{ "disallowedTools: Bash, mcp__a", "opencode",
	  "permission:\n  \"bash\": deny\n  \"a_*\": deny\n---" },
	{ "disallowedTools: Novel", "opencode", "subagent\n---", "no counterpart are dropped" },
	{ "disallowedTools: \"*\"", "cursor", "readonly: true", "denial of tools is dropped" },
	{ "tools: Read, Bash", "cursor", "description: d\n---", "list of tools is dropped" },
	{ "tools: Read, Novel", "gemini", "tools:\n  - read_file\n---" },
};

TEST_EACH(tools_are_never_widened_in_silence, COUNT(limits))
{
	add("agents/a.md", text("---\nname: a\ndescription: d\n%s\n---\nGo.\n", limits[_i].keys));

	outcome said = ctl(0, "use --provider %s", limits[_i].provider);

	assert_contains(sh("cat .[!a]*/agents/a*.md .factory/droids/a.md || true"),
			limits[_i].lines);
	if (limits[_i].warning)
		assert_contains(said.err, limits[_i].warning);
	else
		assert_lacks(said.err, "warning");
}

TEST(an_agent_without_text_or_with_a_long_description_still_loads)
{
	add("agents/mute.md", text("---\ndescription: x%0600d\n---\n", 0));
	assert_contains(use("codex,factory"), "the description is shortened");
	assert_contains(read_file(".codex/agents/mute.toml"), "developer_instructions = \"x000");
	assert_file(".factory/droids/mute.md",
		    text("---\nname: mute\ndescription: \"x%0496d...\"\n---\n\nx%0600d\n", 0, 0));
}

TEST(two_agents_with_one_name_both_load)
{
	const char *agent = "---\nname: x\ndescription: d\n---\nGo.\n";

	add("agents/x.compact.md", agent);
	add("agents/x.md", agent);
	add("agents/x/compact.md", "Go too.\n");
	use("claude,codex");
	assert_file(".claude/agents/x.md", agent);
	assert_file(".claude/agents/x.compact.md",
		    "---\nname: x-compact\ndescription: d\n---\nGo.\n");
	assert_contains(read_file(".claude/agents/x/compact.md"), "name: x-compact-2\n");
	assert_contains(read_file(".codex/agents/x.compact.toml"), "name = \"x-compact\"\n");
}

static const translation syncs[] = {
	{ "opencode", ".opencode/commands/git/sync.md",
	  "---\ndescription: Sync\n---\nAll $ARGUMENTS, $1 $2 $x; !{ls} @{u} @$ARGUMENTS\n",
	  "renumbered" },
	{ "gemini", ".gemini/commands/git/sync.toml",
	  "description = \"Sync\"\nprompt = \"\"\"\n"
	  "All {{args}}, $0 $ARGUMENTS[1] $x; !\\\\{ls} @\\\\{u} @ {{args}}\n\"\"\"\n",
	  "are escaped" },
	{ "cursor", ".cursor/commands/git-sync.md",
	  "All $ARGUMENTS, $0 $ARGUMENTS[1] $x; !{ls} @{u} @$ARGUMENTS\n",
	  "$ARGUMENTS is not filled in" },
	{ "factory", ".factory/commands/git-sync.md",
	  "---\ndescription: Sync\nargument-hint: \"[branch]\"\n---\n"
	  "All $ARGUMENTS, $0 $ARGUMENTS[1] $x; !{ls} @{u} @$ARGUMENTS\n",
	  "numbered arguments are not filled in" },
	{ "codex", ".agents/skills/git-sync/SKILL.md",
	  "---\nname: git-sync\ndescription: Sync\ndisable-model-invocation: true\n"
	  "argument-hint: \"[branch]\"\nallowed-tools: Read\n---\n"
	  "All $ARGUMENTS, $0 $ARGUMENTS[1] $x; !{ls} @{u} @$ARGUMENTS\n",
	  "a skill that only the user starts" },
	{ "generic", ".agents/skills/git-sync/agents/openai.yaml",
	  "policy:\n  allow_implicit_invocation: false\n", "the model may start too" },
};

TEST_EACH(a_command_is_translated, COUNT(syncs))
{
	add("commands/git/sync.md",
	    "---\ndescription: Sync\nargument-hint: [branch]\nallowed-tools: Read\n---\n"
	    "All $ARGUMENTS, $0 $ARGUMENTS[1] $x; !{ls} @{u} @$ARGUMENTS\n");

	outcome said = ctl(0, "use --provider %s", syncs[_i].provider);

	assert_file(syncs[_i].path, syncs[_i].content);
	assert_contains(text("%s%s", said.out, said.err), syncs[_i].said);
	assert_contains(said.err, text("warning: %s commands: allowed-tools", syncs[_i].provider));
}

TEST(a_command_never_becomes_a_script_for_factory)
{
	add("commands/run.md", "#!/bin/sh\necho\n");
	use("factory");
	ck_assert(!strncmp(read_file(".factory/commands/run.md"), "---\n", 4));
}

TEST(a_command_gives_way_to_a_skill)
{
	const char *skill = "---\nname: go-on\ndescription: d\n---\nThe skill.\n";

	add("skills/go-on/SKILL.md", skill);
	add("skills/other/SKILL.md", "---\nname: stop\ndescription: d\n---\nNamed stop.\n");
	add("commands/go/on.md", "The command.\n");
	add("commands/stop.md", "Stop.\n");
	use("claude,codex");
	assert_file(".agents/skills/go-on/SKILL.md", skill);
	assert_absent(".agents/skills/go-on/agents");
	assert_file(".claude/commands/go/on.md", "The command.\n");
	assert_contains(read_file(".agents/skills/stop/SKILL.md"), "name: stop-command\n");
}

TEST(names_that_no_provider_spells_stay_apart)
{
	add("commands/\xe6\x97\xa5.md", "Sun.\n");
	add("commands/\xe6\x9c\x88.md", "Moon.\n");
	add(text("commands/x%080d.md", 0), "Long.\n");
	use("codex");
	ck_assert_str_eq(
		sh("ls .agents/skills | grep -v quickref | grep -cE '^[a-z0-9][a-z0-9-]{0,63}$'"),
		"3\n");
}

static const struct {
	const char *source;
	const char *output; /* NULL for a byte copy */
} skills[] = {
	{ "---\r\n# kept\r\nname: Other Name\r\ndescription: d\r\nextra: 1\r\n---\r\nBody\r\n" },
	{ "\xef\xbb\xbf---\nname: s # kept\ndescription: d\n---\nBody\n",
	  "---\nname: s # kept\ndescription: d\n---\nBody\n" },
	{ "# Title\n\nDoes it.\n",
	  "---\nname: s\ndescription: \"Does it.\"\n---\n\n# Title\n\nDoes it.\n" },
	{ "---\nname: s\ndescription: Set up the harness: hooks\n---\nBody\n",
	  "---\nname: s\ndescription: \"Set up the harness: hooks\"\n---\nBody\n" },
	{ "---\nname: a/b\ndescription: 7\n---\n", "---\nname: s\ndescription: \"7\"\n---\n" },
	{ "---\nname: s\ndescription: d\nargument-hint: [a, b: c]\nallowed-tools:\n"
	  "user-invocable: no\ndisable-model-invocation: \"true\"\n---\n",
	  "---\nname: s\ndescription: d\nargument-hint: \"[a, b: c]\"\nuser-invocable: false\n"
	  "disable-model-invocation: true\n---\n" },
	{ "---\nname: s\ndescription: d\nallowed-tools: {Read: true}\n---\n",
	  "---\nname: s\ndescription: d\nallowed-tools:\n  - Read\n---\n" },
};

TEST_EACH(a_skill_is_copied_if_every_reader_loads_it, COUNT(skills))
{
	const char *wanted = skills[_i].output ? skills[_i].output : skills[_i].source;

	add("skills/s/SKILL.md", skills[_i].source);
	use("claude,gemini,copilot");
	assert_file(".claude/skills/s/SKILL.md", wanted);
	assert_file(".agents/skills/s/SKILL.md", wanted);
}

TEST(a_skill_keeps_its_files_and_fits_the_standard)
{
	add("skills/s/SKILL.md", text("---\nname: s\ndescription: x%01500d\n---\n", 0));
	add("skills/s/bin/run", "#!/bin/sh\n");
	write_bytes(SOURCE "skills/s/data", "\0\r\n\xff", 4);
	sh("chmod +x " SOURCE "skills/s/bin/run");
	assert_contains(use("claude,codex"), "the description is shortened");
	assert_file(".agents/skills/s/SKILL.md",
		    text("---\nname: s\ndescription: \"x%01020d...\"\n---\n", 0));
	sh("diff -r .claude/skills .agents/skills && test -x .agents/skills/s/bin/run && "
	   "cmp .agents/skills/s/data " SOURCE "skills/s/data");
}

static const struct {
	const char *keys;
	const char *provider;
	const char *path;
	const char *head;
} scopes[] = {
#define TWO "paths: [\"src/**/*.{c,h}\", \"*.md\"]\n"
	{ TWO, "cursor", ".cursor/rules/c/style.mdc",
	  "---\nalwaysApply: false\nglobs: src/**/*.c,src/**/*.h,*.md\n---\n" },
	{ TWO, "copilot", ".github/instructions/c-style.instructions.md",
	  "---\napplyTo: \"src/**/*.c,src/**/*.h,*.md\"\n---\n" },
	{ TWO, "windsurf", ".devin/rules/c-style.md",
	  "---\ntrigger: glob\nglobs: \"src/**/*.c,src/**/*.h,*.md\"\n---\n" },
	{ TWO, "opencode", ".opencode/rules/c-style.md",
	  "Applies only to files that match `src/**/*.{c,h}`, `*.md`.\n\n" },
	{ TWO, "claude", ".claude/rules/c/style.md", "---\n" TWO "---\n" },
	{ "globs: \"{a,{b,c}}/{{x}}, d\"\n", "cursor", ".cursor/rules/c/style.mdc",
	  "---\nalwaysApply: false\nglobs: a/{{x}},b/{{x}},c/{{x}},d\n---\n" },
	{ "paths: \"a{,b\\nalwaysApply: true\"\n", "cursor", ".cursor/rules/c/style.mdc",
	  "---\nalwaysApply: false\nglobs: a{?b?alwaysApply: true\n---\n" },
	{ "applyTo: a, b\n", "claude", ".claude/rules/c/style.md",
	  "---\napplyTo: \"a, b\"\npaths:\n  - a\n  - b\n---\n" },
	{ "globs: a\nalwaysApply: true\n", "copilot",
	  ".github/instructions/c-style.instructions.md", "---\napplyTo: \"**\"\n---\n" },
	{ "description: \"one\\ntwo\"\n", "cursor", ".cursor/rules/c/style.mdc",
	  "---\ndescription: one two\nalwaysApply: true\n---\n" },
	{ "description: d\nalwaysApply: false\n", "windsurf", ".devin/rules/c-style.md",
	  "---\ndescription: d\ntrigger: model_decision\n---\n" },
	{ "description: d\nalwaysApply: false\nsafety-critical: true\n", "opencode",
	  ".opencode/rules/c-style.md", "Applies only where this fits: d\n\n" },
};

TEST_EACH(a_rule_keeps_its_scope, COUNT(scopes))
{
	add("rules/c/style.md", text("---\n%s---\nBe tidy.\n", scopes[_i].keys));
	use(scopes[_i].provider);
	assert_file(scopes[_i].path, text("%sBe tidy.\n", scopes[_i].head));
}

TEST_EACH(braces_expand_only_so_far, 2)
{
	const char *glob = "";

	for (int i = 0; i < 60; i++)
		glob = text("%s%s", glob, _i ? "{a,b}" : "{a,a}");
	add("rules/r.md", text("---\npaths: \"%s\"\n---\nText.\n", glob));
	assert_contains(use("cursor"), "expand to more than 256");
	assert_file(
		".cursor/rules/r.mdc",
		text("---\nalwaysApply: true\n---\n\nApplies only to files that match `%s`.\n\nText.\n",
		     glob));
}

TEST(a_renamed_or_edited_source_moves_in_every_provider)
{
	add("commands/old.md", "Text.\n");
	add("rules/r.md", "---\nglobs: a\n---\nFirst.\n");
	use(ALL_PROVIDERS);
	sh("mv " SOURCE "commands/old.md " SOURCE "commands/young.md");
	add("rules/r.md", "---\nglobs: a\n---\nSecond.\n");
	ctl(0, "use");
	ck_assert_str_eq(sh("find . -name .aiwg -prune -o -name 'old*' -print"), "");
	ck_assert_str_eq(sh("find . -name .aiwg -prune -o -name 'young*' -print | grep -c ."),
			 "6\n");
	sh_exits(1, "grep -r --exclude-dir=.aiwg First .");
}

TEST(upstream_deploys_everywhere_and_leaves_without_a_trace)
{
	const char *before = snapshot(".", ".aiwg");

	ctl(0, "use harbour ferry-kit core-utils --provider " ALL_PROVIDERS WITH_UPSTREAM);

	const char *after = snapshot(".", ".aiwg/.local");

	ctl(0, "use --check" WITH_UPSTREAM);
	ctl(0, "use" WITH_UPSTREAM);
	ck_assert_str_eq(snapshot(".", ".aiwg/.local"), after);
	ctl(0, "remove --all" WITH_UPSTREAM);
	ck_assert_str_eq(snapshot(".", ".aiwg"), before);
}

TEST(a_shared_skill_goes_with_its_last_provider)
{
	add("skills/s/SKILL.md", "Text.\n");
	use("codex,gemini");
	ctl(0, "doctor");
	ctl(0, "remove kit --provider codex");
	assert_exists(".agents/skills/s/SKILL.md");
	ctl(0, "doctor");
	ctl(0, "remove kit --provider gemini");
	assert_absent(".agents");
}

TEST(links_within_the_project_are_kept)
{
	add("skills/s/SKILL.md", "Text.\n");
	add("rules/r.md", "A rule.\n");
	write_file("CLAUDE.md", "Mine.\n");
	sh("mkdir -p .claude .agents/skills && ln -s ../.agents/skills .claude/skills && "
	   "ln -s CLAUDE.md AGENTS.md && ln -s CLAUDE.md GEMINI.md");

	const char *before = snapshot(".", ".aiwg");

	use("claude,codex,gemini");
	sh("test -L .claude/skills && test -L AGENTS.md && test -f .agents/skills/s/SKILL.md");
	ck_assert_str_eq(sh("grep -c 'A rule' CLAUDE.md"), "1\n");
	ctl(0, "doctor");
	ctl(0, "use --check");
	ctl(0, "remove kit --provider codex,gemini");
	assert_exists(".claude/skills/s/SKILL.md");
	assert_file("CLAUDE.md", "Mine.\n");
	ctl(0, "doctor");
	ctl(0, "remove kit");
	ck_assert_str_eq(snapshot(".", ".aiwg"), before);
}

TEST(only_none_keeps_a_bundle_from_a_provider)
{
	add("agents/a.md", "Go.\n");
	sh("sed -i.old 's/\"claude\": \"full\"/\"devin\": \"none\"/' " SOURCE "manifest.json");
	use("cursor,windsurf");
	assert_exists(".cursor/agents/a.md");
	assert_absent(".devin");
}
