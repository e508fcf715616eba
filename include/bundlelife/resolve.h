/* The resolution of a project: each artifact with its effect and its content, and the paths that
 * these depend on. It writes nothing. bundlelife.h states the rules for every call. Since 1.1.
 */
#ifndef BUNDLELIFE_RESOLVE_H
#define BUNDLELIFE_RESOLVE_H

#include <bundlelife/artifact.h>
#include <bundlelife/plan.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bndl_resolution bndl_resolution;

typedef struct bndl_resolve_options {
	size_t size;
	/** The id or an alias of one provider or provider bundle. Default: none, so that nothing is
	 *  withheld for what a provider lacks; the configured ones still decide which names
	 *  clash. */
	const char *provider;
	/** Further bundles to take as being in use, named as for bndl_plan_use(). */
	const char *const *bundles;
	size_t bundle_count;
	uint64_t flags; /**< none yet */
} bndl_resolve_options;

/** Works out what a deploy of everything would put into effect, without comparing it with the
 *  deployed files. It takes no lock. What is wrong with a bundle is a warning here. Fails, and
 *  gives no artifacts, if settings or state cannot be read, with BNDL_NOT_FOUND for an unknown
 *  name, and with BNDL_STALE if a file changed while it was read. */
BNDL_API bndl_status bndl_resolve(bndl_resolution **out, bndl_context *context,
				  const bndl_resolve_options *options);
BNDL_API const bndl_report *bndl_resolution_report(const bndl_resolution *resolution);
BNDL_API void bndl_resolution_free(bndl_resolution *resolution);

/** The artifacts of the local and added bundles, then of the others in use, whatever their effect.
 *  bundlelife/artifact.h has their accessors. */
BNDL_API size_t bndl_resolution_count(const bndl_resolution *resolution);
BNDL_API const bndl_artifact *bndl_resolution_artifact(const bndl_resolution *resolution,
						       size_t index);
/** What the provider cannot express, which is also why an artifact is withheld. */
BNDL_API size_t bndl_resolution_loss_count(const bndl_resolution *resolution);
BNDL_API const bndl_loss *bndl_resolution_loss(const bndl_resolution *resolution, size_t index);

/** 64 hex digits, which change with the artifacts, their effects, their content or the names of
 *  their files, and with nothing else in the project. NULL after a failure. */
BNDL_API const char *bndl_resolution_digest(const bndl_resolution *resolution);
/** The absolute paths to watch, in byte order, also after a failure: files, folders whose names
 *  were read, and paths where nothing was. */
BNDL_API size_t bndl_resolution_path_count(const bndl_resolution *resolution);
BNDL_API const char *bndl_resolution_path(const bndl_resolution *resolution, size_t index);
/** Looks at those paths again, and returns non-zero if any may have changed since it was read. */
BNDL_API int bndl_resolution_is_stale(const bndl_resolution *resolution);

/** The absolute folders of the project, its artifact root and the AIWG installation. Each is NULL
 *  if there is none, or if the call failed before it was found. */
BNDL_API const char *bndl_resolution_project_folder(const bndl_resolution *resolution);
BNDL_API const char *bndl_resolution_artifact_root(const bndl_resolution *resolution);
BNDL_API const char *bndl_resolution_upstream(const bndl_resolution *resolution);

#ifdef __cplusplus
}
#endif

#endif
