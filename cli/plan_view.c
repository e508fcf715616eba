#include "plan_view.h"

#include <string.h>

enum { ACTIONS = BNDL_ACTION_CONFLICT + 1 };

static bool is_preview(const invocation *call)
{
	return has_option(call, "dry-run") || has_option(call, "check");
}

bool lists_each(const invocation *call, size_t count)
{
	enum { MOST_LISTED = 24 };

	return count <= MOST_LISTED || call->verbose || is_preview(call);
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

/* A step of no bundle writes settings or a new source. It is printed among the records, or by the
 * command that made the plan. */
static bool is_record(const bndl_step *step)
{
	return !bndl_step_bundle(step) && bndl_step_action(step) != BNDL_ACTION_RESTORE;
}

static bool is_routine(const bndl_step *step)
{
	return !is_record(step) && bndl_step_action(step) < BNDL_ACTION_KEEP &&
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
		[BNDL_REASON_UNVERIFIED] = "  (from AIWG, with no hash)",
	};
	size_t reason = bndl_step_reason(step);
	const char *remark = reason < sizeof(remarks) / sizeof(*remarks) ? remarks[reason] : NULL;

	return remark ? remark : "";
}

static const tone tones[ACTIONS] = { PLAIN, GOOD,  GOOD,  CAUTION, GOOD,
				     FAINT, FAINT, FAINT, CAUTION, BAD };

static void print_step(const invocation *call, const bndl_step *step)
{
	bndl_action action = bndl_step_action(step);
	const char *entry = bndl_step_entry(step);

	/* A diagnostic names a conflict, with the cause and the remedy. */
	if (action == BNDL_ACTION_CONFLICT || is_record(step))
		return;
	say_labelled(call, tones[action], bndl_action_name(action), LABEL_WIDTH, "%s%s%s%s",
		     bndl_step_path(step), entry ? ": " : "", entry ? entry : "", remark_on(step));
	if (bndl_step_command(step) && action <= BNDL_ACTION_UPDATE)
		say_labelled(call, PLAIN, "", LABEL_WIDTH, "  runs: %s", bndl_step_command(step));
	if (bndl_step_backup(step))
		say_labelled(call, PLAIN, "", LABEL_WIDTH, "  backup: %s", bndl_step_backup(step));
}

static void print_totals(const invocation *call, const bndl_plan *plan, const size_t *totals,
			 const char *idle)
{
	static const char *const done[ACTIONS] = { NULL,       "created",    "updated",  "deleted",
						   "restored", "adopted",    "recorded", "released",
						   "kept",     "in conflict" };
	size_t unchanged = bndl_plan_unchanged_count(plan);
	bool is_ok = bndl_report_status(bndl_plan_report(plan)) == BNDL_OK;
	char line[LINE_SIZE] = "";

	for (bndl_action action = BNDL_ACTION_CREATE; (int)action < ACTIONS; action++) {
		bool is_future = is_preview(call) && action != BNDL_ACTION_CONFLICT;

		if (totals[action])
			append(line, "%s%zu %s%s", *line ? ", " : "", totals[action],
			       is_future ? "to " : "",
			       is_future ? bndl_action_name(action) : done[action]);
	}
	if (*line && unchanged)
		say(call, "%s, %zu unchanged.", line, unchanged);
	else if (*line)
		say(call, "%s.", line);
	else if (bndl_plan_has_changes(plan))
		say(call, "%s",
		    is_preview(call) ? "Only the records would change." :
				       "Only the records changed.");
	else if (unchanged)
		say(call, "%s%zu unchanged.", is_ok ? "Up to date: " : "", unchanged);
	else if (is_ok)
		advise(call, "%s", idle);
	if (totals[BNDL_ACTION_CONFLICT])
		say(call, "Nothing is written of a bundle that has a conflict.");
}

/* How much of a path names the place that it is counted under: ".claude/skills/", "agents/", or
 * all of a shared file's. */
static size_t place_length(const char *path)
{
	size_t start = strncmp(path, "~/.config/", strlen("~/.config/")) == 0 ?
			       strlen("~/.config/") :
			       strspn(path, "~/");
	size_t length = start + strcspn(path + start, "/");

	if ((*path == '.' || start) && path[length])
		length += 1 + strcspn(path + length + 1, "/");
	return length + (path[length] == '/');
}

/* Prints the steps from `start` on that share a place, the routine ones as counts. Returns the
 * index after them. */
static size_t print_place(const invocation *call, const bndl_plan *plan, size_t start)
{
	const char *path = bndl_step_path(bndl_plan_step(plan, start));
	size_t length = place_length(path);
	const bndl_step *last[ACTIONS] = { 0 };
	size_t counts[ACTIONS] = { 0 };
	size_t end = start;

	for (; end < bndl_plan_count(plan); end++) {
		const bndl_step *step = bndl_plan_step(plan, end);

		if (place_length(bndl_step_path(step)) != length ||
		    strncmp(bndl_step_path(step), path, length) != 0)
			break;
		if (is_routine(step)) {
			last[bndl_step_action(step)] = step;
			counts[bndl_step_action(step)]++;
		} else {
			print_step(call, step);
		}
	}
	for (bndl_action action = BNDL_ACTION_CREATE; (int)action < ACTIONS; action++) {
		if (counts[action] == 1)
			print_step(call, last[action]);
		else if (counts[action])
			say_labelled(call, tones[action], bndl_action_name(action), LABEL_WIDTH,
				     "%.*s  (%zu %s)", (int)length, path, counts[action],
				     bndl_step_entry(last[action]) ? "entries" : "files");
	}
	return end;
}

void print_steps(const invocation *call, const bndl_plan *plan)
{
	size_t routine = 0;

	for (size_t i = 0; i < bndl_plan_count(plan); i++)
		routine += is_routine(bndl_plan_step(plan, i));
	for (size_t i = 0; i < bndl_plan_count(plan);) {
		if (lists_each(call, routine))
			print_step(call, bndl_plan_step(plan, i++));
		else
			i = print_place(call, plan, i);
	}
}

void print_records(const invocation *call, const bndl_plan *plan, bool with_inside)
{
	for (size_t i = 0; i < bndl_plan_record_count(plan); i++) {
		const char *path = bndl_plan_record(plan, i);

		if (*path == '/')
			say_labelled(call, CAUTION, "record", LABEL_WIDTH,
				     "%s  (outside the project)", path);
		else if (with_inside)
			say_labelled(call, FAINT, "record", LABEL_WIDTH, "%s", path);
	}
}

void print_plan_or(const invocation *call, const bndl_plan *plan, const char *idle)
{
	size_t totals[ACTIONS] = { 0 };
	bool has_outputs = false;

	for (size_t i = 0; i < bndl_plan_count(plan); i++) {
		const bndl_step *step = bndl_plan_step(plan, i);

		if (!is_record(step)) {
			totals[bndl_step_action(step)]++;
			has_outputs = true;
		}
	}
	print_steps(call, plan);
	print_records(call, plan, !has_outputs);
	print_totals(call, plan, totals, idle);
}

static void print_plan(const invocation *call, const bndl_plan *plan)
{
	print_plan_or(call, plan, "Nothing to do.");
}

int run_plan(const invocation *call, bndl_status status, bndl_plan *plan)
{
	return run_plan_with(call, status, plan, print_plan);
}

int make_and_run_plan(const invocation *call, bndl_status (*make_plan)(bndl_plan **, bndl_context *,
								       const bndl_deploy_options *))
{
	bndl_deploy_options options = plan_options(call);
	bndl_plan *plan;
	bndl_status status = make_plan(&plan, call->context, &options);

	return run_plan(call, status, plan);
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

	int code = finish_plan(call, status, plan);

	bndl_plan_free(plan);
	return code;
}
