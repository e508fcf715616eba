/* Consent to the code of a bundle that comes from git.
 *
 * Code is what a provider would run by itself: hooks, servers, and artifacts that declare either or
 * have a shell block. Text with hidden characters is treated alike, as a reviewer cannot see what
 * it says. An approval is a digest of those and of the files that they can run, so it ends when any
 * of them changes, and means nothing for other code.
 */
#ifndef BNDL_SOURCE_GIT_CONSENT_H
#define BNDL_SOURCE_GIT_CONSENT_H

#include "model/bundle.h"
#include "source/git/checkout.h"

typedef struct bndl__consent {
	const bndl__digest *recorded; /* the approval on record, or NULL */
	const bndl__digest *merged;   /* that of the other side of a merge, or NULL */
	bndl__list *unapproved;       /* is set to the artifacts that are taken out, if any are */
	bool approves;                /* the user approves whatever code there is now */
} bndl__consent;

/* Returns the approval for the receipt of a loaded bundle, or NULL if it is to have none. Code that
 * was never approved is taken out of the bundle, with a warning. If other code was approved before,
 * an error is reported instead, so that the approved version stays whole. */
const bndl__digest *bndl__require_consent(bndl_report *report, bndl_bundle *bundle,
					  const bndl__checkout *checkout, bndl__consent consent);
/* Says that one of those that were taken out cannot be had yet. */
void bndl__refuse_unapproved(bndl_report *report, const bndl_artifact *artifact);

#endif
