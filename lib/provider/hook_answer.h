/* What a hook answered in Claude Code's terms, translated into what its client acts on. Where the
 * client cannot do as a guard asks, the action is refused. Nothing here does any I/O.
 */
#ifndef BNDL_PROVIDER_HOOK_ANSWER_H
#define BNDL_PROVIDER_HOOK_ANSWER_H

#include "provider/hook_payload.h"

#include <bundlelife/translate.h>

struct bndl_answer {
	bndl_report report;
	int exit_status;
	const char *output;
	const char *errors;
};

void bndl__translate_answer(bndl_answer *answer, const bndl_event *event,
			    const bndl_answer_options *runs);

#endif
