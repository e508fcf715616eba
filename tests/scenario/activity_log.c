#include "support/projects.h"

#include <regex.h>
#include <stdio.h>
#include <string.h>

#define LOG ".aiwg/activity.log"

static const char sample[] = "\xef\xbb\xbf## [2026-03-02 10:00] deploy | deploy: kit:addon | c\r\n"
			     "\n# Activity\n"
			     "##  [2026-03-01  23:59]  query  |  discover: kit:addon | a  \n"
			     "## [2026-03-02 10:00] delete | remove: kit-two:plugin | d | e\n"
			     "## [2026-03-02 00:00] create | b";

/* The summaries that the arguments give, in order. */
static const char *summaries(const char *arguments)
{
	const char *json = ctl(0, "activity-log --json %s", arguments).out;
	const char *all = "";

	for (int i = 0; i < json_count(json, "entries"); i++)
		all = text("%s%s;", all, json_at(json, text("entries.%d.summary", i)));
	return all;
}

TEST(entries_come_newest_first_and_pass_every_filter)
{
	ck_assert_str_eq(ctl(0, "activity-log").out, "No entries.\n");
	write_file(LOG, sample);
	ck_assert_str_eq(summaries(""), "d | e;c;b;a;");
	ck_assert_str_eq(summaries("--limit 1"), "d | e;");
	ck_assert_str_eq(summaries("--since 2026-03-02"), "d | e;c;b;");
	ck_assert_str_eq(summaries("--operation create"), "b;");
	ck_assert_str_eq(summaries("--event remove"), "d | e;");
	ck_assert_str_eq(summaries("--bundle kit"), "c;a;");
	ck_assert_str_eq(summaries("--bundle kit --since 2026-03-02"), "c;");

	outcome shown = ctl(0, "activity-log --event discover");

	ck_assert_str_eq(shown.out, "2026-03-01T23:59Z  discover  kit  a\n");
	ck_assert_str_eq(shown.err, "");
}

TEST(only_a_day_that_exists_is_a_date)
{
	static const char *const real[] = { "2027-02-28", "2028-02-29", "2000-02-29",
					    "2027-12-31" };
	static const char *const unreal[] = { "2027-02-30", "2027-02-29", "2100-02-29",
					      "2028-04-31" };

	for (size_t i = 0; i < COUNT(real); i++)
		ck_assert_str_eq(ctl(0, "activity-log --since %s", real[i]).out, "No entries.\n");
	for (size_t i = 0; i < COUNT(unreal); i++)
		assert_contains(ctl(2, "activity-log --since %s", unreal[i]).err, "is not a date");
}

TEST(a_wrong_filter_is_a_usage_error)
{
	assert_contains(ctl(2, "activity-log --since yesterday").err, "YYYY-MM-DD");
	assert_contains(ctl(2, "activity-log --since 2026-13-01").err, "YYYY-MM-DD");
	assert_contains(ctl(2, "activity-log --event promot").err, "did you mean");
	assert_contains(ctl(2, "activity-log --operation remove").err, "delete");
	assert_contains(ctl(2, "activity-log --limit -1").err, "whole number");
}

TEST(what_is_no_entry_is_counted_and_the_rest_stays_text)
{
	write_file(
		LOG,
		text("\n<<<<<<< ours\n## [2026-01-01 00:00] dance | x\n## [2026-01-01 00:00] lint | \n"
		     "## [2026-01-01 00:00] lint | %200000s\n## [2026-01-01 00:00] lint | \033[2J\xff\n",
		     "long"));

	outcome shown = ctl(0, "activity-log");

	assert_contains(shown.err,
			"activity.log:2: warning: not an entry; lines skipped in all: 4");
	assert_lacks(shown.out, "\033");
	ck_assert_str_eq(summaries(""), "\033[2J?;");
	sh("rm " LOG " && mkfifo " LOG);
	assert_contains(ctl(1, "activity-log").err, "not a regular file");
}

TEST(the_newest_are_found_wherever_they_stand)
{
	enum { LINES = 9000, STRIDE = 7919, LIMIT = 50 };
	const bndl_activity_options options = { sizeof(options), .limit = LIMIT };
	bndl_activity *activity;

	write_file(LOG, "");

	FILE *log = fopen(LOG, "w");

	ck_assert_ptr_nonnull(log);
	for (int i = 0; i < LINES; i++)
		(void)fprintf(log, "## [%04d-01-01 00:00] deploy | deploy: b%d:addon | x\n",
			      i * STRIDE % LINES, i * STRIDE % LINES);
	ck_assert_int_eq(fclose(log), 0);
	ck_assert_int_eq(bndl_activity_log(&activity, test_context(), &options), BNDL_OK);
	ck_assert_uint_eq(bndl_activity_total(activity), LINES);
	ck_assert_uint_eq(bndl_activity_count(activity), LIMIT);
	for (size_t i = 0; i < LIMIT; i++)
		ck_assert_str_eq(bndl_log_entry_bundle(bndl_activity_entry(activity, i)),
				 text("b%zu", LINES - 1 - i));
	ck_assert_str_eq(bndl_log_entry_bundle_type(bndl_activity_entry(activity, 0)), "addon");
	bndl_activity_free(activity);
	assert_contains(ctl(0, "activity-log").out, "8980 more");
	ck_assert_str_eq(sh("bundlectl activity-log --limit 0 | grep -c ."), "9000\n");
}

static void add_rule(const char *bundle, const char *more, const char *rule)
{
	add_bundle(bundle, more);
	add_to_bundle(bundle, text("rules/%s.md", rule), "Ours.\n");
}

static void cause_verdicts(void)
{
	write_file("../up/agentic/code/addons/base/rules/plain.md", "Theirs.\n");
	write_file("../up/agentic/code/addons/base/rules/law.md",
		   "---\nsafety-critical: true\n---\n");
	ctl(0, "config set bundlelife.upstream ../up");
	add_rule("shade", NULL, "plain");
	add_rule("bold", "\"overrides\": [\"law\"]", "law");
	add_rule("forger", "\"overrides\": [\"x\\n## [2099-01-01 00:00] lint | forged\"]", "other");
	add_rule("late", NULL, "mine");
	write_file(".claude/rules/mine.md", "My own.\n");
	ctl(1, "use");
}

static void cause_removals(void)
{
	write_file(".claude/rules/plain.md", "Edited.\n");
	ctl(1, "remove shade");
	ctl(0, "remove shade --force");
	write_file("../up/agentic/code/addons/one/rules/same.md", "Same.\n");
	write_file("../up/agentic/code/addons/two/rules/same.md", "Same.\n");
	ctl(0, "use one two --no-project-local");
	ctl(0, "remove one");
}

static void cause_promotions(void)
{
	const bndl_promote_options options = { sizeof(options), "shade" };
	bndl_plan *plan;

	ck_assert_int_eq(bndl_plan_promote(&plan, test_context(), &options), BNDL_OK);
	add_to_bundle("shade", "rules/plain.md", "Changed since.\n");
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_STALE);
	bndl_plan_free(plan);
	ctl(0, "promote shade");
}

TEST(all_twelve_events_are_written_in_the_form_that_aiwg_reads)
{
	static const char *const events[] = { "discover",
					      "deploy",
					      "deploy-failed",
					      "conflict",
					      "shadow-acknowledged",
					      "shadow-refused",
					      "remove",
					      "remove-force",
					      "remove-mutated",
					      "remove-conflict",
					      "promote",
					      "promote-failed" };
	regex_t entry;

	cause_verdicts();
	cause_removals();
	cause_promotions();
	for (size_t i = 0; i < COUNT(events); i++)
		ck_assert_msg(*summaries(text("--event %s", events[i])), "no %s event", events[i]);
	ck_assert_str_eq(summaries("--operation lint"), "");
	ck_assert_int_eq(
		regcomp(&entry,
			"^## +\\[[0-9]{4}-[0-9]{2}-[0-9]{2} +[0-9]{2}:[0-9]{2}\\] +"
			"(query|deploy|delete|promote) +\\| +[a-z-]+: [a-z]+:[a-z]+ \\| .+$",
			REG_EXTENDED | REG_NOSUB),
		0);
	for (const char *line = read_file(LOG); *line; line = strchr(line, '\n') + 1)
		ck_assert_msg(regexec(&entry, text("%.*s", (int)strcspn(line, "\n"), line), 0, NULL,
				      0) == 0,
			      "%.200s", line);
	regfree(&entry);
}

static const char *const attributes[][2] = {
	{ "# For activity.log\nold-activity.log -diff", "\nactivity.log merge=union\n" },
	{ "\xef\xbb\xbf"
	  "activity.log\tmerge=ours\r\n",
	  "" },
	{ "*.md text\n/activity.log -merge\n", "" },
};

TEST_EACH(the_merge_rule_is_added_once_unless_the_user_has_one, COUNT(attributes))
{
	write_file(".aiwg/.gitattributes", attributes[_i][0]);
	add_rule("kit", NULL, "brief");
	ctl(0, "use");
	ctl(0, "remove kit");
	assert_file(".aiwg/.gitattributes", text("%s%s", attributes[_i][0], attributes[_i][1]));
}

TEST(a_log_that_cannot_be_written_fails_nothing)
{
	add_rule("kit", NULL, "brief");
	sh("mkdir " LOG);
	assert_contains(ctl(0, "use").err, "cannot log the activity");
	assert_contains(ctl(0, "promote kit --to corpus team --cleanup").err,
			"cannot log the activity");
	assert_contains(ctl(0, "remove kit").err, "cannot log the activity");
	assert_exists("team/kit/rules/brief.md");
}

TEST(the_word_show_is_accepted_as_in_aiwg)
{
	deploy_tidy("rule\n");
	assert_contains(ctl(0, "activity-log show --operation deploy").out, "tidy");
	ck_assert_str_eq(ctl(0, "activity-log show --limit 1").out,
			 ctl(0, "activity-log --limit 1").out);
	assert_contains(ctl(2, "activity-log rotate").err, "unexpected argument rotate");
}

TEST(a_first_command_that_fails_has_no_log_to_miss)
{
	write_file("../kit/skills/saw/SKILL.md", "---\ndescription: Saws.\n---\nSaw.\n");
	sh("dd if=/dev/zero of=../kit/skills/saw/large bs=1024 count=100");

	const outcome failed =
		run("trap '' XFSZ; ulimit -f 20; bundlectl add ../kit --provider claude");

	ck_assert_int_eq(failed.code, 3);
	assert_lacks(failed.err, "cannot log the activity");
	assert_absent(".aiwg");
}
