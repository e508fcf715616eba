#include "source/catalog/uri.h"

#include "base/path.h"
#include "base/str.h"
#include "os/input.h"
#include "source/forms.h"

#include <string.h>

#define SCHEME_END "://"

/* What follows "<scheme>://", or NULL. */
static const char *after_scheme(const char *string)
{
	if (!bndl__is_alnum(*string) || bndl__is_digit(*string))
		return NULL;
	while (bndl__is_alnum(*string) || (*string && strchr("+.-", *string)))
		string++;
	return bndl__starts_with(string, SCHEME_END) ? string + strlen(SCHEME_END) : NULL;
}

static bool has_scheme(const char *string, const char *scheme)
{
	for (; *scheme && bndl__to_lower(*string) == *scheme; scheme++)
		string++;
	return !*scheme && bndl__starts_with(string, SCHEME_END);
}

bool bndl__is_catalog_uri(const char *string)
{
	return after_scheme(string) && !has_scheme(string, "file");
}

static bool is_safe_part(const char *part)
{
	return bndl__is_made_of(part, "._/-") && !strstr(part, "..");
}

/* Takes what stands before the next slash, and that slash. */
static const char *take_name(bndl__arena *arena, const char **rest)
{
	size_t length = strcspn(*rest, "/");
	const char *name = bndl__copy_bytes(arena, *rest, length);

	*rest += length + ((*rest)[length] == '/');
	return name;
}

/* Cuts *part at its last "@", and returns what followed; NULL if it has none. */
static const char *take_ref(bndl__arena *arena, const char **part)
{
	const char *at = strrchr(*part, '@');

	if (at)
		*part = bndl__copy_bytes(arena, *part, (size_t)(at - *part));
	return at ? at + 1 : NULL;
}

const char *bndl__github_parse(bndl__arena *arena, bndl__github_uri *uri, const char *string)
{
	if (!has_scheme(string, "github"))
		return "there is no provider for its scheme";
	uri->path = string + strlen("github" SCHEME_END);
	uri->owner = take_name(arena, &uri->path);
	uri->repository = take_name(arena, &uri->path);
	uri->ref = take_ref(arena, &uri->repository);

	const char *late_ref = take_ref(arena, &uri->path);

	if (!*uri->owner || !*uri->repository)
		return "it lacks an owner or a repository";
	if (uri->ref && late_ref)
		return "it names a ref twice";
	if (!uri->ref)
		uri->ref = late_ref ? late_ref : "HEAD";
	if (!*uri->ref)
		return "no ref follows its \"@\"";
	if (!is_safe_part(uri->owner) || !is_safe_part(uri->repository) ||
	    !is_safe_part(uri->ref) || !is_safe_part(uri->path))
		return "its parts may hold only letters, digits and . _ / -, and no \"..\"";
	return NULL;
}

static const bndl__locate_error *keep_error(bndl__catalog *catalog, bndl__locate_error why)
{
	static const bndl__locate_error no_memory = { BNDL_NO_MEMORY, "no-memory", "", NULL };
	const bndl__locate_error *kept = bndl__clone(&catalog->report->arena, &why, sizeof(why));

	return kept ? kept : &no_memory;
}

/* Sets *found, and returns NULL unless the system could not tell. */
static const bndl__locate_error *check_exists(bndl__catalog *catalog, const char *location,
					      bool *found)
{
	bndl_report *report = catalog->report;
	bndl__file_stat stat;
	int error = bndl__input_stat_target(report, location, &stat);

	*found = !error;
	if (!error || bndl__is_absent(error))
		return NULL;

	size_t mark = report->diagnostics.count;
	const bndl_diagnostic *failure = bndl__fail_os(report, error, NULL, location);

	report->diagnostics.count = mark;
	return keep_error(catalog, (bndl__locate_error){ failure->status, failure->code,
							 failure->message, NULL });
}

static bool prefers_https(const bndl__catalog *catalog)
{
	bndl__arena *arena = &catalog->report->arena;
	const char *protocol = bndl__getenv(arena, catalog->context, "AIR_GIT_PROTOCOL");

	if (!protocol && catalog->config)
		protocol = bndl__json_get_string(arena, catalog->config->json.root, "gitProtocol");
	return bndl__equal(protocol, "https");
}

/* The parts of a URI need no quotes, and the shell finds the home folder itself. */
static const char *clone_command(const bndl__catalog *catalog, const bndl__github_uri *uri,
				 const char *below_home)
{
	bndl__arena *arena = &catalog->report->arena;
	const char *host = prefers_https(catalog) ? "https://github.com/" : "git@github.com:";
	const char *operands = bndl__format(arena, "%s%s/%s.git ~/%s", host, uri->owner,
					    uri->repository, below_home);

	if (bndl__matches_commit(uri->ref))
		return bndl__format(arena, "run: git clone %s && git -C ~/%s checkout %s", operands,
				    below_home, uri->ref);
	if (bndl__equal(uri->ref, "HEAD"))
		return bndl__format(arena, "run: git clone --depth 1 %s", operands);
	return bndl__format(arena, "run: git clone --depth 1 --branch=%s %s", uri->ref, operands);
}

static const bndl__locate_error *find_clone(bndl__catalog_source *source, bndl__catalog *catalog,
					    const bndl__github_uri *uri)
{
	bndl__arena *arena = &catalog->report->arena;
	const char *below_home =
		bndl__format(arena, ".air/cache/github/%s/%s", source->scope, uri->ref);

	source->clone = bndl__map_get(&catalog->clones, below_home);
	if (source->clone)
		return NULL;

	const char *home = bndl__getenv(arena, catalog->context, "HOME");
	const bndl__locate_error *failure = NULL;
	bool found = false;

	if (home) {
		source->clone = bndl__path_resolve(arena, catalog->context->folder,
						   bndl__path_join(arena, home, below_home));
		failure = check_exists(catalog, bndl__path_join(arena, source->clone, ".git"),
				       &found);
	}
	if (found) {
		bndl__map_put(arena, &catalog->clones, below_home, source->clone);
		bndl__list_add(arena, &catalog->clone_list, source->clone);
	}
	if (found || failure)
		return failure;
	return keep_error(
		catalog,
		(bndl__locate_error){ BNDL_NOT_FOUND, "clone-missing",
				      bndl__format(arena, "%s at %s is not in AIR's clone cache",
						   source->scope, uri->ref),
				      home ? clone_command(catalog, uri, below_home) :
					     "set HOME to the folder that holds .air" });
}

static const bndl__locate_error *find_remote(bndl__catalog_source *source, bndl__catalog *catalog,
					     const char *written)
{
	bndl__arena *arena = &catalog->report->arena;
	bndl__github_uri uri;
	const char *fault = bndl__github_parse(arena, &uri, written);
	bool found;

	if (fault)
		return keep_error(catalog,
				  (bndl__locate_error){
					  BNDL_INVALID, "uri-invalid",
					  bndl__format(arena, "cannot use %s: %s", written, fault),
					  "write a path, or github://OWNER/REPO[@REF]/PATH" });
	source->scope = bndl__concat(arena, uri.owner, "/", uri.repository);

	const bndl__locate_error *failure = find_clone(source, catalog, &uri);

	if (failure)
		return failure;
	source->location =
		bndl__path_resolve(arena, source->clone, uri.path + strspn(uri.path, "/"));
	failure = check_exists(catalog, source->location, &found);
	if (found || failure)
		return failure;
	return keep_error(catalog, (bndl__locate_error){
					   BNDL_NOT_FOUND, "path-missing",
					   bndl__format(arena, "%s is not in the clone at %s",
							uri.path, source->clone),
					   "correct the path, or update the clone with git pull" });
}

const bndl__locate_error *bndl__locate(bndl__catalog_source *source, bndl__catalog *catalog,
				       const char *base, const char *written)
{
	*source = (bndl__catalog_source){ .scope = "local" };
	if (bndl__is_catalog_uri(written))
		return find_remote(source, catalog, written);
	source->location = bndl__path_resolve(&catalog->report->arena, base, written);
	return NULL;
}

void bndl__complete_locate_error(bndl_diagnostic *error, const bndl__locate_error *failure)
{
	error->status = failure->status;
	error->hint = failure->hint;
}
