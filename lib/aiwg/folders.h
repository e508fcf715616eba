/* Where AIWG writes in a project, and how the files there are reached safely. */
#ifndef BNDL_AIWG_FOLDERS_H
#define BNDL_AIWG_FOLDERS_H

#include "provider/provider.h"
#include "txn/workspace.h"

#define BNDL__SIDECAR ".aiwg-manifest.json"
#define BNDL__SKILL_FLAG ".aiwg-managed"
#define BNDL__QUICKREF_FLAG ".aiwg-project-quickref.json"

/* A folder in which AIWG puts one kind of artifact for one provider. */
typedef struct bndl__aiwg_folder {
	const char *provider;
	const char *folder;
	bndl_kind kind;
	/* AIWG uses this folder only for some artifacts, or only some releases do. For skills, it
	 * is the kernel tier, which the provider loads at start-up. */
	bool is_secondary;
	const char *suffix; /* that AIWG may give a file in place of ".md"; or NULL */
	const char *prefix; /* of the artifacts' names, if it is a subfolder of their kind's */
} bndl__aiwg_folder;

/* The provider's folder after that one, or with NULL its first; NULL past the last. */
const bndl__aiwg_folder *bndl__next_aiwg_folder(const bndl__provider *provider,
						const bndl__aiwg_folder *after);
/* Whether it is the standard tier of skills, which the provider does not load. */
bool bndl__is_unlisted_tier(const bndl__aiwg_folder *location);
/* Whether the path lies in a folder of the project that is not a hidden one of some tool. */
bool bndl__is_bare(const char *path);
/* Whether AIWG could have put a file, or a sidecar's entry, at this plain, project-relative path.
 */
bool bndl__is_aiwg_path(const char *path, bndl__entry_form form);
/* AIWG's generic provider writes to agents/, skills/ and so on, where a project may as well keep
 * sources. Whether the path is such a source: of a bundle, a package or a catalog above it. */
bool bndl__is_bare_source(bndl__workspace *workspace, const char *path);
/* The regular file of that name, if it is no link and lies open inside the project; else NULL. */
const bndl__path_node *bndl__project_file(bndl__workspace *workspace, const char *path);
/* The names in a folder of the project, as bndl__dirent. */
bndl__list bndl__list_project_folder(bndl__workspace *workspace, const char *folder);

#endif
