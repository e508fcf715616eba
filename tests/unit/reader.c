/* Files as people write them for each provider, read into the neutral form. */
#include "provider/reader.h"
#include "provider/server_reader.h"
#include "render/servers.h"
#include "support/harness.h"

#include "base/str.h"

#include <string.h>

static bndl_report *new_report(void)
{
	bndl_report *report = bndl__result_new(NULL);

	ck_assert_ptr_nonnull(report);
	return report;
}

static const struct {
	const char *path;
	const char *identity; /* NULL if it is no provider's */
	const char *source;
} paths[] = {
	{ ".claude/rules/a/b.md", "claude rule a/b", "native/claude/rules/a/b.md" },
	{ ".claude/skills/s/x/y.py", "claude skill s x/y.py", "native/claude/skills/s" },
	{ ".agents/skills/s/SKILL.md", "codex skill s SKILL.md", "native/codex/skills/s" },
	{ ".codex/agents/a.toml", "codex agent a", "native/codex/agents/a.toml" },
	{ ".github/agents/a.agent.md", "copilot agent a", "native/copilot/agents/a.agent.md" },
	{ ".github/agents/a.md", "copilot agent a", "native/copilot/github/agents/a.md" },
	{ ".github/prompts/p.prompt.md", "copilot command p",
	  "native/copilot/github/prompts/p.prompt.md" },
	{ ".github/copilot-instructions.md", "copilot rule copilot-instructions",
	  "native/copilot/github/copilot-instructions.md" },
	{ ".cursorrules", "cursor rule cursorrules", "native/cursor/cursorrules" },
	{ ".cursor/rules/a.mdc", "cursor rule a", "native/cursor/rules/a.mdc" },
	{ ".cursor/skills/s", "cursor skill s", "native/cursor/cursor/skills/s" },
	{ ".gemini/commands/a/b.toml", "gemini command a/b", "native/gemini/commands/a/b.toml" },
	{ ".windsurf/rules/a.md", "windsurf rule a", "native/windsurf/windsurf/rules/a.md" },
	{ ".cursor/rules/a.md" },
	{ ".cursor/rules/.mdc" },
	{ ".github/workflows/a.md" },
	{ "AGENTS.md" },
};

TEST_EACH(a_path_tells_provider_kind_and_name, COUNT(paths))
{
	bndl_report *report = new_report();
	bndl__arena *arena = &report->arena;
	const bndl__native_path found = bndl__identify_output(arena, NULL, paths[_i].path);

	ck_assert_int_eq(found.form.provider != NULL, paths[_i].identity != NULL);
	if (found.form.provider) {
		ck_assert_str_eq(text("%s %s %s%s%s", found.form.provider->id,
				      bndl_kind_name(found.form.kind), found.name,
				      found.support ? " " : "", found.support ? found.support : ""),
				 paths[_i].identity);
		ck_assert_str_eq(bndl__native_source_path(arena, &found), paths[_i].source);
		ck_assert_str_eq(bndl__identify_native_source(arena, paths[_i].source).path,
				 found.path);
	}
	bndl_report_free(report);
}

#define HEAD(members) "---\n" members "---\n"

static const struct {
	const char *path;
	const char *file;
	const char *neutral; /* or the code of the error */
	const char *dropped;
} files[] = {
	{ ".cursor/rules/a.mdc", HEAD("globs: **/*.c, *.{h,y}\nalwaysApply: false\n") "B\n",
	  HEAD("paths:\n  - \"**/*.c\"\n  - \"*.{h,y}\"\n") "B\n" },
	{ ".cursor/rules/a.mdc", HEAD("description:\nglobs: *.c\nalwaysApply: true\n") "B\n",
	  HEAD("description: null\n") "B\n" },
	{ ".cursor/rules/a.mdc", "\xef\xbb\xbf---\r\ndescription: D\r\n---\r\nB\r\n",
	  HEAD("description: D\ntrigger: model_decision\n") "B\r\n" },
	{ ".cursor/rules/a.mdc", "B\n", HEAD("trigger: manual\n") "B\n" },
	{ ".cursorrules", "---\nB\n---\nC\n", HEAD("") "---\nB\n---\nC\n" },
	{ ".github/instructions/a.instructions.md", HEAD("applyTo: '**'\n") "B\n", "B\n" },
	{ ".github/instructions/a.instructions.md", HEAD("description: D\n") "B\n",
	  HEAD("description: D\ntrigger: model_decision\n") "B\n" },
	{ ".windsurf/rules/a.md", HEAD("trigger: manual\nglobs: a\n") "B\n",
	  HEAD("trigger: manual\n") "B\n" },
	{ ".windsurf/rules/a.md", "B\n", "B\n" },
	{ ".opencode/rules/a.md", "Applies only to files that match `a`, `b`.\r\n\r\nB\n",
	  HEAD("paths:\n  - a\n  - b\n") "B\n" },
	{ ".github/agents/a.agent.md",
	  HEAD("model: GPT-5\ntools: [codebase, edit/createFile, read/problems, gh/*, gh/x, new]\n"),
	  HEAD("tools: \"Write, Grep, Glob, mcp__gh, mcp__gh__x\"\n"), "model read/problems new" },
	{ ".github/agents/a.agent.md", HEAD("tools: [githubRepo]\n"), HEAD("tools: []\n"),
	  "githubRepo" },
	{ ".github/agents/a.agent.md", HEAD("tools: ['*']\n") "B", "B" },
	{ ".gemini/agents/a.md", HEAD("max_turns: 3\ntools: [read_file, mcp_s_t_u, 'mcp_*']\n"),
	  HEAD("maxTurns: 3\ntools: \"Read, mcp__s__t_u\"\n"), "mcp_*" },
	{ ".factory/droids/a.md", HEAD("tools: read-only\nmcpServers: [s]\n"),
	  HEAD("tools: \"Read, Grep, Glob, mcp__s\"\n") },
	{ ".opencode/agent/a.md", HEAD("mode: primary\npermission:\n  edit: deny\n  bash: ask\n"),
	  HEAD("disable-model-invocation: true\ndisallowedTools: \"Write, Edit\"\n"
	       "permission:\n  bash: ask\n") },
	{ ".opencode/commands/a.md", "$1 $10 $ARGUMENTS\n", "$0 $9 $ARGUMENTS\n" },
	{ ".github/prompts/a.prompt.md", HEAD("allowed-tools: Bash\n") "B", "B", "allowed-tools" },
	{ ".codex/agents/a.toml",
	  "name = 'a' # c\nmodel = \"o\"\nsandbox_mode = \"read-only\"\n"
	  "developer_instructions = \"\"\"\nA \\\n   \"B\"\\tC\\\\\n\"\"\"\"\n[[x.y]]\nz = 0x1\n",
	  HEAD("name: a\nreadonly: true\n") "A \"B\"\tC\\\n\"", "model x" },
	{ ".gemini/commands/a.toml", "prompt = '''\r\n{{args}} \\n !\\{x}'''",
	  "$ARGUMENTS \\n !{x}" },
	{ ".gemini/commands/a.toml", "description = 'D'\n", "field-missing" },
	{ ".gemini/commands/a.toml", "prompt = \"\\u0000\"\n", "not-utf8" },
	{ ".gemini/commands/a.toml", "prompt = \"\n", "toml-syntax" },
	{ ".cursor/rules/a.mdc", HEAD("- a\n"), "frontmatter-broken" },
	{ ".cursor/rules/a.mdc", "\xe9", "not-utf8" },
};

TEST_EACH(a_file_is_read_into_the_neutral_form, COUNT(files))
{
	bndl_report *report = new_report();
	bndl__arena *arena = &report->arena;
	const bndl__form form = bndl__identify_output(arena, NULL, files[_i].path).form;
	bndl__buffer out = bndl__buffer_new(arena);
	bndl__neutral neutral;

	if (bndl__read_form(report, &form, "a", files[_i].file, strlen(files[_i].file), &neutral)) {
		bndl__put_neutral(&out, &neutral);
		bndl__list_extend(arena, &neutral.dropped_keys, &neutral.dropped_tools);
		ck_assert_str_eq(bndl__join(arena, &neutral.dropped_keys, " "),
				 files[_i].dropped ? files[_i].dropped : "");
	} else {
		bndl__put(&out, bndl_diagnostic_code(bndl_report_diagnostic(report, 0)));
	}
	ck_assert_str_eq(bndl__buffer_keep(&out), files[_i].neutral);
	bndl_report_free(report);
}

static const struct {
	const char *path;
	const char *file;    /* with ' for " */
	const char *neutral; /* the same, or the problem */
} servers[] = {
	{ ".vscode/mcp.json",
	  "{'servers': {'s': {'command': 'c', 'env': {'A': '${env:B}', 'N': 1},}}} // x",
	  "{'command':'c','env':{'A':'${B}','N':'1'}}" },
	{ "opencode.jsonc",
	  "{'mcp': {'s': {'type': 'local', 'command': ['c', '{env:A}'], 'enabled': false}}}",
	  "{'command':'c','args':['${A}'],'enabled':false}" },
	{ ".gemini/settings.json", "{'mcpServers': {'s': {'url': 'https://a/$B/$1'}}}",
	  "{'type':'sse','url':'https://a/${B}/$1'}" },
	{ ".cursor/mcp.json", "{'mcpServers': {'s': {'url': 'https://a'}}}",
	  "{'type':'http','url':'https://a'}" },
	{ ".codex/config.toml",
	  "[mcp_servers.s]\nurl = 'https://a'\nbearer_token_env_var = 'T'\nlimit = 1.5\n"
	  "[mcp_servers.s.env_http_headers]\n'X.Y' = 'Z'\n",
	  "{'type':'http','url':'https://a','headers':{'Authorization':'Bearer ${T}','X.Y':'${Z}'},"
	  "'limit':1.5}" },
	{ ".mcp.json", "{'mcpServers': {'s': 3}}", "has neither a command nor an address" },
	{ ".mcp.json", "{'mcpServers': {'s': {'command': 'c', 'args': 'a'}}}",
	  "has a string as its 'args'" },
};

TEST_EACH(a_server_is_read_into_the_neutral_model, COUNT(servers))
{
	bndl_report *report = new_report();
	bndl__buffer out = bndl__buffer_new(&report->arena);
	const char *file = requoted(servers[_i].file);
	bndl__list found = { 0 };

	ck_assert(bndl__read_server_settings(report, bndl__server_spec_at(NULL, servers[_i].path),
					     "a", file, strlen(file), &found));
	ck_assert_uint_eq(found.count, 1);

	const bndl__named_server *named = found.items[0];

	if (named->server)
		bndl__write_server(&(bndl__json_writer){ .out = &out }, NULL, named->server);

	const char *written = bndl__buffer_keep(&out);

	ck_assert_str_eq(named->server ? json_at(text("[%s]", written), "0") : named->problem,
			 requoted(servers[_i].neutral));
	bndl_report_free(report);
}
