#include "project/nested.h"

#include "base/map.h"
#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"
#include "os/input.h"
#include "project/git/ignore.h"
#include "project/project.h"
#include "txn/workspace.h"

typedef struct search {
	bndl_report *report;
	const bndl_context *context;
	const char *top;
	bndl__map sources; /* the folders from which the projects found so far read bundles */
	bndl__list projects;
} search;

static bool has_name(const bndl__list *dirents, const char *name)
{
	BNDL__EACH (const bndl__dirent, dirent, dirents)
		if (bndl__equal(dirent->name, name))
			return true;
	return false;
}

static void add_source(search *walk, const bndl__project *project, const char *path)
{
	bndl__arena *arena = &walk->report->arena;

	if (path)
		bndl__map_put(arena, &walk->sources,
			      bndl__expand_path(arena, walk->context, project->folder, path), walk);
}

/* A source is never changed, even if it was a project where it came from. What is wrong with the
 * settings is left for the call that works on the project to report. */
static void note_sources(search *walk, const char *folder)
{
	size_t mark = walk->report->diagnostics.count;
	bndl__project project;

	bndl__project_open(&project, walk->report, walk->context, folder);
	bndl__report_divert(walk->report, mark, NULL);
	BNDL__FOR (source, &project.choices.sources)
		add_source(walk, &project, source->folder);
	BNDL__EACH (const bndl__search_root, root, &project.search_roots)
		add_source(walk, &project, root->folder);
	BNDL__EACH (const char, corpus, &project.corpora)
		add_source(walk, &project, corpus);
	add_source(walk, &project, project.upstream);
	bndl__project_close(&project);
}

static bool list(search *walk, bndl__arena *scratch, const char *folder, bndl__list *dirents)
{
	int error = bndl__input_list(walk->report, scratch, folder, dirents);
	const char *display_path = error ? bndl__display_path(walk->top, folder) : NULL;

	if (error == BNDL__OS_DENIED)
		bndl__warn(walk->report, "permission-denied", display_path,
			   "permission denied, so no project is looked for in it");
	else if (error && !bndl__is_absent(error))
		bndl__fail_os(walk->report, error, display_path, "cannot list");
	return !error;
}

static bool may_hold_projects(const bndl__dirent *dirent)
{
	return dirent->type == BNDL__FOLDER && *dirent->name != '.' &&
	       !bndl__equal(dirent->name, "node_modules");
}

static void search_folder(search *walk, bndl__ignore_scope scope, const char *folder);

static void search_below(search *walk, bndl__ignore_scope scope, const char *folder)
{
	scope.is_excluded = bndl__ignore_matches(&scope, folder, true);
	if (!bndl__map_get(&walk->sources, folder) &&
	    (!scope.is_excluded || bndl__ignore_tracks(walk->report, &scope, folder)))
		search_folder(walk, scope, folder);
}

/* No link is followed, so the system's limit on a path's length bounds the recursion. */
static void search_folder(search *walk, bndl__ignore_scope scope, const char *folder)
{
	bndl__arena *arena = &walk->report->arena;
	bool is_top = folder == walk->top;
	bndl__arena scratch = { 0 };
	bndl__list dirents = { 0 };

	if (!list(walk, &scratch, folder, &dirents) || (!is_top && has_name(&dirents, ".git")))
		dirents.count = 0;
	else if (!is_top)
		bndl__ignore_enter(walk->report, &scope, folder, &dirents);
	if (has_name(&dirents, ".aiwg") || has_name(&dirents, BNDL__LOCATION_FILE)) {
		bndl__list_add(arena, &walk->projects, folder);
		note_sources(walk, folder);
	}
	BNDL__EACH (const bndl__dirent, dirent, &dirents)
		if (may_hold_projects(dirent) && !bndl__halted(walk->report))
			search_below(walk, scope, bndl__path_join(arena, folder, dirent->name));
	bndl__scratch_free(&scratch, arena);
}

bndl__list bndl__find_nested_projects(bndl_report *report, const bndl_context *context,
				      const char *top)
{
	search walk = { report, context, top };
	bndl__git *git = bndl__git_open(report, context, top);

	if (git)
		search_folder(&walk, bndl__ignore_scope_of_bundle(git, top), top);
	return walk.projects;
}
