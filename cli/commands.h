/* The commands, each in the file of its name. */
#ifndef BUNDLECTL_COMMANDS_H
#define BUNDLECTL_COMMANDS_H

#include "cli.h"

/* new-bundle, new-provider */
extern const command new_bundle_command, new_provider_command;

/* list, validate */
extern const command list_command, validate_command;
extern const option_spec validation_options[];
/* finish() with a line that counts the findings. It frees the report. */
int finish_validation(const invocation *call, bndl_status status, bndl_report *report);

/* use, diff, doctor, remove */
extern const command use_command, diff_command, doctor_command, remove_command;
/* list --shadows, which is the first half of doctor. */
int list_shadows(const invocation *call);

/* promote */
extern const command promote_command;

/* activity-log, config */
extern const command activity_log_command;
extern const command config_get_command, config_set_command, config_add_command,
	config_unset_command;
/* Reads the value of --limit, where 0 and one too large ask for all. False if it is no number. */
bool read_limit(size_t *limit, const char *text);

/* quickref, show, search */
extern const command quickref_generate_command, quickref_deploy_command;
extern const command show_command, search_command;

/* capabilities */
extern const command capabilities_command;

/* plugin */
extern const command plugin_build_command, plugin_validate_command;

/* catalog */
extern const command catalog_resolve_command, catalog_validate_command, catalog_use_command;

#endif
