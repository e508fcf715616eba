#include "project/user_scope.h"

#include "base/path.h"
#include "base/str.h"
#include "os/input.h"
#include "txn/workspace.h"

#define USER_HINT "to work on your own set-up for all projects, add --user"

static const char *named_folder(bndl__arena *arena, const bndl_context *context)
{
	return bndl__xdg_folder(arena, context, "XDG_CONFIG_HOME", ".config", "bundlelife");
}

const char *bndl__user_folder(bndl_report *report, const bndl_context *context)
{
	const bndl__trust nothing = { context, .grants.project = "/" };
	const char *folder = named_folder(&report->arena, context);

	return folder ? bndl__destination_of(report, &nothing, folder) : NULL;
}

static const char *real_folder(bndl_report *report, const char *path, const char *action)
{
	const char *real = NULL;
	int error =
		path && *path == '/' ? bndl__input_real_path(report, path, &real) : BNDL__OS_ABSENT;

	if (error && !bndl__is_absent(error) && error != BNDL__OS_DENIED)
		bndl__fail_os(report, error, path, action);
	return error ? NULL : real;
}

const char *bndl__real_home(bndl_report *report, const bndl_context *context)
{
	return real_folder(report, bndl__getenv(&report->arena, context, "HOME"),
			   "cannot find the home folder");
}

/* AIWG keeps the user's own settings in ~/.aiwg, so that folder alone is no sign of a project. */
static bool has_begun(bndl_report *report, const char *folder)
{
	static const char *const signs[] = { BNDL__REGISTRY_FILE, BNDL__RECEIPTS_FOLDER,
					     BNDL__LOCATION_FILE };

	for (size_t i = 0; i < BNDL__COUNT(signs); i++)
		if (real_folder(report, bndl__path_join(&report->arena, folder, signs[i]),
				"cannot look for the project"))
			return true;
	return false;
}

bool bndl__check_project_folder(bndl_report *report, const bndl__project *project, bool writes)
{
	const bndl_context *context = project->context;
	size_t mark = report->diagnostics.count;

	if (context->user)
		return true;
	if (bndl__equal(project->folder, real_folder(report, named_folder(&report->arena, context),
						     "cannot find the user scope"))) {
		bndl__error(report, BNDL_REFUSED, "user-scope", project->folder,
			    "this folder holds the user scope, and is no project")
			->hint = USER_HINT;
	} else if ((context->flags & BNDL_CONTEXT_SEARCH_UPWARD) &&
		   bndl__equal(project->folder, bndl__real_home(report, context)) &&
		   !has_begun(report, project->folder)) {
		bndl_diagnostic *finding =
			bndl__error(report, BNDL_REFUSED, "home-folder", NULL,
				    "this is your home folder, which is not a project");

		finding->severity = writes ? BNDL_SEVERITY_ERROR : BNDL_SEVERITY_WARNING;
		finding->hint = USER_HINT "; to start a project here all the same, add -C .";
	}
	return !bndl__failed_since(report, mark);
}
