/* --version; and --help, made from the commands' own tables. */
#include "cli.h"

#include <stdlib.h>
#include <string.h>

enum { COLUMN = 22 };

static void print_options(FILE *stream, const char *title, const option_spec *options)
{
	if (options)
		(void)fprintf(stream, "\n%s:\n", title);
	for (; options && options->name; options++) {
		int width = fprintf(stream, "  %s%s %s", dashes_of(options->name), options->name,
				    options->value ? options->value : "");

		(void)fprintf(stream, "%*s %s\n", width < COLUMN ? COLUMN - width : 0, "",
			      options->help);
	}
}

void print_overview(FILE *stream, const command *const *commands, const char *group)
{
	(void)fputs(
		"Usage: bundlectl [OPTION]... COMMAND ...\n"
		"Deploy bundles, which are folders of skills, rules, agents, commands, hooks and\n"
		"MCP servers, to providers: AI coding tools such as claude, codex and cursor.\n"
		"\nCommands:\n",
		stream);
	for (; *commands; commands++) {
		if (!group && (*commands)->heading)
			(void)fprintf(stream, " %s\n", (*commands)->heading);
		if (!group || is_in_group(*commands, group))
			(void)fprintf(stream, "  %-*s %s\n", COLUMN - 2, (*commands)->name,
				      (*commands)->summary);
	}
	print_options(stream, "Options, before or after the command", global_options);
	(void)fputs(
		"\nExamples:\n"
		"  bundlectl import team\n"
		"  bundlectl config set providers claude,codex\n"
		"  bundlectl add obra/superpowers --ref v6.2.0\n"
		"  bundlectl use\n"
		"  bundlectl use --help\n"
		"\nExit status: 0 done, 1 a finding or refusal, 2 usage, 3 the system failed.\n",
		stream);
}

static void print_command_help(FILE *stream, const command *about)
{
	(void)fprintf(stream, "Usage: bundlectl %s [OPTION]...%s%s\n", about->name,
		      about->operands ? " " : "", about->operands ? about->operands : "");
	(void)fprintf(stream, "%s.\n", about->summary);
	print_options(stream, "Options", about->options);
	print_options(stream, "Options of every command", global_options);
	(void)fprintf(stream, "\nExamples:\n");
	for (const char *line = about->examples; *line;) {
		size_t length = strcspn(line, "\n");

		(void)fprintf(stream, "  %.*s\n", (int)length, line);
		line += length + (line[length] == '\n');
	}
}

/* The text is our own, and has no control character but line ends. */
static void print_as_json(const char *key, const char *text)
{
	printf("{\"ok\": true, \"status\": \"ok\", \"%s\": \"", key);
	for (; *text; text++) {
		if (strchr("\"\\\n", *text))
			(void)putchar('\\');
		(void)putchar(*text == '\n' ? 'n' : *text);
	}
	printf("\", \"diagnostics\": []}\n");
}

static void print_help(FILE *stream, const invocation *call, const command *const *commands)
{
	if (call->command)
		print_command_help(stream, call->command);
	else
		print_overview(stream, commands,
			       call->operands.count ? call->operands.items[0] : NULL);
}

static int print_help_as_json(const invocation *call, const command *const *commands)
{
	char *text = NULL;
	size_t size = 0;
	FILE *stream = open_memstream(&text, &size);

	if (stream)
		print_help(stream, call, commands);

	bool is_whole = stream && fclose(stream) == 0 && text;

	if (is_whole)
		print_as_json("help", text);
	free(text);
	return is_whole ? EXIT_SUCCESS : finish(call, BNDL_NO_MEMORY, NULL);
}

int print_about(const invocation *call, const command *const *commands)
{
	bool wants_version = has_option(call, "version");

	if (call->json && !wants_version)
		return print_help_as_json(call, commands);
	if (call->json)
		print_as_json("version", bndl_version());
	else if (wants_version)
		printf("bundlectl %s\n", bndl_version());
	else
		print_help(stdout, call, commands);
	return EXIT_SUCCESS;
}
