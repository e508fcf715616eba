/* Characters that make a model read what a reviewer does not see. */
#ifndef BNDL_SOURCE_HIDDEN_TEXT_H
#define BNDL_SOURCE_HIDDEN_TEXT_H

#include "model/bundle.h"
#include "model/context.h"

/* Warns of the first bidi override and the first tag character outside a flag emoji. In a file that
 * is not wholly UTF-8 text, only the first of them that stands next to some text counts. */
void bndl__check_hidden_text(bndl_report *report, const char *display_path, const char *text,
			     size_t length);

/* The same for the manifest and every file of a loaded bundle, into its findings. A file that is
 * larger than Markdown may be is passed over; one that cannot be read is an error. */
void bndl__check_bundle_text(bndl_report *report, const bndl_context *context, bndl_bundle *bundle);

/* A quick look: false if the text surely has no character of concern. */
bool bndl__may_hide_text(const char *text, size_t length);

#endif
