#include "project/git/repository.h"

#include "base/limits.h"
#include "base/name.h"
#include "base/path.h"
#include "base/str.h"
#include "model/bundle.h"
#include "os/file.h"
#include "os/input.h"
#include "project/git/config.h"

#include <string.h>

#define LINK_LABEL "gitdir:"

static void check(const bndl__repository *repository, int error, const char *path)
{
	bool is_unusable = error == BNDL__OS_DENIED || error == BNDL__OS_LINK_LOOP ||
			   error == BNDL__OS_TOO_LARGE || error == BNDL__OS_IS_FOLDER ||
			   error == BNDL__OS_SPECIAL_FILE;

	if (error && !bndl__is_absent(error) && !is_unusable)
		bndl__fail_os(repository->report, error,
			      bndl__display_path(repository->project, path), "cannot read");
}

bndl__file_stat bndl__git_stat(const bndl__repository *repository, const char *path)
{
	bndl__file_stat stat;

	check(repository, bndl__input_stat(repository->report, path, &stat), path);
	return stat;
}

bool bndl__git_exists(const bndl__repository *repository, const char *path)
{
	bndl__file_stat stat = bndl__git_stat(repository, path);

	return bndl__exists(&stat);
}

int bndl__git_read(const bndl__repository *repository, const char *path, size_t limit,
		   bndl__buffer *bytes)
{
	int error = bndl__input_read(repository->report, path, limit, bytes, NULL);

	check(repository, error, path);
	return error;
}

const char *bndl__git_text(const bndl__repository *repository, const char *folder, const char *name,
			   size_t limit)
{
	bndl__arena *arena = &repository->report->arena;
	const char *path = bndl__path_join(arena, folder, name);
	bndl__buffer text = bndl__buffer_new(arena);

	bndl__git_read(repository, path, limit, &text);
	return bndl__buffer_keep(&text);
}

static const char *record(const bndl__repository *repository, const char *folder, const char *name)
{
	const char *text = bndl__git_text(repository, folder, name, BNDL__MAX_JSON_SIZE);

	return bndl__trim(&repository->report->arena, bndl__past_bom(text));
}

/* In a submodule or a linked work tree, .git is a file that says where the git folder is. */
void bndl__repository_open(bndl__repository *repository, const char *top)
{
	bndl__arena *arena = &repository->report->arena;
	const char *link = record(repository, top, ".git");

	repository->top = top;
	repository->git_dir = repository->store = bndl__path_join(arena, top, ".git");
	if (!bndl__starts_with(link, LINK_LABEL))
		return;

	const char *own =
		bndl__path_resolve(arena, top, bndl__trim(arena, link + strlen(LINK_LABEL)));

	repository->git_dir = own;
	repository->store = bndl__path_resolve(arena, own, record(repository, own, "commondir"));
}

bool bndl__repository_find(bndl__repository *repository, const char *folder)
{
	bndl__arena *arena = &repository->report->arena;

	while (!bndl__git_exists(repository, bndl__path_join(arena, folder, ".git"))) {
		if (strlen(folder) <= 1)
			return false;
		folder = bndl__path_parent(arena, folder);
	}
	bndl__repository_open(repository, folder);
	return !bndl__halted(repository->report);
}

const char *bndl__repository_origin(const bndl__repository *repository)
{
	bndl__arena *arena = &repository->report->arena;
	bndl__list settings =
		bndl__git_config_parse(arena, record(repository, repository->store, "config"));
	const bndl__pair *url = bndl__pair_find(&settings, "remote.origin.url");

	return url && *url->value ? url->value : NULL;
}

bool bndl__lies_in_git(bndl__arena *arena, const char *path)
{
	return strstr(bndl__name_key(arena, bndl__concat(arena, "/", path, "/")), "/.git/") != NULL;
}
