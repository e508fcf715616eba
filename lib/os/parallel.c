#include "os/parallel.h"

#include "os/thread.h"

/* A thread costs about as much as a few dozen small files. */
enum { JOBS_PER_THREAD = 48, BYTES_PER_THREAD = 256 * 1024, SHORTEST_RUN = 16 };

typedef struct bndl__worker worker;

bool bndl__is_cancelled(bndl_report *report, const bndl__run_options *run_options)
{
	const bndl__run_options *host = bndl__current_options(run_options);

	if (report->ignores_cancel || !host->cancel || !host->cancel(host->cancel_data))
		return false;
	bndl__error(report, BNDL_CANCELLED, "cancelled", NULL, "cancelled; nothing was changed");
	return true;
}

/* Each batch of a phase counts on from where the one before it ended. */
static void tell_host(bndl_report *report, const bndl__run_options *run_options,
		      const bndl__batch *batch, size_t done)
{
	static const char *const labels[] = { "reading", "comparing", "writing new files",
					      "putting files in place", "fetching" };
	const bndl__run_options *host = bndl__current_options(run_options);
	bndl__progress_count *count = &report->progress[batch->phase];

	if (done <= count->done || batch->count != count->total)
		count->before += count->total;
	count->done = done;
	count->total = batch->count;
	if (host->progress)
		host->progress(host->progress_data, batch->phase, count->before + done,
			       count->before + batch->count);
	if (host->labelled_progress)
		host->labelled_progress(host->labelled_progress_data, batch->phase,
					batch->label ? batch->label : labels[batch->phase],
					count->before + done, count->before + batch->count);
}

bool bndl__progress(bndl_report *report, const bndl__run_options *run_options, bndl_phase phase,
		    size_t done, size_t total)
{
	tell_host(report, run_options, &(bndl__batch){ phase, total }, done);
	return !bndl__is_cancelled(report, run_options);
}

static void run_job(worker *self, size_t index)
{
	bndl__worker_pool *pool = self->pool;
	const bndl__batch *batch = &pool->batch;
	bndl_report *report = &self->report;

	if (self == pool->workers)
		tell_host(pool->report, pool->run_options, batch, index);
	if (self != pool->workers || !bndl__is_cancelled(report, pool->run_options))
		batch->job(report, index, batch->data);
	if (bndl__halted(report))
		pool->stopped = true;
	BNDL__EACH (bndl_diagnostic, diagnostic, &report->diagnostics) {
		diagnostic->order = index;
		bndl__list_add(&report->arena, &self->raised, diagnostic);
	}
	report->diagnostics.count = 0;
}

/* Neighbouring files tend to share a folder and its lock in the kernel, so jobs are handed out in
 * long runs. These get shorter towards the end, so that the threads finish together. */
static size_t run_length(size_t count, size_t begun)
{
	size_t share = (begun < count ? count - begun : 0) / BNDL__MOST_THREADS / 2;

	if (count < JOBS_PER_THREAD)
		return 1;
	return share > SHORTEST_RUN ? share : SHORTEST_RUN;
}

/* False if no job was left. */
static bool run_some(worker *self)
{
	bndl__worker_pool *pool = self->pool;
	size_t count = pool->batch.count;
	size_t run = run_length(count, pool->next);
	size_t first = atomic_fetch_add(&pool->next, run);

	for (size_t i = first; i < first + run && i < count && !pool->stopped; i++)
		run_job(self, i);
	return first + run < count && !pool->stopped;
}

static void *run_thread(void *data)
{
	worker *self = data;

	while (run_some(self))
		continue;
	self->pool->report->workers--;
	return NULL;
}

static void init_worker(bndl__worker_pool *pool, worker *added)
{
	added->pool = pool;
	added->report.overlay = pool->report->overlay;
	added->report.ignores_cancel = pool->report->ignores_cancel;
	added->report.recording = pool->report->recording;
}

/* Starts as many threads as the call's limit leaves. Another pool may be using them for now, so
 * this is tried again later. */
static void start_threads(bndl__worker_pool *pool)
{
	while (pool->size < pool->wanted && pool->report->workers + 1 < pool->allowed) {
		worker *added = &pool->workers[pool->size];

		init_worker(pool, added);
		pool->report->workers++;
		if (bndl__start_thread(&added->thread, run_thread, added)) {
			pool->size++;
		} else {
			pool->report->workers--;
			pool->wanted = pool->size;
		}
	}
}

static size_t least(uint64_t one, size_t other)
{
	return one < other ? (size_t)one : other;
}

static size_t allowed_threads(const bndl__run_options *run_options)
{
	return run_options->threads ? run_options->threads : bndl__processor_count();
}

/* most is how many threads can have something to do, the host's included. */
static void start(bndl__worker_pool *pool, bndl_report *report,
		  const bndl__run_options *run_options, bndl__batch batch, size_t most)
{
	uint64_t useful = batch.count / JOBS_PER_THREAD + batch.bytes / BYTES_PER_THREAD;

	*pool = (bndl__worker_pool){ report, run_options, batch, .size = 1 };
	init_worker(pool, pool->workers);
	pool->wanted = least(useful, least(most, BNDL__MOST_THREADS));
	pool->allowed = pool->wanted > 1 ? allowed_threads(run_options) : 1;
	start_threads(pool);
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

void bndl__pool_start(bndl__worker_pool *pool, bndl_report *report,
		      const bndl__run_options *run_options, bndl__batch batch)
{
	/* The host is busy meanwhile, so even one job is worth a thread. */
	start(pool, report, run_options, batch, batch.count + 1);
}

void bndl__pool_finish(bndl__worker_pool *pool)
{
	bndl_report *report = pool->report;

	if (bndl__halted(report))
		pool->stopped = true;
	while (run_some(pool->workers))
		start_threads(pool);
	for (size_t i = 1; i < pool->size; i++)
		(void)pthread_join(pool->workers[i].thread, NULL);
	for (size_t i = 0; i < pool->size; i++) {
		bndl__arena_adopt(&report->arena, &pool->workers[i].report.arena);
		bndl__list_extend(&report->arena, &report->inputs, &pool->workers[i].report.inputs);
	}
	merge_diagnostics(report, pool->workers, pool->size);
}

void bndl__parallel(bndl_report *report, const bndl__run_options *run_options, bndl__batch batch)
{
	bndl__worker_pool pool;

	if (bndl__halted(report))
		return;
	start(&pool, report, run_options, batch, batch.count);
	bndl__pool_finish(&pool);
}

static void *run_chore(void *data)
{
	const bndl__chore *chore = data;

	chore->run(chore->data);
	chore->report->workers--;
	return NULL;
}

void bndl__chore_start(bndl__chore *chore, bndl_report *report,
		       const bndl__run_options *run_options, void (*run)(void *data), void *data)
{
	*chore = (bndl__chore){ report, run, data };
	chore->has_thread = ++report->workers < allowed_threads(run_options) &&
			    bndl__start_thread(&chore->thread, run_chore, chore);
	if (!chore->has_thread)
		run_chore(chore);
}

void bndl__chore_finish(bndl__chore *chore)
{
	if (chore->has_thread)
		(void)pthread_join(chore->thread, NULL);
	chore->has_thread = false;
}
