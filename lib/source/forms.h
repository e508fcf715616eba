/* The patterns that strings in the outside formats must match. */
#ifndef BNDL_SOURCE_FORMS_H
#define BNDL_SOURCE_FORMS_H

#include <stdbool.h>

/* Lower-case letters, digits and inner hyphens. */
bool bndl__matches_name(const char *string);
/* Names of letters, digits, "_" and "-" between slashes; one may end it. */
bool bndl__matches_folder(const char *string);
/* The same, ending in ".mjs" or ".json". */
bool bndl__matches_module(const char *string);
bool bndl__matches_json_file(const char *string);
/* Three numbers with dots between them, then anything. */
bool bndl__matches_version(const char *string);
/* ISO 8601, with a zone, on a day that exists. */
bool bndl__matches_date_time(const char *string);
/* <owner>/<name>. */
bool bndl__matches_gate_id(const char *string);
bool bndl__matches_code_digest(const char *string);
bool bndl__matches_commit(const char *string);
/* An absolute URL with no user or password. */
bool bndl__matches_public_url(const char *string);
/* Not empty, and without a ".." component. */
bool bndl__matches_skill_name(const char *string);

#endif
