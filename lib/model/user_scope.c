#include "model/user_scope.h"

#include "base/path.h"

const char *bndl__with_tilde(bndl__arena *arena, const char *home, const char *path)
{
	const char *below = bndl__path_below(home, path);

	return below ? bndl__path_join(arena, "~", below) : path;
}

const char *bndl__without_tilde(bndl__arena *arena, const char *home, const char *path)
{
	const char *below = home ? bndl__path_below("~", path) : NULL;

	return below ? bndl__path_join(arena, home, below) : path;
}
