/* Hooks that were imported stay in the settings as the user wrote them: in their own groups, and
 * without our label. Otherwise each would be wired a second time. Those of Claude Code gain a
 * test at their start if they must stand down in other clients.
 */
#ifndef BNDL_RENDER_IMPORTED_HOOKS_H
#define BNDL_RENDER_IMPORTED_HOOKS_H

#include "provider/hook_dialects.h"
#include "render/outputs.h"

/* The digest of the dialect's entry that holds those hooks, a list of bndl_artifact, as they are.
 */
bndl__digest bndl__hook_group_digest(bndl__arena *arena, const bndl__hook_dialect *dialect,
				     const bndl__list *hooks);

/* For each imported entry among the records, finds the run of wanted hooks that still says the
 * same, and wants that entry in their place. A hook that has changed is wired like any other.
 * No entry holds more than most_hooks, which may be SIZE_MAX. */
void bndl__keep_imported_hooks(bndl__arena *arena, const bndl__provider_slots *slots,
			       bndl__bundle_outputs *outputs, const bndl__list *records,
			       size_t most_hooks);

#endif
