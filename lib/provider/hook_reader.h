/* Reads an entry of a client's hook file back into Claude Code's form. */
#ifndef BNDL_PROVIDER_HOOK_READER_H
#define BNDL_PROVIDER_HOOK_READER_H

#include "provider/hook_dialects.h"

typedef struct bndl__read_entry {
	const char *group;   /* a matcher group as JSON; NULL if there is a problem */
	const char *problem; /* such as "Claude Code has no such event" */
} bndl__read_entry;

/* text is the JSON of one item in the list of an event, which is named as in the client's file. */
bndl__read_entry bndl__read_hook_entry(bndl__arena *arena, const bndl__hook_dialect *dialect,
				       const char *event, const char *text);
/* What follows the project's folder in the entry's first command, and so is the same in every
 * dialect; NULL if it has no command. */
const char *bndl__hook_entry_core(bndl__arena *arena, const char *text);

#endif
