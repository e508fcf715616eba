/* Revising a plan again and again without growing.
 *
 * A revision runs the pipeline in the plan's arena, where the session also keeps what it learns on
 * the way, so no part of that arena can simply be freed. Instead, the whole plan is put back as it
 * was before its first revision, but for the host's decisions. No pointer into the memory that goes
 * is then left, whichever stage stored it, and what a revision had learned is learned again.
 *
 * Only the host's own pointers are out of reach. So all that an accessor can return of a revision
 * is first copied to memory that lasts as long as the plan, once for each distinct value.
 */
#ifndef BNDL_API_REVISIONS_H
#define BNDL_API_REVISIONS_H

#include "ops/plan.h"

/* Takes back the last revision, or prepares to take back this one. False if memory has run out. */
bool bndl__begin_revision(bndl_plan *plan);
/* Makes the steps, records, losses and digest of the revision last. */
void bndl__end_revision(bndl_plan *plan);
/* The same for the diagnostics, which each call may add to or reword. */
void bndl__retain_diagnostics(bndl_plan *plan);
/* Lets the plan stay as it is now, with all its memory: later revisions start from here. Call it
 * before changing what cannot be put back, such as the lock or the disk. */
void bndl__keep_revision(bndl_plan *plan);
void bndl__free_revisions(bndl_plan *plan);

#endif
