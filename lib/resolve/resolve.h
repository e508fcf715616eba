/* The resolver: it decides what is in effect. Nothing in this folder does any I/O; the caller
 * brings the facts, and gets values back.
 *
 * bndl__judge() gives each bundle its verdicts, and bndl__admit_bundle() narrows the request by
 * them. bndl__resolve() then says, for each provider, which artifacts are deployed and which give
 * way to another. effect.h says from that what has become of every artifact.
 */
#ifndef BNDL_RESOLVE_RESOLVE_H
#define BNDL_RESOLVE_RESOLVE_H

#include "resolve/request.h"
#include "resolve/verdict.h"

/* An artifact that is, or is to be, deployed for some providers. */
typedef struct bndl__candidate {
	bndl__artifact_record record; /* as the next receipt will have it */
	bndl__bundle_request *bundle;
	bool is_fresh;                  /* from the source, not from the receipt */
	bndl__provider_set was_yielded; /* on the receipt */
	const bndl_artifact *winner;    /* what it gives way to, for some provider; or NULL */
	bool was_reported;              /* that it gives way */
} bndl__candidate;

typedef BNDL__LIST_OF(bndl__candidate) bndl__candidates;

/* A bundle that the call is not about keeps its outputs, even if its source has moved on. Only the
 * parts that others affect are reopened: an artifact that gives way or comes back, and the bundle's
 * share of a block of rules. */
typedef struct bndl__resolved_bundle {
	bndl__bundle_request *request;
	bndl__candidates candidates;
	bndl__provider_set budgeted; /* providers whose shared room for rules this call may move */
	bndl__provider_set revisit;  /* those not refreshed for which parts are rendered again */
	bndl__map reopened;          /* from such a part to its bndl__provider_set */
	bndl__map current;           /* if any is revisited: the source's artifacts, by part */
} bndl__resolved_bundle;

typedef struct bndl__resolution {
	const bndl__request *request;
	BNDL__LIST_OF(bndl__resolved_bundle) bundles; /* in the order of the request */
	bndl__losses losses;                          /* artifacts that give way within a bundle */
	/* While either of these has anything, the rest does not count: the caller must block the
	 * former, or load the sources of the latter, and resolve again. */
	bndl__refusals refusals;
	bndl__bundle_requests unloaded;
} bndl__resolution;

/* Applies a bundle's judgement, which may be NULL, to its request. An invalid or refused bundle is
 * never read as empty: it keeps all that it has. False in that case. */
bool bndl__admit_bundle(bndl_report *report, const bndl__request *request,
			bndl__bundle_request *bundle, const bndl__judgement *judgement);

/* The artifact files of each refreshed or loaded source must have their digests. real_folders maps
 * a provider's folder to where its links lead, if that differs. */
bndl__resolution bndl__resolve(bndl_report *report, const bndl__request *request,
			       const bndl__map *real_folders);

/* The providers for which a candidate on record now gives way, or no longer does. */
static inline bndl__provider_set bndl__changed_for(const bndl__candidate *candidate)
{
	return candidate->is_fresh ? 0 : candidate->was_yielded ^ candidate->record.yielded;
}

#endif
