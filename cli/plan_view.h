/* What the commands that make a plan share. */
#ifndef BUNDLECTL_PLAN_VIEW_H
#define BUNDLECTL_PLAN_VIEW_H

#include "cli.h"

enum { LABEL_WIDTH = 8 };

/* Rows for a command's table of options. */
/* clang-format off */
#define PROVIDER_OPTION { "provider", "P[,P...]", "only for these providers" }
#define NO_PROJECT_LOCAL_OPTION { "no-project-local", NULL, "deploy no local bundle that is not named" }
#define FORCE_OPTION { "force", NULL, "overwrite your edits and files, after saving a backup" }
#define ALLOW_RUN_OPTION { "allow-run", NULL, "approve the hooks, servers and other code that come from git" }
#define DRY_RUN_OPTION { "dry-run", NULL, "show the plan and write nothing" }
#define CHECK_OPTION { "check", NULL, "write nothing; exit 1 if anything would change" }
#define EXPECT_OPTION { "expect", "DIGEST", "apply only the plan with this digest" }
#define CONFIG_OPTION { "config", "FILE", "the air.json (default: $AIR_CONFIG, here, or in ~/.air)" }
/* clang-format on */

/* The BNDL_PLAN_* flags that those options ask for. */
uint64_t plan_flags(const invocation *call);
/* Options with those flags, the operands as bundles, and --provider. */
bndl_deploy_options plan_options(const invocation *call);

/* Checks, shows or applies the plan as the options say, prints the outcome, and frees the plan.
 * status is that of the call that made it. Returns the exit code. */
int run_plan(const invocation *call, bndl_status status, bndl_plan *plan);
/* The same for a command that words the outcome itself, with the help of print_steps(). */
int run_plan_with(const invocation *call, bndl_status status, bndl_plan *plan,
		  void (*print)(const invocation *, const bndl_plan *));
/* run_plan() on the plan that a call makes from plan_options(). */
int make_and_run_plan(const invocation *call,
		      bndl_status (*make_plan)(bndl_plan **, bndl_context *,
					       const bndl_deploy_options *));
void print_steps(const invocation *call, const bndl_plan *plan);
/* The records outside the project; and with_inside, the others too. */
void print_records(const invocation *call, const bndl_plan *plan, bool with_inside);
/* The steps and their totals; or `idle`, if there is nothing at all to tell. */
void print_plan_or(const invocation *call, const bndl_plan *plan, const char *idle);
/* Whether so many routine lines are printed one by one, as they always are in a preview. */
bool lists_each(const invocation *call, size_t count);

#endif
