#include "state/state.h"

#include "base/path.h"
#include "base/str.h"
#include "os/input.h"

#include <string.h>

#define PERSONAL_FOLDER BNDL__LOCAL_FOLDER "/receipts"
#define SUFFIX ".json"

typedef struct receipt_file {
	bndl__path_node *node;
	const char *id; /* that its name promises, or NULL */
} receipt_file;

static void find_receipt(bndl__state_reader *in, const char *path, const char *id)
{
	bndl__arena *arena = &in->workspace->report->arena;
	const receipt_file file = { bndl__workspace_reach(in->workspace, path), id };

	if (file.node && bndl__exists(&file.node->stat))
		bndl__list_add(arena, &in->files, bndl__clone(arena, &file, sizeof(file)));
}

/* seen holds the ids so far: the team's receipt counts before a personal one. */
static void find_receipts(bndl__state_reader *in, const char *folder, bndl__map *seen)
{
	bndl__workspace *workspace = in->workspace;
	bndl__arena *arena = &workspace->report->arena;
	const bndl__path_node *node = bndl__workspace_reach(workspace, folder);
	bndl__list dirents = { 0 };
	int error =
		node && bndl__exists(&node->stat) ?
			bndl__input_list(workspace->report, arena,
					 bndl__node_location(arena, workspace, node), &dirents) :
			0;

	if (error)
		bndl__fail_os(workspace->report, error, folder, "cannot list");
	BNDL__EACH (const bndl__dirent, dirent, &dirents) {
		if (!bndl__ends_with(dirent->name, SUFFIX) || *dirent->name == '.')
			continue;

		const char *id = bndl__copy_bytes(arena, dirent->name,
						  strlen(dirent->name) - strlen(SUFFIX));

		if (!bndl__map_claim(arena, seen, id, dirent))
			find_receipt(in, bndl__path_join(arena, folder, dirent->name), id);
	}
}

static void find_files(bndl__state_reader *in)
{
	bndl__workspace *workspace = in->workspace;
	size_t mark = workspace->report->diagnostics.count;
	bndl__map seen = { 0 };

	find_receipts(in, BNDL__RECEIPTS_FOLDER, &seen);
	if (!bndl__failed_since(workspace->report, mark))
		find_receipts(in, PERSONAL_FOLDER, &seen);
	if (!bndl__failed_since(workspace->report, mark))
		in->state->ledger.node = bndl__workspace_reach(
			workspace,
			bndl__path_join(&workspace->report->arena, workspace->local, "ledger"));
}

static void read_state(bndl_report *worker, size_t index, void *data)
{
	const bndl__state_reader *in = data;
	bndl__state *state = in->state;

	(void)index;
	BNDL__EACH (const receipt_file, file, &in->files)
		bndl__list_add(&worker->arena, &state->receipts,
			       bndl__receipt_read(worker, in->workspace, &state->slots, file->node,
						  file->id));
	if (state->ledger.node)
		bndl__ledger_read(&state->ledger,
				  &(bndl__ledger_context){ worker, in->workspace, &state->slots,
							   &state->receipts });
}

void bndl__state_start_reading(bndl__state_reader *reader, bndl__state *state,
			       bndl__workspace *workspace)
{
	size_t mark = workspace->report->diagnostics.count;
	uint64_t bytes = 0;

	bndl__slots_init(&state->slots);
	*reader = (bndl__state_reader){ state, workspace };
	if (state->sole_receipt)
		find_receipt(reader, state->sole_receipt, NULL);
	else
		find_files(reader);
	BNDL__EACH (const receipt_file, file, &reader->files)
		bytes += file->node->stat.size;
	bndl__pool_start(&reader->pool, workspace->report, &workspace->context->run_options,
			 (bndl__batch){ BNDL_PHASE_READ, 1, read_state, reader, bytes });
	reader->failed = bndl__failed_since(workspace->report, mark);
	if (state->ledger.node)
		bndl__cache_load(&state->cache, workspace);
}

bool bndl__state_finish_reading(bndl__state_reader *reader)
{
	bndl_report *report = reader->workspace->report;
	size_t mark = report->diagnostics.count;

	bndl__pool_finish(&reader->pool);
	return !reader->failed && !bndl__failed_since(report, mark) && !bndl__halted(report);
}

bndl__path_node *bndl__receipt_node(const bndl__state *state, bndl__workspace *workspace,
				    const bndl__identity *bundle)
{
	const char *folder =
		bndl__origin_of(bundle)->is_private ? PERSONAL_FOLDER : BNDL__RECEIPTS_FOLDER;

	if (state->sole_receipt)
		return bndl__workspace_reach(workspace, state->sole_receipt);
	return bndl__workspace_reach(workspace, bndl__format(&workspace->report->arena,
							     "%s/%s" SUFFIX, folder, bundle->id));
}
