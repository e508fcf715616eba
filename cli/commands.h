/* The commands, each in the file of its name. */
#ifndef BUNDLECTL_COMMANDS_H
#define BUNDLECTL_COMMANDS_H

#include "cli.h"

/* new-bundle, new-provider */

/* list, validate */
extern const command list_command, validate_command;

/* use, diff, doctor, remove */

/* promote */

/* activity-log, config */

/* quickref, show, search */

/* capabilities */
extern const command capabilities_command;

/* plugin */

/* catalog */

#endif
