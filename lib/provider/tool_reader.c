#include "provider/tool_reader.h"

#include "base/str.h"
#include "format/yaml/edit.h"
#include "format/yaml/words.h"
#include "provider/names.h"

#include <string.h>

#define TOOL(name) (1U << BNDL__TOOL_##name)
#define ALL_TOOLS (TOOL(COUNT) - 1)
#define EDITING (TOOL(WRITE) | TOOL(EDIT))
#define SEARCHING (TOOL(GREP) | TOOL(GLOB))

/* Names that providers take besides those that we write: older ones, single tools out of a set of
 * Copilot's, and Factory's categories. */
static const struct {
	const char *name;
	unsigned tools;
} other_names[] = {
	{ "readFile", TOOL(READ) },        { "view", TOOL(READ) },
	{ "read_many_files", TOOL(READ) }, { "read-only", TOOL(READ) | SEARCHING },
	{ "editFiles", EDITING },          { "createFile", TOOL(WRITE) },
	{ "MultiEdit", TOOL(EDIT) },       { "codebase", SEARCHING },
	{ "textSearch", TOOL(GREP) },      { "search_file_content", TOOL(GREP) },
	{ "fileSearch", TOOL(GLOB) },      { "runCommands", TOOL(BASH) },
	{ "runInTerminal", TOOL(BASH) },   { "shell", TOOL(BASH) },
	{ "fetch", TOOL(FETCH) },          { "web", TOOL(FETCH) | TOOL(SEARCH) },
	{ "runSubagent", TOOL(AGENT) },    { "custom-agent", TOOL(AGENT) },
	{ "Task", TOOL(AGENT) },           { "todos", TOOL(TODO) },
	{ "askQuestions", TOOL(ASK) },
};

/* Copilot writes a tool of one of its own sets as it writes an MCP tool: <set>/<tool>. */
static const char *const copilot_sets[] = { "read",        "edit",     "search",       "execute",
					    "web",         "agent",    "vscode",       "browser",
					    "runCommands", "runTasks", "runNotebooks", "new",
					    NULL };

static unsigned tools_in(const bndl__tool_syntax *syntax, const char *name)
{
	unsigned tools = 0;

	for (unsigned i = 0; i < BNDL__TOOL_COUNT; i++)
		tools |= bndl__equal_nocase(syntax->names[i], name) ? 1U << i : 0;
	return tools;
}

static unsigned tools_with_other_name(const char *name)
{
	for (size_t i = 0; i < BNDL__COUNT(other_names); i++)
		if (bndl__equal_nocase(other_names[i].name, name))
			return other_names[i].tools;
	return 0;
}

/* What follows the name of one of Copilot's sets and a slash; or NULL. */
static const char *member_of_set(bndl__arena *arena, const char *word)
{
	const char *slash = strchr(word, '/');

	if (!slash)
		return NULL;

	const char *set = bndl__copy_bytes(arena, word, (size_t)(slash - word));

	return bndl__index_of(copilot_sets, set) >= 0 ? slash + 1 : NULL;
}

/* The built-in tools that a word of the provider's stands for. Several take Claude Code's too. */
static unsigned tools_named(bndl__arena *arena, const bndl__tool_syntax *syntax, const char *word)
{
	const char *member = member_of_set(arena, word);
	unsigned tools = tools_in(syntax, word);

	if (!tools)
		tools = tools_with_other_name(member ? member : word);
	return tools ? tools : tools_in(&BNDL__CLAUDE->tools, word);
}

/* Claude Code's name for the word, if that names an MCP tool or all of a server's; or NULL. */
static const char *mcp_name(bndl__arena *arena, const bndl__tool_syntax *syntax, const char *word)
{
	if (bndl__starts_with(word, BNDL__MCP_PREFIX) && bndl__is_made_of(word, "-_.*"))
		return bndl__copy_bytes(arena, word,
					strlen(word) -
						(bndl__ends_with(word, "__*") ? strlen("__*") : 0));
	if (!syntax->server_prefix || !bndl__starts_with(word, syntax->server_prefix) ||
	    member_of_set(arena, word))
		return NULL;
	word += strlen(syntax->server_prefix);

	const char *end = strstr(word, syntax->server_separator);

	if (!end)
		return NULL;

	const char *server = bndl__copy_bytes(arena, word, (size_t)(end - word));
	const char *tool = end + strlen(syntax->server_separator);

	if (!bndl__is_tool_identifier(server) || strstr(server, "__"))
		return NULL;
	if (bndl__equal(tool, "*"))
		return bndl__concat(arena, BNDL__MCP_PREFIX, server, "");
	return bndl__is_tool_identifier(tool) ?
		       bndl__format(arena, BNDL__MCP_PREFIX "%s__%s", server, tool) :
		       NULL;
}

/* Sets the key to Claude Code's names for the tools, and then the names of MCP tools. */
static void set_tools(bndl__arena *arena, bndl__neutral *agent, const char *key, unsigned tools,
		      const bndl__list *mcp_tools)
{
	bndl__list names = { 0 };

	for (unsigned i = 0; i < BNDL__TOOL_COUNT; i++)
		if (tools & 1U << i)
			bndl__list_add(arena, &names, BNDL__CLAUDE->tools.names[i]);
	if (mcp_tools)
		bndl__list_extend(arena, &names, mcp_tools);
	if (names.count)
		bndl__yaml_set_string(arena, &agent->frontmatter, key,
				      bndl__join(arena, &names, ", "));
	else
		bndl__yaml_set_strings(arena, &agent->frontmatter, key, &names);
}

/* Adds the servers that the provider's own key for them names, and takes that key away. */
static void take_servers(bndl__arena *arena, const bndl__tool_syntax *syntax, bndl__neutral *agent,
			 bndl__list *mcp_tools)
{
	const bndl__yaml *member = bndl__yaml_take(arena, &agent->frontmatter, syntax->servers_key);
	const bndl__list servers = bndl__yaml_words(arena, member, ",");

	BNDL__EACH (const char, server, &servers) {
		if (bndl__is_tool_identifier(server))
			bndl__list_add(arena, mcp_tools,
				       bndl__concat(arena, BNDL__MCP_PREFIX, server, ""));
		else
			bndl__list_add(arena, &agent->dropped_tools, server);
	}
}

static void read_list(bndl__arena *arena, const bndl__tool_syntax *syntax, bndl__neutral *agent)
{
	const bndl__yaml *member = bndl__yaml_get(&agent->frontmatter, syntax->list_key);
	const bndl__list words = bndl__yaml_words(arena, member, ",");
	bndl__list mcp_tools = { 0 };
	unsigned tools = 0;

	/* A map of switches is in no provider's list form, and sources may have one. */
	if (!member || member->type == BNDL__YAML_MAP)
		return;
	bndl__yaml_take(arena, &agent->frontmatter, syntax->list_key);
	if (member->type == BNDL__YAML_NULL || bndl__list_has_string(&words, "*"))
		return;
	BNDL__EACH (const char, word, &words) {
		unsigned named = tools_named(arena, syntax, word);
		const char *mcp_tool = named ? NULL : mcp_name(arena, syntax, word);

		tools |= named;
		bndl__list_add(arena, &mcp_tools, mcp_tool);
		if (!named && !mcp_tool)
			bndl__list_add(arena, &agent->dropped_tools, word);
	}
	take_servers(arena, syntax, agent, &mcp_tools);
	set_tools(arena, agent, "tools", tools, &mcp_tools);
}

static bool says_deny(const bndl__yaml *map, const char *key)
{
	return bndl__equal(bndl__yaml_text(map, key), "deny");
}

/* Whether the map is how we write a list of tools: it denies every tool that a list cannot name. */
static bool is_list_of_denials(const bndl__tool_syntax *syntax, const bndl__yaml *map)
{
	for (const char *const *name = syntax->other_names; *name; name++)
		if (!says_deny(map, *name))
			return false;
	return says_deny(map, "*_*");
}

/* Takes the plain denials of built-in tools out of opencode's map of verdicts. Sources may have
 * such a map too, so the other verdicts can stay in it. */
static void read_permissions(bndl__arena *arena, const bndl__tool_syntax *syntax,
			     bndl__neutral *agent)
{
	const bndl__yaml *map = bndl__yaml_get(&agent->frontmatter, syntax->permission_key);

	if (!map || map->type != BNDL__YAML_MAP || bndl__yaml_get(&agent->frontmatter, "tools") ||
	    bndl__yaml_get(&agent->frontmatter, "disallowedTools"))
		return;

	bool denies_all = map->children.count == 1 && says_deny(map, "*");
	bool is_list = denies_all || is_list_of_denials(syntax, map);
	bndl__yaml rest = { BNDL__YAML_MAP, .key = map->key };
	unsigned denied = denies_all ? ALL_TOOLS : 0;

	BNDL__EACH (const bndl__yaml, verdict, &map->children) {
		unsigned tools =
			bndl__equal(verdict->text, "deny") ? tools_in(syntax, verdict->key) : 0;
		bool is_implied =
			is_list && (bndl__equal(verdict->key, "*_*") ||
				    bndl__index_of(syntax->other_names, verdict->key) >= 0);

		denied |= tools;
		if (!tools && !is_implied && !denies_all)
			bndl__list_add(arena, &rest.children, verdict);
	}
	if (is_list)
		set_tools(arena, agent, "tools", ALL_TOOLS & ~denied, NULL);
	else if (denied)
		set_tools(arena, agent, "disallowedTools", denied, NULL);
	rest.type = rest.children.count ? BNDL__YAML_MAP : BNDL__YAML_NULL;
	bndl__yaml_set(arena, &agent->frontmatter, rest);
}

void bndl__read_tools(bndl__arena *arena, const bndl__tool_syntax *syntax, bndl__neutral *agent)
{
	if (syntax->list_key)
		read_list(arena, syntax, agent);
	else if (syntax->permission_key)
		read_permissions(arena, syntax, agent);
}
