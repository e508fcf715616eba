/* The ledger: what this checkout last wrote. After a pull the receipts can be ahead of outputs that
 * git ignores, and only the ledger tells those from edits.
 */
#ifndef BNDL_STORE_LEDGER_H
#define BNDL_STORE_LEDGER_H

#include "store/receipt.h"

typedef struct bndl__account {
	const char *id;
	bndl__list holdings;
} bndl__account;

/* Zero is an empty ledger. */
typedef struct bndl__ledger {
	bndl__list accounts;
	bndl__list users_folders; /* paths of folders that were there before our first output in
				     them */
	bndl__place *place;
} bndl__ledger;

/* Reads the file at ledger->place, if there is one. */
void bndl__ledger_read(bndl__ledger *ledger, bndl__site *site, bndl__roster *roster);
/* The same from its text, which is split in place. */
void bndl__ledger_parse(bndl__ledger *ledger, bndl__site *site, bndl__roster *roster, char *text);
/* NULL if there is nothing to say. */
const char *bndl__ledger_text(bndl__arena *arena, const bndl__roster *roster,
			      const bndl__ledger *ledger);

#endif
