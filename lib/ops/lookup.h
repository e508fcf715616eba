/* Listing, searching and showing: the views of a resolution that is for no one provider. */
#ifndef BNDL_OPS_LOOKUP_H
#define BNDL_OPS_LOOKUP_H

#include "ops/host/effects.h"

#include <bundlelife/search.h>

/* The artifacts that a name or a phrase can find, best first. Those that are shadowed, invalid,
 * kept, generated or themselves unsafe are in no tier. */
enum { BNDL__TIER_ACTIVE, BNDL__TIER_UNUSED, BNDL__TIER_REFUSED, BNDL__TIER_DISABLED, BNDL__TIERS };

typedef struct bndl__lookup {
	bndl__artifacts tiers[BNDL__TIERS]; /* in each, the local ones come first */
	bndl__artifacts unapproved;         /* as in bndl__project_effects */
	bndl__judgements judgements;
	bndl__choices choices;
} bndl__lookup;

/* Resolves the project with all of the upstream, without taking the lock. An invalid bundle is
 * passed over with a warning. The result lives in the report's arena. */
void bndl__look_up(bndl__lookup *lookup, bndl_report *report, const bndl_context *context);
/* Warns if the bundle lacks nothing but its pinned commit in the cache. Returns whether so. */
bool bndl__warn_if_unfetched(bndl_report *report, const bndl_bundle *bundle);

struct bndl_listing {
	bndl_report report;
	bndl__list bundles;
	bndl__choices choices;
};

struct bndl_matches {
	bndl_report report;
	bndl__list artifacts;
	size_t total;
	bndl__choices choices;
};

struct bndl_page {
	bndl_report report;
	const bndl_artifact *artifact;
	const char *body;
	bool is_disabled;
};

/* Each fills in a result that is new. They are in list.c, search.c and show.c. */
void bndl__list_bundles(bndl_listing *listing, const bndl_context *context, uint64_t flags);
void bndl__search(bndl_matches *matches, const bndl_context *context,
		  const bndl_search_options *options);
void bndl__show(bndl_page *page, const bndl_context *context, bndl_kind kind, const char *name);

#endif
