/* The shadow check: whether a bundle may replace what it collides with. bundlectl(1) lists the
 * verdicts.
 */
#ifndef BNDL_RESOLVE_VERDICT_H
#define BNDL_RESOLVE_VERDICT_H

#include "resolve/disabled.h"
#include "resolve/originals.h"

#include <bundlelife/verdict.h>

struct bndl_verdict {
	bndl_ruling ruling;
	const bndl_bundle *bundle;
	const bndl_artifact *artifact; /* NULL for a phantom, and for one that the bundle drops */
	const bndl_artifact *other;    /* what it collides with; NULL for a phantom */
	bndl_kind kind;
	const char *id;
	const char *clash_hint; /* from bndl__clash_hint(), for a duplicate; or NULL */
};

/* Whether the verdict keeps its bundle from being deployed. */
static inline bool bndl__verdict_blocks(const bndl_verdict *verdict)
{
	return verdict->ruling >= BNDL_RULING_UNSAFE;
}

/* The bundle of the other artifact, or its file if no bundle owns it; NULL for a phantom. */
const char *bndl__verdict_other(const bndl_verdict *verdict);

/* A bundle to be judged, with the facts about it. */
typedef struct bndl__subject {
	const bndl_bundle *bundle;
	const bndl__receipt *recorded; /* or NULL */
	/* From bndl__find_namesake(), or NULL. If it has anything safety-critical, the two are
	 * ready for bndl__is_exact_copy(). */
	const bndl__original *namesake;
	bool withdraws; /* from a provider on record, for which its platforms now say "none" */
	/* Safety-critical files in the providers' folders that no bundle owns. If there are any,
	 * the bundle's artifact files have their digests. */
	bndl__artifacts protected_files;
	const bndl__choices *choices; /* or NULL; what they disable is judged as if it were gone */
} bndl__subject;

typedef BNDL__LIST_OF(bndl__subject) bndl__subjects;

typedef struct bndl__judgement {
	const bndl__subject *subject;
	BNDL__LIST_OF(const bndl_verdict) verdicts;
	bndl__list verified_overrides; /* as in a receipt */
	bool is_refused;
} bndl__judgement;

typedef BNDL__LIST_OF(bndl__judgement) bndl__judgements;

/* Judges the subjects against each other and against the originals. Without an installation, an
 * override that a receipt shows as verified stands if its original is nowhere to be seen. */
bndl__judgements bndl__judge(bndl__arena *arena, const bndl__subjects *subjects,
			     const bndl__originals *originals, bool has_installation);
/* The judgement on that bundle, or NULL. */
const bndl__judgement *bndl__judgement_of(const bndl__judgements *judgements,
					  const bndl_bundle *bundle);
/* The verdict that refuses the artifact itself as unsafe, or NULL. */
const bndl_verdict *bndl__unsafe_verdict(const bndl__judgements *judgements,
					 const bndl_artifact *artifact);

/* The verdict as a warning, or as an error if it blocks. */
void bndl__report_verdict(bndl_report *report, const bndl_verdict *verdict);

#endif
