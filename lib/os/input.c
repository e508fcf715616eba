#include "os/input.h"

#include "base/path.h"
#include "base/str.h"

/* Whether a look found out what is at its path, be that nothing. */
static bool is_answer(int error)
{
	return !error || bndl__is_absent(error);
}

static void record(bndl_report *report, bndl__input input, int error)
{
	if (!is_answer(error))
		return;
	input.path = bndl__copy(&report->arena, input.path);
	input.is_absent = error != 0;
	bndl__list_add_copy(&report->arena, &report->inputs, &input, sizeof(input));
}

static int examine(const char *path, bndl__input_kind kind, bndl__file_stat *stat)
{
	return (kind == BNDL__INPUT_NAME ? bndl__stat : bndl__stat_target)(BNDL__NO_DIR, path,
									   stat);
}

static int stat_as(bndl_report *report, const char *path, bndl__input_kind kind,
		   bndl__file_stat *stat)
{
	const bndl__overlaid *overlaid;
	int error = examine(path, kind, stat);

	if (report->recording == BNDL__RECORD_ALL)
		record(report, (bndl__input){ path, kind, .stat = *stat }, error);
	if (!report->overlay || !is_answer(error))
		return error;

	int failure = bndl__overlay_resolve(report, path, stat, &overlaid);

	if (!overlaid)
		return failure ? failure : error;
	*stat = overlaid->stat;
	return 0;
}

int bndl__input_stat(bndl_report *report, const char *path, bndl__file_stat *stat)
{
	return stat_as(report, path, BNDL__INPUT_NAME, stat);
}

int bndl__input_stat_target(bndl_report *report, const char *path, bndl__file_stat *stat)
{
	return stat_as(report, path, BNDL__INPUT_TARGET, stat);
}

static int read_overlaid(const bndl__overlaid *overlaid, size_t limit, bndl__buffer *out)
{
	if (overlaid->original)
		return bndl__read_file(BNDL__NO_DIR, overlaid->original, limit, out, NULL);
	if (!overlaid->text)
		return EISDIR;
	if (overlaid->stat.size > limit)
		return EFBIG;
	bndl__put_bytes(out, overlaid->text, (size_t)overlaid->stat.size);
	return out->arena->failed ? ENOMEM : 0;
}

int bndl__input_read(bndl_report *report, const char *path, size_t limit, bndl__buffer *out,
		     bndl__file_stat *stat)
{
	const bndl__overlaid *overlaid = bndl__overlay_find(report->overlay, path);

	/* The original was recorded as an input when its digest was taken. */
	if (overlaid && overlaid->original)
		return bndl__read_file(BNDL__NO_DIR, overlaid->original, limit, out, stat);

	size_t length_before = out->length;
	bndl__file_stat found;
	int error = overlaid ? examine(path, BNDL__INPUT_TARGET, &found) :
			       bndl__read_file(BNDL__NO_DIR, path, limit, out, &found);
	int lookup_error = error == EFBIG || error == EISDIR ? 0 : error;

	if (report->recording != BNDL__RECORD_NOTHING)
		record(report, (bndl__input){ path, BNDL__INPUT_TARGET, .stat = found },
		       lookup_error);
	if (report->overlay && is_answer(lookup_error)) {
		int failure = bndl__overlay_resolve(report, path, &found, &overlaid);

		if (overlaid) {
			bndl__buffer_resize(out, length_before);
			found = overlaid->stat;
			error = read_overlaid(overlaid, limit, out);
		}
		error = failure ? failure : error;
	}
	if (stat)
		*stat = found;
	return error;
}

static const char *listing_text(bndl__arena *arena, const bndl__list *dirents)
{
	bndl__buffer text = bndl__buffer_new(arena);

	BNDL__EACH (const bndl__dirent, dirent, dirents) {
		bndl__put_char(&text, (char)('0' + dirent->type));
		bndl__put(&text, dirent->name);
		bndl__put_char(&text, '/');
	}
	return bndl__buffer_keep(&text);
}

static int add_overlaid_names(bndl_report *report, bndl__arena *arena, const bndl__overlaid *folder,
			      bndl__list *dirents)
{
	if (!bndl__is_folder(&folder->stat))
		return ENOTDIR;
	BNDL__EACH (const char, name, &folder->names) {
		const bndl__overlaid *child = bndl__overlay_find(
			report->overlay, bndl__path_join(arena, folder->location, name));
		const bndl__dirent dirent = { name, child && !bndl__is_folder(&child->stat) ?
							    BNDL__REGULAR_FILE :
							    BNDL__FOLDER };

		bndl__list_add_copy(arena, dirents, &dirent, sizeof(dirent));
	}
	bndl__sort_dirents(dirents);
	return arena->failed ? ENOMEM : 0;
}

int bndl__input_list(bndl_report *report, bndl__arena *arena, const char *path, bndl__list *dirents)
{
	const bndl__overlaid *overlaid = NULL;
	bndl__file_stat stat = { 0 };
	int error = bndl__list_folder(arena, BNDL__NO_DIR, path, dirents);

	if (report->recording == BNDL__RECORD_ALL)
		record(report,
		       (bndl__input){ path, BNDL__INPUT_LISTING,
				      .text = listing_text(&report->arena, dirents) },
		       error);
	if (!report->overlay || !is_answer(error) || !report->overlay->has_folders)
		return error;

	int failure = error ? 0 : examine(path, BNDL__INPUT_TARGET, &stat);

	if (!failure)
		failure = bndl__overlay_resolve(report, path, &stat, &overlaid);
	if (overlaid)
		return add_overlaid_names(report, arena, overlaid, dirents);
	return failure ? failure : error;
}

int bndl__input_real_path(bndl_report *report, const char *path, const char **real)
{
	const bndl__overlaid *overlaid;
	int error = bndl__real_path(&report->arena, path, real);

	if (report->recording == BNDL__RECORD_ALL)
		record(report, (bndl__input){ path, BNDL__INPUT_REAL_PATH, .text = *real }, error);
	if (!report->overlay || !bndl__is_absent(error))
		return error;

	int failure = bndl__overlay_resolve(report, path, &(bndl__file_stat){ 0 }, &overlaid);

	if (!overlaid)
		return failure ? failure : error;
	*real = overlaid->location;
	return 0;
}

int bndl__input_recheck(bndl__arena *arena, const bndl__input *input, bool *has_changed)
{
	bndl__arena scratch = { 0 };
	bndl__file_stat stat;
	bndl__list dirents;
	const char *real;
	bool is_same;
	int error;

	if (input->kind == BNDL__INPUT_LISTING) {
		error = bndl__list_folder(&scratch, BNDL__NO_DIR, input->path, &dirents);
		is_same = bndl__equal(listing_text(&scratch, &dirents), input->text);
	} else if (input->kind == BNDL__INPUT_REAL_PATH) {
		error = bndl__real_path(&scratch, input->path, &real);
		is_same = bndl__equal(real, input->text);
	} else {
		error = examine(input->path, input->kind, &stat);
		if (input->may_have_moved)
			stat.changed = input->stat.changed;
		is_same = bndl__is_same_entry(&stat, &input->stat);
	}
	bndl__scratch_free(&scratch, arena);
	*has_changed = !is_same || input->is_absent != (error != 0);
	return is_answer(error) ? 0 : error;
}
