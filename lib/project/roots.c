/* Where a project is, and where its artifacts are. */
#include "project/project.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "model/bundle.h"
#include "os/input.h"
#include "project/git/repository.h"
#include "project/user_scope.h"
#include "provider/places.h"
#include "txn/workspace.h"

#include <string.h>

static bool has_name(bndl_report *report, const char *folder, const char *name)
{
	const char *location = bndl__path_join(&report->arena, folder, name);
	bndl__file_stat stat;
	int error = bndl__input_stat(report, location, &stat);

	if (error && !bndl__is_absent(error))
		bndl__fail_os(report, error, location, "cannot look for the project");
	return !error;
}

static const char *search_upward(bndl_report *report, const bndl_context *context,
				 const char *start)
{
	const char *home = bndl__real_home(report, context);

	for (const char *folder = start; !bndl__halted(report);) {
		if (has_name(report, folder, ".aiwg") ||
		    has_name(report, folder, BNDL__LOCATION_FILE))
			return folder;
		if (bndl__equal(folder, "/") || bndl__equal(folder, home) ||
		    has_name(report, folder, ".git"))
			break;
		folder = bndl__path_parent(&report->arena, folder);
		/* AIWG keeps the user's own settings in ~/.aiwg, which is no project. */
		if (bndl__equal(folder, home))
			break;
	}
	return start;
}

const char *bndl__project_find(bndl_report *report, const bndl_context *context)
{
	if (context->flags & BNDL_CONTEXT_USER)
		return bndl__user_scope_new(report, context) ? bndl__user_folder(report, context) :
							       NULL;

	size_t mark = report->diagnostics.count;
	const char *folder;
	bndl__file_stat stat = { 0 };
	int error = bndl__input_real_path(report, context->folder, &folder);

	if (!error)
		error = bndl__input_stat(report, folder, &stat);
	if (error && !bndl__is_absent(error))
		bndl__fail_os(report, error, context->folder, "cannot open the project");
	else if (!bndl__is_folder(&stat))
		bndl__error(report, BNDL_NOT_FOUND, "project-missing", context->folder,
			    "the project is not an existing folder")
			->hint = "check the path, or create the folder";
	else if (context->flags & BNDL_CONTEXT_SEARCH_UPWARD)
		folder = search_upward(report, context, folder);
	report->project = bndl__failed_since(report, mark) ? NULL : folder;
	return report->project;
}

/* The path in a line such as `export AIWG_ARTIFACTS_PATH="../notes"`, or NULL if it is empty. */
static const char *location_in(bndl__arena *arena, const char *line)
{
	static const char variable[] = "AIWG_ARTIFACTS_PATH";

	if (bndl__starts_with(line, "export "))
		line = bndl__trim(arena, line + strlen("export "));
	if (bndl__starts_with(line, variable)) {
		const char *rest = bndl__trim(arena, line + strlen(variable));

		line = *rest == '=' ? bndl__trim(arena, rest + 1) : line;
	}

	size_t length = strlen(line);

	if (length >= 2 && (*line == '"' || *line == '\'') && line[length - 1] == *line)
		line = bndl__trim(arena, bndl__copy_bytes(arena, line + 1, length - 2));
	return *line ? line : NULL;
}

/* Whether the path leads into a repository's own store, which no grant opens. */
static bool refuse_git(bndl_report *report, const bndl__project *project, const char *path)
{
	const char *real = bndl__destination_of(report, &project->trust, path);

	if (real && !bndl__lies_in_git(&report->arena, bndl__display_path(project->folder, real)))
		return false;
	if (real)
		bndl__error(report, BNDL_REFUSED, "leaves-project", BNDL__LOCATION_FILE,
			    "leads to %s, which is not a folder for AIWG's artifacts", real)
			->hint = "correct it, so that it leads to nothing in .git";
	return true;
}

/* The path that the project's .aiwg-location gives, or NULL. */
static const char *read_location(bndl_report *report, bndl__project *project)
{
	bndl__arena *arena = &report->arena;
	const char *location = bndl__path_join(arena, project->folder, BNDL__LOCATION_FILE);
	bndl__buffer text = bndl__buffer_new(arena);
	bndl__list lines = { 0 };

	if (!has_name(report, project->folder, BNDL__LOCATION_FILE))
		return NULL;
	/* A link could make a path of the first line of any file. */
	project->root_is_refused = !bndl__may_read(report, &project->trust, location, "a link") ||
				   refuse_git(report, project, location);
	if (!project->root_is_refused &&
	    bndl__read_text(report, location, BNDL__LOCATION_FILE, BNDL__MAX_MANIFEST_SIZE, &text,
			    NULL) == BNDL__READ_OK)
		lines = bndl__split(arena, bndl__copy(arena, bndl__past_bom(text.data)), "\r\n");
	bndl__buffer_free(&text);
	BNDL__EACH (const char, line, &lines)
		if (*line != '#')
			return location_in(arena, line);
	return NULL;
}

const char *bndl__variable_path(bndl_report *report, bndl__project *project, const char *value)
{
	const char *path =
		bndl__expand_path(&report->arena, project->context, project->folder, value);

	/* A variable may be set for all projects, so it does not vouch for a link inside one. */
	if (!bndl__path_below(project->folder, path))
		bndl__trust_add(&project->trust, report, path);
	return path;
}

void bndl__find_artifact_root(bndl_report *report, bndl__project *project)
{
	static const char *const variables[] = { "AIWG_ARTIFACTS_PATH",
						 "AIWG_PROJECT_ARTIFACTS_PATH",
						 "AIWG_PROJECT_AIWG_DIR" };
	const char *named = NULL;

	/* The variables speak of projects, and may be set for all of them. */
	for (size_t i = 0; !project->context->user && !named && i < BNDL__COUNT(variables); i++)
		named = bndl__getenv(&report->arena, project->context, variables[i]);

	const char *located = named ? NULL : read_location(report, project);

	project->root = named ? bndl__variable_path(report, project, named) :
				bndl__expand_path(&report->arena, project->context, project->folder,
						  located ? located : ".aiwg");
	if (located && refuse_git(report, project, project->root))
		project->root_is_refused = true;
	if (!project->root_is_refused)
		project->root_is_refused = !bndl__may_read(
			report, &project->trust, project->root,
			located ? "the artifact root that " BNDL__LOCATION_FILE " names" :
				  "a link");
}

const char *bndl__existing_path(bndl_report *report, const char *project, const char *path)
{
	const char *real;
	int error = bndl__input_real_path(report, path, &real);

	if (error && !bndl__is_absent(error))
		bndl__fail_os(report, error, bndl__display_path(project, path), "cannot read");
	return error ? NULL : real;
}
