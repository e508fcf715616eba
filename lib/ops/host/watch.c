#include "ops/host/watch.h"

#include "base/str.h"
#include "os/input.h"

#include <string.h>

static void add_nodes(bndl_report *report, const bndl__workspace *workspace)
{
	BNDL__EACH (const bndl__path_node, node, &workspace->all) {
		if (!node->examined || !workspace->folder)
			continue;

		const bndl__input input = { bndl__node_location(&report->arena, workspace, node),
					    BNDL__INPUT_NAME, !bndl__exists(&node->stat),
					    .stat = node->stat };

		bndl__list_add_copy(&report->arena, &report->inputs, &input, sizeof(input));
	}
}

static int compare_paths(const void *left, const void *right)
{
	const bndl__input *a = BNDL__ITEM(left);
	const bndl__input *b = BNDL__ITEM(right);

	return strcmp(a->path, b->path);
}

static bool has_stat(const bndl__input *input)
{
	return input->kind == BNDL__INPUT_NAME || input->kind == BNDL__INPUT_TARGET;
}

/* Whether all that was learned is that the path is a folder, or that it has no link in it. */
static bool may_be_only_traversed(const bndl__input *input)
{
	if (has_stat(input))
		return bndl__is_folder(&input->stat);
	return input->kind == BNDL__INPUT_REAL_PATH && bndl__equal(input->text, input->path);
}

/* Whether an input after that index lies below its path. The inputs are sorted. */
static bool has_input_below(const bndl__list *inputs, size_t index)
{
	const char *path = ((const bndl__input *)inputs->items[index])->path;
	size_t length = strlen(path) - bndl__equal(path, "/");

	for (const bndl__input *next; (next = bndl__list_at(inputs, ++index));) {
		if (strncmp(next->path, path, length) != 0)
			break;
		if (next->path[length] == '/')
			return true;
	}
	return false;
}

bndl__list bndl__paths_to_watch(bndl_report *report, const bndl__workspace *workspace)
{
	bndl__list paths = { 0 };
	const char *last = NULL;

	add_nodes(report, workspace);
	bndl__list_sort(&report->inputs, compare_paths);
	BNDL__EACH (const bndl__input, input, &report->inputs) {
		if (bndl__equal(input->path, last) ||
		    (may_be_only_traversed(input) && has_input_below(&report->inputs, input_index)))
			continue;
		last = input->path;
		bndl__list_add(&report->arena, &paths, last);
	}
	return paths;
}

/* A second edit in the clock tick of the first may leave a file's stat as it was. */
static bool may_hide_an_edit(const bndl__input *input, int64_t time)
{
	return has_stat(input) && bndl__is_file(&input->stat) &&
	       !bndl__is_stable(&input->stat, time);
}

bool bndl__inputs_are_stale(const bndl_report *report, int64_t time)
{
	bndl__arena scratch = { 0 };
	bool is_stale = bndl__halted(report);

	BNDL__EACH (const bndl__input, input, &report->inputs)
		if (is_stale || may_hide_an_edit(input, time) ||
		    bndl__input_recheck(&scratch, input, &is_stale) != 0) {
			is_stale = true;
			break;
		}
	bndl__arena_free(&scratch);
	return is_stale;
}
