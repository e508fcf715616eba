/* When memory runs out at any point, no hook is wired or answered in a weaker form. */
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

static bndl_status plan_hooks(bndl_plan **plan, bndl_context *context, bool imports)
{
	const bndl_import_options options = { sizeof(options), "team" };

	return imports ? bndl_plan_import(plan, context, &options) :
			 bndl_plan_use(plan, context, NULL);
}

TEST_EACH(a_plan_of_hooks_in_every_dialect_is_whole_or_fails, 2)
{
	static const watcher starving = { fail_one };
	bndl_context *context = test_context();
	bndl_plan *plan;
	int allowed = 0;

	write_file(".claude/settings.json",
		   requoted("{'hooks': {'PreToolUse': [{'matcher': '(Write|mcp__a__.*)', 'hooks': "
			    "[{'type': 'command', 'command': 'gate'}]}]}}"));
	write_file(".github/hooks/own.json",
		   requoted("{'hooks': {'preToolUse': [{'bash': 'gate'},"
			    " {'matcher': 'bash', 'bash': 'log', 'env': {'A': 'b'}}]}}"));
	if (!_i)
		sh("bundlectl import team && bundlectl config set providers "
		   "claude,codex,copilot,cursor,gemini,opencode");
	/* A watched call has another clock, so the plan to compare with is watched too. */
	allocations_left = -1;
	start_watching(&starving, (machine){ 0 });
	plan_hooks(&plan, context, _i);
	ck_assert_int_eq(bndl_report_status(bndl_plan_report(plan)), BNDL_OK);

	const char *digest = text("%s", bndl_plan_digest(plan));

	bndl_plan_free(plan);
	ck_assert_pstr_eq(stop_watching(), NULL);
	do {
		allocations_left = allowed++;
		start_watching(&starving, (machine){ 0 });

		bndl_status status = plan_hooks(&plan, context, _i);
		bool is_sound = status == BNDL_NO_MEMORY ||
				(status == BNDL_OK && strcmp(bndl_plan_digest(plan), digest) == 0);

		bndl_plan_free(plan);
		ck_assert_pstr_eq(stop_watching(), NULL);
		ck_assert_msg(is_sound, "allocation %d gave status %d", allowed, (int)status);
	} while (allocations_left < 0);
	ck_assert_int_gt(allowed, 100);
}
