/* The field rules of air.json, the six indexes, plugin.json and HOOK.json. */
#ifndef BNDL_SOURCE_CATALOG_VALIDATE_H
#define BNDL_SOURCE_CATALOG_VALIDATE_H

#include "format/json/schema.h"
#include "source/catalog/catalog.h"

/* The rule for the "name" of air.json. */
extern const bndl__shape bndl__catalog_name_shape;
/* The rules for a plugin's .plugin/plugin.json and for a whole index of plugins, which schemas/
 * also publishes. AIR ignores unknown keys, so apply them with bndl__check_loosely(). */
extern const bndl__shape bndl__air_manifest_shape, bndl__air_plugins_shape;

/* Each checks a file by itself: an air.json, a HOOK.json, or an index of that type. */
void bndl__check_air_config(bndl__json_file *file);
void bndl__check_hook_file(bndl__json_file *file);
void bndl__check_index(bndl__json_file *file, bndl_catalog_type type);

/* Checks the entry's key and fields, and that the file which its path promises exists. */
void bndl__validate_entry(const bndl_catalog_entry *entry);
/* Checks the entry's plugin.json or HOOK.json, which must have loaded. False after an error. */
bool bndl__validate_manifest(const bndl_catalog_entry *entry);
/* Reports that the entry's path does not lead to the file that it needs. */
void bndl__report_missing_file(const bndl_catalog_entry *entry, const char *location);

#endif
