/* What the host told us. Every path in it is absolute. */
#ifndef BNDL_MODEL_CONTEXT_H
#define BNDL_MODEL_CONTEXT_H

#include "model/user_scope.h"
#include "os/parallel.h"

#include <bundlelife/context.h>

/* Text that the host has put in place of a file. */
typedef struct bndl__unsaved_file {
	struct bndl__unsaved_file *next;
	const char *path; /* it lies in the same block, after the text's NUL */
	size_t length;
	char text[];
} bndl__unsaved_file;

struct bndl_context {
	bndl__arena arena;
	const char *folder;
	const char *upstream;     /* or NULL */
	bndl__list allowed_roots; /* of strings */
	bndl_environment_callback environment;
	void *environment_data;
	bndl__run_options run_options;
	uint64_t flags;
	bndl__unsaved_file *unsaved; /* the oldest first */
	/* With BNDL_CONTEXT_USER, in the copy that a call works with; else NULL. */
	const bndl__user_scope *user;
};

/* Gives the report a new overlay, with copies of the host's unsaved files, or none if there are
 * none. A plan does this again before it adds files of its own, which its workspace must not see.
 */
void bndl__start_overlay(bndl_report *report, const bndl_context *context);
/* A copy of the variable's value, or NULL if it is unset or blank. For the host's thread only. */
const char *bndl__getenv(bndl__arena *arena, const bndl_context *context, const char *name);
/* The path of name in the XDG folder that the variable gives, or else in its default below the home
 * folder. As the specification says, a relative path counts as unset. NULL if both are. */
const char *bndl__xdg_folder(bndl__arena *arena, const bndl_context *context, const char *variable,
			     const char *below_home, const char *name);
/* path made absolute against base, after trimming it and expanding a leading "~". */
const char *bndl__expand_path(bndl__arena *arena, const bndl_context *context, const char *base,
			      const char *path);
/* Tells, in the diagnostic, how to allow the absolute folder for the context's project. */
void bndl__suggest_allow(bndl__arena *arena, const bndl_context *context,
			 bndl_diagnostic *diagnostic, const char *folder);

#endif
