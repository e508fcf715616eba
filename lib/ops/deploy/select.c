/* Which bundles a deployment is about, and where their sources are. */
#include "base/path.h"
#include "base/str.h"
#include "ops/deploy/deployment.h"
#include "plan/step.h"
#include "project/git/ignore.h"
#include "source/manifest.h"

#include <string.h>

static bndl__provider_set scope_of(const bndl__deployment *deployment)
{
	return deployment->chosen ? deployment->chosen : BNDL__ALL_PROVIDERS;
}

static void refuse_namesake(bndl_report *report, const bndl__identity *bundle,
			    const bndl__identity *first)
{
	bndl_diagnostic *error = bndl__error(report, BNDL_REFUSED, "id-taken", bundle->display_path,
					     "not deployed, because %s has the id \"%s\" too",
					     first->display_path, bundle->id);

	error->bundle = bundle->id;
	error->hint = "give one of them another id";
}

static void assign_providers(bndl__deployment *deployment, bndl__bundle_request *request,
			     bndl__provider_set set)
{
	const bndl_bundle *bundle = request->source;

	BNDL__EACH_PROVIDER (slot, &deployment->session->state.slots, set) {
		if (!slot->provider)
			continue;
		if (!bndl__provider_excluded(slot->provider, bundle)) {
			request->refresh |= slot->bit;
			continue;
		}
		request->drop |= request->recorded ? request->recorded->providers & slot->bit : 0;
		bndl__warn(deployment->report, "platform-none", bundle->identity.display_path,
			   "not deployed to %s, for which its platforms say \"none\"", slot->name)
			->bundle = bundle->identity.id;
	}
}

/* A receipt goes by id, so a bundle that took another's would prune its files. Only the project's
 * own bundles may do that, to an upstream one. */
static const bndl__identity *owner_of_id(const bndl__deployment *deployment,
					 const bndl__bundle_request *request,
					 const bndl__identity *bundle)
{
	const bndl__origin *origin = bndl__origin_of(bundle);
	const bndl__identity *recorded = request->recorded ? request->recorded->identity : NULL;

	if (request->source && request->scope)
		return &request->source->identity;

	const bndl_bundle *added =
		request->is_added ? bndl__bundle_find(&deployment->added, bundle->id) : NULL;

	if (added && &added->identity != bundle)
		return &added->identity;
	if (origin->is_private)
		return recorded && !bndl__is_scanned(recorded) ? recorded : NULL;
	if (origin->is_scanned || bndl__is_upstream(bundle))
		return NULL;

	const bndl_bundle *local = bndl__local_source(&deployment->sources, bundle->id);

	return local ? &local->identity : NULL;
}

/* An added folder may be absent on purpose from a checkout that has its outputs. But a setting that
 * takes the id of an upstream bundle on record must not hide that bundle without an error. */
static bool is_absent_here(const bndl__bundle_request *request, const bndl_bundle *source)
{
	return request->is_added && source->is_absent && request->recorded &&
	       !bndl__is_upstream(request->recorded->identity);
}

void bndl__deployment_use(bndl__deployment *deployment, bndl_bundle *source)
{
	bndl__bundle_request *request = bndl__request_bundle(
		&deployment->report->arena, deployment->request, source->identity.id);
	bndl__provider_set set = deployment->chosen;

	if (!request || (request->source == source && request->scope))
		return;
	if (is_absent_here(request, source)) {
		bndl__deployment_refresh(deployment, request);
		return;
	}

	const bndl__identity *owner = owner_of_id(deployment, request, &source->identity);

	if (owner) {
		if (source->invalid)
			bndl__report_include(deployment->report, &source->findings, false);
		else
			refuse_namesake(deployment->report, &source->identity, owner);
		return;
	}
	request->source = source;
	request->scope = scope_of(deployment);
	request->is_sought = true;
	if (!set)
		set = bndl__configured_providers(deployment) |
		      (request->recorded ? request->recorded->providers : 0);
	if (!source->invalid)
		assign_providers(deployment, request, set);
}

bndl_bundle *bndl__find_source(const bndl__deployment *deployment, const char *id)
{
	bndl_bundle *bundle = bndl__bundle_find(&deployment->sources.local, id);

	bundle = bundle ? bundle : bndl__bundle_find(&deployment->added, id);
	return bundle ? bundle : bndl__bundle_find(&deployment->sources.upstream.bundles, id);
}

bndl_bundle *bndl__source_on_record(bndl__deployment *deployment, bndl__bundle_request *request)
{
	const bndl__identity *recorded = request->recorded ? request->recorded->identity : NULL;
	bndl_bundle *added =
		request->is_added ? bndl__bundle_find(&deployment->added, request->id) : NULL;

	if (added && !request->is_sought)
		request->source = is_absent_here(request, added) ? NULL : added;
	else if (recorded && !request->is_sought && bndl__origin_of(recorded)->find)
		request->source = bndl__origin_of(recorded)->find(&deployment->sources, recorded);
	request->is_sought = true;
	return request->source;
}

/* Whether every checkout that has the receipt would have this absolute path too, if it existed. */
static bool comes_with_clones(bndl__deployment *deployment, const char *path)
{
	bndl_report *report = deployment->report;
	const char *project = deployment->session->project.folder;
	bndl__git *git = bndl__git_open(report, deployment->session->project.context, project);

	if (!bndl__path_below(project, path) || bndl__git_is_ignored(git, path))
		return false;
	for (; strlen(path) > strlen(project); path = bndl__path_parent(&report->arena, path))
		if (bndl__git_is_submodule(git, path))
			return false;
	return true;
}

static bool corpora_come_with_clones(bndl__deployment *deployment, const char *id)
{
	bndl__arena *arena = &deployment->report->arena;

	BNDL__EACH (const char, corpus, &deployment->session->project.corpora)
		if (!comes_with_clones(deployment, bndl__format(arena, "%s/%s/-", corpus, id)))
			return false;
	return deployment->session->project.corpora.count > 0;
}

/* Whether a source that was not found has been deleted or renamed, and is not merely absent from
 * this checkout. */
static bool was_deleted(bndl__deployment *deployment, const bndl__receipt *receipt)
{
	bndl__arena *arena = &deployment->report->arena;
	const bndl__project *project = &deployment->session->project;
	const bndl__identity *recorded = receipt->identity;
	const char *path = recorded->recorded_path;

	if (receipt->is_from_aiwg || (!path && recorded->origin != BNDL_ORIGIN_CORPUS))
		return false;
	if (!path)
		return corpora_come_with_clones(deployment, recorded->id);

	const char *in_root = bndl__path_below(".aiwg", path);

	/* A name inside a folder stands for it, since an ignore rule may match only folders. */
	if (bndl__ends_with(path, "/"))
		path = bndl__concat(arena, in_root ? in_root : path, BNDL__MANIFEST_NAME, "");
	else
		in_root = NULL;
	return comes_with_clones(
		deployment,
		bndl__path_resolve(arena, in_root ? project->root : project->folder, path));
}

static void report_gone(bndl_report *report, const bndl__identity *recorded, bool is_deleted)
{
	bndl_diagnostic *finding = bndl__error(
		report, BNDL_DRIFT, "source-gone", recorded->display_path,
		"the source of %s is gone%s; its files stay", recorded->id,
		recorded->recorded_path || is_deleted ? "" : ", or lies outside the project");

	if (!is_deleted)
		finding->severity = BNDL_SEVERITY_WARNING;
	finding->bundle = recorded->id;
	finding->hint = bndl__format(&report->arena, "to take them away: bundlectl remove %s",
				     recorded->id);
}

/* An upstream is often absent on purpose, but a package or catalog may have changed unseen. */
static void note_unread(bndl_report *report, const bndl__identity *recorded, bool is_pinned)
{
	bndl_diagnostic *note =
		bndl__note(report, "source-unread", NULL,
			   "%s was checked against its receipt only, as its source is out of reach",
			   recorded->id);

	note->bundle = recorded->id;
	note->hint = bndl__origin_of(recorded)->update_hint;
	if (recorded->pins)
		note->hint = is_pinned ?
				     "bundlectl use fetches it" :
				     "it is not in bundlelife.sources: add it again, or remove it";
}

/* Without its source, a bundle cannot go to a provider that it is not deployed to yet. */
static void report_unserved(bndl__deployment *deployment, const bndl__bundle_request *request)
{
	bndl__arena *arena = &deployment->report->arena;
	bndl__provider_set asked =
		deployment->chosen ? deployment->chosen : bndl__configured_providers(deployment);
	void *storage[BNDL__MOST_PROVIDERS];
	bndl__list names = bndl__provider_names(&deployment->session->state.slots,
						asked & ~request->recorded->providers, storage);

	if (names.count)
		bndl__report_out_of_reach(deployment->report, request,
					  bndl__concat(arena, "not deployed to ",
						       bndl__join(arena, &names, ", "), ""));
}

void bndl__deployment_refresh(bndl__deployment *deployment, bndl__bundle_request *request)
{
	const bndl__receipt *recorded = request->recorded;

	if (request->scope)
		return;

	bndl_bundle *source = bndl__source_on_record(deployment, request);

	/* With no provider left, a removal is unfinished: only its leftovers are looked at. */
	if (source && !source->invalid && recorded && recorded->providers) {
		bndl__deployment_use(deployment, source);
		return;
	}
	request->scope = scope_of(deployment);
	if (source && !source->invalid)
		request->source = NULL;
	if (source || !recorded || !recorded->providers ||
	    !bndl__origin_of(recorded->identity)->find)
		return;

	bool is_deleted = was_deleted(deployment, recorded);
	bool is_pinned = request->is_added && recorded->identity->pins;

	if (is_deleted || (!is_pinned && bndl__is_scanned(recorded->identity)))
		report_gone(deployment->report, recorded->identity, is_deleted);
	else if (is_pinned || bndl__origin_of(recorded->identity)->update_hint)
		note_unread(deployment->report, recorded->identity, is_pinned);
	report_unserved(deployment, request);
	bndl__check_disabled_on_record(deployment->report, deployment->request->choices, recorded);
}

bool bndl__is_local(const bndl__deployment *deployment, const bndl__bundle_request *request)
{
	if (bndl__equal(request->id, BNDL__QUICKREF_ID))
		return true;
	if (request->recorded)
		return !request->is_added && bndl__is_scanned(request->recorded->identity);
	return bndl__local_source(&deployment->sources, request->id) != NULL;
}

void bndl__deployment_use_added(bndl__deployment *deployment)
{
	BNDL__EACH (bndl_bundle, bundle, &deployment->added)
		bndl__deployment_use(deployment, bundle);
}

void bndl__deployment_use_all(bndl__deployment *deployment, bool with_local)
{
	if (with_local)
		bndl__deployment_use_local(deployment);
	bndl__deployment_use_added(deployment);
	BNDL__FOR (request, &deployment->request->bundles)
		if (with_local || !bndl__is_local(deployment, request))
			bndl__deployment_refresh(deployment, request);
	deployment->session->is_partial = !with_local || deployment->chosen;
}

void bndl__deployment_use_local(bndl__deployment *deployment)
{
	BNDL__EACH (bndl_bundle, bundle, &deployment->sources.local)
		if (bundle->identity.type != BNDL_TYPE_PROVIDER)
			bndl__deployment_use(deployment, bundle);
	deployment->concerns_all_local = true;
}

void bndl__deployment_drop(bndl__deployment *deployment, bndl__bundle_request *request)
{
	request->scope = scope_of(deployment);
	if (request->recorded)
		request->drop = request->scope &
				(request->recorded->providers | request->recorded->removing);
}
