/* Rendering one artifact in memory, as if into an empty project. */
#ifndef BNDL_OPS_HOST_PREVIEW_H
#define BNDL_OPS_HOST_PREVIEW_H

#include "model/output.h"

#include <bundlelife/render.h>

typedef struct bndl__previewed {
	const char *path;
	const char *entry; /* or NULL */
	const char *bytes;
	size_t length;
	bool is_executable;
} bndl__previewed;

struct bndl_preview {
	bndl_report report;
	BNDL__LIST_OF(bndl__previewed) outputs;
	bndl__losses losses;
};

/* Each fills in a preview that is new, and that borrows nothing from the arguments. */
void bndl__preview_artifact(bndl_preview *preview, const bndl_artifact *artifact,
			    const char *provider);
void bndl__preview_text(bndl_preview *preview, const char *path, const char *text, size_t length,
			const char *provider);

#endif
