/* Claude Code's plugin validator, restated. An error or a warning is one that the client gives too;
 * what it misses is a note.
 */
#ifndef BNDL_SOURCE_PLUGIN_VALIDATE_H
#define BNDL_SOURCE_PLUGIN_VALIDATE_H

#include "format/json/json.h"

/* Checks the plugin or marketplace in the absolute folder. Files below base are shown relative. */
void bndl__validate_plugin(bndl_report *report, const char *base, const char *folder);

/* For a plugin that is built where its sources are: warns of what the client will say of them. */
void bndl__validate_plugin_sources(bndl_report *report, const char *base, const char *folder);

/* Each checks a plugin.json or a marketplace.json alone, without the files that it names. */
void bndl__validate_plugin_manifest(bndl__json_file *file);
void bndl__validate_marketplace(bndl__json_file *file);

#endif
