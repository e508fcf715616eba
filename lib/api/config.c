/* The calls that read and change a setting. */
#include "api/call.h"
#include "base/str.h"
#include "ops/settings/setting.h"

#include <bundlelife/config.h>

struct bndl_setting {
	bndl_report report;
	const char *key;
	const char *json;
	bndl__list strings;
	bool is_set;
};

/* Taken from the file, because Jansson would rewrite numbers. */
static const char *text_of(bndl_report *report, const bndl__json_file *config,
			   const bndl__setting *setting)
{
	bndl__document *document =
		bndl__document_open(report, config->display_path, BNDL__JSON_MEMBER,
				    config->text.data, config->text.length);
	const char *text = NULL;

	if (document)
		bndl__document_find(document, &setting->entry, &text);
	return text;
}

static void take_value(bndl_setting *result, const bndl__project *project,
		       const bndl__setting *setting)
{
	bndl_report *report = &result->report;
	bndl__list items = bndl__setting_items(&report->arena, setting);

	result->key = setting->key;
	result->is_set = setting->value != NULL;
	if (setting->value)
		result->json = text_of(report, &project->config, setting);
	else if (setting->known && setting->known->is_list)
		result->json = bndl__json_list(&report->arena, &items);
	else
		bndl__error(report, BNDL_NOT_FOUND, "not-set", NULL, "%s is not set", setting->key)
			->hint = "set it with bundlectl config set KEY VALUE";
	if (json_is_string(setting->value))
		bndl__list_add(&report->arena, &result->strings,
			       bndl__copy(&report->arena, json_string_value(setting->value)));
	else if (!setting->value || items.count == json_array_size(setting->value))
		result->strings = items;
}

static void write_json(bndl__json_writer *json, const bndl_report *report)
{
	const bndl_setting *result = (const bndl_setting *)report;

	if (!result->json)
		return;
	bndl__json_string(json, "key", result->key);
	bndl__json_bool(json, "isSet", result->is_set);
	bndl__json_begin_value(json, "value");
	bndl__put(json->out, result->json);
}

bndl_status bndl_config_get(bndl_setting **out, bndl_context *context, const char *key)
{
	static const bndl__result_type type = { sizeof(bndl_setting), write_json };
	bndl_status status = bndl__begin_call(out, &type, context, true);

	if (status != BNDL_OK)
		return status;

	bndl_report *report = &(*out)->report;
	bndl__list faults = { 0 };
	bndl__project project;
	bndl__setting setting;

	if (bndl__project_begin(&project, report, context, bndl__project_find(report, context)) &&
	    bndl__read_settings(&project, report, &faults) &&
	    bndl__find_setting(&setting, report, &project, key))
		take_value(*out, &project, &setting);
	bndl__report_include(report, &faults, true);
	bndl__project_close(&project);
	if (report->arena.failed) {
		(*out)->json = NULL;
		(*out)->strings.count = 0;
	}
	return bndl__end_call(report);
}

const bndl_report *bndl_setting_report(const bndl_setting *setting)
{
	return setting ? &setting->report : NULL;
}

const char *bndl_setting_value(const bndl_setting *setting)
{
	return setting ? setting->json : NULL;
}

size_t bndl_setting_count(const bndl_setting *setting)
{
	return setting ? setting->strings.count : 0;
}

const char *bndl_setting_string(const bndl_setting *setting, size_t index)
{
	return setting ? bndl__list_at(&setting->strings, index) : NULL;
}

void bndl_setting_free(bndl_setting *setting)
{
	bndl_report_free(setting ? &setting->report : NULL);
}

bndl_status bndl_plan_config(bndl_plan **out, bndl_context *context,
			     const bndl_config_options *given)
{
	bndl_config_options options;

	return BNDL__MAKE_PLAN(out, context, &bndl__config_operation, &options, given, 0);
}
