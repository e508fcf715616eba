/* Ranges, related places and fixes, and the formats that a buffer can be in. */
#include "support/projects.h"

#include <stdlib.h>
#include <string.h>

#define MANIFEST "manifest.json"
#define PLUGIN ".claude-plugin/plugin.json"

static bndl_report *check_text(const char *path, const char *content)
{
	bndl_report *report;

	bndl_validate_text(&report, path, content, strlen(content), 0);
	return report;
}

static const char *range_of(const bndl_diagnostic *found, const char *content)
{
	size_t start = bndl_diagnostic_start(found);

	ck_assert(bndl_diagnostic_has_range(found));
	ck_assert(start <= bndl_diagnostic_end(found));
	ck_assert(bndl_diagnostic_end(found) <= strlen(content));
	return text("%.*s", (int)(bndl_diagnostic_end(found) - start), content + start);
}

static const char *fixed(const bndl_diagnostic *found, const char *content)
{
	ck_assert(bndl_diagnostic_fix_start(found) <= bndl_diagnostic_fix_end(found));
	ck_assert(bndl_diagnostic_fix_end(found) <= strlen(content));
	return text("%.*s%s%s", (int)bndl_diagnostic_fix_start(found), content,
		    bndl_diagnostic_fix_text(found), content + bndl_diagnostic_fix_end(found));
}

static const char *summary_of(const bndl_diagnostic *found)
{
	const char *field = bndl_diagnostic_field(found);

	return text("[%s %s %s %s]", bndl_diagnostic_file(found), bndl_diagnostic_code(found),
		    field ? field : "", bndl_diagnostic_message(found));
}

static const char *summaries_of(const bndl_report *report)
{
	const char *all = "";

	for (size_t i = 0; i < bndl_report_count(report); i++)
		all = text("%s%s", all, summary_of(bndl_report_diagnostic(report, i)));
	return all;
}

/* Frees `after`, which is the report once the fix of `found` in `before` has been applied. */
static void expect_cured(const bndl_report *before, const bndl_diagnostic *found,
			 bndl_report *after)
{
	assert_lacks(summaries_of(after), summary_of(found));
	for (size_t i = 0; i < bndl_report_count(after); i++)
		assert_contains(summaries_of(before), summary_of(bndl_report_diagnostic(after, i)));
	bndl_report_free(after);
}

/* Tries each fix that is offered for the text, and returns how many there are. */
static size_t try_fixes(const char *path, const char *content)
{
	bndl_report *report = check_text(path, content);
	size_t count = 0;

	for (size_t i = 0; i < bndl_report_count(report); i++) {
		const bndl_diagnostic *found = bndl_report_diagnostic(report, i);

		if (bndl_diagnostic_line(found))
			range_of(found, content);
		if (bndl_diagnostic_fix_text(found)) {
			expect_cured(report, found, check_text(path, fixed(found, content)));
			count++;
		}
	}
	bndl_report_free(report);
	return count;
}

static const struct {
	const char *path;
	const char *content; /* with ' for " */
	const char *code;    /* of the first diagnostic */
	const char *range;
	const char *fixed; /* NULL if no fix may be offered */
} faults[] = {
	{ "aiwg.config", "{'providers': 'codex'}", "field-type", "'codex'",
	  "{'providers': ['codex']}" },
	{ "aiwg.config", "{'providers': 'codex,warp'}", "field-type", "'codex,warp'" },
	{ "aiwg.config", "{'bundlelife': {'upstraem': 'x'}}", "field-unknown", "'upstraem'",
	  "{'bundlelife': {'upstream': 'x'}}" },
	{ "aiwg.config", "{'bundlelife': {'upstraem': 3}}", "field-unknown", "'upstraem'" },
	{ "aiwg.config", "{'bundlelife': {'upstraem': 'x', 'upstream': 'y'}}", "field-unknown",
	  "'upstraem'" },
	{ "aiwg.config", "\xef\xbb\xbf{'bundlelife':\r\n {'\xc3\xa9\\'': 1}}", "field-unknown",
	  "'\xc3\xa9\\''" },
	{ "aiwg.config", "{'projectLocal': {'searchPaths': 3}}", "field-type", "3" },
	{ "aiwg.config", "{'providers': ['a',\n]}", "json-syntax", ",", "{'providers': ['a'\n]}" },
	{ "aiwg.config", "{'providers': ['a',],}", "json-syntax", "," },
	{ "aiwg.config", "", "json-syntax", "" },
	{ PLUGIN, "{'version': '1.0.0'}", "field-missing", "{" },
	{ "plugin.json", "{'name': 'p', 'defaultEnabled': 'true'}", "field-type", "'true'",
	  "{'name': 'p', 'defaultEnabled': true}" },
	{ "marketplace.json", "{'name': 'm', 'owner': {'name': 'o'}, 'plugins': 3}", "field-type",
	  "3" },
	{ "hooks/hooks.json", "{'hooks': {'PreTooluse': []}}", "plugin-hook-event",
	  "'PreTooluse'" },
	{ ".claude/settings.json", "{'hooks': {'Stopp': []}}", "plugin-hook-event", "'Stopp'" },
	{ "package.json", "{'name': 'p', 'version': 1.5}", "field-type", "1.5",
	  "{'name': 'p', 'version': '1.5'}" },
	{ "quickref.config.json", "{'version': 1}", "field-type", "1", "{'version': '1'}" },
	{ ".mcp.json", "{'s': {'type': 'HTTP', 'url': 'https://example.com'}}", "field-value",
	  "'HTTP'", "{'s': {'type': 'http', 'url': 'https://example.com'}}" },
	{ "air.json", "{'name': 'c', 'skils': ['./s.json']}", "field-unknown", "'skils'",
	  "{'name': 'c', 'skills': ['./s.json']}" },
	{ "skills.json", "{'a b': {'description': 'd', 'path': 'p'}}", "field-value", "'a b'" },
	{ "hooks.json", "{'h': {'description': 'd', 'path': true}}", "field-type", "true" },
	{ "mcp.json", "{'s': {'type': 'stdio'}}", "field-missing", "{" },
	{ "any.json", "{'$schema': 'roots.schema.json', 'r': []}", "field-type", "[]" },
	{ "HOOK.json", "[]", "field-type", "[]" },
	{ ".codex/config.toml", "[mcp_servers.s]\ncommand = ?\n", "toml-syntax", "?" },
	{ ".gemini/commands/c.toml", "prompt = ?\n", "toml-syntax", "?" },
	{ "rules/r.md", "---\r\ndescription: Use: it\r\n---\r\nText\r\n", "frontmatter-repaired",
	  ": it", "---\r\ndescription: 'Use: it'\r\n---\r\nText\r\n" },
	{ "rules/r.md", "\n---\nid: r\n---\nText\n", "frontmatter-displaced", "---",
	  "---\nid: r\n---\nText\n" },
	{ "rules/r.md", "---\nalwaysApply: maybe\n---\nText\n", "frontmatter-value",
	  "alwaysApply: maybe" },
	{ "rules/r.md", "caf\xe9 au lait\n", "not-utf8", "\xe9" },
	/* NOLINTNEXTLINE(misc-misleading-bidirectional): that is the fault */
	{ "rules/r.md", "a \xe2\x80\xae b \xe2\x80\xac\n", "hidden-text", "\xe2\x80\xae" },
};

TEST_EACH(a_fault_has_its_range_and_a_fix_only_if_that_is_certain, COUNT(faults))
{
	const char *content = requoted(faults[_i].content);
	bndl_report *report = check_text(faults[_i].path, content);
	const bndl_diagnostic *found = bndl_report_diagnostic(report, 0);

	ck_assert_pstr_eq(bndl_diagnostic_code(found), faults[_i].code);
	ck_assert_str_eq(range_of(found, content), requoted(faults[_i].range));
	ck_assert_pstr_eq(bndl_diagnostic_fix_text(found) ? fixed(found, content) : NULL,
			  faults[_i].fixed ? requoted(faults[_i].fixed) : NULL);
	bndl_report_free(report);
	try_fixes(faults[_i].path, content);
}

TEST(a_marketplace_of_another_tool_is_not_judged_as_that_of_claude_code)
{
	bndl_report *report = check_text("x/.agents/plugins/marketplace.json", "{}");

	ck_assert_uint_eq(bndl_report_count(report), 1);
	ck_assert_str_eq(bndl_diagnostic_code(bndl_report_diagnostic(report, 0)), "unknown-format");
	bndl_report_free(report);
}

TEST(an_unknown_key_has_the_position_of_the_key)
{
	static const char *const contents[] = { "{'bundlelife': {\n  'x': 1}}",
						"{'bundlelife': {\n  'x'\n:\n 1}}" };

	for (size_t i = 0; i < COUNT(contents); i++) {
		bndl_report *report = check_text("aiwg.config", requoted(contents[i]));

		ck_assert_uint_eq(bndl_diagnostic_line(bndl_report_diagnostic(report, 0)), 2);
		ck_assert_uint_eq(bndl_diagnostic_column(bndl_report_diagnostic(report, 0)), 3);
		bndl_report_free(report);
	}
}

/* Calls visit with the path and the content of each JSON and Markdown file below a folder. */
static size_t sum_over_files(const char *folder, size_t (*visit)(const char *, const char *))
{
	char *paths = keep(strdup(sh("find %s -type f -name '*.json' -o -type f -name '*.md' -o "
				     "-type f -name aiwg.config",
				     folder)));
	size_t sum = 0;
	char *rest;

	for (char *path = strtok_r(paths, "\n", &rest); path; path = strtok_r(NULL, "\n", &rest))
		sum += visit(path, read_file(path));
	return sum;
}

static size_t expect_clean(const char *path, const char *content)
{
	bndl_report *report = check_text(path, content);

	ck_assert_str_eq(summaries_of(report), "");
	bndl_report_free(report);
	return 1;
}

TEST(every_file_of_the_examples_is_a_valid_buffer)
{
	ck_assert_uint_gt(sum_over_files("\"$SRCDIR\"/examples", expect_clean), 20);
}

/* Each key or string in turn gets a slip: a letter doubled, or put in upper case. */
static size_t try_slips(const char *path, const char *content)
{
	size_t count = 0;
	size_t turn = 0;

	for (const char *at = content; strstr(path, ".json") && (at = strchr(at, '"')); at++) {
		int offset = (int)(at - content) + 1;

		if (at[1] < 'a' || at[1] > 'z')
			continue;
		count += try_fixes(path, text("%.*s%c%s", offset, content,
					      turn % 2 ? at[1] : at[1] - 'a' + 'A',
					      content + offset + (turn % 2 ? 0 : 1)));
		turn++;
	}
	return count;
}

TEST(every_fix_for_a_slip_in_a_valid_file_removes_its_diagnostic_and_adds_none)
{
	ck_assert_uint_gt(
		sum_over_files("\"$SRCDIR\"/examples \"$CASES\"/plugin/ok-full", try_slips), 50);
}

TEST(every_fix_for_the_test_inputs_removes_its_diagnostic_and_adds_none)
{
	ck_assert_uint_gt(sum_over_files("\"$CASES\"", try_fixes), 0);
}

static bndl_report *check_plugin(bndl_context *context, const char *folder)
{
	const bndl_plugin_validate_options options = { sizeof(options), folder };
	bndl_report *report;

	bndl_plugin_validate(&report, context, &options);
	return report;
}

TEST(every_fix_for_the_invalid_plugins_removes_its_diagnostic_and_adds_none)
{
	char *folders = keep(strdup(
		sh("cp -R \"$CASES\"/plugin cases && chmod -R u+w cases &&"
		   "cp -R cases/ok-full cases/bom && cd cases/bom/hooks &&"
		   "printf '\\357\\273\\277' | cat - ../../ok-full/hooks/hooks.json >hooks.json &&"
		   "cd ../../.. && ls -d cases/*/")));
	bndl_context *context = test_context();
	const char *codes = "";
	char *rest;

	for (char *each = strtok_r(folders, "\n", &rest); each;
	     each = strtok_r(NULL, "\n", &rest)) {
		bndl_report *report = check_plugin(context, each);

		for (size_t i = 0; i < bndl_report_count(report); i++) {
			const bndl_diagnostic *found = bndl_report_diagnostic(report, i);
			const char *file = bndl_diagnostic_file(found);

			if (bndl_diagnostic_line(found))
				range_of(found, read_file(file));
			if (!bndl_diagnostic_fix_text(found))
				continue;

			const char *cured = fixed(found, read_file(file));

			bndl_context_set_overlay(context, file, cured, strlen(cured));
			expect_cured(report, found, check_plugin(context, each));
			bndl_context_set_overlay(context, file, NULL, 0);
			codes = text("%s %s", codes, bndl_diagnostic_code(found));
		}
		bndl_report_free(report);
	}
	assert_contains(codes, "plugin-bom");
	assert_contains(codes, "plugin-version-drift");
}

TEST(a_finding_from_parsed_frontmatter_has_a_range_in_the_unsaved_text)
{
	const char *content = "\xef\xbb\xbf---\r\nid: r\r\nalwaysApply: maybe\r\n---\r\nText\r\n";
	bndl_context *context = test_context();
	bndl_report *report;

	add_tidy("rule\n");
	bndl_context_set_overlay(context, ".aiwg/extensions/tidy/rules/short.md", content,
				 strlen(content));
	bndl_validate(&report, context, NULL);
	ck_assert_str_eq(range_of(bndl_report_diagnostic(report, 0), content),
			 "alwaysApply: maybe");
	bndl_report_free(report);
}

TEST(a_repeated_name_is_related_to_its_first_use)
{
	add_tidy("rule\n");
	sh("bundlectl new-bundle other --type addon && cd .aiwg/addons && mv other tidy &&"
	   "rewrite s/other/tidy/ tidy/" MANIFEST);

	const char *json = ctl(1, "validate --json").out;
	const char *file = json_at(json, "diagnostics.0.file");

	ck_assert_str_eq(json_at(json, "diagnostics.0.code"), "duplicate-bundle");
	ck_assert_str_eq(json_at(json, "diagnostics.0.related.0.file"),
			 strstr(file, "addons") ? ".aiwg/extensions/tidy/" MANIFEST :
						  ".aiwg/addons/tidy/" MANIFEST);
}
