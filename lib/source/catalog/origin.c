#include "source/catalog/origin.h"

#include "base/path.h"
#include "base/str.h"
#include "project/git/repository.h"

#include <string.h>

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

/* Scores a root whose url matches. The best has the deepest subdirectory that holds the project,
 * the next has none, and the worst has another. */
static size_t score(bndl__arena *arena, const bndl_catalog_entry *root, const char *top,
		    const char *project)
{
	const char *written = bndl__json_peek_string(root->written, "subdirectory");
	const char *folder =
		bndl__path_resolve(arena, top, written ? written + strspn(written, "/") : "");

	return 1 + (bndl__path_below(folder, project) ? strlen(folder) : 0);
}

static const bndl_catalog_entry *best_root(bndl__catalog *catalog, const char *key, const char *top)
{
	bndl__arena *arena = &catalog->report->arena;
	const bndl_catalog_entry *best = NULL;
	size_t best_score = 0;

	BNDL__EACH (const bndl_catalog_entry, root, &catalog->tables[BNDL_CATALOG_ROOTS].entries) {
		const char *url = bndl__json_peek_string(root->written, "url");
		bool matches = url && bndl__equal(remote_key(arena, url), key);
		size_t its_score = matches ? score(arena, root, top, catalog->project) : 0;

		if (its_score > best_score) {
			best = root;
			best_score = its_score;
		}
	}
	return best;
}

const bndl_catalog_entry *bndl__root_of_project(bndl__catalog *catalog)
{
	bndl__arena *arena = &catalog->report->arena;
	bndl__repository repository = { catalog->report, catalog->project };
	bool is_tracked = bndl__repository_find(&repository, catalog->project);
	const char *url = is_tracked ? bndl__repository_origin(&repository) : NULL;
	const char *key = url ? remote_key(arena, url) : NULL;
	const bndl_catalog_entry *root = key ? best_root(catalog, key, repository.top) : NULL;

	if (!root)
		bndl__error(catalog->report, BNDL_NOT_FOUND, "selection-empty",
			    catalog->config->json.display_path, "nothing is selected, and %s%s",
			    key ? "no root has the url " : "the project has no git origin",
			    key ? key : "")
			->hint = "select with --root, --plugin, --skill, --hook or --mcp-server; "
				 "bundlectl use refreshes an earlier selection";
	return root;
}
