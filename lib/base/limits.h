/* The stated limits. Input past one is refused with BNDL_LIMIT and a message that names it. */
#ifndef BNDL_BASE_LIMITS_H
#define BNDL_BASE_LIMITS_H

#include <stddef.h>

#define BNDL__KIB ((size_t)1024)
#define BNDL__MIB (1024 * BNDL__KIB)

#define BNDL__MAX_MANIFEST_SIZE (64 * BNDL__KIB)
#define BNDL__MAX_FRONTMATTER_SIZE (64 * BNDL__KIB)
#define BNDL__MAX_MARKDOWN_SIZE (8 * BNDL__MIB)
#define BNDL__MAX_JSON_SIZE (64 * BNDL__MIB)   /* an index, a state file or a shared file */
#define BNDL__MAX_IGNORE_SIZE (64 * BNDL__KIB) /* a .gitignore */
#define BNDL__MAX_GIT_SOURCE_SIZE (1024 * BNDL__MIB)
#define BNDL__MAX_LOCAL_BUNDLES 200
#define BNDL__MAX_BUNDLE_FILES 100000
#define BNDL__MAX_FOLDER_DEPTH 32
#define BNDL__MAX_LISTED_PLUGINS 10000 /* in a marketplace */
#define BNDL__MAX_PLUGIN_DEPTH 256
#define BNDL__MAX_DERIVED_ITEMS 4000000 /* in the lists of a catalog's roots and nested plugins */

#endif
