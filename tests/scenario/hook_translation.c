/* bundlectl hook: each client's payloads as the hook sees them, and the hook's answers as the
 * client sees them. The payloads are those that the real clients sent, where bundlelife-hooks(5)
 * says so.
 */
#include "support/harness.h"

#include <string.h>

#define CALL(tool, input) "{'cwd': '/p/src', 'tool_name': '" tool "', 'tool_input': " input "}"
#define PATCH(body) "'*** Begin Patch\\n" body "\\n*** End Patch\\n'"
#define ADD PATCH("*** Add File: a.c\\n+one")
#define WRITTEN "Write {'file_path':'/p/src/a.c','content':'one\\n'}"
#define EDITED "Edit {'file_path':'/p/a.c','old_string':'one','new_string':'two'}"
#define OWN(event, members) "{'hookSpecificOutput':{" members ",'hookEventName':'" event "'}}\n"

/* Runs the script on the payload. arguments are the provider, the event and any options. */
static outcome translate(const char *arguments, const char *payload, const char *script)
{
	write_file("payload", requoted(payload));
	write_file("script", script);
	return run("bundlectl hook %s '. ./script' <payload", arguments);
}

/* The calls that the hook is run for, as a line "tool input" for each. */
static const char *calls_seen(const char *provider, const char *matcher, const char *payload)
{
	const char *lines = "";

	write_file("seen", "");
	ck_assert_int_eq(translate(text("%s PreToolUse --matcher '%s'", provider, matcher), payload,
				   "cat >>seen; echo >>seen")
				 .code,
			 0);

	char *rest = keep(strdup(read_file("seen")));

	for (const char *json; (json = strtok_r(rest, "\n", &rest));) {
		ck_assert_str_eq(json_at(json, "hook_event_name"), "PreToolUse");
		lines = text("%s%s%s %s", lines, *lines ? "\n" : "", json_at(json, "tool_name"),
			     json_at(json, "tool_input"));
	}
	return lines;
}

/* The provider, the matcher, what the client sends, and what the hook gets. */
static const char *const calls[][4] = {
	{ "codex", "Write", CALL("apply_patch", "{'command': " ADD "}"), WRITTEN },
	{ "codex", "Edit", CALL("apply_patch", "{'command': " ADD "}"), "" },
	{ "codex", "Write",
	  CALL("apply_patch", "{'command': '*** Add File:\\u3000a.c\\u00a0\\ufeff\\n+one'}"),
	  WRITTEN },
	{ "factory", "Write", CALL("Create", "{'file_path': '~/a'}"), "Write {'file_path':'~/a'}" },
	{ "codex", "Bash", CALL("Bash", "{'command': 'ls'}"), "Bash {'command':'ls'}" },
	{ "codex", "Task", CALL("spawn_agent", "{}"), "Agent {}" },
	{ "codex", "mcp__a__.*", CALL("mcp__a__b", "{}"), "mcp__a__b {}" },
	{ "copilot", "Write", CALL("Write", "{'path': 'a.c', 'file_text': 'one\\n'}"), WRITTEN },
	{ "copilot", "Write", CALL("Edit", ADD), WRITTEN },
	{ "copilot", "Edit", CALL("Edit", "{'path': '../a.c', 'old_str': 'one', 'new_str': 'two'}"),
	  EDITED },
	{ "copilot", "Read", CALL("Read", "{'file_path': '/decoy', 'path': '/p/a.c'}"),
	  "Read {'file_path':'/p/a.c'}" },
	{ "copilot", "mcp__my-db__put", CALL("my-db-put", "{'path': 'x'}"),
	  "mcp__my-db__put {'path':'x'}" },
	{ "copilot", "Write", CALL("create_file", "{'filePath': 'a.c'}"),
	  "Write {'file_path':'/p/src/a.c'}" },
	{ "copilot", "Write", CALL("run_in_terminal", "{'command': 'ls'}"), "" },
	{ "copilot", "Edit",
	  CALL("multi_replace_string_in_file",
	       "{'replacements': [{'filePath': '/a'}, {'filePath': '/b'}]}"),
	  "Edit {'file_path':'/a'}\nEdit {'file_path':'/b'}" },
	{ "cursor", "Write|Edit", CALL("Write", "{'file_path': 'a.c', 'content': 'one\\n'}"),
	  WRITTEN },
	{ "cursor", "Edit", CALL("Write", "{'file_path': '/a', 'content': 'x'}"),
	  "Edit {'file_path':'/a','new_string':'x'}" },
	{ "cursor", "mcp__.*__put", CALL("MCP:put", "{}"), "mcp__unknown__put {}" },
	{ "cursor", ".*", CALL("Shell", "{'command': 'ls'}"), "Bash {'command':'ls'}" },
	{ "gemini", "Write", CALL("write_file", "{'file_path': 'a.c', 'content': 'one\\n'}"),
	  WRITTEN },
	{ "gemini", "^(Read|Edit)$",
	  CALL("replace", "{'file_path': '/p/a.c', 'old_string': 'one', 'new_string': 'two'}"),
	  EDITED },
	{ "gemini", "mcp__my_db__(get|put)_.+", CALL("mcp_my_db_put_row", "{}"),
	  "mcp__my_db__put_row {}" },
	{ "gemini", "*", CALL("list_directory", "{'dir_path': '.'}"),
	  "list_directory {'dir_path':'.'}" },
	{ "factory", "Write", CALL("Create", "{'file_path': 'a.c', 'content': 'one\\n'}"),
	  WRITTEN },
	{ "factory", "Write", CALL("ApplyPatch", "{'input': " ADD "}"), WRITTEN },
	{ "factory", "Edit",
	  CALL("Edit", "{'file_path': '/p/a.c', 'old_str': 'one', 'new_str': 'two'}"), EDITED },
	{ "factory", "mcp__db", CALL("db___put", "{}"), "" },
	{ "windsurf", "Bash", CALL("exec", "{'command': 'ls'}"), "Bash {'command':'ls'}" },
	{ "devin", "Write", CALL("apply_patch", "{'note': 'x', 'text': " ADD "}"), WRITTEN },
	{ "opencode", "Edit",
	  CALL("edit", "{'filePath': '/p/a.c', 'oldString': 'one', 'newString': 'two'}"), EDITED },
	{ "opencode", "Write", CALL("apply_patch", "{'patchText': " ADD "}"), WRITTEN },
	{ "codex", "Write|Edit",
	  CALL("apply_patch",
	       "{'command': " PATCH(
		       "*** Add File: /new\\r\\n+a\\r\\n+*** Add File: /text\\r\\n"
		       "*** Update File: /old\\n*** Move to: /moved\\n@@ f\\n same\\n-b\\n+c\\n  *** Delete File: /gone ") "}"),
	  "Write {'file_path':'/new','content':'a\\n*** Add File: /text\\n'}\n"
	  "Edit {'file_path':'/old','old_string':'same\\nb\\n','new_string':'same\\nc\\n'}\n"
	  "Write {'file_path':'/moved','content':'same\\nc\\n'}\n"
	  "Edit {'file_path':'/gone','old_string':'','new_string':''}" },
};

TEST_EACH(a_hook_sees_claude_codes_call, COUNT(calls))
{
	ck_assert_str_eq(calls_seen(calls[_i][0], calls[_i][1], calls[_i][2]),
			 requoted(calls[_i][3]));
}

/* The arguments, what the client sends, a field, and its value for the hook. */
static const char *const fields[][4] = {
	{ "copilot SessionStart --matcher 'startup|clear'", "{'source': 'new'}", "source",
	  "startup" },
	{ "copilot PostToolUse", "{'tool_name': 'x', 'tool_input': {}, 'tool_result': 7}",
	  "tool_response", "7" },
	{ "cursor SessionStart", "{'workspace_roots': ['/p']}", "cwd", "/p" },
	{ "cursor Stop", "{'loop_count': 1}", "stop_hook_active", "true" },
	{ "gemini Stop", "{'hook_event_name': 'AfterAgent'}", "hook_event_name", "Stop" },
	{ "gemini SessionStart --matcher resume", "{'source': 'startup'}", "source", "(absent)" },
};

TEST_EACH(a_hook_sees_claude_codes_fields, COUNT(fields))
{
	write_file("seen", "{}");
	translate(fields[_i][0], fields[_i][1], "cat >seen");
	ck_assert_str_eq(json_at(read_file("seen"), fields[_i][2]), fields[_i][3]);
}

/* For each client: its shell tool, and its refusal with @ for the reason, unless it is status 2. */
static const char *const refusals[][3] = {
	{ "codex", "Bash" },
	{ "copilot", "Bash",
	  OWN("PreToolUse", "'permissionDecision':'deny','permissionDecisionReason':'@'") },
	{ "cursor", "Shell", "{'permission':'deny','user_message':'@'}\n" },
	{ "gemini", "run_shell_command", "{'decision':'block','reason':'@'}\n" },
	{ "factory", "Execute" },
	{ "windsurf", "exec", "{'decision':'block','reason':'@'}\n" },
	{ "opencode", "bash" },
};

static void assert_refused(int client, outcome got, const char *reason)
{
	const char *form = refusals[client][2] ? requoted(refusals[client][2]) : "@\n";
	const char *place = strchr(form, '@');

	ck_assert_int_eq(got.code, refusals[client][2] ? 0 : 2);
	ck_assert_str_eq(refusals[client][2] ? got.out : got.err,
			 text("%.*s%s%s", (int)(place - form), form, reason, place + 1));
	ck_assert(refusals[client][2] || !*got.out);
}

static outcome guard(int client, const char *script)
{
	return translate(text("%s PreToolUse", refusals[client][0]),
			 text(CALL("%s", "{'command': 'ls'}"), refusals[client][1]), script);
}

static const char *printing(const char *json)
{
	return text("echo '%s'", requoted(json));
}

TEST_EACH(each_way_to_refuse_reaches_the_client, COUNT(refusals))
{
	assert_refused(_i, guard(_i, "echo noise; echo No. >&2; exit 2"), "No.");
	assert_refused(_i, guard(_i, "exit 2"), "A hook objects, and gives no reason.");
	assert_refused(
		_i,
		guard(_i,
		      printing(
			      "{'hookSpecificOutput': {'permissionDecision': 'deny', 'permissionDecisionReason': 'No.'}}")),
		"No.");
	assert_refused(_i, guard(_i, printing("{'decision': 'block', 'reason': 'No.'}")), "No.");
}

TEST_EACH(nothing_else_is_taken_for_a_refusal, COUNT(refusals))
{
	outcome passed = guard(_i, "echo not JSON");
	outcome failed = guard(_i, "echo Oh. >&2; exit 3");

	ck_assert_int_eq(passed.code, 0);
	ck_assert_str_eq(text("%s%s%s", passed.out, passed.err, failed.out), "");
	ck_assert_int_eq(failed.code, strcmp(refusals[_i][0], "copilot") != 0);
	ck_assert_str_eq(failed.err, "Oh.\n");
}

TEST_EACH(an_answer_that_cannot_be_read_never_passes_in_silence, COUNT(refusals))
{
	static const char *const reasons[] = { "'\\ud83d'", "'\\u0000'", "1e999" };

	for (size_t i = 0; i < COUNT(reasons); i++) {
		write_file("answer",
			   requoted(text("{'decision': 'block', 'reason': %s}", reasons[i])));
		assert_refused(
			_i, guard(_i, "cat answer"),
			"Blocked, since the hook's answer has a string or a number that is out of range.");
	}

	outcome broken = guard(_i, printing("{'decision': 'block', 'reason': 'a'b'}"));

	ck_assert_int_eq(broken.code, strcmp(refusals[_i][0], "copilot") != 0);
	ck_assert_str_eq(broken.err, "The hook's answer is not valid JSON.\n");
}

TEST_EACH(a_guard_refuses_what_it_cannot_be_shown, COUNT(refusals))
{
	const char *arguments = text("%s PreToolUse", refusals[_i][0]);

	assert_refused(
		_i, translate(arguments, "[]", "touch ran"),
		"Blocked, since the hook could not run: the payload: is an array, not an object.");
	assert_refused(_i, translate(arguments, "{}", "touch ran"),
		       "Blocked, since the hook could not run: the payload: has no tool_name.");
	assert_refused(
		_i,
		translate(arguments, text(CALL("%s", "{'cmd': 'ls'}"), refusals[_i][1]),
			  "touch ran"),
		"Blocked, since the hook could not run: the payload: has no command for its shell.");
	assert_absent("ran");
}

TEST(a_payload_that_is_broken_or_too_large_is_never_passed_in_silence)
{
	const char *files = "";

	for (int i = 0; i <= 1000; i++)
		files = text("%s*** Delete File: %d\\n", files, i);

	const char *const payloads[][2] = {
		{ "", "Blocked" },
		{ "{'tool_name': 'Bash'", "Blocked" },
		{ CALL("apply_patch", "{'command': '--- a\\n+++ b'}"),
		  "no patch that names a file" },
		{ CALL("apply_patch", "{'command': '*** Add File:'}"), "no name of a file" },
		{ text(CALL("apply_patch", "{'command': '%s'}"), files), "limit of 1000 files" },
		{ text("{}%*s", BNDL_MAX_PAYLOAD_SIZE - 1, ""), "16 MiB" },
	};

	for (size_t i = 0; i < COUNT(payloads); i++) {
		outcome got = translate("codex PreToolUse", payloads[i][0], "touch ran");

		ck_assert_int_eq(got.code, 2);
		assert_contains(got.err, payloads[i][1]);
	}

	outcome stop = translate("codex Stop", "{", "touch ran");

	ck_assert_int_eq(stop.code, 1);
	assert_contains(stop.err, "Not done");
	assert_absent("ran");
}

#define TWO_FILES CALL("ApplyPatch", "{'input': " PATCH("*** Add File: a\\n*** Delete File: b") "}")
#define ALLOW "{'hookSpecificOutput': {'permissionDecision': 'allow'}}"
#define ASK                                                                                        \
	"{'hookSpecificOutput': {'permissionDecision': 'ask', 'permissionDecisionReason': 'Sure?'}}"
#define CHANGE "{'hookSpecificOutput': {'updatedInput': {'file_path': '/b'}}}"

TEST(each_file_of_a_patch_is_judged)
{
	ck_assert_int_eq(
		translate("factory PreToolUse", TWO_FILES, "! grep -q src/b || exit 2").code, 2);
	assert_contains(translate("factory PreToolUse", TWO_FILES, printing(ALLOW)).out, "allow");
	ck_assert_str_eq(
		translate("factory PreToolUse --matcher Write", TWO_FILES, printing(ALLOW)).out,
		"");
	assert_contains(translate("factory PreToolUse", TWO_FILES, printing(CHANGE)).err,
			"cannot take the change");

	outcome late = translate("factory PreToolUse --timeout 0", TWO_FILES, "");

	ck_assert_int_eq(late.code, 2);
	assert_contains(late.err, "only 1 of 2 files");
}

/* The arguments, what the client sends, what the hook prints, and what the client gets. */
static const char *const answers[][4] = {
	{ "copilot PreToolUse", CALL("x", "{}"), ASK,
	  OWN("PreToolUse", "'permissionDecision':'ask','permissionDecisionReason':'Sure?'") },
	{ "gemini PreToolUse", CALL("x", "{}"), ASK,
	  "{'decision':'block','reason':'Blocked, since a hook wants the user to confirm this, and the client cannot ask (Sure?).'}\n" },
	{ "codex PreToolUse", CALL("x", "{}"), ALLOW, "" },
	{ "copilot PreToolUse", CALL("Read", "{'path': '/a'}"), CHANGE,
	  OWN("PreToolUse", "'updatedInput':{'path':'/b'}") },
	{ "opencode PreToolUse", CALL("read", "{'filePath': '/a'}"), CHANGE,
	  "{'args':{'filePath':'/b'}}\n" },
	{ "codex PermissionRequest", CALL("x", "{}"),
	  "{'hookSpecificOutput': {'decision': {'behavior': 'allow'}}}",
	  OWN("PermissionRequest", "'decision':{'behavior':'allow'}") },
	{ "copilot PermissionRequest", CALL("x", "{}"),
	  "{'hookSpecificOutput': {'decision': {'behavior': 'deny', 'message': 'No.'}}}",
	  "{'behavior':'deny','message':'No.'}\n" },
	{ "gemini UserPromptSubmit", "{'prompt': 'p'}", "Mind.",
	  OWN("BeforeAgent", "'additionalContext':'Mind.'") },
	{ "copilot SessionStart", "{}", "{'additionalContext': 'Mind.'}",
	  "{'additionalContext':'Mind.'}\n" },
	{ "cursor PreToolUse", CALL("x", "{}"), "{'permission': 'deny', 'user_message': 'No.'}",
	  "{'permission':'deny','user_message':'No.'}\n" },
	{ "cursor SessionStart", "{}", "Mind.", "{'additional_context':'Mind.'}\n" },
	{ "cursor Stop", "{}", "{'decision': 'block', 'reason': 'Go on.'}",
	  "{'followup_message':'Go on.'}\n" },
	{ "copilot Stop", "{}", "{'decision': 'block', 'reason': 'Go on.', 'continue': false}",
	  "" },
	{ "gemini Stop", "{}",
	  "{'continue': false, 'stopReason': 'Enough.', 'systemMessage': 'Hi.'}",
	  "{'continue':false,'stopReason':'Enough.','systemMessage':'Hi.'}\n" },
};

TEST_EACH(an_answer_is_said_in_the_clients_dialect, COUNT(answers))
{
	outcome got = translate(answers[_i][0], answers[_i][1], printing(answers[_i][2]));

	ck_assert_int_eq(got.code, 0);
	ck_assert_str_eq(got.out, requoted(answers[_i][3]));
}

TEST(a_hook_may_write_much_before_it_reads_or_never_read)
{
	const char *large = text(CALL("Bash", "{'command': '%*s'}"), 1 << 20, "");

	ck_assert_int_eq(translate("codex PreToolUse", large, "exit 2").code, 2);
	ck_assert_int_eq(translate("codex PreToolUse", large, "cat payload; cat >seen").code, 0);
	ck_assert_uint_gt(strlen(read_file("seen")), 1 << 20);
}

TEST(what_a_hook_leaves_running_is_not_waited_for)
{
	sh("mkfifo gate");

	outcome got = translate("codex Stop", "{}", "cat gate & echo Go on. >&2; exit 2");

	sh(": >gate");
	ck_assert_str_eq(got.err, "Go on.\n");
}

TEST(only_a_dialects_own_events_are_translated)
{
	assert_contains(ctl(2, "hook claude Stop true </dev/null").err, "no hooks are translated");
	assert_contains(ctl(2, "hook opencode Stop true </dev/null").err,
			"no hooks are translated");
}

static const struct {
	bndl_event_options options;
	const char *message;
} misuses[] = {
	{ { sizeof(bndl_event_options), NULL, "Stop" }, "the provider is missing" },
	{ { sizeof(bndl_event_options), "codex" }, "the event is missing" },
	{ { sizeof(bndl_event_options), "codex", "Stop", .payload_length = 1 },
	  "the payload is missing" },
	{ { sizeof(bndl_event_options), "codex", "Halt" },
	  "no hooks are translated for Halt in codex" },
	{ { sizeof(bndl_event_options), "claude", "Stop" },
	  "no hooks are translated for Stop in claude" },
};

TEST_EACH(a_misuse_says_what_was_wrong, COUNT(misuses))
{
	bndl_event *event;

	ck_assert_int_eq(bndl_translate_event(&event, &misuses[_i].options), BNDL_MISUSE);
	ck_assert_str_eq(
		bndl_diagnostic_message(bndl_report_diagnostic(bndl_event_report(event), 0)),
		misuses[_i].message);
	bndl_event_free(event);
}
