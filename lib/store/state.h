/* All that a site has on record. */
#ifndef BNDL_STORE_STATE_H
#define BNDL_STORE_STATE_H

#include "store/ledger.h"

typedef struct bndl__state {
	bndl__roster roster;
	bndl__list receipts;
	bndl__ledger ledger;
	/* For a site that is one bundle's alone: the path of its receipt. It keeps no ledger. */
	const char *sole_receipt;
} bndl__state;

/* Reads the receipts, personal ones too, and the ledger. State that cannot be read is an error,
 * never empty. False after one. */
bool bndl__state_read(bndl__state *state, bndl__site *site);

/* Where the bundle's receipt belongs; NULL after an error. */
bndl__place *bndl__receipt_place(const bndl__state *state, bndl__site *site,
				 const bndl_bundle *bundle);

#endif
