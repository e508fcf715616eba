/* AIWG's registry, the "installed" member of aiwg.config. It is derived from the receipts, so that
 * AIWG sees what we deployed. Only members that differ are spliced; all other bytes stay.
 */
#ifndef BNDL_AIWG_REGISTRY_H
#define BNDL_AIWG_REGISTRY_H

#include "format/json/json.h"
#include "state/receipt.h"

/* What a new aiwg.config holds. */
#define BNDL__NEW_CONFIG                                                                           \
	"{\n  \"version\": \"1\",\n  \"providers\": [\n    \"claude\"\n  ],\n"                     \
	"  \"installed\": {},\n  \"scripts\": {}\n}\n"

#define BNDL__COUNTS_KEY "deployedTo"
#define BNDL__DEPLOYED_HASHES_KEY "deployedArtifactHashes"

/* Start it as { report, slots, config }, and end it with bndl__registry_text(). */
typedef struct bndl__registry {
	bndl_report *report;
	const bndl__provider_slots *slots;
	bndl__json_file *config;  /* its root is NULL if there is no file */
	char *text;               /* a copy of the config's, once there is a change */
	bndl__document *document; /* of that copy, once there is an edit */
	bndl__arena values;       /* what the edits of entries set */
	bool failed;
} bndl__registry;

/* The span of the config's entries, or NULL. They are not in its root: see bndl__project. */
struct bndl__json_span *bndl__registry_entries(bndl__json_file *config);

/* Brings the entry of id in line with the receipt, or with NULL takes away what we put there. */
void bndl__registry_update(bndl__registry *registry, const char *id, const bndl__receipt *receipt);
/* Adds an entry as AIWG writes one for a bundle that it ships, with counts and no hashes. */
void bndl__registry_add_install(bndl__registry *registry, const char *key,
				const bndl__receipt *receipt);
/* Takes the providers of the set out of an entry, if there is one. */
void bndl__registry_drop_providers(bndl__registry *registry, const char *key,
				   bndl__provider_set set);
/* The config, or a new one, for further edits; NULL after an error. */
bndl__document *bndl__registry_document(bndl__registry *registry);
/* Ends it, and gives the new text; NULL if nothing changes, or after an error. */
const char *bndl__registry_text(bndl__registry *registry);

#endif
