#include "ops/driver.h"

#include <string.h>

bool bndl__driver_read_state(bndl__driver *driver, bool (*meanwhile)(void *data))
{
	bndl__session *session = driver->session;
	bndl__state *state = &session->state;
	bndl__state_reader reader;

	bndl__state_start_reading(&reader, state, &session->workspace);

	bool is_done = !meanwhile || meanwhile(driver->data);

	if (!bndl__state_finish_reading(&reader) || !is_done)
		return false;
	driver->request = bndl__request_from(&session->report->arena, &state->slots,
					     &state->receipts, &state->ledger);
	return !session->report->arena.failed;
}

static int compare_ids(const void *left, const void *right)
{
	const bndl__bundle_request *a = BNDL__ITEM(left);
	const bndl__bundle_request *b = BNDL__ITEM(right);

	return strcmp(a->id, b->id);
}

/* Returns whether there was any bundle to block. */
static bool block(const bndl__refusals *refusals)
{
	BNDL__FOR (refusal, refusals) {
		refusal->bundle->is_blocked = true;
		refusal->bundle->reasons = refusal->reasons;
	}
	return refusals->count > 0;
}

static void begin_rounds(bndl__driver *driver)
{
	if (!driver->has_run)
		driver->first_finding = driver->session->report->diagnostics.count;
	driver->has_run = true;
	bndl__list_sort(&driver->request.bundles.any, compare_ids);
	BNDL__FOR (bundle, &driver->request.bundles) {
		bundle->is_blocked = false;
		bundle->reasons = (bndl__list){ 0 };
	}
}

/* The outputs, once making them blocks no further bundle. They do not count after a halt. */
static bndl__outputs make_outputs(bndl__driver *driver)
{
	bndl_report *report = driver->session->report;
	bndl__outputs outputs = { 0 };

	while (!bndl__halted(report)) {
		report->diagnostics.count = driver->first_finding;
		outputs = driver->make_outputs(driver->data);
		if (!block(&outputs.refusals))
			break;
	}
	return outputs;
}

bndl__outputs bndl__drive_to_outputs(bndl__driver *driver)
{
	begin_rounds(driver);
	return make_outputs(driver);
}

/* The round in which no further bundle was blocked. It does not count if the call has halted. */
static bndl__round run_rounds(bndl__driver *driver, bndl__steps *conflicts)
{
	bndl_report *report = driver->session->report;
	bndl__round round = { 0 };

	do {
		const bndl__outputs outputs = make_outputs(driver);

		if (bndl__halted(report))
			break;
		round = bndl__plan_round(driver->session, &driver->request, &outputs);
		bndl__list_extend(&report->arena, &conflicts->any, &round.conflicts.any);
	} while (block(&round.refusals));
	return round;
}

bool bndl__drive(bndl__driver *driver, bndl__changeset *changeset)
{
	bndl__session *session = driver->session;
	bndl__steps conflicts = { 0 };

	begin_rounds(driver);
	*changeset = (bndl__changeset){ session };
	bndl__start_lookahead(session, &driver->request);

	const bndl__round round = run_rounds(driver, &conflicts);

	bndl__finish_lookahead(session);
	if (bndl__halted(session->report) || !bndl__changeset_begin(changeset, &round))
		return false;
	if (driver->add_edits)
		driver->add_edits(driver->data, changeset);
	if (!bndl__changeset_finish(changeset, &conflicts))
		return false;
	bndl__name_for_user(session, driver->first_finding);
	return !bndl__halted(session->report);
}
