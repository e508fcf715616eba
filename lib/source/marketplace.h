/* A marketplace as a source: the plugins that it lists. */
#ifndef BNDL_SOURCE_MARKETPLACE_H
#define BNDL_SOURCE_MARKETPLACE_H

#include "format/json/json.h"
#include "source/walk.h"

typedef struct bndl__marketplace {
	bndl_report *report;
	const bndl_bundle *blank; /* a bundle at its folder, with nothing read */
	bndl__walk walk;
	bndl__json_file file;
	const bndl__file *origin; /* marketplace.json on disk; NULL if there is none */
	const json_t *entries;    /* an array; NULL if there is none, and after an error */
	/* Set by a caller that has fetched the plugin which it is about to ask for: a blank bundle
	 * at that plugin's folder. Without it, a plugin that lies elsewhere is refused. */
	bndl_bundle *fetched;
} bndl__marketplace;

/* Reads the marketplace.json in a blank bundle's folder. False if there is none, and after an
 * error. Close it whatever the outcome. */
bool bndl__marketplace_open(bndl__marketplace *market, bndl_report *report,
			    const bndl_bundle *blank);
void bndl__marketplace_close(bndl__marketplace *market);

/* The names of the plugins that lie in its folder, in its order. */
bndl__list bndl__marketplace_names(const bndl__marketplace *market);
/* The entry of that name, or NULL. */
const json_t *bndl__marketplace_find(const bndl__marketplace *market, const char *name);
/* The plugin of that name. NULL after an error, which lists those that can be had. */
bndl_bundle *bndl__marketplace_plugin(bndl__marketplace *market, const char *name);
/* Each plugin that lies in its folder. One whose entry leads nowhere is reported. */
bndl__list bndl__marketplace_plugins(bndl__marketplace *market);
/* A hint that lists the plugins to choose from, and the one that comes close to name, if any. */
const char *bndl__marketplace_hint(const bndl__marketplace *market, const char *name);

#endif
