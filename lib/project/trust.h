/* Where a project's own files may lead.
 *
 * Settings, receipts and links arrive with a clone, so a path that comes from them is judged by
 * where it really leads. It is used only if that is inside the project, or inside a folder that
 * this user has allowed: by a grant, through the host, or by naming it for this call. The user
 * scope is allowed the home folder.
 */
#ifndef BNDL_PROJECT_TRUST_H
#define BNDL_PROJECT_TRUST_H

#include "project/grants.h"

typedef struct bndl__trust {
	/* The host's context, with the granted folders among its allowed roots, and its user scope.
	 */
	const bndl_context *context;
	bndl__grants grants;
	bndl__list folders; /* all that are allowed, the project first; free of links */
	/* Set by a call that must work whatever the project names. A path that is not allowed is
	 * still not used, but gets a warning in place of an error. */
	bool is_lenient;
} bndl__trust;

/* Learns what the project in that folder, which is free of links, is allowed. False after an
 * error. The trust lives in the report's arena. */
bool bndl__trust_open(bndl__trust *trust, bndl_report *report, const bndl_context *context,
		      const char *project);
/* Allows an absolute path that the user has named, for this call only. */
void bndl__trust_add(bndl__trust *trust, bndl_report *report, const char *path);

/* Whether the absolute path may be read, as it may if nothing is there. If not, a diagnostic gives
 * the command that allows it. `what` begins its message, as in "the corpus". */
bool bndl__may_read(bndl_report *report, const bndl__trust *trust, const char *path,
		    const char *what);
/* The same for a path to be written, which must be allowed even if nothing is there yet. */
bool bndl__may_write(bndl_report *report, const bndl__trust *trust, const char *path,
		     const char *what);
/* The same for a path that is known to lead to real. */
bool bndl__may_use(bndl_report *report, const bndl__trust *trust, const char *path,
		   const char *real, const char *what);
/* Whether an error since there were `mark` diagnostics is for want of a grant. */
bool bndl__lacks_grant(const bndl_report *report, size_t mark);

/* Where an absolute path leads through every link, whether or not anything is there. NULL after an
 * error. */
const char *bndl__destination_of(bndl_report *report, const bndl__trust *trust, const char *path);

#endif
