#include "source/git.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "os/file.h"

#include <string.h>

#define LINK_LABEL "gitdir:"

static void check(const bndl__repository *repository, int error, const char *path)
{
	bool is_unusable = error == EACCES || error == ELOOP || error == EFBIG || error == EISDIR ||
			   error == ENXIO;

	if (error && !bndl__is_absent(error) && !is_unusable)
		bndl__fail_os(repository->report, error,
			      bndl__path_shown(repository->project, path), "cannot read");
}

uint32_t bndl__git_mode(const bndl__repository *repository, const char *path)
{
	bndl__stamp stamp;

	check(repository, bndl__stat(BNDL__NO_DIR, path, &stamp), path);
	return stamp.mode;
}

const char *bndl__git_text(const bndl__repository *repository, const char *folder, const char *name,
			   size_t limit)
{
	bndl__arena *arena = &repository->report->arena;
	const char *path = bndl__path_join(arena, folder, name);
	bndl__buffer text = bndl__buffer_new(arena);

	check(repository, bndl__read_file(BNDL__NO_DIR, path, limit, &text, NULL), path);
	return bndl__buffer_keep(&text);
}

static const char *record(const bndl__repository *repository, const char *folder, const char *name)
{
	const char *text = bndl__git_text(repository, folder, name, BNDL__MAX_JSON_SIZE);

	return bndl__trim(&repository->report->arena, bndl__past_bom(text));
}

/* In a submodule or a linked work tree, .git is a file that says where the store is. */
static const char *store_of(const bndl__repository *repository, const char *top)
{
	bndl__arena *arena = &repository->report->arena;
	const char *link = record(repository, top, ".git");

	if (!bndl__starts_with(link, LINK_LABEL))
		return bndl__path_join(arena, top, ".git");

	const char *own =
		bndl__path_resolve(arena, top, bndl__trim(arena, link + strlen(LINK_LABEL)));

	return bndl__path_resolve(arena, own, record(repository, own, "commondir"));
}

bool bndl__repository_find(bndl__repository *repository, const char *folder)
{
	bndl__arena *arena = &repository->report->arena;

	while (!bndl__git_mode(repository, bndl__path_join(arena, folder, ".git"))) {
		if (strlen(folder) <= 1)
			return false;
		folder = bndl__path_parent(arena, folder);
	}
	repository->top = folder;
	repository->store = store_of(repository, folder);
	return !bndl__halted(repository->report);
}

const char *bndl__repository_origin(const bndl__repository *repository)
{
	bndl__arena *arena = &repository->report->arena;
	const char *config = record(repository, repository->store, "config");
	bndl__list lines = bndl__split(arena, config, "\n");
	bool in_origin = false;

	BNDL__EACH (const char, line, &lines) {
		bndl__list words = bndl__split(arena, line, "[] \t=\"#;");
		const char *first = bndl__list_at(&words, 0);

		if (*line == '[')
			in_origin = bndl__equal_nocase(first, "remote") &&
				    bndl__equal(bndl__list_at(&words, 1), "origin");
		else if (in_origin && bndl__is_alnum(*line) && bndl__equal_nocase(first, "url"))
			return bndl__list_at(&words, 1);
	}
	return NULL;
}

bool bndl__lies_in_git(bndl__arena *arena, const char *path)
{
	return strstr(bndl__lower(arena, bndl__concat(arena, "/", path, "/")), "/.git/") != NULL;
}
