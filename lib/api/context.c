/* Making a context, and setting its callbacks and its overlay. */
#include "model/context.h"

#include "api/call.h"
#include "base/heap.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"

#include <stdlib.h>

enum {
	KNOWN_FLAGS = BNDL_CONTEXT_PROCESS_ENVIRONMENT | BNDL_CONTEXT_COMMAND_LINE_HINTS |
		      BNDL_CONTEXT_SEARCH_UPWARD | BNDL_CONTEXT_UPSTREAM_FROM_PATH |
		      BNDL_CONTEXT_USER
};

enum { DEFAULT_LOCK_WAIT_MS = 5000 };

const char *bndl_phase_name(bndl_phase phase)
{
	static const char *const names[] = { "read", "compare", "stage", "commit", "fetch" };

	return (size_t)phase < BNDL__COUNT(names) ? names[phase] : NULL;
}

static bndl_status copy_paths(bndl_context *context, const bndl_context_options *options)
{
	bndl__arena *arena = &context->arena;
	const char *folder = options->folder ? options->folder : ".";
	const char *base = "/";

	if (*folder != '/' && bndl__real_path(arena, ".", &base) != 0)
		return arena->failed ? BNDL_NO_MEMORY : BNDL_IO;
	context->folder = bndl__path_resolve(arena, base, folder);
	if (options->upstream)
		context->upstream = bndl__path_resolve(arena, context->folder, options->upstream);
	for (size_t i = 0; i < options->allowed_root_count; i++) {
		if (!options->allowed_roots || !options->allowed_roots[i])
			return BNDL_MISUSE;
		bndl__list_add(
			arena, &context->allowed_roots,
			bndl__path_resolve(arena, context->folder, options->allowed_roots[i]));
	}
	return arena->failed ? BNDL_NO_MEMORY : BNDL_OK;
}

static const char *read_process_environment(void *data, const char *name)
{
	(void)data;
	return getenv(name);
}

bndl_status bndl_context_new(bndl_context **out, const bndl_context_options *given)
{
	bndl_context_options options;

	if (out)
		*out = NULL;
	if (!out || !BNDL__READ_FLAGGED(&options, given, KNOWN_FLAGS))
		return BNDL_MISUSE;

	bndl_context *context = bndl__calloc(1, sizeof(*context));

	if (!context)
		return BNDL_NO_MEMORY;
	context->environment = options.environment;
	if (!context->environment && options.flags & BNDL_CONTEXT_PROCESS_ENVIRONMENT)
		context->environment = read_process_environment;
	context->run_options.lock_wait = DEFAULT_LOCK_WAIT_MS;
	context->environment_data = options.environment_data;
	context->run_options.threads = options.threads;
	context->flags = options.flags;

	bndl_status status = copy_paths(context, &options);

	if (status == BNDL_OK)
		*out = context;
	else
		bndl_context_free(context);
	return status;
}

void bndl_context_free(bndl_context *context)
{
	bndl_context_set_overlay(context, NULL, NULL, 0);
	if (context)
		bndl__arena_free(&context->arena);
	bndl__free(context);
}

void bndl_context_set_progress(bndl_context *context, bndl_progress_callback callback, void *data)
{
	if (context) {
		context->run_options.progress = callback;
		context->run_options.progress_data = data;
	}
}

void bndl_context_set_cancel(bndl_context *context, bndl_cancel_callback callback, void *data)
{
	if (context) {
		context->run_options.cancel = callback;
		context->run_options.cancel_data = data;
	}
}

void bndl_context_set_labelled_progress(bndl_context *context,
					bndl_labelled_progress_callback callback, void *data)
{
	if (context) {
		context->run_options.labelled_progress = callback;
		context->run_options.labelled_progress_data = data;
	}
}

void bndl_context_set_lock_wait(bndl_context *context, uint32_t milliseconds)
{
	if (context)
		context->run_options.lock_wait = milliseconds;
}

static bndl__unsaved_file *new_unsaved_file(const char *path, const char *text, size_t length)
{
	size_t path_size = strlen(path) + 1;
	bndl__unsaved_file *file = bndl__malloc(sizeof(*file) + length + 1 + path_size);

	if (!file)
		return NULL;
	*file = (bndl__unsaved_file){ NULL, memcpy(file->text + length + 1, path, path_size),
				      length };
	memcpy(file->text, text, length);
	file->text[length] = '\0';
	return file;
}

/* Takes away the file at the absolute path, or all for NULL, and adds the replacement, if any. */
static void replace_unsaved_file(bndl_context *context, const char *path,
				 bndl__unsaved_file *replacement)
{
	bndl__unsaved_file **link = &context->unsaved;

	while (*link) {
		bndl__unsaved_file *file = *link;

		if (path && !bndl__equal(file->path, path)) {
			link = &file->next;
		} else {
			*link = file->next;
			bndl__free(file);
		}
	}
	*link = replacement;
}

bndl_status bndl_context_set_overlay(bndl_context *context, const char *path, const char *text,
				     size_t length)
{
	if (!context || (path ? !*path : text != NULL) || (length && !text))
		return BNDL_MISUSE;
	if (length > BNDL__MAX_JSON_SIZE)
		return BNDL_LIMIT;

	bndl__arena scratch = { 0 };
	const char *absolute = path ? bndl__path_resolve(&scratch, context->folder, path) : NULL;
	bndl__unsaved_file *file = text && absolute && !scratch.failed ?
					   new_unsaved_file(absolute, text, length) :
					   NULL;
	bool has_failed = scratch.failed || (text && !file);

	if (!has_failed)
		replace_unsaved_file(context, absolute, file);
	bndl__arena_free(&scratch);
	return has_failed ? BNDL_NO_MEMORY : BNDL_OK;
}
