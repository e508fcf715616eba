/* Names that Windows cannot have. One of them makes git's checkout of the whole repository fail. */
#ifndef BNDL_SOURCE_WINDOWS_NAMES_H
#define BNDL_SOURCE_WINDOWS_NAMES_H

#include "model/bundle.h"

/* Warns, in the findings of a loaded bundle, of each such name among its files and folders, and of
 * such an id, after which its receipt is named. */
void bndl__check_windows_names(bndl_report *report, bndl_bundle *bundle);

#endif
