/* What a host can ask of an artifact. Accessors cannot fail and may run on any thread, so all of it
 * is worked out before the result is handed over. */
#ifndef BNDL_OPS_HOST_DETAILS_H
#define BNDL_OPS_HOST_DETAILS_H

#include "model/bundle.h"
#include "model/context.h"

#include <bundlelife/artifact.h>

/* A public bndl_value is a bndl__yaml. */
typedef struct bndl__details {
	bndl_effect effect;
	const bndl_artifact *shadowed_by;
	bndl_activation activation;
	bool is_turned_off; /* by a key of its own */
	bool can_render;    /* it belongs to a resolution, and its text is in memory */
	const char *body;   /* NULL until it is read */
	const bndl__yaml *fields;
	bndl__yaml files;
	/* Each of these is NULL if the artifact has none. */
	const bndl__yaml *globs;
	const bndl__yaml *tools;
	const bndl__yaml *denied_tools;
} bndl__details;

/* All but its effect and its body; NULL if memory has run out. */
bndl__details *bndl__details_of(bndl__arena *arena, const bndl_artifact *artifact);

/* The artifact's text below any frontmatter, as bndl_artifact_body() describes it. The text of its
 * file stays in memory. NULL after an error, which is BNDL_STALE if the file has changed since it
 * was loaded. It may run on any thread. */
const char *bndl__read_body(bndl_report *report, const bndl_artifact *artifact);

#endif
