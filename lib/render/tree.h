/* A bundle's own files, which its hooks, servers and texts refer to. They are deployed once for all
 * providers, with their layout kept, to a folder where no provider looks for artifacts.
 */
#ifndef BNDL_RENDER_TREE_H
#define BNDL_RENDER_TREE_H

#include "render/writer.h"

/* The folders of a bundle's tree and of its programs' data, relative to the project. */
const char *bndl__tree_folder(bndl__arena *arena, const bndl_bundle *bundle);
const char *bndl__data_folder(bndl__arena *arena, const bndl_bundle *bundle, bool is_for_user);

/* Whether a file of a bundle's tree is deployed with it. */
bool bndl__is_deployed_with_tree(const bndl__file *file);
/* Adds one file of the tree, at its path below folder. */
void bndl__emit_tree_file(bndl__writer *writer, const char *folder, bndl__file *file);
/* Adds the tree if what was rendered so far needs it. */
void bndl__render_tree(bndl__writer *writer);

#endif
