#include "support/projects.h"

#define SOURCE ".aiwg/extensions/tidy/rules/short.md"
#define NO_QUICKREF "bundlectl disable quickref >/dev/null"

TEST(each_bundle_has_its_state_whatever_its_origin)
{
	deploy_tidy("rule\n");
	ctl(0, "use ferry --no-project-local" WITH_UPSTREAM);
	add_bundle("broken", "\"colour\": 1");
	add_bundle("later", NULL);

	const char *before = snapshot(".", NULL);
	const outcome result = ctl(0, "status");

	assert_contains(result.out, "Bundles\n"
				    "  invalid     broken  (project-local)\n"
				    "  unavailable ferry-kit  (upstream)\n"
				    "  undeployed  later  (project-local)\n"
				    "  current     tidy  (project-local)\n");
	assert_contains(result.err, "colour");
	assert_contains(ctl(0, "status" WITH_UPSTREAM).out, "current     ferry-kit");
	ck_assert_str_eq(json_at(ctl(0, "status --json").out, "bundles.3.providers"),
			 "[\"claude\"]");
	ck_assert_str_eq(snapshot(".", NULL), before);
}

TEST(outputs_that_are_not_current_are_listed_with_their_sources)
{
	add_tidy("rule\n");
	add_to_bundle("tidy", "rules/gone.md", "gone\n");
	add_to_bundle("tidy", "rules/old.md", "old\n");
	add_to_bundle("tidy", "rules/same.md", "same\n");
	ctl(0, "use");
	write_file(RULE, "mine\n");
	add_to_bundle("tidy", "rules/old.md", "new\n");
	write_file(".cursor/rules/own.mdc", "own\n");
	sh("rm .claude/rules/gone.md");

	const char *out = ctl(0, "status").out;

	assert_contains(out, "edited      tidy");
	assert_contains(out, "edited      " RULE "  from " SOURCE "\n  hint: bundlectl save");
	assert_contains(out, "outdated    .claude/rules/old.md  from ");
	assert_contains(out, "missing     .claude/rules/gone.md  from ");
	assert_contains(out, "unowned     .cursor/rules/own.mdc\n");
	assert_lacks(out, "same.md");
	add_tidy("changed\n");
	assert_contains(ctl(0, "status").out, "conflict    " RULE);
}

TEST(with_a_path_it_says_where_the_file_came_from)
{
	add_tidy("rule\n");
	add_to_bundle("tidy", "rules/tall.md", "tall\n");
	ctl(0, "use --provider claude,codex");
	write_file("README.md", "Hello.\n");
	ck_assert_str_eq(sh("cd .claude && bundlectl status rules/short.md"),
			 "  current     " RULE "  from " SOURCE "  (bundle tidy)\n");
	assert_contains(ctl(0, "status AGENTS.md").out,
			"AGENTS.md: tidy  from " SOURCE ", .aiwg/extensions/tidy/rules/tall.md");
	ck_assert_int_eq(json_count(ctl(0, "status --json " SOURCE).out, "outputs"), 2);
	ck_assert_str_eq(json_at(ctl(0, "status --json " RULE).out, "outputs.0.artifact"),
			 "rule/short");
	ck_assert_str_eq(ctl(0, "status README.md").out, "  unowned     README.md\n");
	assert_contains(ctl(1, "status nowhere.md").err, "there is no such file");
}

TEST(the_text_that_a_provider_loads_at_every_start_is_added_up)
{
	add_tidy("123456789\n");
	add_to_bundle("tidy", "rules/scoped.md", "---\npaths: src/**\n---\nNot at the start.\n");
	add_to_bundle("tidy", "skills/saw/SKILL.md",
		      "---\nname: saw\ndescription: Cut\n---\nLong.\n");
	write_file("CLAUDE.md", "1234\n");
	write_file(".claude/rules/own.md", "12\n");
	sh(NO_QUICKREF);
	ctl(0, "use --provider claude,copilot");

	const char *json = ctl(0, "status --json").out;

	ck_assert_str_eq(json_at(json, "startup"),
			 requoted("{'claude':{'bytes':24,'repeated':0},"
				  "'copilot':{'bytes':34,'repeated':10}}"));
	assert_contains(ctl(0, "status").out, "copilot     34 bytes, of which 10 are duplicates");
}

TEST(the_calls_give_the_same_and_take_null)
{
	const char *path = RULE;
	const bndl_inspect_options options = { sizeof(options), &path, 1 };
	bndl_overview *overview;

	deploy_tidy("rule\n");
	ck_assert_int_eq(bndl_inspect(&overview, test_context(), &options), BNDL_OK);
	ck_assert_uint_eq(bndl_overview_output_count(overview), 1);
	ck_assert_str_eq(bndl_output_artifact(bndl_overview_output(overview, 0)), "rule/short");
	ck_assert_uint_eq(bndl_overview_loss_count(overview), 0);
	ck_assert_ptr_null(bndl_overview_loss(overview, 0));
	ck_assert_ptr_null(bndl_output_path(bndl_overview_output(overview, 1)));
	bndl_overview_free(overview);
	ck_assert_uint_eq(bndl_overview_startup_bytes(NULL, 0, NULL), 0);
	ck_assert_int_eq(bndl_inspect(&overview, NULL, NULL), BNDL_MISUSE);
	bndl_overview_free(overview);
}
