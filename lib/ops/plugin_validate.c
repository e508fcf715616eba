#include "base/path.h"
#include "ops/call.h"
#include "plugin/validate.h"
#include "source/project.h"

#include <bundlelife/plugin.h>

bndl_status bndl_plugin_validate(bndl_report **out, bndl_context *context,
				 const bndl_plugin_validate_options *options)
{
	bndl_plugin_validate_options chosen;

	if (out)
		*out = NULL;
	if (!out || !context || !bndl__read_options(&chosen, sizeof(chosen), options) ||
	    (chosen.flags & ~(uint64_t)BNDL_PLUGIN_VALIDATE_STRICT))
		return BNDL_MISUSE;

	bndl_report *report = *out = bndl__result_new(NULL);

	if (!report)
		return BNDL_NO_MEMORY;

	const char *base = bndl__project_find(report, context);

	if (base)
		bndl__validate_plugin(report, base,
				      bndl__path_resolve(&report->arena, context->folder,
							 chosen.folder ? chosen.folder : "."));
	return bndl__conclude(report, chosen.flags & BNDL_PLUGIN_VALIDATE_STRICT);
}
