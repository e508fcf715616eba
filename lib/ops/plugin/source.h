/* What plugins are built from: finding the sources, loading them, and keeping outputs out of them.
 */
#ifndef BNDL_OPS_PLUGIN_SOURCE_H
#define BNDL_OPS_PLUGIN_SOURCE_H

#include "format/json/json.h"
#include "ops/generated.h"
#include "render/render.h"

#include <bundlelife/plugin.h>

/* One plugin of a build. */
typedef struct bndl__plugin {
	bndl_bundle *bundle;
	const char *source_file; /* the file that its identity comes from, as users see it */
	const char *folder; /* "plugins/<name>" in the build's folder, or "" for the only one */
	bndl__rendering rendering; /* its outputs' paths are relative to its own folder */
	bool keeps_version;        /* the plugin.json on disk already has its name and version */
} bndl__plugin;

typedef BNDL__LIST_OF(bndl__plugin) bndl__plugins;

/* A plugin for each source that the options name. The list is incomplete after an error. */
bndl__plugins bndl__find_plugins(bndl_report *report, const bndl__project *project,
				 const bndl_plugin_build_options *options);
/* Loads the bundles, and checks that each can be a plugin. False after an error. */
bool bndl__load_plugins(bndl__session *session, const bndl__plugins *plugins, bool in_place);
/* The keys of the plugin.json that a package or a plugin has of its own, for the caller to release;
 * NULL for any other bundle. */
json_t *bndl__original_manifest(bndl_report *report, const bndl__project *project,
				const bndl_bundle *bundle);
/* Refuses a build whose folder lies among the bundle's files, where the next build would read its
 * outputs as sources, and has the planner refuse any output in the bundle's folder. */
void bndl__protect_source(bndl__session *session, const bndl_bundle *bundle);
/* For a package that is built in place: protects each of its source files from being written, and
 * lists it as an artifact for the receipt, so that a change to it counts as a change to the plugin.
 */
void bndl__record_source_files(bndl__generated *folder, const bndl__plugin *plugin);

#endif
