/* Hooks: their entries in Claude Code's settings, and the command lines in those. */
#include "support/harness.h"

#define SETTINGS ".claude/settings.json"

static void add_hooks(const char *hooks)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", "hooks/policy.json", text("{\"hooks\": [%s]}", hooks));
	add_to_bundle("kit", "hooks/say $it.sh", "#!/bin/sh\nprintf '[%s]' \"$@\"\n");
	sh("chmod +x .aiwg/extensions/kit/hooks/*.sh");
}

#define HOOK(id, more) "{\"id\": \"" id "\", \"event\": \"PreToolUse\", " more "}"
#define SAY "\"./hooks/say $it.sh\""
#define SCRIPT "\"run\": [" SAY "]"

TEST(a_hook_runs_from_an_awkward_folder)
{
	const char *project = "../it's a \"$HOME\"";

	add_hooks(HOOK("say",
		       "\"matcher\": \"Bash\", \"timeout\": 2.5, \"run\": [\"./hooks/say $it.sh\", "
		       "\"\", \"a b\", \"it's\", \"$HOME\", \"`x`;*\", \"#\", \"if\", \"~\"]"));
	write_file("../\"", ""); /* skips the test if no name can have a quote */
	write_file("../name", project);
	sh("mkdir \"$(cat ../name)\" && mv .aiwg \"$(cat ../name)\"");

	const char *said = ctl(0, "-C \"$(cat ../name)\" use").out;
	const char *json = read_file(text("%s/" SETTINGS, project));
	const char *command = json_at(json, "hooks.PreToolUse.0.hooks.0.command");

	assert_contains(said,
			"runs: \"$CLAUDE_PROJECT_DIR/.agents/bundles/kit/hooks/say \\$it.sh\" ''");
	ck_assert_str_eq(json_at(json, "hooks.PreToolUse.0.matcher"), "Bash");
	ck_assert_str_eq(json_at(json, "hooks.PreToolUse.0.hooks.0.timeout"), "2.5");
	write_file("../command", command);
	ck_assert_str_eq(
		sh("CLAUDE_PROJECT_DIR=\"$PWD/$(cat ../name)\" sh -c \"$(cat ../command)\""),
		"[][a b][it's][$HOME][`x`;*][#][if][~]");
}

/* What the hook "a" runs, and what that prints. Its twin makes it need a label. */
static const char *const labelled[][2] = {
	{ SAY, "[]" },
	{ SAY ", \"\", \"a b\", \"it's\", \"$HOME\", \"#\"", "[][a b][it's][$HOME][#]" },
	{ SAY ", \"ends in \\\\\"", "[ends in \\]" },
	{ SAY ", \"one\\ntwo\\n\"", "[one\ntwo\n]" },
	{ SAY ", \" # bundlelife:kit:b\"", "[ # bundlelife:kit:b]" },
	{ "\"sh\", " SAY ", \"x\"", "[x]" },
	{ "\"printf\", \"[%s]\", \"no script\"", "[no script]" },
};

TEST_EACH(a_label_is_no_argument_of_its_hook, COUNT(labelled))
{
	add_hooks(text(HOOK("a", "\"run\": [%s]") "," HOOK("b", SCRIPT), labelled[_i][0]));
	ctl(0, "use");
	write_file("../command",
		   json_at(read_file(SETTINGS), "hooks.PreToolUse.0.hooks.0.command"));
	sh("grep -q ' # bundlelife:kit:a$' ../command");
	ck_assert_str_eq(sh("CLAUDE_PROJECT_DIR=$PWD sh -c \"$(cat ../command)\""),
			 labelled[_i][1]);
}

TEST(an_opt_in_hook_waits_to_be_enabled)
{
	add_hooks(HOOK("ask", SCRIPT ", \"optIn\": true") "," HOOK("other", SCRIPT
								   ", \"only\": \"plugin\""));

	const char *said = ctl(0, "use --provider claude,warp").err;

	assert_contains(said, "not in bundlelife.enableHooks");
	assert_contains(said, "for the plugin only");
	assert_contains(said, "the provider has no hooks");
	assert_absent(SETTINGS);
	assert_absent(".agents/bundles");

	write_file(".aiwg/aiwg.config",
		   "{\"bundlelife\": {\"enableHooks\": [\"kit/ask\", \"kit/othr\"]}}\n");
	assert_contains(ctl(0, "use").err, "did you mean \"other\"?");
	ck_assert_str_eq(sh("grep -c say " SETTINGS), "1\n");
}

TEST(hooks_leave_the_users_settings_alone)
{
	const char *mine = "{\n  // mine\n  \"hooks\": {\n    \"PreToolUse\": [\n      7,\n"
			   "      {\"hooks\": [{\"type\": \"command\", \"command\": \"true\"}]}\n"
			   "    ]\n  },\n  \"big\": 1e400\n}\n";

	write_file(SETTINGS, mine);
	add_hooks(HOOK("a", SCRIPT) "," HOOK("b", SCRIPT ", \"matcher\": \"Edit\"") "," HOOK(
		"c", "\"run\": [\"true\"], \"timeout\": 5"));
	ctl(0, "use");
	ctl(0, "use --check");
	ck_assert_str_eq(sh("grep -c say " SETTINGS), "2\n");
	assert_contains(read_file(SETTINGS), "\"true # bundlelife:kit:c\"");
	ctl(0, "remove kit");
	assert_file(SETTINGS, mine);
	assert_absent(".agents/bundles");
}

TEST_EACH(an_edited_hook_is_drift_and_is_not_added_twice, 2)
{
	add_hooks(text(HOOK("a", "%s, \"timeout\": 5"), _i ? SCRIPT : "\"run\": [\"true\"]"));
	ctl(0, "use");
	write_file(SETTINGS, sh("sed 's/\"timeout\": 5/\"timeout\": 9/' " SETTINGS));

	const char *edited = read_file(SETTINGS);

	ctl(1, "doctor");
	ctl(1, "use");
	assert_file(SETTINGS, edited);
}

#define TWIN(id, matcher) HOOK(id, "\"matcher\": \"" matcher "\", " SCRIPT)
#define TWINS TWIN("a", "Bash") "," TWIN("b", "Edit")

static void assert_matchers(const char *wanted)
{
	ck_assert_str_eq(sh("grep -oE 'Bash|Edit|Mine' " SETTINGS " | xargs"),
			 text("%s\n", wanted));
}

/* Leaves only the groups at those indexes, in that order. */
static void rearrange_groups(const char *first, const char *second)
{
	const char *json = read_file(SETTINGS);

	write_file(SETTINGS,
		   text("{\"hooks\": {\"PreToolUse\": [%s%s%s]}}\n",
			json_at(json, text("hooks.PreToolUse.%s", first)), second ? "," : "",
			second ? json_at(json, text("hooks.PreToolUse.%s", second)) : ""));
}

TEST(hooks_with_one_script_are_known_in_any_order)
{
	add_hooks(TWINS);
	ctl(0, "use");
	rearrange_groups("1", "0");
	ctl(0, "use --check");
	assert_matchers("Edit Bash");
	ctl(0, "remove kit");
	assert_absent(SETTINGS);
}

TEST(a_deleted_hook_comes_back_and_not_its_twin)
{
	add_hooks(TWINS);
	ctl(0, "use");
	rearrange_groups("1", NULL);
	ctl(0, "use");
	assert_matchers("Edit Bash");
}

TEST(an_edit_stays_with_its_hook_when_a_twin_goes)
{
	add_hooks(TWINS "," TWIN("c", "Read"));
	ctl(0, "use");
	write_file(SETTINGS, sh("sed s/Edit/Mine/ " SETTINGS));
	add_hooks(TWIN("b", "Edit") "," TWIN("c", "Read"));
	ctl(1, "use");
	assert_matchers("Mine");
}

TEST_EACH(the_users_entry_for_our_script_is_not_taken_for_ours, 2)
{
	add_hooks(TWIN("a", "Bash"));
	ctl(0, "use");

	const char *ours = json_at(read_file(SETTINGS), "hooks.PreToolUse.0");
	const char *mine = sh("sed s/Bash/Mine/ " SETTINGS);

	mine = json_at(mine, "hooks.PreToolUse.0");
	write_file(SETTINGS, text("{\"hooks\": {\"PreToolUse\": [%s,%s]}}\n", _i ? ours : mine,
				  _i ? mine : ours));
	ctl(0, "doctor");
	ctl(0, "use --check");
	add_hooks(TWIN("a", "Edit"));
	ctl(0, "use");
	assert_matchers(_i ? "Edit Mine" : "Mine Edit");
	ctl(0, "remove kit --force");
	assert_file(SETTINGS, text("{\"hooks\": {\"PreToolUse\": [%s]}}\n", mine));
	assert_absent(".aiwg/.local/backups");
}

TEST(a_hook_gains_and_loses_a_twin)
{
	add_hooks(TWIN("b", "Edit"));
	ctl(0, "use");

	const char *alone = read_file(SETTINGS);

	assert_lacks(alone, "bundlelife:");
	add_hooks(TWINS);
	ctl(0, "use");
	assert_matchers("Bash Edit");
	add_hooks(TWIN("b", "Edit"));
	ctl(0, "use");
	assert_file(SETTINGS, alone);
}

static const char *const lookalikes[] = {
	HOOK("a", "\"run\": [\"./hooks/say\", \"./hooks/say $it.sh\"]") "," HOOK("b", SCRIPT),
	HOOK("a", SCRIPT) "," HOOK("b", "\"run\": [\"./hooks/say\"]"),
	HOOK("a.b", "\"run\": [\"true\"]") "," HOOK("a-b", "\"run\": [\"false\"]"),
	HOOK("a", "\"run\": [\"./hooks/say\", \" # bundlelife:\"]") "," HOOK("b",
									     "\"run\": [\"true\"]"),
};

TEST_EACH(no_hook_answers_to_anothers_name, COUNT(lookalikes))
{
	add_hooks(lookalikes[_i]);
	add_to_bundle("kit", "hooks/say", "#!/bin/sh\n");
	ctl(0, "use");
	ctl(0, "use --check");
	rearrange_groups("1", "0");
	ctl(0, "use --check");
	ctl(0, "remove kit");
	assert_absent(SETTINGS);
}

TEST(a_clone_under_another_name_has_the_same_hook)
{
	add_hooks(HOOK("a", SCRIPT));
	ctl(0, "use");
	sh("cp -R . ../clone && rm -r ../clone/.aiwg/.local");
	ctl(0, "-C ../clone use");
	assert_file("../clone/" SETTINGS, read_file(SETTINGS));
}
