#include "provider/names.h"

#include "base/digest.h"
#include "base/str.h"

#include <string.h>

enum { DIGEST_DIGITS = 8 };

const char *bndl__digest_slug(bndl__arena *arena, const char *name)
{
	bndl__digest digest = bndl__digest_of(BNDL__HASH_EXACT, name, strlen(name));
	char hex[BNDL__HEX_SIZE];

	return bndl__slug(arena,
			  bndl__format(arena, "%.*s-%.*s", BNDL__MAX_SKILL_NAME - DIGEST_DIGITS - 1,
				       bndl__slug(arena, name), DIGEST_DIGITS,
				       bndl__digest_hex(&digest, hex)));
}

const char *bndl__safe_slug(bndl__arena *arena, const char *name)
{
	const char *slug = bndl__slug(arena, name);
	bool whole = *slug && strlen(slug) <= BNDL__MAX_SKILL_NAME;

	for (const char *at = name; *at; at++)
		whole = whole && (unsigned char)*at < 0x80;
	return whole ? slug : bndl__digest_slug(arena, name);
}

const char *bndl__file_stem(bndl__arena *arena, bndl__naming naming, const char *name)
{
	if (naming == BNDL__SLUG)
		return bndl__safe_slug(arena, name);
	if (naming == BNDL__NESTED || !strchr(name, '/'))
		return name;

	bndl__list parts = bndl__split(arena, name, "/");

	return bndl__join(arena, &parts, "-");
}

const char *bndl__artifact_destination(bndl__arena *arena, const bndl__provider *provider,
				       bndl_kind kind, const char *name)
{
	if (kind >= BNDL__MARKDOWN_KINDS || provider->kinds[kind].layout == BNDL__UNSUPPORTED)
		return NULL;

	const bndl__kind_spec *spec = &provider->kinds[kind];
	const char *stem = bndl__file_stem(arena, spec->naming, name);
	const char *suffix = spec->suffix ? spec->suffix : "";
	char *path = bndl__alloc(arena, strlen(spec->folder) + strlen(stem) + strlen(suffix) + 2);

	if (!path)
		return "";
	stpcpy(stpcpy(stpcpy(stpcpy(path, spec->folder), "/"), stem), suffix);
	return path;
}

bool bndl__is_tool_identifier(const char *text)
{
	return bndl__is_alnum(*text) && bndl__is_made_of(text, "-_.");
}
