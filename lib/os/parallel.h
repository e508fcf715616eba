/* Independent jobs on several threads, with the host's progress and cancel callbacks. */
#ifndef BNDL_OS_PARALLEL_H
#define BNDL_OS_PARALLEL_H

#include "base/report.h"

#include <bundlelife/context.h>

/* How the host wants long work to run. The callbacks are called on its own thread only. */
typedef struct bndl__pacing {
	size_t threads; /* 0: by the number of processors */
	bndl_progress_callback progress;
	void *progress_data;
	bndl_cancel_callback cancel;
	void *cancel_data;
} bndl__pacing;

/* worker is the job's report. Keep no pointer to it or its arena; what is allocated there stays. */
typedef void (*bndl__job)(bndl_report *worker, size_t index, void *data);

/* Runs job for each index below count and returns when all have ended. Diagnostics reach report in
 * the order of the indexes. A failure of the system, or a cancel, skips the jobs not yet begun. */
void bndl__parallel(bndl_report *report, const bndl__pacing *pacing, bndl_phase phase, size_t count,
		    bndl__job job, void *data);

/* Tells the host how far work is. False, with an error in report, if the host cancels. */
bool bndl__progress(bndl_report *report, const bndl__pacing *pacing, bndl_phase phase, size_t done,
		    size_t total);

#endif
