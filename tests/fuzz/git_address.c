/* An address that passes its check cannot be taken for an option by git, keeps no password, stays
 * inside its repository, and passes again unchanged, as it must when it is read from the settings.
 */
#include "base/path.h"
#include "base/str.h"
#include "source/git/address.h"
#include "state/pins.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check(bndl_report *report, const char *text)
{
	bndl__arena *arena = &report->arena;
	bndl__git_address address = bndl__parse_git_address(arena, text, false);
	const bndl__git_location *location = &address.location;

	if (!bndl__check_git_address(report, &address))
		return;

	bndl__git_address again = { *location };
	const char *name = bndl__git_folder_name(arena, location);

	if (*location->url == '-' || (location->ref && *location->ref == '-') ||
	    (location->path && !bndl__path_is_plain(location->path)) ||
	    !bndl__path_is_plain(name) || strchr(name, '/'))
		abort();
	if (!bndl__check_git_address(report, &again) || again.secret_url ||
	    !bndl__same_location(location, &again.location))
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	bndl_report *report = bndl__result_new(NULL);

	if (!report)
		return 0;

	const char *text = bndl__copy_bytes(&report->arena, (const char *)data, size);

	check(report, text);
	check(report, bndl__concat(&report->arena, "https://", text, ""));
	bndl_report_free(report);
	return 0;
}
