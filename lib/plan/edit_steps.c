/* Steps for the files that an operation writes by itself, such as settings and a new bundle. They
 * let a host preview every plan in one way; the changeset's edits are what is applied. */
#include "plan/step.h"

/* A step, with all that it points to. No bundle has a claim on it. */
typedef struct edit_step {
	bndl__target_file target;
	bndl__bundle_request nobody;
	bndl__output output;
	bndl__claim claim;
} edit_step;

/* Receipts and the registry's own upkeep follow from the other steps, so they get none. */
static bool is_for_preview(const bndl__changeset *changeset, const bndl__file_edit *edit)
{
	return edit->text && (edit->file || !changeset->round.session ||
			      (edit->derived && edit->has_user_data && changeset->settings));
}

static bool read_before(bndl__session *session, const bndl__file_edit *edit, bndl__version *version)
{
	if (edit->before) {
		*version = *edit->before;
		return true;
	}

	const bndl__recipe copy = { .file = bndl__node_file(&session->workspace, edit->node) };

	return copy.file && bndl__produce(session->report, &copy, BNDL__NO_HANDLE, NULL, version);
}

static void list_edit(bndl__changeset *changeset, const bndl__file_edit *edit)
{
	bndl__session *session = changeset->session;
	edit_step *parts = bndl__alloc(&session->report->arena, sizeof(*parts));
	bool replaces = bndl__is_file(&edit->node->stat);

	if (!parts)
		return;

	bndl_step *step = &parts->target.whole;

	parts->target.node = edit->node;
	parts->output.content = edit->file ? (bndl__recipe){ .file = edit->file } :
					     (bndl__recipe){ .text = edit->text };
	parts->claim = (bndl__claim){ .request = &parts->nobody,
				      .path = edit->node->path,
				      .output = &parts->output };
	*step = (bndl_step){ session, &parts->target, .original = step,
			     .seen = replaces ? BNDL__SEEN_CONTENT : BNDL__SEEN_NOTHING };
	step->outcome = (struct bndl__outcome){
		.winner = &parts->claim,
		.primary = &parts->claim,
		.action = replaces ? BNDL_ACTION_UPDATE : BNDL_ACTION_CREATE,
		.reason = replaces ? BNDL_REASON_CHANGED : BNDL_REASON_NEW,
	};
	parts->claim.version =
		edit->file ? edit->after : bndl__version_of(edit->text, strlen(edit->text));
	if (!replaces || read_before(session, edit, &step->version))
		bndl__list_step(changeset, step);
}

bndl__steps bndl__steps_to_preview(const bndl__changeset *changeset)
{
	bndl__changeset preview = { changeset->session };

	BNDL__FOR (edit, &changeset->edits)
		if (is_for_preview(changeset, edit))
			list_edit(&preview, edit);
	if (!preview.steps.count)
		return changeset->steps;
	bndl__list_extend(&changeset->session->report->arena, &preview.steps.any,
			  &changeset->steps.any);
	bndl__sort_steps(&preview.steps);
	return preview.steps;
}
