#include "ops/grants.h"

#include "base/path.h"
#include "project/user_scope.h"

bool bndl__can_keep_grants(bndl_report *report, const bndl__trust *trust, bndl_severity severity)
{
	const bndl__grants *grants = &trust->grants;
	const char *real = grants->file ? bndl__destination_of(report, trust, grants->file) : NULL;

	if (real && !bndl__path_below(grants->project, real) &&
	    !bndl__path_below(grants->project, grants->file))
		return true;
	if (bndl__halted(report))
		return false;

	bndl_diagnostic *refusal =
		bndl__error(report, BNDL_REFUSED, "no-state-folder", grants->state_folder,
			    "no grant can be kept, because %s",
			    real ? "this folder lies inside the project" :
				   "neither XDG_STATE_HOME nor HOME is an absolute path");

	refusal->severity = severity;
	refusal->hint = "set XDG_STATE_HOME to a folder outside the project, or use --allow-root";
	return false;
}

bndl__list bndl__grants_with(bndl_report *report, const bndl__trust *trust, const bndl__list *paths)
{
	const char *home = trust->context->user ? bndl__real_home(report, trust->context) : NULL;
	bndl__list folders = { 0 };

	bndl__list_extend(&report->arena, &folders, &trust->grants.folders);
	BNDL__EACH (const char, path, paths) {
		const char *real = bndl__destination_of(report, trust, path);

		if (real && !bndl__path_below(trust->grants.project, real) &&
		    !(home && bndl__path_below(home, real)))
			bndl__list_add_unique(&report->arena, &folders, real);
	}
	bndl__list_sort_strings(&folders);
	return folders;
}

bndl__list bndl__grants_without(bndl_report *report, const bndl__trust *trust,
				const bndl__list *paths)
{
	const bndl__list *granted = &trust->grants.folders;
	bndl__list revoked = { 0 };
	bndl__list folders = { 0 };

	BNDL__EACH (const char, path, paths) {
		const char *folder = bndl__list_has_string(granted, path) ?
					     path :
					     bndl__destination_of(report, trust, path);

		if (folder && !bndl__list_has_string(granted, folder))
			bndl__error(report, BNDL_NOT_FOUND, "not-granted", path,
				    "the project has no grant for this very folder")
				->hint = "bundlectl allow lists the grants";
		bndl__list_add(&report->arena, &revoked, folder);
	}
	BNDL__EACH (const char, folder, granted)
		if (paths->count && !bndl__list_has_string(&revoked, folder))
			bndl__list_add(&report->arena, &folders, folder);
	return folders;
}

void bndl__write_grants(bndl__changeset *changeset, const bndl__grants *grants,
			const bndl__list *folders)
{
	bndl__arena *arena = &changeset->session->report->arena;
	bndl__file_edit *edit = bndl__changeset_edit(
		changeset, bndl__workspace_look(&changeset->session->workspace, grants->file),
		bndl__grants_text(arena, grants, folders));

	if (!edit)
		return;
	edit->before = &grants->version;
	edit->has_user_data = true;
	edit->is_in_common_folder = true;
}

void bndl__add_grants(bndl__changeset *changeset, const bndl__list *paths)
{
	const bndl__trust *trust = &changeset->session->project.trust;
	bndl__list folders = bndl__grants_with(changeset->session->report, trust, paths);

	if (folders.count > trust->grants.folders.count &&
	    bndl__can_keep_grants(changeset->session->report, trust, BNDL_SEVERITY_WARNING))
		bndl__write_grants(changeset, &trust->grants, &folders);
}

void bndl__write_grants_json(bndl__json_writer *json, const bndl__grants *grants,
			     const bndl__list *folders)
{
	bndl__json_string(json, "project", grants->project);
	bndl__json_string(json, "file", grants->file);
	bndl__json_strings(json, "allowed", folders);
}
