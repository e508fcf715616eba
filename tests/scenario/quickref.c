#include "support/projects.h"

#include <unistd.h>

#define SKILL "skills/aiwg-project-harbour-quickref/SKILL.md"
#define PAGE ".claude/" SKILL
#define SHARED_PAGE ".agents/" SKILL
#define CONFIG ".aiwg/quickref.config.json"

/* Two bundles, in a project folder named harbour. */
static void add_project(void)
{
	sh("mkdir ../harbour");
	ck_assert_int_eq(chdir("../harbour"), 0);
	add_bundle("knots", "\"name\": \"Knot Work\", \"keywords\": [\" KNOTS\", \"rope\", \"x\"]");
	add_to_bundle("knots", "skills/bowline/SKILL.md", "---\ndescription: A loop\n---\nTie.\n");
	add_bundle("tides", NULL);
	add_to_bundle("tides", "rules/ebb.md", "Wait for the ebb.\n");
}

static void configure(const char *members)
{
	write_file(CONFIG, requoted(text("{'version': '1', %s}", members)));
}

TEST(it_lists_the_deployed_bundles_and_goes_with_the_last)
{
	add_project();

	const char *before = snapshot(".", ".aiwg");

	ctl(0, "use knots");
	assert_contains(read_file(PAGE), "# Harbour Quick Reference\n");
	assert_contains(read_file(PAGE), "## Knot Work\n\nA test bundle\n\n"
					 "- `bundlectl show skill bowline`\n"
					 "- `bundlectl search knots`\n"
					 "- `bundlectl search 'Knot Work'`\n"
					 "- `bundlectl search rope`\n\n");
	assert_lacks(read_file(PAGE), "tides");
	assert_lacks(read_file(".aiwg/aiwg.config"), "quickref");
	ctl(0, "use tides");
	ctl(0, "use --check");
	ctl(0, "remove knots");
	assert_lacks(read_file(PAGE), "knots");
	assert_contains(read_file(PAGE), "show rule ebb");
	ctl(0, "remove tides");
	ck_assert_str_eq(snapshot(".", ".aiwg"), before);
	assert_absent(".aiwg/receipts");
	assert_lacks(read_file(".aiwg/activity.log"), "quickref");
}

TEST(one_at_a_time_gives_what_all_at_once_gives)
{
	add_project();
	sh("mkdir ../other && cp -R . ../other/harbour");
	ctl(0, "use tides && bundlectl use knots && bundlectl -C ../other/harbour use");
	sh("for part in .claude .aiwg/receipts; do diff -r $part ../other/harbour/$part || exit; done");
}

TEST_EACH(a_clone_under_another_name_is_up_to_date, 2)
{
	add_project();
	if (_i)
		sh("mkdir ../%s && cp -R .aiwg ../L*",
		   "Long_Name.of-a-folder-which-is-far-too-long-for-a-skill");
	sh("cd ../%s && bundlectl use && cp -R . ../clone && rm -r ../clone/.aiwg/.local",
	   _i ? "L*" : "harbour");
	ctl(0, "-C ../clone use --check");
	sh("rm -r ../clone/.aiwg/extensions/knots");
	ck_assert_str_eq(json_at(ctl(1, "-C ../clone use --check --json").out, "hasChanges"),
			 "false");
}

TEST(a_bundle_that_is_not_deployed_anew_counts_as_recorded)
{
	add_project();
	ctl(0, "use");

	const char *page = read_file(PAGE);

	add_bundle("knots", "\"name\": \"Renamed\"");
	add_to_bundle("knots", "rules/new.md", "New.\n");
	ctl(0, "use tides");
	assert_file(PAGE, page);
	write_file(".claude/rules/new.md", "Mine.\n");
	ctl(1, "use");
	assert_file(PAGE, page);
	add_to_bundle("knots", "manifest.json", "{");
	ctl(1, "use");
	assert_file(PAGE, page);
}

TEST(a_blocked_or_personal_bundle_is_not_listed)
{
	add_project();
	write_file(".claude/rules/ebb.md", "Mine.\n");
	sh("mkdir -p ../mine/extensions && mv .aiwg/extensions/knots ../mine/extensions");
	sh_exits(1, "AIWG_PROJECT_LOCAL_PATHS=$PWD/../mine bundlectl use");
	assert_exists(".claude/skills/bowline/SKILL.md");
	assert_absent(PAGE);
}

TEST(new_content_and_versions_leave_it_alone)
{
	add_project();
	ctl(0, "use");

	const char *receipt = read_file(".aiwg/receipts/@quickref.json");

	add_bundle("tides", "\"version\": \"2.0.0\"");
	add_to_bundle("knots", "skills/bowline/SKILL.md", "---\ndescription: Other\n---\nNew.\n");
	assert_lacks(ctl(0, "use").out, "quickref");
	assert_file(".aiwg/receipts/@quickref.json", receipt);
}

static void deploy_and_commit(void)
{
	ctl(0, "use");
	commit_all();
}

/* Changed content merges cleanly. New artifacts on both sides meet in the quickref's hash. */
TEST_EACH(branches_that_change_different_bundles_merge, 2)
{
	add_project();
	deploy_and_commit();
	sh("git branch side");
	add_to_bundle("knots", _i ? "rules/a.md" : "skills/bowline/SKILL.md", "New.\n");
	deploy_and_commit();
	sh("git checkout -q side");
	add_to_bundle("tides", _i ? "rules/b.md" : "rules/ebb.md", "New.\n");
	deploy_and_commit();
	sh_exits(_i, "git merge -q main");
	if (_i)
		sh("git checkout --theirs .aiwg/receipts/@quickref.json && bundlectl use");
	ctl(0, "use --check");
}

TEST(other_providers_are_left_alone)
{
	add_project();
	ctl(0, "use knots --provider claude,codex");

	const char *page = read_file(SHARED_PAGE);

	assert_file(PAGE, page);
	ctl(0, "use tides --provider claude");
	assert_contains(read_file(PAGE), "tides");
	assert_file(SHARED_PAGE, page);
	ctl(0, "remove knots --provider codex");
	assert_absent(".agents");
	ctl(0, "use --check");
	ctl(0, "remove --all");
	assert_absent(".claude");
}

TEST(an_edit_is_kept_and_reported)
{
	add_project();
	ctl(0, "use knots");
	write_file(PAGE, "Mine.\n");
	assert_contains(ctl(1, "use knots").err, PAGE ": error: edited");
	ctl(0, "use ferry-kit --no-project-local" WITH_UPSTREAM);
	ctl(0, "use --no-project-local" WITH_UPSTREAM);
	ctl(0, "remove ferry-kit");
	ctl(1, "use tides");
	assert_exists(".claude/rules/ebb.md");
	ctl(1, "remove --all");
	assert_file(PAGE, "Mine.\n");
	ctl(0, "remove --all --force");
	assert_absent(".claude");
}

static const struct {
	const char *file, *content, *message;
} faults[] = {
	{ CONFIG, "{'version': '1',}", "quickref.config.json:1:" },
	{ CONFIG, "{'version': '1', 'entrys': []}", "entries" },
	{ CONFIG, "{'version': '1', 'entries': [{'title': 't', 'summary': 's'}]}", "discover" },
	{ ".aiwg/quickref.json", "{'version': '1'}", "precedence" },
};

TEST_EACH(invalid_settings_stop_only_the_quickref, COUNT(faults))
{
	add_project();
	ctl(0, "use knots");

	const char *page = read_file(PAGE);

	write_file(faults[_i].file, requoted(faults[_i].content));
	assert_contains(ctl(1, "use").err, faults[_i].message);
	assert_exists(".claude/rules/ebb.md");
	assert_file(PAGE, page);
	ctl(0, "use ferry-kit --no-project-local" WITH_UPSTREAM);
	ctl(0, "remove --all");
	assert_absent(".claude");
}

TEST(the_config_orders_hides_and_adds)
{
	add_project();
	add_bundle("nets", NULL);
	add_to_bundle("nets", "rules/mend.md", "Mend.\n");
	configure("'precedence': 'Ours first.', 'entries': [{'title': 'Docks', 'summary': 'Berths',"
		  " 'show': [{'type': 'runbook', 'name': 'moor'}]}], 'discovery': {"
		  "'excludeBundles': ['NETS'], 'overrides': {'tides': {'order': -1, 'title': 'Sea',"
		  " 'show': [], 'discover': []}, 'knots': {'discover': []}}}");
	ctl(0, "use");
	assert_contains(read_file(PAGE),
			"Ours first.\n\n## Sea\n\nA test bundle\n\n- `bundlectl search tides`\n\n"
			"## Knot Work\n\nA test bundle\n\n- `bundlectl show skill bowline`\n\n"
			"## Docks\n\nBerths\n\n- `aiwg show runbook moor`\n\n");
	configure("'discovery': {'overrides': {'knots': {'hidden': true}}}");
	ctl(0, "use");
	assert_lacks(read_file(PAGE), "bowline");
	configure("'discovery': {'enabled': false}");
	ctl(0, "use");
	assert_absent(PAGE);
}

TEST(a_package_names_the_project)
{
	add_project();
	ctl(0, "use");
	write_file("package.json", "{");
	assert_contains(ctl(0, "use --check").err, "package.json:1:");
	write_file("package.json", requoted("{'name': '@sea/tide_tables', 'description': 'Wet'}"));
	ctl(0, "use");
	assert_absent(PAGE);
	assert_contains(read_file(".claude/skills/aiwg-project-sea-tide-tables-quickref/SKILL.md"),
			"# Tide Tables Quick Reference\n\nWet\n");
}

TEST(long_lists_are_cut_and_say_so)
{
	add_project();
	for (int i = 0; i < 50; i++) {
		add_bundle(text("more-%d", i), NULL);
		add_to_bundle(text("more-%d", i), text("rules/r%d.md", i), "Rule.\n");
		add_to_bundle("knots", text("rules/k%02d.md", i), "Rule.\n");
	}
	assert_contains(ctl(0, "use").err, "first 50 of its 52");
	assert_contains(read_file(PAGE), "show rule k06`\n- It has more");
}

TEST(text_stays_text)
{
	add_project();
	configure("'project': {'id': 'harbour', 'name': 'a: b\\n---\\nallowed-tools: Bash',"
		  " 'description': '1. !`id` <b>\\n# $1 @x'}, 'entries': [{'title': '[a](b)',"
		  " 'summary': '- x', 'discover': ['!`id`; $(id)', '--force', 'it\\u0027s'],"
		  " 'show': [{'type': 'rule', 'name': 'a b;'}, {'type': 'rule', 'name': '`c`'}]}]");
	ctl(0, "use");
	ctl(0, "validate --strict " PAGE);
	assert_lacks(read_file(PAGE), "\nallowed-tools");
	assert_contains(read_file(PAGE), "\n1\\. !\\`id\\` \\<b\\> \\# \\$1 \\@x\n");
	assert_contains(read_file(PAGE), "## \\[a\\](b)\n\n\\- x\n\n"
					 "- `bundlectl show rule 'a b;'`\n"
					 "- `bundlectl search c`\n"
					 "- `bundlectl search '! id ; (id)'`\n"
					 "- `bundlectl search -- --force`\n"
					 "- `bundlectl search 'it'\\''s'`\n");
}

#define GENERATED ".aiwg/generated/project-quickref/"
#define GENERATED_PAGE GENERATED "aiwg-project-harbour-quickref/SKILL.md"
#define HANDWRITTEN                                                                                \
	"{'version': '1', 'precedence': 'Ours.', 'project': {'id': 'harbour', 'name': 'H',"        \
	" 'description': 'D'}, 'entries': [{'title': 'T', 'summary': 'S', 'discover': ['x']}]}"

TEST(a_handwritten_one_is_deployed_without_a_bundle)
{
	add_project();
	assert_contains(ctl(1, "quickref deploy").err, "nothing for a quickref");
	assert_contains(ctl(1, "quickref generate").err, "nothing for a quickref");
	sh("rm -r .aiwg/extensions");
	write_file(".aiwg/quickref.json", requoted(HANDWRITTEN));
	assert_contains(ctl(0, "quickref deploy --dry-run").out, PAGE);
	assert_absent(PAGE);
	ctl(0, "quickref deploy && bundlectl quickref deploy --provider codex");
	assert_file(SHARED_PAGE, read_file(PAGE));
	assert_contains(read_file(PAGE), "## T\n");
	ctl(0, "use --check && bundlectl quickref generate");
	assert_file(GENERATED_PAGE, read_file(PAGE));
	assert_absent(GENERATED "definition.json");
	ctl(0, "remove --all");
	sh("test ! -e .claude && test ! -e .agents");
}

TEST(generating_writes_the_page_and_a_definition_that_gives_it)
{
	add_project();
	ctl(0, "use && bundlectl quickref generate --dry-run");
	assert_absent(".aiwg/generated");
	ctl(0, "quickref generate --provider codex && bundlectl quickref generate --check");
	assert_file(GENERATED_PAGE, read_file(PAGE));
	sh("cp " GENERATED "definition.json .aiwg/quickref.json");
	ctl(0, "use --check");
}

TEST(generating_destroys_nothing_of_the_users)
{
	add_project();
	ctl(0, "use");
	write_file(GENERATED "other/SKILL.md", "Mine.\n");
	write_file(GENERATED "definition.json", "Mine too.\n");
	assert_contains(ctl(1, "quickref generate").err, GENERATED "definition.json: error");
	assert_absent(GENERATED_PAGE);
	ctl(0, "quickref generate --force");
	sh("grep -rq 'Mine too' " GENERATED ".local/backups");
	write_file("package.json", "{\"name\": \"renamed\"}");
	ctl(0, "quickref generate");
	assert_absent(GENERATED_PAGE);
	assert_file(GENERATED "other/SKILL.md", "Mine.\n");
	sh("rm -r .aiwg/generated && mkdir ../outside && ln -s ../../outside .aiwg/generated");
	assert_contains(ctl(1, "quickref generate").err, "a link leads out");
	sh("rmdir ../outside");
}

TEST(a_promoted_bundle_leaves_it)
{
	add_project();
	ctl(0, "use && mkdir ../corpus && bundlectl promote knots --to corpus ../corpus --cleanup");
	assert_lacks(read_file(PAGE), "bowline");
	ctl(0, "use --check && bundlectl promote tides --to corpus ../corpus --cleanup");
	assert_absent(PAGE);
}

TEST(a_host_names_no_bundle)
{
	bndl_deploy_options options = { sizeof(options), (const char *[]){ "knots" }, 1 };
	bndl_plan *plan;

	ck_assert_int_eq(bndl_plan_quickref_deploy(&plan, test_context(), &options), BNDL_MISUSE);
	bndl_plan_free(plan);
	ck_assert_int_eq(bndl_plan_quickref_generate(&plan, NULL, NULL), BNDL_MISUSE);
	bndl_plan_free(plan);
}
