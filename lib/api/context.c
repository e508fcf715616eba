/* Making a context, and setting its callbacks. */
#include "model/context.h"

#include "api/call.h"
#include "base/heap.h"
#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"

enum { KNOWN_FLAGS = BNDL_CONTEXT_SEARCH_UPWARD | BNDL_CONTEXT_UPSTREAM_FROM_PATH };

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
