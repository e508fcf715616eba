#include "model/context.h"

#include "base/path.h"
#include "base/str.h"
#include "format/shell.h"
#include "os/overlay.h"

void bndl__start_overlay(bndl_report *report, const bndl_context *context)
{
	report->overlay = NULL;
	for (const bndl__unsaved_file *file = context->unsaved; file; file = file->next)
		bndl__overlay_put(report, bndl__copy(&report->arena, file->path),
				  bndl__clone(&report->arena, file->text, file->length + 1),
				  file->length, NULL);
}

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

const char *bndl__xdg_folder(bndl__arena *arena, const bndl_context *context, const char *variable,
			     const char *below_home, const char *name)
{
	const char *folder = bndl__getenv(arena, context, variable);
	const char *home = bndl__getenv(arena, context, "HOME");

	if (folder && *folder == '/')
		return bndl__path_resolve(arena, folder, name);
	if (home && *home == '/')
		return bndl__path_resolve(arena, home, bndl__path_join(arena, below_home, name));
	return NULL;
}

void bndl__suggest_allow(bndl__arena *arena, const bndl_context *context,
			 bndl_diagnostic *diagnostic, const char *folder)
{
	bndl__buffer hint = bndl__buffer_new(arena);

	bndl__put(&hint, "if you trust the project with it, run: bundlectl ");
	/* A project that was named may not be the one around the working folder. */
	if (!(context->flags & (BNDL_CONTEXT_SEARCH_UPWARD | BNDL_CONTEXT_USER))) {
		bndl__put(&hint, "-C ");
		bndl__put_shell_word(&hint, context->folder);
		bndl__put_char(&hint, ' ');
	}
	bndl__put(&hint, "allow ");
	bndl__put_shell_word(&hint, folder);
	diagnostic->hint = bndl__buffer_keep(&hint);
	diagnostic->to_allow = folder;
}
