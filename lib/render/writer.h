/* The state that the renderers share, and the calls between them, listed by file. */
#ifndef BNDL_RENDER_WRITER_H
#define BNDL_RENDER_WRITER_H

#include "base/map.h"
#include "format/yaml/words.h"
#include "provider/names.h"
#include "render/render.h"
#include "render/restrictions.h"
#include "render/scope.h"

#define BNDL__MAX_SKILL_DESCRIPTION 1024

/* What is worked out once for an agent or a skill, whatever the number of providers. */
typedef struct bndl__deployed_name {
	const char *name; /* what its frontmatter calls it; unique in its bundle */
	const char *slug; /* the same for providers that take only [a-z0-9_-] */
	/* For an agent: the tools last read, and from which of its sources. */
	const bndl__tool_access *access;
	const bndl_artifact *access_source;
	/* For a skill, or what becomes one: the outputs last made, and their folder of skills.
	 */
	const char *folder;
	bndl__list outputs;
	bool shortened; /* its description was too long */
	bool manual;    /* only the user starts it */
} bndl__deployed_name;

typedef struct bndl__writer {
	bndl_report *report;
	bndl__arena *arena;
	const bndl__project_facts *facts;
	const bndl__list *renderings;
	bool in_plugin; /* the outputs make up a plugin, which has variables for its own folders */
	bndl__map indexes; /* of bndl__bundle_index, by bundle id */

	/* The rendering that is being made. */
	bndl__rendering *rendering;
	const bndl__provider *provider;
	bool has_native_rules; /* it has rule files that were not rendered, but copied */
	bndl__buffer head;     /* the text that will stand before the current artifact's body */

	/* These last for one bundle. */
	bndl__arena *scratch;
	const bndl_bundle *named_bundle;
	bndl__map names[BNDL__MARKDOWN_KINDS]; /* by artifact name */
	bndl__map taken[BNDL__MARKDOWN_KINDS]; /* the slugs in use */
	bndl__list tree; /* the outputs of its tree, once one provider has needed them */
} bndl__writer;

/* writer.c */

/* Adds a copy of the output, with its references rewritten, to the current rendering. Returns the
 * copy or NULL. */
const bndl__output *bndl__emit(bndl__writer *writer, const bndl__output *output);
/* Adds the artifact's one file, at its destination. */
void bndl__emit_file(bndl__writer *writer, const bndl_artifact *artifact, bndl__recipe content);
/* The same, at the destination of another name. */
void bndl__emit_file_as(bndl__writer *writer, const bndl_artifact *artifact, const char *name,
			bndl__recipe content);
/* Keeps the writer's head, and empties it for the next artifact. NULL if it was empty. */
const char *bndl__take_head(bndl__writer *writer);
/* The head, then the artifact's body. Only below frontmatter is that free for a filter. */
bndl__recipe bndl__head_and_body(bndl__writer *writer, const bndl_artifact *artifact);
/* The head, which ends with a key and "= ", then the filtered body as a TOML string. */
bndl__recipe bndl__head_and_toml(bndl__writer *writer, const bndl_artifact *artifact,
				 bndl__filter filter);
/* Each reports a loss: a plain one, one that keeps the artifact from being deployed, and one that
 * drops a restriction. */
void bndl__lose(bndl__writer *writer, const bndl_artifact *artifact, const char *what);
void bndl__withhold(bndl__writer *writer, const bndl_artifact *artifact, const char *what);
void bndl__weaken(bndl__writer *writer, const bndl_artifact *artifact, const char *what);
/* The same for a text that follows the name of a key. */
void bndl__weaken_key(bndl__writer *writer, const bndl_artifact *artifact, const char *key,
		      const char *what);
/* The file that holds the settings in this project. */
const char *bndl__settings_file(const bndl__writer *writer, const bndl__settings *settings);
/* Puts text with CRLF as LF. */
void bndl__put_folded(bndl__buffer *out, const char *text, size_t length);

/* frontmatter.c */

/* A copy of the source if every reader loads it and it already has the given strings, which may be
 * NULL. Otherwise clean frontmatter that has them, above the body. */
bndl__recipe bndl__as_written(bndl__writer *writer, const bndl_artifact *artifact, const char *name,
			      const char *description);
/* Adds, replaces or, if it is null, removes a member in the frontmatter of a copy of an artifact,
 * whose file then no longer serves as it is. */
void bndl__set_member(bndl__arena *arena, bndl_artifact *copy, bndl__yaml member);
/* Puts the members of the artifact's frontmatter that the provider takes as they are. */
void bndl__put_kept_members(bndl__writer *writer, const bndl_artifact *artifact);
/* Puts the members of the artifact's frontmatter, except those keys. */
void bndl__put_members(bndl__writer *writer, const bndl_artifact *artifact,
		       const char *const *except);
/* Puts one member of the map, in the type that its readers demand. */
void bndl__put_member(bndl__writer *writer, const bndl__yaml *map, const bndl__yaml *member);
/* Puts a string in the form that the provider's parser for that kind reads as the same text. */
void bndl__put_text_member(bndl__writer *writer, const bndl_artifact *artifact, const char *key,
			   const char *text);
/* The description, on one line and with an ellipsis if it passes limit characters. */
const char *bndl__short_description(bndl__arena *arena, const bndl_artifact *artifact,
				    size_t limit);

/* admission.c */

/* Whether the provider can hold the artifact, deployed as that kind, to its limits. If not, it must
 * be withheld, and the loss is reported. */
bool bndl__admit(bndl__writer *writer, const bndl_artifact *artifact, bndl_kind as,
		 const bndl__limits *limits);
/* Puts an agent's limits as the provider's frontmatter. */
void bndl__put_limits(bndl__writer *writer, const bndl__limits *limits);
/* A copy of the artifact whose frontmatter also says its limits in Claude Code's keys, and whose
 * hooks and named artifacts are those of the deployed bundle. */
bndl_artifact bndl__copy_for_claude(bndl__writer *writer, const bndl_artifact *artifact,
				    const bndl__limits *limits);

/* manual_skills.c */

/* The content of BNDL__POLICY_FILE for a manual skill. own is the skill's own such file, or NULL.
 */
bndl__recipe bndl__manual_policy(bndl__file *own);
/* If only the user may start the artifact, and the provider would offer it to its model as a skill,
 * hides it in the provider's settings; or warns, if it has none for that. */
void bndl__hide_manual_skill(bndl__writer *writer, const bndl_artifact *artifact,
			     const bndl__limits *limits);

/* losses.c */

/* Reports the keys that the provider does not act on, apart from those that the caller has handled.
 */
void bndl__lose_keys(bndl__writer *writer, const bndl_artifact *artifact,
		     const char *const *handled);
/* Reports the placeholders and the length of a body that the provider cannot take. */
void bndl__lose_body(bndl__writer *writer, const bndl_artifact *artifact);

/* names.c */

/* The name in the artifact's frontmatter, after its bundle's prefix; or NULL. */
const char *bndl__declared_name(bndl__arena *arena, const bndl_artifact *artifact);
/* For an agent, a skill, or a command or rule as a skill. NULL if memory ran out. */
bndl__deployed_name *bndl__deployed_name_of(bndl__writer *writer, const bndl_artifact *artifact);
/* The name, or one after the bundle, as a loss, if the provider has such an artifact built in. */
const char *bndl__unreserved_name(bndl__writer *writer, const bndl_artifact *artifact,
				  const char *name);

/* The renderers, each in the file of that name. */

void bndl__render_agent(bndl__writer *writer, const bndl_artifact *agent);
void bndl__put_tools(bndl__writer *writer, const bndl_artifact *agent);
/* Says in the copy's frontmatter what the agent's says of tools in other providers' keys. */
void bndl__set_claude_tools(bndl__writer *writer, const bndl_artifact *agent, bndl_artifact *copy);
void bndl__render_command(bndl__writer *writer, const bndl_artifact *command);
void bndl__render_skill(bndl__writer *writer, const bndl_artifact *artifact);
void bndl__render_rule_skill(bndl__writer *writer, const bndl_artifact *rule,
			     const bndl__scope *scope);
void bndl__render_server(bndl__writer *writer, const bndl_artifact *artifact);
/* Whether a plugin may carry the server. Reports the limits that Claude Code would not act on. */
bool bndl__admit_plugin_server(bndl__writer *writer, const bndl_artifact *artifact);
/* Reports that a hook does not run, or not for all its tools. Losing a guard drops a restriction.
 */
void bndl__lose_hook(bndl__writer *writer, const bndl_artifact *artifact, const char *what);
/* The rule without frontmatter and with its scope in words, and the losses of that. */
bndl__recipe bndl__rule_as_text(bndl__writer *writer, const bndl_artifact *rule);
/* These take all of the rendering's artifacts of their kind. */
void bndl__render_rules(bndl__writer *writer);
void bndl__render_hooks(bndl__writer *writer);
/* These take all renderings. */
void bndl__render_rule_blocks(bndl__writer *writer);
void bndl__report_overlaps(bndl__writer *writer);

#endif
