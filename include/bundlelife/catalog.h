/* AIR catalogs: plugin manifests hydrated, scopes resolved. bundlelife-catalog(5) describes the
 * files, and bundlelife.h states the rules for every call.
 */
#ifndef BUNDLELIFE_CATALOG_H
#define BUNDLELIFE_CATALOG_H

#include <bundlelife/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bndl_catalog bndl_catalog;
typedef struct bndl_catalog_entry bndl_catalog_entry;

typedef enum bndl_catalog_type {
	BNDL_CATALOG_SKILLS = 0,
	BNDL_CATALOG_REFERENCES = 1,
	BNDL_CATALOG_MCP = 2,
	BNDL_CATALOG_PLUGINS = 3,
	BNDL_CATALOG_ROOTS = 4,
	BNDL_CATALOG_HOOKS = 5
} bndl_catalog_type;

/** Where a field of an entry was written. */
typedef enum bndl_provenance {
	BNDL_PROVENANCE_NONE = 0,     /**< the entry has no such field */
	BNDL_PROVENANCE_INDEX = 1,    /**< the index file, which wins whenever it has the key */
	BNDL_PROVENANCE_MANIFEST = 2, /**< .plugin/plugin.json, or HOOK.json for x-config */
	BNDL_PROVENANCE_DERIVED = 3 /**< a root's lists, or one gained from nested plugins alone */
} bndl_provenance;

/** The key in air.json, such as "mcp"; and "index", "manifest" and so on. Static; NULL for an
 *  unknown value. */
BNDL_API const char *bndl_catalog_type_name(bndl_catalog_type type);
BNDL_API const char *bndl_provenance_name(bndl_provenance provenance);

enum {
	/** Ids are bare names. A name that a type has in two scopes is then an error. */
	BNDL_CATALOG_NO_SCOPE = 1 << 0
};

typedef struct bndl_catalog_options {
	size_t size;
	/** An air.json. Default: AIR_CONFIG, else ./air.json, else the project's, else
	 *  ~/.air/air.json. */
	const char *config;
	uint64_t flags; /**< BNDL_CATALOG_* */
} bndl_catalog_options;

/** Loads every index, hydrates the plugins and resolves all references. BNDL_NOT_FOUND if there is
 *  no air.json, or a github:// repository is not in AIR's clone cache. After an error, the result
 *  holds the entries that could be read. */
BNDL_API bndl_status bndl_catalog_resolve(bndl_catalog **out, bndl_context *context,
					  const bndl_catalog_options *options);
/** The same, and also checks every file against its field rules, and that every path exists. */
BNDL_API bndl_status bndl_catalog_validate(bndl_catalog **out, bndl_context *context,
					   const bndl_catalog_options *options);

typedef struct bndl_catalog_hydrate_options {
	size_t size;
	/** An index of plugins, as a path or a github:// URI. Required. */
	const char *index;
	/** The key of the one entry to hydrate. Default: all. */
	const char *name;
	/** What stands in for the index's content, such as an editor's unsaved text. */
	const char *text;
	size_t text_length;
} bndl_catalog_hydrate_options;

/** Hydrates one index, or one entry of it, without an air.json. The result holds plugins alone, and
 *  their references stay as written. BNDL_NOT_FOUND if there is no such index or entry. */
BNDL_API bndl_status bndl_catalog_hydrate(bndl_catalog **out, bndl_context *context,
					  const bndl_catalog_hydrate_options *options);

/** The report's JSON has "config", "counts" and, from a resolve or hydrate that succeeded,
 *  "catalog". */
BNDL_API const bndl_report *bndl_catalog_report(const bndl_catalog *catalog);
BNDL_API void bndl_catalog_free(bndl_catalog *catalog);

/** Sets *out to what `air resolve --json` prints; free it with bndl_string_free(). If the catalog
 *  has an error, *out is NULL and that status is returned. */
BNDL_API bndl_status bndl_catalog_json(char **out, const bndl_catalog *catalog);

/** The absolute path of the air.json that was read, or NULL. */
BNDL_API const char *bndl_catalog_config(const bndl_catalog *catalog);
/** The entries of a type in load order, without the excluded ones. */
BNDL_API size_t bndl_catalog_count(const bndl_catalog *catalog, bndl_catalog_type type);
BNDL_API const bndl_catalog_entry *bndl_catalog_at(const bndl_catalog *catalog,
						   bndl_catalog_type type, size_t index);
/** By "@scope/name", or by a name that only one scope has; else NULL. */
BNDL_API const bndl_catalog_entry *bndl_catalog_find(const bndl_catalog *catalog,
						     bndl_catalog_type type, const char *id);

/** Such as "@local/bakery", and "bakery". */
BNDL_API const char *bndl_catalog_entry_id(const bndl_catalog_entry *entry);
BNDL_API const char *bndl_catalog_entry_name(const bndl_catalog_entry *entry);
/** The absolute path of the index that holds the entry. */
BNDL_API const char *bndl_catalog_entry_file(const bndl_catalog_entry *entry);

/* A field is named as in the JSON form; a dot steps one level in, as in "author.name". */

/** Where the field was written. */
BNDL_API bndl_provenance bndl_catalog_entry_provenance(const bndl_catalog_entry *entry,
						       const char *field);
/** NULL unless the field is a string. "path" is absolute. */
BNDL_API const char *bndl_catalog_entry_string(const bndl_catalog_entry *entry, const char *field);
/** The items of a list, such as "keywords" or "skills"; NULL for one that is not a string. In a
 *  resolved catalog, a list of references holds ids, with those of nested plugins. */
BNDL_API size_t bndl_catalog_entry_item_count(const bndl_catalog_entry *entry, const char *field);
BNDL_API const char *bndl_catalog_entry_item(const bndl_catalog_entry *entry, const char *field,
					     size_t index);
/** Sets *out to the whole entry as JSON; free it with bndl_string_free(). Fails with
 *  BNDL_NO_MEMORY or BNDL_MISUSE, and *out is then NULL. */
BNDL_API bndl_status bndl_catalog_entry_json(char **out, const bndl_catalog_entry *entry);

#ifdef __cplusplus
}
#endif

#endif
