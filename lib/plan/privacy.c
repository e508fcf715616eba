#include "plan/privacy.h"

#include "base/limits.h"
#include "base/name.h"
#include "base/path.h"
#include "base/str.h"
#include "format/pattern.h"
#include "project/git/ignore.h"
#include "provider/provider.h"

/* The git reader skips folders that it may not examine, and missing a repository would expose
 * personal files. So the workspace looks too, which also makes a plan stale after `git init`.
 */
static void confirm_repository(bndl__session *session)
{
	bndl__arena *arena = &session->report->arena;
	const bndl__repository *found =
		bndl__git_repository(session->git, session->workspace.folder);

	for (const bndl__path_node *folder = session->workspace.root; folder;
	     folder = folder->parent) {
		const bndl__path_node *mark = bndl__workspace_look(
			&session->workspace, bndl__path_join(arena, folder->path, ".git"));

		if (mark && !bndl__exists(&mark->stat))
			continue;
		if (mark && !bndl__halted(session->report) &&
		    !(found && bndl__equal(found->top, folder->path)))
			bndl__fail_os(session->report, BNDL__OS_FAILED, mark->path,
				      "cannot examine");
		return;
	}
}

bndl__git *bndl__session_git(bndl__session *session)
{
	if (!session->git) {
		session->git = bndl__git_open(session->report, session->workspace.context,
					      session->workspace.folder);
		confirm_repository(session);
	}
	return session->git;
}

static const char *location_of(bndl__session *session, const bndl__path_node *node)
{
	return bndl__node_location(&session->report->arena, &session->workspace, node);
}

static const bndl__repository *repository_of(bndl__session *session, const bndl__path_node *node)
{
	return bndl__git_repository(bndl__session_git(session), location_of(session, node->parent));
}

const bndl__repository *bndl__session_repository(bndl__session *session)
{
	return bndl__git_repository(bndl__session_git(session), session->workspace.folder);
}

bool bndl__is_tracked(bndl__session *session, const bndl__path_node *node)
{
	return bndl__git_tracks(bndl__session_git(session), location_of(session, node));
}

/* When the index cannot be read, every path counts as tracked. No index really lists .git, so
 * asking about that path reveals the failure. */
bool bndl__require_index(bndl__session *session)
{
	const bndl__repository *repository = bndl__session_repository(session);
	bndl__arena *arena = &session->report->arena;

	if (!repository || !bndl__git_tracks(bndl__session_git(session),
					     bndl__path_join(arena, repository->top, ".git")))
		return true;
	bndl__error(session->report, BNDL_REFUSED, "index-unreadable",
		    bndl__display_path(session->workspace.folder,
				       bndl__path_join(arena, repository->git_dir, "index")),
		    "cannot be read, so personal bundles stay as they are")
		->hint = "`git status` may tell what is wrong with it";
	return false;
}

const char *bndl__path_in_repository(bndl__session *session, const bndl__path_node *node)
{
	const bndl__repository *repository = node->parent ? repository_of(session, node) : NULL;

	if (!repository || repository != bndl__session_repository(session))
		return NULL;
	return bndl__path_below(repository->top, location_of(session, node));
}

bool bndl__is_excludable(const char *path, bndl__entry_form form)
{
	return form == BNDL__WHOLE_FILE || bndl__team_settings_for(path);
}

bool bndl__is_ignore_file(const char *path)
{
	return bndl__same_name(bndl__path_name(path), ".gitignore");
}

/* The rules of the folder's own .gitignore; NULL if memory has run out. */
static const bndl__list *rules_in(bndl__session *session, const bndl__repository *repository,
				  const char *folder)
{
	bndl__arena *arena = &session->report->arena;
	bndl__list *rules = bndl__map_get(&session->ignore_rules, folder);

	if (!rules && (rules = bndl__alloc(arena, sizeof(*rules))) != NULL) {
		*rules = bndl__ignore_parse(arena, bndl__git_text(repository, folder, ".gitignore",
								  BNDL__MAX_JSON_SIZE));
		bndl__map_put(arena, &session->ignore_rules, folder, rules);
	}
	return rules;
}

/* A "!" rule in a .gitignore outranks every line of info/exclude. */
static bool is_taken_back(bndl__session *session, const bndl__repository *repository,
			  const char *location, bool is_folder)
{
	bndl__ignoring said = BNDL__UNMENTIONED;
	const char *folder = location;

	while (said == BNDL__UNMENTIONED && !bndl__path_below(folder, repository->top)) {
		folder = bndl__path_parent(&session->report->arena, folder);

		const bndl__list *rules = rules_in(session, repository, folder);

		if (!rules || session->report->arena.failed)
			return true;
		said = bndl__ignoring_of(rules, bndl__path_below(folder, location), is_folder,
					 true);
	}
	return said == BNDL__TAKEN_BACK;
}

bool bndl__stays_out_of_git(bndl__session *session, const char *path, bndl__entry_form form)
{
	const bndl__path_node *node = bndl__workspace_find(&session->workspace, path);

	/* Nothing is written to such a path, and the planner says why. */
	if (!node || !node->parent || node->error || bndl__zone_of(node) != BNDL__ZONE_OPEN)
		return true;

	const bndl__repository *repository = repository_of(session, node);
	const char *location = location_of(session, node);

	if (repository && bndl__is_ignore_file(path) &&
	    is_taken_back(session, repository, location_of(session, node->parent), true))
		return false;
	if (!repository || bndl__git_is_ignored(bndl__session_git(session), location))
		return true;
	return bndl__is_excludable(path, form) && repository == bndl__session_repository(session) &&
	       !bndl__is_tracked(session, node) &&
	       !is_taken_back(session, repository, location, false);
}
