/* Disabling and enabling bundles and artifacts. Both change the settings that were read, and then
 * refresh the bundles concerned, so that the resolver decides as it will in any later call.
 */
#include "base/name.h"
#include "base/path.h"
#include "base/str.h"
#include "ops/arguments.h"
#include "ops/deploy/deployment.h"
#include "source/git/consent.h"

/* What one of the user's names stands for. */
typedef struct target {
	bndl__artifact_selector selector;
	bndl__bundle_request *request; /* NULL if no such bundle is known */
	bndl_bundle *source;           /* loaded whole; NULL if it is out of reach */
	const bndl_artifact *artifact; /* NULL for a whole bundle, or if it has no such artifact */
} target;

static bool is_quickref(const target *named)
{
	return !named->selector.name &&
	       bndl__equal_nocase(named->selector.bundle, BNDL__QUICKREF_SELECTOR);
}

static const bndl_artifact *find_artifact(const bndl__artifact_selector *selector,
					  const bndl__list *artifacts)
{
	BNDL__EACH (const bndl_artifact, artifact, artifacts)
		if (selector->name && bndl__selects(selector, artifact))
			return artifact;
	return NULL;
}

static void find_target(bndl__deployment *deployment, target *named)
{
	bndl__arena *arena = &deployment->report->arena;
	const char *id = is_quickref(named) ? BNDL__QUICKREF_ID : named->selector.bundle;

	if (!bndl__find_source(deployment, id) && !bndl__find_bundle(deployment->request, id))
		id = bndl__lower(arena, id);
	named->request = bndl__find_bundle(deployment->request, id);
	if (named->request && named->request->recorded && !is_quickref(named))
		named->source = bndl__source_on_record(deployment, named->request);
	else
		named->source = bndl__find_source(deployment, id);
	if (!named->source)
		return;
	named->request = bndl__request_bundle(arena, deployment->request, id);
	bndl__deployment_load(deployment, BNDL__LIST_OF_ONE(named->source), BNDL__CONTENT);
	named->artifact = find_artifact(&named->selector, &named->source->artifacts);
	if (!named->artifact)
		named->artifact = find_artifact(&named->selector, &named->source->withheld);
}

static void refuse_bundle(bndl__deployment *deployment, const char *id)
{
	bndl__arena *arena = &deployment->report->arena;
	bndl__list ids = { 0 };

	bndl__list_add(arena, &ids, BNDL__QUICKREF_SELECTOR);
	BNDL__EACH (const bndl_bundle, bundle, &deployment->sources.local)
		bndl__list_add(arena, &ids, bundle->identity.id);
	BNDL__FOR (request, &deployment->request->bundles)
		bndl__list_add(arena, &ids, request->id);
	bndl__error(deployment->report, BNDL_NOT_FOUND, "unknown-bundle", NULL,
		    "no bundle has the id \"%s\"", id)
		->hint = bndl__suggest(arena, &ids, id, "see bundlectl list");
}

static void refuse_artifact(const bndl__deployment *deployment, const target *named)
{
	bndl_report *report = deployment->report;
	bndl__arena *arena = &report->arena;
	const bndl__list unapproved = bndl__unapproved_artifacts(&deployment->git, named->source);
	const bndl_artifact *withheld = find_artifact(&named->selector, &unapproved);
	bndl__list names = { 0 };

	if (withheld) {
		bndl__refuse_unapproved(report, withheld);
		return;
	}
	BNDL__EACH (const bndl_artifact, artifact, &named->source->artifacts)
		bndl__list_add(arena, &names, bndl__selector_for(arena, artifact));
	bndl__error(report, BNDL_NOT_FOUND, "unknown-artifact", NULL, "%s has no %s \"%s\"",
		    named->source->identity.id, bndl_kind_name(named->selector.kind),
		    named->selector.name)
		->hint =
		names.count ? bndl__choice_hint(arena, &names, named->selector.text) : NULL;
}

/* False, after an error, unless the name stands for something whose outputs can be made anew. */
static bool check_target(bndl__deployment *deployment, const target *named)
{
	bndl_report *report = deployment->report;

	if (is_quickref(named))
		return true;
	if (!named->request)
		refuse_bundle(deployment, named->selector.bundle);
	else if (!named->source)
		bndl__error(report, BNDL_REFUSED, "source-unread", NULL,
			    "%s stays as it is, as its source is out of reach", named->request->id)
			->hint =
			"bring the source within reach (for an upstream bundle, with --upstream), or remove the bundle";
	else if (named->source->invalid)
		bndl__report_include(report, &named->source->findings, false);
	else if (named->selector.name && !named->artifact)
		refuse_artifact(deployment, named);
	else
		return true;
	return false;
}

static void change_list(bndl__deployment *deployment, const target *named, bndl_config_edit edit,
			const char *setting, const char *item)
{
	bndl__change_setting(deployment,
			     (bndl__setting_change){ edit, setting, item, named->request });
}

/* False, after an error, if it is a personal bundle's, as the team shares the settings. */
static bool may_be_named(bndl_report *report, const target *named, const char *hint)
{
	if (!named->source || !bndl__origin_of(&named->source->identity)->is_private)
		return true;
	bndl__error(report, BNDL_REFUSED, "personal-bundle", NULL,
		    "%s is a personal bundle, which the project's settings cannot name",
		    named->request->id)
		->hint = hint;
	return false;
}

/* Puts an opt-in hook into bundlelife.enableHooks, or takes it out. */
static void switch_hook(bndl__deployment *deployment, const target *named, bool is_on)
{
	bndl__arena *arena = &deployment->report->arena;
	bndl__list *enabled = &deployment->session->project.enabled_hooks;
	const bndl_artifact *artifact = named->artifact;
	bndl__list others = { 0 };

	if (!artifact || !artifact->hook || !artifact->hook->opt_in)
		return;

	const char *item = bndl__path_join(arena, artifact->owner->id, artifact->name);

	if (bndl__list_has_string(enabled, item) == is_on ||
	    !may_be_named(deployment->report, named,
			  "take \"optIn\" out of the hook, and run bundlectl use"))
		return;
	BNDL__EACH (const char, other, enabled)
		if (!bndl__equal(other, item))
			bndl__list_add(arena, &others, other);
	if (is_on)
		bndl__list_add(arena, &others, item);
	*enabled = others;
	change_list(deployment, named, is_on ? BNDL_CONFIG_ADD : BNDL_CONFIG_UNSET, "enableHooks",
		    item);
}

/* Whether an item of the setting is for the very thing that was named, in any spelling. */
static bool is_item_for(const bndl__artifact_selector *item, const target *named)
{
	const bndl__artifact_selector *given = &named->selector;

	if (named->artifact && item->name)
		return bndl__selects(item, named->artifact);
	return bndl__same_name(item->bundle, given->bundle) && item->kind == given->kind &&
	       bndl__same_name(item->name, given->name);
}

static void add_item(bndl__deployment *deployment, const target *named)
{
	bndl__arena *arena = &deployment->report->arena;
	bndl__choices *choices = &deployment->session->project.choices;
	bndl__artifact_selector item;

	BNDL__FOR (each, &choices->disabled)
		if (is_item_for(each, named))
			return;
	/* The name in the source still holds when the prefix changes. */
	bndl__parse_selector(&item, arena,
			     named->artifact ? bndl__selector_for(arena, named->artifact) :
			     named->source   ? named->source->identity.id :
					       BNDL__QUICKREF_SELECTOR);
	BNDL__ADD(arena, &choices->disabled, bndl__clone(arena, &item, sizeof(item)));
	change_list(deployment, named, BNDL_CONFIG_ADD, "disabled", item.text);
}

static void disable(bndl__deployment *deployment, const target *named)
{
	bndl_report *report = deployment->report;

	if (!check_target(deployment, named) ||
	    !may_be_named(report, named,
			  "move what you do not want out of the bundle, and run bundlectl use"))
		return;
	add_item(deployment, named);
	switch_hook(deployment, named, false);
	if (named->source)
		BNDL__EACH (const bndl_artifact, artifact, &named->source->artifacts)
			if (bndl__selects(&named->selector, artifact) &&
			    bndl__resists_disabling(deployment->request->choices, artifact))
				bndl__refuse_disabling(report, artifact);
	if (named->request->recorded)
		bndl__deployment_refresh(deployment, named->request);
}

void bndl__deployment_disable(bndl__deployment *deployment, const bndl_artifact *artifact)
{
	bndl__arena *arena = &deployment->report->arena;
	target named = { 0 };

	if (!bndl__parse_selector(&named.selector, arena, bndl__selector_for(arena, artifact)))
		return;
	find_target(deployment, &named);
	disable(deployment, &named);
}

/* Returns whether the setting had anything for the name. */
static bool remove_items(bndl__deployment *deployment, const target *named)
{
	bndl__choices *choices = &deployment->session->project.choices;
	const bndl__artifact_selectors before = choices->disabled;

	choices->disabled = (bndl__artifact_selectors){ 0 };
	BNDL__FOR (item, &before) {
		if (is_item_for(item, named))
			change_list(deployment, named, BNDL_CONFIG_UNSET, "disabled", item->text);
		else
			BNDL__ADD(&deployment->report->arena, &choices->disabled, item);
	}
	return choices->disabled.count < before.count;
}

/* An item that no longer names anything can be taken off the list too. */
static void enable(bndl__deployment *deployment, const target *named)
{
	if ((!remove_items(deployment, named) && !check_target(deployment, named)) ||
	    !named->request)
		return;
	switch_hook(deployment, named, true);
	if (named->request->recorded || is_quickref(named))
		bndl__deployment_refresh(deployment, named->request);
	else if (named->source && !bndl__is_upstream(&named->source->identity) &&
		 named->source->identity.type != BNDL_TYPE_PROVIDER)
		bndl__deployment_use(deployment, named->source);
}

static void plan_changes(bndl_plan *plan, const bndl_context *context,
			 const bndl_deploy_options *options,
			 void (*change)(bndl__deployment *, const target *))
{
	bndl__deployment *deployment = plan->data;
	bndl_report *report = &plan->report;
	bndl__list names = bndl__read_strings(report, options->bundles, options->bundle_count);

	if (options->provider_count)
		bndl__error(report, BNDL_MISUSE, "usage", NULL,
			    "the setting holds for every provider, so none may be named");
	if (!bndl__require(report, names.items, "a bundle or an artifact") ||
	    bndl__failed_since(report, 0) ||
	    !bndl__deployment_open(deployment, &plan->session, context))
		return;

	size_t mark = report->diagnostics.count;

	BNDL__EACH (const char, name, &names) {
		target named = { 0 };

		if (!bndl__read_selector(&named.selector, report, name))
			continue;
		find_target(deployment, &named);
		if (!bndl__halted(report))
			change(deployment, &named);
	}
	deployment->is_all_or_nothing = true;
	if (!bndl__failed_since(report, mark))
		bndl__judge_and_plan(plan);
}

static void make_disable(bndl_plan *plan, const bndl_context *context, const void *options)
{
	plan_changes(plan, context, options, disable);
}

static void make_enable(bndl_plan *plan, const bndl_context *context, const void *options)
{
	plan_changes(plan, context, options, enable);
}

const bndl__operation bndl__disable_operation = { sizeof(bndl__deployment), make_disable,
						  bndl__deployment_revise,
						  bndl__deployment_applied };
const bndl__operation bndl__enable_operation = { sizeof(bndl__deployment), make_enable,
						 bndl__deployment_revise,
						 bndl__deployment_applied };
