/* A plan: the result of every operation that changes something. It is a session, the changeset that
 * was made in it, and whatever the operation must keep for later.
 */
#ifndef BNDL_OPS_PLAN_H
#define BNDL_OPS_PLAN_H

#include "format/json/writer.h"
#include "plan/changeset.h"

/* An operation that makes a plan. Each function but the first may be NULL. */
typedef struct bndl__operation {
	size_t size; /* of the plan's data, which is allocated for it */
	/* Fills the changeset, and seals it unless there is an error. options is a copy of the
	 * public call's, which ends with that call. */
	void (*make)(bndl_plan *plan, const bndl_context *context, const void *options);
	/* Makes the changeset anew, after the host has decided on some of its steps. What it stores
	 * is taken back before the next call, so it must keep nothing outside the report's arena.
	 */
	void (*revise)(bndl_plan *plan);
	/* Called after an attempt to apply, with the lock still held. It may only warn, with
	 * bndl__warn_os(), since running out of memory must not fail a change that is made. */
	void (*applied)(bndl_plan *plan, bool succeeded);
	/* Adds members to those that every plan has. It is called only for a sealed changeset. */
	void (*write_json)(bndl__json_writer *json, const bndl_plan *plan);
} bndl__operation;

struct bndl_plan {
	bndl_report report;
	bndl__session session;
	bndl__changeset changeset;
	bndl__steps steps;                 /* as the host sees them */
	struct bndl__revisions *revisions; /* once it is revised: see api/revisions.h */
	const bndl__operation *operation;
	void *data;                           /* the operation's own; it starts as zeroes */
	char expected_digest[BNDL__HEX_SIZE]; /* empty if none is */
	size_t before_attempt; /* how many diagnostics it had before it was last applied */
	bool is_interrupted;   /* that attempt may be made again */
	bool is_over_overlay;
	bool has_decisions;
	bool is_closed; /* it can no longer be decided on or applied */
	bool is_applied;
};

/* One for each public bndl_plan_*() call of the same name. */
extern const bndl__operation bndl__add_operation;
extern const bndl__operation bndl__allow_operation;
extern const bndl__operation bndl__catalog_use_operation;
extern const bndl__operation bndl__config_operation;
extern const bndl__operation bndl__disable_operation;
extern const bndl__operation bndl__enable_operation;
extern const bndl__operation bndl__import_operation;
extern const bndl__operation bndl__plugin_build_operation;
extern const bndl__operation bndl__promote_operation;
extern const bndl__operation bndl__quickref_deploy_operation;
extern const bndl__operation bndl__quickref_generate_operation;
extern const bndl__operation bndl__remove_operation;
extern const bndl__operation bndl__restore_operation;
extern const bndl__operation bndl__save_operation;
extern const bndl__operation bndl__scaffold_operation;
extern const bndl__operation bndl__update_operation;
extern const bndl__operation bndl__use_operation;

/* Carries a sealed plan out. Unless that is interrupted, it closes the plan. */
void bndl__apply_plan(bndl_plan *plan);

/* Finds the project, learns what it is allowed, and opens the session on it. The project's settings
 * are not read yet. False after an error. */
bool bndl__open_project(bndl__session *session, const bndl_context *context);
const bndl__state_layout *bndl__layout_of(const bndl_context *context);

#endif
