/* The nested projects of a monorepo. Each is a project of its own, with its own settings, grants
 * and lock. bundlelife.h states the rules for every call. Since 1.1.
 */
#ifndef BUNDLELIFE_PROJECTS_H
#define BUNDLELIFE_PROJECTS_H

#include <bundlelife/context.h>
#include <bundlelife/report.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bndl_projects bndl_projects;

/** Finds the folders with a .aiwg or a .aiwg-location, from the context's project down. If there is
 *  none, that project's folder is the only one. The search does not enter links, hidden folders,
 *  node_modules, other repositories, what git ignores, or the sources of a project above. A folder
 *  that may not be listed is a warning. The result borrows the context. */
BNDL_API bndl_status bndl_find_projects(bndl_projects **out, bndl_context *context);
BNDL_API const bndl_report *bndl_projects_report(const bndl_projects *projects);
/** How many there are, and the path of one from the context's project, which is "." itself. Each
 *  comes before those inside it, and neighbours are in byte order. */
BNDL_API size_t bndl_projects_count(const bndl_projects *projects);
BNDL_API const char *bndl_projects_path(const bndl_projects *projects, size_t index);
/** Makes a context for one, with the options and callbacks of the context that found it, but not
 *  its overlay. Free it with bndl_context_free(). BNDL_MISUSE for an index past the end. */
BNDL_API bndl_status bndl_projects_new_context(bndl_context **out, const bndl_projects *projects,
					       size_t index);
BNDL_API void bndl_projects_free(bndl_projects *projects);

#ifdef __cplusplus
}
#endif

#endif
