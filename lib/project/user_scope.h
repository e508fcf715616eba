/* The folder of the user scope, and the two folders in which no project may begin by mistake. */
#ifndef BNDL_PROJECT_USER_SCOPE_H
#define BNDL_PROJECT_USER_SCOPE_H

#include "project/project.h"

/* $XDG_CONFIG_HOME/bundlelife, free of links. It need not exist. NULL if the environment names
 * none, or after an error. */
const char *bndl__user_folder(bndl_report *report, const bndl_context *context);
/* The home folder, free of links; NULL if there is none, or after an error. */
const char *bndl__real_home(bndl_report *report, const bndl_context *context);

/* Reports a project that is the user scope's folder, or that would be a new one in the home folder
 * although nobody named that. The latter is only a warning unless the call writes. False after an
 * error. */
bool bndl__check_project_folder(bndl_report *report, const bndl__project *project, bool writes);

#endif
