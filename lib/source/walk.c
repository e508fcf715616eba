#include "source/walk.h"

#include "base/limits.h"
#include "base/map.h"
#include "base/name.h"
#include "base/path.h"
#include "base/str.h"
#include "format/text_file.h"
#include "os/input.h"

#include <string.h>

#define MOST_LINKED_TEXT (64 * BNDL__MIB)

enum { LONGEST_NAME = 255, MOST_NAMES_SHOWN = 100 };

static const char *const never_content[] = { ".git", ".DS_Store", "__pycache__", NULL };

bool bndl__is_clean_name(const char *name)
{
	size_t length = strlen(name);

	return !bndl__has_control(name) && bndl__utf8_valid_length(name, length) == length;
}

bool bndl__is_bare_folder(const bndl__list *dirents)
{
	const bndl__dirent *first = bndl__list_at(dirents, 0);

	return !first || (dirents->count == 1 && bndl__equal(first->name, ".DS_Store"));
}

const char *bndl__some_names(bndl__arena *arena, const bndl__list *names)
{
	if (names->count <= MOST_NAMES_SHOWN)
		return bndl__join(arena, names, ", ");
	return bndl__format(
		arena, "%s and %zu more",
		bndl__join(arena, &(bndl__list){ names->items, MOST_NAMES_SHOWN }, ", "),
		names->count - MOST_NAMES_SHOWN);
}

const char *bndl__folder_summary(bndl_report *report, const char *folder)
{
	bndl__arena *arena = &report->arena;
	bndl__list dirents = { 0 };
	bndl__list names = { 0 };
	int error = bndl__input_list(report, arena, folder, &dirents);

	if (error)
		bndl__fail_os(report, error, folder, "cannot read");
	BNDL__EACH (const bndl__dirent, dirent, &dirents)
		if (bndl__is_clean_name(dirent->name) &&
		    bndl__index_of(never_content, dirent->name) < 0)
			bndl__list_add(arena, &names,
				       bndl__concat(arena, dirent->name,
						    dirent->type == BNDL__FOLDER ? "/" : "", ""));
	return names.count ? bndl__some_names(arena, &names) : "nothing";
}

const char *bndl__walk_display_path(bndl__arena *arena, const bndl__walk *walk,
				    const char *location)
{
	const char *below = bndl__path_below(walk->fence, location);

	if (!below)
		return location;
	return *below && bndl__equal(walk->display_path, ".") ?
		       below :
		       bndl__path_join(arena, walk->display_path, below);
}

bool bndl__walk_overflowed(const bndl__walk *walk)
{
	return walk->files > BNDL__MAX_BUNDLE_FILES || walk->folders > BNDL__MAX_BUNDLE_FILES ||
	       walk->linked_bytes > MOST_LINKED_TEXT;
}

static bndl_diagnostic *refuse(bndl_report *report, const bndl__walk *walk, bndl__found *found,
			       const char *code, const char *message)
{
	found->type = BNDL__FOUND_REFUSED;
	return bndl__error(report, BNDL_INVALID, code,
			   bndl__walk_display_path(&report->arena, walk, found->location), "%s",
			   message);
}

static void fail(bndl_report *report, const bndl__walk *walk, int error, const char *location)
{
	bndl__fail_os(report, error, bndl__walk_display_path(&report->arena, walk, location),
		      "cannot read");
}

static bool is_content(bndl__arena *arena, const char *path)
{
	bndl__list names = bndl__split(arena, path, "/");

	BNDL__EACH (const char, name, &names)
		if (bndl__index_of(never_content, name) >= 0)
			return false;
	return true;
}

/* Whether target is, or holds, a folder that the walk is in. */
static bool leads_back(const bndl__found *link, const char *target)
{
	for (const bndl__found *folder = link->parent; folder; folder = folder->parent)
		if (bndl__path_below(target, folder->location))
			return true;
	return false;
}

static bndl__file_type type_of(const bndl__file_stat *stat)
{
	if (bndl__is_link(stat))
		return BNDL__LINK;
	if (bndl__is_folder(stat))
		return BNDL__FOLDER;
	return bndl__is_file(stat) ? BNDL__REGULAR_FILE : BNDL__SPECIAL_FILE;
}

/* Moves link to its target and returns what that is; or refuses it and returns BNDL__LINK. */
static bndl__file_type follow(bndl_report *report, const bndl__walk *walk, bndl__found *link)
{
	const char *target;
	bndl__file_stat stat = { 0 };
	int error = bndl__input_real_path(report, link->location, &target);
	const char *inside = error ? NULL : bndl__path_below(walk->fence, target);

	link->linked = true;
	if (inside)
		error = bndl__input_stat(report, target, &stat);
	if (bndl__is_absent(error) || error == BNDL__OS_NAME_TOO_LONG) {
		refuse(report, walk, link, "link-broken", "the link leads nowhere")->hint =
			"remove the link, or restore what it points to";
	} else if (error == BNDL__OS_LINK_LOOP || (inside && leads_back(link, target))) {
		refuse(report, walk, link, "link-loop", "the link forms a loop")->hint =
			"remove the link";
	} else if (error) {
		fail(report, walk, error, link->location);
	} else if (!inside || !is_content(&report->arena, inside)) {
		refuse(report, walk, link, "link-outside", "the link leads out of the bundle")
			->hint = "replace the link with a copy of what it points to";
	} else {
		link->location = target;
		return type_of(&stat);
	}
	return BNDL__LINK;
}

static void classify(bndl_report *report, const bndl__walk *walk, bndl__found *found,
		     bndl__file_type type)
{
	if (type == BNDL__LINK)
		type = follow(report, walk, found);
	found->overlaid = bndl__overlay_find(report->overlay, found->location);
	if (type == BNDL__SPECIAL_FILE) {
		refuse(report, walk, found, "special-file", "not a regular file or a folder")
			->hint = "move it out of the bundle";
	} else if (type == BNDL__FOLDER && found->depth > BNDL__MAX_FOLDER_DEPTH) {
		bndl__error(report, BNDL_LIMIT, "too-deep",
			    bndl__walk_display_path(&report->arena, walk, found->location),
			    "nested deeper than the limit of %d folders", BNDL__MAX_FOLDER_DEPTH)
			->hint = "flatten the folders";
	} else if (type != BNDL__LINK) {
		found->type = type == BNDL__FOLDER ? BNDL__FOUND_FOLDER : BNDL__FOUND_FILE;
	}
}

/* A name in folder, which counts as refused until it is classified. */
static bndl__found *new_child(bndl__arena *arena, const bndl__found *folder, const char *name)
{
	bndl__found child = { .location = bndl__path_join(arena, folder->location, name),
			      .parent = folder,
			      .depth = folder->depth + 1,
			      .type = BNDL__FOUND_REFUSED };
	size_t shared = strlen(folder->path);
	size_t before = strlen(folder->location);

	if (arena->failed)
		return NULL;
	/* Unless a link was followed, the path is the location's tail and needs no memory. */
	if (shared && bndl__ends_with(folder->location, folder->path))
		child.path = child.location + before - shared;
	else
		child.path = bndl__path_join(arena, folder->path, name);
	return bndl__clone(arena, &child, sizeof(child));
}

/* Whether the filter lets a name pass. It is asked before the name is classified, so that what is
 * left out raises no error. */
static bool passes(bndl_report *report, const bndl__walk *walk, const bndl__filter_scope *scope,
		   bndl__found *found, bndl__file_type type)
{
	if (scope)
		found->scope = bndl__filter_admit(report, walk->filter, scope, found->location,
						  type == BNDL__FOLDER);
	return !scope || found->scope;
}

/* A link must not carry the bytes of a file that is left out. */
static bool target_passes(bndl_report *report, const bndl__walk *walk, bndl__found *found)
{
	if (!found->scope || !found->linked || found->type == BNDL__FOUND_REFUSED)
		return true;
	found->scope = bndl__filter_admit_path(report, walk->filter, found->location,
					       found->type == BNDL__FOUND_FOLDER);
	return found->scope != NULL;
}

static const bndl__filter_scope *scope_in(bndl_report *report, const bndl__found *folder,
					  const bndl__list *dirents)
{
	return folder->scope ?
		       bndl__filter_enter(report, folder->scope, folder->location, dirents) :
		       NULL;
}

static bool is_hidden(const bndl__walk *walk, const bndl__found *found)
{
	return walk->hidden && bndl__map_get(walk->hidden, found->location);
}

static bndl__found *find_child(bndl_report *report, const bndl__walk *walk,
			       const bndl__found *folder, const char *name)
{
	bndl__file_stat stat;
	bndl__found *found = new_child(&report->arena, folder, name);

	if (!found || bndl__index_of(never_content, name) >= 0)
		return NULL;

	int error = bndl__input_stat(report, found->location, &stat);

	if (bndl__is_absent(error) ||
	    (error == BNDL__OS_NAME_TOO_LONG && strlen(name) > LONGEST_NAME))
		return NULL;
	if (error) {
		fail(report, walk, error, found->location);
		return found;
	}

	bndl__file_type type = type_of(&stat);

	if (!is_hidden(walk, found) &&
	    !passes(report, walk, scope_in(report, folder, NULL), found, type))
		return NULL;
	classify(report, walk, found, type);
	return target_passes(report, walk, found) ? found : NULL;
}

bndl__found *bndl__walk_find(bndl_report *report, bndl__walk *walk, const bndl__found *folder,
			     const char *path)
{
	for (const char *slash; (slash = strchr(path, '/')); path = slash + 1) {
		const char *name = bndl__copy_bytes(&report->arena, path, (size_t)(slash - path));
		bndl__found *step = find_child(report, walk, folder, name);

		if (!step || step->type != BNDL__FOUND_FOLDER)
			return step && step->type == BNDL__FOUND_REFUSED ? step : NULL;
		folder = step;
	}
	return find_child(report, walk, folder, path);
}

/* Folders have a limit too: links between them can multiply a small tree without end. */
static bool count(bndl_report *report, bndl__walk *walk, const bndl__found *found)
{
	bool is_folder = found->type == BNDL__FOUND_FOLDER;

	if (atomic_fetch_add(is_folder ? &walk->folders : &walk->files, 1) ==
	    BNDL__MAX_BUNDLE_FILES)
		bndl__error(report, BNDL_LIMIT, "too-many-files", walk->display_path,
			    "holds more than the limit of %d %s", BNDL__MAX_BUNDLE_FILES,
			    is_folder ? "folders" : "files")
			->hint = "split the bundle, or move out what it does not need";
	return !bndl__walk_overflowed(walk);
}

/* While a file has unsaved changes, Emacs keeps a dangling link beside it. */
static bool is_ignored(const bndl__dirent *dirent)
{
	return bndl__index_of(never_content, dirent->name) >= 0 ||
	       (dirent->type == BNDL__LINK && bndl__starts_with(dirent->name, ".#"));
}

/* Refuses a name that cannot be deployed everywhere, or else classifies it. namesake is an earlier
 * name in the folder that differs only in case or in Unicode normalisation, or NULL. */
static void admit(bndl_report *report, const bndl__walk *walk, bndl__found *found,
		  const bndl__dirent *dirent, const char *namesake)
{
	if (!bndl__is_clean_name(dirent->name))
		refuse(report, walk, found, "bad-name",
		       "the name has a control character or is not UTF-8")
			->hint = "rename it";
	else if (namesake)
		refuse(report, walk, found, "case-collision",
		       bndl__format(&report->arena, "the name differs from %s only in case%s",
				    namesake,
				    bndl__equal_nocase(namesake, dirent->name) ?
					    "" :
					    " or in how its letters are encoded"))
			->hint = "rename one of them: macOS and Windows cannot keep both";
	else
		classify(report, walk, found, dirent->type);
}

bndl__list bndl__walk_list(bndl_report *report, bndl__walk *walk, const bndl__found *folder)
{
	bndl__arena scratch = { 0 };
	bndl__map names = { 0 };
	bndl__list children = { 0 };
	bndl__list dirents = { 0 };

	if (report->arena.failed || bndl__walk_overflowed(walk))
		return children;

	int error = bndl__input_list(report, &scratch, folder->location, &dirents);

	if (error)
		fail(report, walk, error, folder->location);
	else if (folder->scope && bndl__is_bare_folder(&dirents))
		bndl__filter_note_empty(&report->arena, walk->filter, folder->location);

	const bndl__filter_scope *scope = scope_in(report, folder, &dirents);

	bndl__map_reserve(&scratch, &names, dirents.count);
	BNDL__EACH (const bndl__dirent, dirent, &dirents) {
		bndl__found *found =
			is_ignored(dirent) ? NULL : new_child(&report->arena, folder, dirent->name);

		if (!found || is_hidden(walk, found) ||
		    !passes(report, walk, scope, found, dirent->type))
			continue;
		admit(report, walk, found, dirent,
		      bndl__map_claim(&scratch, &names, bndl__name_key(&scratch, dirent->name),
				      dirent->name));
		if (!target_passes(report, walk, found))
			continue;
		if (!count(report, walk, found))
			break;
		bndl__list_add(&report->arena, &children, found);
	}
	bndl__scratch_free(&scratch, &report->arena);
	return children;
}

void bndl__walk_leaves(bndl_report *report, bndl__walk *walk, const bndl__found *top,
		       bndl__list *leaves)
{
	if (top->type != BNDL__FOUND_FOLDER) {
		bndl__list_add(&report->arena, leaves, top);
		return;
	}

	bndl__list children = bndl__walk_list(report, walk, top);

	BNDL__EACH (const bndl__found, child, &children)
		bndl__walk_leaves(report, walk, child, leaves);
}

void bndl__walk_files(bndl_report *report, bndl__walk *walk, const bndl__found *top,
		      bndl__list *files)
{
	bndl__list leaves = { 0 };

	bndl__walk_leaves(report, walk, top, &leaves);
	BNDL__EACH (const bndl__found, leaf, &leaves) {
		bndl__file file = bndl__found_file(leaf);

		if (leaf->type != BNDL__FOUND_FILE || bndl__walk_overflowed(walk))
			continue;

		int error = bndl__input_stat(report, file.location, &file.stat);

		if (error || !bndl__is_file(&file.stat))
			fail(report, walk, error ? error : BNDL__OS_SPECIAL_FILE, file.location);
		else
			bndl__list_add(&report->arena, files,
				       bndl__clone(&report->arena, &file, sizeof(file)));
	}
}

bool bndl__walk_read(bndl_report *report, const bndl__found *found, const char *display_path,
		     size_t limit, bndl__buffer *text, bndl__file_stat *stat)
{
	if (found->type == BNDL__FOUND_REFUSED)
		return false;

	bndl__reading reading =
		bndl__read_text(report, found->location, display_path, limit, text, stat);

	if (reading == BNDL__READ_ABSENT)
		bndl__fail_os(report, BNDL__OS_ABSENT, display_path, "cannot read");
	return reading == BNDL__READ_OK;
}

bool bndl__load_found_json_as(bndl__json_dialect dialect, bndl__json_file *file,
			      bndl_report *report, const bndl__walk *walk, const bndl__found *found,
			      size_t limit, bndl__file_stat *stat)
{
	const char *display_path = bndl__walk_display_path(&report->arena, walk, found->location);
	bndl__buffer text = bndl__buffer_new(&report->arena);
	bool parsed = bndl__walk_read(report, found, display_path, limit, &text, stat) &&
		      (dialect == BNDL__LOOSE_JSON ? bndl__json_parse_loosely : bndl__json_parse)(
			      file, report, display_path, text.data, text.length, limit);

	bndl__buffer_free(&text);
	return parsed;
}

bool bndl__load_found_json(bndl__json_file *file, bndl_report *report, const bndl__walk *walk,
			   const bndl__found *found, size_t limit, bndl__file_stat *stat)
{
	return bndl__load_found_json_as(BNDL__PLAIN_JSON, file, report, walk, found, limit, stat);
}

int bndl__read_source_file(bndl_report *report, const bndl__file *file, size_t limit,
			   bndl__buffer *out, bndl__file_stat *stat)
{
	if (!file->text)
		return bndl__input_read(report, file->location, limit, out, stat);
	if (stat)
		*stat = file->stat;
	if (file->stat.size > limit)
		return BNDL__OS_TOO_LARGE;
	bndl__put_bytes(out, file->text, (size_t)file->stat.size);
	return out->arena->failed ? BNDL__OS_NO_MEMORY : 0;
}

void bndl__walk_count_text(bndl_report *report, bndl__walk *walk, const bndl__found *found,
			   size_t length)
{
	while (found && !found->linked)
		found = found->parent;
	if (!found)
		return;

	size_t before = atomic_fetch_add(&walk->linked_bytes, length);

	if (before <= MOST_LINKED_TEXT && before + length > MOST_LINKED_TEXT)
		bndl__error(report, BNDL_LIMIT, "too-much-linked", walk->display_path,
			    "its links lead to more than the limit of %zu MiB of Markdown",
			    MOST_LINKED_TEXT / BNDL__MIB)
			->hint = "use fewer links";
}
