/* The commands, each in the file of its name or of its group. */
#ifndef BUNDLECTL_COMMANDS_H
#define BUNDLECTL_COMMANDS_H

#include "cli.h"

extern const command new_bundle_command, new_provider_command, list_command, validate_command;
extern const command use_command, diff_command, doctor_command, remove_command, promote_command;
extern const command add_command, update_command, import_command, disable_command, enable_command;
extern const command save_command, restore_command, status_command;
extern const command activity_log_command, show_command, search_command, capabilities_command;
extern const command config_get_command, config_set_command, config_add_command,
	config_unset_command, allow_command;
extern const command quickref_generate_command, quickref_deploy_command;
extern const command plugin_build_command, plugin_validate_command;
extern const command catalog_resolve_command, catalog_validate_command, catalog_use_command;
extern const command hook_command;

/* A row for the options of list and doctor. */
/* clang-format off */
#define PROJECT_LOCAL_OPTION { "project-local", NULL, "only the project's own and personal bundles" }
/* clang-format on */

/* validate.c */
extern const option_spec validation_options[];
/* finish() with every finding, and a line that counts them. subject may be NULL. */
int finish_validation(const invocation *call, bndl_status status, const bndl_report *report,
		      const char *subject);

/* diff.c: prints the plan as a unified diff. Returns 0, or the exit code after an error. */
int print_diff(const invocation *call, const bndl_plan *plan);
/* Shows a conflict as the edit and the change of its source, or else as one diff between them. */
void print_both_changes(const invocation *call, const bndl_step *step);

/* doctor.c: list --shadows, which is the first half of doctor. */
int list_shadows(const invocation *call);

#endif
