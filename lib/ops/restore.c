/* Putting the files of a backup back. It needs neither the settings nor the receipts, so it works
 * in a project where those are damaged. */
#include "ops/operands.h"
#include "ops/plan.h"
#include "plan/backups.h"

#include <bundlelife/restore.h>
#include <inttypes.h>

#define LIST_HINT "bundlectl restore lists the backups"

static void make(bndl_plan *plan, const bndl_context *context, const void *given)
{
	const bndl_restore_options *options = given;
	bndl__session *session = &plan->session;
	bndl_report *report = &plan->report;
	bool is_known = false;

	if (!bndl__open_project(session, context))
		return;
	bndl__workspace_guard(&session->workspace, ".aiwg");

	size_t mark = report->diagnostics.count;
	bndl__operands operands = bndl__read_operands(session, options->paths, options->path_count);
	bndl__backups backups = bndl__list_backups(session);

	if (bndl__failed_since(report, mark))
		return;
	BNDL__FOR (backup, &backups) {
		is_known |= backup->number == options->number;
		if (backup->number == options->number &&
		    (!operands.count || bndl__match_operands(session, &operands, backup->path)))
			bndl__add_restore_step(&plan->changeset, backup);
	}
	if (!is_known)
		bndl__error(report, BNDL_NOT_FOUND, "unknown-backup", NULL,
			    "there is no backup %" PRIu64, options->number)
			->hint = LIST_HINT;
	BNDL__FOR (operand, &operands)
		if (is_known && !operand->is_matched)
			bndl__error(report, BNDL_NOT_FOUND, "not-in-backup", operand->given,
				    "is not in backup %" PRIu64, options->number)
				->hint = LIST_HINT;
	if (!bndl__failed_since(report, mark))
		bndl__changeset_seal(&plan->changeset);
}

const bndl__operation bndl__restore_operation = { .make = make };
