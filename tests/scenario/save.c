#include "support/projects.h"

#include <string.h>

#define TIDY ".aiwg/extensions/tidy/"
#define SOURCE TIDY "rules/short.md"
#define CURSOR_RULE ".cursor/rules/short.mdc"
#define SKILL "---\nname: saw\ndescription: Cuts\n---\nCut.\n"

/* Saving must fail for that reason, and change nothing. */
static void assert_refused(const char *arguments, const char *reason)
{
	const char *before = snapshot(".", NULL);

	assert_contains(ctl(1, "save %s", arguments).err, reason);
	ck_assert_str_eq(snapshot(".", NULL), before);
}

TEST(an_edit_reaches_its_source_and_the_other_providers)
{
	add_tidy("Be brief.\n");
	ctl(0, "use --provider claude,cursor,codex");
	write_file(RULE, "Be brief.\nBe kind.\n");

	const char *before = snapshot(".", NULL);
	const char *preview = ctl(0, "save " RULE " --dry-run --json").out;

	ck_assert_str_eq(json_at(preview, "saved"), "[\"" SOURCE "\"]");
	ck_assert_str_eq(snapshot(".", NULL), before);
	assert_contains(ctl(0, "save " RULE " --expect %s", json_at(preview, "digest")).out,
			"save     " SOURCE "\n");
	assert_file(SOURCE, "Be brief.\nBe kind.\n");
	assert_contains(read_file(CURSOR_RULE), "Be kind.\n");
	assert_contains(read_file("AGENTS.md"), "Be kind.\n");
	assert_absent(".aiwg/.local/backups");
	ctl(0, "use --check");
	ck_assert_str_eq(ctl(0, "save " RULE).out, "No edit to save.\n");
}

TEST(the_sources_other_keys_comments_and_line_ends_stay)
{
	add_tidy(
		"\xef\xbb\xbf---\r\n# Why\r\ndescription: Old # short\r\nowner: 'docs'\r\npaths:\r\n"
		"  - src/** # code\r\n  # and tests\r\n  - test/**\r\n---\r\n\r\nOne.\r\nTwo.\r\n");
	ctl(0, "use --provider claude,cursor");
	sh("rewrite 's/Old/New/; s,test/,spec/,; s/^Two./Three.\\nTwo./' " CURSOR_RULE);
	ctl(0, "save " CURSOR_RULE);
	assert_file(
		SOURCE,
		"\xef\xbb\xbf---\r\n# Why\r\ndescription: New # short\r\nowner: 'docs'\r\npaths:\r\n"
		"  - src/** # code\r\n  # and tests\r\n  - \"spec/**\"\r\n---\r\n\r\nOne.\r\n"
		"Three.\r\nTwo.\r\n");
	ctl(0, "use --check");
}

TEST(a_scope_in_another_providers_keys_is_replaced)
{
	add_tidy("---\nglobs: src/**\nalwaysApply: false\n---\nRule.\n");
	ctl(0, "use --provider copilot");
	sh("rewrite 's,src/,lib/,' .github/instructions/short.instructions.md");
	ctl(0, "save .github");
	assert_file(SOURCE, "---\npaths:\n  - \"lib/**\"\n---\nRule.\n");
}

TEST(tools_that_the_provider_never_saw_survive)
{
	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "agents/tester.md",
		      "---\nname: tester\ndescription: Tests\ncolor: red\n"
		      "tools: Read, Grep, Agent, Bash(git *)\n---\nTest.\n");
	ctl(0, "use --provider gemini");
	sh("rewrite 's/grep_search/glob/' .gemini/agents/tester.md");
	ctl(0, "save .gemini/agents/tester.md");
	assert_file(TIDY "agents/tester.md",
		    "---\nname: tester\ndescription: Tests\ncolor: red\n"
		    "tools: \"Read, Glob, Agent, Bash(git *)\"\n---\nTest.\n");
	sh("rewrite 's/^name:.*/&\\nmodel: gemini-flash/' .gemini/agents/tester.md");
	assert_refused(".gemini/agents/tester.md", "\"model\" means something to Gemini CLI alone");
}

TEST(an_edit_that_would_not_come_back_is_refused)
{
	add_tidy("Rule.\n");
	ctl(0, "use --provider cursor");
	sh("rewrite 's/^alwaysApply.*/&\\nowner: me/' " CURSOR_RULE);
	assert_refused(CURSOR_RULE, "the change to \"owner\" would not come back");
	sh("rewrite 's/^owner/#/' " CURSOR_RULE);
	assert_refused(CURSOR_RULE, "the edit changes nothing that its source says");
	assert_refused("README.md", "no bundle has deployed this");
	ctl(2, "save");
}

TEST(an_edit_that_breaks_the_bundle_is_refused)
{
	deploy_tidy("Rule.\n");
	write_file(RULE, "---\ndescription: x\nRule.\n");
	assert_refused(RULE, "the frontmatter cannot be read");
}

TEST(an_edit_is_refused_while_another_artifact_breaks_the_bundle)
{
	add_tidy("Be brief.\n");
	ctl(0, "use");
	write_file(RULE, "Be kind.\n");
	write_file(TIDY "agents/scout.md", "---\nname: [\n");
	assert_refused(RULE, "agents/scout.md");
}

TEST(an_edit_is_refused_if_another_artifact_has_taken_its_place)
{
	add_tidy("Be brief.\n");
	write_file(TIDY "commands/saw.md", "---\ndescription: Saws\n---\nSaw.\n");
	ctl(0, "use --provider codex");
	sh("echo Twice. >>.agents/skills/saw/SKILL.md");
	write_file(TIDY "skills/saw/SKILL.md", SKILL);
	assert_refused(".agents/skills/saw/SKILL.md", "not saved");
}

TEST(an_edit_of_a_text_that_links_to_another_artifact_is_saved)
{
	add_tidy("Be brief.\n");
	write_file(TIDY "skills/saw/SKILL.md", SKILL);
	write_file(TIDY "commands/fell.md", "See [it](../skills/saw/SKILL.md).\n\nFell.\n");
	ctl(0, "use --provider cursor");
	assert_contains(read_file(".cursor/commands/fell.md"), "(../../.agents/");
	sh("echo Twice. >>.cursor/commands/fell.md");
	ctl(0, "save .cursor/commands/fell.md");
	assert_file(TIDY "commands/fell.md",
		    "See [it](../skills/saw/SKILL.md).\n\nFell.\nTwice.\n");
	ctl(0, "use --check");
}

TEST(an_output_that_has_become_a_link_into_a_source_is_not_saved)
{
	add_tidy("Be brief.\n");
	write_file(TIDY "rules/long.md", "Be long.\n");
	ctl(0, "use");
	sh("ln -sf ../../" TIDY "rules/long.md " RULE);
	assert_refused(RULE, RULE);
}

TEST(placeholders_and_references_get_the_sources_spelling)
{
	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "docs/style.md", "Style.\n");
	add_to_bundle(
		"tidy", "commands/fix.md",
		"---\ndescription: Fix\n---\nFix $ARGUMENTS by ${CLAUDE_PLUGIN_ROOT}/docs/style.md now.\n");
	ctl(0, "use --provider gemini");
	sh("rewrite 's/^Fix /Mend /' .gemini/commands/fix.toml");
	ctl(0, "save .gemini/commands/fix.toml");
	assert_file(
		TIDY "commands/fix.md",
		"---\ndescription: Fix\n---\nMend $ARGUMENTS by ${CLAUDE_PLUGIN_ROOT}/docs/style.md now.\n");
	write_file(".agents/bundles/tidy/docs/style.md", "Plain style.\n");
	ctl(0, "save .agents/bundles");
	assert_file(TIDY "docs/style.md", "Plain style.\n");
	ctl(0, "use --check");
}

TEST(a_native_source_takes_its_providers_edit_whole_and_anothers_text)
{
	static const char source[] = TIDY "native/cursor/rules/short.mdc";

	add_bundle("tidy", NULL);
	write_file(source, "---\nglobs: *.c\nalwaysApply: false\n---\nRule.\n");
	ctl(0, "use --provider claude,cursor");
	sh("rewrite 's/^globs.*/&,*.h\\n# Mine/' " CURSOR_RULE);
	ctl(0, "save " CURSOR_RULE);
	assert_contains(read_file(RULE), "*.h");
	sh("echo More. >>" RULE);
	ctl(0, "save " RULE);
	assert_file(source, "---\nglobs: *.c,*.h\n# Mine\nalwaysApply: false\n---\nRule.\nMore.\n");
	ctl(0, "use --check");
	sh("rewrite 's/[*][.]h/*.cc/' " RULE);
	assert_refused(RULE, "in another provider's form");
}

TEST(an_edit_of_an_imported_original_is_saved)
{
	write_file(RULE, "Rule.\n");
	write_file(CURSOR_RULE, "---\nalwaysApply:  true\n---\nRule.\n");
	write_file(".mcp.json", requoted("{'mcpServers': {'shed': {'command': 'slowly'}}}"));
	write_file(".cursor/mcp.json", read_file(".mcp.json"));
	sh("bundlectl import tidy && bundlectl use");
	sh("echo More. >>" CURSOR_RULE " && rewrite s/slowly/quickly/ .cursor/mcp.json");
	ctl(0, "save .cursor");
	assert_file(RULE, "Rule.\nMore.\n");
	assert_contains(read_file(".mcp.json"), "quickly");
	ctl(0, "use --check");
}

TEST(an_edit_of_a_block_goes_to_the_rules_that_it_touches)
{
	add_tidy("\nBe brief.\n\n");
	add_to_bundle("tidy", "rules/tall.md", "---\npaths: src/**\n---\nStand tall.\n");
	add_to_bundle("tidy", "rules/wide.md", "Spread.\n");
	write_file("AGENTS.md", "Mine.\n");
	ctl(0, "use --provider codex");
	sh("rewrite 's/^Be brief./&\\n\\nBe kind./; s/Stand/Sit/' AGENTS.md");

	const char *edited = read_file("AGENTS.md");

	ctl(0, "save AGENTS.md");
	assert_file(SOURCE, "\nBe brief.\n\nBe kind.\n\n");
	assert_file(TIDY "rules/tall.md", "---\npaths: src/**\n---\nSit tall.\n");
	assert_file("AGENTS.md", edited);
	ctl(0, "use --check");
	sh("rewrite 's/Rule: wide/Rule: broad/' AGENTS.md");
	assert_refused("AGENTS.md", "the edit is in a heading");
}

/* Each starts from the lines a to e. */
static const struct {
	const char *edited;
	const char *changed;
	const char *lines; /* of the diffs that start with a sign; | starts the second */
} both_changed[] = {
	{ "A b c d e", "a b c d E", "-a +A | -e +E" },
	{ "A b c d e", "a B c d e", "-a +A | -b +B" },
	{ "a b c d e x", "a b c d e y", "+x | +y" },
	{ "b c x d e", "a B c d", "-a +x | -b +B -e" },
	{ "x b c d e", "y b c d e", "-x +y" },
};

TEST_EACH(a_source_that_changed_too_is_refused_with_both_changes, COUNT(both_changed) * 2)
{
	const char *provider = _i % 2 ? "codex" : "claude";
	const char *output = _i % 2 ? "AGENTS.md" : RULE;
	const char *lines = "printf '%s\\n' ";

	add_tidy(sh("%s%s", lines, both_changed[_i / 2].edited));
	ctl(0, "use --provider %s", provider);

	const char *edited = read_file(output);

	add_tidy("a\nb\nc\nd\ne\n");
	ctl(0, "use --provider %s", provider);
	write_file(output, edited);
	add_tidy(sh("%s%s", lines, both_changed[_i / 2].changed));
	assert_refused(output, "its source has changed too");
	ck_assert_str_eq(
		sh("bundlectl save %s | sed -n 's/^The change.*/|/p; /^[-+].$/p' | xargs", output),
		text("%s\n", both_changed[_i / 2].lines));
	ck_assert_str_eq(step_at(ctl(1, "save --json %s", output).out, output), "conflict/edited");
}

TEST(an_edit_of_an_output_from_before_a_pull_does_not_undo_the_pull)
{
	deploy_tidy("Old.\n");
	sh("cp -r .aiwg/.local ../local");
	add_tidy("Pulled.\n");
	sh("bundlectl use && rm -r .aiwg/.local && mv ../local .aiwg/.local");
	write_file(RULE, "Old.\nMine.\n");
	assert_refused(RULE, "its source has changed too");
}

TEST(edits_that_were_not_named_stay_and_two_of_one_source_must_agree)
{
	add_tidy("Rule.\n");
	ctl(0, "use --provider claude,cursor");
	sh("echo One. >>" RULE " && echo Two. >>" CURSOR_RULE);
	assert_refused(RULE " " CURSOR_RULE, "was edited in another way");
	assert_contains(ctl(0, "save " RULE).err, CURSOR_RULE);
	assert_file(SOURCE, "Rule.\nOne.\n");
	assert_contains(read_file(CURSOR_RULE), "Two.\n");
}

TEST(a_new_file_in_a_skill_is_saved_with_its_bytes_and_mode)
{
	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "skills/saw/SKILL.md", SKILL);
	ctl(0, "use --provider claude,codex");
	write_bytes(".claude/skills/saw/bin/tool", "\0\r\n\xff", 4);
	write_file(".claude/skills/saw/other.md", "Other.\n");
	sh("chmod 700 .claude/skills/saw/bin/tool");
	ctl(0, "save .claude/skills/saw/bin/tool");
	sh("cmp .claude/skills/saw/bin/tool .agents/skills/saw/bin/tool");
	ck_assert_str_eq(sh("mode-of " TIDY "skills/saw/bin/tool"), "700\n");
	assert_absent(TIDY "skills/saw/other.md");
	ctl(0, "use --check");
	write_bytes(".agents/skills/saw/bin/tool", "\0\n", 2);
	ctl(0, "save .agents");
	sh("cmp .claude/skills/saw/bin/tool .agents/skills/saw/bin/tool");
	ctl(0, "remove tidy");
	assert_absent(".claude/skills/saw/bin");
}

TEST(an_ignored_file_stays_out_of_a_source_that_git_would_commit)
{
	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "skills/saw/SKILL.md", SKILL);
	write_file(".gitignore", "/.claude/skills/saw/private.txt\n");
	ctl(0, "use");
	commit_all();
	write_file(".claude/skills/saw/private.txt", "Private.\n");
	write_file(".claude/skills/saw/.SKILL.md.swp", "Swap.\n");
	write_file(".claude/skills/saw/notes.md", "Notes.\n");
	assert_refused(".claude/skills/saw/private.txt", "git ignores it");
	assert_contains(ctl(0, "save .claude/skills/saw").err, "private.txt: warning: not saved");
	ck_assert_str_eq(sh("ls -A " TIDY "skills/saw | LC_ALL=C sort"), "SKILL.md\nnotes.md\n");
}

#define SERVERS(argument, more)                                                                    \
	requoted("{\n\t'mcpServers': {\n\t\t'other': {'command': 'x'},\n\t\t'shed': {\n"           \
		 "\t\t\t'command': 'open',\n\t\t\t'args': ['" argument "'],\n"                     \
		 "\t\t\t'env': {'KEY': '${KEY}'" more "}\n\t\t}\n\t}\n}\n")

static const char *const server_files[][2] = {
	{ "claude", ".mcp.json" },        { "codex", ".codex/config.toml" },
	{ "cursor", ".cursor/mcp.json" }, { "gemini", ".gemini/settings.json" },
	{ "opencode", "opencode.json" },
};

TEST_EACH(an_edit_of_a_server_is_spliced_into_its_source, COUNT(server_files))
{
	add_bundle("tidy", NULL);
	add_to_bundle("tidy", ".mcp.json", SERVERS("slowly", ""));
	ctl(0, "use --provider %s", server_files[_i][0]);
	sh("rewrite s/slowly/quickly/ %s", server_files[_i][1]);
	ctl(0, "save %s", server_files[_i][1]);
	assert_file(TIDY ".mcp.json", SERVERS("quickly", ""));
	ctl(0, "use --check");
}

TEST(a_literal_value_from_an_untracked_file_stays_out_of_git)
{
	add_bundle("tidy", NULL);
	add_to_bundle("tidy", ".mcp.json", SERVERS("slowly", ""));
	commit_all();
	ctl(0, "use");
	sh("rewrite 's/\"KEY\":/\"PASS\": \"open-sesame\", &/' .mcp.json");
	assert_refused(".mcp.json", "a literal value for PASS");
	assert_lacks(ctl(1, "save .mcp.json --json").out, "open-sesame");
	sh("rewrite 's/open-sesame/${PASS}/' .mcp.json");
	ctl(0, "save .mcp.json");
	assert_file(TIDY ".mcp.json", SERVERS("slowly", ", 'PASS': '${PASS}'"));
	commit_all();
	sh("rewrite 's/${PASS}/shared/' .mcp.json");
	ctl(0, "save .mcp.json");
	assert_file(TIDY ".mcp.json", SERVERS("slowly", ", 'PASS': 'shared'"));
}

#define POLICY(matcher, timeout)                                                                   \
	requoted("{'hooks': [{'id': 'guard', 'event': 'PreToolUse', 'matcher': '" matcher          \
		 "', 'timeout': " timeout ", 'run': ['true']}]}\n")

TEST(an_edit_of_a_hook_goes_to_its_policy)
{
	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "hooks/policy.json", POLICY("Bash", "5"));
	ctl(0, "use");
	sh("rewrite 's/Bash/Edit/; s/: 5/: 9/' .claude/settings.json");
	ctl(0, "save .claude/settings.json");
	assert_file(TIDY "hooks/policy.json", POLICY("Edit", "9"));
	ctl(0, "use --check");
	sh("rewrite 's/true/false/' .claude/settings.json");
	assert_refused(".claude/settings.json", "its source says \"command\" in another way");
}

#define HOOKS(word)                                                                                \
	requoted("{'hooks': {'Stop': [{'hooks': [{'type': 'command', 'command': 'echo one'},\n"    \
		 "  {'type': 'command', 'command': 'echo " word "'}]}]}}\n")

TEST(an_edit_of_a_hook_goes_to_its_handler_in_hooks_json)
{
	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "hooks/hooks.json", HOOKS("two"));
	ctl(0, "use");
	sh("rewrite 's/echo two/echo three/' .claude/settings.json");
	ctl(0, "save .claude/settings.json");
	assert_file(TIDY "hooks/hooks.json", HOOKS("three"));
	ck_assert_int_eq(json_count(read_file(".claude/settings.json"), "hooks.Stop"), 2);
	ctl(0, "use --check");
}

#define UPSTREAM " --upstream ../upstream"

static void deploy_upstream(const char *rule)
{
	write_file("../upstream/agentic/code/addons/kit/manifest.json", "{}");
	write_file("../upstream/agentic/code/addons/kit/rules/short.md", rule);
	ctl(0, "use kit --provider claude,codex" UPSTREAM);
	sh("echo Mine. >>" RULE);
}

TEST(an_upstream_artifact_is_saved_as_a_local_override)
{
	deploy_upstream("Rule.\n");

	const char *upstream = snapshot("../upstream", NULL);

	assert_refused(RULE UPSTREAM, "--into NAME");
	assert_refused(RULE " --into kit" UPSTREAM, "is not a local bundle");
	assert_contains(ctl(0, "save " RULE " --into tidy" UPSTREAM).err, "replaces the rule");
	assert_file(SOURCE, "Rule.\nMine.\n");
	assert_contains(read_file("AGENTS.md"), "Mine.\n");
	ck_assert_str_eq(snapshot("../upstream", NULL), upstream);
	ctl(0, "use --check" UPSTREAM);
	ctl(0, "remove tidy" UPSTREAM);
	assert_file(RULE, "Rule.\n");
}

TEST(an_override_meets_the_verdicts)
{
	deploy_upstream("---\nsafety-critical: true\n---\nRule.\n");
	assert_refused(RULE " --into tidy" UPSTREAM, "safety-critical");
	add_bundle("tidy", "\"overrides\": [\"short\"]");
	ctl(0, "save " RULE " --into tidy" UPSTREAM);
	ctl(0, "use --check" UPSTREAM);
}

TEST(an_override_of_an_added_plugin_has_the_whole_skill_and_its_server)
{
	write_file("vendor/kit/.claude-plugin/plugin.json", "{\"name\": \"kit\"}");
	write_file("vendor/kit/skills/saw/SKILL.md", SKILL);
	write_file("vendor/kit/skills/saw/teeth.md", "Many.\n");
	write_file("vendor/kit/.mcp.json", SERVERS("slowly", ""));
	ctl(0, "add vendor/kit");

	const char *vendor = snapshot("vendor", NULL);

	sh("echo Sharp. >>.claude/skills/saw/teeth.md && echo New. >.claude/skills/saw/new.md &&"
	   "rewrite s/slowly/quickly/ .mcp.json");
	ctl(0, "save .claude/skills .mcp.json --into tidy");
	assert_file(TIDY "skills/saw/SKILL.md", SKILL);
	assert_file(TIDY "skills/saw/teeth.md", "Many.\nSharp.\n");
	assert_file(TIDY "skills/saw/new.md", "New.\n");
	assert_contains(read_file(TIDY ".mcp.json"), "quickly");
	ck_assert_str_eq(config_at("bundlelife.disabled"),
			 requoted("['kit/skill/saw','kit/server/shed']"));
	ck_assert_str_eq(snapshot("vendor", NULL), vendor);
	ctl(0, "use --check");
}

/* Adds a plugin whose skill "saw" has this text in both its files, and whose agent has it too. */
static void add_kit_that_says(const char *words)
{
	write_file("vendor/kit/.claude-plugin/plugin.json", "{\"name\": \"kit\"}");
	write_file("vendor/kit/skills/axe/SKILL.md",
		   "---\nname: axe\ndescription: D.\n---\nChop.\n");
	write_file("vendor/kit/skills/saw/SKILL.md", text("%s%s\n", SKILL, words));
	write_file("vendor/kit/skills/saw/teeth.md", text("%s\n", words));
	write_file("vendor/kit/agents/joiner.md",
		   text("---\nname: joiner\ndescription: D.\n---\n%s\n", words));
	write_file("vendor/kit/lib/file.sh", "true\n");
	ctl(0, "add vendor/kit --provider claude,codex");
}

static const char *const files_of_kit[] = { ".claude/skills/saw/SKILL.md",
					    ".agents/skills/saw/teeth.md",
					    ".claude/agents/joiner.md" };

TEST_EACH(an_override_has_references_as_they_were_deployed, COUNT(files_of_kit))
{
	add_kit_that_says("Use kit:axe first.");
	sh("echo Sharp. >>%s", files_of_kit[_i]);
	ctl(0, "save %s --into tidy", files_of_kit[_i]);
	assert_contains(read_file(files_of_kit[_i]), "Use axe first.\nSharp.\n");
	for (size_t i = 0; i < COUNT(files_of_kit); i++)
		assert_contains(read_file(files_of_kit[i]), "Use axe first.\n");
	ctl(0, "use --check");
}

TEST_EACH(an_override_that_would_lose_the_bundle_s_files_is_refused, COUNT(files_of_kit))
{
	add_kit_that_says("Run ${CLAUDE_PLUGIN_ROOT}/lib/file.sh.");
	sh("echo Sharp. >>%s", files_of_kit[_i]);
	assert_refused(text("%s --into tidy", files_of_kit[_i]), "which a copy would lose");
}

TEST(a_plan_is_stale_once_its_source_has_changed)
{
	const char *path = RULE;
	const bndl_save_options options = { sizeof(options), &path, 1 };
	bndl_plan *plan;

	deploy_tidy("Rule.\n");
	write_file(RULE, "Mine.\n");
	ck_assert_int_eq(bndl_plan_save(&plan, test_context(), &options), BNDL_OK);
	ck_assert_str_eq(bndl_plan_saved(plan, 0), SOURCE);
	add_tidy("Changed meanwhile.\n");
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_STALE);
	bndl_plan_free(plan);
	assert_file(SOURCE, "Changed meanwhile.\n");
}

/* The property: after a random edit to an output and `save`, `use --check` passes, the edit is
 * still there, and the source differs by that edit alone. */

enum { BODY_LINES = 5, ROUNDS = 6 };

static const char *const property_providers[] = { "claude",   "codex",  "copilot", "cursor",
						  "opencode", "gemini", "factory", "windsurf",
						  "warp",     "generic" };

static const char *const property_sources[][2] = {
	{ "agents/aide.md", "name: aide\ncolor: 'red'  # seen by one\ntools: Read, Grep\n" },
	{ "commands/fix.md", "argument-hint: \"[file]\"\n" },
	{ "skills/saw/SKILL.md", "name: saw\nmetadata:\n  # nested\n  owner: me\n" },
	{ "rules/short.md", "owner: [a,  b]\n" },
};

static const char *with_line_ends(const char *lines, bool has_crlf)
{
	const char *end = strchr(lines, '\n');

	if (!has_crlf || !end)
		return lines;
	return text("%.*s\r\n%s", (int)(end - lines), lines, with_line_ends(end + 1, true));
}

/* The text with the first `from` replaced by `to`; NULL if it has none. */
static const char *replaced(const char *original, const char *from, const char *to)
{
	const char *at = strstr(original, from);

	return at ? text("%.*s%s%s", (int)(at - original), original, to, at + strlen(from)) : NULL;
}

/* Makes a random edit in the output and in the expected source. Returns a word that it adds. */
static const char *edit_at_random(uint64_t *seed, int round, const char *output,
				  const char **expected, bool has_crlf)
{
	static const char *const endings[] = { "", " \xc3\xa9", ": # x", " 'y'", " - [z]" };
	const char *word = text("new%d", round);
	const char *anchor = text("line%u", random_below(seed, BODY_LINES));
	const char *ending = endings[random_below(seed, COUNT(endings))];
	const char *edits[][2] = {
		{ anchor, text("%s%s %s", word, ending, anchor) },
		{ anchor, text("%s%s\n\n%s", word, ending, anchor) },
		{ anchor, text("%s\n%s%s", anchor, word, ending) },
		{ "about", text("about-%s", word) },
	};
	const char *const *edit = edits[random_below(seed, COUNT(edits))];
	const char *present = read_file(output);

	if (!strstr(present, edit[0]))
		edit = edits[0];
	write_file(output, replaced(present, edit[0], edit[1]));
	*expected = replaced(*expected, edit[0], with_line_ends(edit[1], has_crlf));
	return word;
}

TEST_EACH(a_random_edit_survives_and_changes_nothing_else, COUNT(property_providers))
{
	uint64_t seed = (uint64_t)_i + 1;
	const char *expected[COUNT(property_sources)];
	bool has_crlf[COUNT(property_sources)];
	int saved = 0;

	add_bundle("tidy", NULL);
	for (size_t i = 0; i < COUNT(property_sources); i++) {
		has_crlf[i] = random_below(&seed, 2);
		expected[i] = with_line_ends(
			text("---\n# First\ndescription: about # why\n%s# Last\n---\n\n"
			     "line0\n\nline1\nline2\n\n\n  line3\nline4\n",
			     property_sources[i][1]),
			has_crlf[i]);
		add_to_bundle("tidy", property_sources[i][0], expected[i]);
	}
	sh("bundlectl config set providers %s && bundlectl use", property_providers[_i]);
	for (int round = 0; round < ROUNDS * 2; round++) {
		size_t i = (size_t)round % COUNT(property_sources);
		const char *source = text(TIDY "%s", property_sources[i][0]);
		const char *json = ctl(0, "status --json %s", source).out;
		int count = json_count(json, "outputs");

		if (!count || strcmp(json_at(json, "outputs.0.state"), "unowned") == 0)
			continue;

		const char *output = json_at(json, "outputs.0.path");
		const char *word = edit_at_random(&seed, round, output, &expected[i], has_crlf[i]);

		ctl(0, "save %s", output);
		ctl(0, "use --check");
		assert_contains(read_file(output), word);
		assert_file(source, expected[i]);
		saved++;
	}
	ck_assert_int_ge(saved, ROUNDS);
}

/* The same property for other keys than the description, for entries, and for blocks that hold
 * several rules. Each source has a word, marked by %d, that an edit gives another number. */
static const char *const numbered_sources[][2] = {
	{ "agents/aide.md", "---\n# First\nname: aide\ndescription: Helps # why\nowner: 'me'\n"
			    "maxTurns: 77%d # enough\n# Last\n---\n\nHelp.\n" },
	{ "agents/scout.md",
	  "---\ndescription: Looks\nname: word%d  # as called\ncolor: red\n---\n\nLook.\n" },
	{ "commands/fix.md",
	  "---\ndescription: Fix\nargument-hint: word%d # short\nowner: [a,  b]\n---\nFix.\n" },
	{ "skills/saw/SKILL.md",
	  "---\nname: saw\ndescription: Cuts\nlicense: word%d # free\n---\nCut.\n" },
	{ "rules/a.md",
	  "---\n# Why\npaths:\n  - word%d\n  # and tests\n  - test\nowner: me\n---\n\nScoped.\n" },
	{ "rules/b.md", "---\nowner: me # only\n---\n\nFirst.\n\nSay word%d.\n" },
	{ "rules/c.md", "Last word%d.\n" },
	{ ".mcp.json",
	  "{\n\t// Ours.\n\t\"shed\": {\"command\": \"open\", \"args\": [\"-x\", \"word%d\"]},\n"
	  "\t\"other\": {\"command\":  \"x\"}\n}\n" },
	{ "hooks/hooks.json",
	  "{\"hooks\": {\"PreToolUse\": [\n  {\"matcher\": \"Bash\", \"hooks\": [\n"
	  "    {\"type\": \"command\", \"command\": \"echo word%d\",  \"timeout\": 5}]}]}}\n" },
};

static const char *numbered(const char *pattern, int number)
{
	return replaced(pattern, "%d", text("%d", number));
}

TEST_EACH(a_random_edit_of_a_key_an_entry_or_a_block_survives, COUNT(property_providers))
{
	enum { SOURCES = COUNT(numbered_sources), FIRST_NUMBER = 100 };
	uint64_t seed = (uint64_t)_i + 1;
	int numbers[SOURCES];
	int saved = 0;

	add_bundle("tidy", NULL);
	for (int i = 0; i < SOURCES; i++) {
		numbers[i] = FIRST_NUMBER + i;
		add_to_bundle("tidy", numbered_sources[i][0],
			      numbered(numbered_sources[i][1], numbers[i]));
	}
	sh("bundlectl config set providers %s && bundlectl use", property_providers[_i]);
	for (int round = 0, i = (int)random_below(&seed, SOURCES); round < SOURCES;
	     round++, i = (i + 2) % SOURCES) {
		const char *lead = i ? "word" : " 77";
		const char *old = text("%s%d", lead, numbers[i]);
		const char *found = sh(
			"grep -rl --exclude-dir=.aiwg -e '%s' . | LC_ALL=C sort | sed -n 1p | xargs",
			old);
		const char *output = text("%.*s", (int)strcspn(found, "\n"), found);

		/* The last source is a hook, which is saved only from Claude Code's own form. */
		if (!*output || (i == SOURCES - 1 && !strstr(output, ".claude/")))
			continue;
		numbers[i] = 2 * FIRST_NUMBER + 10 * (int)random_below(&seed, 70) + i;
		sh("rewrite 's/%s/%s%d/' %s", old, lead, numbers[i], output);
		ctl(0, "save %s", output);
		ctl(0, "use --check");
		assert_contains(read_file(output), text("%s%d", lead, numbers[i]));
		for (int each = 0; each < SOURCES; each++)
			assert_file(text(TIDY "%s", numbered_sources[each][0]),
				    numbered(numbered_sources[each][1], numbers[each]));
		saved++;
	}
	ck_assert_int_ge(saved, SOURCES / 2);
}

TEST(a_new_file_beside_the_quickref_is_refused)
{
	deploy_tidy("Keep it tidy.\n");
	write_file(".claude/skills/aiwg-project-project-quickref/notes.md", "Mine.\n");
	assert_contains(ctl(1, "save .claude/skills").err, "it is generated");
	assert_file(".claude/skills/aiwg-project-project-quickref/notes.md", "Mine.\n");
}
