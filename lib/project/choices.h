/* The settings that choose what is deployed: bundlelife.sources, which `add` writes, and
 * bundlelife.disabled, which `disable` writes. Both can arrive with a clone.
 */
#ifndef BNDL_PROJECT_CHOICES_H
#define BNDL_PROJECT_CHOICES_H

#include "format/json/schema.h"
#include "model/pin.h"

#include <bundlelife/common.h>

/* What bundlelife.disabled calls the project's quickref. */
#define BNDL__QUICKREF_SELECTOR "quickref"
#define BNDL__PREFIX_FORM "up to 32 lower-case letters, digits and single hyphens"

/* One member of bundlelife.sources: a folder or a repository, and what the user chose from it. */
typedef struct bndl__added_source {
	const char *id;
	/* As it was written, so it may be relative to the project or start with "~". It is NULL
	 * for a repository, and for a kind of source that only a later release knows. */
	const char *folder;
	const char *plugin;     /* which of a marketplace's plugins; or NULL */
	bndl__list only;        /* of "NAME" or "KIND/NAME": the artifacts to keep; empty for all */
	const char *prefix;     /* or NULL */
	bndl__git_location git; /* its URL is NULL unless the source is a repository */
} bndl__added_source;

/* "BUNDLE" or "BUNDLE/KIND/NAME", taken apart. */
typedef struct bndl__artifact_selector {
	const char *text;
	const char *bundle;
	bndl_kind kind;
	const char *name; /* NULL for the whole bundle */
} bndl__artifact_selector;

typedef BNDL__LIST_OF(const bndl__artifact_selector) bndl__artifact_selectors;

typedef struct bndl__choices {
	BNDL__LIST_OF(bndl__added_source) sources;
	bndl__artifact_selectors disabled;
} bndl__choices;

extern const bndl__shape bndl__sources_shape;

/* Reads both settings. An item of bundlelife.disabled that has the wrong form gets a warning. */
bndl__choices bndl__read_choices(bndl__arena *arena, bndl__json_file *config);
/* The value of the source's member in bundlelife.sources, as JSON text. */
const char *bndl__added_source_json(bndl__arena *arena, const bndl__added_source *source);
/* The source of that id, or NULL. Accepts NULL for choices. */
bndl__added_source *bndl__find_added(const bndl__choices *choices, const char *id);
/* Whether it has BNDL__PREFIX_FORM. */
bool bndl__is_prefix(const char *string);

/* False if the text has neither form. Spaces around it, and the case of KIND, do not count. */
bool bndl__parse_selector(bndl__artifact_selector *selector, bndl__arena *arena, const char *text);
/* Whether bundlelife.disabled names the bundle as a whole. Accepts NULL for choices. */
bool bndl__disables_bundle(const bndl__choices *choices, const char *id);

#endif
