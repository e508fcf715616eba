/* The root that a project belongs to, by the origin in its repository's own git configuration. */
#include "catalog/pack.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"

#include <string.h>

#define GIT_LINK "gitdir:"

/* The file's trimmed text; NULL if it is absent or a folder, or after an error. */
static const char *read_git_file(bndl__catalog *catalog, const char *folder, const char *name)
{
	bndl__arena *arena = &catalog->report->arena;
	const char *location = bndl__path_join(arena, folder, name);
	bndl__buffer text = bndl__buffer_new(arena);
	int error = bndl__read_file(BNDL__NO_DIR, location, BNDL__MAX_JSON_SIZE, &text, NULL);
	const char *kept = bndl__trim(arena, bndl__buffer_keep(&text));

	if (error && error != EISDIR && !bndl__is_absent(error))
		bndl__fail_os(catalog->report, error, bndl__catalog_shown(catalog, location),
			      "cannot read");
	return error ? NULL : kept;
}

/* The configuration of a repository whose top is folder: a clone, a submodule or a worktree. */
static const char *git_config_in(bndl__catalog *catalog, const char *folder)
{
	bndl__arena *arena = &catalog->report->arena;
	const char *link = read_git_file(catalog, folder, ".git");
	bool is_linked = link && bndl__starts_with(link, GIT_LINK);
	const char *store = bndl__path_resolve(
		arena, folder, is_linked ? bndl__trim(arena, link + strlen(GIT_LINK)) : ".git");
	const char *common = read_git_file(catalog, store, "commondir");

	return read_git_file(catalog, common ? bndl__path_resolve(arena, store, common) : store,
			     "config");
}

static const char *origin_in(bndl__arena *arena, const char *config)
{
	bndl__list lines = bndl__split(arena, config, "\n");
	bool in_origin = false;

	BNDL__EACH (const char, line, &lines) {
		bndl__list words = bndl__split(arena, line, "[] \t=\"#;");
		const char *first = bndl__list_at(&words, 0);

		if (*line == '[')
			in_origin = bndl__equal_nocase(first, "remote") &&
				    bndl__equal(bndl__list_at(&words, 1), "origin");
		else if (in_origin && bndl__is_alnum(*line) && bndl__equal_nocase(first, "url"))
			return bndl__list_at(&words, 1);
	}
	return NULL;
}

/* "host/path" for any spelling of a remote: no scheme, credentials, port or ".git". */
static const char *remote_key(bndl__arena *arena, const char *url)
{
	const char *scheme_end = strstr(url, "://");
	const char *host = scheme_end ? scheme_end + strlen("://") : url;

	for (const char *at = host; *at && *at != '/'; at++)
		if (*at == '@')
			host = at + 1;

	size_t host_length = strcspn(host, ":/");
	const char *path = host + (scheme_end ? strcspn(host, "/") : host_length);

	path = bndl__path_resolve(arena, "/", path + (*path == ':'));

	size_t path_length = strlen(path) - (bndl__ends_with(path, ".git") ? strlen(".git") : 0);

	return bndl__concat(arena, bndl__lower(arena, bndl__copy_bytes(arena, host, host_length)),
			    bndl__copy_bytes(arena, path, path_length), "");
}

/* Best is the deepest subdirectory that holds the project, then none, then any other. */
static size_t fit(bndl__arena *arena, const bndl_catalog_entry *root, const char *top,
		  const char *project)
{
	const char *written = json_string_value(json_object_get(root->written, "subdirectory"));
	const char *folder =
		bndl__path_resolve(arena, top, written ? written + strspn(written, "/") : "");

	return 1 + (bndl__path_below(folder, project) ? strlen(folder) : 0);
}

static const bndl_catalog_entry *best_root(bndl__catalog *catalog, const char *key, const char *top)
{
	bndl__arena *arena = &catalog->report->arena;
	const bndl_catalog_entry *best = NULL;
	size_t best_fit = 0;

	BNDL__EACH (const bndl_catalog_entry, root, &catalog->shelves[BNDL_CATALOG_ROOTS].entries) {
		const char *url = json_string_value(json_object_get(root->written, "url"));
		bool matches = url && bndl__equal(remote_key(arena, url), key);
		size_t its_fit = matches ? fit(arena, root, top, catalog->project) : 0;

		if (its_fit > best_fit) {
			best = root;
			best_fit = its_fit;
		}
	}
	return best;
}

const bndl_catalog_entry *bndl__root_of_project(bndl__catalog *catalog)
{
	bndl__arena *arena = &catalog->report->arena;
	const char *top = catalog->project;
	const char *config;

	while (!(config = git_config_in(catalog, top)) && strlen(top) > 1)
		top = bndl__path_parent(arena, top);

	const char *url = config ? origin_in(arena, config) : NULL;
	const char *key = url ? remote_key(arena, url) : NULL;
	const bndl_catalog_entry *root = key ? best_root(catalog, key, top) : NULL;

	if (!root)
		bndl__error(catalog->report, BNDL_NOT_FOUND, "selection-empty",
			    catalog->config->json.shown, "nothing is selected, and %s%s",
			    key ? "no root has the url " : "the project has no git origin",
			    key ? key : "")
			->hint = "select with --root, --plugin, --skill, --hook or --mcp-server; "
				 "bundlectl use refreshes an earlier selection";
	return root;
}
