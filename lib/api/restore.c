/* The calls that list the backups and put one back. */
#include "api/call.h"
#include "ops/plan.h"
#include "plan/backups.h"

#include <bundlelife/restore.h>

#define NANOSECONDS 1000000000

struct bndl_backups {
	bndl_report report;
	bndl__backups files;
};

bndl_status bndl_plan_restore(bndl_plan **out, bndl_context *context,
			      const bndl_restore_options *given)
{
	bndl_restore_options options;

	return BNDL__MAKE_PLAN(out, context, &bndl__restore_operation, &options, given, 0);
}

static void write_backups(bndl__json_writer *json, const bndl_report *report)
{
	const bndl_backups *backups = (const bndl_backups *)report;

	bndl__json_open_array(json, "backups");
	BNDL__FOR (file, &backups->files) {
		int64_t time = bndl_backups_time(backups, file_index);

		bndl__json_open_row(json, NULL);
		bndl__json_number(json, "number", file->number);
		bndl__json_string(json, "path", file->path);
		bndl__json_string(json, "file", file->node->path);
		bndl__json_number(json, "time", time > 0 ? (uint64_t)time : 0);
		bndl__json_close_object(json);
	}
	bndl__json_close_array(json);
}

bndl_status bndl_list_backups(bndl_backups **out, bndl_context *context)
{
	static const bndl__result_type type = { sizeof(bndl_backups), write_backups };
	bndl_status status = bndl__begin_call(out, &type, context, true);

	if (status != BNDL_OK)
		return status;

	bndl__session session = { &(*out)->report, BNDL__NO_LOCK };

	if (bndl__open_project(&session, context))
		(*out)->files = bndl__list_backups(&session);
	bndl__session_close(&session);
	return bndl__end_call(&(*out)->report);
}

const bndl_report *bndl_backups_report(const bndl_backups *backups)
{
	return backups ? &backups->report : NULL;
}

void bndl_backups_free(bndl_backups *backups)
{
	bndl_report_free(backups ? &backups->report : NULL);
}

size_t bndl_backups_count(const bndl_backups *backups)
{
	return backups ? backups->files.count : 0;
}

static const bndl__backup *file_at(const bndl_backups *backups, size_t index)
{
	return backups ? bndl__list_at(&backups->files.any, index) : NULL;
}

uint64_t bndl_backups_number(const bndl_backups *backups, size_t index)
{
	const bndl__backup *file = file_at(backups, index);

	return file ? file->number : 0;
}

const char *bndl_backups_path(const bndl_backups *backups, size_t index)
{
	const bndl__backup *file = file_at(backups, index);

	return file ? file->path : NULL;
}

int64_t bndl_backups_time(const bndl_backups *backups, size_t index)
{
	const bndl__backup *file = file_at(backups, index);

	return file ? file->node->stat.modified / NANOSECONDS : 0;
}
