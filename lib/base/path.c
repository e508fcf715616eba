#include "base/path.h"

#include "base/str.h"

#include <string.h>

const char *bndl__path_join(bndl__arena *arena, const char *folder, const char *name)
{
	bool needs_slash = *folder && *name && !bndl__ends_with(folder, "/");

	return bndl__concat(arena, folder, needs_slash ? "/" : "", name);
}

static bool is_dots(const char *component, size_t length, size_t dots)
{
	return length == dots && strncmp(component, "..", dots) == 0;
}

/* Appends the components of path to the length bytes at out. Returns the new length. */
static size_t fold(char *out, size_t length, const char *path)
{
	while (*path) {
		size_t size = strcspn(path, "/");

		if (is_dots(path, size, 2)) {
			while (length && out[--length] != '/')
				continue;
		} else if (size && !is_dots(path, size, 1)) {
			out[length++] = '/';
			memcpy(out + length, path, size);
			length += size;
		}
		path += size + (path[size] == '/');
	}
	return length;
}

const char *bndl__path_resolve(bndl__arena *arena, const char *base, const char *path)
{
	char *out = bndl__alloc(arena, strlen(base) + strlen(path) + sizeof("//"));

	if (!out)
		return "";

	size_t length = fold(out, *path == '/' ? 0 : fold(out, 0, base), path);

	out[length] = '\0';
	return length ? out : "/";
}

const char *bndl__path_parent(bndl__arena *arena, const char *path)
{
	const char *slash = strrchr(path, '/');

	if (slash == path)
		return "/";
	return slash ? bndl__copy_bytes(arena, path, (size_t)(slash - path)) : "";
}

const char *bndl__path_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

const char *bndl__path_below(const char *folder, const char *path)
{
	size_t length = strlen(folder);

	length -= length && folder[length - 1] == '/';
	if (strncmp(folder, path, length) != 0)
		return NULL;
	path += length;
	if (*path && *path != '/')
		return NULL;
	return path + (*path == '/');
}

const char *bndl__display_path(const char *folder, const char *path)
{
	const char *below = bndl__path_below(folder, path);

	if (!below)
		return path;
	return *below ? below : ".";
}

size_t bndl__path_depth(const char *path)
{
	size_t depth = 0;

	for (; (path = strchr(path, '/')) != NULL; path++)
		depth++;
	return depth;
}

bool bndl__path_is_plain(const char *path)
{
	for (;; path++) {
		const char *name = path;

		while ((unsigned char)*path >= ' ' && *path != '/' && *path != '\x7f')
			path++;

		size_t size = (size_t)(path - name);

		if (!size || is_dots(name, size, 1) || is_dots(name, size, 2))
			return false;
		if (*path != '/')
			return !*path;
	}
}

void bndl__note_path(bndl__arena *arena, bndl__map *paths, const char *path, const void *value)
{
	while (*path && !bndl__map_claim(arena, paths, path, value))
		path = bndl__path_parent(arena, path);
}
