#include "ops/validate.h"

#include "base/path.h"
#include "base/str.h"
#include "ops/validate_text.h"
#include "os/input.h"
#include "source/choice.h"
#include "source/discover.h"
#include "source/hidden_text.h"
#include "source/layout.h"
#include "source/lint.h"
#include "source/load.h"
#include "source/windows_names.h"

/* False if there is no such file. */
static bool check_file(bndl_report *report, const bndl__project *project, const char *location)
{
	bndl__arena *arena = &report->arena;
	const char *display_path = bndl__display_path(project->folder, location);
	const char *folder = bndl__path_parent(arena, location);
	size_t limit = bndl__size_limit_of(report, display_path);
	bndl__walk walk = { .fence = bndl__path_parent(arena, folder) };
	bool in_hooks = bndl__equal(bndl__path_name(folder), "hooks");

	if (!limit)
		return true;

	bndl__buffer text = bndl__buffer_new(arena);
	bndl__reading reading = bndl__read_text(report, location, display_path, limit, &text, NULL);

	walk.display_path = bndl__display_path(project->folder, walk.fence);
	if (reading == BNDL__READ_OK)
		bndl__validate_text(report, display_path, text.data, text.length,
				    in_hooks ? &walk : NULL);
	bndl__buffer_free(&text);
	return reading != BNDL__READ_ABSENT;
}

static void lint(bndl_report *report, const bndl_context *context, bndl_bundle *bundle)
{
	bndl__lint_bundle(report, bundle);
	bndl__check_bundle_text(report, context, bundle);
	bndl__check_windows_names(report, bundle);
}

static void check_bundles(bndl_report *report, const bndl_context *context,
			  const bndl__list *bundles)
{
	/* A faulty manifest must not hide what else is wrong. */
	BNDL__EACH (bndl_bundle, bundle, bundles) {
		bundle->invalid = false;
		bundle->is_strict = true;
	}
	bndl__load_bundles(report, context, bundles, BNDL__CONTENT);
	if (bndl__halted(report))
		return;
	BNDL__EACH (bndl_bundle, bundle, bundles)
		lint(report, context, bundle);
	BNDL__EACH (const bndl_bundle, bundle, bundles)
		bndl__report_include(report, &bundle->findings, false);
}

static bool lacks_pin(const bndl_bundle *bundle)
{
	BNDL__EACH (const bndl_diagnostic, finding, &bundle->findings)
		if (bndl__equal(finding->code, "not-pinned"))
			return true;
	return false;
}

/* Checks what is chosen from each added folder. No receipt is read, so a source that comes from git
 * has no pin, and is passed over: its files are not the user's to edit. */
static void check_added(bndl_report *report, const bndl__project *project, const bndl__list *local)
{
	const bndl__list no_receipts = { 0 };
	bndl__cache no_cache = { 0 };
	bndl__git_sources sources = { { report, project, &no_cache }, &no_receipts };
	const bndl__list added = bndl__load_added(&sources, local);

	BNDL__EACH (bndl_bundle, bundle, &added) {
		if (bndl__halted(report))
			return;
		if (lacks_pin(bundle)) {
			bndl__note(report, "not-checked", NULL,
				   "%s comes from git, and is not checked", bundle->identity.id)
				->hint = "bundlectl doctor checks it";
			continue;
		}
		if (!bundle->invalid)
			lint(report, project->context, bundle);
		bndl__report_include(report, &bundle->findings, false);
	}
}

/* Discovery alone knows of a clash of ids, and that a bundle is a link. */
static bndl_bundle *discovered_at(const bndl__list *local, const char *real,
				  const char *display_path)
{
	BNDL__EACH (bndl_bundle, bundle, local)
		if (bndl__equal(bundle->identity.display_path, display_path))
			return bundle;
	BNDL__EACH (bndl_bundle, bundle, local)
		if (bndl__equal(bundle->folder, real))
			return bundle;
	return NULL;
}

typedef struct selection {
	const bndl__project *project;
	bndl__list local;
	bndl__list bundles; /* those that the paths name */
	bndl__map seen;
} selection;

static void choose(bndl__arena *arena, selection *chosen, const bndl_bundle *bundle)
{
	const char *key = bndl__concat(arena, bundle->folder, "//",
				       bndl__join(arena, &bundle->identity.selection, " "));

	if (!bndl__map_claim(arena, &chosen->seen, key, bundle))
		bndl__list_add(arena, &chosen->bundles, bundle);
}

/* Whether the folder lies inside one of the project's bundles. */
static bool is_part_of_bundle(const selection *chosen, const char *real)
{
	BNDL__EACH (const bndl_bundle, bundle, &chosen->local)
		if (bndl__path_below(bundle->folder, real))
			return true;
	return false;
}

static void check_folder(bndl_report *report, selection *chosen, const char *real,
			 const char *display_path)
{
	const bndl_bundle *discovered = discovered_at(&chosen->local, real, display_path);

	if (discovered) {
		choose(&report->arena, chosen, discovered);
		return;
	}

	/* Such a skill may refer to the rest of its bundle, so it is no source by itself. */
	if (is_part_of_bundle(chosen, real) &&
	    check_file(report, chosen->project,
		       bndl__path_join(&report->arena, real, BNDL__SKILL_NAME)))
		return;

	bndl__list bundles = bndl__sources_at(report, chosen->project, real);

	BNDL__EACH (const bndl_bundle, bundle, &bundles)
		choose(&report->arena, chosen, bundle);
}

static void check_path(bndl_report *report, selection *chosen, const char *given)
{
	bndl__arena *arena = &report->arena;
	const bndl__project *project = chosen->project;
	const char *path = bndl__path_resolve(arena, project->context->folder, given);
	const char *display_path = bndl__display_path(project->folder, path);
	const char *real = NULL;
	bndl__file_stat stat;
	int error = bndl__input_stat_target(report, path, &stat);
	bool is_folder = bndl__is_folder(&stat);

	/* A file keeps its own name, which says what it is, even if that is a link. */
	if (!error)
		error = bndl__input_real_path(
			report, is_folder ? path : bndl__path_parent(arena, path), &real);
	if (!error && is_folder)
		check_folder(report, chosen, real, display_path);
	else if (!error &&
		 !check_file(report, project, bndl__path_join(arena, real, bndl__path_name(path))))
		error = BNDL__OS_ABSENT;
	if (bndl__is_absent(error))
		bndl__error(report, BNDL_NOT_FOUND, "not-found", display_path,
			    "no such file or folder")
			->hint = "check the path; bundlectl list shows where the bundles are";
	else if (error)
		bndl__fail_os(report, error, display_path, "cannot read");
}

static void check_project(bndl_report *report, const bndl__project *project,
			  const bndl__list *paths)
{
	size_t mark = report->diagnostics.count;
	selection chosen = { project, bndl__discover_local(report, project) };

	/* What discovery says of the whole project is not about the named paths. */
	if (paths->count)
		bndl__report_divert(report, mark, NULL);
	else if (!chosen.local.count && !project->choices.sources.count && !bndl__halted(report))
		bndl__note(report, "no-bundles", NULL, "the project has no bundles")->hint =
			"make one with bundlectl new-bundle NAME";
	BNDL__EACH (const char, path, paths)
		check_path(report, &chosen, path);
	check_bundles(report, project->context, paths->count ? &chosen.bundles : &chosen.local);
	if (!paths->count)
		check_added(report, project, &chosen.local);
}

void bndl__validate_paths(bndl_report *report, const bndl_context *context, const bndl__list *paths)
{
	bndl__project project = { 0 };

	/* A fault in the config does not hide those of the bundles that can still be found. */
	bndl__project_open(&project, report, context, bndl__project_find(report, context));
	if (project.root && !bndl__halted(report))
		check_project(report, &project, paths);
	bndl__project_close(&project);
}
