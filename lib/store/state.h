/* All that a site has on record. */
#ifndef BNDL_STORE_STATE_H
#define BNDL_STORE_STATE_H

#include "store/cache.h"
#include "store/ledger.h"

typedef struct bndl__state {
	bndl__roster roster;
	bndl__list receipts;
	bndl__ledger ledger;
	bndl__cache cache;
	/* For a site that is one bundle's alone: the path of its receipt. It keeps no ledger and no
	 * cache. */
	const char *sole_receipt;
} bndl__state;

/* The members are private. */
typedef struct bndl__state_reader {
	bndl__state *state;
	bndl__site *site;
	bool failed;
	bndl__list files;
	bndl__roster ledger_roster; /* as the ledger is read while the receipts are */
	bndl__list ledger_findings; /* held back, as a fault in a receipt comes first */
	bndl__crew crew;
} bndl__state_reader;

/* Reads the receipts, personal ones too, and the ledger. State that cannot be read is an error,
 * never empty. Between the two calls, the cache is loaded and the rest of state may not be used.
 * The second is false if there was an error in it, or if the call has halted. */
void bndl__state_start_reading(bndl__state_reader *reader, bndl__state *state, bndl__site *site);
bool bndl__state_finish_reading(bndl__state_reader *reader);

/* Where the bundle's receipt belongs; NULL after an error. */
bndl__place *bndl__receipt_place(const bndl__state *state, bndl__site *site,
				 const bndl_bundle *bundle);

#endif
