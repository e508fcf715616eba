/* Checking bundles and their files without deploying them. The findings go into the report. */
#ifndef BNDL_OPS_VALIDATE_H
#define BNDL_OPS_VALIDATE_H

#include "base/report.h"

#include <bundlelife/context.h>

/* Checks the bundles and files at the paths, or all of the project's bundles if there are none. */
void bndl__validate_paths(bndl_report *report, const bndl_context *context,
			  const bndl__list *paths);

#endif
