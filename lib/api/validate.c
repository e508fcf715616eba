/* The calls that check bundles and their files. */
#include "ops/validate.h"
#include "api/call.h"
#include "api/ranges.h"
#include "ops/validate_text.h"

#include <bundlelife/validate.h>

bndl_status bndl_validate(bndl_report **out, bndl_context *context,
			  const bndl_validate_options *given)
{
	bndl_validate_options options;
	bndl_status status = bndl__begin_call(
		out, NULL, context, BNDL__READ_FLAGGED(&options, given, BNDL_VALIDATE_STRICT));

	if (status != BNDL_OK)
		return status;

	bndl__list paths = bndl__read_strings(*out, options.paths, options.path_count);

	if (!bndl__failed_since(*out, 0))
		bndl__validate_paths(*out, context, &paths);
	return bndl__conclude(*out, options.flags & BNDL_VALIDATE_STRICT);
}

bndl_status bndl_validate_text(bndl_report **out, const char *path, const char *text, size_t length,
			       uint64_t flags)
{
	bndl_status status =
		bndl__begin_bare_call(out, NULL, !(flags & ~(uint64_t)BNDL_VALIDATE_STRICT));

	if (status != BNDL_OK)
		return status;

	bndl_report *report = *out;

	if (!length)
		text = "";
	if (bndl__require(report, path, "the path") && bndl__require(report, text, "the text")) {
		bndl__validate_text(report, path, text, length, NULL);
		bndl__find_ranges_in(report, text, length);
	}
	return bndl__conclude(report, flags & BNDL_VALIDATE_STRICT);
}
