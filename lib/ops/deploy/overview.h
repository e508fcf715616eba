/* The result of `bundlectl status`: the state of each bundle and output. */
#ifndef BNDL_OPS_DEPLOY_OVERVIEW_H
#define BNDL_OPS_DEPLOY_OVERVIEW_H

#include "ops/deploy/deployment.h"
#include "ops/deploy/unowned.h"

#include <bundlelife/overview.h>

struct bndl_output {
	const char *path;
	const char *entry;
	bndl_state state;
	const char *bundle;
	const char *artifact;
	bndl__list sources; /* of strings */
};

typedef struct bndl__bundle_state {
	const char *id;
	bndl_origin origin;
	bndl_state state;
	bndl__list providers;   /* of strings: those on its record */
	const bndl__pins *pins; /* likewise; or NULL */
} bndl__bundle_state;

/* The text that one provider loads at every start. */
typedef struct bndl__startup_text {
	const char *provider;
	uint64_t bytes;
	uint64_t repeated; /* a part of bytes */
} bndl__startup_text;

struct bndl_overview {
	bndl_report report;
	bndl__session session; /* closed before the call returns */
	BNDL__LIST_OF(bndl__bundle_state) bundles;
	BNDL__LIST_OF(bndl_output) outputs;
	BNDL__LIST_OF(bndl__startup_text) providers;
	bndl__losses losses;
};

/* Fills in an overview that is new. */
void bndl__run_inspection(bndl_overview *overview, const bndl_context *context,
			  const bndl_inspect_options *options);

/* startup_text.c: adds up what a provider loads of a round's outputs and of the user's own files.
 */
bndl__startup_text bndl__measure_startup_text(const bndl__round *round,
					      const bndl__provider_slot *slot,
					      const bndl__unowned_list *unowned);

#endif
