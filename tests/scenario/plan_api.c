/* Plans as a host uses them. */
#include "support/projects.h"

#include <string.h>

static bndl_plan *plan_use(bndl_status expected)
{
	bndl_plan *plan;

	ck_assert_int_eq(bndl_plan_use(&plan, test_context(), NULL), expected);
	return plan;
}

static const bndl_step *find_step(const bndl_plan *plan, const char *path)
{
	for (size_t i = 0; i < bndl_plan_count(plan); i++)
		if (strcmp(bndl_step_path(bndl_plan_step(plan, i)), path) == 0)
			return bndl_plan_step(plan, i);
	return NULL;
}

static const char *bytes_of(const bndl_step *step, bndl_side side)
{
	char *bytes;
	size_t length;

	ck_assert_int_eq(bndl_step_bytes(&bytes, &length, step, side), BNDL_OK);

	const char *copy = bytes ? text("%.*s", (int)length, bytes) : NULL;

	bndl_string_free(bytes);
	return copy;
}

TEST(the_example_program_deploys)
{
	add_tidy("rule\n");
	assert_contains(sh("\"$BUILDDIR\"/examples/deploy ."), "create   " RULE " (tidy)\n");
	assert_file(RULE, "rule\n");
}

TEST(a_step_tells_all_about_itself)
{
	deploy_tidy("one\n");
	add_tidy("rule body");

	bndl_plan *plan = plan_use(BNDL_OK);
	const bndl_step *step = find_step(plan, RULE);

	ck_assert_int_eq(bndl_step_action(step), BNDL_ACTION_UPDATE);
	ck_assert_int_eq(bndl_step_reason(step), BNDL_REASON_CHANGED);
	ck_assert_str_eq(bndl_step_bundle(step), "tidy");
	ck_assert_uint_eq(bndl_step_provider_count(step), 1);
	ck_assert_str_eq(bndl_step_provider(step, 0), "claude");
	ck_assert_pstr_eq(bytes_of(step, BNDL_SIDE_BEFORE), "one\n");
	ck_assert_pstr_eq(bytes_of(step, BNDL_SIDE_AFTER), "rule body");
	ck_assert_str_eq(bndl_step_hash(step, BNDL_SIDE_AFTER),
			 sh("printf 'rule body' | sha256-of"));
	ck_assert_str_eq(bndl_plan_record(plan, 0), ".aiwg/receipts/tidy.json");
	ck_assert_int_eq(bndl_plan_decide(plan, step, BNDL_DECISION_KEEP), BNDL_MISUSE);
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_OK);
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_MISUSE);
	bndl_plan_free(plan);
}

TEST(each_conflict_takes_its_own_decision)
{
	add_tidy("rule\n");
	add_to_bundle("tidy", "rules/a.md", "a\n");
	add_to_bundle("tidy", "rules/b.md", "b\n");
	write_file(RULE, "mine\n");
	write_file(".claude/rules/a.md", "mine too\n");

	bndl_plan *plan = plan_use(BNDL_CONFLICT);

	ck_assert(!bndl_plan_has_changes(plan));
	ck_assert_int_eq(bndl_plan_decide(plan, find_step(plan, RULE), BNDL_DECISION_OVERWRITE),
			 BNDL_OK);
	ck_assert_int_eq(bndl_plan_revise(plan), BNDL_CONFLICT);
	ck_assert_int_eq(
		bndl_plan_decide(plan, find_step(plan, ".claude/rules/a.md"), BNDL_DECISION_KEEP),
		BNDL_OK);
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_OK);
	assert_file(bndl_step_backup(find_step(plan, RULE)), "mine\n");
	bndl_plan_free(plan);
	assert_file(RULE, "rule\n");
	assert_file(".claude/rules/b.md", "b\n");
	ctl(0, "remove tidy --force");
	ck_assert_str_eq(sh("cat .claude/rules/*"), "mine too\nmine\n");
}

TEST(a_plan_that_was_never_made_takes_no_decision)
{
	bndl_plan *plan;

	ck_assert_int_eq(bndl_plan_use(&plan, NULL, NULL), BNDL_MISUSE);
	ck_assert_int_eq(bndl_plan_decide(plan, bndl_plan_step(plan, 0), BNDL_DECISION_KEEP),
			 BNDL_MISUSE);
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_MISUSE);
	bndl_plan_free(plan);
}

static const char *const meanwhile[] = {
	"echo mine >" RULE,
	"rm " RULE,
	"echo three >.aiwg/extensions/tidy/rules/short.md",
	"echo >>.aiwg/extensions/tidy/manifest.json",
	"echo >>.aiwg/aiwg.config",
	"bundlectl use --provider cursor",
};

TEST_EACH(a_plan_whose_files_have_changed_is_refused, COUNT(meanwhile))
{
	deploy_tidy("one\n");
	add_tidy("two\n");

	bndl_plan *plan = plan_use(BNDL_OK);

	sh("%s", meanwhile[_i]);

	const char *before = snapshot(".", NULL);

	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_STALE);
	ck_assert(!bndl_plan_is_applied(plan));
	ck_assert_str_eq(snapshot(".", NULL), before);
	bndl_plan_free(plan);
}

TEST(losses_can_be_walked)
{
	const char *provider = "warp";
	const bndl_deploy_options options = { .size = sizeof(options),
					      .providers = &provider,
					      .provider_count = 1 };
	bndl_plan *plan;

	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "agents/a.md", "---\nname: a\ndescription: d\n---\nx\n");
	ck_assert_int_eq(bndl_plan_use(&plan, test_context(), &options), BNDL_OK);
	ck_assert_uint_eq(bndl_plan_loss_count(plan), 1);

	const bndl_loss *loss = bndl_plan_loss(plan, 0);

	ck_assert_str_eq(text("%s %s %s %s", bndl_loss_bundle(loss), bndl_loss_provider(loss),
			      bndl_kind_name(bndl_loss_kind(loss)), bndl_loss_artifact(loss)),
			 "tidy warp agent a");
	assert_contains(bndl_loss_message(loss), "not deployed");
	ck_assert(!bndl_loss_weakens(loss));
	bndl_plan_free(plan);
}

TEST(a_command_that_a_provider_will_not_run_is_a_loss)
{
	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "commands/c.md", "---\ndescription: d\n---\nStatus: !`git status`\n");
	assert_lacks(ctl(0, "use --provider claude,opencode").err, "is not run");
	assert_contains(ctl(0, "use --provider gemini").err, "!`command` is not run");
}

TEST(options_can_grow_and_unknown_ones_are_rejected)
{
	struct {
		bndl_deploy_options known;
		uint64_t later;
	} longer = { { .size = sizeof(longer) }, 0 };
	const size_t shorter = sizeof(shorter);
	bndl_plan *plan;

	ck_assert_int_eq(bndl_plan_use(&plan, test_context(), &longer.known), BNDL_OK);
	bndl_plan_free(plan);
	ck_assert_int_eq(bndl_plan_use(&plan, test_context(), (const void *)&shorter), BNDL_OK);
	bndl_plan_free(plan);
	longer.later = 1;
	ck_assert_int_eq(bndl_plan_use(&plan, test_context(), &longer.known), BNDL_MISUSE);
	bndl_plan_free(plan);
	longer.later = 0;
	longer.known.flags = 1 << 15;
	ck_assert_int_eq(bndl_plan_use(&plan, test_context(), &longer.known), BNDL_MISUSE);
	ck_assert_int_eq(bndl_report_status(bndl_plan_report(plan)), BNDL_MISUSE);
	bndl_plan_free(plan);
	ck_assert_int_eq(bndl_plan_apply(NULL), BNDL_MISUSE);
}
