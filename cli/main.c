#include "commands.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* In the order of the help. */
static const command *const commands[] = {
	&use_command,
	&add_command,
	&update_command,
	&import_command,
	&remove_command,
	&disable_command,
	&enable_command,
	&save_command,
	&restore_command,
	&list_command,
	&status_command,
	&diff_command,
	&doctor_command,
	&search_command,
	&show_command,
	&activity_log_command,
	&capabilities_command,
	&new_bundle_command,
	&new_provider_command,
	&validate_command,
	&promote_command,
	&quickref_generate_command,
	&quickref_deploy_command,
	&config_get_command,
	&config_set_command,
	&config_add_command,
	&config_unset_command,
	&allow_command,
	&plugin_build_command,
	&plugin_validate_command,
	&catalog_resolve_command,
	&catalog_validate_command,
	&catalog_use_command,
	&hook_command,
	NULL,
};

static int run_command(invocation *call)
{
	words roots = option_values(call, "allow-root");
	bndl_context_options options = {
		.size = sizeof(options),
		.folder = option_value(call, "C"),
		.upstream = option_value(call, "upstream"),
		.allowed_roots = roots.items,
		.allowed_root_count = roots.count,
		.flags = BNDL_CONTEXT_PROCESS_ENVIRONMENT | BNDL_CONTEXT_COMMAND_LINE_HINTS |
			 BNDL_CONTEXT_UPSTREAM_FROM_PATH,
	};

	if (!options.folder)
		options.flags |= BNDL_CONTEXT_SEARCH_UPWARD;
	if (has_option(call, "user"))
		options.flags |= BNDL_CONTEXT_USER;

	bndl_status status = bndl_context_new(&call->context, &options);

	if (status != BNDL_OK)
		return fail(call, status, "name the project with -C",
			    "cannot find the working folder");
	watch_terminal(call);

	int code = has_option(call, "recursive") ? run_recursively(call) : run_in_project(call);

	bndl_context_free(call->context);
	return code;
}

static int dispatch(invocation *call)
{
	if (call->wants_help || has_option(call, "version"))
		return print_about(call, commands);
	if (call->command)
		return call->command->needs_no_project ? call->command->run(call) :
							 run_command(call);
	if (call->json)
		return fail_usage(call, NULL, "no command was given");
	print_overview(stderr, commands, NULL);
	return EXIT_USAGE;
}

int main(int argc, char **argv)
{
	invocation call = { 0 };

	(void)setvbuf(stderr, NULL, _IOLBF, BUFSIZ);

	int code = parse_arguments(&call, commands, argc, argv);

	if (!code)
		code = dispatch(&call);
	free_arguments(&call);
	clear_progress();
	if (fflush(stdout) != 0 || ferror(stdout)) {
		(void)fprintf(stderr, "bundlectl: error: cannot write the output: %s\n",
			      strerror(errno));
		code = EXIT_SYSTEM;
	}
	reraise_interrupt();
	return code;
}
