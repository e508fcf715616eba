/* One row for each provider. bundlelife-providers(7) says how each was checked. */
#include "model/provider.h"

#include "base/limits.h"

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

#define AGENTS [BNDL_KIND_AGENT]
#define COMMANDS [BNDL_KIND_COMMAND]
#define SKILLS [BNDL_KIND_SKILL]
#define RULES [BNDL_KIND_RULE]

/* Every provider but Claude Code reads this tree. */
#define SHARED_SKILLS BNDL__AS_SKILL, ".agents/skills", NULL, BNDL__FLAT
#define COMMAND_SKILLS BNDL__AS_SKILL, ".agents/skills", NULL, BNDL__SLUG
/* The limit is Codex's, and binds all who share the file. */
#define AGENTS_MD                                                                                  \
	BNDL__AS_BLOCK, ".agents/rules", ".md", BNDL__NESTED, .body_limit = 32 * BNDL__KIB,        \
							      .file = "AGENTS.md"

static const char *const usual_transports[] = { "stdio", "http", "sse", NULL };
static const char *const copilot_skill_keys[] = { "argument-hint", "disable-model-invocation",
						  "user-invocable", "allowed-tools", NULL };
static const char *const windsurf_skill_keys[] = { "argument-hint", "disable-model-invocation",
						   NULL };

/* clang-format off */
const bndl__provider bndl__providers[BNDL__PROVIDER_COUNT] = {
	{
		"claude", "Claude Code", NAMES("claude-code"),
		.places = {
			AGENTS = { BNDL__AS_WRITTEN, ".claude/agents", ".md" },
			COMMANDS = { BNDL__AS_WRITTEN, ".claude/commands", ".md" },
			SKILLS = { BNDL__AS_WRITTEN, ".claude/skills", NULL, BNDL__FLAT },
			RULES = { BNDL__AS_WRITTEN, ".claude/rules", ".md" },
		},
		.servers = { { { ".mcp.json", NULL, "/mcpServers" }, BNDL__SERVER_CLAUDE } },
		.transports = NAMES("stdio", "http", "sse", "ws"),
		.hooks = { ".claude/settings.json", NULL, "/hooks" },
		.hook_folder = ".claude/hooks",
	},
	{
		"codex", "Codex", NAMES("openai"),
		.places = {
			AGENTS = { BNDL__AS_TOML, ".codex/agents", ".toml", BNDL__FLAT },
			COMMANDS = { COMMAND_SKILLS, NAMES("disable-model-invocation") },
			SKILLS = { SHARED_SKILLS },
			RULES = { AGENTS_MD },
		},
		.tools = { .read_only = "sandbox_mode = \"read-only\"\n" },
		.servers = { { { ".codex/config.toml", NULL, "mcp_servers" }, BNDL__SERVER_CODEX } },
		.transports = NAMES("stdio", "http"),
	},
	{
		"copilot", "GitHub Copilot", NAMES("github-copilot"),
		.places = {
			AGENTS = { BNDL__AS_MARKDOWN, ".github/agents", ".agent.md", BNDL__FLAT,
				   .body_limit = 30000 },
			COMMANDS = { COMMAND_SKILLS, copilot_skill_keys },
			SKILLS = { SHARED_SKILLS, copilot_skill_keys },
			RULES = { BNDL__AS_MARKDOWN, ".github/instructions", ".instructions.md",
				  BNDL__FLAT },
		},
		.tools = {
			.list_key = "tools", .may_be_empty = true,
			.names = { "read", "edit", "edit", "execute", "search", "search", "web", "web",
				   "agent", "todo" },
			.server_prefix = "", .server_separator = "/",
		},
		.scope = { "applyTo: \"**\"\n", "", NULL, "applyTo" },
		.servers = {
			{ { ".mcp.json", ".github/mcp.json", "/mcpServers" }, BNDL__SERVER_CLAUDE },
			{ { ".vscode/mcp.json", NULL, "/servers" }, BNDL__SERVER_TYPED, "${env:" },
		},
		.transports = usual_transports,
		.also_reads = NAMES(".claude/rules", "AGENTS.md", "GEMINI.md"),
	},
	{
		"cursor", "Cursor", NULL,
		.places = {
			AGENTS = { BNDL__AS_MARKDOWN, ".cursor/agents", ".md", BNDL__FLAT },
			COMMANDS = { BNDL__AS_TEXT, ".cursor/commands", ".md", BNDL__FLAT },
			SKILLS = { SHARED_SKILLS, NAMES("disable-model-invocation") },
			RULES = { BNDL__AS_MARKDOWN, ".cursor/rules", ".mdc" },
		},
		.tools = { .read_only = "readonly: true\n" },
		.scope = { "alwaysApply: true\n", "alwaysApply: false\n", "alwaysApply: false\n",
			   "globs", .bare_globs = true },
		.servers = {
			{ { ".cursor/mcp.json", NULL, "/mcpServers" }, BNDL__SERVER_TYPED, "${env:" },
		},
		.transports = usual_transports,
		.also_reads = NAMES(".claude/skills", "AGENTS.md"),
	},
	{
		"opencode", "opencode", NULL,
		.places = {
			AGENTS = { BNDL__AS_MARKDOWN, ".opencode/agents", ".md", BNDL__FLAT,
				   .fixed = "mode: subagent\n" },
			COMMANDS = { BNDL__AS_MARKDOWN, ".opencode/commands", ".md",
				     .placeholders = BNDL__COUNTED_FROM_ONE, .runs_shell = true },
			SKILLS = { SHARED_SKILLS },
			RULES = { BNDL__AS_TEXT, ".opencode/rules", ".md", BNDL__FLAT },
		},
		.tools = {
			.permission_key = "permission",
			.names = { "read", "edit", "edit", "bash", "grep", "glob", "webfetch",
				   "websearch", "task", "todowrite", "skill", "question" },
			.server_prefix = "", .server_separator = "_",
		},
		.rule_index = { "opencode.json", "opencode.jsonc", "/instructions" },
		.servers = {
			{ { "opencode.json", "opencode.jsonc", "/mcp" }, BNDL__SERVER_OPENCODE, "{env:" },
		},
		.transports = usual_transports,
		.also_reads = NAMES("AGENTS.md"),
	},
	{
		"gemini", "Gemini CLI", NULL,
		.places = {
			AGENTS = { BNDL__AS_MARKDOWN, ".gemini/agents", ".md", BNDL__SLUG },
			COMMANDS = { BNDL__AS_TOML, ".gemini/commands", ".toml",
				     .placeholders = BNDL__ALL_ARGUMENTS },
			SKILLS = { SHARED_SKILLS },
			RULES = { BNDL__AS_BLOCK, ".gemini/rules", ".md", .file = "GEMINI.md" },
		},
		.tools = {
			.list_key = "tools", .may_be_empty = true,
			.names = { "read_file", "write_file", "replace", "run_shell_command",
				   "grep_search", "glob", "web_fetch", "google_web_search", NULL,
				   "write_todos", "activate_skill", "ask_user" },
			.server_prefix = "mcp_", .server_separator = "_", .splits_at_first = true,
		},
		.servers = {
			{ { ".gemini/settings.json", NULL, "/mcpServers" }, BNDL__SERVER_GEMINI },
		},
		.transports = usual_transports,
	},
	{
		"factory", "Factory Droid", NAMES("factory-ai"),
		.places = {
			AGENTS = { BNDL__AS_MARKDOWN, ".factory/droids", ".md", BNDL__SLUG,
				   .description_limit = 500 },
			COMMANDS = { BNDL__AS_MARKDOWN, ".factory/commands", ".md", BNDL__FLAT,
				     NAMES("argument-hint"), .placeholders = BNDL__ALL_ARGUMENTS },
			SKILLS = { SHARED_SKILLS, NAMES("disable-model-invocation", "user-invocable") },
			RULES = { AGENTS_MD },
		},
		.tools = {
			.list_key = "tools",
			.names = { "Read", "Create", "Edit", "Execute", "Grep", "Glob", "FetchUrl",
				   "WebSearch" },
		},
		.servers = { { { ".factory/mcp.json", NULL, "/mcpServers" }, BNDL__SERVER_TYPED, "${" } },
		.transports = usual_transports,
	},
	{
		"windsurf", "Devin Desktop (Windsurf)",
		NAMES("devin", "devin-desktop", "devin-local", "cascade"),
		.places = {
			AGENTS = { BNDL__AS_MARKDOWN, ".devin/agents", ".md", BNDL__FLAT },
			COMMANDS = { COMMAND_SKILLS, windsurf_skill_keys },
			SKILLS = { SHARED_SKILLS, windsurf_skill_keys },
			RULES = { BNDL__AS_MARKDOWN, ".devin/rules", ".md", BNDL__FLAT,
				  .body_limit = 12000 },
		},
		.tools = {
			.list_key = "allowed-tools",
			.names = { "read", "write", "edit", "exec", "grep", "glob" },
		},
		.scope = { "trigger: always_on\n", "trigger: glob\n", "trigger: model_decision\n",
			   "globs" },
		.servers = {
			{ { ".devin/mcp_config.json", NULL, "/mcpServers" }, BNDL__SERVER_CLAUDE,
			  "${env:" },
		},
		.transports = usual_transports,
		.also_reads = NAMES("AGENTS.md", ".cursor/rules"),
	},
	{
		"warp", "Warp", NULL,
		.places = {
			COMMANDS = { COMMAND_SKILLS, .placeholders = BNDL__COUNTED_FROM_ZERO },
			SKILLS = { SHARED_SKILLS, .placeholders = BNDL__COUNTED_FROM_ZERO },
			RULES = { AGENTS_MD },
		},
		.servers = { { { ".warp/.mcp.json", NULL, "/mcpServers" }, BNDL__SERVER_UNTYPED, "${" } },
		.transports = usual_transports,
		.also_reads = NAMES(".claude/skills", ".mcp.json", ".codex/config.toml"),
	},
	{
		"generic", "Any tool that reads AGENTS.md", NULL,
		.places = {
			COMMANDS = { COMMAND_SKILLS },
			SKILLS = { SHARED_SKILLS },
			RULES = { AGENTS_MD },
		},
	},
};
/* clang-format on */
