/* Adding a folder or a repository to bundlelife.sources, and deploying what was chosen from it. */
#include "base/path.h"
#include "base/str.h"
#include "ops/arguments.h"
#include "ops/deploy/named_source.h"
#include "source/choice.h"

#include <bundlelife/choose.h>

enum { MOST_OFFERED = 60 };

/* A bundle that is being added, and its setting. */
typedef struct addition {
	bndl_bundle *bundle;
	bndl__added_source source;
} addition;

typedef BNDL__LIST_OF(addition) additions;

static bndl__list without_repeats(bndl__arena *arena, bndl__list strings)
{
	bndl__list unique = { 0 };

	BNDL__EACH (const char, string, &strings)
		bndl__list_add_unique(arena, &unique, bndl__trim(arena, string));
	return unique;
}

/* Whether the two name the same thing, though perhaps at different refs. */
static bool is_same_source(const bndl__added_source *left, const bndl__added_source *right)
{
	return bndl__equal(left->folder, right->folder) &&
	       bndl__equal(left->plugin, right->plugin) &&
	       bndl__equal(left->git.url, right->git.url) &&
	       bndl__equal(left->git.path, right->git.path);
}

/* The URL or the path of the source that was added under the same id, or NULL if the new one may
 * replace it. */
static const char *conflicting_source(const bndl__added_source *old, const bndl_bundle *owner,
				      const bndl__added_source *source, const bndl_bundle *bundle)
{
	if (!old || !owner || is_same_source(old, source))
		return NULL;
	if (old->git.url)
		return old->git.url;
	return owner->invalid || bndl__equal(owner->content, bundle->content) ?
		       NULL :
		       owner->identity.display_path;
}

/* A receipt goes by id, so a bundle that took another's id would take its files away. */
static void check_id(bndl__deployment *deployment, const bndl_bundle *bundle,
		     const bndl__added_source *source)
{
	const char *id = bundle->identity.id;
	const bndl_bundle *owner = bndl__find_source(deployment, id);
	const bndl__bundle_request *request = bndl__find_bundle(deployment->request, id);
	const bndl__identity *recorded =
		request && request->recorded ? request->recorded->identity : NULL;
	const char *taken_by = NULL;
	const char *hint = "remove that bundle first";

	if (owner && owner == bndl__bundle_find(&deployment->sources.local, id)) {
		taken_by = owner->identity.display_path;
		hint = "a local bundle needs no adding: bundlectl use deploys it";
	} else if (request && request->is_added) {
		taken_by = conflicting_source(
			bndl__find_added(&deployment->session->project.choices, id), owner, source,
			bundle);
	} else if (recorded && recorded->origin != bundle->identity.origin) {
		taken_by = recorded->display_path;
	}
	if (taken_by)
		bndl__error(deployment->report, BNDL_REFUSED, "id-taken",
			    bundle->identity.display_path,
			    "not added, because the id \"%s\" is taken by %s", id, taken_by)
			->hint = hint;
	else if (bundle->identity.type == BNDL_TYPE_PROVIDER)
		bndl__error(deployment->report, BNDL_INVALID, "provider-bundle",
			    bundle->identity.display_path,
			    "a provider bundle has nothing of its own to deploy")
			->hint = "add the folder above its providers/ to projectLocal.searchPaths";
}

/* A source that is added again keeps its pins, so it is given its id before it is opened. */
static void match_existing_source(bndl__deployment *deployment, bndl__added_source *source,
				  bndl__git_address *address)
{
	BNDL__FOR (old, &deployment->session->project.choices.sources) {
		const char *tree = bndl__path_join(&deployment->report->arena,
						   old->git.ref ? old->git.ref : "",
						   old->git.path ? old->git.path : "");

		if (bndl__equal(old->git.url, source->git.url) && !source->git.path &&
		    bndl__equal(tree, address->ref_and_path)) {
			source->git = address->location = old->git;
			address->ref_and_path = NULL;
		}
		if (is_same_source(old, source))
			source->id = old->id;
	}
}

static void open_bundle(bndl__deployment *deployment, additions *all, const char *folder,
			bndl__git_address address, bndl__added_source source)
{
	bndl_report *report = deployment->report;
	size_t mark = report->diagnostics.count;

	match_existing_source(deployment, &source, &address);

	bndl_bundle *bundle = bndl__open_added(&deployment->git, &source, folder, &address);

	if (!bundle && !bndl__failed_since(report, mark))
		bndl__error(
			report, BNDL_NOT_FOUND, "not-found", source.folder, "%s",
			bndl__recorded_pins(&deployment->git, source.id) ?
				"its pinned commit is not in the cache, and this call is offline" :
				"not a folder that holds a bundle");
	if (!bundle)
		return;
	BNDL__FOR (earlier, all)
		if (bndl__equal(earlier->source.id, bundle->identity.id))
			bndl__error(report, BNDL_REFUSED, "id-taken", source.folder,
				    "the plugins %s and %s both have the id \"%s\"",
				    earlier->source.plugin, source.plugin, bundle->identity.id);
	source.id = bundle->identity.id;
	if (!bundle->invalid)
		check_id(deployment, bundle, &source);
	BNDL__ADD_COPY(&report->arena, all, bundle, source);
}

/* One bundle for each plugin that is named, or one for the folder. They are loaded whole. */
static additions open_bundles(bndl__deployment *deployment, bndl__named_source *named,
			      const bndl_add_options *options)
{
	bndl_report *report = deployment->report;
	bndl__arena *arena = &report->arena;
	bndl__list plugins = without_repeats(
		arena, bndl__read_strings(report, options->plugins, options->plugin_count));
	bndl__added_source source = { .prefix = bndl__copy(arena, options->prefix) };
	bndl__list bundles = { 0 };
	additions all = { 0 };
	const char *folder;

	if (!bndl__locate_named_source(named, deployment->session, &source, &folder))
		return all;
	deployment->git.request = (bndl__git_request){ options->flags, BNDL__PIN_IF_NEW };
	for (size_t i = 0; !bndl__halted(report) && (i == 0 || i < plugins.count); i++) {
		source.plugin = bndl__list_at(&plugins, i);
		open_bundle(deployment, &all, folder, named->address, source);
	}
	BNDL__FOR (each, &all)
		bndl__list_add(arena, &bundles, each->bundle);
	bndl__deployment_load(deployment, &bundles, BNDL__CONTENT);
	BNDL__EACH (const bndl_bundle, bundle, &bundles)
		if (bundle->invalid)
			bndl__report_include(report, &bundle->findings, false);
	return all;
}

/* A hint that lists the artifacts as KIND/NAME: those of one bundle, or with NULL of all. */
static const char *artifacts_hint(bndl__arena *arena, const additions *all, const addition *one)
{
	bndl__list names = { 0 };
	size_t count = 0;

	BNDL__FOR (each, all)
		BNDL__EACH (const bndl_artifact, artifact, &each->bundle->artifacts)
			if ((!one || one == each) && count++ < MOST_OFFERED)
				bndl__list_add(arena, &names, bndl__part_of(arena, artifact));
	if (count > MOST_OFFERED)
		bndl__list_add(arena, &names,
			       bndl__format(arena, "and %zu more", count - MOST_OFFERED));
	return count ? bndl__concat(arena, "it offers ", bndl__join(arena, &names, ", "), "") :
		       "it offers no artifacts";
}

/* Gives each bundle those items of `only` that name something of it. */
static void distribute_only(bndl_report *report, const additions *all, const bndl__list *only)
{
	bndl__arena *arena = &report->arena;
	size_t mark = report->diagnostics.count;

	BNDL__EACH (const char, item, only) {
		bool is_known = false;

		BNDL__FOR (each, all) {
			if (!bndl__offers(each->bundle, item))
				continue;
			bndl__list_add(arena, &each->source.only, item);
			is_known = true;
		}
		if (!is_known)
			bndl__error(report, BNDL_NOT_FOUND, "unknown-artifact", NULL,
				    "the source has no artifact \"%s\"", item)
				->hint = artifacts_hint(arena, all, NULL);
	}
	if (only->count && !bndl__failed_since(report, mark))
		BNDL__FOR (each, all)
			if (!each->source.only.count)
				bndl__error(report, BNDL_NOT_FOUND, "unknown-artifact", NULL,
					    "nothing is chosen from %s", each->source.id)
					->hint = artifacts_hint(arena, all, each);
}

/* A choice that may not be made leaves the bundle valid, with an error among its findings. */
static void apply_choices(bndl__deployment *deployment, const addition *added)
{
	bndl_report *report = deployment->report;

	bndl__apply_choices(report, added->bundle, &added->source);
	bndl__vet_git_bundle(&deployment->git, added->bundle);
	BNDL__EACH (const bndl_diagnostic, finding, &added->bundle->findings)
		if (finding->severity == BNDL_SEVERITY_ERROR)
			bndl__list_add(&report->arena, &report->diagnostics, finding);
}

/* Puts the bundle and its setting in the place of those that were read, and deploys it. */
static void deploy(bndl__deployment *deployment, addition *added)
{
	bndl__arena *arena = &deployment->report->arena;
	bndl__choices *choices = &deployment->session->project.choices;
	bndl__added_source *old = bndl__find_added(choices, added->source.id);
	bndl__bundle_request *request =
		bndl__request_bundle(arena, deployment->request, added->source.id);

	if (!request)
		return;
	if (old) {
		*old = added->source;
	} else {
		BNDL__ADD(arena, &choices->sources, &added->source);
		bndl__list_add(arena, &deployment->added, added->bundle);
	}
	BNDL__EACH (const bndl_bundle, bundle, &deployment->added)
		if (bndl__equal(bundle->identity.id, request->id))
			deployment->added.items[bundle_index] = added->bundle;
	request->is_added = true;
	bndl__change_setting(deployment, (bndl__setting_change){
						 BNDL_CONFIG_SET, "sources", request->id, request,
						 bndl__added_source_json(arena, &added->source) });
	bndl__deployment_use(deployment, added->bundle);
}

static void plan_addition(bndl_plan *plan, bndl__named_source *named,
			  const bndl_add_options *options)
{
	bndl__deployment *deployment = plan->data;
	bndl_report *report = deployment->report;
	size_t mark = report->diagnostics.count;
	bndl__list only = without_repeats(
		&report->arena, bndl__read_strings(report, options->only, options->only_count));
	const additions all = open_bundles(deployment, named, options);

	if (!bndl__failed_since(report, mark))
		distribute_only(report, &all, &only);
	if (!bndl__failed_since(report, mark))
		BNDL__FOR (each, &all)
			apply_choices(deployment, each);
	if (bndl__failed_since(report, mark))
		return;
	BNDL__FOR (each, &all)
		deploy(deployment, each);
	bndl__judge_and_plan(plan);
}

static void make(bndl_plan *plan, const bndl_context *context, const void *given)
{
	const bndl_add_options *options = given;
	bndl__deployment *deployment = plan->data;
	bndl_report *report = &plan->report;
	bndl__named_source named;

	if (!bndl__require(report, options->source && *options->source ? options->source : NULL,
			   "the source to add"))
		return;
	if (options->prefix && !bndl__is_prefix(options->prefix)) {
		bndl__error(report, BNDL_INVALID, "bad-name", NULL,
			    "\"%s\" is not a prefix: that has " BNDL__PREFIX_FORM, options->prefix);
		return;
	}
	if (!bndl__read_named_source(&named, report, context, options))
		return;
	deployment->is_all_or_nothing = true;
	deployment->named_folder = named.path;
	if (bndl__open_for_providers(plan, context, options->providers, options->provider_count))
		plan_addition(plan, &named, options);
}

const bndl__operation bndl__add_operation = { sizeof(bndl__deployment), make,
					      bndl__deployment_revise, bndl__deployment_applied };
