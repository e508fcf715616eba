/* The session: the folder that a call works on, its lock and its state, and what the planner has
 * learned of the disk. It lasts through all rounds, and until the plan is applied or freed.
 */
#ifndef BNDL_PLAN_SESSION_H
#define BNDL_PLAN_SESSION_H

#include "project/project.h"
#include "provider/places.h"
#include "resolve/request.h"
#include "state/state.h"

typedef enum bndl__locking {
	BNDL__LOCK_TO_READ,  /* shared, and given up once the plan is made */
	BNDL__LOCK_TO_WRITE, /* exclusive, and held until the plan is applied */
	BNDL__NO_LOCK        /* for a look-up, which must not wait for a plan that the host holds */
} bndl__locking;

typedef struct bndl__session {
	/* Set before it is opened. */
	bndl_report *report;
	bndl__locking locking;
	bool forces;      /* the user's bytes may be replaced, after a backup */
	bool keeps_edits; /* an edited output stays and blocks nothing, unless it has a decision */
	/* An inspection is blocked by nothing, and raises no findings about its steps. */
	bool is_inspection;
	bool rehashes;   /* it hashes every output on disk, whatever the cache says */
	bool is_partial; /* it looks at only some of the project */

	bndl__project project;
	bndl__workspace workspace; /* the project's folder, or one of generated files */
	bndl__state state;
	const char *display_path; /* the workspace as users see it, if it is not the project */
	bndl__chore cleanup;      /* of the last fetch's scratch files */

	/* The planner's own. */
	struct bndl__lookahead *lookahead; /* while it runs */
	bool has_looked_ahead;
	BNDL__LIST_OF(struct bndl__target_file) targets;
	const char *backups;           /* the folder for this plan's, once one is needed */
	struct bndl__git *git;         /* once it is needed */
	bndl__map ignore_rules;        /* of the .gitignore files that were read, by folder */
	struct bndl__exclude *exclude; /* the repository's info/exclude, once it is read */
	bool has_aliases;              /* some output's path is spelled otherwise on disk */
} bndl__session;

/* Where a workspace keeps its state, and which paths that state is believed about. */
typedef struct bndl__state_layout {
	const char *local; /* the folder of the journal, staging and backups */
	bool (*trusts)(const char *path, bndl__entry_form form);
	const char *sole_receipt; /* for a folder of generated files; NULL for a project */
} bndl__state_layout;

/* Opens the absolute folder, takes the lock, and recovers or reports a pending change. False after
 * an error. Close the session whatever the outcome; one that was never opened may be closed. */
bool bndl__session_open(bndl__session *session, const bndl_context *context, const char *folder,
			const bndl__state_layout *layout);
void bndl__session_close(bndl__session *session);
/* bndl__path_in_scope() and bndl__path_as_in_project() for the session's scope. */
const char *bndl__session_path(const bndl__session *session, const bndl__provider *provider,
			       const char *path);
const char *bndl__project_path(const bndl__session *session, const bndl__provider *provider,
			       const char *path);
/* Names the files of the diagnostics from mark on as users see them. */
void bndl__name_for_user(const bndl__session *session, size_t mark);

/* Begins to examine the outputs on record on other threads, unless that was done before.
 * bndl__finish_lookahead() waits for them, and must be called before the session is closed. */
void bndl__start_lookahead(bndl__session *session, const bndl__request *request);
void bndl__finish_lookahead(bndl__session *session);

/* Sets the digest of each bndl__file. A file that may not be read gets none. */
void bndl__digest_files(bndl__session *session, const bndl__list *files);
/* Refuses the bundle if that file of it has no digest. */
void bndl__require_digest(bndl__session *session, bndl__refusals *refusals,
			  bndl__bundle_request *bundle, const bndl__file *file);

/* Opens the file at a node, if there is one, as a document, and sets version. NULL after an error.
 */
bndl__document *bndl__open_document(bndl__session *session, const bndl__path_node *node,
				    bndl__entry_form form, bndl__version *version);

#endif
