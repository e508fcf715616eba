/* A round compares the wanted outputs with what is on record and on disk, and gives each the
 * three-way decision that bundlectl(1) tabulates. It writes nothing.
 */
#ifndef BNDL_PLAN_ROUND_H
#define BNDL_PLAN_ROUND_H

#include "plan/session.h"
#include "render/outputs.h"

#include <bundlelife/plan.h>

/* What a bundle still has although an output of it is no longer wanted, as sets of providers. */
typedef struct bndl__remaining {
	bool is_known;
	bndl__map withheld; /* by part */
	bndl__map servers;  /* the wanted ones, by the name of their entry */
} bndl__remaining;

/* One bundle's part in a round. */
typedef struct bndl__bundle_plan {
	bndl__bundle_request *request;
	const bndl__bundle_outputs *outputs;
	bndl__remaining remaining;

	/* Filled in when the round becomes a changeset. */
	bndl__receipt next; /* it has no identity if the receipt is to go */
	bndl__ledger_entry next_written;
	bool changes; /* its receipt is written or deleted */
} bndl__bundle_plan;

typedef BNDL__LIST_OF(bndl_step) bndl__steps;

typedef struct bndl__round {
	bndl__session *session;
	bndl_report *report;
	const bndl__request *request;
	BNDL__LIST_OF(bndl__bundle_plan) bundles; /* in the order of the request */
	bndl__losses losses;
	bndl__steps steps; /* one for each output that is wanted or on record */
	/* Bundles with a conflict, or with a source that cannot be read. If there are any, the
	 * round does not count: they must be blocked, which changes what is wanted. */
	bndl__refusals refusals;
	bndl__steps conflicts; /* copies of the steps in conflict, which outlast the round */
} bndl__round;

/* Steps are shared between rounds, so an earlier round must not be used afterwards, but for its
 * conflicts. */
bndl__round bndl__plan_round(bndl__session *session, const bndl__request *request,
			     const bndl__outputs *outputs);

#endif
