/* Some clients run the hooks of Claude Code's settings beside their own. For a hook to fire once
 * there, Claude Code's entry must stand down in those that the bundle is deployed for, and so it
 * depends on the bundle's other providers.
 */
#ifndef BNDL_RESOLVE_HOOK_READERS_H
#define BNDL_RESOLVE_HOOK_READERS_H

#include "resolve/request.h"

/* Of bndl__hook_dialect: those clients, once the request is carried out. */
bndl__list bndl__claude_hook_readers(bndl__arena *arena, const bndl__provider_slots *slots,
				     const bndl__bundle_request *bundle);
/* The providers that the request leaves alone, but whose entries must change because of that. */
bndl__provider_set bndl__rewired_providers(const bndl__provider_slots *slots,
					   const bndl__bundle_request *bundle);

#endif
