#include "txn/spelling.h"

#include "base/name.h"
#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"

#include <string.h>

typedef struct listing {
	bndl__list dirents;
	bndl__map names;  /* each name on disk, to itself */
	bndl__map folded; /* a name's key, to its spelling on disk or in the plan */
	bool is_read;
	bool is_probed;
	bool ignores_case;
} listing;

/* NULL if memory has run out. A folder that is absent, or may not be read, has no names. */
static listing *listing_of(bndl__spellings *spellings, const bndl__path_node *folder)
{
	bndl__workspace *workspace = spellings->workspace;
	bndl__arena *arena = &workspace->report->arena;
	listing *list = bndl__map_obtain(arena, &spellings->folders, folder->path, sizeof(*list));

	if (!list || list->is_read || !bndl__is_folder(&folder->stat))
		return list;

	int error = bndl__list_folder(arena, workspace->handle, folder->path, &list->dirents);

	if (error && error != EACCES && !bndl__is_absent(error))
		bndl__fail_os(workspace->report, error, folder->path, "cannot list");
	BNDL__EACH (const bndl__dirent, dirent, &list->dirents) {
		bndl__map_put(arena, &list->names, dirent->name, dirent->name);
		bndl__map_put(arena, &list->folded, bndl__name_key(arena, dirent->name),
			      dirent->name);
	}
	list->is_read = true;
	return list;
}

static bndl__file_stat stat_in(const bndl__workspace *workspace, const bndl__path_node *folder,
			       const char *name)
{
	const char *path = bndl__path_join(&workspace->report->arena, folder->path, name);
	bndl__file_stat stat;
	int error = bndl__stat(workspace->handle, path, &stat);

	if (error && error != EACCES && !bndl__is_absent(error))
		bndl__fail_os(workspace->report, error, path, "cannot examine");
	return stat;
}

/* The name with its first ASCII letter in the other case; the name itself if it has none. */
static const char *in_other_case(bndl__arena *arena, const char *name)
{
	char *other = bndl__clone(arena, name, strlen(name) + 1);

	for (char *at = other; at && *at; at++) {
		if (bndl__is_lower(*at) || bndl__is_upper(*at)) {
			*at ^= 'a' ^ 'A';
			return other;
		}
	}
	return name;
}

/* Asks for a listed name in a spelling that is not listed. An empty folder is like its parent. */
static bool probe_case(bndl__spellings *spellings, const bndl__path_node *folder)
{
	listing *list = folder ? listing_of(spellings, folder) : NULL;

	if (!list || list->is_probed)
		return list && list->ignores_case;
	list->is_probed = true;
	BNDL__EACH (const bndl__dirent, dirent, &list->dirents) {
		const char *other =
			in_other_case(&spellings->workspace->report->arena, dirent->name);

		if (!bndl__map_get(&list->names, other)) {
			list->ignores_case = stat_in(spellings->workspace, folder, other).mode != 0;
			return list->ignores_case;
		}
	}
	list->ignores_case = !list->dirents.count && probe_case(spellings, folder->parent);
	return list->ignores_case;
}

/* Folders inherit the property, so one probe serves each folder at the top of the workspace,
 * and each mount below. */
bool bndl__ignores_case(bndl__spellings *spellings, const bndl__path_node *node)
{
	const bndl__path_node *folder = node->parent;

	if (node->error || bndl__zone_of(node) != BNDL__ZONE_OPEN)
		return false;
	while (folder && !bndl__is_folder(&folder->stat))
		folder = folder->parent;
	while (folder && folder->zone == BNDL__ZONE_INHERITED && folder->parent &&
	       folder->parent->zone == BNDL__ZONE_INHERITED &&
	       folder->parent->stat.device == folder->stat.device)
		folder = folder->parent;
	return probe_case(spellings, folder);
}

/* Whether the names are the same, but for ASCII case and for characters beyond ASCII. */
static bool have_same_ascii(const char *one, const char *other)
{
	for (;; one++, other++) {
		while (*one & 0x80)
			one++;
		while (*other & 0x80)
			other++;
		if (!*one || bndl__to_lower(*one) != bndl__to_lower(*other))
			return !*one && !*other;
	}
}

/* Beyond ASCII, each file system has its own idea of which names are equal, so the file is known
 * by its inode or, failing that, by its size and times. NULL unless exactly one name fits. */
static const char *name_by_stat(const bndl__workspace *workspace, const listing *list,
				const bndl__path_node *node)
{
	struct {
		const char *name;
		size_t count;
	} by_inode = { 0 }, by_times = { 0 };

	BNDL__EACH (const bndl__dirent, dirent, &list->dirents) {
		bndl__file_stat stat = stat_in(workspace, node->parent, dirent->name);

		if (stat.inode == node->stat.inode && !by_inode.count++)
			by_inode.name = dirent->name;
		stat.inode = node->stat.inode;
		if (bndl__stat_equal(&stat, &node->stat) &&
		    have_same_ascii(dirent->name, bndl__path_name(node->path)) && !by_times.count++)
			by_times.name = dirent->name;
	}
	if (by_inode.count == 1)
		return by_inode.name;
	return by_times.count == 1 ? by_times.name : NULL;
}

/* How the folder, which is the node's parent as it is on disk, spells the node's name. */
static const char *real_name(bndl__spellings *spellings, const bndl__path_node *folder,
			     const bndl__path_node *node)
{
	bndl_report *report = spellings->workspace->report;
	const char *name = bndl__path_name(node->path);
	listing *list = listing_of(spellings, folder);

	if (!list || bndl__map_get(&list->names, name) ||
	    (bndl__exists(&node->stat) && !list->dirents.count))
		return name;

	const char *folded = bndl__name_key(&report->arena, name);
	const char *real = bndl__map_claim(&report->arena, &list->folded, folded, name);

	if (!bndl__exists(&node->stat))
		return real && !bndl__map_get(&list->names, real) ? real : name;
	if (!real)
		real = name_by_stat(spellings->workspace, list, node);
	if (!real && !bndl__halted(report))
		bndl__fail_os(report, EEXIST, node->path,
			      "cannot tell which name in its folder is this file");
	if (real)
		bndl__map_put(&report->arena, &list->folded, folded, real);
	return real ? real : name;
}

static bndl__path_node *resolve(bndl__spellings *spellings, bndl__path_node *node)
{
	bndl__workspace *workspace = spellings->workspace;

	if (node->real || !node->parent || node->error || node->zone != BNDL__ZONE_INHERITED)
		return node->real ? node->real : node;

	bndl__path_node *folder = resolve(spellings, node->parent);
	const char *name = real_name(spellings, folder, node);

	if (folder == node->parent && bndl__equal(name, bndl__path_name(node->path)))
		return node;

	const char *path = bndl__path_join(&workspace->report->arena,
					   folder == workspace->root ? "" : folder->path, name);
	bndl__path_node *real =
		workspace->report->arena.failed ? NULL : bndl__workspace_find(workspace, path);

	if (!real || real == node)
		return node;
	node->real = real;
	spellings->aliases++;
	return real;
}

void bndl__resolve_spelling(bndl__spellings *spellings, bndl__path_node *node)
{
	resolve(spellings, node);
}
