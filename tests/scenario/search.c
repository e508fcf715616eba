#include "support/sources.h"

#define UPSTREAM " --upstream ../aiwg"
#define THEIRS "../aiwg/agentic/code/addons/fleet"

static void add_sample(void)
{
	add_bundle("kit", "\"keywords\": [\"sailing\"]");
	add_to_bundle("kit", "rules/knots.md",
		      "\xef\xbb\xbf---\r\nid: Knot Law\r\n---\r\n\r\nTie it.");
	add_to_bundle("kit", "rules/rope-care.md", "Coil the rope, and undo each knot.\n");
	add_to_bundle("kit", "skills/knots-by-night/SKILL.md",
		      "---\ndescription: Dark\n---\nFeel.\n");
	add_to_bundle("kit", ".mcp.json", "{\"charts\": {\"command\": \"c\"}}\n");
	write_manifest(THEIRS, "fleet", "addon", NULL);
	write_file(THEIRS "/rules/knots.md", "Theirs.\n");
	write_file(THEIRS "/agents/knots.md", "---\ndescription: Knows rope\n---\nAhoy.\n");
}

/* The matches as "kind:name". */
static const char *found(const char *arguments)
{
	const char *json = ctl(0, "search --json %s" UPSTREAM, arguments).out;
	const char *names = "";

	for (int i = 0; i < json_count(json, "matches"); i++)
		names = text("%s%s%s:%s", names, i ? " " : "",
			     json_at(json, text("matches.%d.kind", i)),
			     json_at(json, text("matches.%d.name", i)));
	return names;
}

TEST(show_prints_the_body_of_a_local_artifact_first)
{
	add_sample();
	ck_assert_str_eq(ctl(0, "show rule knots" UPSTREAM).out, "Tie it.\n");
	ck_assert_str_eq(ctl(0, "show rule 'knot law'").out, "Tie it.\n");
	ck_assert_str_eq(ctl(0, "show agent knots" UPSTREAM).out, "Ahoy.\n");
	assert_contains(ctl(0, "show server charts").out, "\"command\"");

	const char *json = ctl(0, "show skill knots-by-night --json").out;

	ck_assert_str_eq(json_at(json, "body"), "Feel.\n");
	ck_assert_str_eq(json_at(json, "artifact.bundle"), "kit");
}

TEST(a_bundle_deployed_from_a_folder_of_the_project_is_found)
{
	write_manifest("tools/kit", "kit", "extension", NULL);
	write_file("tools/kit/rules/a.md", "Here.\n");
	ctl(0, "use tools/kit");
	ck_assert_str_eq(ctl(0, "show rule a").out, "Here.\n");
	sh("mv tools .. && ln -s ../tools tools");
	ctl(1, "show rule a");
}

TEST(show_says_what_comes_close)
{
	add_sample();
	add_bundle("bad", "\"version\": 1");
	assert_contains(ctl(1, "show rule rope-car").err, "did you mean \"rope-care\"?");
	assert_contains(ctl(1, "show skill rope-care").err, "did you mean the rule \"rope-care\"?");
	assert_contains(ctl(1, "show rule ../../manifest").err, "bundlectl search");
	assert_contains(ctl(2, "show rules knots").err, "did you mean");
	assert_contains(ctl(0, "show rule knots").err, "passed over");
	assert_lacks(ctl(1, "show agent knots --upstream gone").err, "no bundle has");
}

TEST(search_ranks_names_above_descriptions_and_local_above_upstream)
{
	add_sample();
	ck_assert_str_eq(found("KNOTS"),
			 "rule:knots skill:knots-by-night rule:rope-care agent:knots");
	ck_assert_str_eq(found("rope knots"), "rule:rope-care agent:knots");
	ck_assert_str_eq(found("'sail, skill!'"), "skill:knots-by-night");
	ck_assert_str_eq(found("--limit 1 knots"), "rule:knots");
	ck_assert_str_eq(found("ro"), "");
}

TEST(search_speaks_to_people)
{
	add_sample();
	add_to_bundle("kit", "rules/long.md", text("%099d\xc3\xa9 tail\n", 0));
	assert_contains(ctl(0, "search knots --limit 1").out, "knots  (kit, project-local)\n");
	assert_contains(ctl(0, "search knots --limit 1").out, "2 more");
	assert_contains(ctl(0, "search long").out, "000...\n");
	ck_assert_str_eq(ctl(0, "search -- --zebra").out, "Nothing matches.\n");
	ctl(2, "search '?!'");
	ctl(2, "search knots --limit many");
	assert_contains(ctl(1, "search $(seq 33)").err, "32 words");
}

TEST(a_host_finds_and_reads)
{
	bndl_show_options wanted = { sizeof(wanted), "rope-care", BNDL_KIND_RULE };
	const bndl_search_options asked = { sizeof(asked), "rope" };
	bndl_matches *matches;
	bndl_page *page;

	add_sample();
	ck_assert_int_eq(bndl_search(&matches, test_context(), &asked), BNDL_OK);
	ck_assert_int_eq(bndl_show(&page, test_context(), &wanted), BNDL_OK);
	ck_assert_str_eq(bndl_artifact_path(bndl_page_artifact(page)),
			 bndl_artifact_path(bndl_matches_artifact(matches, 0)));
	bndl_matches_free(matches);
	bndl_page_free(page);
	wanted.kind = BNDL_KIND_SERVER + 1;
	ck_assert_int_eq(bndl_show(&page, test_context(), &wanted), BNDL_MISUSE);
	ck_assert_int_eq(bndl_search(&matches, NULL, &asked), BNDL_MISUSE);
	ck_assert(!bndl_page_body(page) && !bndl_matches_total(matches));
	bndl_matches_free(matches);
	bndl_page_free(page);
}
