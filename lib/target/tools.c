/* An agent's tools. What cannot be said exactly errs towards fewer tools, or else is a warning. */
#include "target/writer.h"

#include "base/str.h"

#include <string.h>

#define BIT(tool) (1U << (tool))
#define ALL_TOOLS (BIT(BNDL__TOOL_COUNT) - 1)
#define WRITING_TOOLS (BIT(BNDL__TOOL_WRITE) | BIT(BNDL__TOOL_EDIT) | BIT(BNDL__TOOL_BASH))

static const struct {
	const char *name;
	bndl__tool tool;
} claude_tools[] = {
	{ "Read", BNDL__TOOL_READ },        { "Write", BNDL__TOOL_WRITE },
	{ "Edit", BNDL__TOOL_EDIT },        { "MultiEdit", BNDL__TOOL_EDIT },
	{ "Bash", BNDL__TOOL_BASH },        { "Grep", BNDL__TOOL_GREP },
	{ "Glob", BNDL__TOOL_GLOB },        { "WebFetch", BNDL__TOOL_FETCH },
	{ "WebSearch", BNDL__TOOL_SEARCH }, { "Agent", BNDL__TOOL_AGENT },
	{ "Task", BNDL__TOOL_AGENT },       { "TodoWrite", BNDL__TOOL_TODO },
	{ "Skill", BNDL__TOOL_SKILL },      { "AskUserQuestion", BNDL__TOOL_ASK },
};

typedef struct tool_set {
	bool given;
	unsigned tools;
	bndl__list served; /* MCP tools, in the provider's spelling */
	bool has_others;   /* it names tools that the provider has no word for */
	bool has_scoped;   /* it names tools with a pattern, as in Bash(git *) */
} tool_set;

static bool is_identifier(const char *text, size_t length)
{
	for (size_t i = 0; i < length; i++)
		if (!bndl__is_alnum(text[i]) && !(i && strchr("-_.", text[i])))
			return false;
	return length;
}

/* From mcp__<server>, mcp__<server>__* or mcp__<server>__<tool>; or NULL. */
static const char *served_name(bndl__arena *arena, const bndl__tool_syntax *syntax,
			       const char *word)
{
	if (!syntax->server_prefix || !bndl__starts_with(word, "mcp__"))
		return NULL;

	const char *server = word + strlen("mcp__");
	const char *end = strstr(server, "__");
	const char *tool = end && end[2] ? end + 2 : "*";
	size_t length = end ? (size_t)(end - server) : strlen(server);
	bool ambiguous =
		syntax->splits_at_first && strcspn(server, syntax->server_separator) < length;

	/* Gemini refuses the whole agent for one name that it cannot parse. */
	if (!is_identifier(server, length) ||
	    (bndl__equal(tool, "*") ? ambiguous : !is_identifier(tool, strlen(tool))))
		return NULL;
	return bndl__format(arena, "%s%.*s%s%s", syntax->server_prefix, (int)length, server,
			    syntax->server_separator, tool);
}

static void add_tool(bndl__writer *writer, tool_set *set, const char *word)
{
	const char *name = bndl__copy_bytes(writer->scratch, word, strcspn(word, "("));

	for (size_t i = 0; i < BNDL__COUNT(claude_tools); i++)
		if (bndl__equal_nocase(claude_tools[i].name, name)) {
			set->tools |= BIT(claude_tools[i].tool);
			return;
		}

	const char *served = served_name(writer->scratch, &writer->provider->tools, name);

	bndl__list_add(writer->scratch, &set->served, served);
	set->has_others |= !served;
}

static bndl__list tool_words(bndl__writer *writer, const bndl__yaml *value)
{
	return bndl__words_of(writer->scratch, value, ", \t\n");
}

/* A tool with a pattern is not granted at all. */
static tool_set read_granted(bndl__writer *writer, const bndl__yaml *value)
{
	bndl__list words = tool_words(writer, value);
	tool_set set = { .given = words.count || (value && value->type == BNDL__YAML_LIST) };

	BNDL__EACH (const char, word, &words) {
		const char *pattern = strchr(word, '(');

		if (bndl__equal(word, "*"))
			return (tool_set){ 0 };
		if (!pattern || bndl__equal(pattern, "(*)"))
			add_tool(writer, &set, word);
		else
			set.has_scoped = true;
	}
	return set;
}

/* A tool with a pattern is denied whole. */
static void deny(bndl__writer *writer, tool_set *set, const char *word)
{
	set->given = true;
	if (bndl__equal(word, "*"))
		set->tools = ALL_TOOLS;
	else
		add_tool(writer, set, word);
}

/* What either key denies, and what a map of switches turns off; switches may be NULL. */
static tool_set read_denied(bndl__writer *writer, const bndl__yaml *root,
			    const bndl__yaml *switches)
{
	bndl__list words = tool_words(writer, bndl__yaml_get(root, "disallowedTools"));
	bndl__list more = tool_words(writer, bndl__yaml_get(root, "disallowed-tools"));
	tool_set set = { 0 };

	bndl__list_extend(writer->scratch, &words, &more);
	BNDL__EACH (const char, word, &words)
		deny(writer, &set, word);
	if (switches)
		BNDL__EACH (const bndl__yaml, each, &switches->children)
			if (each->key && bndl__equal_nocase(each->text, "false"))
				deny(writer, &set, each->key);
	return set;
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

/* The provider's names for a set. */
static bndl__list names_of(bndl__writer *writer, tool_set *set)
{
	const bndl__tool_syntax *syntax = &writer->provider->tools;
	bndl__list names = { 0 };
	bndl__map seen = { 0 };

	for (unsigned i = 0; i < BNDL__TOOL_COUNT; i++) {
		if (!(set->tools & BIT(i)))
			continue;
		if (!syntax->names[i])
			set->has_others = true;
		else if (!bndl__list_has_string(&names, syntax->names[i]))
			bndl__list_add(writer->scratch, &names, syntax->names[i]);
	}
	BNDL__EACH (const char, name, &set->served)
		if (!bndl__map_claim(writer->scratch, &seen, name, name))
			bndl__list_add(writer->scratch, &names, name);
	return names;
}

static void put_permissions(bndl__buffer *head, const bndl__list *names, const char *verdict)
{
	BNDL__EACH (const char, name, names)
		bndl__put_format(head, "  \"%s\": %s\n", name, verdict);
}

static void put_granted(bndl__writer *writer, const bndl_artifact *agent, tool_set *granted)
{
	const bndl__tool_syntax *syntax = &writer->provider->tools;
	bndl__list names = names_of(writer, granted);

	if (syntax->permission_key) {
		bndl__put_format(&writer->head, "%s:\n  \"*\": deny\n", syntax->permission_key);
		put_permissions(&writer->head, &names, "allow");
		return;
	}
	if (!names.count && !syntax->may_be_empty) {
		bndl__list_add(writer->scratch, &names, syntax->names[BNDL__TOOL_READ]);
		bndl__weaken(writer, agent, "reading is allowed, as no tools would mean all tools");
	}
	bndl__put_yaml_strings(&writer->head, syntax->list_key, &names);
}

static void put_allowed(bndl__writer *writer, const bndl_artifact *agent, tool_set *granted,
			const tool_set *denied)
{
	const bndl__tool_syntax *syntax = &writer->provider->tools;

	granted->tools &= ~with_namesakes(syntax, denied->tools);
	if (denied->served.count && granted->served.count) {
		granted->served.count = 0;
		granted->has_others = true;
	}
	put_granted(writer, agent, granted);

	/* Whoever may write a file can do all that editing does. */
	unsigned implied = granted->tools & BIT(BNDL__TOOL_WRITE) ? BIT(BNDL__TOOL_EDIT) : 0;

	if (with_namesakes(syntax, granted->tools) & ~(granted->tools | implied))
		bndl__weaken(writer, agent,
			     "tools is widened, as the provider has one tool for two");
	if (!granted->given)
		bndl__lose(writer, agent,
			   "disallowedTools becomes a list of the other usual tools");
	else if (granted->has_others)
		bndl__lose(writer, agent, "tools that have no counterpart are left out");
	if (granted->has_scoped)
		bndl__lose(writer, agent, "tools that are limited by a pattern are left out");
}

static void put_denied(bndl__writer *writer, const bndl_artifact *agent, tool_set *denied)
{
	bndl__list names = names_of(writer, denied);

	if (names.count)
		bndl__put_format(&writer->head, "%s:\n", writer->provider->tools.permission_key);
	put_permissions(&writer->head, &names, "deny");
	if (denied->has_others)
		bndl__weaken(writer, agent, "disallowedTools that have no counterpart are dropped");
}

static void put_read_only(bndl__writer *writer, const bndl_artifact *agent, const tool_set *granted,
			  const tool_set *denied)
{
	bool reads_only =
		!(granted->tools & ~denied->tools & WRITING_TOOLS) && !granted->has_scoped;

	if (reads_only)
		bndl__put(&writer->head, writer->provider->tools.read_only);
	if (granted->given)
		bndl__weaken(writer, agent,
			     reads_only ? "the list of tools becomes read-only access" :
					  "the list of tools is dropped");
	if (denied->given)
		bndl__weaken(writer, agent, "the denial of tools is dropped");
}

void bndl__put_tools(bndl__writer *writer, const bndl_artifact *agent)
{
	const bndl__tool_syntax *syntax = &writer->provider->tools;
	const bndl__yaml *root = &agent->frontmatter.root;
	const bndl__yaml *tools = bndl__yaml_get(root, "tools");
	tool_set granted = read_granted(writer, tools);

	if (!granted.given)
		granted = read_granted(writer, bndl__yaml_get(root, "allowed-tools"));

	tool_set denied = read_denied(writer, root, granted.given ? NULL : tools);

	if (!granted.given && !denied.given)
		return;
	if (!granted.given)
		granted.tools = ALL_TOOLS;
	if (syntax->read_only)
		put_read_only(writer, agent, &granted, &denied);
	else if (syntax->permission_key && !granted.given)
		put_denied(writer, agent, &denied);
	else
		put_allowed(writer, agent, &granted, &denied);
}
