/* Finding an artifact, and reading it. bundlelife.h states the rules for every call.
 *
 * Both look in the project's own, personal and added bundles first, then in the corpora, the git
 * cache and the upstream. A bundle need not be deployed. An invalid one is passed over, with a
 * warning.
 */
#ifndef BUNDLELIFE_SEARCH_H
#define BUNDLELIFE_SEARCH_H

#include <bundlelife/bundle.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bndl_page bndl_page;
typedef struct bndl_matches bndl_matches;

typedef struct bndl_show_options {
	size_t size;
	const char *name; /**< required: the artifact's name or id, in any case */
	uint64_t kind;    /**< a bndl_kind */
} bndl_show_options;

/** Reads the artifact that is in effect for that kind and name. If none is, it reads a disabled
 *  one. BNDL_NOT_FOUND if there is neither; BNDL_REFUSED if the only one within reach is refused as
 *  unsafe. */
BNDL_API bndl_status bndl_show(bndl_page **out, bndl_context *context,
			       const bndl_show_options *options);
BNDL_API const bndl_report *bndl_page_report(const bndl_page *page);
/** Each is NULL after a failure. The body is the text below the frontmatter; for a hook or a
 *  server, the whole file that declares it. */
BNDL_API const bndl_artifact *bndl_page_artifact(const bndl_page *page);
BNDL_API const char *bndl_page_body(const bndl_page *page);
/** Non-zero if the settings have disabled the artifact. */
BNDL_API int bndl_page_is_disabled(const bndl_page *page);
BNDL_API void bndl_page_free(bndl_page *page);

typedef struct bndl_search_options {
	size_t size;
	const char *phrase; /**< required */
	size_t limit;       /**< the most matches to give; 0 for all */
} bndl_search_options;

/** Ranks artifacts by the words of a phrase in their names and descriptions, and in their bundles'
 *  names and keywords. Local ones come first. Among them, and again among the others, it gives
 *  those that have the most words. No match is BNDL_OK. A phrase with no word is BNDL_MISUSE, and
 *  one with more than 32 is BNDL_LIMIT. */
BNDL_API bndl_status bndl_search(bndl_matches **out, bndl_context *context,
				 const bndl_search_options *options);
BNDL_API const bndl_report *bndl_matches_report(const bndl_matches *matches);
BNDL_API size_t bndl_matches_count(const bndl_matches *matches);
/** How many there would be without the limit. */
BNDL_API size_t bndl_matches_total(const bndl_matches *matches);
BNDL_API const bndl_artifact *bndl_matches_artifact(const bndl_matches *matches, size_t index);
/** Non-zero if the settings have disabled that artifact. */
BNDL_API int bndl_matches_is_disabled(const bndl_matches *matches, size_t index);
BNDL_API void bndl_matches_free(bndl_matches *matches);

#ifdef __cplusplus
}
#endif

#endif
