#include "api/ranges.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "os/input.h"

static bool lacks_range(const bndl_diagnostic *diagnostic)
{
	return diagnostic->file && diagnostic->position.line && !diagnostic->range.is_known;
}

void bndl__find_ranges(bndl_report *report)
{
	bndl__arena scratch = { 0 };
	bndl__buffer text = bndl__buffer_new(&scratch);
	const bndl__recording recording = report->recording;
	const char *file = NULL;
	int error = 0;

	report->recording = BNDL__RECORD_NOTHING;
	BNDL__EACH (bndl_diagnostic, each, &report->diagnostics) {
		if (!report->project || !lacks_range(each))
			continue;
		if (!bndl__equal(each->file, file)) {
			file = each->file;
			bndl__buffer_resize(&text, 0);
			error = bndl__input_read(
				report, bndl__path_resolve(&scratch, report->project, file),
				BNDL__MAX_MARKDOWN_SIZE, &text, NULL);
		}
		if (!error)
			each->range = bndl__range_at(text.data, text.length, each->position);
	}
	report->recording = recording;
	bndl__buffer_free(&text);
	bndl__scratch_free(&scratch, &report->arena);
}

void bndl__find_ranges_in(bndl_report *report, const char *text, size_t length)
{
	BNDL__EACH (bndl_diagnostic, each, &report->diagnostics)
		if (lacks_range(each))
			each->range = bndl__range_at(text, length, each->position);
}
