#include "api/ranges.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "os/input.h"

#include <string.h>

static int compare_places(const void *left, const void *right)
{
	const bndl_diagnostic *a = BNDL__ITEM(left);
	const bndl_diagnostic *b = BNDL__ITEM(right);
	int order = strcmp(a->file, b->file);

	if (order)
		return order;
	return (a->position.line > b->position.line) - (a->position.line < b->position.line);
}

/* The diagnostics that have only a position, by file and line, so that each text is read once. */
static bndl__list without_range(bndl__arena *arena, const bndl_report *report)
{
	bndl__list found = { 0 };

	BNDL__EACH (const bndl_diagnostic, each, &report->diagnostics)
		if (each->file && each->position.line && !each->range.is_known)
			bndl__list_add(arena, &found, each);
	bndl__list_sort(&found, compare_places);
	return found;
}

void bndl__find_ranges(bndl_report *report)
{
	if (!report->project)
		return;

	bndl__arena scratch = { 0 };
	const bndl__list diagnostics = without_range(&scratch, report);
	bndl__buffer text = bndl__buffer_new(&scratch);
	bndl__line_cursor cursor = { 0 };
	const bndl__recording recording = report->recording;
	const char *file = NULL;
	int error = 0;

	report->recording = BNDL__RECORD_NOTHING;
	BNDL__EACH (bndl_diagnostic, each, &diagnostics) {
		if (!bndl__equal(each->file, file)) {
			file = each->file;
			cursor = (bndl__line_cursor){ 0 };
			bndl__buffer_resize(&text, 0);
			error = bndl__input_read(
				report, bndl__path_resolve(&scratch, report->project, file),
				BNDL__MAX_MARKDOWN_SIZE, &text, NULL);
		}
		if (!error)
			each->range =
				bndl__range_from(&cursor, text.data, text.length, each->position);
	}
	report->recording = recording;
	bndl__buffer_free(&text);
	bndl__scratch_free(&scratch, &report->arena);
}

void bndl__find_ranges_in(bndl_report *report, const char *text, size_t length)
{
	const bndl__list diagnostics = without_range(&report->arena, report);
	bndl__line_cursor cursor = { 0 };

	BNDL__EACH (bndl_diagnostic, each, &diagnostics)
		each->range = bndl__range_from(&cursor, text, length, each->position);
}
