/* Looking into a folder that is not trusted. A walk has a fence, which is the folder that nothing
 * it finds may lie outside of: a link is followed only if it stays inside. Links that leave or
 * loop, special files, names that are not clean UTF-8 or differ only in case, and the limits on
 * depth and count are errors in the report. .git, .DS_Store and __pycache__ are never content, and
 * neither is what the walk's filter leaves out.
 */
#ifndef BNDL_SOURCE_WALK_H
#define BNDL_SOURCE_WALK_H

#include "base/path.h"
#include "format/json/json.h"
#include "format/json/span.h"
#include "model/bundle.h"
#include "os/input.h"
#include "source/content_filter.h"

#include <stdatomic.h>

/* Start it as { .fence = ..., .display_path = ... }. Threads may share one. */
typedef struct bndl__walk {
	const char *fence;            /* absolute and free of links */
	const char *display_path;     /* the fence as users see it */
	const bndl__map *hidden;      /* locations that no listing has; or NULL */
	bndl__content_filter *filter; /* for what is found below a folder that has a scope */
	atomic_size_t files;
	atomic_size_t folders;
	atomic_size_t linked_bytes;
} bndl__walk;

typedef enum bndl__found_type {
	BNDL__FOUND_FILE,
	BNDL__FOUND_FOLDER,
	BNDL__FOUND_REFUSED /* an error says why; it must not be opened */
} bndl__found_type;

typedef struct bndl__found {
	const char *path;     /* as it was reached from where the walk started */
	const char *location; /* absolute and free of links */
	const struct bndl__found *parent;
	const bndl__filter_scope *scope; /* that admitted it; NULL if nothing in it is left out */
	unsigned depth;                  /* how many names path has */
	bndl__found_type type;
	bool linked;                    /* its own name is a link */
	const bndl__overlaid *overlaid; /* if the report's overlay has its location */
} bndl__found;

/* Where a walk starts: a folder that is free of links, at or below the fence. */
static inline bndl__found bndl__walk_start(const char *location)
{
	return (bndl__found){ .path = "", .location = location, .type = BNDL__FOUND_FOLDER };
}

/* The rest of a path below a folder that was found, or NULL if it lies elsewhere. */
static inline const char *bndl__path_in(const bndl__found *folder, const char *path)
{
	return *folder->path ? bndl__path_below(folder->path, path) : path;
}

/* The file that was found, without its stat. For a copy that only the overlay has, that is its
 * original, which is where the bytes are. */
static inline bndl__file bndl__found_file(const bndl__found *found)
{
	const bndl__overlaid *overlaid = found->overlaid;

	if (overlaid && overlaid->original)
		return (bndl__file){ found->path, overlaid->original, .digest = overlaid->digest,
				     .digested = true };
	return (bndl__file){ found->path, found->location, overlaid ? overlaid->text : NULL };
}

/* What is at the plain path below folder, or NULL if nothing is. */
bndl__found *bndl__walk_find(bndl_report *report, bndl__walk *walk, const bndl__found *folder,
			     const char *path);
/* The bndl__found of each name in folder, in byte order. */
bndl__list bndl__walk_list(bndl_report *report, bndl__walk *walk, const bndl__found *folder);
/* Adds to leaves each bndl__found at or below top that is not a folder. */
void bndl__walk_leaves(bndl_report *report, bndl__walk *walk, const bndl__found *top,
		       bndl__list *leaves);
/* Adds to files a bndl__file, with its stat, for each file at or below top. */
void bndl__walk_files(bndl_report *report, bndl__walk *walk, const bndl__found *top,
		      bndl__list *files);
/* Reads a file that was found, as bndl__read_text() does. False after an error, which is also what
 * a refused or vanished file gives. */
bool bndl__walk_read(bndl_report *report, const bndl__found *found, const char *display_path,
		     size_t limit, bndl__buffer *text, bndl__file_stat *stat);
/* The same for JSON, which it parses. Close the file whatever the outcome. */
bool bndl__load_found_json_as(bndl__json_dialect dialect, bndl__json_file *file,
			      bndl_report *report, const bndl__walk *walk, const bndl__found *found,
			      size_t limit, bndl__file_stat *stat);
/* The same for plain JSON. */
bool bndl__load_found_json(bndl__json_file *file, bndl_report *report, const bndl__walk *walk,
			   const bndl__found *found, size_t limit, bndl__file_stat *stat);
/* bndl__input_read() for a file of a bundle, whose bytes may be in memory. */
int bndl__read_source_file(bndl_report *report, const bndl__file *file, size_t limit,
			   bndl__buffer *out, bndl__file_stat *stat);
/* Counts the length of a text that was read, if it was reached through a link. Links take no room,
 * so a small tree could otherwise have one large file read without end. */
void bndl__walk_count_text(bndl_report *report, bndl__walk *walk, const bndl__found *found,
			   size_t length);
/* Whether the walk has met more than a bundle may have, and so has stopped. */
bool bndl__walk_overflowed(const bndl__walk *walk);
/* A location inside the fence as users see it. */
const char *bndl__walk_display_path(bndl__arena *arena, const bndl__walk *walk,
				    const char *location);

/* Whether a folder with this listing is empty, but for what a file manager leaves there. */
bool bndl__is_bare_folder(const bndl__list *dirents);
/* For a message: the names joined by commas, or the first hundred and how many more there are. */
const char *bndl__some_names(bndl__arena *arena, const bndl__list *names);
/* The same for what an absolute folder holds, with a slash after each folder; or "nothing". */
const char *bndl__folder_summary(bndl_report *report, const char *folder);
/* Whether the name is UTF-8 without control characters. */
bool bndl__is_clean_name(const char *name);

#endif
