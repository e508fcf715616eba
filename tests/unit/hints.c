/* Hints for hosts, whose users have no command line. */
#include "api/hints.h"
#include "support/projects.h"

#include <string.h>

static const char *const hints[][2] = {
	{ "move it away, or use --force, which saves a backup",
	  "move it away, or overwrite it, which saves a backup" },
	{ "mend it; or pass --never-heard-of; then go on", "mend it; then go on" },
	{ "pass --never-heard-of", NULL },
	{ "run: git clone --depth 1 a b", "run: git clone --depth 1 a b" },
	{ "remove the spaces before the first ---", "remove the spaces before the first ---" },
};

TEST_EACH(a_flag_is_put_into_words_or_its_clause_is_left_out, COUNT(hints))
{
	bndl__arena arena = { 0 };

	ck_assert_pstr_eq(bndl__hint_for_host(&arena, hints[_i][0]), hints[_i][1]);
	bndl__arena_free(&arena);
}

TEST(a_host_sees_no_flag_where_bundlectl_shows_one)
{
	bndl_plan *plan;
	char *json;

	add_tidy("rule\n");
	write_file(RULE, "mine\n");
	assert_contains(ctl(1, "use").err, "use --force");
	assert_contains(ctl(1, "use --json").out, "use --force");
	ck_assert_int_eq(bndl_plan_use(&plan, test_context(), NULL), BNDL_CONFLICT);
	ck_assert_int_eq(bndl_report_json(&json, bndl_plan_report(plan)), BNDL_OK);
	assert_contains(json, "or overwrite it");
	assert_lacks(json, " --");
	bndl_string_free(json);
	bndl_plan_free(plan);
}
