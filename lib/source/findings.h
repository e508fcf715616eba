/* Laying a fault at the door of one bundle, so that it does not stop the others. */
#ifndef BNDL_SOURCE_FINDINGS_H
#define BNDL_SOURCE_FINDINGS_H

#include "model/bundle.h"

/* Moves the diagnostics after mark to findings, as ones about the bundle. Failures of the system
 * stay and halt the call, except that a denied permission is a fault of a bundle that is not
 * upstream. */
void bndl__divert_findings(bndl_report *report, size_t mark, const bndl_bundle *bundle,
			   bndl__list *findings);
/* Gives findings to the bundle: an error makes it invalid, or is a warning if it is upstream.
 * Returns whether there was an error. */
bool bndl__accept_findings(bndl__arena *arena, bndl_bundle *bundle, const bndl__list *findings);
/* Both steps. */
bool bndl__blame_bundle(bndl_report *report, size_t mark, bndl_bundle *bundle);

#endif
