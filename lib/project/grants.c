#include "project/grants.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "os/input.h"
#include "txn/rows.h"

#include <string.h>

#define PROJECT_ROW "project"
#define FOLDER_ROW "allow"

static const char *file_for(bndl__arena *arena, const char *state_folder, const char *project)
{
	bndl__digest digest = bndl__digest_of(BNDL__HASH_EXACT, project, strlen(project));
	char hex[BNDL__HEX_SIZE];

	return bndl__concat(arena, state_folder, "/grants/", bndl__digest_hex(&digest, hex));
}

static void parse(bndl__grants *grants, bndl__arena *arena, char *text)
{
	bndl__row row = { 0 };

	if (!bndl__next_row(&text, &row) || !bndl__equal(row.fields[0], PROJECT_ROW) ||
	    !bndl__equal(row.fields[1], grants->project))
		return;
	while (*text) {
		const char *line = bndl__copy_bytes(arena, text, strcspn(text, "\n"));

		if (!bndl__next_row(&text, &row))
			break;
		if (bndl__equal(row.fields[0], FOLDER_ROW) && row.fields[1] &&
		    *row.fields[1] == '/')
			bndl__list_add(arena, &grants->folders, bndl__copy(arena, row.fields[1]));
		else
			bndl__list_add(arena, &grants->other_lines, line);
	}
}

bool bndl__grants_read(bndl__grants *grants, bndl_report *report, const bndl_context *context,
		       const char *project)
{
	bndl__arena *arena = &report->arena;

	*grants = (bndl__grants){ project, bndl__xdg_folder(arena, context, "XDG_STATE_HOME",
							    ".local/state", "bundlelife") };
	if (!grants->state_folder)
		return !arena->failed;
	grants->file = file_for(arena, grants->state_folder, project);

	bndl__buffer text = bndl__buffer_new(arena);
	bndl__file_stat stat;
	const char *real;
	int error = bndl__input_real_path(report, grants->file, &real);
	bool is_believed = !error && !bndl__path_below(project, real) &&
			   !bndl__path_below(project, grants->file);

	if (is_believed)
		error = bndl__input_read(report, real, BNDL__MAX_JSON_SIZE, &text, NULL);
	if (is_believed && !error) {
		grants->version = bndl__version_of(text.data, text.length);
		if (text.length)
			parse(grants, arena, text.data);
	}
	bndl__buffer_free(&text);
	grants->is_closed = error == BNDL__OS_DENIED && !is_believed &&
			    bndl__input_stat_target(report, grants->file, &stat) == BNDL__OS_DENIED;
	if (!error || bndl__is_absent(error) || grants->is_closed)
		return !arena->failed;
	bndl__fail_os(report, error, grants->file, "cannot read the allowed folders");
	return false;
}

static void put_row(bndl__buffer *out, const char *tag, const char *path)
{
	bndl__put(out, tag);
	bndl__put_field(out, path);
	bndl__put_char(out, '\n');
}

const char *bndl__grants_text(bndl__arena *arena, const bndl__grants *grants,
			      const bndl__list *folders)
{
	if (!folders->count && !grants->other_lines.count)
		return NULL;

	bndl__buffer text = bndl__buffer_new(arena);

	put_row(&text, PROJECT_ROW, grants->project);
	BNDL__EACH (const char, folder, folders)
		put_row(&text, FOLDER_ROW, folder);
	BNDL__EACH (const char, line, &grants->other_lines)
		bndl__put_format(&text, "%s\n", line);
	return bndl__buffer_keep(&text);
}
