/* Finding the projects that lie inside a folder. */
#ifndef BNDL_PROJECT_NESTED_H
#define BNDL_PROJECT_NESTED_H

#include "base/report.h"
#include "model/context.h"

/* The absolute paths of the projects at and below top, which is free of links, in the order and by
 * the rules of bndl_find_projects(). */
bndl__list bndl__find_nested_projects(bndl_report *report, const bndl_context *context,
				      const char *top);

#endif
