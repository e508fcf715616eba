#include "ops/deploy.h"

#include <bundlelife/deploy.h>

bndl_status bndl_recover(bndl_report **out, bndl_context *context)
{
	bndl__site site = { 0 };

	if (out)
		*out = NULL;
	if (!out || !context)
		return BNDL_MISUSE;

	bndl_report *report = *out = bndl__result_new(NULL);
	const char *folder = report ? bndl__project_find(report, context) : NULL;

	if (folder && bndl__site_open(&site, report, context, folder, BNDL__LOCAL_FOLDER,
				      bndl__is_deployed_place))
		bndl__begin_writing(&site);
	bndl__site_close(&site);
	return bndl_report_status(report);
}
