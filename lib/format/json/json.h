/* JSON files read into Jansson's values, and findings that point into them. */
#ifndef BNDL_FORMAT_JSON_JSON_H
#define BNDL_FORMAT_JSON_JSON_H

#include "format/text_file.h"

#include <jansson.h>

/* Zero is a closed file. */
typedef struct bndl__json_file {
	bndl_report *report;
	const char *display_path;
	bndl__buffer text; /* as read, BOM included */
	json_t *root;      /* NULL unless it parsed */
	/* Where each value stands; made when the first finding needs it. */
	struct bndl__json_span *outline;
	bool outlined;
	bool is_loose;    /* it may have comments and trailing commas */
	bool is_on_trial; /* a value is being tried for a fix, and the findings will be dropped */
} bndl__json_file;

/* The way to a value, built on the stack while descending. NULL is the top level. */
typedef struct bndl__json_path {
	const struct bndl__json_path *parent;
	const char *key; /* NULL for an item of an array */
	size_t index;
} bndl__json_path;

#define BNDL__MEMBER(parent, key) (&(const bndl__json_path){ (parent), (key), 0 })
#define BNDL__ELEMENT(parent, index) (&(const bndl__json_path){ (parent), NULL, (index) })

/* Plain JSON with any top level. A BOM is skipped and a repeated key keeps its last value. A syntax
 * error is reported with its position and, for a comment, a trailing comma, an empty file or git's
 * conflict markers, with that cause. Close the file whatever the outcome.
 *
 * Read numbers with json_number_value(): an integer too big for Jansson is a real. */
bndl__reading bndl__json_load(bndl__json_file *file, bndl_report *report, const char *location,
			      const char *display_path, size_t limit);
/* The same for text in memory, which is copied. False after an error. */
bool bndl__json_parse(bndl__json_file *file, bndl_report *report, const char *display_path,
		      const char *text, size_t length, size_t limit);
/* The same for a file as editors write it, with comments and trailing commas. */
bool bndl__json_parse_loosely(bndl__json_file *file, bndl_report *report, const char *display_path,
			      const char *text, size_t length, size_t limit);
/* As bndl__json_load(), but the top-level containers with these keys, which end with NULL, are
 * empty in root. They are checked all the same, and the caller streams them from the outline. */
bndl__reading bndl__json_load_except(bndl__json_file *file, bndl_report *report,
				     const char *location, const char *display_path, size_t limit,
				     const char *const *streamed);
/* The span of the top-level value, or NULL. */
struct bndl__json_span *bndl__json_outline(bndl__json_file *file);
void bndl__json_close(bndl__json_file *file);

/* A diagnostic with the dotted field of `at` and the position of that value, or of the nearest
 * parent that exists. An error has the status BNDL_INVALID. Never NULL. */
bndl_diagnostic *bndl__json_finding(bndl__json_file *file, const bndl__json_path *at,
				    bndl_severity severity, const char *code, const char *format,
				    ...) BNDL__PRINTF(5, 6);

/* Moves a finding about the member at `at` from its value to its key, and returns it. */
bndl_diagnostic *bndl__json_at_key(bndl__json_file *file, const bndl__json_path *at,
				   bndl_diagnostic *finding);
/* Adds the value at `at` to a finding's related places. */
void bndl__json_relate(bndl__json_file *file, bndl_diagnostic *finding, const bndl__json_path *at,
		       const char *message);

/* The object's member if it is a string, else NULL. Accepts any value and NULL. */
static inline const char *bndl__json_peek_string(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

/* The same as a copy, which outlives the object. */
const char *bndl__json_get_string(bndl__arena *arena, const json_t *object, const char *key);
/* Copies of the strings in the object's member if it is an array; other items are passed over. */
bndl__list bndl__json_get_strings(bndl__arena *arena, const json_t *object, const char *key);
/* "a string", "an object", "null" and so on, for messages. */
const char *bndl__json_type_name(const json_t *value);

#endif
