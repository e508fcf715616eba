/* In a repository the team's bundles are rendered first, as if there were no personal ones. Those
 * follow, and get what room is left.
 */
#include "render/outputs.h"

#include "base/str.h"
#include "render/imported_hooks.h"
#include "render/personal.h"
#include "render/user_scope.h"
#include "resolve/hook_readers.h"

/* One bundle for one provider. */
typedef struct job {
	bndl__rendering rendering;
	const bndl__resolved_bundle *bundle;
	bndl__bundle_outputs *outputs;
	const bndl__provider_slot *slot;
} job;

typedef BNDL__LIST_OF(job) job_list;

typedef struct pass {
	bndl_report *report;
	bndl__arena *arena;
	const bndl__resolution *resolution;
	const bndl__project_view *view;
	bndl__outputs *outputs;
	job_list jobs;
	job_list team_jobs;      /* in the personal pass: those that were rendered before */
	bndl__list block_owners; /* ids of the bundles whose block is rendered or removed */
} pass;

/* A revisited bundle needs only the artifacts that have changed, its rules and its hooks. */
static const bndl_artifact *artifact_to_render(bndl__arena *arena, const job *work,
					       const bndl__candidate *candidate)
{
	const bndl__artifact_record *record = &candidate->record;
	bndl__provider_set bit = work->slot->bit;

	if (!(record->providers & ~record->yielded & bit))
		return NULL;
	if (!(work->bundle->revisit & bit))
		return candidate->is_fresh ? record->artifact : NULL;
	if (record->artifact->kind != BNDL_KIND_RULE && record->artifact->kind != BNDL_KIND_HOOK &&
	    !(bndl__changed_for(candidate) & bit))
		return NULL;
	return bndl__map_get(&work->bundle->current, bndl__part_of(arena, record->artifact));
}

/* A receipt lists hooks by name, but they are wired and grouped in the order of their source. */
static void order_hooks(bndl__arena *arena, bndl__list *artifacts, const bndl_bundle *source)
{
	bndl__map listed = { 0 };
	size_t next = 0;

	BNDL__EACH (const bndl_artifact, artifact, artifacts)
		if (artifact->hook)
			bndl__map_put(arena, &listed, artifact->name, artifact);
	BNDL__EACH (bndl_artifact, artifact, &source->artifacts) {
		if (!artifact->hook || !bndl__map_get(&listed, artifact->name))
			continue;
		while (!((const bndl_artifact *)artifacts->items[next])->hook)
			next++;
		artifacts->items[next++] = artifact;
	}
}

static void add_job(pass *work, const bndl__resolved_bundle *bundle, bndl__bundle_outputs *outputs,
		    const bndl__provider_slot *slot)
{
	const bndl__bundle_request *request = bundle->request;
	job *added = slot->provider ? BNDL__ADD_COPY(work->arena, &work->jobs,
						     { request->source, slot->provider }, bundle,
						     outputs, slot) :
				      NULL;

	if (!added)
		return;
	if (slot->provider == BNDL__CLAUDE)
		added->rendering.hook_readers = outputs->hook_readers = bndl__claude_hook_readers(
			work->arena, work->resolution->request->slots, request);
	BNDL__FOR (candidate, &bundle->candidates)
		bndl__list_add(work->arena, &added->rendering.artifacts,
			       artifact_to_render(work->arena, added, candidate));
	if (bundle->revisit & slot->bit)
		order_hooks(work->arena, &added->rendering.artifacts, request->source);
	if (bndl__rules_share_budget(slot->provider) &&
	    !bndl__part_providers(&request->retained, BNDL__PART_RULES))
		bndl__list_add(work->arena, &work->block_owners, request->id);
}

/* These losses belong to no artifact, and are the same for every provider. */
static void report_unsupported(pass *work, const bndl_bundle *bundle)
{
	BNDL__EACH (const bndl__pair, feature, &bundle->unsupported)
		bndl__note(work->report, "loss", NULL,
			   "%s of %s: not deployed, as a project cannot carry %s", feature->name,
			   bundle->identity.id, feature->value)
			->bundle = bundle->identity.id;
}

static void add_jobs(pass *work, bool hidden)
{
	const bndl__request *all = work->resolution->request;

	BNDL__FOR (bundle, &work->resolution->bundles) {
		const bndl__bundle_request *request = bundle->request;
		bndl__bundle_outputs *outputs =
			bndl__list_at(&work->outputs->bundles.any, bundle_index);

		if (!outputs || bndl__will_be_hidden(all, request) != hidden)
			continue;
		if (bndl__refreshed(request))
			report_unsupported(work, request->source);
		BNDL__EACH_PROVIDER (slot, all->slots, bndl__refreshed(request) | bundle->revisit)
			add_job(work, bundle, outputs, slot);
		if ((bndl__dropped(request) & bundle->budgeted) &&
		    !(bndl__kept(request) & bundle->budgeted))
			bndl__list_add(work->arena, &work->block_owners, request->id);
	}
}

static bool exists(void *data, const char *path)
{
	const bndl__project_view *view = ((const pass *)data)->view;

	return view->exists(view->data, path);
}

static bool includes(void *data, const char *path, const char *other)
{
	const bndl__project_view *view = ((const pass *)data)->view;

	return view->includes(view->data, path, other);
}

static const char *older_hooks(void *data, const bndl__provider *provider, const char *event)
{
	const bndl__project_view *view = ((const pass *)data)->view;

	return view->older_hooks(view->data, provider, event);
}

/* The bytes of the file that are not this pass's to share out: the user's text, the blocks that
 * stay, and those that were rendered for the team. */
static size_t foreign_size(void *data, const char *path)
{
	const pass *work = data;
	const bndl__project_view *view = work->view;
	size_t size = view->size_without(view->data, path, &work->block_owners);
	bndl__map seen = { 0 };

	BNDL__FOR (done, &work->team_jobs)
		BNDL__EACH (const bndl__output, output, &done->rendering.outputs)
			if (output->entry.form == BNDL__MARKDOWN_BLOCK &&
			    bndl__equal(output->path, path) &&
			    !bndl__map_claim(work->arena, &seen, output->entry.name, output))
				size += view->size_of(view->data, &output->content) +
					bndl__block_overhead(output->entry.name);
	return size;
}

static void render_jobs(pass *work)
{
	const bndl__project_facts facts = {
		work->view->enabled_hooks, exists,     foreign_size, includes, work,
		work->view->user,          older_hooks
	};
	bndl__list renderings = { 0 };

	BNDL__FOR (each, &work->jobs)
		bndl__list_add(work->arena, &renderings, &each->rendering);
	if (!bndl__halted(work->report))
		bndl__render(work->report, &facts, &renderings);
	if (facts.user)
		BNDL__FOR (each, &work->jobs)
			bndl__move_to_user_scope(work->arena, facts.user, &each->rendering);
}

/* Whether other rules of the bundle fit in its block now than its receipt says. */
static bool has_other_share(bndl__arena *arena, const job *done)
{
	bndl__map recorded = { 0 };
	size_t count = 0;

	BNDL__EACH (const bndl__output_record, record, &done->bundle->request->recorded->outputs)
		if ((record->providers & done->slot->bit) &&
		    bndl__equal(record->part, BNDL__PART_RULES))
			bndl__map_put(arena, &recorded, record->path, record);
	BNDL__EACH (const bndl__output, output, &done->rendering.outputs) {
		if (output->artifact || !bndl__equal(output->part, BNDL__PART_RULES))
			continue;
		if (!bndl__map_get(&recorded, output->path))
			return true;
		count++;
	}
	return count != recorded.count;
}

static void record_withheld(bndl__arena *arena, const job *done)
{
	bndl__map parts = { 0 };

	BNDL__EACH (const bndl__loss, loss, &done->rendering.losses)
		if (loss->withheld)
			bndl__map_put(arena, &parts, bndl__part_of(arena, loss->artifact), loss);
	if (parts.count)
		BNDL__EACH (bndl__artifact_record, record, &done->outputs->artifacts)
			if (bndl__map_get(&parts, bndl__part_of(arena, record->artifact)))
				record->withheld |= record->providers & done->slot->bit;
}

static bool has_tree_on_record(const job *done)
{
	BNDL__EACH (const bndl__output_record, record, &done->bundle->request->recorded->outputs)
		if ((record->providers & done->slot->bit) &&
		    bndl__equal(record->part, BNDL__PART_TREE))
			return true;
	return false;
}

static void collect(pass *work, const job *done)
{
	bndl__arena *arena = work->arena;
	bndl__map *reopened = &done->outputs->reopened;
	bndl__provider_set bit = done->slot->bit;
	bool is_fresh = !(done->bundle->revisit & bit);

	record_withheld(arena, done);
	if (!is_fresh && (bit & done->bundle->budgeted) && has_other_share(arena, done))
		bndl__add_part(arena, reopened, BNDL__PART_RULES, bit);
	/* An artifact that no longer gives way may be the first to need the tree. */
	if (!is_fresh && !has_tree_on_record(done) &&
	    (done->rendering.others_need_tree || done->rendering.hooks_need_tree))
		bndl__add_part(arena, reopened, BNDL__PART_TREE, bit);
	BNDL__EACH (const bndl__output, output, &done->rendering.outputs)
		if (is_fresh ||
		    (bit &
		     bndl__part_providers(reopened, output->artifact ?
							    bndl__part_of(arena, output->artifact) :
							    output->part)))
			BNDL__ADD_COPY(arena, &done->outputs->wanted, output, bit);
	if (is_fresh)
		BNDL__EACH (const bndl__loss, loss, &done->rendering.losses)
			BNDL__ADD_COPY(arena, &work->outputs->losses, *loss, done->slot->name);
}

static void render_team(pass *work)
{
	const bndl__request *all = work->resolution->request;

	add_jobs(work, false);

	size_t rendered = work->block_owners.count;

	BNDL__FOR (request, &all->bundles)
		if (bndl__will_be_hidden(all, request))
			bndl__list_add(work->arena, &work->block_owners, request->id);
	render_jobs(work);
	work->block_owners.count = rendered;
	BNDL__FOR (done, &work->jobs)
		collect(work, done);
}

/* Drops the diagnostics from `again` on that repeat one from `first` on. */
static void drop_repeats(bndl_report *report, size_t first, size_t again)
{
	bndl__list *all = &report->diagnostics;
	bndl__map said = { 0 };
	size_t count = again;

	for (size_t i = first; i < all->count; i++) {
		bndl_diagnostic *each = all->items[i];

		if (!bndl__map_claim(&report->arena, &said, each->message, each) && i >= again)
			all->items[count++] = each;
	}
	all->count = count;
}

static void render_personal(pass *work, size_t first_finding)
{
	bndl__map team_entries =
		bndl__team_entries(work->arena, work->resolution->request, work->outputs);
	size_t mark = work->report->diagnostics.count;

	work->team_jobs = work->jobs;
	work->jobs = (job_list){ 0 };
	add_jobs(work, true);
	BNDL__FOR (each, &work->jobs)
		bndl__withhold_shared_rules(work->arena, work->view, &each->rendering);
	render_jobs(work);
	if (!bndl__halted(work->report))
		drop_repeats(work->report, first_finding, mark);
	BNDL__FOR (done, &work->jobs) {
		bndl__withhold_shared_outputs(work->arena, work->view, &team_entries,
					      &done->rendering);
		collect(work, done);
	}
}

/* An artifact that is fresh for one provider and on record for another has one row in the receipt,
 * which describes the fresh one. Those come first among the candidates. */
static bndl__list records_of(bndl__arena *arena, const bndl__resolved_bundle *bundle)
{
	const bndl__bundle_request *request = bundle->request;
	bool is_mixed =
		bndl__refreshed(request) && (bndl__kept(request) || request->retained.count);
	bndl__list records = { 0 };
	bndl__map by_part = { 0 };

	BNDL__FOR (candidate, &bundle->candidates) {
		const bndl__artifact_record *own = &candidate->record;
		const char *part = is_mixed ? bndl__part_of(arena, own->artifact) : NULL;
		bndl__artifact_record *record = part ? bndl__map_get(&by_part, part) : NULL;

		if (record) {
			record->providers |= own->providers;
			record->yielded |= own->yielded;
			record->withheld |= own->withheld;
		} else if ((record = bndl__list_add_copy(arena, &records, own, sizeof(*own))) &&
			   part) {
			bndl__map_put(arena, &by_part, part, record);
		}
	}
	return records;
}

bndl__outputs bndl__render_resolution(bndl_report *report, const bndl__resolution *resolution,
				      const bndl__project_view *view)
{
	bndl__outputs outputs = { .losses = resolution->losses };
	pass work = { report, &report->arena, resolution, view, &outputs };
	size_t mark = report->diagnostics.count;

	BNDL__FOR (bundle, &resolution->bundles)
		BNDL__ADD_COPY(work.arena, &outputs.bundles, bundle->request,
			       .reopened = bundle->reopened,
			       .artifacts = records_of(work.arena, bundle));
	render_team(&work);
	if (resolution->request->hides_personal)
		render_personal(&work, mark);
	BNDL__FOR (bundle, &outputs.bundles)
		if (bundle->request->recorded)
			bndl__keep_imported_hooks(work.arena, resolution->request->slots, bundle,
						  &bundle->request->recorded->outputs, SIZE_MAX);
	return outputs;
}
