/* The JSON Schemas that editors use must say what the library's tables say. */
#include "base/str.h"
#include "project/project.h"
#include "source/catalog/validate.h"
#include "source/hooks.h"
#include "source/manifest.h"
#include "support/harness.h"

#include <regex.h>
#include <string.h>

#define HEX40 "0123456789abcdef0123456789abcdef01234567"

/* clang-format off */
static const char *const samples[] = {
	"a", "a-b", "a--b", "9", "-a", "a-", "A", "a_b", "a.b", ".a", "a b", "a/", "a/b", "a/b/",
	"a//b", "/a", "../a", "a/..", "..", "a/b.mjs", ".mjs", "a/.mjs", "a.json", "a.b.json",
	"a.b/c_d", "a/b/c", "1.2.3", "1.2", "1.2.x", "v1.2.3", "10.20.30-rc.1", "2027-01-31",
	"1.2.3+b", "1.2.3-", "1.2.3-a+b", "$a", "a[0]", "@a",
	"2027-01-31T12:00:00Z", "2027-01-31T12:00Z", "2027-13-01T12:00:00Z", "2027-01-31T24:00:00Z",
	"2027-01-31T12:00:00", "2027-01-31T12:00:00.25+01:00", "2027-01-31T12:00:00.Z",
	"2027-04-30T12:00Z", "2027-04-31T12:00Z", "2027-02-28T12:00Z", "2027-02-29T12:00Z",
	"2028-02-29T12:00Z", "2028-02-30T12:00Z", "2000-02-29T12:00Z", "2100-02-29T12:00Z", HEX40,
	(HEX40 "0"), ("sha256:" HEX40), ("sha256:" HEX40 "0123456789abcdef01234567"),
};
/* clang-format on */

static void compare(const json_t *root, const json_t *schema, const bndl__shape *shape,
		    const char *at);

static size_t number_at(const json_t *schema, const char *key)
{
	return key ? (size_t)json_integer_value(json_object_get(schema, key)) : 0;
}

static bool lists(const json_t *array, const char *string)
{
	for (size_t i = 0; i < json_array_size(array); i++)
		if (bndl__equal(json_string_value(json_array_get(array, i)), string))
			return true;
	return false;
}

static void compare_pattern(const json_t *schema, const bndl__shape *shape, const char *at)
{
	const json_t *negated = json_object_get(schema, "not");
	const char *pattern =
		json_string_value(json_object_get(negated ? negated : schema, "pattern"));
	regex_t regex;

	ck_assert_msg(!shape->matches == !(pattern || json_object_get(schema, "format")), "%s", at);
	if (!pattern || !shape->matches)
		return;
	ck_assert_int_eq(regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB), 0);
	for (size_t i = 0; i < COUNT(samples); i++) {
		bool accepted = (regexec(&regex, samples[i], 0, NULL, 0) == 0) == !negated;

		ck_assert_msg(accepted == shape->matches(samples[i]), "%s: %s", at, samples[i]);
	}
	regfree(&regex);
}

static void compare_string(const json_t *schema, const bndl__shape *shape, const char *at)
{
	const json_t *choices = json_object_get(schema, "enum");
	size_t count = 0;

	for (; shape->choices && shape->choices[count]; count++)
		ck_assert_msg(lists(choices, shape->choices[count]), "%s", at);
	ck_assert_msg(json_array_size(choices) == count, "%s: choices", at);
	compare_pattern(schema, shape, at);
}

static void compare_object(const json_t *root, const json_t *schema, const bndl__shape *shape,
			   const char *at)
{
	const json_t *properties = json_object_get(schema, "properties");
	const json_t *required = json_object_get(schema, "required");
	const json_t *others = json_object_get(schema, "additionalProperties");
	size_t count = 0;
	size_t required_count = 0;

	for (const bndl__member *member = shape->members; member && member->key; member++) {
		const char *below = text("%s.%s", at, member->key);

		ck_assert_msg(lists(required, member->key) == member->required, "%s", below);
		compare(root, json_object_get(properties, member->key), member->shape, below);
		required_count += member->required;
		count++;
	}
	ck_assert_msg(json_object_size(properties) == count, "%s: keys", at);
	ck_assert_msg(json_array_size(required) == required_count, "%s: required", at);
	ck_assert_msg(json_is_false(others) == (shape->members && !shape->items), "%s: strictness",
		      at);
	if (shape->items && shape->items != &bndl__any_shape)
		compare(root, others, shape->items, text("%s.*", at));
	if (shape->keys)
		compare(root, json_object_get(schema, "propertyNames"), shape->keys, at);
}

/* For a rule that is a function: it takes each listed value, and not everything. */
static void compare_values(const json_t *values, const bndl__shape *shape, const char *at)
{
	bndl_report *report = bndl__result_new(NULL);
	bndl__json_file file;

	ck_assert(json_array_size(values) && bndl__json_parse(&file, report, at, "\"x\"", 3, 3));
	for (size_t i = 0; i < json_array_size(values); i++)
		ck_assert(bndl__check_shape(&file, NULL, json_array_get(values, i), shape));
	ck_assert(!bndl__check_shape(&file, NULL, file.root, shape));
	bndl__json_close(&file);
	bndl_report_free(report);
}

static void compare(const json_t *root, const json_t *schema, const bndl__shape *shape,
		    const char *at)
{
	static const char *const words[][3] = {
		[BNDL__ANY] = { NULL },
		[BNDL__STRING] = { "string", "minLength", "maxLength" },
		[BNDL__BOOLEAN] = { "boolean" },
		[BNDL__INTEGER] = { "integer", "minimum", "maximum" },
		[BNDL__NUMBER] = { "number", "minimum", "maximum" },
		[BNDL__ARRAY] = { "array", "minItems", "maxItems" },
		[BNDL__OBJECT] = { "object", "minProperties", "maxProperties" },
	};
	const char *const *word = words[shape->type];
	const char *reference = json_string_value(json_object_get(schema, "$ref"));
	bndl__arena arena = { 0 };

	shape = bndl__with_listed_names(&arena, shape);
	if (reference)
		schema = json_object_get(json_object_get(root, "$defs"),
					 reference + strlen("#/$defs/"));
	ck_assert_msg(schema != NULL, "%s is missing", at);
	ck_assert_msg(bndl__equal(json_string_value(json_object_get(schema, "type")), word[0]),
		      "%s: type", at);
	ck_assert_msg(number_at(schema, word[1]) == shape->min, "%s: least", at);
	ck_assert_msg(number_at(schema, word[2]) == shape->max, "%s: most", at);
	if (shape->type == BNDL__STRING)
		compare_string(schema, shape, at);
	else if (shape->type == BNDL__ARRAY)
		compare(root, json_object_get(schema, "items"), shape->items, text("%s[]", at));
	else if (shape->type == BNDL__OBJECT)
		compare_object(root, schema, shape, at);
	else if (shape->type == BNDL__ANY)
		compare_values(json_object_get(schema, "enum"), shape, at);
	bndl__arena_free(&arena);
}

static const struct {
	const char *name;
	const bndl__shape *shape;
} schemas[] = {
	{ "aiwg-config", &bndl__config_shape },  { "manifest", &bndl__manifest_shape },
	{ "hook-policy", &bndl__policy_shape },  { "plugin-manifest", &bndl__air_manifest_shape },
	{ "plugins", &bndl__air_plugins_shape },
};

TEST_EACH(the_schemas_agree_with_the_tables, COUNT(schemas))
{
	const char *name = schemas[_i].name;
	json_t *root = json_load_file(text("%s/schemas/%s.schema.json", TEST_SRCDIR, name),
				      JSON_REJECT_DUPLICATES, NULL);

	compare(root, root, schemas[_i].shape, name);
	json_decref(root);
}
