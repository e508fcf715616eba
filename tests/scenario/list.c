#include "support/harness.h"

static void add_sample(void)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", "rules/a.md", "---\nid: law\nsafety-critical: true\n---\nBe brief.\n");
	add_to_bundle("kit", "rules/b.md", "---\na: b: c\n---\n");
	add_to_bundle("kit", "skills/s/SKILL.md", "");
}

TEST(an_empty_project_says_what_to_do_and_stays_empty)
{
	assert_contains(ctl(0, "list").out, "new-bundle");
	ck_assert_str_eq(json_at(ctl(0, "list --json").out, "bundles"), "[]");
	assert_absent(".aiwg");
	assert_contains(ctl(1, "-C gone list").err, "not an existing folder");
}

TEST(bundles_are_listed_from_any_folder_of_the_project)
{
	add_sample();

	outcome listed = sh_exits(0, "cd .aiwg/extensions && bundlectl list");

	ck_assert_str_eq(listed.out,
			 "project-local:\n"
			 "  kit  extension  1.0.0  1 skill, 2 rules  .aiwg/extensions/kit\n");
	ck_assert_str_eq(listed.err, "");
}

TEST(an_invalid_bundle_is_listed_with_its_errors)
{
	add_sample();
	add_bundle("bad", "\"version\": \"\\u001b[2J\"");

	outcome listed = ctl(1, "list");
	const char *json = ctl(1, "list --json").out;

	assert_contains(listed.out, "invalid           .aiwg/extensions/bad");
	assert_lacks(listed.out, "\033");
	assert_contains(listed.err, ".aiwg/extensions/bad/manifest.json:6:");
	ck_assert_str_eq(json_at(json, "bundles.0.valid"), "false");
	ck_assert_str_eq(json_at(json, "diagnostics.0.bundle"), "bad");
	ck_assert_str_eq(json_at(json, "bundles.1.artifacts.1.id"), "law");
	ck_assert_str_eq(json_at(json, "bundles.1.artifacts.1.safetyCritical"), "true");
}

TEST(upstream_is_listed_on_request)
{
	assert_lacks(ctl(0, "list --upstream \"$CASES/upstream\"").out, "ferry-kit");
	assert_contains(ctl(0, "list --all --upstream \"$CASES/upstream\"").out,
			"upstream:\n  ferry-kit ");
}

TEST(a_host_walks_bundles_and_artifacts)
{
	bndl_listing *listing;

	add_sample();
	ck_assert_int_eq(bndl_list(&listing, test_context(), NULL), BNDL_OK);

	const bndl_bundle *kit = bndl_listing_bundle(listing, 0);
	const bndl_artifact *rule = bndl_bundle_artifact(kit, 1);

	ck_assert_str_eq(bndl_bundle_name(kit), "kit");
	ck_assert_str_eq(bndl_bundle_description(kit), "A test bundle");
	ck_assert_ptr_eq(bndl_artifact_bundle(rule), kit);
	ck_assert_str_eq(bndl_artifact_name(rule), "a");
	ck_assert_str_eq(bndl_artifact_id(rule), "law");
	ck_assert_str_eq(bndl_artifact_path(rule), "rules/a.md");
	ck_assert_str_eq(bndl_artifact_description(rule), "Be brief.");
	ck_assert(bndl_artifact_is_safety_critical(rule));
	ck_assert(!bndl_listing_bundle(listing, 1) && !bndl_bundle_artifact(kit, 3));
	ck_assert(!bndl_bundle_id(NULL) && !bndl_artifact_path(NULL) && !bndl_listing_count(NULL));
	bndl_listing_free(listing);
}

static int cancel_at_once(void *data)
{
	(void)data;
	return 1;
}

TEST(misuse_and_cancelling_give_no_bundles)
{
	const bndl_list_options unknown = { .size = sizeof(unknown), .flags = 1U << 30 };
	bndl_listing *listing;

	add_sample();
	ck_assert_int_eq(bndl_list(&listing, NULL, NULL), BNDL_MISUSE);
	bndl_listing_free(listing);
	ck_assert_int_eq(bndl_list(&listing, test_context(), &unknown), BNDL_MISUSE);
	bndl_listing_free(listing);
	bndl_context_set_cancel(test_context(), cancel_at_once, NULL);
	ck_assert_int_eq(bndl_list(&listing, test_context(), NULL), BNDL_CANCELLED);
	ck_assert_uint_eq(bndl_listing_count(listing), 0);
	bndl_listing_free(listing);
}
