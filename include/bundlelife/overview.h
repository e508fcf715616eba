/* An overview of a project: the state of its bundles and outputs, and what each provider loads. It
 * writes nothing. bundlelife.h states the rules for every call. Since 1.1.
 */
#ifndef BUNDLELIFE_OVERVIEW_H
#define BUNDLELIFE_OVERVIEW_H

#include <bundlelife/plan.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bndl_overview bndl_overview;
typedef struct bndl_output bndl_output;

/** The state of an output or a bundle. A bundle that has none of its own has the highest of its
 *  outputs' states. */
typedef enum bndl_state {
	BNDL_STATE_CURRENT = 0,
	BNDL_STATE_OUTDATED = 1, /**< a deploy would change or delete it */
	BNDL_STATE_MISSING = 2,  /**< it is wanted or on record, and is not there */
	BNDL_STATE_EDITED = 3,
	BNDL_STATE_CONFLICT = 4,    /**< it keeps its bundle from being deployed */
	BNDL_STATE_UNOWNED = 5,     /**< a provider's file or entry that no bundle owns */
	BNDL_STATE_UNDEPLOYED = 6,  /**< a bundle that is not on record */
	BNDL_STATE_UNAVAILABLE = 7, /**< a bundle whose source is out of reach */
	BNDL_STATE_REFUSED = 8,     /**< a bundle that a verdict or another bundle blocks */
	BNDL_STATE_INVALID = 9      /**< a bundle with an error */
} bndl_state;

/** The name that JSON uses. Static; NULL for an unknown value. */
BNDL_API const char *bndl_state_name(bndl_state state);

typedef struct bndl_inspect_options {
	size_t size;
	/** Files or folders, relative to the context's folder. If there are any, only the outputs
	 *  that lie there, or whose source does, are listed. */
	const char *const *paths;
	size_t path_count;
	uint64_t flags; /**< none yet */
} bndl_inspect_options;

/** Compares the project with what a deploy of everything would make of it. What is wrong with a
 *  bundle is a warning here. Fails if settings or state cannot be read, and with BNDL_NOT_FOUND for
 *  a path that neither exists nor is wanted. */
BNDL_API bndl_status bndl_inspect(bndl_overview **out, bndl_context *context,
				  const bndl_inspect_options *options);
BNDL_API const bndl_report *bndl_overview_report(const bndl_overview *overview);
BNDL_API void bndl_overview_free(bndl_overview *overview);

/** The local bundles and all others on record, by id. */
BNDL_API size_t bndl_overview_bundle_count(const bndl_overview *overview);
BNDL_API const char *bndl_overview_bundle_id(const bndl_overview *overview, size_t index);
BNDL_API bndl_origin bndl_overview_bundle_origin(const bndl_overview *overview, size_t index);
BNDL_API bndl_state bndl_overview_bundle_state(const bndl_overview *overview, size_t index);
/** For a bundle from git, the repository that holds its files, the ref that is followed and the
 *  pinned commit. Each is NULL for any other bundle, and the ref also for the default branch. */
BNDL_API const char *bndl_overview_bundle_url(const bndl_overview *overview, size_t index);
BNDL_API const char *bndl_overview_bundle_ref(const bndl_overview *overview, size_t index);
BNDL_API const char *bndl_overview_bundle_commit(const bndl_overview *overview, size_t index);

/** The outputs, and the files and entries that nobody owns, by path. */
BNDL_API size_t bndl_overview_output_count(const bndl_overview *overview);
BNDL_API const bndl_output *bndl_overview_output(const bndl_overview *overview, size_t index);

/** The ids of the providers that a bundle is deployed to, or is about to be. */
BNDL_API size_t bndl_overview_provider_count(const bndl_overview *overview);
BNDL_API const char *bndl_overview_provider(const bndl_overview *overview, size_t index);
/** How many bytes of text that provider loads at every start once all is deployed: instruction
 *  files, the rules that always apply, and the names and descriptions of skills and agents. Sets
 *  *repeated, unless that is NULL, to how many of them repeat what it has from another file. */
BNDL_API uint64_t bndl_overview_startup_bytes(const bndl_overview *overview, size_t index,
					      uint64_t *repeated);

/** What the providers cannot express. */
BNDL_API size_t bndl_overview_loss_count(const bndl_overview *overview);
BNDL_API const bndl_loss *bndl_overview_loss(const bndl_overview *overview, size_t index);

/** Its path in the project; and for an entry in a shared file its name, else NULL. */
BNDL_API const char *bndl_output_path(const bndl_output *output);
BNDL_API const char *bndl_output_entry(const bndl_output *output);
BNDL_API bndl_state bndl_output_state(const bndl_output *output);
/** The id of its bundle; NULL if nobody owns it. */
BNDL_API const char *bndl_output_bundle(const bndl_output *output);
/** "<kind>/<name>"; or "rules" or "hooks" for what serves several artifacts; or NULL. */
BNDL_API const char *bndl_output_artifact(const bndl_output *output);
/** The files that it is made from, relative to the project if they lie inside. A block of rules has
 *  several, and generated text none. */
BNDL_API size_t bndl_output_source_count(const bndl_output *output);
BNDL_API const char *bndl_output_source(const bndl_output *output, size_t index);

#ifdef __cplusplus
}
#endif

#endif
