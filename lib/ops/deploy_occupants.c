/* The safety-critical files that already stand where a local bundle is to be deployed. */
#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "ops/deploy.h"
#include "source/load.h"
#include "target/render.h"

/* The file as an artifact if it says that it is safety-critical and is not what artifact says. */
static const bndl_artifact *read_occupant(bndl_plan *plan, const bndl_artifact *artifact,
					  const bndl__place *place)
{
	bndl_report *report = &plan->report;
	bndl_artifact found = { .kind = artifact->kind,
				.name = artifact->name,
				.file = bndl__place_file(&plan->site, place) };
	bndl__buffer text = bndl__buffer_new(&report->arena);
	size_t mark = report->diagnostics.count;
	bndl__list unwanted = { 0 };
	int error =
		bndl__read_file(plan->site.fd, place->path, BNDL__MAX_MARKDOWN_SIZE, &text, NULL);

	if (error && error != EFBIG && error != EACCES)
		bndl__fail_os(report, error, place->path, "cannot read");
	if (!error && found.file)
		bndl__read_artifact_head(report, &found, place->path, text.data,
					 bndl__utf8_valid_length(text.data, text.length));
	bndl__report_divert(report, mark, &unwanted);
	if (found.safety_critical) {
		bndl__digest digest = bndl__digest_of(BNDL__HASH_CONTENT, text.data, text.length);

		bndl__plan_digest_files(plan, &(bndl__list){ (void *[]){ artifact->file }, 1, 1 });
		found.safety_critical = !bndl__digest_equal(&digest, &artifact->file->digest);
	}
	bndl__buffer_free(&text);
	return found.safety_critical ? bndl__clone(&report->arena, &found, sizeof(found)) : NULL;
}

static void find_occupants_for(bndl_plan *plan, bndl__case *tried, const bndl__provider *writer,
			       const bndl__map *on_record, bndl__arena *scratch)
{
	bndl__arena *arena = &plan->report.arena;
	bool has_folder[BNDL__KIND_COUNT] = { false };

	for (size_t kind = 0; kind < BNDL__MARKDOWN_KINDS; kind++) {
		const char *folder = writer->places[kind].folder;
		const bndl__place *place = folder ? bndl__site_find(&plan->site, folder) : NULL;

		has_folder[kind] = place && place->stamp.mode;
	}
	BNDL__EACH (const bndl_artifact, artifact, &tried->bundle->artifacts) {
		const char *path =
			has_folder[artifact->kind] ?
				bndl__landing(scratch, writer, artifact->kind, artifact->name) :
				NULL;

		if (path && !writer->places[artifact->kind].suffix)
			path = bndl__path_join(scratch, path, BNDL__SKILL_NAME);

		const bndl__place *place =
			path && !bndl__map_get(on_record, path) ?
				bndl__site_find(&plan->site, bndl__copy(arena, path)) :
				NULL;

		if (place && S_ISREG(place->stamp.mode) && bndl__zone_of(place) == BNDL__ZONE_OPEN)
			bndl__list_add(arena, &tried->occupants,
				       read_occupant(plan, artifact, place));
	}
}

static void add_paths(bndl__arena *arena, bndl__map *paths, const bndl__list *holdings)
{
	bndl__map_reserve(arena, paths, paths->count + holdings->count);
	BNDL__EACH (const bndl__holding, holding, holdings)
		bndl__map_put(arena, paths, holding->path, holding);
}

/* A file that another bundle has on record is judged by that bundle's artifacts instead. */
void bndl__find_occupants(bndl__deployment *deployment)
{
	bndl_plan *plan = &deployment->plan;
	bndl__arena scratch = { 0 };
	bndl__map on_record = { 0 };

	BNDL__EACH (const bndl__party, party, &plan->parties) {
		if (party->recorded)
			add_paths(&scratch, &on_record, &party->recorded->holdings);
		else if (party->written)
			add_paths(&scratch, &on_record, &party->written->holdings);
	}
	BNDL__EACH (bndl__case, tried, &deployment->cases) {
		const bndl__party *party = bndl__map_get(&plan->parties_by_id, tried->bundle->id);

		BNDL__EACH_SEAT (seat, &plan->state.roster,
				 party && party->source == tried->bundle ? party->refresh : 0)
			find_occupants_for(plan, tried, seat->writer, &on_record, &scratch);
	}
	bndl__scratch_free(&scratch, &plan->report.arena);
}
