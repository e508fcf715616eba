/* The one way that a text file is read, so that size and encoding get the same messages. */
#ifndef BNDL_FORMAT_TEXT_FILE_H
#define BNDL_FORMAT_TEXT_FILE_H

#include "base/report.h"
#include "os/file.h"

typedef enum bndl__reading {
	BNDL__READ_OK,
	BNDL__READ_ABSENT, /* nothing is reported */
	BNDL__READ_FAILED  /* an error is in the report */
} bndl__reading;

/* Replaces text with the UTF-8 file at the absolute location, BOM and all. display_path names it in
 * diagnostics. stat may be NULL. */
bndl__reading bndl__read_text(bndl_report *report, const char *location, const char *display_path,
			      size_t limit, bndl__buffer *text, bndl__file_stat *stat);

/* The same checks for text from elsewhere. False after an error. */
bool bndl__check_text(bndl_report *report, const char *display_path, const char *text,
		      size_t length, size_t limit);
/* False, with an error, if the text has a NUL. Only that tells UTF-16 without a BOM from UTF-8. */
bool bndl__check_no_nul(bndl_report *report, const char *display_path, const char *text,
			size_t length);

#endif
