/* Which of a bundle's files make up its tree. */
#include "base/str.h"
#include "format/pattern.h"
#include "source/hooks.h"
#include "source/loader.h"
#include "source/package.h"
#include "source/plugin/identity.h"

#include <string.h>

enum { MOST_ALTERNATIVES = 64 };

bool bndl__is_project_state(const bndl__loader *loader, const char *name)
{
	const char *project = loader->project ?
				      bndl__path_below(loader->content.location, loader->project) :
				      NULL;

	if (project && *project)
		return bndl__path_below(name, project) != NULL;
	return bndl__equal(name, ".aiwg") ||
	       (project && *name == '.' && !bndl__equal(name, BNDL__PLUGIN_FOLDER));
}

/* Whether a glob matches the path or a folder above it. Braces list alternatives, of which only so
 * many are tried as *budget allows. */
/* NOLINTNEXTLINE(misc-no-recursion): bounded by budget */
static bool covers(bndl__arena *scratch, const char *glob, const char *path, unsigned *budget)
{
	const char *close = strchr(glob, '}');
	const char *open = close;

	while (open && open > glob && *open != '{')
		open--;
	if (!open || *open != '{') {
		while (*path && !bndl__glob_matches(glob, path, false))
			path = bndl__path_parent(scratch, path);
		return *path;
	}
	for (const char *item = open + 1; item <= close && *budget;) {
		size_t length = strcspn(item, ",}");

		--*budget;
		if (covers(scratch,
			   bndl__format(scratch, "%.*s%.*s%s", (int)(open - glob), glob,
					(int)length, item, close + 1),
			   path, budget))
			return true;
		item += length + 1;
	}
	return false;
}

/* An item of `files` as a glob from the package's top. As in npm, one that takes files away counts
 * at any depth unless it has a slash. */
static const char *glob_of(bndl__arena *scratch, const char *item)
{
	bool is_negated = *item == '!';
	const char *glob = item + is_negated;
	size_t length = strlen(glob) - bndl__ends_with(glob, "/");

	glob = bndl__copy_bytes(scratch, glob, length);
	if (is_negated && !strchr(glob, '/'))
		return bndl__concat(scratch, "**/", glob, "");
	if (bndl__equal(glob, "."))
		return "*";
	return glob + (bndl__starts_with(glob, "./") ? 2 : *glob == '/');
}

/* Whether the last item of `files` that covers the path takes it in. With only_top, the path is a
 * name at the package's top, and the question is whether anything at or below it may be listed. */
static bool is_listed(bndl__arena *arena, const bndl__list *items, const char *path, bool only_top)
{
	bndl__arena scratch = { 0 };
	bool listed = false;

	BNDL__EACH (const char, item, items) {
		bool takes_in = *item != '!';
		unsigned budget = MOST_ALTERNATIVES;

		if (listed == takes_in || (only_top && !takes_in))
			continue;

		const char *glob = glob_of(&scratch, item);

		if (only_top)
			glob = *glob == '{' ? "*" :
					      bndl__copy_bytes(&scratch, glob, strcspn(glob, "/"));
		if (covers(&scratch, glob, path, &budget))
			listed = takes_in;
	}
	bndl__scratch_free(&scratch, arena);
	return listed;
}

/* A plugin's folder is deployed whole. Of any other bundle, the files that declare its hooks stay
 * behind, since a built plugin has its own. */
static bool stays_behind(const bndl_bundle *bundle, const char *path)
{
	if (bundle->components && bundle->components->extent == BNDL__TREE_WHOLE)
		return bndl__equal(path, BNDL__PLUGIN_RECEIPT);
	return bndl__equal(path, BNDL__POLICY_PATH) || bndl__equal(path, BNDL__WIRING_PATH) ||
	       bndl__equal(path, BNDL__PLUGIN_RECEIPT);
}

/* Adds the files at or below a name at the top of the bundle: all, or those that items list. */
static void take(bndl_report *report, bndl__tree *tree, const char *name, const bndl__list *items)
{
	bndl__arena *arena = &report->arena;
	bndl_bundle *bundle = tree->loader->bundle;
	bndl__list files = { 0 };

	if (!bndl__list_has_string(&tree->loader->top, name) ||
	    bndl__is_project_state(tree->loader, name) ||
	    bndl__map_claim(arena, &tree->taken, name, name))
		return;

	const bndl__found *top = bndl__walk_find(report, &tree->walk, &tree->loader->content, name);

	if (top)
		bndl__walk_files(report, &tree->walk, top, &files);
	BNDL__EACH (const bndl__file, file, &files) {
		if (stays_behind(bundle, file->path) || bndl__map_get(&tree->paths, file->path) ||
		    (items && !is_listed(arena, items, file->path, false)))
			continue;
		bndl__note_path(arena, &tree->paths, file->path, file);
		bndl__list_add(arena, &bundle->tree, file);
	}
}

/* A package's dependencies are no part of it. */
static void take_all(bndl_report *report, bndl__tree *tree, const bndl__list *items)
{
	bool is_package = tree->loader->bundle->identity.origin == BNDL_ORIGIN_PACKAGE;

	BNDL__EACH (const char, name, &tree->loader->top)
		if (bndl__is_clean_name(name) &&
		    !(is_package && bndl__equal(name, "node_modules")) &&
		    (!items || is_listed(&report->arena, items, name, true)))
			take(report, tree, name, items);
}

/* The tree has a walk of its own, so that a file which is an artifact too does not count twice
 * towards the limit. It starts with the files that a hook policy has asked for. */
static void start_tree(bndl_report *report, bndl__tree *tree)
{
	const bndl__loader *loader = tree->loader;
	const bndl_bundle *bundle = loader->bundle;
	const bndl__components *components = bundle->components;

	tree->is_started = true;
	tree->walk.fence = loader->walk.fence;
	tree->walk.display_path = loader->walk.display_path;
	tree->walk.hidden = loader->walk.hidden;
	tree->walk.filter = loader->walk.filter;
	BNDL__EACH (const bndl__file, file, &bundle->tree)
		bndl__note_path(&report->arena, &tree->paths, file->path, file);
	if (bndl__map_get(&tree->paths, "hooks"))
		bndl__map_put(&report->arena, &tree->taken, "hooks", "");
	if (components && components->extent != BNDL__TREE_REFERRED)
		take_all(report, tree,
			 components->extent == BNDL__TREE_LISTED ? &components->patterns : NULL);
	take(report, tree, "hooks", NULL);

	/* It tells Node.js how to read the scripts beside it. */
	if (!components || !components->omits_package_file)
		take(report, tree, BNDL__PACKAGE_FILE, NULL);
}

void bndl__grow_tree(bndl_report *report, bndl__tree *tree, const char *path)
{
	const bndl__components *components = tree->loader->bundle->components;

	if (!tree->is_started)
		start_tree(report, tree);
	if (!path || (components && components->extent != BNDL__TREE_REFERRED))
		return;
	if (*path)
		take(report, tree, bndl__copy_bytes(&report->arena, path, strcspn(path, "/")),
		     NULL);
	else
		take_all(report, tree, NULL);
}
