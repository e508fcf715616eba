/* One row for each provider. bundlelife-providers(7) says how each was checked. */
#include "provider/provider.h"

#include "base/limits.h"
#include "provider/features.h"

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define HAS(feature, support) [BNDL__FEATURE_##feature] = BNDL__SUPPORT_##support

#define AGENTS [BNDL_KIND_AGENT]
#define COMMANDS [BNDL_KIND_COMMAND]
#define SKILLS [BNDL_KIND_SKILL]
#define RULES [BNDL_KIND_RULE]

#define TOOL(name) [BNDL__TOOL_##name]

#define MANUAL [BNDL__LIMIT_MANUAL]
#define HIDDEN [BNDL__LIMIT_HIDDEN]
#define TURNS [BNDL__LIMIT_TURNS]
#define MINUTES [BNDL__LIMIT_MINUTES]

/* Claude Code's keys for who starts a skill, which others have taken up. */
#define NO_MODEL MANUAL = { .key = "disable-model-invocation", .value = "true" }
#define NO_MENU HIDDEN = { .key = "user-invocable", .value = "false" }
/* Codex reads this from a file beside the skill. */
#define CODEX_POLICY MANUAL = { .key = "allow_implicit_invocation", .value = "false" }

/* Every provider but Claude Code reads this folder. */
#define SHARED_SKILLS .layout = BNDL__AS_SKILL, .folder = ".agents/skills", .naming = BNDL__FLAT
#define COMMAND_SKILLS .layout = BNDL__AS_SKILL, .folder = ".agents/skills", .naming = BNDL__SLUG
/* The limit is Codex's, and binds all who share the file. */
#define AGENTS_MD                                                                                  \
	.layout = BNDL__AS_BLOCK, .folder = ".agents/rules", .suffix = ".md",                      \
	.body_limit = 32 * BNDL__KIB, .file = "AGENTS.md"

static const char *const usual_transports[] = { "stdio", "http", "sse", NULL };
static const char *const copilot_skill_keys[] = { "argument-hint", "allowed-tools", NULL };
static const char *const windsurf_skill_keys[] = { "argument-hint", "permissions", NULL };

const char *const bndl__scope_keys[] = {
	"paths", "globs", "applyTo", "alwaysApply", "trigger", NULL
};

#define FOLDER_VARIABLES                                                                           \
	"${workspaceFolder}", "${workspaceFolderBasename}", "${userHome}", "${pathSeparator}",     \
		"${/}"

const char *const bndl__editor_variables[] = { FOLDER_VARIABLES, "${workspaceFolder:", "${input:",
					       "${config:",      "${command:",         NULL };

/* clang-format off */
/* Factory runs its own command where a custom one has the same name. */
static const char *const factory_commands[] = {
	"account", "agent-effectiveness-report", "archive", "automations", "billing", "btw", "bug",
	"cd", "clear", "commands", "compress", "connectors", "context", "copy", "cost",
	"create-skill", "cwd", "diagnostics", "droids", "exit", "fast", "favorite", "fork",
	"git-ai", "help", "hooks", "ide", "install-slack-app", "language", "limits", "link-work",
	"login", "logout", "loop", "mcp", "missions", "model", "new", "pin", "plugins", "quit",
	"readiness-fix", "readiness-report", "rename", "review", "rewind-conversation", "sessions",
	"settings", "setup-incident-response", "share", "skills", "stats", "status", "statusline",
	"terminal-setup", "themes", "tree", NULL
};

const bndl__provider bndl__providers[] = {
	{
		.id = "claude",
		.title = "Claude Code",
		.aliases = NAMES("claude-code"),
		.features = {
			HAS(CRON, NATIVE), HAS(TEAMS, NATIVE), HAS(TASKS, NATIVE), HAS(MCP, NATIVE),
			HAS(BEHAVIORS, HOOKS), HAS(CONTROL, MISSIONS),
		},
		.kinds = {
			AGENTS = {
				.layout = BNDL__AS_WRITTEN, .folder = ".claude/agents",
				.suffix = ".md",
				.limits = { TURNS = { .key = "maxTurns" } },
			},
			COMMANDS = {
				.layout = BNDL__AS_WRITTEN, .folder = ".claude/commands",
				.names_with_colons = true,
				.suffix = ".md",
				.limits = { NO_MODEL, NO_MENU },
			},
			SKILLS = {
				.layout = BNDL__AS_WRITTEN, .folder = ".claude/skills",
				.naming = BNDL__FLAT,
				.limits = { NO_MODEL, NO_MENU },
			},
			RULES = {
				.layout = BNDL__AS_WRITTEN, .folder = ".claude/rules",
				.suffix = ".md",
			},
		},
		.tools = {
			.names = {
				TOOL(READ) = "Read", TOOL(WRITE) = "Write", TOOL(EDIT) = "Edit",
				TOOL(BASH) = "Bash", TOOL(GREP) = "Grep", TOOL(GLOB) = "Glob",
				TOOL(FETCH) = "WebFetch", TOOL(SEARCH) = "WebSearch",
				TOOL(AGENT) = "Agent", TOOL(TODO) = "TodoWrite",
				TOOL(SKILL) = "Skill", TOOL(ASK) = "AskUserQuestion",
			},
		},
		.servers = {
			{
				.settings = { .file = ".mcp.json", .container = "/mcpServers" },
				.shape = BNDL__SERVER_CLAUDE, .takes_defaults = true,
			},
		},
		.instructions = NAMES("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
		.transports = NAMES("stdio", "http", "sse", "ws"),
		.old_hook_folder = ".claude/hooks",
		.importing_file = "CLAUDE.md",
	},
	{
		.id = "codex",
		.title = "Codex",
		.aliases = NAMES("openai"),
		.features = {
			HAS(CRON, EXTERNAL), HAS(TEAMS, MISSIONS), HAS(TASKS, MISSIONS),
			HAS(MCP, NATIVE), HAS(BEHAVIORS, MISSIONS), HAS(CONTROL, MISSIONS),
		},
		.kinds = {
			AGENTS = {
				.layout = BNDL__AS_TOML, .folder = ".codex/agents",
				.suffix = ".toml", .naming = BNDL__FLAT,
			},
			COMMANDS = { COMMAND_SKILLS, .limits = { CODEX_POLICY } },
			SKILLS = { SHARED_SKILLS, .limits = { CODEX_POLICY } },
			RULES = { AGENTS_MD },
		},
		.tools = { .read_only = { .key = "sandbox_mode", .value = "read-only" } },
		.servers = {
			{
				.settings = {
					.file = ".codex/config.toml", .container = "mcp_servers",
				},
				.shape = BNDL__SERVER_CODEX, .is_toml = true,
				.allow_key = "enabled_tools", .deny_key = "disabled_tools",
				.unset_is_empty = true, .name_signs = "_:@/.-",
			},
		},
		.transports = NAMES("stdio", "http"),
		.hidden_file = {
			.read = "AGENTS.override.md", .hidden = "AGENTS.md", .hides_ours = true,
			.hint = "move its text into AGENTS.md",
		},
	},
	{
		.id = "copilot",
		.title = "GitHub Copilot",
		.aliases = NAMES("github-copilot"),
		.features = {
			HAS(TEAMS, MISSIONS), HAS(TASKS, MISSIONS), HAS(MCP, NATIVE),
			HAS(BEHAVIORS, MISSIONS), HAS(CONTROL, MISSIONS),
		},
		.kinds = {
			AGENTS = {
				.layout = BNDL__AS_MARKDOWN, .folder = ".github/agents",
				.suffix = ".agent.md", .naming = BNDL__FLAT,
				.keys = NAMES("agents", "target"),
				.limits = { NO_MODEL, NO_MENU },
				.body_limit = 30000,
			},
			COMMANDS = {
				COMMAND_SKILLS, .keys = copilot_skill_keys,
				.limits = { NO_MODEL },
			},
			SKILLS = {
				SHARED_SKILLS, .keys = copilot_skill_keys,
				.limits = { NO_MODEL, NO_MENU },
			},
			RULES = {
				.layout = BNDL__AS_MARKDOWN, .folder = ".github/instructions",
				.suffix = ".instructions.md", .naming = BNDL__FLAT,
				.keys = NAMES("excludeAgent"),
			},
		},
		.tools = {
			.list_key = "tools", .may_be_empty = true,
			.names = {
				TOOL(READ) = "read", TOOL(WRITE) = "edit", TOOL(EDIT) = "edit",
				TOOL(BASH) = "execute", TOOL(GREP) = "search",
				TOOL(GLOB) = "search", TOOL(FETCH) = "web", TOOL(SEARCH) = "web",
				TOOL(AGENT) = "agent", TOOL(TODO) = "todo",
			},
			.server_prefix = "", .server_separator = "/",
		},
		.scope = { .globs_key = "applyTo" },
		.servers = {
			{
				.settings = {
					.file = ".mcp.json", .alternative = ".github/mcp.json",
					.container = "/mcpServers",
				},
				.shape = BNDL__SERVER_CLAUDE, .takes_defaults = true,
				.allow_key = "tools",
			},
			{
				.settings = { .file = ".vscode/mcp.json", .container = "/servers" },
				.shape = BNDL__SERVER_TYPED, .variable_prefix = "${env:",
				.project_variable = "${workspaceFolder}",
				.editor_variables = bndl__editor_variables,
				.sandbox_key = "sandboxEnabled",
			},
		},
		.instructions = NAMES(".github/copilot-instructions.md", "CLAUDE.md"),
		.transports = usual_transports,
		.also_reads = NAMES(".claude/rules", "AGENTS.md", "GEMINI.md"),
		.hidden_file = {
			.read = ".mcp.json", .hidden = ".github/mcp.json",
			.hint = "if you use the Copilot CLI, move its servers into .mcp.json",
		},
	},
	{
		.id = "cursor",
		.title = "Cursor",
		.features = {
			HAS(TEAMS, MISSIONS), HAS(TASKS, MISSIONS), HAS(MCP, NATIVE),
			HAS(BEHAVIORS, MISSIONS), HAS(CONTROL, MISSIONS),
		},
		.kinds = {
			AGENTS = {
				.layout = BNDL__AS_MARKDOWN, .folder = ".cursor/agents",
				.suffix = ".md", .naming = BNDL__FLAT, .bare_values = true,
			},
			COMMANDS = {
				.layout = BNDL__AS_TEXT, .folder = ".cursor/commands",
				.suffix = ".md", .naming = BNDL__FLAT, .user_only = true,
			},
			SKILLS = {
				SHARED_SKILLS, .keys = NAMES("paths"),
				.limits = { NO_MODEL, NO_MENU },
			},
			RULES = {
				.layout = BNDL__AS_MARKDOWN, .folder = ".cursor/rules",
				.suffix = ".mdc", .bare_values = true,
			},
		},
		.tools = { .read_only = { .key = "readonly", .value = "true" } },
		.scope = {
			.mode_key = "alwaysApply", .always = "true", .by_globs = "false",
			.on_request = "false", .manual = "false", .globs_key = "globs",
			.bare_globs = true,
		},
		.servers = {
			{
				.settings = {
					.file = ".cursor/mcp.json", .container = "/mcpServers",
				},
				.shape = BNDL__SERVER_TYPED, .variable_prefix = "${env:",
				.project_variable = "${workspaceFolder}",
				.editor_variables = NAMES(FOLDER_VARIABLES),
			},
		},
		.transports = usual_transports,
		.also_reads = NAMES(".claude/skills", "AGENTS.md"),
	},
	{
		.id = "opencode",
		.title = "opencode",
		.features = {
			HAS(TEAMS, MISSIONS), HAS(TASKS, MISSIONS), HAS(MCP, NATIVE),
			HAS(BEHAVIORS, MISSIONS), HAS(CONTROL, MISSIONS),
		},
		.kinds = {
			AGENTS = {
				.layout = BNDL__AS_MARKDOWN, .folder = ".opencode/agents",
				.suffix = ".md", .naming = BNDL__FLAT,
				.reserved_names = NAMES("build", "plan", "general", "explore",
					"compaction", "summary", "title"),
				.limits = {
					MANUAL = {
						.key = "mode", .value = "primary",
						.otherwise = "subagent",
					},
					HIDDEN = { .key = "hidden", .value = "true" },
					TURNS = { .key = "steps" },
				},
			},
			COMMANDS = {
				.layout = BNDL__AS_MARKDOWN, .folder = ".opencode/commands",
				.suffix = ".md", .placeholders = BNDL__COUNTED_FROM_ONE,
				.runs_shell = true, .user_only = true,
			},
			SKILLS = {
				SHARED_SKILLS,
				.limits = { MANUAL = { .key = "permission", .value = "deny" } },
			},
			RULES = {
				.layout = BNDL__AS_TEXT, .folder = ".opencode/rules",
				.suffix = ".md", .naming = BNDL__FLAT,
			},
		},
		.tools = {
			.permission_key = "permission",
			.names = {
				TOOL(READ) = "read", TOOL(WRITE) = "edit", TOOL(EDIT) = "edit",
				TOOL(BASH) = "bash", TOOL(GREP) = "grep", TOOL(GLOB) = "glob",
				TOOL(FETCH) = "webfetch", TOOL(SEARCH) = "websearch",
				TOOL(AGENT) = "task", TOOL(TODO) = "todowrite",
				TOOL(SKILL) = "skill", TOOL(ASK) = "question",
			},
			.other_names = NAMES("list", "lsp", "codesearch"),
			.custom_folders = NAMES(".opencode/tools", ".opencode/tool",
				".opencode/plugins", ".opencode/plugin"),
			.server_prefix = "", .server_separator = "_",
		},
		.rule_index = {
			.file = "opencode.json", .alternative = "opencode.jsonc",
			.container = "/instructions",
		},
		/* opencode merges this file over the others. The key is a pattern that matches the
		 * permission "skill", so it adds to the user's own key and does not replace it. */
		.skill_hiding = {
			.settings = {
				.file = ".opencode/opencode.json",
				.container = "/permission/skill*",
			},
			.verdict = "deny",
		},
		.servers = {
			{
				.settings = {
					.file = "opencode.json", .alternative = "opencode.jsonc",
					.container = "/mcp",
				},
				.shape = BNDL__SERVER_OPENCODE, .variable_prefix = "{env:",
				.unset_is_empty = true,
			},
		},
		.transports = usual_transports,
		.also_reads = NAMES("AGENTS.md"),
		.hidden_file = {
			.read = "AGENTS.md", .hidden = "CLAUDE.md",
			.hint = "if you use opencode, list CLAUDE.md under "
				"\"instructions\" in opencode.json",
		},
	},
	{
		.id = "gemini",
		.title = "Gemini CLI",
		.features = { HAS(MCP, NATIVE) },
		.kinds = {
			AGENTS = {
				.layout = BNDL__AS_MARKDOWN, .folder = ".gemini/agents",
				.suffix = ".md", .naming = BNDL__SLUG, .fills_templates = true,
				.reserved_names = NAMES("browser_agent", "cli_help",
					"codebase_investigator", "generalist"),
				.limits = {
					TURNS = { .key = "max_turns" },
					MINUTES = { .key = "timeout_mins" },
				},
			},
			COMMANDS = {
				.layout = BNDL__AS_TOML, .folder = ".gemini/commands",
				.names_with_colons = true,
				.suffix = ".toml", .placeholders = BNDL__ALL_ARGUMENTS,
				.user_only = true,
			},
			SKILLS = { SHARED_SKILLS },
			RULES = {
				.layout = BNDL__AS_BLOCK, .folder = ".gemini/rules",
				.suffix = ".md", .file = "GEMINI.md", .imports_files = true,
			},
		},
		.tools = {
			.list_key = "tools", .may_be_empty = true,
			.names = {
				TOOL(READ) = "read_file", TOOL(WRITE) = "write_file",
				TOOL(EDIT) = "replace", TOOL(BASH) = "run_shell_command",
				TOOL(GREP) = "grep_search", TOOL(GLOB) = "glob",
				TOOL(FETCH) = "web_fetch", TOOL(SEARCH) = "google_web_search",
				TOOL(TODO) = "write_todos", TOOL(SKILL) = "activate_skill",
				TOOL(ASK) = "ask_user",
			},
			.server_prefix = "mcp_", .server_separator = "_", .splits_at_first = true,
		},
		.skill_hiding = {
			.settings = {
				.file = ".gemini/settings.json", .container = "/skills/disabled",
			},
		},
		.servers = {
			{
				.settings = {
					.file = ".gemini/settings.json", .container = "/mcpServers",
				},
				.shape = BNDL__SERVER_GEMINI,
				.takes_defaults = true, .takes_bare_variables = true,
				.allow_key = "includeTools", .deny_key = "excludeTools",
			},
		},
		.transports = usual_transports,
	},
	{
		.id = "factory",
		.title = "Factory Droid",
		.aliases = NAMES("factory-ai"),
		.features = {
			HAS(TEAMS, UNNAMED), HAS(TASKS, UNNAMED), HAS(MCP, UNNAMED),
			HAS(BEHAVIORS, MISSIONS), HAS(CONTROL, UNNAMED),
		},
		.kinds = {
			AGENTS = {
				.layout = BNDL__AS_MARKDOWN, .folder = ".factory/droids",
				.suffix = ".md", .naming = BNDL__SLUG, .description_limit = 500,
			},
			COMMANDS = {
				.layout = BNDL__AS_MARKDOWN, .folder = ".factory/commands",
				.suffix = ".md", .naming = BNDL__FLAT,
				.keys = NAMES("argument-hint"), .placeholders = BNDL__ALL_ARGUMENTS,
				.user_only = true, .reserved_names = factory_commands,
			},
			SKILLS = { SHARED_SKILLS, .limits = { NO_MODEL, NO_MENU } },
			RULES = { AGENTS_MD },
		},
		.tools = {
			.list_key = "tools",
			.names = {
				TOOL(READ) = "Read", TOOL(WRITE) = "Create", TOOL(EDIT) = "Edit",
				TOOL(BASH) = "Execute", TOOL(GREP) = "Grep", TOOL(GLOB) = "Glob",
				TOOL(FETCH) = "FetchUrl", TOOL(SEARCH) = "WebSearch",
				TOOL(SKILL) = "Skill",
			},
			.servers_key = "mcpServers", .server_prefix = "", .server_separator = "___",
		},
		.servers = {
			{
				.settings = {
					.file = ".factory/mcp.json", .container = "/mcpServers",
				},
				.shape = BNDL__SERVER_TYPED, .variable_prefix = "${",
				.variables_only_in_maps = true,
				.allow_key = "enabledTools", .deny_key = "disabledTools",
			},
		},
		.transports = usual_transports,
	},
	{
		.id = "windsurf",
		.title = "Devin Desktop (Windsurf)",
		.aliases = NAMES("devin", "devin-desktop", "devin-local", "cascade"),
		.features = {
			HAS(TEAMS, MISSIONS), HAS(TASKS, MISSIONS), HAS(MCP, NATIVE),
			HAS(BEHAVIORS, MISSIONS), HAS(CONTROL, MISSIONS),
		},
		.kinds = {
			AGENTS = {
				.layout = BNDL__AS_MARKDOWN, .folder = ".devin/agents",
				.suffix = ".md", .naming = BNDL__FLAT,
			},
			COMMANDS = {
				COMMAND_SKILLS, .keys = windsurf_skill_keys,
				.limits = { NO_MODEL },
			},
			SKILLS = {
				SHARED_SKILLS, .keys = windsurf_skill_keys,
				.limits = { NO_MODEL },
			},
			RULES = {
				.layout = BNDL__AS_MARKDOWN, .folder = ".devin/rules",
				.suffix = ".md", .naming = BNDL__FLAT, .body_limit = 12000,
			},
		},
		.tools = {
			.list_key = "allowed-tools",
			.names = {
				TOOL(READ) = "read", TOOL(WRITE) = "write", TOOL(EDIT) = "edit",
				TOOL(BASH) = "exec", TOOL(GREP) = "grep", TOOL(GLOB) = "glob",
				TOOL(FETCH) = "webfetch", TOOL(SKILL) = "skill",
			},
			.server_prefix = "mcp__", .server_separator = "__",
		},
		.scope = {
			.mode_key = "trigger", .always = "always_on", .by_globs = "glob",
			.on_request = "model_decision", .manual = "manual", .globs_key = "globs",
		},
		.servers = {
			{
				.settings = {
					.file = ".devin/mcp_config.json",
					.container = "/mcpServers",
				},
				.shape = BNDL__SERVER_CLAUDE, .variable_prefix = "${env:",
				.deny_key = "disabledTools",
			},
		},
		.instructions = NAMES("CLAUDE.md"),
		.transports = usual_transports,
		.also_reads = NAMES("AGENTS.md", ".cursor/rules", ".claude/skills",
			".claude/commands", ".mcp.json"),
	},
	{
		.id = "warp",
		.title = "Warp",
		.features = {
			HAS(TEAMS, MISSIONS), HAS(TASKS, MISSIONS), HAS(MCP, NATIVE),
			HAS(BEHAVIORS, MISSIONS), HAS(CONTROL, MISSIONS),
		},
		.kinds = {
			COMMANDS = { COMMAND_SKILLS, .placeholders = BNDL__COUNTED_FROM_ZERO },
			SKILLS = { SHARED_SKILLS, .placeholders = BNDL__COUNTED_FROM_ZERO },
			RULES = { AGENTS_MD },
		},
		.servers = {
			{
				.settings = {
					.file = ".warp/.mcp.json", .container = "/mcpServers",
				},
				.shape = BNDL__SERVER_UNTYPED, .variable_prefix = "${",
			},
		},
		.transports = usual_transports,
		.also_reads = NAMES(".claude/skills", ".mcp.json", ".codex/config.toml"),
		.hidden_file = {
			.read = "WARP.md", .hidden = "AGENTS.md", .hides_ours = true,
			.hint = "move its text into AGENTS.md",
		},
	},
	{
		.id = "generic",
		.title = "Any tool that reads AGENTS.md",
		.is_stand_in = true,
		.kinds = {
			COMMANDS = { COMMAND_SKILLS },
			SKILLS = { SHARED_SKILLS },
			RULES = { AGENTS_MD },
		},
	},
};
/* clang-format on */

const size_t bndl__provider_count = BNDL__COUNT(bndl__providers);
