/* Where in git a bundle comes from, and the exact content that it is held to. */
#ifndef BNDL_MODEL_PIN_H
#define BNDL_MODEL_PIN_H

#include "base/digest.h"

/* A folder in a git repository, as settings or a marketplace's entry name it. */
typedef struct bndl__git_location {
	const char *url;  /* it never holds a credential */
	const char *ref;  /* a branch, a tag or a whole commit id; NULL for the default branch */
	const char *path; /* NULL for the top of the repository */
} bndl__git_location;

/* What a location led to when it was last resolved. */
typedef struct bndl__pin {
	bndl__git_location location;
	const char *commit;
	bndl__digest tree; /* of the folder's files; see source/git/checkout.h */
} bndl__pin;

/* The pins of one bundle. It has at least one of the two. */
typedef struct bndl__pins {
	const bndl__pin *source; /* of the repository that bundlelife.sources names */
	const bndl__pin *plugin; /* of the repository that a marketplace's entry points to */
	/* The digest of the code that was approved, or NULL; see source/git/consent.h. */
	const bndl__digest *approval;
	/* While the receipt has a merge conflict: the other side's, if they differ. Else NULL. */
	const struct bndl__pins *theirs;
} bndl__pins;

/* The pin of the repository that holds the bundle's files. Accepts and then returns NULL. */
static inline const bndl__pin *bndl__content_pin(const bndl__pins *pins)
{
	if (!pins)
		return NULL;
	return pins->plugin ? pins->plugin : pins->source;
}

#endif
