#include "source/snapshot.h"

#include "base/path.h"
#include "base/str.h"
#include "os/input.h"
#include "source/manifest.h"
#include "txn/workspace.h"

#include <string.h>

/* The README that AIWG scaffolds explains the syntax as `@.aiwg/...`, which refers to nothing. */
#define ELLIPSIS "...`"

enum {
	CHUNK_SIZE = 64 * 1024,
	BINARY_PROBE = 8000, /* as for git, a NUL among so many first bytes makes a file binary */
	REFERENCE_LENGTH = sizeof(BNDL__LOCAL_REFERENCE) - 1,
	OVERLAP = REFERENCE_LENGTH - 1 + sizeof(ELLIPSIS) - 1
};

static void list_below(bndl__snapshot *snapshot, bndl_report *report, bndl__walk *walk,
		       const bndl__found *folder, bool through_link)
{
	bndl__arena *arena = &report->arena;
	bndl__list children = bndl__walk_list(report, walk, folder);

	BNDL__EACH (const bndl__found, child, &children) {
		bool is_folder = child->type == BNDL__FOUND_FOLDER;
		bndl__item *item = NULL;

		if (child->type != BNDL__FOUND_REFUSED)
			item = bndl__list_add_new(arena,
						  is_folder ? &snapshot->folders : &snapshot->files,
						  sizeof(*item));
		if (!item)
			continue;
		*item = (bndl__item){ child, { child->path, child->location } };
		if (!through_link)
			item->own_location = child->linked ?
						     bndl__path_join(arena, folder->location,
								     bndl__path_name(child->path)) :
						     child->location;
		if (is_folder)
			list_below(snapshot, report, walk, child, through_link || child->linked);
	}
}

static void fail(bndl_report *report, const bndl__snapshot *snapshot, const bndl__item *item,
		 int error)
{
	const char *display_path =
		bndl__path_join(&report->arena, snapshot->display_path, item->file.path);

	if (!error || bndl__is_absent(error))
		bndl__fail_stale(report, display_path);
	else
		bndl__fail_os(report, error, display_path, "cannot read");
}

static bool list_all(bndl__snapshot *snapshot, bndl_report *report, bndl__walk *walk)
{
	size_t mark = report->diagnostics.count;
	bndl__found start = bndl__walk_start(walk->fence);

	start.scope = walk->filter ? walk->filter->scope : NULL;

	const bndl__found *top = bndl__clone(&report->arena, &start, sizeof(start));

	*snapshot = (bndl__snapshot){ walk->display_path };
	if (top)
		list_below(snapshot, report, walk, top, false);
	if (bndl__failed_since(report, mark))
		return false;
	BNDL__EACH (bndl__item, item, &snapshot->files) {
		int error = bndl__input_stat(report, item->file.location, &item->file.stat);

		if (error)
			fail(report, snapshot, item, error);
	}
	return !bndl__failed_since(report, mark);
}

bool bndl__snapshot_list(bndl__snapshot *snapshot, bndl_report *report, const char *folder,
			 const char *display_path)
{
	return list_all(snapshot, report,
			&(bndl__walk){ .fence = folder, .display_path = display_path });
}

/* Deleting a .gitignore would lay the files that it hides open to the next `git add`. */
static void pin_ignore_files(bndl__arena *arena, bndl__snapshot *snapshot,
			     const bndl__list *left_out)
{
	BNDL__EACH (bndl__item, item, &snapshot->files) {
		if (!item->own_location ||
		    !bndl__equal(bndl__path_name(item->own_location), ".gitignore"))
			continue;

		const char *folder = bndl__path_parent(arena, item->own_location);

		BNDL__EACH (const char, location, left_out)
			if (bndl__path_below(folder, location))
				item->own_location = NULL;
	}
}

bool bndl__snapshot_bundle(bndl__snapshot *snapshot, bndl_report *report,
			   const bndl_context *context, const bndl_bundle *bundle)
{
	bndl__arena *arena = &report->arena;
	bndl__content_filter filter = { 0 };
	bndl__walk walk = { .fence = bundle->folder,
			    .display_path = bundle->identity.display_path,
			    .filter = &filter };

	bndl__filter_open(report, &filter, bndl__git_open(report, context, context->folder),
			  bundle->folder);
	bndl__filter_bring_back(arena, &filter,
				bndl__path_join(arena, bundle->folder, BNDL__MANIFEST_NAME));
	bndl__filter_bring_back(arena, &filter,
				bndl__path_join(arena, bundle->content, BNDL__MANIFEST_NAME));
	BNDL__EACH (const char, location, &bundle->named_files)
		bndl__filter_bring_back(arena, &filter, location);
	if (!list_all(snapshot, report, &walk) || bndl__halted(report))
		return false;
	pin_ignore_files(arena, snapshot, &filter.left_out);
	bndl__warn_left_out(report, &filter, bundle->folder, bundle->identity.display_path);
	return true;
}

static size_t count_lines(const char *text, const char *end)
{
	size_t count = 0;

	for (; (text = memchr(text, '\n', (size_t)(end - text))) != NULL; text++)
		count++;
	return count;
}

static bool begins_with(const char *text, const char *end, const char *prefix)
{
	return (size_t)(end - text) >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0;
}

/* The first reference that starts before `last`; it may reach on to `end`. */
static const char *find_reference(const char *text, const char *last, const char *end)
{
	for (; (text = memchr(text, '@', (size_t)(last - text))) != NULL; text++)
		if (begins_with(text, end, BNDL__LOCAL_REFERENCE) &&
		    !begins_with(text + REFERENCE_LENGTH, end, ELLIPSIS))
			return text;
	return NULL;
}

/* A file that has become shorter counts as gone. */
static int read_chunk(const bndl__file *file, bndl__handle handle, uint64_t offset, char *chunk,
		      size_t size)
{
	size_t got = size;
	int error = file->text ? 0 : bndl__read_at(handle, offset, chunk, size, &got);

	if (file->text)
		memcpy(chunk, file->text + offset, size);
	return error || got == size ? error : BNDL__OS_ABSENT;
}

/* Each read takes a few bytes past its chunk, so that a reference across two chunks is seen. */
static int read_item(bndl__item *item, bndl__handle handle)
{
	char chunk[CHUNK_SIZE + OVERLAP];
	uint64_t size = item->file.stat.size;
	bndl__hasher hasher;
	size_t line = 1;
	bool searching = true;

	bndl__hasher_start(&hasher, BNDL__HASH_EXACT);
	for (uint64_t offset = 0; offset < size; offset += CHUNK_SIZE) {
		size_t wanted =
			size - offset < sizeof(chunk) ? (size_t)(size - offset) : sizeof(chunk);
		size_t own = wanted < CHUNK_SIZE ? wanted : CHUNK_SIZE;
		int error = read_chunk(&item->file, handle, offset, chunk, wanted);

		if (error)
			return error;
		bndl__hasher_add(&hasher, chunk, own);
		searching &=
			offset || !memchr(chunk, '\0', own < BINARY_PROBE ? own : BINARY_PROBE);

		const char *reference =
			searching ? find_reference(chunk, chunk + own, chunk + wanted) : NULL;

		if (searching)
			line += count_lines(chunk, reference ? reference : chunk + own);
		if (reference)
			item->reference_line = line;
		searching &= !reference;
	}

	bndl__digest digest = bndl__hasher_finish(&hasher);

	bndl__digest_hex(&digest, item->hash);
	return 0;
}

static void hash_item(bndl_report *worker, size_t index, void *data)
{
	const bndl__snapshot *snapshot = data;
	bndl__item *item = snapshot->files.items[index];
	bndl__file_stat stat = item->file.stat;
	bndl__handle handle = BNDL__NO_HANDLE;
	int error = item->file.text ?
			    0 :
			    bndl__open_file(BNDL__NO_DIR, item->file.location, &handle, &stat);
	bool is_as_listed = !error && bndl__stat_equal(&stat, &item->file.stat);

	if (is_as_listed)
		error = read_item(item, handle);
	bndl__close(handle);
	if (error || !is_as_listed)
		fail(worker, snapshot, item, error);
}

bool bndl__snapshot_hash(bndl__snapshot *snapshot, bndl_report *report, const bndl_context *context)
{
	size_t mark = report->diagnostics.count;

	bndl__parallel(
		report, &context->run_options,
		(bndl__batch){ BNDL_PHASE_COMPARE, snapshot->files.count, hash_item, snapshot });
	return !bndl__failed_since(report, mark);
}

/* The order of a walk: by bytes, one name of the path at a time. */
static const char *earlier(const char *one, const char *other)
{
	size_t i = 0;

	while (one[i] && one[i] == other[i])
		i++;
	if (one[i] == '/' || other[i] == '/')
		return one[i] == '/' ? one : other;
	return strcmp(one, other) < 0 ? one : other;
}

static const char *first_difference(const bndl__list *ours, const bndl__list *theirs,
				    bool (*same)(const bndl__item *, const bndl__item *))
{
	BNDL__EACH (const bndl__item, item, ours) {
		const bndl__item *other = bndl__list_at(theirs, item_index);

		if (other && strcmp(item->file.path, other->file.path) != 0)
			return earlier(item->file.path, other->file.path);
		if (!other || (same && !same(item, other)))
			return item->file.path;
	}

	const bndl__item *extra = bndl__list_at(theirs, ours->count);

	return extra ? extra->file.path : NULL;
}

const char *bndl__snapshot_difference(const bndl__snapshot *one, const bndl__snapshot *other,
				      bool (*same)(const bndl__item *, const bndl__item *))
{
	const char *path = first_difference(&one->files, &other->files, same);

	return path ? path : first_difference(&one->folders, &other->folders, NULL);
}
