/* Checking one file by itself. Its path tells its format, and for some JSON files its content does.
 */
#ifndef BNDL_OPS_VALIDATE_TEXT_H
#define BNDL_OPS_VALIDATE_TEXT_H

#include "source/walk.h"

/* The most bytes that a file at that path may have; 0, with an error, if it is in no known format.
 */
size_t bndl__size_limit_of(bndl_report *report, const char *display_path);
/* A policy's scripts are looked for only with a walk of the folder that holds its hooks/, which may
 * be NULL. Nothing else does I/O. */
void bndl__validate_text(bndl_report *report, const char *display_path, const char *text,
			 size_t length, bndl__walk *walk);

#endif
