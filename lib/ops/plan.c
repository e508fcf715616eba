#include "ops/plan.h"

#include "aiwg/takeover.h"
#include "base/path.h"
#include "project/user_scope.h"
#include "provider/places.h"

void bndl__apply_plan(bndl_plan *plan)
{
	size_t mark = plan->report.diagnostics.count;
	const bndl__recording recording = plan->report.recording;

	/* What is looked at now, such as a staged copy, is no input of the plan. */
	plan->report.recording = BNDL__RECORD_NOTHING;

	bndl__applied outcome = bndl__changeset_apply(&plan->changeset);

	plan->before_attempt = mark;
	plan->is_interrupted = outcome == BNDL__INTERRUPTED;
	plan->is_closed = !plan->is_interrupted;
	plan->is_applied = outcome == BNDL__COMMITTED;
	if (outcome != BNDL__NOT_TRIED && plan->is_closed && plan->operation->applied)
		plan->operation->applied(plan, outcome != BNDL__FAILED);
	plan->report.recording = recording;
	bndl__workspace_unlock(&plan->session.workspace);
	/* Why nothing was written matters more than the findings that the plan had before. */
	plan->report.decisive = bndl__failed_since(&plan->report, mark) ? mark : 0;
}

static bool is_deployed_path(const char *path, bndl__entry_form form)
{
	return bndl__is_provider_path(path, form) || bndl__is_aiwg_path(path, form);
}

const bndl__state_layout *bndl__layout_of(const bndl_context *context)
{
	static const bndl__state_layout project_layout = { BNDL__LOCAL_FOLDER, is_deployed_path };
	static const bndl__state_layout user_layout = { BNDL__LOCAL_FOLDER, bndl__is_user_path };

	return context->user ? &user_layout : &project_layout;
}

bool bndl__open_project(bndl__session *session, const bndl_context *context)
{
	bndl_report *report = session->report;
	bndl__project *project = &session->project;
	const bndl__grants *grants = &project->trust.grants;

	/* The journal and the receipts are in .aiwg, so no plan can do without it. */
	if (!bndl__project_begin(project, report, context, bndl__project_find(report, context)) ||
	    !bndl__check_project_folder(report, project,
					!session->is_inspection &&
						session->locking != BNDL__NO_LOCK) ||
	    !bndl__may_read(report, &project->trust,
			    bndl__path_join(&report->arena, project->folder, ".aiwg"), "a link") ||
	    !bndl__session_open(session, project->context, project->folder,
				bndl__layout_of(project->context)))
		return false;
	/* However wide a folder is allowed, no output may be written over the grants. */
	if (grants->state_folder && session->workspace.reaches_out)
		bndl__workspace_guard(&session->workspace, grants->state_folder);
	/* Looked at, so that a change to either makes the plan stale. */
	if (grants->folders.count)
		bndl__workspace_find(&session->workspace, grants->file);
	bndl__workspace_find(&session->workspace, BNDL__LOCATION_FILE);
	return true;
}
