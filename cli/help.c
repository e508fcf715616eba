/* --help, made from the commands' own tables. */
#include "cli.h"

#include <string.h>

enum { COLUMN = 24 };

static void print_options(FILE *stream, const char *title, const option_spec *options)
{
	if (options)
		(void)fprintf(stream, "\n%s:\n", title);
	for (; options && options->name; options++) {
		int width = fprintf(stream, "  %s%s %s", options->name[1] ? "--" : "-",
				    options->name, options->value ? options->value : "");

		(void)fprintf(stream, "%*s %s\n", width < COLUMN ? COLUMN - width : 0, "",
			      options->help);
	}
}

void print_overview(FILE *stream, const command *const *commands)
{
	(void)fputs("Usage: bundlectl [OPTION]... COMMAND ...\n"
		    "Manage bundles of skills, rules, agents, commands, hooks and MCP servers.\n"
		    "\nCommands:\n",
		    stream);
	for (; *commands; commands++)
		(void)fprintf(stream, "  %-*s %s\n", COLUMN - 2, (*commands)->name,
			      (*commands)->summary);
	print_options(stream, "Options, before or after the command", global_options);
	(void)fputs(
		"\nExamples:\n"
		"  bundlectl new-bundle tidy\n"
		"  bundlectl use --provider claude,codex\n"
		"  bundlectl use --help\n"
		"\nExit status: 0 done, 1 a finding or refusal, 2 usage, 3 the system failed.\n",
		stream);
}

void print_command_help(const command *about)
{
	printf("Usage: bundlectl %s [OPTION]...%s%s\n", about->name, about->operands ? " " : "",
	       about->operands ? about->operands : "");
	printf("%s.\n", about->summary);
	print_options(stdout, "Options", about->options);
	print_options(stdout, "Options of every command", global_options);
	printf("\nExamples:\n");
	for (const char *line = about->examples; *line;) {
		size_t length = strcspn(line, "\n");

		printf("  %.*s\n", (int)length, line);
		line += length + (line[length] == '\n');
	}
}
