#include "base/report.h"

#include "base/heap.h"
#include "base/str.h"

#include <sodium.h>
#include <string.h>

void *bndl__result_new(const bndl__result_type *type)
{
	/* libsodium must be started before its first use, and every call begins here. */
	if (sodium_init() < 0)
		return NULL;

	bndl_report *report = bndl__calloc(1, type ? type->size : sizeof(*report));

	if (report)
		report->type = type;
	return report;
}

void bndl_report_free(bndl_report *report)
{
	if (!report)
		return;
	if (report->type && report->type->release)
		report->type->release(report);
	bndl__arena_free(&report->arena);
	bndl__free(report);
}

bndl_diagnostic *bndl__diagnose(bndl_report *report, bndl_severity severity, const char *code,
				const char *file, const char *format, va_list args)
{
	bndl__arena *arena = &report->arena;
	bndl_diagnostic *added = bndl__list_add_new(arena, &report->diagnostics, sizeof(*added));

	if (!added)
		added = &report->spare;
	added->severity = severity;
	added->status = BNDL_INVALID;
	added->code = code;
	added->file = bndl__copy(arena, file);
	added->message = bndl__vformat(arena, format, args);
	return added;
}

bndl_diagnostic *bndl__error(bndl_report *report, bndl_status status, const char *code,
			     const char *file, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	bndl_diagnostic *error =
		bndl__diagnose(report, BNDL_SEVERITY_ERROR, code, file, format, args);

	va_end(args);
	error->status = status;
	return error;
}

bndl_diagnostic *bndl__warn(bndl_report *report, const char *code, const char *file,
			    const char *format, ...)
{
	va_list args;

	va_start(args, format);
	bndl_diagnostic *warning =
		bndl__diagnose(report, BNDL_SEVERITY_WARNING, code, file, format, args);

	va_end(args);
	return warning;
}

bndl_diagnostic *bndl__note(bndl_report *report, const char *code, const char *file,
			    const char *format, ...)
{
	va_list args;

	va_start(args, format);
	bndl_diagnostic *note =
		bndl__diagnose(report, BNDL_SEVERITY_NOTE, code, file, format, args);

	va_end(args);
	return note;
}

bndl_diagnostic *bndl__relate(bndl_report *report, bndl_diagnostic *diagnostic, const char *file,
			      const char *message)
{
	const bndl_diagnostic note = { BNDL_SEVERITY_NOTE, .code = diagnostic->code,
				       .message = message,
				       .file = bndl__copy(&report->arena, file) };
	bndl_diagnostic *added =
		bndl__list_add_copy(&report->arena, &diagnostic->related, &note, sizeof(note));

	return added ? added : &report->spare;
}

void bndl__point_at(bndl_diagnostic *diagnostic, const char *text, size_t length, size_t offset)
{
	uint32_t character;
	size_t size =
		offset < length ? bndl__utf8_decode(text + offset, length - offset, &character) : 0;

	diagnostic->position = bndl__position_of(text, offset);
	diagnostic->range = (bndl__range){ offset, offset + (size ? size : offset < length), true };
}

bndl_diagnostic *bndl__fail_os(bndl_report *report, int error, const char *file, const char *action)
{
	char reason[128] = "unknown error";
	bool wrong_kind = error == BNDL__OS_IS_FOLDER || error == BNDL__OS_NOT_FOLDER ||
			  error == BNDL__OS_LINK_LOOP;

	if (error == BNDL__OS_SPECIAL_FILE)
		return bndl__error(report, BNDL_INVALID, "wrong-file-type", file,
				   "%s: not a regular file", action);
	(void)strerror_r(error, reason, sizeof(reason));
	if (wrong_kind)
		return bndl__error(report, BNDL_INVALID, "wrong-file-type", file, "%s: %s", action,
				   reason);
	return bndl__error(report, error == BNDL__OS_NO_MEMORY ? BNDL_NO_MEMORY : BNDL_IO,
			   error == BNDL__OS_DENIED ? "permission-denied" : "io", file, "%s: %s",
			   action, reason);
}

void bndl__warn_os(bndl_report *report, int error, const char *file, const char *action)
{
	bool had_failed = report->arena.failed;

	bndl__fail_os(report, error, file, action)->severity = BNDL_SEVERITY_WARNING;
	report->arena.failed = had_failed;
}

static bool halts(bndl_status status)
{
	return status == BNDL_IO || status == BNDL_NO_MEMORY || status == BNDL_BUSY ||
	       status == BNDL_CANCELLED;
}

static bndl_status status_of(const bndl_diagnostic *diagnostic)
{
	return diagnostic->severity == BNDL_SEVERITY_ERROR ? diagnostic->status : BNDL_OK;
}

bndl_status bndl_report_status(const bndl_report *report)
{
	bndl_status first = BNDL_OK;

	if (!report || report->arena.failed)
		return BNDL_NO_MEMORY;
	BNDL__EACH (const bndl_diagnostic, diagnostic, &report->diagnostics) {
		if (halts(status_of(diagnostic)))
			return diagnostic->status;
		if (first == BNDL_OK && diagnostic_index >= report->decisive)
			first = status_of(diagnostic);
	}
	return first;
}

bool bndl__halted(const bndl_report *report)
{
	return halts(bndl_report_status(report));
}

bool bndl__failed_since(const bndl_report *report, size_t mark)
{
	for (size_t i = mark; i < report->diagnostics.count; i++)
		if (status_of(report->diagnostics.items[i]) != BNDL_OK)
			return true;
	return report->arena.failed;
}

void bndl__report_divert(bndl_report *report, size_t mark, bndl__list *findings)
{
	bndl__list *all = &report->diagnostics;
	size_t kept = mark;

	for (size_t i = mark; i < all->count; i++) {
		if (halts(status_of(all->items[i])))
			all->items[kept++] = all->items[i];
		else if (findings)
			bndl__list_add(&report->arena, findings, all->items[i]);
	}
	all->count = kept;
}

const char *bndl__take_fault(bndl_report *report, size_t mark)
{
	bndl__list findings = { 0 };

	for (size_t i = mark; i < report->diagnostics.count; i++) {
		bndl_diagnostic *each = report->diagnostics.items[i];

		if (bndl__equal(each->code, "permission-denied"))
			each->status = BNDL_INVALID;
	}
	bndl__report_divert(report, mark, &findings);
	BNDL__EACH (const bndl_diagnostic, each, &findings) {
		if (each->severity == BNDL_SEVERITY_ERROR && each->position.line)
			return bndl__format(&report->arena, "line %zu: %s", each->position.line,
					    each->message);
		if (each->severity == BNDL_SEVERITY_ERROR)
			return each->message;
	}
	return NULL;
}

void bndl__report_include(bndl_report *report, const bndl__list *findings, bool as_warnings)
{
	BNDL__EACH (const bndl_diagnostic, finding, findings) {
		bndl_diagnostic *copy = bndl__clone(&report->arena, finding, sizeof(*copy));

		if (copy && as_warnings && copy->severity == BNDL_SEVERITY_ERROR)
			copy->severity = BNDL_SEVERITY_WARNING;
		bndl__list_add(&report->arena, &report->diagnostics, copy);
	}
}
