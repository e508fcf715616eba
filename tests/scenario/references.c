/* References in a bundle's texts follow the files to where they are deployed. */
#include "support/harness.h"

#define TREE ".agents/bundles/kit"
#define ROOT "${CLAUDE_PLUGIN_ROOT}"
#define EVERYWHERE                                                                                 \
	"--provider claude,codex,copilot,cursor,opencode,gemini,factory,windsurf,warp,generic"

static void add_file(const char *path, const char *content)
{
	write_file(text("vendor/kit/%s", path), content);
}

static void add_skill(const char *name, const char *body)
{
	add_file(text("skills/%s/SKILL.md", name),
		 text("---\nname: %s\ndescription: A skill\n---\n%s\n", name, body));
}

static void add_plugin(void)
{
	add_file(".claude-plugin/plugin.json", "{\"name\": \"kit\"}");
	add_file("docs/guide.md", "A guide.\n");
	add_file("commands/git/sync.md", "Sync.\n");
	add_file("agents/helper.md", "---\nname: aide\ndescription: Helps\n---\nHelp.\n");
	add_skill("knots", "Tie.");
	add_file("skills/knots/bends.md", "Bends.\n");
	add_skill("saw", "Cut.");
}

static const struct {
	const char *source;
	const char *written;
	const char *output;
	const char *deployed;
} cases[] = {
	{ "commands/go.md", "Run " ROOT "/docs/guide.md.", ".claude/commands/go.md",
	  "Run " TREE "/docs/guide.md." },
	{ "commands/go.md", "!{ " ROOT "/docs $ARGUMENTS", ".gemini/commands/go.toml",
	  "{ " TREE "/docs {{args}}" },
	{ "commands/go.md", "---\nallowed-tools: [\"Bash(" ROOT "/docs:*)\"]\n---\nGo.",
	  ".agents/skills/go/SKILL.md", "Bash(" TREE "/docs:*)" },
	{ "commands/go.md", "In ${CLAUDE_PLUGIN_DATA}/a", ".cursor/commands/go.md",
	  "In .aiwg/.local/data/kit/a" },
	{ "commands/go.md", "[g](" ROOT "/docs/guide.md#top)", ".claude/commands/go.md",
	  "[g](../../" TREE "/docs/guide.md#top)" },
	{ "agents/a.md", "[g](../docs/guide.md)", ".codex/agents/a.toml",
	  "[g](../../" TREE "/docs/guide.md)" },
	{ "agents/a.md", "[g](../docs/none.md) " ROOT, ".claude/agents/a.md",
	  "[g](../docs/none.md) " TREE },
	{ "skills/saw/more.md", "See `../knots/bends.md`, [it](SKILL.md)",
	  ".agents/skills/saw/more.md",
	  "See `../../../" TREE "/skills/knots/bends.md`, [it](SKILL.md)" },
	{ "skills/saw/more.md", "${CLAUDE_SKILL_DIR}/../../docs/ ${CLAUDE_SKILL_DIR}/more.md",
	  ".claude/skills/saw/more.md",
	  "${CLAUDE_SKILL_DIR}/../../../" TREE "/docs/ ${CLAUDE_SKILL_DIR}/more.md" },
	{ "skills/saw/deep/more.md", "See `../knots/bends.md` " ROOT,
	  ".claude/skills/saw/deep/more.md", "See `../../../" TREE "/skills/knots/bends.md`" },
	{ "skills/saw/run.sh", "cat " ROOT "/docs/guide.md; test -n \"$CLAUDE_PLUGIN_ROOT\"",
	  ".agents/skills/saw/run.sh",
	  "cat " TREE "/docs/guide.md; test -n \"$CLAUDE_PLUGIN_ROOT\"" },
	{ "agents/a.md", "kit:knots, kit:aide, /kit:git:sync, kit:none", ".claude/agents/a.md",
	  "knots, aide, /git:sync, kit:none" },
	{ "agents/a.md", "/kit:git:sync", ".opencode/agents/a.md", "/git/sync" },
	{ "agents/a.md", "/kit:git:sync", ".github/agents/a.agent.md", "/git-sync" },
	{ "agents/a.md",
	  "---\nhooks:\n  Stop:\n  - hooks:\n    - command: cat " ROOT "/docs/guide.md\n---\nGo.",
	  ".claude/agents/a.md", "cat \"$CLAUDE_PROJECT_DIR/" TREE "\"/docs/guide.md" },
};

TEST_EACH(a_reference_follows_its_file, COUNT(cases))
{
	add_plugin();
	add_file(cases[_i].source, text("%s\n", cases[_i].written));
	ctl(0, "use ./vendor/kit " EVERYWHERE);
	assert_contains(read_file(cases[_i].output), cases[_i].deployed);
	assert_file(".claude/skills/knots/SKILL.md", read_file("vendor/kit/skills/knots/SKILL.md"));
	sh("diff -r .claude/skills/saw .agents/skills/saw");
	sh_exits(1, "grep -rF \"$PWD\" .agents .claude");
	ctl(0, "use --check");
}

TEST(a_rules_references_start_at_the_file_that_holds_it)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", "docs/guide.md", "A guide.\n");
	add_to_bundle("kit", "rules/a.md", "[g](../docs/guide.md)\n");
	add_to_bundle("kit", "rules/b.md", "@" ROOT "/docs/guide.md\n");
	ctl(0, "use " EVERYWHERE);
	assert_contains(read_file("AGENTS.md"), "[g](" TREE "/docs/guide.md)");
	assert_contains(read_file("AGENTS.md"), "@" TREE "/docs/guide.md");
	assert_file(".claude/rules/a.md", "[g](../../" TREE "/docs/guide.md)\n");
	assert_file(".claude/rules/b.md", "@../../" TREE "/docs/guide.md\n");
	ctl(0, "use --check");
}

TEST(a_packages_home_folder_leads_to_its_tree)
{
	add_file("package.json", "{\"name\": \"kit\", \"version\": \"1.0.0\"}");
	add_file("commands/go.md",
		 "@~/.claude/core/a.md, not ~/.claude/skills/ or ~/.claude/core/mine\n");
	add_file("core/a.md", "\"${CLAUDE_CONFIG_DIR:-$HOME/.claude}/core/x-$n\" [b](b)\n");
	add_file("core/b", "$HOME/.claude/core/b\n");
	add_file("core/c.md", "~/.claude/core/x-%d ~/.claude/core/x-?\n");
	add_skill("saw", "Cut.");
	ctl(0, "use ./vendor/kit");
	assert_file(".claude/commands/go.md",
		    "@" TREE "/core/a.md, not ~/.claude/skills/ or ~/.claude/core/mine\n");
	assert_file(TREE "/core/a.md", "\"" TREE "/core/x-$n\" [b](b)\n");
	assert_file(TREE "/core/b", "$HOME/.claude/core/b\n");
	assert_file(TREE "/core/c.md", TREE "/core/x-%d " TREE "/core/x-?\n");
}

/* The files are old enough for their digests to be cached. */
TEST(an_unchanged_text_is_rewritten_when_what_it_names_changes)
{
	add_plugin();
	add_file("commands/go.md", "Ask kit:helper.\n");
	sh("find vendor -exec touch -t 202001010000 {} +");
	ctl(0, "use ./vendor/kit");
	ctl(0, "use");
	assert_file(".claude/commands/go.md", "Ask aide.\n");
	add_file("agents/helper.md", "---\nname: mate\ndescription: Helps\n---\nHelp.\n");
	ctl(0, "use");
	assert_file(".claude/commands/go.md", "Ask mate.\n");
}

TEST(a_prefix_renames_what_texts_and_frontmatter_name)
{
	add_plugin();
	add_file(".mcp.json", "{\"db\": {\"command\": \"run\"}}");
	add_file(
		"hooks/hooks.json",
		requoted(
			"{'hooks': {'PreToolUse': [{'matcher': 'mcp__plugin_kit_db__.*', 'hooks': [{'type': 'command', 'command': 'true'}]}]}}"));
	add_file(
		"agents/a.md",
		"---\nname: chief\ndescription: Leads\nskills: knots, other\n"
		"tools: mcp__plugin_kit_db__ask, mcp__db, mcp__dbx__ask\n---\nkit:knots kit:aide\n");
	assert_lacks(ctl(0, "add ./vendor/kit --prefix my").err, "renamed");

	const char *agent = read_file(".claude/agents/my-a.md");

	assert_contains(agent, "name: my-chief\n");
	assert_contains(agent, "my-knots, other");
	assert_contains(agent, "mcp__my-db__ask, mcp__my-db, mcp__dbx__ask");
	assert_contains(agent, "\nmy-knots my-aide\n");
	assert_contains(read_file(".claude/skills/my-knots/SKILL.md"), "name: my-knots\n");
	assert_contains(read_file(".claude/settings.json"), "\"mcp__my-db__.*\"");
}

TEST(a_link_between_skills_follows_a_prefix_without_a_tree)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", "skills/a/SKILL.md", "See [b](../b/SKILL.md).\n");
	add_to_bundle("kit", "skills/b/SKILL.md", "Text.\n");
	sh("mkdir vendor && mv .aiwg/extensions/kit vendor");
	ctl(0, "add ./vendor/kit --prefix my");
	assert_contains(read_file(".claude/skills/my-a/SKILL.md"), "[b](../my-b/SKILL.md)");
	assert_absent(".agents/bundles");
}
