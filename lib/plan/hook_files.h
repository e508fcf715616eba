/* What clients ask of the files that hold their hooks, beyond the entries themselves. */
#ifndef BNDL_PLAN_HOOK_FILES_H
#define BNDL_PLAN_HOOK_FILES_H

#include "plan/step.h"
#include "provider/hook_dialects.h"

/* The dialect of the hook that the step wires or unwires; NULL if it is about something else. */
const bndl__hook_dialect *bndl__hook_dialect_of_step(const bndl_step *step);
/* Each item that we write for a hook holds that hook alone. An imported group may hold several. */
bool bndl__is_single_hook(const bndl_step *step);
/* The path of the dialect's older file, if the client still runs hooks of the user's from it for
 * that event, or for any if event is NULL. Otherwise NULL. */
const char *bndl__older_hooks_file(bndl__session *session, const bndl__hook_dialect *dialect,
				   const char *event);
/* The names in a folder that are not those of our hooks' files, nor hidden. */
bndl__list bndl__others_files(bndl__session *session, const char *folder);

/* After deciding: sees to it that the user's hooks still run once ours are gone. A file that we
 * made keeps its version for them, and an imported entry no longer stands down. */
void bndl__mend_hook_files(bndl__round *round);
/* While splicing: keeps the hooks that stay at their indexes, where a client approves by those. */
void bndl__hold_hook_positions(bndl__arena *arena, const bndl__shared_file *shared);
/* Tells once for each client what the user must do before it runs the hooks that are new. */
void bndl__name_trust_steps(const bndl__changeset *changeset);
/* Names the setting that keeps the provider from running the hooks in that file; or NULL. */
const char *bndl__why_hooks_are_off(bndl__session *session, const bndl__provider *provider,
				    const char *path);

#endif
