#include "plan/session.h"

#include "base/path.h"
#include "txn/recover.h"
#include "txn/transaction.h"

bool bndl__session_open(bndl__session *session, const bndl_context *context, const char *folder,
			const bndl__state_layout *layout)
{
	bndl__workspace *workspace = &session->workspace;

	session->state.sole_receipt = layout->sole_receipt;
	if (!bndl__workspace_open(workspace, session->report, context, folder, layout->local,
				  layout->trusts))
		return false;
	if (session->locking == BNDL__NO_LOCK)
		return true;
	if (session->locking == BNDL__LOCK_TO_WRITE)
		return bndl__begin_writing(workspace);
	if (!bndl__workspace_lock(workspace, false))
		return false;

	size_t mark = session->report->diagnostics.count;

	return bndl__report_pending(workspace) || !bndl__failed_since(session->report, mark);
}

void bndl__session_close(bndl__session *session)
{
	bndl__chore_finish(&session->cleanup);
	bndl__project_close(&session->project);
	bndl__cache_free(&session->state.cache);
	bndl__workspace_close(&session->workspace);
}

const char *bndl__session_path(const bndl__session *session, const bndl__provider *provider,
			       const char *path)
{
	return bndl__path_in_scope(&session->report->arena, session->workspace.context->user,
				   provider, path);
}

const char *bndl__project_path(const bndl__session *session, const bndl__provider *provider,
			       const char *path)
{
	return bndl__path_as_in_project(&session->report->arena, session->workspace.context->user,
					provider, path);
}

void bndl__name_for_user(const bndl__session *session, size_t mark)
{
	BNDL__EACH (bndl_diagnostic, finding, &session->report->diagnostics)
		if (session->display_path && finding_index >= mark && finding->file &&
		    *finding->file != '/')
			finding->file = bndl__path_join(&session->report->arena,
							session->display_path, finding->file);
}
