/* In every provider's form, what is read must make a source that reads back with the same body and
 * as many keys.
 */
#include "format/lines.h"
#include "provider/reader.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check(bndl_report *report, const bndl__form *form, const char *text, size_t length)
{
	bndl__neutral neutral;

	if (!bndl__read_form(report, form, "input", text, length, &neutral)) {
		if (!report->diagnostics.count)
			abort();
		return;
	}

	bndl__buffer source = bndl__buffer_new(&report->arena);

	bndl__put_neutral(&source, &neutral);

	const bndl__frontmatter head = bndl__frontmatter_read(&report->arena, source.data,
							      source.length, BNDL__READ_LENIENTLY);

	/* Without frontmatter, the text starts at its first line that is not blank. */
	const char *body =
		neutral.body +
		(head.body_offset ? 0 :
				    bndl__blank_lines_length(neutral.body, neutral.body_length));

	if (!head.past_limit && (strcmp(source.data + head.body_offset, body) != 0 ||
				 head.root.children.count != neutral.frontmatter.children.count))
		abort();
	bndl__buffer_free(&source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	bndl_report *report = size ? bndl__result_new(NULL) : NULL;

	if (!report)
		return 0;

	/* The first byte chooses the form. */
	const bndl__list forms = bndl__all_forms(&report->arena);

	check(report, forms.items[data[0] % forms.count], (const char *)data + 1, size - 1);
	bndl_report_free(report);
	return 0;
}
