#include "os/parallel.h"

#include "os/thread.h"

/* A thread costs about as much as a few dozen small files. Neighbouring ones tend to share a folder
 * and its lock in the kernel, so many jobs are handed out in runs. */
enum { JOBS_PER_THREAD = 48, BYTES_PER_THREAD = 256 * 1024, RUN_LENGTH = 16 };

typedef struct bndl__worker worker;

bool bndl__progress(bndl_report *report, const bndl__pacing *pacing, bndl_phase phase, size_t done,
		    size_t total)
{
	if (pacing->progress)
		pacing->progress(pacing->progress_data, phase, done, total);
	if (!pacing->cancel || !pacing->cancel(pacing->cancel_data))
		return true;
	bndl__error(report, BNDL_CANCELLED, "cancelled", NULL, "cancelled; nothing was changed");
	return false;
}

static void run_job(worker *self, size_t index)
{
	bndl__crew *crew = self->crew;
	const bndl__batch *batch = &crew->batch;
	bndl_report *report = &self->report;

	if (self != crew->workers ||
	    bndl__progress(report, crew->pacing, batch->phase, index, batch->count))
		batch->job(report, index, batch->data);
	if (bndl__halted(report))
		crew->stopped = true;
	BNDL__EACH (bndl_diagnostic, diagnostic, &report->diagnostics) {
		diagnostic->order = index;
		bndl__list_add(&report->arena, &self->raised, diagnostic);
	}
	report->diagnostics.count = 0;
}

/* False if no job was left. */
static bool run_some(worker *self)
{
	bndl__crew *crew = self->crew;
	size_t count = crew->batch.count;
	size_t run = count < JOBS_PER_THREAD ? 1 : RUN_LENGTH;
	size_t first = atomic_fetch_add(&crew->next, run);

	for (size_t i = first; i < first + run && i < count && !crew->stopped; i++)
		run_job(self, i);
	return first + run < count && !crew->stopped;
}

static void *run_thread(void *data)
{
	worker *self = data;

	while (run_some(self))
		continue;
	self->crew->report->workers--;
	return NULL;
}

/* Starts what threads it may. Another crew may hold them for now, so it is tried again later. */
static void recruit(bndl__crew *crew)
{
	while (crew->size < crew->wanted && crew->report->workers + 1 < crew->allowed) {
		worker *added = &crew->workers[crew->size];

		added->crew = crew;
		crew->report->workers++;
		if (bndl__start_thread(&added->thread, run_thread, added)) {
			crew->size++;
		} else {
			crew->report->workers--;
			crew->wanted = crew->size;
		}
	}
}

static size_t least(uint64_t one, size_t other)
{
	return one < other ? (size_t)one : other;
}

/* most is how many threads can have something to do, the host's included. */
static void start(bndl__crew *crew, bndl_report *report, const bndl__pacing *pacing,
		  bndl__batch batch, size_t most)
{
	uint64_t useful = batch.count / JOBS_PER_THREAD + batch.bytes / BYTES_PER_THREAD;

	*crew = (bndl__crew){ report, pacing, batch, .size = 1, .workers = { { crew } } };
	crew->wanted = least(useful, least(most, BNDL__MOST_THREADS));
	crew->allowed = pacing->threads;
	if (crew->wanted > 1 && !crew->allowed)
		crew->allowed = bndl__processor_count();
	recruit(crew);
}

static void merge_diagnostics(bndl_report *report, worker *workers, size_t count)
{
	for (;;) {
		const bndl_diagnostic *first = NULL;
		worker *holder = NULL;

		for (worker *each = workers; each < workers + count; each++) {
			const bndl_diagnostic *next = bndl__list_at(&each->raised, each->merged);

			if (next && (!first || next->order < first->order)) {
				first = next;
				holder = each;
			}
		}
		if (!holder)
			return;
		holder->merged++;
		bndl__list_add(&report->arena, &report->diagnostics, first);
	}
}

void bndl__crew_start(bndl__crew *crew, bndl_report *report, const bndl__pacing *pacing,
		      bndl__batch batch)
{
	/* The host is busy meanwhile, so even one job is worth a thread. */
	start(crew, report, pacing, batch, batch.count + 1);
}

void bndl__crew_finish(bndl__crew *crew)
{
	bndl_report *report = crew->report;

	if (bndl__halted(report))
		crew->stopped = true;
	while (run_some(crew->workers))
		recruit(crew);
	for (size_t i = 1; i < crew->size; i++)
		(void)pthread_join(crew->workers[i].thread, NULL);
	for (size_t i = 0; i < crew->size; i++)
		bndl__arena_adopt(&report->arena, &crew->workers[i].report.arena);
	merge_diagnostics(report, crew->workers, crew->size);
}

void bndl__parallel(bndl_report *report, const bndl__pacing *pacing, bndl__batch batch)
{
	bndl__crew crew;

	if (bndl__halted(report))
		return;
	start(&crew, report, pacing, batch, batch.count);
	bndl__crew_finish(&crew);
}
