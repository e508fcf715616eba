/* What a call depended on. Every look at the disk goes through os/input.h or the workspace, and
 * both remember it, so no source has to name its own paths. */
#ifndef BNDL_OPS_HOST_WATCH_H
#define BNDL_OPS_HOST_WATCH_H

#include "txn/workspace.h"

/* Adds to the report's inputs what the workspace has looked at, and returns the absolute paths of
 * all, sorted. A folder that was only passed through is left out. The report must have been set to
 * BNDL__RECORD_ALL from the start. */
bndl__list bndl__paths_to_watch(bndl_report *report, const bndl__workspace *workspace);
/* Whether any input may have changed since it was read, which was after that time. */
bool bndl__inputs_are_stale(const bndl_report *report, int64_t time);

#endif
