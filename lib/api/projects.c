/* The calls that find a monorepo's projects. */
#include "api/call.h"
#include "base/path.h"
#include "format/json/writer.h"
#include "project/nested.h"
#include "project/project.h"

#include <bundlelife/projects.h>

struct bndl_projects {
	bndl_report report;
	const bndl_context *context;
	const char *top;
	bndl__list folders; /* absolute */
};

static void write_json(bndl__json_writer *json, const bndl_report *report)
{
	const bndl_projects *projects = (const bndl_projects *)report;

	bndl__json_open_array(json, "projects");
	for (size_t i = 0; i < projects->folders.count; i++)
		bndl__json_string(json, NULL, bndl_projects_path(projects, i));
	bndl__json_close_array(json);
}

bndl_status bndl_find_projects(bndl_projects **out, bndl_context *context)
{
	static const bndl__result_type type = { sizeof(bndl_projects), write_json };
	bndl_status status = bndl__begin_call(out, &type, context, true);

	if (status != BNDL_OK)
		return status;

	bndl_projects *projects = *out;
	bndl_report *report = &projects->report;

	projects->context = context;
	projects->top = bndl__project_find(report, context);
	if (projects->top)
		projects->folders = bndl__find_nested_projects(report, context, projects->top);
	if (!projects->folders.count)
		bndl__list_add(&report->arena, &projects->folders, projects->top);
	status = bndl__end_call(report);
	if (status != BNDL_OK)
		projects->folders.count = 0;
	return status;
}

const bndl_report *bndl_projects_report(const bndl_projects *projects)
{
	return projects ? &projects->report : NULL;
}

size_t bndl_projects_count(const bndl_projects *projects)
{
	return projects ? projects->folders.count : 0;
}

const char *bndl_projects_path(const bndl_projects *projects, size_t index)
{
	const char *folder = projects ? bndl__list_at(&projects->folders, index) : NULL;
	const char *path = folder ? bndl__path_below(projects->top, folder) : NULL;

	return path && !*path ? "." : path;
}

bndl_status bndl_projects_new_context(bndl_context **out, const bndl_projects *projects,
				      size_t index)
{
	if (out)
		*out = NULL;
	if (!out || index >= bndl_projects_count(projects))
		return BNDL_MISUSE;

	const bndl_context *like = projects->context;
	const bndl_context_options options = {
		.size = sizeof(options),
		.folder = projects->folders.items[index],
		.upstream = like->upstream,
		.allowed_roots = (const char *const *)like->allowed_roots.items,
		.allowed_root_count = like->allowed_roots.count,
		.environment = like->environment,
		.environment_data = like->environment_data,
		.flags = like->flags & ~(uint64_t)BNDL_CONTEXT_SEARCH_UPWARD,
	};
	bndl_status status = bndl_context_new(out, &options);

	if (status == BNDL_OK)
		(*out)->run_options = like->run_options;
	return status;
}

void bndl_projects_free(bndl_projects *projects)
{
	bndl_report_free(projects ? &projects->report : NULL);
}
