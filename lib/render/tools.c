/* Writes an agent's tools. What cannot be said exactly errs towards fewer tools, or else is a
 * warning. Nothing that is written grants a permission, so the project's own settings still hold.
 */
#include "render/writer.h"

#include "base/str.h"
#include "provider/names.h"

#include <string.h>

#define BIT BNDL__TOOL_BIT
/* What opencode's map of permissions limits besides tools. */
#define OUTSIDE_FOLDERS "external_directory"

/* A set of tools in the provider's words. */
typedef struct tool_names {
	bndl__list names;
	bndl__list servers; /* whose tools are all in the set */
	bool has_mcp;       /* it has MCP tools */
	bool has_others;    /* it has tools that the provider has no word for */
} tool_names;

typedef struct mcp_tool {
	const char *server; /* NULL if the word names no MCP tool */
	const char *tool;   /* "*" for all of them */
} mcp_tool;

/* From mcp__<server>, mcp__<server>__* or mcp__<server>__<tool>. */
static mcp_tool mcp_tool_of(bndl__arena *arena, const char *word)
{
	if (!bndl__starts_with(word, BNDL__MCP_PREFIX))
		return (mcp_tool){ NULL };

	const char *server = word + strlen(BNDL__MCP_PREFIX);
	const char *end = strstr(server, "__");
	const mcp_tool found = {
		end ? bndl__copy_bytes(arena, server, (size_t)(end - server)) : server,
		end && end[2] ? end + 2 : "*",
	};

	/* Gemini refuses the whole agent for one name that it cannot parse. */
	if (!bndl__is_tool_identifier(found.server) ||
	    !(bndl__equal(found.tool, "*") || bndl__is_tool_identifier(found.tool)))
		return (mcp_tool){ NULL };
	return found;
}

static const char *mcp_name(bndl__arena *arena, const bndl__tool_syntax *syntax, mcp_tool tool)
{
	if (!tool.server || !syntax->server_prefix ||
	    (syntax->splits_at_first && bndl__equal(tool.tool, "*") &&
	     strstr(tool.server, syntax->server_separator)))
		return NULL;
	return bndl__format(arena, "%s%s%s%s", syntax->server_prefix, tool.server,
			    syntax->server_separator, tool.tool);
}

/* The tools that the provider does not tell apart from one of these. */
static unsigned with_namesakes(const bndl__tool_syntax *syntax, unsigned tools)
{
	unsigned all = tools;

	for (unsigned i = 0; i < BNDL__TOOL_COUNT; i++)
		for (unsigned j = 0; (tools & BIT(i)) && syntax->names[i] && j < BNDL__TOOL_COUNT;
		     j++)
			if (bndl__equal(syntax->names[i], syntax->names[j]))
				all |= BIT(j);
	return all;
}

static tool_names builtin_names(bndl__arena *arena, const bndl__tool_syntax *syntax, unsigned tools)
{
	tool_names found = { { 0 } };

	for (unsigned i = 0; i < BNDL__TOOL_COUNT; i++) {
		if (!(tools & BIT(i)))
			continue;
		if (!syntax->names[i])
			found.has_others = true;
		else
			bndl__list_add_unique(arena, &found.names, syntax->names[i]);
	}
	return found;
}

/* Whether the word is spelled as opencode's own names for permissions are. */
static bool is_permission(const char *word)
{
	return *word && !word[strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789-_*")] &&
	       !bndl__starts_with(word, BNDL__MCP_PREFIX);
}

static tool_names names_of(bndl__writer *writer, const bndl__tool_set *set, bool denied)
{
	bndl__arena *scratch = writer->scratch;
	const bndl__tool_syntax *syntax = &writer->provider->tools;
	tool_names found = builtin_names(scratch, syntax, set->tools);
	bndl__map seen = { 0 };

	BNDL__EACH (const char, word, &set->others) {
		mcp_tool tool = mcp_tool_of(scratch, word);
		const char *name =
			denied && is_permission(word) ? word : mcp_name(scratch, syntax, tool);
		bool is_whole = bndl__equal(tool.tool, "*");

		found.has_others |= !name;
		if (!name || bndl__map_claim(scratch, &seen, name, name))
			continue;
		found.has_mcp |= tool.server != NULL;
		if (is_whole)
			bndl__list_add(scratch, &found.servers, tool.server);
		if (!is_whole || !syntax->servers_key)
			bndl__list_add(scratch, &found.names, name);
	}
	return found;
}

/* A verdict of "allow" or "ask" would overrule a "deny" in the project's settings. */
static void put_denials(bndl__writer *writer, const bndl__list *names)
{
	bndl__map seen = { 0 };

	if (names->count)
		bndl__put_format(&writer->head, "%s:\n", writer->provider->tools.permission_key);
	bndl__map_reserve(writer->scratch, &seen, names->count);
	BNDL__EACH (const char, name, names)
		if (!bndl__map_claim(writer->scratch, &seen, name, name))
			bndl__put(&writer->head,
				  bndl__concat(writer->scratch, "  \"", name, "\": deny\n"));
}

/* Whether denying "<server>_*" could deny the tools that the word names. opencode turns other signs
 * in a name into "_". */
static bool may_be_of_server(const char *word, const char *server)
{
	if (!bndl__starts_with(word, BNDL__MCP_PREFIX) ||
	    !bndl__starts_with(word + strlen(BNDL__MCP_PREFIX), server))
		return false;

	char next = word[strlen(BNDL__MCP_PREFIX) + strlen(server)];

	return !bndl__is_alnum(next) && next != '-';
}

/* Adds a pattern for each server of the agent's bundle that none of its tools belongs to. */
static void add_unlisted_servers(bndl__writer *writer, const bndl_artifact *agent,
				 const bndl__tool_set *granted, bndl__list *denied)
{
	const bndl__tool_syntax *syntax = &writer->provider->tools;
	const bndl__list *artifacts = &agent->bundle->artifacts;

	/* Servers come last among a bundle's artifacts. */
	for (size_t i = artifacts->count; i; i--) {
		const bndl_artifact *server = artifacts->items[i - 1];
		bool is_listed = false;

		if (server->kind != BNDL_KIND_SERVER)
			break;
		BNDL__EACH (const char, word, &granted->others)
			is_listed |= may_be_of_server(word, server->name);
		if (!is_listed && bndl__is_tool_identifier(server->name))
			bndl__list_add(
				writer->scratch, denied,
				mcp_name(writer->scratch, syntax, (mcp_tool){ server->name, "*" }));
	}
}

static bool has_custom_tools(const bndl__writer *writer)
{
	for (const char *const *folder = writer->provider->tools.custom_folders; *folder; folder++)
		if (writer->facts->exists(writer->facts->data, *folder))
			return true;
	return false;
}

/* Says a list of tools as the denial of all others, and of those in denied. */
static void put_as_denials(bndl__writer *writer, const bndl_artifact *agent,
			   const bndl__tool_set *granted, const bndl__tool_set *denied)
{
	bndl__arena *scratch = writer->scratch;
	const bndl__tool_syntax *syntax = &writer->provider->tools;
	const tool_names listed = names_of(writer, granted, false);
	const unsigned rest = BNDL__ALL_TOOLS & ~with_namesakes(syntax, granted->tools);
	bndl__list names = builtin_names(scratch, syntax, rest).names;
	const bndl__list unnamed = bndl__list_of(scratch, syntax->other_names);
	const bndl__list more = names_of(writer, denied, true).names;

	if (!listed.names.count) {
		bndl__put_format(&writer->head, "%s:\n  \"*\": deny\n", syntax->permission_key);
		return;
	}
	bndl__list_extend(scratch, &names, &unnamed);
	bndl__list_extend(scratch, &names, &more);
	if (listed.has_mcp) {
		add_unlisted_servers(writer, agent, granted, &names);
		bndl__weaken_key(writer, agent, granted->key,
				 "lists MCP tools, so the project decides on those that it omits");
	} else {
		bndl__list_add(scratch, &names, mcp_name(scratch, syntax, (mcp_tool){ "*", "*" }));
	}
	put_denials(writer, &names);
	if (has_custom_tools(writer))
		bndl__weaken_key(writer, agent, granted->key,
				 "does not limit the project's custom tools");
}

/* The servers that the agent's own key names, if the provider reads that key as a limit. */
static const bndl__yaml *own_servers(const bndl__writer *writer, const bndl_artifact *agent)
{
	const char *key = writer->provider->tools.servers_key;
	const bndl__yaml *member = key ? bndl__yaml_get(&agent->frontmatter.root, key) : NULL;

	return member && member->type != BNDL__YAML_NULL ? member : NULL;
}

/* Puts the servers that both the list of tools, which may be NULL, and the agent's key allow. */
static void put_servers(bndl__writer *writer, const bndl_artifact *agent, const bndl__list *listed)
{
	const char *key = writer->provider->tools.servers_key;
	const bndl__yaml *own = own_servers(writer, agent);
	const bndl__list named = bndl__yaml_words(writer->scratch, own, ",");
	bndl__list servers = { 0 };
	bndl__map allowed = { 0 };

	if (!key || (!own && !listed))
		return;
	BNDL__EACH (const char, name, &named)
		bndl__map_put(writer->scratch, &allowed, name, name);
	if (!listed)
		servers = named;
	else
		BNDL__EACH (const char, name, listed)
			if (!own || bndl__map_get(&allowed, name))
				bndl__list_add(writer->scratch, &servers, name);
	bndl__put_yaml_strings(&writer->head, key, &servers);
}

static void put_as_list(bndl__writer *writer, const bndl_artifact *agent,
			const bndl__tool_set *granted, const bndl__tool_set *denied)
{
	const bndl__tool_syntax *syntax = &writer->provider->tools;
	tool_names listed = names_of(writer, granted, false);

	if (!listed.names.count && !syntax->may_be_empty) {
		bndl__list_add(writer->scratch, &listed.names, syntax->names[BNDL__TOOL_READ]);
		bndl__weaken_key(
			writer, agent, granted->key ? granted->key : denied->key,
			"is widened: reading is allowed, as no tools would mean all tools");
	}
	bndl__put_yaml_strings(&writer->head, syntax->list_key, &listed.names);
	put_servers(writer, agent, &listed.servers);
	if (bndl__list_has_string(&denied->others, OUTSIDE_FOLDERS))
		bndl__weaken_key(writer, agent, denied->key, "cannot limit " OUTSIDE_FOLDERS);
}

static bool has_mcp_tools(const bndl__tool_set *set)
{
	BNDL__EACH (const char, word, &set->others)
		if (strpbrk(word, "_*/") && !bndl__equal(word, OUTSIDE_FOLDERS))
			return true;
	return false;
}

static void put_allowed(bndl__writer *writer, const bndl_artifact *agent, bndl__tool_set granted,
			const bndl__tool_set *denied)
{
	const bndl__tool_syntax *syntax = &writer->provider->tools;
	bool leaves_out = names_of(writer, &granted, false).has_others;

	granted.tools &= ~with_namesakes(syntax, denied->tools);
	if (has_mcp_tools(denied) && granted.others.count) {
		granted.others.count = 0;
		leaves_out = true;
	}
	(syntax->permission_key ? put_as_denials : put_as_list)(writer, agent, &granted, denied);

	/* Whoever may write a file can do all that editing does. */
	unsigned implied = granted.tools & BIT(BNDL__TOOL_WRITE) ? BIT(BNDL__TOOL_EDIT) : 0;

	if (with_namesakes(syntax, granted.tools) & ~(granted.tools | implied))
		bndl__weaken_key(writer, agent, granted.key,
				 "is widened, as the provider has one tool for two");
	if (!granted.key)
		bndl__lose(writer, agent,
			   bndl__concat(writer->arena, denied->key,
					" becomes a list of the other usual tools", ""));
	else if (leaves_out)
		bndl__lose(writer, agent, "tools that have no counterpart are left out");
	if (granted.scoped.count)
		bndl__lose(writer, agent, "tools that are limited by a pattern are left out");
}

static void put_denied(bndl__writer *writer, const bndl_artifact *agent,
		       const bndl__tool_set *denied)
{
	const tool_names found = names_of(writer, denied, true);

	if (denied->tools == BNDL__ALL_TOOLS) {
		put_as_denials(writer, agent, &(bndl__tool_set){ NULL }, denied);
		return;
	}
	put_denials(writer, &found.names);
	if (with_namesakes(&writer->provider->tools, denied->tools) != denied->tools)
		bndl__lose(writer, agent, "more tools are denied, as the provider has one for two");
	if (found.has_others)
		bndl__weaken_key(writer, agent, denied->key,
				 "is widened: denials that have no counterpart are dropped");
}

static void put_read_only(bndl__writer *writer, const bndl_artifact *agent,
			  const bndl__tool_access *access)
{
	const bndl__tool_set *granted = &access->granted;
	const bndl__limit_syntax *syntax = &writer->provider->tools.read_only;
	bool reads_only = access->read_only ||
			  (!(granted->tools & ~access->denied.tools & BNDL__WRITING_TOOLS) &&
			   !granted->scoped.count);
	bool is_toml = writer->provider->kinds[BNDL_KIND_AGENT].layout == BNDL__AS_TOML;

	if (reads_only)
		bndl__put_format(&writer->head, is_toml ? "%s = \"%s\"\n" : "%s: %s\n", syntax->key,
				 syntax->value);
	if (granted->key)
		bndl__weaken(
			writer, agent,
			bndl__concat(writer->arena, "the list of ", granted->key,
				     reads_only ? " becomes read-only access" : " is dropped"));
	if (access->denied.key)
		bndl__weaken_key(writer, agent, access->denied.key,
				 "is widened: the denial of tools is dropped");
}

/* Most agents have one source for all providers, which is then read once. */
static bndl__tool_access access_of(bndl__writer *writer, const bndl_artifact *agent)
{
	bndl__deployed_name *deployed = bndl__deployed_name_of(writer, agent);

	if (deployed && deployed->access && deployed->access_source == agent)
		return *deployed->access;

	const bndl__tool_access access = bndl__tool_access_of(writer->scratch, agent);

	if (deployed) {
		deployed->access = bndl__clone(writer->scratch, &access, sizeof(access));
		deployed->access_source = agent;
	}
	return access;
}

void bndl__put_tools(bndl__writer *writer, const bndl_artifact *agent)
{
	const bndl__tool_syntax *syntax = &writer->provider->tools;
	bndl__tool_access access = access_of(writer, agent);

	if (!access.granted.key && !access.denied.key && !access.read_only) {
		put_servers(writer, agent, NULL);
		return;
	}
	if (!access.granted.key)
		access.granted.tools = BNDL__ALL_TOOLS;
	if (syntax->read_only.key) {
		put_read_only(writer, agent, &access);
		return;
	}
	if (access.read_only) {
		access.denied.key = access.denied.key ? access.denied.key : access.read_only;
		access.denied.tools |= BNDL__WRITING_TOOLS;
	}
	if (syntax->permission_key && !access.granted.key)
		put_denied(writer, agent, &access.denied);
	else
		put_allowed(writer, agent, access.granted, &access.denied);
}

static void set_words(bndl__arena *arena, bndl_artifact *agent, const char *key,
		      const bndl__list *words)
{
	const char *text = words->count ? bndl__join(arena, words, ", ") : NULL;

	bndl__set_member(arena, agent,
			 (bndl__yaml){ text ? BNDL__YAML_STRING : BNDL__YAML_LIST, .key = key,
				       .text = text });
}

static void deny_for_claude(bndl__writer *writer, const bndl_artifact *agent, bndl_artifact *copy,
			    const bndl__tool_set *denied)
{
	bndl__arena *scratch = writer->scratch;
	const bndl__yaml *own = bndl__yaml_get(&agent->frontmatter.root, "disallowedTools");
	bndl__list words = bndl__yaml_words(scratch, own, ",");
	const bndl__list names = builtin_names(scratch, &BNDL__CLAUDE->tools, denied->tools).names;
	bool is_widened = false;

	BNDL__EACH (const char, name, &names)
		bndl__list_add_unique(scratch, &words, name);
	if (denied->tools & BIT(BNDL__TOOL_EDIT))
		bndl__list_add(scratch, &words, "NotebookEdit");
	BNDL__EACH (const char, word, &denied->others) {
		is_widened |= is_permission(word);
		bndl__list_add(scratch, &words, is_permission(word) ? NULL : word);
	}
	if (words.count)
		set_words(scratch, copy, "disallowedTools", &words);
	if (is_widened)
		bndl__weaken_key(writer, agent, denied->key,
				 "is widened: denials that have no counterpart are dropped");
}

void bndl__set_claude_tools(bndl__writer *writer, const bndl_artifact *agent, bndl_artifact *copy)
{
	bndl__arena *scratch = writer->scratch;
	bndl__tool_access access = access_of(writer, agent);
	const bndl__yaml *tools = bndl__yaml_get(&agent->frontmatter.root, "tools");

	if (access.read_only && !bndl__equal(access.read_only, "permissionMode"))
		access.foreign_denied.tools |= BNDL__WRITING_TOOLS;
	if (access.foreign_denied.tools == BNDL__ALL_TOOLS) {
		set_words(scratch, copy, "tools", &(bndl__list){ 0 });
		return;
	}
	if (access.foreign_grant) {
		bndl__list words =
			builtin_names(scratch, &BNDL__CLAUDE->tools, access.granted.tools).names;

		bndl__list_extend(scratch, &words, &access.granted.others);
		set_words(scratch, copy, "tools", &words);
		if (access.granted.scoped.count)
			bndl__lose(writer, agent,
				   "tools that are limited by a pattern are left out");
	} else if (tools && tools->type == BNDL__YAML_MAP) {
		bndl__set_member(scratch, copy, (bndl__yaml){ BNDL__YAML_NULL, .key = "tools" });
	}
	if (access.foreign_denied.tools || access.foreign_denied.key)
		deny_for_claude(writer, agent, copy, &access.foreign_denied);
}
