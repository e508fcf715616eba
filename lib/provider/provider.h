/* The table of providers: where each AI coding tool loads each kind of artifact, and the keys and
 * values that it uses. A provider is one row in table.c. The renderers in render/ write by that
 * row, and reader.h and server_reader.h read by it. forms.c lists the locations that a provider
 * reads besides these, and hook_dialects.h has its hooks.
 */
#ifndef BNDL_PROVIDER_PROVIDER_H
#define BNDL_PROVIDER_PROVIDER_H

#include "format/splice/document.h"
#include "model/bundle.h"
#include "provider/features.h"

#define BNDL__MARKDOWN_KINDS (BNDL_KIND_RULE + 1)
/* Holds a folder for each bundle whose own files are deployed. All providers share it. */
#define BNDL__TREES_FOLDER ".agents/bundles"
/* Claude Code calls a tool of an MCP server mcp__<server>__<tool>. */
#define BNDL__MCP_PREFIX "mcp__"

/* Which renderer writes an artifact. */
typedef enum bndl__layout {
	BNDL__UNSUPPORTED,
	BNDL__AS_WRITTEN, /* Claude Code's form, which is the form of the sources */
	BNDL__AS_SKILL,
	BNDL__AS_MARKDOWN,
	BNDL__AS_TOML,
	BNDL__AS_TEXT, /* no frontmatter */
	BNDL__AS_BLOCK
} bndl__layout;

/* How an artifact's name becomes a file's. */
typedef enum bndl__naming { BNDL__NESTED, BNDL__FLAT, BNDL__SLUG } bndl__naming;

typedef enum bndl__placeholders {
	BNDL__NO_PLACEHOLDERS,
	BNDL__ALL_ARGUMENTS, /* only all of them at once */
	BNDL__COUNTED_FROM_ZERO,
	BNDL__COUNTED_FROM_ONE
} bndl__placeholders;

/* What can limit an agent, a command or a skill, besides its tools. */
typedef enum bndl__limit {
	BNDL__LIMIT_OFF,    /* nobody may start it */
	BNDL__LIMIT_MANUAL, /* only the user may start it */
	BNDL__LIMIT_HIDDEN, /* the user's menus leave it out */
	BNDL__LIMIT_TURNS,
	BNDL__LIMIT_MINUTES,
	BNDL__LIMIT_COUNT
} bndl__limit;

/* How a provider says that a limit holds. */
typedef struct bndl__limit_syntax {
	const char *key;       /* NULL if it cannot */
	const char *value;     /* NULL where that is a number */
	const char *otherwise; /* the value without the limit; NULL to leave the key out */
} bndl__limit_syntax;

/* Where and how a provider takes one kind of Markdown artifact. */
typedef struct bndl__kind_spec {
	bndl__layout layout;
	const char *folder;
	const char *suffix; /* NULL where each artifact is a folder */
	bndl__naming naming;
	bool names_with_colons;  /* the user calls git/sync "git:sync" */
	const char *const *keys; /* the keys of a source that it takes as they are; or NULL */
	bndl__limit_syntax limits[BNDL__LIMIT_COUNT];
	bool user_only; /* the model can never start one */
	bndl__placeholders placeholders;
	bool runs_shell;      /* !`command` in the body */
	bool fills_templates; /* ${name} in the body must be one of the provider's inputs */
	bool imports_files;   /* any @word in the body names a file to put in its place */
	bool bare_values;     /* its frontmatter is not read as YAML, so quotes would stay */
	/* The names of its built-in artifacts, which ours would alter or be hidden by. */
	const char *const *reserved_names;
	size_t description_limit; /* in characters; 0 for none */
	size_t body_limit;        /* in bytes; for a block, of the whole file */
	const char *file;         /* that holds the blocks */
} bndl__kind_spec;

/* The tools of Claude Code that others have a counterpart for. */
typedef enum bndl__tool {
	BNDL__TOOL_READ,
	BNDL__TOOL_WRITE,
	BNDL__TOOL_EDIT,
	BNDL__TOOL_BASH,
	BNDL__TOOL_GREP,
	BNDL__TOOL_GLOB,
	BNDL__TOOL_FETCH,
	BNDL__TOOL_SEARCH,
	BNDL__TOOL_AGENT,
	BNDL__TOOL_TODO,
	BNDL__TOOL_SKILL,
	BNDL__TOOL_ASK,
	BNDL__TOOL_COUNT
} bndl__tool;

/* How an agent's tools are limited: by a list, by a map of permissions, or only to reading. */
typedef struct bndl__tool_syntax {
	const char *list_key;
	bool may_be_empty; /* an empty list is known to mean no tools */
	const char *permission_key;
	bndl__limit_syntax read_only;
	const char *names[BNDL__TOOL_COUNT];
	/* With permission_key: its tools that are not among names, and where a project adds more.
	 */
	const char *const *other_names;
	const char *const *custom_folders;
	const char *servers_key; /* lists the MCP servers, which the list of tools does not limit */
	const char *server_prefix; /* an MCP tool is <prefix><server><separator><tool> */
	const char *server_separator;
	bool splits_at_first; /* so "all tools" cannot be said of a server with one in its name */
} bndl__tool_syntax;

/* The frontmatter that says when a rule applies. */
typedef struct bndl__scope_syntax {
	/* The key that holds the mode, and its value for each mode. Without such a key, a rule that
	 * always applies has the glob "**". */
	const char *mode_key;
	const char *always;
	const char *by_globs;
	const char *on_request; /* the model chooses by description; NULL if it cannot */
	const char *manual;     /* only the user brings it in; NULL if it cannot be said */
	const char *globs_key;
	bool bare_globs; /* read as text, not as YAML, so quotes would be part of a glob */
} bndl__scope_syntax;

typedef enum bndl__server_shape {
	BNDL__SERVER_CLAUDE,
	BNDL__SERVER_TYPED,   /* a local one says its type too */
	BNDL__SERVER_UNTYPED, /* no type at all */
	BNDL__SERVER_GEMINI,
	BNDL__SERVER_OPENCODE,
	BNDL__SERVER_CODEX
} bndl__server_shape;

/* A file of settings that we share with the user. */
typedef struct bndl__settings {
	const char *file;
	const char *alternative; /* read if file is absent, and so written if only it exists */
	const char *container;   /* as in bndl__entry_key */
	const char *local; /* a file that takes the same entries, for one user alone; or NULL */
} bndl__settings;

typedef struct bndl__server_spec {
	bndl__settings settings;
	bndl__server_shape shape;
	bool is_toml;                /* the file is; otherwise it is JSON */
	const char *variable_prefix; /* what opens a variable, in place of "${"; or NULL */
	bool takes_defaults;         /* as in ${NAME:-default} */
	bool takes_bare_variables;   /* as in $NAME */
	bool variables_only_in_maps; /* it expands them in env and headers, and nowhere else */
	bool unset_is_empty;         /* so an empty default changes nothing */
	const char *const *editor_variables; /* those of bndl__editor_variables that it fills in */
	/* What a name may hold besides letters and digits; NULL for anything. */
	const char *name_signs;
	/* What it replaces with the project's folder, if it may start servers elsewhere; or NULL.
	 */
	const char *project_variable;
	/* The keys that list a server's only tools, list tools that are off, and confine it. */
	const char *allow_key;
	const char *deny_key;
	const char *sandbox_key;
} bndl__server_spec;

static inline bndl__entry_form bndl__server_form(const bndl__server_spec *spec)
{
	return spec->is_toml ? BNDL__TOML_BLOCK : BNDL__JSON_MEMBER;
}

/* The settings that hide a skill from the model, for a provider that has no key for that. */
typedef struct bndl__skill_hiding {
	bndl__settings settings;
	const char *verdict; /* the value of the skill's member; NULL if names are listed */
} bndl__skill_hiding;

/* Two files of which a provider reads only the first, if both exist. */
typedef struct bndl__hidden_file {
	const char *read;
	const char *hidden;
	bool hides_ours; /* we write the hidden one; otherwise we write the one that hides it */
	const char *hint;
} bndl__hidden_file;

typedef struct bndl__provider {
	const char *id;
	const char *title;
	const char *const *aliases;
	bool is_stand_in; /* it is no one tool, so a provider bundle cannot extend it */
	bndl__support features[BNDL__FEATURE_COUNT];
	bndl__kind_spec kinds[BNDL__MARKDOWN_KINDS]; /* by kind */
	bndl__tool_syntax tools;
	bndl__scope_syntax scope;
	bndl__settings rule_index; /* an array that must name the rule files */
	bndl__skill_hiding skill_hiding;
	bndl__server_spec servers[2];
	const char *const *transports;
	const char *old_hook_folder; /* where receipts of release 1.0.0 have the files of hooks */
	/* The files of instructions that it always loads and that no rule is written to. */
	const char *const *instructions;
	const char *const *also_reads; /* files and folders that are written for other providers */
	/* The user's own instructions, if they can import AGENTS.md or be a link to it; or NULL. */
	const char *importing_file;
	bndl__hidden_file hidden_file;
} bndl__provider;

extern const bndl__provider bndl__providers[];
extern const size_t bndl__provider_count;
/* The keys with which any provider says when a rule applies. Ends with NULL. */
extern const char *const bndl__scope_keys[];
/* How the variables begin that an editor fills in, and that are not in the environment. */
extern const char *const bndl__editor_variables[];
#define BNDL__CLAUDE (&bndl__providers[0])

/* The rows of the table, claude first; NULL past the last. */
const bndl__provider *bndl__provider_at(size_t index);
/* The ids of the rows, or only of those that a provider bundle may extend. */
bndl__list bndl__provider_ids(bndl__arena *arena, bool extendable_only);
/* By id or alias, in any case; or NULL. */
const bndl__provider *bndl__provider_find(const char *name);

/* The valid provider bundle with that id or alias, in any case; or NULL. */
const bndl_bundle *bndl__provider_bundle(const bndl__list *bundles, const char *name);
/* Reports a name that is neither a provider's nor a provider bundle's, with what comes close. */
void bndl__unknown_provider(bndl_report *report, const bndl__list *bundles, const char *name);

/* Resolves a name that the user gave: a provider, or the id or an alias of a valid provider bundle
 * among bundles. Sets *id to the name that users and receipts see: the provider's or the bundle's
 * id. Returns NULL, with an error that says why and what comes close, if the table has no row for
 * it. */
const bndl__provider *bndl__provider_select(bndl_report *report, const bndl__list *bundles,
					    const char *name, const char **id);

/* Whether the provider's rules share a size limit, so that one bundle's outputs depend on others'.
 */
bool bndl__rules_share_budget(const bndl__provider *provider);

/* Whether the bundle's platforms say "none" for the provider, by its id or an alias. */
bool bndl__provider_excluded(const bndl__provider *provider, const bndl_bundle *bundle);

/* The local file that takes the same entries as the team's file at path; NULL if there is none. */
const char *bndl__local_settings_for(const char *path);
/* The team's file that the local file at path stands beside; NULL if path is no local file. */
const char *bndl__team_settings_for(const char *path);

/* Whether some provider could have an output at this plain, project-relative path: as a
 * whole file, or as an entry of that form. State from a clone is trusted no further than this. */
bool bndl__is_provider_path(const char *path, bndl__entry_form form);

#endif
