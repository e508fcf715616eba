/* A ledger that is read names only places of ours, and is written back in a form that is stable. */
#include "state/ledger.h"

#include "base/path.h"
#include "base/str.h"
#include "provider/provider.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* What the text is written back as; NULL if it is refused or says nothing. */
static const char *rewrite(bndl_report *report, const char *text)
{
	bndl__path_node node = { .path = "ledger" };
	bndl__workspace workspace = { report, .trusts = bndl__is_provider_path };
	bndl__ledger ledger = { .node = &node };
	size_t mark = report->diagnostics.count;
	bndl__provider_slots slots;

	bndl__slots_init(&slots);
	bndl__ledger_parse(
		&ledger, &(bndl__ledger_context){ report, &workspace, &slots, &(bndl__list){ 0 } },
		(char *)bndl__format(&report->arena, "%s", text));
	if (bndl__failed_since(report, mark))
		return NULL;
	BNDL__EACH (const bndl__ledger_entry, ledger_entry, &ledger.entries)
		BNDL__EACH (const bndl__output_record, output_record, &ledger_entry->outputs)
			if (!bndl__path_is_plain(output_record->path) ||
			    bndl__path_below(".git", output_record->path))
				abort();
	if (!ledger.entries.count)
		return NULL;

	bndl__buffer out = bndl__buffer_new(&report->arena);

	bndl__put_ledger(&out, &slots, &ledger);
	return bndl__buffer_keep(&out);
}

static void check(bndl_report *report, const char *head, const char *input, const char *tail)
{
	const char *first = rewrite(report, bndl__concat(&report->arena, head, input, tail));
	const char *second = first ? rewrite(report, first) : NULL;

	if (first && (!second || !bndl__equal(second, rewrite(report, second))))
		abort();
}

#define HEAD "bundlelife-ledger\t1\nbundle\tkit\n"
#define VERSION "\t00000000000000000000000000000000000000000000000000000000000000ff\t7\t"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	bndl_report *report = bndl__result_new(NULL);
	const char *input = bndl__copy_bytes(&report->arena, (const char *)data, size);

	check(report, "", input, "");
	check(report, HEAD, input, "");
	check(report, HEAD, input, VERSION "x\tclaude\t\\0\n");
	check(report, HEAD "file\t.claude/rules/a.md" VERSION, input, "");
	check(report, HEAD "json-member\t.mcp.json" VERSION, input, "");
	bndl_report_free(report);
	return 0;
}
