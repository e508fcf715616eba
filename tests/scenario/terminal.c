/* What a person sees: summaries, colour and escapes. */
#include "support/projects.h"

#include <string.h>

#define PROVIDERS " --provider codex,cursor,opencode"

static const char *on_terminal(const char *variables, const char *arguments)
{
	return sh("TERM=xterm %s on-terminal 'bundlectl %s' </dev/null", variables, arguments);
}

static size_t occurrences(const char *haystack, const char *needle)
{
	size_t count = 0;

	for (; (haystack = strstr(haystack, needle)); haystack++)
		count++;
	return count;
}

/* Rules that each give one warning. */
static void add_sloppy_rules(int count)
{
	add_bundle("sloppy", NULL);
	for (int i = 0; i < count; i++)
		add_to_bundle("sloppy", text("rules/r%02d.md", i),
			      "---\ndescription: a: b\n---\nText\n");
}

TEST(many_warnings_of_one_kind_are_counted)
{
	add_sloppy_rules(8);

	const char *err = ctl(0, "use").err;

	ck_assert_uint_eq(occurrences(err, "warning:"), 3);
	ck_assert_uint_eq(occurrences(err, "hint:"), 1);
	assert_contains(err, "and 5 more like this; --verbose shows them");
	ck_assert_uint_eq(occurrences(ctl(0, "use --verbose").err, "warning:"), 8);
	ck_assert_uint_eq(occurrences(ctl(0, "validate").err, "warning:"), 8);
	ck_assert_uint_eq(occurrences(ctl(0, "use --json").out, "\"warning\""), 8);
	ck_assert_str_eq(ctl(0, "use --quiet").err, "");
}

TEST(a_few_warnings_and_all_errors_are_printed)
{
	add_sloppy_rules(5);
	ck_assert_uint_eq(occurrences(ctl(0, "use --dry-run").err, "warning:"), 5);
	add_sloppy_rules(8);
	for (int i = 0; i < 8; i++)
		write_file(text(".claude/rules/r%02d.md", i), "Mine\n");

	outcome result = ctl(1, "use");

	ck_assert_uint_eq(occurrences(result.err, "error:"), 8);
	assert_contains(result.out, "Nothing is written of a bundle that has a conflict.");
}

TEST(a_large_change_is_summed_up_by_folder)
{
	add_sloppy_rules(30);

	const char *out = ctl(0, "use").out;

	assert_contains(out, "  create   .claude/rules/  (30 files)\n");
	assert_contains(out, "-quickref/SKILL.md\n31 created.\n");
	assert_contains(ctl(0, "remove sloppy --dry-run").out, ".claude/rules/r29.md");
	assert_contains(ctl(0, "remove sloppy --verbose").out, ".claude/rules/r29.md");
}

TEST(a_terminal_is_told_of_losses_in_brief)
{
	add_example_bundles();

	const char *first = on_terminal("NO_COLOR=1", "use" PROVIDERS);
	const char *again = on_terminal("NO_COLOR=1", "use" PROVIDERS);

	assert_contains(first, "warning: codex agents: the list of tools");
	assert_lacks(first, "argument-hint");
	assert_contains(first, "notes on what is lost in translation; bundlectl status");
	ck_assert_uint_eq(occurrences(again, "\n"), 1);
	assert_contains(on_terminal("", "use --verbose" PROVIDERS), "argument-hint");
	assert_contains(ctl(0, "status").err, "argument-hint");
}

TEST(colour_needs_a_terminal_and_consent)
{
	add_tidy("Short.\n");
	assert_contains(on_terminal("", "use --dry-run"), "\033[32mcreate\033[0m");
	assert_lacks(on_terminal("NO_COLOR=1", "use --dry-run"), "\033[32m");
	assert_lacks(on_terminal("TERM=dumb", "use --dry-run"), "\033");
	assert_lacks(sh("TERM=xterm bundlectl use --dry-run"), "\033");
}

TEST(text_from_files_cannot_drive_the_terminal)
{
	add_tidy("Short \033[2J.\n");
	assert_contains(on_terminal("", "show rule short"), "Short \\x1b[2J.");
	assert_contains(on_terminal("", "diff"), "+Short \\x1b[2J.");
}

TEST(a_setting_is_exact_for_a_script_and_escaped_for_a_terminal)
{
	write_file(".aiwg/aiwg.config", "{\"motto\": \"a\\tb\\n\\u001b[2J\\n\","
					"\"verses\": [\"a\\tb\", \"c\\nd\"]}");
	ck_assert_str_eq(ctl(0, "config get motto").out, "a\tb\n\033[2J\n\n");
	ck_assert_str_eq(ctl(0, "config get verses").out, "a\tb\nc\\x0ad\n");
	ck_assert_str_eq(on_terminal("", "config get motto"), "a\\x09b\\x0a\\x1b[2J\\x0a\r\n");
}

TEST(a_long_value_is_printed_whole)
{
	write_file(".aiwg/aiwg.config", text("{\"motto\": \"%09000d\"}", 7));
	ck_assert_str_eq(ctl(0, "config get motto").out, text("%09000d\n", 7));
}

TEST(a_source_outside_the_project_is_not_passed_over_in_silence)
{
	write_file("../kit/package.json", "{\"name\": \"kit\", \"version\": \"1.0.0\"}");
	write_file("../kit/commands/go.md", "Go.\n");
	ctl(0, "use ../kit \"$SRCDIR/examples/bundles/code-review\"");

	const char *err = ctl(0, "use").err;

	assert_contains(err, "note: kit was checked against its receipt only");
	assert_contains(err, "code-review is gone, or lies outside the project");
}
