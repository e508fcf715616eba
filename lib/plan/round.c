/* Running the stages of a round in order. */
#include "plan/step.h"

static void forget_outcomes(const bndl__session *session)
{
	BNDL__FOR (target, &session->targets) {
		target->whole.outcome = (struct bndl__outcome){ 0 };
		if (target->shared)
			BNDL__FOR (step, &target->shared->steps)
				step->outcome = (struct bndl__outcome){ 0 };
	}
}

/* The step is kept as a copy, since the next round decides it anew. */
static void note_conflict(bndl__round *round, const bndl_step *step)
{
	bndl__arena *arena = &round->report->arena;

	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next)
		if (claim->wanted && !bndl__is_stopped(&round->refusals, claim->request))
			BNDL__ADD_COPY(arena, &round->refusals, claim->request);
	BNDL__ADD(arena, &round->conflicts, bndl__clone(arena, step, sizeof(*step)));
}

bndl__round bndl__plan_round(bndl__session *session, const bndl__request *request,
			     const bndl__outputs *outputs)
{
	static void (*const stages[])(
		bndl__round *) = { bndl__gather_claims,    bndl__digest_wanted,   bndl__observe,
				   bndl__recognise_merges, bndl__check_git_index, bndl__decide };
	bndl__round round = { session, session->report, request, .losses = outputs->losses };

	forget_outcomes(session);
	BNDL__FOR (bundle, &outputs->bundles)
		BNDL__ADD_COPY(&round.report->arena, &round.bundles, bundle->request, bundle,
			       .next_written = { bundle->request->id });
	for (size_t i = 0; i < BNDL__COUNT(stages); i++) {
		if (bndl__halted(round.report) || round.refusals.count)
			return round;
		stages[i](&round);
	}
	BNDL__FOR (step, &round.steps)
		if (step->outcome.action == BNDL_ACTION_CONFLICT && !session->is_inspection)
			note_conflict(&round, step);
	return round;
}
