#include "provider/hook_matcher.h"

#include "base/str.h"
#include "format/pattern.h"

#include <string.h>

enum { LONGEST_MATCHER = 4096, MOST_GLOBS = 256, DEEPEST_GROUP = 8 };

/* Multiplies the groups and alternatives of a regular expression out. */
typedef struct expansion {
	bndl__arena *arena;
	const char *at;
	bool failed;
} expansion;

static bndl__list alternatives(expansion *self, size_t depth);

static bndl__list just(bndl__arena *arena, const char *glob)
{
	return bndl__list_of(arena, (const char *const[]){ glob, NULL });
}

/* The glob for a run of plain characters, an anchor or a wildcard. */
static const char *next_glob(expansion *self)
{
	static const struct {
		const char *expression, *glob;
	} wildcards[] = { { ".*?", "*" },  { ".+?", "?*" },  { ".*", "*" },  { ".+", "?*" },
			  { "\\w*", "*" }, { "\\w+", "?*" }, { ".", "?" },   { "\\-", "-" },
			  { "\\.", "." },  { "\\_", "_" },   { "\\:", ":" }, { "^", "^" },
			  { "$", "$" } };
	const char *start = self->at;
	size_t length = strcspn(start, "\\.*+?^$|()[]{}/");

	for (size_t i = 0; i < BNDL__COUNT(wildcards); i++) {
		if (bndl__starts_with(start, wildcards[i].expression)) {
			self->at += strlen(wildcards[i].expression);
			return wildcards[i].glob;
		}
	}
	if (*start == '[' && start[1] != '!' && start[strcspn(start, "]\\")] == ']')
		length = strcspn(start, "]") + 1;
	else if (length > 1 && start[length] == '?')
		length--;
	self->failed |= !length;
	self->at += length;
	return bndl__copy_bytes(self->arena, start, length);
}

static bndl__list next_term(expansion *self, size_t depth)
{
	bndl__list globs;

	if (*self->at == '(' && depth < DEEPEST_GROUP) {
		self->at += bndl__starts_with(self->at, "(?:") ? strlen("(?:") : 1;
		globs = alternatives(self, depth + 1);
		self->failed |= *self->at != ')';
		self->at += *self->at == ')';
	} else {
		globs = just(self->arena, next_glob(self));
	}
	if (*self->at == '?') {
		self->at++;
		bndl__list_add(self->arena, &globs, "");
	}
	return globs;
}

static bndl__list sequence(expansion *self, size_t depth)
{
	bndl__list heads = just(self->arena, "");

	while (*self->at && !strchr("|)", *self->at) && !self->failed) {
		const bndl__list tails = next_term(self, depth);
		bndl__list both = { 0 };

		self->failed |= heads.count * tails.count > MOST_GLOBS;
		if (self->failed)
			break;
		BNDL__EACH (const char, head, &heads)
			BNDL__EACH (const char, tail, &tails)
				bndl__list_add(self->arena, &both,
					       bndl__concat(self->arena, head, tail, ""));
		heads = both;
	}
	return heads;
}

static bndl__list alternatives(expansion *self, size_t depth)
{
	bndl__list globs = sequence(self, depth);

	while (*self->at == '|' && !self->failed) {
		self->at++;

		const bndl__list more = sequence(self, depth);

		bndl__list_extend(self->arena, &globs, &more);
		self->failed |= globs.count > MOST_GLOBS;
	}
	return globs;
}

/* An expression matches anywhere in a name unless it is anchored. */
static const char *anchored(bndl__arena *arena, const char *glob)
{
	bool from_start = *glob == '^';
	bool to_end = bndl__ends_with(glob, "$");
	const char *middle =
		bndl__copy_bytes(arena, glob + from_start, strlen(glob) - from_start - to_end);
	bool is_open =
		!from_start && *middle != '*' && !bndl__starts_with(middle, BNDL__MCP_PREFIX);

	return bndl__concat(arena, is_open ? "*" : "", middle,
			    to_end || bndl__ends_with(middle, "*") ? "" : "*");
}

static bndl__matcher read_expression(bndl__arena *arena, const char *text)
{
	expansion self = { arena, text };
	const bndl__list globs = alternatives(&self, 0);
	bndl__matcher matcher = { .is_understood = !self.failed && !*self.at };

	BNDL__EACH (const char, each, matcher.is_understood ? &globs : &(bndl__list){ 0 }) {
		const char *glob = anchored(arena, each);

		matcher.matches_all |= !glob[strspn(glob, "*")] || bndl__equal(glob, "*?*");
		bndl__list_add(arena, &matcher.globs, glob);
	}
	return matcher;
}

bndl__matcher bndl__read_matcher(bndl__arena *arena, const char *text)
{
	if (!text || !*text || bndl__equal(text, "*"))
		return (bndl__matcher){ true, true };
	if (strlen(text) > LONGEST_MATCHER)
		return (bndl__matcher){ 0 };
	if (bndl__is_made_of(text, "_-|, "))
		return (bndl__matcher){ false, true, bndl__split(arena, text, "|,") };
	return read_expression(arena, text);
}

/* Claude Code still takes the name that its tool Agent used to have. */
static bool glob_matches(const char *glob, const char *name)
{
	return bndl__glob_matches(glob, name, false) ||
	       (bndl__equal(name, "Agent") && bndl__glob_matches(glob, "Task", false));
}

bool bndl__matcher_matches(const bndl__matcher *matcher, const char *name)
{
	BNDL__EACH (const char, glob, &matcher->globs)
		if (glob_matches(glob, name))
			return true;
	return matcher->matches_all;
}

static const char *expression_of(bndl__arena *arena, const char *glob)
{
	bndl__buffer out = bndl__buffer_new(arena);

	for (; *glob; glob++) {
		if (strchr("*?.", *glob))
			bndl__put(&out, *glob == '*' ? ".*" : *glob == '?' ? "." : "\\.");
		else
			bndl__put_char(&out, *glob);
	}
	return bndl__buffer_keep(&out);
}

/* The glob for an MCP server's tools in the dialect, given what follows "mcp__" in Claude Code's.
 * NULL if it names a server and the client does not tell. */
static const char *mcp_glob_for(bndl__arena *arena, const bndl__hook_dialect *dialect,
				const char *rest)
{
	const char *gap = strstr(rest, "__");
	const char *server = gap ? bndl__copy_bytes(arena, rest, (size_t)(gap - rest)) : rest;
	const char *tool = gap ? gap + strlen("__") : "*";

	if (dialect->server_separator)
		return bndl__format(arena, "%s%s%s%s", dialect->server_prefix, server,
				    dialect->server_separator, tool);
	return server[strspn(server, "*?")] ? NULL :
					      bndl__concat(arena, dialect->server_prefix, tool, "");
}

/* Adds the client's names for one glob. False if there are none. */
static bool add_names(bndl__arena *arena, const bndl__hook_dialect *dialect, const char *glob,
		      bndl__list *names)
{
	bool is_mcp = bndl__starts_with(glob, BNDL__MCP_PREFIX);
	const char *other = is_mcp ? mcp_glob_for(arena, dialect, glob + strlen(BNDL__MCP_PREFIX)) :
			    strpbrk(glob, "*?[") ? glob :
						   NULL;
	bool has_tool = false;

	for (const bndl__hook_tool *tool = dialect->tools; tool->name; tool++) {
		if (!tool->is_unmatched && glob_matches(glob, tool->claude)) {
			bndl__list_add_unique(arena, names, tool->name);
			has_tool = true;
		}
	}
	if (other)
		bndl__list_add_unique(arena, names, expression_of(arena, other));
	return has_tool || other;
}

bndl__tool_matcher bndl__matcher_for(bndl__arena *arena, const bndl__hook_dialect *dialect,
				     const bndl__matcher *matcher)
{
	bndl__tool_matcher made = { 0 };
	bndl__list names = { 0 };

	/* What MultiEdit and NotebookEdit do is an Edit in every other client. */
	BNDL__EACH (const char, glob, &matcher->globs)
		if (!add_names(arena, dialect, glob, &names) &&
		    !(bndl__ends_with(glob, "Edit") && bndl__matcher_matches(matcher, "Edit")))
			bndl__list_add_unique(arena, &made.lacking, expression_of(arena, glob));
	if (names.count)
		made.expression = bndl__concat(arena, "^(", bndl__join(arena, &names, "|"), ")$");
	return made;
}

/* Claude Code's name for an MCP tool that a client's glob names with its prefix; or NULL. */
static const char *mcp_glob_from(bndl__arena *arena, const bndl__hook_dialect *dialect,
				 const char *glob)
{
	const char *separator = dialect->server_separator;
	const char *rest = glob + strspn(glob, "*");

	if (!*dialect->server_prefix || !bndl__starts_with(rest, dialect->server_prefix))
		return NULL;
	rest += strlen(dialect->server_prefix);

	const char *gap = separator ? strstr(rest, separator) : NULL;

	if (gap)
		return bndl__format(arena, BNDL__MCP_PREFIX "%.*s__%s", (int)(gap - rest), rest,
				    gap + strlen(separator));
	return bndl__concat(arena, BNDL__MCP_PREFIX, separator ? "" : "*__", rest);
}

const char *bndl__matcher_from(bndl__arena *arena, const bndl__hook_dialect *dialect,
			       const char *text, bool own_tools)
{
	const bndl__matcher matcher = bndl__read_matcher(arena, text);
	bndl__list names = { 0 };

	if (matcher.matches_all)
		return "*";
	BNDL__EACH (const char, glob, &matcher.globs) {
		const char *mcp_glob = mcp_glob_from(arena, dialect, glob);

		for (const bndl__hook_word *tool = dialect->own_tools; own_tools && tool->name;
		     tool++)
			if (bndl__glob_matches(glob, tool->name, false))
				bndl__list_add_unique(arena, &names, tool->claude);
		for (const bndl__hook_tool *tool = dialect->tools; !own_tools && tool->name; tool++)
			if (bndl__glob_matches(glob, tool->name, false) ||
			    bndl__equal(glob, tool->claude))
				bndl__list_add_unique(arena, &names, tool->claude);
		if (mcp_glob)
			bndl__list_add_unique(arena, &names, expression_of(arena, mcp_glob));
	}
	return names.count ? bndl__join(arena, &names, "|") : NULL;
}
