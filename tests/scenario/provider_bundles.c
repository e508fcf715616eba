/* Provider bundles, and the matrix of features. */
#include "support/sources.h"

static void add_provider(const char *folder, const char *id, const char *config)
{
	write_manifest(text("%s/providers/%s", folder, id), id, "provider",
		       text("'name': 'Our tool', 'providerConfig': {%s}", config));
}

#define HOUSE                                                                                      \
	"\"extends\": \"cursor\", \"aliases\": [\"hs\"], \"capabilities\": {\"nativeFeatures\": "  \
	"{\"cron\": true, \"mcp\": false}, \"emulation\": {\"tasks\": null, \"daemon\": "          \
	"\"external-trigger\"}}"

static void expect_house(const char *flags)
{
	assert_contains(ctl(0, "use kit --json %s", flags).out, "\"house\"");
	assert_exists(".cursor/agents/a.md");
	assert_absent(".claude");
	assert_contains(read_file(".aiwg/receipts/kit.json"), "house");
	ctl(0, "doctor");
	ctl(0, "remove kit --provider hs");
	assert_absent(".cursor");
}

TEST_EACH(a_provider_bundle_is_selected_before_and_after_promotion, 2)
{
	const char *flags = _i ? "--provider HS" : "";

	sh("mkdir -p ../upstream/agentic/code/frameworks && bundlectl allow ../upstream");
	write_file(
		".aiwg/aiwg.config",
		text("{\"providers\": [\"%s\"], \"bundlelife\": {\"upstream\": \"../upstream\"}}\n",
		     _i ? "claude" : "house"));
	add_provider(".aiwg", "house", HOUSE);
	add_bundle("kit", NULL);
	add_to_bundle("kit", "agents/a.md", "Go.\n");
	expect_house(flags);
	ctl(0, "promote house --cleanup");
	assert_absent(".aiwg/providers/house");
	expect_house(flags);
}

TEST(a_provider_on_record_follows_its_bundle_to_another_base)
{
	add_provider(".aiwg", "house", HOUSE);
	add_bundle("kit", NULL);
	add_to_bundle("kit", "agents/a.md", "Go.\n");
	ctl(0, "use --provider house,claude");
	add_provider(".aiwg", "house", "\"extends\": \"gemini\"");
	ctl(1, "use --check");
	ctl(0, "use");
	assert_exists(".gemini/agents/a.md");
	assert_absent(".cursor");
	ctl(0, "use --check");
}

/* The receipts name "annex" first, and the ledger "house". */
TEST(custom_providers_keep_their_own_files_in_the_ledger)
{
	add_provider(".aiwg", "house", HOUSE);
	add_provider(".aiwg", "annex", "\"extends\": \"gemini\"");
	add_bundle("kit", NULL);
	add_to_bundle("kit", "agents/a.md", "Go.\n");
	ctl(0, "use kit --provider house,annex");
	sh("cp -r .aiwg/receipts ~/before");
	add_to_bundle("kit", "agents/b.md", "Stop.\n");
	ctl(0, "use kit");
	sh("cp ~/before/* .aiwg/receipts && rm .aiwg/extensions/kit/agents/b.md");
	ctl(0, "use kit --provider house");
	assert_absent(".cursor/agents/b.md");
	assert_exists(".gemini/agents/b.md");
}

TEST(a_provider_that_cannot_be_used_says_why)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", "agents/a.md", "Go.\n");
	add_provider(".aiwg", "far", "\"extends\": \"hermes\"");
	add_provider(".aiwg", "broken", "\"extends\": 7");
	assert_contains(ctl(1, "use kit --provider far").err,
			"extends \"hermes\", which only AIWG can deploy to");
	assert_contains(ctl(1, "use kit --provider far").err, "windsurf, warp\n");
	assert_contains(ctl(1, "use kit --provider broken").err, "its bundle is invalid");
	assert_contains(ctl(1, "use kit --provider cluade").err, "did you mean \"claude\"?");
	assert_contains(ctl(1, "use kit --provider nothing-like-it").err, "generic, far");
	assert_absent(".claude");
}

TEST(capabilities_apply_a_bundles_overrides)
{
	add_provider(".aiwg", "house", HOUSE);
	ck_assert_str_eq(ctl(0, "capabilities --provider HS").out,
			 "Our tool (house, extends cursor)\n"
			 "  cron             native\n"
			 "  agent_teams      emulated by aiwg-mc\n"
			 "  tasks            unsupported\n"
			 "  mcp              unsupported\n"
			 "  behaviors        emulated by aiwg-mc\n"
			 "  mission_control  emulated by aiwg-mc\n"
			 "  daemon           external\n");
}

TEST(the_matrix_has_local_and_upstream_bundles)
{
	add_provider(".aiwg", "house", HOUSE);
	add_provider(
		".aiwg", "broken",
		"\"extends\": \"claude\", \"capabilities\": {\"nativeFeatures\": {\"crom\": true}}");
	add_provider("../up/agentic/code", "house", "\"extends\": \"claude\"");
	add_provider("../up/agentic/code", "far",
		     "\"extends\": \"hermes\", \"displayName\": \"Far\"");

	const char *json = ctl(0, "--upstream ../up capabilities --feature Agent-Teams --json").out;

	ck_assert_str_eq(json_at(json, "providers.0.features"),
			 "{\"agent_teams\":{\"support\":\"native\",\"emulation\":\"native\"}}");
	ck_assert_str_eq(json_at(json, "providers.10.extends"), "cursor");
	ck_assert_str_eq(json_at(json, "providers.11.title"), "Far");
	ck_assert_str_eq(json_at(json, "providers.11.hasWriter"), "false");
	ck_assert_str_eq(json_at(json, "providers.12"), "(absent)");
	assert_contains(json_at(json, "diagnostics.0.message"), "crom");
	ctl(1, "validate");

	const char *table = ctl(0, "capabilities").out;

	assert_contains(table, "provider  cron       agent_teams  tasks ");
	assert_contains(table, "codex     external   emulated     emulated   native ");
}

TEST(unknown_names_get_a_hint)
{
	assert_contains(ctl(1, "capabilities --feature task").err, "did you mean \"tasks\"?");
	assert_contains(ctl(1, "capabilities --provider codx").err, "did you mean \"codex\"?");
	assert_contains(ctl(0, "capabilities --provider dsh").out, "deepseek-harness");
}

TEST(a_host_is_not_told_of_flags_when_the_matrix_fails)
{
	bndl_matrix *matrix;

	write_file(".aiwg/aiwg.config", requoted("{'bundlelife': {'upstream': 'gone'}}"));
	ck_assert_int_eq(bndl_capabilities(&matrix, test_context(), NULL), BNDL_NOT_FOUND);

	const char *hint =
		bndl_diagnostic_hint(bndl_report_diagnostic(bndl_matrix_report(matrix), 0));

	assert_contains(hint, "check the upstream that was named");
	bndl_matrix_free(matrix);
}

TEST(the_matrix_has_accessors)
{
	bndl_capabilities_options options = { sizeof(options), "openai", "cron" };
	bndl_matrix *matrix;

	ck_assert_int_eq(bndl_capabilities(&matrix, NULL, &options), BNDL_MISUSE);
	bndl_matrix_free(matrix);
	ck_assert_int_eq(bndl_capabilities(&matrix, test_context(), &options), BNDL_OK);

	const bndl_capability *cron = bndl_matrix_at(matrix, 0, 0);

	ck_assert_str_eq(bndl_capability_provider(cron), "codex");
	ck_assert_str_eq(bndl_capability_emulation(cron), "external-trigger");
	ck_assert_int_eq(bndl_capability_support(cron), BNDL_SUPPORT_EXTERNAL);
	ck_assert_ptr_null(bndl_matrix_at(matrix, 0, 1));
	ck_assert_ptr_null(bndl_matrix_at(matrix, 1, 0));
	ck_assert_int_eq(bndl_capability_support(NULL), BNDL_SUPPORT_NONE);
	bndl_matrix_free(matrix);
}
