/* Laying out an imported bundle: which items become a source, where, and which are left. */
#ifndef BNDL_OPS_IMPORT_LAYOUT_H
#define BNDL_OPS_IMPORT_LAYOUT_H

#include "ops/import/items.h"

/* A file of the new bundle. */
typedef struct bndl__new_file {
	const char *path;        /* in the bundle */
	bndl__file *content;     /* an original or a text, with its digest and its permissions */
	bndl__import_item *item; /* that it is the source of, if it serves just one; or NULL */
} bndl__new_file;

typedef BNDL__LIST_OF(bndl__new_file) bndl__new_files;

/* Adds a file of that text, as private as `original`, which may be NULL. */
void bndl__add_new_text(bndl__arena *arena, bndl__new_files *files, const char *path,
			const char *text, const bndl__file_stat *original);

/* Places each item that is not left, and returns the bundle's sources. It leaves an item whose
 * source git would ignore in the absolute folder, and one with a namesake that is left, which its
 * outputs would collide with. */
bndl__new_files bndl__lay_out_import(bndl__session *session, const char *folder,
				     const bndl__import_items *items);

#endif
