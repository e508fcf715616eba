#include "source/misnamed.h"

#include "base/path.h"
#include "base/str.h"
#include "os/input.h"

static void check_name(bndl_report *report, const char *location, const char *display_path,
		       const char *found, const char *name)
{
	bndl__arena *arena = &report->arena;
	bndl__file_stat stat;

	if (!bndl__equal_nocase(found, name) || bndl__equal(found, name))
		return;

	int error = bndl__input_stat(report, bndl__path_join(arena, location, name), &stat);

	if (error && !bndl__is_absent(error))
		bndl__fail_os(report, error, display_path, "cannot read");
	else if (error)
		bndl__warn(report, "skipped", bndl__path_join(arena, display_path, found),
			   "skipped: nothing is read under this name")
			->hint = bndl__format(arena, "did you mean \"%s\"?", name);
}

void bndl__warn_of_letter_case(bndl_report *report, const char *location, const char *display_path,
			       const char *const *names)
{
	bndl__list dirents = { 0 };
	int error = bndl__input_list(report, &report->arena, location, &dirents);

	if (error && !bndl__is_absent(error) && error != BNDL__OS_DENIED &&
	    error != BNDL__OS_NOT_FOLDER && error != BNDL__OS_LINK_LOOP)
		bndl__fail_os(report, error, display_path, "cannot read");
	BNDL__EACH (const bndl__dirent, dirent, &dirents)
		for (const char *const *name = names; *name; name++)
			check_name(report, location, display_path, dirent->name, *name);
}
