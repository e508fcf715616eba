/* opencode has no hooks in its settings, but calls the handlers of JavaScript modules. This is the
 * module that runs one hook's command as other clients do: with a payload on its standard input.
 */
#ifndef BNDL_RENDER_HOOK_MODULE_H
#define BNDL_RENDER_HOOK_MODULE_H

#include "base/buffer.h"
#include "provider/hook_dialects.h"

/* The event must be one of opencode's. tools is a regular expression, or NULL for all. */
void bndl__put_hook_module(bndl__buffer *out, bndl__event event, const char *command,
			   const char *tools, uint64_t seconds);

#endif
