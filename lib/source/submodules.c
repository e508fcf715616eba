/* Git's index has the last word on what is a submodule, but it may be large. So it is asked only
 * about suspects: the empty folders that the walk met, and the paths in .gitmodules. */
#include "source/loader.h"

#include "base/path.h"
#include "base/str.h"
#include "os/input.h"

/* Whether artifacts or hook files are read at, below or above that path in the content folder. */
static bool holds_content(const bndl_bundle *bundle, const char *path)
{
	for (bndl_kind kind = BNDL_KIND_AGENT; kind <= BNDL_KIND_HOOK; kind++)
		if (bndl__path_below(bndl__kind_plural(kind), path))
			return true;
	BNDL__EACH (const bndl__pair, entry, &bundle->entry_folders)
		if (bndl__path_below(entry->value, path) || bndl__path_below(path, entry->value))
			return true;
	return !*path;
}

static bool is_empty_folder(bndl_report *report, const bndl__loader *loader, const char *location)
{
	bndl__list dirents = { 0 };
	int error = bndl__input_list(report, &report->arena, location, &dirents);

	if (error && !bndl__is_absent(error))
		bndl__fail_os(report, error,
			      bndl__walk_display_path(&report->arena, &loader->walk, location),
			      "cannot read");
	return error ? error == BNDL__OS_ABSENT : bndl__is_bare_folder(&dirents);
}

void bndl__find_unreachable(bndl_report *report, bndl__loader *loader)
{
	bndl__arena *arena = &report->arena;
	bndl_bundle *bundle = loader->bundle;
	bndl__git *git = loader->filter.git;
	bndl__list declared = bndl__git_declared_submodules(git, bundle->content);
	bndl__list suspects = loader->filter.empty_folders;

	BNDL__EACH (const char, location, &declared) {
		const char *path = bndl__path_below(bundle->content, location);

		if (path && holds_content(bundle, path))
			bndl__list_add(arena, &suspects, location);
	}
	bndl__list_sort_strings(&suspects);
	BNDL__EACH (const char, location, &suspects) {
		const char *path = bndl__path_below(bundle->content, location);

		if (!path || bndl__equal(location, bndl__list_at(&suspects, location_index + 1)) ||
		    !is_empty_folder(report, loader, location) ||
		    !bndl__git_is_submodule(git, location))
			continue;
		bndl__list_add(arena, &bundle->unreachable, path);
		bndl__warn(
			report, "submodule-missing",
			bndl__walk_display_path(arena, &loader->walk, location),
			"this git submodule is not initialised, so what it holds is out of reach")
			->hint = "run `git submodule update --init`";
	}
}
