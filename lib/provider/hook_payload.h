/* What a client sends to a hook, translated into what Claude Code would send. Nothing here does any
 * I/O.
 */
#ifndef BNDL_PROVIDER_HOOK_PAYLOAD_H
#define BNDL_PROVIDER_HOOK_PAYLOAD_H

#include "base/report.h"
#include "provider/hook_dialects.h"

struct bndl_event {
	bndl_report report;
	const bndl__hook_dialect *dialect;
	bndl__event kind;
	bndl__list payloads; /* of strings: the hook runs once for each */
	/* How many calls of Claude Code's the client's one call comes to, matched or not. */
	size_t call_count;
	bool is_split; /* they are parts of it, such as the files of a patch */
	/* Unless it is: the client's input as JSON, and Claude Code's name for the tool. */
	const char *input;
	const char *tool;
};

/* Fills in an event that has its dialect and kind. matcher may be NULL. After an error in its
 * report, it has no payloads. */
void bndl__translate_payload(struct bndl_event *event, const char *matcher, const char *text,
			     size_t length);

#endif
