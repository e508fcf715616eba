#include "format/text_file.h"

#include "base/limits.h"
#include "os/input.h"

#include <string.h>

static void refuse_size(bndl_report *report, const char *display_path, size_t limit)
{
	bool large = limit >= BNDL__MIB;

	bndl__error(report, BNDL_LIMIT, "file-too-large", display_path,
		    "larger than the limit of %zu %s", limit / (large ? BNDL__MIB : BNDL__KIB),
		    large ? "MiB" : "KiB")
		->hint = "make the file smaller";
}

bool bndl__check_text(bndl_report *report, const char *display_path, const char *text,
		      size_t length, size_t limit)
{
	if (length > limit) {
		refuse_size(report, display_path, limit);
		return false;
	}

	size_t valid = bndl__utf8_valid_length(text, length);

	if (valid < length) {
		bndl_diagnostic *error =
			bndl__error(report, BNDL_INVALID, "not-utf8", display_path,
				    "not UTF-8 text (byte 0x%02x)", (unsigned char)text[valid]);

		bndl__point_at(error, text, length, valid);
		error->hint = "save the file with the UTF-8 encoding";
	}
	return valid == length;
}

bool bndl__check_no_nul(bndl_report *report, const char *display_path, const char *text,
			size_t length)
{
	const char *nul = memchr(text, '\0', length);

	if (nul) {
		bndl_diagnostic *error = bndl__error(report, BNDL_INVALID, "not-utf8", display_path,
						     "not UTF-8 text (it has a NUL byte)");

		error->position = bndl__position_of(text, (size_t)(nul - text));
		error->hint = "save the file with the UTF-8 encoding";
	}
	return !nul;
}

bndl__reading bndl__read_text(bndl_report *report, const char *location, const char *display_path,
			      size_t limit, bndl__buffer *text, bndl__file_stat *stat)
{
	bndl__buffer_resize(text, 0);

	int error = bndl__input_read(report, location, limit, text, stat);

	if (bndl__is_absent(error))
		return BNDL__READ_ABSENT;
	if (error == BNDL__OS_TOO_LARGE)
		refuse_size(report, display_path, limit);
	else if (error)
		bndl__fail_os(report, error, display_path, "cannot read");
	else if (bndl__check_text(report, display_path, text->data, text->length, limit))
		return BNDL__READ_OK;
	return BNDL__READ_FAILED;
}
