/* A package: a folder with a package.json beside commands/, agents/, skills/ and the rest. */
#ifndef BNDL_SOURCE_PACKAGE_H
#define BNDL_SOURCE_PACKAGE_H

#include "format/json/json.h"
#include "model/bundle.h"
#include "project/project.h"

#define BNDL__PACKAGE_FILE "package.json"

/* The package in the absolute folder, with its identity read and what is wrong with it in its
 * findings; NULL if there is no package.json. Its id is the name of its plugin. Loading it passes
 * over the files that a plugin build generated there. */
bndl_bundle *bndl__package_at(bndl_report *report, const bndl__project *project,
			      const char *folder);

/* Whether the package.json in a blank bundle's folder has settings for this library, or lists
 * commands/ or agents/ among its files. Many a plugin has one only for its scripts' dependencies.
 */
bool bndl__publishes_artifacts(bndl_report *report, const bndl_bundle *blank);

/* Fills in the version, description, author and the like that the bundle lacks, from fields in
 * npm's spelling, which is also that of plugin.json. */
void bndl__take_npm_fields(bndl__arena *arena, bndl_bundle *bundle, const json_t *fields);

/* Whether a plugin that is built in a package's own folder can have an output at that path. */
bool bndl__is_generated_in_place(const char *path);

/* Checks the fields of a package.json that are read. */
void bndl__check_package(bndl__json_file *file);

#endif
