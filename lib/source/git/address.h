/* The ways to name a folder in a git repository. Nothing here looks at the disk or the network. */
#ifndef BNDL_SOURCE_GIT_ADDRESS_H
#define BNDL_SOURCE_GIT_ADDRESS_H

#include "base/report.h"
#include "model/pin.h"

typedef struct bndl__git_address {
	bndl__git_location location;
	/* The URL with the credential that was taken out of the location's; or NULL. It is given to
	 * git, and to nothing else. */
	const char *secret_url;
	/* What follows /tree/ in a browser's URL. Only the repository's refs tell where the ref
	 * ends and the path begins. Else NULL. */
	const char *ref_and_path;
	bool is_typed; /* the user gave it for this call, so it did not come with a clone */
} bndl__git_address;

/* Whether the text has a scheme or the form host:path, and so is no local path. */
bool bndl__is_git_url(const char *text);
/* Whether it has the form [host.name/]owner/repo[/path][#ref]. */
bool bndl__is_git_shorthand(bndl__arena *arena, const char *text);

/* Takes apart a shorthand, or a URL or local path that may end in #ref. The result is not checked
 * yet. With is_path, the text is not taken for a shorthand. */
bndl__git_address bndl__parse_git_address(bndl__arena *arena, const char *text, bool is_path);
/* Moves a credential out of the location, and makes its path plain. False, after an error, if any
 * part is not fit to be given to git. */
bool bndl__check_git_address(bndl_report *report, bndl__git_address *address);

/* The path, as it is written, of a repository on this machine; NULL for any other. */
const char *bndl__local_repository(bndl__arena *arena, const char *url);
/* The transport's name, as GIT_ALLOW_PROTOCOL has it. */
const char *bndl__git_protocol(bndl__arena *arena, const char *url);
/* The text without the user names and passwords of the URLs in it. */
const char *bndl__without_credentials(bndl__arena *arena, const char *text);
/* A name for the location's folder. Layouts that declare no name take their id from it. */
const char *bndl__git_folder_name(bndl__arena *arena, const bndl__git_location *location);

#endif
