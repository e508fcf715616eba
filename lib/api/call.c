#include "api/call.h"

#include "api/hints.h"
#include "api/ranges.h"
#include "base/str.h"
#include "model/context.h"

#include <string.h>

/* No release will have larger options, so a size past this is a mistake, and is not followed. */
enum { LARGEST_OPTIONS = 4096 };

bool bndl__read_options(void *ours, size_t size, const void *given)
{
	const unsigned char *bytes = given;
	size_t given_size;

	memset(ours, 0, size);
	if (!given)
		return true;
	memcpy(&given_size, given, sizeof(given_size));
	if (!given_size || given_size % sizeof(size_t) || given_size > LARGEST_OPTIONS)
		return false;
	for (size_t i = size; i < given_size; i++)
		if (bytes[i])
			return false;
	memcpy(ours, given, given_size < size ? given_size : size);
	return true;
}

bndl_status bndl__begin_bare_call(void *out, const bndl__result_type *type, bool has_usable_options)
{
	if (!out)
		return BNDL_MISUSE;

	bndl_report *result = bndl__result_new(type);

	/* Pointers to all structs look alike, and a result starts with its report. */
	memcpy(out, &result, sizeof(bndl_report *));
	if (result && !has_usable_options)
		bndl__error(
			result, BNDL_MISUSE, "misuse", NULL,
			"the options have a wrong size, or a flag or a field that this call does not know")
			->hint = "zero the struct, and set its size to its sizeof";
	return bndl_report_status(result);
}

bndl_status bndl__begin_call(void *out, const bndl__result_type *type, const bndl_context *context,
			     bool has_usable_options)
{
	bndl_status status = bndl__begin_bare_call(out, type, has_usable_options);
	bndl_report *result;

	if (status != BNDL_OK)
		return status;
	memcpy(&result, out, sizeof(bndl_report *));
	if (!bndl__require(result, context, "the context"))
		return bndl_report_status(result);
	result->has_command_line = (context->flags & BNDL_CONTEXT_COMMAND_LINE_HINTS) != 0;
	result->is_for_user = (context->flags & BNDL_CONTEXT_USER) != 0;
	bndl__start_overlay(result, context);
	return bndl__end_call(result);
}

static void make_utf8(bndl__arena *arena, bndl_diagnostic *diagnostic)
{
	diagnostic->message = bndl__as_utf8(arena, diagnostic->message);
	diagnostic->file = bndl__as_utf8(arena, diagnostic->file);
	diagnostic->field = bndl__as_utf8(arena, diagnostic->field);
	diagnostic->bundle = bndl__as_utf8(arena, diagnostic->bundle);
	diagnostic->hint = bndl__as_utf8(arena, diagnostic->hint);
	/* Spelled otherwise, it would be another folder. */
	if (bndl__as_utf8(arena, diagnostic->to_allow) != diagnostic->to_allow)
		diagnostic->to_allow = NULL;
	BNDL__EACH (bndl_diagnostic, related, &diagnostic->related)
		make_utf8(arena, related);
}

/* Puts --user before each command that a hint names, which would otherwise work on the project
 * around the user. What is followed by an option or a version is left as it is. */
static const char *with_user_option(bndl__arena *arena, const char *hint)
{
	static const char program[] = "bundlectl ";
	bndl__buffer out = bndl__buffer_new(arena);

	for (const char *end; (end = strstr(hint, program)); hint = end) {
		end += strlen(program);
		bndl__put_bytes(&out, hint, (size_t)(end - hint));
		bndl__put(&out, bndl__is_lower(*end) ? "--user " : "");
	}
	bndl__put(&out, hint);
	return bndl__buffer_keep(&out);
}

bndl_status bndl__end_call(bndl_report *report)
{
	bndl__find_ranges(report);
	BNDL__EACH (bndl_diagnostic, each, &report->diagnostics) {
		if (each->to_allow && !report->has_command_line)
			each->hint = "if you trust the project with it, allow that folder";
		else if (!report->has_command_line)
			each->hint = bndl__hint_for_host(&report->arena, each->hint);
		else if (report->is_for_user && each->hint)
			each->hint = with_user_option(&report->arena, each->hint);
		make_utf8(&report->arena, each);
	}
	return bndl_report_status(report);
}

bndl_status bndl__conclude(bndl_report *report, bool strict)
{
	BNDL__EACH (bndl_diagnostic, finding, &report->diagnostics)
		if (strict && finding->severity == BNDL_SEVERITY_WARNING)
			finding->severity = BNDL_SEVERITY_ERROR;
	return bndl__end_call(report);
}
