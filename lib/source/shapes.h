/* Field rules that several of the formats have. */
#ifndef BNDL_SOURCE_SHAPES_H
#define BNDL_SOURCE_SHAPES_H

#include "text/schema.h"

/* clang-format off */
/* Initialises the shape of an object that has these members, and may have others. */
#define BNDL__OPEN_OBJECT(...) { BNDL__OBJECT, .items = &bndl__any_shape, \
	.members = (const bndl__member[]){ __VA_ARGS__, { NULL } } }
#define BNDL__ONE_OF(...) \
	(&(const bndl__shape){ BNDL__STRING, .choices = (const char *const[]){ __VA_ARGS__, NULL } })
/* clang-format on */

extern const bndl__shape bndl__array_shape, bndl__object_shape, bndl__number_shape, bndl__url_shape;
extern const bndl__shape bndl__filled_shape;   /* a string that is not empty */
extern const bndl__shape bndl__positive_shape; /* a number above 0 */

bool bndl__is_member(const bndl__member *members, const char *key);

/* Lowers the findings after mark, or those of them with that code, to at most severity. */
void bndl__soften(bndl_report *report, size_t mark, const char *code, bndl_severity severity);
/* A shape check in which unknown keys only warn. */
void bndl__check_loosely(bndl__json_file *file, const bndl__json_path *at, json_t *value,
			 const bndl__shape *shape);
/* Reports each object of the array whose string at key repeats an earlier one's. */
void bndl__check_unique(bndl__json_file *file, const bndl__json_path *at, json_t *array,
			const char *key);

#endif
