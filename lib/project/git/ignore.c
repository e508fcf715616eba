#include "project/git/ignore.h"

#include "base/limits.h"
#include "base/map.h"
#include "base/path.h"
#include "base/str.h"
#include "format/pattern.h"
#include "model/bundle.h"
#include "os/folder.h"
#include "os/mutex.h"
#include "project/git/config.h"
#include "project/git/index.h"

#include <string.h>

#define MAX_RULES_SIZE (8 * BNDL__MIB)

enum { SHA1_SIZE = 20, SHA256_SIZE = 32 };

/* The rules of one file, which hold below its folder. */
typedef struct bndl__ignore_file {
	const char *folder;
	bndl__list rules;
	const struct bndl__ignore_file
		*outer; /* asked if these rules do not mention a path; or NULL */
} ignore_file;

typedef struct bndl__work_tree {
	bndl__repository repository;
	bndl__git_index index;
	bool is_index_read;
	bndl__mutex lock; /* for reading the index */
	bndl__list submodules;
	bool are_submodules_read;
} work_tree;

struct bndl__git {
	bndl_report *report;
	const char *project;
	bndl__git_user user;
	bndl__map scopes; /* from folders to their bndl__ignore_scope */
};

bndl__git *bndl__git_open(bndl_report *report, const bndl_context *context,
			  const char *project_folder)
{
	const bndl__git git = { report, project_folder,
				bndl__git_user_of(&report->arena, context) };

	return bndl__clone(&report->arena, &git, sizeof(git));
}

/* Adds the rules in the file at path, which hold below folder. */
static void add_file(bndl_report *report, bndl__ignore_scope *scope, const char *folder,
		     const char *path)
{
	const bndl__repository reader = { report, scope->git->project };
	const char *text = bndl__git_text(&reader, "", path, MAX_RULES_SIZE);
	const ignore_file file = { folder, bndl__ignore_parse(&report->arena, text), scope->files };

	if (file.rules.count)
		scope->files = bndl__clone(&report->arena, &file, sizeof(file));
}

/* Starts the scope afresh at the top of a work tree, where the rules from outside end. */
static void enter_work_tree(bndl_report *report, bndl__ignore_scope *scope, const char *top)
{
	bndl__arena *arena = &report->arena;
	const bndl__git_user *user = &scope->git->user;
	work_tree *tree = bndl__alloc(arena, sizeof(*tree));

	if (!tree)
		return;
	*scope = (bndl__ignore_scope){ scope->git, tree };
	tree->lock = BNDL__UNLOCKED;
	tree->repository = (bndl__repository){ report, scope->git->project };
	bndl__repository_open(&tree->repository, top);

	bndl__list settings = bndl__git_config_read(&tree->repository, user);
	const char *format = bndl__git_setting(&settings, "extensions.objectformat");
	const char *chosen = bndl__git_setting(&settings, "core.excludesfile");
	const char *global =
		chosen ? bndl__git_setting_path(arena, user, top, chosen) : user->ignore_file;

	tree->index.hash_size = bndl__equal(format, "sha256") ? SHA256_SIZE : SHA1_SIZE;
	tree->index.any_case = bndl__git_setting_is_true(&settings, "core.ignorecase");
	if (global)
		add_file(report, scope, top, global);
	add_file(report, scope, top,
		 bndl__path_join(arena, tree->repository.store, "info/exclude"));
}

/* Reads the index when it is first needed. */
static const bndl__git_index *index_of(bndl_report *report, work_tree *tree)
{
	bndl__mutex_lock(&tree->lock);
	if (!tree->is_index_read) {
		bndl__repository reader = tree->repository;

		reader.report = report;
		bndl__git_index_read(&tree->index, &reader);
		tree->is_index_read = true;
	}
	bndl__mutex_unlock(&tree->lock);
	return &tree->index;
}

bool bndl__ignore_matches(const bndl__ignore_scope *scope, const char *path, bool is_folder)
{
	bool any_case = scope->tree && scope->tree->index.any_case;
	bndl__ignoring said = scope->is_excluded ? BNDL__IGNORED : BNDL__UNMENTIONED;

	for (const ignore_file *file = scope->files; file && said == BNDL__UNMENTIONED;
	     file = file->outer) {
		const char *below = bndl__path_below(file->folder, path);

		if (below)
			said = bndl__ignoring_of(&file->rules, below, is_folder, any_case);
	}
	return said == BNDL__IGNORED;
}

bool bndl__ignore_tracks(bndl_report *report, const bndl__ignore_scope *scope, const char *path)
{
	const char *below =
		scope->tree ? bndl__path_below(scope->tree->repository.top, path) : NULL;

	return below && bndl__git_index_tracks(index_of(report, scope->tree), below);
}

/* Whether `is`, such as bndl__is_file(), holds for what is at the path. */
static bool path_is(bndl_report *report, const bndl__git *git, const char *path,
		    bool (*is)(const bndl__file_stat *))
{
	bndl__file_stat stat = bndl__git_stat(&(bndl__repository){ report, git->project }, path);

	return is(&stat);
}

static const bndl__dirent *dirent_named(const bndl__list *dirents, const char *name)
{
	BNDL__EACH (const bndl__dirent, dirent, dirents)
		if (*dirent->name == *name && strcmp(dirent->name, name) == 0)
			return dirent;
	return NULL;
}

static void enter_any_work_tree(bndl_report *report, bndl__ignore_scope *scope, const char *folder,
				const bndl__list *dirents)
{
	if (dirents ? dirent_named(dirents, ".git") != NULL :
		      path_is(report, scope->git, bndl__path_join(&report->arena, folder, ".git"),
			      bndl__exists))
		enter_work_tree(report, scope, folder);
}

/* Git reads no .gitignore in a folder that is excluded, and follows no link to one. */
static void add_gitignore(bndl_report *report, bndl__ignore_scope *scope, const char *folder,
			  const bndl__list *dirents)
{
	if (scope->is_excluded || (dirents && !dirent_named(dirents, ".gitignore")))
		return;

	const char *path = bndl__path_join(&report->arena, folder, ".gitignore");

	if (path_is(report, scope->git, path, bndl__is_file))
		add_file(report, scope, folder, path);
}

void bndl__ignore_enter(bndl_report *report, bndl__ignore_scope *scope, const char *folder,
			const bndl__list *dirents)
{
	enter_any_work_tree(report, scope, folder, dirents);
	add_gitignore(report, scope, folder, dirents);
}

/* The scope of a folder, which is worked out from the root down. NULL if memory has run out. */
static const bndl__ignore_scope *scope_of(bndl__git *git, const char *folder)
{
	bndl__arena *arena = &git->report->arena;
	const bndl__ignore_scope *known = bndl__map_get(&git->scopes, folder);

	if (known)
		return known;

	const bndl__ignore_scope *outer =
		strlen(folder) > 1 ? scope_of(git, bndl__path_parent(arena, folder)) : NULL;
	bndl__ignore_scope scope = outer ? *outer : (bndl__ignore_scope){ git };

	if (arena->failed)
		return NULL;
	scope.is_excluded = bndl__ignore_matches(&scope, folder, true);
	enter_any_work_tree(git->report, &scope, folder, NULL);
	if (scope.tree)
		add_gitignore(git->report, &scope, folder, NULL);
	known = bndl__clone(arena, &scope, sizeof(scope));
	bndl__map_put(arena, &git->scopes, folder, known);
	return arena->failed ? NULL : known;
}

static const char *normalized(bndl__git *git, const char *path)
{
	return bndl__path_resolve(&git->report->arena, "/", path);
}

const bndl__repository *bndl__git_repository(bndl__git *git, const char *folder)
{
	const bndl__ignore_scope *scope = git ? scope_of(git, normalized(git, folder)) : NULL;

	return scope && scope->tree ? &scope->tree->repository : NULL;
}

/* Normalizes *path and returns the scope of its folder; NULL outside a repository. */
static const bndl__ignore_scope *scope_around(bndl__git *git, const char **path)
{
	if (!git)
		return NULL;
	*path = normalized(git, *path);

	const bndl__ignore_scope *scope =
		scope_of(git, bndl__path_parent(&git->report->arena, *path));

	return scope && scope->tree && !git->report->arena.failed ? scope : NULL;
}

bool bndl__git_tracks(bndl__git *git, const char *path)
{
	const bndl__ignore_scope *scope = scope_around(git, &path);

	return scope && bndl__ignore_tracks(git->report, scope, path);
}

bool bndl__git_is_submodule(bndl__git *git, const char *path)
{
	const bndl__ignore_scope *scope = scope_around(git, &path);

	return scope &&
	       bndl__git_index_is_submodule(index_of(git->report, scope->tree),
					    bndl__path_below(scope->tree->repository.top, path));
}

bool bndl__git_is_unmerged(bndl__git *git, const char *path)
{
	const bndl__ignore_scope *scope = scope_around(git, &path);

	return scope &&
	       bndl__git_index_is_unmerged(index_of(git->report, scope->tree),
					   bndl__path_below(scope->tree->repository.top, path));
}

bndl__list bndl__git_declared_submodules(bndl__git *git, const char *folder)
{
	const bndl__ignore_scope *scope = git ? scope_of(git, normalized(git, folder)) : NULL;
	work_tree *tree = scope ? scope->tree : NULL;

	if (!tree || tree->are_submodules_read)
		return tree ? tree->submodules : (bndl__list){ 0 };

	bndl__arena *arena = &git->report->arena;
	const char *top = tree->repository.top;
	bndl__list settings = bndl__git_config_parse(
		arena, bndl__git_text(&tree->repository, top, ".gitmodules", MAX_RULES_SIZE));

	BNDL__EACH (const bndl__pair, setting, &settings)
		if (bndl__ends_with(setting->name, ".path"))
			bndl__list_add(arena, &tree->submodules,
				       bndl__path_resolve(arena, top, setting->value));
	tree->are_submodules_read = true;
	return tree->submodules;
}

bndl__ignore_scope bndl__ignore_scope_of_bundle(bndl__git *git, const char *folder)
{
	const bndl__ignore_scope *scope = scope_of(git, folder);
	bndl__ignore_scope alone = { git };

	if (scope && scope->tree &&
	    (!scope->is_excluded || bndl__ignore_tracks(git->report, scope, folder)))
		return *scope;
	add_gitignore(git->report, &alone, folder, NULL);
	return alone;
}

bool bndl__git_is_ignored(bndl__git *git, const char *path)
{
	const bndl__ignore_scope *scope = scope_around(git, &path);

	if (!scope)
		return false;

	bool as_file = bndl__ignore_matches(scope, path, false);
	bool as_folder = bndl__ignore_matches(scope, path, true);
	bool is_folder = as_file != as_folder && path_is(git->report, git, path, bndl__is_folder);
	bool matches = is_folder ? as_folder : as_file;

	return matches && !bndl__git_tracks(git, path) && !bndl__halted(git->report);
}

bool bndl__git_ignores(bndl_report *report, const char *project_folder, const char *absolute_path)
{
	return bndl__git_is_ignored(bndl__git_open(report, NULL, project_folder), absolute_path);
}

bndl_diagnostic *bndl__warn_ignored(bndl_report *report, const char *display_path)
{
	bndl_diagnostic *warning =
		bndl__warn(report, "git-ignored", display_path,
			   "git ignores this, so the bundle will not reach other clones");

	warning->hint =
		"`git check-ignore -v` on it shows the rule; of .aiwg, only .aiwg/.local needs ignoring, and it ignores itself";
	return warning;
}
