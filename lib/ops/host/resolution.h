/* The result of bndl_resolve(). */
#ifndef BNDL_OPS_HOST_RESOLUTION_H
#define BNDL_OPS_HOST_RESOLUTION_H

#include "ops/host/effects.h"

#include <bundlelife/resolve.h>

struct bndl_resolution {
	bndl_report report;
	bndl__artifacts artifacts;
	bndl__losses losses;
	bndl__list paths; /* of strings: see ops/host/watch.h */
	int64_t begun;    /* a time before anything was read */
	/* Each may be NULL. */
	const char *digest;
	const char *project_folder;
	const char *artifact_root;
	const char *upstream;
};

/* Fills in a resolution that is new, all but its digest. */
void bndl__run_resolution(bndl_resolution *resolution, const bndl_context *context,
			  const bndl_resolve_options *options);

#endif
