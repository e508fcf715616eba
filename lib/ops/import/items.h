/* An item is one artifact that an import would take: a file, a skill's folder, a server or a group
 * of hooks. This reads it, and finds what speaks against taking it.
 */
#ifndef BNDL_OPS_IMPORT_ITEMS_H
#define BNDL_OPS_IMPORT_ITEMS_H

#include "ops/deploy/unowned.h"
#include "provider/forms.h"
#include "source/content_filter.h"

typedef struct bndl__import_file {
	const char *below; /* its path in the skill's folder; "" for an artifact of one file */
	bndl__file *file;  /* the original, with its digest */
	/* Its path in the bundle, once it is laid out and unless it is merged. */
	const char *source;
	const struct bndl__import_item *item;
	const char *fault;  /* why it cannot be taken, or NULL */
	const char *secret; /* as ops/import/secrets.h words it, or NULL */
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
	bndl__content_filter *filter; /* of a skill's folder; it knows what is not content */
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

/* Fills in items of which only `found` is set. A fault in one sets its why_left, and is not
 * reported. Files are checked and hashed, but their bytes are not kept. */
void bndl__read_import_items(bndl__session *session, const bndl__import_items *items);

#endif
