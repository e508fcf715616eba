#include "provider/places.h"

#include "base/path.h"
#include "base/str.h"
#include "provider/forms.h"

#include <string.h>

/* A folder that places are relative to. */
typedef struct base {
	const char *usual;
	const char *variable; /* that moves it, or NULL */
	const char *below;    /* where it then is in the folder that the variable names */
} base;

static const base home = { "~" };
static const base claude = { "~/.claude", "CLAUDE_CONFIG_DIR", "" };
static const base claude_state = { "~", "CLAUDE_CONFIG_DIR", "" };
static const base codex = { "~/.codex", "CODEX_HOME", "" };
static const base copilot = { "~/.copilot", "COPILOT_HOME", "" };
static const base cursor = { "~/.cursor" };
static const base opencode = { "~/.config/opencode", "XDG_CONFIG_HOME", "opencode" };
static const base gemini = { "~/.gemini", "GEMINI_CLI_HOME", ".gemini" };
static const base factory = { "~/.factory", "FACTORY_HOME_OVERRIDE", ".factory" };
static const base devin = { "~/.config/devin" };
/* These three tools stop reading ~/.agents/skills once their variable is set. */
static const base copilot_skills = { "~/.agents", "COPILOT_HOME", "" };
static const base gemini_skills = { "~/.agents", "GEMINI_CLI_HOME", ".agents" };
static const base factory_skills = { "~/.agents", "FACTORY_HOME_OVERRIDE", ".factory" };

/* Of two rows that lead to one place, the first is the one that is written. */
static const struct row {
	const char *provider;
	const char *in_project;
	const base *base;
	const char *path; /* below the base; NULL for the last name of in_project */
	const char *container;
} rows[] = {
	{ "claude", ".claude/agents", &claude },
	{ "claude", ".claude/commands", &claude },
	{ "claude", ".claude/skills", &claude },
	{ "claude", ".claude/rules", &claude },
	{ "claude", ".claude/settings.json", &claude },
	{ "claude", "CLAUDE.md", &claude },
	{ "claude", ".mcp.json", &claude_state, ".claude.json" },

	{ "codex", ".codex/agents", &codex },
	{ "codex", ".codex/skills", &codex },
	{ "codex", ".codex/config.toml", &codex },
	{ "codex", ".codex/hooks.json", &codex },
	{ "codex", "AGENTS.md", &codex },
	{ "codex", "AGENTS.override.md", &codex },
	{ "codex", ".agents/rules", &home, ".agents/rules" },

	{ "copilot", ".agents/skills", &copilot_skills },
	{ "copilot", ".github/skills", &copilot },
	{ "copilot", ".github/agents", &copilot },
	{ "copilot", ".github/instructions", &copilot },
	{ "copilot", ".github/copilot-instructions.md", &copilot },
	{ "copilot", ".github/hooks", &copilot },
	{ "copilot", ".mcp.json", &copilot, "mcp-config.json" },

	{ "cursor", ".cursor/agents", &cursor },
	{ "cursor", ".cursor/commands", &cursor },
	{ "cursor", ".cursor/skills", &cursor },
	{ "cursor", ".cursor/mcp.json", &cursor },
	{ "cursor", ".cursor/hooks.json", &cursor },

	{ "opencode", ".opencode/agents", &opencode },
	{ "opencode", ".opencode/agent", &opencode },
	{ "opencode", ".opencode/commands", &opencode },
	{ "opencode", ".opencode/command", &opencode },
	{ "opencode", ".opencode/skills", &opencode },
	{ "opencode", ".opencode/skill", &opencode },
	{ "opencode", ".opencode/rules", &opencode },
	{ "opencode", ".opencode/tools", &opencode },
	{ "opencode", ".opencode/tool", &opencode },
	{ "opencode", ".opencode/plugins", &opencode },
	{ "opencode", ".opencode/plugin", &opencode },
	{ "opencode", "opencode.json", &opencode },
	{ "opencode", "opencode.jsonc", &opencode },
	{ "opencode", "AGENTS.md", &opencode },
	{ "opencode", ".opencode/opencode.json", &home, ".opencode/opencode.json" },

	{ "gemini", ".agents/skills", &gemini_skills },
	{ "gemini", ".gemini/skills", &gemini },
	{ "gemini", ".gemini/agents", &gemini },
	{ "gemini", ".gemini/commands", &gemini },
	{ "gemini", ".gemini/rules", &gemini },
	{ "gemini", ".gemini/settings.json", &gemini },
	{ "gemini", "GEMINI.md", &gemini },

	{ "factory", ".agents/skills", &factory_skills },
	{ "factory", ".factory/skills", &factory },
	{ "factory", ".factory/droids", &factory },
	{ "factory", ".factory/commands", &factory },
	{ "factory", ".factory/mcp.json", &factory },
	{ "factory", ".factory/hooks.json", &factory },
	{ "factory", "AGENTS.md", &factory },
	{ "factory", ".agents/rules", &home, ".agents/rules" },

	{ "windsurf", ".devin/agents", &devin },
	{ "windsurf", ".devin/skills", &devin },
	{ "windsurf", ".devin/rules", &home, ".devin/rules" },
	{ "windsurf", ".devin/mcp_config.json", &devin },
	{ "windsurf", ".devin/hooks.v1.json", &devin, "config.json", "/hooks" },
	{ "windsurf", "AGENTS.md", &devin },
	{ "windsurf", ".mcp.json", &home, ".claude.json" },

	{ "warp", ".warp/skills", &home, ".warp/skills" },
	{ "warp", ".warp/.mcp.json", &home, ".warp/.mcp.json" },
	{ "warp", "AGENTS.md", &home, ".agents/AGENTS.md" },
	{ "warp", ".agents/rules", &home, ".agents/rules" },
	{ "warp", ".mcp.json", &home, ".claude.json" },
	{ "warp", ".codex/config.toml", &home, ".codex/config.toml" },

	{ NULL, ".agents/skills", &home, ".agents/skills" },
	{ NULL, BNDL__TREES_FOLDER, &home, BNDL__TREES_FOLDER },
};

static const char *path_of(const struct row *row)
{
	return row->path ? row->path : bndl__path_name(row->in_project);
}

/* The folder in a variable, or NULL if that is unset or after an error. A tool would look for a
 * relative one from wherever it is started, but the XDG specification has such a value ignored. */
static const char *read_folder(bndl_report *report, const bndl_context *context, const char *name)
{
	const char *value = name ? bndl__getenv(&report->arena, context, name) : NULL;

	if (!value || (*value != '/' && bndl__starts_with(name, "XDG_")))
		return NULL;
	if (*value == '/' && !bndl__has_control(value) &&
	    bndl__utf8_valid_length(value, strlen(value)) == strlen(value))
		return bndl__path_resolve(&report->arena, "/", value);
	bndl__error(report, BNDL_INVALID, "bad-variable", NULL,
		    "%s must be an absolute path in UTF-8, and is \"%s\"", name, value)
		->hint = "correct the variable, or unset it";
	return NULL;
}

const bndl__user_scope *bndl__user_scope_new(bndl_report *report, const bndl_context *context)
{
	bndl__arena *arena = &report->arena;
	size_t mark = report->diagnostics.count;
	bndl__user_scope user = { read_folder(report, context, "HOME") };

	if (!user.home && !bndl__failed_since(report, mark))
		bndl__error(report, BNDL_INVALID, "bad-variable", NULL,
			    "the user scope needs HOME, which is not set");
	for (size_t i = 0; i < BNDL__COUNT(rows) && !bndl__failed_since(report, mark); i++) {
		const struct row *row = &rows[i];
		const char *moved = read_folder(report, context, row->base->variable);
		const char *folder =
			moved ? bndl__path_join(arena, moved, row->base->below) : row->base->usual;

		BNDL__ADD_COPY(arena, &user.places,
			       row->provider ? bndl__provider_find(row->provider) : NULL,
			       row->in_project,
			       bndl__with_tilde(arena, user.home,
						bndl__path_join(arena, folder, path_of(row))),
			       row->container);
	}
	return bndl__failed_since(report, mark) ? NULL : bndl__clone(arena, &user, sizeof(user));
}

static bool serves(const bndl__place *place, const bndl__provider *provider)
{
	return !provider || !place->provider || place->provider == provider;
}

const bndl__place *bndl__place_of(const bndl__user_scope *user, const bndl__provider *provider,
				  const char *path)
{
	const bndl__place *found = NULL;

	BNDL__FOR (place, &user->places) {
		if (!serves(place, provider) || !bndl__path_below(place->in_project, path))
			continue;
		if (place->provider == provider)
			return place;
		found = found ? found : place;
	}
	return found;
}

/* Whether the path starts at the root or at the home folder, and so not in a project. */
static bool is_rooted(const char *path)
{
	return *path == '/' || bndl__starts_with(path, "~/");
}

const char *bndl__path_in_scope(bndl__arena *arena, const bndl__user_scope *user,
				const bndl__provider *provider, const char *path)
{
	if (!user || !path || is_rooted(path))
		return path;

	const bndl__place *place = bndl__place_of(user, provider, path);

	return place ? bndl__path_join(arena, place->for_user,
				       bndl__path_below(place->in_project, path)) :
		       NULL;
}

const char *bndl__path_as_in_project(bndl__arena *arena, const bndl__user_scope *user,
				     const bndl__provider *provider, const char *path)
{
	if (!user)
		return path;
	path = bndl__with_tilde(arena, user->home, path);
	BNDL__FOR (place, &user->places) {
		const char *rest =
			serves(place, provider) ? bndl__path_below(place->for_user, path) : NULL;

		if (rest)
			return bndl__path_join(arena, place->in_project, rest);
	}
	return "";
}

bool bndl__is_user_path(const char *path, bndl__entry_form form)
{
	for (size_t i = 0; is_rooted(path) && i < BNDL__COUNT(rows); i++) {
		const char *name = bndl__path_name(path_of(&rows[i]));
		bool is_file = strchr(name, '.');

		if (is_file && bndl__equal(name, bndl__path_name(path)) &&
		    (form != BNDL__WHOLE_FILE || bndl__is_old_location(rows[i].in_project)))
			return true;
		if (is_file || form != BNDL__WHOLE_FILE)
			continue;
		for (const char *at = path; (at = strstr(at + 1, name));)
			if (at[-1] == '/' && at[strlen(name)] == '/')
				return true;
	}
	return false;
}
