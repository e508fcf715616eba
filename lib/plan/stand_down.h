/* A hook in Claude Code's settings "stands down" if its command starts with a test that ends it in
 * the clients which run those hooks beside their own (see resolve/hook_readers.h). This puts that
 * test into the user's imported entries, and takes it out again. */
#ifndef BNDL_PLAN_STAND_DOWN_H
#define BNDL_PLAN_STAND_DOWN_H

#include "plan/step.h"

/* The wanted entry in the spelling of the one on disk, if they differ only in where they stand
 * down; otherwise NULL. */
const char *bndl__respelled_hook(bndl__arena *arena, const bndl_step *step);
/* An imported entry stays when its bundle is removed, but the other clients' entries go. If the
 * step gives up such an entry, this has it restored without the test. */
void bndl__undo_stand_down(bndl__arena *arena, bndl_step *step);
/* Warns of an entry that keeps the test, because the user has edited it and it is no longer
 * recognised, or because its source is not there to wire it anew. */
void bndl__name_stray_hooks(const bndl__changeset *changeset);

#endif
