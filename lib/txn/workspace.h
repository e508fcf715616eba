/* The folder that a plan writes to, its lock, and a memory of every path looked at on the way.
 *
 * Links are resolved here, once, so two paths that meet are one node, and all later work uses
 * paths without links. Because every look is remembered, one pass tells whether anything changed.
 */
#ifndef BNDL_TXN_WORKSPACE_H
#define BNDL_TXN_WORKSPACE_H

#include "base/map.h"
#include "format/splice/document.h"
#include "model/context.h"
#include "os/overlay.h"

#define BNDL__LOCAL_FOLDER ".aiwg/.local"
#define BNDL__LOCATION_FILE ".aiwg-location"
#define BNDL__RECEIPTS_FOLDER ".aiwg/receipts"
#define BNDL__REGISTRY_FILE ".aiwg/aiwg.config"

/* Whether outputs may be written at and below a path. */
typedef enum bndl__zone {
	BNDL__ZONE_INHERITED, /* as for the folder above */
	BNDL__ZONE_OPEN,      /* the workspace, or a root that the host allows */
	BNDL__ZONE_GUARDED,   /* sources, state and .git: no output goes there */
	BNDL__ZONE_OUTSIDE
} bndl__zone;

/* One path that was looked at, and what was found there. */
typedef struct bndl__path_node {
	struct bndl__path_node *parent; /* NULL for "/" */
	const char *path; /* free of links; relative to the workspace if it lies inside */
	bndl__file_stat stat;
	int error; /* why it could not be examined, or 0 */
	bndl__zone zone : 8;
	bool examined;
	bool needed;                    /* the transaction puts something below it */
	struct bndl__path_node *target; /* of a link, once it is followed */
	struct bndl__path_node *real;   /* the node in the letter case on disk, if that differs */
	struct bndl__target_file *target_file; /* the planner's */
	struct bndl__change *change;           /* the transaction's */
} bndl__path_node;

typedef struct bndl__workspace {
	bndl_report *report;
	const bndl_context *context;
	const char *folder;  /* absolute and free of links */
	bndl__handle handle; /* negative while the folder does not exist */
	bool reaches_out;    /* some folder outside it is open */
	bool exclusive;      /* it is locked against readers too */
	const char *home;    /* what "~" stands for, free of links; NULL outside the user scope */
	int64_t locker;      /* the process that took the lock, or 0 */
	const char *local;   /* where the journal, staging and backups go */
	/* Whether state, which may come from a clone, is believed about a relative path. */
	bool (*trusts)(const char *path, bndl__entry_form form);

	const bndl__overlay *overlay; /* the report's when it was opened: the host's; or NULL */
	int64_t opened;               /* a time before any node was looked at */
	bndl__path_node *root;
	bndl__map nodes;
	bndl__list all;
	bndl__list renames; /* of bndl__change: see bndl__workspace_rename() */
} bndl__workspace;

/* Opens the absolute folder, which need not exist yet. False after an error. Close the workspace
 * whatever the outcome; a zeroed one may be closed. */
bool bndl__workspace_open(bndl__workspace *workspace, bndl_report *report,
			  const bndl_context *context, const char *folder, const char *local,
			  bool (*trusts)(const char *path, bndl__entry_form form));
void bndl__workspace_close(bndl__workspace *workspace);

/* Returns 0 or an errno value, without waiting. */
int bndl__workspace_try_lock(bndl__workspace *workspace, bool exclusive);
/* Waits for the lock as long as the host allows, then fails with BNDL_BUSY. Readers share it. */
bool bndl__workspace_lock(bndl__workspace *workspace, bool exclusive);
void bndl__workspace_unlock(bndl__workspace *workspace);
void bndl__fail_busy(const bndl__workspace *workspace);

/* Where a path leads, through every link, whether or not anything is there. It is relative to the
 * workspace or to "~", or absolute, with no "." or "..". NULL only when memory has run out. */
bndl__path_node *bndl__workspace_find(bndl__workspace *workspace, const char *path);
/* The same in three steps, so that the second can run on many threads: the node of the name
 * itself, a look at it, and where it leads. */
bndl__path_node *bndl__workspace_name(bndl__workspace *workspace, const char *path);
void bndl__workspace_examine(const bndl__workspace *workspace, bndl__path_node *node);
bndl__path_node *bndl__workspace_follow(bndl__workspace *workspace, bndl__path_node *node);
/* Spares the second step with a stat of the node's own path that was taken since the workspace was
 * opened. It is ignored if it is zero. */
void bndl__workspace_learn(const bndl__workspace *workspace, bndl__path_node *node,
			   const bndl__file_stat *stat);
/* The first two steps, so a link is not followed. NULL after an error. */
bndl__path_node *bndl__workspace_look(bndl__workspace *workspace, const char *path);

/* bndl__workspace_find() for a file or folder of ours. NULL, with an error, if it cannot be
 * examined or a link takes it out of the workspace and the allowed roots. */
bndl__path_node *bndl__workspace_reach(bndl__workspace *workspace, const char *path);
bndl_diagnostic *bndl__refuse_outside(bndl__workspace *workspace, const char *path,
				      const bndl__path_node *node);

/* Has the next transaction end by giving a file or folder another spelling of its name, on a file
 * system that ignores case. Give what lies in a folder before the folder. */
void bndl__workspace_rename(bndl__workspace *workspace, bndl__path_node *node, const char *name);

/* Whether the node is the folder, or lies below it. Accepts NULL. */
static inline bool bndl__node_lies_in(const bndl__path_node *node, const bndl__path_node *folder)
{
	while (node && node != folder)
		node = node->parent;
	return node != NULL;
}

/* Forbids outputs at and below the path. */
void bndl__workspace_guard(bndl__workspace *workspace, const char *path);
bndl__zone bndl__zone_of(const bndl__path_node *node);
/* What the host has put in place of the node, or NULL. It may run on any thread. */
const bndl__overlaid *bndl__node_overlaid(const bndl__workspace *workspace,
					  const bndl__path_node *node);
/* The absolute path, and a file to copy the node's bytes from (or NULL). */
const char *bndl__node_location(bndl__arena *arena, const bndl__workspace *workspace,
				const bndl__path_node *node);
struct bndl__file *bndl__node_file(const bndl__workspace *workspace, const bndl__path_node *node);

/* False, with a BNDL_STALE error, if any node is not as it was found. */
bool bndl__workspace_unchanged(bndl__workspace *workspace);
void bndl__fail_stale(bndl_report *report, const char *path);

#endif
