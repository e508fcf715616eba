#include "source/git_ignore.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "os/file.h"
#include "source/git.h"
#include "text/pattern.h"

#include <string.h>

typedef struct inquiry {
	bndl__repository repository;
	bndl__arena *arena;
	bndl__list sheets; /* a later one comes before an earlier one */
} inquiry;

/* The rules of one file. */
typedef struct sheet {
	const char *folder;
	bndl__list rules;
} sheet;

/* The rules in the file at parent/name hold below folder. */
static void add_sheet(inquiry *self, const char *folder, const char *parent, const char *name)
{
	const char *text = bndl__git_text(&self->repository, parent, name, BNDL__MAX_IGNORE_SIZE);
	const sheet added = { folder, bndl__ignore_parse(self->arena, text) };

	bndl__list_add(self->arena, &self->sheets, bndl__clone(self->arena, &added, sizeof(added)));
}

/* Git follows no link to a .gitignore. */
static void enter(inquiry *self, const char *folder)
{
	const char *path = bndl__path_join(self->arena, folder, ".gitignore");

	if (S_ISREG(bndl__git_mode(&self->repository, path)))
		add_sheet(self, folder, folder, ".gitignore");
}

static bool is_excluded(const inquiry *self, const char *path, bool is_folder)
{
	bndl__ignoring said = BNDL__UNMENTIONED;

	for (size_t i = self->sheets.count; i > 0 && said == BNDL__UNMENTIONED; i--) {
		const sheet *each = self->sheets.items[i - 1];

		said = bndl__ignoring_of(&each->rules, bndl__path_below(each->folder, path),
					 is_folder, false);
	}
	return said == BNDL__IGNORED;
}

/* Nothing can be taken back from an ignored folder, so the way down is judged name by name. */
bool bndl__git_ignores(bndl_report *report, const char *project_folder, const char *absolute_path)
{
	inquiry self = { { report, project_folder }, &report->arena };
	const char *path = bndl__path_resolve(self.arena, "/", absolute_path);

	if (!bndl__repository_find(&self.repository, bndl__path_parent(self.arena, path)))
		return false;

	const char *folder = self.repository.top;

	add_sheet(&self, folder, self.repository.store, "info/exclude");
	for (const char *rest; *(rest = bndl__path_below(folder, path));) {
		size_t length = strcspn(rest, "/");

		enter(&self, folder);
		folder = bndl__copy_bytes(self.arena, path, (size_t)(rest - path) + length);

		bool is_folder = rest[length] || S_ISDIR(bndl__git_mode(&self.repository, path));

		if (bndl__halted(report))
			return false;
		if (is_excluded(&self, folder, is_folder))
			return true;
	}
	return false;
}

bndl_diagnostic *bndl__warn_ignored(bndl_report *report, const char *shown)
{
	bndl_diagnostic *warning =
		bndl__warn(report, "git-ignored", shown,
			   "git ignores this, so the bundle will not reach other clones");

	warning->hint =
		"`git check-ignore -v` on it shows the rule; of .aiwg, only .aiwg/.local needs ignoring, and it ignores itself";
	return warning;
}
