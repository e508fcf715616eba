/* The ledger: what this checkout last wrote. After a pull the receipts can be ahead of outputs that
 * git ignores, and only the ledger tells those from edits.
 */
#ifndef BNDL_STATE_LEDGER_H
#define BNDL_STATE_LEDGER_H

#include "state/receipt.h"

typedef struct bndl__ledger_entry {
	const char *id;
	bndl__list outputs;
} bndl__ledger_entry;

/* Zero is an empty ledger. */
typedef struct bndl__ledger {
	bndl__list entries;
	/* The paths of folders that were there before our first output in them. */
	bndl__list users_folders;
	bndl__path_node *node;
} bndl__ledger;

/* What the ledger is read against. */
typedef struct bndl__ledger_context {
	bndl_report *report;
	const bndl__workspace *workspace;
	bndl__provider_slots *slots;
	/* Most rows say what a receipt does, and add only the size. Such a row is that receipt's
	 * own record, which is given the size. */
	const bndl__list *receipts;
} bndl__ledger_context;

/* Reads the file at ledger->node, if there is one. */
void bndl__ledger_read(bndl__ledger *ledger, const bndl__ledger_context *context);
/* The same from its text, which is split in place. */
void bndl__ledger_parse(bndl__ledger *ledger, const bndl__ledger_context *context, char *text);
void bndl__put_ledger(bndl__buffer *out, const bndl__provider_slots *slots,
		      const bndl__ledger *ledger);

#endif
