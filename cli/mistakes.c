/* Unknown commands and options, and what may have been meant. */
#include "cli.h"

#include <string.h>

enum { MOST_NAMES = 64 };

/* The first name that word abbreviates, else the one that it is a slip for; or NULL. */
static const char *guess(const char *word, const char *const *names, size_t count)
{
	for (size_t i = 0; *word && i < count; i++)
		if (strncmp(names[i], word, strlen(word)) == 0)
			return names[i];
	return bndl_suggest(word, names, count);
}

static const char *guess_command(const command *const *commands, const char *word)
{
	const char *names[MOST_NAMES];
	char spaced[LINE_SIZE] = "";
	size_t count = 0;

	append(spaced, " %s ", word);
	for (; commands[count] && count < MOST_NAMES; count++) {
		names[count] = commands[count]->name;
		if (commands[count]->synonyms && strstr(commands[count]->synonyms, spaced))
			return names[count];
	}
	return guess(word, names, count);
}

int refuse_command(const invocation *call, const command *const *commands)
{
	const char *first = call->operands.items[0];
	const char *closest = NULL;
	char members[LINE_SIZE] = "";
	char both[LINE_SIZE] = "";

	if (call->operands.count > 1) {
		append(both, "%s %s", first, call->operands.items[1]);
		closest = guess_command(commands, both);
	}
	for (const command *const *each = commands; *each; each++)
		if (is_in_group(*each, first))
			append(members, "%s%s", *members ? ", " : "",
			       strchr((*each)->name, ' ') + 1);
	if (*members)
		return fail_usage(call, closest, "%s takes one of: %s", first, members);
	return fail_usage(call, closest ? closest : guess_command(commands, first),
			  "unknown command %s", first);
}

int refuse_option(const invocation *call, const command *const *commands, const char *word,
		  const char *name)
{
	const option_spec *tables[] = { call->command ? call->command->options : NULL,
					global_options };
	const char *names[MOST_NAMES];
	char suggestion[LINE_SIZE] = "";
	size_t count = 0;

	for (; !call->command && *commands; commands++)
		if (find_option((*commands)->options, name))
			return fail_usage(call, NULL, "--%s goes after the command", name);
	for (size_t i = 0; i < 2; i++)
		for (const option_spec *spec = tables[i]; spec && spec->name; spec++)
			if (count < MOST_NAMES)
				names[count++] = spec->name;

	const char *closest = guess(name, names, count);

	if (closest)
		append(suggestion, "%s%s", dashes_of(closest), closest);
	return fail_usage(call, closest ? suggestion : NULL, "unknown option %s", word);
}
