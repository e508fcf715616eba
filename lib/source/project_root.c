/* Where a project is, and where its artifacts are. */
#include "source/project.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "model/bundle.h"
#include "os/folder.h"
#include "source/git.h"

#include <string.h>

static bool has_name(bndl_report *report, const char *folder, const char *name)
{
	const char *location = bndl__path_join(&report->arena, folder, name);
	bndl__stamp stamp;
	int error = bndl__stat(BNDL__NO_DIR, location, &stamp);

	if (error && !bndl__is_absent(error))
		bndl__fail_os(report, error, location, "cannot look for the project");
	return !error;
}

static const char *real_home(bndl_report *report, const bndl_context *context)
{
	const char *home = bndl__getenv(&report->arena, context, "HOME");
	const char *real = NULL;
	int error = home && *home == '/' ? bndl__real_path(&report->arena, home, &real) : ENOENT;

	if (error && !bndl__is_absent(error) && error != EACCES)
		bndl__fail_os(report, error, home, "cannot find the home folder");
	return error ? NULL : real;
}

static const char *search_upward(bndl_report *report, const bndl_context *context,
				 const char *start)
{
	const char *home = real_home(report, context);

	for (const char *folder = start; !bndl__halted(report);) {
		if (has_name(report, folder, ".aiwg") || has_name(report, folder, ".aiwg-location"))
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
	size_t mark = report->diagnostics.count;
	const char *folder;
	bndl__stamp stamp = { 0 };
	int error = bndl__real_path(&report->arena, context->folder, &folder);

	if (!error)
		error = bndl__stat(BNDL__NO_DIR, folder, &stamp);
	if (error && !bndl__is_absent(error))
		bndl__fail_os(report, error, context->folder, "cannot open the project");
	else if (!S_ISDIR(stamp.mode))
		bndl__error(report, BNDL_NOT_FOUND, "project-missing", context->folder,
			    "the project is not an existing folder")
			->hint = "check the path, or create the folder";
	else if (context->flags & BNDL_CONTEXT_SEARCH_UPWARD)
		folder = search_upward(report, context, folder);
	return bndl__failed_since(report, mark) ? NULL : folder;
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

static bool is_allowed(bndl_report *report, const bndl__project *project, const char *real)
{
	BNDL__EACH (const char, root, &project->context->allowed_roots) {
		const char *allowed;

		if (bndl__real_path(&report->arena, root, &allowed) == 0 &&
		    bndl__path_below(allowed, real))
			return true;
	}
	return bndl__path_below(project->folder, real) != NULL;
}

static bool lies_in_git(bndl__arena *arena, const bndl__project *project, const char *path)
{
	return bndl__lies_in_git(arena, bndl__path_shown(project->folder, path));
}

/* A link could make a path of the first line of any file. */
static bool stays_inside(bndl_report *report, const bndl__project *project, const char *location)
{
	const char *real = bndl__existing_path(report, project->folder, location);

	if (!real)
		return false;
	if (is_allowed(report, project, real) && !lies_in_git(&report->arena, project, real))
		return true;
	bndl__error(report, BNDL_REFUSED, "leaves-project", bndl__path_name(location),
		    "a link leads out of the project, to %s", real)
		->hint = "replace the link by a file, or allow that folder with --allow-root";
	return false;
}

static const char *read_location(bndl_report *report, const bndl__project *project)
{
	static const char name[] = ".aiwg-location";
	bndl__arena *arena = &report->arena;
	const char *location = bndl__path_join(arena, project->folder, name);
	bndl__buffer text = bndl__buffer_new(arena);
	bndl__list lines = { 0 };

	if (stays_inside(report, project, location) &&
	    bndl__read_text(report, location, name, BNDL__MAX_MANIFEST_SIZE, &text, NULL) ==
		    BNDL__READ_OK)
		lines = bndl__split(arena, bndl__copy(arena, bndl__past_bom(text.data)), "\r\n");
	bndl__buffer_free(&text);
	BNDL__EACH (const char, line, &lines)
		if (*line != '#')
			return location_in(arena, line);
	return NULL;
}

static bool is_artifact_root(bndl_report *report, const char *real)
{
	for (bndl_type type = 0; type < BNDL__TYPE_COUNT; type++)
		if (has_name(report, real, bndl__type_plural(type)))
			return true;
	return bndl__equal(bndl__path_name(real), ".aiwg") || has_name(report, real, "aiwg.config");
}

/* The file may come with a clone, and the log and the registry are written where it points. So a
 * folder outside the project must be an artifact root already, or be empty. */
static void vet_location(bndl_report *report, const bndl__project *project, const char *root)
{
	bndl__arena *arena = &report->arena;
	bndl__list nodes = { 0 };
	const char *real;
	int error = bndl__real_path(arena, root, &real);

	if (!error && !is_allowed(report, project, real) && !is_artifact_root(report, real))
		error = bndl__list_folder(arena, BNDL__NO_DIR, real, &nodes);
	if (nodes.count || lies_in_git(arena, project, error ? root : real))
		bndl__error(report, BNDL_REFUSED, "leaves-project", ".aiwg-location",
			    "names %s, which is not a folder for AIWG's artifacts", root)
			->hint =
			"correct the path; if it is right, create aiwg.config there, holding {}";
	else if (error && !bndl__is_absent(error))
		bndl__fail_os(report, error, root, "cannot open the artifact root");
}

const char *bndl__artifact_root(bndl_report *report, const bndl__project *project)
{
	static const char *const variables[] = { "AIWG_ARTIFACTS_PATH",
						 "AIWG_PROJECT_ARTIFACTS_PATH",
						 "AIWG_PROJECT_AIWG_DIR" };
	const char *root = NULL;

	for (size_t i = 0; !root && i < BNDL__COUNT(variables); i++)
		root = bndl__getenv(&report->arena, project->context, variables[i]);

	const char *located = root ? NULL : read_location(report, project);

	if (!root)
		root = located ? located : ".aiwg";
	root = bndl__expand_path(&report->arena, project->context, project->folder, root);
	if (located)
		vet_location(report, project, root);
	return root;
}

const char *bndl__existing_path(bndl_report *report, const char *project, const char *path)
{
	const char *real;
	int error = bndl__real_path(&report->arena, path, &real);

	if (error && !bndl__is_absent(error))
		bndl__fail_os(report, error, bndl__path_shown(project, path), "cannot read");
	return error ? NULL : real;
}
