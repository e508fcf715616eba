/* A promotion: a deployment that also copies one bundle, in the same transaction. */
#ifndef BNDL_OPS_PROMOTE_H
#define BNDL_OPS_PROMOTE_H

#include "ops/deploy.h"
#include "source/snapshot.h"

#include <bundlelife/promote.h>

struct bndl_promotion {
	bndl__deployment deployment;
	bndl_bundle *bundle;
	bndl_origin origin; /* what discovery will find the copy to be */
	bndl__place *destination;
	const char *location; /* of the destination, absolute */
	bndl__snapshot snapshot;
	bool cleans_up;

	/* While it is applied. */
	bndl__list copies;    /* the bndl__change of each file of the snapshot */
	bndl__list deletions; /* of the cleanup's files */
	const char *mismatch; /* the path at which the copy was found wrong, or NULL */
};

/* Sets the destination, in the corpus or else the upstream, and reports what speaks against it. */
void bndl__choose_destination(bndl_promotion *promotion, const char *corpus);
/* Gives the plan the copy, its verification and the cleanup as changes of its own. */
void bndl__plan_copy(bndl_promotion *promotion);

#endif
