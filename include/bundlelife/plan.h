/* Plans: what a change would do, to inspect, decide on and then apply. Making a plan writes
 * nothing but, with BNDL_GIT_FETCH, the cache. bundlelife.h states the rules on ownership, errors
 * and threads for every call.
 *
 * A plan whose status is a finding can still be applied: a bundle that is invalid, refused or in
 * conflict is left as it is, and the others go ahead.
 */
#ifndef BUNDLELIFE_PLAN_H
#define BUNDLELIFE_PLAN_H

#include <bundlelife/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bndl_plan bndl_plan;
typedef struct bndl_step bndl_step;
typedef struct bndl_loss bndl_loss;

/** Every call that makes a plan takes BNDL_PLAN_*, and the flags of its own name. They are one
 *  enumeration, since C++ does not combine the values of two. */
enum {
	/** Decide every conflict and edit as BNDL_DECISION_OVERWRITE. It changes no verdict. */
	BNDL_PLAN_FORCE = 1 << 0,
	/** For a plan that is applied at once: lock the project now, undo an interrupted change,
	 *  and hold the lock until the plan is applied or freed, so that it cannot go stale through
	 *  another call. */
	BNDL_PLAN_LOCK = 1 << 1,

	/** add, update and use: the call may run the `git` in this process's PATH, with this
	 *  process's environment, and fill the cache in $XDG_CACHE_HOME/bundlelife. Without it the
	 *  library starts no process. The host must not reap children that it did not start. Since
	 *  1.1. */
	BNDL_GIT_FETCH = 1 << 20,
	/** With it, git and ssh may ask for a password on the process's terminal. Without it they
	 *  fail instead. Since 1.1. */
	BNDL_GIT_PROMPT = 1 << 21,
	/** add and update: approve the code of the bundles from git. A note "approves-code" lists
	 *  what is new, for the host to show before it applies the plan. Since 1.1. */
	BNDL_GIT_ALLOW_RUN = 1 << 22,

	/** Deploy no project-local bundle that is not named. */
	BNDL_USE_NO_PROJECT_LOCAL = 1 << 8,
	/** Every bundle on record; no name may be given. */
	BNDL_REMOVE_ALL = 1 << 9,
	/** Leave AIWG's registry as it is. */
	BNDL_REMOVE_KEEP_REGISTRY = 1 << 10,
	/** Last of all, delete the source's files that were copied. */
	BNDL_PROMOTE_CLEANUP = 1 << 11,
	/** Go ahead although a text file refers to "@.aiwg/", which only this project has. */
	BNDL_PROMOTE_ALLOW_REFERENCES = 1 << 12,
	/** Also write marketplace.json. Later builds keep it up to date until it is deleted. */
	BNDL_PLUGIN_BUILD_MARKETPLACE = 1 << 13,
	/** allow: take back the grants of the folders, or all if none is named. Since 1.1. */
	BNDL_ALLOW_REVOKE = 1 << 14
};

typedef enum bndl_action {
	BNDL_ACTION_NONE = 0, /**< never that of a listed step */
	BNDL_ACTION_CREATE = 1,
	BNDL_ACTION_UPDATE = 2,
	BNDL_ACTION_DELETE = 3,
	BNDL_ACTION_RESTORE = 4, /**< the user's displaced original comes back */
	BNDL_ACTION_ADOPT = 5,   /**< it is there already: keep it up to date, never delete it */
	BNDL_ACTION_RECORD = 6,  /**< it is as wanted, and only the receipt changes */
	BNDL_ACTION_RELEASE = 7, /**< the claim goes, and what is on disk stays */
	BNDL_ACTION_KEEP = 8,    /**< it is not as wanted, and stays */
	BNDL_ACTION_CONFLICT = 9 /**< the same, and nothing of its bundle is written */
} bndl_action;

typedef enum bndl_reason {
	BNDL_REASON_NEW = 0,       /**< never written in this checkout */
	BNDL_REASON_MISSING = 1,   /**< it was written, and is gone */
	BNDL_REASON_CHANGED = 2,   /**< its source changed */
	BNDL_REASON_MODE = 3,      /**< its executable bit is wrong */
	BNDL_REASON_UNWANTED = 4,  /**< no bundle wants it any more */
	BNDL_REASON_IDENTICAL = 5, /**< what is there is what is wanted */
	BNDL_REASON_EDITED = 6,
	BNDL_REASON_FOREIGN = 7,     /**< the user's own */
	BNDL_REASON_OTHER_OWNER = 8, /**< another bundle's or provider's */
	BNDL_REASON_PERMISSION = 9,
	BNDL_REASON_OBSTRUCTED = 10,  /**< unsafe or impossible to write; a diagnostic says why */
	BNDL_REASON_UNAVAILABLE = 11, /**< its source is out of reach */
	BNDL_REASON_UNVERIFIED = 12   /**< AIWG wrote it and kept no hash; since 1.1 */
} bndl_reason;

typedef enum bndl_decision {
	BNDL_DECISION_NONE = 0,
	/** Leave the user's bytes, and go ahead with the rest of the bundle. */
	BNDL_DECISION_KEEP = 1,
	/** Save the user's bytes as a backup, then write or delete. */
	BNDL_DECISION_OVERWRITE = 2
} bndl_decision;

typedef enum bndl_side {
	BNDL_SIDE_BEFORE = 0,
	BNDL_SIDE_AFTER = 1,
	/** Only for bndl_step_bytes(), and a conflict between an edit and a changed source: the
	 *  text that both started from. There is none if it cannot be worked out from the other two
	 *  sides, as when both changed the same line. Since 1.1. */
	BNDL_SIDE_BASE = 2
} bndl_side;

/** The names that JSON uses. Static; NULL for an unknown value. */
BNDL_API const char *bndl_action_name(bndl_action action);
BNDL_API const char *bndl_reason_name(bndl_reason reason);

/** Borrowed. It grows as the plan is checked or applied. */
BNDL_API const bndl_report *bndl_plan_report(const bndl_plan *plan);
/** Also releases the lock. Free a plan before its context. */
BNDL_API void bndl_plan_free(bndl_plan *plan);

/** The steps in order of path, without outputs that are as they should be. Since 1.1, a change to
 *  the settings or the grants and each file written into a bundle is a step as well as a record. */
BNDL_API size_t bndl_plan_count(const bndl_plan *plan);
BNDL_API const bndl_step *bndl_plan_step(const bndl_plan *plan, size_t index);
/** How many outputs were compared and need nothing. */
BNDL_API size_t bndl_plan_unchanged_count(const bndl_plan *plan);
/** The paths of the other files that the plan changes: receipts, aiwg.config, a new bundle's.
 *  One outside the project is absolute. There, the activity log's files are listed too. */
BNDL_API size_t bndl_plan_record_count(const bndl_plan *plan);
BNDL_API const char *bndl_plan_record(const bndl_plan *plan, size_t index);
/** What the providers cannot express. */
BNDL_API size_t bndl_plan_loss_count(const bndl_plan *plan);
BNDL_API const bndl_loss *bndl_plan_loss(const bndl_plan *plan, size_t index);
/** 64 hex digits that stand for exactly these changes to exactly these bytes; NULL if planning
 *  failed. */
BNDL_API const char *bndl_plan_digest(const bndl_plan *plan);
/** Non-zero if applying it would write anything; and once that has happened. */
BNDL_API int bndl_plan_has_changes(const bndl_plan *plan);
BNDL_API int bndl_plan_is_applied(const bndl_plan *plan);

/** Notes a decision for a step of this plan. BNDL_MISUSE unless bndl_step_is_decidable(). */
BNDL_API bndl_status bndl_plan_decide(bndl_plan *plan, const bndl_step *step,
				      bndl_decision decision);
/** Brings steps, diagnostics and digest in line with the decisions, and returns the new status.
 *  Steps borrowed earlier stay valid, but may change or leave the list. It cannot be cancelled. */
BNDL_API bndl_status bndl_plan_revise(bndl_plan *plan);

/** Adds a BNDL_DRIFT error if the plan would change anything. Returns the plan's status. */
BNDL_API bndl_status bndl_plan_check(bndl_plan *plan);
/** Returns BNDL_OK if the plan has that digest. Otherwise BNDL_STALE, and it cannot be applied.
 *  Neither can it if later decisions give it another digest. */
BNDL_API bndl_status bndl_plan_expect(bndl_plan *plan, const char *digest);

/** Revises the plan and carries it out, wholly or not at all, once. Fails with BNDL_STALE if a file
 *  changed after planning, and with BNDL_BUSY, BNDL_CANCELLED or BNDL_IO; nothing is written then.
 *  After BNDL_BUSY or BNDL_CANCELLED it may be applied again. A plan that was made over an overlay
 *  gives BNDL_REFUSED. Otherwise it returns the plan's findings, or BNDL_OK; bndl_plan_is_applied()
 *  tells them apart. */
BNDL_API bndl_status bndl_plan_apply(bndl_plan *plan);

/** Sets *out to a step's bytes on disk or as wanted (an entry's own text, for an entry), with a NUL
 *  after *length of them; or to NULL if there are none. Free it with bndl_string_free(). Fails with
 *  BNDL_STALE, BNDL_IO, or BNDL_LIMIT past 64 MiB. In the user scope it fails with BNDL_REFUSED for
 *  what may hold secrets: an entry of settings that we did not write, and a backup to restore. */
BNDL_API bndl_status bndl_step_bytes(char **out, size_t *length, const bndl_step *step,
				     bndl_side side);

/** What the step does, and why. */
BNDL_API bndl_action bndl_step_action(const bndl_step *step);
BNDL_API bndl_reason bndl_step_reason(const bndl_step *step);
/** Non-zero if bndl_plan_decide() takes it: an edit or a file of the user's is in the way. */
BNDL_API int bndl_step_is_decidable(const bndl_step *step);
/** Relative to the project, or to a plugin's folder. */
BNDL_API const char *bndl_step_path(const bndl_step *step);
/** For an entry in a shared file, its name; else NULL. */
BNDL_API const char *bndl_step_entry(const bndl_step *step);
/** The ids of the bundle and of the providers that it is for. Only an output's step has them. */
BNDL_API const char *bndl_step_bundle(const bndl_step *step);
BNDL_API size_t bndl_step_provider_count(const bndl_step *step);
BNDL_API const char *bndl_step_provider(const bndl_step *step, size_t index);
/** The SHA-256 in hex of the content, with CRLF in text read as LF; NULL if there is none. */
BNDL_API const char *bndl_step_hash(const bndl_step *step, bndl_side side);
/** Where the user's bytes are saved first, or NULL. */
BNDL_API const char *bndl_step_backup(const bndl_step *step);
/** The command line that a hook or an MCP server makes the provider run, or NULL. */
BNDL_API const char *bndl_step_command(const bndl_step *step);

/** The ids of the bundle and the provider, and the kind and name of the artifact. */
BNDL_API const char *bndl_loss_bundle(const bndl_loss *loss);
BNDL_API const char *bndl_loss_provider(const bndl_loss *loss);
BNDL_API bndl_kind bndl_loss_kind(const bndl_loss *loss);
BNDL_API const char *bndl_loss_artifact(const bndl_loss *loss);
/** What is lost, for people. */
BNDL_API const char *bndl_loss_message(const bndl_loss *loss);
/** Non-zero if a restriction is dropped. */
BNDL_API int bndl_loss_weakens(const bndl_loss *loss);

#ifdef __cplusplus
}
#endif

#endif
