/* Copies a JSON value into what a writer makes, in the writer's layout. */
#ifndef BNDL_FORMAT_JSON_REWRITE_H
#define BNDL_FORMAT_JSON_REWRITE_H

#include "format/json/writer.h"

/* The text may have comments and trailing commas, which are dropped. Keys keep their order, and
 * strings and numbers their spelling. Text that is not JSON writes nothing. */
void bndl__json_rewrite(bndl__json_writer *json, const char *key, const char *text);

/* The text of a whole file in the layout that Prettier leaves alone: objects have a line for each
 * member, and so do arrays unless they fit into their line. Text that is not JSON stays. */
const char *bndl__json_formatted(bndl__arena *arena, const char *text);

#endif
