/* The first pass of most saves, whose operands are deployed files of local artifacts. It runs the
 * pipeline over a request that has only those artifacts, and only the records of those files.
 *
 * An artifact can render otherwise without the rest of its bundle, as when it refers to another. So
 * the pass counts only if each file comes out as it is on record.
 */
#include "base/path.h"
#include "base/str.h"
#include "ops/save/save.h"
#include "plan/step.h"

#include <string.h>

typedef struct narrow_pass {
	bndl__saver *saver;
	bndl__arena *arena;
	bndl__deployment deployment; /* the saver's, with a request of its own */
	bndl__map paths;             /* of the operands, as given and with their links followed */
	bndl__map names;             /* of the artifacts that have outputs there */
} narrow_pass;

static bool is_named(const narrow_pass *self, const char *path, const bndl__entry_key *entry)
{
	const char *home = self->saver->session->workspace.home;

	return entry->form == BNDL__WHOLE_FILE &&
	       bndl__map_get(&self->paths, bndl__without_tilde(self->arena, home, path));
}

static bndl__list named_records(const narrow_pass *self, const bndl__list *records)
{
	bndl__list named = { 0 };

	BNDL__EACH (const bndl__output_record, record, records)
		if (is_named(self, record->path, &record->entry))
			bndl__list_add(self->arena, &named, record);
	return named;
}

/* False unless each record belongs to one artifact. */
static bool note_artifacts(narrow_pass *self, const bndl__list *records)
{
	BNDL__EACH (const bndl__output_record, record, records) {
		const char *slash = record->part ? strchr(record->part, '/') : NULL;

		if (!slash)
			return false;
		bndl__map_put(self->arena, &self->names, slash + 1, record);
	}
	return true;
}

/* Requests what the bundle has at the operands, if anything. False if it cannot be had alone. */
static bool request_part(narrow_pass *self, const bndl__bundle_request *whole)
{
	const bndl__deployment *deployment = &self->saver->deployment;
	bndl__receipt receipt = *whole->recorded;
	bndl__ledger_entry written = { whole->id };

	receipt.outputs = named_records(self, &receipt.outputs);
	if (!receipt.outputs.count)
		return true;

	const bndl_bundle *source = bndl__local_source(&deployment->sources, whole->id);
	bndl__bundle_request *part =
		bndl__request_bundle(self->arena, self->deployment.request, whole->id);

	if (!part || !source || source->invalid || source->depth != BNDL__MANIFEST_ONLY ||
	    !bndl__is_local(deployment, whole) || !note_artifacts(self, &receipt.outputs))
		return false;
	if (whole->written)
		written.outputs = named_records(self, &whole->written->outputs);
	part->recorded = bndl__clone(self->arena, &receipt, sizeof(receipt));
	part->written = bndl__clone(self->arena, &written, sizeof(written));
	part->source = bndl__clone(self->arena, source, sizeof(*source));
	part->refresh = part->scope = receipt.providers;
	part->is_sought = part->is_loaded = true;
	if (!part->source || self->arena->failed)
		return false;
	part->source->findings = (bndl__list){ 0 };
	part->source->only_names = &self->names;
	return true;
}

static bool request_parts(narrow_pass *self)
{
	const bndl__request *whole = self->saver->deployment.request;
	bndl__deployment *deployment = &self->deployment;

	*deployment = self->saver->deployment;
	deployment->driver.data = deployment;
	deployment->driver.request = (bndl__request){ whole->slots, .choices = whole->choices };
	deployment->request = &deployment->driver.request;
	deployment->quickref = NULL;
	BNDL__FOR (operand, &self->saver->operands) {
		const char *given = bndl__display_path(self->saver->session->workspace.folder,
						       operand->location);

		if (!bndl__is_file(&operand->node->stat))
			return false;
		bndl__map_put(self->arena, &self->paths, given, operand);
		bndl__map_put(self->arena, &self->paths, operand->node->path, operand);
	}
	BNDL__FOR (request, &whole->bundles)
		if (request->recorded && !request_part(self, request))
			return false;
	return true;
}

static bool load_parts(narrow_pass *self)
{
	bndl__deployment_guard(&self->deployment, &(bndl__list){ 0 });
	BNDL__FOR (part, &self->deployment.request->bundles) {
		bndl__deployment_load(&self->deployment, BNDL__LIST_OF_ONE(part->source),
				      BNDL__CONTENT);
		if (part->source->invalid || bndl__halted(self->saver->report))
			return false;
	}
	return true;
}

/* A shared file must stay unread here, as its reading depends on all the claims on it. */
static void keep_named_outputs(const narrow_pass *self, bndl__bundle_outputs *bundle)
{
	size_t count = 0;

	BNDL__FOR (each, &bundle->wanted)
		if (is_named(self, each->output->path, &each->output->entry))
			bundle->wanted.any.items[count++] = each;
	bundle->wanted.count = count;
}

static bool is_as_on_record(const bndl__saver *saver, const bndl__path_node *node)
{
	const bndl_step *step = node->target_file ? &node->target_file->whole : NULL;

	return step && step->outcome.winner && !step->outcome.rival &&
	       step->seen == BNDL__SEEN_CONTENT &&
	       bndl__is_from_present_source(saver->session, step);
}

static bool plan_parts(narrow_pass *self, bndl__round *round)
{
	bndl__saver *saver = self->saver;
	const bndl__outputs outputs = bndl__drive_to_outputs(&self->deployment.driver);

	if (bndl__halted(saver->report))
		return false;
	BNDL__FOR (bundle, &outputs.bundles)
		keep_named_outputs(self, bundle);
	*round = bndl__plan_round(saver->session, self->deployment.request, &outputs);
	if (round->refusals.count || bndl__halted(saver->report))
		return false;
	BNDL__FOR (operand, &saver->operands)
		if (!is_as_on_record(saver, operand->node))
			return false;
	return true;
}

bool bndl__plan_named_files(bndl__saver *saver, bndl__round *round)
{
	bndl__arena *arena = &saver->report->arena;
	size_t mark = saver->report->diagnostics.count;
	narrow_pass *self = bndl__clone(arena, &(narrow_pass){ saver, arena }, sizeof(*self));
	bool counts = self && request_parts(self) && load_parts(self) && plan_parts(self, round);

	bndl__report_divert(saver->report, mark, NULL);
	return counts;
}
