/* The causes of a failed system call that the library tells apart. A call in os/ returns 0, one of
 * these, or another of the system's own numbers, which is only ever reported. The arena and the
 * report lie below os/, so the names stand here; a port gives them its own values.
 */
#ifndef BNDL_BASE_OS_ERROR_H
#define BNDL_BASE_OS_ERROR_H

#include <errno.h>

enum {
	BNDL__OS_ABSENT = ENOENT,
	BNDL__OS_EXISTS = EEXIST,
	BNDL__OS_LOCKED = EWOULDBLOCK,
	BNDL__OS_DENIED = EACCES,
	BNDL__OS_FORBIDDEN = EPERM,
	BNDL__OS_READ_ONLY = EROFS,
	BNDL__OS_LINK_LOOP = ELOOP,
	BNDL__OS_NAME_TOO_LONG = ENAMETOOLONG,
	BNDL__OS_TOO_LARGE = EFBIG,
	BNDL__OS_IS_FOLDER = EISDIR,
	BNDL__OS_NOT_FOLDER = ENOTDIR,
	BNDL__OS_SPECIAL_FILE = ENXIO,
	BNDL__OS_NOT_EMPTY = ENOTEMPTY,
	BNDL__OS_NO_MEMORY = ENOMEM,
	BNDL__OS_CHANGED = ESTALE,
	BNDL__OS_FAILED = EIO,
};

#endif
