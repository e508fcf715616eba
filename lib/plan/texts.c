/* The new texts of the receipts, the ledger and the operation's own records. */
#include "plan/step.h"

#include <string.h>

enum { BYTES_PER_ROW = 256 };

const char *bndl__next_ledger(bndl_plan *plan)
{
	bndl__arena *arena = &plan->report.arena;

	if (plan->ledger_text)
		return plan->ledger_text;

	bndl__ledger ledger = { .users_folders = bndl__users_folders(plan) };

	BNDL__EACH (const bndl__party, party, &plan->parties)
		if (party->next_written.holdings.count)
			bndl__list_add(arena, &ledger.accounts, &party->next_written);
	plan->ledger_text = bndl__ledger_text(arena, &plan->state.roster, &ledger);
	return plan->ledger_text;
}

typedef struct receipt_writer {
	const bndl__roster *roster;
	bndl__list records;
} receipt_writer;

static void write_receipt(bndl_report *worker, size_t index, void *data)
{
	const receipt_writer *writer = data;
	bndl__record *record = writer->records.items[index];

	if (!record->receipt)
		return;
	record->text = bndl__receipt_text(&worker->arena, writer->roster, record->receipt);
	record->after = bndl__version_of(record->text, strlen(record->text));
}

/* The registry and the ledger grow with the receipts, so they are made at the same time; the ledger
 * only if the plan is about to be applied. */
void bndl__make_records(bndl_plan *plan)
{
	receipt_writer writer = { &plan->state.roster, plan->records };
	uint64_t bytes = 0;
	bndl__crew crew;

	BNDL__EACH (const bndl__record, record, &plan->records)
		bytes += record->receipt ? record->receipt->holdings.count * BYTES_PER_ROW : 0;
	bndl__crew_start(&crew, &plan->report, &plan->site.context->pacing,
			 (bndl__batch){ BNDL_PHASE_COMPARE, writer.records.count, write_receipt,
					&writer, bytes });
	if (plan->planner->conclude)
		plan->planner->conclude(plan);
	if (bytes && plan->site.exclusive && plan->state.ledger.place)
		bndl__next_ledger(plan);
	bndl__crew_finish(&crew);
}
