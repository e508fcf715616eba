#include "source/git/address.h"

#include "base/buffer.h"
#include "base/path.h"
#include "base/str.h"
#include "source/plugin/read.h"
#include "source/walk.h"
#include "state/pins.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_HOST "github.com"
#define SCHEME_END "://"

enum { LONGEST_PART = 2048 };

static const char *before(bndl__arena *arena, const char *text, const char *end)
{
	return end ? bndl__copy_bytes(arena, text, (size_t)(end - text)) : text;
}

static const char *without_suffix(bndl__arena *arena, const char *text, const char *suffix)
{
	return bndl__ends_with(text, suffix) ?
		       bndl__copy_bytes(arena, text, strlen(text) - strlen(suffix)) :
		       text;
}

static const char *percent_decoded(bndl__arena *arena, const char *text)
{
	bndl__buffer out = bndl__buffer_new(arena);

	for (; *text; text++) {
		char byte = *text;

		if (byte == '%' && strspn(text + 1, "0123456789abcdefABCDEF") >= 2 &&
		    !bndl__starts_with(text, "%00")) {
			byte = (char)strtol((const char[]){ text[1], text[2], '\0' }, NULL, 16);
			text += 2;
		}
		bndl__put_char(&out, byte);
	}
	return bndl__buffer_keep(&out);
}

bool bndl__is_git_url(const char *text)
{
	return text[strcspn(text, ":/")] == ':';
}

const char *bndl__git_protocol(bndl__arena *arena, const char *url)
{
	const char *colon = strchr(url, ':');

	if (!colon || !bndl__is_git_url(url))
		return "file";
	if (!bndl__starts_with(colon, SCHEME_END) && colon[1] != ':')
		return "ssh";

	const char *scheme = bndl__lower(arena, before(arena, url, colon));

	/* With two colons, git would run a helper of that name. */
	if (colon[1] == ':')
		return strchr(scheme, '[') ? "ssh" : bndl__concat(arena, scheme, "::", "");
	return bndl__equal(scheme, "git+ssh") ? "ssh" : scheme;
}

const char *bndl__local_repository(bndl__arena *arena, const char *url)
{
	if (!bndl__is_git_url(url))
		return url;
	if (!bndl__equal(bndl__git_protocol(arena, url), "file"))
		return NULL;

	const char *path = strchr(url + strlen("file" SCHEME_END), '/');

	return path ? percent_decoded(arena, path) : "/";
}

bool bndl__is_git_shorthand(bndl__arena *arena, const char *text)
{
	bndl__list names = bndl__split(arena, before(arena, text, strchr(text, '#')), "/");
	const char *first = bndl__list_at(&names, 0);
	size_t needed = first && strchr(first, '.') ? 3 : 2;

	if (!bndl__is_alnum(*text) || names.count < needed)
		return false;
	for (size_t i = 0; i < needed; i++)
		if (!bndl__is_made_of(names.items[i], "._-") ||
		    !bndl__path_is_plain(names.items[i]))
			return false;
	return true;
}

static bndl__git_location expand_shorthand(bndl__arena *arena, const char *text)
{
	bndl__list names = bndl__split(arena, text, "/");

	if (arena->failed)
		return (bndl__git_location){ "" };

	bool has_host = strchr(names.items[0], '.') != NULL;
	const bndl__list repository = { names.items, has_host ? 3 : 2 };
	const bndl__list path = { names.items + repository.count, names.count - repository.count };

	return (bndl__git_location){ bndl__concat(arena, "https://",
						  has_host ? "" : DEFAULT_HOST "/",
						  bndl__join(arena, &repository, "/")),
				     .path = path.count ? bndl__join(arena, &path, "/") : NULL };
}

/* GitLab marks the end of the repository's path with a dash. Elsewhere that path has two names. */
static void split_browser_url(bndl__arena *arena, bndl__git_address *address)
{
	const char *url = address->location.url;
	const char *end = strstr(url, "/-/");
	const char *view = end ? end + strlen("/-") : strstr(url, SCHEME_END) + strlen(":/");

	for (int i = 0; !end && view && i < 3; i++)
		view = strchr(view + 1, '/');
	if (!view || !(bndl__starts_with(view, "/tree/") || bndl__starts_with(view, "/blob/")))
		return;

	const char *rest = view + strlen("/tree/");

	rest = percent_decoded(arena, before(arena, rest, strchr(rest, '?')));
	address->location.url = before(arena, url, end ? end : view);
	/* The page of a file, such as a SKILL.md, stands for its folder. */
	address->ref_and_path = bndl__starts_with(view, "/blob/") ?
					bndl__path_parent(arena, rest) :
					without_suffix(arena, rest, "/");
	address->location.ref = NULL; /* it was an anchor in the page */
}

bndl__git_address bndl__parse_git_address(bndl__arena *arena, const char *text, bool is_path)
{
	const char *trimmed = bndl__trim(arena, text);
	const char *host = strstr(trimmed, SCHEME_END);
	const char *rest = host ? host + strlen(SCHEME_END) : trimmed;
	/* Before the path, a "#" is part of a password. */
	const char *hash = strrchr(host ? rest + strcspn(rest, "/") : rest, '#');
	const char *url = before(arena, trimmed, hash);
	bndl__git_address address = { { url } };

	if (!is_path && bndl__is_git_shorthand(arena, url))
		address.location = expand_shorthand(arena, url);
	address.location.ref = hash && hash[1] ? hash + 1 : NULL;
	if (bndl__starts_with(url, "https" SCHEME_END) || bndl__starts_with(url, "http" SCHEME_END))
		split_browser_url(arena, &address);
	return address;
}

/* The last "@" among so many bytes, or NULL. */
static const char *last_at_sign(const char *text, size_t length)
{
	while (length--)
		if (text[length] == '@')
			return text + length;
	return NULL;
}

const char *bndl__without_credentials(bndl__arena *arena, const char *text)
{
	bndl__buffer out = bndl__buffer_new(arena);

	for (const char *host; (host = strstr(text, SCHEME_END));) {
		host += strlen(SCHEME_END);

		const char *at = last_at_sign(host, strcspn(host, "/ \n"));

		bndl__put_bytes(&out, text, (size_t)(host - text));
		text = at ? at + 1 : host;
	}
	bndl__put(&out, text);
	return bndl__buffer_keep(&out);
}

/* Over HTTP the user's name is often the token itself. SSH needs the name, which is no secret. */
static void take_credential(bndl__arena *arena, bndl__git_address *address, const char *protocol)
{
	const char *url = address->location.url;
	const char *user = strstr(url, SCHEME_END);

	if (!user)
		return;
	user += strlen(SCHEME_END);

	const char *at = last_at_sign(user, strcspn(user, "/"));
	const char *colon = strchr(user, ':');

	if (at && !bndl__equal(protocol, "ssh")) {
		address->secret_url = url;
		address->location.url = bndl__concat(arena, before(arena, url, user), at + 1, "");
	} else if (at && colon && colon < at) {
		address->location.url = bndl__concat(arena, before(arena, url, colon), at, "");
	}
}

static bool is_fit(const char *text)
{
	return *text && *text != '-' && strlen(text) <= LONGEST_PART && bndl__is_clean_name(text);
}

/* Whether what seems to be a host and a path is really a name and a password that were not
 * percent-encoded, as in https://me:pass/word@host or me:password@host:path. */
static bool has_stray_password(const char *url)
{
	const char *start = strstr(url, SCHEME_END);

	start = start ? start + strlen(SCHEME_END) : url;

	const char *colon = start + strcspn(start, ":/[");

	return *colon == ':' && strchr(colon, '@') &&
	       colon[1 + strspn(colon + 1, "0123456789")] != '/';
}

/* Why the URL is refused, or NULL. The reason never quotes it, as it may hold a secret. */
static const char *fault_of_url(const char *url, const char *protocol)
{
	static const char *const protocols[] = { "https", "ssh", "http", "git", "file", NULL };

	if (!is_fit(url) || strstr(url, SCHEME_END "-") || strstr(url, "@-"))
		return "it is empty or too long, starts with \"-\", or has a control character";
	if (bndl__index_of(protocols, protocol) < 0)
		return "it is not for https, ssh, http, git or file";
	if (!bndl__equal(protocol, "file") && (strchr(url, '?') || has_stray_password(url)))
		return "it has a query or a misplaced password, which must not be stored";
	return NULL;
}

static bool is_ref(const char *ref)
{
	return is_fit(ref) && bndl__path_is_plain(ref) && !strpbrk(ref, " ~^:?*[\\");
}

bool bndl__check_git_address(bndl_report *report, bndl__git_address *address)
{
	bndl__arena *arena = &report->arena;
	bndl__git_location *location = &address->location;
	const char *protocol = bndl__git_protocol(arena, location->url);
	const char *path = bndl__component_path(arena, location->path ? location->path : "");
	const char *ref = location->ref ? bndl__trim(arena, location->ref) : NULL;

	take_credential(arena, address, protocol);

	const char *fault = fault_of_url(location->url, protocol);

	if (!fault && address->secret_url && !is_fit(address->secret_url))
		fault = "its credential is too long, or has a control character";
	if (fault) {
		bndl__error(report, BNDL_INVALID, "bad-url", NULL,
			    "the repository's URL cannot be used: %s", fault)
			->hint =
			"give OWNER/REPO or a git URL, and keep secrets in git's credential helper";
	} else if ((ref && !is_ref(ref)) ||
		   (address->ref_and_path && !bndl__path_is_plain(address->ref_and_path))) {
		bndl__error(report, BNDL_INVALID, "bad-ref", NULL,
			    "the ref for %s is not the name of a branch, a tag or a commit",
			    location->url);
	} else if (!path || (*path && !bndl__is_clean_name(path))) {
		bndl__error(report, BNDL_INVALID, "bad-path", NULL,
			    "the path \"%s\" leaves the repository", location->path);
	} else {
		location->path = *path ? path : NULL;
		location->ref = ref && bndl__is_commit_id(bndl__lower(arena, ref)) ?
					bndl__lower(arena, ref) :
					ref;
		return !arena->failed;
	}
	return false;
}

const char *bndl__git_folder_name(bndl__arena *arena, const bndl__git_location *location)
{
	const char *local = bndl__local_repository(arena, location->url);
	const char *url = without_suffix(arena, local ? local : location->url, "/");
	bndl__list all = bndl__split(arena,
				     bndl__path_join(arena, without_suffix(arena, url, ".git"),
						     location->path ? location->path : ""),
				     "/:");
	const char *name = "source";
	const char *parent = NULL;

	BNDL__EACH (const char, each, &all) {
		if (*each == '.' || !bndl__is_clean_name(each))
			continue;
		parent = each_index ? name : NULL;
		name = each;
	}
	/* So many repositories and folders have this name that their ids would clash. */
	return parent && bndl__equal(name, "skills") ? bndl__concat(arena, parent, "-", name) :
						       name;
}
