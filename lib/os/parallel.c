#include "os/platform.h"

#include "os/parallel.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

/* A thread costs about as much as a few dozen small files. Neighbouring jobs tend to share a
 * folder and its lock in the kernel, so they are handed out in runs. */
enum { MOST_THREADS = 8, JOBS_PER_THREAD = 48, RUN_LENGTH = 16 };

typedef struct batch {
	const bndl__pacing *pacing;
	bndl_phase phase;
	size_t count;
	bndl__job job;
	void *data;
	atomic_size_t next;
	atomic_bool stopped;
} batch;

typedef struct worker {
	batch *batch;
	bndl_report report;
	bndl__list raised;
	size_t merged;
	pthread_t thread;
} worker;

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

static void run_job(worker *self, size_t index, bool is_host)
{
	batch *work = self->batch;
	bndl_report *report = &self->report;

	if (!is_host || bndl__progress(report, work->pacing, work->phase, index, work->count))
		work->job(report, index, work->data);
	if (bndl__halted(report))
		work->stopped = true;
	BNDL__EACH (bndl_diagnostic, diagnostic, &report->diagnostics) {
		diagnostic->order = index;
		bndl__list_add(&report->arena, &self->raised, diagnostic);
	}
	report->diagnostics.count = 0;
}

static void run_jobs(worker *self, bool is_host)
{
	batch *work = self->batch;
	size_t first;

	while (!work->stopped && (first = atomic_fetch_add(&work->next, RUN_LENGTH)) < work->count)
		for (size_t i = first; i < first + RUN_LENGTH && i < work->count; i++)
			if (!work->stopped)
				run_job(self, i, is_host);
}

static void *run_thread(void *self)
{
	run_jobs(self, false);
	return NULL;
}

static size_t thread_count(const batch *work)
{
	size_t useful = work->count / JOBS_PER_THREAD;
	size_t allowed = work->pacing->threads;

	if (useful > MOST_THREADS)
		useful = MOST_THREADS;
	if (useful > 1 && !allowed) {
		long processors = sysconf(_SC_NPROCESSORS_ONLN);

		allowed = processors > 0 ? (size_t)processors : 1;
	}
	return useful < allowed ? useful : allowed;
}

/* Returns how many workers there are, the host's thread included. */
static size_t start_threads(worker *workers, size_t wanted)
{
	sigset_t all;
	sigset_t before;
	size_t count = 1;

	if (wanted <= 1)
		return 1;
	/* The host's signal handlers must not run on our threads. */
	(void)sigfillset(&all);
	(void)pthread_sigmask(SIG_SETMASK, &all, &before);
	for (; count < wanted; count++) {
		workers[count].batch = workers[0].batch;
		if (pthread_create(&workers[count].thread, NULL, run_thread, &workers[count]) != 0)
			break;
	}
	(void)pthread_sigmask(SIG_SETMASK, &before, NULL);
	return count;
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

void bndl__parallel(bndl_report *report, const bndl__pacing *pacing, bndl_phase phase, size_t count,
		    bndl__job job, void *data)
{
	batch work = { pacing, phase, count, job, data, 0, report->arena.failed };
	worker workers[MOST_THREADS] = { { .batch = &work } };
	size_t started = start_threads(workers, thread_count(&work));

	run_jobs(&workers[0], true);
	for (size_t i = 1; i < started; i++)
		(void)pthread_join(workers[i].thread, NULL);
	for (size_t i = 0; i < started; i++)
		bndl__arena_adopt(&report->arena, &workers[i].report.arena);
	merge_diagnostics(report, workers, started);
}
