/* The table of providers. */
#ifndef BNDL_MODEL_PROVIDER_H
#define BNDL_MODEL_PROVIDER_H

#include "model/bundle.h"
#include "text/document.h"

typedef struct bndl__provider {
	const char *id;
} bndl__provider;

/* The providers that have a writer, claude first; NULL past the last. */
const bndl__provider *bndl__provider_at(size_t index);
/* By id or alias, in any case; or NULL. */
const bndl__provider *bndl__provider_find(const char *name);

/* Resolves a name that the user gave: a provider, or the id or an alias of a valid provider bundle
 * among bundles. Sets *id to the name that users and receipts see: the provider's or the bundle's
 * id. Returns NULL, with an error that says why and what comes close, if it has no writer. */
const bndl__provider *bndl__provider_select(bndl_report *report, const bndl__list *bundles,
					    const char *name, const char **id);

/* Whether the bundle's platforms say "none" for the provider, by its id or an alias. */
bool bndl__provider_excluded(const bndl__provider *provider, const bndl_bundle *bundle);

/* Whether a provider's writer could have put an output at this plain, project-relative path: as a
 * whole file, or as an entry of that form. State from a clone is trusted no further than this. */
bool bndl__is_provider_place(const char *path, bndl__entry_form form);

#endif
