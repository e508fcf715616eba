/* Moving the pins of git sources to what their refs name now, and deploying that. */
#include "base/str.h"
#include "ops/arguments.h"
#include "ops/deploy/deployment.h"
#include "state/pins.h"

#include <bundlelife/choose.h>

enum { SHORT_COMMIT = 12 };

/* A plugin that could not be opened may lie in another repository too. */
static bool comes_from_git(const bndl__added_source *source, const bndl_bundle *bundle)
{
	return source->git.url || bundle->identity.pins || (source->plugin && bundle->invalid);
}

static bool check_names(bndl__deployment *deployment)
{
	bndl_report *report = deployment->report;
	const bndl__git_request *request = &deployment->git.request;
	const bndl__choices *choices = &deployment->session->project.choices;
	size_t mark = report->diagnostics.count;
	bndl__list known = { 0 };

	BNDL__EACH (const bndl_bundle, bundle, &deployment->added) {
		const bndl__added_source *source = bndl__find_added(choices, bundle->identity.id);

		if (request->ref ? source->git.url != NULL : comes_from_git(source, bundle))
			bndl__list_add(&report->arena, &known, source->id);
	}
	BNDL__EACH (const char, name, &request->ids)
		if (!bndl__list_has_string(&known, name))
			bndl__error(report, BNDL_NOT_FOUND, "unknown-bundle", NULL,
				    "no bundle \"%s\" was added from git", name)
				->hint =
				known.count && !bndl__find_source(deployment, name) ?
					bndl__choice_hint(&report->arena, &known, name) :
					"bundlectl use brings all other bundles up to date";
	return !bndl__failed_since(report, mark);
}

static void note_newer(bndl_report *report, const char *id, const bndl__pin *old,
		       const bndl__pin *pin)
{
	if (old && pin && !bndl__equal(old->commit, pin->commit))
		bndl__note(report, "newer-commit", NULL, "%s: %.*s -> %.*s (%s of %s)", id,
			   SHORT_COMMIT, old->commit, SHORT_COMMIT, pin->commit,
			   pin->location.ref ? pin->location.ref : "the default branch",
			   pin->location.url)
			->bundle = id;
}

static void update_bundle(bndl__deployment *deployment, bndl_bundle *bundle,
			  const bndl__added_source *source)
{
	bndl__arena *arena = &deployment->report->arena;
	const bndl__pins *old = bndl__recorded_pins(&deployment->git, source->id);
	const bndl__pins *pins = bundle->identity.pins;

	if (old && pins) {
		note_newer(deployment->report, source->id, old->source, pins->source);
		note_newer(deployment->report, source->id, old->plugin, pins->plugin);
	}
	if (deployment->git.request.ref && !bundle->invalid)
		bndl__change_setting(
			deployment,
			(bndl__setting_change){ BNDL_CONFIG_SET, "sources", source->id,
						bndl__find_bundle(deployment->request, source->id),
						bndl__added_source_json(arena, source) });
	bndl__deployment_use(deployment, bundle);
}

static void make(bndl_plan *plan, const bndl_context *context, const void *given)
{
	const bndl_update_options *options = given;
	bndl__deployment *deployment = plan->data;
	bndl_report *report = &plan->report;
	const bndl__list names =
		bndl__read_strings(report, options->bundles, options->bundle_count);

	if (options->ref && names.count != 1)
		bndl__error(report, BNDL_MISUSE, "usage", NULL,
			    "a new ref is for one bundle, by name")
			->hint = "bundlectl update NAME --ref REF";
	deployment->git.request = (bndl__git_request){ options->flags, BNDL__MOVE_PINS, names,
						       bndl__copy(&report->arena, options->ref) };
	if ((options->flags & BNDL_GIT_ALLOW_RUN) && !(options->flags & BNDL_GIT_FETCH) &&
	    !options->ref) {
		deployment->git.request.policy = BNDL__KEEP_PINS;
		bndl__note(
			report, "pins-kept", NULL,
			"this call is offline, so it approves the pinned code and looks for nothing newer");
	}
	if (bndl__failed_since(report, 0) || !bndl__open_for_providers(plan, context, NULL, 0) ||
	    !check_names(deployment))
		return;
	BNDL__EACH (bndl_bundle, bundle, &deployment->added) {
		const bndl__added_source *source =
			bndl__find_added(&plan->session.project.choices, bundle->identity.id);

		if (names.count ? bndl__list_has_string(&names, source->id) :
				  comes_from_git(source, bundle))
			update_bundle(deployment, bundle, source);
	}
	bndl__judge_and_plan(plan);
}

const bndl__operation bndl__update_operation = { sizeof(bndl__deployment), make,
						 bndl__deployment_revise,
						 bndl__deployment_applied };
