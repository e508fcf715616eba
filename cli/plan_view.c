#include "plan_view.h"

/* A change that was applied lists this many routine steps at most; a preview lists all. */
enum { MOST_ROUTINE_STEPS = 24, ACTIONS = BNDL_ACTION_CONFLICT + 1, LABEL_WIDTH = 8 };

static bool is_preview(const invocation *call)
{
	return has_option(call, "dry-run") || has_option(call, "check");
}

uint64_t plan_flags(const invocation *call)
{
	uint64_t flags = is_preview(call) ? 0 : BNDL_PLAN_LOCK;

	return has_option(call, "force") ? flags | BNDL_PLAN_FORCE : flags;
}

bndl_deploy_options plan_options(const invocation *call)
{
	words providers = option_values(call, "provider");

	return (bndl_deploy_options){
		.size = sizeof(bndl_deploy_options),
		.bundles = call->operands.items,
		.bundle_count = call->operands.count,
		.providers = providers.items,
		.provider_count = providers.count,
		.flags = plan_flags(call),
	};
}

static bool is_routine(const bndl_step *step)
{
	return bndl_step_action(step) < BNDL_ACTION_KEEP &&
	       bndl_step_action(step) != BNDL_ACTION_RESTORE && !bndl_step_backup(step) &&
	       !bndl_step_command(step);
}

static const char *remark_on(const bndl_step *step)
{
	static const char *const remarks[] = {
		[BNDL_REASON_MISSING] = "  (was missing)",
		[BNDL_REASON_MODE] = "  (executable bit)",
		[BNDL_REASON_EDITED] = "  (edited)",
		[BNDL_REASON_FOREIGN] = "  (yours)",
		[BNDL_REASON_OTHER_OWNER] = "  (has another owner)",
		[BNDL_REASON_PERMISSION] = "  (permission denied)",
		[BNDL_REASON_UNAVAILABLE] = "  (source out of reach)",
	};
	size_t reason = bndl_step_reason(step);

	return reason < sizeof(remarks) / sizeof(*remarks) && remarks[reason] ? remarks[reason] :
										"";
}

static void print_step(const invocation *call, const bndl_step *step)
{
	static const tone tones[ACTIONS] = { PLAIN, GOOD,  GOOD,  CAUTION, GOOD,
					     FAINT, FAINT, FAINT, CAUTION, BAD };
	bndl_action action = bndl_step_action(step);
	const char *entry = bndl_step_entry(step);

	say_labelled(call, tones[action], bndl_action_name(action), LABEL_WIDTH, "%s%s%s%s",
		     bndl_step_path(step), entry ? ": " : "", entry ? entry : "", remark_on(step));
	if (bndl_step_command(step) && action <= BNDL_ACTION_UPDATE)
		say_labelled(call, PLAIN, "", LABEL_WIDTH, "  runs: %s", bndl_step_command(step));
	if (bndl_step_backup(step))
		say_labelled(call, PLAIN, "", LABEL_WIDTH, "  backup: %s", bndl_step_backup(step));
}

static void print_totals(const invocation *call, const bndl_plan *plan, const size_t *totals)
{
	static const char *const done[ACTIONS] = { NULL,       "created",    "updated",  "deleted",
						   "restored", "adopted",    "recorded", "released",
						   "kept",     "in conflict" };
	size_t unchanged = bndl_plan_unchanged_count(plan);
	bool is_ok = bndl_report_status(bndl_plan_report(plan)) == BNDL_OK;
	char line[512] = "";
	int used = 0;

	for (bndl_action action = BNDL_ACTION_CREATE; (int)action < ACTIONS; action++) {
		bool is_future = is_preview(call) && action != BNDL_ACTION_CONFLICT;

		if (totals[action])
			used += snprintf(line + used, sizeof(line) - (size_t)used, "%s%zu %s%s",
					 used ? ", " : "", totals[action], is_future ? "to " : "",
					 is_future ? bndl_action_name(action) : done[action]);
	}
	if (used && unchanged)
		say(call, "%s, %zu unchanged.", line, unchanged);
	else if (used)
		say(call, "%s.", line);
	else if (bndl_plan_has_changes(plan))
		say(call, "%s",
		    is_preview(call) ? "Only the records would change." :
				       "Only the records changed.");
	else if (unchanged)
		say(call, "%s%zu unchanged.", is_ok ? "Up to date: " : "", unchanged);
	else if (is_ok)
		say(call, "Nothing to do.");
}

void print_steps(const invocation *call, const bndl_plan *plan)
{
	size_t routine = 0;

	for (size_t i = 0; i < bndl_plan_count(plan); i++)
		routine += is_routine(bndl_plan_step(plan, i));
	for (size_t i = 0; i < bndl_plan_count(plan); i++)
		if (is_preview(call) || routine <= MOST_ROUTINE_STEPS ||
		    !is_routine(bndl_plan_step(plan, i)))
			print_step(call, bndl_plan_step(plan, i));
}

static void print_plan(const invocation *call, const bndl_plan *plan)
{
	size_t totals[ACTIONS] = { 0 };

	for (size_t i = 0; i < bndl_plan_count(plan); i++)
		totals[bndl_step_action(bndl_plan_step(plan, i))]++;
	print_steps(call, plan);
	for (size_t i = 0; !bndl_plan_count(plan) && i < bndl_plan_record_count(plan); i++)
		say_labelled(call, FAINT, "record", LABEL_WIDTH, "%s", bndl_plan_record(plan, i));
	print_totals(call, plan, totals);
}

int run_plan(const invocation *call, bndl_status status, bndl_plan *plan)
{
	return run_plan_with(call, status, plan, print_plan);
}

int run_plan_with(const invocation *call, bndl_status status, bndl_plan *plan,
		  void (*print)(const invocation *, const bndl_plan *))
{
	const char *expected = option_value(call, "expect");
	bool is_approved = bndl_plan_digest(plan) &&
			   (!expected || bndl_plan_expect(plan, expected) == BNDL_OK);

	if (is_approved && has_option(call, "check"))
		bndl_plan_check(plan);
	else if (is_approved && !is_preview(call))
		bndl_plan_apply(plan);
	if (is_approved &&
	    (is_preview(call) || bndl_plan_is_applied(plan) || !bndl_plan_has_changes(plan)))
		print(call, plan);
	if (is_approved && has_option(call, "dry-run") && bndl_plan_has_changes(plan))
		say(call, "Digest: %s", bndl_plan_digest(plan));

	int code = finish(call, plan ? bndl_report_status(bndl_plan_report(plan)) : status,
			  bndl_plan_report(plan));

	bndl_plan_free(plan);
	return code;
}
