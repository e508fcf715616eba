/* Bundles, their artifacts, and listing them. bundlelife.h states the rules for every call. */
#ifndef BUNDLELIFE_BUNDLE_H
#define BUNDLELIFE_BUNDLE_H

#include <bundlelife/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bndl_bundle bndl_bundle;
typedef struct bndl_artifact bndl_artifact;
typedef struct bndl_listing bndl_listing;

enum {
	/** After the local bundles, list those of the corpora, the git cache and the upstream. */
	BNDL_LIST_UPSTREAM = 1 << 0,
	/** Leave out the bundles of bndl_plan_add(). */
	BNDL_LIST_PROJECT_LOCAL = 1 << 1
};

typedef struct bndl_list_options {
	size_t size;
	uint64_t flags; /**< BNDL_LIST_* */
} bndl_list_options;

/** Lists the project's own and personal bundles in the order found, then the added ones. An invalid
 *  one is listed too; its errors are in the report and give the status, such as BNDL_INVALID.
 *  Warnings about a bundle are left to bndl_validate(). BNDL_NOT_FOUND if the project, or an
 *  upstream that is named and asked for, is missing. */
BNDL_API bndl_status bndl_list(bndl_listing **out, bndl_context *context,
			       const bndl_list_options *options);
BNDL_API const bndl_report *bndl_listing_report(const bndl_listing *listing);
/** The bundles, each borrowed from the listing. */
BNDL_API size_t bndl_listing_count(const bndl_listing *listing);
BNDL_API const bndl_bundle *bndl_listing_bundle(const bndl_listing *listing, size_t index);
/** Non-zero if the settings have disabled that artifact of a listed bundle. */
BNDL_API int bndl_listing_is_disabled(const bndl_listing *listing, const bndl_artifact *artifact);
BNDL_API void bndl_listing_free(bndl_listing *listing);

/** The manifest's id; the folder's name for an upstream bundle, or if the manifest gives none. */
BNDL_API const char *bndl_bundle_id(const bndl_bundle *bundle);
/** What it is, and where it was found. */
BNDL_API bndl_type bndl_bundle_type(const bndl_bundle *bundle);
BNDL_API bndl_origin bndl_bundle_origin(const bndl_bundle *bundle);
/** Its folder, relative to the project if it lies inside. */
BNDL_API const char *bndl_bundle_path(const bndl_bundle *bundle);
/** Each is NULL if the manifest does not give it. */
BNDL_API const char *bndl_bundle_name(const bndl_bundle *bundle);
BNDL_API const char *bndl_bundle_version(const bndl_bundle *bundle);
BNDL_API const char *bndl_bundle_description(const bndl_bundle *bundle);
/** 0 if it has an error. It is then never deployed, and its artifacts may be incomplete.
 *  Also 0 for a git source whose commit is not in the cache, as nothing of it is known yet; a
 *  listing then has the warning "not-fetched" for that bundle. */
BNDL_API int bndl_bundle_is_valid(const bndl_bundle *bundle);
/** Its artifacts by kind, then by name; hooks are in their policy's order. */
BNDL_API size_t bndl_bundle_artifact_count(const bndl_bundle *bundle);
BNDL_API const bndl_artifact *bndl_bundle_artifact(const bndl_bundle *bundle, size_t index);

/** The bundle that holds it, and what it is. */
BNDL_API const bndl_bundle *bndl_artifact_bundle(const bndl_artifact *artifact);
BNDL_API bndl_kind bndl_artifact_kind(const bndl_artifact *artifact);
/** What it is deployed as: a skill's folder, a Markdown file's path below its kind's folder without
 *  ".md", a hook's id or a server's name. */
BNDL_API const char *bndl_artifact_name(const bndl_artifact *artifact);
/** What the shadow check and `overrides` know it by. */
BNDL_API const char *bndl_artifact_id(const bndl_artifact *artifact);
/** The frontmatter's, else the first paragraph, else the name. */
BNDL_API const char *bndl_artifact_description(const bndl_artifact *artifact);
/** Its file in the bundle, or in a plugin's payload, such as "skills/knots/SKILL.md". */
BNDL_API const char *bndl_artifact_path(const bndl_artifact *artifact);
/** Non-zero if its frontmatter or its bundle's manifest says so. */
BNDL_API int bndl_artifact_is_safety_critical(const bndl_artifact *artifact);

#ifdef __cplusplus
}
#endif

#endif
