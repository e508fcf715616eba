/* The calls that list, add and revoke the folders that a project is allowed. */
#include "api/call.h"
#include "ops/grants.h"
#include "ops/plan.h"

#include <bundlelife/allow.h>

struct bndl_grants {
	bndl_report report;
	bndl__grants content;
};

bndl_status bndl_plan_allow(bndl_plan **out, bndl_context *context, const bndl_allow_options *given)
{
	bndl_allow_options options;

	return BNDL__MAKE_PLAN(out, context, &bndl__allow_operation, &options, given,
			       BNDL_ALLOW_REVOKE);
}

static void write_list_json(bndl__json_writer *json, const bndl_report *report)
{
	const bndl__grants *grants = &((const bndl_grants *)report)->content;

	bndl__write_grants_json(json, grants, &grants->folders);
}

bndl_status bndl_list_grants(bndl_grants **out, bndl_context *context)
{
	static const bndl__result_type type = { sizeof(bndl_grants), write_list_json };
	bndl_status status = bndl__begin_call(out, &type, context, true);

	if (status != BNDL_OK)
		return status;

	bndl_report *report = &(*out)->report;
	const char *project = bndl__project_find(report, context);

	if (project && !bndl__grants_read(&(*out)->content, report, context, project))
		(*out)->content = (bndl__grants){ 0 };
	return bndl__end_call(report);
}

const bndl_report *bndl_grants_report(const bndl_grants *grants)
{
	return grants ? &grants->report : NULL;
}

size_t bndl_grants_count(const bndl_grants *grants)
{
	return grants ? grants->content.folders.count : 0;
}

const char *bndl_grants_folder(const bndl_grants *grants, size_t index)
{
	return grants ? bndl__list_at(&grants->content.folders, index) : NULL;
}

void bndl_grants_free(bndl_grants *grants)
{
	bndl_report_free(grants ? &grants->report : NULL);
}
