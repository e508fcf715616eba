/* What the commands of bundlectl share. */
#ifndef BUNDLECTL_CLI_H
#define BUNDLECTL_CLI_H

#include <bundlelife.h>
#include <stdbool.h>
#include <stdio.h>

#define PRINTF_LIKE(format_at, args_at) __attribute__((format(printf, format_at, args_at)))

enum { EXIT_FINDING = 1, EXIT_USAGE = 2, EXIT_SYSTEM = 3 };
enum { KINDS = BNDL_KIND_SERVER + 1, LINE_SIZE = 4096 };

#define HOW_TO_START "Start one with: bundlectl new-bundle NAME"

typedef struct option_spec {
	const char *name;  /* without the dashes; NULL ends a table */
	const char *value; /* its name in the help, or NULL for a flag */
	const char *help;
} option_spec;

typedef struct words {
	const char **items;
	size_t count;
} words;

typedef struct invocation invocation;

typedef struct command {
	const char *name;     /* one word or two, such as "plugin build" */
	const char *heading;  /* in the help, if it is the first of the commands for a job */
	const char *synonyms; /* what other tools call it, between spaces; only suggested */
	const char *operands;
	const char *summary;
	const char *examples; /* lines */
	const option_spec *options;
	size_t least_operands;
	size_t most_operands;
	bool needs_no_project; /* so the call has no context, and signals keep their usual effect */
	int (*run)(const invocation *call); /* returns the exit code */
} command;

typedef struct given_option {
	const option_spec *spec;
	words values; /* one per occurrence; "" for a flag */
} given_option;

struct invocation {
	const command *command;
	bndl_context *context;
	words operands;
	given_option *options;
	size_t option_count;
	bool json;
	bool quiet;
	bool verbose;
	bool wants_help;
};

/* arguments.c */
extern const option_spec global_options[];
/* Whether the command's name has two words, of which this is the first. */
bool is_in_group(const command *member, const char *group);
/* The row of that name, or NULL. table may be NULL. */
const option_spec *find_option(const option_spec *table, const char *name);
const char *dashes_of(const char *name);
/* Fills in call from the command line. Returns 0, or the exit code after saying what is wrong. */
int parse_arguments(invocation *call, const command *const *commands, int argc, char **argv);
void free_arguments(invocation *call);
bool has_option(const invocation *call, const char *name);
/* The last value given, or NULL. */
const char *option_value(const invocation *call, const char *name);
words option_values(const invocation *call, const char *name);
/* Sets *limit from --limit, if that is given. Returns 0, or the exit code after a usage error. */
int read_limit(size_t *limit, const invocation *call);

/* mistakes.c. Each says what is wrong and what may have been meant, and returns the exit code. */
int refuse_command(const invocation *call, const command *const *commands);
int refuse_option(const invocation *call, const command *const *commands, const char *word,
		  const char *name);

/* help.c */
/* Lists the commands of a group, or all for NULL. */
void print_overview(FILE *stream, const command *const *commands, const char *group);
/* Answers --help and --version. Returns the exit code. */
int print_about(const invocation *call, const command *const *commands);

/* output.c. What a %s holds is escaped, so that text from a file cannot drive the terminal. */
typedef enum tone { PLAIN, GOOD, CAUTION, BAD, FAINT } tone;

/* Whether results are printed as text, as they are without --json and --quiet. */
bool speaks(const invocation *call);
/* Prints one line of the result to stdout, if the call speaks. */
void say(const invocation *call, const char *format, ...) PRINTF_LIKE(2, 3);
/* The advice; or under --user a copy in the empty line, whose commands have that option too. */
const char *scoped_advice(const invocation *call, char *line, const char *advice);
/* say() for a line of advice. */
void advise(const invocation *call, const char *format, ...) PRINTF_LIKE(2, 3);
/* Prints a result's line after an indented label that is padded to width, and coloured on a
 * terminal. */
void say_labelled(const invocation *call, tone colour, const char *label, int width,
		  const char *format, ...) PRINTF_LIKE(5, 6);
/* Prints a file's text to stdout; on a terminal, control characters but line ends and tabs are
 * escaped. */
void print_text(const char *text, size_t length);
/* The same for a string, which gets a final newline if it lacks one. */
void print_lines(const char *text);
/* Each prints text with its control characters escaped. */
void put_text(FILE *stream, const char *text);
void put_toned(FILE *stream, tone colour, const char *text);
/* Says how many more results there are than the `shown` that --limit let through. */
void say_rest(const invocation *call, size_t shown, size_t total);
/* Adds to a line of LINE_SIZE bytes, which is cut when it is full. */
void append(char *line, const char *format, ...) PRINTF_LIKE(2, 3);
/* The width of a column that has to hold text too. One overlong cell does not widen it. */
int widen(int width, const char *text);
/* "s" unless count is 1. */
const char *plural(size_t count);
const char *origin_label(bndl_origin origin);

/* diagnostics.c */
/* Adds "file:line:column: " to a line, as far as they are known. */
void append_place(char *line, const bndl_diagnostic *diagnostic);
/* The diagnostic's hint, unless the next one, which may be NULL, is about to give the same. */
const char *hint_before(const bndl_diagnostic *diagnostic, const bndl_diagnostic *next);
int exit_code(bndl_status status);
/* Ends a command: prints the report's JSON, or else its diagnostics. Returns the exit code for
 * status. report may be NULL. Without --verbose, repetitions are counted instead of printed. */
int finish(const invocation *call, bndl_status status, const bndl_report *report);
/* The same for a plan, which may be NULL. A terminal is told of its losses more briefly, and one
 * that changes nothing leaves them to status. */
int finish_plan(const invocation *call, bndl_status status, const bndl_plan *plan);
/* Ends a command with an error of the CLI's own. hint may be NULL. */
int fail(const invocation *call, bndl_status status, const char *hint, const char *format, ...)
	PRINTF_LIKE(4, 5);
/* Ends it with a usage error that points to --help, and to suggestion unless that is NULL. */
int fail_usage(const invocation *call, const char *suggestion, const char *format, ...)
	PRINTF_LIKE(3, 4);

/* allow.c */
/* If the report fails for want of a grant, asks for it on a terminal. Returns whether it was given.
 */
bool ask_to_allow(const invocation *call, const bndl_report *report);
/* Runs the command, and again for as long as the user grants it folders. Returns the exit code. */
int run_in_project(const invocation *call);

/* recursive.c */
/* clang-format off */
#define RECURSIVE_OPTION { "recursive", NULL, "also in each project below this one" }
/* clang-format on */
/* Runs the command in each project. Returns the gravest exit code. */
int run_recursively(const invocation *call);

/* terminal.c */
/* Makes Ctrl-C cancel the context's calls, and shows their progress on a terminal. */
void watch_terminal(const invocation *call);
/* Wipes the progress line, before anything else is printed. */
void clear_progress(void);
/* Dies of the signal that cancelled the work, if one did, as a shell expects. */
void reraise_interrupt(void);
bool is_interrupted(void);
bool is_terminal(FILE *stream);
bool uses_colour(FILE *stream);
/* Whether there is a person to ask, and their answer; no is the default. */
bool can_ask(const invocation *call);
bool confirm(const char *question, const char *subject);

#endif
