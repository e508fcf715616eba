/* The shell text that starts a bundle's programs from a project as a plugin would start them: with
 * the bundle's folders found at run time, and named by CLAUDE_PLUGIN_ROOT and CLAUDE_PLUGIN_DATA.
 */
#ifndef BNDL_RENDER_LAUNCH_H
#define BNDL_RENDER_LAUNCH_H

#include "render/rewrite.h"

/* The folder that a hook finds the bundle's folders in, as it is written between double quotes: the
 * project, or the home folder in the user scope. */
const char *bndl__hook_root(const bndl__writer *writer);

/* Whether the text names the bundle's tree or its data folder. Accepts NULL. */
bool bndl__names_bundle_folder(bndl__writer *writer, const char *text);
/* A hook's shell text with those folders resolved, after the commands that set the variables. */
const char *bndl__hook_in_project(bndl__writer *writer, const char *text);
/* Does the same for the hooks in the frontmatter of the copy that name those folders. */
void bndl__resolve_frontmatter_hooks(bndl__writer *writer, bndl_artifact *copy);

/* The local server as a shell that finds the project, sets the variables and runs the server. The
 * shell looks upwards from the folder `start`. What still names a plugin's folder in the result
 * cannot be resolved. */
bndl__server bndl__server_in_project(bndl__writer *writer, const bndl__server *server,
				     const char *start);

#endif
