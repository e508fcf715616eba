#include "support/harness.h"

TEST(version_and_help_succeed)
{
	ck_assert_str_eq(ctl(0, "--version").out, "bundlectl " BNDL_VERSION "\n");
	assert_contains(ctl(0, "--help").out, "Examples:");
}

TEST(mistakes_exit_with_2_and_suggest)
{
	assert_contains(ctl(2, "%s", "").err, "Usage:");
	assert_contains(ctl(2, "--jsno").err, "did you mean --json?");
	assert_contains(ctl(2, "--upstream").err, "needs a value");
	assert_contains(ctl(2, "\"$(printf 'x\\033[2J')\"").err, "unknown command x\\x1b[2J");
}

TEST(a_usage_error_is_json_too)
{
	const char *json = ctl(2, "frobnicate --json").out;

	ck_assert_str_eq(json_at(json, "ok"), "false");
	ck_assert_str_eq(json_at(json, "diagnostics.0.code"), "usage");
}
