/* The bundle that every source yields and every later stage reads. All of it lives in a report's
 * arena.
 */
#ifndef BNDL_MODEL_BUNDLE_H
#define BNDL_MODEL_BUNDLE_H

#include "base/digest.h"
#include "base/map.h"
#include "format/yaml/frontmatter.h"
#include "model/origin.h"
#include "os/file.h"

#include <bundlelife/common.h>

#define BNDL__KIND_COUNT (BNDL_KIND_SERVER + 1)
#define BNDL__TYPE_COUNT (BNDL_TYPE_PROVIDER + 1)
/* The quickref's id among the bundles on record. No manifest, package or catalog can have it. */
#define BNDL__QUICKREF_ID "@quickref"

/* A file of a bundle. Its bytes stay on disk until they are hashed or staged. */
typedef struct bndl__file {
	const char *path;     /* in the bundle's content folder, such as "skills/knots/SKILL.md" */
	const char *location; /* absolute and free of links; NULL if text holds the file */
	/* For a generated file, or in place of the one at location; its length is in stat.size. */
	const char *text;
	bndl__file_stat stat; /* when it was found; a file that differs later is not used */
	bndl__digest digest;  /* of its content, once digested is set */
	bool digested;
	/* It is text with references to the bundle's files or artifacts, which deploying rewrites.
	 * Set for Markdown artifacts, their support files and the files of the tree. */
	bool has_references;
	/* It starts with #! or is named like a shell's text, and its first line ends in CRLF. Set
	 * for support files and the files of the tree. */
	bool is_script;
	bool has_crlf;
	/* It is known to have no hidden text, so validation need not read it again. */
	bool hides_nothing;
} bndl__file;

/* A file that goes with a skill. */
typedef struct bndl__support_file {
	const char *path; /* in the skill's folder */
	bndl__file *file;
} bndl__support_file;

typedef enum bndl__hook_route {
	BNDL__BOTH_ROUTES,
	BNDL__COPY_ONLY,
	BNDL__PLUGIN_ONLY
} bndl__hook_route;

/* One handler for one event. A command handler has either `run` or `command`; other types have
 * neither, and all their fields are among the extras. */
typedef struct bndl__hook {
	const char *event;
	const char *matcher; /* or NULL */
	const char *type;    /* "prompt", "agent", "http" or "mcp_tool"; NULL for "command" */
	bndl__list run; /* of words; one that starts with "./" is a file of the bundle's tree */
	const char *command; /* shell text as it was written, with its variables; or NULL */
	/* With has_args, no shell runs: `command` is the program, and these are its arguments. */
	bndl__list args;
	bool has_args;
	double timeout; /* seconds; 0 for the client's default */
	/* Of bndl__pair, with JSON text as value: the handler's other keys, such as "async" or
	 * "prompt", and those that its group has beside "matcher" and "hooks". */
	bndl__list extras;
	bndl__list group_extras;
	bool opt_in;
	bndl__hook_route route;
} bndl__hook;

typedef struct bndl__pair {
	const char *name;
	const char *value;
} bndl__pair;

/* An MCP server. Its strings may hold ${VAR} and ${VAR:-default}, which are never expanded. */
typedef struct bndl__server {
	const char *transport; /* "stdio", "http", "sse" or "ws" */
	const char *command;   /* for stdio, with args and env */
	bndl__list args;
	bndl__list env;  /* of bndl__pair */
	const char *url; /* for the others, with headers */
	bndl__list headers;
	bndl__list extras; /* of bndl__pair: other keys, such as "oauth", with JSON text as value */
} bndl__server;

/* What a Markdown body holds that some provider treats specially. */
enum {
	BNDL__BODY_ARGUMENTS = 1 << 0,  /* $ARGUMENTS */
	BNDL__BODY_POSITIONAL = 1 << 1, /* $0 to $9, or $ARGUMENTS[n] */
	BNDL__BODY_INJECTION = 1 << 2,  /* !{, @{ or {{args}} */
	BNDL__BODY_BLANK = 1 << 3,
	BNDL__BODY_SHELL = 1 << 4,      /* !`command`, whose output Claude Code puts in its place */
	BNDL__BODY_REFERENCES = 1 << 5, /* its file has_references, frontmatter included */
	BNDL__BODY_TEMPLATE = 1 << 6,   /* ${ */
	BNDL__BODY_ESCAPED_NUMBER = 1 << 7, /* \$1, which is no placeholder */
	BNDL__BODY_SHELL_BLOCK = 1 << 8,    /* ```!, which sets BNDL__BODY_SHELL too */
	BNDL__BODY_STRAY_SHELL = 1 << 9     /* !` after a word, which is text to Claude Code */
};

/* What an artifact has whose file is in one provider's own form. That provider gets the file as it
 * is. The artifact's frontmatter and the facts of its body are those of the translation. */
typedef struct bndl__native {
	const struct bndl__form *form;
	const char *destination; /* in the project: its file, or a skill's folder */
	bndl__file *translation; /* into the neutral form; NULL if the file is in that form */
	/* Of strings: the keys and the granted tools that the translation lacks. */
	bndl__list dropped_keys;
	bndl__list dropped_tools;
} bndl__native;

/* The key of frontmatter whose member "only" keeps an artifact to some providers. */
#define BNDL__OUR_KEY "bundlelife"

typedef struct bndl_artifact {
	bndl_kind kind;
	/* What it is deployed as: a skill's folder; the path below agents/, commands/ or rules/
	 * without ".md"; a hook's id; a server's name. Unique for its kind in a bundle. */
	const char *name;
	const char *id;                   /* what the shadow check knows it by */
	const struct bndl_bundle *bundle; /* NULL unless it was loaded from a source */
	bndl__file *file;                 /* the Markdown file, or the JSON file that declares it */
	bool safety_critical;
	/* A third name that it goes by: the frontmatter's `name` or `id`, whichever did not become
	 * its id. NULL unless it has both. */
	const char *declared_name;
	const char *source_name; /* its name before the bundle's prefix was added; else NULL */
	/* Its bundle's identity, which a receipt has too; NULL for a file that no bundle owns. */
	const struct bndl__identity *owner;

	/* For the four Markdown kinds. */
	bndl__frontmatter frontmatter;
	const char *description; /* the frontmatter's, else the first paragraph, else the name */
	unsigned body_traits;    /* BNDL__BODY_* */
	size_t body_length;      /* in bytes, CRLF counted as one */
	bndl__list support;      /* of bndl__support_file, for a skill */
	bndl__native *native;    /* NULL unless its file is in a provider's own form */
	/* Of bndl_artifact: the native sources of the same kind and name, which their providers get
	 * in its place. They are not among the bundle's artifacts. */
	bndl__list variants;

	const bndl__hook *hook;
	const bndl__server *server;

	/* What a host can ask of it, once it is part of a public result; see ops/details.h. */
	struct bndl__details *details;
} bndl_artifact;

/* What a provider bundle declares. */
typedef struct bndl__custom_provider {
	const char *extends;
	const char *display_name; /* or NULL */
	bndl__list aliases;
	bndl__list native;    /* of bndl__pair: feature, "true" or "false" */
	bndl__list emulation; /* of bndl__pair: feature, strategy or NULL */
} bndl__custom_provider;

typedef enum bndl__depth {
	BNDL__MANIFEST_ONLY,
	BNDL__HEADS,  /* artifacts with their frontmatter: enough for verdicts */
	BNDL__CONTENT /* also support files and what bodies hold: enough to deploy */
} bndl__depth;

/* What a bundle is known by, apart from its content. This is all that a receipt keeps of it. */
typedef struct bndl__identity {
	const char *id; /* for an invalid bundle, the best guess; always usable as a file name */
	bndl_type type;
	bndl_origin origin;
	/* Its folder as users see it, without a final slash; in a receipt, the receipt's file. */
	const char *display_path;
	/* The registry's localPath, or NULL if only this machine has the bundle. */
	const char *recorded_path;

	/* Each may be NULL or empty for a bundle that is not local. */
	const char *name;
	const char *version;
	const char *description;
	bndl__list keywords;
	bndl__list overrides; /* the ids of the artifacts that it replaces on purpose */
	const bndl__digest *manifest_digest;
	bndl__list selection; /* of strings: what was chosen from a catalog or a marketplace */
	const struct bndl__pins *pins; /* NULL unless it comes from git */
} bndl__identity;

typedef struct bndl_bundle {
	bndl__identity identity;
	const char *folder; /* absolute and free of links; NULL if none was read */
	/* The folder that holds the artifacts: `folder`, a payload, or a marketplace's plugin. */
	const char *content;
	const char *plugin_name; /* what `plugin:name` references call it; NULL if they cannot */
	const char *prefix;      /* that the user gave its artifacts' names; or NULL */

	/* Each may be NULL or empty. */
	const char *author;
	const char *license;
	const char *repository;
	const char *homepage;
	bndl__list platforms;     /* of bndl__pair: platform, support */
	bndl__list entry_folders; /* of bndl__pair: "agents" and so on, a further folder of them */
	/* Of bndl__pair: what a plugin has and a project cannot carry, such as "lspServers", and a
	 * few words for it, such as "language servers". */
	bndl__list unsupported;
	/* Of strings: the folders at the top of a package, which its texts may refer to as
	 * ~/.claude/<folder>/. Known once it is loaded. */
	bndl__list top_folders;
	/* Where its artifacts are, if it has no manifest.json to say so; see source/components.h.
	 */
	const struct bndl__components *components;
	/* Its faults are errors even if its origin withholds them. Set it before loading. */
	bool is_strict;
	/* If set, no Markdown artifact is loaded whose name it lacks. Set it before loading. */
	const bndl__map *only_names;
	bool wants_tree; /* even if nothing refers to a file of it; likewise set before loading */
	bool safety_critical;
	const bndl__custom_provider *provider;
	bool command_skills; /* its plugin has a skill for each command */
	bndl__map generated; /* the locations that a plugin build wrote, which are not source */

	bndl__depth depth;
	bndl__list artifacts; /* by kind, then name; hooks in their policy's order */
	/* Of bndl__file, by path: the bundle's own files, which are deployed once with their layout
	 * kept. Empty unless a hook, a server or a text refers to a file of the bundle. */
	bndl__list tree;
	/* Of strings: the locations that its `files` lists name, which are content even if ignored.
	 */
	bndl__list named_files;
	/* The artifacts that are too broken to deploy, where faults are withheld. The shadow check
	 * must count them with the others: one that is safety-critical, or cannot be read to tell,
	 * is still protected.
	 */
	bndl__list withheld;
	/* Of strings: the paths in the content folder whose artifacts are unknown, not deleted.
	 * Such is a git submodule that is not initialised, and where faults are withheld a refused
	 * folder or a faulty JSON file. "" is the folder itself. */
	bndl__list unreachable;

	/* What is wrong with it, for an operation to show if the bundle concerns it. */
	bndl__list findings;
	size_t first_load_finding; /* these are replaced when it is loaded deeper */
	size_t load_finding_count;
	bool invalid;   /* then its artifacts may be incomplete, and nothing is deployed from it */
	bool is_absent; /* it is invalid only because its folder or its commit is not here */
} bndl_bundle;

/* "agents", "extensions" and so on. */
const char *bndl__kind_plural(bndl_kind kind);
const char *bndl__type_plural(bndl_type type);
/* The inverses of the public name calls. False for an unknown name or NULL. */
bool bndl__kind_parse(bndl_kind *kind, const char *name);
bool bndl__type_parse(bndl_type *type, const char *name);

typedef BNDL__LIST_OF(const bndl_artifact) bndl__artifacts;

static inline const bndl__origin *bndl__origin_of(const bndl__identity *identity)
{
	return bndl__origin_row(identity->origin);
}

/* Whether it is upstream in the wide sense, which local bundles shadow: with corpora and cache. */
static inline bool bndl__is_upstream(const bndl__identity *identity)
{
	return bndl__origin_of(identity)->distance > 0;
}

/* Whether it was found by scanning the project's search roots. */
static inline bool bndl__is_scanned(const bndl__identity *identity)
{
	const bndl__origin *origin = bndl__origin_of(identity);

	return origin && origin->is_scanned;
}

/* Whether a faulty artifact is withheld with a warning, and does not make the bundle invalid. */
static inline bool bndl__withholds_faults(const bndl_bundle *bundle)
{
	return bndl__origin_of(&bundle->identity)->withholds_faults && !bundle->is_strict;
}

/* The pair of that name, or NULL. */
const bndl__pair *bndl__pair_find(const bndl__list *pairs, const char *name);
void bndl__pair_add(bndl__arena *arena, bndl__list *pairs, const char *name, const char *value);
/* The first bundle of that id, or NULL. */
bndl_bundle *bndl__bundle_find(const bndl__list *bundles, const char *id);
/* By kind, then name. */
void bndl__sort_artifacts(bndl__list *artifacts);
/* A list of bndl__file, by path. */
void bndl__sort_files(bndl__list *files);
/* Adds to files the bndl__file of the artifact, of its support files, and those of its variants. */
void bndl__add_artifact_files(bndl__arena *arena, bndl__list *files, const bndl_artifact *artifact);
/* The artifact's file as users see it. */
const char *bndl__artifact_display_path(bndl__arena *arena, const bndl_artifact *artifact);
/* A file that exists only in memory, or NULL. */
bndl__file *bndl__generated_file(bndl__arena *arena, const char *path, const char *text);

#endif
