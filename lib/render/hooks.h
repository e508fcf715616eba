/* Hooks in Claude Code's form, for its settings and for plugins. */
#ifndef BNDL_RENDER_HOOKS_H
#define BNDL_RENDER_HOOKS_H

#include "format/json/writer.h"
#include "model/bundle.h"

/* The hook's words, quoted for the shell; or its command as it was written; or NULL if it is of
 * another type. root is where the words find the bundle's files, as it is written between double
 * quotes, such as "${CLAUDE_PLUGIN_ROOT}". */
const char *bndl__hook_command(bndl__arena *arena, const bndl__hook *hook, const char *root);

/* A group is an item of an event's array, and holds hooks that share a matcher. */
void bndl__open_hook_group(bndl__json_writer *json, const bndl__hook *hook);
void bndl__write_hook(bndl__json_writer *json, const bndl__hook *hook, const char *command);
void bndl__close_hook_group(bndl__json_writer *json);

/* Changes a command handler so that it does nothing in those clients, a list of bndl__hook_dialect,
 * which run Claude Code's hooks and have their own entry for this one. */
void bndl__stand_down(bndl__arena *arena, bndl__hook *handler, const bndl__list *clients);

/* Whether the artifact is a hook that is switched on, and that Claude Code waits for and lets
 * refuse an action. enabled is bundlelife.enableHooks, or NULL. */
bool bndl__is_active_guard(bndl__arena *arena, const bndl_artifact *artifact,
			   const bndl__list *enabled);

#endif
