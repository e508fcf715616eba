/* Git repositories for tests to fetch from, and a server for them on the loopback interface. */
#ifndef TESTS_SUPPORT_REPOSITORIES_H
#define TESTS_SUPPORT_REPOSITORIES_H

#include "support/harness.h"

#define GIT_CACHE "../home/.cache/bundlelife/git"
#define KNOTS_SKILL ".claude/skills/bowline/SKILL.md"
#define KNOTS_SCRIPT ".agents/bundles/knots/hooks/check.sh"
#define KNOTS_RECEIPT ".aiwg/receipts/knots.json"

/* Commits all that is in the folder, to the branch main of a repository that is made if need be.
 * Returns the commit. */
const char *commit_in(const char *folder);
/* Writes skills/<name>/SKILL.md below the folder. */
void write_skill_in(const char *folder, const char *name, const char *body);
/* Makes ../knots, a plugin with the skill "bowline" and, if wanted, a hook that runs
 * hooks/check.sh. Its one commit has the annotated tag v1, and is returned. */
const char *make_knots(bool with_hook);
/* The file URL of a folder. */
const char *url_of(const char *folder);
/* Has `git` be this shell text for the rest of the test. In it, $REAL is the real git. */
void replace_git(const char *script);

/* Serves the files of the folder over HTTP until the test ends, and returns "127.0.0.1:PORT". With
 * a credential, in base64, it demands that. With NULL for folder, it never answers. */
const char *serve(const char *folder, const char *credential);

#endif
