/* The command line: a command of one or two words, with options before or after it. */
#include "cli.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 64 };

const option_spec global_options[] = {
	{ "C", "DIR", "work on the project in DIR" },
	{ "user", NULL, "work on your own set-up, which every project gets" },
	{ "upstream", "DIR", "the AIWG installation to check against and deploy from" },
	{ "allow-root", "DIR", "let the project use DIR, outside it, for this run" },
	{ "offline", NULL, "fetch nothing; use only the commits that the cache has" },
	{ "json", NULL, "print one JSON object" },
	{ "quiet", NULL, "print errors only" },
	{ "verbose", NULL, "print every step, warning and note" },
	{ "help", NULL, "show this help" },
	{ "version", NULL, "show the version" },
	{ 0 },
};

bool is_in_group(const command *member, const char *group)
{
	return strncmp(member->name, group, strlen(group)) == 0 &&
	       member->name[strlen(group)] == ' ';
}

static bool is_group(const command *const *commands, const char *word)
{
	while (*commands && !is_in_group(*commands, word))
		commands++;
	return *commands != NULL;
}

const option_spec *find_option(const option_spec *table, const char *name)
{
	for (; table && table->name; table++)
		if (strcmp(table->name, name) == 0)
			return table;
	return NULL;
}

const char *dashes_of(const char *name)
{
	return strlen(name) == 1 ? "-" : "--";
}

static given_option *find_given(const invocation *call, const char *name)
{
	for (size_t i = 0; i < call->option_count; i++)
		if (strcmp(call->options[i].spec->name, name) == 0)
			return &call->options[i];
	return NULL;
}

words option_values(const invocation *call, const char *name)
{
	const given_option *given = find_given(call, name);

	return given ? given->values : (words){ 0 };
}

bool has_option(const invocation *call, const char *name)
{
	return find_given(call, name) != NULL;
}

const char *option_value(const invocation *call, const char *name)
{
	words values = option_values(call, name);

	return values.count ? values.items[values.count - 1] : NULL;
}

int read_limit(size_t *limit, const invocation *call)
{
	const char *text = option_value(call, "limit");

	if (!text)
		return 0;
	if (text[strspn(text, "0123456789")])
		return fail_usage(call, NULL, "--limit takes a whole number, not %s", text);

	unsigned long long number = strtoull(text, NULL, 10);

	*limit = number < SIZE_MAX ? (size_t)number : SIZE_MAX;
	return 0;
}

static int add_word(const invocation *call, words *list, const char *word)
{
	const char **items = realloc(list->items, (list->count + 1) * sizeof(*items));

	if (!items)
		return finish(call, BNDL_NO_MEMORY, NULL);
	items[list->count++] = word;
	list->items = items;
	return 0;
}

static int add_option(invocation *call, const option_spec *spec, const char *value)
{
	given_option *given = find_given(call, spec->name);

	if (!given) {
		given = &call->options[call->option_count++];
		given->spec = spec;
	}
	return add_word(call, &given->values, value);
}

/* The option that word is, given the name in it; or NULL. The dashes must suit the name. */
static const option_spec *known_option(const invocation *call, const char *word, const char *name)
{
	const option_spec *spec =
		find_option(global_options, strcmp(word, "-h") == 0 ? "help" : name);

	if (!spec && call->command)
		spec = find_option(call->command->options, name);
	return spec && strspn(word, "-") == strlen(dashes_of(name)) ? spec : NULL;
}

/* Takes the option at **rest, and its value if that is the next word. */
static int take_option(invocation *call, const command *const *commands, char ***rest)
{
	const char *word = **rest;
	const char *start = word + (word[1] == '-' ? 2 : 1);
	int length = (int)(word[1] == 'C' ? 1 : strcspn(start, "="));
	const char *value = start[length] ? start + length + (start[length] == '=') : NULL;
	char name[LONGEST_NAME];

	(void)snprintf(name, sizeof(name), "%.*s", length, start);

	const option_spec *spec = known_option(call, word, name);

	if (!spec && !call->command && call->operands.count)
		return refuse_command(call, commands);
	if (!spec)
		return refuse_option(call, commands, word, name);
	if (!spec->value && value)
		return fail_usage(call, NULL, "--%s takes no value", spec->name);
	if (spec->value && !value && (*rest)[1])
		value = *++*rest;
	if (spec->value && (!value || !*value))
		return fail_usage(call, NULL, "%s needs a value: %s", word, spec->value);
	return add_option(call, spec, value ? value : "");
}

static bool is_spelled(const command *candidate, const words *given)
{
	if (given->count == 1)
		return strcmp(candidate->name, given->items[0]) == 0;
	return given->count == 2 && is_in_group(candidate, given->items[0]) &&
	       strcmp(strchr(candidate->name, ' ') + 1, given->items[1]) == 0;
}

/* The operands so far name the command once they spell one. "help" before them asks about it. */
static int take_operand(invocation *call, const command *const *commands, const char *word)
{
	if (!call->command && !call->operands.count && strcmp(word, "help") == 0) {
		call->wants_help = true;
		return 0;
	}

	int code = add_word(call, &call->operands, word);

	for (; !code && !call->command && *commands; commands++) {
		if (is_spelled(*commands, &call->operands)) {
			call->command = *commands;
			call->operands.count = 0;
		}
	}
	return code;
}

static int check_operands(const invocation *call, const command *const *commands)
{
	const command *chosen = call->command;
	bool is_asking = call->wants_help || has_option(call, "version");

	if (!chosen && call->operands.count &&
	    !(is_asking && is_group(commands, call->operands.items[0])))
		return refuse_command(call, commands);
	if (!chosen || is_asking)
		return 0;
	if (call->operands.count < chosen->least_operands)
		return fail_usage(call, NULL, "%s needs %s", chosen->name, chosen->operands);
	if (call->operands.count > chosen->most_operands)
		return fail_usage(call, NULL, "unexpected argument %s",
				  call->operands.items[chosen->most_operands]);
	return 0;
}

int parse_arguments(invocation *call, const command *const *commands, int argc, char **argv)
{
	bool options_ended = false;
	int code = 0;

	/* A guess until the line is read, so that a mistake earlier on the line is reported as JSON
	 * too. */
	for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
		call->json |= strcmp(argv[i], "--json") == 0;
	call->option_count = 0;
	call->options = calloc((size_t)argc + 1, sizeof(*call->options));
	if (!call->options)
		return finish(call, BNDL_NO_MEMORY, NULL);
	for (char **rest = argv + (argc > 0); *rest && !code; rest++) {
		if (options_ended || (*rest)[0] != '-' || !(*rest)[1])
			code = take_operand(call, commands, *rest);
		else if (strcmp(*rest, "--") == 0)
			options_ended = true;
		else
			code = take_option(call, commands, &rest);
	}
	if (code)
		return code;
	call->json = has_option(call, "json");
	call->quiet = has_option(call, "quiet");
	call->verbose = has_option(call, "verbose");
	call->wants_help |= has_option(call, "help");
	return check_operands(call, commands);
}

void free_arguments(invocation *call)
{
	for (size_t i = 0; i < call->option_count; i++)
		free(call->options[i].values.items);
	free(call->options);
	free(call->operands.items);
}
