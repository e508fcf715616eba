/* Makes the references in a bundle's texts follow the files to where they are deployed. No path of
 * this machine is written: a reference becomes relative to the project, or to its own file if it is
 * a link or was relative before. The user scope is read from any folder, and so has absolute paths.
 */
#ifndef BNDL_RENDER_REWRITE_H
#define BNDL_RENDER_REWRITE_H

#include "format/references.h"
#include "render/writer.h"

/* Where the files and artifacts of one bundle are deployed. It is read on any thread. */
typedef struct bndl__bundle_index {
	const bndl_bundle *bundle;
	const bndl__user_scope
		*user; /* NULL unless the two folders are relative to the home folder */
	const char *tree_folder;
	const char *data_folder;
	bndl__map tree;              /* the paths in the tree, of files and of folders */
	bndl__map skills;            /* by their folders in the bundle */
	bndl__map names;             /* what may follow "plugin:" */
	char digest[BNDL__HEX_SIZE]; /* of all the above */
} bndl__bundle_index;

/* The index of the current rendering's bundle, which is made once. NULL if memory ran out. */
const bndl__bundle_index *bndl__index_bundle(bndl__writer *writer);

/* Whether the artifact's file, or one that goes with it, has references to rewrite. */
bool bndl__has_references(const bndl_artifact *artifact);
/* Has the output's references rewritten, when its content is produced. */
void bndl__rewrite_output(bndl__writer *writer, bndl__output *output);

/* The part of a reference that stands for the bundle's tree or for its data folder. */
typedef struct bndl__folder_reference {
	size_t start;
	size_t end;
	const char *folder; /* relative to the project */
	/* It is ${CLAUDE_PLUGIN_ROOT} or ${CLAUDE_PLUGIN_DATA} to the letter, which Claude Code
	 * replaces in a plugin before any shell sees it. */
	bool is_placeholder;
} bndl__folder_reference;

/* Finds the next one in a hook's or a server's text, or returns false. */
bool bndl__next_folder_reference(bndl__arena *arena, const bndl__bundle_index *index,
				 bndl__reference_scan *scan, bndl__folder_reference *found);
/* The text with each of them replaced by its folder, which follows prefix. */
const char *bndl__replace_folders(bndl__arena *arena, const bndl__bundle_index *index,
				  const char *text, const char *prefix);

/* Renames the bundle's own artifacts where the frontmatter of the copy names them. */
void bndl__rename_in_frontmatter(bndl__writer *writer, bndl_artifact *copy);

#endif
