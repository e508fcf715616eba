#include "aiwg/sidecars.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"

#include <string.h>

const char *bndl__bare_hash(const char *hash)
{
	return hash && bndl__starts_with(hash, "sha256:") ? hash + strlen("sha256:") : hash;
}

/* Without a sidecar less is claimed, and so less deleted: its faults need not stop the work. */
bool bndl__load_sidecar(bndl__workspace *workspace, const char *path, bndl__json_file *file)
{
	const bndl__path_node *node = bndl__project_file(workspace, path);
	size_t mark = workspace->report->diagnostics.count;
	bndl__list findings = { 0 };

	*file = (bndl__json_file){ 0 };
	if (node)
		bndl__json_load(file, workspace->report,
				bndl__node_location(&workspace->report->arena, workspace, node),
				path, BNDL__MAX_JSON_SIZE);
	bndl__report_divert(workspace->report, mark, &findings);
	bndl__report_include(workspace->report, &findings, true);
	return file->root != NULL;
}

static void add_record(bndl__arena *arena, bndl__sidecar_index *index,
		       const bndl__sidecar_record *read)
{
	const bndl__sidecar_record *record = bndl__clone(arena, read, sizeof(*read));

	bndl__map_put(arena, &index->by_name, read->name, record);
	BNDL__EACH (const char, owner, &read->owners) {
		bndl__list *owned =
			bndl__map_obtain(arena, &index->by_owner, owner, sizeof(*owned));

		if (owned)
			bndl__list_add(arena, owned, record);
	}
}

/* False if the sidecar's key leads out of its folder. */
static bool add_file(bndl__json_file *file, bndl__sidecar_record *record, const char *folder,
		     const char *key, const json_t *row)
{
	bndl__arena *arena = &file->report->arena;

	if (!bndl__path_is_plain(key)) {
		bndl__json_finding(file, BNDL__MEMBER(BNDL__MEMBER(NULL, "managed"), key),
				   BNDL_SEVERITY_WARNING, "untrusted-path",
				   "is not a path inside this folder, and is never acted on");
		return false;
	}
	record->is_bundled |= bndl__equal(bndl__json_peek_string(row, "source"), "bundled");
	bndl__pair_add(arena, &record->files,
		       bndl__path_join(arena, folder, bndl__copy(arena, key)),
		       bndl__bare_hash(bndl__json_get_string(arena, row, "hash")));
	return true;
}

static void index_files(bndl__sidecar_index *index, bndl__json_file *file)
{
	bndl__arena *arena = &file->report->arena;
	const char *key;
	json_t *row;

	index->is_empty = json_object_size(file->root) == 1 &&
			  json_is_object(json_object_get(file->root, "managed")) &&
			  !json_object_size(json_object_get(file->root, "managed"));
	json_object_foreach (json_object_get(file->root, "managed"), key, row) {
		bndl__sidecar_record record = { bndl__copy(arena, key),
						bndl__json_get_strings(arena, row, "owners") };

		bndl__list_add(arena, &record.owners,
			       bndl__json_get_string(arena, row, "frameworkSlug"));
		if (add_file(file, &record, "", key, row))
			add_record(arena, index, &record);
	}
}

/* The source is a path on whichever machine deployed it. The bundle's folder is the last one above
 * "skills", or, with a payload between, the last one below "plugins" or its like. */
static bndl__list owners_in(bndl__arena *arena, const char *source)
{
	bndl__list parts = bndl__split(arena, source, "/\\");
	const char *above_skills = source;
	const char *below_type = NULL;
	bndl__list owners = { 0 };

	for (size_t i = 1; i + 1 < parts.count; i++) {
		if (bndl__equal(parts.items[i], "skills"))
			above_skills = parts.items[i - 1];
		for (bndl_type type = 0; (int)type < BNDL__TYPE_COUNT; type++)
			if (bndl__equal(parts.items[i - 1], bndl__type_plural(type)))
				below_type = parts.items[i];
	}
	/* The git cache names a folder <name>@<commit>. */
	bndl__list_add(arena, &owners,
		       bndl__copy_bytes(arena, above_skills, strcspn(above_skills, "@")));
	bndl__list_add(arena, &owners, below_type);
	return owners;
}

static void index_skill(bndl__sidecar_index *index, bndl__json_file *file, const char *name)
{
	bndl__arena *arena = &file->report->arena;
	const char *source = bndl__json_get_string(arena, file->root, "skillSource");
	bndl__sidecar_record record = { name };
	const char *key;
	json_t *row;

	if (source)
		record.owners = owners_in(arena, source);
	json_object_foreach (json_object_get(file->root, "managed"), key, row)
		add_file(file, &record, name, key, row);
	add_record(arena, index, &record);
}

const bndl__sidecar_index *bndl__index_sidecars(bndl__workspace *workspace, bndl__map *indexes,
						const bndl__aiwg_folder *location)
{
	bndl__arena *arena = &workspace->report->arena;
	bndl__sidecar_index *index = bndl__map_get(indexes, location->folder);
	bndl__json_file file;

	if (index || !(index = bndl__alloc(arena, sizeof(*index))))
		return index;
	bndl__map_put(arena, indexes, location->folder, index);
	if (location->kind != BNDL_KIND_SKILL) {
		if (bndl__load_sidecar(workspace,
				       bndl__path_join(arena, location->folder, BNDL__SIDECAR),
				       &file))
			index_files(index, &file);
		bndl__json_close(&file);
		return index;
	}

	bndl__list dirents = bndl__list_project_folder(workspace, location->folder);

	BNDL__EACH (const bndl__dirent, dirent, &dirents) {
		if (dirent->type != BNDL__FOLDER)
			continue;
		if (bndl__load_sidecar(workspace,
				       bndl__format(arena, "%s/%s/" BNDL__SIDECAR, location->folder,
						    dirent->name),
				       &file))
			index_skill(index, &file, dirent->name);
		bndl__json_close(&file);
	}
	return index;
}
