/* Calling stat on the outputs on record takes most of a run that has little to do. It does not
 * depend on what is wanted, so other threads do it while this one resolves and renders. The
 * workspace is not thread-safe, so their results are handed to it afterwards.
 */
#include "base/str.h"
#include "plan/step.h"

/* The looks at the outputs in one receipt, in its order. */
typedef struct receipt_looks {
	const bndl__receipt *receipt;
	bndl__look *looks;
} receipt_looks;

struct bndl__lookahead {
	bndl__worker_pool pool;
	bndl__arena memory;
	bndl__handle folder;
	bndl__map by_bundle; /* of receipt_looks */
	bndl__look *looks;
	size_t count;
};

static void examine(bndl_report *worker, size_t index, void *data)
{
	const struct bndl__lookahead *ahead = data;
	bndl__look *look = &ahead->looks[index];

	(void)worker;
	/* After a failure the workspace looks for itself, and reports what it meets. */
	if (look->path)
		(void)bndl__stat(ahead->folder, look->path, &look->stat);
}

static void add_receipt(struct bndl__lookahead *ahead, const char *home,
			const bndl__bundle_request *bundle)
{
	const receipt_looks added = { bundle->recorded, ahead->looks + ahead->count };

	bndl__map_put(&ahead->memory, &ahead->by_bundle, bundle->id,
		      bndl__clone(&ahead->memory, &added, sizeof(added)));
	BNDL__EACH (const bndl__output_record, record, &bundle->recorded->outputs)
		if (record->entry.form == BNDL__WHOLE_FILE)
			added.looks[record_index].path =
				bndl__without_tilde(&ahead->memory, home, record->path);
	ahead->count += bundle->recorded->outputs.count;
}

void bndl__start_lookahead(bndl__session *session, const bndl__request *request)
{
	struct bndl__lookahead *ahead = NULL;
	size_t count = 0;

	if (!session->has_looked_ahead && !bndl__halted(session->report))
		ahead = bndl__alloc(&session->report->arena, sizeof(*ahead));
	if (!ahead)
		return;
	ahead->folder = session->workspace.handle;
	BNDL__FOR (bundle, &request->bundles)
		count += bundle->recorded ? bundle->recorded->outputs.count : 0;
	ahead->looks = bndl__alloc_array(&ahead->memory, count, sizeof(*ahead->looks));
	BNDL__FOR (bundle, &request->bundles)
		if (bundle->recorded && ahead->looks)
			add_receipt(ahead, session->workspace.home, bundle);
	bndl__pool_start(&ahead->pool, session->report, &session->workspace.context->run_options,
			 (bndl__batch){ BNDL_PHASE_COMPARE, ahead->count, examine, ahead,
					.label = "examining deployed files" });
	session->lookahead = ahead;
	session->has_looked_ahead = true;
}

bndl__look *bndl__looks_for(const bndl__session *session, const bndl__bundle_request *bundle)
{
	const receipt_looks *found =
		session->lookahead ? bndl__map_get(&session->lookahead->by_bundle, bundle->id) :
				     NULL;

	return found && found->receipt == bundle->recorded ? found->looks : NULL;
}

void bndl__finish_lookahead(bndl__session *session)
{
	struct bndl__lookahead *ahead = session->lookahead;

	if (!ahead)
		return;
	session->lookahead = NULL;
	bndl__pool_finish(&ahead->pool);
	for (size_t i = 0; i < ahead->count; i++) {
		const bndl__look *look = &ahead->looks[i];

		/* The paths differ if there is a link on the way. */
		if (look->node && bndl__equal(look->node->path, look->path))
			bndl__workspace_learn(&session->workspace, look->node, &look->stat);
	}
	bndl__scratch_free(&ahead->memory, &session->report->arena);
}
