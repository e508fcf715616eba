/* In every format, a range and a fix lie inside the text. The first byte picks the format. */
#include <bundlelife.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const paths[] = { "manifest.json",     "aiwg.config", "plugin.json",
					     "marketplace.json",  "hooks.json",  "policy.json",
					     ".mcp.json",         "air.json",    "mcp.json",
					     "quickref.json",     "rules/r.md",  "r.mdc",
					     ".codex/config.toml" };
	bndl_report *report;

	if (!size)
		return 0;
	bndl_validate_text(&report, paths[*data % (sizeof(paths) / sizeof(*paths))],
			   (const char *)data + 1, size - 1, 0);
	for (size_t i = 0; i < bndl_report_count(report); i++) {
		const bndl_diagnostic *found = bndl_report_diagnostic(report, i);

		if (bndl_diagnostic_start(found) > bndl_diagnostic_end(found) ||
		    bndl_diagnostic_fix_start(found) > bndl_diagnostic_fix_end(found) ||
		    bndl_diagnostic_end(found) >= size || bndl_diagnostic_fix_end(found) >= size)
			abort();
	}
	bndl_report_free(report);
	return 0;
}
