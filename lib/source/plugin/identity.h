/* The names that a Claude Code plugin and its files have or may have, and npm's spellings of who
 * made it and where it lives. */
#ifndef BNDL_SOURCE_PLUGIN_IDENTITY_H
#define BNDL_SOURCE_PLUGIN_IDENTITY_H

#include "base/arena.h"

#define BNDL__PLUGIN_FOLDER ".claude-plugin"
#define BNDL__PLUGIN_MANIFEST BNDL__PLUGIN_FOLDER "/plugin.json"
#define BNDL__PLUGIN_MARKETPLACE BNDL__PLUGIN_FOLDER "/marketplace.json"
#define BNDL__PLUGIN_RECEIPT BNDL__PLUGIN_FOLDER "/bundlelife.json"
#define BNDL__PLUGIN_LOCAL_FOLDER BNDL__PLUGIN_FOLDER "/.local"

typedef enum bndl__name_standing {
	BNDL__NAME_FREE,
	BNDL__NAME_SUGGESTIVE, /* it reads as one of Anthropic's own: the client warns */
	BNDL__NAME_RESERVED    /* the client refuses it */
} bndl__name_standing;

bndl__name_standing bndl__plugin_name_standing(bndl__arena *arena, const char *name);
/* Whether the client refuses it as the name of a marketplace. */
bool bndl__marketplace_name_is_reserved(bndl__arena *arena, const char *name);

/* The keys that work in a project's agents and that a plugin's agents ignore. Ends with NULL. */
extern const char *const bndl__inert_agent_keys[];
/* Whether a plugin's file has the name of a project's instructions, which it is not loaded as. */
bool bndl__is_context_file(const char *path);
/* Whether an item of "mcpServers" names a packed server, and not a file that declares servers. */
bool bndl__is_server_archive(const char *path);

typedef struct bndl__person {
	const char *name;
	const char *email;
	const char *url;
} bndl__person;

/* From "Name <email> (url)". What is not there is NULL. Accepts NULL. */
bndl__person bndl__person_parse(bndl__arena *arena, const char *text);

/* The https address of a repository in any of npm's spellings, without credentials; NULL if it has
 * none. Accepts NULL. */
const char *bndl__repository_url(bndl__arena *arena, const char *spelling);

#endif
