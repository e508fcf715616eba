/* What a client treats as syntax: text stays text, or the loss is reported. */
#include "support/projects.h"

static const struct {
	const char *provider;
	const char *source;
	const char *content;
	const char *output;
	const char *written;
	const char *said; /* or NULL */
} texts[] = {
	{ "gemini", "agents/a.md", "Look in ${DIR}.\n", ".gemini/agents/a.md",
	  "\nLook in $\\{DIR}.\n", "stays text" },
	{ "gemini", "agents/a.md", "---\ndescription: In ${DIR}\n---\n", ".gemini/agents/a.md",
	  "---\n\nIn $\\{DIR}\n" },
	{ "gemini", "agents/generalist.md", "Helps.\n", ".gemini/agents/generalist.md",
	  "name: kit-generalist\n", "a built-in agent" },
	{ "gemini", "commands/c.md", "Keep {{args}} for $ARGUMENTS.\n", ".gemini/commands/c.toml",
	  "Keep {\\\\{args}} for {{args}}.\n", "stay text" },
	{ "gemini", "rules/r.md", "Tag @param, @types/node. Not ``a ` @b``, a@b or @docs/a.md.\n",
	  "GEMINI.md", "Tag \\@param, \\@types/node. Not ``a ` @b``, a@b or @docs/a.md.\n" },
	{ "gemini", ".mcp.json", "{\"s\": {\"command\": \"x\", \"env\": {\"P\": \"pa$word\"}}}",
	  ".gemini/settings.json", "pa$word", "$NAME is taken for a variable" },
	{ "opencode", "commands/c.md", "Use `vec!` or `x`, and !`echo hi!` `y`.\n",
	  ".opencode/commands/c.md", "Use `vec! ` or `x`, and !`echo hi!` `y`.\n", "stays text" },
	{ "opencode", "commands/c.md", "```!\nls\n```\n", ".opencode/commands/c.md", "```!\nls\n",
	  "is not run" },
	{ "claude", "rules/r.md", "---\ntrigger: manual\n---\n```!\nls\n```\n",
	  ".claude/skills/r-rule/SKILL.md", "``` !\nls\n", "stays text" },
	{ "claude", "rules/r.md", "---\ntrigger: manual\n---\nQuote $1.\n",
	  ".claude/skills/r-rule/SKILL.md", "Quote $1.\n", "placeholders in a skill" },
	{ "factory", "commands/Review.md", "Look.\n", ".factory/commands/kit-Review.md", "Look.\n",
	  "a built-in command" },
	{ "cursor", "rules/r.md", "---\nglobs: [**/*.c, **/*.h]\n---\nText.\n",
	  ".cursor/rules/r.mdc", "globs: **/*.c,**/*.h\n" },
	{ "claude", "rules/r.mdc", "---\nglobs: **/*\n---\nText.\n", ".claude/rules/r.md",
	  "paths:\n  - \"**/*\"\n" },
	{ "copilot", "agents/a.agent.md", "---\ntools: ['codebase']\n---\nText.\n",
	  ".github/agents/a.agent.md", "---\ntools: ['codebase']\n---\nText.\n" },
	{ "cursor", "agents/a.md", "---\nname: '2'\ndescription: '{a} #b'\n---\nText.\n",
	  ".cursor/agents/a.md", "name: 2\ndescription: {a} #b\n" },
	{ "windsurf", "rules/r.mdc", "---\ndescription: [draft]\n---\nText.\n", ".devin/rules/r.md",
	  "description: \"[draft]\"\n" },
	{ "opencode", "commands/c.md", "Pay \\$1.00 to $0.\n", ".opencode/commands/c.md",
	  "\nPay \\$1.00 to $1.\n", "a backslash does not keep" },
	{ "opencode", "agents/build.md", "Builds.\n", ".opencode/agents/build.md",
	  "name: kit-build\n", "a built-in agent" },
	{ "opencode", "agents/a.md", "---\nname: plan\n---\nPlans.\n", ".opencode/agents/a.md",
	  "name: kit-plan\n", "a built-in agent" },
	{ "cursor", "agents/a.md", "---\nname: \"Code Reviewer\"\n---\nText.\n",
	  ".cursor/agents/a.md", "name: Code Reviewer\n" },
	{ "cursor", "agents/a.md", "---\nname: code-2\ndescription: ' a  b '\n---\nText.\n",
	  ".cursor/agents/a.md", "name: code-2\ndescription: a b\n", "on one line" },
	{ "cursor", "agents/a.md", "---\ndescription: 'Use for: \"C\" in a\\b'\n---\nText.\n",
	  ".cursor/agents/a.md", "description: Use for: \"C\" in a\\b\n" },
	{ "cursor", "agents/a.md", "---\ndescription: \"a\\nreadonly: false\"\n---\nText.\n",
	  ".cursor/agents/a.md", "description: a readonly: false\n", "on one line" },
	{ "cursor", "rules/r.md", "---\ndescription: \"a --- b\"\n---\nText.\n",
	  ".cursor/rules/r.mdc", "description: a \xe2\x80\x94 b\nalwaysApply: true\n",
	  "without ---" },
	{ "cursor", "rules/r.md", "---\ndescription: \"[draft]\"\n---\nText.\n",
	  ".cursor/rules/r.mdc", "description: [draft]\n" },
	{ "cursor", "skills/s/SKILL.md",
	  "---\nname: s\ndescription: d\npaths: src\nuser-invocable: false\n---\nText.\n",
	  ".agents/skills/s/SKILL.md", "paths: src\nuser-invocable: false\n" },
	{ "windsurf", "agents/a.md", "---\ntools: Skill, WebFetch, mcp__s__t\n---\nText.\n",
	  ".devin/agents/a.md", "  - webfetch\n  - skill\n  - mcp__s__t\n" },
	{ "factory", "agents/a.md", "---\ntools: Skill, WebFetch, mcp__s__t\n---\nText.\n",
	  ".factory/droids/a.md", "  - FetchUrl\n  - Skill\n  - s___t\n" },
	{ "codex", ".mcp.json", "{\"s\": {\"command\": \"x\", \"env\": {\"T\": \"${env:T}\"}}}",
	  ".codex/config.toml", "env_vars = [\"T\"]\n" },
	{ "opencode", ".mcp.json",
	  "{\"s\": {\"command\": \"x\", \"args\": [\"${env:T}\", \"${U:-}\"]}}", "opencode.json",
	  "\"{env:T}\",\n" },
	{ "cursor", ".mcp.json", "{\"s\": {\"command\": \"${workspaceFolder}/x\"}}",
	  ".cursor/mcp.json", "\"${workspaceFolder}/x\"" },
	{ "codex", ".mcp.json", "{\"My DB\": {\"command\": \"x\"}}", ".codex/config.toml",
	  "[mcp_servers.my-db]\n", "renamed" },
	{ "codex", ".mcp.json",
	  "{\"My DB\": {\"command\": \"x\"}, \"my-db\": {\"command\": \"y\"}}",
	  ".codex/config.toml", "[mcp_servers.my-db]\ncommand = \"y\"\n", "renamed" },
	{ "claude", ".mcp.json",
	  "{\n// Ours.\n\"servers\": {\"s\": {\"command\": \"x\",},}, \"inputs\": []}", ".mcp.json",
	  "\"s\": {" },
	{ "claude", ".mcp.json", "{\"servers\": {\"command\": \"x\"}}", ".mcp.json",
	  "\"servers\": {" },
};

TEST_EACH(the_client_reads_what_the_source_means, COUNT(texts))
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", texts[_i].source, texts[_i].content);

	const char *said = ctl(0, "use --provider %s", texts[_i].provider).err;

	assert_contains(read_file(texts[_i].output), texts[_i].written);
	if (texts[_i].said)
		assert_contains(said, texts[_i].said);
	else
		ck_assert_str_eq(said, "");
	ctl(0, "use --check --provider %s", texts[_i].provider);
}

static const struct {
	const char *provider;
	const char *file;
	const char *server;
	const char *said;
} misfits[] = {
	{ "factory", ".factory/mcp.json", "\"command\": \"x\", \"args\": [\"${V}\"]",
	  "only in env and headers" },
	{ "factory", ".factory/mcp.json", "\"type\": \"http\", \"url\": \"${V}\"",
	  "only in env and headers" },
	{ "factory", ".factory/mcp.json", "\"command\": \"x\", \"env\": {\"A\": \"${V:-a}\"}",
	  "cannot have a default" },
	{ "cursor", ".cursor/mcp.json", "\"command\": \"x\", \"args\": [\"${V:-a}\"]",
	  "cannot have a default" },
	{ "warp", ".warp/.mcp.json", "\"command\": \"x\", \"args\": [\"${V:-}\"]",
	  "cannot have a default" },
	{ "codex", ".codex/config.toml", "\"command\": \"x\", \"env\": {\"V\": \"${V:-a}\"}",
	  "cannot have a default" },
	{ "opencode", "opencode.json", "\"command\": \"x\", \"args\": [\"{file:notes}\"]",
	  "would be filled in" },
	{ "opencode", "opencode.json", "\"command\": \"x\", \"env\": {\"A\": \"{env:B}\"}",
	  "would be filled in" },
	{ "opencode", "opencode.json", "\"command\": \"${workspaceFolder}/x\"",
	  "an editor's own variable" },
	{ "claude", ".mcp.json", "\"command\": \"x\", \"env\": {\"A\": \"${input:key}\"}",
	  "an editor's own variable" },
	{ "cursor", ".cursor/mcp.json", "\"command\": \"x\", \"env\": {\"A\": \"${input:key}\"}",
	  "an editor's own variable" },
};

TEST_EACH(a_server_that_would_get_other_values_is_withheld, COUNT(misfits))
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", ".mcp.json", text("{\"s\": {%s}}", misfits[_i].server));
	assert_contains(ctl(0, "use --provider %s", misfits[_i].provider).err, misfits[_i].said);
	assert_absent(misfits[_i].file);
}

TEST(a_server_of_the_same_meaning_is_adopted_as_it_is_spelled)
{
	const char *mine =
		"{\"mcpServers\": {\"s\": {\"type\": \"stdio\", \"command\": \"x\", \"args\": [], \"env\": {}}}}\n";

	write_file(".mcp.json", mine);
	add_bundle("kit", NULL);
	add_to_bundle("kit", ".mcp.json", "{\"s\": {\"command\": \"y\"}}");
	ctl(1, "use --provider claude");
	add_to_bundle("kit", ".mcp.json", "{\"s\": {\"command\": \"x\"}}");
	assert_contains(ctl(0, "use --provider claude").out, "adopt");
	assert_file(".mcp.json", mine);
	ctl(0, "use --check");
	ctl(0, "doctor");
	add_to_bundle("kit", ".mcp.json", "{\"s\": {\"command\": \"z\"}}");
	ctl(0, "use");
	ck_assert_str_eq(json_at(read_file(".mcp.json"), "mcpServers.s.command"), "z");
}

static const char *const scopes[] = { "description: Now and then\nalwaysApply: false",
				      "paths: [\"*.c\"]" };

TEST_EACH(a_rule_that_always_applies_gets_the_room, COUNT(scopes))
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", "rules/a.md",
		      text("---\n%s\n---\nSometimes %020000d\n", scopes[_i], 0));
	add_to_bundle("kit", "rules/b.md", text("Always %020000d\n", 0));
	ctl(0, "use --provider codex");
	assert_contains(read_file("AGENTS.md"), "Always 000");
	assert_lacks(read_file("AGENTS.md"), "Sometimes 000");
}

static const struct {
	const char *setup;
	bool is_twice;
} instructions[] = {
	{ "printf '\\357\\273\\277@AGENTS.md\\r\\n' >CLAUDE.md", true },
	{ "echo 'See @./AGENTS.md first.' >CLAUDE.md", true },
	{ "ln -s AGENTS.md CLAUDE.md", true },
	{ "echo 'Not AGENTS.md.' >CLAUDE.md" },
};

TEST_EACH(rules_that_claude_reads_by_way_of_agents_md_get_a_note, COUNT(instructions))
{
	add_tidy("Keep it tidy.\n");
	write_file("AGENTS.md", "Ours.\n");
	sh("%s", instructions[_i].setup);
	assert_holds_at(__FILE__, __LINE__, ctl(0, "use --provider claude,codex").err,
			"claude loads rules twice", instructions[_i].is_twice);
}

TEST(devin_reads_what_is_written_for_claude)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", "skills/s/SKILL.md", "---\nname: s\ndescription: d\n---\nText.\n");
	add_to_bundle("kit", "commands/c.md", "Do it.\n");
	add_to_bundle("kit", ".mcp.json", "{\"s\": {\"command\": \"x\"}}");

	const char *said = ctl(0, "use --provider claude,windsurf").err;

	assert_contains(said, "windsurf may load skills twice");
	assert_contains(said, "windsurf may load commands twice");
	assert_contains(said, "windsurf may load servers twice");
}
