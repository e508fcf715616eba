/* manifest.json: its rules, and reading it into a bundle. */
#ifndef BNDL_SOURCE_MANIFEST_H
#define BNDL_SOURCE_MANIFEST_H

#include "format/json/schema.h"
#include "model/extras.h"
#include "source/walk.h"

#define BNDL__MANIFEST_NAME "manifest.json"

extern const bndl__shape bndl__manifest_shape;

/* Whether it may be a local bundle's id. */
bool bndl__is_bundle_id(const char *string);

/* The id that comes closest to any name: its slug, cut to length, or "unnamed". */
const char *bndl__id_from(bndl__arena *arena, const char *string);

/* The key of a type's own block, such as "addonConfig". */
const char *bndl__config_block(bndl_type type);

/* Reads the manifest in the bundle's folder, and a plugin's payload, into the bundle, whose origin,
 * folder, display path and guesses at id and type are set. A local manifest is held to the rules;
 * from an upstream one, whatever is usable is taken. With type_is_fixed, the manifest must agree
 * with the guess. What is wrong goes to the bundle's findings. False if there is no manifest. */
bool bndl__read_manifest(bndl_report *report, bndl_bundle *bundle, bool type_is_fixed);

/* A path that a JSON file names, without a leading "./" or a final slash. NULL for NULL, or if that
 * leaves no plain path. */
const char *bndl__named_path(bndl__arena *arena, const char *path);

/* A bndl__pair for each member that is a string, a boolean (as "true" or "false") or null (as
 * NULL). Accepts any value and NULL. */
bndl__list bndl__pairs_of(bndl__arena *arena, json_t *object);

#endif
