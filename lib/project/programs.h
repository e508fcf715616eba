/* Finding a program as a shell would, by the PATH that the host gives. */
#ifndef BNDL_PROJECT_PROGRAMS_H
#define BNDL_PROJECT_PROGRAMS_H

#include "model/context.h"

/* The path of the first program of that name, or NULL. As in a shell, a closed folder is passed; so
 * is a relative one, which depends on where the shell is. */
const char *bndl__find_program(bndl_report *report, const bndl_context *context, const char *name);

#endif
