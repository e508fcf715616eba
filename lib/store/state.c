#include "store/state.h"

#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"

#include <string.h>

#define PERSONAL_FOLDER BNDL__LOCAL_FOLDER "/receipts"
#define SUFFIX ".json"

typedef struct receipt_file {
	bndl__place *place;
	const char *id; /* that its name promises, or NULL */
} receipt_file;

static void find_receipt(bndl__state_reader *in, const char *path, const char *id)
{
	bndl__arena *arena = &in->site->report->arena;
	const receipt_file file = { bndl__site_reach(in->site, path), id };

	if (file.place && file.place->stamp.mode)
		bndl__list_add(arena, &in->files, bndl__clone(arena, &file, sizeof(file)));
}

/* seen holds the ids so far: the team's receipt counts before a personal one. */
static void find_receipts(bndl__state_reader *in, const char *folder, bndl__map *seen)
{
	bndl__site *site = in->site;
	bndl__arena *arena = &site->report->arena;
	const bndl__place *place = bndl__site_reach(site, folder);
	bndl__list nodes = { 0 };
	int error = place && place->stamp.mode ?
			    bndl__list_folder(arena, site->fd, place->path, &nodes) :
			    0;

	if (error)
		bndl__fail_os(site->report, error, folder, "cannot list");
	BNDL__EACH (const bndl__node, node, &nodes) {
		if (!bndl__ends_with(node->name, SUFFIX) || *node->name == '.')
			continue;

		const char *id =
			bndl__copy_bytes(arena, node->name, strlen(node->name) - strlen(SUFFIX));

		if (!bndl__map_claim(arena, seen, id, node))
			find_receipt(in, bndl__path_join(arena, folder, node->name), id);
	}
}

static void find_files(bndl__state_reader *in)
{
	bndl__site *site = in->site;
	size_t mark = site->report->diagnostics.count;
	bndl__map seen = { 0 };

	find_receipts(in, BNDL__RECEIPTS_FOLDER, &seen);
	if (!bndl__failed_since(site->report, mark))
		find_receipts(in, PERSONAL_FOLDER, &seen);
	if (!bndl__failed_since(site->report, mark))
		in->state->ledger.place = bndl__site_reach(
			site, bndl__path_join(&site->report->arena, site->local, "ledger"));
}

static void read_receipts(bndl_report *worker, size_t index, void *data)
{
	const bndl__state_reader *in = data;
	bndl__state *state = in->state;

	(void)index;
	BNDL__EACH (const receipt_file, file, &in->files)
		bndl__list_add(&worker->arena, &state->receipts,
			       bndl__receipt_read(worker, in->site, &state->roster, file->place,
						  file->id));
}

/* The built-in providers have the same seats in every roster. */
static void reseat_ledger(bndl__state *state, bndl_report *report, const bndl__roster *read_with)
{
	if (read_with->count == BNDL__PROVIDER_COUNT)
		return;
	BNDL__EACH (const bndl__account, account, &state->ledger.accounts) {
		BNDL__EACH (bndl__holding, holding, &account->holdings) {
			bndl__provider_set set = 0;

			BNDL__EACH_SEAT (seat, read_with, holding->providers)
				set |= bndl__roster_add(&state->roster, report, seat->name, NULL);
			if (!set)
				return;
			holding->providers = set;
		}
	}
}

void bndl__state_start_reading(bndl__state_reader *reader, bndl__state *state, bndl__site *site)
{
	size_t mark = site->report->diagnostics.count;
	uint64_t bytes = 0;

	bndl__roster_init(&state->roster);
	*reader = (bndl__state_reader){ state, site, .ledger_roster = state->roster };
	if (state->sole_receipt)
		find_receipt(reader, state->sole_receipt, NULL);
	else
		find_files(reader);
	BNDL__EACH (const receipt_file, file, &reader->files)
		bytes += file->place->stamp.size;
	bndl__crew_start(&reader->crew, site->report, &site->context->pacing,
			 (bndl__batch){ BNDL_PHASE_READ, 1, read_receipts, reader, bytes });
	reader->failed = bndl__failed_since(site->report, mark);
	if (!state->ledger.place)
		return;
	bndl__ledger_read(&state->ledger, site, &reader->ledger_roster);
	bndl__report_divert(site->report, mark, &reader->ledger_findings);
	bndl__cache_load(&state->cache, site);
}

bool bndl__state_finish_reading(bndl__state_reader *reader)
{
	bndl_report *report = reader->site->report;
	size_t mark = report->diagnostics.count;

	bndl__crew_finish(&reader->crew);
	bndl__report_include(report, &reader->ledger_findings, false);
	if (!bndl__failed_since(report, mark))
		reseat_ledger(reader->state, report, &reader->ledger_roster);
	return !reader->failed && !bndl__failed_since(report, mark) && !bndl__halted(report);
}

bndl__place *bndl__receipt_place(const bndl__state *state, bndl__site *site,
				 const bndl_bundle *bundle)
{
	const char *folder =
		bundle->origin == BNDL_ORIGIN_PERSONAL ? PERSONAL_FOLDER : BNDL__RECEIPTS_FOLDER;

	if (state->sole_receipt)
		return bndl__site_reach(site, state->sole_receipt);
	return bndl__site_reach(
		site, bndl__format(&site->report->arena, "%s/%s" SUFFIX, folder, bundle->id));
}
