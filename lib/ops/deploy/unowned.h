/* The artifacts in a project's provider folders and settings files that no bundle owns. */
#ifndef BNDL_OPS_DEPLOY_UNOWNED_H
#define BNDL_OPS_DEPLOY_UNOWNED_H

#include "plan/session.h"

/* One file, one skill's folder, or one entry of a shared file. */
typedef struct bndl__unowned {
	const bndl__provider *provider; /* whose form it has; the first, if several share it */
	bndl__provider_set providers;   /* all whose own folder or file it is in */
	bndl_kind kind;
	const char *name;      /* as an artifact of a bundle would have it; a hook's event */
	const char *path;      /* as the provider knows it, and as an output would have it */
	bndl__path_node *node; /* where that path leads */
	bndl__entry_key entry; /* zero for a file or a folder */
	const char *value;     /* of an entry */
	/* Why `import` leaves it where it is, such as "git ignores it"; NULL if it may take it. */
	const char *why_left;
} bndl__unowned;

typedef BNDL__LIST_OF(bndl__unowned) bndl__unowned_list;

/* Lists them in the order of the table of providers. The session's state must have been read. No
 * file is opened that a bundle owns, or that lies outside the project. One that cannot be used is
 * listed with why_left; only a failure of the system is reported. */
bndl__unowned_list bndl__find_unowned(bndl__session *session);
/* Adds a note that points to `import`, if there is anything for it to take. */
void bndl__point_to_import(bndl__session *session);

#endif
