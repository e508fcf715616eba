/* Saving the files that the user has added to a deployed skill. */
#include "base/path.h"
#include "base/str.h"
#include "ops/import/secrets.h"
#include "ops/save/save.h"
#include "plan/privacy.h"
#include "plan/step.h"
#include "source/manifest.h"

/* Puts the file in the ledger as if we had written it. Its output is then ours and goes with the
 * bundle, whereas a file that was there first is adopted and never deleted. */
static void take_ownership(bndl__saver *saver, const bndl__edit *edit, bndl__provider_set providers)
{
	bndl__arena *arena = &saver->report->arena;
	bndl__bundle_request *owner = saver->into ? bndl__find_bundle(saver->deployment.request,
								      saver->into->identity.id) :
						    edit->bundle;
	const bndl__output_record record = {
		.path = edit->path,
		.version = bndl__version_of(edit->edited, edit->edited_length),
		.providers = providers,
		.executable = bndl__is_executable(&edit->node->stat),
	};
	bndl__ledger_entry *written =
		owner ? bndl__map_obtain(arena, &saver->written, owner->id, sizeof(*written)) :
			NULL;

	if (!written)
		return;
	written->id = owner->id;
	if (owner->written && owner->written != written)
		bndl__list_extend(arena, &written->outputs, &owner->written->outputs);
	bndl__list_add_copy(arena, &written->outputs, &record, sizeof(record));
	owner->written = written;
}

/* An error if the user has named the file itself; in a folder that was named, it is only left out.
 */
static void leave_out(bndl__saver *saver, const bndl__edit *edit, const char *why)
{
	bndl_diagnostic *finding = bndl__refuse_edit(saver, edit, why);

	finding->severity = BNDL_SEVERITY_WARNING;
	finding->hint = "if it is meant to be shared, copy it into the bundle yourself";
	BNDL__FOR (operand, &saver->operands)
		if (operand->node == edit->node)
			finding->severity = BNDL_SEVERITY_ERROR;
}

static void save_new_file(bndl__saver *saver, bndl__edit *edit, const char *name,
			  bndl__provider_set providers)
{
	bndl__arena *arena = &saver->report->arena;
	const char *path =
		bndl__path_join(arena, bndl__path_parent(arena, edit->output->source), name);
	bndl__git *git = bndl__session_git(saver->session);
	const bndl_bundle *bundle = saver->into ? saver->into : edit->bundle->source;

	/* The quickref has no folder to take a file, and the check says so. */
	if (!bundle || !bundle->folder) {
		bndl__may_save(saver, edit);
		return;
	}

	const bndl__path_node *manifest =
		bndl__workspace_find(&saver->session->workspace,
				     bndl__path_join(arena, bundle->folder, BNDL__MANIFEST_NAME));

	if (!manifest || !bndl__require_index(saver->session))
		return;
	if (bndl__git_would_commit(saver, manifest) &&
	    bndl__git_is_ignored(
		    git, bndl__node_location(arena, &saver->session->workspace, edit->node))) {
		leave_out(saver, edit, "git ignores it, and would commit its source");
		return;
	}

	bndl__source_file *file =
		bndl__may_save(saver, edit) ?
			bndl__source_for_edit(saver, edit, edit->output->artifact, path) :
			NULL;

	edit->edited = file ? bndl__read_node(saver, edit->node, &edit->edited_length) : NULL;
	if (!file || !edit->edited)
		return;
	if (file->before) {
		leave_out(
			saver, edit,
			bndl__concat(arena, file->node->path, " exists, and is not deployed", ""));
		return;
	}
	file->original = &edit->node->stat;
	if (!bndl__may_carry(saver, edit, file,
			     bndl__secret_in_file(bndl__path_name(name), edit->edited)) ||
	    !bndl__set_source(saver, file, edit, edit->edited, edit->edited_length))
		return;
	BNDL__ADD(arena, &saver->edits, edit);
	take_ownership(saver, edit, providers);
}

/* The walk fences links in, and its filter knows editors' swap files and the skill's ignore files.
 */
void bndl__save_new_files(bndl__saver *saver, const bndl__edit *skill, bndl__provider_set providers)
{
	bndl__arena *arena = &saver->report->arena;
	bndl__session *session = saver->session;
	const char *folder = bndl__path_parent(arena, skill->path);
	const char *location = bndl__node_location(arena, &session->workspace, skill->node->parent);
	bndl__content_filter filter = { 0 };
	bndl__walk walk = { .fence = location, .display_path = folder };
	bndl__found top = bndl__walk_start(location);
	bndl__list files = { 0 };

	if (!bndl__session_git(session))
		return;
	bndl__filter_open(saver->report, &filter, bndl__session_git(session), location);
	walk.filter = &filter;
	top.scope = filter.scope;
	bndl__walk_files(saver->report, &walk, &top, &files);
	BNDL__EACH (const bndl__file, file, &files) {
		bndl__edit *edit = bndl__clone(arena, skill, sizeof(*skill));

		if (!edit)
			return;
		edit->step = NULL;
		edit->path = bndl__path_join(arena, folder, file->path);
		edit->node = bndl__workspace_find(&session->workspace, edit->path);
		if (edit->node && !edit->node->target_file &&
		    bndl__match_operands(session, &saver->operands, edit->path))
			save_new_file(saver, edit, file->path, providers);
	}
	BNDL__EACH (const char, ignored, &filter.left_out) {
		bndl__edit edit = { .bundle = skill->bundle, .output = skill->output };

		edit.path = bndl__walk_display_path(arena, &walk, ignored);
		edit.node = bndl__workspace_find(&session->workspace, edit.path);
		if (edit.node && !edit.node->target_file &&
		    bndl__match_operands(session, &saver->operands, edit.path))
			leave_out(saver, &edit, "git ignores it, or it is an editor's own file");
	}
}
