#include "source/git_ignore.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"
#include "text/pattern.h"

#include <string.h>

typedef struct inquiry {
	bndl_report *report;
	bndl__arena *arena;
	const char *project;
	bndl__list sheets; /* a later one comes before an earlier one */
} inquiry;

/* The rules of one file. */
typedef struct sheet {
	const char *folder;
	bndl__list rules;
} sheet;

/* As git does, this goes on without a file that may not be read. */
static void check(const inquiry *self, int error, const char *path)
{
	if (error && !bndl__is_absent(error) && error != EACCES && error != ELOOP && error != EFBIG)
		bndl__fail_os(self->report, error, bndl__path_shown(self->project, path),
			      "cannot read");
}

static uint32_t mode_of(const inquiry *self, const char *path)
{
	bndl__stamp stamp;

	check(self, bndl__stat(BNDL__NO_DIR, path, &stamp), path);
	return stamp.mode;
}

/* "" for anything but a regular file: git follows no link to a .gitignore. */
static const char *text_of(const inquiry *self, const char *folder, const char *name)
{
	const char *path = bndl__path_join(self->arena, folder, name);
	bndl__buffer text = bndl__buffer_new(self->arena);

	if (S_ISREG(mode_of(self, path)))
		check(self, bndl__read_file(BNDL__NO_DIR, path, BNDL__MAX_IGNORE_SIZE, &text, NULL),
		      path);
	return bndl__buffer_keep(&text);
}

static void add_sheet(inquiry *self, const char *folder, const char *text)
{
	const sheet added = { folder, bndl__ignore_parse(self->arena, text) };

	bndl__list_add(self->arena, &self->sheets, bndl__clone(self->arena, &added, sizeof(added)));
}

/* In a submodule or a linked work tree, .git is a file that says where the records are. */
static const char *records_of(const inquiry *self, const char *top)
{
	static const char label[] = "gitdir:";
	const char *pointer = text_of(self, top, ".git");

	if (!bndl__starts_with(pointer, label))
		return bndl__path_join(self->arena, top, ".git");

	const char *own = bndl__path_resolve(self->arena, top,
					     bndl__trim(self->arena, pointer + strlen(label)));

	return bndl__path_resolve(self->arena, own,
				  bndl__trim(self->arena, text_of(self, own, "commondir")));
}

static const char *top_above(const inquiry *self, const char *path)
{
	while (strlen(path) > 1) {
		path = bndl__path_parent(self->arena, path);
		if (mode_of(self, bndl__path_join(self->arena, path, ".git")))
			return path;
	}
	return NULL;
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
	inquiry self = { report, &report->arena, project_folder };
	const char *path = bndl__path_resolve(self.arena, "/", absolute_path);
	const char *folder = top_above(&self, path);

	if (!folder || bndl__halted(report))
		return false;
	add_sheet(&self, folder, text_of(&self, records_of(&self, folder), "info/exclude"));
	for (const char *rest; *(rest = bndl__path_below(folder, path));) {
		size_t length = strcspn(rest, "/");

		add_sheet(&self, folder, text_of(&self, folder, ".gitignore"));
		folder = bndl__copy_bytes(self.arena, path, (size_t)(rest - path) + length);

		bool is_folder = rest[length] || S_ISDIR(mode_of(&self, path));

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
