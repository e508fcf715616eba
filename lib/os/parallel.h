/* Independent jobs on several threads, with the host's progress and cancel callbacks. */
#ifndef BNDL_OS_PARALLEL_H
#define BNDL_OS_PARALLEL_H

#include "base/report.h"

#include <bundlelife/context.h>
#include <pthread.h>

#define BNDL__MOST_THREADS 8

/* How the host wants long work to run. The callbacks are called on its own thread only. */
typedef struct bndl__run_options {
	size_t threads; /* 0: by the number of processors */
	bndl_progress_callback progress;
	void *progress_data;
	bndl_cancel_callback cancel;
	void *cancel_data;
	bndl_labelled_progress_callback labelled_progress;
	void *labelled_progress_data;
	uint32_t lock_wait; /* in milliseconds */
	/* In a copy, the host's own, which it may change after a plan is made; else NULL. */
	const struct bndl__run_options *original;
} bndl__run_options;

static inline const bndl__run_options *bndl__current_options(const bndl__run_options *run_options)
{
	return run_options->original ? run_options->original : run_options;
}

/* worker is the job's report. Keep no pointer to it or its arena; what is allocated there stays. */
typedef void (*bndl__job)(bndl_report *worker, size_t index, void *data);

typedef struct bndl__batch {
	bndl_phase phase;
	size_t count;
	bndl__job job;
	void *data;
	uint64_t bytes; /* optional: how much the jobs handle, if it may be more than small files */
	const char *label; /* for the host's users; optional, as each phase has a general one */
} bndl__batch;

/* Runs the job for each index below count and returns when all have ended. Diagnostics reach report
 * in the order of the indexes. A failure of the system, or a cancel, skips the jobs not yet begun.
 */
void bndl__parallel(bndl_report *report, const bndl__run_options *run_options, bndl__batch batch);

/* The threads that work on one batch. The members are private. */
typedef struct bndl__worker_pool {
	bndl_report *report;
	const bndl__run_options *run_options;
	bndl__batch batch;
	atomic_size_t next;
	atomic_bool stopped;
	size_t allowed; /* threads, for all worker pools of the call together */
	size_t wanted;
	size_t size;
	struct bndl__worker {
		struct bndl__worker_pool *pool;
		bndl_report report;
		bndl__list raised;
		size_t merged;
		pthread_t thread;
	} workers[BNDL__MOST_THREADS]; /* the host's thread first */
} bndl__worker_pool;

/* bndl__parallel() in two halves, between which the caller does other work. The jobs may run at any
 * time until the second has returned, and the caller runs those that are left. */
void bndl__pool_start(bndl__worker_pool *pool, bndl_report *report,
		      const bndl__run_options *run_options, bndl__batch batch);
void bndl__pool_finish(bndl__worker_pool *pool);

/* Tidying up that goes on beside the call. Unlike a job, it reports nothing and is never skipped.
 * Zero is no chore. The members are private. */
typedef struct bndl__chore {
	bndl_report *report;
	void (*run)(void *data);
	void *data;
	bool has_thread;
	pthread_t thread;
} bndl__chore;

/* Runs it on another thread, or at once if the call has none to spare. The chore must be finished
 * before it is started again, and before the call returns to the host. */
void bndl__chore_start(bndl__chore *chore, bndl_report *report,
		       const bndl__run_options *run_options, void (*run)(void *data), void *data);
void bndl__chore_finish(bndl__chore *chore);

/* Asks the host. If it cancels, there is an error in report. */
bool bndl__is_cancelled(bndl_report *report, const bndl__run_options *run_options);
/* Tells the host how far work is. False, with an error in report, if the host cancels. */
bool bndl__progress(bndl_report *report, const bndl__run_options *run_options, bndl_phase phase,
		    size_t done, size_t total);

#endif
