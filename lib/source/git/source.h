/* Opening a member of bundlelife.sources, which may involve two repositories: the one that it
 * names, and the one that the entry of its plugin in a marketplace points to. Each gives a verified
 * folder, which source/layout.h then reads like any other.
 */
#ifndef BNDL_SOURCE_GIT_SOURCE_H
#define BNDL_SOURCE_GIT_SOURCE_H

#include "model/bundle.h"
#include "source/git/store.h"

typedef enum bndl__pin_policy {
	BNDL__KEEP_PINS,
	BNDL__PIN_IF_NEW, /* a location that has no pin yet gets one */
	BNDL__MOVE_PINS
} bndl__pin_policy;

/* What an operation wants done with git sources. Zero uses only what the cache has. */
typedef struct bndl__git_request {
	uint64_t flags; /* BNDL_GIT_* */
	bndl__pin_policy policy;
	bndl__list ids;  /* the sources that it applies to; empty for all */
	const char *ref; /* takes the place of theirs; or NULL */
} bndl__git_request;

/* Start it with the store's first four members, the receipts and the request. */
typedef struct bndl__git_sources {
	bndl__git_store store;
	const bndl__list *receipts;
	bndl__git_request request;
	bndl__map unapproved; /* by the id of a bundle; see bndl__unapproved_artifacts() */
} bndl__git_sources;

/* The bundle of a source, as bndl__source_at() gives it, with its pins. `folder` is where the
 * source's folder really is, or NULL if it names a repository. `typed` is that repository's address
 * if the user has just given it, else NULL. The source's location is brought to its checked form.
 *
 * NULL without an error means that there is no such folder, or that the cache lacks a pinned commit
 * which may not be fetched. */
bndl_bundle *bndl__open_added(bndl__git_sources *sources, bndl__added_source *source,
			      const char *folder, const bndl__git_address *typed);
/* For a bundle from there, once it is loaded and its choices are applied: takes out what its
 * repository does not really hold, and asks for consent to its code. What is wrong goes to its
 * findings. A bundle without pins is left alone. */
void bndl__vet_git_bundle(bndl__git_sources *sources, bndl_bundle *bundle);
/* The pins in the receipt of that id, or NULL. Accepts NULL for id. */
const bndl__pins *bndl__recorded_pins(const bndl__git_sources *sources, const char *id);
/* The artifacts that vetting took out of the bundle, because its code is not approved. */
bndl__list bndl__unapproved_artifacts(const bndl__git_sources *sources, const bndl_bundle *bundle);

#endif
