/* The context: which project to work on, and what the host supplies. It caches nothing, so each
 * call sees the project as it is then. bundlelife.h states the rules for every call.
 */
#ifndef BUNDLELIFE_CONTEXT_H
#define BUNDLELIFE_CONTEXT_H

#include <bundlelife/report.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bndl_context bndl_context;

typedef enum bndl_phase {
	BNDL_PHASE_READ = 0,    /**< reading bundles */
	BNDL_PHASE_COMPARE = 1, /**< hashing sources and what is on disk */
	BNDL_PHASE_STAGE = 2,   /**< writing new files aside */
	BNDL_PHASE_COMMIT = 3,  /**< renaming them into place */
	BNDL_PHASE_FETCH = 4    /**< getting a repository's objects and files; since 1.1 */
} bndl_phase;

/** "read", "compare", "stage", "commit" or "fetch". Static; NULL for an unknown value. */
BNDL_API const char *bndl_phase_name(bndl_phase phase);

/* Callbacks run on the thread that made the call, and must not call the library with the same
 * context, throw, or jump out. */

/** The value of an environment variable, or NULL. It need only last until the next lookup. */
typedef const char *(*bndl_environment_callback)(void *data, const char *name);
/** Within a phase, neither done nor total ever falls; total grows as more work is found. A phase
 *  may come back later in a call, and may end before done reaches total. */
typedef void (*bndl_progress_callback)(void *data, bndl_phase phase, size_t done, size_t total);
/** The same with a static label that tells people what is being done, such as "reading artifacts".
 *  Since 1.1. */
typedef void (*bndl_labelled_progress_callback)(void *data, bndl_phase phase, const char *label,
						size_t done, size_t total);
/** Non-zero stops the call with BNDL_CANCELLED, and undoes what it had begun. */
typedef int (*bndl_cancel_callback)(void *data);

enum {
	/** The project is the nearest folder at or above `folder` that has .aiwg or .aiwg-location,
	 *  not looking past a repository's root or up into the home folder; else `folder`. */
	BNDL_CONTEXT_SEARCH_UPWARD = 1 << 0,
	/** With no upstream named, use the installation that an `aiwg` on PATH belongs to. */
	BNDL_CONTEXT_UPSTREAM_FROM_PATH = 1 << 1,
	/** Without an `environment` callback, read the process's environment, as bundlectl does.
	 *  No thread may change it during a call. Since 1.1. */
	BNDL_CONTEXT_PROCESS_ENVIRONMENT = 1 << 8,
	/** Hints may name bundlectl's flags. Since 1.1. */
	BNDL_CONTEXT_COMMAND_LINE_HINTS = 1 << 9,
	/** Every call works on the user scope in place of a project: bundles and state are in
	 *  $XDG_CONFIG_HOME/bundlelife, and outputs where each tool reads them for all projects.
	 *  Their paths start with "~/", or are absolute. The environment must have HOME, and
	 *  `folder` is only what relative arguments start from. Since 1.1. */
	BNDL_CONTEXT_USER = 1 << 4
};

typedef struct bndl_context_options {
	size_t size;
	/** The project. Default: the working folder at the time of bndl_context_new(). */
	const char *folder;
	/** An AIWG installation. Default: AIWG_ROOT, else bundlelife.upstream, else none. */
	const char *upstream;
	/** Folders outside the project that its settings, receipts, catalogs and links may lead
	 *  into, beside those that the user has granted: see bundlelife/allow.h. */
	const char *const *allowed_roots;
	size_t allowed_root_count;
	/** Default: an empty environment, unless BNDL_CONTEXT_PROCESS_ENVIRONMENT is set. */
	bndl_environment_callback environment;
	void *environment_data;
	/** The most threads that a call may use, its own included. Default: one per processor. */
	size_t threads;
	uint64_t flags; /**< BNDL_CONTEXT_* */
} bndl_context_options;

/** Makes a context without looking at the project; a missing folder is reported by the first call
 *  that needs it. Fails with BNDL_MISUSE, BNDL_NO_MEMORY, or BNDL_IO if the working folder is
 *  needed and gone; *out is then NULL. */
BNDL_API bndl_status bndl_context_new(bndl_context **out, const bndl_context_options *options);
/** Free the plans made from it first; other results may outlive it. */
BNDL_API void bndl_context_free(bndl_context *context);

/** Sets or, with NULL, clears a callback for later calls, bndl_plan_apply() among them. The host
 *  keeps data alive meanwhile. */
BNDL_API void bndl_context_set_progress(bndl_context *context, bndl_progress_callback callback,
					void *data);
BNDL_API void bndl_context_set_cancel(bndl_context *context, bndl_cancel_callback callback,
				      void *data);
/** Since 1.1. */
BNDL_API void bndl_context_set_labelled_progress(bndl_context *context,
						 bndl_labelled_progress_callback callback,
						 void *data);

/** Sets how long later calls wait for the project's lock before they fail with BNDL_BUSY. The
 *  default is 5000; 0 does not wait. The cancel callback is asked meanwhile. Since 1.1. */
BNDL_API void bndl_context_set_lock_wait(bndl_context *context, uint32_t milliseconds);

/** Puts length bytes of unsaved text in place of the file at path, for every later call that reads
 *  the project. The file and its folders need not exist. text is copied, needs no NUL, and replaces
 *  what was set for the same path; NULL takes it away, and a NULL path and text take all away.
 *  Results that exist keep what they saw. A plan that is made while any text is set can be looked
 *  at, but bndl_plan_apply() refuses it. Nothing is looked at until a call is made, which fails if
 *  no file could be saved at path. Fails with BNDL_MISUSE, BNDL_NO_MEMORY, or BNDL_LIMIT past
 *  64 MiB, and then changes nothing. Since 1.1. */
BNDL_API bndl_status bndl_context_set_overlay(bndl_context *context, const char *path,
					      const char *text, size_t length);

#ifdef __cplusplus
}
#endif

#endif
