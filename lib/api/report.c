/* The accessors of reports and diagnostics, and the JSON that every result has. */
#include "base/report.h"

#include "base/str.h"
#include "format/json/writer.h"

const char *bndl_severity_name(bndl_severity severity)
{
	static const char *const names[] = { "error", "warning", "note" };

	return (size_t)severity < BNDL__COUNT(names) ? names[severity] : NULL;
}

size_t bndl_report_count(const bndl_report *report)
{
	return report ? report->diagnostics.count : 0;
}

const bndl_diagnostic *bndl_report_diagnostic(const bndl_report *report, size_t index)
{
	return report ? bndl__list_at(&report->diagnostics, index) : NULL;
}

bndl_status bndl_report_new_error(bndl_report **out, bndl_status status, const char *code,
				  const char *message, const char *hint)
{
	if (out)
		*out = NULL;
	if (!out || !code || !message || status == BNDL_OK || !bndl_status_name(status))
		return BNDL_MISUSE;

	bndl_report *report = bndl__result_new(NULL);

	if (report)
		bndl__error(report, status, bndl__copy(&report->arena, code), NULL, "%s", message)
			->hint = bndl__copy(&report->arena, hint);
	if (!report || report->arena.failed) {
		bndl_report_free(report);
		return BNDL_NO_MEMORY;
	}
	*out = report;
	return status;
}

static void write_diagnostic(bndl__json_writer *json, const bndl_diagnostic *diagnostic)
{
	bndl__json_open_object(json, NULL);
	bndl__json_string(json, "severity", bndl_severity_name(diagnostic->severity));
	bndl__json_string(json, "code", diagnostic->code);
	bndl__json_string(json, "message", diagnostic->message);
	bndl__json_string(json, "file", diagnostic->file);
	if (diagnostic->position.line)
		bndl__json_number(json, "line", diagnostic->position.line);
	if (diagnostic->position.column)
		bndl__json_number(json, "column", diagnostic->position.column);
	bndl__json_string(json, "field", diagnostic->field);
	bndl__json_string(json, "bundle", diagnostic->bundle);
	bndl__json_string(json, "hint", diagnostic->hint);
	if (diagnostic->to_allow)
		bndl__json_string(json, "folderToAllow", diagnostic->to_allow);
	if (bndl_diagnostic_has_range(diagnostic)) {
		bndl__json_number(json, "start", diagnostic->range.start);
		bndl__json_number(json, "end", diagnostic->range.end);
	}
	if (bndl_diagnostic_fix_text(diagnostic)) {
		bndl__json_open_row(json, "fix");
		bndl__json_number(json, "start", diagnostic->fix.start);
		bndl__json_number(json, "end", diagnostic->fix.end);
		bndl__json_string(json, "text", diagnostic->fix.text);
		bndl__json_close_object(json);
	}
	if (diagnostic->related.count) {
		bndl__json_open_array(json, "related");
		BNDL__EACH (const bndl_diagnostic, related, &diagnostic->related)
			write_diagnostic(json, related);
		bndl__json_close_array(json);
	}
	bndl__json_close_object(json);
}

static void write_report(bndl__json_writer *json, const bndl_report *report)
{
	bndl_status status = bndl_report_status(report);

	bndl__json_open_object(json, NULL);
	bndl__json_bool(json, "ok", status == BNDL_OK);
	bndl__json_string(json, "status", bndl_status_name(status));
	if (report->type && report->type->write_json && status != BNDL_NO_MEMORY)
		report->type->write_json(json, report);
	bndl__json_open_array(json, "diagnostics");
	BNDL__EACH (const bndl_diagnostic, diagnostic, &report->diagnostics)
		write_diagnostic(json, diagnostic);
	bndl__json_close_array(json);
	bndl__json_close_object(json);
}

bndl_status bndl_report_json(char **out, const bndl_report *report)
{
	bndl__arena scratch = { 0 };
	bndl__buffer text = bndl__buffer_new(&scratch);
	bndl__json_writer json = { .out = &text };

	if (out)
		*out = NULL;
	if (!out || !report)
		return BNDL_MISUSE;
	write_report(&json, report);
	*out = bndl__buffer_release(&text);
	bndl__arena_free(&scratch);
	return *out ? BNDL_OK : BNDL_NO_MEMORY;
}

bndl_severity bndl_diagnostic_severity(const bndl_diagnostic *diagnostic)
{
	return diagnostic ? diagnostic->severity : BNDL_SEVERITY_ERROR;
}

size_t bndl_diagnostic_line(const bndl_diagnostic *diagnostic)
{
	return diagnostic ? diagnostic->position.line : 0;
}

size_t bndl_diagnostic_column(const bndl_diagnostic *diagnostic)
{
	return diagnostic ? diagnostic->position.column : 0;
}

const char *bndl_diagnostic_code(const bndl_diagnostic *diagnostic)
{
	return diagnostic ? diagnostic->code : NULL;
}

const char *bndl_diagnostic_message(const bndl_diagnostic *diagnostic)
{
	return diagnostic ? diagnostic->message : NULL;
}

const char *bndl_diagnostic_file(const bndl_diagnostic *diagnostic)
{
	return diagnostic ? diagnostic->file : NULL;
}

const char *bndl_diagnostic_field(const bndl_diagnostic *diagnostic)
{
	return diagnostic ? diagnostic->field : NULL;
}

const char *bndl_diagnostic_bundle(const bndl_diagnostic *diagnostic)
{
	return diagnostic ? diagnostic->bundle : NULL;
}

const char *bndl_diagnostic_hint(const bndl_diagnostic *diagnostic)
{
	return diagnostic ? diagnostic->hint : NULL;
}

const char *bndl_diagnostic_folder_to_allow(const bndl_diagnostic *diagnostic)
{
	return diagnostic ? diagnostic->to_allow : NULL;
}

/* A finding without a line is not about the text of its file. */
int bndl_diagnostic_has_range(const bndl_diagnostic *diagnostic)
{
	return diagnostic && diagnostic->position.line && diagnostic->range.is_known;
}

size_t bndl_diagnostic_start(const bndl_diagnostic *diagnostic)
{
	return bndl_diagnostic_has_range(diagnostic) ? diagnostic->range.start : 0;
}

size_t bndl_diagnostic_end(const bndl_diagnostic *diagnostic)
{
	return bndl_diagnostic_has_range(diagnostic) ? diagnostic->range.end : 0;
}

const char *bndl_diagnostic_fix_text(const bndl_diagnostic *diagnostic)
{
	return bndl_diagnostic_has_range(diagnostic) ? diagnostic->fix.text : NULL;
}

size_t bndl_diagnostic_fix_start(const bndl_diagnostic *diagnostic)
{
	return bndl_diagnostic_fix_text(diagnostic) ? diagnostic->fix.start : 0;
}

size_t bndl_diagnostic_fix_end(const bndl_diagnostic *diagnostic)
{
	return bndl_diagnostic_fix_text(diagnostic) ? diagnostic->fix.end : 0;
}

size_t bndl_diagnostic_related_count(const bndl_diagnostic *diagnostic)
{
	return diagnostic ? diagnostic->related.count : 0;
}

const bndl_diagnostic *bndl_diagnostic_related(const bndl_diagnostic *diagnostic, size_t index)
{
	return diagnostic ? bndl__list_at(&diagnostic->related, index) : NULL;
}
