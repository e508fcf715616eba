/* The keys of plugin.json, and of a marketplace's entry, that name components: by a path, by a list
 * of paths, or in place. The plugin validator and the reader of sources both go through them here.
 */
#ifndef BNDL_SOURCE_PLUGIN_COMPONENT_KEYS_H
#define BNDL_SOURCE_PLUGIN_COMPONENT_KEYS_H

#include "format/json/json.h"

/* The value of one such key, or one item of it if it is a list. */
typedef struct bndl__component_item {
	bndl__json_file *file;
	const bndl__json_path *at;
	json_t *value;
	const char *key; /* such as "commands"; static */
	bool is_inline;  /* an object that declares components, in place of a path */
} bndl__component_item;

typedef void bndl__component_visitor(void *data, const bndl__component_item *item);

/* Visits each item among the fields, which stand at `at` in the file. */
void bndl__each_component(bndl__json_file *file, const bndl__json_path *at, json_t *fields,
			  bndl__component_visitor *visit, void *data);

#endif
