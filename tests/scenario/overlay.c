/* Unsaved text in place of files. */
#include "support/projects.h"

#include <string.h>

#define TIDY ".aiwg/extensions/tidy/"
#define SOURCE TIDY "rules/short.md"
#define SKILL "---\nname: knots\ndescription: Tying knots\n---\n"

static void set(bndl_context *context, const char *path, const char *content)
{
	ck_assert_int_eq(
		bndl_context_set_overlay(context, path, content, content ? strlen(content) : 0),
		BNDL_OK);
}

/* Takes any result, which starts with its report, and frees it. */
static const char *json_of(void *result)
{
	char *json;

	ck_assert_int_eq(bndl_report_json(&json, result), BNDL_OK);

	const char *copy = text("%s", json);

	bndl_string_free(json);
	bndl_report_free(result);
	return copy;
}

static const char *validated(bndl_context *context)
{
	bndl_report *report;

	bndl_validate(&report, context, NULL);
	return json_of(report);
}

/* What every reading call says of the project. */
static const char *all_views(bndl_context *context)
{
	const bndl_search_options searching = { sizeof(searching), "knots" };
	const bndl_show_options showing = { sizeof(showing), "short", BNDL_KIND_RULE };
	bndl_listing *listing;
	bndl_matches *matches;
	bndl_page *page;
	bndl_overview *overview;
	bndl_checkup *checkup;
	bndl_setting *setting;
	bndl_plan *plan;

	bndl_list(&listing, context, NULL);
	bndl_search(&matches, context, &searching);
	bndl_show(&page, context, &showing);
	bndl_inspect(&overview, context, NULL);
	bndl_doctor(&checkup, context, NULL);
	bndl_config_get(&setting, context, "providers");
	bndl_plan_use(&plan, context, NULL);
	return text("%s%s%s%s%s%s%s%s", validated(context), json_of(listing), json_of(matches),
		    json_of(page), json_of(overview), json_of(checkup), json_of(setting),
		    json_of(plan));
}

static const struct {
	const char *path;
	const char *content;
	const char *before; /* a command, or NULL */
} edits[] = {
	{ SOURCE, "edited\n" },
	{ SOURCE, "" },
	{ SOURCE, "---\na: [\n  b: }\n---\n" },
	{ SOURCE, "not \xff UTF-8\n" },
	{ TIDY "rules/new.md", "new\n" },
	{ TIDY "rules/Short.md", "the same name but for its case\n" },
	{ TIDY "skills/knots/SKILL.md", SKILL "See [this](gone.md).\n" },
	{ TIDY "skills/knots/gone.md", "here\n",
	  "mkdir -p " TIDY "skills/knots && echo 'See [this](gone.md).' >" TIDY
	  "skills/knots/SKILL.md" },
	{ TIDY "manifest.json", "{\"id\": \"tidy\", \"verison\": 1}" },
	{ TIDY ".mcp.json", "{\"mcpServers\": {\"s\": {\"command\": \"serve\"}}}" },
	{ TIDY ".gitignore", "rules/\n" },
	{ ".aiwg/addons/tidy/manifest.json", "{\"id\": \"tidy\"}" },
	{ ".aiwg/aiwg.config", "{\"providers\": [\"cursor\"]}" },
	{ ".aiwg/aiwg.config", "{\"providers\": [\"codex\"]}",
	  "mv .aiwg state && ln -s state .aiwg" },
	{ TIDY "rules/real.md", "through a link\n",
	  "echo real >" TIDY "rules/real.md && ln -s real.md " TIDY "rules/link.md" },
	{ "alias/rules/new.md", "below a link\n", "ln -s " TIDY " alias" },
	{ RULE, "an edit of a deployed file\n" },
	{ ".claude/rules/mine.md", "a file that nobody owns\n" },
};

TEST_EACH(every_reading_call_sees_unsaved_text_as_it_would_the_saved_file, COUNT(edits))
{
	bndl_context *context = test_context();

	needs_case();
	needs_links();
	deploy_tidy("rule\n");
	sh("%s; " SETTLE, edits[_i].before ? edits[_i].before : ":");

	const char *on_disk = all_views(context);
	const char *before = snapshot(".", NULL);

	set(context, edits[_i].path, edits[_i].content);

	const char *unsaved = all_views(context);

	ck_assert_str_ne(unsaved, on_disk);
	ck_assert_str_eq(snapshot(".", NULL), before);
	set(context, edits[_i].path, NULL);
	ck_assert_str_eq(all_views(context), on_disk);
	write_file(edits[_i].path, edits[_i].content);
	write_file("../unsaved", unsaved);
	write_file("../saved", all_views(context));
	sh("diff ../unsaved ../saved");
}

TEST_EACH(a_plan_over_unsaved_text_can_be_looked_at_but_not_applied, 2)
{
	const bndl_deploy_options options = { sizeof(options), .flags = _i ? BNDL_PLAN_LOCK : 0 };
	bndl_context *context = test_context();
	bndl_plan *plan;
	char *bytes;
	size_t length;

	deploy_tidy("rule\n");

	const char *before = snapshot(".", NULL);

	set(context, SOURCE, "unsaved\n");
	ck_assert_int_eq(bndl_plan_use(&plan, context, &options), BNDL_OK);
	set(context, NULL, NULL);
	ck_assert_int_eq(bndl_step_bytes(&bytes, &length, bndl_plan_step(plan, 0), BNDL_SIDE_AFTER),
			 BNDL_OK);
	ck_assert_str_eq(bytes, "unsaved\n");
	bndl_string_free(bytes);
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_REFUSED);
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_REFUSED);
	bndl_plan_free(plan);
	ck_assert_str_eq(snapshot(".", NULL), before);
}

TEST(the_cache_neither_answers_for_unsaved_text_nor_learns_from_it)
{
	bndl_context *context = test_context();
	bndl_plan *plan;

	needs_modes(); /* FAT, which has none, also has no change times for the cache */
	add_tidy("one\n");
	sh("for i in $(seq 100); do echo $i >" TIDY "rules/$i.md; done; " SETTLE);
	sh("bundlectl use && " SETTLE " && bundlectl use && cp .aiwg/.local/cache ../cache");
	set(context, SOURCE, "two\n");
	bndl_plan_use(&plan, context, NULL);
	ck_assert_uint_eq(bndl_plan_count(plan), 1);
	bndl_plan_apply(plan);
	bndl_plan_free(plan);
	sh("cmp .aiwg/.local/cache ../cache && bundlectl use --check");
}

TEST(a_later_text_replaces_an_earlier_and_a_bad_argument_changes_nothing)
{
	bndl_context *context = test_context();

	add_tidy("rule\n");
	set(context, SOURCE, "\xff");
	set(context, "./" TIDY "rules/../rules/short.md", "fine\n");
	ck_assert_int_eq(bndl_context_set_overlay(context, NULL, "x", 1), BNDL_MISUSE);
	ck_assert_int_eq(bndl_context_set_overlay(context, "", "x", 1), BNDL_MISUSE);
	ck_assert_int_eq(bndl_context_set_overlay(context, SOURCE, NULL, 1), BNDL_MISUSE);
	ck_assert_int_eq(bndl_context_set_overlay(context, SOURCE, "x", SIZE_MAX), BNDL_LIMIT);
	ck_assert_str_eq(json_at(validated(context), "status"), "ok");
}

TEST_EACH(text_where_no_file_could_be_saved_is_an_error, 2)
{
	bndl_context *context = test_context();

	add_tidy("rule\n");
	set(context, _i ? TIDY "rules" : SOURCE "/below.md", "text\n");
	ck_assert_str_eq(json_at(validated(context), "diagnostics.0.code"), "wrong-file-type");
}

TEST(plugins_and_catalogs_are_checked_with_unsaved_text)
{
	bndl_context *context = test_context();
	bndl_report *report;
	bndl_catalog *catalog;

	copy_catalog(".");
	set(context, ".claude-plugin/plugin.json", "{\"name\": \"p\", \"skills\": \"./gone\"}");
	set(context, "skills.json", "{\"bake\": 3}");
	bndl_plugin_validate(&report, context, NULL);
	assert_contains(json_of(report), "\\\"./gone\\\" does not exist");
	ck_assert_int_eq(bndl_catalog_validate(&catalog, context, NULL), BNDL_INVALID);
	bndl_catalog_free(catalog);
}

TEST(a_name_that_is_not_utf8_reaches_a_host_as_utf8)
{
	bndl_context *context = test_context();
	bndl_listing *listing;

	if (run("mkdir -p \"$(printf '.aiwg/extensions/a\\377b')\"").code)
		return; /* the file system refuses such a name */
	write_file(".aiwg/extensions/a\xff"
		   "b/manifest.json",
		   "{}");
	add_tidy("rule\n");
	add_to_bundle("tidy", "rules/c\xfe/d.md", "x\n");
	bndl_list(&listing, context, NULL);

	bndl_report *report;
	const char *seen = "";

	bndl_validate(&report, context, NULL);
	for (size_t i = 0; i < bndl_report_count(report); i++) {
		const bndl_diagnostic *each = bndl_report_diagnostic(report, i);
		const char *bundle = bndl_diagnostic_bundle(each);

		seen = text("%s %s %s %s", seen, bndl_diagnostic_file(each),
			    bndl_diagnostic_message(each), bundle ? bundle : "");
	}
	for (size_t i = 0; i < bndl_listing_count(listing); i++) {
		const bndl_bundle *bundle = bndl_listing_bundle(listing, i);

		seen = text("%s %s %s", seen, bndl_bundle_id(bundle), bndl_bundle_path(bundle));
	}
	bndl_report_free(report);
	bndl_listing_free(listing);
	assert_contains(seen, "a\\xffb");
	assert_contains(seen, "c\\xfe");
	ck_assert_msg(!strpbrk(seen, "\xfe\xff"), "%s", seen);
}
