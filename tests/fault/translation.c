/* When memory runs out at any point, a guard's refusal is never turned into consent. */
#include "fault/calls.h"
#include "support/harness.h"

#include <errno.h>
#include <string.h>

static int allocations_left;

static int fail_one(const call *made)
{
	return (made->traits & ALLOCATES) && allocations_left-- == 0 ? ENOMEM : 0;
}

TEST(a_guard_refuses_whichever_allocation_fails)
{
	static const watcher starving = { fail_one };
	static const char payload[] = "{\"cwd\": \"/p\", \"tool_name\": \"Edit\", \"tool_input\": "
				      "\"*** Add File: a\\n+x\\n*** Delete File: b\"}";
	static const int statuses[] = { 0, 0 };
	static const char *const outputs[] = { "",
					       "{\"decision\": \"block\", \"reason\": \"No.\"}" };
	const bndl_event_options options = { sizeof(options),  "copilot", "PreToolUse",
					     "^(Write|Edit)$", payload,   strlen(payload) };
	int allowed = 0;

	do {
		bndl_event *event;
		bndl_answer *answer;

		allocations_left = allowed++;
		start_watching(&starving, (machine){ 0 });
		bndl_translate_event(&event, &options);

		const bndl_answer_options runs = { sizeof(runs), bndl_event_payload_count(event),
						   statuses, outputs };
		bool refuses = bndl_translate_answer(&answer, event, &runs) != BNDL_OK ||
			       strstr(bndl_answer_output(answer), "\"deny\"");

		bndl_answer_free(answer);
		bndl_event_free(event);
		ck_assert_pstr_eq(stop_watching(), NULL);
		ck_assert(refuses);
	} while (allocations_left < 0);
	ck_assert_int_gt(allowed, 10);
}
