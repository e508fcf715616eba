/* The artifacts and outputs of a receipt. There can be very many, so they are streamed. */
#ifndef BNDL_STORE_RECEIPT_ROWS_H
#define BNDL_STORE_RECEIPT_ROWS_H

#include "store/receipt.h"
#include "text/json.h"

/* Adds them to receipt and to its bundle. The first row that is wrong is an error. */
void bndl__read_receipt_rows(bndl__json_file *file, const bndl__site *site, bndl__roster *roster,
			     bndl__receipt *receipt, bndl_bundle *bundle);

#endif
