#include "model/context.h"

#include "base/path.h"
#include "base/str.h"

const char *bndl__getenv(bndl__arena *arena, const bndl_context *context, const char *name)
{
	const char *value = NULL;

	if (context->environment)
		value = bndl__copy(arena, context->environment(context->environment_data, name));
	return value && *bndl__trim(arena, value) ? value : NULL;
}

const char *bndl__expand_path(bndl__arena *arena, const bndl_context *context, const char *base,
			      const char *path)
{
	const char *trimmed = bndl__trim(arena, path);
	const char *below_home = bndl__path_below("~", trimmed);
	const char *home = below_home ? bndl__getenv(arena, context, "HOME") : NULL;

	return bndl__path_resolve(arena, base,
				  home ? bndl__path_join(arena, home, below_home) : trimmed);
}
