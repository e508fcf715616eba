/* The rules of bundlelife.h, tried on every public function. */
#include "support/harness.h"

#define GIVES_TEXT(call) ck_assert_msg(*(call), "%s", #call)
#define GIVES_NOTHING(call) ck_assert_msg(!(call), "%s", #call)
#define IS_MISUSE(call) ck_assert_msg((call) == BNDL_MISUSE, "%s", #call)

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
		ck_assert_msg(!out, "%s", #call);                                                  \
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
		ck_assert_int_eq(bndl_report_status((bndl_report *)result), by_default);           \
		type##_free(result);                                                               \
		CLEARS_OUT(type, function(&out, context, &given.known));                           \
		given.known.size = sizeof(given);                                                  \
		CLEARS_OUT(type, function(&out, context, &given.known));                           \
		given.later = 0;                                                                   \
		ck_assert_int_eq(function(&result, context, &given.known), by_default);            \
		type##_free(result);                                                               \
		given.known.size = sizeof(size_t);                                                 \
		ck_assert_int_eq(function(&result, context, &given.known), by_default);            \
		type##_free(result);                                                               \
	} while (0)
/* NOLINTEND(bugprone-macro-parentheses) */

TEST(every_function_takes_null_and_options_of_any_release)
{
	bndl_context *context = test_context();

	add_bundle("tidy", NULL);
	ck_assert_int_eq(bndl_report_status(NULL), BNDL_NO_MEMORY);
#include "public-calls.h"
}

TEST(a_flag_of_one_call_is_refused_by_another)
{
	bndl_deploy_options options = { sizeof(options), .flags = BNDL_USE_NO_PROJECT_LOCAL };
	bndl_context *context = test_context();

	CLEARS_OUT(bndl_plan, bndl_plan_remove(&out, context, &options));
	options.flags = BNDL_REMOVE_ALL;
	CLEARS_OUT(bndl_plan, bndl_plan_use(&out, context, &options));
}

TEST(headers_version_script_and_manual_agree)
{
	sh("\"$SRCDIR\"/tools/check-api");
}
