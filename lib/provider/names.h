/* What an artifact's name becomes in a provider's folders. */
#ifndef BNDL_PROVIDER_NAMES_H
#define BNDL_PROVIDER_NAMES_H

#include "provider/provider.h"

#define BNDL__MAX_SKILL_NAME 64

/* The name in lower-case letters, digits and hyphens, and short enough for a skill. Where that
 * cannot spell all of it, a digest at the end keeps different names apart. */
const char *bndl__safe_slug(bndl__arena *arena, const char *name);
/* A slug that ends in a digest of the name, so that it differs from that of any other name. */
const char *bndl__digest_slug(bndl__arena *arena, const char *name);
/* The name as one component of a path; it is the name itself where nothing changes. */
const char *bndl__file_stem(bndl__arena *arena, bndl__naming naming, const char *name);

/* Where an artifact of that kind and name lands: its file, or its folder if it is or becomes a
 * skill. A rule that goes into a block lands where it would as a file. NULL for a hook, a server,
 * and a kind that the provider lacks. Of two artifacts with one destination, only one is rendered.
 */
const char *bndl__artifact_destination(bndl__arena *arena, const bndl__provider *provider,
				       bndl_kind kind, const char *name);

/* Whether the text can be the name of an MCP server, or of one of its tools, in a list of tools. */
bool bndl__is_tool_identifier(const char *text);

#endif
