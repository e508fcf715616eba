/* An item is one artifact that an import would take: a file, a skill's folder, a server or a group
 * of hooks. This reads it, and finds what speaks against taking it.
 */
#ifndef BNDL_OPS_IMPORT_ITEMS_H
#define BNDL_OPS_IMPORT_ITEMS_H

#include "ops/deploy/unowned.h"
#include "provider/reader.h"

typedef struct bndl__import_file {
	const char *below; /* its path in the skill's folder; "" for an artifact of one file */
	bndl__file *file;  /* the original, with its digest */
	const char *bytes;
	size_t length;
	const char
		*source; /* its path in the bundle, once it is laid out and unless it is merged */
} bndl__import_file;

/* What an item becomes in the bundle. */
typedef enum bndl__placement {
	BNDL__MERGED, /* nothing, as an earlier copy says the same and is the source of both */
	BNDL__TOP_LEVEL,
	BNDL__NATIVE
} bndl__placement;

typedef struct bndl__import_item {
	const bndl__unowned *found;
	const char *why_left; /* or NULL */

	/* Of a Markdown artifact. */
	bndl__native_path native;
	BNDL__LIST_OF(bndl__import_file) files;
	bndl__neutral neutral;
	bndl__list ignored; /* of strings: the locations in a skill that are not content */
	/* Of a server: its JSON in the form of a source, and the same with only what it starts or
	 * connects to. The second is NULL if its other keys restrict it. */
	const char *server;
	const char *endpoint;
	/* Of a group of hooks: its event and its JSON in Claude Code's form, the bndl_artifact in
	 * that, and the record that it is to have. */
	const char *event;
	const char *hook_group;
	bndl__list hooks;
	bndl__output_record group;
	size_t group_size; /* how many hooks that record stands for */
	bool is_copy;      /* an earlier provider has the same hooks, and those are the source */

	/* Set when the bundle is laid out. */
	bndl__placement placement;
	bool needs_native; /* no other source would give its provider what it has now */
} bndl__import_item;

typedef BNDL__LIST_OF(bndl__import_item) bndl__import_items;

/* Fills in an item of which only `found` is set. A fault in it sets why_left, and is not reported.
 */
void bndl__read_import_item(bndl__session *session, bndl__import_item *item);

#endif
