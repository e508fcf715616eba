#include "source/shapes.h"

#include "base/map.h"
#include "base/str.h"

static void check_positive(bndl__json_file *file, const bndl__json_path *at, json_t *value)
{
	if (json_number_value(value) <= 0)
		bndl__json_finding(file, at, BNDL_SEVERITY_ERROR, "field-value", "must be above 0")
			->hint = "raise it, or remove it";
}

const bndl__shape bndl__array_shape = { BNDL__ARRAY };
const bndl__shape bndl__object_shape = { BNDL__OBJECT };
const bndl__shape bndl__number_shape = { BNDL__NUMBER };
const bndl__shape bndl__url_shape = { BNDL__STRING, .matches = bndl__is_url,
				      .form = "an absolute URL, such as https://example.com" };
const bndl__shape bndl__filled_shape = { BNDL__STRING, .min = 1 };
const bndl__shape bndl__positive_shape = { BNDL__NUMBER, .check = check_positive };

bool bndl__is_member(const bndl__member *members, const char *key)
{
	while (members->key && !bndl__equal(members->key, key))
		members++;
	return members->key;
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
		const char *text =
			json_string_value(json_object_get(json_array_get(array, i), key));

		if (text && bndl__map_claim(arena, &seen, text, text))
			bndl__json_finding(file, BNDL__MEMBER(BNDL__ELEMENT(at, i), key),
					   BNDL_SEVERITY_ERROR, "field-value",
					   "%s is already used by an earlier item", text)
				->hint = "give each item its own";
	}
}
