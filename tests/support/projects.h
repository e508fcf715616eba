/* Projects that several deploy scenarios start from. */
#ifndef TESTS_PROJECTS_H
#define TESTS_PROJECTS_H

#include "support/harness.h"

#define RULE ".claude/rules/short.md"
#define WITH_UPSTREAM " --upstream \"$CASES/upstream\""

/* The bundle "tidy", with one rule that is deployed to RULE. */
void add_tidy(const char *rule);
/* The same, deployed. */
void deploy_tidy(const char *rule);
/* The action and reason of the step for path in a plan's JSON, as "update/changed"; or "none". */
const char *step_at(const char *json, const char *path);
/* Commits all that git does not ignore, starting a repository if there is none. */
void commit_all(void);
/* What goes before a command so that file permissions hold for it, which they do not for root. It
 * gives the sandbox to that user. */
const char *as_ordinary_user(void);

#endif
