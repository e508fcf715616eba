#include "support/sources.h"

#define KIT ".aiwg/extensions/kit"

TEST(a_sound_project_is_valid)
{
	assert_contains(ctl(0, "validate --strict").err, "no bundles");
	add_bundle("kit", NULL);
	add_to_bundle("kit", "rules/a.md", "Rule");

	const char *before = snapshot(".", NULL);
	outcome checked = ctl(0, "validate --strict");

	ck_assert_str_eq(checked.out, "valid: 0 errors, 0 warnings\n");
	ck_assert_str_eq(checked.err, "");
	ck_assert_str_eq(snapshot(".", NULL), before);
}

TEST(what_is_chosen_from_an_added_folder_is_checked)
{
	write_file("vendor/knots/.claude-plugin/plugin.json", "{\"name\": \"knots\"}");
	write_file("vendor/knots/commands/tie.md", "Tie it.\n");
	write_file("vendor/knots/commands/cut.md", "");
	ctl(0, "add vendor/knots --only tie");
	ck_assert_str_eq(ctl(0, "validate --strict").err, "");
	write_file("vendor/knots/commands/tie.md", "");
	assert_contains(ctl(1, "validate --strict").err, "vendor/knots/commands/tie.md");
	sh("rm -r vendor");
	assert_contains(ctl(1, "validate").err, "put the folder there");
}

TEST(a_source_in_git_is_passed_over_with_a_note)
{
	write_file(".aiwg/aiwg.config",
		   requoted("{'bundlelife': {'sources': {'knots': {'git': 'file:///knots'}}}}"));
	assert_contains(ctl(0, "validate --strict").err,
			"knots comes from git, and is not checked");
}

TEST(a_file_of_servers_may_have_comments_whatever_its_name)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", "shared/servers.json", "{\n// Ours.\n\"s\": {\"command\": \"x\"}}");
	sh("ln -s shared/servers.json " KIT "/.mcp.json");
	ctl(0, "validate");
}

TEST(all_errors_come_in_one_pass)
{
	write_file(".aiwg/aiwg.config", "{\"providers\": 1}");
	add_bundle("kit", "\"keywords\": [], \"licence\": \"MIT\"");
	add_to_bundle("kit", "rules/a.md", "---\n- a\n---\n");
	add_to_bundle("kit", ".mcp.json", "{\"a\": {}}");
	add_to_bundle("kit", "hooks/policy.json",
		      requoted("{'hooks': [{'id': 'a', 'event': 'PreToolUs', 'run': ['x']}]}"));
	sh("ln -s kit .aiwg/extensions/link");

	outcome checked = ctl(1, "validate");

	ck_assert_str_eq(checked.out, "invalid: 7 errors, 0 warnings\n");
	assert_contains(checked.err, "did you mean \"license\"?");
	assert_contains(checked.err, "did you mean \"PreToolUse\"?");
	assert_contains(checked.err, KIT "/rules/a.md:");
	ck_assert_str_eq(json_at(ctl(1, "validate --json").out, "diagnostics.6.code"),
			 "bundle-is-link");
}

TEST(strict_makes_warnings_fail)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", "skills/flat.md", "");
	ck_assert_str_eq(ctl(0, "validate").out, "valid: 0 errors, 1 warning\n");
	ck_assert_str_eq(ctl(1, "validate --strict").out, "invalid: 1 error, 0 warnings\n");
}

TEST(hidden_text_is_found_in_every_text_file)
{
	static const char tag[] = "\xf3\xa0\x81\xa1";

	add_bundle("kit", text("\"author\": \"%s\"", tag));
	add_to_bundle("kit", "skills/s/SKILL.md",
		      text("---\ndescription: d\n---\nOne\ntwo %s", tag));
	add_to_bundle("kit", "skills/s/run.sh", tag);
	add_to_bundle("kit", "skills/s/image.png", text("\x89%s", tag));
	add_to_bundle("kit", "hooks/a.sh", tag);
	add_to_bundle("kit", "hooks/policy.json",
		      requoted("{'hooks': [{'id': 'a', 'event': 'Stop', 'run': ['x']}]}"));

	outcome checked = ctl(0, "validate");

	ck_assert_str_eq(checked.out, "valid: 0 errors, 4 warnings\n");
	assert_contains(checked.err, KIT "/skills/s/SKILL.md:5:5: warning: U+E0061");
}

TEST(paths_name_bundles_skills_and_files)
{
	static const char *const faulty[][2] = {
		{ "loose loose/", "loose/rules/bad.md:" },
		{ "loose/rules/bad.md", "loose/rules/bad.md:" },
		{ "package", "package/commands/bad.md:" },
		{ "skill", "skill/SKILL.md:" },
		{ ".aiwg/addons/bad/manifest.json", "manifest.json:1:" },
		{ ".aiwg/addons/link", "not a link" },
		{ "hooks/policy.json", "./hooks/gone.sh is not among" },
		{ ".mcp.json", "a.command" },
		{ "notes.txt", "does not say what kind" },
		{ "hooks", "it holds policy.json" },
		{ "gone.md", "gone.md: error: no such file" },
	};

	add_bundle("kit", NULL);
	write_manifest("loose", "loose", "extension", NULL);
	write_file("loose/rules/bad.md", "---\n- a\n---\n");
	write_file("package/package.json", requoted("{'name': 'p', 'version': '1.0.0'}"));
	write_file("package/commands/bad.md", "\xff");
	write_file("skill/SKILL.md", "\xff");
	write_file(".aiwg/addons/bad/manifest.json", "{");
	write_file(
		"hooks/policy.json",
		requoted("{'hooks': [{'id': 'a', 'event': 'Stop', 'run': ['./hooks/gone.sh']}]}"));
	write_file(".mcp.json", "{\"a\": {}}");
	write_file("notes.txt", "");
	sh("ln -s ../extensions/kit .aiwg/addons/link");
	ctl(0, "validate " KIT " loose/manifest.json");
	sh("cd " KIT " && bundlectl validate . manifest.json");
	for (size_t i = 0; i < COUNT(faulty); i++) {
		outcome checked = ctl(1, "validate %s", faulty[i][0]);

		assert_contains(checked.err, faulty[i][1]);
		ck_assert_str_eq(checked.out, "invalid: 1 error, 0 warnings\n");
	}
}

TEST(files_as_people_save_them_give_the_same_bundle)
{
	write_file(".aiwg/aiwg.config",
		   "{\n\"projectLocal\": {\"searchPaths\": [\"my t\xc3\xa9\x61m\"]}}\n");
	write_manifest("my t\xc3\xa9\x61m/extensions/kit", "kit", "extension", NULL);
	sh("cd my*/extensions/kit; mkdir -p rules skills/s; echo '{\"a\": {\"command\": \"c\"}}' >.mcp.json;"
	   "printf -- '---\\nid: law\\nsafety-critical: true\\n---\\nOne\\ntwo\\n' >rules/a.md;"
	   "printf -- '---\\ndescription: Prose\\n---\\n# Title\\n' >skills/s/SKILL.md");

	const char *clean = ctl(0, "list --json").out;

	assert_contains(clean, "One two");
	sh("find . -type f | while read -r file; do"
	   " saved=$(awk '{ printf \"%%s%%s\", end, $0; end = \"\\r\\n\" }' \"$file\");"
	   " printf '\\357\\273\\277%%s' \"$saved\" >\"$file\"; done");
	ck_assert_str_eq(ctl(0, "list --json").out, clean);
	ctl(0, "validate --strict");
}

TEST(misuse_is_refused)
{
	const char *const paths[] = { NULL };
	bndl_validate_options options = { .size = sizeof(options),
					  .paths = paths,
					  .path_count = 1 };
	bndl_report *report;

	ck_assert_int_eq(bndl_validate(&report, test_context(), &options), BNDL_MISUSE);
	ck_assert_uint_eq(bndl_report_count(report), 1);
	bndl_report_free(report);
	options.flags = 1U << 30;
	ck_assert_int_eq(bndl_validate(&report, test_context(), &options), BNDL_MISUSE);
	bndl_report_free(report);
}
