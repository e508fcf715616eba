/* Any folder as a source. This tells which layout a folder has, and has the reader for that layout
 * make the bundle: a bundle with a manifest.json, an npm package, a Claude Code plugin with or
 * without plugin.json, a plugin of a marketplace, one skill, or a collection of skills.
 */
#ifndef BNDL_SOURCE_LAYOUT_H
#define BNDL_SOURCE_LAYOUT_H

#include "model/bundle.h"
#include "project/project.h"

/* Starts the item of an identity's selection that names a marketplace's plugin. */
#define BNDL__PLUGIN_SELECTION "plugin:"

/* The bundle in the absolute folder, with its identity read and nothing loaded yet. It may be
 * invalid; its findings then say why. `plugin` names one of a marketplace's plugins, or is NULL.
 *
 * Returns NULL with no diagnostic if there is no folder there. If the folder has no known layout,
 * or no such plugin, it returns NULL with an error that lists what the folder does offer. */
bndl_bundle *bndl__source_at(bndl_report *report, const bndl__project *project, const char *folder,
			     const char *plugin);

/* A plugin at an absolute folder that is free of links, with nothing read; or NULL. */
bndl_bundle *bndl__blank_plugin(bndl__arena *arena, const bndl__project *project,
				const char *folder);

/* All that the folder offers: each plugin that lies in its marketplace, and the bundle that the
 * folder is itself unless the marketplace lists it. Errors are as above. */
bndl__list bndl__sources_at(bndl_report *report, const bndl__project *project, const char *folder);

#endif
