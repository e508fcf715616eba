/* Conflicts come in order and lie inside the text, and what is healed can be read. */
#include "format/splice/merge.h"

#include "base/str.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_order(const bndl__conflicts *conflicts, size_t length)
{
	size_t last_end = 0;

	BNDL__FOR (conflict, conflicts) {
		if (conflict->start < last_end || conflict->end > length)
			abort();
		for (bndl__merge_side side = BNDL__OURS; side <= BNDL__THEIRS; side++)
			if (conflict->sides[side].start <= conflict->start ||
			    conflict->sides[side].start > conflict->sides[side].end ||
			    conflict->sides[side].end >= conflict->end)
				abort();
		last_end = conflict->end;
	}
}

/* Either it fails with an error, or what it gives can be opened. */
static void check_healing(bndl__merge merge, const bndl__entry_key *owned)
{
	size_t mark = merge.report->diagnostics.count;
	const char *healed = NULL;

	if (bndl__merge_open(&merge)) {
		bndl__list_add(&merge.report->arena, &merge.owned, owned);
		merge.disowned = bndl__merge_marked_entries(&merge, BNDL__THEIRS);
		healed = bndl__merge_heal(&merge);
	}
	if (healed ? !bndl__document_open(merge.report, "f", merge.form, healed, strlen(healed)) :
		     !bndl__failed_since(merge.report, mark))
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const bndl__entry_key keys[] = { { BNDL__JSON_MEMBER, "/s", "x" },
						{ BNDL__MARKDOWN_BLOCK, "", "x" },
						{ BNDL__TOML_BLOCK, "s", "x" } };
	bndl_report report = { 0 };
	const char *text = bndl__copy_bytes(&report.arena, (const char *)data, size);
	const bndl__conflicts conflicts = bndl__list_conflicts(&report.arena, text, strlen(text));

	bndl__find_any_conflict((const char *)data, size, &(size_t){ 0 });
	check_order(&conflicts, strlen(text));
	for (size_t i = 0; conflicts.count && i < BNDL__COUNT(keys); i++)
		check_healing((bndl__merge){ &report, "f", keys[i].form, text, conflicts },
			      &keys[i]);
	bndl__arena_free(&report.arena);
	return 0;
}
