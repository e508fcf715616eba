/* Byte ranges for the diagnostics that know only their line. Many are raised from parsed or cached
 * values, when the text is no longer at hand, so this is done once, as a call ends. */
#ifndef BNDL_API_RANGES_H
#define BNDL_API_RANGES_H

#include "base/report.h"

/* Reads each file concerned again. One that cannot be read leaves its diagnostics without a range.
 */
void bndl__find_ranges(bndl_report *report);
/* The same for a report on one text. */
void bndl__find_ranges_in(bndl_report *report, const char *text, size_t length);

#endif
