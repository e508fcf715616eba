/* The one loop of the pipeline. A bundle that cannot go ahead is blocked, which changes what the
 * others want, so the outputs are made and planned again. Blocking only grows, so this ends.
 */
#ifndef BNDL_OPS_DRIVER_H
#define BNDL_OPS_DRIVER_H

#include "plan/changeset.h"

typedef struct bndl__driver {
	bndl__session *session;
	bndl__request request;
	/* What the request wants, given the bundles that are blocked in it. */
	bndl__outputs (*make_outputs)(void *data);
	/* Optional: adds the files that follow from the next receipts. */
	void (*add_edits)(void *data, bndl__changeset *changeset);
	void *data;

	bool has_run;
	size_t first_finding; /* the diagnostics before this do not come from a round */
} bndl__driver;

/* Reads the receipts and the ledger into a request that leaves every bundle as it is. False after
 * an error. meanwhile is optional: work that needs nothing of the state but its cache. */
bool bndl__driver_read_state(bndl__driver *driver, bool (*meanwhile)(void *data));
/* Runs the rounds, and makes the changeset anew from the last, for the caller to seal. It may be
 * called again, which replaces its findings too. False if the call has halted or after an error. */
bool bndl__drive(bndl__driver *driver, bndl__changeset *changeset);
/* Stops before the planner, so nothing is compared with the disk and no conflict blocks a bundle.
 * The outputs do not count if the call has halted. */
bndl__outputs bndl__drive_to_outputs(bndl__driver *driver);

#endif
