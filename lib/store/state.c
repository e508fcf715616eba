#include "store/state.h"

#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"

#include <string.h>

#define PERSONAL_FOLDER BNDL__LOCAL_FOLDER "/receipts"
#define SUFFIX ".json"

static void read_receipt(bndl__state *state, bndl__site *site, const char *path, const char *id)
{
	bndl__place *place = bndl__site_reach(site, path);

	if (place && place->stamp.mode)
		bndl__list_add(&site->report->arena, &state->receipts,
			       bndl__receipt_read(site, &state->roster, place, id));
}

/* seen holds the ids so far: the team's receipt counts before a personal one. */
static void read_folder(bndl__state *state, bndl__site *site, const char *folder, bndl__map *seen)
{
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
			read_receipt(state, site, bndl__path_join(arena, folder, node->name), id);
	}
}

bool bndl__state_read(bndl__state *state, bndl__site *site)
{
	size_t mark = site->report->diagnostics.count;
	bndl__map seen = { 0 };

	bndl__roster_init(&state->roster);
	if (state->sole_receipt) {
		read_receipt(state, site, state->sole_receipt, NULL);
	} else {
		read_folder(state, site, BNDL__RECEIPTS_FOLDER, &seen);
		if (!bndl__failed_since(site->report, mark))
			read_folder(state, site, PERSONAL_FOLDER, &seen);
		if (!bndl__failed_since(site->report, mark))
			bndl__ledger_read(&state->ledger, site, &state->roster);
	}
	return !bndl__failed_since(site->report, mark);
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
