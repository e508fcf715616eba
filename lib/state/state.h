/* All that a workspace has on record. */
#ifndef BNDL_STATE_STATE_H
#define BNDL_STATE_STATE_H

#include "state/cache.h"
#include "state/ledger.h"

typedef struct bndl__state {
	bndl__provider_slots slots;
	bndl__list receipts;
	bndl__ledger ledger;
	bndl__cache cache;
	/* For a workspace that is one bundle's alone: the path of its receipt. It keeps no ledger
	 * and no cache. */
	const char *sole_receipt;
} bndl__state;

/* The members are private. */
typedef struct bndl__state_reader {
	bndl__state *state;
	bndl__workspace *workspace;
	bool failed;
	bndl__list files;
	bndl__worker_pool pool;
} bndl__state_reader;

/* Reads the receipts, personal ones too, and the ledger. State that cannot be read is an error,
 * never empty. Between the two calls, the cache is loaded and the rest of state may not be used.
 * The second is false if there was an error in it, or if the call has halted. */
void bndl__state_start_reading(bndl__state_reader *reader, bndl__state *state,
			       bndl__workspace *workspace);
bool bndl__state_finish_reading(bndl__state_reader *reader);

/* Where the bundle's receipt belongs; NULL after an error. */
bndl__path_node *bndl__receipt_node(const bndl__state *state, bndl__workspace *workspace,
				    const bndl__identity *bundle);

#endif
