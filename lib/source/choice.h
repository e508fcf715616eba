/* The bundles that bundlelife.sources adds to a project, as the user chose them: with only some of
 * their artifacts, and with a prefix before their names.
 *
 * Neither choice may weaken a safety-critical artifact. A choice that would is not applied to it,
 * and the bundle gets an error among its findings but stays valid, so that the artifact is still
 * deployed in a clone that brings such a setting.
 */
#ifndef BNDL_SOURCE_CHOICE_H
#define BNDL_SOURCE_CHOICE_H

#include "source/git/source.h"

/* One bundle for each of the project's added sources, loaded whole and with its choices applied.
 * If its folder is missing or not allowed, or its commit is neither in the cache nor to be fetched,
 * it is invalid and absent. If its id is that of one of the local bundles, it is invalid
 * too.
 */
bndl__list bndl__load_added(bndl__git_sources *sources, const bndl__list *local);
/* Whether loading them needs the receipts, because one of them may come from git. */
bool bndl__needs_pins(const bndl__choices *choices);
/* Applies `only` and `prefix` to a bundle that is loaded whole. */
void bndl__apply_choices(bndl_report *report, bndl_bundle *bundle,
			 const bndl__added_source *source);
/* Whether a bundle, before its choices are applied, has what an item of `only` names. */
bool bndl__offers(const bndl_bundle *bundle, const char *item);

#endif
