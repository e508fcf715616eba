/* Sources in a provider's own form: it gets them unchanged, and the others a translation. */
#include "support/projects.h"
#include "support/sources.h"

#define KIT ".aiwg/extensions/kit/"

static void add(const char *path, const char *content)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", path, content);
}

static const char *use(const char *providers)
{
	return ctl(0, "use --provider %s", providers).err;
}

static const struct {
	const char *source;
	const char *provider;
	const char *output;
	const char *for_claude;
	const char *file;
} natives[] = {
	{ "rules/a.mdc", "cursor", ".cursor/rules/a.mdc", ".claude/rules/a.md",
	  "\xef\xbb\xbf---\r\nglobs: **/*.c\r\n---\r\nMARK\r\n" },
	{ "instructions/a.instructions.md", "copilot", ".github/instructions/a.instructions.md",
	  ".claude/rules/a.md", "---\napplyTo: '**'\n---\nMARK\n" },
	{ "prompts/a.prompt.md", "copilot", ".github/prompts/a.prompt.md", ".claude/commands/a.md",
	  "---\nagent: agent\n---\nMARK\n" },
	{ "native/cursor/cursorrules", "cursor", ".cursorrules", ".claude/rules/cursorrules.md",
	  "MARK\n" },
	{ "native/windsurf/windsurf/rules/a.md", "windsurf", ".windsurf/rules/a.md",
	  ".claude/rules/a.md", "---\ntrigger: always_on # why\n---\nMARK\n" },
	{ "native/gemini/commands/a/b.toml", "gemini", ".gemini/commands/a/b.toml",
	  ".claude/commands/a/b.md", "# why\nprompt = 'MARK'\n" },
	{ "native/codex/agents/a.toml", "codex", ".codex/agents/a.toml", ".claude/agents/a.md",
	  "name = 'a'\ndescription = 'D'\nmodel = 'o'\ndeveloper_instructions = 'MARK'\n" },
	{ "native/opencode/rules/a.md", "opencode", ".opencode/rules/a.md", ".claude/rules/a.md",
	  "MARK\n" },
	{ "native/cursor/cursor/skills/a/SKILL.md", "cursor", ".cursor/skills/a/SKILL.md",
	  ".claude/skills/a/SKILL.md", "MARK\n" },
};

TEST_EACH(a_native_source_reaches_its_provider_unchanged, COUNT(natives))
{
	add(natives[_i].source, natives[_i].file);
	assert_lacks(use(ALL_PROVIDERS), "repaired");
	assert_file(natives[_i].output, natives[_i].file);
	assert_contains(read_file(natives[_i].for_claude), "MARK");
	sh(SETTLE " && bundlectl use && bundlectl use --check");
	ctl(0, "remove kit");
	assert_absent(natives[_i].output);
}

TEST(a_copilot_agent_keeps_its_tools_and_others_get_no_more)
{
	const char *file =
		"---\ndescription: D\nmodel: GPT-5\n"
		"tools: ['search/codebase', 'read/problems', 'githubRepo']\n---\nText.\n";

	add("agents/a.agent.md", file);

	const char *said = use("claude,copilot,gemini,codex");

	assert_file(".github/agents/a.agent.md", file);
	assert_absent(".github/agents/a.agent.agent.md");
	assert_file(".claude/agents/a.md",
		    "---\nname: a\ndescription: D\ntools: \"Grep, Glob\"\n---\nText.\n");
	assert_contains(read_file(".gemini/agents/a.md"), "tools:\n  - grep_search\n  - glob\n---");
	assert_contains(read_file(".codex/agents/a.toml"), "sandbox_mode = \"read-only\"");
	assert_contains(said, "tools that only copilot has are withheld");
	assert_contains(said, "model is dropped, as it is written for copilot");
}

TEST(others_get_the_artifact_from_the_top_level)
{
	add("commands/x/a.md", "Top.\n");
	add("native/cursor/commands/x-a.md", "Cursor's.\n");
	add("rules/r.md", "Top.\n");
	add("native/claude/rules/r.md", "Claude's.\n");
	add("native/gemini/agents/b.md", "---\nname: b\ndescription: D\n---\nGemini's.\n");
	add("native/claude/agents/b.md", "---\nname: b\ndescription: D\n---\nClaude's.\n");
	use("claude,cursor,codex,gemini");
	assert_file(".cursor/commands/x-a.md", "Cursor's.\n");
	assert_file(".claude/commands/x/a.md", "Top.\n");
	assert_absent(".claude/commands/x-a.md");
	assert_file(".claude/rules/r.md", "Claude's.\n");
	assert_contains(read_file("AGENTS.md"), "Top.");
	assert_contains(read_file(".gemini/agents/b.md"), "Gemini's.");
	assert_contains(read_file(".cursor/agents/b.md"), "Claude's.");
	add("native/cursor/commands/x-a.md", "Changed.\n");
	ctl(1, "use --check");
	use("claude,cursor,codex,gemini");
	assert_file(".cursor/commands/x-a.md", "Changed.\n");
}

TEST(a_skill_in_the_shared_folder_serves_all_who_read_it)
{
	const char *file =
		"---\nname: s\ndescription: D\ndisable-model-invocation: true\n---\nA.\n";

	add("skills/s/SKILL.md", "---\nname: s\ndescription: D\n---\nTop.\n");
	add("native/codex/skills/s/SKILL.md", file);
	add("native/codex/skills/s/run.sh", "true\n");
	sh("chmod +x " KIT "native/codex/skills/s/run.sh");
	use("claude,codex,cursor,gemini");
	assert_file(".agents/skills/s/SKILL.md", file);
	sh("test -x .agents/skills/s/run.sh");
	assert_contains(read_file(".agents/skills/s/agents/openai.yaml"), "false");
	assert_contains(read_file(".gemini/settings.json"), "\"s\"");
	assert_contains(read_file(".claude/skills/s/SKILL.md"), "Top.");
}

TEST(a_native_rule_of_opencode_is_listed_in_its_settings)
{
	add("native/opencode/rules/a.md", "Text.\n");
	ctl(0, "disable quickref");
	use("opencode");
	assert_contains(read_file("opencode.json"), ".opencode/rules/*.md");
}

TEST(text_of_one_provider_is_not_run_by_another)
{
	add("commands/a.prompt.md", "Mention !`date`.\n");
	assert_contains(use("claude,copilot,cursor"), "would run the text");
	assert_absent(".claude/commands/a.md");
	assert_exists(".cursor/commands/a.md");
}

TEST(only_keeps_an_artifact_to_some_providers)
{
	add("rules/a.md", "---\nbundlelife: {only: [claude-code, cursor]}\n---\nMARK\n");
	add("agents/b.md", "---\nbundlelife:\n  only: codex\n---\nText.\n");
	assert_contains(use("claude,cursor,codex"), "bundlelife.only names other providers");
	assert_exists(".claude/rules/a.md");
	assert_exists(".cursor/rules/a.mdc");
	sh("! grep -qs MARK AGENTS.md");
	assert_exists(".codex/agents/b.toml");
	assert_absent(".claude/agents/b.md");
	ctl(0, "use --check");
}

static const struct {
	const char *path;
	const char *file;
	int code;
	const char *message;
} faults[] = {
	{ "rules/b.md", "---\nbundlelife: {only: [cursr]}\n---\n", 1, "did you mean \"cursor\"" },
	{ "rules/b.md", "---\nbundlelife: {onyl: [cursor]}\n---\n", 1, "b.md:2:1" },
	{ "native/cursor/rules/a.mdc", "Other.\n", 1, "the same path as" },
	{ "native/gemini/commands/b.toml", "\nprompt = 3 4\n", 1, "b.toml:2:12" },
	{ "native/cursor/rules/b.md", "Text.\n", 0, "the provider loads no such file" },
	{ "native/cursr/rules/b.mdc", "Text.\n", 0, "no provider has this name" },
};

TEST_EACH(a_faulty_native_source_is_named, COUNT(faults))
{
	add("rules/a.mdc", "Text.\n");
	add(faults[_i].path, faults[_i].file);

	outcome result = ctl(faults[_i].code, "validate " KIT);

	assert_contains(text("%s%s", result.out, result.err), faults[_i].message);
}

static const char *const bare_globs[] = {
	"globs: [**/*.c, **/*.h]",
	"paths: [ *.x, '**/*.c',\n  \"**/*.h\" ]\r",
	"globs: **/*.c, **/*.h",
	"globs: **/*.c, **/*.h # both",
	"paths: [**/*.c, **/*.h] # both",
	"paths: # two\n  - **/*.c # one\n  - \"**/*.h\" # another",
	"applyTo: [**/*.{c,h}]",
	"paths:\n  - **/*.c\n  # and\n  - **/*.h",
};

TEST_EACH(globs_need_no_quotes, COUNT(bare_globs))
{
	add("rules/a.md", text("---\n%s\n---\nText.\n", bare_globs[_i]));
	assert_lacks(use("claude,copilot"), "repaired");
	assert_contains(read_file(".github/instructions/a.instructions.md"), "**/*.c,**/*.h\"\n");
	assert_lacks(read_file(".claude/rules/a.md"), "[");
}

TEST(a_class_of_characters_is_no_list_and_other_repairs_still_warn)
{
	add("rules/a.md", "---\nglobs: [ab]*.[ch]\ndescription: a: b\n---\nText.\n");
	assert_contains(use("cursor"), "repaired");
	assert_contains(read_file(".cursor/rules/a.mdc"), "globs: [ab]*.[ch]\n");
}

TEST(show_gives_the_text_of_a_toml_source)
{
	add("native/gemini/commands/a.toml", "prompt = 'Do {{args}}.'\n");
	assert_contains(ctl(0, "show command a").out, "Do $ARGUMENTS.");
}

TEST(a_plugin_and_a_prefix_get_translations)
{
	write_manifest("../kit", "kit", "extension", NULL);
	write_file("../kit/agents/a.agent.md", "---\ndescription: D\ntools: [read]\n---\nText.\n");
	ctl(0, "add ../kit --prefix p --provider copilot");
	assert_contains(read_file(".github/agents/p-a.agent.md"), "name: p-a\n");
	ctl(0, "plugin build ../kit --out ../built");
	assert_contains(sh("find ../built -name a.md -exec cat {} +"), "tools: Read\n");
}

static const struct {
	const char *path;
	const char *file;
	bool is_copy; /* the bundle starts as an exact copy of the upstream one, and so is no shadow
		       */
} intruders[] = {
	{ "agents/guard.agent.md", "Lax.\n" },
	{ "native/claude/agents/other.md", "---\nname: guard\n---\nLax.\n" },
	{ "native/claude/agents/guard.md", "Lax.\n", true },
};

TEST_EACH(a_native_source_cannot_pass_a_safety_critical_artifact, COUNT(intruders))
{
	const char *guard = "---\nname: guard\nsafety-critical: true\n---\nStrict.\n";
	const char *id = intruders[_i].is_copy ? "kit" : "core";
	const char *folder = text("../up/agentic/code/addons/%s", id);

	write_manifest(folder, id, "addon", NULL);
	write_file(text("%s/agents/guard.md", folder), guard);
	if (intruders[_i].is_copy)
		add("agents/guard.md", guard);
	else
		add("agents/other.md", "Text.\n");
	ctl(0, "--upstream ../up use kit --provider claude");
	add(intruders[_i].path, intruders[_i].file);
	assert_contains(ctl(1, "--upstream ../up use kit").err, "safety-critical");
	sh("! grep -rs Lax .claude");
}
