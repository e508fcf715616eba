/* Reading an aiwg.config in which git left conflicts. */
#ifndef BNDL_PROJECT_CONFIG_MERGE_H
#define BNDL_PROJECT_CONFIG_MERGE_H

#include "project/project.h"

/* For a config that was read and did not parse, with errors from mark on. If its only conflicts are
 * in entries that we derive from receipts, it takes back the errors and puts the healed text in
 * project->config. */
void bndl__heal_config(bndl_report *report, bndl__project *project, size_t mark);

#endif
