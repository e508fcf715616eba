#include "source/plugin/identity.h"

#include "base/str.h"
#include "format/json/schema.h"

#include <string.h>

const char *const bndl__inert_agent_keys[] = { "hooks", "mcpServers", "permissionMode", NULL };

bool bndl__is_context_file(const char *path)
{
	return bndl__equal_nocase(path, "CLAUDE.md") || bndl__equal_nocase(path, "CLAUDE.local.md");
}

bool bndl__is_server_archive(const char *path)
{
	return bndl__ends_with(path, ".mcpb") || bndl__ends_with(path, ".dxt");
}

/* The words of name with a hyphen on each side, so that whole words are plain to search for. */
static const char *fenced_words(bndl__arena *arena, const char *name)
{
	return bndl__concat(arena, "-", bndl__slug(arena, name), "-");
}

static bool starts_with_any(const char *words, const char *const *phrases)
{
	while (*phrases && !bndl__starts_with(words, *phrases))
		phrases++;
	return *phrases;
}

static const char *const official[] = { "-official-claude-", "-claude-official-",
					"-official-anthropic-", "-anthropic-official-", NULL };

bndl__name_standing bndl__plugin_name_standing(bndl__arena *arena, const char *name)
{
	static const char *const brands[] = { "-claude-", "-anthropic-", "-anthropics-", NULL };
	const char *words = fenced_words(arena, name);

	if (starts_with_any(words, brands) || bndl__holds_any(words, official) ||
	    bndl__equal(words, "-claudecode-") ||
	    (bndl__starts_with(words, "-cc-plugin-") && !bndl__equal(words, "-cc-plugin-")))
		return BNDL__NAME_RESERVED;
	return bndl__holds_any(words, brands) ? BNDL__NAME_SUGGESTIVE : BNDL__NAME_FREE;
}

bool bndl__marketplace_name_is_reserved(bndl__arena *arena, const char *name)
{
	static const char *const built_in[] = { "skills-dir", "inline", "builtin", NULL };
	static const char *const posing[] = { "-claude-marketplace-", "-claude-plugins-",
					      "-anthropic-marketplace-", "-anthropic-plugins-",
					      NULL };
	/* Anthropic's own. The client checks their source only when one is added. */
	static const char *const genuine[] = { "claude-plugins-official", "anthropic-marketplace",
					       "anthropic-plugins", NULL };
	const char *lower = bndl__lower(arena, name);
	const char *words = fenced_words(arena, name);

	return bndl__index_of(genuine, lower) < 0 &&
	       (bndl__index_of(built_in, lower) >= 0 || starts_with_any(words, posing) ||
		bndl__holds_any(words, official));
}

static const char *piece(bndl__arena *arena, const char *start, const char *end)
{
	const char *text = bndl__trim(arena, bndl__copy_bytes(arena, start, (size_t)(end - start)));

	return *text ? text : NULL;
}

bndl__person bndl__person_parse(bndl__arena *arena, const char *text)
{
	bndl__person person = { 0 };

	if (!text)
		return person;

	const char *end = text + strlen(text);
	const char *open = strrchr(text, '(');
	const char *close = open ? strchr(open, ')') : NULL;
	const char *inside = close ? piece(arena, open + 1, close) : NULL;

	/* "Tides (UK branch)" is all name. */
	if (inside && strchr(inside, '.') && !strchr(inside, ' ') &&
	    !bndl__ends_with(inside, ".")) {
		person.url = inside;
		end = open;
	}
	open = strchr(text, '<');
	close = open ? strchr(open, '>') : NULL;
	if (close) {
		person.email = piece(arena, open + 1, close);
		end = open < end ? open : end;
	}
	person.name = piece(arena, text, end);
	return person;
}

static const char *expand_shorthand(bndl__arena *arena, const char *text)
{
	static const char *const hosts[][2] = {
		{ "github:", "https://github.com/" },
		{ "gitlab:", "https://gitlab.com/" },
		{ "bitbucket:", "https://bitbucket.org/" },
		{ "gist:", "https://gist.github.com/" },
	};
	const char *slash = strchr(text, '/');

	for (size_t i = 0; i < BNDL__COUNT(hosts); i++)
		if (bndl__starts_with(text, hosts[i][0]))
			return bndl__concat(arena, hosts[i][1], text + strlen(hosts[i][0]), "");
	if (slash && !strchr(slash + 1, '/') && bndl__is_alnum(*text) && !strpbrk(text, ":@"))
		return bndl__concat(arena, hosts[0][1], text, "");
	return text;
}

/* What follows the scheme and the credentials; NULL if it is not a remote address. */
static const char *host_of(const char *text)
{
	const char *scheme_end = strstr(text, "://");
	const char *host = scheme_end ? scheme_end + 3 : text;

	if (!scheme_end && !strpbrk(text, "@:") && !memchr(text, '.', strcspn(text, "/")))
		return NULL;
	for (const char *at = host; *at && *at != '/'; at++)
		if (*at == '@')
			host = at + 1;
	return bndl__is_alnum(*host) && !bndl__starts_with(text, "file:") ? host : NULL;
}

const char *bndl__repository_url(bndl__arena *arena, const char *spelling)
{
	const char *text =
		spelling ? piece(arena, spelling, spelling + strcspn(spelling, "#?")) : NULL;

	text = text ? expand_shorthand(arena, text) : "";
	text += bndl__starts_with(text, "git+") ? strlen("git+") : 0;

	const char *host = host_of(text);

	if (!host)
		return NULL;

	size_t host_length = strcspn(host, ":/");
	const char *path = host + host_length;
	size_t port = *path == ':' && strstr(text, "://") ? 1 + strspn(path + 1, "0123456789") : 0;

	if (port && path[port] == '/') {
		host_length += bndl__starts_with(text, "http") ? port : 0;
		path += port;
	}
	path += strspn(path, ":/");

	size_t length = strlen(path);

	while (length && path[length - 1] == '/')
		length--;
	if (length > 4 && memcmp(path + length - 4, ".git", 4) == 0)
		length -= 4;

	const char *url = bndl__format(arena, "%s://%.*s/%.*s",
				       bndl__starts_with(text, "http:") ? "http" : "https",
				       (int)host_length, host, (int)length, path);

	return length && bndl__is_url(url) && !strchr(url, ' ') ? url : NULL;
}
