/* The command line: a command of one or two words, with options before or after it. */
#include "cli.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES = 64 };

const option_spec global_options[] = {
	{ "C", "DIR", "work on the project in DIR" },
	{ "upstream", "DIR", "the AIWG installation to check against and deploy from" },
	{ "allow-root", "DIR", "let links in destination paths lead into DIR" },
	{ "json", NULL, "print one JSON object" },
	{ "quiet", NULL, "print errors only" },
	{ "help", NULL, "show this help" },
	{ "version", NULL, "show the version" },
	{ 0 },
};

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

/* The option of that name; else NULL, with *suggestion the closest one. */
static const option_spec *find_spec(const invocation *call, const char *name,
				    const char **suggestion)
{
	const option_spec *tables[] = { global_options,
					call->command ? call->command->options : NULL };
	const char *names[MOST_NAMES];
	size_t count = 0;

	for (size_t i = 0; i < 2; i++) {
		for (const option_spec *spec = tables[i]; spec && spec->name; spec++) {
			if (strcmp(spec->name, name) == 0)
				return spec;
			if (count < MOST_NAMES)
				names[count++] = spec->name;
		}
	}
	*suggestion = bndl_suggest(name, names, count);
	return NULL;
}

/* Takes the option at **rest, and its value if that is the next word. */
static int take_option(invocation *call, char ***rest)
{
	const char *word = **rest;
	bool is_long = word[1] == '-';
	const char *start = word + (is_long ? 2 : 1);
	int length = (int)(word[1] == 'C' ? 1 : strcspn(start, "="));
	const char *value = start[length] ? start + length + (start[length] == '=') : NULL;
	const char *closest = NULL;
	char name[MOST_NAMES];

	(void)snprintf(name, sizeof(name), "%.*s", length, start);

	const option_spec *spec =
		find_spec(call, strcmp(word, "-h") == 0 ? "help" : name, &closest);

	if (!spec) {
		(void)snprintf(name, sizeof(name), "%s%s", closest && closest[1] ? "--" : "-",
			       closest ? closest : "");
		return fail_usage(call, closest ? name : NULL, "unknown option %s", word);
	}
	if (!spec->value && value)
		return fail_usage(call, NULL, "--%s takes no value", spec->name);
	if (spec->value && !value && (*rest)[1])
		value = *++*rest;
	if (spec->value && (!value || !*value))
		return fail_usage(call, NULL, "%s needs a value: %s", word, spec->value);
	return add_option(call, spec, value ? value : "");
}

static void spell_command(const invocation *call, char *name, size_t size)
{
	const words *given = &call->operands;

	(void)snprintf(name, size, "%s%s%s", given->items[0], given->count > 1 ? " " : "",
		       given->count > 1 ? given->items[1] : "");
}

/* The operands so far name the command once they spell one. */
static int take_operand(invocation *call, const command *const *commands, const char *word)
{
	char name[MOST_NAMES];
	int code = add_word(call, &call->operands, word);

	if (code || call->command)
		return code;
	spell_command(call, name, sizeof(name));
	for (; *commands; commands++) {
		if (strcmp((*commands)->name, name) == 0) {
			call->command = *commands;
			call->operands.count = 0;
		}
	}
	return 0;
}

static int refuse_command(const invocation *call, const command *const *commands)
{
	const char *first = call->operands.items[0];
	const char *names[MOST_NAMES];
	char group[MOST_NAMES * 2] = "";
	char name[MOST_NAMES];
	size_t count = 0;

	for (; commands[count] && count < MOST_NAMES; count++) {
		const char *known = names[count] = commands[count]->name;
		size_t used = strlen(group);

		if (strncmp(known, first, strlen(first)) == 0 && known[strlen(first)] == ' ')
			(void)snprintf(group + used, sizeof(group) - used, "%s%s", used ? ", " : "",
				       strchr(known, ' ') + 1);
	}
	spell_command(call, name, sizeof(name));

	const char *closest = bndl_suggest(name, names, count);

	if (*group)
		return fail_usage(call, closest, "%s takes one of: %s", first, group);
	return fail_usage(call, closest ? closest : bndl_suggest(first, names, count),
			  "unknown command %s", first);
}

static int check_operands(const invocation *call, const command *const *commands)
{
	const command *chosen = call->command;

	if (has_option(call, "help") || has_option(call, "version"))
		return 0;
	if (!chosen)
		return call->operands.count ? refuse_command(call, commands) : 0;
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

	/* Known beforehand, so that a mistake earlier on the line is reported as JSON too. */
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
		else if (!call->command && call->operands.count && strcmp(*rest, "--help") != 0 &&
			 strcmp(*rest, "-h") != 0 && strcmp(*rest, "--json") != 0)
			code = refuse_command(call, commands);
		else
			code = take_option(call, &rest);
	}
	call->quiet = has_option(call, "quiet");
	return code ? code : check_operands(call, commands);
}

void free_arguments(invocation *call)
{
	for (size_t i = 0; i < call->option_count; i++)
		free(call->options[i].values.items);
	free(call->options);
	free(call->operands.items);
}
