/* Running git on a scratch repository, so that neither the remote's content nor the user's settings
 * can make it run a hook or a filter, or write anywhere else. The user's settings do apply to how
 * the remote is reached: credentials, proxies, SSH and insteadOf.
 */
#ifndef BNDL_SOURCE_GIT_COMMAND_H
#define BNDL_SOURCE_GIT_COMMAND_H

#include "base/buffer.h"
#include "model/context.h"
#include "source/git/address.h"

/* A remote repository, and the scratch repository that is fetched into. */
typedef struct bndl__remote {
	bndl_report *report;
	const bndl_context *context;
	const bndl__git_address *address;
	const char *url;     /* what git is given; it may hold a credential */
	const char *git_dir; /* absolute */
	bool may_prompt;
	const char *complaint; /* what git's last run wrote to stderr, without its progress */
} bndl__remote;

typedef struct bndl__git_call {
	const char *const *arguments; /* they end with NULL */
	bndl__buffer *output;         /* collects stdout, up to a limit; or NULL */
	/* Or else this gets stdout as it comes, and returns false after an error. It may be NULL.
	 */
	bool (*consume)(void *data, const char *bytes, size_t length);
	/* Makes its stdin while it starts up, and returns false after an error. It may be NULL. */
	bool (*produce)(void *data, const char **text);
	void *data;
} bndl__git_call;

typedef enum bndl__git_outcome {
	BNDL__GIT_SUCCEEDED,
	BNDL__GIT_COMPLAINED, /* it failed, and the caller is to report that */
	BNDL__GIT_ABORTED     /* it could not run or was stopped, and that has been reported */
} bndl__git_outcome;

#define BNDL__ARGUMENTS(...) ((const char *const[]){ __VA_ARGS__, NULL })

bndl__git_outcome bndl__run_git(bndl__remote *remote, bndl__git_call call);
/* Whether git succeeded. If it complained, that is reported in its own words. */
bool bndl__git_succeeded(bndl__remote *remote, bndl__git_outcome outcome);
/* Reports that the repository is past a limit, which `what` names. */
void bndl__refuse_large_repository(const bndl__remote *remote, const char *what);

#endif
