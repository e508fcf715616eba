/* What the user names to `add`: a folder, or a folder in a git repository. */
#ifndef BNDL_OPS_DEPLOY_NAMED_SOURCE_H
#define BNDL_OPS_DEPLOY_NAMED_SOURCE_H

#include "ops/deploy/deployment.h"

#include <bundlelife/choose.h>

typedef struct bndl__named_source {
	const char *typed;         /* a local path as the user wrote it, or NULL */
	const char *path;          /* the same made absolute, which is to be allowed and granted */
	bndl__git_address address; /* its URL is NULL for a plain folder */
} bndl__named_source;

/* Tells which it is, before the project is opened. False after an error. */
bool bndl__read_named_source(bndl__named_source *named, bndl_report *report,
			     const bndl_context *context, const bndl_add_options *options);
/* Sets the folder or the location of a setting, in the form that holds in a teammate's clone, and
 * *folder to where a plain folder really is. False after an error. */
bool bndl__locate_named_source(bndl__named_source *named, bndl__session *session,
			       bndl__added_source *source, const char **folder);

#endif
