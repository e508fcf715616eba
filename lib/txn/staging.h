/* The folders in which a transaction keeps its journal and its files.
 *
 * The main one is in the workspace's local folder. A rename cannot cross a mount, so a destination
 * on another one gets a folder there, whose path is noted in the main one so that it is found
 * after a crash.
 */
#ifndef BNDL_TXN_STAGING_H
#define BNDL_TXN_STAGING_H

#include "txn/workspace.h"

/* How the name of such a note begins. */
#define BNDL__AREA_NOTE "area-"

/* A staging folder, and the mount on which it lies. */
typedef struct bndl__area {
	uint64_t mount;
	const char *path;
} bndl__area;

typedef struct bndl__staging {
	bndl__workspace *workspace;
	const char *local;
	const char *ignore_file;
	const char *folder;
	const char *journal;
	const char *seal_file;
	/* The stat of an empty file that is made with the folder. The journal records its inode and
	 * change time, which no copy of the project can reproduce. */
	bndl__file_stat seal;
	bndl__list areas; /* of bndl__area, the main one first */
	bndl__list made;  /* the folders that were made in place, outermost first */
} bndl__staging;

/* Works out the names, and touches nothing. False after an error. */
bool bndl__staging_name(bndl__staging *staging, bndl__workspace *workspace);
/* Makes the folder and those above it, and notes which they were. Returns 0 or an errno value. */
int bndl__make_folders(bndl__staging *staging, bndl__path_node *node);
/* Makes the workspace's local folder, which git ignores. Returns 0 or an errno value. */
int bndl__make_local_folder(bndl__staging *staging);
/* Makes the main folder, and the workspace's own if need be. False after an error. */
bool bndl__staging_open(bndl__staging *staging);
/* The name of a staging folder on another mount, which follows from the seal. */
const char *bndl__side_area_name(const bndl__staging *staging);
/* Gives each bndl__change a slot, which is a name in a staging folder, and writes its new file
 * there. Changes that are needless by now are dropped. False after an error. */
bool bndl__stage_changes(bndl__staging *staging, bndl__list *changes);
/* Removes it all, and the folders made in place that are left empty. Returns 0 or an errno value.
 */
int bndl__staging_discard(bndl__staging *staging);

/* Makes the missing folders above path, without memory. Returns 0 or an errno value. */
int bndl__make_parents(int dir, const char *path);

#endif
