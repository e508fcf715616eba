#include "source/catalog/discover.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "format/pattern.h"
#include "os/input.h"
#include "source/catalog/index.h"

#include <string.h>

#define SCHEMA_SUFFIX ".schema.json"

enum { DEEPEST_READ = 3, NO_TYPE = -1 };

typedef struct walk {
	bndl__catalog *catalog;
	const bndl__catalog_source *top;
	bndl__arena *scratch;
	bndl__list ignored;
	bndl__list candidates; /* paths below the top */
} walk;

/* AIR skips the files and folders that it cannot use. So the errors after mark are dropped, or, if
 * the file looks like an index (`wanted`), reported as those of a broken index. A failed system
 * call always stays an error. */
static void tolerate_errors(bndl__catalog *catalog, size_t mark, bool wanted)
{
	bndl__list *all = &catalog->report->diagnostics;
	size_t kept = mark;

	for (size_t i = mark; i < all->count; i++) {
		bndl_diagnostic *error = all->items[i];

		if (bndl__equal(error->code, "permission-denied"))
			error->status = BNDL_INVALID;
		if (error->status < BNDL_IO && !wanted)
			continue;
		if (error->status < BNDL_IO) {
			error->severity = bndl__broken_index_severity(catalog);
			error->message =
				bndl__concat(&catalog->report->arena,
					     "left out of the catalog: ", error->message, "");
		}
		all->items[kept++] = error;
	}
	all->count = kept;
}

static void read_ignore_file(walk *state)
{
	bndl__catalog *catalog = state->catalog;
	const char *location = bndl__path_join(state->scratch, state->top->location, ".gitignore");
	bndl__buffer text = bndl__buffer_new(state->scratch);

	/* Without these rules the walk would find other indexes, so an error here is never dropped.
	 */
	if (bndl__catalog_may_read(catalog, location) &&
	    bndl__read_text(catalog->report, location,
			    bndl__catalog_display_path(catalog, location), BNDL__MAX_IGNORE_SIZE,
			    &text, NULL) == BNDL__READ_OK)
		state->ignored = bndl__ignore_parse(state->scratch, text.data);
	bndl__buffer_free(&text);
}

static bool is_entered(const bndl__dirent *dirent, int depth)
{
	static const char *const skipped[] = { "node_modules", "dist",   "build", "coverage",
					       "target",       "vendor", NULL };

	return dirent->type == BNDL__FOLDER && depth < DEEPEST_READ &&
	       bndl__index_of(skipped, dirent->name) < 0;
}

static bool find_json_files(walk *state, const char *folder, int depth)
{
	bndl__catalog *catalog = state->catalog;
	const char *location = bndl__path_join(state->scratch, state->top->location, folder);
	size_t mark = catalog->report->diagnostics.count;
	bndl__list dirents;
	int error = bndl__input_list(catalog->report, state->scratch, location, &dirents);

	if (error && !bndl__is_absent(error)) {
		bndl__fail_os(catalog->report, error, bndl__catalog_display_path(catalog, location),
			      "cannot list");
		tolerate_errors(catalog, mark, true);
	}
	if (!error && !depth)
		read_ignore_file(state);
	BNDL__EACH (const bndl__dirent, dirent, &dirents) {
		bool enters = is_entered(dirent, depth);
		bool is_json = dirent->type == BNDL__REGULAR_FILE &&
			       bndl__ends_with(dirent->name, ".json");

		if (*dirent->name == '.' || !(enters || is_json))
			continue;

		const char *path = bndl__path_join(state->scratch, folder, dirent->name);

		if (bndl__is_ignored(&state->ignored, path, enters))
			continue;
		if (enters)
			find_json_files(state, path, depth + 1);
		else
			bndl__list_add(state->scratch, &state->candidates, path);
	}
	return !bndl__is_absent(error);
}

/* Unicode's default order for ASCII; other bytes follow in their own order. */
static int collation_weight(char byte)
{
	static const char signs[] = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
	const char *sign = bndl__is_alnum(byte) ? NULL : strchr(signs, byte);

	if (!byte)
		return 0;
	return 1 + (sign ? (int)(sign - signs) :
			   (int)sizeof(signs) + (unsigned char)bndl__to_lower(byte));
}

static int collate(const void *left, const void *right)
{
	const char *a = BNDL__ITEM(left);
	const char *b = BNDL__ITEM(right);
	size_t i = 0;

	while (a[i] && bndl__to_lower(a[i]) == bndl__to_lower(b[i]))
		i++;

	int order = collation_weight(a[i]) - collation_weight(b[i]);

	return order ? order : strcmp(b, a); /* lower case first */
}

static int type_by_schema(bndl__arena *arena, const char *schema)
{
	size_t end = strcspn(schema, "?#");
	size_t start = end;

	while (start && schema[start - 1] != '/' && schema[start - 1] != '\\')
		start--;

	const char *name = bndl__copy_bytes(arena, schema + start, end - start);

	for (bndl_catalog_type type = 0; type < BNDL__CATALOG_TYPES; type++) {
		const char *key = bndl__catalog_names[type].key;

		if (bndl__equal_nocase(name, bndl__concat(arena, key, SCHEMA_SUFFIX, "")))
			return (int)type;
	}
	return NO_TYPE;
}

static bool has_word(const char *name, const char *word)
{
	for (size_t length = 0; *name; name += length + (name[length] != '\0')) {
		length = strcspn(name, "._-");
		if (length == strlen(word) && bndl__starts_with(name, word))
			return true;
	}
	return false;
}

static int type_by_name(bndl__arena *arena, const char *path)
{
	static const bndl_catalog_type precedence[] = {
		BNDL_CATALOG_REFERENCES, BNDL_CATALOG_PLUGINS, BNDL_CATALOG_SKILLS,
		BNDL_CATALOG_ROOTS,      BNDL_CATALOG_HOOKS,   BNDL_CATALOG_MCP,
	};
	const char *name = bndl__lower(arena, bndl__path_name(path));

	if (bndl__ends_with(name, SCHEMA_SUFFIX))
		return NO_TYPE;
	for (size_t i = 0; i < BNDL__COUNT(precedence); i++)
		if (has_word(name, bndl__catalog_names[precedence[i]].key))
			return (int)precedence[i];
	return NO_TYPE;
}

bool bndl__index_type_of(bndl__arena *arena, const char *path, const json_t *root,
			 bndl_catalog_type *type)
{
	const char *schema = bndl__json_peek_string(root, "$schema");
	int found = schema ? type_by_schema(arena, schema) : type_by_name(arena, path);

	*type = found == NO_TYPE ? BNDL_CATALOG_SKILLS : (bndl_catalog_type)found;
	return found != NO_TYPE;
}

static bndl__index *read_if_index(walk *state, const char *path)
{
	bndl__catalog *catalog = state->catalog;
	size_t mark = catalog->report->diagnostics.count;
	bndl__catalog_source source = *state->top;
	bndl__index *index = NULL;

	source.location = bndl__path_join(&catalog->report->arena, source.location, path);

	bndl__catalog_file *file = bndl__catalog_file_new(catalog, source.location);
	bool parsed = bndl__catalog_file_load(catalog, file) == BNDL__READ_OK;
	bndl_catalog_type type;
	bool is_index =
		bndl__index_type_of(state->scratch, path, parsed ? file->json.root : NULL, &type);

	if (parsed && is_index)
		index = bndl__index_new(catalog, file, type, &source);
	if (file && !index)
		bndl__json_close(&file->json);
	tolerate_errors(catalog, mark, is_index);
	return index;
}

bool bndl__discover_indexes(bndl__catalog *catalog, const bndl__catalog_source *folder,
			    bndl__list *indexes)
{
	bndl__arena scratch = { 0 };
	walk state = { .catalog = catalog, .top = folder, .scratch = &scratch };
	bool exists = find_json_files(&state, "", 0);

	bndl__list_sort(&state.candidates, collate);
	BNDL__EACH (const char, path, &state.candidates)
		bndl__list_add(&catalog->report->arena, indexes, read_if_index(&state, path));
	bndl__scratch_free(&scratch, &catalog->report->arena);
	return exists;
}
