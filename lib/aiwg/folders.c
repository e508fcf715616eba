#include "aiwg/folders.h"

#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"

#include <string.h>

#define AGENTS BNDL_KIND_AGENT
#define COMMANDS BNDL_KIND_COMMAND
#define SKILLS BNDL_KIND_SKILL
#define RULES BNDL_KIND_RULE
#define SECONDARY .is_secondary = true

/* Only the providers that we can deploy for are listed. */
static const bndl__aiwg_folder folders[] = {
	{ "claude", ".claude/agents", AGENTS },
	{ "claude", ".claude/commands", COMMANDS },
	{ "claude", ".claude/rules", RULES },
	{ "claude", ".claude/rules/behaviors", RULES, SECONDARY, .prefix = "behaviors/" },
	{ "claude", ".claude/.aiwg/skills", SKILLS },
	{ "claude", ".claude/skills", SKILLS, SECONDARY },
	{ "codex", ".codex/agents", AGENTS, .suffix = ".toml" },
	{ "codex", ".codex/commands", COMMANDS },
	{ "codex", ".codex/rules", RULES },
	{ "codex", ".codex/rules/behaviors", RULES, SECONDARY, .prefix = "behaviors/" },
	{ "codex", ".codex/.aiwg/skills", SKILLS },
	{ "codex", ".agents/skills", SKILLS, SECONDARY },
	{ "copilot", ".github/agents", AGENTS, .suffix = ".agent.md" },
	{ "copilot", ".github/commands", COMMANDS },
	{ "copilot", ".github/prompts", COMMANDS, .suffix = ".prompt.md", SECONDARY },
	{ "copilot", ".github/instructions", RULES, .suffix = ".instructions.md" },
	{ "copilot", ".github/.aiwg/skills", SKILLS },
	{ "copilot", ".github/skills", SKILLS, SECONDARY },
	{ "cursor", ".cursor/agents", AGENTS },
	{ "cursor", ".cursor/commands", COMMANDS },
	{ "cursor", ".cursor/rules", RULES, .suffix = ".mdc" },
	{ "cursor", ".cursor/.aiwg/skills", SKILLS },
	{ "cursor", ".cursor/skills", SKILLS, SECONDARY },
	{ "factory", ".factory/droids", AGENTS },
	{ "factory", ".factory/commands", COMMANDS },
	{ "factory", ".factory/rules", RULES },
	{ "factory", ".factory/.aiwg/skills", SKILLS },
	{ "factory", ".factory/skills", SKILLS, SECONDARY },
	{ "opencode", ".opencode/agent", AGENTS },
	{ "opencode", ".opencode/command", COMMANDS },
	{ "opencode", ".opencode/rule", RULES },
	{ "opencode", ".opencode/.aiwg/skill", SKILLS },
	{ "opencode", ".opencode/skill", SKILLS, SECONDARY },
	{ "warp", ".warp/agents", AGENTS },
	{ "warp", ".warp/commands", COMMANDS },
	{ "warp", ".warp/rules", RULES },
	{ "warp", ".warp/.aiwg/skills", SKILLS },
	{ "warp", ".warp/skills", SKILLS, SECONDARY },
	{ "windsurf", ".windsurf/agents", AGENTS },
	{ "windsurf", ".windsurf/workflows", COMMANDS },
	{ "windsurf", ".windsurf/rules", RULES },
	{ "windsurf", ".windsurf/.aiwg/skills", SKILLS },
	{ "windsurf", ".windsurf/skills", SKILLS, SECONDARY },
	{ "generic", "agents", AGENTS },
	{ "generic", "commands", COMMANDS },
	{ "generic", "rules", RULES },
	{ "generic", "skills", SKILLS },
	{ "generic", ".agents/skills", SKILLS, SECONDARY },
};

const bndl__aiwg_folder *bndl__next_aiwg_folder(const bndl__provider *provider,
						const bndl__aiwg_folder *after)
{
	const bndl__aiwg_folder *location = after ? after + 1 : folders;

	for (; provider && location < folders + BNDL__COUNT(folders); location++)
		if (strcmp(location->provider, provider->id) == 0)
			return location;
	return NULL;
}

/* Only a skill is a folder; all else is Markdown or its conversion, directly in the folder. */
static bool could_hold(const bndl__aiwg_folder *location, const char *path, bndl__entry_form form)
{
	const char *rest = bndl__path_below(location->folder, path);

	if (!rest || (strchr(rest, '/') != NULL) != (location->kind == SKILLS))
		return false;
	if (form != BNDL__WHOLE_FILE)
		return form == BNDL__JSON_MEMBER && strcmp(rest, BNDL__SIDECAR) == 0;
	return location->kind == SKILLS || bndl__ends_with(rest, ".md") ||
	       strcmp(rest, BNDL__SIDECAR) == 0 ||
	       (location->suffix && bndl__ends_with(rest, location->suffix));
}

bool bndl__is_aiwg_path(const char *path, bndl__entry_form form)
{
	for (size_t i = 0; i < BNDL__COUNT(folders); i++)
		if (could_hold(&folders[i], path, form))
			return true;
	return false;
}

bool bndl__is_unlisted_tier(const bndl__aiwg_folder *location)
{
	return strstr(location->folder, "/.aiwg/") != NULL;
}

bool bndl__is_bare(const char *path)
{
	return !strchr("./~", *path) && strchr(path, '/');
}

static bool holds_a_source(bndl__workspace *workspace, const char *folder)
{
	static const char *const signs[] = { "manifest.json", "package.json", "air.json",
					     "skills.json", ".claude-plugin" };

	for (size_t i = 0; i < BNDL__COUNT(signs); i++) {
		const char *path = bndl__path_join(&workspace->report->arena, folder, signs[i]);
		const bndl__path_node *sign = bndl__workspace_find(workspace, path);

		if (sign && sign->error && sign->error != BNDL__OS_DENIED &&
		    sign->error != BNDL__OS_LINK_LOOP)
			bndl__fail_os(workspace->report, sign->error, path, "cannot examine");
		if (!sign || sign->error || bndl__exists(&sign->stat))
			return true;
	}
	return false;
}

bool bndl__is_bare_source(bndl__workspace *workspace, const char *path)
{
	if (!bndl__is_bare(path))
		return false;
	while (*path) {
		path = bndl__path_parent(&workspace->report->arena, path);
		if (holds_a_source(workspace, path))
			return true;
	}
	return false;
}

const bndl__path_node *bndl__project_file(bndl__workspace *workspace, const char *path)
{
	bndl__path_node *node = bndl__workspace_name(workspace, path);

	if (!node || bndl__workspace_follow(workspace, node) != node || *node->path == '/')
		return NULL;
	if (node->error && node->error != BNDL__OS_LINK_LOOP &&
	    node->error != BNDL__OS_NAME_TOO_LONG)
		bndl__fail_os(workspace->report, node->error, path, "cannot examine");
	return bndl__is_file(&node->stat) && bndl__zone_of(node) == BNDL__ZONE_OPEN ? node : NULL;
}

bndl__list bndl__list_project_folder(bndl__workspace *workspace, const char *folder)
{
	const bndl__path_node *node = bndl__workspace_find(workspace, folder);
	bndl__list dirents = { 0 };
	int error = node && node->error != BNDL__OS_LINK_LOOP ? node->error : 0;

	if (node && bndl__is_folder(&node->stat) && *node->path != '/')
		error = bndl__list_folder(&workspace->report->arena, workspace->handle, node->path,
					  &dirents);
	if (error)
		bndl__fail_os(workspace->report, error, folder, "cannot list");
	return dirents;
}
