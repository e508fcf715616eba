#include "ops/import/leftovers.h"

#include "base/path.h"
#include "base/str.h"
#include "plan/hook_files.h"

#define BY_HAND "it is written by hand for the whole project"
#define LOCAL "it is for one user alone"

static const struct left_file {
	const char *path;
	const char *provider; /* NULL if several read it */
	const char *why;
} left_files[] = {
	{ "AGENTS.md", NULL, BY_HAND },
	{ "CLAUDE.md", "claude", BY_HAND },
	{ ".claude/CLAUDE.md", "claude", BY_HAND },
	{ "GEMINI.md", "gemini", BY_HAND },
	{ "WARP.md", "warp", BY_HAND },
	{ "AGENTS.override.md", "codex", LOCAL },
	{ "CLAUDE.local.md", "claude", LOCAL },
	{ ".claude/settings.local.json", "claude", LOCAL },
	{ ".opencode/plugins", "opencode", "its modules are programs, not commands to run" },
	{ ".windsurf/hooks.json", "windsurf", "Claude Code has none of Cascade's events" },
};

static void name_left(bndl_report *report, const char *path, const char *field, const char *why)
{
	bndl__note(report, "not-imported", path, "not imported: %s", why)->field = field;
}

/* A group of hooks is known by its command, which may hold a secret. So only its event is shown. */
static const char *field_of(bndl__arena *arena, const bndl__unowned *found)
{
	if (!found->entry.name)
		return NULL;
	return found->kind == BNDL_KIND_HOOK ? bndl__concat(arena, "hooks.", found->name, "") :
					       bndl__entry_name(arena, &found->entry);
}

void bndl__name_left_items(bndl__session *session, const bndl__import_items *items)
{
	bndl_report *report = session->report;
	bndl__map named = { 0 }; /* links can make several items of one folder */

	BNDL__FOR (item, items) {
		const bndl__unowned *found = item->found;

		if (item->why_left) {
			name_left(report, found->path, field_of(&report->arena, found),
				  item->why_left);
			continue;
		}
		if (!item->filter)
			continue;
		BNDL__EACH (const char, location, &item->filter->left_out)
			if (!bndl__map_claim(&report->arena, &named, location, location))
				name_left(report,
					  bndl__display_path(session->workspace.folder, location),
					  NULL, "git ignores it, or an editor left it");
	}
}

/* Whether the file is there only to hold entries of ours. */
static bool is_ours(const bndl__session *session, const char *path)
{
	BNDL__EACH (const bndl__receipt, receipt, &session->state.receipts)
		BNDL__EACH (const bndl__output_record, record, &receipt->outputs)
			if (bndl__equal(record->made, "") && bndl__equal(record->path, path))
				return true;
	return false;
}

static bool is_asked_for(bndl__session *session, bndl__provider_set providers,
			 const bndl__operands *operands, const char *provider, const char *path)
{
	return (!provider || (providers & bndl__slots_add(&session->state.slots, session->report,
							  provider, NULL))) &&
	       (!operands->count || bndl__match_operands(session, operands, path));
}

static void name_older_hooks(bndl__session *session, bndl__provider_set providers,
			     const bndl__operands *operands)
{
	for (size_t i = 0; i < bndl__hook_dialect_count; i++) {
		const bndl__hook_dialect *dialect = &bndl__hook_dialects[i];
		const char *path = bndl__older_hooks_file(session, dialect, NULL);

		if (path && is_asked_for(session, providers, operands, dialect->provider, path))
			name_left(session->report, path, "hooks",
				  bndl__concat(&session->report->arena, "hooks are read only from ",
					       bndl__path_name(dialect->settings.file),
					       " beside it"));
	}
}

void bndl__name_left_files(bndl__session *session, bndl__provider_set providers,
			   const bndl__operands *operands)
{
	for (size_t i = 0; i < BNDL__COUNT(left_files); i++) {
		const struct left_file *file = &left_files[i];
		const char *path = bndl__session_path(
			session, file->provider ? bndl__provider_find(file->provider) : NULL,
			file->path);
		const bndl__path_node *node =
			path ? bndl__workspace_find(&session->workspace, path) : NULL;

		if (!node || !bndl__exists(&node->stat) ||
		    !is_asked_for(session, providers, operands, file->provider, path))
			continue;
		if (bndl__is_folder(&node->stat) ? bndl__others_files(session, path).count > 0 :
						   !is_ours(session, path))
			name_left(session->report, path, NULL, file->why);
	}
	name_older_hooks(session, providers, operands);
}
