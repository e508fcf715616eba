#include "txn/workspace.h"

#include "base/name.h"
#include "base/path.h"
#include "base/str.h"
#include "model/bundle.h"
#include "os/folder.h"
#include "os/sync.h"
#include "txn/journal.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { MOST_LINKS = 40, DEEPEST_PATH = 128, POLL_MS = 2 };

static bndl__path_node *follow(bndl__workspace *workspace, bndl__path_node *node, unsigned *links);

static bndl__path_node *add_node(bndl__workspace *workspace, bndl__path_node *parent,
				 const char *path)
{
	bndl__arena *arena = &workspace->report->arena;
	bndl__path_node *node =
		*path ? bndl__list_add_new(arena, &workspace->all, sizeof(*node)) : NULL;

	if (!node)
		return NULL;
	node->parent = parent;
	node->path = path;
	if (bndl__same_name(bndl__path_name(path), ".git"))
		node->zone = BNDL__ZONE_GUARDED;
	bndl__map_put(arena, &workspace->nodes, path, node);
	return node;
}

static bndl__path_node *child_of(bndl__workspace *workspace, bndl__path_node *parent,
				 const char *name)
{
	const char *path = name;

	if (parent != workspace->root)
		path = bndl__path_join(&workspace->report->arena, parent->path, name);

	bndl__path_node *known = bndl__map_get(&workspace->nodes, path);

	return known ? known : add_node(workspace, parent, path);
}

const bndl__overlaid *bndl__node_overlaid(const bndl__workspace *workspace,
					  const bndl__path_node *node)
{
	char location[2 * PATH_MAX];

	if (!workspace->overlay || *node->path == '/')
		return bndl__overlay_find(workspace->overlay, node->path);
	(void)snprintf(location, sizeof(location), "%s/%s", workspace->folder, node->path);
	return bndl__overlay_find(workspace->overlay, location);
}

void bndl__workspace_examine(const bndl__workspace *workspace, bndl__path_node *node)
{
	const bndl__path_node *parent = node->parent;

	if (node->examined)
		return;
	node->examined = true;
	if (parent && !bndl__is_folder(&parent->stat)) {
		node->error = parent->error;
		return;
	}

	const bndl__overlaid *overlaid = bndl__node_overlaid(workspace, node);

	if (overlaid)
		node->stat = overlaid->stat;
	else
		node->error = bndl__stat(workspace->handle, node->path, &node->stat);
	if (bndl__is_absent(node->error))
		node->error = 0;
}

void bndl__workspace_learn(const bndl__workspace *workspace, bndl__path_node *node,
			   const bndl__file_stat *stat)
{
	if (stat->mode && !node->examined && !workspace->overlay &&
	    bndl__is_folder(&node->parent->stat)) {
		node->examined = true;
		node->stat = *stat;
	}
}

/* Goes along a path as the kernel would: ".." is the parent of where the links have led. */
static bndl__path_node *walk(bndl__workspace *workspace, bndl__path_node *from, const char *path,
			     unsigned *links)
{
	bndl__path_node *node = *path == '/' ? workspace->all.items[0] : from;

	while (node && *path) {
		size_t length = strcspn(path, "/");
		const char *name = bndl__copy_bytes(&workspace->report->arena, path, length);

		if (strcmp(name, "..") == 0)
			node = node->parent ? node->parent : node;
		else if (length && strcmp(name, ".") != 0)
			node = follow(workspace, child_of(workspace, node, name), links);
		path += length + (path[length] == '/');
	}
	return node;
}

static bndl__path_node *follow_link(bndl__workspace *workspace, bndl__path_node *node,
				    unsigned *links)
{
	const char *target = "";

	if (!node)
		return NULL;
	bndl__workspace_examine(workspace, node);
	if (!bndl__is_link(&node->stat) || node->target || node->error)
		return node->target ? node->target : node;
	if (++*links > MOST_LINKS)
		node->error = ELOOP;
	else
		node->error = bndl__read_link(&workspace->report->arena, workspace->handle,
					      node->path, &target);
	if (node->error)
		return node;
	node->target = walk(workspace, node->parent, target, links);
	return node->target;
}

static bndl__path_node *follow(bndl__workspace *workspace, bndl__path_node *node, unsigned *links)
{
	node = follow_link(workspace, node, links);
	return node && node->real ? node->real : node;
}

bndl__path_node *bndl__workspace_follow(bndl__workspace *workspace, bndl__path_node *node)
{
	unsigned links = 0;

	return follow(workspace, node, &links);
}

/* Each folder on the way costs a node and a frame of the stack, and state may name any path. */
static bndl__path_node *add_unreachable(bndl__workspace *workspace, const char *path)
{
	bndl__path_node *node = add_node(workspace, workspace->all.items[0], path);

	if (node) {
		node->examined = true;
		node->error = ENAMETOOLONG;
	}
	return node;
}

static bool lies_in(const bndl__path_node *folder, const char *path)
{
	return bndl__path_below(folder->path, path) == bndl__path_name(path);
}

/* Paths tend to come folder by folder. */
static bndl__path_node *folder_of(bndl__workspace *workspace, const char *path)
{
	bndl__arena *arena = &workspace->report->arena;
	bndl__path_node *last =
		((bndl__path_node *)workspace->all.items[workspace->all.count - 1])->parent;

	if (last && last != workspace->root && lies_in(last, path))
		return last;

	const char *folder = bndl__path_parent(arena, path);

	return arena->failed ? NULL : bndl__workspace_find(workspace, folder);
}

bndl__path_node *bndl__workspace_name(bndl__workspace *workspace, const char *path)
{
	path = bndl__without_tilde(&workspace->report->arena, workspace->home, path);

	bndl__path_node *known = *path ? bndl__map_get(&workspace->nodes, path) : workspace->root;

	if (known || !*path)
		return known;
	if (strlen(path) >= PATH_MAX || bndl__path_depth(path) > DEEPEST_PATH)
		return add_unreachable(workspace, path);

	bndl__path_node *parent = folder_of(workspace, path);

	if (!parent)
		return NULL;
	if (parent != workspace->root && lies_in(parent, path))
		return add_node(workspace, parent, path);
	return child_of(workspace, parent, bndl__path_name(path));
}

bndl__path_node *bndl__workspace_find(bndl__workspace *workspace, const char *path)
{
	return bndl__workspace_follow(workspace, bndl__workspace_name(workspace, path));
}

bndl__path_node *bndl__workspace_look(bndl__workspace *workspace, const char *path)
{
	bndl__path_node *node =
		workspace->report->arena.failed ? NULL : bndl__workspace_name(workspace, path);

	if (node)
		bndl__workspace_examine(workspace, node);
	if (node && node->error)
		bndl__fail_os(workspace->report, node->error, node->path, "cannot examine");
	return node && !node->error ? node : NULL;
}

bndl__zone bndl__zone_of(const bndl__path_node *node)
{
	while (node && node->zone == BNDL__ZONE_INHERITED)
		node = node->parent;
	return node ? node->zone : BNDL__ZONE_OUTSIDE;
}

void bndl__workspace_rename(bndl__workspace *workspace, bndl__path_node *node, const char *name)
{
	bndl__arena *arena = &workspace->report->arena;
	const bndl__change change = {
		.kind = BNDL__RENAME,
		.path = node->path,
		.new_path = bndl__path_join(arena, bndl__path_parent(arena, node->path), name),
		.node = node,
	};

	bndl__list_add(arena, &workspace->renames, bndl__clone(arena, &change, sizeof(change)));
}

void bndl__workspace_guard(bndl__workspace *workspace, const char *path)
{
	bndl__path_node *node = bndl__workspace_find(workspace, path);

	if (node && node->error && node->error != EACCES && node->error != ELOOP)
		bndl__fail_os(workspace->report, node->error, node->path, "cannot examine");
	if (node && node->zone != BNDL__ZONE_OPEN)
		node->zone = BNDL__ZONE_GUARDED;
}

/* Where the first link on the way to path leads, of those that leave the allowed folders. */
static const bndl__path_node *first_outside(bndl__workspace *workspace, const char *path)
{
	const bndl__path_node *found = NULL;

	for (; *path && strcmp(path, "/") != 0;
	     path = bndl__path_parent(&workspace->report->arena, path)) {
		const bndl__path_node *node = bndl__workspace_find(workspace, path);

		if (!node || bndl__zone_of(node) != BNDL__ZONE_OUTSIDE)
			break;
		found = node;
	}
	return found;
}

bndl_diagnostic *bndl__refuse_outside(bndl__workspace *workspace, const char *path,
				      const bndl__path_node *node)
{
	const bndl__path_node *target = *path == '/' ? node : first_outside(workspace, path);
	bndl_diagnostic *error =
		bndl__error(workspace->report, BNDL_REFUSED, "leaves-project", path,
			    "a link leads out of the project, to %s", node->path);

	/* No grant opens git's own folder. */
	if (target && bndl__zone_of(node) == BNDL__ZONE_OUTSIDE)
		bndl__suggest_allow(&workspace->report->arena, workspace->context, error,
				    target->path);
	else
		error->hint = "remove the link";
	return error;
}

static bool is_ours_to_write(const bndl__path_node *node)
{
	for (; node; node = node->parent) {
		if (bndl__same_name(bndl__path_name(node->path), ".git"))
			return false;
		if (node->zone == BNDL__ZONE_OPEN)
			return true;
	}
	return false;
}

bndl__path_node *bndl__workspace_reach(bndl__workspace *workspace, const char *path)
{
	bndl__path_node *node = bndl__workspace_find(workspace, path);

	if (node && node->error)
		bndl__fail_os(workspace->report, node->error, path, "cannot examine");
	else if (node && !is_ours_to_write(node))
		bndl__refuse_outside(workspace, path, node);
	else
		return node;
	return NULL;
}

const char *bndl__node_location(bndl__arena *arena, const bndl__workspace *workspace,
				const bndl__path_node *node)
{
	return bndl__path_resolve(arena, workspace->folder, node->path);
}

bndl__file *bndl__node_file(const bndl__workspace *workspace, const bndl__path_node *node)
{
	const bndl__overlaid *overlaid = bndl__node_overlaid(workspace, node);
	const bndl__file file = {
		.path = node->path,
		.text = overlaid ? overlaid->text : NULL,
		.location = bndl__node_location(&workspace->report->arena, workspace, node),
		.stat = node->stat,
	};

	return bndl__clone(&workspace->report->arena, &file, sizeof(file));
}

/* The links on the way to the user's own places came with no clone, so they may lead anywhere. */
static void open_user_scope(bndl__workspace *workspace, bndl__path_node *top)
{
	bndl__path_node *home = bndl__workspace_find(workspace, workspace->context->user->home);

	if (!home)
		return;
	workspace->home = bndl__node_location(&workspace->report->arena, workspace, home);
	top->zone = home->zone = BNDL__ZONE_OPEN;
}

static void allow_roots(bndl__workspace *workspace)
{
	BNDL__EACH (const char, root, &workspace->context->allowed_roots) {
		bndl__path_node *node = bndl__workspace_find(workspace, root);

		if (node && bndl__zone_of(node) == BNDL__ZONE_OUTSIDE)
			node->zone = BNDL__ZONE_OPEN;
	}
}

bool bndl__workspace_open(bndl__workspace *workspace, bndl_report *report,
			  const bndl_context *context, const char *folder, const char *local,
			  bool (*trusts)(const char *path, bndl__entry_form form))
{
	*workspace =
		(bndl__workspace){ report,         context,          .handle = -1,
				   .local = local, .trusts = trusts, .overlay = report->overlay };
	workspace->opened = bndl__now();

	bndl__path_node *top = bndl__workspace_follow(workspace, add_node(workspace, NULL, "/"));
	bndl__path_node *root = top ? bndl__workspace_find(workspace, folder) : NULL;

	if (!root)
		return false;

	int error = root->error;

	if (!error && bndl__exists(&root->stat))
		error = bndl__open_folder(BNDL__NO_DIR, root->path, &workspace->handle);
	if (error) {
		bndl__fail_os(report, error, folder, "cannot open");
		return false;
	}
	workspace->root = root;
	workspace->folder = root->path;
	root->zone = BNDL__ZONE_OPEN;
	/* A plugin's folder and the like are workspaces as ever, whatever the scope. */
	if (context->user && bndl__equal(local, BNDL__LOCAL_FOLDER))
		open_user_scope(workspace, top);
	workspace->reaches_out = context->allowed_roots.count || workspace->home;
	allow_roots(workspace);
	return !report->arena.failed;
}

void bndl__workspace_close(bndl__workspace *workspace)
{
	/* Closing alone would leave the lock with any child that has inherited the descriptor. */
	bndl__workspace_unlock(workspace);
	if (workspace->report)
		bndl__close(workspace->handle);
	workspace->handle = -1;
}

void bndl__fail_busy(const bndl__workspace *workspace)
{
	bndl__error(workspace->report, BNDL_BUSY, "busy", NULL, "another command is working on %s",
		    workspace->folder)
		->hint = "try again when it has ended";
}

int bndl__workspace_try_lock(bndl__workspace *workspace, bool exclusive)
{
	/* The folder itself is the lock, so that a reader can take it without writing anything. */
	int error = workspace->handle < 0 ? 0 : bndl__lock(workspace->handle, exclusive);

	if (!error && workspace->handle >= 0)
		workspace->locker = bndl__process_id();
	return error;
}

bool bndl__workspace_lock(bndl__workspace *workspace, bool exclusive)
{
	const bndl__run_options *host = bndl__current_options(&workspace->context->run_options);
	int error = bndl__workspace_try_lock(workspace, exclusive);

	/* Polled, because only a signal could end a blocking wait. */
	for (uint64_t waited = 0; error == EWOULDBLOCK && waited < host->lock_wait;
	     waited += POLL_MS) {
		if (bndl__is_cancelled(workspace->report, host))
			return false;
		bndl__sleep(POLL_MS);
		error = bndl__workspace_try_lock(workspace, exclusive);
	}
	if (error == EWOULDBLOCK)
		bndl__fail_busy(workspace);
	else if (error)
		bndl__fail_os(workspace->report, error, workspace->folder, "cannot lock");
	workspace->exclusive = exclusive && !error && workspace->handle >= 0;
	return !error;
}

void bndl__workspace_unlock(bndl__workspace *workspace)
{
	/* A child shares its parent's lock, and must not release it. */
	if (workspace->locker && workspace->locker == bndl__process_id())
		bndl__unlock(workspace->handle);
	workspace->locker = 0;
	workspace->exclusive = false;
}

void bndl__fail_stale(bndl_report *report, const char *path)
{
	bndl__error(report, BNDL_STALE, "stale", path, "changed after the plan was made")->hint =
		"nothing was written; run the command again";
}

static void recheck(bndl_report *worker, size_t index, void *data)
{
	const bndl__workspace *workspace = data;
	const bndl__path_node *node = workspace->all.items[index];
	bndl__file_stat now;

	if (!node->examined || node->error || (node->parent && !bndl__exists(&node->parent->stat)))
		return;

	int error = bndl__stat(workspace->handle, node->path, &now);

	if (error && !bndl__is_absent(error))
		bndl__fail_os(worker, error, node->path, "cannot examine");
	else if (!bndl__is_same_entry(&now, &node->stat))
		bndl__fail_stale(worker, node->path);
}

bool bndl__workspace_unchanged(bndl__workspace *workspace)
{
	bndl__list *diagnostics = &workspace->report->diagnostics;
	size_t mark = diagnostics->count;

	bndl__parallel(
		workspace->report, &workspace->context->run_options,
		(bndl__batch){ BNDL_PHASE_COMPARE, workspace->all.count, recheck, workspace });
	return !bndl__failed_since(workspace->report, mark);
}
