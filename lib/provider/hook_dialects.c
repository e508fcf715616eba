/* One row for each client that has hooks. bundlelife-hooks(5) says how each was checked. */
#include "provider/hook_dialects.h"

#include "base/path.h"
#include "base/str.h"

/* clang-format off */
#define ON(event) [BNDL__##event]
#define TOOLS(...) ((const bndl__hook_tool[]){ __VA_ARGS__, { 0 } })
#define WORDS(...) ((const bndl__hook_word[]){ __VA_ARGS__, { 0 } })
#define SWITCHES(...) ((const bndl__hook_switch[]){ __VA_ARGS__, { 0 } })
#define SAME(name) { name, name }
#define PATCH(name, key) { name, "Write", BNDL__PATCH, key }, { name, "Edit", BNDL__PATCH, key }
#define FILE_ARGUMENT(name) \
	{ name, "file_path", "Read" }, { name, "file_path", "Write" }, { name, "file_path", "Edit" }
#define SHORT_STRINGS { "old_str", "old_string" }, { "new_str", "new_string" }
#define CAMEL_CASE \
	FILE_ARGUMENT("filePath"), { "oldString", "old_string" }, { "newString", "new_string" }

#define OWN "hookSpecificOutput."
#define CLAUDE_DECISION(value) { OWN "permissionDecision", value, OWN "permissionDecisionReason" }
#define BLOCK { "decision", "block", "reason" }

/* The events that most clients have under Claude Code's names. */
#define USUAL_EVENTS                                                                               \
	ON(BEFORE_TOOL) = "PreToolUse", ON(AFTER_TOOL) = "PostToolUse",                            \
	ON(PROMPT) = "UserPromptSubmit", ON(STOP) = "Stop", ON(SESSION_START) = "SessionStart",    \
	ON(SESSION_END) = "SessionEnd"

const bndl__event_spec bndl__events[BNDL__EVENT_COUNT] = {
	ON(BEFORE_TOOL) = { "PreToolUse", "tool_name", BNDL__REFUSES },
	ON(PERMISSION) = { "PermissionRequest", "tool_name", BNDL__REFUSES },
	ON(PROMPT) = { "UserPromptSubmit", NULL, BNDL__REFUSES, .text_is_context = true },
	ON(AFTER_TOOL) = { "PostToolUse", "tool_name", BNDL__GIVES_FEEDBACK },
	ON(TOOL_FAILURE) = { "PostToolUseFailure", "tool_name", BNDL__GIVES_FEEDBACK },
	ON(STOP) = { "Stop", NULL, BNDL__KEEPS_GOING },
	ON(SUBAGENT_STOP) = { "SubagentStop", "agent_type", BNDL__KEEPS_GOING },
	ON(SUBAGENT_START) = { "SubagentStart", "agent_type" },
	ON(SESSION_START) = { "SessionStart", "source", .text_is_context = true },
	ON(SESSION_END) = { "SessionEnd", "reason" },
	ON(BEFORE_COMPACT) = { "PreCompact", "trigger" },
	ON(AFTER_COMPACT) = { "PostCompact", "trigger" },
	ON(NOTIFICATION) = { "Notification", "notification_type" },
};

const bndl__hook_dialect bndl__hook_dialects[] = {
	{
		.provider = "claude",
		.switches = SWITCHES({ "/disableAllHooks", true }),
		.settings = {
			.file = ".claude/settings.json", .container = "/hooks",
			.local = ".claude/settings.local.json",
		},
	},
	{
		.provider = "codex",
		.settings = { .file = ".codex/hooks.json", .container = "/hooks" },
		.is_positional = true,
		.trust_step = "runs a new or changed hook once you trust the project and approve "
			"the hook with /hooks",
		.events = {
			USUAL_EVENTS, ON(PERMISSION) = "PermissionRequest",
			ON(SUBAGENT_START) = "SubagentStart", ON(SUBAGENT_STOP) = "SubagentStop",
			ON(BEFORE_COMPACT) = "PreCompact", ON(AFTER_COMPACT) = "PostCompact",
		},
		.timeout_key = "timeout", .default_timeout = 600,
		.keys = (const char *const[]){ "async", "statusMessage", NULL },
		.matches_causes = true,
		.tools = TOOLS(SAME("Bash"), PATCH("apply_patch", "command"),
			{ "spawn_agent", "Agent" }),
		.server_prefix = "mcp__", .server_separator = "__",
		.answers = {
			.grant = { OWN "decision.behavior", "allow" },
			.allow_key = OWN "permissionDecision", .input_key = OWN "updatedInput",
			.context_key = OWN "additionalContext", .message_key = "systemMessage",
		},
	},
	{
		/* VS Code reads the same files, and has tools of its own. */
		.provider = "copilot",
		.switches = SWITCHES({ "/disableAllHooks", true },
				     { "/disableAllHooks", true, ".github/copilot/settings.json" }),
		.settings = { .container = "/hooks" },
		.folder = ".github/hooks", .suffix = ".json",
		.shape = BNDL__HOOK_LIST, .needs_version = true,
		.trust_step = "runs hooks once you trust the folder",
		.events = {
			USUAL_EVENTS, ON(PERMISSION) = "PermissionRequest",
			ON(TOOL_FAILURE) = "PostToolUseFailure",
			ON(SUBAGENT_START) = "subagentStart", ON(SUBAGENT_STOP) = "SubagentStop",
			ON(BEFORE_COMPACT) = "PreCompact", ON(NOTIFICATION) = "notification",
		},
		.other_events = {
			ON(BEFORE_TOOL) = "preToolUse", ON(AFTER_TOOL) = "postToolUse",
			ON(PROMPT) = "userPromptSubmitted", ON(STOP) = "agentStop",
			ON(SESSION_START) = "sessionStart", ON(SESSION_END) = "sessionEnd",
			ON(PERMISSION) = "permissionRequest",
			ON(TOOL_FAILURE) = "postToolUseFailure",
			ON(SUBAGENT_START) = "SubagentStart", ON(SUBAGENT_STOP) = "subagentStop",
			ON(BEFORE_COMPACT) = "preCompact",
		},
		.timeout_key = "timeoutSec", .default_timeout = 30,
		.project_variable = "COPILOT_PROJECT_DIR", .runs_claude_hooks = true,
		.tools = TOOLS(SAME("Bash"), SAME("Read"), SAME("Write"),
			{ "Edit", "Edit", BNDL__MAYBE_PATCH }, { "Edit", "Write", BNDL__PATCH },
			SAME("Grep"), SAME("Glob"), SAME("WebFetch"), SAME("WebSearch"),
			SAME("Agent"), SAME("AskUserQuestion"), { "skill", "Skill" },
			{ "run_in_terminal", "Bash", .is_unmatched = true },
			{ "read_file", "Read", .is_unmatched = true },
			{ "create_file", "Write", .is_unmatched = true },
			{ "replace_string_in_file", "Edit", .is_unmatched = true },
			{ "insert_edit_into_file", "Edit", .is_unmatched = true },
			{ "multi_replace_string_in_file", "Edit", BNDL__ONE_CALL, "replacements", true },
			{ "apply_patch", "Edit", BNDL__PATCH, "input", true }),
		.own_tools = WORDS({ "bash", "Bash" }, { "view", "Read" }, { "create", "Write" },
			{ "edit", "Edit" }, { "grep", "Grep" }, { "glob", "Glob" },
			{ "web_fetch", "WebFetch" }, { "task", "Agent" }),
		.arguments = WORDS(FILE_ARGUMENT("path"), { "file_text", "content" }, SHORT_STRINGS,
			CAMEL_CASE, { "code", "new_string", "Edit" },
			{ "agent_type", "subagent_type" }),
		.fields = WORDS({ "tool_result", "tool_response" }, { "sessionId", "session_id" },
			{ "toolName", "tool_name" }, { "toolInput", "tool_input" },
			{ "agentName", "agent_type" }, { "agent_name", "agent_type" }),
		.causes = WORDS({ "new", "startup", "source" },
			{ "user_exit", "prompt_input_exit", "reason" },
			{ "complete", "other", "reason" }),
		.server_prefix = "", .server_separator = "-",
		.answers = {
			.objections = {
				ON(BEFORE_TOOL) = CLAUDE_DECISION("deny"),
				ON(PERMISSION) = { "behavior", "deny", "message" },
				ON(PROMPT) = BLOCK,
				ON(AFTER_TOOL) = { .reason_key = "additionalContext" },
				ON(TOOL_FAILURE) = { .reason_key = "additionalContext" },
				ON(STOP) = BLOCK, ON(SUBAGENT_STOP) = BLOCK,
			},
			.ask = CLAUDE_DECISION("ask"), .allow = CLAUDE_DECISION("allow"),
			.grant = { "behavior", "allow" }, .input_key = OWN "updatedInput",
			.context_key = "additionalContext", .failure_blocks = true,
		},
	},
	{
		.provider = "cursor",
		.settings = { .file = ".cursor/hooks.json", .container = "/hooks" },
		.shape = BNDL__HOOK_LIST, .needs_version = true,
		.events = {
			ON(BEFORE_TOOL) = "preToolUse", ON(AFTER_TOOL) = "postToolUse",
			ON(TOOL_FAILURE) = "postToolUseFailure", ON(PROMPT) = "beforeSubmitPrompt",
			ON(STOP) = "stop", ON(SUBAGENT_START) = "subagentStart",
			ON(SUBAGENT_STOP) = "subagentStop", ON(SESSION_START) = "sessionStart",
			ON(SESSION_END) = "sessionEnd", ON(BEFORE_COMPACT) = "preCompact",
		},
		.timeout_key = "timeout", .default_timeout = 60,
		.project_variable = "CURSOR_PROJECT_DIR", .starts_in_project = true,
		.runs_claude_hooks = true,
		.tools = TOOLS({ "Shell", "Bash" }, SAME("Read"), SAME("Write"), { "Write", "Edit" },
			{ "Delete", "Edit" }, SAME("Grep"), SAME("WebFetch"), SAME("WebSearch"),
			{ "Task", "Agent" }),
		.arguments = WORDS({ "content", "new_string", "Edit" }),
		.fields = WORDS({ "conversation_id", "session_id" },
			{ "tool_output", "tool_response" }, { "error_message", "error" },
			{ "subagent_type", "agent_type" }),
		.server_prefix = "MCP:",
		.answers = {
			.objections = {
				ON(BEFORE_TOOL) = { "permission", "deny", "user_message" },
				ON(AFTER_TOOL) = { .reason_key = "additional_context" },
				ON(TOOL_FAILURE) = { .reason_key = "additional_context" },
				ON(STOP) = { .reason_key = "followup_message" },
				ON(SUBAGENT_STOP) = { .reason_key = "followup_message" },
			},
			.input_key = "updated_input", .context_key = "additional_context",
		},
	},
	{
		/* The module of render/hook_module.h makes the payload and reads the answer. */
		.provider = "opencode",
		.folder = ".opencode/plugins", .suffix = ".js", .shape = BNDL__HOOK_MODULE,
		.events = {
			ON(BEFORE_TOOL) = "tool.execute.before", ON(AFTER_TOOL) = "tool.execute.after",
			ON(PROMPT) = "chat.message", ON(SESSION_START) = "session.created",
		},
		.default_timeout = 600,
		.tools = TOOLS({ "bash", "Bash" }, { "read", "Read" }, { "write", "Write" },
			{ "edit", "Edit" }, PATCH("apply_patch", "patchText"), { "grep", "Grep" },
			{ "glob", "Glob" }, { "webfetch", "WebFetch" }, { "websearch", "WebSearch" },
			{ "task", "Agent" }, { "todowrite", "TodoWrite" }, { "skill", "Skill" },
			{ "question", "AskUserQuestion" }),
		.arguments = WORDS(CAMEL_CASE, { "replaceAll", "replace_all" },
			{ "name", "skill", "Skill" }, { "include", "glob", "Grep" }),
		.server_prefix = "", .server_separator = "_",
		.answers = { .input_key = "args", .context_key = "context" },
	},
	{
		.provider = "gemini",
		.switches = SWITCHES({ "/hooksConfig/enabled", false }),
		.settings = { .file = ".gemini/settings.json", .container = "/hooks" },
		.trust_step = "runs hooks once you trust the folder",
		.events = {
			ON(BEFORE_TOOL) = "BeforeTool", ON(AFTER_TOOL) = "AfterTool",
			ON(PROMPT) = "BeforeAgent", ON(STOP) = "AfterAgent",
			ON(SESSION_START) = "SessionStart", ON(SESSION_END) = "SessionEnd",
			ON(BEFORE_COMPACT) = "PreCompress", ON(NOTIFICATION) = "Notification",
		},
		.timeout_key = "timeout", .counts_milliseconds = true, .default_timeout = 60,
		.project_variable = "GEMINI_PROJECT_DIR", .starts_in_project = true,
		.fills_variables = true,
		/* web_fetch is left out: it has a prompt, and no address that a hook could judge. */
		.tools = TOOLS({ "run_shell_command", "Bash" }, { "read_file", "Read" },
			{ "write_file", "Write" }, { "replace", "Edit" }, { "grep_search", "Grep" },
			{ "glob", "Glob" }, { "google_web_search", "WebSearch" },
			{ "invoke_agent", "Agent" }, { "write_todos", "TodoWrite" },
			{ "activate_skill", "Skill" }, { "ask_user", "AskUserQuestion" }),
		.arguments = WORDS({ "dir_path", "path", "Grep" }, { "dir_path", "path", "Glob" },
			{ "include_pattern", "glob" }, { "allow_multiple", "replace_all" },
			{ "agent_name", "subagent_type" }, { "name", "skill", "Skill" }),
		.fields = WORDS({ "prompt_response", "last_assistant_message" }),
		.causes = WORDS({ "ToolPermission", "permission_prompt", "notification_type" },
			{ "exit", "prompt_input_exit", "reason" }),
		.server_prefix = "mcp_", .server_separator = "_",
		.answers = {
			/* It would take a reason on stderr that happens to be JSON for the answer. */
			.objections = {
				ON(BEFORE_TOOL) = BLOCK, ON(PROMPT) = BLOCK, ON(STOP) = BLOCK,
				ON(AFTER_TOOL) = { .reason_key = OWN "additionalContext" },
			},
			.input_key = OWN "tool_input", .context_key = OWN "additionalContext",
			.message_key = "systemMessage", .halt_key = "stopReason",
		},
	},
	{
		.provider = "factory",
		.switches = SWITCHES({ "/hooksDisabled", true, ".factory/settings.json" }),
		.settings = { .file = ".factory/hooks.json", .container = "" },
		.older_file = "settings.json",
		.trust_step = "runs hooks once you trust the folder",
		.events = {
			USUAL_EVENTS, ON(SUBAGENT_STOP) = "SubagentStop",
			ON(BEFORE_COMPACT) = "PreCompact", ON(NOTIFICATION) = "Notification",
		},
		.timeout_key = "timeout", .default_timeout = 60,
		.project_variable = "FACTORY_PROJECT_DIR", .fills_variables = true,
		.tools = TOOLS({ "Execute", "Bash" }, SAME("Read"), { "Create", "Write" },
			SAME("Edit"), PATCH("ApplyPatch", "input"), SAME("Grep"), SAME("Glob"),
			{ "FetchUrl", "WebFetch" }, SAME("WebSearch"), { "Task", "Agent" },
			SAME("TodoWrite"), SAME("Skill")),
		.arguments = WORDS(SHORT_STRINGS, { "change_all", "replace_all" },
			{ "glob_pattern", "glob" }, { "folder", "path", "Glob" }),
		.server_prefix = "", .server_separator = "___",
		.answers = {
			.ask = CLAUDE_DECISION("ask"), .allow = CLAUDE_DECISION("allow"),
			.input_key = OWN "updatedInput", .context_key = OWN "additionalContext",
			.message_key = "systemMessage", .halt_key = "stopReason",
		},
	},
	{
		/* Its manual does not name the arguments of its tools, so the usual names are tried. */
		.provider = "windsurf",
		.settings = { .file = ".devin/hooks.v1.json", .container = "" },
		.events = {
			USUAL_EVENTS, ON(PERMISSION) = "PermissionRequest",
			ON(AFTER_COMPACT) = "PostCompaction",
		},
		.timeout_key = "timeout", .default_timeout = 60,
		.project_variable = "DEVIN_PROJECT_DIR", .runs_claude_hooks = true,
		.tools = TOOLS({ "exec", "Bash" }, { "read", "Read" }, { "write", "Write" },
			{ "edit", "Edit" }, PATCH("apply_patch", NULL), { "grep", "Grep" },
			{ "glob", "Glob" }, { "webfetch", "WebFetch" }, { "run_subagent", "Agent" }),
		.arguments = WORDS(FILE_ARGUMENT("path"), SHORT_STRINGS),
		.server_prefix = "mcp__", .server_separator = "__",
		.answers = {
			.objections = {
				ON(BEFORE_TOOL) = BLOCK, ON(PERMISSION) = BLOCK, ON(PROMPT) = BLOCK,
				ON(STOP) = BLOCK,
				ON(AFTER_TOOL) = { .reason_key = OWN "additionalContext" },
			},
			.grant = { "decision", "approve" }, .context_key = OWN "additionalContext",
		},
	},
};
/* clang-format on */

const size_t bndl__hook_dialect_count = BNDL__COUNT(bndl__hook_dialects);

const bndl__hook_dialect *bndl__hook_dialect_of(const bndl__provider *provider)
{
	for (size_t i = 0; provider && i < bndl__hook_dialect_count; i++)
		if (bndl__equal(bndl__hook_dialects[i].provider, provider->id))
			return &bndl__hook_dialects[i];
	return NULL;
}

const bndl__hook_dialect *bndl__hook_dialect_at(const char *path)
{
	for (size_t i = 0; i < bndl__hook_dialect_count; i++) {
		const bndl__hook_dialect *dialect = &bndl__hook_dialects[i];
		const char *name = dialect->folder ? bndl__path_below(dialect->folder, path) : NULL;

		if (name ? !bndl__path_depth(name) && bndl__ends_with(name, dialect->suffix) :
			   bndl__equal(dialect->settings.file, path) ||
				    bndl__equal(dialect->settings.local, path))
			return dialect;
	}
	return NULL;
}

bool bndl__is_hook_folder(const char *path)
{
	for (size_t i = 0; i < bndl__hook_dialect_count; i++)
		if (bndl__equal(bndl__hook_dialects[i].folder, path))
			return true;
	return false;
}

bndl__event bndl__event_named(const char *name)
{
	bndl__event event = 0;

	while (event < BNDL__EVENT_COUNT && !bndl__equal(bndl__events[event].name, name))
		event++;
	return event;
}

bndl__event bndl__event_in(const bndl__hook_dialect *dialect, const char *name)
{
	bndl__event event = 0;

	while (event < BNDL__EVENT_COUNT && !bndl__equal(dialect->events[event], name) &&
	       !bndl__equal(dialect->other_events[event], name))
		event++;
	return event;
}

bool bndl__is_tool_event(bndl__event event)
{
	return bndl__equal(bndl__events[event].subject, "tool_name");
}

const char *bndl__claude_word(const bndl__hook_word *words, const char *name, const char *only)
{
	for (; words && words->name; words++)
		if (bndl__equal(words->name, name) &&
		    (!words->only || bndl__equal(words->only, only)))
			return words->claude;
	return name;
}
