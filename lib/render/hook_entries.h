/* Wires a hook for a client other than Claude Code, by the row of its dialect. The entry calls
 * `bundlectl hook`, which translates between the client and the hook's own command.
 */
#ifndef BNDL_RENDER_HOOK_ENTRIES_H
#define BNDL_RENDER_HOOK_ENTRIES_H

#include "format/json/writer.h"
#include "provider/hook_dialects.h"
#include "render/writer.h"

/* handler is the hook as Claude Code's settings would have it, label what its entry is known
 * by, and own_command what plans show of it. False, after a loss, if the client cannot run it just
 * as Claude Code does. */
bool bndl__wire_in_dialect(bndl__writer *writer, const bndl_artifact *artifact,
			   const bndl__hook *handler, const char *label, const char *own_command);
/* Adds what the dialect's file must have beside its hooks, once some are wired. */
void bndl__finish_hook_file(bndl__writer *writer);

/* Writes hooks that share a matcher as one entry of a dialect, with their commands untranslated. */
void bndl__write_plain_entry(bndl__json_writer *json, const bndl__hook_dialect *dialect,
			     const bndl__list *hooks);

#endif
