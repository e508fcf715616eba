#include "support/harness.h"

#include <stdio.h>
#include <string.h>

#define MANIFEST ".claude-plugin/plugin.json"
#define MARKETPLACE ".claude-plugin/marketplace.json"
#define HOOKS "hooks/hooks.json"

/* JSON here has ' for ", and ` for '. */
#define PLUGIN(more) "{'name':'tide','version':'1','description':'d','author':{'name':'a'}" more "}"
#define FIELD(members) MANIFEST, PLUGIN("," members)
#define HANDLER(event, handler) HOOKS, "{'hooks':{'" event "':[{'hooks':[" handler "]}]}}"
#define COMMAND(line) HANDLER("Stop", "{'type':'command','command':'" line "'}")
#define SERVER(members) ".mcp.json", "{'mcpServers':{'s':{" members "}}}"
#define MARKET(more) MARKETPLACE, "{'name':'m','description':'d','owner':{'name':'o'}," more "}"
#define ENTRY(members) MARKET("'plugins':[{'name':'e'," members "}]")
#define HEAD(lines) "commands/c.md", "---\ndescription: d\n" lines "---\n"

static void write_unquoted(const char *path, const char *content)
{
	char *copy = keep(strdup(content));

	for (char *at = copy; *at; at++)
		*at = (char)(*at == '\'' ? '"' : *at == '`' ? '\'' : *at);
	write_file(path, copy);
}

TEST(recorded_verdicts_are_matched)
{
	const char *line = sh("tail -n +2 $CASES/plugin/verdicts.tsv");
	size_t count = 0;

	for (; *line; line = strchr(line, '\n') + 1, count++) {
		char name[64];
		char plain;
		char strict;
		char severity[16];
		char file[64] = "";

		ck_assert_int_ge(sscanf(line, "%63s %c %c %15[^:\n]: %63[^:]", name, &plain,
					&strict, severity, file),
				 4);
		ctl(strict - '0', "plugin validate --strict $CASES/plugin/%s", name);

		const char *said = ctl(plain - '0', "plugin validate $CASES/plugin/%s", name).err;

		if (*file) {
			assert_contains(said, text("%s/%s:", name, file));
			assert_contains(said, text(": %s: ", severity));
			assert_contains(said, "\n  hint: ");
		}
	}
	ck_assert_uint_eq(count, 31);
}

/* What the gravest finding says, or NULL for none. */
static const struct {
	const char *path;
	const char *content;
	const char *finding;
} rules[] = {
	{ MANIFEST, "[]", "error: must be an object" },
	{ MANIFEST, "{'name':'a',}", "plugin.json:1:12: error" },
	{ FIELD("'name':'Claude_x'"), "error: name: \"Claude_x\" is reserved" },
	{ FIELD("'name':'x-official-anthropic'"), "error: name: " },
	{ FIELD("'name':'claudecode-x'"), NULL },
	{ FIELD("'name':'a\\u202eb'"), "error: name: must have no space or control" },
	{ FIELD("'version':''"), "warning: version: the plugin has no version" },
	{ FIELD("'homepage':'example.com'"), "error: homepage: must be an absolute URL" },
	{ FIELD("'icon':1,'bugs':null"), NULL },
	{ FIELD("'metadata':1"), "warning: metadata: must be an object" },
	{ FIELD("'engines':{'claude-code':'>=2.1.0-rc || ^3'}"), NULL },
	{ FIELD("'engines':{'claude-code':'latest'}"), "error: engines.claude-code: " },
	{ FIELD("'experimental':{'z':1}"), "warning: experimental.z: unknown key" },
	{ FIELD("'experimental':{'monitors':[{}]}"), "error: experimental.monitors.0.name: " },
	{ FIELD("'themes':'./'"), "warning: themes: is an experimental" },
	{ FIELD("'dependencies':['a@b',{'name':'c'},{}]"), "error: dependencies.2: " },
	{ FIELD("'userConfig':{'a':{'type':'file','title':'','description':'','default':['b']}}"),
	  NULL },
	{ FIELD("'userConfig':{'1':{'type':'file','title':'','description':''}}"),
	  "error: userConfig.1: " },
	{ FIELD("'agents':'./extra'"), "error: agents: \"./extra\" must end in \".md\"" },
	{ FIELD("'agents':['./extra/a.md']"), "extra/a.md:1: note: the agent has no frontmatter" },
	{ FIELD("'commands':'./extra'"), "extra/a.md:1: note: the command has no frontmatter" },
	{ FIELD("'commands':'./extra/h.json'"), "warning: commands: " },
	{ FIELD("'commands':{'a':{'content':'x'},'b':{'source':'./no.md'}}"),
	  "error: commands.b.source: \"./no.md\" does not exist" },
	{ FIELD("'commands':{'a':{}}"), "error: commands.a: must have exactly one" },
	{ FIELD("'PreToolUse':'x'"), "error: PreToolUse: these hooks are not where" },
	{ FIELD("'PreToolUse':[]"), "warning: PreToolUse: unknown key" },
	{ FIELD("'skills':['.']"), NULL },
	{ FIELD("'hooks':['./extra/h.json','./extra/h.json']"), "note: hooks.1: " },
	{ FIELD("'hooks':{'hooks':{'Stop':[{}]}}"), "warning: hooks.hooks: not a hook event" },
	{ FIELD("'hooks':{'hooks':{'PreToolUse':[{}]}}"), "error: hooks.hooks.PreToolUse: " },
	{ FIELD("'mcpServers':'https://example.com/s.mcpb'"), NULL },
	{ FIELD("'mcpServers':'./extra/h.json'"), "h.json:1:11: error: hooks.command: " },
	{ FIELD("'mcpServers':{'s':{'command':'${user_config.k}'}},"
		"'channels':[{'server':'s','userConfig':{'k':{}}}]"),
	  NULL },
	{ FIELD("'lspServers':{'a':{'command':'a'}}"), "error: lspServers.a.extensionToLanguage" },
	{ "CLAUDE.local.md", "", "warning: is never loaded" },
	{ HOOKS, "\xef\xbb\xbf{'hooks':{}}", "error: starts with a byte order mark" },
	{ HOOKS, "{'hooks':{},'z':{'PreToolUse':[{}]}}", "error: z.PreToolUse: " },
	{ HANDLER("Stop", "{'type':'command','command':'','PreToolUse':1}"),
	  "error: hooks.Stop.0" },
	{ HANDLER("Stop", "{'type':'mcp_tool','server':'','tool':'','input':{'PreToolUse':1}}"),
	  NULL },
	{ HOOKS, "{'modules':['./a.js']}", "error: modules.0: " },
	{ HOOKS, "{'hooks':{'PreToolUse':null}}", "warning: hooks.PreToolUse: " },
	{ HOOKS, "{'hooks':{'Stopp':[]}}", "hint: did you mean \"Stop\"?" },
	{ HANDLER("PermissionRequest", "{'type':'http','url':'x'}"), "error: hooks.Permission" },
	{ HANDLER("Stop", "{'type':'prompt','prompt':'','timeout':0}"), "warning: hooks.Stop.0" },
	{ HANDLER("Stop",
		  "{'type':'command','command':'${CLAUDE_PLUGIN_ROOT}/extra/a.md','args':[]}"),
	  "note: hooks.Stop.0.hooks.0.command: extra/a.md is not executable" },
	{ COMMAND("sh \\'${CLAUDE_PLUGIN_ROOT}\\'/a\\\\ b.sh; true"),
	  "note: hooks.Stop.0.hooks.0.command: a b.sh is not in the plugin" },
	{ COMMAND("`$CLAUDE_PLUGIN_DATA` $CLAUDE_PLUGIN_ROOTS"), NULL },
	{ COMMAND("A=$CLAUDE_PROJECT_DIR x"),
	  "warning: hooks.Stop.0.hooks.0.command: ${CLAUDE_PRO" },
	{ SERVER("'url':'https://example.com'"), "error: mcpServers.s.type: " },
	{ SERVER("'type':'ws','url':'ws://example.com'"), "warning: mcpServers.s.url: " },
	{ SERVER("'type':'sse','url':'http://[::1]:1/','headers':{'Key':'${KEY_1234567890123456}'}"),
	  NULL },
	{ SERVER("'type':'http','url':'${U}','headers':{'X-Token':'abcdefghij0123456789'}"),
	  "warning: mcpServers.s.headers.X-Token: looks like a credential" },
	{ SERVER("'command':'a','env':{'A':'${user_config.k}'}"), "error: mcpServers.s.env.A: " },
	{ ".mcp.json", "{'s':{'command':'a','args':[1]}}", "error: s.args.0: " },
	{ MARKET("'plugins':[]"), "warning: plugins: " },
	{ MARKET("'plugins':[1]"), "error: plugins.0: must be an object" },
	{ MARKET("'name':'inline','plugins':[]"), "error: name: " },
	{ MARKET("'metadata':{'pluginRoot':'.'},'plugins':[{'name':'e','source':'extra'}]"), NULL },
	{ ENTRY("'source':'extra'"), "error: plugins.0.source: " },
	{ ENTRY("'source':'./gone'"), "note: plugins.0.source: there is no folder" },
	{ ENTRY("'source':'.','hooks':'./no.json'"), "warning: plugins.0.hooks: " },
	{ ENTRY("'source':{'source':'github','repo':'o/r'},'category':'c','commands':'./no'"),
	  NULL },
	{ ENTRY("'source':{'source':'url','url':'u','sha':'abc'}"),
	  "error: plugins.0.source.sha: " },
	{ ENTRY("'source':{'source':'url','url':'u','sha':'0123456789abcdef0123456789abcdef01234567'}"),
	  NULL },
	{ ENTRY("'source':{'source':'url','url':'u','sha':'0123456789abcdef0123456789abcdeF01234567'}"),
	  "error: plugins.0.source.sha: must be a commit's 40 lower-case" },
	{ ENTRY("'source':{'source':'archive','url':'http://example.com'}"), "error: plugins.0.s" },
	{ HEAD("name: 1e3\n"), "c.md:3: error: name: must be text" },
	{ HEAD("allowed-tools: [a, 1]\n"), "error: allowed-tools: " },
	{ HEAD("allowed-tools:\nshell: Bash\n"), NULL },
	{ HEAD("shell: zsh\n"), "error: shell: " },
	{ HEAD("metadata: [a]\n"), "warning: metadata: " },
	{ HEAD("a: caf\xe9\n"), "note: not UTF-8" },
	{ "agents/a/b.MD", "---\n<<: {description: d}\nhooks: {}\n---\n", "b.MD:3: note: hooks: " },
};

TEST_EACH(each_rule_has_its_weight, COUNT(rules))
{
	const char *finding = rules[_i].finding ? rules[_i].finding : "";
	bool is_error = strstr(finding, "error");
	bool is_warning = strstr(finding, "warning") || strstr(finding, "hint");

	if (strstr(finding, "not executable"))
		needs_modes();
	write_unquoted(MANIFEST, PLUGIN(""));
	write_file("extra/a.md", "prose\n");
	write_file("extra/h.json", "{\"hooks\": {}}");
	write_unquoted(rules[_i].path, rules[_i].content);

	const char *said = ctl(is_error, "plugin validate .").err;

	ck_assert_msg(*finding ? strstr(said, finding) != NULL : !*said, "%s", said);
	ctl(is_error || is_warning, "plugin validate --strict .");
}

TEST(what_the_client_misses_is_a_note)
{
	assert_contains(ctl(0, "plugin validate --strict $CASES/plugin/hooks-default-named").err,
			"note: hooks: naming hooks/hooks.json stops clients before 2.1.280");
	assert_contains(ctl(0, "plugin validate --strict $CASES/plugin/agent-inert-keys").err,
			"note: permissionMode: has no effect");
	assert_contains(ctl(0, "plugin validate --help").out, bndl_plugin_client_version());
}

TEST(of_a_listed_plugin_only_the_manifest_and_hooks_count)
{
	write_unquoted(ENTRY("'source':'./p'"));
	write_file("p/.mcp.json", "{");
	write_file("p/commands/c.md", "prose\n");
	assert_contains(ctl(0, "plugin validate --strict .").err, "p/.mcp.json:1:2: note");
	write_file("p/" HOOKS, "{}");
	assert_contains(ctl(1, "plugin validate .").err, "p/" HOOKS ":1:1: error");
	sh("mv p/hooks .");
	ctl(1, "plugin validate .");
}

TEST(links_and_pipes_are_not_read)
{
	write_unquoted("real.json", PLUGIN(""));
	sh("mkdir -p .claude-plugin skills/a && ln -s ../real.json " MANIFEST
	   " && ln -s . agents && "
	   "ln -s a skills/b && mkfifo .mcp.json skills/a/SKILL.md");
	assert_contains(ctl(0, "plugin validate .").out, "0 errors, 5 warnings");
	sh("mkdir -p commands$(printf '/d%%.0s' $(seq 32))");
	assert_contains(ctl(1, "plugin validate .").err, "limit of 32 folders");
}

TEST(a_folder_without_a_plugin_is_refused)
{
	write_file("p/commands/a.md", "---\ndescription: d\n---\n");
	assert_contains(ctl(1, "plugin validate p").err, "p: error: has neither");
	assert_contains(ctl(1, "plugin validate p/commands/a.md").err, "is not a folder");
	ck_assert_str_eq(json_at(ctl(1, "plugin validate --json gone").out, "status"), "not-found");
	ctl(2, "plugin validate");
}

TEST(the_call_checks_its_arguments)
{
	const bndl_plugin_validate_options unknown = { sizeof(unknown), .flags = 1 << 9 };
	bndl_report *report;

	ck_assert_int_eq(bndl_plugin_validate(&report, test_context(), &unknown), BNDL_MISUSE);
	bndl_report_free(report);
	write_unquoted(MANIFEST, PLUGIN(""));
	ck_assert_int_eq(bndl_plugin_validate(&report, test_context(), NULL), BNDL_OK);
	ck_assert_uint_eq(bndl_report_count(report), 0);
	bndl_report_free(report);
}
