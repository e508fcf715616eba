/* What is on disk. Each file is read once, and later rounds see it as the first one did. */
#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"
#include "plan/step.h"
#include "text/text_file.h"

#include <string.h>

/* Each is found from the first on, so their number is bounded. */
enum { MOST_NAMESAKES = 64 };

typedef struct observation {
	bndl_plan *plan;
	bndl__list files;
	uint64_t bytes;
} observation;

/* What the place alone tells. */
static bndl__sight classify(bndl_plan *plan, const bndl__place *place)
{
	if (place->error == EACCES)
		return BNDL__SEEN_DENIED;
	if (place->error && place->error != ELOOP && place->error != ENAMETOOLONG)
		bndl__fail_os(&plan->report, place->error, place->path, "cannot examine");
	if (place->error || bndl__zone_of(place) != BNDL__ZONE_OPEN)
		return BNDL__SEEN_OBSTACLE;
	if (!place->stamp.mode)
		return BNDL__SEEN_NOTHING;
	return S_ISREG(place->stamp.mode) ? BNDL__SEEN_CONTENT : BNDL__SEEN_OBSTACLE;
}

static void read_file(bndl_report *worker, size_t index, void *data)
{
	const observation *work = data;
	bndl_plan *plan = work->plan;
	bndl_step *step = work->files.items[index];
	bndl__spot *spot = step->spot;
	bndl__stamp stamp;
	bndl__cache_key key = bndl__file_key(&spot->place->stamp, plan->site.opened);

	if (!plan->inspecting && bndl__cache_find(&plan->state.cache, key, &step->version))
		return;

	int error = bndl__read_version(plan->site.fd, spot->place->path, BNDL__HASH_CONTENT,
				       &step->version, &stamp);

	if (!error && !plan->inspecting && bndl__stamp_equal(&stamp, &spot->place->stamp))
		bndl__cache_add(&plan->state.cache, key, step->version);
	if (error == EACCES)
		step->seen = BNDL__SEEN_DENIED;
	else if (error)
		bndl__fail_os(worker, error, spot->place->path, "cannot read");
}

bndl__document *bndl__plan_open_document(bndl_plan *plan, const bndl__place *place,
					 bndl__entry_form form, bndl__version *version)
{
	bndl_report *report = &plan->report;
	bndl__buffer read = bndl__buffer_new(&report->arena);

	if (!place->stamp.mode)
		return bndl__document_open(report, place->path, form, NULL, 0);

	bndl__reading reading = bndl__read_text(
		report, bndl__place_location(&plan->report.arena, &plan->site, place), place->path,
		BNDL__MAX_JSON_SIZE, &read, NULL);
	size_t length = read.length;
	const char *text = bndl__buffer_keep(&read);

	if (reading == BNDL__READ_ABSENT)
		bndl__fail_stale(report, place->path);
	if (reading != BNDL__READ_OK || report->arena.failed)
		return NULL;
	*version = bndl__version_of(text, length);
	if (strlen(text) == length)
		return bndl__document_open(report, place->path, form, text, length);
	bndl__error(report, BNDL_INVALID, "not-utf8", place->path, "not text: it holds a NUL byte");
	return NULL;
}

static void open_shared(bndl_plan *plan, bndl__spot *spot)
{
	bndl__shared *shared = spot->shared;
	size_t mark = plan->report.diagnostics.count;

	shared->opened = true;
	shared->document =
		bndl__plan_open_document(plan, spot->place, shared->form, &shared->version);
	bndl__report_divert(&plan->report, mark, &shared->findings);
}

/* Whether some claim on the step wrote, recorded or wants those bytes. */
static bool is_claimed(const bndl_step *step, const bndl__digest *digest)
{
	for (const bndl__claim *claim = step->turn.claims; claim; claim = claim->next)
		if (claim->wanted && bndl__digest_equal(&claim->version.digest, digest))
			return true;
	return bndl__is_as_recorded(step, digest);
}

/* The user may wire our script again, ahead of our item. The first is taken for an edit of ours
 * only if none is as we know it. */
static void pass_over_namesakes(bndl_plan *plan, bndl_step *step)
{
	bndl__document *document = step->spot->shared->document;
	bndl__entry_key key = step->entry;
	const char *value;

	while (!is_claimed(step, &step->version.digest) && ++key.ordinal < MOST_NAMESAKES &&
	       bndl__document_find(document, &key, &value) == BNDL__ENTRY_PRESENT) {
		bndl__digest digest = bndl__entry_digest(&plan->report.arena, key.form, value);

		if (!is_claimed(step, &digest))
			continue;
		step->ordinal = key.ordinal;
		step->value = value;
		step->version.digest = digest;
	}
}

static void observe_entry(bndl_plan *plan, bndl_step *step)
{
	bndl__shared *shared = step->spot->shared;
	bool same_syntax =
		step->entry.form == shared->form ||
		(bndl__is_json_form(step->entry.form) && bndl__is_json_form(shared->form));
	bndl__presence presence = BNDL__ENTRY_OBSTRUCTED;

	if (!shared->opened)
		open_shared(plan, step->spot);
	/* Links can make one file of two that need different syntax, or that one owns whole. */
	if (shared->document && same_syntax && !step->spot->whole.turn.claims)
		presence = bndl__document_find(shared->document, &step->entry, &step->value);
	if (presence == BNDL__ENTRY_PRESENT) {
		step->seen = BNDL__SEEN_CONTENT;
		step->version.digest =
			bndl__entry_digest(&plan->report.arena, step->entry.form, step->value);
		if (step->entry.form == BNDL__JSON_ITEM)
			pass_over_namesakes(plan, step);
	} else {
		step->seen =
			presence == BNDL__ENTRY_ABSENT ? BNDL__SEEN_NOTHING : BNDL__SEEN_OBSTACLE;
	}
}

void bndl__observe(bndl_plan *plan)
{
	observation work = { plan };

	BNDL__EACH (bndl_step, step, &plan->claimed) {
		if (!step->turn.in_play || step->observed)
			continue;
		step->observed = true;
		step->seen = classify(plan, step->spot->place);
		if (bndl__is_entry(step) && step->seen <= BNDL__SEEN_CONTENT) {
			observe_entry(plan, step);
		} else if (step->seen == BNDL__SEEN_CONTENT) {
			bndl__list_add(&plan->report.arena, &work.files, step);
			work.bytes += step->spot->place->stamp.size;
		}
	}
	bndl__parallel(&plan->report, &plan->site.context->pacing,
		       (bndl__batch){ BNDL_PHASE_COMPARE, work.files.count, read_file, &work,
				      work.bytes });
}

/* Whether the plan's deletions leave nothing of a file or folder. */
static bool is_cleared(bndl_plan *plan, const bndl__place *place, unsigned depth)
{
	bndl__arena *arena = &plan->report.arena;
	bndl__list nodes = { 0 };

	if (!place || !S_ISDIR(place->stamp.mode))
		return place && place->spot && place->spot->whole.turn.action == BNDL_ACTION_DELETE;
	if (depth > BNDL__MAX_FOLDER_DEPTH ||
	    bndl__list_has_string(&plan->state.ledger.users_folders, place->path) ||
	    bndl__list_folder(arena, plan->site.fd, place->path, &nodes) != 0)
		return false;
	BNDL__EACH (const bndl__node, node, &nodes) {
		const char *path = bndl__path_join(arena, place->path, node->name);

		if (node->type == BNDL__NODE_LINK ||
		    !is_cleared(plan, bndl__site_find(&plan->site, path), depth + 1))
			return false;
	}
	return nodes.count > 0;
}

const bndl__place *bndl__obstacle_of(bndl_plan *plan, const bndl_step *step)
{
	const bndl__place *place = step->spot->place;

	if (step->seen == BNDL__SEEN_OBSTACLE) {
		bool is_own_folder = !bndl__is_entry(step) && S_ISDIR(place->stamp.mode) &&
				     bndl__zone_of(place) == BNDL__ZONE_OPEN;

		return is_own_folder && is_cleared(plan, place, 0) ? NULL : place;
	}
	if (place->stamp.mode)
		return NULL;
	while (!place->stamp.mode && place->parent)
		place = place->parent;
	return S_ISDIR(place->stamp.mode) || is_cleared(plan, place, 0) ? NULL : place;
}
