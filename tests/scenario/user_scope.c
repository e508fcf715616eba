/* The user scope: one set-up for all projects, among files that clients rewrite. */
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

#define H "../home/"
#define OWN H ".config/bundlelife/"
#define KIT OWN ".aiwg/extensions/kit/"
#define ALL "claude,codex,copilot,cursor,opencode,gemini,factory,windsurf,warp,generic"
#define SECRET "hunter2-hunter2"
#define SKILL(name, body) "---\nname: " name "\ndescription: A skill\n---\n" body "\n"
#define STATE "{\n  \"account\": \"" SECRET "\",\n  \"mcpServers\": {}\n}\n"

static void add_content(const char *folder)
{
	write_file(text("%sskills/saw/SKILL.md", folder), SKILL("saw", "Cut."));
	write_file(text("%sagents/mate.md", folder), SKILL("mate", "Help."));
	write_file(text("%scommands/sweep.md", folder), "---\ndescription: Sweep\n---\nSweep.\n");
	write_file(text("%srules/tidy.md", folder), "Tidy up.\n");
	write_file(text("%s.mcp.json", folder),
		   requoted("{'mcpServers': {'shed': {'command': 'open-shed'}}}"));
	write_file(text("%shooks/hooks.json", folder),
		   requoted("{'hooks': {'Stop': [{'hooks': [{'type': 'command',"
			    " 'command': 'echo done'}]}]}}"));
}

static void add_kit(void)
{
	ctl(0, "--user new-bundle kit --starter minimal");
	add_content(KIT);
}

static void assert_all_exist(const char *paths)
{
	sh("cd ../home; for path in %s; do [ -e \"$path\" ] || { echo \"$path\"; exit 1; }; done",
	   paths);
}

static const char *mode_of(const char *path)
{
	return sh("mode-of %s", path);
}

TEST(each_provider_gets_its_places_and_remove_leaves_the_home_as_it_was)
{
	add_kit();
	write_file(H ".claude.json", STATE);
	write_file(H ".codex/AGENTS.md", "My own words.\n");

	const char *before = snapshot("../home", ".config/bundlelife");
	outcome used = ctl(0, "use --user --verbose --provider " ALL);

	assert_all_exist(
		".claude/skills/saw/SKILL.md .claude/agents/mate.md .claude/rules/tidy.md"
		" .claude/commands/sweep.md .claude/settings.json .agents/skills/saw"
		" .agents/skills/sweep .agents/AGENTS.md .codex/agents/mate.toml"
		" .codex/config.toml .copilot/agents/mate.agent.md .copilot/mcp-config.json"
		" .copilot/instructions/tidy.instructions.md .cursor/mcp.json"
		" .cursor/commands/sweep.md .config/opencode/agents/mate.md .gemini/GEMINI.md"
		" .gemini/commands/sweep.toml .factory/droids/mate.md .factory/AGENTS.md"
		" .devin/rules/tidy.md .config/devin/mcp_config.json .warp/.mcp.json");
	assert_contains(used.out, "~/.claude/skills/saw/SKILL.md");
	assert_contains(used.err, "no such file for all projects");
	assert_lacks(text("%s%s", used.out, used.err), "quickref");
	assert_contains(read_file(H ".codex/AGENTS.md"), "Tidy up.");
	ck_assert_str_eq(json_at(read_file(H ".claude.json"), "mcpServers.shed.command"),
			 "open-shed");
	ck_assert_str_eq(json_at(read_file(H ".config/opencode/opencode.json"), "instructions.0"),
			 "~/.config/opencode/rules/*.md");
	assert_absent(H ".cursor/rules");
	sh("cd; grep -c 'echo done' .codex/hooks.json .copilot/hooks/* .cursor/hooks.json .gemini/settings.json"
	   " .factory/hooks.json | grep -c ':1$' | grep -x 5");
	assert_contains(json_at(read_file(H ".config/devin/config.json"), "hooks.Stop"),
			"echo done");
	ck_assert_str_eq(sh("ls -A . " OWN " | tr -d '\\n'"), ".:" OWN ":.aiwg");
	assert_lacks(read_file(OWN ".aiwg/receipts/kit.json"), getenv("HOME"));
	ctl(0, "use --user --check");
	ctl(0, "doctor --user");
	ctl(0, "remove --user kit");
	ck_assert_str_eq(snapshot("../home", ".config/bundlelife"), before);
}

static const struct {
	const char *variable;
	const char *provider;
	const char *paths;
} moves[] = {
	{ "CLAUDE_CONFIG_DIR", "claude", "skills/saw .claude.json settings.json" },
	{ "CODEX_HOME", "codex", "AGENTS.md config.toml agents ../home/.agents/skills/saw" },
	{ "COPILOT_HOME", "copilot", "skills/saw mcp-config.json instructions" },
	{ "GEMINI_CLI_HOME", "gemini", ".agents/skills/saw .gemini/settings.json" },
	{ "FACTORY_HOME_OVERRIDE", "factory", ".factory/skills/saw .factory/mcp.json" },
};

TEST_EACH(a_variable_moves_a_place_and_the_outputs_follow_it, COUNT(moves))
{
	const char *moved = text("%s=$HOME/../moved bundlectl --user", moves[_i].variable);

	add_kit();
	sh("mkdir ../moved");
	ctl(0, "--user use --provider %s", moves[_i].provider);
	ctl(0, "--user config set providers %s", moves[_i].provider);

	const char *usual = snapshot("../home", ".config");

	sh("%s use && cd ../moved && ls -d %s", moved, moves[_i].paths);
	assert_absent(text(H ".%s", moves[_i].provider));
	sh("%s use --check", moved);
	ctl(0, "--user use");
	ck_assert_str_eq(sh("ls -A ../moved"), "");
	ck_assert_str_eq(snapshot("../home", ".config"), usual);
	assert_contains(sh_exits(1, "%s=here bundlectl --user use", moves[_i].variable).err,
			text("%s must be an absolute path", moves[_i].variable));
}

TEST(a_receipt_alone_deletes_nothing_outside_the_places)
{
	add_kit();
	ctl(0, "--user use");
	write_file(H "work/rules/tidy.md", read_file(H ".claude/rules/tidy.md"));
	sh("rewrite 's|~/.claude/rules/|~/work/rules/|' " OWN ".aiwg/receipts/kit.json");
	ctl(0, "--user use");
	assert_exists(H "work/rules/tidy.md");
	assert_lacks(read_file(OWN ".aiwg/receipts/kit.json"), "~/work");
}

TEST(the_configuration_folder_moves_the_state_and_opencode)
{
	add_content("../tools/");
	write_file("../tools/package.json", "{\"name\": \"tools\"}");
	sh("XDG_CONFIG_HOME=$HOME/../xdg bundlectl --user add ../tools --provider opencode");
	assert_exists("../xdg/bundlelife/.aiwg/receipts/tools.json");
	assert_contains(read_file("../xdg/opencode/opencode.json"), "/xdg/opencode/rules/*.md");
	assert_absent(H ".config");
	sh("XDG_CONFIG_HOME=$HOME/../xdg bundlectl --user use --check --provider opencode");
	assert_contains(sh_exits(1, "unset HOME; bundlectl --user list").err, "needs HOME");
}

TEST(commands_that_only_look_make_nothing)
{
	static const char *const commands[] = {
		"list",         "status",
		"doctor",       "diff",
		"search saw",   "allow",
		"restore",      "use",
		"activity-log", "config get providers",
		"validate",     "capabilities",
		"remove --all", "new-bundle a --dry-run",
	};

	for (size_t i = 0; i < COUNT(commands); i++) {
		outcome result = run("bundlectl --user %s", commands[i]);

		ck_assert_msg(result.code == run("bundlectl %s", commands[i]).code, "%s: %s",
			      commands[i], result.err);
	}
	ck_assert_str_eq(sh("ls -A ../home"), "");
}

TEST(an_added_folder_is_known_by_its_place_in_the_home_folder)
{
	write_file(H "src/many/skills/saw/SKILL.md", SKILL("saw", "Cut."));
	write_file(H "src/many/skills/axe/SKILL.md", SKILL("axe", "Split."));
	sh("cd ../home/src && bundlectl --user add many");
	assert_contains(read_file(OWN ".aiwg/aiwg.config"), "\"~/src/many\"");
	assert_absent(H ".local");
	ctl(0, "--user disable many/skill/axe");
	assert_absent(H ".claude/skills/axe");
	assert_contains(ctl(0, "--user search saw").out, "saw");
	assert_contains(ctl(0, "--user show skill saw").out, "Cut.");
	sh("mv ../home ../elsewhere && export HOME=$PWD/../elsewhere && bundlectl --user use --check"
	   " && bundlectl --user remove many && ! [ -e ../elsewhere/.claude ]");
}

TEST(a_git_source_is_pinned_and_updated_for_the_user)
{
	write_file("../many/skills/saw/SKILL.md", SKILL("saw", "Cut."));
	sh("cd ../many; git init -q .; git add .; git commit -qm one");
	ctl(0, "--user add file://$HOME/../many");
	write_file("../many/skills/saw/SKILL.md", SKILL("saw", "Rip."));
	sh("git -C ../many commit -qam two");
	ctl(0, "--user use --check");
	assert_contains(read_file(H ".claude/skills/saw/SKILL.md"), "Cut.");
	ctl(0, "--user update");
	assert_contains(read_file(H ".claude/skills/saw/SKILL.md"), "Rip.");
}

TEST(nothing_of_a_clients_own_is_shown_and_its_modes_are_kept)
{
	static const char *const commands[] = {
		"use --dry-run",
		"diff",
		"status",
		"doctor",
		"import mine --dry-run",
		"use",
		"use --force",
		"restore",
		"restore 1 --dry-run",
		"activity-log",
		"remove kit --dry-run",
	};
	const char *theirs =
		requoted("{'account': '" SECRET "', 'mcpServers': {'shed': "
			 "{'command': 'x', 'env': {'KEY': '" SECRET "'}}, 'far': "
			 "{'type': 'http', 'url': 'https://a.example/?key=" SECRET "'}}}");

	needs_modes();
	add_kit();
	ctl(0, "--user config set providers claude,codex,gemini");
	write_file(H ".claude.json", theirs);
	write_file(H ".claude/settings.json",
		   requoted("{'hooks': {'Stop': [{'hooks': [{'type': 'command',"
			    " 'command': 'tell --token " SECRET "'}]}]}}"));
	write_file(H ".codex/config.toml",
		   "[mcp_servers.shed]\ncommand = \"x\"\nenv = { KEY = \"" SECRET "\" }\n");
	sh("cd ../home; chmod 600 .claude.json; chmod 640 .claude/settings.json; chmod 700 .codex");
	assert_contains(run("bundlectl --user diff").out,
			"Private file ~/.claude.json differs in mcpServers.shed\n");
	for (size_t i = 0; i < 2 * COUNT(commands); i++) {
		outcome result = run("bundlectl --user --verbose %s %s", commands[i / 2],
				     i % 2 ? "--json" : "");

		ck_assert_int_lt(result.code, 2);
		assert_lacks(text("%s%s", result.out, result.err), SECRET);
	}
	ck_assert_str_eq(sh("cd " OWN ".aiwg; grep -rl " SECRET " . | sort"),
			 "./.local/backups/1/home/.claude.json\n"
			 "./.local/backups/1/home/.codex/config.toml\n");
	ck_assert_str_eq(mode_of(OWN ".aiwg/.local"), "700\n");
	ck_assert_str_eq(mode_of(OWN ".aiwg/.local/backups/1/home/.claude.json"), "600\n");
	ck_assert_str_eq(mode_of(H ".claude.json"), "600\n");
	ck_assert_str_eq(mode_of(H ".claude/settings.json"), "640\n");
	ck_assert_str_eq(mode_of(H ".gemini/settings.json"), "600\n");
	ctl(0, "--user remove kit");
	assert_file(H ".claude.json", theirs);
}

TEST(a_backup_goes_back_to_its_place_in_the_home_folder_or_outside)
{
	add_kit();
	write_file(H ".codex/agents/mate.toml", "mine = 1\n");
	write_file("../moved/rules/tidy.md", "Mine.\n");
	sh("export CLAUDE_CONFIG_DIR=$HOME/../moved; bundlectl --user use --force --provider "
	   "claude,codex; bundlectl --user restore 1 '~/.codex' ../moved/rules");
	assert_file(H ".codex/agents/mate.toml", "mine = 1\n");
	assert_file("../moved/rules/tidy.md", "Mine.\n");
}

#define BLOCK(name) "# bundlelife:begin " name "\n[mcp_servers." name "]\ncommand = \"x\"\n"
#define END(name) "# bundlelife:end " name "\n"
#define THEIRS "\n[projects.\"/a\"]\ntrust_level = \"trusted\"\n"

/* What Codex makes of the file when it adds a table, removes that again, or removes one of ours. */
static const char *const rewritten[][2] = {
	{ BLOCK("a") END("a") "\n" BLOCK("b") THEIRS END("b"), &THEIRS[1] },
	{ BLOCK("a") END("a") "\n" BLOCK("b") THEIRS, &THEIRS[1] },
	{ BLOCK("a") THEIRS END("b"), &THEIRS[1] },
};

TEST_EACH(codex_may_write_its_own_tables_between_our_markers, COUNT(rewritten))
{
	add_kit();
	write_file(KIT ".mcp.json",
		   requoted("{'mcpServers': {'a': {'command': 'x'}, 'b': {'command': 'x'}}}"));
	ctl(0, "--user config set providers codex");
	ctl(0, "--user use");
	write_file(H ".codex/config.toml", rewritten[_i][0]);
	ctl(_i == 2, "--user use --check");
	ctl(0, "--user use");
	ctl(0, "--user remove kit");
	assert_file(H ".codex/config.toml", rewritten[_i][1]);
}

/* CODEX_HOME may name a project's .codex. */
TEST_EACH(codex_may_do_so_in_a_project_too, COUNT(rewritten))
{
	ctl(0, "new-bundle kit");
	write_file(".aiwg/extensions/kit/.mcp.json",
		   requoted("{'mcpServers': {'a': {'command': 'x'}, 'b': {'command': 'x'}}}"));
	ctl(0, "use --provider codex");
	write_file(".codex/config.toml", rewritten[_i][0]);
	ctl(0, "use --provider codex");
	ctl(0, "remove kit");
	assert_file(".codex/config.toml", rewritten[_i][1]);
}

TEST(links_of_a_dotfile_set_up_are_followed_and_stay)
{
	needs_links();
	write_file(H "dotfiles/claude.json", STATE);
	write_file(H "dotfiles/rules.md", "My own words.\n");
	sh("cd ../home; mkdir -p dotfiles/bundlelife dotfiles/skills ../disk/claude .config .codex "
	   ".agents .gemini; git init -q dotfiles; ln -s ../dotfiles/bundlelife .config/bundlelife;"
	   "ln -s ../disk/claude .claude; ln -s dotfiles/claude.json .claude.json;"
	   "ln -s $HOME/dotfiles/skills .claude/skills; ln -s ../dotfiles/skills .agents/skills;"
	   "ln -s ../dotfiles/rules.md .codex/AGENTS.md; ln -s ../dotfiles/rules.md .gemini/GEMINI.md");
	add_kit();

	const char *before = snapshot("../home", "dotfiles/bundlelife");

	ctl(0, "--user use --provider claude,codex,gemini");
	assert_all_exist("dotfiles/skills/saw/SKILL.md ../disk/claude/agents/mate.md"
			 " dotfiles/bundlelife/.aiwg/receipts/kit.json");
	assert_contains(read_file(H "dotfiles/claude.json"), "open-shed");
	ck_assert_str_eq(sh("grep -c 'Tidy up' " H "dotfiles/rules.md"), "1\n");
	ctl(0, "--user use --check");
	assert_contains(ctl(1, "--user promote kit --to corpus ../disk/claude/agents").err,
			"where bundles are deployed to");
	ctl(0, "--user remove kit");
	ck_assert_str_eq(snapshot("../home", "dotfiles/bundlelife"), before);
	ck_assert_str_eq(sh("ls -A ../disk/claude"), "skills\n");
}

TEST(import_takes_files_that_are_linked_one_by_one)
{
	needs_links();
	write_file(H "dotfiles/claude/agents/mate.md", SKILL("mate", "Help."));
	write_file(H "dotfiles/AGENTS.md", "By hand.\n");
	sh("cd; mkdir -p .claude/agents .claude/rules; ln -s ~/dotfiles/claude/agents/mate.md .claude/agents; ln -s ~/dotfiles/AGENTS.md .claude/rules/all.md");
	assert_contains(ctl(0, "--user import kit").err,
			"all.md: note: not imported: it is a link");
	assert_file(KIT "agents/mate.md", SKILL("mate", "Help."));
	ctl(0, "--user use --check");
}

TEST(a_plugin_is_built_of_a_users_bundle_as_of_any_other)
{
	needs_modes();
	add_kit();
	ctl(0, "--user plugin build kit --out dist");
	assert_exists("dist/skills/saw/SKILL.md");
	ck_assert_str_eq(mode_of("dist"), "755\n");
}

TEST(rules_past_codexs_limit_are_named_from_the_home_folder)
{
	add_kit();
	sh("awk 'BEGIN { for (i = 0; i < 4000; i++) print \"A long rule.\" }' >" KIT
	   "rules/long.md");
	ctl(0, "--user use --provider codex,generic");
	assert_contains(read_file(H ".codex/AGENTS.md"), "- `~/.agents/rules/long.md`");
	assert_exists(H ".agents/rules/long.md");
}

TEST(another_clients_hook_is_imported_from_its_place)
{
	const char *theirs = requoted(
		"{'org': 'mine', 'hooks': {'Stop': [{'hooks': [{'type': 'command', 'command': 'echo done'}]}]}}");

	write_file(H ".config/devin/config.json", theirs);
	ctl(0, "--user import kit");
	ctl(0, "--user use --provider codex");
	assert_contains(read_file(H ".codex/hooks.json"), "echo done");
	ctl(0, "--user remove kit");
	assert_file(H ".config/devin/config.json", theirs);
}

static const char *const homes[] = { "home", "it's a $home" };

TEST_EACH(a_tree_serves_hooks_servers_and_texts_from_any_folder, COUNT(homes))
{
	const char *home = text("%s/../%s", getenv("HOME"), homes[_i]);

	ck_assert(setenv("HOME", home, 1) == 0);
	write_file("../tools/.claude-plugin/plugin.json", "{\"name\": \"tools\"}");
	write_file("../tools/bin/mark", "echo \"$1\" >>\"$CLAUDE_PLUGIN_DATA/log\"\n");
	write_file("../tools/skills/saw/SKILL.md",
		   SKILL("saw", "cat \"${CLAUDE_PLUGIN_ROOT}/bin/mark\""));
	write_file("../tools/hooks/hooks.json",
		   requoted("{'hooks': {'Stop': [{'hooks': [{'type': 'command',"
			    " 'command': 'sh ${CLAUDE_PLUGIN_ROOT}/bin/mark hook'}]}]}}"));
	write_file("../tools/.mcp.json",
		   requoted("{'shed': {'command': 'sh', 'args':"
			    " ['${CLAUDE_PLUGIN_ROOT}/bin/mark', 'server']}}"));
	sh("mkdir -p \"$HOME\"; bundlectl --user add ../tools");
	write_file("hook", json_at(read_file(text("%s/.claude/settings.json", home)),
				   "hooks.Stop.0.hooks.0.command"));
	write_file("server",
		   json_at(read_file(text("%s/.claude.json", home)), "mcpServers.shed.args.1"));
	sh("rm -r ../tools; CLAUDE_PROJECT_DIR=$PWD sh hook; sh server");
	assert_file(text("%s/.agents/data/tools/log", home), "hook\nserver\n");
	assert_contains(sh("tail -n 1 ~/.claude/skills/saw/SKILL.md | sh"),
			"CLAUDE_PLUGIN_DATA/log");
}

TEST(import_adopts_what_the_tools_have_and_save_carries_an_edit_back)
{
	write_file(H ".claude/skills/saw/SKILL.md", SKILL("saw", "Cut."));
	write_file(H ".claude/CLAUDE.md", "By hand.\n");
	write_file(H ".copilot/instructions/tidy.instructions.md",
		   "---\napplyTo: '**'\n---\nTidy.\n");
	write_file(H ".claude.json",
		   requoted("{'account': '" SECRET "', 'mcpServers': {'shed': {'command': 'open'},"
			    " 'safe': {'command': 'x', 'env': {'KEY': '" SECRET "'}}}}"));
	write_file(H "work/.claude/skills/other/SKILL.md", SKILL("other", "Not mine."));
	sh("cd ../home; git init -q .; echo '*' >.gitignore");

	const char *before = snapshot("../home", ".config");
	outcome imported = ctl(0, "--user import kit");

	ck_assert_str_eq(snapshot("../home", ".config"), before);
	assert_contains(imported.err, "~/.claude/CLAUDE.md: note: not imported");
	assert_contains(imported.err, "mcpServers.safe: not imported");
	assert_contains(imported.out, "bundlectl --user use");
	ck_assert_str_eq(sh("cd " KIT "; find . -type f | sort; ! grep -r " SECRET " ../.."),
			 "./.mcp.json\n./README.md\n./manifest.json\n"
			 "./native/copilot/rules/tidy.instructions.md\n./skills/saw/SKILL.md\n");
	ctl(0, "--user use --provider claude,copilot,gemini");
	assert_contains(read_file(H ".gemini/GEMINI.md"), "Tidy.");
	sh("cd ../home; echo Sharp. >>.agents/skills/saw/SKILL.md; echo More. >>.claude/rules/tidy.md;"
	   "sed 's/\"open\"/\"shut\"/' .gemini/settings.json >new; mv new .gemini/settings.json");
	assert_contains(ctl(0, "--user status ~/.agents/skills/saw/SKILL.md").out,
			"kit/skills/saw");
	ctl(0, "--user save ~/.agents/skills/saw ~/.gemini/settings.json ~/.claude/rules");
	assert_contains(read_file(H ".claude/skills/saw/SKILL.md"), "Sharp.");
	assert_contains(read_file(H ".gemini/GEMINI.md"), "More.");
	assert_contains(read_file(H ".claude.json"), "shut");
	sh("cd; sed 's/\"shut\"/&, \"env\": {\"KEY\": \"" SECRET
	   "\"}/' .claude.json >new; mv new .claude.json");
	assert_contains(ctl(1, "--user save ~/.claude.json").err, "a literal value for KEY");
	assert_lacks(read_file(KIT ".mcp.json"), SECRET);
	ctl(0, "--user remove kit");
	assert_exists(H ".claude/skills/saw/SKILL.md");
	assert_absent(H ".gemini");
}

TEST(the_home_folder_is_neither_a_new_project_nor_a_source)
{
	write_file(H ".aiwg/config.yaml", "");
	write_file(H ".claude/skills/saw/SKILL.md", SKILL("saw", "Cut."));

	const char *before = snapshot("../home", NULL);

	assert_contains(sh_exits(1, "cd; bundlectl new-bundle kit").err, "add --user");
	assert_contains(sh_exits(1, "cd; bundlectl import kit").err, "add --user");
	assert_contains(sh_exits(0, "cd; bundlectl status").err, "add --user");
	assert_contains(ctl(1, "--user add ~").err, "never read as a source");
	assert_contains(ctl(1, "--user add ~ --json").out, "bundlectl --user import");
	ck_assert_str_eq(snapshot("../home", NULL), before);
	sh("cd; bundlectl -C . new-bundle kit; bundlectl -C . use; bundlectl use --check");
	ctl(0, "--user new-bundle mine");
	assert_contains(sh_exits(1, "cd " OWN ".aiwg; bundlectl use").err, "add --user");
}

TEST(doctor_says_what_the_user_scope_hides_or_doubles)
{
	add_bundle("kit", NULL);
	add_content(".aiwg/extensions/kit/");
	ctl(0, "use --provider claude,codex,gemini");
	assert_lacks(ctl(0, "doctor --json").out, "-user");
	add_kit();
	ctl(0, "--user use --provider claude,codex,gemini");

	const char *said = ctl(0, "doctor --verbose").out;

	assert_contains(said, "~/.claude/skills/saw/SKILL.md has the skill saw too, and claude "
			      "loads yours in its place");
	assert_contains(
		said, "~/.agents/skills/saw/SKILL.md has the skill saw too, and codex loads both");
	assert_contains(said, "~/.claude/rules/tidy.md has the rule tidy too");
	assert_contains(said, "~/.gemini/GEMINI.md has the rules of kit too");
	assert_contains(said, "~/.codex/config.toml has the server shed too, and codex merges");
	assert_contains(said, "~/.claude/settings.json has the hook");
	assert_lacks(said, "mate");
	assert_lacks(said, "saw too, and gemini");
	write_file(H ".codex/config.toml", "not TOML");
	assert_lacks(ctl(0, "doctor").out, "config.toml");
}

TEST(a_host_gets_the_user_scope_by_a_flag)
{
	const bndl_context_options options = { sizeof(options), .environment = read_environment,
					       .flags = BNDL_CONTEXT_USER };
	bndl_context *context;
	bndl_plan *plan;

	add_kit();
	ck_assert_int_eq(bndl_context_new(&context, &options), BNDL_OK);
	ck_assert_int_eq(bndl_plan_use(&plan, context, NULL), BNDL_OK);
	ck_assert_str_eq(bndl_step_path(bndl_plan_step(plan, 0)), "~/.claude.json");
	write_file(H ".claude.json", STATE);
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_STALE);
	assert_file(H ".claude.json", STATE);
	bndl_plan_free(plan);
	bndl_context_free(context);
}
