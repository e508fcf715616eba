#include "os/overlay.h"

#include "base/path.h"
#include "base/str.h"

enum { BITS_PER_LETTER = 4, KEY_SIZE = 64 / BITS_PER_LETTER + 1 };

/* Whether the absolute path is, or lies below, one that the overlay has and the disk lacks. There
 * is then no link on its way, and no need to ask the disk about it. */
static bool is_new(bndl_report *report, const char *path)
{
	if (!report->overlay->has_folders || *path != '/' || !bndl__path_is_plain(path + 1))
		return false;
	for (; *path && path[1]; path = bndl__path_parent(&report->arena, path)) {
		const bndl__overlaid *entry = bndl__overlay_find(report->overlay, path);

		if (entry)
			return !bndl__exists(&entry->on_disk);
	}
	return false;
}

/* Where a file would be that is saved at the absolute path: links are followed as far as the path
 * exists. */
static int locate(bndl__arena *arena, const char *path, const char **location)
{
	const char *existing = path;
	int error;

	while (bndl__is_absent(error = bndl__real_path(arena, existing, location)) &&
	       *existing == '/' && existing[1])
		existing = bndl__path_parent(arena, existing);
	if (!error && existing != path)
		*location = bndl__path_resolve(
			arena, *location, bndl__concat(arena, "./", path + strlen(existing), ""));
	return arena->failed ? ENOMEM : error;
}

/* What all paths to one file share: its inode or, if nothing is there, its name. Other files may
 * have the same key. */
static const char *file_key(char key[KEY_SIZE], const char *path, const bndl__file_stat *on_disk)
{
	if (!bndl__exists(on_disk))
		return bndl__path_name(path);

	char *end = key;

	for (uint64_t rest = on_disk->inode; rest; rest >>= BITS_PER_LETTER)
		*end++ = (char)('a' + rest % (1U << BITS_PER_LETTER));
	*end = '\0';
	return key;
}

static int obtain(bndl_report *report, const char *location, bool is_absent, bndl__overlaid **entry)
{
	bndl__arena *arena = &report->arena;
	bndl__overlaid added = { location };
	char key[KEY_SIZE];

	*entry = bndl__map_get(&report->overlay->by_location, location);
	if (*entry)
		return 0;

	int error = is_absent ? 0 : bndl__stat(BNDL__NO_DIR, location, &added.on_disk);

	if (error && error != ENOENT)
		return error;
	added.stat = bndl__exists(&added.on_disk) ? added.on_disk :
						    (bndl__file_stat){ .mode = S_IFDIR | S_IRWXU };
	*entry = bndl__clone(arena, &added, sizeof(added));
	bndl__map_put(arena, &report->overlay->by_location, location, *entry);
	bndl__map_put(arena, &report->overlay->by_file_key,
		      bndl__copy(arena, file_key(key, location, &added.on_disk)), *entry);
	return *entry ? 0 : ENOMEM;
}

/* Enters a name that the disk lacks in its folder, which the disk may lack too. */
static int add_to_folders(bndl_report *report, bndl__overlaid *entry, bool is_absent)
{
	while (!bndl__exists(&entry->on_disk) && !entry->is_listed && !report->arena.failed) {
		bndl__overlaid *folder;
		int error = obtain(report, bndl__path_parent(&report->arena, entry->location),
				   is_absent, &folder);

		if (error || !bndl__is_folder(&folder->stat))
			return error ? error : ENOTDIR;
		bndl__list_add(&report->arena, &folder->names, bndl__path_name(entry->location));
		entry->is_listed = true;
		report->overlay->has_folders = true;
		entry = folder;
	}
	return 0;
}

static int add_file(bndl_report *report, const char *path, bndl__overlaid **entry)
{
	bool is_absent = is_new(report, path);
	int error = is_absent ? 0 : locate(&report->arena, path, &path);

	if (error || (error = obtain(report, path, is_absent, entry)))
		return error;
	if ((*entry)->names.count || bndl__is_folder(&(*entry)->on_disk))
		return EISDIR;
	return add_to_folders(report, *entry, is_absent);
}

/* The entry for a file at the path, for the caller to fill in. NULL after an error. */
static bndl__overlaid *put(bndl_report *report, const char *path)
{
	bndl__overlaid *entry = NULL;

	if (!report->overlay)
		report->overlay = bndl__alloc(&report->arena, sizeof(*report->overlay));

	int error = report->arena.failed ? 0 : add_file(report, path, &entry);

	if (error)
		bndl__fail_os(report, error, path, "cannot put text in place of the file");
	return error ? NULL : entry;
}

void bndl__overlay_put(bndl_report *report, const char *path, const char *text, size_t length,
		       const bndl__file_stat *original)
{
	bndl__overlaid *entry = put(report, path);

	if (!entry)
		return;
	if (!original && bndl__is_file(&entry->on_disk))
		original = &entry->on_disk;
	entry->text = text;
	entry->original = NULL;
	entry->stat = bndl__stat_of_new_file(length, original);
	entry->stat.changed = INT64_MAX;
}

void bndl__overlay_copy(bndl_report *report, const char *path, const char *original,
			const bndl__file_stat *stat, const bndl__digest *digest)
{
	bndl__overlaid *entry = put(report, path);

	if (!entry)
		return;
	entry->text = NULL;
	entry->original = original;
	entry->stat = *stat;
	entry->digest = *digest;
}

int bndl__overlay_resolve(bndl_report *report, const char *path, const bndl__file_stat *on_disk,
			  const bndl__overlaid **overlaid)
{
	char key[KEY_SIZE];

	*overlaid = bndl__overlay_find(report->overlay, path);
	/* Following a path costs a system call for each of its names, so it is done only if the
	 * path could lead to an entry. */
	if (*overlaid || !report->overlay ||
	    !bndl__map_get(&report->overlay->by_file_key, file_key(key, path, on_disk)) ||
	    is_new(report, path))
		return 0;

	int error = locate(&report->arena, path, &path);

	*overlaid = error ? NULL : bndl__overlay_find(report->overlay, path);
	return error;
}
