/* Runs a deployment as a bare `use` would, but stops before anything is compared with the disk.
 * bndl_resolve() and the calls that list, search and show are all views of the outcome.
 */
#ifndef BNDL_OPS_HOST_EFFECTS_H
#define BNDL_OPS_HOST_EFFECTS_H

#include "ops/deploy/deployment.h"
#include "ops/host/details.h"

typedef struct bndl__project_effects {
	/* Each has its details but no body. They are in the order of their bundles: the local ones,
	 * the added ones, the others in use, and the upstream in its order of precedence. */
	bndl__artifacts artifacts;
	bndl__list bundles;
	bndl__losses losses;
	bndl__list findings;        /* what a deploy would report */
	bndl__artifacts unapproved; /* code from git that awaits approval; not among artifacts */
} bndl__project_effects;

/* The deployment is open. Its outputs are rendered, to learn what is withheld, only if a provider
 * is chosen. With judges_upstream, the upstream bundles that are not in use are included. Nothing
 * is reported but a failure of the system, and the value is then empty. */
bndl__project_effects bndl__find_effects(bndl__deployment *deployment);
/* Gives the artifacts of these bundles their details, for when their effects cannot be found. */
void bndl__describe_bundles(bndl__arena *arena, const bndl__list *bundles);

#endif
