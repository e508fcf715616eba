/* The call that examines a project, and the accessors of its result. */
#include "ops/deploy/doctor.h"
#include "api/call.h"

const bndl_report *bndl_checkup_report(const bndl_checkup *checkup)
{
	return checkup ? &checkup->report : NULL;
}

void bndl_checkup_free(bndl_checkup *checkup)
{
	bndl_report_free(checkup ? &checkup->report : NULL);
}

int bndl_checkup_is_complete(const bndl_checkup *checkup)
{
	return checkup && checkup->is_complete;
}

size_t bndl_checkup_bundle_count(const bndl_checkup *checkup)
{
	return checkup ? checkup->bundles.count : 0;
}

const bndl_bundle *bndl_checkup_bundle(const bndl_checkup *checkup, size_t index)
{
	return checkup ? bndl__list_at(&checkup->bundles, index) : NULL;
}

size_t bndl_checkup_finding_count(const bndl_checkup *checkup, bndl_topic topic)
{
	return checkup && (unsigned)topic < BNDL__TOPIC_COUNT ? checkup->findings[topic].count : 0;
}

const bndl_diagnostic *bndl_checkup_finding(const bndl_checkup *checkup, bndl_topic topic,
					    size_t index)
{
	return index < bndl_checkup_finding_count(checkup, topic) ?
		       checkup->findings[topic].items[index] :
		       NULL;
}

size_t bndl_checkup_verdict_count(const bndl_checkup *checkup)
{
	return checkup ? checkup->verdicts.count : 0;
}

const bndl_verdict *bndl_checkup_verdict(const bndl_checkup *checkup, size_t index)
{
	return checkup ? bndl__list_at(&checkup->verdicts, index) : NULL;
}

size_t bndl_checkup_row_count(const bndl_checkup *checkup)
{
	return checkup ? checkup->rows.count : 0;
}

const char *bndl_checkup_row(const bndl_checkup *checkup, size_t row)
{
	const bndl__receipt *receipt = checkup ? bndl__list_at(&checkup->rows, row) : NULL;

	return receipt ? receipt->identity->id : NULL;
}

size_t bndl_checkup_column_count(const bndl_checkup *checkup)
{
	return checkup ? checkup->columns.count : 0;
}

const char *bndl_checkup_column(const bndl_checkup *checkup, size_t column)
{
	const bndl__provider_slot *slot = checkup ? bndl__list_at(&checkup->columns, column) : NULL;

	return slot ? slot->name : NULL;
}

int bndl_checkup_cell(const bndl_checkup *checkup, size_t row, size_t column, size_t *artifacts)
{
	const bndl__receipt *receipt = checkup ? bndl__list_at(&checkup->rows, row) : NULL;
	const bndl__provider_slot *slot = checkup ? bndl__list_at(&checkup->columns, column) : NULL;

	if (!receipt || !slot || !(receipt->providers & slot->bit))
		return 0;
	if (artifacts) {
		*artifacts = 0;
		BNDL__EACH (const bndl__artifact_record, record, &receipt->artifacts)
			*artifacts += bndl__is_deployed(record, slot->provider, slot->bit);
	}
	return 1;
}

static void write_bundles(bndl__json_writer *json, const bndl_checkup *checkup)
{
	bndl__json_open_object(json, "bundles");
	for (bndl_type type = 0; (int)type < BNDL__TYPE_COUNT; type++) {
		bndl__json_open_array(json, bndl__type_plural(type));
		BNDL__EACH (const bndl_bundle, bundle, &checkup->bundles)
			if (bundle->identity.type == type && !bundle->invalid)
				bndl__json_string(json, NULL, bundle->identity.id);
		bndl__json_close_array(json);
	}
	bndl__json_close_object(json);
}

static void write_verdict(bndl__json_writer *json, const bndl_verdict *verdict)
{
	bndl__json_open_row(json, NULL);
	bndl__json_string(json, "ruling", bndl_ruling_name(verdict->ruling));
	bndl__json_bool(json, "blocks", bndl_verdict_blocks(verdict));
	bndl__json_string(json, "bundle", verdict->bundle->identity.id);
	bndl__json_string(json, "kind", bndl_kind_name(verdict->kind));
	bndl__json_string(json, "id", verdict->id);
	bndl__json_string(json, "other", bndl_verdict_other(verdict));
	bndl__json_close_object(json);
}

static void write_matrix(bndl__json_writer *json, const bndl_checkup *checkup)
{
	size_t artifacts;

	bndl__json_open_object(json, "matrix");
	for (size_t row = 0; row < checkup->rows.count; row++) {
		bndl__json_open_row(json, bndl_checkup_row(checkup, row));
		for (size_t column = 0; column < checkup->columns.count; column++)
			if (bndl_checkup_cell(checkup, row, column, &artifacts))
				bndl__json_number(json, bndl_checkup_column(checkup, column),
						  artifacts);
		bndl__json_close_object(json);
	}
	bndl__json_close_object(json);
}

static void write_checkup(bndl__json_writer *json, const bndl_report *report)
{
	static const char *const topics[] = { "validation", "shadows", "violations",
					      "drift",      "pending", "notices" };
	const bndl_checkup *checkup = (const bndl_checkup *)report;

	if (!checkup->is_complete)
		return;
	write_bundles(json, checkup);
	bndl__json_open_row(json, "counts");
	for (size_t topic = 0; topic < BNDL__TOPIC_COUNT; topic++)
		bndl__json_number(json, topics[topic], checkup->findings[topic].count);
	bndl__json_close_object(json);
	bndl__json_open_array(json, "verdicts");
	BNDL__EACH (const bndl_verdict, verdict, &checkup->verdicts)
		write_verdict(json, verdict);
	bndl__json_close_array(json);
	write_matrix(json, checkup);
}

bndl_status bndl_doctor(bndl_checkup **out, bndl_context *context, const bndl_doctor_options *given)
{
	static const bndl__result_type type = { sizeof(bndl_checkup), write_checkup };
	bndl_doctor_options options;
	bndl_status status = bndl__begin_call(
		out, &type, context,
		BNDL__READ_FLAGGED(&options, given,
				   BNDL_DOCTOR_VERDICTS_ONLY | BNDL_DOCTOR_PROJECT_LOCAL));

	if (status != BNDL_OK)
		return status;
	bndl__run_doctor(*out, context, options.flags);
	return bndl__end_call(&(*out)->report);
}
