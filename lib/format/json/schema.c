#include "format/json/schema.h"

#include "base/map.h"
#include "base/str.h"
#include "format/json/fixes.h"

#include <stdint.h>
#include <string.h>

static void check_positive(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	if (json_number_value(value) <= 0)
		bndl__json_finding(file, at, BNDL_SEVERITY_ERROR, "field-value", "must be above 0")
			->hint = "raise it, or remove it";
}

const bndl__shape bndl__any_shape = { .type = BNDL__ANY };
const bndl__shape bndl__string_shape = { .type = BNDL__STRING };
const bndl__shape bndl__boolean_shape = { .type = BNDL__BOOLEAN };
const bndl__shape bndl__array_shape = { .type = BNDL__ARRAY };
const bndl__shape bndl__object_shape = { .type = BNDL__OBJECT };
const bndl__shape bndl__number_shape = { .type = BNDL__NUMBER };
const bndl__shape bndl__url_shape = { .type = BNDL__STRING,
				      .matches = bndl__is_url,
				      .form = "an absolute URL, such as https://example.com" };
const bndl__shape bndl__filled_shape = { .type = BNDL__STRING, .min = 1 };
const bndl__shape bndl__positive_shape = { .type = BNDL__NUMBER, .check = check_positive };
const bndl__shape bndl__strings_shape = { .type = BNDL__ARRAY, .items = &bndl__string_shape };
const bndl__shape bndl__string_map_shape = { .type = BNDL__OBJECT, .items = &bndl__string_shape };

#define BIT(type) (1U << (type))
#define NUMBERS (BIT(JSON_INTEGER) | BIT(JSON_REAL))

static const struct {
	unsigned accepted;
	const char *name;
	const char *unit; /* what min and max count */
	const char *hint;
} types[] = {
	[BNDL__ANY] = { ~0U, "a value", NULL, "give it a value" },
	[BNDL__STRING] = { BIT(JSON_STRING), "a string", "character",
			   "write it as text in double quotes" },
	[BNDL__BOOLEAN] = { BIT(JSON_TRUE) | BIT(JSON_FALSE), "a boolean", NULL,
			    "write true or false, without quotes" },
	[BNDL__INTEGER] = { NUMBERS, "a whole number", NULL, "write digits, without quotes" },
	[BNDL__NUMBER] = { NUMBERS, "a number", NULL, "write a number, without quotes" },
	[BNDL__ARRAY] = { BIT(JSON_ARRAY), "an array", "item", "write it as [ ... ]" },
	[BNDL__OBJECT] = { BIT(JSON_OBJECT), "an object", "member", "write it as { ... }" },
};

/* What is being judged: a value, or the key that leads to it. */
typedef struct subject {
	bndl__json_file *file;
	const bndl__json_path *at;
	const char *must; /* how a message starts */
	bool is_key;
} subject;

static bndl_diagnostic *placed(const subject *it, bndl_diagnostic *finding)
{
	return it->is_key ? bndl__json_at_key(it->file, it->at, finding) : finding;
}

#define BREACH(it, code, ...)                                                                      \
	placed(it, bndl__json_finding((it)->file, (it)->at, BNDL_SEVERITY_ERROR, code, __VA_ARGS__))

static bndl__arena *arena_of(const subject *it)
{
	return &it->file->report->arena;
}

static bool is_whole(double number)
{
	/* Past 2^53 a double has no fraction, and may not fit the cast. */
	return number > 0x1p53 || number < -0x1p53 || number == (double)(int64_t)number;
}

static bool check_type(const subject *it, const json_t *value, const bndl__shape *shape)
{
	bndl__shape_type type = shape->type;
	bool accepted = value && types[type].accepted & BIT(json_typeof(value));

	if (accepted && (type != BNDL__INTEGER || is_whole(json_number_value(value))))
		return true;

	bndl_diagnostic *error = BREACH(it, "field-type", "must be %s, not %s", types[type].name,
					accepted ? "a fraction" : bndl__json_type_name(value));

	error->hint = types[type].hint;
	bndl__fix_type(it->file, error, it->at, value, shape);
	return false;
}

static bool check_size(const subject *it, double size, const bndl__shape *shape)
{
	bool small = shape->min && size < (double)shape->min;
	const char *unit = types[shape->type].unit;
	const char *side = small ? "least" : "most";
	size_t bound = small ? shape->min : shape->max;

	if (!small && (!shape->max || size <= (double)shape->max))
		return true;
	if (!unit)
		BREACH(it, "field-value", "must be at %s %zu", side, bound)->hint =
			small ? "raise it" : "lower it";
	else if (small && bound == 1)
		BREACH(it, "field-value", "%s not be empty", it->must)->hint = "fill it in";
	else
		BREACH(it, "field-value", "%s have at %s %zu %s%s, not %zu", it->must, side, bound,
		       unit, bound == 1 ? "" : "s", (size_t)size)
			->hint = small ? "add to it" : "shorten it";
	return false;
}

static void check_string(const subject *it, const char *string, const bndl__shape *shape)
{
	bndl__arena *arena = arena_of(it);

	if ((shape->min || shape->max) &&
	    !check_size(it, (double)bndl__utf16_length(string), shape))
		return;
	if (shape->choices && bndl__index_of(shape->choices, string) < 0) {
		bndl__list choices = bndl__list_of(arena, shape->choices);
		bndl_diagnostic *error = BREACH(it, "field-value", "%s be %s\"%s\", not \"%.*s\"",
						it->must, choices.count > 1 ? "one of " : "",
						bndl__join(arena, &choices, "\", \""),
						(int)bndl__utf16_prefix(string, 80), string);

		error->hint = bndl__suggest(arena, &choices, string, "use a listed value");
		if (!it->is_key)
			bndl__fix_with_string(it->file, error, bndl__slip_for(&choices, string));
	} else if (shape->matches && !shape->matches(string)) {
		BREACH(it, "field-value", "%s be %s", it->must, shape->form ? shape->form : "valid")
			->hint = "rewrite it in that form";
	}
}

const bndl__member *bndl__find_member(const bndl__member *members, const char *key)
{
	for (const bndl__member *member = members; member && member->key; member++)
		if (strcmp(member->key, key) == 0)
			return member;
	return NULL;
}

static void refuse_unknown(const subject *it, json_t *object, const bndl__shape *shape)
{
	bndl__arena scratch = { 0 };
	bndl__list known = { 0 };

	for (const bndl__member *member = shape->members; member->key; member++)
		bndl__list_add(&scratch, &known, member->key);

	const char *meant = bndl__slip_for(&known, it->at->key);
	bndl_diagnostic *error = BREACH(it, "field-unknown", "unknown key \"%s\"", it->at->key);

	error->hint = bndl__suggest(arena_of(it), &known, it->at->key, "remove it");
	if (meant)
		bndl__fix_key(it->file, error, it->at, object,
			      bndl__find_member(shape->members, meant));
	bndl__scratch_free(&scratch, arena_of(it));
}

static void check_member(const subject *key, json_t *object, json_t *value,
			 const bndl__shape *shape)
{
	const bndl__member *member = bndl__find_member(shape->members, key->at->key);
	const bndl__shape *wanted = member ? member->shape : shape->items;

	if (!member && shape->keys)
		check_string(key, key->at->key, shape->keys);
	if (wanted)
		bndl__check_shape(key->file, key->at, value, wanted);
	else if (!member && shape->members)
		refuse_unknown(key, object, shape);
}

static void check_object(const subject *it, json_t *object, const bndl__shape *shape)
{
	const char *key;
	json_t *value;

	check_size(it, (double)json_object_size(object), shape);
	for (const bndl__member *member = shape->members; member && member->key; member++) {
		const subject missing = { it->file, BNDL__MEMBER(it->at, member->key) };

		if (member->required && !json_object_get(object, member->key))
			BREACH(&missing, "field-missing", "the required key \"%s\" is missing",
			       member->key)
				->hint = "add it";
	}
	json_object_foreach (object, key, value) {
		const subject name = { it->file, BNDL__MEMBER(it->at, key), "the key must", true };

		check_member(&name, object, value, shape);
	}
}

static void check_array(const subject *it, const json_t *array, const bndl__shape *shape)
{
	check_size(it, (double)json_array_size(array), shape);
	for (size_t i = 0; shape->items && i < json_array_size(array); i++)
		bndl__check_shape(it->file, BNDL__ELEMENT(it->at, i), json_array_get(array, i),
				  shape->items);
}

const bndl__shape *bndl__with_listed_names(bndl__arena *arena, const bndl__shape *shape)
{
	if (!shape->list_names)
		return shape;

	const bndl__list names = shape->list_names(arena);
	const char **choices = bndl__alloc(arena, (names.count + 1) * sizeof(*choices));
	bndl__member *members = bndl__alloc(arena, (names.count + 1) * sizeof(*members));
	bndl__shape *listed = bndl__clone(arena, shape, sizeof(*shape));

	if (!choices || !members || !listed)
		return shape;
	BNDL__EACH (const char, name, &names) {
		choices[name_index] = name;
		members[name_index] = (bndl__member){ name, shape->items };
	}
	listed->choices = choices;
	listed->members = members;
	listed->items = NULL;
	return listed;
}

bool bndl__check_shape(bndl__json_file *file, const bndl__json_path *at, json_t *value,
		       const bndl__shape *shape)
{
	const subject it = { file, at, "must" };
	size_t mark = file->report->diagnostics.count;

	if (!check_type(&it, value, shape))
		return false;
	shape = bndl__with_listed_names(&file->report->arena, shape);
	if (shape->type == BNDL__STRING)
		check_string(&it, json_string_value(value), shape);
	else if (shape->type == BNDL__INTEGER || shape->type == BNDL__NUMBER)
		check_size(&it, json_number_value(value), shape);
	else if (shape->type == BNDL__ARRAY)
		check_array(&it, value, shape);
	else if (shape->type == BNDL__OBJECT)
		check_object(&it, value, shape);
	if (shape->check)
		shape->check(file, at, value);
	return !bndl__failed_since(file->report, mark);
}

void bndl__soften(bndl_report *report, size_t mark, const char *code, bndl_severity severity)
{
	for (size_t i = mark; i < report->diagnostics.count; i++) {
		bndl_diagnostic *finding = report->diagnostics.items[i];

		if (finding->status < BNDL_IO && finding->severity < severity &&
		    (!code || bndl__equal(finding->code, code)))
			finding->severity = severity;
	}
}

void bndl__check_loosely(bndl__json_file *file, const bndl__json_path *at, json_t *value,
			 const bndl__shape *shape)
{
	size_t mark = file->report->diagnostics.count;

	bndl__check_shape(file, at, value, shape);
	bndl__soften(file->report, mark, "field-unknown", BNDL_SEVERITY_WARNING);
}

void bndl__check_unique(bndl__json_file *file, const bndl__json_path *at, json_t *array,
			const char *key)
{
	bndl__arena *arena = &file->report->arena;
	bndl__map seen = { 0 };

	for (size_t i = 0; i < json_array_size(array); i++) {
		const char *text = bndl__json_peek_string(json_array_get(array, i), key);
		const size_t *first = text ? bndl__map_claim(arena, &seen, text,
							     bndl__clone(arena, &i, sizeof(i))) :
					     NULL;

		if (!first)
			continue;

		bndl_diagnostic *error = bndl__json_finding(
			file, BNDL__MEMBER(BNDL__ELEMENT(at, i), key), BNDL_SEVERITY_ERROR,
			"field-value", "%s is already used by an earlier item", text);

		error->hint = "give each item its own";
		bndl__json_relate(file, error, BNDL__MEMBER(BNDL__ELEMENT(at, *first), key),
				  "it is first used here");
	}
}

bool bndl__is_url(const char *string)
{
	static const char *const with_host[] = { "http", "https", "ws", "wss", "ftp", NULL };
	char scheme[8] = "";
	size_t length = 0;

	for (; bndl__is_alnum(string[length]) || (string[length] && strchr("+-.", string[length]));
	     length++)
		if (length < sizeof(scheme) - 1)
			scheme[length] = bndl__to_lower(string[length]);
	if (!bndl__is_lower(scheme[0]) || string[length] != ':' || bndl__has_control(string))
		return false;
	if (bndl__index_of(with_host, scheme) < 0)
		return true;

	const char *host = string + length + 1 + strspn(string + length + 1, "/");
	size_t host_length = strcspn(host, "/?#");

	return host_length && *host != ':' && !memchr(host, ' ', host_length);
}
