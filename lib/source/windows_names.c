#include "source/windows_names.h"

#include "base/path.h"
#include "base/str.h"
#include "source/findings.h"

#include <string.h>

/* Whether the name is a device's. An extension, and spaces before it, make no difference. */
static bool is_device(bndl__arena *arena, const char *name)
{
	static const char *const devices[] = {
		"aux", "con", "conin$", "conout$", "nul", "prn", NULL
	};
	static const char *const superscripts[] = { "\xc2\xb9", "\xc2\xb2", "\xc2\xb3", NULL };
	size_t length = strcspn(name, ".");

	while (length && name[length - 1] == ' ')
		length--;

	const char *stem = bndl__lower(arena, bndl__copy_bytes(arena, name, length));

	if (!bndl__starts_with(stem, "com") && !bndl__starts_with(stem, "lpt"))
		return bndl__index_of(devices, stem) >= 0;

	const char *number = stem + strlen("com");

	return (bndl__is_digit(*number) && !number[1]) || bndl__index_of(superscripts, number) >= 0;
}

/* What is wrong with the name, or NULL. The walk has refused control characters already. */
static const char *fault_of(bndl__arena *arena, const char *name)
{
	const char *sign = strpbrk(name, "<>:\"\\|?*");

	if (sign)
		return bndl__format(arena, "it has a %c", *sign);
	if (bndl__ends_with(name, ".") || bndl__ends_with(name, " "))
		return "it ends with a dot or a space";
	return is_device(arena, name) ? "it is that of a device" : NULL;
}

static void warn(bndl_report *report, const char *display_path, const char *what, const char *fault)
{
	bndl__warn(report, "windows-name", display_path, "Windows cannot check out %s: %s", what,
		   fault)
		->hint = "rename it";
}

/* Checks each name along the path, up to a folder that was checked before. */
static void check_path(bndl_report *report, const bndl__walk *walk, const char *content,
		       const char *path, bndl__map *seen)
{
	bndl__arena *arena = &report->arena;

	for (; *path && !bndl__map_claim(arena, seen, path, path);
	     path = bndl__path_parent(arena, path)) {
		const char *fault = fault_of(arena, bndl__path_name(path));
		const char *location = fault ? bndl__path_join(arena, content, path) : NULL;

		if (fault && !arena->failed)
			warn(report, bndl__walk_display_path(arena, walk, location), "this name",
			     fault);
	}
}

void bndl__check_windows_names(bndl_report *report, bndl_bundle *bundle)
{
	bndl__arena *arena = &report->arena;
	const bndl__walk walk = { .fence = bundle->folder,
				  .display_path = bundle->identity.display_path };
	const char *fault = fault_of(arena, bundle->identity.id);
	size_t mark = report->diagnostics.count;
	bndl__list files = { 0 };
	bndl__map seen = { 0 };

	if (fault)
		warn(report, walk.display_path, "a file that is named after this id", fault);
	BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts)
		bndl__add_artifact_files(arena, &files, artifact);
	bndl__list_extend(arena, &files, &bundle->tree);
	BNDL__EACH (const bndl__file, file, &files)
		check_path(report, &walk, bundle->content, file->path, &seen);
	bndl__blame_bundle(report, mark, bundle);
}
