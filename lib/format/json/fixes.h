/* Edits for findings in JSON files. One is offered only where the remedy is certain: the text is a
 * slip for just one thing that is valid there. */
#ifndef BNDL_FORMAT_JSON_FIXES_H
#define BNDL_FORMAT_JSON_FIXES_H

#include "format/json/schema.h"

/* The only one of the candidates that word differs from in letter case and separators alone or,
 * if it is long enough to tell, by one keystroke; else NULL. */
const char *bndl__slip_for(const bndl__list *candidates, const char *word);

/* Offers to replace the finding's range with a string literal, unless string is NULL. */
void bndl__fix_with_string(bndl__json_file *file, bndl_diagnostic *finding, const char *string);

/* For a finding at an unknown key of the object: offers the key that was meant, if the object lacks
 * it and the value suits it. */
void bndl__fix_key(bndl__json_file *file, bndl_diagnostic *finding, const bndl__json_path *at,
		   json_t *object, const bndl__member *meant);
/* For a finding at a value of the wrong type: offers to add or drop quotes, or to make a list of
 * one string, if the value then suits the shape. */
void bndl__fix_type(bndl__json_file *file, bndl_diagnostic *finding, const bndl__json_path *at,
		    const json_t *value, const bndl__shape *shape);
/* For a syntax error: offers to delete a trailing comma, if the text is then JSON. */
void bndl__fix_syntax(bndl__json_file *file, bndl_diagnostic *finding);

#endif
