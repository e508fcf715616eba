/* Where the user's bytes are saved. Each plan takes a new numbered folder, so none is overwritten.
 */
#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"
#include "plan/step.h"
#include "store/rows.h"

#include <inttypes.h>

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
