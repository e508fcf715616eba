/* The cache of checkouts that all of a user's projects share, in $XDG_CACHE_HOME/bundlelife/git.
 *
 * trees/<digest>/<name> is a checkout. It is hashed whenever it is used, so nothing needs to be
 * flushed to the disk, and whatever a crash or a user does to it only costs another fetch.
 * trees/<digest>/.commits names the commits that were seen to have those files, so that a pin whose
 * commit and digest disagree is refused with a warm cache as with a cold one.
 * fetch/<digest of a URL> is locked while that URL is fetched. It holds the scratch repository and
 * the new checkout, which is renamed into place when it is whole.
 */
#ifndef BNDL_SOURCE_GIT_STORE_H
#define BNDL_SOURCE_GIT_STORE_H

#include "project/project.h"
#include "source/git/address.h"
#include "source/git/checkout.h"

/* One call's use of the cache. */
typedef struct bndl__git_store {
	bndl_report *report;
	const bndl__project *project;
	bndl__cache *hashes;
	bndl__chore *cleanup; /* after a fetch; its owner finishes it */
	bool may_fetch;
	bool may_prompt;
	BNDL__LIST_OF(const bndl__checkout) checkouts; /* those that the call has verified */
	BNDL__LIST_OF(const bndl__checkout) newest;    /* those whose refs it has resolved */
} bndl__git_store;

/* The checkout that has the pin's digest, fetched if need be. NULL after an error; and without one
 * if the cache lacks it and it may not be fetched. `address` has the pin's location, and is
 * checked.
 */
const bndl__checkout *bndl__checkout_pin(bndl__git_store *store, const bndl__git_address *address,
					 const bndl__pin *pin);
/* The checkout of what a checked address names now, with a new pin; NULL after an error. Nothing is
 * fetched if that is still the commit of `old`, which may be NULL, and the cache has it. */
const bndl__checkout *bndl__checkout_newest(bndl__git_store *store,
					    const bndl__git_address *address, const bndl__pin *old);

#endif
