/* Files that stand in for those on disk, or are added to them: a host's unsaved text, and
 * the sources that a plan's own transaction is going to write. A call reads through the overlay of
 * its report, with the functions of os/input.h.
 */
#ifndef BNDL_OS_OVERLAY_H
#define BNDL_OS_OVERLAY_H

#include "base/digest.h"
#include "base/map.h"
#include "base/report.h"
#include "os/folder.h"

/* What an overlay has for one location: a file, or a folder that it adds names to. */
typedef struct bndl__overlaid {
	const char *location; /* absolute and free of links */
	/* A file has one of these two, and a folder neither. */
	const char *text;     /* it may hold NULs */
	const char *original; /* the location of the file on disk that it is a copy of */
	bndl__digest digest;  /* of the original's content */
	/* A copy has its original's. That of a text is never stable, so the cache neither finds nor
	 * learns anything by it. */
	bndl__file_stat stat;
	bndl__file_stat on_disk; /* zero if nothing is there */
	bndl__list names;        /* of strings: those in a folder that the disk lacks */
	bool is_listed;          /* its own name is among those of its folder */
} bndl__overlaid;

typedef struct bndl__overlay {
	bndl__map by_location;
	bndl__map by_file_key; /* the same entries, by a key that a path through links has too */
	bool has_folders;
} bndl__overlay;

/* Puts a file at an absolute path in the report's overlay, with any folders that it needs. The path
 * and the text are borrowed. The file has the permissions of `original` or, for NULL, those of the
 * file that it replaces. An error is reported if no file could be saved there. */
void bndl__overlay_put(bndl_report *report, const char *path, const char *text, size_t length,
		       const bndl__file_stat *original);
/* The same for a copy of the file at the location `original`, which has that stat and digest. The
 * bytes stay there. */
void bndl__overlay_copy(bndl_report *report, const char *path, const char *original,
			const bndl__file_stat *stat, const bndl__digest *digest);

/* What the overlay, which may be NULL, has at a location that is free of links; or NULL. */
static inline const bndl__overlaid *bndl__overlay_find(const bndl__overlay *overlay,
						       const char *location)
{
	return overlay ? bndl__map_get(&overlay->by_location, location) : NULL;
}

/* The same for any absolute path, given what the disk has there. Sets *overlaid, and returns 0 or
 * an errno value. */
int bndl__overlay_resolve(bndl_report *report, const char *path, const bndl__file_stat *on_disk,
			  const bndl__overlaid **overlaid);

#endif
