/* A plan that is revised many times does not grow, and what the host borrowed of it stays. */
#include "fault/calls.h"
#include "support/projects.h"

#include <errno.h>
#include <string.h>

#define KIT ".aiwg/extensions/kit/"

/* An arena takes its memory in steps that are smaller than SLACK. */
enum { EDITS = 40, SLACK = 256 * 1024, MOST_LOANS = 40000 };

static const watcher idle;

/* Edits of whole files and of an entry, beside losses and a bundle that nothing holds up. */
static void prepare(int edits)
{
	add_tidy("Short.\n");
	add_bundle("kit", NULL);
	add_to_bundle("kit", "agents/a.md",
		      "---\nname: a\ndescription: A\ncolor: red\n---\nAct.\n");
	add_to_bundle("kit", ".mcp.json", "{\"mcpServers\": {\"s\": {\"command\": \"serve\"}}}");
	for (int i = 0; i <= edits; i++)
		add_to_bundle("kit", text("rules/r%d.md", i), text("Rule %d.\n", i));
	write_file(".aiwg/aiwg.config", requoted("{'providers': ['claude', 'codex']}\n"));
	sh("bundlectl use && rewrite s/serve\\\"/mine\\\"/ .mcp.json &&"
	   "for rule in .claude/rules/r*.md; do echo Mine. >>$rule; done");
}

static bndl_plan *plan_use(bndl_context *context)
{
	bndl_plan *plan;

	bndl_plan_use(&plan, context, NULL);
	return plan;
}

static bndl_plan *plan_remove(bndl_context *context)
{
	const bndl_deploy_options options = { sizeof(options), .flags = BNDL_REMOVE_ALL };
	bndl_plan *plan;

	bndl_plan_remove(&plan, context, &options);
	return plan;
}

static bndl_plan *plan_save(bndl_context *context)
{
	const bndl_save_options options = { sizeof(options),
					    (const char *[]){ ".claude/rules/r0.md" }, 1 };
	bndl_plan *plan;

	bndl_plan_save(&plan, context, &options);
	return plan;
}

static bndl_plan *(*const planners[])(bndl_context *) = { plan_use, plan_remove, plan_save };

/* The decidable steps, but for the edit that is saved. */
static size_t find_edits(const bndl_plan *plan, const bndl_step *steps[EDITS + 1])
{
	size_t count = 0;

	for (size_t i = 0; i < bndl_plan_count(plan); i++) {
		const bndl_step *step = bndl_plan_step(plan, i);

		if (bndl_step_is_decidable(step) && !strstr(bndl_step_path(step), "/r0.md"))
			steps[count++] = step;
	}
	return count;
}

static void decide_all(bndl_plan *plan, bndl_decision decision)
{
	for (size_t i = 0; i < bndl_plan_count(plan); i++)
		bndl_plan_decide(plan, bndl_plan_step(plan, i), decision);
}

/* A string that the host has borrowed, and what it said then. */
static struct {
	const char *string;
	const char *copy;
} loans[MOST_LOANS];
static size_t loan_count;

static void borrow(const char *string)
{
	if (!string)
		return;
	if (loan_count == MOST_LOANS)
		ck_abort_msg("too many loans");
	loans[loan_count].string = string;
	loans[loan_count++].copy = text("%s", string);
}

static void borrow_step(const bndl_step *step)
{
	char *bytes;
	size_t length;

	borrow(bndl_step_path(step));
	borrow(bndl_step_entry(step));
	borrow(bndl_step_bundle(step));
	borrow(bndl_step_backup(step));
	borrow(bndl_step_command(step));
	borrow(bndl_step_provider(step, 0));
	for (bndl_side side = BNDL_SIDE_BEFORE; side <= BNDL_SIDE_AFTER; side++) {
		borrow(bndl_step_hash(step, side));
		bndl_step_bytes(&bytes, &length, step, side);
		bndl_string_free(bytes);
	}
}

static void borrow_all(const bndl_plan *plan)
{
	const bndl_report *report = bndl_plan_report(plan);

	borrow(bndl_plan_digest(plan));
	for (size_t i = 0; i < bndl_plan_count(plan); i++)
		borrow_step(bndl_plan_step(plan, i));
	for (size_t i = 0; i < bndl_plan_record_count(plan); i++)
		borrow(bndl_plan_record(plan, i));
	for (size_t i = 0; i < bndl_plan_loss_count(plan); i++)
		borrow(bndl_loss_message(bndl_plan_loss(plan, i)));
	for (size_t i = 0; i < bndl_report_count(report); i++) {
		borrow(bndl_diagnostic_message(bndl_report_diagnostic(report, i)));
		borrow(bndl_diagnostic_file(bndl_report_diagnostic(report, i)));
		borrow(bndl_diagnostic_hint(bndl_report_diagnostic(report, i)));
	}
}

static void assert_loans_hold(void)
{
	for (size_t i = 0; i < loan_count; i++)
		if (strcmp(loans[i].string, loans[i].copy) != 0)
			ck_abort_msg("\"%s\" has become \"%s\"", loans[i].copy, loans[i].string);
}

static const char *json_of(const bndl_plan *plan)
{
	char *json;

	ck_assert_int_eq(bndl_report_json(&json, bndl_plan_report(plan)), BNDL_OK);

	const char *copy = text("%s", json);

	bndl_string_free(json);
	return copy;
}

TEST_EACH(deciding_one_step_at_a_time_costs_only_what_is_new, COUNT(planners))
{
	bndl_context *context = test_context();
	const bndl_step *steps[EDITS + 1];
	long held = 0;

	prepare(EDITS);
	start_watching(&idle, (machine){ .is_settled = true });

	bndl_plan *plan = planners[_i](context);
	bndl_plan *at_once = planners[_i](context);

	decide_all(at_once, BNDL_DECISION_OVERWRITE);
	ck_assert_int_eq(bndl_plan_revise(at_once), BNDL_OK);
	ck_assert_uint_eq(find_edits(plan, steps), EDITS + 1);
	for (size_t i = 0; i <= EDITS; i++) {
		borrow_all(plan);
		ck_assert_int_eq(bndl_plan_decide(plan, steps[i], BNDL_DECISION_OVERWRITE),
				 BNDL_OK);
		bndl_plan_revise(plan);
		held = i ? held : held_bytes();
	}
	ck_assert_int_lt(held_bytes() - held, SLACK);
	decide_all(plan, BNDL_DECISION_OVERWRITE);
	ck_assert_int_eq(bndl_plan_revise(plan), BNDL_OK);
	ck_assert_str_eq(json_of(plan), json_of(at_once));
	bndl_plan_free(at_once);
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_OK);
	assert_loans_hold();
	assert_contains(sh("cat .aiwg/.local/backup*/*/.claude/rules/r7.md"), "Mine.");
	bndl_plan_free(plan);
	ck_assert_pstr_eq(stop_watching(), NULL);
}

TEST_EACH(changing_a_decision_back_and_forth_costs_nothing, COUNT(planners))
{
	/* A save cannot go ahead beside a conflict. */
	const bndl_decision turns[] = { BNDL_DECISION_OVERWRITE, BNDL_DECISION_KEEP,
					planners[_i] == plan_save ? BNDL_DECISION_KEEP :
								    BNDL_DECISION_NONE };
	bndl_context *context = test_context();
	const bndl_step *steps[EDITS + 1];
	const char *json[COUNT(turns)];
	long held[COUNT(turns)];

	prepare(3);
	start_watching(&idle, (machine){ .is_settled = true });

	bndl_plan *plan = planners[_i](context);

	ck_assert_uint_eq(find_edits(plan, steps), 4);
	decide_all(plan, BNDL_DECISION_OVERWRITE);
	for (size_t round = 0; round < 20 * COUNT(turns); round++) {
		size_t turn = round % COUNT(turns);

		ck_assert_int_eq(bndl_plan_decide(plan, steps[0], turns[turn]), BNDL_OK);
		bndl_plan_revise(plan);
		borrow_all(plan);
		if (round < 2 * COUNT(turns)) {
			json[turn] = json_of(plan);
			held[turn] = held_bytes();
		}
		ck_assert_str_eq(json_of(plan), json[turn]);
		/* The allocator may round a block up otherwise than before. */
		ck_assert_int_lt(held_bytes() - held[turn], 4096);
	}
	ck_assert_str_ne(json[0], json[1]);
	assert_loans_hold();
	bndl_plan_free(plan);
	ck_assert_pstr_eq(stop_watching(), NULL);
}

TEST_EACH(what_a_revision_gave_can_be_used_after_the_next, COUNT(planners))
{
	const bndl_step *first[EDITS + 1];
	const bndl_step *second[EDITS + 1];

	prepare(3);

	bndl_plan *plan = planners[_i](test_context());
	const bndl_report *report = bndl_plan_report(plan);

	ck_assert_uint_eq(find_edits(plan, first), 4);
	bndl_plan_decide(plan, first[0], BNDL_DECISION_OVERWRITE);
	ck_assert_int_ne(bndl_plan_check(plan), BNDL_OK);

	size_t count = find_edits(plan, second);
	const bndl_step *any = bndl_plan_step(plan, 0);
	const bndl_diagnostic *finding =
		bndl_report_diagnostic(report, bndl_report_count(report) - 1);
	const char *message = text("%s", bndl_diagnostic_message(finding));

	for (size_t i = 0; i < count; i++) {
		ck_assert_int_eq(bndl_plan_decide(plan, second[i], BNDL_DECISION_OVERWRITE),
				 BNDL_OK);
		bndl_plan_revise(plan);
	}
	decide_all(plan, BNDL_DECISION_OVERWRITE);
	ck_assert_int_eq(bndl_plan_revise(plan), BNDL_OK);

	const bndl_loss *loss = bndl_plan_loss(plan, 0);

	ck_assert_int_eq(bndl_plan_decide(plan, second[count - 1], BNDL_DECISION_KEEP), BNDL_OK);
	bndl_plan_apply(plan);
	ck_assert_msg(bndl_plan_is_applied(plan), "%s", json_of(plan));
	ck_assert_str_eq(bndl_diagnostic_message(finding), message);
	ck_assert_pstr_eq(bndl_loss_artifact(loss), planners[_i] == plan_remove ? NULL : "a");
	ck_assert_str_eq(bndl_step_path(second[count - 1]), ".mcp.json");
	borrow_step(any);
	for (size_t i = 0; i < count; i++)
		borrow_step(second[i]);
	bndl_plan_free(plan);
	assert_contains(read_file(".mcp.json"), "mine");
}

TEST(a_plan_that_found_the_project_busy_can_be_revised_further)
{
	const bndl_deploy_options locking = { sizeof(locking), .flags = BNDL_PLAN_LOCK };
	bndl_context *context = test_context();
	const bndl_step *steps[EDITS + 1];
	bndl_plan *holder;

	prepare(3);
	bndl_context_set_lock_wait(context, 0);

	bndl_plan *plan = plan_use(context);

	bndl_plan_decide(plan, bndl_plan_step(plan, 0), BNDL_DECISION_OVERWRITE);
	ck_assert_int_eq(bndl_plan_revise(plan), BNDL_DRIFT);
	ck_assert_uint_eq(find_edits(plan, steps), 4);
	bndl_plan_use(&holder, context, &locking);
	for (size_t i = 0; i < 4; i++) {
		ck_assert_int_eq(bndl_plan_decide(plan, steps[i], BNDL_DECISION_OVERWRITE),
				 BNDL_OK);
		if (i == 3)
			ck_assert_int_eq(bndl_plan_apply(plan), BNDL_BUSY);
		else
			ck_assert_int_eq(bndl_plan_revise(plan), BNDL_DRIFT);
		borrow_all(plan);
	}
	bndl_plan_free(holder);
	for (size_t i = 0; i < 2; i++) {
		bndl_plan_decide(plan, steps[i], BNDL_DECISION_KEEP);
		bndl_plan_revise(plan);
	}
	bndl_plan_apply(plan);
	ck_assert(bndl_plan_is_applied(plan));
	assert_loans_hold();
	borrow_step(steps[3]);
	bndl_plan_free(plan);
	assert_contains(read_file(".claude/rules/r1.md"), "Mine.");
	assert_lacks(read_file(".claude/rules/r3.md"), "Mine.");
}

static size_t target;
static size_t seen;

static int starve(const call *made)
{
	return made->traits & ALLOCATES && ++seen == target ? ENOMEM : 0;
}

TEST(a_revision_that_runs_out_of_memory_leaves_what_was_borrowed)
{
	static const watcher injector = { starve };
	bndl_context *context = test_context();
	size_t failures = 0;
	bool is_done = false;

	prepare(1);
	/* With a block for each allocation there are thousands, so the step grows. */
	for (size_t next = 1; !is_done; next += 1 + next / 64) {
		target = loan_count = 0;
		start_watching(&injector, (machine){ 0 });

		bndl_plan *plan = plan_use(context);
		bndl_status status = BNDL_OK;

		seen = 0;
		for (size_t i = 0; i < 2 && status == BNDL_OK; i++) {
			size_t before = seen;

			target = 0;
			borrow_all(plan);
			decide_all(plan, i ? BNDL_DECISION_KEEP : BNDL_DECISION_OVERWRITE);
			seen = before;
			target = next;
			status = bndl_plan_revise(plan);
		}
		is_done = seen < next;
		target = 0;
		failures += status != BNDL_OK;
		ck_assert(status == BNDL_OK || status == BNDL_NO_MEMORY);
		ck_assert(status == BNDL_OK || bndl_plan_apply(plan) == BNDL_NO_MEMORY);
		assert_loans_hold();
		bndl_plan_free(plan);
		ck_assert_pstr_eq(stop_watching(), NULL);
	}
	ck_assert_uint_gt(failures, 10);
}
