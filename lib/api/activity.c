/* The call that searches the activity log, and the accessors of its result. */
#include "aiwg/log.h"
#include "aiwg/log_line.h"
#include "aiwg/log_search.h"
#include "api/call.h"
#include "base/path.h"
#include "base/str.h"
#include "format/json/writer.h"
#include "project/project.h"
#include "source/forms.h"

struct bndl_activity {
	bndl_report report;
	bndl__log_search search;
};

static bool read_filters(bndl_activity *activity, const bndl_activity_options *options)
{
	bndl_report *report = &activity->report;
	bndl__list operations = bndl__list_of(&report->arena, bndl__operation_names);
	bndl__list events = bndl__list_of(&report->arena, bndl__event_names);
	const char *since = options->since;

	activity->search =
		(bndl__log_search){ 0, options->operation, options->event, options->bundle,
				    options->limit ? options->limit : SIZE_MAX };
	if (since &&
	    (!bndl__read_log_day(&activity->search.since, since) ||
	     !bndl__matches_date_time(bndl__concat(&report->arena, since, "T00:00:00Z", ""))))
		bndl__error(report, BNDL_MISUSE, "usage", NULL, "\"%s\" is not a date", since)
			->hint = "give a day that exists, as YYYY-MM-DD";
	if (options->operation)
		bndl__check_choice(report, "operation", options->operation, &operations);
	if (options->event)
		bndl__check_choice(report, "event", options->event, &events);
	return !bndl__failed_since(report, 0);
}

static void search(bndl_activity *activity, const bndl_context *context)
{
	bndl_report *report = &activity->report;
	bndl__project project;

	if (bndl__project_open(&project, report, context, bndl__project_find(report, context))) {
		const char *path = bndl__path_join(&report->arena, project.root, BNDL__LOG_NAME);

		if (bndl__may_read(report, &project.trust, path, "a link"))
			bndl__search_log(&activity->search, report, &context->run_options, path,
					 bndl__display_path(project.folder, path));
	}
	bndl__project_close(&project);
	if (bndl__halted(report))
		activity->search = (bndl__log_search){ 0 };
}

static void write_json(bndl__json_writer *json, const bndl_report *report)
{
	const bndl__log_search *found = &((const bndl_activity *)report)->search;

	bndl__json_number(json, "total", found->total);
	bndl__json_open_array(json, "entries");
	BNDL__EACH (const bndl_log_entry, entry, &found->entries) {
		bndl__json_open_row(json, NULL);
		bndl__json_string(json, "time", entry->time);
		bndl__json_string(json, "operation", entry->operation);
		bndl__json_string(json, "event", entry->event);
		bndl__json_string(json, "bundle", entry->bundle);
		bndl__json_string(json, "type", entry->type);
		bndl__json_string(json, "summary", entry->summary);
		bndl__json_close_object(json);
	}
	bndl__json_close_array(json);
}

bndl_status bndl_activity_log(bndl_activity **out, bndl_context *context,
			      const bndl_activity_options *given)
{
	static const bndl__result_type type = { sizeof(bndl_activity), write_json };
	bndl_activity_options options;
	bndl_status status = bndl__begin_call(out, &type, context,
					      bndl__read_options(&options, sizeof(options), given));

	if (status != BNDL_OK)
		return status;
	if (read_filters(*out, &options))
		search(*out, context);
	return bndl__end_call(&(*out)->report);
}

const bndl_report *bndl_activity_report(const bndl_activity *activity)
{
	return activity ? &activity->report : NULL;
}

size_t bndl_activity_count(const bndl_activity *activity)
{
	return activity ? activity->search.entries.count : 0;
}

const bndl_log_entry *bndl_activity_entry(const bndl_activity *activity, size_t index)
{
	return activity ? bndl__list_at(&activity->search.entries, index) : NULL;
}

size_t bndl_activity_total(const bndl_activity *activity)
{
	return activity ? activity->search.total : 0;
}

void bndl_activity_free(bndl_activity *activity)
{
	bndl_report_free(activity ? &activity->report : NULL);
}

const char *bndl_log_entry_time(const bndl_log_entry *entry)
{
	return entry ? entry->time : NULL;
}

const char *bndl_log_entry_operation(const bndl_log_entry *entry)
{
	return entry ? entry->operation : NULL;
}

const char *bndl_log_entry_event(const bndl_log_entry *entry)
{
	return entry ? entry->event : NULL;
}

const char *bndl_log_entry_bundle(const bndl_log_entry *entry)
{
	return entry ? entry->bundle : NULL;
}

const char *bndl_log_entry_bundle_type(const bndl_log_entry *entry)
{
	return entry ? entry->type : NULL;
}

const char *bndl_log_entry_summary(const bndl_log_entry *entry)
{
	return entry ? entry->summary : NULL;
}
