/* Hashing the wanted outputs. A source file is hashed once, however many copies of it are wanted.
 */
#include "base/path.h"
#include "base/str.h"
#include "plan/step.h"

typedef struct task {
	bndl__file *file; /* one of these two */
	bndl__claim *claim;
} task;

typedef struct digest_batch {
	bndl__session *session;
	bndl__buffer tasks;
	uint64_t bytes;
} digest_batch;

static void add_file(digest_batch *batch, bndl__file *file)
{
	if (file->digested)
		return;
	bndl__put_bytes(&batch->tasks, &(task){ .file = file }, sizeof(task));
	batch->bytes += file->stat.size;
	file->digested = true;
}

static bool was_denied(const bndl_report *worker)
{
	const bndl_diagnostic *error = bndl__list_at(&worker->diagnostics, 0);

	return error && bndl__equal(error->code, "permission-denied");
}

static void run_task(bndl_report *worker, size_t index, void *data)
{
	const digest_batch *batch = data;
	const task *each = (const task *)(void *)batch->tasks.data + index;
	const bndl__recipe copy = { .file = each->file };
	const bndl__recipe *recipe = each->file ? &copy : &each->claim->output->content;
	bndl__cache_key key = bndl__recipe_key(recipe, batch->session->workspace.opened);
	bndl__version version = { 0 };

	if (!bndl__cache_find(&batch->session->state.cache, key, &version) &&
	    bndl__produce(worker, recipe, BNDL__NO_HANDLE, NULL, &version))
		bndl__cache_add(&batch->session->state.cache, key, version);
	if (each->file)
		each->file->digest = version.digest;
	else
		each->claim->version = version;
	if (each->file && was_denied(worker)) {
		each->file->digested = false;
		worker->diagnostics.count = 0;
	}
}

static void run_batch(digest_batch *batch)
{
	bndl__session *session = batch->session;
	size_t count = batch->tasks.length / sizeof(task);

	bndl__parallel(session->report, &session->workspace.context->run_options,
		       (bndl__batch){ BNDL_PHASE_COMPARE, count, run_task, batch, batch->bytes,
				      .label = "hashing sources" });
	bndl__buffer_free(&batch->tasks);
}

void bndl__digest_files(bndl__session *session, const bndl__list *files)
{
	digest_batch batch = { session, bndl__buffer_new(&session->report->arena) };

	BNDL__EACH (bndl__file, file, files)
		add_file(&batch, file);
	run_batch(&batch);
}

static void digest_entry(bndl__session *session, bndl__claim *claim)
{
	bndl__arena *arena = &session->report->arena;
	bndl__buffer value = bndl__buffer_new(arena);

	bndl__assemble(session->report, &claim->output->content, &value);
	claim->value = bndl__buffer_keep(&value);
	claim->version.digest = bndl__entry_digest(arena, claim->output->entry.form, claim->value);
}

static void add_claim(digest_batch *batch, const bndl_step *step, bndl__claim *claim)
{
	if (bndl__is_entry(step))
		digest_entry(batch->session, claim);
	else if (bndl__is_copy(&claim->output->content))
		add_file(batch, claim->output->content.file);
	else
		bndl__put_bytes(&batch->tasks, &(task){ .claim = claim }, sizeof(task));
}

void bndl__require_digest(bndl__session *session, bndl__refusals *refusals,
			  bndl__bundle_request *bundle, const bndl__file *file)
{
	bndl_report *report = session->report;
	size_t mark = report->diagnostics.count;

	if (file->digested || bndl__is_stopped(refusals, bundle) || report->arena.failed)
		return;
	bndl__fail_os(report, BNDL__OS_DENIED,
		      bndl__display_path(session->workspace.folder, file->location), "cannot read")
		->status = BNDL_INVALID;
	bndl__refuse_bundle(report, refusals, bundle, mark);
}

static void finish_copy(bndl__round *round, bndl__claim *claim)
{
	const bndl__file *file = claim->output->content.file;

	claim->version = (bndl__version){ file->digest, file->stat.size };
	bndl__require_digest(round->session, &round->refusals, claim->request, file);
}

void bndl__digest_wanted(bndl__round *round)
{
	digest_batch batch = { round->session, bndl__buffer_new(&round->report->arena) };

	BNDL__FOR (step, &round->steps)
		for (bndl__claim *claim = step->outcome.claims; claim; claim = claim->next)
			if (claim->output)
				add_claim(&batch, step, claim);
	run_batch(&batch);
	BNDL__FOR (step, &round->steps)
		for (bndl__claim *claim = step->outcome.claims; claim; claim = claim->next)
			if (claim->output && !bndl__is_entry(step) &&
			    bndl__is_copy(&claim->output->content))
				finish_copy(round, claim);
}
