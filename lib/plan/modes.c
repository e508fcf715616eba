#include "plan/modes.h"

#include "os/folder.h"

/* Only the workspace's own file system is asked. Any other is taken to have modes. */
static bool has_modes(bndl__session *session, const bndl__file_stat *stat)
{
	const bndl__workspace *workspace = &session->workspace;
	bool keeps = true;

	if (workspace->handle < 0 || stat->device != workspace->root->stat.device)
		return true;

	int error = bndl__keeps_modes(workspace->handle, &keeps);

	if (error)
		bndl__fail_os(session->report, error, workspace->folder, "cannot examine");
	return keeps;
}

bool bndl__step_has_modes(const bndl_step *step)
{
	return has_modes(step->session, &step->target->node->stat);
}

/* A network share or a virtual machine's folder may or may not have modes, and does not say. One
 * without them gives itself away: even a Markdown or JSON file, which nobody runs, has the bit. */
static bool is_all_executable(const bndl_bundle *bundle)
{
	const bndl_artifact *first = bundle ? bndl__list_at(&bundle->artifacts, 0) : NULL;

	return first && first->file && bndl__is_executable(&first->file->stat);
}

bool bndl__is_executable_for_all(const bndl_step *step, const bndl__claim *claim)
{
	const bndl__claim *winner = step->outcome.winner;
	const bndl__file *source = winner->output->content.file;
	bool shown = winner->output->executable;
	bool recorded = claim->recorded && claim->recorded->executable;

	if (shown == recorded || !source)
		return shown;
	if (shown && is_all_executable(winner->request->source))
		return recorded;
	return has_modes(step->session, &source->stat) ? shown : recorded;
}
