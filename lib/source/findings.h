/* Moving diagnostics from the report to the one bundle that they concern, so that a fault in that
 * bundle does not stop the others. */
#ifndef BNDL_SOURCE_FINDINGS_H
#define BNDL_SOURCE_FINDINGS_H

#include "source/walk.h"

/* Marks the diagnostics after mark as the bundle's. Unless its faults are withheld, a denied
 * permission becomes its fault, and so no longer halts the call. */
void bndl__mark_findings(bndl_report *report, size_t mark, const bndl_bundle *bundle);
/* Marks them and moves them to findings. Failures of the system stay. */
void bndl__divert_findings(bndl_report *report, size_t mark, const bndl_bundle *bundle,
			   bndl__list *findings);
/* Gives findings to the bundle: an error makes it invalid, or is a warning if its faults are
 * withheld. Returns whether there was an error. */
bool bndl__accept_findings(bndl__arena *arena, bndl_bundle *bundle, const bndl__list *findings);
/* Moves the diagnostics after mark to the bundle, by both calls above. */
bool bndl__blame_bundle(bndl_report *report, size_t mark, bndl_bundle *bundle);
/* The same for faults in what defines the bundle as a whole, which always make it invalid. */
void bndl__blame_identity(bndl_report *report, size_t mark, bndl_bundle *bundle);
/* Forgets the diagnostics after mark, but for failures of the system. This is for a first look at
 * something whose faults are reported when it is read for its own sake. */
void bndl__drop_findings(bndl_report *report, size_t mark, const bndl_bundle *bundle);
/* As bndl__walk_find(), for such a first look. The path may be "", for the folder itself. */
const bndl__found *bndl__find_quietly(bndl_report *report, const bndl_bundle *bundle,
				      bndl__walk *walk, const bndl__found *folder,
				      const char *path);

#endif
