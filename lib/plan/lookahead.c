/* Calling stat on the outputs on record takes most of a run that has little to do. It does not
 * depend on what is wanted, so other threads do it while this one resolves and renders. The
 * workspace is not thread-safe, so their results are handed to it afterwards.
 */
#include "plan/step.h"

struct bndl__lookahead {
	bndl__worker_pool pool;
	bndl__arena memory;
	bndl__handle folder;
	BNDL__LIST_OF(const char) outputs; /* their paths */
	bndl__file_stat *stats;
};

static void examine(bndl_report *worker, size_t index, void *data)
{
	const struct bndl__lookahead *ahead = data;

	(void)worker;
	/* After a failure the workspace looks for itself, and reports what it meets. */
	(void)bndl__stat(ahead->folder, ahead->outputs.any.items[index], &ahead->stats[index]);
}

static void add_files(struct bndl__lookahead *ahead, const char *home, const bndl__list *outputs)
{
	BNDL__EACH (const bndl__output_record, record, outputs)
		if (record->entry.form == BNDL__WHOLE_FILE)
			BNDL__ADD(&ahead->memory, &ahead->outputs,
				  bndl__without_tilde(&ahead->memory, home, record->path));
}

void bndl__start_lookahead(bndl__session *session, const bndl__request *request)
{
	struct bndl__lookahead *ahead = NULL;

	if (!session->lookahead && !session->targets.count && !bndl__halted(session->report))
		ahead = bndl__alloc(&session->report->arena, sizeof(*ahead));
	if (!ahead)
		return;
	ahead->folder = session->workspace.handle;
	BNDL__FOR (bundle, &request->bundles)
		if (bundle->recorded)
			add_files(ahead, session->workspace.home, &bundle->recorded->outputs);
	ahead->stats =
		bndl__alloc_raw(&ahead->memory, ahead->outputs.count * sizeof(bndl__file_stat));
	if (!ahead->stats)
		ahead->outputs.count = 0;
	bndl__pool_start(&ahead->pool, session->report, &session->workspace.context->run_options,
			 (bndl__batch){ BNDL_PHASE_COMPARE, ahead->outputs.count, examine, ahead,
					.label = "examining deployed files" });
	session->lookahead = ahead;
}

void bndl__finish_lookahead(bndl__session *session)
{
	struct bndl__lookahead *ahead = session->lookahead;

	if (!ahead)
		return;
	session->lookahead = NULL;
	bndl__pool_finish(&ahead->pool);
	/* A halt leaves stats unset. */
	if (!bndl__halted(session->report))
		BNDL__FOR (path, &ahead->outputs)
			bndl__workspace_learn(&session->workspace, path, &ahead->stats[path_index]);
	bndl__scratch_free(&ahead->memory, &session->report->arena);
}
