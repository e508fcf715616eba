#include "ops/lookup.h"

#include "base/str.h"
#include "resolve/effect.h"

/* BNDL__TIERS if it cannot be found. */
static size_t tier_of(const bndl__lookup *lookup, const bndl_artifact *artifact)
{
	if (artifact->owner->origin == BNDL_ORIGIN_GENERATED)
		return BNDL__TIERS;
	switch (artifact->details->effect) {
	case BNDL_EFFECT_ACTIVE:
		return BNDL__TIER_ACTIVE;
	case BNDL_EFFECT_WITHHELD:
	case BNDL_EFFECT_UNUSED:
		return BNDL__TIER_UNUSED;
	case BNDL_EFFECT_REFUSED:
		return bndl__unsafe_verdict(&lookup->judgements, artifact) ? BNDL__TIERS :
									     BNDL__TIER_REFUSED;
	case BNDL_EFFECT_DISABLED:
		return BNDL__TIER_DISABLED;
	default:
		return BNDL__TIERS;
	}
}

bool bndl__warn_if_unfetched(bndl_report *report, const bndl_bundle *bundle)
{
	bool is_unfetched = false;

	BNDL__EACH (const bndl_diagnostic, finding, &bundle->findings) {
		if (bndl__equal(finding->code, "not-fetched"))
			is_unfetched = true;
		else if (finding->severity == BNDL_SEVERITY_ERROR)
			return false;
	}
	if (is_unfetched)
		bndl__report_include(report, &bundle->findings, true);
	return is_unfetched;
}

void bndl__look_up(bndl__lookup *lookup, bndl_report *report, const bndl_context *context)
{
	bndl__session session = { report, BNDL__NO_LOCK, .state.cache.is_read_only = true };
	bndl__deployment deployment = { .needs_all_local = true,
					.needs_heads_only = true,
					.judges_upstream = true };
	bndl__project_effects found = { 0 };

	if (bndl__deployment_open(&deployment, &session, context))
		found = bndl__find_effects(&deployment);
	*lookup = (bndl__lookup){ .unapproved = found.unapproved,
				  .judgements = deployment.judgements,
				  .choices = session.project.choices };
	BNDL__EACH (const bndl_bundle, bundle, &found.bundles)
		if (bundle->invalid && !bndl__warn_if_unfetched(report, bundle))
			bndl__warn(report, "invalid-bundle", bundle->identity.display_path,
				   "not a valid bundle, so it is passed over")
				->hint = "see bundlectl validate";
	BNDL__FOR (artifact, &found.artifacts) {
		size_t tier = tier_of(lookup, artifact);

		if (tier < BNDL__TIERS)
			BNDL__ADD(&report->arena, &lookup->tiers[tier], artifact);
	}
	bndl__session_close(&session);
}
