#include "ops/deploy/named_source.h"

#include "base/path.h"
#include "base/str.h"
#include "os/input.h"

#include <string.h>

static bool is_there(bndl_report *report, const char *folder, const char *name)
{
	const char *path = bndl__path_join(&report->arena, folder, name);
	bndl__file_stat stat;
	int error = bndl__input_stat_target(report, path, &stat);

	if (error && !bndl__is_absent(error) && error != BNDL__OS_NAME_TOO_LONG)
		bndl__fail_os(report, error, NULL, "cannot examine the source");
	return !error;
}

/* A slip in a folder's name must not send it to a git host. So owner/repo is taken for a repository
 * only if there is nothing here by the name of its first part. */
static bndl__git_address address_of(bndl_report *report, const bndl_context *context,
				    const char *text, bool has_ref)
{
	bndl__arena *arena = &report->arena;
	const char *path = bndl__expand_path(arena, context, context->folder, text);
	const char *first = bndl__copy_bytes(arena, text, strcspn(text, "/"));
	const bndl__git_address none = { 0 };

	if (is_there(report, path, "")) {
		bool is_bare = is_there(report, path, "HEAD") && is_there(report, path, "objects");

		return has_ref || is_bare ? (bndl__git_address){ { text } } : none;
	}
	if (bndl__is_git_shorthand(arena, text) && !is_there(report, context->folder, first))
		return bndl__parse_git_address(arena, text, false);
	if (bndl__is_git_url(text) || *text == '-' || strchr(text, '#'))
		return bndl__parse_git_address(arena, text, true);
	return none;
}

static bool complete_address(bndl__git_address *address, bndl_report *report,
			     const bndl_add_options *options)
{
	bndl__git_location *location = &address->location;

	if (options->ref && (address->ref_and_path ||
			     (location->ref && !bndl__equal(location->ref, options->ref)))) {
		bndl__error(report, BNDL_MISUSE, "usage", NULL,
			    "the source names a ref already, so no other can be given");
		return false;
	}
	if (options->ref)
		location->ref = bndl__copy(&report->arena, options->ref);
	if (options->path)
		location->path = bndl__path_join(
			&report->arena, location->path ? location->path : "", options->path);
	address->is_typed = true;
	if (!bndl__check_git_address(report, address))
		return false;
	if (address->secret_url)
		bndl__warn(report, "credential-not-kept", NULL,
			   "the credential in the URL is used this once; only %s is recorded",
			   location->url)
			->hint = "for later fetches, give it to git's credential helper";
	return true;
}

bool bndl__read_named_source(bndl__named_source *named, bndl_report *report,
			     const bndl_context *context, const bndl_add_options *options)
{
	bndl__arena *arena = &report->arena;
	const char *text = bndl__trim(arena, bndl__copy(arena, options->source));

	*named = (bndl__named_source){ .address = address_of(report, context, text,
							     options->ref != NULL) };
	if (bndl__halted(report) ||
	    (named->address.location.url && !complete_address(&named->address, report, options)))
		return false;
	named->typed = named->address.location.url ?
			       bndl__local_repository(arena, named->address.location.url) :
			       bndl__path_join(arena, text, options->path ? options->path : "");
	if (named->typed)
		named->path = bndl__expand_path(arena, context, context->folder, named->typed);
	return true;
}

bool bndl__locate_named_source(bndl__named_source *named, bndl__session *session,
			       bndl__added_source *source, const char **folder)
{
	bndl_report *report = session->report;
	bndl__git_location *location = &named->address.location;

	*folder = NULL;
	if (location->url && bndl__is_git_url(location->url)) {
		source->git = *location;
		return true;
	}

	const char *real = bndl__existing_path(report, session->project.folder, named->path);
	const char *setting =
		real ? bndl__folder_setting(session, "sources", named->typed, real) : NULL;

	if (!real && !bndl__halted(report))
		bndl__error(report, BNDL_NOT_FOUND, "not-found", named->typed, "no such folder")
			->hint =
			"name a git URL or OWNER/REPO[#REF], or the folder of a bundle, a package, "
			"a plugin, a marketplace or skills";
	if (location->url) {
		location->url = setting;
		source->git = *location;
	} else {
		source->folder = setting;
		*folder = real;
	}
	return setting != NULL;
}
