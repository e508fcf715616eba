#include "api/call.h"

#include "model/context.h"

#include <string.h>

bool bndl__read_options(void *ours, size_t size, const void *given)
{
	const unsigned char *bytes = given;
	size_t given_size;

	memset(ours, 0, size);
	if (!given)
		return true;
	memcpy(&given_size, given, sizeof(given_size));
	for (size_t i = size; i < given_size; i++)
		if (bytes[i])
			return false;
	memcpy(ours, given, given_size < size ? given_size : size);
	return given_size >= sizeof(given_size);
}

bndl_status bndl__begin_call(void *out, const bndl__result_type *type, const bndl_context *context,
			     bool has_usable_options)
{
	bool is_usable = out && context && has_usable_options;
	bndl_report *result = is_usable ? bndl__result_new(type) : NULL;

	/* Pointers to all structs look alike, and a result starts with its report. */
	if (out)
		memcpy(out, &result, sizeof(bndl_report *));
	if (result)
		bndl__start_overlay(result, context);
	return is_usable ? bndl_report_status(result) : BNDL_MISUSE;
}

bndl_status bndl__conclude(bndl_report *report, bool strict)
{
	BNDL__EACH (bndl_diagnostic, finding, &report->diagnostics)
		if (strict && finding->severity == BNDL_SEVERITY_WARNING)
			finding->severity = BNDL_SEVERITY_ERROR;
	return bndl_report_status(report);
}
