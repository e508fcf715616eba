/* Writing the files of a fetched commit into a folder. They are read as raw objects, since a
 * checkout or an archive would apply filters and attributes, and so differ between machines.
 */
#ifndef BNDL_SOURCE_GIT_EXPORT_H
#define BNDL_SOURCE_GIT_EXPORT_H

#include "source/git/checkout.h"
#include "source/git/command.h"

/* Writes the folder at the pin's commit and path as the checkout's folder, which must not exist
 * yet. A submodule becomes an empty folder. All but large files are entered in the checkout as they
 * pass, so that they need not be read back. False after an error. */
bool bndl__export_commit(bndl__remote *remote, const bndl__pin *pin, bndl__checkout *checkout);

#endif
