/* What `validate` reports of an artifact that can be deployed, but hardly as its author meant. */
#ifndef BNDL_SOURCE_LINT_H
#define BNDL_SOURCE_LINT_H

#include "model/bundle.h"

/* Warns of a Markdown artifact that says nothing, of a skill without a description, and of values
 * that their keys cannot mean. The artifact's body must have been read. */
void bndl__lint_artifact(bndl_report *report, const bndl_artifact *artifact,
			 const char *display_path);
/* The same for each artifact of a loaded bundle, as findings of that bundle. */
void bndl__lint_bundle(bndl_report *report, bndl_bundle *bundle);

#endif
