/* Projects that several scenarios start from. */
#ifndef TESTS_PROJECTS_H
#define TESTS_PROJECTS_H

#include "support/harness.h"

#define RULE ".claude/rules/short.md"
#define WITH_UPSTREAM " --upstream \"$CASES/upstream\""
#define ALL_PROVIDERS "claude,codex,copilot,cursor,opencode,gemini,factory,windsurf,warp,generic"
/* Where a catalog's github://tide/pool is looked for. */
#define CLONE "../home/.air/cache/github/tide/pool/HEAD"
/* A shell command that writes MINE over the start of a file, which keeps its size and its time. */
#define EDIT_UNSEEN(file)                                                                          \
	"touch -r " file " ~/time && printf MINE | dd of=" file                                    \
	" conv=notrunc && touch -r ~/time " file
/* A shell command that waits out the tick within which a file's stamp is not believed. */
#define SETTLE "sleep 0.05"

/* The bundle "tidy", with one rule that is deployed to RULE. */
void add_tidy(const char *rule);
/* The same, deployed. */
void deploy_tidy(const char *rule);
/* Every bundle of examples/bundles, as project-local ones. */
void add_example_bundles(void);
/* Copies examples/catalog into folder. */
void copy_catalog(const char *folder);
/* The action and reason of the step for path in a plan's JSON, as "update/changed"; or "none". */
const char *step_at(const char *json, const char *path);
/* Commits all that git does not ignore, starting a repository if there is none. */
void commit_all(void);
/* What goes before a command so that file permissions hold for it, which they do not for root. It
 * gives the sandbox to that user. */
const char *as_ordinary_user(void);

#endif
