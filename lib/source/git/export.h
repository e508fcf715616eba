/* Writing the files of a fetched commit into a folder. They are read as raw objects, since a
 * checkout or an archive would apply filters and attributes, and so differ between machines.
 */
#ifndef BNDL_SOURCE_GIT_EXPORT_H
#define BNDL_SOURCE_GIT_EXPORT_H

#include "source/git/command.h"

/* Writes the folder at the pin's commit and path as the absolute folder, which must not exist yet.
 * A submodule becomes an empty folder. False after an error. */
bool bndl__export_commit(bndl__remote *remote, const bndl__pin *pin, const char *folder);

#endif
