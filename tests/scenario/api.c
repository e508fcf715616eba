/* The rules of bundlelife.h, tried on every public function. */
#include "support/projects.h"

/* The parts of public-calls.h, which list-calls writes from the headers. SWEEP picks one. */
#define NULL_ARGUMENTS 1
#define OPTIONS 2
#define INDEXES 3

/* A sweep over a list that came out empty would pass. */
static size_t expectations;

static void expect(bool holds, const char *call)
{
	expectations++;
	ck_assert_msg(holds, "%s", call);
}

#define GIVES_TEXT(call) expect(*(call), #call)
#define GIVES_NOTHING(call) expect(!(call), #call)
#define IS_MISUSE(call) expect((call) == BNDL_MISUSE, #call)

#define NAMES_VALUES(function)                                                                     \
	do {                                                                                       \
		GIVES_TEXT(function(0));                                                           \
		GIVES_NOTHING(function(99));                                                       \
		GIVES_NOTHING(function(-1U));                                                      \
	} while (0)

/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses */
#define CLEARS_OUT(type, call)                                                                     \
	do {                                                                                       \
		type *out = (type *)context;                                                       \
		IS_MISUSE(call);                                                                   \
		expect(!out, #call);                                                               \
	} while (0)

/* A result starts with its report, which must tell of the mistake, in JSON too. */
#define REPORTS_MISUSE(type, call)                                                                 \
	do {                                                                                       \
		type *out = NULL;                                                                  \
		char *json;                                                                        \
		IS_MISUSE(call);                                                                   \
		IS_MISUSE(bndl_report_status((const bndl_report *)out));                           \
		expect(bndl_report_json(&json, (const bndl_report *)out) == BNDL_OK, #call);       \
		bndl_string_free(json);                                                            \
		type##_free(out);                                                                  \
	} while (0)

/* An unset size and a field from a later release are refused. No options, a struct from an earlier
 * release and an unused later field all mean the defaults. */
#define TAKES_OPTIONS(type, function, options_type)                                                \
	do {                                                                                       \
		struct {                                                                           \
			options_type known;                                                        \
			uint64_t later;                                                            \
		} given = { .later = 1 };                                                          \
		type *result;                                                                      \
		bndl_status by_default = function(&result, context, NULL);                         \
                                                                                                   \
		expect(result, #function);                                                         \
		type##_free(result);                                                               \
		REPORTS_MISUSE(type, function(&out, context, &given.known));                       \
		given.known.size = sizeof(given);                                                  \
		REPORTS_MISUSE(type, function(&out, context, &given.known));                       \
		given.known.size = SIZE_MAX - 7;                                                   \
		REPORTS_MISUSE(type, function(&out, context, &given.known));                       \
		given.known.size = sizeof(size_t) + 1;                                             \
		REPORTS_MISUSE(type, function(&out, context, &given.known));                       \
		given.known.size = sizeof(given);                                                  \
		given.later = 0;                                                                   \
		expect(function(&result, context, &given.known) == by_default, #function);         \
		type##_free(result);                                                               \
		given.known.size = sizeof(size_t);                                                 \
		expect(function(&result, context, &given.known) == by_default, #function);         \
		type##_free(result);                                                               \
	} while (0)
/* NOLINTEND(bugprone-macro-parentheses) */

TEST(every_function_takes_null)
{
	bndl_context *context = test_context();

	ck_assert_int_eq(bndl_report_status(NULL), BNDL_NO_MEMORY);
#define SWEEP NULL_ARGUMENTS
#include "public-calls.h"
#undef SWEEP
	ck_assert_uint_gt(expectations, 0);
}

/* NOLINTNEXTLINE(readability-function-size): it grows with the headers */
TEST(every_call_takes_the_options_of_any_release)
{
	bndl_context *context = test_context();

	add_bundle("tidy", NULL);
#define SWEEP OPTIONS
#include "public-calls.h"
#undef SWEEP
	ck_assert_uint_gt(expectations, 0);
}

#define PAST_THE_END(handle, call) expect((handle) && !(call), #call)

TEST(every_list_ends)
{
	const bndl_promote_options promoting = { sizeof(promoting), "tidy", "../corpus" };
	const bndl_search_options searching = { sizeof(searching), "tidy" };
	const bndl_event_options stopping = { sizeof(stopping), "codex", "Stop", NULL, "{}", 2 };
	bndl_context *context = test_context();
	bndl_event *event;
	bndl_activity *activity;
	bndl_backups *backups;
	bndl_catalog *catalog;
	bndl_checkup *checkup;
	bndl_grants *grants;
	bndl_projects *projects;
	bndl_listing *listing;
	bndl_matches *matches;
	bndl_matrix *matrix;
	bndl_overview *overview;
	bndl_preview *preview;
	bndl_resolution *resolution;
	bndl_setting *setting;
	bndl_plan *plan;
	bndl_plan *promoting_plan;

	copy_catalog(".");
	sh("bundlectl new-bundle tidy && bundlectl use && rm -r .claude");
	bndl_activity_log(&activity, context, NULL);
	bndl_catalog_resolve(&catalog, context, NULL);
	bndl_doctor(&checkup, context, NULL);
	bndl_inspect(&overview, context, NULL);
	bndl_list_backups(&backups, context);
	bndl_list_grants(&grants, context);
	bndl_find_projects(&projects, context);
	bndl_list(&listing, context, NULL);
	bndl_resolve(&resolution, context, NULL);
	bndl_render_text(&preview, "rules/a.md", "A.", 2, "cursor");
	bndl_search(&matches, context, &searching);
	bndl_capabilities(&matrix, context, NULL);
	bndl_config_get(&setting, context, "providers");
	bndl_plan_use(&plan, context, NULL);
	bndl_plan_promote(&promoting_plan, context, &promoting);

	const bndl_catalog_entry *entry = bndl_catalog_at(catalog, BNDL_CATALOG_PLUGINS, 0);
	const bndl_promotion *promotion = bndl_plan_promotion(promoting_plan);
	const bndl_bundle *bundle = bndl_listing_bundle(listing, 0);
	const bndl_output *output = bndl_overview_output(overview, 0);
	const bndl_report *report = bndl_checkup_report(checkup);
	const bndl_value *value = bndl_artifact_files(bndl_resolution_artifact(resolution, 0));
	const bndl_step *step = bndl_plan_step(plan, 0);
	const bndl_diagnostic *diagnostic = bndl_report_diagnostic(report, 0);

	bndl_translate_event(&event, &stopping);
#define SWEEP INDEXES
#include "public-calls.h"
	ck_assert_uint_gt(expectations, 0);

	bndl_activity_free(activity);
	bndl_backups_free(backups);
	bndl_catalog_free(catalog);
	bndl_checkup_free(checkup);
	bndl_event_free(event);
	bndl_grants_free(grants);
	bndl_projects_free(projects);
	bndl_listing_free(listing);
	bndl_matches_free(matches);
	bndl_matrix_free(matrix);
	bndl_overview_free(overview);
	bndl_preview_free(preview);
	bndl_resolution_free(resolution);
	bndl_setting_free(setting);
	bndl_plan_free(plan);
	bndl_plan_free(promoting_plan);
}

TEST(a_flag_of_one_call_is_refused_by_another)
{
	bndl_deploy_options options = { sizeof(options), .flags = BNDL_USE_NO_PROJECT_LOCAL };
	bndl_context *context = test_context();

	REPORTS_MISUSE(bndl_plan, bndl_plan_remove(&out, context, &options));
	options.flags = BNDL_REMOVE_ALL;
	REPORTS_MISUSE(bndl_plan, bndl_plan_use(&out, context, &options));
}

TEST(headers_version_script_and_manual_agree)
{
	sh("\"$SRCDIR\"/tools/check-api");
}
