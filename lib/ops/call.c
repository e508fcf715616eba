#include "ops/call.h"

#include "base/str.h"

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
	return is_usable ? bndl_report_status(result) : BNDL_MISUSE;
}

bool bndl__require(bndl_report *report, const void *argument, const char *what)
{
	if (!argument)
		bndl__error(report, BNDL_MISUSE, "misuse", NULL, "%s is missing", what);
	return argument != NULL;
}

bool bndl__check_choice(bndl_report *report, const char *what, const char *word,
			const bndl__list *choices)
{
	if (bndl__list_has_string(choices, word))
		return true;
	bndl__error(report, BNDL_MISUSE, "usage", NULL, "\"%s\" is not a known %s", word, what)
		->hint = bndl__choice_hint(&report->arena, choices, word);
	return false;
}

bndl__list bndl__read_strings(bndl_report *report, const char *const *strings, size_t count)
{
	bndl__list list = { 0 };

	for (size_t i = 0; i < count; i++) {
		if (!bndl__require(report, strings ? strings[i] : NULL, "a string of a list"))
			break;
		bndl__list_add(&report->arena, &list, bndl__copy(&report->arena, strings[i]));
	}
	return list;
}

bndl_status bndl__conclude(bndl_report *report, bool strict)
{
	BNDL__EACH (bndl_diagnostic, finding, &report->diagnostics)
		if (strict && finding->severity == BNDL_SEVERITY_WARNING)
			finding->severity = BNDL_SEVERITY_ERROR;
	return bndl_report_status(report);
}
