#include "ops/call.h"
#include "ops/deploy.h"

#include <bundlelife/deploy.h>

bndl_status bndl_recover(bndl_report **out, bndl_context *context)
{
	bndl__site site = { 0 };
	bndl_status status = bndl__begin_call(out, NULL, context, true);

	if (status != BNDL_OK)
		return status;

	bndl_report *report = *out;
	const char *folder = bndl__project_find(report, context);

	if (folder && bndl__site_open(&site, report, context, folder, BNDL__LOCAL_FOLDER,
				      bndl__is_deployed_place))
		bndl__begin_writing(&site);
	bndl__site_close(&site);
	return bndl_report_status(report);
}
