/* The providers that a deployment is for: those that the user names, and the configured ones. */
#include "base/path.h"
#include "base/str.h"
#include "ops/arguments.h"
#include "ops/deploy/deployment.h"

static bndl__list all_bundles(bndl__deployment *deployment)
{
	bndl__arena *arena = &deployment->report->arena;
	bndl__list bundles = { 0 };

	bndl__list_extend(arena, &bundles, &deployment->sources.local);
	bndl__list_extend(arena, &bundles, &deployment->sources.upstream.bundles);
	return bundles;
}

/* A custom provider on record is written as its bundle says now, not as a receipt remembers. */
static void follow_provider_bundles(bndl__deployment *deployment)
{
	bndl__provider_slots *slots = &deployment->session->state.slots;
	bndl__list bundles = all_bundles(deployment);

	BNDL__EACH_PROVIDER (slot, slots, BNDL__ALL_PROVIDERS) {
		const bndl_bundle *bundle = bndl__provider_bundle(&bundles, slot->name);

		if (bundle)
			bndl__slots_add(slots, deployment->report, slot->name,
					bndl__provider_find(bundle->provider->extends));
	}
}

static bndl__provider_set select_provider(bndl__deployment *deployment, const char *name)
{
	bndl_report *report = deployment->report;
	bndl__provider_slots *slots = &deployment->session->state.slots;
	bndl__list bundles = all_bundles(deployment);
	const char *id;

	/* A custom provider on record can be named after its bundle has gone out of reach. */
	if (!bndl__provider_bundle(&bundles, name))
		BNDL__EACH_PROVIDER (slot, slots, BNDL__ALL_PROVIDERS)
			if (slot->provider && bndl__equal(slot->name, name))
				return slot->bit;

	const bndl__provider *provider = bndl__provider_select(report, &bundles, name, &id);

	return provider ? bndl__slots_add(slots, report, id, provider) : 0;
}

bool bndl__deployment_choose(bndl__deployment *deployment, const char *const *names, size_t count)
{
	bndl_report *report = deployment->report;
	size_t mark = report->diagnostics.count;
	bndl__list lists = bndl__read_strings(report, names, count);

	BNDL__EACH (const char, list, &lists) {
		bndl__list pieces = bndl__split(&report->arena, list, ",");

		bndl__require(report, pieces.items, "a provider's name");
		BNDL__EACH (const char, name, &pieces)
			deployment->chosen |= select_provider(deployment, name);
	}
	return !bndl__failed_since(report, mark);
}

bndl__provider_set bndl__configured_providers(bndl__deployment *deployment)
{
	bndl_report *report = deployment->report;
	size_t mark = report->diagnostics.count;
	bndl__list findings = { 0 };

	if (deployment->knows_configured)
		return deployment->configured;
	deployment->knows_configured = true;
	follow_provider_bundles(deployment);
	BNDL__EACH (const char, name, &deployment->session->project.providers)
		deployment->configured |= select_provider(deployment, name);
	/* Real configs list tools that only AIWG writes for, which must not stop the others. */
	bndl__report_divert(report, mark, &findings);
	BNDL__EACH (bndl_diagnostic, finding, &findings) {
		finding->file = bndl__display_path(deployment->session->project.folder,
						   deployment->session->project.config_location);
		finding->field = "providers";
		finding->status = BNDL_INVALID;
	}
	bndl__report_include(report, &findings, deployment->configured != 0);
	return deployment->configured;
}
