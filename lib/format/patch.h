/* The patches with which OpenAI's models edit files: "*** Begin Patch", then a section for each
 * file.
 */
#ifndef BNDL_FORMAT_PATCH_H
#define BNDL_FORMAT_PATCH_H

#include "base/list.h"

typedef struct bndl__patched_file {
	const char *path;
	bool is_new;          /* it is added, or another file is moved there */
	const char *old_text; /* the lines of its hunks before the change; empty if it is deleted */
	const char *new_text;
} bndl__patched_file;

typedef BNDL__LIST_OF(bndl__patched_file) bndl__patched_files;

/* The files in their order, but no more than most. Clients differ in what they accept, so whatever
 * one of them might take for the start of a section counts as that. */
bndl__patched_files bndl__read_patch(bndl__arena *arena, const char *text, size_t most);

#endif
