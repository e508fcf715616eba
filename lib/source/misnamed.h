/* Well-known files and folders that are not read, as their names are in another letter case. */
#ifndef BNDL_SOURCE_MISNAMED_H
#define BNDL_SOURCE_MISNAMED_H

#include "base/report.h"

/* Warns of each thing in the folder at location that differs from one of the names only in letter
 * case, unless the file system finds it by that name too. names ends with NULL. */
void bndl__warn_of_letter_case(bndl_report *report, const char *location, const char *display_path,
			       const char *const *names);

#endif
