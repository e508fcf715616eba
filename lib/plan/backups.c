/* Where the user's bytes are saved, and found again. Each plan takes a new numbered folder, so none
 * is overwritten.
 */
#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"
#include "plan/step.h"
#include "store/rows.h"

#include <inttypes.h>
#include <string.h>

static const char *next_folder(bndl_plan *plan)
{
	bndl__site *site = &plan->site;
	bndl__arena *arena = &plan->report.arena;
	const char *name = bndl__path_join(arena, site->local, "backups");
	const bndl__place *all = bndl__site_reach(site, name);
	bndl__list nodes = { 0 };
	uint64_t last = 0;
	int error =
		all && all->stamp.mode ? bndl__list_folder(arena, site->fd, all->path, &nodes) : 0;

	if (all && all != bndl__site_name(site, name))
		error = ELOOP;
	if (error)
		bndl__fail_os(&plan->report, error, name, "cannot keep backups");
	BNDL__EACH (const bndl__node, node, &nodes) {
		uint64_t number;

		if (bndl__parse_number(&number, node->name) && number > last && number < UINT32_MAX)
			last = number;
	}
	return bndl__format(arena, "%s/%" PRIu64, all ? all->path : name, last + 1);
}

const char *bndl__backup_path(bndl_plan *plan, const char *path)
{
	if (!plan->backups)
		plan->backups = next_folder(plan);
	return bndl__path_join(&plan->report.arena, plan->backups, path + (*path == '/'));
}

void bndl__name_backups(bndl_plan *plan)
{
	BNDL__EACH (bndl__spot, spot, &plan->spots)
		spot->backup = NULL;
	BNDL__EACH (const bndl_step, step, &plan->claimed)
		if (step->turn.overwrites && !step->spot->backup)
			step->spot->backup = bndl__backup_path(plan, step->turn.lead->path);
}

/* The ledger may be forged, so a backup counts only where backups are, and through no link. */
static bndl__place *backup_at(bndl_plan *plan, const char *path)
{
	bndl__site *site = &plan->site;
	const bndl__place *local = bndl__site_find(site, site->local);

	if (!local || !bndl__path_is_plain(path + (*path == '/')) ||
	    !bndl__path_below(bndl__path_join(&plan->report.arena, local->path, "backups"), path))
		return NULL;

	bndl__place *place = bndl__site_find(site, path);

	if (place && place->error)
		bndl__fail_os(&plan->report, place->error, path, "cannot examine");
	return place && S_ISREG(place->stamp.mode) && strcmp(place->path, path) == 0 ? place : NULL;
}

static bool read_saved_entry(bndl_plan *plan, const bndl__entry_key *entry,
			     bndl__original *original)
{
	bndl__document *saved =
		bndl__plan_open_document(plan, original->backup, entry->form, &original->version);

	if (!saved || bndl__document_find(saved, entry, &original->value) != BNDL__ENTRY_PRESENT)
		return false;
	original->version.digest =
		bndl__entry_digest(&plan->report.arena, entry->form, original->value);
	return true;
}

static bool read_saved_file(bndl_plan *plan, bndl__original *original)
{
	const char *path = original->backup->path;
	bndl__stamp stamp;
	int error = bndl__read_version(plan->site.fd, path, BNDL__HASH_CONTENT, &original->version,
				       &stamp);

	if (error)
		bndl__fail_os(&plan->report, error, path, "cannot read");
	return !error;
}

const bndl__original *bndl__find_original(bndl_plan *plan, const bndl_step *step)
{
	for (const bndl__claim *claim = step->turn.claims; claim; claim = claim->next) {
		const char *path = claim->written ? claim->written->displaced : NULL;
		bndl__original original = { path ? backup_at(plan, path) : NULL };

		if (original.backup &&
		    (bndl__is_entry(step) ? read_saved_entry(plan, &step->entry, &original) :
					    read_saved_file(plan, &original)))
			return bndl__clone(&plan->report.arena, &original, sizeof(original));
	}
	return NULL;
}
