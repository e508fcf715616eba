#include "base/limits.h"
#include "format/json/schema.h"
#include "format/toml/toml.h"
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

/* Each finding as "line:column code field: message (hint)". shape may be NULL. */
static const char *findings(const char *json, const bndl__shape *shape)
{
	bndl_report *report = bndl__result_new(NULL);
	bndl__json_file file;
	const char *all = "";

	if (bndl__json_parse(&file, report, "f", json, strlen(json), BNDL__MIB) && shape) {
		bool good = bndl__check_shape(&file, NULL, file.root, shape);

		ck_assert(good == !report->diagnostics.count);
	}
	bndl__json_close(&file);
	BNDL__EACH (const bndl_diagnostic, it, &report->diagnostics)
		all = text("%s%zu:%zu %s %s: %s (%s)\n", all, it->position.line,
			   it->position.column, it->code, it->field ? it->field : "-", it->message,
			   it->hint);
	bndl_report_free(report);
	return all;
}

static const char *const broken[][2] = {
	{ "", "1:1 json-syntax -: not valid JSON: the file is empty" },
	{ "{\n  // why\n}", "2:3 json-syntax -: not valid JSON: comments are not allowed" },
	{ "\xef\xbb\xbf[1,\r\n]", "1:3 json-syntax -: not valid JSON: a trailing comma" },
	{ "{\n<<<<<<< HEAD\n", "2:1 conflict-markers" },
	{ "{\"é\": 1 \"b\": 2}", "1:9 json-syntax -: not valid JSON: expected ',' or '}'" },
	{ "[\"C:\\Users\"]", "1:5 json-syntax -: not valid JSON: unknown escape" },
	{ "[\"\\u12\"]", "unknown escape" },
	{ "[\"a\nb\"]", "not closed on its line" },
	{ "[\"a\tb\"]", "a tab or control character" },
	{ "{'a': 1}", "a key in double quotes" },
	{ "{\"a\" 1}", "expected ':'" },
	{ "[01]", "malformed number" },
	{ "[1.e+1]", "malformed number" },
	{ "[", "the file ends" },
	{ "[True]", "expected a value" },
	{ "{} {}", "1:4 json-syntax -: not valid JSON: more text" },
	{ "{} /* a", "never closed" },
	{ "[\"\\u0000\"]", "1:3 json-syntax -: not valid JSON: a string holds \\u0000" },
	{ "\xef\xbb\xbf{\"\\u0000\": 1}", "1:3 json-syntax -: not valid JSON: a string holds" },
	{ "[\"a\\ud83d\"]", "1:4 json-syntax -: not valid JSON: a string holds half of" },
	{ "[\"\\ud83d\\u0041\"]", "half of a surrogate pair" },
	{ "[\"\\ude00\\ude00\"]", "half of a surrogate pair" },
	{ "[1e999]", "overflow" },
	{ "[\"\xe9\"]", "1:3 not-utf8" },
};

TEST(syntax_errors_name_place_and_cause)
{
	for (size_t i = 0; i < COUNT(broken); i++)
		assert_contains(findings(broken[i][0], NULL), broken[i][1]);
	assert_contains(findings(memset(keep(calloc(1, 100001)), '[', 100000), NULL), "too-deep");
}

TEST(values_load_from_a_file)
{
	bndl_report *report = bndl__result_new(NULL);
	const char *path = text("%s/f", (char *)keep(realpath(".", NULL)));
	bndl__json_file file;

	ck_assert_int_eq(bndl__json_load(&file, report, path, "f", 999), BNDL__READ_ABSENT);
	bndl__json_close(&file);
	write_file("f", "\xef\xbb\xbf{\"a\": 1, \"a\": \"x\", \"n\": 100000000000000000000,"
			"\"l\": [\"p\", 2, \"q\"]}");
	ck_assert_int_eq(bndl__json_load(&file, report, path, "f", 999), BNDL__READ_OK);
	ck_assert_str_eq(bndl__json_get_string(&report->arena, file.root, "a"), "x");
	ck_assert_ptr_null(bndl__json_get_string(&report->arena, file.root, "n"));
	ck_assert(json_number_value(json_object_get(file.root, "n")) == 1e20);
	ck_assert(json_is_integer(json_array_get(json_object_get(file.root, "l"), 1)));
	ck_assert_uint_eq(bndl__json_get_strings(&report->arena, file.root, "l").count, 2);
	bndl__json_close(&file);
	bndl_report_free(report);
}

static const char *const values[] = {
	" {\"a\" : {\"\": [], \"b\": {}},\r\n\t\"a\\u0062\": [true, false, null, [[\"\"]]], \"ab\": 1} ",
	"{\"k\\n\": {\"l\\t\": \"\\\"\\\\\\/\\b\\f\\n\\r\\t/,:\"}, \"m\": \"\"}",
	"\"é\\u0001\\u007f\\u0080\\u07FF\\u0800\\ud7ff\\ue000\\uffff\\uD83D\\uDE00\\udbff\\udfff\"",
	"[0, -0, -0.0, 1.0, 1e2, 1E+2, -2.5e-3, 1e-999, 0.1234567890123456789012345]",
	"[9223372036854775807, -9223372036854775808]",
	"7",
};

TEST_EACH(values_are_those_of_janssons_parser, COUNT(values))
{
	bndl_report *report = bndl__result_new(NULL);
	json_t *wanted = json_loads(values[_i], JSON_DECODE_ANY, NULL);
	bndl__json_file file;

	ck_assert(bndl__json_parse(&file, report, "f", values[_i], strlen(values[_i]), 999));
	ck_assert_str_eq(keep(json_dumps(file.root, JSON_ENCODE_ANY)),
			 keep(json_dumps(wanted, JSON_ENCODE_ANY)));
	json_decref(wanted);
	bndl__json_close(&file);
	bndl_report_free(report);
}

static const char *const colours[] = { "red", "green", NULL };
static const bndl__shape colour = { BNDL__STRING, .choices = colours };
static const bndl__shape short_text = { BNDL__STRING, .min = 1, .max = 2 };
static const bndl__shape url = { BNDL__STRING, .matches = bndl__is_url, .form = "a URL" };
static const bndl__shape digit = { BNDL__INTEGER, .min = 1, .max = 9 };
static const bndl__shape digits = { BNDL__ARRAY, .max = 3, .items = &digit };
static const bndl__shape links = { BNDL__OBJECT, .items = &url, .keys = &short_text };
static const bndl__member members[] = {
	{ "name", &short_text, true },
	{ "colour", &colour },
	{ "digits", &digits },
	{ "links", &links },
	{ NULL },
};
static const bndl__shape thing = { BNDL__OBJECT, .members = members };

TEST(every_breach_is_reported_in_place)
{
	ck_assert_str_eq(findings("{\"name\": \"é\", \"digits\": [1, 9.0]}", &thing), "");
	ck_assert_str_eq(findings("{\"nmae\": 1,\r\n"
				  " \"colour\": 1, \"c\\u006flour\": \"gren\",\n"
				  " \"digits\": [0, 1.5, \"2\", 10],\n"
				  " \"links\": {\"\": \"a:b\", \"éé\": \"http://\"}}",
				  &thing),
			 "1:1 field-missing name: the required key \"name\" is missing (add it)\n"
			 "1:2 field-unknown nmae: unknown key \"nmae\" (did you mean \"name\"?)\n"
			 "2:30 field-value colour: must be one of \"red\", \"green\", not \"gren\" "
			 "(did you mean \"green\"?)\n"
			 "3:12 field-value digits: must have at most 3 items, not 4 (shorten it)\n"
			 "3:13 field-value digits.0: must be at least 1 (raise it)\n"
			 "3:16 field-type digits.1: must be a whole number, not a fraction "
			 "(write digits, without quotes)\n"
			 "3:21 field-type digits.2: must be a whole number, not a string "
			 "(write digits, without quotes)\n"
			 "3:26 field-value digits.3: must be at most 9 (lower it)\n"
			 "4:12 field-value links.: the key must not be empty (fill it in)\n"
			 "4:29 field-value links.éé: must be a URL (rewrite it in that form)\n");
	assert_contains(findings("null", &thing), "1:1 field-type -: must be an object, not null");
}

TEST(urls_are_absolute)
{
	ck_assert(bndl__is_url("HTTPS://example.org/a b") && bndl__is_url("git+ssh://git@h/r"));
	ck_assert(!bndl__is_url("example.org/a") && !bndl__is_url("") && !bndl__is_url("1a:b"));
	ck_assert(!bndl__is_url("http://a b") && !bndl__is_url("a:\n"));
}

static size_t allocations;
static size_t first_failure;
static bool keeps_failing;

static void *failing_malloc(size_t size)
{
	size_t number = allocations++;

	if (number == first_failure || (number > first_failure && keeps_failing))
		return NULL;
	return malloc(size);
}

TEST_EACH(jansson_running_out_of_memory_is_never_a_result, 2)
{
	static const char json[] = "{\"a\": \"text\", \"b\": [1, 2.5, {}, 3, 4, 5, 6, 7, 8]}";
	json_t *whole = json_loads(json, 0, NULL);

	keeps_failing = _i;
	json_set_alloc_funcs(failing_malloc, free);
	for (bool reached = true; reached; first_failure++) {
		bndl_report *report = bndl__result_new(NULL);
		bndl__json_file file;

		allocations = 0;

		bool parsed = bndl__json_parse(&file, report, "f", json, strlen(json), 999);

		reached = allocations > first_failure;
		ck_assert(parsed == !reached);
		ck_assert(!parsed || json_equal(file.root, whole));
		ck_assert_int_eq(bndl_report_status(report), parsed ? BNDL_OK : BNDL_NO_MEMORY);
		ck_assert_uint_eq(report->diagnostics.count, 0);
		bndl__json_close(&file);
		bndl_report_free(report);
	}
	ck_assert_uint_gt(first_failure, 1);
	json_set_alloc_funcs(malloc, free);
	json_decref(whole);
}

TEST(toml_text_stays_text)
{
	static const char lines[] = "\"a\" \"\"\" \\\r\n\t\r\"";
	bndl__arena arena = { 0 };
	bndl__buffer out = bndl__buffer_new(&arena);

	bndl__put_toml_key(&out, "a-b_1");
	bndl__put_toml_key(&out, "a.b");
	bndl__put_toml_key(&out, "");
	bndl__put_toml_string(&out, "\"\\\n\x7f\x01é");
	ck_assert_str_eq(out.data, "a-b_1\"a.b\"\"\"\"\\\"\\\\\\n\\u007f\\u0001é\"");
	bndl__buffer_resize(&out, 0);
	bndl__put_toml_lines(&out, lines, strlen(lines));
	ck_assert_str_eq(out.data, "\\\"a\" \\\"\\\"\" \\\\\r\n\t\\r\\\"");
	bndl__buffer_free(&out);
}
