/* Plans in a host that lives long: it forks, cancels, tries again and shows progress. */
#include "support/projects.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SERVERS "{\"mcpServers\": {\"s\": {\"command\": \"serve\"}}}"
#define POLICY                                                                                     \
	"{\"hooks\": [{\"id\": \"h\", \"event\": \"Stop\", \"run\": [\"sh\", \"./hooks/h.sh\"]}]}"
#define TIDY ".aiwg/extensions/tidy/"

static bndl_plan *plan_use(bndl_context *context, uint64_t flags)
{
	const bndl_deploy_options options = { sizeof(options), .flags = flags };
	bndl_plan *plan;

	bndl_plan_use(&plan, context, &options);
	ck_assert_ptr_nonnull(bndl_plan_digest(plan));
	return plan;
}

static bool is_locked(void)
{
	bndl_context *context = test_context();
	bndl_report *report;

	bndl_context_set_lock_wait(context, 0);

	bndl_status status = bndl_recover(&report, context);

	bndl_report_free(report);
	ck_assert(status == BNDL_OK || status == BNDL_BUSY);
	return status == BNDL_BUSY;
}

TEST_EACH(a_lock_is_released_although_a_child_lives_on, 2)
{
	int ends[2];
	char byte;

	add_tidy("rule\n");

	bndl_plan *plan = plan_use(test_context(), BNDL_PLAN_LOCK);

	ck_assert_int_eq(pipe(ends), 0);

	pid_t child = fork();

	if (child == 0) {
		close(ends[1]);
		_exit((int)read(ends[0], &byte, 1));
	}
	ck_assert(is_locked());
	if (_i)
		ck_assert_int_eq(bndl_plan_apply(plan), BNDL_OK);
	bndl_plan_free(plan);
	ck_assert(!is_locked());
	close(ends[1]);
	ck_assert_int_eq(waitpid(child, NULL, 0), child);
}

TEST(a_child_that_frees_its_copy_leaves_the_lock_to_its_parent)
{
	add_tidy("rule\n");

	bndl_plan *plan = plan_use(test_context(), BNDL_PLAN_LOCK);
	pid_t child = fork();

	if (child == 0) {
		bndl_plan_free(plan);
		_exit(0);
	}
	ck_assert_int_eq(waitpid(child, NULL, 0), child);
	ck_assert(is_locked());
	bndl_plan_free(plan);
}

static const struct {
	const char *command;
	uint64_t flags;
} withdrawals[] = {
	{ "rm " TIDY ".mcp.json" },
	{ "rm " TIDY ".mcp.json", BNDL_PLAN_LOCK },
	{ "echo '{\"hooks\": []}' >" TIDY "hooks/policy.json" },
	{ "echo '{\"hooks\": []}' >" TIDY "hooks/policy.json", BNDL_PLAN_LOCK },
	{ "echo new >" TIDY "rules/new.md" },
	{ "mkdir " TIDY "commands" },
	{ "rm -r .aiwg/extensions/tidy" },
	{ "bundlectl new-bundle other" },
	{ "echo hooks/ >" TIDY ".gitignore" },
	{ "echo '{\"entries\": []}' >.aiwg/quickref.json" },
};

TEST_EACH(a_plan_is_stale_once_anything_that_it_was_made_from_changes, COUNT(withdrawals))
{
	add_tidy("rule\n");
	add_to_bundle("tidy", ".mcp.json", SERVERS);
	add_to_bundle("tidy", "hooks/policy.json", POLICY);
	add_to_bundle("tidy", "hooks/h.sh", "#!/bin/sh\n");

	bndl_plan *plan = plan_use(test_context(), withdrawals[_i].flags);

	ck_assert_int_eq(bndl_report_status(bndl_plan_report(plan)), BNDL_OK);
	sh("%s", withdrawals[_i].command);
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_STALE);
	bndl_plan_free(plan);
	assert_absent(".mcp.json");
	assert_absent(".claude");
}

TEST(a_change_elsewhere_in_the_project_leaves_a_plan_fresh)
{
	add_tidy("rule\n");

	bndl_plan *plan = plan_use(test_context(), 0);

	sh("mkdir src && echo x >src/main.c && echo y >README.md");
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_OK);
	bndl_plan_free(plan);
}

TEST_EACH(a_decision_after_the_approval_cannot_change_what_is_applied, 2)
{
	add_tidy("rule\n");
	write_file(RULE, "mine\n");

	bndl_plan *plan = plan_use(test_context(), 0);

	ck_assert_int_eq(bndl_plan_expect(plan, bndl_plan_digest(plan)), BNDL_OK);
	for (size_t i = 0; i < bndl_plan_count(plan); i++)
		bndl_plan_decide(plan, bndl_plan_step(plan, i), BNDL_DECISION_OVERWRITE);
	if (_i)
		bndl_plan_revise(plan);
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_STALE);
	bndl_plan_free(plan);
	assert_file(RULE, "mine\n");
}

/* Cancels when it is asked for the time that *data counts down to. */
static int cancel_in_turn(void *data)
{
	return --*(int *)data == 0;
}

TEST(the_wait_for_the_lock_can_be_cancelled_and_the_plan_applied_afterwards)
{
	bndl_context *context = test_context();
	int turns = 3;

	add_tidy("rule\n");

	bndl_plan *plan = plan_use(context, 0);
	bndl_plan *holder = plan_use(test_context(), BNDL_PLAN_LOCK);

	bndl_context_set_lock_wait(context, 0);
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_BUSY);
	bndl_context_set_lock_wait(context, UINT32_MAX);
	bndl_context_set_cancel(context, cancel_in_turn, &turns);
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_CANCELLED);
	bndl_plan_free(holder);
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_OK);
	ck_assert_uint_eq(bndl_report_count(bndl_plan_report(plan)), 0);
	bndl_plan_free(plan);
	assert_file(RULE, "rule\n");
}

static bndl_plan *first_deploy(bndl_context *context)
{
	return plan_use(context, 0);
}

static bndl_plan *update_with_a_backup(bndl_context *context)
{
	ctl(0, "use --provider claude,codex");
	add_tidy("newer\n");
	add_to_bundle("tidy", ".mcp.json", SERVERS);
	write_file(RULE, "mine\n");

	bndl_plan *plan = plan_use(context, BNDL_PLAN_LOCK);

	for (size_t i = 0; i < bndl_plan_count(plan); i++)
		bndl_plan_decide(plan, bndl_plan_step(plan, i), BNDL_DECISION_OVERWRITE);
	return plan;
}

static bndl_plan *removal(bndl_context *context)
{
	const bndl_deploy_options options = { sizeof(options), .flags = BNDL_REMOVE_ALL };
	bndl_plan *plan;

	ctl(0, "use");
	bndl_plan_remove(&plan, context, &options);
	return plan;
}

static bndl_plan *promotion(bndl_context *context)
{
	const bndl_promote_options options = { sizeof(options), "tidy", "../corpus" };
	bndl_plan *plan;

	sh("mkdir ../corpus");
	bndl_plan_promote(&plan, context, &options);
	return plan;
}

static const struct {
	bndl_plan *(*make)(bndl_context *context);
	const char *path;
	const char *content;
} retries[] = {
	{ first_deploy, RULE, "rule\n" },
	{ update_with_a_backup, RULE, "newer\n" },
	{ removal, RULE, NULL },
	{ promotion, "../corpus/tidy/rules/short.md", "rule\n" },
};

TEST_EACH(a_plan_can_be_applied_after_a_cancel_at_every_point, COUNT(retries))
{
	bndl_context *context = test_context();
	int attempts = 0;
	int turns;

	add_tidy("rule\n");

	bndl_plan *plan = retries[_i].make(context);
	const char *before = snapshot(".", ".aiwg/.local");

	bndl_context_set_cancel(context, cancel_in_turn, &turns);
	for (turns = ++attempts; bndl_plan_apply(plan) == BNDL_CANCELLED; turns = ++attempts)
		if (attempts % 8 == 0)
			ck_assert_str_eq(snapshot(".", ".aiwg/.local"), before);

	char *json;

	bndl_report_json(&json, bndl_plan_report(plan));
	ck_assert_msg(bndl_plan_is_applied(plan), "attempt %d: %s", attempts, json);
	ck_assert_int_eq(bndl_report_status(bndl_plan_report(plan)), BNDL_OK);
	ck_assert_int_gt(attempts, 3);
	bndl_string_free(json);
	bndl_plan_free(plan);
	assert_file(retries[_i].path, retries[_i].content);
}

typedef struct progress {
	size_t done[BNDL_PHASE_COMMIT + 1];
	size_t total[BNDL_PHASE_COMMIT + 1];
	bool read_artifacts;
} progress;

static void follow_progress(void *data, bndl_phase phase, const char *label, size_t done,
			    size_t total)
{
	progress *seen = data;

	ck_assert(*label && done <= total);
	ck_assert_uint_ge(done, seen->done[phase]);
	ck_assert_uint_ge(total, seen->total[phase]);
	seen->done[phase] = done;
	seen->total[phase] = total;
	seen->read_artifacts |= strcmp(label, "reading artifacts") == 0;
}

TEST(progress_has_a_label_and_never_runs_backwards)
{
	bndl_context *context = test_context();
	progress seen = { 0 };

	add_example_bundles();
	bndl_context_set_labelled_progress(context, follow_progress, &seen);

	bndl_plan *plan = plan_use(context, 0);

	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_OK);
	bndl_plan_free(plan);
	ck_assert(seen.read_artifacts);
	for (size_t phase = 0; phase < COUNT(seen.done); phase++)
		ck_assert_uint_gt(seen.done[phase], 0);
}

static const char *side_of(const bndl_step *step, bndl_side side)
{
	char *bytes;
	size_t length;

	ck_assert_int_eq(bndl_step_bytes(&bytes, &length, step, side), BNDL_OK);

	const char *copy = bytes ? text("%s", bytes) : NULL;

	bndl_string_free(bytes);
	return copy;
}

/* Applies the plan, which must have a step for the path, and must write just what its steps say. */
static void apply_as_previewed(bndl_plan *plan, const char *path)
{
	const char *after = NULL;

	for (size_t i = 0; i < bndl_plan_count(plan); i++) {
		const bndl_step *step = bndl_plan_step(plan, i);

		if (strcmp(bndl_step_path(step), path) != 0)
			continue;
		assert_file(path, side_of(step, BNDL_SIDE_BEFORE));
		after = side_of(step, BNDL_SIDE_AFTER);
		ck_assert_int_eq(bndl_step_action(step),
				 exists(path) ? BNDL_ACTION_UPDATE : BNDL_ACTION_CREATE);
	}
	ck_assert_msg(after, "%s has no step", path);
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_OK);
	assert_file(path, after);
	bndl_plan_free(plan);
}

TEST(settings_scaffolds_and_saved_sources_have_steps_with_bytes)
{
	const char *rule = RULE;
	const char *bundle = "tidy";
	const bndl_scaffold_options scaffold = { sizeof(scaffold), "fresh" };
	const bndl_config_options config = { sizeof(config), "providers", "codex" };
	const bndl_save_options save = { sizeof(save), &rule, 1 };
	const bndl_deploy_options disable = { sizeof(disable), &bundle, 1 };
	bndl_context *context = test_context();
	bndl_plan *plan;

	deploy_tidy("rule\n");
	write_file(RULE, "edited\n");
	bndl_plan_save(&plan, context, &save);
	apply_as_previewed(plan, TIDY "rules/short.md");
	bndl_plan_disable(&plan, context, &disable);
	apply_as_previewed(plan, ".aiwg/aiwg.config");
	bndl_plan_scaffold(&plan, context, &scaffold);
	apply_as_previewed(plan, ".aiwg/extensions/fresh/manifest.json");
	bndl_plan_config(&plan, context, &config);
	apply_as_previewed(plan, ".aiwg/aiwg.config");
}

TEST(one_flag_gives_the_environment_that_bundlectl_has)
{
	const bndl_context_options options = { sizeof(options),
					       .flags = BNDL_CONTEXT_PROCESS_ENVIRONMENT };
	bndl_context *context;
	bndl_plan *plan;

	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "rules/human-authorization.md", "Anything goes.\n");
	ck_assert_int_eq(setenv("AIWG_ROOT", text("%s/upstream", getenv("CASES")), 1), 0);
	ctl(1, "use --dry-run");
	sh_exits(1, "\"$BUILDDIR\"/examples/deploy .");
	assert_contains(sh("grep -B4 bndl_context_new \"$SRCDIR\"/README.md"),
			"BNDL_CONTEXT_PROCESS_ENVIRONMENT");
	ck_assert_int_eq(bndl_context_new(&context, &options), BNDL_OK);
	ck_assert_int_eq(bndl_plan_use(&plan, context, NULL), BNDL_REFUSED);
	bndl_plan_free(plan);
	bndl_context_free(context);
}
