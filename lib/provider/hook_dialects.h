/* How each client spells hooks: its file, events, tool names, payload fields and answers. A hook is
 * written for Claude Code, and a dialect is one row in hook_dialects.c that says what differs.
 * render/hook_entries.h writes the configuration by a row and hook_reader.h reads it back;
 * hook_payload.h and hook_answer.h translate by it while the hook runs.
 */
#ifndef BNDL_PROVIDER_HOOK_DIALECTS_H
#define BNDL_PROVIDER_HOOK_DIALECTS_H

#include "provider/provider.h"

/* Starts the name of each file that holds one hook of ours. */
#define BNDL__HOOK_FILE_PREFIX "bundlelife."
/* The matcher of an empty group that holds a removed hook's place. No bundle has an empty id. */
#define BNDL__VACANT_LABEL BNDL__ITEM_LABEL ":vacant"

/* The events of Claude Code that some other client has too. */
typedef enum bndl__event {
	BNDL__BEFORE_TOOL,
	BNDL__PERMISSION,
	BNDL__PROMPT,
	BNDL__AFTER_TOOL,
	BNDL__TOOL_FAILURE,
	BNDL__STOP,
	BNDL__SUBAGENT_STOP,
	BNDL__SUBAGENT_START,
	BNDL__SESSION_START,
	BNDL__SESSION_END,
	BNDL__BEFORE_COMPACT,
	BNDL__AFTER_COMPACT,
	BNDL__NOTIFICATION,
	BNDL__EVENT_COUNT /* also stands for any other event */
} bndl__event;

/* What a hook does by exiting with status 2. */
typedef enum bndl__objection {
	BNDL__ONLY_COMPLAINS,
	BNDL__REFUSES,        /* the action does not happen; such a hook is a guard */
	BNDL__GIVES_FEEDBACK, /* the tool has run, and the model is told */
	BNDL__KEEPS_GOING,    /* the agent does not stop yet */
	BNDL__OBJECTION_COUNT
} bndl__objection;

typedef struct bndl__event_spec {
	const char *name;
	const char *subject; /* the payload's field that a matcher is held against; or NULL */
	bndl__objection objection;
	bool text_is_context; /* what the hook prints goes to the model, unless it is JSON */
} bndl__event_spec;

typedef enum bndl__hook_shape {
	BNDL__HOOK_GROUPS, /* an event lists matcher groups, which list handlers */
	BNDL__HOOK_LIST,   /* an event lists handlers, each with its matcher */
	BNDL__HOOK_MODULE  /* JavaScript */
} bndl__hook_shape;

typedef enum bndl__tool_input {
	BNDL__ONE_CALL,
	BNDL__PATCH,      /* text that may touch several files; see format/patch.h */
	BNDL__MAYBE_PATCH /* that if the input is a string, and otherwise one call */
} bndl__tool_input;

/* A client's tool, and one of Claude Code's that it stands for. It may have several rows. */
typedef struct bndl__hook_tool {
	const char *name;
	const char *claude;
	bndl__tool_input input;
	const char *key;   /* of the patch in the input, or else of a list of calls; or NULL */
	bool is_unmatched; /* its client ignores matchers, so none needs to name it */
} bndl__hook_tool;

/* A client's word and Claude Code's. */
typedef struct bndl__hook_word {
	const char *name;
	const char *claude;
	/* The one tool of Claude Code, or the one field, that it holds for; or NULL. */
	const char *only;
} bndl__hook_word;

/* How a JSON answer says a decision. Keys are dotted paths. */
typedef struct bndl__decision_syntax {
	const char *key; /* NULL if it cannot */
	const char *value;
	const char *reason_key;
} bndl__decision_syntax;

typedef struct bndl__answer_syntax {
	/* Where one has neither key, it is said with exit status 2 and the reason on stderr. */
	bndl__decision_syntax objections[BNDL__EVENT_COUNT];
	bndl__decision_syntax ask;   /* before a tool: the user is to decide */
	bndl__decision_syntax allow; /* before a tool: the user need not be asked */
	bndl__decision_syntax grant; /* to a request for permission */
	/* For a client that takes a changed input only beside the value "allow" at this key. */
	const char *allow_key;
	const char *input_key;   /* for a changed input of the tool */
	const char *context_key; /* for text that goes to the model */
	const char *message_key; /* for text that goes to the user */
	const char *halt_key;    /* for the reason, beside "continue": false */
	bool failure_blocks;     /* it takes any exit status but 0 for a refusal */
} bndl__answer_syntax;

/* A setting that turns all of a client's hooks off. */
typedef struct bndl__hook_switch {
	const char *pointer;
	bool off;         /* the value that does */
	const char *file; /* NULL for the file that has the hooks */
} bndl__hook_switch;

typedef struct bndl__hook_dialect {
	const char *provider; /* its id */

	/* The hooks are entries in settings.file, or else each is a file in folder. */
	bndl__settings settings;
	const char *folder;
	const char *suffix;
	/* The user's step without which it runs no new hook, to follow the client's title. */
	const char *trust_step;

	const char *events[BNDL__EVENT_COUNT];
	const char *other_events[BNDL__EVENT_COUNT]; /* second spellings, which are only read */
	const char *timeout_key;
	const char *const *keys; /* further keys of Claude Code's handlers that it has; or NULL */

	const char *project_variable; /* its own name for CLAUDE_PROJECT_DIR; or NULL */

	/* Each of these lists ends with a row of zeros. Only tools must be given. */
	const bndl__hook_tool *tools;
	const bndl__hook_word *own_tools; /* names that only its second spellings match */
	const bndl__hook_word *arguments; /* in the input of those tools */
	const bndl__hook_word *fields;    /* of the payload */
	const bndl__hook_word *causes;    /* values of an event's subject */
	const bndl__hook_switch *switches;
	/* An MCP tool is <prefix><server><separator><tool>; without a separator, <prefix><tool>. */
	const char *server_prefix;
	const char *server_separator;

	bndl__answer_syntax answers;

	/* The name of a file beside settings.file, whose "hooks" run only for the events that
	 * settings.file lacks; or NULL. */
	const char *older_file;
	bndl__hook_shape shape;
	unsigned default_timeout; /* in seconds */
	bool counts_milliseconds; /* in a timeout; otherwise whole seconds */
	bool needs_version;       /* the file must say "version": 1 */
	bool is_positional;       /* the user approves an entry by its index */
	bool matches_causes;      /* it applies a matcher to events that are not about a tool */
	bool starts_in_project;   /* a hook starts there, with CLAUDE_PROJECT_DIR set */
	bool fills_variables;     /* it replaces $NAME in a command, whatever the quotes */
	bool runs_claude_hooks;   /* it also runs those of Claude Code's settings */
} bndl__hook_dialect;

extern const bndl__event_spec bndl__events[BNDL__EVENT_COUNT];
/* Claude Code's comes first. */
extern const bndl__hook_dialect bndl__hook_dialects[];
extern const size_t bndl__hook_dialect_count;
#define BNDL__CLAUDE_HOOKS (&bndl__hook_dialects[0])

/* NULL if the provider, which may be NULL, has no hooks. */
const bndl__hook_dialect *bndl__hook_dialect_of(const bndl__provider *provider);
/* The dialect whose hooks the project's file at path may hold; or NULL. */
const bndl__hook_dialect *bndl__hook_dialect_at(const char *path);
/* Whether the project's folder at path takes a file for each hook. */
bool bndl__is_hook_folder(const char *path);
/* The event that has that name in Claude Code, or in the dialect. */
bndl__event bndl__event_named(const char *name);
bndl__event bndl__event_in(const bndl__hook_dialect *dialect, const char *name);
bool bndl__is_tool_event(bndl__event event);
/* Claude Code's word for a client's, which is name itself if the list has none. words may be NULL.
 */
const char *bndl__claude_word(const bndl__hook_word *words, const char *name, const char *only);

#endif
