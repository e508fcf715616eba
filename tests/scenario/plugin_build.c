#include "support/harness.h"

#include <string.h>

#define MANIFEST ".claude-plugin/plugin.json"
#define MARKETPLACE ".claude-plugin/marketplace.json"
#define RECEIPT ".claude-plugin/bundlelife.json"
#define HOOKS "hooks/hooks.json"
#define SHOW_SKILL "skills/tide-show/SKILL.md"

#define IDENTITY "\"name\": \"@sea/Tide_Tools\", \"description\": \"Tides.\", \"author\": \"Ann\""

static void write_package(const char *members)
{
	write_file("p/package.json", text("{%s}", members));
}

static void write_policy(const char *timeout)
{
	write_file(
		"p/hooks/policy.json",
		text("{\"files\": [\"runtime/\"], \"hooks\": ["
		     "{\"id\": \"guard\", \"event\": \"PreToolUse\", \"matcher\": \"Write\", "
		     "\"run\": [\"sh\", \"./hooks/it's.sh\", \"a $b\"], \"timeout\": %s},"
		     "{\"id\": \"last\", \"event\": \"Stop\", \"run\": [\"./hooks/run.sh\"]},"
		     "{\"id\": \"second\", \"event\": \"PreToolUse\", \"matcher\": \"Write\", "
		     "\"run\": [\"./hooks/run.sh\"]},"
		     "{\"id\": \"other\", \"event\": \"PreToolUse\", \"run\": [\"./hooks/run.sh\"]},"
		     "{\"id\": \"shy\", \"event\": \"Stop\", \"run\": [\"./hooks/run.sh\", \"shy\"], "
		     "\"optIn\": true},"
		     "{\"id\": \"copy\", \"event\": \"Setup\", \"run\": [\"./hooks/run.sh\"], "
		     "\"only\": \"copy\"},"
		     "{\"id\": \"plug\", \"event\": \"SessionEnd\", \"run\": [\"./hooks/run.sh\"], "
		     "\"only\": \"plugin\"}]}",
		     timeout));
}

static void add_package(void)
{
	write_package(IDENTITY ", \"version\": \"1.0.0\"");
	write_file("p/commands/tide/show.md",
		   "---\nname: tide:show\ndescription: \"Show \\\"the\\\" tide\"\n"
		   "argument-hint: [port]\nallowed-tools: Read, Grep\neffort: max\n"
		   "disable-model-invocation: true\nrequires: [log]\n---\n"
		   "Run /tide:log, not xtide:log, tide:logs or tide:none. a:tide:show");
	write_file("p/commands/tide/log.md",
		   "---\ndescription: Log it\nargument-hint: \"\"\n---\nLog.\n");
	write_file("p/agents/pilot.md", "---\nname: pilot\ndescription: Steers.\n---\nSteer.\n");
	write_file("p/hooks/it's.sh", "cat \"${0%/*}/../runtime/words\"; echo \"$1\"\n");
	write_file("p/hooks/run.sh", "#!/bin/sh\n");
	write_file("p/runtime/words", "from the runtime\n");
	sh("chmod +x p/hooks/run.sh");
	write_policy("5");
}

static void add_built_package(void)
{
	add_package();
	ctl(0, "plugin build p");
	ctl(0, "plugin build p --check");
}

/* Runs --check, which must fail without writing, and returns all that it says. */
static const char *drift(void)
{
	const char *before = snapshot(".", NULL);
	outcome checked = ctl(1, "plugin build p --check");

	ck_assert_str_eq(snapshot(".", NULL), before);
	return text("%s%s", checked.out, checked.err);
}

TEST(identity_is_derived)
{
	add_package();
	write_package(
		"\"name\": \"x\", \"bin\": {\"Tide.CLI\": \"a\", \"b\": \"b\"}, "
		"\"version\": \"2.0.0\", \"description\": \"Tides.\", \"keywords\": [\"sea\"], "
		"\"author\": {\"name\": \"Ann\", \"email\": \"a@example.com\", "
		"\"url\": \"https://example.com\"}, \"license\": {\"type\": \"MIT\"}, "
		"\"repository\": {\"url\": \"git@github.com:o/r.git\"}, \"homepage\": \"no\", "
		"\"bundlelife\": {\"displayName\": \"Tides\"}");
	ctl(0, "plugin build p --marketplace");
	ck_assert_str_eq(
		json_at(text("[%s]", read_file("p/" MANIFEST)), "0"),
		"{\"name\":\"tide-cli\",\"displayName\":\"Tides\",\"version\":\"2.0.0\","
		"\"description\":\"Tides.\",\"author\":{\"name\":\"Ann\",\"email\":\"a@example.com\","
		"\"url\":\"https://example.com\"},\"homepage\":\"https://github.com/o/r\","
		"\"repository\":\"https://github.com/o/r\",\"license\":\"MIT\",\"keywords\":[\"sea\"],"
		"\"commands\":\"./commands/tide/\",\"skills\":\"./skills/\"}");
	ck_assert_str_eq(json_at(read_file("p/" MARKETPLACE), "plugins.0.name"), "tide-cli");
	ck_assert_str_eq(ctl(0, "plugin validate --strict p").err, "");
}

TEST(a_command_becomes_a_skill)
{
	add_built_package();
	assert_lacks(read_file("p/skills/tide-log/SKILL.md"), "argument-hint");
	assert_file("p/" SHOW_SKILL,
		    "---\nname: tide-show\ndescription: 'Show \"the\" tide'\n"
		    "argument-hint: \"[port]\"\nallowed-tools: \"Read, Grep\"\neffort: high\n"
		    "disable-model-invocation: true\n---\n\n"
		    "Run /tide-log, not xtide:log, tide:logs or tide:none. a:tide-show");
}

TEST(a_command_gives_way_or_goes_without)
{
	add_package();
	write_file("p/skills/tide-log/SKILL.md", "---\nname: tide-log\ndescription: Mine.\n---\n");
	write_file("p/commands/flat.md", text("---\ndescription: x%01100d\n---\n", 0));
	write_file(text("p/commands/tide/%064d.md", 0), "Long.\n");

	const char *said = ctl(0, "plugin build p --out o").err;

	assert_contains(said, "its name is taken (tide/log)");
	assert_contains(said, "its name would not load");
	assert_contains(said, "description is shortened (flat)");
	assert_contains(read_file("o/skills/tide-log/SKILL.md"), "Mine.");
	assert_exists("o/skills/tide-tools-flat/SKILL.md");
	ck_assert_str_eq(json_at(read_file("o/" MANIFEST), "commands"), "(absent)");
	ctl(0, "plugin validate --strict o");
	assert_contains(ctl(0, "plugin build p").err, "0.md:1: warning: the command has no front");
}

TEST(command_skills_can_be_turned_off)
{
	add_built_package();
	write_file("p/skills/tide-show/notes.txt", "mine\n");
	write_package(IDENTITY ", \"version\": \"2\", \"bundlelife\": {\"commandSkills\": false}");
	ctl(0, "plugin build p");
	assert_absent("p/" SHOW_SKILL);
	assert_absent("p/skills/tide-log");
	assert_file("p/skills/tide-show/notes.txt", "mine\n");
	ck_assert_str_eq(json_at(read_file("p/" MANIFEST), "skills"), "(absent)");
}

TEST(a_second_build_and_a_dry_run_write_nothing)
{
	add_package();

	const char *before = snapshot(".", NULL);

	assert_contains(ctl(0, "plugin build p --dry-run --out o").out, SHOW_SKILL);
	ck_assert_str_eq(snapshot(".", NULL), before);
	ctl(0, "plugin build p --marketplace");
	before = snapshot(".", NULL);
	ck_assert_str_eq(json_at(ctl(0, "-C p plugin build . --json").out, "hasChanges"), "false");
	ck_assert_str_eq(snapshot(".", NULL), before);
	assert_absent(".aiwg");
	sh("rm p/" MARKETPLACE);
	ctl(0, "plugin build p");
	assert_absent("p/" MARKETPLACE);
}

TEST(a_bumped_version_is_drift)
{
	add_built_package();
	write_package(IDENTITY ", \"version\": \"1.0.0\", \"scripts\": {}");
	ctl(0, "plugin build p --check");
	write_package(IDENTITY ", \"version\": \"1.1.0\"");
	assert_contains(drift(), "version: changes from 1.0.0 to 1.1.0");
	assert_lacks(ctl(0, "plugin build p").err, "warning");
	ctl(0, "plugin build p --check");
}

TEST(a_changed_hook_is_drift)
{
	add_built_package();
	write_policy("6");

	const char *said = drift();

	assert_contains(said, "the hook guard is not");
	assert_lacks(said, "the hook second");
}

TEST(an_opt_in_hook_in_the_plugin_is_drift)
{
	add_built_package();
	sh("sed 's|run.sh\\\\\"\"|run.sh\\\\\" shy\"|' p/" HOOKS " >x && mv x p/" HOOKS);
	assert_contains(drift(), "the opt-in hook shy is wired here");
	assert_contains(ctl(1, "plugin build p").err, "hint: it is generated");
	ctl(0, "plugin build p --force");
	assert_lacks(read_file("p/" HOOKS), "shy");
}

TEST(stale_missing_and_orphaned_skills_are_drift)
{
	add_built_package();
	write_file("p/commands/tide/log.md", "---\ndescription: Log it\n---\nLog more.\n");
	assert_contains(drift(), "skills/tide-log/SKILL.md");
	assert_contains(ctl(0, "plugin build p").err,
			"content changes, but the version stays 1.0.0");
	sh("rm -r p/skills/tide-show");
	assert_contains(drift(), SHOW_SKILL);
	assert_lacks(ctl(0, "plugin build p").err, "version stays");
	sh("rm p/commands/tide/show.md");
	assert_contains(drift(), SHOW_SKILL);
	ctl(0, "plugin build p");
	assert_absent("p/skills/tide-show");
}

TEST(a_changed_script_or_name_warns)
{
	add_built_package();
	assert_lacks(ctl(0, "plugin build p --marketplace").err, "warning");
	write_file("p/runtime/words", "other\n");
	assert_contains(ctl(0, "plugin build p").err, "version stays");
	write_package(IDENTITY ", \"version\": \"2\", \"bundlelife\": {\"name\": \"ebb\"}");
	assert_contains(ctl(0, "plugin build p").err,
			"changes from tide-tools to ebb, which renames");
	ck_assert_str_eq(json_at(read_file("p/" RECEIPT), "id"), "ebb");
	ctl(0, "plugin build p --check");
}

TEST(a_hand_kept_file_is_never_lost)
{
	add_package();
	write_file("p/" MANIFEST, "{ mine\n");
	assert_contains(ctl(1, "plugin build p").err, "p/" MANIFEST ": error: is yours");
	assert_absent("p/skills");
	ctl(0, "plugin build p --force");
	assert_contains(sh("grep -r mine p/.claude-plugin"), "backups");
}

#define LOG_SKILL "skills/tide-log/SKILL.md"
#define STALE_SKILL "---\nname: tide-show\ndescription: Old.\n---\n"

/* A package whose skills another generator has made: one as we would, and one otherwise. */
static void add_package_with_committed_skills(void)
{
	add_built_package();
	sh("rm -r p/.claude-plugin p/" HOOKS);
	write_file("p/" SHOW_SKILL, STALE_SKILL);
}

TEST(a_committed_skill_that_equals_our_output_is_ours)
{
	add_package_with_committed_skills();

	const char *said = ctl(0, "plugin build p").err;

	assert_contains(said, "p/" SHOW_SKILL ": warning: differs from the skill that "
			      "commands/tide/show.md would become");
	assert_lacks(said, "effort is lowered");
	assert_file("p/" SHOW_SKILL, STALE_SKILL);
	ctl(0, "plugin build p --check");
	write_file("p/commands/tide/log.md", "---\ndescription: Log it\n---\nLog more.\n");
	assert_contains(drift(), LOG_SKILL);
	ctl(0, "plugin build p");
	assert_contains(read_file("p/" LOG_SKILL), "Log more.");
	sh("rm p/commands/tide/log.md");
	ctl(0, "plugin build p");
	assert_absent("p/skills/tide-log");
}

TEST(force_takes_over_the_other_committed_skills)
{
	add_package_with_committed_skills();
	write_file("p/skills/own/SKILL.md", "---\nname: own\ndescription: Mine.\n---\n");
	write_file("p/commands/tide/rich.md", "---\ndescription: d\n---\n");
	write_file("p/skills/tide-rich/SKILL.md",
		   "---\nname: tide-rich\ndescription: Mine.\n---\n");
	write_file("p/skills/tide-rich/notes.md", "Notes.\n");
	assert_lacks(ctl(0, "plugin build p --force").err, "hand-written");
	assert_contains(read_file("p/" SHOW_SKILL), "Run /tide-log");
	assert_file("p/.claude-plugin/.local/backups/1/" SHOW_SKILL, STALE_SKILL);
	assert_contains(read_file("p/skills/own/SKILL.md"), "Mine.");
	assert_contains(read_file("p/skills/tide-rich/SKILL.md"), "Mine.");
	ctl(0, "plugin build p --check");
	sh("rm p/commands/tide/show.md");
	ctl(0, "plugin build p");
	assert_absent("p/skills/tide-show");
}

static const char *marketplace_at(const char *version)
{
	return requoted(
		text("\xef\xbb\xbf{'name': 'm', 'owner': {'name': 'o'}, 'plugins': [\r\n"
		     "\t{'name': 'a', 'description': 'Needs tide-tools', 'version': '1.0.0',"
		     " 'source': './a'},\r\n"
		     "\t{'version':  '%s', 'name': 'tide-tools', 'source': './'}]}",
		     version));
}

TEST(a_bump_reaches_our_entry_in_an_existing_marketplace)
{
	add_package();
	write_file("p/" MARKETPLACE, marketplace_at("1.0.0"));
	ctl(0, "plugin build p");
	ctl(0, "plugin build p --marketplace --check");
	write_package(IDENTITY ", \"version\": \"1.10.0\"");
	assert_contains(drift(), "plugins.1.version: changes from 1.0.0 to 1.10.0");
	ctl(0, "plugin build p");
	assert_file("p/" MARKETPLACE, marketplace_at("1.10.0"));
	ctl(0, "plugin build p --check");
	write_file("p/" MARKETPLACE, marketplace_at("0.9"));
	assert_contains(drift(), MARKETPLACE);
	write_file("p/" LOG_SKILL, "Edited.\n");
	write_file("p/commands/tide/log.md", "Edited too.\n");
	ctl(1, "plugin build p");
	assert_file("p/" MARKETPLACE, marketplace_at("0.9"));
}

TEST(an_existing_marketplace_gains_our_entry_when_asked)
{
	const char *theirs = requoted("{'name': 'm', 'plugins': [{'name': 'a', 'source': './a', "
				      "'description': 'Needs tide-tools'}]}\n");

	add_package();
	write_file("p/" MARKETPLACE, theirs);
	ctl(0, "plugin build p");
	assert_file("p/" MARKETPLACE, theirs);
	ctl(0, "plugin build p --marketplace");
	ck_assert_str_eq(json_at(read_file("p/" MARKETPLACE), "plugins.0.name"), "a");
	ck_assert_str_eq(json_at(read_file("p/" MARKETPLACE), "plugins.1"),
			 requoted("{'name':'tide-tools','description':'Tides.','source':'./'}"));
	ctl(0, "plugin build p --marketplace --check");
	write_file("p/" MARKETPLACE,
		   requoted("{'plugins': [{'name': 'tide-tools', 'source': {}}]}"));
	assert_contains(ctl(0, "plugin build p --marketplace").err, "with another source");
	ck_assert_int_eq(json_count(read_file("p/" MARKETPLACE), "plugins"), 1);
}

TEST(keys_that_are_not_derived_stay_in_an_existing_manifest)
{
	const char *start = requoted("{\n\t'displayName': 'Tide',\n\t'icon':  'a.png',\n\t");

	add_package();
	write_file("p/" MANIFEST, text("%s\"description\": \"Old.\"\n}\n", start));
	assert_contains(ctl(1, "plugin build p").err, MANIFEST ": error: description: is yours");
	ctl(0, "plugin build p --force");
	ctl(0, "plugin build p --check");
	write_package(IDENTITY ", \"version\": \"2\", \"license\": \"MIT\"");
	sh("sed 's/Tide\",/Tides\",/' p/" MANIFEST " >x && mv x p/" MANIFEST);
	assert_contains(drift(), "changes from 1.0.0 to 2");
	ctl(0, "plugin build p");
	assert_contains(read_file("p/" MANIFEST), "\"Tides\",\n\t\"icon\":  \"a.png\",\n");
	ck_assert_str_eq(json_at(read_file("p/" MANIFEST), "license"), "MIT");
	write_package(IDENTITY ", \"version\": \"3\"");
	ctl(0, "plugin build p");
	ck_assert_str_eq(json_at(read_file("p/" MANIFEST), "license"), "(absent)");
	ctl(0, "plugin build p --out o");
	ck_assert_str_eq(json_at(read_file("o/" MANIFEST), "icon"), "a.png");
	ck_assert_str_eq(json_at(read_file("o/" MANIFEST), "version"), "3");
	ctl(0, "plugin validate --strict o");
	sh("rm p/" MANIFEST);
	ctl(0, "plugin build p");
	ck_assert_str_eq(json_at(read_file("p/" MANIFEST), "version"), "3");
	ctl(0, "plugin build p --check");
}

TEST(a_plugin_with_a_bare_package_file_is_adopted_in_place)
{
	write_package(IDENTITY ", \"version\": \"2\"");
	write_file("p/commands/go.md", "---\ndescription: Go\n---\nGo.\n");
	write_file("p/" MANIFEST, "{\"name\": \"tide-tools\", \"version\": \"1\"}");
	ctl(0, "plugin build p --force");
	ck_assert_str_eq(json_at(read_file("p/" MANIFEST), "version"), "2");
	ctl(0, "plugin build p --check");
}

TEST(a_key_added_to_a_generated_manifest_survives_a_bump)
{
	add_built_package();
	sh("sed '1s/{/{\"icon\": \"a.png\",/' p/" MANIFEST " >x && mv x p/" MANIFEST);
	write_package(IDENTITY ", \"version\": \"2\"");
	ctl(0, "plugin build p");
	ck_assert_str_eq(json_at(read_file("p/" MANIFEST), "icon"), "a.png");
	ck_assert_str_eq(json_at(read_file("p/" MANIFEST), "version"), "2");
	sh("sed 's/\"2\"/\"9\"/' p/" MANIFEST " >x && mv x p/" MANIFEST);
	assert_contains(drift(), "version: edited here");
}

static void add_two_sources(void)
{
	add_package();
	add_bundle("knots", "\"author\": \"Bo\"");
	add_to_bundle("knots", "commands/tie.md", "Tie.\n");
}

TEST(several_sources_share_one_marketplace)
{
	add_two_sources();
	ctl(0, "plugin build knots p --out dist");
	ck_assert_str_eq(ctl(0, "plugin validate --strict dist").err, "");
	ck_assert_str_eq(json_at(read_file("dist/" MARKETPLACE), "name"), "dist");
	ck_assert_str_eq(json_at(read_file("dist/" MARKETPLACE), "plugins.1.source"),
			 "./plugins/tide-tools");
	assert_file("dist/plugins/tide-tools/runtime/words", "from the runtime\n");
	sh("mv dist moved");
	ctl(0, "plugin build knots p --out moved --check");
	add_to_bundle("knots", "commands/tie.md", "Tie well.\n");
	ctl(1, "plugin build knots p --out moved --check");

	const char *said = ctl(0, "plugin build knots p --out moved").err;

	assert_contains(said, "knots/manifest.json: warning: the plugin's content changes");
	assert_lacks(said, "package.json: warning");
	add_bundle("ropes", NULL);
	ctl(0, "plugin build knots ropes --out moved");
	ck_assert_str_eq(sh("ls moved/plugins"), "knots\nropes\n");
	assert_lacks(read_file("moved/" MARKETPLACE), "tide-tools");
}

TEST(one_bad_source_of_several_writes_nothing)
{
	add_two_sources();
	add_bundle("tide-tools", NULL);
	assert_contains(ctl(2, "plugin build knots p").err, "--out");
	assert_contains(ctl(1, "plugin build knots nots --out o").err, "\"nots\" is neither");
	assert_contains(ctl(1, "plugin build tide-tools p --out o").err,
			"would be called tide-tools");
	assert_contains(ctl(1, "plugin build knots p --out p").err, "among its own sources");
	write_package(IDENTITY);
	assert_contains(ctl(1, "plugin build knots p --out o").err, "needs a version");
	assert_absent("o");
	assert_absent("p/plugins");
}

TEST(a_host_names_the_marketplace)
{
	const char *const more[] = { "p" };
	bndl_plugin_build_options options = {
		sizeof(options), "knots",           "o",
		.sources = more, .source_count = 1, .marketplace_name = "Our Team"
	};
	bndl_plan *plan;

	add_two_sources();
	ck_assert_int_eq(bndl_plan_plugin_build(&plan, test_context(), &options), BNDL_MISUSE);
	bndl_plan_free(plan);
	options.marketplace_name = "team";
	ck_assert_int_eq(bndl_plan_plugin_build(&plan, test_context(), &options), BNDL_OK);
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_OK);
	bndl_plan_free(plan);
	ck_assert_str_eq(json_at(read_file("o/" MARKETPLACE), "name"), "team");
	ctl(0, "plugin build knots p --out o --check");
}

/* A package for an installer that copies its folder kit to ~/.claude, with hooks and no policy. */
static void add_installed_package(void)
{
	write_package(IDENTITY
		      ", \"version\": \"1\", \"files\": [\"commands\", \"kit\", \"hooks\"]");
	write_file("p/commands/go.md",
		   "---\ndescription: Go\n---\n@~/.claude/kit/flows/go.md\n"
		   "[The flow](../kit/flows/go.md), and ~/.claude/other/x.md\n");
	write_file("p/kit/flows/go.md",
		   "@~/.claude/kit/notes.md\nsh \"$HOME/.claude/kit/tool.sh\"\n");
	write_file("p/kit/notes.md", "Notes.\n");
	write_file("p/kit/tool.sh", "echo tool ran\n");
	write_file("p/private.txt", "Not listed.\n");
	write_file("p/" HOOKS,
		   requoted("{'hooks': {'PreToolUse': [{'hooks': [{'type': 'command', "
			    "'command': 'sh ~/.claude/kit/tool.sh', 'async': true}]}], "
			    "'Stop': [{'hooks': [{'type': 'prompt', 'prompt': 'Done?'}]}]}}"));
}

TEST(a_built_plugin_has_the_tree_and_references_that_lead_there)
{
	add_installed_package();
	write_file("p/.mcp.json",
		   requoted("{'s': {'command': 'sh', 'args': ['~/.claude/kit/tool.sh']}}"));
	ctl(0, "plugin build p --out 'my plugin'");
	ck_assert_str_eq(ctl(0, "plugin validate --strict 'my plugin'").err, "");
	assert_contains(read_file("my plugin/commands/go.md"),
			"@\"${CLAUDE_PLUGIN_ROOT}/kit/flows/go.md\"\n"
			"[The flow](../kit/flows/go.md), and ~/.claude/other/x.md\n");
	assert_contains(
		read_file("my plugin/skills/tide-tools-go/SKILL.md"),
		"@\"${CLAUDE_PLUGIN_ROOT}/kit/flows/go.md\"\n[The flow](../../kit/flows/go.md)");
	assert_file(
		"my plugin/kit/flows/go.md",
		"@../../kit/notes.md\nsh \"${CLAUDE_PLUGIN_ROOT:-$HOME/.claude}/kit/tool.sh\"\n");
	assert_absent("my plugin/private.txt");
	ck_assert_str_eq(json_at(read_file("my plugin/.mcp.json"), "mcpServers.s.args.0"),
			 "${CLAUDE_PLUGIN_ROOT}/kit/tool.sh");

	const char *hooks = read_file("my plugin/" HOOKS);

	ck_assert_str_eq(json_at(hooks, "hooks.PreToolUse.0.hooks.0.async"), "true");
	ck_assert_str_eq(json_at(hooks, "hooks.Stop.0.hooks.0.prompt"), "Done?");
	write_file("../hook", json_at(hooks, "hooks.PreToolUse.0.hooks.0.command"));
	ck_assert_str_eq(sh("CLAUDE_PLUGIN_ROOT=\"$PWD/my plugin\" sh ../hook"), "tool ran\n");
	ctl(0, "use 'my plugin'");
	assert_contains(read_file(".claude/settings.json"), "Done?");
}

TEST(hooks_that_a_package_wrote_stay_its_own)
{
	add_installed_package();

	const char *hooks = read_file("p/" HOOKS);

	assert_lacks(ctl(0, "plugin build p").err, "warning");
	assert_file("p/" HOOKS, hooks);
	assert_contains(read_file("p/skills/tide-tools-go/SKILL.md"), "@~/.claude/kit/flows/go.md");
	ctl(0, "plugin build p --check");
	ctl(0, "plugin build p --out o");
	assert_contains(read_file("o/" HOOKS), "Done?");
	write_file("p/" HOOKS, "{\"hooks\": {}}\n");
	drift();
	write_file("p/" HOOKS, "{\n");
	assert_contains(ctl(1, "plugin build p --out o").err, HOOKS ":2:1: error");
}

TEST(a_build_inside_a_package_is_no_part_of_its_tree)
{
	add_installed_package();
	write_package(IDENTITY ", \"version\": \"1\"");
	ctl(0, "plugin build p --out p/dist/plugin");
	ctl(0, "plugin build p --out p/dist/plugin --check");
	assert_absent("p/dist/plugin/dist");
}

TEST(a_plugin_or_a_skill_is_a_source_too)
{
	write_file("q/" MANIFEST,
		   requoted("{'name': 'quay', 'version': '1', 'description': 'd', "
			    "'author': {'name': 'A'}, 'commands': './lib/cmds', 'icon': 'i'}"));
	write_file("q/lib/cmds/moor.md",
		   "---\ndescription: Moor\n---\nSee [it](../../notes.md).\n");
	write_file("q/commands/unused.md", "Never loaded.\n");
	write_file("q/notes.md", "Notes.\n");
	write_file("q/CLAUDE.md", "For its authors.\n");
	write_file("r/commands/row.md", "Row.\n");
	write_file("r/bin/oar", "#!/bin/sh\n");
	write_file("knot/SKILL.md", "---\nname: knot\ndescription: Ties.\n---\n");
	assert_contains(ctl(2, "plugin build q").err, "--out");

	const char *said = ctl(0, "plugin build q r knot --out o").err;

	assert_contains(said, "q/CLAUDE.md: note: left out");
	assert_contains(said, "warning: version: without a version");
	ck_assert_str_eq(ctl(0, "plugin validate --strict o/plugins/quay").err, "");
	ctl(0, "plugin validate o");
	assert_contains(read_file("o/plugins/quay/commands/moor.md"), "[it](../notes.md)");
	ck_assert_str_eq(json_at(read_file("o/plugins/quay/" MANIFEST), "icon"), "i");
	assert_absent("o/plugins/quay/commands/unused.md");
	assert_exists("o/plugins/r/bin/oar");
	assert_exists("o/plugins/knot/skills/knot/SKILL.md");
}

TEST(a_host_chooses_plugins_of_a_marketplace)
{
	const char *const chosen[] = { "b", "a" };
	const bndl_plugin_build_options options = { sizeof(options), "m", "o", .plugins = chosen,
						    .plugin_count = COUNT(chosen) };
	bndl_plan *plan;

	write_file(
		"m/" MARKETPLACE,
		requoted(
			"{'name': 'm', 'owner': {'name': 'o'}, 'plugins': [{'name': 'a', 'source': './a'}, "
			"{'name': 'b', 'source': './b', 'lspServers': {'c': {'command': 'cls'}}}, {'name': 'c', 'source': './c'}]}"));
	sh("for p in a b c; do mkdir -p m/$p/commands && echo Go. >m/$p/commands/go.md; done");
	assert_contains(ctl(1, "plugin build m --out o").err, "a, b");
	ck_assert_int_eq(bndl_plan_plugin_build(&plan, test_context(), &options), BNDL_OK);
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_OK);
	ck_assert_str_eq(json_at(read_file("o/plugins/b/" MANIFEST), "lspServers.c.command"),
			 "cls");
	bndl_plan_free(plan);
	ck_assert_str_eq(sh("ls o/plugins"), "a\nb\n");
}

TEST(a_receipt_cannot_claim_a_source)
{
	add_built_package();
	sh("sed 's|" HOOKS "|hooks/run.sh|' p/" RECEIPT " >x && mv x p/" RECEIPT);
	assert_contains(ctl(1, "plugin build p --force").err, "hooks/run.sh is not a place");
	write_file("p/" RECEIPT, "<<<<<<< HEAD\n");
	assert_contains(ctl(1, "use p").err, RECEIPT ":1:");
}

static const char *const bad_packages[][2] = {
	{ IDENTITY, "hint: add \"version\"" },
	{ "\"name\": \"claude-tide\", \"version\": \"1\"", "\"bundlelife\": { \"name\"" },
	{ "\"name\": \"a\",", "p/package.json:1:" },
	{ "\"version\": \"1\"", "the package has no name" },
	{ "\"name\": \"\xe6\xbd\xae\", \"version\": \"1\"", "gives no name" },
	{ IDENTITY ", \"version\": 1", "version: must be a string" },
	{ IDENTITY ", \"version\": \"1\", \"bundlelife\": {\"commandSkill\": false}",
	  "did you mean \"" },
};

TEST_EACH(bad_input_writes_nothing, COUNT(bad_packages))
{
	add_package();
	write_package(bad_packages[_i][0]);

	const char *before = snapshot(".", NULL);

	assert_contains(ctl(1, "plugin build p").err, bad_packages[_i][1]);
	ctl(1, "plugin build p --out o");
	ck_assert_str_eq(snapshot(".", NULL), before);
}

TEST(all_errors_come_at_once)
{
	add_package();
	write_package("\"name\": \"x-claude\"");
	sh("rm p/hooks/run.sh");

	const char *said = ctl(1, "plugin build p").err;

	assert_contains(said, "./hooks/run.sh is not among");
	assert_contains(said, "needs a version");
	assert_contains(said, "without an author");
	assert_contains(said, "reads as one of Anthropic's");
	assert_absent("p/.claude-plugin");
}

TEST(a_bundle_becomes_a_whole_plugin)
{
	add_bundle("knots", "\"author\": \"Ann\"");
	add_to_bundle("knots", "skills/tie/SKILL.md", "\xef\xbb\xbfTie a knot.\n");
	add_to_bundle("knots", "skills/tie/tie.sh", "#!/bin/sh\n");
	add_to_bundle("knots", "commands/go.md", "---\nargument-hint: \"a \"b\"\"\n---\nGo.\n");
	add_to_bundle("knots", "agents/a.md", "---\ndescription: d\npermissionMode: plan\n---\n");
	add_to_bundle("knots", "rules/r.md", "Be neat.\n");
	add_to_bundle("knots", ".mcp.json",
		      "\xef\xbb\xbf{\"mcpServers\": {\"s\": {\"command\": \"s\", "
		      "\"env\": {\"H\": \"${HOME}\"}}}}");
	sh("cd .aiwg/extensions/knots && chmod +x skills/tie/tie.sh && "
	   "printf '\\0\\377\\r\\n' >skills/tie/data");

	const char *said = ctl(0, "plugin build knots --out dist/k").err;

	assert_contains(said, "cannot carry rules (r)");
	assert_contains(said, "warning: plugin agents: permissionMode has no effect");
	ctl(0, "plugin validate --strict dist/k");
	sh("test -x dist/k/skills/tie/tie.sh && "
	   "cmp dist/k/skills/tie/data .aiwg/extensions/knots/skills/tie/data");
	ck_assert_str_eq(json_at(read_file("dist/k/.mcp.json"), "mcpServers.s.env.H"), "${HOME}");
	ck_assert_str_eq(sh("ls dist/k/skills"), "tie\n");
	assert_absent("dist/k/rules");
	ctl(0, "plugin build .aiwg/extensions/knots --out dist/k --check");
}

TEST(a_server_keeps_its_files_and_its_guards)
{
	write_package(IDENTITY ", \"version\": \"1\"");
	write_file("p/.mcp.json",
		   "{\"mcpServers\": {\"s\": {\"command\": \"node\", \"args\": "
		   "[\"${CLAUDE_PLUGIN_ROOT}/lib/s.js\", \"${CLAUDE_PLUGIN_ROOT}/lib\"]}}}");
	write_file("p/lib/s.js", "");
	assert_lacks(ctl(0, "plugin build p --out o").err, "lib/s.js");
	assert_exists("o/lib/s.js");
	write_file("p/hooks/policy.json",
		   "{\"hooks\": [{\"id\": \"g\", \"event\": \"PreToolUse\", \"run\": [\"false\"], "
		   "\"matcher\": \"mcp__t__a|mcp__s__.*\"}]}");
	assert_contains(ctl(0, "plugin build p").err, "warning: plugin hooks: the matcher misses");
}

TEST(the_source_and_the_folder_must_be_usable)
{
	add_bundle("knots", NULL);
	add_package();
	write_file("file", "");
	assert_contains(ctl(2, "plugin build knots").err, "--out");
	assert_contains(ctl(1, "plugin build knot --out o").err, "knots");
	assert_contains(ctl(1, "plugin build knots --out .aiwg/extensions/knots/o").err, "source");
	assert_contains(ctl(1, "plugin build p --out p/skills/o").err, "source");
	assert_contains(ctl(1, "plugin build p --out p/runtime").err, "source");
	ctl(1, "plugin build p --out file");
	ctl(1, "plugin build p/hooks --out o");
	assert_absent("o");
	ctl(0, "plugin build p --out p/dist");
	ctl(0, "plugin build p --out p/dist --check");
}

/* A sorted line for each wired hook, with root and any label taken out of its command. */
static const char *wiring(const char *path, const char *root)
{
	json_t *settings = json_load_file(path, 0, NULL);
	const char *lines = "";
	const char *event;
	json_t *groups;

	json_object_foreach (json_object_get(settings, "hooks"), event, groups) {
		for (size_t i = 0; i < json_array_size(groups); i++) {
			const json_t *group = json_array_get(groups, i);
			const json_t *hook;

			for (size_t j = 0;
			     (hook = json_array_get(json_object_get(group, "hooks"), j)); j++) {
				const char *matcher =
					json_string_value(json_object_get(group, "matcher"));
				const char *command =
					json_string_value(json_object_get(hook, "command"));

				/* In a project, commands that set variables come first. */
				if (strstr(command, "; }; "))
					command = strstr(command, "; }; ");
				assert_contains(command, root);
				command = strstr(command, root) + strlen(root);

				const char *label = strstr(command, " # ");

				lines = text("%s%s %s %.*s %g\n", lines, event,
					     matcher ? matcher : "*",
					     label ? (int)(label - command) : -1, command,
					     json_number_value(json_object_get(hook, "timeout")));
			}
		}
	}
	json_decref(settings);
	write_file("../lines", lines);
	return sh("LC_ALL=C sort ../lines");
}

static const char *run_first_hook(const char *path, const char *environment)
{
	write_file("../hook", json_at(read_file(path), "hooks.PreToolUse.0.hooks.0.command"));
	return sh("%s sh ../hook", environment);
}

TEST(both_routes_wire_and_run_the_same_hooks)
{
	const char *guards = "PreToolUse * /hooks/run.sh\" 0\n"
			     "PreToolUse Write /hooks/it's.sh\" 'a $b' 5\n"
			     "PreToolUse Write /hooks/run.sh\" 0\n";
	const char *stop = "Stop * /hooks/run.sh\" 0\n";

	add_built_package();
	ctl(0, "use p");
	ctl(0, "plugin build p --out 'my plugin'");
	ck_assert_str_eq(
		wiring(".claude/settings.json", "$CLAUDE_PROJECT_DIR/.agents/bundles/tide-tools"),
		text("%sSetup * /hooks/run.sh\" 0\n%s", guards, stop));
	ck_assert_str_eq(wiring("p/" HOOKS, "${CLAUDE_PLUGIN_ROOT}"),
			 text("%sSessionEnd * /hooks/run.sh\" 0\n%s", guards, stop));
	assert_file("my plugin/" HOOKS, read_file("p/" HOOKS));
	assert_exists(".claude/commands/tide/show.md");
	assert_absent(".claude/skills");
	sh("rm -r p");
	ck_assert_str_eq(run_first_hook(".claude/settings.json", "CLAUDE_PROJECT_DIR=$PWD"),
			 "from the runtime\na $b\n");
	ck_assert_str_eq(
		run_first_hook("my plugin/" HOOKS, "CLAUDE_PLUGIN_ROOT=\"$PWD/my plugin\""),
		"from the runtime\na $b\n");
}

TEST(what_is_kept_to_other_providers_leaves_no_trace_in_a_plugin)
{
	write_package(IDENTITY ", \"version\": \"1.0.0\"");
	write_file("p/commands/tide/show.md",
		   "---\ndescription: d\nbundlelife: {only: [cursor]}\n---\nShow.\n");
	write_file("p/skills/row/SKILL.md",
		   "---\nname: row\ndescription: d\nbundlelife: {only: [cursor]}\n---\nRow.\n");
	ctl(0, "plugin build p --out dist");
	assert_absent("dist/skills");
	ctl(0, "plugin validate --strict dist");
	assert_contains(ctl(0, "plugin build p").err, "bundlelife.only has no effect");
}

TEST(a_build_names_the_components_that_it_drops)
{
	write_file("p/" MANIFEST, "{\"name\": \"p\", \"mcpServers\": \"./s.mcpb\","
				  " \"commands\": {\"hi\": {\"content\": \"Hi.\"}}}");
	write_file("p/" HOOKS, "{\"modules\": [\"./m.js\"]}");
	write_file("p/hooks/m.js", "\n");
	write_file("p/claude.md", "Notes.\n");

	const char *said = ctl(0, "plugin build p --out dist --verbose").err;

	assert_contains(said, "lacks the text and settings of commands");
	assert_contains(said, "lacks MCP servers in archives");
	assert_contains(said, "lacks hook modules");
	assert_contains(said, "p/claude.md: note: left out");
}

TEST(a_package_brings_the_files_that_its_manifest_names)
{
	write_package(IDENTITY ", \"version\": \"1.0.0\", \"files\": [\"commands\", \"styles\"]");
	write_file("p/" MANIFEST, "{\"name\": \"tide-tools\", \"outputStyles\": \"./styles\"}");
	write_file("p/commands/log.md", "---\ndescription: d\n---\nLog.\n");
	write_file("p/styles/terse.md", "Be terse.\n");
	ctl(0, "plugin build p --out dist");
	assert_file("dist/styles/terse.md", "Be terse.\n");
	ctl(0, "plugin validate --strict dist");
}

TEST(a_host_inspects_and_applies_the_plan)
{
	bndl_plugin_build_options options = { sizeof(options), .flags = 1 << 30 };
	bndl_context *context = test_context();
	bndl_plan *plan;

	add_package();
	ck_assert_int_eq(bndl_plan_plugin_build(&plan, context, &options), BNDL_MISUSE);
	bndl_plan_free(plan);
	options = (bndl_plugin_build_options){ sizeof(options), "p" };
	ck_assert_int_eq(bndl_plan_plugin_build(&plan, context, &options), BNDL_OK);
	ck_assert_uint_eq(bndl_plan_count(plan), 4);
	ck_assert_str_eq(bndl_step_path(bndl_plan_step(plan, 0)), MANIFEST);
	assert_absent("p/.claude-plugin");
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_OK);
	assert_exists("p/" MANIFEST);
	bndl_plan_free(plan);
}

TEST_EACH(servers_are_no_more_readable_than_any_of_their_sources, 2)
{
	needs_modes();
	write_file("p/" MANIFEST,
		   "{\"name\": \"p\", \"mcpServers\": {\"a\": {\"command\": \"a\"}}}");
	write_file("p/.mcp.json", "{\"mcpServers\": {\"b\": {\"command\": \"b\"}}}");
	sh("chmod 600 p/%s", _i ? MANIFEST : ".mcp.json");
	ctl(0, "plugin build p --out dist");
	assert_contains(sh("ls -l dist/.mcp.json"), "-rw-------");
}
