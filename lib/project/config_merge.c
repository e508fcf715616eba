#include "project/config_merge.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "format/json/span.h"
#include "format/splice/json_entry.h"
#include "format/splice/merge.h"
#include "os/input.h"
#include "txn/workspace.h"

#include <string.h>

#define REGISTRY "/installed"

static bool has_path(bndl_report *report, const bndl__project *project, const char *path)
{
	const char *location = bndl__path_resolve(&report->arena, project->folder, path);
	bndl__file_stat stat;
	int error = bndl__path_below(project->folder, location) ?
			    bndl__input_stat(report, location, &stat) :
			    BNDL__OS_ABSENT;

	if (error && !bndl__is_absent(error))
		bndl__fail_os(report, error, path, "cannot examine");
	return !error;
}

/* Without a receipt, an entry in our shape is that of a bundle which the other side removed, unless
 * its source is still there. */
static bool was_removed(bndl_report *report, const bndl__project *project, bndl__json_span *entry)
{
	const bndl__json_span *source = bndl__span_member(&report->arena, entry, "localPath");

	return bndl__span_member(&report->arena, entry, "deployedArtifactHashes") &&
	       !(source && bndl__span_opener(source) == '"' &&
		 has_path(report, project, bndl__span_string(&report->arena, source)));
}

/* An entry of AIWG's own cannot be derived again, so the two sides must not disagree on it. */
static void sort_entries(bndl__merge *merge, const bndl__project *project, bndl__merge_side side)
{
	bndl_report *report = merge->report;
	bndl__arena *arena = &report->arena;
	bndl__json_span *registry = bndl__json_container(merge->sides[side], REGISTRY);

	if (!registry || bndl__span_opener(registry) != '{')
		return;
	BNDL__EACH (bndl__json_span, entry, bndl__span_children(arena, registry)) {
		const bndl__entry_key key = { BNDL__JSON_MEMBER, REGISTRY, entry->key };
		bool has_receipt =
			has_path(report, project,
				 bndl__format(arena, BNDL__RECEIPTS_FOLDER "/%s.json", entry->key));

		if (!has_receipt && bndl__merge_value(merge, BNDL__OURS, &key) &&
		    bndl__merge_value(merge, BNDL__THEIRS, &key))
			continue;
		bndl__list_add_copy(arena,
				    !has_receipt && was_removed(report, project, entry) ?
					    &merge->disowned :
					    &merge->owned,
				    &key, sizeof(key));
	}
}

void bndl__heal_config(bndl_report *report, bndl__project *project, size_t mark)
{
	bndl__json_file *config = &project->config;
	const char *display_path = config->display_path;
	const bndl_diagnostic *error = bndl__list_at(&report->diagnostics, mark);

	if (!error || !bndl__equal(error->code, "conflict-markers"))
		return;

	const char *text = bndl__copy(&report->arena, config->text.data);
	bndl__merge merge = { report, display_path, BNDL__JSON_MEMBER, text,
			      bndl__list_conflicts(&report->arena, text, strlen(text)) };

	if (!merge.conflicts.count || strlen(text) != config->text.length)
		return;
	report->diagnostics.count = mark;
	if (!bndl__merge_open(&merge))
		return;
	sort_entries(&merge, project, BNDL__OURS);
	sort_entries(&merge, project, BNDL__THEIRS);

	const char *healed = bndl__halted(report) ? NULL : bndl__merge_heal(&merge);

	if (!healed)
		return;
	project->conflicted_config = text;
	bndl__json_close(config);
	bndl__json_parse(config, report, display_path, healed, strlen(healed), BNDL__MAX_JSON_SIZE);
}
