/* The resolution as hosts see it: what has become of each artifact, also of those that are no
 * candidates. */
#ifndef BNDL_RESOLVE_EFFECT_H
#define BNDL_RESOLVE_EFFECT_H

#include "resolve/resolve.h"

#include <bundlelife/artifact.h>

typedef struct bndl__effect {
	const bndl_artifact *artifact; /* for BNDL_EFFECT_KEPT, it may be a receipt's */
	bndl_effect effect;
	const bndl_artifact *winner; /* if it is shadowed */
} bndl__effect;

typedef BNDL__LIST_OF(bndl__effect) bndl__effects;

/* The effect, for those providers, of each artifact of the bundles in their order, and then the
 * copies that are kept. The bundles need not be in the request. What only rendering finds out is
 * not taken into account. */
bndl__effects bndl__list_effects(bndl__arena *arena, const bndl__resolution *resolution,
				 const bndl__judgements *judgements, const bndl__list *bundles,
				 bndl__provider_set providers);

/* Bundles may share an output, such as equal copies of a skill or two upstream servers of one name.
 * This leaves active only the one whose bytes are written, so call it once it is known which are
 * withheld. */
void bndl__shadow_sharers(bndl__arena *arena, const bndl__effects *effects);

#endif
