/* Where AIWG writes in a project, for the providers that have a writer here. */
#include "base/path.h"
#include "base/str.h"
#include "store/takeover_parts.h"

#include <string.h>

#define AGENTS BNDL_KIND_AGENT
#define COMMANDS BNDL_KIND_COMMAND
#define SKILLS BNDL_KIND_SKILL
#define RULES BNDL_KIND_RULE
#define SECONDARY .is_secondary = true

static const bndl__aiwg_place places[] = {
	{ "claude", AGENTS, ".claude/agents" },
	{ "claude", COMMANDS, ".claude/commands" },
	{ "claude", RULES, ".claude/rules" },
	{ "claude", SKILLS, ".claude/.aiwg/skills" },
	{ "claude", SKILLS, ".claude/skills", SECONDARY },
	{ "codex", AGENTS, ".codex/agents", ".toml" },
	{ "codex", COMMANDS, ".codex/commands" },
	{ "codex", RULES, ".codex/rules" },
	{ "codex", SKILLS, ".codex/.aiwg/skills" },
	{ "codex", SKILLS, ".agents/skills", SECONDARY },
	{ "copilot", AGENTS, ".github/agents", ".agent.md" },
	{ "copilot", COMMANDS, ".github/commands" },
	{ "copilot", COMMANDS, ".github/prompts", ".prompt.md", SECONDARY },
	{ "copilot", RULES, ".github/instructions", ".instructions.md" },
	{ "copilot", SKILLS, ".github/.aiwg/skills" },
	{ "copilot", SKILLS, ".github/skills", SECONDARY },
	{ "cursor", AGENTS, ".cursor/agents" },
	{ "cursor", COMMANDS, ".cursor/commands" },
	{ "cursor", RULES, ".cursor/rules", ".mdc" },
	{ "cursor", SKILLS, ".cursor/.aiwg/skills" },
	{ "cursor", SKILLS, ".cursor/skills", SECONDARY },
	{ "factory", AGENTS, ".factory/droids" },
	{ "factory", COMMANDS, ".factory/commands" },
	{ "factory", RULES, ".factory/rules" },
	{ "factory", SKILLS, ".factory/.aiwg/skills" },
	{ "factory", SKILLS, ".factory/skills", SECONDARY },
	{ "opencode", AGENTS, ".opencode/agent" },
	{ "opencode", COMMANDS, ".opencode/command" },
	{ "opencode", RULES, ".opencode/rule" },
	{ "opencode", SKILLS, ".opencode/.aiwg/skill" },
	{ "opencode", SKILLS, ".opencode/skill", SECONDARY },
	{ "warp", AGENTS, ".warp/agents" },
	{ "warp", COMMANDS, ".warp/commands" },
	{ "warp", RULES, ".warp/rules" },
	{ "warp", SKILLS, ".warp/.aiwg/skills" },
	{ "warp", SKILLS, ".warp/skills", SECONDARY },
	{ "windsurf", AGENTS, ".windsurf/agents" },
	{ "windsurf", COMMANDS, ".windsurf/workflows" },
	{ "windsurf", RULES, ".windsurf/rules" },
	{ "windsurf", SKILLS, ".windsurf/.aiwg/skills" },
	{ "windsurf", SKILLS, ".windsurf/skills", SECONDARY },
	{ "generic", AGENTS, "agents" },
	{ "generic", COMMANDS, "commands" },
	{ "generic", RULES, "rules" },
	{ "generic", SKILLS, "skills" },
	{ "generic", SKILLS, ".agents/skills", SECONDARY },
};

const bndl__aiwg_place *bndl__next_aiwg_place(const bndl__provider *writer,
					      const bndl__aiwg_place *after)
{
	const bndl__aiwg_place *place = after ? after + 1 : places;

	for (; writer && place < places + BNDL__COUNT(places); place++)
		if (strcmp(place->provider, writer->id) == 0)
			return place;
	return NULL;
}

/* Only a skill is a folder; all else is Markdown or its conversion, directly in its place. */
static bool could_hold(const bndl__aiwg_place *place, const char *path, bndl__entry_form form)
{
	const char *rest = bndl__path_below(place->folder, path);

	if (!rest || (strchr(rest, '/') != NULL) != (place->kind == SKILLS))
		return false;
	if (form != BNDL__WHOLE_FILE)
		return form == BNDL__JSON_MEMBER && strcmp(rest, BNDL__SIDECAR) == 0;
	return place->kind == SKILLS || bndl__ends_with(rest, ".md") ||
	       (place->suffix && bndl__ends_with(rest, place->suffix));
}

bool bndl__is_aiwg_place(const char *path, bndl__entry_form form)
{
	for (size_t i = 0; i < BNDL__COUNT(places); i++)
		if (could_hold(&places[i], path, form))
			return true;
	return false;
}

bool bndl__is_bare(const char *path)
{
	return *path != '.' && strchr(path, '/');
}

static bool holds_a_source(bndl__site *site, const char *folder)
{
	static const char *const signs[] = { "manifest.json", "package.json", "air.json",
					     "skills.json", ".claude-plugin" };

	for (size_t i = 0; i < BNDL__COUNT(signs); i++) {
		const char *path = bndl__path_join(&site->report->arena, folder, signs[i]);
		const bndl__place *sign = bndl__site_find(site, path);

		if (sign && sign->error && sign->error != EACCES && sign->error != ELOOP)
			bndl__fail_os(site->report, sign->error, path, "cannot examine");
		if (!sign || sign->error || sign->stamp.mode)
			return true;
	}
	return false;
}

bool bndl__is_bare_source(bndl__site *site, const char *path)
{
	if (!bndl__is_bare(path))
		return false;
	while (*path) {
		path = bndl__path_parent(&site->report->arena, path);
		if (holds_a_source(site, path))
			return true;
	}
	return false;
}

const bndl__place *bndl__project_file(bndl__site *site, const char *path)
{
	bndl__place *place = bndl__site_name(site, path);

	if (!place || bndl__site_follow(site, place) != place || *place->path == '/')
		return NULL;
	if (place->error && place->error != ELOOP && place->error != ENAMETOOLONG)
		bndl__fail_os(site->report, place->error, path, "cannot examine");
	return S_ISREG(place->stamp.mode) && bndl__zone_of(place) == BNDL__ZONE_OPEN ? place : NULL;
}
