/* An AIR catalog in memory. The parsed files are kept as they were written, and what resolution
 * works out stands beside them, so nothing is copied and every finding can point at its line.
 */
#ifndef BNDL_SOURCE_CATALOG_CATALOG_H
#define BNDL_SOURCE_CATALOG_CATALOG_H

#include "base/map.h"
#include "format/json/json.h"
#include "project/trust.h"

#include <bundlelife/catalog.h>

#define BNDL__CATALOG_TYPES ((bndl_catalog_type)(BNDL_CATALOG_HOOKS + 1))

#define BNDL__AIR_MANIFEST ".plugin/plugin.json"
#define BNDL__HOOK_FILE "HOOK.json"
#define BNDL__IN_ROOTS "default_in_roots"
#define BNDL__X_CONFIG "x-config"

typedef struct bndl__catalog bndl__catalog;

/* Where a path or a github:// URI leads on this machine. */
typedef struct bndl__catalog_source {
	const char *location; /* absolute */
	const char *scope;    /* "local", or "OWNER/REPO" */
	const char *clone;    /* the working tree that holds it; NULL if it is local */
} bndl__catalog_source;

typedef struct bndl__catalog_file {
	bndl__json_file json;
	const char *location;
	bndl__list errors; /* why a manifest did not load; each entry that uses it reports them */
	bool is_loaded;    /* of a manifest; that may have failed */
	bool is_used;      /* an entry has taken it for its manifest */
} bndl__catalog_file;

/* An index file, which maps names to the entries of one type. */
typedef struct bndl__index {
	bndl__catalog *catalog;
	bndl__catalog_file *file;
	bndl_catalog_type type;
	bndl__catalog_source source;
	const char *folder;
	const char *prefix; /* "@<scope>/" */
} bndl__index;

struct bndl_catalog_entry {
	const bndl__index *index;
	const char *id;
	const char *name; /* the end of id, after its last slash */
	json_t *written;  /* an object */
	const char *path; /* resolved; NULL unless a string was written */
	/* A plugin's plugin.json, or a hook's HOOK.json with the merged x-config; or NULL. */
	bndl__catalog_file *manifest;
	/* One list for each type: the entries that it refers to, or that belong to a root. NULL
	 * while all are empty. */
	bndl__list *members;
	struct bndl_catalog_entry *next_same_name; /* the next one of this name, in another scope */
	size_t mark;     /* equals catalog->passes once the current pass has seen it */
	unsigned height; /* how many levels of plugins it spans, itself included */
	enum { BNDL__UNEXPANDED, BNDL__EXPANDING, BNDL__LOOPING, BNDL__EXPANDED } expansion;
	bool excluded;
	bool lists_checked;
};

/* The entries of one type. */
typedef struct bndl__entry_table {
	bndl__list entries; /* in load order, without the excluded */
	bndl__map by_id;    /* with the excluded */
	bndl__map by_name;  /* the first of each name, without the excluded */
	bndl__map excluded; /* by name */
} bndl__entry_table;

/* Set the first seven fields, zero the rest, and close it whatever happens. */
struct bndl__catalog {
	bndl_report *report;
	const bndl_context *context; /* for use while loading */
	const char *project;         /* messages name files relative to this folder */
	bool validating;
	bool unscoped;
	bool deploying; /* then a missing or broken index is an error, not an empty index */
	const bndl__trust *trust;

	/* Its air.json lies in the project, so it may have come with a clone: what it names outside
	 * the project is read only if the user has allowed that. */
	bool is_confined;
	bool is_users_default; /* it is ~/.air/air.json, as the search found no other */

	bndl__catalog_file *config;
	bndl__list files;    /* every bndl__catalog_file */
	bndl__map manifests; /* by location */
	bndl__list listed;   /* the local folders that air.json leads to */
	bndl__map clones;    /* each working tree that was found, by its path */
	bndl__list clone_list;
	bndl__entry_table tables[BNDL__CATALOG_TYPES];
	size_t passes;      /* counts the traversals that visit each entry once */
	size_t derived;     /* items that nesting and roots have added to lists */
	bool is_incomplete; /* an index failed to load, so unknown references are not reported */
	bool resolved;      /* lists of references are to be read from `members` */
};

/* How a type is named. */
typedef struct bndl__type_names {
	const char *key;       /* in air.json and the output */
	const char *noun;      /* for one entry */
	const char *in_plugin; /* the key of a plugin's list of them, or NULL */
	const char *in_root;
} bndl__type_names;

extern const bndl__type_names bndl__catalog_names[BNDL__CATALOG_TYPES];
/* The order of the lists within an entry. */
extern const bndl_catalog_type bndl__list_order[BNDL__CATALOG_TYPES];
/* The fields that a plugin's manifest may supply, in order. Ends with NULL. */
extern const char *const bndl__body_fields[];

/* The key under which an owner lists entries of the target type, or NULL. */
const char *bndl__list_key(bndl_catalog_type owner, bndl_catalog_type target);

/* The entry's key in its index. */
const char *bndl__entry_key_of(const bndl_catalog_entry *entry);
/* Its id, or its name where scopes are dropped. */
const char *bndl__entry_label(const bndl_catalog_entry *entry);
/* For a message: the ids of the entry and of the next few that have its name. */
const char *bndl__same_name_ids(bndl__arena *arena, const bndl_catalog_entry *first);
/* A field as the index wrote it, else as a plugin's manifest did, else NULL. */
json_t *bndl__entry_value(const bndl_catalog_entry *entry, const char *key);
/* The entries of that type that the entry refers to, or that belong to a root. Never NULL. */
const bndl__list *bndl__members(const bndl_catalog_entry *entry, bndl_catalog_type type);
/* The same list, to change; NULL if memory ran out. */
bndl__list *bndl__members_to_fill(bndl_catalog_entry *entry, bndl_catalog_type type);

/* The entry that an id or a name stands for in any scope, or NULL. For a name that several
 * scopes have it is the first, whose next_same_name is set. */
bndl_catalog_entry *bndl__table_find(const bndl__entry_table *table, const char *id_or_name);
/* A hint that lists the first few ids. */
const char *bndl__available_hint(bndl__arena *arena, const bndl__entry_table *table);

/* The entry, field or list item that a diagnostic points at. */
typedef struct bndl__field_position {
	const bndl_catalog_entry *entry;
	const char *field; /* or NULL for the entry itself */
	size_t item;       /* in the field's list, from 1; 0 for the field itself */
} bndl__field_position;

#define BNDL__AT_FIELD(entry, field, item) ((bndl__field_position){ (entry), (field), (item) })

/* A diagnostic in the index or the manifest, whichever wrote the field. Its message starts with the
 * entry's noun and key, such as: Plugin "bakery". */
bndl_diagnostic *bndl__entry_finding(bndl__field_position where, bndl_severity severity,
				     const char *code, const char *format, ...) BNDL__PRINTF(4, 5);
/* A missing or broken index is an error when validating or deploying, and otherwise a warning. */
bndl_severity bndl__broken_index_severity(const bndl__catalog *catalog);
/* Counts the items that nesting or a root is about to add to a list. Past the limit it returns
 * false, and reports that once. */
bool bndl__may_derive(const bndl_catalog_entry *entry, size_t items);

/* An unopened file that the catalog will close; NULL if memory ran out. */
bndl__catalog_file *bndl__catalog_file_new(bndl__catalog *catalog, const char *location);
/* A location's path in the project, by whichever name it was reached; or NULL. A link that leads
 * out of the project is still the project's file, and so no more trusted than the rest. */
const char *bndl__path_in_project(const bndl__catalog *catalog, const char *location);
/* bndl__may_read() for a file or folder of the catalog. */
bool bndl__catalog_may_read(const bndl__catalog *catalog, const char *location);
bndl__reading bndl__catalog_file_load(bndl__catalog *catalog, bndl__catalog_file *file);
const char *bndl__catalog_display_path(const bndl__catalog *catalog, const char *location);
void bndl__catalog_close(bndl__catalog *catalog);

#endif
