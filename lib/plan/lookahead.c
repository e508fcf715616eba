/* Examining the outputs on record is most of a run with little to do. It needs nothing of what is
 * wanted, so other threads do it while this one composes. They stay out of the site, whose places
 * are not theirs to share, and what they found is handed to it afterwards.
 */
#include "plan/step.h"

struct bndl__lookahead {
	bndl__crew crew;
	bndl__arena memory;
	int folder;
	bndl__list holdings;
	bndl__stamp *stamps;
};

static void examine(bndl_report *worker, size_t index, void *data)
{
	const struct bndl__lookahead *ahead = data;
	const bndl__holding *holding = ahead->holdings.items[index];

	(void)worker;
	/* After a failure the site looks for itself, and reports what it meets. */
	(void)bndl__stat(ahead->folder, holding->path, &ahead->stamps[index]);
}

static void add_files(struct bndl__lookahead *ahead, const bndl__list *holdings)
{
	BNDL__EACH (const bndl__holding, holding, holdings)
		if (holding->entry.form == BNDL__WHOLE_FILE)
			bndl__list_add(&ahead->memory, &ahead->holdings, holding);
}

void bndl__plan_look_ahead(bndl_plan *plan)
{
	struct bndl__lookahead *ahead = NULL;

	if (!plan->lookahead && !plan->spots.count && !bndl__halted(&plan->report))
		ahead = bndl__alloc(&plan->report.arena, sizeof(*ahead));
	if (!ahead)
		return;
	ahead->folder = plan->site.fd;
	BNDL__EACH (const bndl__party, party, &plan->parties)
		if (party->recorded)
			add_files(ahead, &party->recorded->holdings);
	ahead->stamps =
		bndl__alloc_raw(&ahead->memory, ahead->holdings.count * sizeof(bndl__stamp));
	if (!ahead->stamps)
		ahead->holdings.count = 0;
	bndl__crew_start(
		&ahead->crew, &plan->report, &plan->site.context->pacing,
		(bndl__batch){ BNDL_PHASE_COMPARE, ahead->holdings.count, examine, ahead });
	plan->lookahead = ahead;
}

void bndl__finish_lookahead(bndl_plan *plan)
{
	struct bndl__lookahead *ahead = plan->lookahead;

	if (!ahead)
		return;
	plan->lookahead = NULL;
	bndl__crew_finish(&ahead->crew);
	/* A halt leaves stamps unset. */
	if (!bndl__halted(&plan->report))
		BNDL__EACH (const bndl__holding, holding, &ahead->holdings)
			bndl__site_learn(&plan->site, holding->path, &ahead->stamps[holding_index]);
	bndl__scratch_free(&ahead->memory, &plan->report.arena);
}
